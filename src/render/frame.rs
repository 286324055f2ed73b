//! What every shader knows about a picture.

use super::Mode;
use super::sky::Daylight;
use crate::stream::{Finish, Lens, height_scale, light_direction};
use crate::terrain::World;

/// Optical depth of one metre of air at sea level, when `light.haze` is 1.
pub const HAZE: f32 = 1.0 / 40_000.0;
/// Metres a second, east and south.
const WIND: [f32; 2] = [-7.0, 3.0];
/// Every texture laid over the map repeats within one of these many metres, so a shader needs the camera's position
/// only modulo them: the first for fine textures, which need the precision, and the second for broad ones.
const WRAPS: [f64; 2] = [256.0, 65_536.0];

/// The uniform block of `frame.glsl`, a row at a time.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Frame([[f32; 4]; 14]);

impl Frame {
    /// `time` moves water and clouds, in seconds, and `height` is the picture's, in pixels.
    pub fn new(world: &World, lens: &Lens, finish: Finish, mode: Mode, time: f32, height: i32) -> Self {
        let (light, water, eye) = (&world.settings().light, &world.settings().water, &lens.eye);
        let day = Daylight::new(light.sun_direction()[1], light.exposure);
        let row = |[x, y, z]: [f32; 3], last: f32| [x, y, z, last];
        let axis = |[x, y, z]: [f64; 3], last: f32| [x as f32, y as f32, z as f32, last];
        let [x, altitude, z] = eye.position;
        let wrap = |at: f64, period: f64| (at - (at / period).floor() * period) as f32;
        let (lowest, range) = height_scale(world);
        let sea_level = lens.sea_level.filter(|_| mode != Mode::Reflection).map_or(lowest - 1e4, |level| level as f32);
        // The layer stays overhead however high the camera goes, so it never has to be seen from inside.
        let cloud_height = (4000.0 - altitude as f32).max(1500.0);
        Self([
            axis(eye.right, (lens.clearance as f32 / 40.0).clamp(0.2, 100.0)),
            axis(eye.up, time),
            axis(eye.forward, lens.clearance as f32),
            row(light_direction(world), light.haze * HAZE),
            row(day.sunlight, altitude as f32),
            row(day.zenith, sea_level),
            row(day.horizon, lens.view_distance() as f32),
            row(day.glow, light.clouds),
            row(water.shallow.linear(), water.clarity.max(0.01)),
            row(water.deep.linear(), water.waves),
            [wrap(x, WRAPS[0]), wrap(z, WRAPS[0]), wrap(x, WRAPS[1]), wrap(z, WRAPS[1])],
            [lowest, range, lens.morph_start() as f32, finish.cells.into()],
            [eye.spread[0] as f32, eye.spread[1] as f32, cloud_height, eye.spread[1] as f32 * 2.0 / height as f32],
            [WIND[0] * time, WIND[1] * time, (mode as u8).into(), if finish.smooth { -1.2 } else { -0.3 }],
        ])
    }
}
