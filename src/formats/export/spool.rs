//! Where encoders write.
//!
//! Encoders want to own an `io::Write`, and some write their last bytes when dropped, where an error is lost. So they
//! write to memory, which cannot fail, and the export moves the bytes to its [`Sink`] after every band of rows.

use std::cell::RefCell;
use std::io::{self, Seek, SeekFrom, Write};
use std::rc::Rc;

/// Takes the files of an export.
pub trait Sink {
    /// Puts `bytes` at `offset` in the file `name`, which is created on first use. Nearly every write appends; a few
    /// go back to fill in a header.
    fn write(&mut self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()>;

    /// The files written since the last call are complete. This is called after each tile.
    fn commit(&mut self) -> io::Result<()>;
}

/// Keeps the files in memory, as pairs of name and content.
impl Sink for Vec<(String, Vec<u8>)> {
    fn write(&mut self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let index = self.iter().rposition(|(known, _)| known == name).unwrap_or_else(|| {
            self.push((name.to_owned(), Vec::new()));
            self.len() - 1
        });
        let mut file = io::Cursor::new(&mut self[index].1);
        file.set_position(offset);
        file.write_all(bytes)
    }

    fn commit(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The part of one file that has not reached the sink yet. Clones share it.
#[derive(Clone)]
pub(super) struct Spool(Rc<RefCell<Waiting>>);

#[derive(Default)]
struct Waiting {
    name: String,
    /// Runs of bytes and their offsets, in the order of writing.
    runs: Vec<(u64, Vec<u8>)>,
    /// The last drained run's allocation, for the next one.
    spare: Vec<u8>,
    position: u64,
    length: u64,
}

impl Spool {
    pub(super) fn new(name: &str) -> Self {
        Self(Rc::new(RefCell::new(Waiting { name: name.to_owned(), ..Waiting::default() })))
    }

    /// Writes at the current position whatever `fill` appends to its argument.
    pub(super) fn fill<T>(&self, fill: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let waiting = &mut *self.0.borrow_mut();
        let (offset, mut run) = waiting
            .runs
            .pop_if(|(offset, run)| *offset + run.len() as u64 == waiting.position)
            .unwrap_or_else(|| (waiting.position, std::mem::take(&mut waiting.spare)));
        let result = fill(&mut run);
        waiting.position = offset + run.len() as u64;
        waiting.length = waiting.length.max(waiting.position);
        waiting.runs.push((offset, run));
        result
    }

    pub(super) fn put(&self, bytes: &[u8]) {
        self.fill(|run| run.extend_from_slice(bytes));
    }

    pub(super) fn drain(&self, sink: &mut dyn Sink) -> io::Result<()> {
        let waiting = &mut *self.0.borrow_mut();
        for (offset, mut run) in waiting.runs.drain(..) {
            sink.write(&waiting.name, offset, &run)?;
            run.clear();
            waiting.spare = run;
        }
        Ok(())
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let waiting = &mut *self.0.borrow_mut();
        waiting.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(by) => waiting.position.saturating_add_signed(by),
            SeekFrom::End(by) => waiting.length.saturating_add_signed(by),
        };
        Ok(waiting.position)
    }
}
