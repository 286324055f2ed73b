//! The light of the sky, from scattering by air, haze and ozone.
//!
//! After Hillaire (2020): single scattering is summed along the rays of a small table, and all higher orders are one
//! even glow, as a geometric series. The air between a point and the sun comes from Schüler's form of Chapman's function
//! (2012). Lengths are in kilometres.

use glam::Vec3;

use crate::terrain::Light;

const EARTH_RADIUS: f32 = 6360.0;
const EYE_HEIGHT: f32 = 1.2;
/// Of clouds, which keep the sun for longer than the ground does.
const CLOUD_HEIGHT: f32 = 4.0;
/// The heights over which air, haze and ozone thin by a factor of e.
const SCALE_HEIGHTS: [f32; 3] = [8.0, 1.4, 22.0];
/// What each takes out of a ray in a kilometre at sea level. Ozone only absorbs.
const AIR: Vec3 = Vec3::new(0.006, 0.0125, 0.0305);
const HAZE: Vec3 = Vec3::new(0.0105, 0.0135, 0.018);
const OZONE: Vec3 = Vec3::new(0.00125, 0.0017, 0.0001);
const STEPS: usize = 14;

/// The sine of the sun's height at which the moon takes over.
const MOONRISE: f32 = -0.04;
/// Against sunlight. It is brighter than the real one, and bluer, as it seems to an eye at night.
const MOONLIGHT: Vec3 = Vec3::new(1.4e-5, 2.3e-5, 3.8e-5);
/// Above the air, in the units of a picture. It comes out a little warm under a high sun.
const SUNLIGHT: Vec3 = Vec3::new(2.25, 2.22, 2.3);
/// A display cannot show the real contrast between sun and sky, so the sky is lifted, as in a photograph.
const SKY_GAIN: f32 = 5.2;
/// The share of a loss of light, in stops, that the eye makes up for.
const NIGHT_VISION: f32 = 0.82;

/// The direction of whatever lights the world: the sun, or at night a moon opposite it.
pub fn light_direction(light: &Light) -> [f32; 3] {
    let sun = light.sun_direction();
    if sun[1] < MOONRISE { sun.map(|part| -part) } else { sun }
}

/// The light at one height of the sun, as linear RGB for an eye that has adapted to it.
pub struct Daylight {
    /// On a surface that faces the sun, or the moon.
    pub sunlight: Vec3,
    /// The same among the clouds.
    pub cloudlight: Vec3,
    /// From the whole sky, on level ground.
    pub skylight: Vec3,
    /// The colour of haze, away from the sun.
    pub horizon: Vec3,
    /// Added to that towards the sun.
    pub glow: Vec3,
    /// From 0 by day to 1 when all the stars show.
    pub night: f32,
    /// The sky by rows, from the horizon up by the root of the sine of the elevation. Columns run from the sun's side to
    /// the other by the sine of half the angle between.
    pub table: Vec<Vec3>,
}

impl Daylight {
    /// The columns and rows of [`table`](Self::table).
    pub const SIZE: [usize; 2] = [16, 24];

    /// `sun_height` is the upward part of the direction to the sun, and `haze` is the setting.
    pub fn new(sun_height: f32, haze: f32) -> Self {
        let (air, [columns, rows]) = (Atmosphere([AIR, HAZE * (0.3 + haze * 0.7), OZONE]), Self::SIZE);
        let mut table = vec![Vec3::ZERO; columns * rows];
        air.scatter(sun_height, SUNLIGHT, 1.0, &mut table);
        if sun_height < 0.0 {
            air.scatter(-sun_height, SUNLIGHT * MOONLIGHT, -1.0, &mut table);
        }
        let is_moonlit = sun_height < MOONRISE;
        let (height, source) = if is_moonlit { (-sun_height, SUNLIGHT * MOONLIGHT) } else { (sun_height, SUNLIGHT) };
        let [sunlight, cloudlight] = [EYE_HEIGHT, CLOUD_HEIGHT].map(|above| source * air.transmittance(above, height));
        let skylight = mean(&table, |rise| rise.sqrt() * (rise + 0.1));

        // A low sun counts with the glow around it, which would otherwise burn out.
        let around_sun = table[columns * 6 + 2] * (1.0 - height * 3.0).clamp(0.0, 1.0) * 0.19;
        let brightness =
            (sunlight * (0.22 + 0.25 * height.max(0.0)) + skylight + around_sun).dot(Vec3::new(0.25, 0.65, 0.1));
        let gain = brightness.powf(-NIGHT_VISION);
        // The land needs the moon's light to be seen, but the sky should look dark.
        let night = ((-0.1 - sun_height) * 7.0).clamp(0.0, 1.0);
        table.iter_mut().for_each(|color| *color *= gain * (1.0 - night * 0.62));
        // Haze is mostly nearer than the horizon, and so has the colour of the sky a little above that.
        let low = &table[columns * 5..][..columns];
        let (toward, horizon) = ((low[1] + low[3]) / 2.0, (low[columns * 2 / 3] + table[columns * 8 - 1]) / 2.0);
        Self {
            sunlight: sunlight * gain,
            cloudlight: cloudlight * gain,
            skylight: skylight * gain,
            horizon,
            glow: toward - horizon,
            night,
            table,
        }
    }
}

