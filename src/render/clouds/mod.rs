//! Draws clouds with volume: marches through them at a low resolution, and lays the result over the scene.
//!
//! The march goes by the terrain's depth alone. Each of its texels also says how far away its cloud is, so the depth
//! test keeps that behind every leaf and ridge, sample by sample.

use super::Gl;
use super::objects::{Geometry, Sampler};
use super::pass::{Alpha, Destination, Draws, FrameInProgress, Pass, PassState, cover};
use super::program::{Define, Source, Variant};
use crate::viewer::RenderFeatures;

/// The march is drawn in this many bands, between which a frame can pause.
pub const CLOUD_BANDS: u8 = 8;

pub const SHEET_GLSL: &str = glsl!("sheet.glsl");
static MARCH: Source =
    Source { name: "cloudMarch", vertex: &[glsl!("band.vert")], fragment: &[SHEET_GLSL, glsl!("march.frag")] };
static COMPOSITE: Source = Source {
    name: "cloudComposite",
    vertex: &[glsl!("../screen.vert")],
    fragment: &[SHEET_GLSL, glsl!("composite.frag")],
};

/// That of the march, for a picture of this size.
pub fn size(picture: [u32; 2]) -> [u32; 2] {
    picture.map(|side| side.div_ceil(if picture[0] * picture[1] > 1280 * 800 { 3 } else { 2 }))
}

pub struct MarchPass {
    bands: Geometry,
}

impl MarchPass {
    pub fn new(gl: &Gl) -> Self {
        Self { bands: Geometry::grids(gl, 1, [1, CLOUD_BANDS]) }
    }
}

impl Pass for MarchPass {
    fn programs(&self, features: &RenderFeatures, _: bool) -> Vec<Variant> {
        Vec::from_iter((features.rich && features.clouds).then_some(Variant::of(&MARCH)))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        let bands = if self.programs(&frame.scene.features, false).is_empty() { 0 } else { u32::from(CLOUD_BANDS) };
        if bands > 0 {
            frame.target().resolve(Gl::DEPTH_BUFFER_BIT);
        }
        Box::new((0..bands).map(|band| {
            frame.bind_program(Variant::of(&MARCH));
            frame.target().depth.bind(Sampler::Scene);
            self.bands.draw(band * 2..band * 2 + 2, 1)
        }))
    }

    fn state(&self) -> PassState {
        PassState { destination: Destination::Clouds, tests_depth: false, weight: 15_000, ..PassState::SCENE }
    }
}

/// With the quick shaders it draws the sheet that stands for the clouds, for a camera above that.
pub struct CompositePass;

impl Pass for CompositePass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        let variant = Variant::of(&COMPOSITE).with(Define::Hdr, is_hdr).with(Define::Rich, features.rich);
        Vec::from_iter(features.clouds.then_some(variant))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        cover(self, frame, frame.resources.clouds.as_ref().map(|clouds| &clouds.texture))
    }

    fn state(&self) -> PassState {
        PassState { alpha: Alpha::Blended, ..PassState::SCENE }
    }
}
