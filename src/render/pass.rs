//! What a pass is, and what it is given.

use std::rc::Rc;

use super::program::{Program, Variant};
use super::target::Target;
use super::{RenderScene, Renderer};
use crate::viewer::RenderFeatures;

/// A pass's draw calls. Each step makes one and gives its triangles, so a frame can pause between any two.
pub type Draws<'a> = Box<dyn Iterator<Item = u32> + 'a>;

/// One kind of drawing.
pub trait Pass {
    /// The programs that it may use for these features. They are linked before it draws.
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant>;

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a>;

    fn state(&self) -> PassState {
        PassState::SCENE
    }
}

/// The GL state that differs between passes.
#[derive(Clone, Copy)]
pub struct PassState {
    /// Whether it draws over the finished picture, in colours as they are displayed.
    pub is_output: bool,
    pub tests_depth: bool,
    pub culls_faces: bool,
}

impl PassState {
    pub const SCENE: Self = Self { is_output: false, tests_depth: true, culls_faces: false };
}

/// A scene on its way into a target.
pub struct FrameInProgress<'a> {
    pub renderer: &'a Renderer,
    pub scene: &'a RenderScene,
    pub target: &'a Target,
    /// The land as the water reflects it, drawn already.
    pub reflection: Option<&'a Target>,
}

impl FrameInProgress<'_> {
    pub fn is_hdr(&self) -> bool {
        self.target.format.is_hdr
    }

    pub fn bind_program(&self, variant: Variant) -> Rc<Program> {
        self.renderer.programs.bind(variant)
    }
}
