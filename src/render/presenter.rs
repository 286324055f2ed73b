//! Paces one viewer's frames through the GPU, and measures what they cost.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use web_sys::WebGlFramebuffer;

use super::assets::{GpuFlora, Sky};
use super::objects::{Fence, Texture};
use super::pass::Resources;
use super::renderer::{Counts, Pause};
use super::target::{Format, Layer, Target};
use super::{Gl, RenderScene, Renderer, clouds};
use crate::assets::flora::Flora;
use crate::runtime::{Coroutine, Resumed};
use crate::stream::Frustum;
use crate::stream::layout::PROP_LEVELS;
use crate::terrain::World;
use crate::viewer::{GpuStatus, Pace, Plan, RenderFeatures, Shaders, StreamError};

/// A finished frame.
pub struct Shown {
    pub world: Arc<World>,
    pub frustum: Frustum,
    pub size: [u32; 2],
    pub counts: Counts,
    /// `None` once a later frame has begun to draw over it.
    resources: Option<Resources>,
}

struct Drawing {
    scene: Rc<RenderScene>,
    pace: Pace,
    resources: Resources,
    commands: Coroutine<'static, Pause, (), Counts>,
    /// Known once every command has been sent.
    counts: Option<Counts>,
}

/// Commands that the GPU has yet to finish. Waiting on them keeps frames from piling up.
struct InFlight {
    fence: Fence,
    is_timed: bool,
    /// When the GPU can have begun on them.
    began_ms: f64,
}

/// One viewer's frames, from the first command until they can be shown.
pub struct Presenter {
    pub shown: Option<Shown>,
    renderer: Rc<Renderer>,
    drawing: Option<Drawing>,
    in_flight: VecDeque<InFlight>,
    /// For moving frames, for sliced ones, and for reflections. The first two are one target where they are alike.
    targets: [Option<Rc<Target>>; 3],
    /// The shadow map, the clouds and the sum.
    layers: [Option<Rc<Layer>>; 3],
    sky: Option<Rc<Sky>>,
    flora: Option<Rc<GpuFlora>>,
    upcoming: Option<[RenderFeatures; 2]>,
    rich_shaders: Shaders,
    /// Whether the shaders of the first frame have been made ready, while its chunks were on their way.
    is_warm: bool,
    /// Of a timed frame that the GPU has finished since the last status.
    cost_ms: Option<f64>,
}

impl Presenter {
    pub fn new(renderer: Rc<Renderer>) -> Self {
        let (shown, drawing, in_flight, targets, upcoming, rich_shaders, is_warm, cost_ms) = Default::default();
        let (layers, sky, flora) = Default::default();
        Self {
            shown,
            renderer,
            drawing,
            in_flight,
            targets,
            layers,
            sky,
            flora,
            upcoming,
            rich_shaders,
            is_warm,
            cost_ms,
        }
    }

    /// GPU memory held.
    pub fn bytes(&self) -> usize {
        // Each counts once, however many slots it fills.
        let is_first =
            |slot: &usize| self.targets[..*slot].iter().flatten().all(|other| !self.is_in(*slot, other.format));
        let targets = (0..3).filter(is_first).filter_map(|slot| Some(self.targets[slot].as_ref()?.bytes()));
        let layers = self.layers.iter().flatten().map(|layer| layer.bytes());
        targets.chain(layers).sum::<usize>() + self.renderer.assets.bytes(self.flora.as_deref())
    }

    /// Asks the GPU how far it has got.
    pub fn poll(&mut self, now_ms: f64) {
        while let Some(done) = self.in_flight.pop_front_if(|oldest| oldest.fence.is_passed()) {
            // Two that are seen finished at once tell nothing of the second.
            self.cost_ms = self.cost_ms.or(done.is_timed.then_some(now_ms - done.began_ms));
            self.in_flight.iter_mut().for_each(|next| next.began_ms = now_ms);
        }
        if !self.is_full() {
            self.renderer.programs.poll();
        }
    }

    pub fn take_status(&mut self) -> GpuStatus {
        let (is_drawing, in_flight) = (self.drawing.is_some(), self.in_flight.len());
        GpuStatus { is_drawing, in_flight, rich_shaders: self.rich_shaders, cost_ms: self.cost_ms.take() }
    }

    /// Takes up a plan's frame.
    pub fn follow(&mut self, plan: &Plan<Texture>) {
        self.drawing.take_if(|drawing| plan.interrupts && drawing.pace == Pace::Sliced);
        if let Some((scene, pace)) = plan.frame.clone() {
            let resources = self.resources(&scene, pace);
            // Props come into view with the next level. A failure shows when they do.
            if !scene.world.settings().props.is_empty()
                && scene.draws.iter().any(|draw| draw.chunk.key.level <= PROP_LEVELS)
            {
                _ = self.renderer.assets.request_flora(&resources.flora);
            }
            let slice = if pace == Pace::Sliced { self.renderer.profile.slice_triangles } else { u32::MAX };
            let commands = self.renderer.clone().draw(scene.clone(), resources.clone(), slice);
            self.drawing = Some(Drawing { scene, pace, resources, commands, counts: None });
        }
        self.upcoming = Some(plan.upcoming);
    }

