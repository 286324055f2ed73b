//! The uniforms and constants of the shaders. They are declared here alone, and GLSL gets them in camel case.

use std::fmt::Write;

use super::objects::Sampler;
use super::sky::Daylight;
use super::{RenderScene, props, terrain};
use crate::stream::layout::*;
use crate::stream::{CELLS, light_direction};
use crate::terrain::camel_case;
use crate::terrain::products::PropRecord;
use crate::viewer::DrawMode;

/// Optical depth of one metre of air at sea level, when `light.haze` is 1.
const HAZE: f32 = 1.0 / 40_000.0;
/// Metres a second, east and south.
const WIND: [f32; 2] = [-7.0, 3.0];
/// Every texture laid over the map repeats within one of these many metres, so a shader needs the camera's position
/// only modulo them: the first for fine textures, which need the precision, and the second for broad ones.
const WRAPS: [f64; 2] = [256.0, 65_536.0];

/// Far below all ground.
const NO_LEVEL: f32 = -1e8;

/// The array that holds [`ChunkUniforms`].
pub const CHUNK_ROWS: &str = "chunkRows";

/// A struct of floats, with the name, offset and length of each field in `FIELDS`. It compiles only if the fields fill
/// rows of four without straddling one, which makes its layout that of GLSL's `std140`.
macro_rules! uniforms {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl $name {
            const FIELDS: &[(&str, usize, usize)] = &[$({
                let (offset, len) = (std::mem::offset_of!($name, $field) / 4, size_of::<$type>() / 4);
                assert!(offset % len.next_power_of_two() == 0 && size_of::<$name>() % 16 == 0);
                (stringify!($field), offset, len)
            },)*];
        }
    };
}

uniforms! {
    /// What every shader knows about a frame. Positions are relative to the camera, and colours are linear.
    FrameUniforms {
        right: [f32; 3],
        near: f32,
        up: [f32; 3],
        time: f32,
        forward: [f32; 3],
        clearance: f32,
        sun: [f32; 3],
        haze: f32,
        sunlight: [f32; 3],
        altitude: f32,
        zenith: [f32; 3],
        sea_level: f32,
        horizon: [f32; 3],
        view_distance: f32,
        glow: [f32; 3],
        cloud_cover: f32,
        shallow: [f32; 3],
        clarity: f32,
        deep: [f32; 3],
        waves: f32,
        near_origin: [f32; 2],
        far_origin: [f32; 2],
        spread: [f32; 2],
        shift: [f32; 2],
        /// The world's lowest and highest ground.
        world_heights: [f32; 2],
        /// How far the wind has moved the clouds.
        drift: [f32; 2],
        morph_start: f32,
        cells: f32,
        cloud_height: f32,
        /// The height of a pixel, one metre ahead.
        pixel: f32,
        mode: f32,
        /// Added to the level of the noise texture.
        noise_bias: f32,
        /// The height of the water that has a reflection.
        mirror_level: f32,
        /// Nothing is drawn lower. A reflection must not show the land that lies under its water's level.
        lowest_drawn: f32,
    }
}

uniforms! {
    /// What a shader knows about the chunk that it draws.
    ChunkUniforms {
        /// The north-west corner, from the camera.
        chunk_origin: [f32; 2],
        chunk_width: f32,
        skirt_depth: f32,
        /// 0 or 0.5 each way.
        place_in_parent: [f32; 2],
        least_morph: f32,
        /// 1 over the distance at which it has its parent's shape.
        nearness: f32,
        /// The lowest height, and the range above it.
        chunk_span: [f32; 2],
        parent_span: [f32; 2],
        /// The size of a texel. A software renderer is slow to ask the texture.
        chunk_texel: [f32; 2],
        parent_texel: [f32; 2],
        first_prop: f32,
        prop_end: f32,
        cards_per_prop: f32,
        /// 1 if no coarser level has its props drawn.
        is_last_prop_level: f32,
    }
}

