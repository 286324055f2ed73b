//! The settings of the drainage network.

use super::table::{Kind, fraction, number, record};

record! {
    /// Rivers and lakes, and the valleys that they cut into the land.
    Rivers {
        /// Metres between neighbouring valleys. 0 turns rivers off, and less than 200 counts as 200.
        spacing: f64 = number(0.0, 0.0, 20_000.0),
        /// The share of the possible valleys that are cut. With fewer, more of the land keeps its height.
        density: f32 = fraction(1.0),
        /// The catchment from which a valley holds a stream, in square kilometres.
        source: f32 = number(0.0, 0.0, 10_000.0),
        /// Multiplies the width of every river.
        width: f32 = number(1.0, 0.1, 8.0),
        /// How far rivers meander.
        winding: f32 = fraction(0.6),
        /// How many lakes there are.
        lakes: f32 = fraction(0.3),
        /// How wide the floors of gentle valleys are.
        floodplain: f32 = fraction(0.5),
        /// How far the great rivers lie below the lowest land around them, as a share of its height above the sea.
        incision: f32 = fraction(0.7),
        /// The share of the land's height above it that the last reach of a brook climbs. Larger rivers climb less.
        climb: f32 = fraction(0.3),
        /// How many metres the valleys lie under the sea at the coast, which makes estuaries and fjords.
        drowning: f32 = number(0.0, 0.0, 2000.0),
        /// How far a valley's side runs before it has the land's own height, as a share of the spacing.
        side: f32 = number(0.8, 0.05, 0.8),
        /// The steepest that a valley's side is on average, as rise over run.
        steepness: f32 = number(1.0, 0.05, 10.0),
        /// The shape of a valley's side: [run, rise] points from 0 to 1, joined smoothly.
        profile: Vec<[f32; 2]> = Kind::Curve(1.0),
    }
}

impl Rivers {
    /// The spacing that is used, if there are rivers. Closer valleys would not leave room for a brook's banks.
    pub fn cell(&self) -> Option<f64> {
        (self.spacing > 0.0).then(|| self.spacing.max(200.0))
    }
}
