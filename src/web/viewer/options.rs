//! How a view is to be drawn.

use crate::render::Mode;
use crate::stream::Quality;

/// What the element's attributes and box choose.
#[derive(Clone, Copy, PartialEq)]
pub struct Options {
    /// In CSS pixels.
    pub size: [f64; 2],
    pub pixel_ratio: f64,
    pub mode: Mode,
    pub quality: Quality,
    pub detail: f64,
    pub max_fps: f64,
    /// West and north edge, and width.
    pub outline: [f64; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [0.0; 2],
            pixel_ratio: 1.0,
            mode: Mode::Shaded,
            quality: Quality::Auto,
            detail: 1.0,
            max_fps: f64::INFINITY,
            outline: [0.0; 3],
        }
    }
}

impl Options {
    pub fn device_pixels(&self) -> [f64; 2] {
        self.size.map(|side| side * self.pixel_ratio)
    }
}
