//! All that differs between a GPU and a renderer that runs on the processor.

/// How to treat one kind of device.
#[derive(Debug, PartialEq)]
pub struct DeviceProfile {
    /// Whether `quality="auto"` starts at the top of the ladder, or at the bottom.
    pub starts_at_top: bool,
    /// Drawing takes cores from the workers, so the first frame of a change goes before chunks that it does not need.
    pub shares_cores: bool,
    /// The least time between two frames of a view that is only loading.
    pub loading_interval_ms: f64,
    /// A real GPU is kept a frame ahead, so that it never waits for the page.
    pub frames_in_flight: usize,
    /// The triangles in one slice of a frame that input may interrupt: about 50 ms of drawing.
    pub slice_triangles: u32,
    /// The browser reads the canvas back on the main thread, and waits there for every command sent so far. So a frame
    /// is presented only once it is drawn, and the next is sent only after the browser's turn.
    pub reads_canvas_back: bool,
    /// Whether the quick shaders get a float target and a pass of tone mapping, as the rich ones do.
    pub quick_hdr: bool,
    /// Whether they blend two levels of the noise texture, which takes a tenth of a frame in software.
    pub quick_trilinear: bool,
    /// Samples of the noise texture along a slant.
    pub anisotropy: i32,
    /// The jittered frames that make up a still picture, or 0 where one frame takes long enough already.
    pub summed_frames: u32,
    /// Whether a still view keeps moving for a reader who is there.
    pub animates: bool,
}

impl DeviceProfile {
    /// Any graphics hardware.
    pub const GPU: Self = Self {
        starts_at_top: true,
        shares_cores: false,
        loading_interval_ms: 0.0,
        frames_in_flight: 2,
        slice_triangles: 1_500_000,
        reads_canvas_back: false,
        quick_hdr: true,
        quick_trilinear: true,
        anisotropy: 8,
        summed_frames: 16,
        animates: true,
    };

    /// SwiftShader and its like.
    pub const SOFTWARE: Self = Self {
        starts_at_top: false,
        shares_cores: true,
        loading_interval_ms: 400.0,
        frames_in_flight: 1,
        slice_triangles: 50_000,
        reads_canvas_back: true,
        quick_hdr: false,
        quick_trilinear: false,
        anisotropy: 1,
        summed_frames: 0,
        animates: false,
    };

    /// Either of those. Mesa's software renderer takes minutes over one frame with anisotropic filtering.
    pub const UNKNOWN: Self = Self { starts_at_top: false, anisotropy: 1, summed_frames: 0, ..Self::GPU };

    /// The profile for a driver that calls itself `renderer`, on what the browser calls `platform`.
    pub fn of(renderer: &str, platform: &str) -> &'static Self {
        if ["SwiftShader", "llvmpipe", "Software", "Basic Render"].iter().any(|name| renderer.contains(name)) {
            &Self::SOFTWARE
        } else if renderer == "Apple GPU" && platform.starts_with("Linux") {
            // WebKit gives that name to every driver.
            &Self::UNKNOWN
        } else {
            &Self::GPU
        }
    }
}
