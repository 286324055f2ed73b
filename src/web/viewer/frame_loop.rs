//! One viewer's frames: a logic tree that is ticked in `requestAnimationFrame` for as long as there is work.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use js_sys::Function;
use wasm_bindgen::JsValue;

use super::director::Director;
use super::easel::Easel;
use crate::logic::Tree;
use crate::render::Stage;
use crate::runtime::Dispatcher;
use crate::web::page;
use crate::web::pilot::PilotHandle;

/// Time for uploads in each frame while a view moves, and while it loads.
const MOVING_BUDGET_MS: f64 = 0.6;
const STILL_BUDGET_MS: f64 = 8.0;

pub struct FrameLoop {
    pub director: RefCell<Director>,
    pub pilot: PilotHandle,
    pub is_active: Cell<bool>,
    /// The canvas is to get the shown picture, whether or not it is new.
    pub must_present: Cell<bool>,
    /// After an error nothing runs until the next world.
    pub has_failed: Cell<bool>,
    pub frames: Cell<u32>,
    /// Script time of the latest frame.
    pub frame_ms: Cell<f64>,
    dispatcher: Dispatcher,
    tree: Tree,
    on_event: Function,
    is_requested: Cell<bool>,
    has_loaded: Cell<bool>,
    /// Counts the requests that have been served.
    turn: Cell<u32>,
    now_ms: Cell<f64>,
    progress: Cell<f64>,
    /// The stage holds this weakly.
    _on_context_change: Rc<dyn Fn()>,
}

/// A callback that does not keep the loop alive.
fn calling(this: &Weak<FrameLoop>, method: fn(&Rc<FrameLoop>)) -> Rc<dyn Fn()> {
    let this = this.clone();
    Rc::new(move || this.upgrade().iter().for_each(method))
}

impl FrameLoop {
    pub fn new(stage: Rc<Stage>, on_event: Function) -> Rc<Self> {
        Rc::new_cyclic(|this| {
            let (pool, wake) = (page::pool(), calling(this, Self::wake));
            pool.start();
            let pilot = PilotHandle::new(pool.clone(), wake.clone(), on_event.clone());
            pilot.pilot().set_loading(true);
            let on_context_change = calling(this, |this| {
                this.director.borrow_mut().release();
                this.wake();
            });
            stage.watch(&on_context_change);

            // Input and the camera first, then streaming for where they left it, then drawing.
            let tree = Tree::new();
            let _ = tree.root().mount(pilot.pilot().tree(), 2);
            let (directed, draw) = (this.clone(), calling(this, Self::draw));
            tree.root()
                .add_child(1)
                .on_tick(move |_, tick| directed.upgrade().iter().for_each(|this| this.direct(tick.dt)));
            tree.root().add_child(0).on_tick(move |_, _| draw());
            Self {
                director: RefCell::new(Director::new(stage, pool, wake)),
                pilot,
                is_active: Cell::new(false),
                must_present: Cell::new(false),
                has_failed: Cell::new(false),
                frames: Cell::new(0),
                frame_ms: Cell::new(0.0),
                dispatcher: page::dispatcher(),
                tree,
                on_event,
                is_requested: Cell::new(false),
                has_loaded: Cell::new(false),
                turn: Cell::new(0),
                now_ms: Cell::new(0.0),
                progress: Cell::new(0.0),
                _on_context_change: on_context_change,
            }
        })
    }

    pub fn is_settled(&self) -> bool {
        self.director.borrow().is_settled(&self.pilot.pilot().scene())
    }

    /// Asks for a frame.
    pub fn wake(self: &Rc<Self>) {
        if self.is_active.get() && !self.is_requested.replace(true) {
            let (this, turn, dispatcher) = (Rc::downgrade(self), self.turn.get(), self.dispatcher.clone());
            let frame = move |now_ms| {
                if let Some(this) = this.upgrade().filter(|this| this.turn.get() == turn) {
                    this.frame(now_ms);
                }
            };
            self.dispatcher.request_frame(frame.clone());
            // A hidden tab has drains but no frames, and a promise may be waiting. So the second drain stands in.
            self.dispatcher.post_next(move || dispatcher.clone().post_next(move || frame(dispatcher.now_ms())));
        }
    }

    fn frame(self: &Rc<Self>, now_ms: f64) {
        self.is_requested.set(false);
        self.turn.set(self.turn.get().wrapping_add(1));
        if !self.is_active.get() || self.has_failed.get() || self.director.borrow().world.is_none() {
            return;
        }
        let (began_ms, elapsed_ms) = (self.dispatcher.now_ms(), (now_ms - self.now_ms.replace(now_ms)).max(0.0));
        // A picture that was drawn since the last frame goes out first, which frees the easel for the next.
        self.present();
        self.tree.tick(elapsed_ms / 1000.0);

        let (is_moving, progress, has_context) = {
            let director = self.director.borrow();
            (director.is_moving(now_ms) && !director.motion.has_leapt, director.progress, director.easel.is_some())
        };
        // When frames are few, each has more chunks waiting for it.
        let budget_ms = if is_moving { MOVING_BUDGET_MS * (elapsed_ms / 25.0).max(1.0) } else { STILL_BUDGET_MS };
        self.dispatcher.set_budget(Duration::from_micros((budget_ms.min(STILL_BUDGET_MS) * 1000.0) as u64));
        if self.progress.replace(progress) != progress {
            self.emit("progress", progress.into());
        }
        if self.is_settled() {
            self.emit("settled", JsValue::UNDEFINED);
        } else if has_context {
            self.wake();
        }
        self.frame_ms.set(self.dispatcher.now_ms() - began_ms);
    }

    pub fn direct(&self, dt: f64) {
        let result = self.director.borrow_mut().direct(&self.pilot.pilot().scene(), self.now_ms.get(), dt);
        self.check(result);
    }

    fn draw(self: &Rc<Self>) {
        if !self.director.borrow().stage.is_software {
            self.send();
        } else if self.director.borrow().easel.as_ref().is_some_and(Easel::has_unsent) {
            // The browser reads the canvas back after this frame, and would wait for commands that are sent before.
            let send = calling(&Rc::downgrade(self), |this| this.send());
            self.dispatcher.after_yield(move || send());
        }
        self.present();
    }

    fn send(&self) {
        let result = self.director.borrow_mut().easel.as_mut().map_or(Ok(()), Easel::send);
        self.check(result);
    }

    fn present(&self) {
        let is_presented = self.director.borrow_mut().easel.as_mut().is_some_and(|easel| {
            let is_new = easel.finish();
            self.frames.set(self.frames.get() + u32::from(is_new));
            (is_new || self.must_present.get()) && easel.present()
        });
        if is_presented {
            self.must_present.set(false);
            self.emit("frame", JsValue::UNDEFINED);
        }
        if is_presented && !self.has_loaded.replace(true) {
            self.pilot.pilot().set_loading(false);
            self.emit("load", JsValue::UNDEFINED);
        }
    }

    fn check(&self, result: Result<(), String>) {
        if let Err(message) = result {
            self.has_failed.set(true);
            self.director.borrow_mut().release();
            self.emit("error", page::object(&[("code", "render".into()), ("message", message.into())]).into());
        }
    }

    fn emit(&self, name: &str, detail: JsValue) {
        let _ = self.on_event.call2(&JsValue::UNDEFINED, &name.into(), &detail);
    }
}
