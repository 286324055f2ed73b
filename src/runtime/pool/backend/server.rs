//! The inside of a web worker. A plain worker runs its jobs itself; the hub passes them to rayon's threads.

#[cfg(feature = "rayon-hub")]
use super::hub;
use super::{
    Reply,
    runner::{OnPanic, Runner},
    wire,
};
use crate::runtime::{
    Buffer, Clock, Registry, SystemClock, lock,
    pool::protocol::Report,
    web::{
        host::{self, Wait},
        worker,
    },
};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::{Mutex, MutexGuard},
};
use wasm_bindgen::JsCast;

/// A finished job's reply is held back about this long at most, for others to share its message.
const BATCH_MS: f64 = 1.0;
/// The worker reads its messages this often, and so hears of cancellations.
const SLICE_MS: f64 = 8.0;

/// Behind a lock because a job that the hub runs itself may report from rayon's threads.
fn unsent() -> MutexGuard<'static, Vec<Reply>> {
    static UNSENT: Mutex<Vec<Reply>> = Mutex::new(Vec::new());
    lock(&UNSENT)
}

struct Server {
    runner: RefCell<Runner>,
    will_resume: Cell<bool>,
    #[cfg(feature = "rayon-hub")]
    hub: Option<hub::Hub>,
}

pub fn serve(registry: Registry) {
    host::report_panics();
    let server = Rc::new(Server {
        runner: RefCell::new(Runner::new(registry)),
        will_resume: Cell::new(false),
        #[cfg(feature = "rayon-hub")]
        hub: hub::Hub::new(),
    });
    send_now(Reply::Ready);
    worker::listen_to_parent(Box::new(move |message| {
        let Some(requests) = wire::decode(message.unchecked_ref()) else {
            wasm_bindgen::throw_str("the page runs another version");
        };
        server.runner.borrow_mut().accept(requests);
        #[cfg(feature = "rayon-hub")]
        if let Some(hub) = &server.hub {
            hub.share_out(&mut server.runner.borrow_mut().queue);
        }
        if !server.will_resume.get() {
            server.run_slice();
        }
    }));
}

impl Server {
    fn run_slice(self: &Rc<Self>) {
        let start = SystemClock.now_ms();
        let (mut now, mut flushed) = (start, start);
        while now - start < SLICE_MS {
            let Some(run) = self.runner.borrow_mut().queue.pop_front() else { break };
            if now - flushed + f64::from(run.order.expected_ms) > BATCH_MS {
                flush();
                flushed = now;
            }
            // A job that the hub runs itself may still use rayon's iterators.
            #[cfg(feature = "rayon-hub")]
            let run = hub::portable(run);
            let mut done = run.execute(0, OnPanic::Die, &send_now);
            // Copied out while still in the cache, the memory is free for the next job.
            if let Reply::Done(Report { outcome: Ok(output), .. }) = &mut done {
                output.buffers = output.buffers.drain(..).map(|buffer| Buffer::from_js(buffer.into_js())).collect();
            }
            unsent().push(done);
            now = SystemClock.now_ms();
        }
        flush();
        self.will_resume.set(!self.runner.borrow().queue.is_empty());
        if self.will_resume.get() {
            let server = self.clone();
            host::later(Wait::Task, Box::new(move || server.run_slice()));
        }
    }
}

fn send_now(reply: Reply) {
    unsent().push(reply);
    // Rayon's threads have no line to the page.
    if !is_rayon_thread() {
        flush();
    }
}

fn is_rayon_thread() -> bool {
    #[cfg(feature = "rayon-hub")]
    return rayon::current_thread_index().is_some();
    #[cfg(not(feature = "rayon-hub"))]
    false
}

fn flush() {
    let replies = std::mem::take(&mut *unsent());
    if !replies.is_empty() {
        worker::post_to_parent(&wire::encode(replies));
    }
}
