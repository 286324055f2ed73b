//! The view of one widget, as the element drives it.

mod context;
mod frame_loop;
mod presenting;

use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::context::GlContext;
pub(super) use self::frame_loop::FrameLoop;
use super::page::{self, object};
use super::pilot::PilotHandle;
use super::world::WorldCore;
use crate::stream::{Frustum, MAX_VIEW_DISTANCE};
use crate::terrain::{World, number_text};
use crate::viewer::{DrawMode, Options, Quality};

/// Draws a world on the page's canvas, and streams its chunks.
#[wasm_bindgen]
pub struct Viewer(Rc<FrameLoop>);

#[wasm_bindgen]
impl Viewer {
    /// The one canvas that every viewer draws on.
    pub fn canvas() -> Result<HtmlCanvasElement, JsValue> {
        Ok(GlContext::get()?.canvas.clone())
    }

    /// `on_event(type, detail)` hears `frame` while the canvas holds this viewer's picture, and `load`, `progress`,
    /// `settled`, `warning`, `error`, `viewchange`, `tourstop` and `tour`. The viewer starts inactive.
    #[wasm_bindgen(constructor)]
    pub fn new(on_event: Function) -> Result<Viewer, JsValue> {
        // The workers take longest to start, so they go first.
        let pool = page::pool();
        pool.start();
        Ok(Self(FrameLoop::new(pool, GlContext::get()?, on_event)))
    }

    /// What moves the camera.
    pub fn pilot(&self) -> PilotHandle {
        PilotHandle::new(self.0.clone())
    }

    /// The old picture stays until coarse terrain of the new world covers the view.
    #[wasm_bindgen(js_name = setWorld)]
    pub fn set_world(&self, core: &WorldCore) {
        self.0.has_failed.set(false);
        self.0.viewer.set_world(core.shared());
    }

    /// An inactive viewer draws nothing and asks for no chunks.
    #[wasm_bindgen(js_name = setActive)]
    pub fn set_active(&self, is_active: bool) {
        self.0.is_active.set(is_active);
        self.0.viewer.set_active(is_active);
    }

    /// Asks for one more `frame`.
    pub fn redraw(&self) {
        self.0.presenting.borrow().upgrade().iter().for_each(|presenting| presenting.must_present.set(true));
        self.0.wake();
    }

    /// Sets the box, in CSS pixels.
    pub fn resize(&self, width: f64, height: f64, pixel_ratio: f64) {
        self.change(|options| (options.size, options.pixel_ratio) = ([width, height], pixel_ratio));
    }

    /// The `draw` attribute.
    #[wasm_bindgen(js_name = setDraw)]
    pub fn set_draw(&self, name: &str) -> Result<(), JsError> {
        let mode = choice("draw", name, &DrawMode::NAMED)?;
        self.change(|options| options.mode = mode);
        Ok(())
    }

    /// Throws as `setDraw` would.
    #[wasm_bindgen(js_name = checkDraw)]
    pub fn check_draw(name: &str) -> Result<(), JsError> {
        choice("draw", name, &DrawMode::NAMED).map(drop)
    }

    /// The `fov` attribute.
    #[wasm_bindgen(js_name = setFov)]
    pub fn set_fov(&self, degrees: Option<f64>) -> Result<(), JsError> {
        let degrees = degrees.unwrap_or(Options::default().field_of_view);
        if !(10.0..=120.0).contains(&degrees) {
            return Err(refusal("fov", &number_text(degrees), "a number of degrees from 10 to 120"));
        }
        self.change(|options| options.field_of_view = degrees);
        Ok(())
    }

    /// The `quality` attribute.
    #[wasm_bindgen(js_name = setQuality)]
    pub fn set_quality(&self, name: &str) -> Result<(), JsError> {
        let named =
            [("auto", Quality::Auto), ("low", Quality::Low), ("medium", Quality::Medium), ("high", Quality::High)];
        let quality = choice("quality", name, &named)?;
        self.change(|options| options.quality = quality);
        Ok(())
    }

    /// The `detail` attribute, which multiplies the number of chunks and triangles.
    #[wasm_bindgen(js_name = setDetail)]
    pub fn set_detail(&self, detail: f64) -> Result<(), JsError> {
        if !(0.1..=8.0).contains(&detail) {
            return Err(refusal("detail", &number_text(detail), "a number from 0.1 to 8"));
        }
        self.change(|options| options.detail = detail);
        Ok(())
    }

    /// The `max-fps` attribute. Infinity lifts the cap.
    #[wasm_bindgen(js_name = setMaxFps)]
    pub fn set_max_fps(&self, max_fps: f64) -> Result<(), JsError> {
        if !(1.0..).contains(&max_fps) {
            return Err(refusal("max-fps", &number_text(max_fps), "a number from 1 up"));
        }
        self.change(|options| options.max_fps = max_fps);
        Ok(())
    }

