//! Draws trees and rocks: as models near the eye, and as impostors beyond.

use super::Gl;
use super::objects::Geometry;
use super::pass::{Alpha, Draws, FrameInProgress, Pass, PassState};
use super::program::{Define, Source, Variant};
use super::terrain::{CHUNK_GLSL, bind_chunk};
use super::uniforms::ChunkUniforms;
use crate::terrain::{Form, PropKind, Style};
use crate::viewer::{DrawMode, RenderFeatures};

/// GPUs handle very small instances badly, and a software renderer pays for each.
pub const CARDS_IN_INSTANCE: u32 = 128;

pub const ATLAS_GLSL: &str = glsl!("atlas.glsl");
pub const LIGHT_GLSL: &str = glsl!("light.glsl");
const MODEL_GLSL: &str = glsl!("model.glsl");
const MODEL_VERTEX: &[&str] = &[LIGHT_GLSL, MODEL_GLSL, glsl!("model.vert")];
static TREE: Source =
    Source { name: "tree", vertex: MODEL_VERTEX, fragment: &[LIGHT_GLSL, ATLAS_GLSL, MODEL_GLSL, glsl!("tree.frag")] };
static ROCK: Source =
    Source { name: "rock", vertex: MODEL_VERTEX, fragment: &[glsl!("rock.glsl"), MODEL_GLSL, glsl!("rock.frag")] };
static IMPOSTOR: Source = Source {
    name: "impostor",
    vertex: &[CHUNK_GLSL, LIGHT_GLSL, glsl!("impostor.vert")],
    fragment: &[LIGHT_GLSL, ATLAS_GLSL, glsl!("impostor.frag")],
};

const FOLIAGE: PassState = PassState { alpha: Alpha::Coverage, weight: 2, ..PassState::SCENE };

pub struct ModelPass;

fn model_variant(features: &RenderFeatures, is_hdr: bool, is_rock: bool) -> Variant {
    if features.mode == DrawMode::Shadow {
        return Variant::of(&TREE).with(Define::Shadow, true);
    }
    let source = if is_rock && features.has_ground_cover() { &ROCK } else { &TREE };
    Variant::of(source).with(Define::Hdr, is_hdr).with(Define::Rich, features.rich)
}

impl Pass for ModelPass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        let has_models = features.close && (features.prop_levels > 0 || features.mode == DrawMode::Shadow);
        [false, true]
            .into_iter()
            .filter(|_| has_models)
            .map(|is_rock| model_variant(features, is_hdr, is_rock))
            .collect()
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        Box::new(frame.scene.models.iter().filter_map(|batch| {
            let (model, is_rock) =
                (frame.resources.flora.model(batch.model)?, batch.model / Form::VARIANTS == PropKind::Rock as usize);
            frame.bind_program(model_variant(&frame.scene.features, frame.is_hdr(), is_rock));
            Some(model.geometry.draw_each(0..model.ends[batch.ranks - 1], &batch.props))
        }))
    }

    fn state(&self) -> PassState {
        FOLIAGE
    }
}

pub struct ImpostorPass {
    cards: Geometry,
}

impl ImpostorPass {
    pub fn new(gl: &Gl) -> Self {
        Self { cards: Geometry::grids(gl, CARDS_IN_INSTANCE as u8, [1, 1]) }
    }
}

impl Pass for ImpostorPass {
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        let variant = Variant::of(&IMPOSTOR).with(Define::Facets, features.style == Style::LowPoly);
        let variant = variant.with(Define::Hdr, is_hdr).with(Define::Rich, features.rich);
        Vec::from_iter((features.prop_levels > 0 && features.mode.is_lit()).then_some(variant))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        let features = &frame.scene.features;
        let Some(variant) = self.programs(features, frame.is_hdr()).pop() else { return Box::new(std::iter::empty()) };
        let draws = frame.scene.draws.iter().filter(|draw| draw.chunk.key.level < features.prop_levels);
        Box::new(draws.filter(|draw| !draw.props().is_empty()).map(move |draw| {
            let (level, props) = (draw.chunk.key.level, draw.props());
            let uniforms = ChunkUniforms {
                first_prop: props.start as f32,
                prop_end: props.end as f32,
                quadrants: draw.quadrants.into(),
                is_last_prop_level: (level + 1 == features.prop_levels).into(),
                has_models: (level == 0).into(),
                ..ChunkUniforms::default()
            };
            bind_chunk(frame, variant, draw, uniforms);
            let cards = props.len() as u32;
            self.cards.draw(0..cards.min(CARDS_IN_INSTANCE) * 2, cards.div_ceil(CARDS_IN_INSTANCE))
        }))
    }

    fn state(&self) -> PassState {
        FOLIAGE
    }
}
