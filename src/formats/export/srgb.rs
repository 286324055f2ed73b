//! Linear light to 8-bit sRGB.

/// Near black, where the curve is steepest, one of these steps is a fifth of an 8-bit level.
const STEPS: usize = 1 << 14;

/// The transfer curve as a table, made with `libm` so that every platform writes the same bytes.
pub(super) struct Srgb(Vec<u8>);

impl Srgb {
    pub(super) fn new() -> Self {
        let level = |step| {
            let linear = step as f32 / STEPS as f32;
            let curved =
                if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 };
            (curved * 255.0 + 0.5) as u8
        };
        Self((0..=STEPS).map(level).collect())
    }

    pub(super) fn encode(&self, linear: f32) -> u8 {
        self.0[((linear * STEPS as f32 + 0.5) as u32 as usize).min(STEPS)]
    }
}
