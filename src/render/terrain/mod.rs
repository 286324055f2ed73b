//! Draws the ground and the water.

mod mesh;

use std::cell::{OnceCell, RefCell};
use std::sync::{Arc, Weak};

use super::objects::{Sampler, Texture};
use super::pass::{Draws, FrameInProgress, Pass, PassState};
use super::program::{Define, Source, Variant};
use super::uniforms::ChunkUniforms;
use crate::stream::layout::TEXELS;
use crate::stream::{Chunk, Draw, ROOT_LEVEL};
use crate::terrain::World;
use crate::viewer::{DrawMode, RenderFeatures};
use mesh::Mesh;

/// Entries in the table of colours by height.
pub const REGION_STEPS: usize = 2048;

pub const CHUNK_GLSL: &str = glsl!("chunk.glsl");
const VARYINGS: &str = glsl!("varyings.glsl");
const VERTEX: &[&str] = &[CHUNK_GLSL, VARYINGS, glsl!("ground.vert")];
const SURFACE: &str = glsl!("surface.glsl");
static QUICK: Source =
    Source { name: "quickTerrain", vertex: VERTEX, fragment: &[CHUNK_GLSL, VARYINGS, SURFACE, glsl!("quick.frag")] };
static RICH: Source = Source {
    name: "richTerrain",
    vertex: VERTEX,
    fragment: &[CHUNK_GLSL, VARYINGS, SURFACE, glsl!("close.glsl"), glsl!("rich.frag")],
};
static DIAGRAM: Source =
    Source { name: "diagram", vertex: VERTEX, fragment: &[CHUNK_GLSL, VARYINGS, SURFACE, glsl!("diagram.frag")] };
static SHADOW: Source =
    Source { name: "terrainShadow", vertex: &[CHUNK_GLSL, glsl!("shadow.vert")], fragment: &["void main() {}"] };

#[derive(Default)]
pub struct TerrainPass {
    /// Of 16, 32 and 64 cells.
    meshes: [OnceCell<Mesh>; 3],
    /// The table of colours of the world that was last drawn in [`DrawMode::Color`].
    regions: RefCell<Option<(Weak<World>, Texture)>>,
}

/// A software renderer runs both sides of every branch, so dry and far chunks get programs with less in them.
/// A chunk `is_near` for the rich shaders if it has close detail, and for the quick ones if none of it is morphed.
fn variant(features: &RenderFeatures, is_hdr: bool, is_wet: bool, is_near: bool) -> Variant {
    let lit = |source| Variant::of(source).styled(features.style).with(Define::Hdr, is_hdr);
    match features.mode.is_lit() {
        true if features.rich => lit(&RICH)
            .with(Define::Rich, true)
            .with(Define::Water, is_wet)
            .with(Define::Near, is_near && features.close),
        // The first picture, which has no props, waits for one program only.
        true if features.prop_levels == 0 => lit(&QUICK).with(Define::Water, true),
        true => lit(&QUICK).with(Define::Water, is_wet).with(Define::Unmorphed, is_near),
        false if features.mode == DrawMode::Shadow => Variant::of(&SHADOW).with(Define::Shadow, true),
        false => Variant::of(&DIAGRAM).with(Define::Rich, true),
    }
}

impl Pass for TerrainPass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        (0..4).map(|bits| variant(features, is_hdr, bits & 1 == 1, bits > 1)).collect()
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        let features = &frame.scene.features;
        let mesh = self.meshes[features.cells.ilog2() as usize - 4]
            .get_or_init(|| Mesh::new(&frame.renderer.gl, features.cells));
        Box::new(frame.scene.draws.iter().map(move |draw| {
            if features.mode == DrawMode::Color {
                self.bind_regions(frame);
            }
            // Of the quick shaders, only that for water takes newer shadows.
            let is_near = if features.rich {
                draw.chunk.contents.has_close_detail()
            } else {
                !draw.is_morphed(&frame.scene.view)
            };
            let variant =
                variant(features, frame.is_hdr(), draw.is_wet || !features.rich && draw.relit.is_some(), is_near);
            bind_chunk(frame, variant, draw, ChunkUniforms::default());
            let eye = frame.scene.view.frustum.position;
            mesh.draw(draw.quadrants, draw.chunk.key.quadrant_towards([eye.x, eye.z]))
        }))
    }

    fn state(&self) -> PassState {
        PassState { culls_faces: true, ..PassState::SCENE }
    }
}

impl TerrainPass {
    fn bind_regions(&self, frame: &FrameInProgress) {
        let (world, mut regions) = (&frame.scene.world, self.regions.borrow_mut());
        regions.take_if(|(known, _)| !known.ptr_eq(&Arc::downgrade(world)));
        let (_, texture) = regions.get_or_insert_with(|| {
            let (lowest, highest) = world.height_range();
            let pixel = |step: usize| {
                let share = (step as f32 + 0.5) / REGION_STEPS as f32;
                let [red, green, blue] = world.region_color(lowest + (highest - lowest).max(1.0) * share);
                [red, green, blue, 1.0].map(|part| (part.sqrt() * 255.0 + 0.5) as u8)
            };
            let pixels: Vec<u8> = (0..REGION_STEPS).flat_map(pixel).collect();
            (Arc::downgrade(world), Texture::upload(&frame.renderer.gl, REGION_STEPS, &pixels[..].into(), 1))
        });
        texture.bind(Sampler::Regions);
    }
}

/// Binds a program and gives it what `chunk.glsl` reads. The fields about props and plants are taken from `rest`.
pub fn bind_chunk(frame: &FrameInProgress, variant: Variant, draw: &Draw<Texture>, rest: ChunkUniforms) {
    let (Draw { chunk, parent, .. }, view) = (draw, &frame.scene.view);
    let (key, [west, north]) = (chunk.key, chunk.key.origin());
    let texel = |chunk: &Chunk<Texture>| [TEXELS, chunk.bytes / 4 / TEXELS].map(|side| 1.0 / side as f32);
    let morphs = f32::from(key.level < ROOT_LEVEL);
    let (relit, relit_share) = draw.relit.as_ref().map_or((chunk, 0.0), |(relit, share)| (relit, *share));
    let uniforms = ChunkUniforms {
        chunk_origin: [west - view.frustum.position.x, north - view.frustum.position.z].map(|offset| offset as f32),
        chunk_width: key.size() as f32,
        skirt_depth: draw.skirt,
        place_in_parent: [key.x, key.z].map(|index| (index & 1) as f32 / 2.0),
        least_morph: morphs * draw.fade,
        nearness: morphs / (view.range * key.size()) as f32,
        chunk_span: chunk.relief.span(),
        parent_span: parent.relief.span(),
        chunk_texel: texel(chunk),
        parent_texel: texel(parent),
        relit_texel: texel(relit),
        place_in_relit: [0, 1].map(|axis| ((key.origin()[axis] - relit.key.origin()[axis]) / relit.key.size()) as f32),
        width_in_relit: (key.size() / relit.key.size()) as f32,
        relit_share,
        ..rest
    };
    chunk.texture.bind(Sampler::Own);
    parent.texture.bind(Sampler::Parent);
    relit.texture.bind(Sampler::Relit);
    let rows = bytemuck::cast_slice(std::slice::from_ref(&uniforms));
    frame.renderer.gl.uniform4fv_with_f32_array(frame.bind_program(variant).chunk.as_ref(), rows);
}
