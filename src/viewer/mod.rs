//! One view of a world: what to stream and draw in each frame. It has no GL and no browser in it.
//!
//! The decisions are made by the [`FramePlanner`], a pure function of its state, its input and the time. A logic tree
//! carries them out, and a tick runs through it in this order:
//!
//! ```text
//! root
//! ├─ pilot         moves the camera; see `sim::Pilot`
//! ├─ planning      hears `GpuStatus` and `Streamed`, and announces a `Plan`
//! └─ presenter     while there is a GPU: announces `GpuStatus`, and draws the plan's frame
//!    └─ streaming  announces `Streamed`, and asks the pool for the plan's chunks
//! ```
//!
//! The presenter is the platform's own node: WebGL2 in a page, and a stand-in in the tests.

mod clearing;
mod exposure;
mod governor;
mod models;
mod motion;
mod options;
mod overlay;
mod plan;
mod planner;
mod planning;
mod profile;
mod quality;
mod render_scene;
mod scatter;
mod shadow;
mod streaming;

pub use governor::Governor;
pub use models::ModelBatch;
pub use options::{DrawMode, Options};
pub use overlay::Stroke;
pub use plan::{Change, FrameInput, GpuStatus, Pace, Plan, Shaders};
pub use planner::FramePlanner;
pub use profile::DeviceProfile;
pub use quality::{Budget, Grade, Quality, RenderFeatures};
pub use render_scene::RenderScene;
pub use scatter::{Scatter, TileBatch};
pub use shadow::ShadowBox;
pub use streaming::{StreamError, StreamStats};

use crate::logic::{Node, Tree};
use crate::runtime::{Pool, Shared};
use crate::sim::{NewWorld, Pilot, WantsTick};
use crate::stream::Upload;
use crate::terrain::World;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A handle to one view's tree. Tick that while it announces [`WantsTick`] or has not [settled](Self::is_settled).
pub struct Viewer {
    tree: Tree,
    pilot: Pilot,
    pool: Pool,
    planning: Rc<planning::Planning>,
    presenter: RefCell<Option<Node>>,
    world: RefCell<Option<Shared<World>>>,
    options: Cell<Options>,
}

impl Viewer {
    /// A viewer whose presenters make textures of type `T`. The pool must have the jobs of `stream` and the pilot.
    pub fn new<T: 'static>(pool: Pool, profile: &'static DeviceProfile) -> Self {
        let (tree, pilot) = (Tree::new(), Pilot::new(pool.clone()));
        tree.root().mount(pilot.tree(), 0).expect("the trees are new");
        let planning = planning::attach::<T>(&tree.root().add_child(0), profile, pilot.scene(), pool.dispatcher());
        let (presenter, world, options) = Default::default();
        Self { tree, pilot, pool, planning, presenter, world, options }
    }

    /// The tree to tick and to listen on.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What moves the camera.
    pub fn pilot(&self) -> &Pilot {
        &self.pilot
    }

    /// The old picture stays until coarse terrain of the new world covers the view.
    pub fn set_world(&self, world: Shared<World>) {
        self.world.replace(Some(world.clone()));
        self.pilot.send(&NewWorld(world));
        self.pilot.send(&WantsTick);
    }

    /// How the view is drawn.
    pub fn options(&self) -> Options {
        self.options.get()
    }

    /// Changes that.
    pub fn set_options(&self, options: Options) {
        if self.options.replace(options) != options {
            self.pilot.set_field_of_view(options.field_of_view);
            self.pilot.send(&options);
            self.pilot.send(&WantsTick);
        }
    }

    /// Says whether ticks will come. While they do not, no chunks are asked for.
    pub fn set_active(&self, is_active: bool) {
        self.pilot.set_active(is_active);
        if is_active { self.pilot.send(&WantsTick) } else { self.pilot.send(&streaming::Suspend) }
    }

    /// Gives the node for a presenter, in place of the last, and starts streaming into `upload`.
    pub fn attach_presenter<T: 'static>(&self, upload: Upload<T>) -> Node {
        self.detach_presenter();
        let node = self.tree.root().add_child(0);
        streaming::attach(&node.add_child(0), self.pool.clone(), upload, self.world.borrow().clone());
        self.presenter.replace(Some(node.clone()));
        node
    }

    /// Drops the presenter, and every chunk with it.
    pub fn detach_presenter(&self) {
        self.presenter.take().iter().for_each(Node::detach);
        self.pilot.send(&StreamStats::default());
        self.pilot.send(&WantsTick);
    }

    /// Whether the view is on show at its final detail, and no work is left.
    pub fn is_settled(&self) -> bool {
        self.planning.is_settled.get()
    }
}
