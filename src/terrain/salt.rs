//! A seed of its own for each part of a world.

use super::noise::hash::derive;
use super::settings::Seed;

/// The numbers are part of the stored format. Layers take their positions in the stack, below all of these.
#[derive(Clone, Copy)]
pub(super) enum Salt {
    Erosion = 1000,
    Terraces = 1001,
    Falloff = 1002,
    Surface = 1003,
    Strata = 1004,
    Props = 1005,
    Rivers = 1006,
}

impl Salt {
    pub fn of(self, seed: Seed) -> u32 {
        derive(seed.value(), self as u32)
    }
}
