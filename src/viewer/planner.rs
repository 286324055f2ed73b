//! Decides, frame by frame, which chunks to ask for and what to draw.

use std::rc::Rc;

use super::motion::Motion;
use super::{
    Change, DeviceProfile, FrameInput, Governor, Grade, Options, Pace, Plan, Quality, RenderFeatures, RenderScene,
    Shaders, exposure, overlay,
};
use crate::sim::{Camera, FIELD_OF_VIEW_DEGREES};
use crate::stream::{Cache, Frustum, LodView, Selection, cull_hidden};
use crate::terrain::World;

/// A view counts as still this long after its last change.
const REST_MS: f64 = 120.0;
/// How long a late chunk takes to morph in.
const FADE_SECONDS: f64 = 0.3;
/// Room for the chunks of about two views. Their number grows with the square of the view's range.
const BYTES_AT_RANGE_1: f64 = 5e6;
/// The most that resident chunks may hold, unless one view needs more.
const MAX_BYTES: f64 = 96e6;
/// Time for uploads in each frame while a view moves, and while it loads.
const MOVING_UPLOAD_MS: f64 = 0.6;
const STILL_UPLOAD_MS: f64 = 8.0;

/// What the latest frame, finished or not, was drawn from.
#[derive(Clone, Copy, Debug, PartialEq)]
struct LastFrame {
    grade: Grade,
    is_sliced: bool,
    /// It lacked no chunk, and left no level out for speed.
    is_complete: bool,
    /// Chunks have arrived since.
    is_outdated: bool,
    /// The frames in the sum, with this one.
    summed: u32,
    began_ms: f64,
}

/// The state that one plan leaves for the next.
#[derive(Clone, Debug, PartialEq)]
pub struct FramePlanner {
    profile: &'static DeviceProfile,
    governor: Governor,
    motion: Motion,
    options: Options,
    last: Option<LastFrame>,
    /// The last frame no longer shows the view.
    is_dirty: bool,
    changed_ms: f64,
    was_busy: bool,
    /// A view at rest has changed, and the first frame of that is not yet on show.
    awaits_first_frame: bool,
    /// Complete frames in a row that differ only by the passing of time.
    idle_frames: usize,
}

impl FramePlanner {
    /// A planner that has drawn nothing.
    pub fn new(profile: &'static DeviceProfile) -> Self {
        let (governor, motion, options) = (Governor::new(profile), Motion::default(), Options::default());
        let (is_dirty, was_busy, awaits_first_frame) = Default::default();
        Self {
            profile,
            governor,
            motion,
            options,
            last: None,
            is_dirty,
            changed_ms: f64::MIN,
            was_busy,
            awaits_first_frame,
            idle_frames: 0,
        }
    }

