//! How much work a frame gets.

use super::DrawMode;
use crate::assets::light_direction;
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
    /// Whether the ground and the water have fine detail, the clouds volume, and what is near a shadow map.
    pub rich: bool,
    /// Whether any ground is of the finest level, which alone has models of props, plants and a shadow map.
    pub close: bool,
    /// Whether clouds have a pass of their own. Otherwise any that there are lie in the sky.
    pub clouds: bool,
    /// Whether the moon and the stars are out.
    pub night: bool,
    /// Whether the frame is added to a sum of others.
    pub sums: bool,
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
        close: false,
        clouds: false,
        night: false,
        sums: false,
        antialias: false,
        strokes: false,
    };

    /// The features of the water's reflection, if these have one.
    pub fn reflection(&self) -> Option<Self> {
        let reflection = Self {
            mode: DrawMode::Reflection,
            style: self.style,
            cells: 32,
            prop_levels: self.prop_levels,
            ..Self::QUICK
        };
        (self.mode == DrawMode::Shaded && self.rich).then_some(reflection)
    }

    /// Those of the shadow map, if these have one.
    pub fn shadow(&self) -> Option<Self> {
        (self.rich && self.close).then_some(Self {
            mode: DrawMode::Shadow,
            rich: false,
            clouds: false,
            sums: false,
            strokes: false,
            ..*self
        })
    }

    /// Whether the ground near the eye has the relief of its material, and plants and stones on it.
    pub fn has_ground_cover(&self) -> bool {
        self.rich && self.close && self.style == Style::Natural
    }
}

/// How much a frame draws of what is near, and of the clouds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Metres within which props are models. Beyond that they are impostors.
    pub model_range: f32,
    /// The greatest share of its parts that a model is drawn with.
    pub most_kept: f32,
    /// Multiplies the distances to which plants and stones are scattered.
    pub scatter: f32,
    /// The most samples along a ray through the clouds.
    pub cloud_steps: f32,
}

/// One step of the ladder that `quality` chooses from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// The most pixels to draw. A larger box gets a stretched picture.
    pub pixels: u32,
    /// The most [`LodView::range`](crate::stream::LodView::range).
    pub range: f64,
    /// For a picture of full size.
    pub budget: Budget,
    /// The rest.
    pub features: RenderFeatures,
}

const PLAIN: RenderFeatures = RenderFeatures { prop_levels: 3, close: true, ..RenderFeatures::QUICK };
const RICH: RenderFeatures = RenderFeatures { cells: 32, prop_levels: 4, rich: true, clouds: true, ..PLAIN };
const SPARSE: Budget = Budget { model_range: 18.0, most_kept: 0.25, scatter: 0.0, cloud_steps: 0.0 };
const FULL: Budget = Budget { model_range: 100.0, most_kept: 1.25, scatter: 1.0, cloud_steps: 56.0 };

pub(super) const LADDER: [Grade; 7] = [
    Grade { pixels: 400 * 225, range: 1.8, budget: SPARSE, features: PLAIN },
    Grade { pixels: 480 * 270, range: 2.0, budget: SPARSE, features: PLAIN },
    Grade {
        pixels: 640 * 360,
        range: 2.2,
        budget: Budget { model_range: 28.0, most_kept: 0.5, ..SPARSE },
        features: PLAIN,
    },
    Grade {
        pixels: 960 * 540,
        range: 2.6,
        budget: Budget { model_range: 40.0, most_kept: 1.25, ..SPARSE },
        features: PLAIN,
    },
    Grade {
        pixels: 1280 * 720,
        range: 3.2,
        budget: Budget { model_range: 56.0, scatter: 0.6, cloud_steps: 28.0, ..FULL },
        features: RICH,
    },
    Grade {
        pixels: 1920 * 1080,
        range: 3.4,
        budget: Budget { model_range: 76.0, scatter: 0.8, cloud_steps: 40.0, ..FULL },
        features: RenderFeatures { antialias: true, ..RICH },
    },
    Grade {
        pixels: 2560 * 1440,
        range: 4.4,
        budget: FULL,
        features: RenderFeatures { cells: 64, antialias: true, ..RICH },
    },
];

impl Grade {
    /// This grade for one draw mode and the style of one world.
    pub fn styled(self, mode: DrawMode, world: &World) -> Self {
        let (style, is_shaded) = (world.settings().style, mode == DrawMode::Shaded);
        // Facets and wires have to be large enough to see.
        let cells = if style == Style::LowPoly || mode == DrawMode::Mesh { 16 } else { self.features.cells };
        let (rich, prop_levels) = if is_shaded { (self.features.rich, self.features.prop_levels) } else { (false, 0) };
        let light = &world.settings().light;
        let (clouds, night) = (rich && light.clouds > 0.0, light_direction(light) != light.sun_direction());
        Self {
            features: RenderFeatures { mode, style, cells, rich, prop_levels, clouds, night, ..self.features },
            ..self
        }
    }

    /// This grade with the quick shaders.
    pub fn quick(self) -> Self {
        Self { features: RenderFeatures { rich: false, clouds: false, ..self.features }, ..self }
    }

    /// The picture's width and height for a box of this many device pixels.
    pub fn resolution(&self, [width, height]: [f64; 2]) -> [f64; 2] {
        let scale = (f64::from(self.pixels) / (width * height)).sqrt().min(4096.0 / width.max(height)).min(1.0);
        [width, height].map(|side| (side * scale + 0.5).floor().max(1.0))
    }

    /// The budget for a box. A picture with few rows shows less, and gets less.
    pub fn budget_for(&self, device_pixels: [f64; 2]) -> Budget {
        let rows = self.resolution(device_pixels)[1] as f32;
        let (model_range, scatter) = (self.budget.model_range.min(rows / 9.0), self.budget.scatter.min(rows / 640.0));
        Budget { model_range: model_range.max(SPARSE.model_range), scatter, ..self.budget }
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
    /// 1080p, for an integrated GPU.
    Medium,
    /// Everything.
    High,
}