    /// Sends more of the frame, if the GPU can take it.
    pub fn send(&mut self, now_ms: f64) -> Result<(), StreamError> {
        if self.is_full() {
            return Ok(());
        }
        self.link_ahead()?;
        let Some(drawing) = self.drawing.as_mut().filter(|drawing| drawing.counts.is_none()) else { return Ok(()) };
        match drawing.commands.resume(()) {
            Ok(Resumed::Yielded(Pause::Preparing)) => return Ok(()),
            Ok(Resumed::Yielded(Pause::Slice)) => {}
            Ok(Resumed::Returned(counts)) => drawing.counts = Some(counts),
            Err(error) if drawing.scene.features.rich => return Err(self.give_up_rich_shaders(&error.to_string())),
            Err(error) => return Err(StreamError::Fatal(error.to_string())),
        }
        let is_drawn_over = |shown: &mut Resources| Rc::ptr_eq(&shown.target, &drawing.resources.target);
        self.shown.as_mut().and_then(|shown| shown.resources.take_if(is_drawn_over));
        let (fence, is_timed) = (Fence::here(&self.renderer.gl), drawing.pace == Pace::Timed);
        self.in_flight.push_back(InFlight { fence, is_timed, began_ms: now_ms });
        Ok(())
    }

    /// Makes a frame that is ready the [`shown`](Self::shown) one, and says whether there was one.
    pub fn finish(&mut self) -> bool {
        let may_show = !self.renderer.profile.reads_canvas_back || self.in_flight.is_empty();
        let ready = self.drawing.take_if(|drawing| drawing.counts.is_some() && may_show);
        let Some(Drawing { scene, resources, counts: Some(counts), .. }) = ready else { return false };
        let (world, frustum) = (scene.world.clone(), scene.view.frustum);
        self.shown = Some(Shown { world, frustum, size: scene.size, counts, resources: Some(resources) });
        true
    }

    /// Copies the shown frame, unless it is being drawn over, and says whether it did. `destination` is given its size,
    /// and returns a framebuffer of that size or `None` for the canvas.
    pub fn present<'a>(&self, destination: impl FnOnce([u32; 2]) -> Option<&'a WebGlFramebuffer>) -> bool {
        let Some(Resources { target, sum, .. }) = self.shown.as_ref().and_then(|shown| shown.resources.as_ref()) else {
            return false;
        };
        self.renderer.reset_state();
        let to = destination(target.format.size);
        sum.as_ref().map_or_else(|| target.show(to), |sum| sum.show(to));
        true
    }

    /// This goes before a frame's commands and their fence, so that showing the frame never waits for a link.
    fn link_ahead(&mut self) -> Result<(), StreamError> {
        let Some(upcoming) = self.upcoming else { return Ok(()) };
        if self.shown.is_none() {
            let first = RenderFeatures { rich: false, close: false, clouds: false, prop_levels: 0, ..upcoming[0] };
            self.is_warm = self.is_warm || self.drawing.is_some() || self.renderer.warm_up(&first);
            return Ok(());
        }
        for features in &upcoming {
            match self.renderer.prepare(features, true) {
                _ if !features.rich || self.rich_shaders == Shaders::Failed => {}
                Ok(is_ready) => self.rich_shaders = if is_ready { Shaders::Ready } else { Shaders::Linking },
                Err(log) => return Err(self.give_up_rich_shaders(&log)),
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.in_flight.len() >= self.renderer.profile.frames_in_flight
    }

    fn give_up_rich_shaders(&mut self, cause: &str) -> StreamError {
        self.rich_shaders = Shaders::Failed;
        self.drawing.take_if(|drawing| drawing.scene.features.rich);
        StreamError::Shader(format!("Drawing goes on without close-up detail. {cause}"))
    }

    fn resources(&mut self, scene: &RenderScene, pace: Pace) -> Resources {
        let (renderer, features, settings) = (self.renderer.clone(), &scene.features, scene.world.settings());
        let (format, reflection) = renderer.formats(scene);
        let mut layer = |slot: usize, format: u32, size: Option<[u32; 2]>| {
            let size = size?;
            self.layers[slot].take_if(|layer| layer.size != size);
            Some(self.layers[slot].get_or_insert_with(|| Rc::new(Layer::new(&renderer.gl, format, size))).clone())
        };
        let (sky, flora) =
            (renderer.assets.sky(&settings.light, self.sky.take()), renderer.assets.flora(Flora::of(settings)));
        Resources {
            shadow: layer(0, Layer::SHADOW, scene.shadow.as_ref().map(|casters| casters.size)),
            clouds: layer(1, Gl::RGBA8, (features.rich && features.clouds).then(|| clouds::size(scene.size))),
            // With 8 bits, a frame that is one of many would be rounded away.
            sum: layer(2, Gl::RGB10_A2, features.sums.then_some(scene.size)),
            target: self.target(usize::from(pace == Pace::Sliced), format),
            reflection: reflection.map(|format| self.target(2, format)),
            sky: self.sky.insert(sky).clone(),
            flora: self.flora.insert(flora).clone(),
        }
    }

    fn is_in(&self, slot: usize, format: Format) -> bool {
        self.targets[slot].as_ref().is_some_and(|target| target.format == format)
    }

    fn target(&mut self, slot: usize, format: Format) -> Rc<Target> {
        let peers = if slot < 2 { 0..2 } else { 2..3 };
        let kept = peers.into_iter().find(|&peer| self.is_in(peer, format)).and_then(|peer| self.targets[peer].clone());
        self.targets[slot].insert(kept.unwrap_or_else(|| Rc::new(Target::new(&self.renderer.gl, format)))).clone()
    }
}
