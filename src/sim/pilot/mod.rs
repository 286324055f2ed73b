//! One view's camera, and the nodes that move it.
//!
//! | Node | Hears [`Input`] | On each tick |
//! |---|---|---|
//! | loading | first, and consumes it until there is terrain to see | |
//! | tour | next, and pauses | runs the stops |
//! | camera | last | moves by the rig, or by the journey that is under way |
//! | figures | | glides them towards the simulation's last state |

mod cockpit;
mod journey;
mod state;
mod tour;
mod walk;

pub use tour::Stop;

use super::autopilot::Chase;
use super::{Camera, Controls, Figure, Input, Scene, View};
use crate::logic::{Flow, Tree};
use crate::runtime::{JobError, Pool, Shared};
use crate::terrain::World;
use crate::terrain::route::NoRoute;
use cockpit::{Cockpit, Edit};
use state::State;
use std::cell::{Ref, RefCell};
use std::rc::Rc;

/// Who moved the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The reader.
    User,
    /// The page.
    Script,
    /// A tour or a cruise.
    Tour,
}

/// What a pilot tells its owner. The owner may call the pilot from its listener.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PilotEvent {
    /// The camera has moved.
    ViewChange(Source),
    /// The tour has arrived at the stop with this index.
    TourStop(usize),
    /// The tour has set out for a stop, started or paused.
    Tour {
        /// The stop that it is at or is heading for.
        stop: Option<usize>,
        /// Whether it goes on by itself.
        playing: bool,
    },
}

/// How a flight or a walk ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The camera is there.
    Arrived,
    /// The reader or a later order took over.
    Interrupted,
    /// There is no way there on foot.
    Unreachable(NoRoute),
    /// The search for a way failed.
    Failed(JobError),
}

/// A handle to one view's input, camera, tours and figures. The camera never goes under the ground.
#[derive(Clone)]
pub struct Pilot {
    tree: Tree,
    cockpit: Rc<Cockpit>,
}

impl Pilot {
    /// `wake` asks for a tick. The pool must have [`route::register`](crate::terrain::route::register)'s jobs.
    pub fn new(pool: Pool, wake: Rc<dyn Fn()>, notify: Rc<dyn Fn(PilotEvent)>) -> Self {
        let cockpit =
            Rc::new_cyclic(|this| Cockpit { state: RefCell::new(State::new(pool, this.clone())), wake, notify });
        let pilot = Self { tree: Tree::new(), cockpit };
        pilot.add_node(3, |_, _| {}, |state, input| state.loading && input.steers());
        pilot.add_node(2, State::tick_tour, |state, input| {
            if input.steers() {
                state.take_over();
            }
            false
        });
        pilot.add_node(1, State::tick_camera, |state, input| {
            state.hands.record(input);
            state.scene.busy |= input.steers();
            true
        });
        pilot.add_node(0, State::tick_figures, |_, _| false);
        pilot
    }

    fn add_node(&self, priority: i32, tick: fn(&mut State, f64), consumes: fn(&mut State, Input) -> bool) {
        let (ticked, hearing) = (self.cockpit.clone(), self.cockpit.clone());
        let node = self.tree.root().add_child(priority);
        node.on_tick(move |_, step| tick(&mut ticked.edit(), step.dt)).listen(priority, move |_, input: &Input| {
            if consumes(&mut hearing.edit(), *input) { Flow::Consume } else { Flow::Continue }
        });
    }