    /// Plans one tick, unless there is no camera yet. The same state and input always give the same plan.
    pub fn plan<T>(&mut self, input: &FrameInput<T>) -> Option<Plan<T>> {
        let &FrameInput { now_ms, dt, scene, world, cache, gpu, .. } = input;
        let camera = scene.camera?;
        let mut was_dirty = self.note_changes(input, camera);
        let [moving, still] =
            self.governor.grades(self.options.quality).map(|grade| grade.styled(self.options.mode, world));
        // Where linking takes a core from the workers, the shaders of close detail wait until a frame needs them.
        let upcoming = [moving.features, RenderFeatures { close: !self.profile.shares_cores, ..still.features }];
        let moving = if gpu.rich_shaders == Shaders::Ready { moving } else { moving.quick() };
        let still = if gpu.rich_shaders == Shaders::Failed { still.quick() } else { still };
        // A reader would rather have a sharp picture than a moving one that is drawn quickly.
        let is_animated = self.options.is_attended && self.profile.animates && moving.features.rich;
        if is_animated {
            self.motion.animate(dt);
            (was_dirty, self.is_dirty, self.changed_ms) = (true, true, now_ms);
        }
        let is_moving = now_ms - self.changed_ms < REST_MS;
        let is_resting = !is_moving && !self.is_dirty && self.last.is_some_and(|last| last.is_complete);
        let grade = if is_resting { still } else { moving };
        let to_sum = if still.features.rich { self.profile.summed_frames } else { 0 };

        let view = self.view(world, camera, &grade);
        // Ground that rushes past in a fraction of a second does not need its finest levels.
        let rush = (self.motion.speed() / 4.0).min(view.clearance * 6.0);
        let is_rushed = rush > view.clearance;
        let (view, mut selection) = select(cache, LodView { clearance: view.clearance.max(rush), ..view });
        // Next comes where the camera is going or, once it has stopped, the same view in full detail.
        let next = match scene.ahead.or(self.motion.ahead()).map(|camera| self.view(world, camera, &moving)) {
            Some(ahead) => Some(LodView { clearance: ahead.clearance.max(rush), ..ahead }),
            None => (grade != still && !scene.busy && !self.motion.has_leapt)
                .then(|| LodView { range: self.range(&still), ..view }),
        };
        let defers_detail = self.awaits_first_frame && self.profile.shares_cores;
        let (soon, needed_soon) = (next.filter(|_| !defers_detail).map(|view| Selection::new(cache, &view)))
            .map_or_else(Default::default, |next| (next.wants, next.needed));
        let resident = (selection.needed.len() - selection.wants.len()) as f64;
        let missing = input.pending.max(selection.wants.len());
        let is_finished =
            self.last.is_some_and(|last| last.is_complete && last.grade == still && last.summed >= to_sum);
        // Ticks go on until the GPU is done, or a frame would seem to have cost all the time until the next.
        let is_shown = is_finished && !gpu.is_drawing && gpu.in_flight == 0 && !self.is_dirty;
        let is_settled = (is_shown || is_animated && self.idle_frames > 1) && missing == 0 && !scene.busy;

        let is_free = gpu.in_flight < self.profile.frames_in_flight
            && (!gpu.is_drawing || was_dirty && self.last.is_some_and(|last| last.is_sliced));
        // A view of the sky alone waits for no chunk.
        let has_begun = cache.bytes() > 0 || !selection.has_gaps();
        let frame = (is_free && has_begun && self.is_due(&selection, is_resting && !is_finished, now_ms)).then(|| {
            let is_timed = self.is_dirty && !self.motion.has_leapt && self.options.quality == Quality::Auto;
            let sums = is_resting && to_sum > 0;
            let summed = self.last.filter(|_| sums).map_or(0, |last| last.summed);
            let pace = if grade != moving || sums {
                Pace::Sliced
            } else if is_timed {
                Pace::Timed
            } else {
                Pace::Whole
            };
            let is_complete = selection.is_complete() && !is_rushed;
            self.last = Some(LastFrame {
                grade,
                is_sliced: pace == Pace::Sliced,
                is_complete,
                is_outdated: false,
                summed: summed + u32::from(sums),
                began_ms: now_ms,
            });
            (self.is_dirty, self.motion.has_leapt) = (false, false);
            self.idle_frames = if is_complete { self.idle_frames + 1 } else { 0 };
            let (size, mut draws) =
                (grade.resolution(self.options.device_pixels()), std::mem::take(&mut selection.draws));
            cull_hidden(&mut draws, &view);
            let strokes = overlay::strokes(&view.frustum, size[1] / self.options.size[1], scene, input.outline);
            let work = (RenderFeatures { sums, ..grade.features }, grade.budget_for(self.options.device_pixels()));
            let gain = exposure::gain(cache, &view, world.settings().light.adaptation);
            let frame = RenderScene::new(world, view, draws, work, size.map(|side| side as u32));
            let frame =
                RenderScene { time: self.motion.time as f32, clearing: self.motion.clearing, gain, summed, ..frame }
                    .with_nearby();
            (Rc::new(frame.with_strokes(strokes).with_shadow(cache, &selection.needed).with_reflection(cache)), pace)
        });
        // When frames are few, each has more chunks waiting for it.
        let moving_upload_ms = (MOVING_UPLOAD_MS * (dt / 0.025).max(1.0)).min(STILL_UPLOAD_MS);
        Some(Plan {
            now: if defers_detail { selection.coarse } else { selection.wants },
            soon,
            needed: [selection.needed, needed_soon].concat(),
            cache_bytes: (self.range(&still).powi(2) * BYTES_AT_RANGE_1).min(MAX_BYTES) as usize,
            fade_step: if view.fades { (dt / FADE_SECONDS) as f32 } else { 1.0 },
            upload_ms: if is_moving && !self.motion.has_leapt { moving_upload_ms } else { STILL_UPLOAD_MS },
            interrupts: was_dirty,
            frame,
            upcoming,
            progress: resident / (resident + missing as f64),
            is_settled,
            is_animated,
        })
    }

