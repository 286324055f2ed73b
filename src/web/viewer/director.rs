//! Decides, frame by frame, which chunks to ask for and whether to draw.

use std::rc::Rc;

use super::easel::Easel;
use super::motion::Motion;
use super::options::Options;
use super::overlay;
use super::scenery::Scenery;
use crate::render::{Chunk, Mode, Stage};
use crate::runtime::{Pool, Shared};
use crate::sim::{Camera, FIELD_OF_VIEW_DEGREES, Scene};
use crate::stream::{Eye, Governor, Grade, Lens, Selection, Vector};
use crate::terrain::World;

/// A view counts as still this long after its last change.
const REST_MS: f64 = 120.0;
/// How long a late chunk takes to morph in.
const FADE_SECONDS: f64 = 0.3;

/// What the latest picture, finished or not, was drawn from.
#[derive(Clone, Copy)]
struct Painted {
    grade: Grade,
    /// It lacked no chunk, and left no level out for speed.
    is_complete: bool,
    /// Chunks have arrived or morphed since.
    is_outdated: bool,
    began_ms: f64,
}

/// The first picture of a change to a view at rest. Without a GPU it would share the cores with chunks that it does
/// not need, so those wait for it.
#[derive(Clone, Copy, PartialEq)]
enum FirstLook {
    Awaited,
    Begun,
    Shown,
}

pub struct Director {
    pub options: Options,
    pub stage: Rc<Stage>,
    /// `None` while the context is lost.
    pub easel: Option<Easel>,
    pub scenery: Option<Scenery>,
    /// The latest world, which the scenery may not have caught up with.
    pub world: Option<Shared<World>>,
    pub motion: Motion,
    /// The share of the view's chunks that are resident.
    pub progress: f64,
    pool: Pool,
    wake: Rc<dyn Fn()>,
    governor: Governor,
    outline: Vec<Vector>,
    is_world_new: bool,
    /// The latest picture no longer shows the view.
    is_dirty: bool,
    changed_ms: f64,
    was_busy: bool,
    first_look: FirstLook,
    painted: Option<Painted>,
}

impl Director {
    pub fn new(stage: Rc<Stage>, pool: Pool, wake: Rc<dyn Fn()>) -> Self {
        Self {
            options: Options::default(),
            easel: None,
            scenery: None,
            world: None,
            motion: Motion::default(),
            progress: 0.0,
            governor: Governor::new(stage.is_software),
            stage,
            pool,
            wake,
            outline: Vec::new(),
            is_world_new: false,
            is_dirty: true,
            changed_ms: f64::MIN,
            was_busy: false,
            first_look: FirstLook::Shown,
            painted: None,
        }
    }

    pub fn set_options(&mut self, options: Options) {
        let before = std::mem::replace(&mut self.options, options);
        self.is_dirty |= before != options;
        if before.outline != options.outline {
            self.trace_outline();
        }
    }

    pub fn set_world(&mut self, world: Shared<World>) {
        (self.world, self.is_world_new) = (Some(world), true);
        self.trace_outline();
    }

    #[inline(never)]
    fn trace_outline(&mut self) {
        let outlined = self.world.as_ref().filter(|_| self.options.outline[2] > 0.0);
        self.outline = outlined.map_or(Vec::new(), |world| overlay::outline(world.value(), self.options.outline));
    }

    /// Drops every GL object. They are made again once there is a context.
    #[inline(never)]
    pub fn release(&mut self) {
        (self.scenery, self.easel, self.painted, self.is_world_new) = (None, None, None, true);
    }

    /// Stops all work until the next [`direct`](Self::direct).
    pub fn pause(&mut self) {
        if let Some(scenery) = &mut self.scenery {
            scenery.streamer.request(&[], &[]);
        }
    }

    /// Whether the canvas shows the view at its final detail, and no work is left.
    pub fn is_settled(&self, scene: &Scene) -> bool {
        let [_, still] = self.governor.grades(self.options.quality);
        !(self.is_dirty || self.is_world_new || scene.busy || self.motion.differs(scene))
            && self.painted.is_some_and(|painted| painted.is_complete && painted.grade == still)
            && self.easel.as_ref().is_some_and(|easel| !easel.is_busy())
            && self.scenery.as_ref().is_some_and(|scenery| scenery.streamer.pending() == 0)
    }

    /// Whether the view changed a moment ago.
    pub fn is_moving(&self, now_ms: f64) -> bool {
        now_ms - self.changed_ms < REST_MS
    }

    fn range(&self, grade: &Grade) -> f64 {
        grade.range_for(self.options.device_pixels()) * self.options.detail.sqrt()
    }

    fn lens(&self, world: &World, camera: &Camera, grade: &Grade) -> Lens {
        let aspect = self.options.size[0] / self.options.size[1];
        let eye = Eye::new(camera.position, camera.heading, camera.pitch, FIELD_OF_VIEW_DEGREES, aspect);
        Lens::new(world, eye, self.range(grade))
    }

    /// Takes up the latest world. While a slider sends one after another, each gets a picture before the next starts.
    fn adopt_world(&mut self) {
        if self.easel.is_none() {
            self.easel = self.stage.gpu().map(|gpu| Easel::new(self.stage.clone(), gpu));
        }
        let (Some(world), Some(easel), true) = (&self.world, &self.easel, self.is_world_new) else { return };
        match &mut self.scenery {
            Some(scenery) if scenery.streamer.world().same_ground(world.value()) => {
                scenery.streamer.relight(world.clone())
            }
            Some(scenery) if !scenery.is_painted && scenery.streamer.pending() > 0 => return,
            _ => {
                self.scenery = Some(Scenery::new(easel.gpu(), self.pool.clone(), world.clone(), self.wake.clone()));
                (self.motion.has_leapt, self.motion.time) = (true, 0.0);
            }
        }
        (self.is_world_new, self.is_dirty) = (false, true);
    }

