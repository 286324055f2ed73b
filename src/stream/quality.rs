//! How much work a picture gets, and fitting that to the machine.

/// How much work goes into a picture of a given size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    /// Mesh cells along a chunk's side: 16, 32 or 64.
    pub cells: u8,
    /// How many of the finest levels have their props drawn.
    pub prop_levels: u8,
    /// Whether to add close-up detail to ground, sea, clouds and trees.
    pub rich: bool,
    /// Whether to anti-alias.
    pub smooth: bool,
}

/// One step of the ladder that `quality` chooses from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// The most pixels to draw. A larger box gets a stretched picture.
    pub pixels: u32,
    /// The most [`Lens::range`](super::Lens::range).
    pub range: f64,
    /// The rest.
    pub finish: Finish,
}

const fn grade(pixels: u32, range: f64, cells: u8, prop_levels: u8, rich: bool, smooth: bool) -> Grade {
    Grade { pixels, range, finish: Finish { cells, prop_levels, rich, smooth } }
}

const LADDER: [Grade; 6] = [
    grade(480 * 270, 2.0, 16, 3, false, false),
    grade(640 * 360, 2.2, 16, 3, false, false),
    grade(960 * 540, 2.6, 16, 3, false, false),
    grade(1280 * 720, 3.2, 32, 4, true, false),
    grade(1920 * 1080, 3.6, 32, 4, true, true),
    grade(2560 * 1440, 4.4, 64, 4, true, true),
];
const TOP: usize = LADDER.len() - 1;

impl Grade {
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

/// Frames slower than this step the grade down. It spares displays that run at 30 Hz to save power.
const SLOW_MS: f64 = 38.0;
/// Frames faster than this may step it up.
const FAST_MS: f64 = 20.0;
/// Frame time to watch before each decision.
const WINDOW_MS: f64 = 500.0;

/// Chooses the grade of moving pictures from how long they take.
#[derive(Debug)]
pub struct Governor {
    step: usize,
    elapsed_ms: f64,
    frames: f64,
    /// Fast windows in a row.
    streak: u32,
    /// Fast windows needed to step up. It doubles at each step down, so the grade does not hunt.
    patience: u32,
}

impl Governor {
    /// Starts at the bottom under a software renderer, and otherwise at the top.
    pub fn new(is_software: bool) -> Self {
        Self { step: if is_software { 0 } else { TOP }, elapsed_ms: 0.0, frames: 0.0, streak: 0, patience: 4 }
    }

    /// The grades for a moving view and for a still one.
    pub fn grades(&self, quality: Quality) -> [Grade; 2] {
        match quality {
            Quality::Auto => [LADDER[self.step], LADDER[TOP]],
            Quality::Low => [LADDER[2]; 2],
            Quality::Medium => [LADDER[4]; 2],
            Quality::High => [LADDER[TOP]; 2],
        }
    }

    /// Notes the time between two moving pictures, of which `idle_ms` is the shortest that `max-fps` allows.
    #[inline(never)]
    pub fn record(&mut self, interval_ms: f64, idle_ms: f64) {
        // One stall, such as a shader being compiled, is not a slow machine.
        self.elapsed_ms += (interval_ms - (idle_ms - 16.0).max(0.0)).clamp(1.0, WINDOW_MS / 2.0);
        self.frames += 1.0;
        if self.elapsed_ms < WINDOW_MS {
            return;
        }
        let mean = std::mem::take(&mut self.elapsed_ms) / std::mem::take(&mut self.frames);
        self.streak = if mean < FAST_MS { self.streak + 1 } else { 0 };
        if mean > SLOW_MS && self.step > 0 {
            self.step = self.step.saturating_sub(if mean > SLOW_MS * 3.0 { 2 } else { 1 });
            self.patience = (self.patience * 2).min(128);
        } else if self.streak >= self.patience && self.step < TOP {
            self.step += 1;
            self.streak = 0;
        }
    }
}
