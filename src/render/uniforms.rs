//! The uniforms of the shaders. They are declared here alone, and GLSL gets them in camel case.

use glam::{Vec2, Vec3};

use super::RenderScene;
use crate::assets::Daylight;
use crate::stream::CELLS;
use crate::terrain::hash;
use crate::viewer::{DeviceProfile, DrawMode};

/// Optical depth of one metre of air at sea level, when `light.haze` is 1.
const HAZE: f32 = 1.0 / 40_000.0;
/// Where the wind comes from, east and south.
pub const UPWIND: Vec2 = Vec2::new(-0.92, 0.39);
/// Steps that cover a pixel evenly however many are taken, after Roberts (2018).
const JITTER: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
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
            pub const FIELDS: &[(&str, usize, usize)] = &[$({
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
        skylight: [f32; 3],
        sea_level: f32,
        horizon: [f32; 3],
        view_distance: f32,
        glow: [f32; 3],
        /// Added to the noise of the clouds' cover, in its standard deviations.
        cloud_cover: f32,
        shallow: [f32; 3],
        clarity: f32,
        deep: [f32; 3],
        waves: f32,
        cloudlight: [f32; 3],
        night: f32,
        /// The axes and the offset of the `ShadowBox`.
        shadow_across: [f32; 3],
        /// 0 without a shadow map.
        shadow_reach: f32,
        shadow_up: [f32; 3],
        /// The width of one of its texels, from 0 to 1 across it.
        shadow_texel: f32,
        shadow_along: [f32; 3],
        /// Multiplies the sky's table.
        exposure: f32,
        shadow_offset: [f32; 3],
        /// 1 in a breeze.
        wind: f32,
        /// The middle of the gap in the clouds on the map, and its radius.
        clearing: [f32; 3],
        /// From 0 under a high sun to nearly 1 under a low one.
        dusk: f32,
        /// Towards the sun on the map, also at night.
        sun_bearing: [f32; 2],
        /// The size of a pixel, from 0 to 1 across the picture.
        screen_texel: [f32; 2],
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
        /// This and the sheet are heights above the camera.
        cloud_base: f32,
        cloud_sheet: f32,
        cloud_depth: f32,
        cloud_steps: f32,
        model_range: f32,
        most_kept: f32,
        /// A leaf that covers less of a pixel is not drawn there.
        least_cover: f32,
        /// How many frames are in the sum before this one.
        summed: f32,
        /// Metres to the furthest props that this grade draws.
        prop_range: f32,
        mode: f32,
        /// Added to the level of the noise texture.
        noise_bias: f32,
        /// How far a texture that is seen at a slant is sharpened, where no anisotropic filter does that.
        slant_bias: f32,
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
        /// Of the ancestor with newer shadows: its texel, and the chunk's corner and width in it.
        relit_texel: [f32; 2],
        place_in_relit: [f32; 2],
        width_in_relit: f32,
        relit_share: f32,
        /// The fields of a `Scatter`.
        growth_kind: f32,
        tile_width: f32,
        growth_density: f32,
        full_distance: f32,
        growth_range: f32,
        first_prop: f32,
        prop_end: f32,
        /// A bit for each quadrant whose props are drawn, between those two.
        quadrants: f32,
        /// 1 if no coarser level has its props drawn.
        is_last_prop_level: f32,
        /// 1 if its props that are near are drawn as models.
        has_models: f32,
    }
}

impl FrameUniforms {
    pub fn new(scene: &RenderScene, daylight: &Daylight, profile: &DeviceProfile) -> Self {
        let RenderScene { world, view, features, budget, size, time, mirror_level, shadow_box, .. } = scene;
        let (light, water, frustum) = (&world.settings().light, &world.settings().water, &view.frustum);
        let (exposure, [east, height, south]) = (light.exposure * scene.gain, light.sun_direction());
        let exposed = |color: Vec3| (color * exposure).to_array();
        let screen_texel = Vec2::from(size.map(|side| 1.0 / side as f32));
        let jitter =
            ((JITTER * scene.summed as f32 + 0.5).fract() - 0.5) * screen_texel * frustum.spread.as_vec2() * 2.0;
        let [shadow_across, shadow_up, shadow_along] = shadow_box.map_or([[0.0; 3]; 3], |it| it.axes.map(Into::into));
        // Each world has its own weather.
        let weather = Vec2::from([0, 1].map(|axis| hash::unit(hash::derive(world.settings().seed.value(), axis))));
        let above_camera = |height: f32| world.settings().sea_level + height - frustum.position.y as f32;
        // Roughly the quantile of a normal distribution, less what the sides of clouds hide of the sky.
        let balance = light.clouds * 2.0 - 1.0;
        let cloud_cover =
            if light.clouds > 0.0 { balance * 1.5 / (1.01 - balance * balance).sqrt().sqrt() - 0.3 } else { -99.0 };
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
            sun: view.sun,
            sun_bearing: Vec2::new(east, south).normalize_or(Vec2::X).into(),
            haze: light.haze * HAZE,
            sunlight: exposed(daylight.sunlight),
            cloudlight: exposed(daylight.cloudlight),
            skylight: exposed(daylight.skylight),
            horizon: exposed(daylight.horizon),
            glow: exposed(daylight.glow),
            night: daylight.night,
            dusk: (1.0 - height.abs() * 2.8).clamp(0.0, 0.85),
            clearing: [scene.clearing[0] - x, scene.clearing[1] - z, scene.clearing[2].max(1.0)]
                .map(|part| part as f32),
            exposure,
            shadow_across,
            shadow_up,
            shadow_along,
            shadow_offset: shadow_box.map_or([0.0; 3], |it| it.offset.into()),
            shadow_reach: shadow_box.map_or(0.0, |it| it.reach),
            shadow_texel: shadow_box.map_or(0.0, |it| 1.0 / it.side as f32),
            wind: light.wind / 7.0,
            screen_texel: screen_texel.into(),
            model_range: budget.model_range,
            most_kept: budget.most_kept,
            cloud_steps: budget.cloud_steps,
            least_cover: if features.antialias { 0.1 } else { 0.5 },
            summed: scene.summed as f32,
            altitude: altitude as f32,
            sea_level: sea_level.unwrap_or(view.heights[0] - 1e4) as f32,
            view_distance: view.view_distance() as f32,
            cloud_cover,
            shallow: water.shallow.linear(),
            clarity: water.clarity,
            deep: water.deep.linear(),
            waves: water.waves,
            near_origin,
            far_origin,
            spread: frustum.spread.as_vec2().into(),
            shift: (frustum.shift.as_vec2() + jitter).into(),
            world_heights: [view.heights[0], view.heights[1].max(view.heights[0] + 1.0)].map(|height| height as f32),
            drift: (UPWIND * light.wind * *time + weather * WRAPS[1] as f32).into(),
            morph_start: view.morph_start() as f32,
            cells: features.cells.into(),
            cloud_base: above_camera(light.cloud_base),
            cloud_sheet: above_camera(light.cloud_sheet()),
            cloud_depth: light.cloud_depth,
            prop_range: view.range as f32 * (CELLS << features.prop_levels) as f32 / 2.0,
            mode: (features.mode as u8).into(),
            noise_bias: if features.sums {
                -1.5
            } else if features.antialias {
                -0.9
            } else {
                -0.3
            },
            slant_bias: if profile.anisotropy > 1 { 0.0 } else { 0.55 },
            mirror_level,
            lowest_drawn: if features.mode == DrawMode::Reflection { mirror_level } else { NO_LEVEL },
        }
    }
}
