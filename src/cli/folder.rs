//! Puts an export's files in a folder, so that a file is either whole or absent.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::formats::export::Sink;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Files by the name that they will have. Dropping one deletes it.
type Unfinished = Vec<(String, NamedTempFile)>;

/// Writes under temporary names, and renames a tile's files once all of them are complete.
pub(super) struct Folder {
    path: PathBuf,
    replace: bool,
    unfinished: Arc<Mutex<Unfinished>>,
}

fn lock(unfinished: &Mutex<Unfinished>) -> MutexGuard<'_, Unfinished> {
    unfinished.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Folder {
    pub(super) fn new(path: &Path, replace: bool) -> io::Result<Self> {
        if !Path::new(".").join(path).is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", path.display())));
        }
        let folder = Self { path: path.to_owned(), replace, unfinished: Arc::default() };
        folder.clean_up_on_interrupt()?;
        Ok(folder)
    }

    /// Fails now for a file that could not be put in place later.
    pub(super) fn check(&self, name: &str) -> io::Result<()> {
        match self.path.join(name).metadata() {
            Ok(found) if !found.is_file() => Err(self.about(name, io::Error::other("it exists and is not a file"))),
            Ok(_) if !self.replace => Err(self.about(name, ErrorKind::AlreadyExists.into())),
            _ => Ok(()),
        }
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
        builder.prefix(".endless-terrain-").suffix(".part").tempfile_in(Path::new(".").join(&self.path))
    }

    fn clean_up_on_interrupt(&self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let interrupted = runtime.block_on(async { interruption() })?;
        let unfinished = self.unfinished.clone();
        std::thread::spawn(move || {
            runtime.block_on(interrupted);
            // Keeping the lock keeps the export from starting another file.
            let mut unfinished = lock(&unfinished);
            unfinished.clear();
            std::process::exit(INTERRUPTED);
        });
        Ok(())
    }
}

/// Ctrl-C, or the signal with which a batch system ends a job.
#[cfg(unix)]
fn interruption() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

impl Sink for Folder {
    fn write(&mut self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut unfinished = lock(&self.unfinished);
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
        // The sidecar is written last, so where it stands the tile is complete.
        for (name, file) in lock(&self.unfinished).drain(..) {
            let path = self.path.join(&name);
            let renamed = if self.replace { file.persist(path) } else { file.persist_noclobber(path) };
            renamed.map_err(|failure| self.about(&name, failure.error))?;
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        lock(&self.unfinished).clear();
    }
}
