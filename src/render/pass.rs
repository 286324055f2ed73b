//! What a pass is, and what it is given.

use std::rc::Rc;

use super::assets::{GpuFlora, Sky};
use super::objects::{Sampler, Texture};
use super::program::{Program, Variant};
use super::target::{Layer, Target};
use super::{RenderScene, Renderer};
use crate::viewer::{DrawMode, RenderFeatures};

/// A pass's draw calls. Each step makes one and gives its triangles, so a frame can pause between any two.
pub type Draws<'a> = Box<dyn Iterator<Item = u32> + 'a>;

/// One kind of drawing.
pub trait Pass {
    /// The programs that it may use for these features. They are linked before it draws.
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant>;

    /// Its destination is bound after this call, and before the first step.
    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a>;

    fn state(&self) -> PassState {
        PassState::SCENE
    }
}

/// The GL state that differs between passes.
#[derive(Clone, Copy)]
pub struct PassState {
    pub destination: Destination,
    pub tests_depth: bool,
    pub culls_faces: bool,
    pub alpha: Alpha,
    /// How many of the terrain's triangles one of its own is as slow as. Slices go by that.
    pub weight: u32,
}

impl PassState {
    pub const SCENE: Self = Self {
        destination: Destination::Scene,
        tests_depth: true,
        culls_faces: false,
        alpha: Alpha::Written,
        weight: 1,
    };
}

/// What a pass draws into.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// Light and depth; or for the shadow map, that.
    Scene,
    /// The finished picture, in colours as they are displayed.
    Output,
    Clouds,
    Sum,
}

/// What becomes of a fragment's alpha.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Written,
    /// It is the share of the pixel's samples that are drawn.
    Coverage,
    /// The colour is multiplied by it already, and lies over what is there. It leaves the depth alone.
    Blended,
}

/// What a viewer holds for one frame.
#[derive(Clone)]
pub struct Resources {
    pub target: Rc<Target>,
    pub reflection: Option<Rc<Target>>,
    pub shadow: Option<Rc<Layer>>,
    pub clouds: Option<Rc<Layer>>,
    pub sum: Option<Rc<Layer>>,
    pub sky: Rc<Sky>,
    pub flora: Rc<GpuFlora>,
}

/// A scene on its way into a target. It may be the frame's own, its reflection, or what casts its shadows.
pub struct FrameInProgress<'a> {
    pub renderer: &'a Renderer,
    pub scene: &'a RenderScene,
    pub resources: &'a Resources,
}

impl FrameInProgress<'_> {
    pub fn is_hdr(&self) -> bool {
        self.resources.target.format.is_hdr
    }

    pub fn target(&self) -> &Target {
        let reflection =
            self.resources.reflection.as_ref().filter(|_| self.scene.features.mode == DrawMode::Reflection);
        reflection.unwrap_or(&self.resources.target)
    }

    pub fn bind(&self, destination: Destination) {
        let layer = match destination {
            Destination::Scene if self.scene.features.mode == DrawMode::Shadow => &self.resources.shadow,
            Destination::Clouds => &self.resources.clouds,
            Destination::Sum => &self.resources.sum,
            _ => &None,
        };
        layer.as_ref().map_or_else(|| self.target().bind(destination == Destination::Output), |layer| layer.bind());
    }

    pub fn bind_program(&self, variant: Variant) -> Rc<Program> {
        self.renderer.programs.bind(variant)
    }
}

/// The draws of a pass that covers the picture once with each of its programs, reading `source` if there is one.
pub fn cover<'a>(pass: &dyn Pass, frame: &'a FrameInProgress, source: Option<&'a Texture>) -> Draws<'a> {
    Box::new(pass.programs(&frame.scene.features, frame.is_hdr()).into_iter().map(move |variant| {
        frame.bind_program(variant);
        source.iter().for_each(|source| source.bind(Sampler::Scene));
        frame.renderer.screen.draw(0..1, 1)
    }))
}
