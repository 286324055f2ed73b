//! The page's one GL context, and getting it back when it is lost.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Function, JSON, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlCanvasElement};

use super::{Gl, Gpu};

/// `UNMASKED_RENDERER_WEBGL` of `WEBGL_debug_renderer_info`.
const RENDERER: u32 = 0x9246;
/// How long the browser gets to restore a context before it is asked to.
const RESTORE_AFTER_MS: i32 = 300;

thread_local! {
    static STAGE: RefCell<Option<Rc<Stage>>> = const { RefCell::new(None) };
}

/// The canvas that every viewer draws on. Browsers allow a page only 8 to 16 contexts.
pub struct Stage {
    pub canvas: HtmlCanvasElement,
    /// The processor does the GPU's work, and so competes with the page and the workers.
    pub is_software: bool,
    /// No viewer has drawn anything yet, so neither workers nor shaders are ready.
    pub is_cold: Cell<bool>,
    gl: Gl,
    gpu: RefCell<Weak<Gpu>>,
    watchers: RefCell<Vec<Weak<dyn Fn()>>>,
}

impl Stage {
    /// The page's stage, made on first use.
    pub fn get() -> Result<Rc<Self>, JsValue> {
        if let Some(stage) = STAGE.with_borrow(Clone::clone) {
            return Ok(stage);
        }
        let stage = Self::new().ok_or_else(|| JsError::new("This browser cannot draw with WebGL2."))?;
        STAGE.set(Some(stage.clone()));
        Ok(stage)
    }

    fn new() -> Option<Rc<Self>> {
        let window = js_sys::global().unchecked_into::<web_sys::Window>();
        let canvas: HtmlCanvasElement = window.document()?.create_element("canvas").ok()?.unchecked_into();
        // Pictures are drawn off screen and copied here, so the canvas itself needs nothing but colour.
        let options = JSON::parse(r#"{"antialias":false,"depth":false}"#).ok()?;
        let gl: Gl = canvas.get_context_with_context_options("webgl2", &options).ok()??.unchecked_into();
        let name = gl.get_extension("WEBGL_debug_renderer_info").ok()?.and_then(|_| gl.get_parameter(RENDERER).ok());
        let name = name.filter(JsValue::is_string).map(JsCast::unchecked_into::<js_sys::JsString>);
        let is_software = name.is_some_and(|name| {
            ["SwiftShader", "llvmpipe", "Software", "Basic Render"].iter().any(|word| name.includes(word, 0))
        });

        // A script that took the context away through this extension would otherwise keep it for good.
        let restore = gl.get_extension("WEBGL_lose_context").ok()?.and_then(|extension| {
            let restore: Function = Reflect::get(&extension, &"restoreContext".into()).ok()?.unchecked_into();
            let gl = gl.clone();
            let if_lost = move || drop(gl.is_context_lost().then(|| restore.call0(&extension)));
            Some(Closure::<dyn Fn()>::new(if_lost).into_js_value().unchecked_into::<Function>())
        });
        let stage = Rc::new(Self {
            canvas,
            is_software,
            is_cold: Cell::new(true),
            gl,
            gpu: RefCell::default(),
            watchers: RefCell::default(),
        });
        let watched = stage.clone();
        let on_change = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            event.prevent_default();
            watched.gpu.take();
            let watchers = watched.watchers.borrow().clone();
            watchers.iter().filter_map(Weak::upgrade).for_each(|watcher| watcher());
            if let Some(restore) = &restore {
                let _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(restore, RESTORE_AFTER_MS);
            }
        })
        .into_js_value();
        for name in ["webglcontextlost", "webglcontextrestored"] {
            stage.canvas.add_event_listener_with_callback(name, on_change.unchecked_ref()).ok()?;
        }
        Some(stage)
    }

    /// The shaders and meshes that viewers share, freed with their last user. `None` while the context is lost.
    pub fn gpu(&self) -> Option<Rc<Gpu>> {
        if self.gl.is_context_lost() {
            return None;
        }
        let gpu = self.gpu.borrow().upgrade().unwrap_or_else(|| Rc::new(Gpu::new(&self.gl, self.is_software)));
        self.gpu.replace(Rc::downgrade(&gpu));
        Some(gpu)
    }

    /// Calls `watcher`, for as long as it lives, when the context is lost and when it is back.
    /// It must drop every GL object that it holds.
    pub fn watch(&self, watcher: &Rc<dyn Fn()>) {
        let mut watchers = self.watchers.borrow_mut();
        watchers.retain(|watcher| watcher.strong_count() > 0);
        watchers.push(Rc::downgrade(watcher));
    }
}
