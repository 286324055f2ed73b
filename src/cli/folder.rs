//! Puts a command's files in a folder, so that a file is either whole or absent, and a set is whole or says it is not.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::UsageError;
use super::interrupt::on_interrupt;
use super::journal::Journal;
use super::source::{Inputs, folder_of};
use crate::formats::export::Sink;
use crate::formats::import::read_settings;
use crate::terrain::Value;

/// What an interruption has to tidy. Dropping it does.
#[derive(Default)]
struct Work {
    /// Files by the name that they will have.
    unfinished: Vec<(String, NamedTempFile)>,
    journal: Option<Journal>,
}

/// Writes under temporary names, and renames a tile's files once all of them are complete.
pub(super) struct Folder {
    path: PathBuf,
    replace: bool,
    inputs: Inputs,
    /// How the names of unfinished files begin.
    part_prefix: String,
    work: Arc<Mutex<Work>>,
}

fn lock(work: &Mutex<Work>) -> MutexGuard<'_, Work> {
    work.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Refuses a folder, even one that does not exist yet, and the `-` with which other programs mean standard output.
pub(super) fn file_name(output: &Path) -> Result<&str, UsageError> {
    let typed = output.to_string_lossy();
    let is_file = !output.is_dir() && !typed.ends_with(std::path::is_separator) && typed != "-";
    let name = output.file_name().and_then(|name| name.to_str()).filter(|_| is_file);
    name.ok_or_else(|| UsageError(format!("--output is {typed}, but must name a file")))
}

impl Folder {
    /// The folder of `output`.
    pub(super) fn new(output: &Path, replace: bool, inputs: Inputs) -> io::Result<Self> {
        if !folder_of(output).is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder_of(output).display())));
        }
        let (path, work) = (output.parent().unwrap_or(Path::new("")).to_owned(), Arc::<Mutex<Work>>::default());
        let folder = Self { path, replace, inputs, part_prefix: ".endless-terrain-".to_owned(), work: work.clone() };
        on_interrupt(move |exit| {
            // Keeping the lock keeps the export from starting another file.
            let mut work = lock(&work);
            *work = Work::default();
            exit();
        })?;
        Ok(folder)
    }

    /// Takes a name for a set of files, once no other run has it. Returns how many tiles an interrupted run with the same
    /// `fingerprint` has written, if there was one.
    pub(super) fn claim(&mut self, name: &str, fingerprint: u64) -> io::Result<Option<usize>> {
        let marker = format!("{name}.incomplete");
        self.inputs.refuse(&self.path.join(&marker))?;
        let journal = Journal::open(self.path.join(&marker), fingerprint).map_err(|error| self.about(name, error))?;
        let written = lock(&self.work).journal.insert(journal).written;
        // Such files now belong to no run that is alive.
        self.part_prefix += &format!("{:x}-", BuildHasherDefault::<DefaultHasher>::default().hash_one(name));
        self.names()?.filter(|name| name.starts_with(&self.part_prefix)).try_for_each(|name| self.remove(&name))?;
        Ok(written)
    }

    pub(super) fn refuse_input(&self, name: &str) -> io::Result<()> {
        self.inputs.refuse(&self.path.join(name))
    }

    /// Fails now for a file that could not be put in place later. One that `is_own` needs no `--force`.
    pub(super) fn check(&self, name: &str, is_own: bool) -> io::Result<()> {
        self.refuse_input(name)?;
        match self.path.join(name).metadata() {
            Ok(found) if !found.is_file() => Err(self.about(name, io::Error::other("it exists and is not a file"))),
            Ok(_) if !self.replace && !is_own => Err(self.about(name, ErrorKind::AlreadyExists.into())),
            _ => Ok(()),
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.path.join(name).is_file()
    }

    /// The sidecar of this name, if that is one.
    pub(super) fn sidecar(&self, name: &str) -> Option<Value> {
        read_settings(&self.path.join(name)).ok().filter(|sidecar| sidecar.exported_settings().is_some())
    }

    /// Ends the set. If it replaces another, the tiles of that one go whose sidecars are `stale`.
    pub(super) fn finish(&mut self, stale: impl Fn(&str) -> bool) -> io::Result<()> {
        let mut work = lock(&self.work);
        self.names()?.filter(|name| self.replace && stale(name)).try_for_each(|name| self.remove_tile(&name))?;
        work.journal.take().into_iter().for_each(Journal::finish);
        Ok(())
    }

    fn names(&self) -> io::Result<impl Iterator<Item = String>> {
        Ok(fs::read_dir(Path::new(".").join(&self.path))?
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok()))
    }

    /// Removes a sidecar, and then the files that it lists.
    fn remove_tile(&self, name: &str) -> io::Result<()> {
        let Some(sidecar) = self.sidecar(name) else { return Ok(()) };
        // The list is only text in a file, and is believed no further than an export could have written it.
        let main = name.strip_suffix(".json").unwrap_or(name);
        let prefix = format!("{}_", main.rsplit_once('.').map_or(main, |(stem, _)| stem));
        let is_own = |file: &str| file == main || (file.starts_with(&prefix) && !file.contains(['/', '\\']));
        self.remove(name)?;
        sidecar.items_of("files").iter().try_for_each(|file| match file {
            Value::Text(file) if is_own(file) => self.remove(file),
            _ => Ok(()),
        })
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let path = self.path.join(name);
        let is_there = path.is_file() && !self.inputs.contains(&path);
        if is_there { fs::remove_file(path).map_err(|error| self.about(name, error)) } else { Ok(()) }
    }

    fn about(&self, name: &str, error: io::Error) -> io::Error {
        let path = self.path.join(name);
        io::Error::other(match error.kind() {
            ErrorKind::AlreadyExists => format!("{} exists; add --force to replace it", path.display()),
            _ => format!("cannot write {}: {error}", path.display()),
        })
    }

    fn create(&self) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask narrows this. A temporary file would be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        builder.prefix(&self.part_prefix).suffix(".part").tempfile_in(Path::new(".").join(&self.path))
    }
}

impl Sink for Folder {
    fn write(&mut self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let unfinished = &mut lock(&self.work).unfinished;
        let mut write = || {
            let index = unfinished.iter().position(|(known, _)| known == name).unwrap_or(unfinished.len());
            if index == unfinished.len() {
                unfinished.push((name.to_owned(), self.create()?));
            }
            let file = unfinished[index].1.as_file_mut();
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)
        };
        write().map_err(|error| self.about(name, error))
    }

    fn commit(&mut self) -> io::Result<()> {
        let Work { unfinished, journal } = &mut *lock(&self.work);
        // The sidecar goes first and comes last, so where it stands its tile is complete.
        let sidecar = unfinished.last().map(|(name, _)| name.clone()).unwrap_or_default();
        let replace = self.replace || journal.as_ref().is_some_and(|journal| journal.written.is_some());
        if let Some(journal) = journal {
            journal.begin()?;
            if replace {
                self.remove_tile(&sidecar)?;
            }
        }
        for (name, file) in unfinished.drain(..) {
            let path = self.path.join(&name);
            let renamed = if replace { file.persist(path) } else { file.persist_noclobber(path) };
            renamed.map_err(|failure| self.about(&name, failure.error))?;
        }
        journal.as_mut().map_or(Ok(()), |journal| journal.record(&sidecar))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        *lock(&self.work) = Work::default();
    }
}
