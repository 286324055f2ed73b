//! Paces pictures through the GPU, and gets each on to the canvas.

use std::rc::Rc;

use js_sys::Uint8Array;

use crate::render::{Fence, Gpu, Painting, Size, Stage, Subject, Target, sketch};
use crate::stream::{Eye, Lens};
use crate::terrain::World;

/// Triangles in one slice of a picture that input may interrupt: about 50 ms of a software renderer's time.
const SLICE: u32 = 50_000;
const SKETCH_PIXELS: f64 = 96.0 * 54.0;

/// What a picture is to show.
pub struct Composition {
    pub size: Size,
    pub subject: Subject,
    /// The land as the sea reflects it.
    pub reflection: Option<Subject>,
}

/// A finished picture.
pub struct Shown {
    pub eye: Eye,
    pub triangles: u32,
    pub draw_calls: u32,
    pub target: Rc<Target>,
}

struct Work {
    painting: Painting,
    is_interruptible: bool,
}

/// One viewer's pictures, from the first command to the canvas.
pub struct Easel {
    stage: Rc<Stage>,
    gpu: Rc<Gpu>,
    work: Option<Work>,
    /// Behind commands that the GPU has yet to finish, oldest first. Waiting on them keeps frames from piling up.
    fences: Vec<Fence>,
    /// For moving pictures, for sharpened ones, and for reflections.
    targets: [Option<Rc<Target>>; 3],
    ready: Option<Shown>,
    pub shown: Option<Shown>,
}

impl Easel {
    pub fn new(stage: Rc<Stage>, gpu: Rc<Gpu>) -> Self {
        Self { stage, gpu, work: None, fences: Vec::new(), targets: [None, None, None], ready: None, shown: None }
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        &self.gpu
    }

    /// GPU memory held.
    pub fn bytes(&self) -> usize {
        self.targets.iter().flatten().map(|target| target.bytes()).sum()
    }

    /// Whether a picture has been begun and not yet finished.
    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    /// Begins a picture. One that sharpens a still view is sent in slices, and can be interrupted.
    pub fn begin(&mut self, Composition { size, subject, reflection }: Composition, is_sharpening: bool) {
        let mut painting = Painting::new(self.target(is_sharpening.into(), size), subject);
        // Waves blur a reflection, so it needs few pixels.
        let small = Size { width: size.width / 2 + 1, height: size.height / 2 + 1, samples: 0 };
        painting.reflection = reflection.map(|subject| Box::new(Painting::new(self.target(2, small), subject)));
        self.work = Some(Work { painting, is_interruptible: is_sharpening });
    }

    /// Makes a rough picture at once, for the next [`finish`](Self::finish).
    pub fn sketch(&mut self, world: &World, lens: &Lens) {
        let [across, up] = lens.eye.spread;
        let side = |ratio: f64| ((SKETCH_PIXELS * ratio).sqrt() as i32).clamp(1, 512);
        let size = Size { width: side(across / up), height: side(up / across), samples: 0 };
        let pixels = Uint8Array::from(sketch(world, lens, size.width as usize, size.height as usize).as_flattened());
        let target = Rc::new(Target::new(&self.gpu, size, Some(&pixels)));
        self.ready = Some(Shown { eye: lens.eye, triangles: 0, draw_calls: 0, target });
    }

    #[inline(never)]
    fn target(&mut self, slot: usize, size: Size) -> Rc<Target> {
        let kept = self.targets[slot].take().filter(|target| target.size == size);
        self.targets[slot].insert(kept.unwrap_or_else(|| Rc::new(Target::new(&self.gpu, size, None)))).clone()
    }

    /// Abandons a picture that only sharpens the last, and says whether there was one.
    pub fn interrupt(&mut self) -> bool {
        self.work.take_if(|work| work.is_interruptible).is_some()
    }

    /// Whether the GPU can take more. A real one is kept a frame ahead, so that it never waits for the page.
    pub fn has_room(&mut self) -> bool {
        while self.fences.first().is_some_and(Fence::is_passed) {
            self.fences.remove(0);
        }
        self.fences.len() <= usize::from(!self.stage.is_software)
    }

    /// Whether a picture has commands left to send.
    pub fn has_unsent(&self) -> bool {
        self.work.as_ref().is_some_and(|work| !work.painting.is_sent())
    }

    /// Sends more of the picture, if the GPU can take it.
    pub fn send(&mut self) -> Result<(), String> {
        if self.has_unsent()
            && self.has_room()
            && let Some(Work { painting, is_interruptible }) = &mut self.work
        {
            let slice = if self.stage.is_software { SLICE } else { SLICE * 10 };
            self.fences.push(painting.advance(&self.gpu, if *is_interruptible { slice } else { u32::MAX })?);
        }
        Ok(())
    }

    /// Makes a picture that is ready the [`shown`](Self::shown) one, and says whether there was one.
    ///
    /// Without a GPU the browser reads the canvas back on the main thread, and would block there until the picture
    /// is drawn. So in that case a picture is ready only once it is drawn, not once it is sent.
    pub fn finish(&mut self) -> bool {
        let is_sent = self.work.as_ref().is_some_and(|work| work.painting.is_sent());
        let is_ready = is_sent && (!self.stage.is_software || self.has_room());
        if let Some(Work { painting, .. }) = self.work.take_if(|_| is_ready) {
            let Painting { target, subject, triangles, draw_calls, .. } = painting;
            self.ready = Some(Shown { eye: subject.lens.eye, triangles, draw_calls, target });
        }
        self.ready.take().map(|ready| self.shown = Some(ready)).is_some()
    }

    /// Copies the shown picture to the canvas, unless it is being drawn over. Says whether it did.
    pub fn present(&self) -> bool {
        let is_intact =
            |shown: &&Shown| !self.work.as_ref().is_some_and(|work| Rc::ptr_eq(&work.painting.target, &shown.target));
        self.shown.as_ref().filter(is_intact).map(|shown| shown.target.present(&self.stage.canvas)).is_some()
    }
}
