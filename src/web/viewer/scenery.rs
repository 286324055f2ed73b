//! One world as the GPU holds it.

use std::rc::Rc;

use js_sys::Uint8Array;

use crate::render::{Chunk, Frame, Gpu, Mode, Subject, Texture};
use crate::runtime::{Buffer, Pool, Shared};
use crate::stream::{Draw, Finish, Lens, Selection, Streamer, height_scale, layout};
use crate::terrain::World;

/// Entries in the table of colours by height, as `diagram.frag` expects.
const REGION_STEPS: usize = 2048;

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

    /// A picture of some chunks, `height` pixels high, with nothing drawn over them.
    #[inline(never)]
    pub fn subject(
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
