//! The list of passes, and the coroutine that runs a frame through it.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::assets::Assets;
use super::objects::{Buffer, Geometry, Sampler, Texture};
use super::pass::{Alpha, Destination, FrameInProgress, Pass, PassState, Resources};
use super::program::Programs;
use super::target::{Format, Target};
use super::uniforms::FrameUniforms;
use super::{Gl, RenderScene, clouds, plants, props, sky, strokes, sum, terrain, tonemap};
use crate::runtime::{self, Coroutine, Pool, Yielder};
use crate::stream::layout;
use crate::viewer::{DeviceProfile, DrawMode, RenderFeatures};

/// Behind the diagrams. The shaded view covers it with sky.
const BACKGROUND: [f32; 4] = [0.04, 0.05, 0.08, 1.0];
const SAMPLES: i32 = 4;
/// Of `WEBGL_provoking_vertex`.
const FIRST_VERTEX_CONVENTION: u32 = 0x8e4d;

#[wasm_bindgen]
extern "C" {
    type ProvokingVertex;

    #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
    fn choose(this: &ProvokingVertex, convention: u32);
}

/// What a frame's coroutine has paused for.
#[derive(PartialEq)]
pub enum Pause {
    /// Its programs are linking, or an asset has yet to come.
    Preparing,
    /// It has sent a slice.
    Slice,
}

/// What a frame has drawn.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub triangles: u32,
    pub draw_calls: u32,
    /// The triangles, each by its pass's weight.
    work: u32,
}

/// The passes and programs of one context, which all its viewers share.
pub struct Renderer {
    pub profile: &'static DeviceProfile,
    pub(super) gl: Gl,
    pub(super) programs: Programs,
    pub(super) assets: Assets,
    /// One triangle that covers the picture.
    pub(super) screen: Geometry,
    passes: [Box<dyn Pass>; 10],
    uniforms: Buffer,
    has_float_targets: bool,
    provoking_vertex: Option<ProvokingVertex>,
}

impl Renderer {
    /// `pool` must have the jobs of `assets`.
    pub fn new(gl: &Gl, profile: &'static DeviceProfile, pool: &Pool) -> Self {
        let extension = |name| gl.get_extension(name).ok().flatten();
        let sample_counts = || gl.get_internalformat_parameter(Gl::RENDERBUFFER, Gl::RGBA16F, Gl::SAMPLES).ok();
        let has_float_targets = (extension("EXT_color_buffer_float")
            .or_else(|| extension("EXT_color_buffer_half_float")))
        .and_then(|_| sample_counts()?.dyn_into::<js_sys::Int32Array>().ok())
        .is_some_and(|counts| counts.to_vec().contains(&SAMPLES));
        Self {
            profile,
            gl: gl.clone(),
            provoking_vertex: extension("WEBGL_provoking_vertex").map(JsCast::unchecked_into),
            programs: Programs::new(gl),
            screen: Geometry::new(gl, &[[0; 4], [2, 0, 0, 0], [0, 2, 0, 0]], &[0, 1, 2]),
            passes: [
                Box::new(terrain::TerrainPass::default()),
                Box::new(clouds::MarchPass::new(gl)),
                Box::new(props::ModelPass),
                Box::new(plants::PlantPass::default()),
                Box::new(props::ImpostorPass::new(gl)),
                Box::new(sky::SkyPass::new(gl)),
                Box::new(clouds::CompositePass),
                Box::new(tonemap::TonemapPass),
                Box::new(strokes::StrokePass::new(gl)),
                Box::new(sum::SumPass),
            ],
            uniforms: Buffer::filled(gl, Gl::UNIFORM_BUFFER, &[0; size_of::<FrameUniforms>()], Gl::DYNAMIC_DRAW),
            assets: Assets::new(gl, profile, pool),
            has_float_targets,
        }
    }