    /// Returns whether the last frame no longer shows the view.
    fn note_changes<T>(&mut self, input: &FrameInput<T>, camera: Camera) -> bool {
        input.gpu.cost_ms.into_iter().for_each(|cost| self.governor.record(cost));
        if input.change == Change::Ground || self.last.is_none() {
            self.motion.start_again();
        }
        // On a very slow machine one frame outlasts the rest period, and only the pilot can tell.
        let was_moving =
            std::mem::replace(&mut self.was_busy, input.scene.busy) || input.now_ms - self.changed_ms < REST_MS;
        self.awaits_first_frame &= self.is_dirty || input.gpu.is_drawing;
        let options = Options { is_attended: input.options.is_attended, ..self.options };
        let has_changed =
            self.motion.follow(input.scene, camera, input.world.settings(), input.dt) || input.change >= Change::World;
        if has_changed || options != input.options {
            (self.is_dirty, self.idle_frames) = (true, 0);
        }
        self.options = input.options;
        if self.is_dirty {
            self.awaits_first_frame |= !was_moving;
            self.changed_ms = input.now_ms;
        }
        self.last.iter_mut().for_each(|last| last.is_outdated |= input.change != Change::None);
        self.is_dirty
    }

    fn range(&self, grade: &Grade) -> f64 {
        // A narrow view magnifies the ground, and sees so few chunks that it can afford finer ones.
        let zoom = (FIELD_OF_VIEW_DEGREES / self.options.field_of_view).max(1.0);
        grade.range_for(self.options.device_pixels()) * (self.options.detail * zoom).sqrt()
    }

    fn view(&self, world: &World, Camera { position, heading, pitch }: Camera, grade: &Grade) -> LodView {
        let aspect = self.options.size[0] / self.options.size[1];
        let frustum = Frustum::new(position.into(), heading, pitch, self.options.field_of_view, aspect);
        // Only a gliding camera needs chunks to morph in. Otherwise that would just delay the final frame.
        LodView { fades: self.motion.speed() > 0.0, ..LodView::new(world, frustum, self.range(grade)) }
    }

    /// Whether a frame of this selection is worth drawing now. `may_sharpen` says that a still view has yet to be finished.
    fn is_due<T>(&self, selection: &Selection<T>, may_sharpen: bool, now_ms: f64) -> bool {
        if !selection.is_covered() || self.motion.has_leapt && !selection.is_recognisable() {
            return false;
        }
        let Some(last) = self.last else { return true };
        let age_ms = now_ms - last.began_ms;
        if age_ms < 1000.0 / self.options.max_fps - 2.0 {
            false
        } else if self.is_dirty {
            true
        } else if last.is_complete {
            may_sharpen && selection.is_complete()
        } else {
            selection.is_complete() || last.is_outdated && age_ms >= self.profile.loading_interval_ms
        }
    }
}

/// What a view draws. While the ground under the camera is still coarse it can lie above the camera, which is then
/// lifted over it.
fn select<T>(cache: &Cache<T>, mut view: LodView) -> (LodView, Selection<T>) {
    let selection = Selection::new(cache, &view);
    match selection.ceiling.map(|ceiling| ceiling + 1.0) {
        Some(least) if least > view.frustum.position.y => {
            view.frustum.position.y = least;
            (view, Selection::new(cache, &view))
        }
        _ => (view, selection),
    }
}
