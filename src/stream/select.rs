//! The walk down the quadtree that decides what to draw and what to ask for.
//!
//! The method is Strugar's continuous distance-dependent level of detail (2009), with one change: distance is
//! measured on the map and combined with the camera's clearance, so it does not depend on any chunk's heights.

use std::rc::Rc;

use super::{Cache, ChunkKey, Lens, Resident};

/// The level of the largest chunks, which are 65 km wide.
pub const ROOT_LEVEL: u8 = 10;

/// Metres that a tree or the sea's surface may add above a mesh, and finer levels below it.
const HEADROOM: f64 = 48.0;
/// The [`Lens::range`] kept behind the camera, so that turning round shows coarse terrain at once.
const SURROUND_RANGE: f64 = 0.6;
/// Chunks more urgent than this make up the coarse terrain that a first picture waits for.
const COARSE_URGENCY: f32 = 0.3;

/// A chunk to ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    /// Which one.
    pub key: ChunkKey,
    /// Its distance over its width: smaller is sooner, and a parent always comes before its children.
    pub urgency: f32,
    /// Whether it is in view.
    pub visible: bool,
}

/// A chunk to draw.
pub struct Draw<T> {
    /// Which one.
    pub key: ChunkKey,
    /// What the renderer made of it.
    pub content: Rc<T>,
    /// The same for the chunk that it morphs into. A root names itself.
    pub parent: Rc<T>,
    /// One bit for each [quadrant](ChunkKey::child) that is in view and that no child draws.
    pub quadrants: u8,
    /// Whether it may reach down to the sea, however it is morphed.
    pub is_wet: bool,
    /// The least that it is morphed.
    pub fade: f32,
    /// Metres that its edges hang down, to close the gap to a neighbour of another shape.
    pub skirt: f32,
}

/// What one view draws and lacks.
pub struct Selection<T> {
    /// Roughly front to back. With [`is_covered`](Self::is_covered) they tile the ground in view exactly once.
    pub draws: Vec<Draw<T>>,
    /// Chunks that are missing or stale.
    pub wants: Vec<Want>,
    /// The missing ones that it takes to be [recognisable](Self::is_recognisable).
    pub coarse: Vec<Want>,
    /// How many chunks the view needs in all.
    pub needed: usize,
    /// The highest that the drawn ground gets near the camera, where it is coarser than it should be.
    pub ceiling: Option<f64>,
    /// Missing chunks whose parents stand in for them.
    gaps: Vec<ChunkKey>,
}

impl<T> Selection<T> {
    /// Walks the quadtree for one view.
    pub fn new(cache: &Cache<T>, lens: &Lens) -> Self {
        let mut selection = Self {
            draws: Vec::new(),
            wants: Vec::new(),
            coarse: Vec::new(),
            needed: 0,
            ceiling: None,
            gaps: Vec::new(),
        };
        let [x, _, z] = lens.eye.position;
        // The margin has the next roots resident before they come into view.
        let mut roots = ChunkKey::around(ROOT_LEVEL, x, z, lens.view_distance() + 4000.0);
        while let Some(nearest) = (0..roots.len()).min_by_key(|&index| lens.map_distance(roots[index]) as u32) {
            selection.visit(cache, lens, roots.swap_remove(nearest), None, true);
        }
        for draw in &mut selection.draws {
            let beside = selection.gaps.iter().filter(|gap| gap.level > draw.key.level && gap.touches(draw.key));
            draw.skirt = beside.fold(draw.skirt, |skirt, gap| skirt.max(gap.size() as f32 / 8.0));
        }
        selection
    }

    /// Whether the draws leave no hole.
    pub fn is_covered(&self) -> bool {
        self.gaps.iter().all(|gap| gap.level < ROOT_LEVEL)
    }

    /// Whether the draws show the relief of the whole view, if coarsely.
    pub fn is_recognisable(&self) -> bool {
        self.coarse.is_empty()
    }

    /// Whether everything in view has its final shape and light.
    pub fn is_complete(&self) -> bool {
        self.wants.iter().all(|want| !want.visible) && self.draws.iter().all(|draw| draw.fade == 0.0)
    }

    /// Returns whether the chunk's square is dealt with; if not, the parent draws it.
    /// `above` is the nearest resident ancestor, and `rooted` says that every ancestor is resident.
    fn visit(
        &mut self,
        cache: &Cache<T>,
        lens: &Lens,
        key: ChunkKey,
        above: Option<&Resident<T>>,
        rooted: bool,
    ) -> bool {
        let distance = lens.distance(key);
        let guess = above.map_or(lens.heights, |above| {
            let ([low, high], slack) = (above.relief.range(above.key, key), HEADROOM + above.key.spacing());
            [low - slack, high + slack]
        });
        let visible = lens.sees(key, guess);
        let range = if visible { lens.range } else { SURROUND_RANGE.min(lens.range) };
        if key.level < ROOT_LEVEL && distance >= range * key.size() {
            return !visible;
        }

        let own = cache.get(key);
        self.needed += 1;
        // The constant keeps the finest levels, which all hold the camera, from coming before the horizon.
        let urgency = ((distance + 150.0) / key.size()) as f32;
        if own.is_none_or(|own| own.stale) {
            self.wants.push(Want { key, urgency, visible });
        }
        if visible && own.is_none() {
            if urgency <= COARSE_URGENCY || key.level == ROOT_LEVEL {
                self.coarse.push(Want { key, urgency, visible });
            }
            if rooted {
                self.gaps.push(key);
            }
        }
        let [x, _, z] = lens.eye.position;
        if rooted && own.is_none() && key == ChunkKey::containing(key.level, x, z) {
            self.ceiling = above.map(|above| above.relief.range(above.key, ChunkKey::containing(0, x, z))[1]);
        }

        let drawn = own.filter(|_| rooted);
        let mut quadrants = 0b1111;
        if key.level > 0 {
            let [west, north] = key.child(3).origin();
            let nearest = usize::from(x >= west) | usize::from(z >= north) << 1;
            for quadrant in (0..4).map(|step| nearest ^ step) {
                if self.visit(cache, lens, key.child(quadrant), own.or(above), drawn.is_some()) {
                    quadrants &= !(1 << quadrant);
                }
            }
        }
        if let Some(own) = drawn.filter(|_| visible && quadrants != 0) {
            let parent = above.unwrap_or(own);
            let lowest = own.relief.range(key, key)[0].min(parent.relief.range(parent.key, key)[0]);
            self.draws.push(Draw {
                key,
                content: own.content.clone(),
                parent: parent.content.clone(),
                quadrants,
                is_wet: lens.sea_level.is_some_and(|level| lowest < level + 1.0),
                fade: own.fade,
                skirt: key.size() as f32 / 12.0,
            });
        }
        drawn.is_some() || !visible
    }
}