    /// Links the programs for `features` and draws nothing with each, since many drivers finish compiling only at a
    /// draw. Says whether it has got that far.
    pub(super) fn warm_up(&self, features: &RenderFeatures) -> bool {
        if self.prepare(features, false) != Ok(true) {
            return false;
        }
        let target = Target::new(&self.gl, self.format(features, [1, 1]));
        self.reset_state();
        self.gl.bind_buffer_base(Gl::UNIFORM_BUFFER, 0, Some(&self.uniforms));
        for pass in &self.passes {
            target.bind(pass.state().destination == Destination::Output);
            self.enter(pass.state());
            for variant in pass.programs(features, target.format.is_hdr) {
                self.programs.bind(variant);
                self.screen.draw(0..1, 1);
            }
        }
        self.gl.flush();
        true
    }

    /// The texture of a baked chunk.
    pub fn upload(&self, texels: runtime::Buffer) -> Texture {
        texels.lend_to_js(|bytes| Texture::upload(&self.gl, layout::TEXELS, &Uint8Array::new(bytes), 1))
    }

    /// Says whether every program and texture for `features` is ready. It asks for the textures that are new, and starts
    /// to link such programs: all, or one at a time if that `is_ahead` of need.
    pub(super) fn prepare(&self, features: &RenderFeatures, is_ahead: bool) -> Result<bool, String> {
        let (is_hdr, mut is_ready) = (self.is_hdr(features), self.assets.request(features)?);
        for features in [Some(*features), features.reflection(), features.shadow()].iter().flatten() {
            for variant in self.passes.iter().flat_map(|pass| pass.programs(features, is_hdr)) {
                is_ready &= self.programs.request(variant, is_ahead)?;
            }
        }
        Ok(is_ready)
    }

    /// The targets that a scene needs: its own, and its reflection's.
    pub(super) fn formats(&self, scene: &RenderScene) -> (Format, Option<Format>) {
        let format = self.format(&scene.features, scene.size);
        (format, scene.reflection.as_ref().map(|reflection| Format { size: reflection.size, samples: 0, ..format }))
    }

