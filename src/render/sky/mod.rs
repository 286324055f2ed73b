//! Draws the sky, behind everything else.

use glam::DVec2;

use super::Gl;
use super::clouds::SHEET_GLSL;
use super::objects::Geometry;
use super::pass::{Draws, FrameInProgress, Pass};
use super::program::{Define, Source, Variant};
use crate::viewer::{DrawMode, RenderFeatures};

/// The picture is covered by a grid of this many cells each way. The quick shaders find the sky's colour at its vertices.
pub const SKY_CELLS: u8 = 24;

static SKY: Source =
    Source { name: "sky", vertex: &[SHEET_GLSL, glsl!("sky.vert")], fragment: &[SHEET_GLSL, glsl!("sky.frag")] };

pub struct SkyPass {
    grid: Geometry,
}

impl SkyPass {
    pub fn new(gl: &Gl) -> Self {
        Self { grid: Geometry::grids(gl, 1, [SKY_CELLS; 2]) }
    }
}

impl Pass for SkyPass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        let variant = Variant::of(&SKY).with(Define::Hdr, is_hdr).with(Define::Rich, features.rich);
        Vec::from_iter((features.mode == DrawMode::Shaded).then_some(variant.with(Define::Night, features.night)))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        // A ray that falls more steeply than this meets the ground, so rows of such rays are left out.
        let (view, cells) = (&frame.scene.view, u32::from(SKY_CELLS));
        let steepest = (view.heights[0] - view.frustum.position.y).min(0.0) / view.view_distance() * 2.0 - 0.01;
        let has_sky = move |&row: &u32| {
            let height = |edge: u32| f64::from(edge) * 2.0 / f64::from(cells) - 1.0;
            let mut rays = (0..4).map(|corner| {
                view.frustum.ray(DVec2::new(f64::from(corner % 2) * 2.0 - 1.0, height(row + corner / 2)))
            });
            rays.any(|ray| ray.y > steepest * ray.with_y(0.0).length())
        };
        let rows = (0..cells).find(has_sky).zip((0..cells).rfind(has_sky));
        Box::new(self.programs(&frame.scene.features, frame.is_hdr()).into_iter().zip(rows).map(
            move |(variant, (first, last))| {
                frame.bind_program(variant);
                self.grid.draw(first * cells * 2..(last + 1) * cells * 2, 1)
            },
        ))
    }
}
