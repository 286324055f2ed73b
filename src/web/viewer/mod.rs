//! The view of one widget, as the element drives it.

mod director;
mod easel;
mod frame_loop;
mod motion;
mod options;
mod overlay;
mod scenery;

use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::frame_loop::FrameLoop;
use self::options::Options;
use super::page::object;
use super::pilot::PilotHandle;
use super::world::WorldCore;
use crate::render::{Mode, Stage};
use crate::stream::{Eye, MAX_VIEW_DISTANCE, Quality, Vector};
use crate::terrain::{name_index, number_text};

/// Draws a world on the page's canvas, and streams its chunks.
#[wasm_bindgen]
pub struct Viewer(Rc<FrameLoop>);

#[wasm_bindgen]
impl Viewer {
    /// The one canvas that every viewer draws on.
    pub fn canvas() -> Result<HtmlCanvasElement, JsValue> {
        Ok(Stage::get()?.canvas.clone())
    }

    /// `on_event(type, detail)` hears `frame` while the canvas holds this viewer's picture, and `load`, `progress`,
    /// `settled`, `error` and the pilot's events. The viewer starts inactive.
    #[wasm_bindgen(constructor)]
    pub fn new(on_event: Function) -> Result<Viewer, JsValue> {
        Ok(Self(FrameLoop::new(Stage::get()?, on_event)))
    }

    /// What moves the camera.
    pub fn pilot(&self) -> PilotHandle {
        self.0.pilot.clone()
    }

    /// The old picture stays until coarse terrain of the new world covers the view.
    #[wasm_bindgen(js_name = setWorld)]
    pub fn set_world(&self, core: &WorldCore) {
        self.0.director.borrow_mut().set_world(core.shared());
        self.0.pilot.pilot().set_world(core.shared());
        self.0.has_failed.set(false);
        self.0.wake();
    }

    /// An inactive viewer draws nothing and asks for no chunks.
    #[wasm_bindgen(js_name = setActive)]
    pub fn set_active(&self, is_active: bool) {
        self.0.is_active.set(is_active);
        self.0.pilot.pilot().set_active(is_active);
        if !is_active {
            self.0.director.borrow_mut().pause();
        }
        self.0.wake();
    }

    /// Asks for one more `frame`.
    pub fn redraw(&self) {
        self.0.must_present.set(true);
        self.0.wake();
    }

    /// Sets the box, in CSS pixels.
    pub fn resize(&self, width: f64, height: f64, pixel_ratio: f64) {
        self.0.pilot.pilot().set_viewport(width, height);
        self.change(&|options| (options.size, options.pixel_ratio) = ([width, height], pixel_ratio));
    }

    /// The `draw` attribute.
    #[wasm_bindgen(js_name = setDraw)]
    pub fn set_draw(&self, name: &str) -> Result<(), JsError> {
        let index = choice("draw", name, &["shaded", "noise", "color", "mesh", "lod"])?;
        self.change(&|options| options.mode = [Mode::Shaded, Mode::Noise, Mode::Color, Mode::Mesh, Mode::Lod][index]);
        Ok(())
    }

    /// The `quality` attribute.
    #[wasm_bindgen(js_name = setQuality)]
    pub fn set_quality(&self, name: &str) -> Result<(), JsError> {
        let index = choice("quality", name, &["auto", "low", "medium", "high"])?;
        self.change(&|options| options.quality = [Quality::Auto, Quality::Low, Quality::Medium, Quality::High][index]);
        Ok(())
    }

    /// The `detail` attribute, which multiplies the number of chunks and triangles.
    #[wasm_bindgen(js_name = setDetail)]
    pub fn set_detail(&self, detail: f64) -> Result<(), JsError> {
        if !(0.1..=8.0).contains(&detail) {
            return Err(refusal("detail", &number_text(detail), &["a number from 0.1 to 8"]));
        }
        self.change(&|options| options.detail = detail);
        Ok(())
    }

    /// The `max-fps` attribute. Infinity lifts the cap.
    #[wasm_bindgen(js_name = setMaxFps)]
    pub fn set_max_fps(&self, max_fps: f64) -> Result<(), JsError> {
        if !(1.0..).contains(&max_fps) {
            return Err(refusal("max-fps", &number_text(max_fps), &["a number from 1 up"]));
        }
        self.change(&|options| options.max_fps = max_fps);
        Ok(())
    }

    /// Outlines a square on the ground, from its north-west corner. An extent of 0 hides it.
    #[wasm_bindgen(js_name = setOutline)]
    pub fn set_outline(&self, x: f64, z: f64, extent: f64) {
        let is_finite = (x + z + extent).is_finite();
        self.change(&|options| options.outline = if is_finite { [x, z, extent] } else { [0.0; 3] });
    }