    /// Draws `scene`, pausing while it is being prepared and after every `slice` triangles.
    pub(super) fn draw(
        self: Rc<Self>,
        scene: Rc<RenderScene>,
        resources: Resources,
        slice: u32,
    ) -> Coroutine<'static, Pause, (), Counts> {
        Coroutine::new(move |co, ()| async move {
            let has_flora = scene.features.prop_levels > 0
                || scene.features.has_ground_cover()
                || scene.shadow.as_ref().is_some_and(|casters| !casters.models.is_empty());
            while !self.prepare(&scene.features, false)?
                | (has_flora && !self.assets.request_flora(&resources.flora)?)
            {
                co.yield_(Pause::Preparing).await;
            }
            let mut counts = Counts::default();
            for scene in [scene.shadow.as_deref(), scene.reflection.as_deref(), Some(&*scene)].into_iter().flatten() {
                self.run_passes(
                    &co,
                    &FrameInProgress { renderer: &self, scene, resources: &resources },
                    slice,
                    &mut counts,
                )
                .await;
            }
            Ok(counts)
        })
    }

    async fn run_passes(&self, co: &Yielder<Pause>, frame: &FrameInProgress<'_>, slice: u32, counts: &mut Counts) {
        self.resume(frame);
        frame.bind(Destination::Scene);
        let color = if frame.scene.features.mode == DrawMode::Reflection { [0.0; 4] } else { BACKGROUND };
        self.gl.clear_bufferfv_with_f32_array(Gl::COLOR, 0, &color);
        self.gl.clear_bufferfv_with_f32_array(Gl::DEPTH, 0, &[1.0]);
        for pass in &self.passes {
            let (draws, state, mut is_entered) = (&mut pass.draw(frame), pass.state(), false);
            // An empty pass must not bind its destination: a GPU that draws in tiles would store and load the scene.
            while draws.size_hint().1 != Some(0) {
                if !std::mem::replace(&mut is_entered, true) {
                    frame.bind(state.destination);
                    // Without several samples there is no coverage, and a reflection needs its alpha.
                    let is_plain = state.alpha == Alpha::Coverage && !frame.scene.features.antialias;
                    self.enter(if is_plain { PassState { alpha: Alpha::Written, ..state } } else { state });
                }
                let (Some(triangles), slices) = (draws.next(), counts.work / slice) else { break };
                counts.triangles += triangles;
                counts.draw_calls += 1;
                counts.work += triangles * state.weight;
                if counts.work / slice > slices {
                    co.yield_(Pause::Slice).await;
                    self.resume(frame);
                    is_entered = false;
                }
            }
        }
        self.enter(PassState::SCENE);
    }

    fn format(&self, features: &RenderFeatures, size: [u32; 2]) -> Format {
        Format { size, samples: if features.antialias { SAMPLES } else { 0 }, is_hdr: self.is_hdr(features) }
    }

    fn is_hdr(&self, features: &RenderFeatures) -> bool {
        self.has_float_targets && features.mode.is_lit() && (features.rich || self.profile.quick_hdr)
    }

    /// Undoes whatever the context's owner may have set that would change a draw, a clear or a copy.
    pub(super) fn reset_state(&self) {
        let gl = &self.gl;
        let coverage = [Gl::SAMPLE_ALPHA_TO_COVERAGE, Gl::SAMPLE_COVERAGE];
        let others = [Gl::BLEND, Gl::POLYGON_OFFSET_FILL, Gl::RASTERIZER_DISCARD, Gl::SCISSOR_TEST, Gl::STENCIL_TEST];
        coverage.into_iter().chain(others).for_each(|capability| gl.disable(capability));
        gl.color_mask(true, true, true, true);
        gl.depth_mask(true);
        gl.depth_func(Gl::LEQUAL);
        gl.depth_range(0.0, 1.0);
        gl.front_face(Gl::CCW);
        gl.cull_face(Gl::BACK);
        gl.blend_equation(Gl::FUNC_ADD);
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        (0..Sampler::DECLARED.len() as u32).for_each(|unit| gl.bind_sampler(unit, None));
        // With WebGL's own convention, ANGLE on Metal and Direct3D takes a slow path for `flat` varyings.
        self.provoking_vertex.iter().for_each(|extension| extension.choose(FIRST_VERTEX_CONVENTION));
        self.programs.forget_binding();
    }

    /// Sets what all of a frame's passes rely on. Anything may have used the context since its last slice.
    fn resume(&self, frame: &FrameInProgress) {
        let gl = &self.gl;
        self.reset_state();
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, 0, Some(&self.uniforms));
        gl.buffer_data_with_u8_array(
            Gl::UNIFORM_BUFFER,
            bytemuck::bytes_of(&FrameUniforms::new(frame.scene, &frame.resources.sky.daylight, self.profile)),
            Gl::DYNAMIC_DRAW,
        );
        let Resources { reflection, shadow, sky, flora, .. } = frame.resources;
        // A draw to a texture that its program samples would be refused.
        let is_final = !matches!(frame.scene.features.mode, DrawMode::Reflection | DrawMode::Shadow);
        reflection.iter().filter(|_| is_final).for_each(|reflection| reflection.color.bind(Sampler::Reflection));
        shadow.iter().for_each(|shadow| shadow.texture.bind(Sampler::Shadow));
        self.assets.bind(&frame.scene.features, sky, flora);
    }

    fn enter(&self, PassState { tests_depth, culls_faces, alpha, .. }: PassState) {
        let (blends, covers) = (alpha == Alpha::Blended, alpha == Alpha::Coverage);
        let switches = [
            (Gl::DEPTH_TEST, tests_depth),
            (Gl::CULL_FACE, culls_faces),
            (Gl::BLEND, blends),
            (Gl::SAMPLE_ALPHA_TO_COVERAGE, covers),
        ];
        for (capability, is_on) in switches {
            if is_on { self.gl.enable(capability) } else { self.gl.disable(capability) }
        }
        self.gl.depth_mask(!blends);
        // The page would show through the picture.
        self.gl.color_mask(true, true, true, !covers);
    }
}
