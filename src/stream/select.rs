//! The walk down the quadtree that decides what to draw and what to ask for.
//!
//! The method is Strugar's continuous distance-dependent level of detail (2009), with one change: distance is
//! measured on the map and combined with the camera's clearance, so it does not depend on any chunk's heights.

use std::rc::Rc;

use glam::{DVec3, Vec3};

use super::{Cache, Chunk, ChunkKey, Contents, LodView};

/// The level of the largest chunks, which are 65 km wide.
pub const ROOT_LEVEL: u8 = 10;

/// Metres by which finer levels may rise above a mesh, or sink below it.
const HEADROOM: f64 = 48.0;
/// The [`LodView::range`] kept behind the camera, so that turning round shows coarse terrain at once.
const SURROUND_RANGE: f64 = 0.6;
/// Chunks more urgent than this make up the coarse terrain that a first picture waits for.
const COARSE_URGENCY: f32 = 0.3;
/// Shadows that are a level coarser are as bad as those of a sun that is this far off, in radians.
const LEVEL_AS_ANGLE: f32 = 0.025;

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
    pub chunk: Rc<Chunk<T>>,
    /// The chunk that it morphs into. A root names itself.
    pub parent: Rc<Chunk<T>>,
    /// While the sun has moved on, an ancestor with newer shadows, and how far they replace the chunk's own.
    pub relit: Option<(Rc<Chunk<T>>, f32)>,
    /// One bit for each [quadrant](ChunkKey::child) that is in view and that no child draws.
    pub quadrants: u8,
    /// Whether it has a river or a lake, or may reach down to the sea however it is morphed.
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
    /// Every chunk that the view needs, resident or not.
    pub needed: Vec<ChunkKey>,
    /// The highest that the drawn ground gets near the camera, where it is coarser than it should be.
    pub ceiling: Option<f64>,
    /// Missing chunks whose parents stand in for them.
    gaps: Vec<ChunkKey>,
}

/// What a chunk hands down to its children.
struct Ancestry<'a, T> {
    /// The nearest resident ancestor.
    nearest: Option<&'a Rc<Chunk<T>>>,
    /// The ancestor with the best shadows, and how bad they are.
    best_lit: Option<(&'a Rc<Chunk<T>>, f32)>,
    /// The parent's place among the draws. It has one only if every ancestor is resident.
    draw: Option<usize>,
}

impl<T> Draw<T> {
    /// All of a chunk, in its own shape and with no skirt.
    pub fn whole(chunk: &Rc<Chunk<T>>) -> Self {
        let (chunk, parent) = (chunk.clone(), chunk.clone());
        Self { chunk, parent, relit: None, quadrants: 0b1111, is_wet: false, fade: 0.0, skirt: 0.0 }
    }

    /// Whether any of what is drawn has begun to take its parent's shape.
    pub fn is_morphed(&self, view: &LodView) -> bool {
        let (key, eye) = (self.chunk.key, view.frustum.position);
        let furthest = |quadrant: u8| {
            let gap = |axis: usize, at: f64| {
                (key.origin()[axis] + key.size() * (0.25 + f64::from(quadrant >> axis & 1) / 2.0) - at).abs()
            };
            DVec3::new(gap(0, eye.x) + key.size() / 4.0, view.clearance, gap(1, eye.z) + key.size() / 4.0).length()
        };
        let mut drawn = (0..4).filter(|quadrant| self.quadrants >> quadrant & 1 == 1);
        self.fade > 0.0 || drawn.any(|quadrant| furthest(quadrant) > view.morph_start() * view.range * key.size())
    }

    /// The chunk's props from the first quadrant that is drawn to the last.
    pub fn props(&self) -> std::ops::Range<u32> {
        let (first, last) = (self.quadrants.trailing_zeros() as usize, self.quadrants.ilog2() as usize);
        first.checked_sub(1).map_or(0, |before| self.chunk.prop_ends[before])..self.chunk.prop_ends[last]
    }
}

impl<T> Selection<T> {
    /// Walks the quadtree for one view.
    pub fn new(cache: &Cache<T>, view: &LodView) -> Self {
        let (draws, wants, coarse, needed, gaps) = Default::default();
        let mut selection = Self { draws, wants, coarse, needed, ceiling: None, gaps };
        let at = [view.frustum.position.x, view.frustum.position.z];
        // The margin has the next roots resident before they come into view.
        let radius = view.view_distance() + 4000.0;
        ChunkKey::walk(ROOT_LEVEL, at, radius, &mut |key, above| selection.visit(cache, view, key, above));
        selection.draws.retain(|draw| draw.quadrants != 0);
        selection.draws.sort_by_key(|draw| draw.chunk.key.level);
        let fading = selection.draws.iter().filter(|draw| draw.fade > 0.0).map(|draw| draw.chunk.key);
        let misfits: Vec<_> = fading.chain(selection.gaps.iter().copied()).collect();
        for Draw { chunk, skirt, .. } in &mut selection.draws {
            let depth = |misfit: &ChunkKey| misfit.size() / if misfit.level > chunk.key.level + 1 { 8.0 } else { 20.0 };
            let beside = misfits.iter().filter(|misfit| misfit.touches(chunk.key));
            *skirt = beside.fold(*skirt, |skirt, misfit| skirt.max(depth(misfit) as f32));
        }
        selection
    }

