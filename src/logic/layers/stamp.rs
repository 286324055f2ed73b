//! Log lines that say which layer wrote them, and in which of its frames.

use super::Layer;
use log::{Level, LevelFilter, Log, Metadata, Record, SetLoggerError};
use std::cell::Cell;

thread_local!(static CURRENT: Cell<Option<(Layer, u64)>> = const { Cell::new(None) });

/// The layer that is being ticked on this thread, and its frame number, for a logger of your own.
pub fn current_frame() -> Option<(Layer, u64)> {
    CURRENT.get()
}

pub(super) fn during(layer: Layer, frame: u64, work: impl FnOnce()) {
    let outer = CURRENT.replace(Some((layer, frame)));
    work();
    CURRENT.set(outer);
}

/// Sends the `log` facade's lines to `sink`. Those from a layer begin like `[logic 42]`.
///
/// Each web worker has a logger of its own, so call this in each.
pub fn install_logger(level: LevelFilter, sink: fn(Level, &str)) -> Result<(), SetLoggerError> {
    log::set_logger(Box::leak(Box::new(Stamped(sink))))?;
    log::set_max_level(level);
    Ok(())
}

struct Stamped(fn(Level, &str));

impl Log for Stamped {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record) {
        let line = match current_frame() {
            Some((layer, frame)) => format!("[{} {frame}] {}", layer.name(), record.args()),
            None => record.args().to_string(),
        };
        (self.0)(record.level(), &line);
    }

    fn flush(&self) {}
}
