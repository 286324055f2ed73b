//! How much work a frame gets.

use super::DrawMode;
use crate::terrain::{Style, World};

/// What a frame is drawn with. This alone decides which shaders it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderFeatures {
    /// The landscape, or a diagram of it.
    pub mode: DrawMode,
    /// How the ground is shaded.
    pub style: Style,
    /// Mesh cells along a chunk's side: 16, 32 or 64.
    pub cells: u8,
    /// How many of the finest levels have their props drawn.
    pub prop_levels: u8,
    /// Whether to add close-up detail to ground, sea, clouds and trees.
    pub rich: bool,
    /// Whether to take several samples in each pixel.
    pub antialias: bool,
    /// Whether anything is drawn over the terrain.
    pub strokes: bool,
}

impl RenderFeatures {
    /// The least that shows terrain.
    pub const QUICK: Self = Self {
        mode: DrawMode::Shaded,
        style: Style::Natural,
        cells: 16,
        prop_levels: 0,
        rich: false,
        antialias: false,
        strokes: false,
    };

    /// The features of the water's reflection, if these have one.
    pub fn reflection(&self) -> Option<Self> {
        let reflection = Self { mode: DrawMode::Reflection, style: self.style, cells: 32, ..Self::QUICK };
        (self.mode == DrawMode::Shaded && self.rich).then_some(reflection)
    }
}

/// One step of the ladder that `quality` chooses from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// The most pixels to draw. A larger box gets a stretched picture.
    pub pixels: u32,
    /// The most [`LodView::range`](crate::stream::LodView::range).
    pub range: f64,
    /// The rest.
    pub features: RenderFeatures,
}

const PLAIN: RenderFeatures = RenderFeatures { prop_levels: 3, ..RenderFeatures::QUICK };
const RICH: RenderFeatures = RenderFeatures { cells: 32, prop_levels: 4, rich: true, ..PLAIN };

pub(super) const LADDER: [Grade; 6] = [
    Grade { pixels: 480 * 270, range: 2.0, features: PLAIN },
    Grade { pixels: 640 * 360, range: 2.2, features: PLAIN },
    Grade { pixels: 960 * 540, range: 2.6, features: PLAIN },
    Grade { pixels: 1280 * 720, range: 3.2, features: RICH },
    Grade { pixels: 1920 * 1080, range: 3.6, features: RenderFeatures { antialias: true, ..RICH } },
    Grade { pixels: 2560 * 1440, range: 4.4, features: RenderFeatures { cells: 64, antialias: true, ..RICH } },
];

impl Grade {
    /// This grade for one draw mode and the style of one world.
    pub fn styled(self, mode: DrawMode, world: &World) -> Self {
        let (style, is_shaded) = (world.settings().style, mode == DrawMode::Shaded);
        // Facets and wires have to be large enough to see.
        let cells = if style == Style::LowPoly || mode == DrawMode::Mesh { 16 } else { self.features.cells };
        let (rich, prop_levels) = if is_shaded { (self.features.rich, self.features.prop_levels) } else { (false, 0) };
        Self { features: RenderFeatures { mode, style, cells, rich, prop_levels, ..self.features }, ..self }
    }

    /// This grade with the quick shaders.
    pub fn quick(self) -> Self {
        Self { features: RenderFeatures { rich: false, ..self.features }, ..self }
    }

    /// The picture's width and height for a box of this many device pixels.
    pub fn resolution(&self, [width, height]: [f64; 2]) -> [f64; 2] {
        let scale = (f64::from(self.pixels) / (width * height)).sqrt().min(4096.0 / width.max(height)).min(1.0);
        [width, height].map(|side| (side * scale + 0.5).floor().max(1.0))
    }

    /// The range for a box. It keeps a chunk's texels at about two pixels, so a small widget needs few chunks.
    pub fn range_for(&self, device_pixels: [f64; 2]) -> f64 {
        (self.resolution(device_pixels)[1] / 160.0).max(2.0).min(self.range)
    }
}

/// What the `quality` attribute chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    /// As high as the frame rate allows while the view moves, and `High` when it is still.
    Auto,
    /// Half of 1080p, a coarse mesh and no close-up detail.
    Low,
    /// 1080p, with a quarter of the triangles of `High`.
    Medium,
    /// Everything.
    High,
}