    /// Says whether a reader is there who wants water, wind and clouds to move in a still view.
    #[wasm_bindgen(js_name = setAttended)]
    pub fn set_attended(&self, is_attended: bool) {
        self.change(|options| options.is_attended = is_attended);
    }

    /// Outlines a square on the ground, from its north-west corner. An extent of 0 hides it.
    #[wasm_bindgen(js_name = setOutline)]
    pub fn set_outline(&self, x: f64, z: f64, extent: f64) {
        self.change(|options| {
            options.outline = (extent > 0.0 && (x + z + extent).is_finite()).then_some([x, z, extent])
        });
    }

    /// Whether the view is drawn at its final detail.
    #[wasm_bindgen(js_name = isSettled)]
    pub fn is_settled(&self) -> bool {
        self.0.viewer.is_settled()
    }

    /// Figures about the picture on show. `bytes` counts this viewer's GPU memory and the page's wasm memory.
    #[wasm_bindgen(
        unchecked_return_type = "Record<'frames'|'chunks'|'pending'|'triangles'|'drawCalls'|'bytes'|'frameMs'|'width'|'height', number>"
    )]
    pub fn stats(&self) -> JsValue {
        let (stream, presenting) = (self.0.stream_stats.get(), self.0.presenting.borrow().upgrade());
        let presenter = presenting.as_ref().map(|presenting| presenting.presenter.borrow());
        let shown = presenter.as_ref().and_then(|presenter| presenter.shown.as_ref());
        let ([width, height], counts) = shown.map(|shown| (shown.size, shown.counts)).unwrap_or_default();
        let target_bytes = presenter.as_ref().map_or(0, |presenter| presenter.bytes()) + (width * height * 4) as usize;
        let bytes = (core::arch::wasm32::memory_size(0) << 16) + stream.bytes + target_bytes;
        object(&[
            ("frames", self.0.frames.get().into()),
            ("chunks", stream.chunks.into()),
            ("pending", stream.pending.into()),
            ("triangles", counts.triangles.into()),
            ("drawCalls", counts.draw_calls.into()),
            ("bytes", bytes.into()),
            ("frameMs", self.0.tick_ms.get().into()),
            ("width", width.into()),
            ("height", height.into()),
        ])
        .into()
    }

    /// The point of ground or water under a place in the box, as `[x, y, z]`.
    pub fn pick(&self, x: f64, y: f64) -> Option<Vec<f64>> {
        let (world, frustum, size) = self.shown_view()?;
        let ray = frustum.ray(DVec2::new(x / size.x * 2.0 - 1.0, 1.0 - y / size.y * 2.0));
        world.raycast_surface(frustum.position, ray, MAX_VIEW_DISTANCE).map(|hit| hit.to_array().into())
    }

    /// Turns each `x, y, z` into its place in the box, from the left and the top. Behind the camera that is NaN.
    pub fn project(&self, points: &[f64]) -> Vec<f64> {
        let view = self.shown_view();
        let place = |&point: &[f64; 3]| {
            let (_, frustum, size) = view.as_ref()?;
            Some((frustum.project(point.into())? * DVec2::new(0.5, -0.5) + 0.5) * size)
        };
        points.as_chunks().0.iter().flat_map(|point| place(point).unwrap_or(DVec2::NAN).to_array()).collect()
    }

    /// Whether no hill stands between the camera and a point.
    #[wasm_bindgen(js_name = isInSight)]
    pub fn is_in_sight(&self, x: f64, y: f64, z: f64) -> bool {
        self.shown_view().is_some_and(|(world, frustum, _)| {
            let offset = DVec3::new(x, y, z) - frustum.position;
            // A little above the point and short of it, so that the ground it stands on does not hide it.
            let ray = offset + DVec3::Y * (0.5 + offset.length() * 0.004);
            world.raycast_surface(frustum.position, ray, offset.length() * 0.98).is_none()
        })
    }
}

impl Viewer {
    fn change(&self, edit: impl FnOnce(&mut Options)) {
        let mut options = self.0.viewer.options();
        edit(&mut options);
        self.0.viewer.set_options(options);
    }

    /// The world and the camera of the frame on show, which can be behind the pilot's, and the box.
    fn shown_view(&self) -> Option<(Arc<World>, Frustum, DVec2)> {
        let presenting = self.0.presenting.borrow().upgrade()?;
        let presenter = presenting.presenter.borrow();
        presenter.shown.as_ref().map(|shown| (shown.world.clone(), shown.frustum, self.0.viewer.options().size.into()))
    }
}

fn refusal(attribute: &str, value: &str, allowed: &str) -> JsError {
    JsError::new(&format!("{attribute}: \"{value}\" is not allowed; use {allowed}"))
}

/// The value that is called `name`, in any letter case.
fn choice<T: Copy>(attribute: &str, name: &str, named: &[(&str, T)]) -> Result<T, JsError> {
    named.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = named.iter().map(|&(name, _)| name).collect();
        refusal(attribute, name, &format!("one of {}", names.join(", ")))
    })
}
