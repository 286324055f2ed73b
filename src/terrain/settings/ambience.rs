//! The settings that change how a world is drawn and leave its ground alone.

use super::scalars::Color;
use super::table::{Kind, choice, fraction, number, record};
use crate::terrain::sin_cos_degrees;

choice! {
    /// How the ground is shaded.
    Style {
        /// Smooth shading with fine detail.
        Natural = "natural",
        /// Large flat-shaded facets.
        LowPoly = "low-poly",
        /// Plain regions of colour, without fine detail.
        Flat = "flat",
    }
}

record! {
    /// Sun and sky.
    Light {
        /// The hour of the day. The sun rises in the east at 6 and sets at 18.
        time: f32 = number(15.5, 0.0, 24.0),
        /// Turns the sun's path clockwise, in degrees.
        azimuth: f32 = number(0.0, -360.0, 360.0),
        /// How thick the air is: 1 is a clear day and 0 turns haze off.
        haze: f32 = number(1.0, 0.0, 10.0),
        /// The share of the sky under cloud.
        clouds: f32 = fraction(0.3),
        /// The height of the clouds' undersides, in metres above sea level.
        cloud_base: f32 = number(2400.0, 0.0, 20_000.0),
        /// How tall the largest clouds are, in metres.
        cloud_depth: f32 = number(1300.0, 100.0, 6000.0),
        /// How hard the wind blows, in metres a second. It moves clouds, trees and grass.
        wind: f32 = number(7.0, 0.0, 30.0),
        /// Multiplies the brightness of the picture.
        exposure: f32 = number(1.0, 0.1, 10.0),
        /// How far the picture brightens in shade, as under trees, and dims on snow.
        adaptation: f32 = fraction(0.7),
    }
}

impl Light {
    /// The height above the sea at which the clouds are widest, and at which one sheet can stand for them.
    pub fn cloud_sheet(&self) -> f32 {
        self.cloud_base + self.cloud_depth * 0.2
    }

    /// The unit vector towards the sun, which follows its path at an equinox 35° north of the equator.
    pub fn sun_direction(&self) -> [f32; 3] {
        const LATITUDE_SIN_COS: (f64, f64) = (0.573_576_436_351_046, 0.819_152_044_288_992);
        let (west, high) = sin_cos_degrees((f64::from(self.time) - 12.0) * 15.0);
        let (x, y, z) = (-west, high * LATITUDE_SIN_COS.1, high * LATITUDE_SIN_COS.0);
        let (sin, cos) = sin_cos_degrees(self.azimuth.into());
        [(x * cos - z * sin) as f32, y as f32, (x * sin + z * cos) as f32]
    }
}

record! {
    /// The sea.
    Water {
        /// Whether water fills the world up to sea level.
        enabled: bool = Kind::Flag(true),
        /// The colour of shallow water.
        shallow: Color = Kind::Color("#3f8f8c"),
        /// The colour of deep water.
        deep: Color = Kind::Color("#0d2f47"),
        /// The depth to which the bottom shows, in metres.
        clarity: f32 = number(8.0, 0.1, 1000.0),
        /// How rough the surface is.
        waves: f32 = fraction(0.4),
    }
}