    /// Whether the draws leave no hole that waiting would fill.
    pub fn is_covered(&self) -> bool {
        self.coarse.iter().all(|want| want.key.level < ROOT_LEVEL)
    }

    /// Whether a chunk in view is missing or has failed.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// Whether the draws show the relief of the whole view, if coarsely.
    pub fn is_recognisable(&self) -> bool {
        self.coarse.is_empty()
    }

    /// Whether everything in view has its final shape and light. That goes by the ground behind the camera too, where
    /// it is near enough to cast a shadow or for the eye to adapt to.
    pub fn is_complete(&self) -> bool {
        self.wants.iter().all(|want| !want.visible && want.key.level > Contents::LIGHT_LEVEL)
            && self.draws.iter().all(|draw| draw.fade == 0.0)
    }

    fn visit<'a>(
        &mut self,
        cache: &'a Cache<T>,
        view: &LodView,
        key: ChunkKey,
        above: Option<&Ancestry<'a, T>>,
    ) -> Option<Ancestry<'a, T>> {
        let (nearest, parent_draw) = above.map_or((None, None), |above| (above.nearest, above.draw));
        let guess = nearest.map_or(view.heights, |above| {
            let ([low, high], slack) = (above.relief.range(above.key, key), HEADROOM + above.key.spacing());
            [low - slack, high + slack]
        });
        let (distance, visible) = (view.distance(key), view.sees(key, guess));
        let is_needed = above.is_none()
            || distance < key.size() * if visible { view.range } else { SURROUND_RANGE.min(view.range) };
        let resident = if is_needed { cache.get(key) } else { None };
        let own = resident.and_then(|resident| resident.chunk.as_ref());
        if let Some(parent) = parent_draw.filter(|_| !visible || own.is_some()) {
            self.draws[parent].quadrants &= !(1 << key.quadrant());
        }
        if !is_needed {
            return None;
        }

        self.needed.push(key);
        // The constant keeps the finest levels, which all hold the camera, from coming before the horizon.
        let want = Want { key, urgency: ((distance + 150.0) / key.size()) as f32, visible };
        self.wants.extend(resident.is_none_or(|resident| resident.stale).then_some(want));
        if resident.is_none() && visible && (want.urgency <= COARSE_URGENCY || above.is_none()) {
            self.coarse.push(want);
        }
        let is_rooted = above.is_none() || parent_draw.is_some();
        if is_rooted && own.is_none() {
            self.gaps.extend(visible.then_some(key));
            let underfoot = ChunkKey::containing(0, view.frustum.position.x, view.frustum.position.z);
            if key == ChunkKey::containing(key.level, view.frustum.position.x, view.frustum.position.z) {
                self.ceiling = nearest.map(|above| above.relief.range(above.key, underfoot)[1]);
            }
        }

        let error = |chunk: &Chunk<T>| Vec3::from(chunk.contents.sun).distance(view.sun.into());
        let own_lit = own.map(|own| (own, error(own) + f32::from(key.level) * LEVEL_AS_ANGLE));
        let better = above.and_then(|above| above.best_lit).filter(|best| own_lit.is_none_or(|own| best.1 < own.1));
        let relit = better.zip(own_lit).map(|(best, own)| (best.0.clone(), ((own.1 - best.1) * 20.0).min(1.0)));

        let draw = own.filter(|_| is_rooted).map(|own| {
            let parent = nearest.unwrap_or(own);
            let lowest = own.relief.range(key, key)[0].min(parent.relief.range(parent.key, key)[0]);
            self.draws.push(Draw {
                chunk: own.clone(),
                parent: parent.clone(),
                relit,
                quadrants: match (visible, key.level) {
                    (false, _) => 0,
                    // At other levels the children clear their own bits.
                    (true, 0) => view.quadrants_seen(key, guess),
                    (true, _) => 0b1111,
                },
                is_wet: own.relief.has_inland_water || view.sea_level.is_some_and(|level| lowest < level + 1.0),
                fade: resident.filter(|_| view.fades).map_or(0.0, |resident| resident.fade),
                // Levels meet exactly, but for rounding. A software renderer shades all of a skirt, however hidden.
                skirt: key.size() as f32 / 400.0,
            });
            self.draws.len() - 1
        });
        // Nothing under a chunk that failed could be drawn.
        (own.is_some() || resident.is_none()).then_some(Ancestry {
            nearest: own.or(nearest),
            best_lit: better.or(own_lit),
            draw,
        })
    }
}
