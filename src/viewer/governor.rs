//! Fits the grade of moving frames to the machine.

use super::quality::LADDER;
use super::{DeviceProfile, Grade, Quality};

const TOP: usize = LADDER.len() - 1;
/// Frames that take longer step the grade down. It spares those that a display at 30 Hz holds back.
const SLOW_MS: f64 = 38.0;
/// Frames that take less may step it up.
const FAST_MS: f64 = 20.0;
/// Where a slow machine starts. It gets the grade under this only if it would not keep 15 frames a second otherwise.
const FIRST: usize = 1;
const CRAWLING_MS: f64 = 58.0;
/// Drawing time to watch before each decision.
const WINDOW_MS: f64 = 500.0;

/// Chooses the grade of moving frames from what they cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Governor {
    step: usize,
    total_ms: f64,
    frames: f64,
    /// Fast windows in a row.
    streak: u32,
    /// Fast windows needed to step up. It doubles at each step down, so the grade does not hunt.
    patience: u32,
}

impl Governor {
    /// A governor that has seen no frame.
    pub fn new(profile: &DeviceProfile) -> Self {
        Self {
            step: if profile.starts_at_top { TOP } else { FIRST },
            total_ms: 0.0,
            frames: 0.0,
            streak: 0,
            patience: 4,
        }
    }

    /// The grades for a moving view and for a still one.
    pub fn grades(&self, quality: Quality) -> [Grade; 2] {
        match quality {
            Quality::Auto => [LADDER[self.step], LADDER[TOP]],
            Quality::Low => [LADDER[3]; 2],
            Quality::Medium => [LADDER[5]; 2],
            Quality::High => [LADDER[TOP]; 2],
        }
    }

    /// Notes how long the GPU took over a moving frame. The time between frames is no part of that.
    pub fn record(&mut self, cost_ms: f64) {
        // One stall, such as a driver compiling a pipeline, is not a slow machine.
        self.total_ms += cost_ms.clamp(1.0, WINDOW_MS / 2.0);
        self.frames += 1.0;
        if self.total_ms < WINDOW_MS {
            return;
        }
        let mean = std::mem::take(&mut self.total_ms) / std::mem::take(&mut self.frames);
        let fast_ms = if self.step < FIRST { CRAWLING_MS * 0.8 } else { FAST_MS };
        let slow_ms = if self.step > FIRST { SLOW_MS } else { CRAWLING_MS };
        self.streak = if mean < fast_ms { self.streak + 1 } else { 0 };
        if mean > slow_ms && self.step > 0 {
            self.step = self.step.saturating_sub(if mean > SLOW_MS * 3.0 { 2 } else { 1 });
            self.patience = (self.patience * 2).min(128);
        } else if self.streak >= self.patience && self.step < TOP {
            self.step += 1;
            self.streak = 0;
        }
    }
}
