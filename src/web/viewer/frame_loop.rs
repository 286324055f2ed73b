//! Ticks one viewer's tree in `requestAnimationFrame` for as long as there is work, and tells the element what has happened.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use js_sys::Function;
use wasm_bindgen::JsValue;

use super::context::GlContext;
use super::presenting::{self, Presented, Presenting};
use crate::logic::Flow;
use crate::render::Texture;
use crate::runtime::{Pool, guard};
use crate::sim::{CameraMoved, TourEvent, WantsTick};
use crate::viewer::{Plan, StreamError, StreamStats, Viewer};
use crate::web::page::{self, object};
use crate::web::pilot::present_view;

pub struct FrameLoop {
    pub viewer: Viewer,
    /// Its node owns it.
    pub presenting: RefCell<Weak<Presenting>>,
    pub is_active: Cell<bool>,
    /// After a failure nothing runs until the next world.
    pub has_failed: Cell<bool>,
    pub stream_stats: Cell<StreamStats>,
    pub frames: Cell<u32>,
    /// Script time of the latest tick.
    pub tick_ms: Cell<f64>,
    context: Rc<GlContext>,
    on_event: Function,
    /// The number of the tick that has been asked for, if any.
    requested: Cell<Option<u64>>,
    ticked_ms: Cell<f64>,
    progress: Cell<f64>,
    has_loaded: Cell<bool>,
    /// The context holds this weakly.
    on_context_change: Rc<dyn Fn()>,
}

impl FrameLoop {
    pub fn new(pool: Pool, context: Rc<GlContext>, on_event: Function) -> Rc<Self> {
        let this = Rc::new_cyclic(|this: &Weak<Self>| {
            let this = this.clone();
            Self {
                viewer: Viewer::new::<Texture>(pool, context.profile),
                presenting: RefCell::default(),
                is_active: Cell::new(false),
                has_failed: Cell::new(false),
                stream_stats: Cell::default(),
                frames: Cell::new(0),
                tick_ms: Cell::new(0.0),
                context,
                on_event,
                requested: Cell::new(None),
                ticked_ms: Cell::new(0.0),
                progress: Cell::new(0.0),
                has_loaded: Cell::new(false),
                on_context_change: Rc::new(move || {
                    this.upgrade().iter().for_each(|this| this.viewer.detach_presenter())
                }),
            }
        });
        this.context.watch(&this.on_context_change);
        this.hear(|this, WantsTick| this.wake());
        this.hear(|this, &stats| this.stream_stats.set(stats));
        this.hear(Self::note_plan);
        this.hear(Self::note_frame);
        this.hear(Self::note_error);
        this.hear(|this, moved: &CameraMoved| {
            let source = ["user", "script", "tour"][moved.source as usize];
            this.emit("viewchange", object(&[("source", source.into()), ("view", present_view(this.viewer.pilot()))]));
        });
        this.hear(|this, event| match *event {
            TourEvent::Stop(index) => this.emit("tourstop", object(&[("index", index.into())])),
            TourEvent::State { stop, playing } => {
                this.emit("tour", object(&[("index", stop.into()), ("playing", playing.into())]))
            }
        });
        this
    }

    /// Listens after the viewer's own nodes, without keeping the loop alive.
    fn hear<E: Any>(self: &Rc<Self>, method: fn(&Rc<Self>, &E)) {
        let this = Rc::downgrade(self);
        self.viewer.tree().root().listen(-1, move |_, event| {
            this.upgrade().iter().for_each(|this| method(this, event));
            Flow::Continue
        });
    }

    /// Asks for a tick.
    pub fn wake(self: &Rc<Self>) {
        let number = Some(self.viewer.tree().frame());
        if self.is_active.get() && !self.has_failed.get() && self.requested.replace(number) != number {
            let (this, dispatcher) = (Rc::downgrade(self), page::dispatcher());
            let tick = move |now_ms| this.upgrade().iter().for_each(|this| this.tick(number, now_ms));
            dispatcher.request_frame(tick.clone());
            // A hidden tab has drains but no frames, and a promise may be waiting. So the second drain stands in.
            dispatcher.post_next(|| page::dispatcher().post_next(move || tick(page::dispatcher().now_ms())));
        }
    }

    fn tick(self: &Rc<Self>, number: Option<u64>, now_ms: f64) {
        if self.requested.get() != number {
            return;
        }
        self.requested.set(None);
        if !self.is_active.get() || self.has_failed.get() || !self.connect() {
            return;
        }
        let (began_ms, elapsed_ms) = (page::dispatcher().now_ms(), (now_ms - self.ticked_ms.replace(now_ms)).max(0.0));
        if let Err(panic) = guard(|| self.viewer.tree().tick(elapsed_ms / 1000.0)) {
            self.note_error(&StreamError::Fatal(panic));
        }
        self.tick_ms.set(page::dispatcher().now_ms() - began_ms);
    }

    /// Attaches a presenter if there is none, and says whether there is one now: the context may be lost.
    fn connect(&self) -> bool {
        if self.presenting.borrow().strong_count() == 0
            && let Some(renderer) = self.context.renderer()
        {
            self.presenting.replace(Rc::downgrade(&presenting::attach(&self.viewer, self.context.clone(), renderer)));
        }
        self.presenting.borrow().strong_count() > 0
    }

    fn note_plan(self: &Rc<Self>, plan: &Plan<Texture>) {
        page::dispatcher().set_budget(Duration::from_secs_f64(plan.upload_ms / 1000.0));
        if self.progress.replace(plan.progress) != plan.progress {
            self.emit("progress", plan.progress);
        }
        if plan.is_settled {
            self.emit("settled", JsValue::UNDEFINED);
        }
        if !plan.is_settled || plan.is_animated {
            self.wake();
        }
    }

    fn note_frame(self: &Rc<Self>, presented: &Presented) {
        self.frames.update(|frames| frames + u32::from(presented.is_new));
        self.emit("frame", JsValue::UNDEFINED);
        if !self.has_loaded.replace(true) {
            self.viewer.pilot().set_loading(false);
            self.emit("load", JsValue::UNDEFINED);
        }
    }

    fn note_error(self: &Rc<Self>, error: &StreamError) {
        let (event, code, message) = match error {
            StreamError::Chunk(message) => ("warning", "chunk", message),
            StreamError::Shader(message) => ("warning", "shader", message),
            StreamError::Fatal(message) => ("error", "render", message),
        };
        self.emit(event, object(&[("code", code.into()), ("message", message.into())]));
        if let StreamError::Fatal(_) = error {
            self.has_failed.set(true);
            self.has_loaded.set(false);
            self.viewer.detach_presenter();
        }
    }

    fn emit(&self, name: &str, detail: impl Into<JsValue>) {
        // A listener's failure is its own.
        _ = self.on_event.call2(&JsValue::UNDEFINED, &name.into(), &detail.into());
    }
}
