//! The pilot, as the element calls it.

mod convert;

use super::viewer::FrameLoop;
use crate::runtime::Completion;
use crate::sim::{Arrival, Camera, Controls, Goal, Input, Key, Pilot, Source, Stop, TourCommand, View, check_range};
use crate::web::page::object;
pub(super) use convert::present_view;
use convert::{figures_from, number, optional_number, view_from};
use js_sys::{Array, Error, Object, Promise};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// The longest flight or hold, in seconds.
const MAX_SECONDS: f64 = 3600.0;
/// Seconds at a stop that does not say.
const DEFAULT_HOLD: f64 = 3.0;

/// One view's camera, input, tours and routes.
#[wasm_bindgen]
pub struct PilotHandle(Rc<FrameLoop>);

impl PilotHandle {
    pub(super) fn new(frame_loop: Rc<FrameLoop>) -> Self {
        Self(frame_loop)
    }

    fn pilot(&self) -> &Pilot {
        self.0.viewer.pilot()
    }
}

#[wasm_bindgen]
impl PilotHandle {
    /// A key went down or up. Says whether it is one of the pilot's.
    pub fn key(&self, code: &str, down: bool) -> bool {
        Key::from_code(code)
            .map(|key| self.pilot().send(&if down { Input::Press(key) } else { Input::Release(key) }))
            .is_some()
    }

    /// A pressed pointer moved by CSS pixels.
    pub fn drag(&self, dx: f64, dy: f64, pan: bool) {
        let by = [dx, dy].map(|pixels| pixels / self.0.viewer.options().size[1].max(1.0));
        self.pilot().send(&if pan { Input::Pan(by) } else { Input::Look(by) });
    }

    /// The wheel or a pinch; positive is closer.
    pub fn zoom(&self, amount: f64) {
        self.pilot().send(&Input::Zoom(amount));
    }

    /// The joystick, right and ahead.
    pub fn stick(&self, right: f64, ahead: f64) {
        self.pilot().send(&Input::Stick([right, ahead]));
    }

