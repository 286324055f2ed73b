//! A pilot on a manual clock, ticked only while it asks to be, as the viewer does.

use endless_terrain::runtime::{Dispatcher, ManualClock, Pool};
use endless_terrain::sim::{Arrival, Camera, Input, Key, Pilot, PilotEvent, View};
use endless_terrain::terrain::{World, route};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub type Outcome = Rc<RefCell<Option<Arrival>>>;

pub struct Cockpit {
    pub pilot: Pilot,
    pub world: Arc<World>,
    pub events: Rc<RefCell<Vec<PilotEvent>>>,
    pub ticks: Cell<u32>,
    pub frame: f64,
    pool: Pool,
    clock: ManualClock,
    awake: Rc<Cell<bool>>,
}

pub fn view(x: f64, z: f64, height: f64, heading: f64, pitch: f64) -> View {
    View::new([Some(x), Some(z), Some(height), Some(heading), Some(pitch), None]).unwrap()
}

pub fn outcome() -> (Outcome, Box<dyn FnOnce(Arrival)>) {
    let outcome = Outcome::default();
    (outcome.clone(), Box::new(move |arrival| _ = outcome.replace(Some(arrival))))
}

pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

impl Cockpit {
    pub fn new(world: World, start: View) -> Self {
        let clock = ManualClock::default();
        let pool = Pool::builder().jobs(route::register).workers(0).build(&Dispatcher::manual(clock.clone()));
        let (events, awake) = (Rc::<RefCell<Vec<_>>>::default(), Rc::new(Cell::new(false)));
        let (heard, woken) = (events.clone(), awake.clone());
        let pilot = Pilot::new(
            pool.clone(),
            Rc::new(move || woken.set(true)),
            Rc::new(move |event| heard.borrow_mut().push(event)),
        );
        let world = Arc::new(world);
        pilot.set_view(Some(start));
        pilot.set_world(pool.share(world.clone()));
        pilot.set_loading(false);
        let cockpit = Self { pilot, world, events, ticks: Cell::new(0), frame: 0.02, pool, clock, awake };
        cockpit.run(0.1);
        cockpit.events.take();
        cockpit
    }

    pub fn set_world(&mut self, world: World) {
        self.world = Arc::new(world);
        self.pilot.set_world(self.pool.share(self.world.clone()));
    }

    pub fn camera(&self) -> Camera {
        self.pilot.scene().camera
    }

    pub fn height(&self) -> f64 {
        self.camera().height(&self.world)
    }

    /// Lets time pass, and returns the camera after each tick, which must be above the ground.
    pub fn run(&self, seconds: f64) -> Vec<Camera> {
        let mut track = Vec::new();
        for _ in 0..(seconds / self.frame).round() as u32 {
            self.clock.advance(Duration::from_secs_f64(self.frame));
            self.pool.dispatcher().drain();
            if self.awake.take() {
                self.pilot.tree().tick(self.frame);
                self.ticks.set(self.ticks.get() + 1);
                self.awake.set(self.pilot.scene().busy);
                assert!(self.height() > 1.49, "the camera is {} m above the ground", self.height());
                track.push(self.camera());
            }
        }
        track
    }

    pub fn hold(&self, codes: &[&str], seconds: f64) -> Vec<Camera> {
        let keys = || codes.iter().map(|code| Key::from_code(code).unwrap());
        keys().for_each(|key| self.pilot.input(Input::Press(key)));
        let track = self.run(seconds);
        keys().for_each(|key| self.pilot.input(Input::Release(key)));
        track
    }

    /// Asserts that all motion ends within three seconds.
    pub fn rest(&self) -> Camera {
        self.run(3.0);
        assert!(self.run(1.0).is_empty(), "it still asks for ticks");
        self.camera()
    }
}
