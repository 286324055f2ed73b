//! The settings that decide what covers the ground: climate, biomes, materials and props.

use super::scalars::Color;
use super::shape::MAX_HEIGHT;
use super::table::{Kind, choice, fraction, interval, number, record, whole};

/// The limits of each quantity that a material or biome can be confined by. A bound at its limit is open.
pub(crate) const HEIGHTS: [f64; 2] = [-MAX_HEIGHT, MAX_HEIGHT];
pub(crate) const SLOPES: [f64; 2] = [0.0, 90.0];
pub(crate) const TEMPERATURES: [f64; 2] = [-100.0, 100.0];
pub(crate) const FRACTIONS: [f64; 2] = [0.0, 1.0];

const fn band(limits: [f64; 2]) -> Kind {
    interval(limits, limits[0], limits[1])
}

choice! {
    /// The shape of a prop.
    PropKind {
        /// A spruce or pine.
        Conifer = "conifer",
        /// A tree with a round crown.
        Broadleaf = "broadleaf",
        /// A palm.
        Palm = "palm",
        /// A low bush.
        Shrub = "shrub",
        /// A boulder.
        Rock = "rock",
    }
}

choice! {
    /// What a material looks like from close by.
    Detail {
        /// Whichever suits its colour and rockiness.
        Auto = "auto",
        /// Grass and flowers.
        Turf = "turf",
        /// Fallen needles and leaves, with ferns.
        Litter = "litter",
        /// Loose stones.
        Gravel = "gravel",
        /// Cracked bedrock.
        Rock = "rock",
        /// Rippled sand.
        Sand = "sand",
        /// Wind-packed snow.
        Snow = "snow",
        /// Dry soil, with a few tufts and stones.
        Earth = "earth",
    }
}

record! {
    /// The temperature and moisture fields that choose biomes.
    Climate {
        /// Cell size of both fields, in metres.
        scale: f64 = number(8000.0, 1.0, 1e7),
        /// Mean temperature at sea level, in °C.
        temperature: f32 = number(15.0, -100.0, 100.0),
        /// How far the temperature strays from its mean, in °C.
        temperature_variation: f32 = number(4.0, 0.0, 100.0),
        /// Cooling with height, in °C per kilometre.
        lapse_rate: f32 = number(6.5, 0.0, 1000.0),
        /// How much warmer a wall facing south is, and colder one facing north, in °C.
        aspect: f32 = number(2.0, -50.0, 50.0),
        /// Mean moisture, from 0 (desert) to 1.
        moisture: f32 = fraction(0.5),
        /// How far the moisture strays from its mean.
        moisture_variation: f32 = number(0.5, 0.0, 2.0),
        /// How much wetter gullies are than crests.
        runoff: f32 = number(0.3, 0.0, 2.0),
    }
}

record! {
    /// The noise that frays the edges of materials and varies their colour.
    Mottle {
        /// Cell size of the first octave, in metres.
        scale: f64 = number(600.0, 0.5, 1e7),
        /// How many octaves are summed.
        octaves: u32 = whole(9, 1, 16),
        /// Each octave's amplitude as a share of the one before.
        persistence: f64 = fraction(0.8),
    }
}

record! {
    /// A named range of climates, to which materials can be confined.
    Biome {
        /// The name that materials refer to.
        name: String = Kind::Text(64),
        /// Lowest and highest temperature, in °C.
        temperature: [f32; 2] = band(TEMPERATURES),
        /// Width of the transition at those temperatures, in °C.
        temperature_blend: f32 = number(1.0, 0.0, 100.0),
        /// Lowest and highest moisture.
        moisture: [f32; 2] = band(FRACTIONS),
        /// Width of the transition at those moistures.
        moisture_blend: f32 = fraction(0.1),
    }
}

record! {
    /// A kind of ground. The first covers everything, and each later one is painted over those before it.
    Material {
        /// The name that props and splat maps refer to.
        name: String = Kind::Text(64),
        /// Its colour, unlit.
        color: Color = Kind::Color("#808080"),
        /// A second colour that shows in patches, or in bands where there are strata.
        accent: Color = Kind::Color("#808080"),
        /// How much of the accent shows.
        variation: f32 = fraction(0.0),
        /// Thickness of the bands of colour, in metres. 0 gives patches instead.
        strata: f32 = number(0.0, 0.0, 10_000.0),
        /// How much it looks like bare rock from close by.
        rockiness: f32 = fraction(0.0),
        /// Its relief from close by, and what grows or lies on it.
        detail: Detail = Detail::KIND,
        /// How much it has of the grass and undergrowth that go with its detail.
        plants: f32 = fraction(1.0),
        /// How much of its grass is in flower.
        flowers: f32 = fraction(0.25),
        /// Lowest and highest ground that it covers, in metres above sea level.
        height: [f32; 2] = band(HEIGHTS),
        /// Width of the transition at those heights, in metres.
        height_blend: f32 = number(0.0, 0.0, 10_000.0),
        /// Gentlest and steepest slope that it covers, in degrees.
        slope: [f32; 2] = band(SLOPES),
        /// Width of the transition at those slopes, in degrees.
        slope_blend: f32 = number(6.0, 0.0, 90.0),
        /// The drainage that it covers, from 0 on crests to 1 in the beds of gullies.
        drainage: [f32; 2] = band(FRACTIONS),
        /// Width of the transition at those drainages.
        drainage_blend: f32 = fraction(0.1),
        /// The nearness to a river or lake that it covers, from 0 away from any to 1 at the water's edge and under it.
        riverside: [f32; 2] = band(FRACTIONS),
        /// Width of the transition at those nearnesses.
        riverside_blend: f32 = fraction(0.1),
        /// The biome that it is confined to. Empty means any.
        biome: String = Kind::Text(64),
        /// How far noise pushes its edges about, in widths of their transitions.
        fray: f32 = number(0.0, 0.0, 20.0),
        /// The share of the suitable ground that it covers, in patches.
        coverage: f32 = fraction(1.0),
        /// How fully it hides what lies beneath.
        opacity: f32 = fraction(1.0),
    }
}

impl Material {
    /// Its [`detail`](Self::detail), which is never [`Detail::Auto`].
    pub fn close_detail(&self) -> Detail {
        let [red, green, blue] = self.color.linear();
        match self.detail {
            Detail::Auto if self.rockiness >= 0.75 => Detail::Rock,
            Detail::Auto if self.rockiness >= 0.25 => Detail::Gravel,
            Detail::Auto if blue > 0.55 => Detail::Snow,
            Detail::Auto if green > red.max(blue) && green < 0.05 => Detail::Litter,
            Detail::Auto if green > red.max(blue) => Detail::Turf,
            Detail::Auto if red > 0.4 => Detail::Sand,
            Detail::Auto => Detail::Earth,
            chosen => chosen,
        }
    }
}

record! {
    /// Trees or rocks scattered over one material.
    Scatter {
        /// The shape of the props.
        kind: PropKind = PropKind::KIND,
        /// The name of the material that they stand on.
        material: String = Kind::Text(64),
        /// The chance of one in each 8 m square of that material.
        density: f32 = fraction(0.5),
        /// Smallest and largest height, in metres.
        size: [f32; 2] = interval([8.0, 16.0], 0.05, 100.0),
        /// Their colour, unlit. Each one differs a little.
        color: Color = Kind::Color("#35492c"),
    }
}