/// The mean of a table, in which a row counts by `weight` of the sine of its elevation.
fn mean(table: &[Vec3], weight: fn(f32) -> f32) -> Vec3 {
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for (index, &color) in table.iter().enumerate() {
        let weight = weight(rise_of(index / Daylight::SIZE[0]));
        (sum, total) = (sum + color * weight, total + weight);
    }
    sum / total
}

fn rise_of(row: usize) -> f32 {
    (row as f32 / (Daylight::SIZE[1] - 1) as f32).powi(2)
}

/// The extinction of air, haze and ozone at sea level.
struct Atmosphere([Vec3; 3]);

impl Atmosphere {
    fn depth(&self, amounts: [f32; 3]) -> Vec3 {
        self.0[0] * amounts[0] + self.0[1] * amounts[1] + self.0[2] * amounts[2]
    }

    /// The share of light that comes down to `height` from a direction whose upward part is `rise`.
    fn transmittance(&self, height: f32, rise: f32) -> Vec3 {
        let lowest = if rise < 0.0 { (EARTH_RADIUS + height) * (1.0 - rise * rise).sqrt() - EARTH_RADIUS } else { 1e3 };
        // The sun is not a point, so it goes behind the earth by degrees.
        let clear = (lowest + 1.0).min(1.0);
        if clear <= 0.0 {
            return Vec3::ZERO;
        }
        let amounts = SCALE_HEIGHTS.map(|scale| {
            let level = (std::f32::consts::FRAC_PI_2 * EARTH_RADIUS / scale).sqrt();
            let outward = level / ((level - 1.0) * rise.abs() + 1.0) * (-height / scale).exp();
            scale * if rise < 0.0 { 2.0 * level * (-lowest / scale).exp() - outward } else { outward }
        });
        (-self.depth(amounts)).exp() * clear
    }

    /// Adds the sky of one light to `table`. `side` is 1 if that lies where the table's columns start, or -1.
    fn scatter(&self, light_height: f32, color: Vec3, side: f32, table: &mut [Vec3]) {
        let (columns, level) = (Daylight::SIZE[0], |rise: f32| (1.0 - rise * rise).max(0.0).sqrt());
        let (mut single, mut opacities) = (vec![Vec3::ZERO; table.len()], vec![Vec3::ZERO; table.len()]);
        for (row, single) in single.chunks_mut(columns).enumerate() {
            let (rise, eye, mut seen) = (rise_of(row), EARTH_RADIUS + EYE_HEIGHT, Vec3::ONE);
            let length = ((eye * rise).powi(2) + (EARTH_RADIUS + 70.0).powi(2) - eye * eye).sqrt() - eye * rise;
            for step in 0..STEPS {
                let [near, at, far] =
                    [0.0, 0.5, 1.0].map(|part| length * ((step as f32 + part) / STEPS as f32).powi(2));
                let radius = (eye * eye + at * at + 2.0 * eye * at * rise).sqrt();
                let amounts = SCALE_HEIGHTS.map(|scale| ((EARTH_RADIUS - radius) / scale).exp() * (far - near));
                let depth = self.depth(amounts);
                let lost = seen * (1.0 - (-depth).exp());
                let [by_air, by_haze] = [0, 1].map(|part| self.0[part] * amounts[part] * lost / depth);
                seen -= lost;
                for (column, single) in single.iter_mut().enumerate() {
                    let toward = side * (1.0 - 2.0 * (column as f32 / (columns - 1) as f32).powi(2));
                    let facing = toward * level(rise) * level(light_height) + rise * light_height;
                    let lit = self.transmittance(radius - EARTH_RADIUS, (eye * light_height + at * facing) / radius);
                    // The phase functions of Rayleigh, and of Henyey and Greenstein with g = 0.68.
                    let spread = 1.4624 - 1.36 * facing;
                    let phases = [0.0597 * (1.0 + facing * facing), 0.0428 / (spread * spread.sqrt())];
                    *single += lit * (by_air * phases[0] + by_haze * phases[1]);
                    opacities[row * columns + column] += by_air + by_haze;
                }
            }
        }
        // The air sees the sky over half of all directions, and the sunlit ground over the rest.
        let ground = self.transmittance(0.0, light_height) * light_height.max(0.0) * 0.05;
        let again = (mean(&single, f32::sqrt) * 1.3 + ground) * 0.5 / (1.0 - mean(&opacities, f32::sqrt) * 0.7);
        // After sunset that light has come a long way round through ozone, which one point's mean does not show.
        let again = again.lerp(Vec3::new(0.5, 0.85, 1.7) * again.element_sum(), (-light_height * 9.0).clamp(0.0, 1.0));
        for (index, sum) in table.iter_mut().enumerate() {
            *sum += (single[index] + opacities[index] * again) * color * SKY_GAIN;
        }
    }
}