    /// No key is held any more.
    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&self) {
        self.pilot().send(&Input::ReleaseAll);
    }

    /// `fly`, `walk`, `orbit` or `none`.
    #[wasm_bindgen(js_name = setControls)]
    pub fn set_controls(&self, name: &str) -> Result<(), Error> {
        self.pilot().set_controls(Controls::from_name(name).map_err(error)?);
        Ok(())
    }

    /// Metres a second, or undefined to suit the height.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&self, speed: Option<f64>) -> Result<(), Error> {
        self.pilot()
            .set_speed(speed.map(|speed| check_range("speed", speed, 0.0, 100_000.0)).transpose().map_err(error)?);
        Ok(())
    }

    /// Loops the tour, or cruises.
    #[wasm_bindgen(js_name = setAutoplay)]
    pub fn set_autoplay(&self, autoplay: bool) {
        self.pilot().send(&TourCommand::SetAutoplay(autoplay));
    }

    /// The reader's preference.
    #[wasm_bindgen(js_name = setReducedMotion)]
    pub fn set_reduced_motion(&self, reduced: bool) {
        self.pilot().set_reduced_motion(reduced);
    }

    /// Jumps to a view, given as text or an object, or with undefined to the scenic one.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&self, view: JsValue) -> Result<(), Error> {
        let is_absent = view.is_undefined() || view.is_null();
        self.pilot().set_view(if is_absent { None } else { Some(view_from(&view).map_err(error)?) });
        Ok(())
    }

    /// Jumps back to the view that was last set.
    pub fn reset(&self) {
        self.pilot().reset();
    }

    /// The present view, once there is a world.
    #[wasm_bindgen(
        unchecked_return_type = "{ x: number, y: number, z: number, height: number, heading: number, pitch: number } | undefined"
    )]
    pub fn view(&self) -> JsValue {
        present_view(self.pilot())
    }

    /// Resolves to whether the camera arrived.
    #[wasm_bindgen(js_name = flyTo, unchecked_return_type = "Promise<boolean>")]
    pub fn fly_to(&self, view: JsValue, options: JsValue) -> Result<Promise, Error> {
        let view = view_from(&view).map_err(error)?;
        let seconds = optional_number(&options, "duration", 0.0, MAX_SECONDS).map_err(error)?;
        Ok(journey(self.pilot().fly_to(view, seconds)))
    }

    /// Resolves to whether the camera arrived, and rejects if no way is found. The reader is taken as near as one can get.
    #[wasm_bindgen(js_name = walkTo, unchecked_return_type = "Promise<boolean>")]
    pub fn walk_to(&self, goal: JsValue, by_user: bool) -> Result<Promise, Error> {
        let [(_, low, high), ..] = View::FIELDS;
        let place = [number(&goal, "x", low, high).map_err(error)?, number(&goal, "z", low, high).map_err(error)?];
        let goal = Goal { place, may_fall_short: by_user };
        Ok(journey(self.pilot().walk_to(goal, if by_user { Source::User } else { Source::Script })))
    }

    /// Takes `{ view, fly, hold }` for each stop. A faulty one is left out, and its error takes its place in the
    /// result.
    #[wasm_bindgen(js_name = setStops, unchecked_return_type = "(string | undefined)[]")]
    pub fn set_stops(&self, stops: Array) -> Array {
        let (mut sound, errors) = (Vec::new(), Array::new());
        for stop in stops.iter() {
            let read = || {
                let fly = optional_number(&stop, "fly", 0.0, MAX_SECONDS)?;
                let hold = optional_number(&stop, "hold", 0.0, MAX_SECONDS)?.unwrap_or(DEFAULT_HOLD);
                Ok::<_, String>(Stop { view: view_from(&convert::field(&stop, "view"))?, fly, hold })
            };
            errors.push(&read().map(|stop| sound.push(stop)).err().into());
        }
        self.pilot().send(&TourCommand::SetStops(sound));
        errors
    }

    /// Starts or resumes the tour.
    pub fn play(&self) {
        self.pilot().send(&TourCommand::Play);
    }

    /// Pauses the tour.
    pub fn pause(&self) {
        self.pilot().send(&TourCommand::Pause);
    }

    /// Goes to the next stop.
    pub fn next(&self) {
        self.pilot().send(&TourCommand::Next);
    }

    /// Goes to the previous stop.
    pub fn previous(&self) {
        self.pilot().send(&TourCommand::Previous);
    }

    /// Shows the stop that a presenter is at, without going there.
    #[wasm_bindgen(js_name = mirrorStop)]
    pub fn mirror_stop(&self, index: Option<usize>, has_arrived: bool) {
        self.pilot().send(&TourCommand::Mirror(index, has_arrived));
    }

    /// Eases towards another person's camera.
    pub fn follow(&self, x: f64, y: f64, z: f64, heading: f64, pitch: f64) {
        self.pilot().follow(Camera { position: [x, y, z], heading, pitch });
    }

    /// Glides the figures to new places. Each takes seven numbers: name, kind, x, y, z, heading and 0xRRGGBB.
    #[wasm_bindgen(js_name = setFigures)]
    pub fn set_figures(&self, numbers: &[f64], seconds: f64) {
        self.pilot().set_figures(figures_from(numbers), seconds);
    }
}

fn journey(arrival: Completion<Arrival>) -> Promise {
    let failure = |words: &str, fields: &[(&str, JsValue)]| {
        Err(Object::assign(&error(format!("No route was found: {words}")), &object(fields)).into())
    };
    wasm_bindgen_futures::future_to_promise(async move {
        match arrival.await {
            Ok(Arrival::Unreachable(why)) => {
                failure(why.reason(), &[("code", "unreachable".into()), ("reason", why.name().into())])
            }
            Ok(Arrival::Failed(cause)) => failure(cause.message(), &[("code", "route".into())]),
            outcome => Ok(outcome.is_ok().into()),
        }
    })
}

fn error(message: String) -> Error {
    Error::new(&message)
}
