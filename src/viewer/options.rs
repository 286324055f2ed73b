//! How a view is to be drawn.

use super::Quality;
use crate::sim::FIELD_OF_VIEW_DEGREES;

/// What the `draw` attribute chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawMode {
    /// The landscape.
    Shaded,
    /// Heights as grey.
    Noise,
    /// Flat regions of colour.
    Color,
    /// The wireframe.
    Mesh,
    /// The levels of detail.
    Lod,
    /// The land alone, for water to reflect.
    Reflection,
    /// Depth alone, as the sun sees it.
    Shadow,
}

impl DrawMode {
    /// Those that the attribute can name.
    pub const NAMED: [(&str, Self); 5] = [
        ("shaded", Self::Shaded),
        ("noise", Self::Noise),
        ("color", Self::Color),
        ("mesh", Self::Mesh),
        ("lod", Self::Lod),
    ];

    /// Whether it is made of light, and not of colours as they are displayed.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Shaded | Self::Reflection)
    }
}

/// What the element's attributes and box choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// In CSS pixels.
    pub size: [f64; 2],
    /// Device pixels to a CSS pixel.
    pub pixel_ratio: f64,
    /// The picture's height in degrees.
    pub field_of_view: f64,
    /// The landscape, or a diagram of it.
    pub mode: DrawMode,
    /// The grades to draw at.
    pub quality: Quality,
    /// Multiplies the number of chunks and triangles.
    pub detail: f64,
    /// The most frames in a second.
    pub max_fps: f64,
    /// Whether a reader is there who wants water, wind and clouds to move in a still view.
    pub is_attended: bool,
    /// A square to outline on the ground: its west and north edge, and its width.
    pub outline: Option<[f64; 3]>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [0.0; 2],
            pixel_ratio: 1.0,
            field_of_view: FIELD_OF_VIEW_DEGREES,
            mode: DrawMode::Shaded,
            quality: Quality::Auto,
            detail: 1.0,
            max_fps: f64::INFINITY,
            is_attended: false,
            outline: None,
        }
    }
}

impl Options {
    pub(super) fn device_pixels(&self) -> [f64; 2] {
        self.size.map(|side| side * self.pixel_ratio)
    }
}