    /// Streams for the scene, and begins a picture if one is due.
    pub fn direct(&mut self, scene: &Scene, now_ms: f64, dt: f64) -> Result<(), String> {
        self.adopt_world();
        self.is_dirty |= self.motion.follow(scene, dt);
        let Some(mut scenery) = self.scenery.take() else { return Ok(()) };
        let result = self.direct_with(&mut scenery, scene, now_ms, dt);
        self.scenery = Some(scenery);
        result
    }

    fn direct_with(&mut self, scenery: &mut Scenery, scene: &Scene, now_ms: f64, dt: f64) -> Result<(), String> {
        // On a very slow machine one frame outlasts the rest period, and only the pilot can tell.
        let was_moving = std::mem::replace(&mut self.was_busy, scene.busy) || self.is_moving(now_ms);
        if self.first_look == FirstLook::Begun && !self.easel.as_ref().is_some_and(Easel::is_busy) {
            self.first_look = FirstLook::Shown;
        }
        if self.is_dirty {
            if self.stage.is_software && !was_moving && self.painted.is_some() {
                self.first_look = FirstLook::Awaited;
            }
            self.changed_ms = now_ms;
            self.easel.as_mut().map(Easel::interrupt);
        }
        let is_moving = self.is_moving(now_ms);
        let arrived = scenery.streamer.collect().map_err(|error| error.message().to_owned())?;
        // Only a gliding camera needs chunks to morph in. Otherwise that would just delay the final picture.
        let is_gliding = self.motion.speed() > 0.0;
        let faded = scenery.streamer.cache.advance_fades(if is_gliding { (dt / FADE_SECONDS) as f32 } else { 1.0 });
        if let Some(painted) = &mut self.painted {
            painted.is_outdated |= arrived || faded;
        }

        let [quick, still] = self.governor.grades(self.options.quality);
        let needs_quick = self.is_dirty || self.painted.is_none_or(|painted| !painted.is_complete);
        let grade = if is_moving || needs_quick { quick } else { still };
        let mut lens = self.lens(scenery.streamer.world(), &scene.camera, &grade);
        if let Some(easel) =
            self.easel.as_mut().filter(|_| self.stage.is_cold.take() && self.options.mode == Mode::Shaded)
        {
            easel.sketch(scenery.streamer.world(), &lens);
        }
        // Ground that rushes past in a fraction of a second does not need its finest levels.
        let rush = (self.motion.speed() / 4.0).min(lens.clearance * 6.0);
        let is_rushed = rush > lens.clearance;
        lens.clearance = lens.clearance.max(rush);
        let selection = scenery.select(&mut lens);
        // Next comes where the camera is going or, once it has stopped, the same view in full detail.
        let next = match scene.ahead.or(self.motion.ahead()) {
            Some(camera) => {
                let ahead = self.lens(scenery.streamer.world(), &camera, &quick);
                Some(Lens { clearance: ahead.clearance.max(rush), ..ahead })
            }
            None => (grade != still && !scene.busy && !self.motion.has_leapt)
                .then(|| Lens { range: self.range(&still), ..lens }),
        };
        self.progress = scenery.stream(&selection, next, self.range(&still), self.first_look != FirstLook::Shown);

        if self.is_due(&selection, grade, now_ms)
            && self.easel.as_mut().is_some_and(|easel| !easel.is_busy() && easel.has_room())
        {
            if let Some(painted) = self.painted.filter(|_| was_moving && self.is_dirty && !self.motion.has_leapt) {
                self.governor.record(now_ms - painted.began_ms, 1000.0 / self.options.max_fps);
            }
            if self.first_look == FirstLook::Awaited {
                self.first_look = FirstLook::Begun;
            }
            let is_complete = selection.is_complete() && !is_rushed;
            self.painted = Some(Painted { grade, is_complete, is_outdated: false, began_ms: now_ms });
            (self.is_dirty, self.motion.has_leapt, scenery.is_painted) = (false, false, true);
            let mut composition = scenery.compose(&self.options, lens, selection.draws, grade, self.motion.time as f32);
            let scale = composition.size.height as f32 / self.options.size[1] as f32;
            composition.subject.strokes = overlay::strokes(&lens.eye, scale, scene, &self.outline);
            if let Some(easel) = &mut self.easel {
                easel.begin(composition, grade != quick);
            }
        }
        Ok(())
    }

    /// Whether a picture of this selection is worth drawing now.
    fn is_due(&self, selection: &Selection<Chunk>, grade: Grade, now_ms: f64) -> bool {
        if !selection.is_covered() || self.motion.has_leapt && !selection.is_recognisable() {
            return false;
        }
        let Some(painted) = &self.painted else { return true };
        let age_ms = now_ms - painted.began_ms;
        if age_ms < 1000.0 / self.options.max_fps - 2.0 {
            false
        } else if self.is_dirty {
            true
        } else if painted.is_complete {
            painted.grade != grade && !self.is_moving(now_ms) && selection.is_complete()
        } else {
            // Without a GPU, each picture of a half-loaded view takes its time from the workers.
            selection.is_complete() || painted.is_outdated && (!self.stage.is_software || age_ms > 400.0)
        }
    }
}
