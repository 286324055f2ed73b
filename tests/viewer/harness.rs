//! A viewer on a manual clock, with a presenter that only takes time.

use endless_terrain::assets::light_direction;
use endless_terrain::logic::Node;
use endless_terrain::runtime::{Buffer, Dispatcher, Job, JobContext, JobError, ManualClock, Pool, ResourceId};
use endless_terrain::sim::View;
use endless_terrain::stream::{ChunkKey, Contents, Relief};
use endless_terrain::terrain::{Settings, World, scenic};
use endless_terrain::viewer::*;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

type Frame = Rc<RenderScene<()>>;

pub const TICK_MS: f64 = 16.0;

thread_local!(pub static FAILS: Cell<fn(ChunkKey) -> bool> = const { Cell::new(|_| false) });

/// Takes the place of the real bake: flat ground, at no cost.
#[derive(Serialize, Deserialize)]
struct FlatChunk(ResourceId<World>, ChunkKey, bool);

impl Job for FlatChunk {
    const NAME: &'static str = "chunk";
    type Output = (Buffer, [u32; 4], Relief, Contents);

    fn run(self, cx: &JobContext) -> Result<Self::Output, JobError> {
        if FAILS.get()(self.1) {
            Err("on purpose".into())
        } else {
            let contents = Contents { sun: light_direction(&cx.get(self.0)?.settings().light), ..Contents::default() };
            Ok((Buffer::zeroed::<u8>(4), [0; 4], Relief::new(|_, _| 0.0), contents))
        }
    }
}

#[derive(Default)]
pub struct Gpu {
    /// The ticks that a whole frame takes. A sliced one takes ten times as many.
    pub frame_ticks: Cell<u32>,
    pub rich_shaders: Cell<Shaders>,
    pub shown: RefCell<Vec<Frame>>,
    pub errors: RefCell<Vec<StreamError>>,
    pub stats: Cell<StreamStats>,
    /// The most chunks that were asked for before the first frame was shown.
    pub early_requests: Cell<usize>,
    pub drawing: RefCell<Option<(Frame, Pace, u32)>>,
}

impl Gpu {
    fn tick(&self, node: &Node) {
        let (mut drawing, mut cost_ms) = (self.drawing.borrow_mut(), None);
        drawing.iter_mut().for_each(|(.., ticks)| *ticks += 1);
        let needs = |pace| self.frame_ticks.get() * if pace == Pace::Sliced { 10 } else { 1 };
        let is_linked = |scene: &RenderScene<()>| !scene.features.rich || self.rich_shaders.get() == Shaders::Ready;
        drawing.take_if(|(scene, ..)| scene.features.rich && self.rich_shaders.get() == Shaders::Failed);
        if let Some((scene, pace, ticks)) =
            drawing.take_if(|(scene, pace, ticks)| *ticks >= needs(*pace) && is_linked(scene))
        {
            cost_ms = (pace == Pace::Timed).then_some(f64::from(ticks) * TICK_MS);
            self.shown.borrow_mut().push(scene);
        }
        node.announce(&GpuStatus {
            is_drawing: drawing.is_some(),
            in_flight: 0,
            rich_shaders: self.rich_shaders.get(),
            cost_ms,
        });
    }

    fn follow(&self, plan: &Plan<()>) {
        let mut drawing = self.drawing.borrow_mut();
        drawing.take_if(|(_, pace, _)| plan.interrupts && *pace == Pace::Sliced);
        if let Some((scene, pace)) = plan.frame.clone() {
            assert!(drawing.replace((scene, pace, 0)).is_none(), "a frame was begun over another");
        }
        if self.shown.borrow().is_empty() {
            self.early_requests.update(|most| most.max(plan.now.len() + plan.soon.len()));
        }
    }
}

pub struct Harness {
    pub viewer: Viewer,
    pub gpu: Rc<Gpu>,
    pool: Pool,
    clock: ManualClock,
}

pub fn flat_world(more: &str) -> Arc<World> {
    let json = format!(r#"{{"layers": [{{"amplitude": 0}}], "seaLevel": -100 {more}}}"#);
    Arc::new(World::new(Settings::from_json(&json).unwrap()).unwrap())
}

impl Harness {
    /// A 720p view that has yet to tick.
    pub fn new(profile: &'static DeviceProfile) -> Self {
        let clock = ManualClock::new();
        let builder = Pool::builder().register::<FlatChunk>().jobs(scenic::register);
        let pool = builder.workers(0).build(&Dispatcher::manual(clock.clone()));
        let gpu = Rc::new(Gpu { frame_ticks: 1.into(), rich_shaders: Shaders::Ready.into(), ..Gpu::default() });
        let harness = Self { viewer: Viewer::new::<()>(pool.clone(), profile), gpu, pool, clock };
        harness.viewer.set_options(Options { size: [1280.0, 720.0], ..Options::default() });
        harness.look(0.0, 0.0);
        harness.set_world("");
        harness.connect();
        harness
    }

    pub fn connect(&self) {
        (self.viewer.attach_presenter(Rc::new(drop::<Buffer>)).own(self.gpu.clone()))
            .tick(|gpu, node, _| gpu.tick(node))
            .hear(|gpu, _, plan| gpu.follow(plan))
            .hear(|gpu, _, &stats| gpu.stats.set(stats))
            .hear(|gpu, _, trouble: &StreamError| gpu.errors.borrow_mut().push(trouble.clone()));
    }

    pub fn set_world(&self, more: &str) {
        self.viewer.set_world(self.pool.share(flat_world(more)));
    }

    pub fn look(&self, x: f64, heading: f64) {
        let view = View::new([Some(x), Some(0.0), Some(300.0), Some(heading), Some(-20.0), None]);
        self.viewer.pilot().set_view(Some(view.unwrap()));
    }

    pub fn tick(&self, ticks: u32) {
        for _ in 0..ticks {
            self.clock.advance(Duration::from_secs_f64(TICK_MS / 1000.0));
            self.pool.dispatcher().drain();
            self.viewer.tree().tick(TICK_MS / 1000.0);
        }
    }

    /// Ticks until it has settled, and takes the frames shown so far.
    pub fn settle(&self) -> Vec<Frame> {
        assert!(!self.viewer.is_settled(), "nothing has changed");
        assert!((0..2000).any(|_| (self.tick(1), self.viewer.is_settled()).1), "it never settles");
        self.gpu.shown.take()
    }
}