    fn edit(&self) -> Edit<'_> {
        self.cockpit.edit()
    }

    /// The tree to mount and tick. Its own listeners have the priorities 3 down to 0.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What to draw.
    pub fn scene(&self) -> Ref<'_, Scene> {
        Ref::map(self.cockpit.state.borrow(), |state| &state.scene)
    }

    /// The camera and its height above ground or sea, once there is a world.
    pub fn view(&self) -> Option<(Camera, f64)> {
        let state = self.cockpit.state.borrow();
        state.world.as_ref().map(|world| (state.scene.camera, state.scene.camera.height(world.value())))
    }

    /// The first world puts the camera at its view. A later one moves it only to keep it above the ground.
    pub fn set_world(&self, world: Shared<World>) {
        self.edit().set_world(world);
    }

    /// While loading, which is how a pilot begins, input is consumed and autoplay waits.
    pub fn set_loading(&self, loading: bool) {
        let mut state = self.edit();
        if std::mem::replace(&mut state.loading, loading) && !loading && state.tour.playing {
            state.resume_tour();
        }
    }

    /// Says whether ticks will come. While they do not, flights and walks end at once rather than never.
    pub fn set_active(&self, active: bool) {
        let mut state = self.edit();
        state.active = active;
        state.skip_if_unseen();
    }

    /// The size of the view in the unit of [`Pilot::drag`].
    pub fn set_viewport(&self, _width: f64, height: f64) {
        self.edit().viewport_height = height.max(1.0);
    }

    /// Raises `input` on the tree, unless the controls are off.
    pub fn input(&self, input: Input) {
        if self.cockpit.state.borrow().handling.controls != Controls::None {
            self.tree.root().raise(&input);
        }
    }

    /// Whether any key is down.
    pub fn holds_keys(&self) -> bool {
        self.cockpit.state.borrow().hands.held != 0
    }

    /// A pointer has moved right and down while pressed.
    pub fn drag(&self, by: [f64; 2], pan: bool) {
        let height = self.cockpit.state.borrow().viewport_height;
        let by = by.map(|pixels| pixels / height);
        self.input(if pan { Input::Pan(by) } else { Input::Look(by) });
    }

    /// Changes the rig. A camera in the air comes down to walk.
    pub fn set_controls(&self, controls: Controls) {
        let mut state = self.edit();
        if std::mem::replace(&mut state.handling.controls, controls) != controls {
            (state.rig, state.hands, state.scene.busy) = (Default::default(), Default::default(), true);
        }
    }

    /// Metres a second, or `None` for a speed that suits the height above the ground.
    pub fn set_speed(&self, speed: Option<f64>) {
        self.edit().handling.speed = speed;
    }

    /// With reduced motion nothing eases, journeys are cuts, and autoplay stands still.
    pub fn set_reduced_motion(&self, reduced: bool) {
        let mut state = self.edit();
        if std::mem::replace(&mut state.handling.reduced_motion, reduced) != reduced {
            state.skip_if_unseen();
            state.apply_autoplay();
        }
    }

    /// Jumps to a view, or to the world's scenic one. [`Pilot::reset`] comes back to it.
    pub fn set_view(&self, view: Option<View>) {
        self.edit().set_view(view);
    }

    /// Jumps back to the view that was last set, and winds the tour back.
    pub fn reset(&self) {
        let mut state = self.edit();
        state.rewind_tour();
        state.go_home(Source::User);
    }

    /// Flies to `view` in `seconds`, or in a time that suits the distance. `done` is called exactly once.
    pub fn fly_to(&self, view: View, seconds: Option<f64>, done: Box<dyn FnOnce(Arrival)>) {
        let mut state = self.edit();
        state.take_over();
        state.fly(view, seconds, Source::Script, done);
    }

    /// Finds a route to `[x, z]` on the pool, shows it and follows it. `done` is called exactly once.
    pub fn walk_to(&self, goal: [f64; 2], source: Source, done: Box<dyn FnOnce(Arrival)>) {
        self.edit().walk(goal, source, done);
    }

    /// Eases towards another person's camera. Call it with each of their moves.
    pub fn follow(&self, camera: Camera) {
        let mut state = self.edit();
        state.take_over();
        state.begin(Box::new(Chase(camera)), Source::Script, Box::new(drop));
    }

    /// Glides the figures to new places in `seconds`. Their names must ascend; all but visitors are put on the ground.
    pub fn set_figures(&self, figures: Vec<(u64, Figure)>, seconds: f64) {
        let state = &mut *self.edit();
        if let Some(world) = state.world() {
            state.glide.aim(&world, &mut state.scene, figures, seconds);
            state.scene.busy = true;
        }
    }
}
