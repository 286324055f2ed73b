//! Draws grass, flowers, ferns and stones near the eye. The shaders make each from its tile and its number.

use std::cell::OnceCell;

use super::objects::Geometry;
use super::pass::{Alpha, Draws, FrameInProgress, Pass, PassState};
use super::program::{Define, Source, Variant};
use super::props::{ATLAS_GLSL, LIGHT_GLSL};
use super::terrain::{CHUNK_GLSL, bind_chunk};
use super::uniforms::ChunkUniforms;
use crate::stream::Growth;
use crate::viewer::{RenderFeatures, Scatter, TileBatch};

const SCATTER_GLSL: &str = glsl!("scatter.glsl");
static GRASS: Source = Source {
    name: "grass",
    vertex: &[CHUNK_GLSL, LIGHT_GLSL, SCATTER_GLSL, glsl!("grass.vert")],
    fragment: &[glsl!("grass.frag")],
};
static HERB: Source = Source {
    name: "herb",
    vertex: &[CHUNK_GLSL, LIGHT_GLSL, SCATTER_GLSL, glsl!("herb.vert")],
    fragment: &[ATLAS_GLSL, glsl!("herb.frag")],
};
static STONE: Source = Source {
    name: "stone",
    vertex: &[CHUNK_GLSL, SCATTER_GLSL, glsl!("stone.vert")],
    fragment: &[glsl!("stone.frag")],
};

/// The shaders of one thing, and the columns and rows of its grid.
fn parts(growth: Growth) -> (&'static Source, [u8; 2]) {
    match growth {
        Growth::Grass => (&GRASS, [1, 3]),
        Growth::Flowers => (&HERB, [1, 1]),
        Growth::Ferns => (&HERB, [1, 4]),
        Growth::Stones => (&STONE, [6, 3]),
    }
}

#[derive(Default)]
pub struct PlantPass {
    grids: [OnceCell<Geometry>; 4],
}

impl Pass for PlantPass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        let sources = [&GRASS, &HERB, &STONE].into_iter().filter(|_| features.has_ground_cover());
        sources.map(|source| Variant::of(source).with(Define::Hdr, is_hdr)).collect()
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        Box::new(frame.scene.tiles.iter().map(|TileBatch { draw, scatter, tiles }| {
            let Scatter { growth, tile, batch, density, full, range } = *scatter;
            let (source, [columns, rows]) = parts(growth);
            let uniforms = ChunkUniforms {
                growth_kind: (growth as u8).into(),
                tile_width: tile.into(),
                growth_density: density,
                full_distance: full,
                growth_range: range,
                ..ChunkUniforms::default()
            };
            bind_chunk(
                frame,
                Variant::of(source).with(Define::Hdr, frame.is_hdr()),
                &frame.scene.draws[*draw],
                uniforms,
            );
            let make = || Geometry::grids(&frame.renderer.gl, batch, [columns, rows]).with_instances::<[f32; 4]>(1);
            self.grids[growth as usize]
                .get_or_init(make)
                .draw_each(0..u32::from(columns * rows * 2) * u32::from(batch), tiles)
        }))
    }

    fn state(&self) -> PassState {
        PassState { alpha: Alpha::Coverage, ..PassState::SCENE }
    }
}
