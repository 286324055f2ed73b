//! One world as the GPU holds it.

use std::rc::Rc;

use js_sys::Uint8Array;

use super::easel::Composition;
use super::options::Options;
use crate::render::{Chunk, Frame, Gpu, Mode, Size, Subject, Texture};
use crate::runtime::{Buffer, Pool, Shared};
use crate::stream::{Draw, Finish, Grade, Lens, Selection, Streamer, height_scale, layout};
use crate::terrain::{Style, World};

/// Entries in the table of colours by height, as `diagram.frag` expects.
const REGION_STEPS: usize = 2048;
/// Room for the chunks of about two views. Their number grows with the square of the lens's range.
const BYTES_AT_RANGE_1: f64 = 5e6;
/// The most that resident chunks may hold, unless one view needs more.
const MAX_BYTES: f64 = 96e6;

pub struct Scenery {
    pub streamer: Streamer<Chunk>,
    pub regions: Rc<Texture>,
    /// Whether any picture of it has been begun.
    pub is_painted: bool,
}

impl Scenery {
    /// `wake` is called when chunks arrive.
    pub fn new(gpu: &Rc<Gpu>, pool: Pool, world: Shared<World>, wake: Rc<dyn Fn()>) -> Self {
        let regions = Rc::new(regions(gpu, world.value()));
        let gpu = gpu.clone();
        let upload = move |texels: Buffer, props| Chunk {
            texture: texels.lend_to_js(|bytes| gpu.texture(layout::TEXELS, &Uint8Array::new(bytes))),
            props,
        };
        Self { streamer: Streamer::new(pool, world, Box::new(upload), wake), regions, is_painted: false }
    }

    /// Asks for what a view lacks and then for what the `next` one does, and evicts to a budget that suits a lens
    /// of `range`. Returns the share of it all that has arrived. With `coarse_only`, all else waits.
    pub fn stream(&mut self, selection: &Selection<Chunk>, next: Option<Lens>, range: f64, coarse_only: bool) -> f64 {
        if coarse_only {
            self.streamer.request(&selection.coarse, &[]);
        } else {
            let soon = next.map_or(Vec::new(), |lens| Selection::new(&self.streamer.cache, &lens).wants);
            self.streamer.request(&selection.wants, &soon);
        }
        self.streamer.cache.evict((range * range * BYTES_AT_RANGE_1).min(MAX_BYTES) as usize);
        let resident = (selection.needed - selection.wants.len()) as f64;
        resident / (resident + self.streamer.pending().max(selection.wants.len()) as f64)
    }

    /// A picture of `draws`, with nothing drawn over them. Water and clouds are `time` seconds on.
    pub fn compose(
        &self,
        options: &Options,
        lens: Lens,
        draws: Vec<Draw<Chunk>>,
        grade: Grade,
        time: f32,
    ) -> Composition {
        let (style, mode) = (self.streamer.world().settings().style, options.mode);
        let [width, height] = grade.resolution(options.device_pixels()).map(|side| side as i32);
        let size = Size { width, height, samples: if grade.finish.smooth { 4 } else { 0 } };
        // Facets and wires have to be large enough to see.
        let shows_cells = style == Style::LowPoly || mode == Mode::Mesh;
        let finish = Finish { cells: if shows_cells { 16 } else { grade.finish.cells }, ..grade.finish };
        let is_reflected = mode == Mode::Shaded && finish.rich && draws.iter().any(|draw| draw.is_wet);
        let reflection = lens.sea_level.filter(|_| is_reflected).map(|level| {
            // The same ground from coarser levels, which are resident because the finer ones are.
            let coarse = Lens { range: lens.range.min(1.5), ..lens };
            let mut draws = Selection::new(&self.streamer.cache, &coarse).draws;
            draws.iter_mut().for_each(|draw| draw.skirt = 0.0);
            let finish = Finish { cells: 32, rich: false, ..finish };
            self.subject(
                Lens { eye: lens.eye.reflected(level), ..coarse },
                draws,
                Mode::Reflection,
                finish,
                time,
                height,
            )
        });
        Composition { size, subject: self.subject(lens, draws, mode, finish, time, height), reflection }
    }

    #[inline(never)]
    fn subject(
        &self,
        lens: Lens,
        draws: Vec<Draw<Chunk>>,
        mode: Mode,
        finish: Finish,
        time: f32,
        height: i32,
    ) -> Subject {
        let (world, regions) = (self.streamer.world(), self.regions.clone());
        let frame = Frame::new(world, &lens, finish, mode, time, height);
        Subject { lens, frame, draws, strokes: Vec::new(), mode, finish, style: world.settings().style, regions }
    }

    /// What a view draws. While the ground under the camera is still coarse it can lie above the camera, which is then
    /// lifted over it.
    pub fn select(&self, lens: &mut Lens) -> Selection<Chunk> {
        let selection = Selection::new(&self.streamer.cache, lens);
        match selection.ceiling.map(|ceiling| ceiling + 1.0) {
            Some(least) if least > lens.eye.position[1] => {
                lens.eye.position[1] = least;
                Selection::new(&self.streamer.cache, lens)
            }
            _ => selection,
        }
    }
}

fn regions(gpu: &Gpu, world: &World) -> Texture {
    let (lowest, range) = height_scale(world);
    let mut pixels = Vec::with_capacity(REGION_STEPS * 4);
    for step in 0..REGION_STEPS {
        let [red, green, blue] = world.region_color(lowest + range * (step as f32 + 0.5) / REGION_STEPS as f32);
        pixels.extend([red, green, blue, 1.0].map(|part| (part.sqrt() * 255.0 + 0.5) as u8));
    }
    gpu.texture(REGION_STEPS, &pixels.as_slice().into())
}