/// The GLSL that every shader starts with.
pub fn declarations() -> String {
    let mut glsl = String::from("precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n");
    let mut line = |line: std::fmt::Arguments| writeln!(glsl, "{line}").expect("a string takes any text");
    line(format_args!("layout(std140) uniform Frame {{"));
    for &(name, _, len) in FrameUniforms::FIELDS {
        line(format_args!("{} {};", ["float", "vec2", "vec3"][len - 1], camel_case(name)));
    }
    line(format_args!("}};\nuniform vec4 {CHUNK_ROWS}[{}];", size_of::<ChunkUniforms>() / 16));
    for &(name, offset, len) in ChunkUniforms::FIELDS {
        line(format_args!(
            "#define {} {CHUNK_ROWS}[{}].{}",
            camel_case(name),
            offset / 4,
            &"xyzw"[offset % 4..][..len]
        ));
    }
    Sampler::NAMES.iter().for_each(|name| line(format_args!("uniform sampler2D {name};")));

    macro_rules! named { ($($constant:ident),*) => { [$((stringify!($constant), $constant as usize)),*] } }
    use {props::CARDS_IN_INSTANCE, terrain::REGION_STEPS};
    let layout = named![CELLS, TEXELS, VERTICES, RECORD_ROW, RECORDS_IN_ROW, FIRST_PROP, PROP_RECORDS, HEIGHT_STEPS];
    let others = named![TALLEST_PROP, CARDS_IN_INSTANCE, REGION_STEPS];
    let modes = DrawMode::NAMED.map(|(name, mode)| (name, mode as usize));
    let kinds = PropRecord::KINDS.map(|kind| (kind.name(), kind as usize));
    for (prefix, constants) in [("", &layout[..]), ("", &others), ("MODE_", &modes), ("KIND_", &kinds)] {
        constants
            .iter()
            .for_each(|(name, value)| line(format_args!("#define {prefix}{} {value}", name.to_ascii_uppercase())));
    }
    glsl
}

impl FrameUniforms {
    pub fn new(RenderScene { world, view, features, size, time, mirror_level, .. }: &RenderScene) -> Self {
        let (light, water, frustum) = (&world.settings().light, &world.settings().water, &view.frustum);
        let Daylight { sunlight, zenith, horizon, glow } = Daylight::new(light.sun_direction()[1], light.exposure);
        let [right, up, forward] = frustum.axes.as_mat3().to_cols_array_2d();
        let [x, altitude, z] = frustum.position.to_array();
        let [near_origin, far_origin] = WRAPS.map(|wrap| [x, z].map(|at| (at - (at / wrap).floor() * wrap) as f32));
        let sea_level = view.sea_level.filter(|_| features.mode != DrawMode::Reflection);
        let mirror_level = mirror_level.unwrap_or(NO_LEVEL);
        Self {
            right,
            up,
            forward,
            near: (view.clearance as f32 / 40.0).clamp(0.2, 100.0),
            time: *time,
            clearance: view.clearance as f32,
            sun: light_direction(world),
            haze: light.haze * HAZE,
            sunlight,
            zenith,
            horizon,
            glow,
            altitude: altitude as f32,
            sea_level: sea_level.unwrap_or(view.heights[0] - 1e4) as f32,
            view_distance: view.view_distance() as f32,
            cloud_cover: light.clouds,
            shallow: water.shallow.linear(),
            clarity: water.clarity,
            deep: water.deep.linear(),
            waves: water.waves,
            near_origin,
            far_origin,
            spread: frustum.spread.as_vec2().into(),
            shift: frustum.shift.as_vec2().into(),
            world_heights: [view.heights[0], view.heights[1].max(view.heights[0] + 1.0)].map(|height| height as f32),
            drift: WIND.map(|speed| speed * time),
            morph_start: view.morph_start() as f32,
            cells: features.cells.into(),
            // The layer stays overhead however high the camera goes, so it never has to be seen from inside.
            cloud_height: (4000.0 - altitude as f32).max(1500.0),
            pixel: frustum.spread.y as f32 * 2.0 / size[1] as f32,
            mode: (features.mode as u8).into(),
            noise_bias: if features.antialias { -1.2 } else { -0.3 },
            mirror_level,
            lowest_drawn: if features.mode == DrawMode::Reflection { mirror_level } else { NO_LEVEL },
        }
    }
}