    /// Whether the view is drawn at its final detail.
    #[wasm_bindgen(js_name = isSettled)]
    pub fn is_settled(&self) -> bool {
        self.0.is_settled()
    }

    /// Figures about the picture on show. `bytes` counts this viewer's GPU memory and the page's wasm memory.
    #[wasm_bindgen(
        unchecked_return_type = "Record<'frames'|'chunks'|'pending'|'triangles'|'drawCalls'|'bytes'|'frameMs'|'width'|'height', number>"
    )]
    pub fn stats(&self) -> JsValue {
        let director = self.0.director.borrow();
        let (chunks, pending, chunk_bytes) = director.scenery.as_ref().map_or((0, 0, 0), |scenery| {
            (scenery.streamer.cache.chunks().len(), scenery.streamer.pending(), scenery.streamer.cache.bytes())
        });
        let easel = director.easel.as_ref();
        let [triangles, draw_calls, width, height] =
            easel.and_then(|easel| easel.shown.as_ref()).map_or([0; 4], |shown| {
                [shown.triangles, shown.draw_calls, shown.target.size.width as u32, shown.target.size.height as u32]
            });
        let wasm_bytes = core::arch::wasm32::memory_size(0) << 16;
        let bytes = wasm_bytes + chunk_bytes + easel.map_or(0, |easel| easel.bytes()) + (width * height * 4) as usize;
        object(&[
            ("frames", self.0.frames.get().into()),
            ("chunks", chunks.into()),
            ("pending", pending.into()),
            ("triangles", triangles.into()),
            ("drawCalls", draw_calls.into()),
            ("bytes", bytes.into()),
            ("frameMs", self.0.frame_ms.get().into()),
            ("width", width.into()),
            ("height", height.into()),
        ])
        .into()
    }

    /// The point of ground or sea under a place in the box, as `[x, y, z]`.
    pub fn pick(&self, x: f64, y: f64) -> Option<Vec<f64>> {
        let (eye, [width, height]) = self.shown_view()?;
        self.cast(&eye, eye.ray(x / width * 2.0 - 1.0, 1.0 - y / height * 2.0), MAX_VIEW_DISTANCE).map(Vec::from)
    }

    /// Where a point is in the box, then 1 if it can be seen or 0 if a hill hides it. Nothing behind the camera.
    pub fn project(&self, x: f64, y: f64, z: f64) -> Option<Vec<f64>> {
        let (eye, [width, height]) = self.shown_view()?;
        let [across, up] = eye.project([x, y, z])?;
        // A little above the point and short of it, so that the ground it stands on does not hide it.
        let [east, rise, south] = eye.offset([x, y, z]);
        let distance = (east * east + rise * rise + south * south).sqrt();
        let is_hidden = self.cast(&eye, [east, rise + 0.5 + distance * 0.004, south], distance * 0.98).is_some();
        Some(vec![(across + 1.0) / 2.0 * width, (1.0 - up) / 2.0 * height, u8::from(!is_hidden).into()])
    }
}

impl Viewer {
    #[inline(never)]
    fn change(&self, edit: &dyn Fn(&mut Options)) {
        let mut options = self.0.director.borrow().options;
        edit(&mut options);
        self.0.director.borrow_mut().set_options(options);
        self.0.wake();
    }

    /// The camera of the picture on show, which can be a frame behind the pilot's, and the box.
    fn shown_view(&self) -> Option<(Eye, [f64; 2])> {
        let director = self.0.director.borrow();
        Some((director.easel.as_ref()?.shown.as_ref()?.eye, director.options.size))
    }

    /// The first ground or sea along a ray, within `reach` metres.
    fn cast(&self, eye: &Eye, direction: Vector, reach: f64) -> Option<Vector> {
        let director = self.0.director.borrow();
        let world = director.scenery.as_ref()?.streamer.world();
        let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        let to_sea = world.sea_level().map(|level| (f64::from(level) - eye.position[1]) / direction[1] * length);
        let to_sea = to_sea.filter(|distance| (0.0..reach).contains(distance));
        let along =
            |distance: f64| std::array::from_fn(|axis| eye.position[axis] + direction[axis] / length * distance);
        world.raycast(eye.position, direction, to_sea.unwrap_or(reach)).or(to_sea.map(along))
    }
}

#[cold]
#[inline(never)]
fn refusal(attribute: &str, value: &str, allowed: &[&str]) -> JsError {
    let one_of = if allowed.len() > 1 { "one of " } else { "" };
    JsError::new(&[attribute, ": \"", value, "\" is not allowed; use ", one_of, &allowed.join(", ")].concat())
}

/// The index of `name` among `names`, ignoring case.
fn choice(attribute: &str, name: &str, names: &[&str]) -> Result<usize, JsError> {
    name_index(name, names).ok_or_else(|| refusal(attribute, name, names))
}
