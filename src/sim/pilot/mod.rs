//! One view's camera, and the nodes that move it. Each owns its state, and they talk by the events in `events.rs`.
//!
//! ```text
//! root
//! ├─ loading     while there is no terrain to see: consumes input
//! ├─ scene       notes what the others announce
//! ├─ input       turns keys and gestures into axes, and takes the camera back from any journey
//! ├─ tour        knows the stops
//! │  └─ playback while it runs: orders a flight to each stop in turn
//! ├─ camera      owns the camera, and carries out orders by attaching a driver
//! │  └─ one of:  rig, flight, walk, chase, cruise, search for the scenic view
//! └─ figures     glides travellers towards the simulation's last state
//! ```

mod camera;
mod events;
mod figures;
mod flight;
mod input;
mod playback;
mod rig;
mod scene;
mod tour;
mod walk;

pub use events::{Arrival, CameraMoved, Goal, NewWorld, Source, TourEvent, WantsTick};
pub use figures::{Figure, FigureKind};
pub use input::{Input, Key};
pub use playback::Stop;
pub use rig::Controls;
pub use scene::Scene;
pub use tour::TourCommand;

use super::{Camera, View};
use crate::logic::{Flow, Node, Tree};
use crate::runtime::{Completion, Pool};
use events::{Handling, Move, Order};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A handle to one view's input, camera, tours and figures. The camera never goes under the ground.
pub struct Pilot {
    tree: Tree,
    scene: Rc<RefCell<Scene>>,
    loading: Node,
    handling: Cell<Handling>,
}

impl Pilot {
    /// The pool must have the jobs of [`route`](crate::terrain::route) and [`scenic`](crate::terrain::scenic).
    pub fn new(pool: Pool) -> Self {
        let (tree, loading) = (Tree::new(), Node::new());
        loading.listen(1, |_, input: &Input| if input.steers() { Flow::Consume } else { Flow::Continue });
        let node = || tree.root().add_child(0);
        let scene = scene::attach(&node());
        input::attach(&node());
        tour::attach(&node(), pool.dispatcher().clone());
        camera::attach(&node(), pool);
        figures::attach(&node());
        let pilot = Self { tree, scene, loading, handling: Cell::default() };
        pilot.set_loading(true);
        pilot
    }

    /// The tree to mount, to listen on, and to tick whenever it announces [`WantsTick`].
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Announces an [`Input`], a [`TourCommand`] or a [`NewWorld`]. The first world puts the camera at its view, and a
    /// later one moves it only to keep it above the ground.
    pub fn send(&self, event: &impl Any) {
        self.tree.root().announce(event);
    }

    /// What to draw.
    pub fn scene(&self) -> &Rc<RefCell<Scene>> {
        &self.scene
    }

    /// While loading, which is how a pilot begins, input is consumed and autoplay waits.
    pub fn set_loading(&self, is_loading: bool) {
        if is_loading {
            _ = self.tree.root().attach(&self.loading, 1)
        } else {
            self.loading.detach()
        }
        self.send(&tour::Loading(is_loading));
    }

    /// Says whether ticks will come. While they do not, flights and walks end at once rather than never.
    pub fn set_active(&self, is_active: bool) {
        self.set_handling(Handling { is_suspended: !is_active, ..self.handling.get() });
    }

    /// Changes the rig. A camera in the air comes down to walk.
    pub fn set_controls(&self, controls: Controls) {
        self.set_handling(Handling { controls, ..self.handling.get() });
    }

    /// Metres a second, or `None` for a speed that suits the height above the ground.
    pub fn set_speed(&self, speed: Option<f64>) {
        self.set_handling(Handling { speed, ..self.handling.get() });
    }

    /// The picture's height in degrees, so that the landscape keeps up with a drag.
    pub fn set_field_of_view(&self, degrees: f64) {
        self.set_handling(Handling { field_of_view: Some(degrees), ..self.handling.get() });
    }

    /// With reduced motion nothing eases, journeys are cuts, and autoplay stands still.
    pub fn set_reduced_motion(&self, reduced_motion: bool) {
        self.set_handling(Handling { reduced_motion, ..self.handling.get() });
    }

    /// Jumps to a view, or to the world's scenic one. [`Pilot::reset`] comes back to it.
    pub fn set_view(&self, view: Option<View>) {
        drop(self.order(Move::Jump(view), Source::Script));
    }

    /// Jumps back to the view that was last set, and winds the tour back.
    pub fn reset(&self) {
        drop(self.order(Move::Reset, Source::User));
    }

    /// Flies to `view` in `seconds`, or in a time that suits the distance.
    pub fn fly_to(&self, view: View, seconds: Option<f64>) -> Completion<Arrival> {
        self.order(Move::Fly(view, seconds), Source::Script)
    }

    /// Finds a route on the pool, shows it and follows it.
    pub fn walk_to(&self, goal: Goal, source: Source) -> Completion<Arrival> {
        self.order(Move::Walk(goal), source)
    }

    /// Eases towards another person's camera. Call it with each of their moves.
    pub fn follow(&self, camera: Camera) {
        drop(self.order(Move::Follow(camera), Source::Script));
    }

    /// Glides the figures to new places in `seconds`. Their names must ascend; all but visitors are put on the ground.
    pub fn set_figures(&self, figures: Vec<(u64, Figure)>, seconds: f64) {
        self.send(&figures::FigureTargets(figures, seconds));
    }

    fn set_handling(&self, handling: Handling) {
        if self.handling.replace(handling) != handling {
            self.send(&handling);
        }
    }

    fn order(&self, motion: Move, source: Source) -> Completion<Arrival> {
        let (order, arrival) = Order::new(motion, source);
        self.send(&order);
        arrival
    }
}
