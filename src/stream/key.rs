//! The address of a chunk in the quadtree.

use serde::{Deserialize, Serialize};

/// Mesh cells along a chunk's side. Level 0 has one to the metre.
pub const CELLS: usize = 64;

/// A square of the world: `CELLS` metres wide at level 0, and twice as wide at each level above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkKey {
    /// 0 is the finest.
    pub level: u8,
    /// Chunks east of the origin.
    pub x: i32,
    /// Chunks south of the origin.
    pub z: i32,
}

impl ChunkKey {
    /// The chunk of `level` that holds a point.
    pub fn containing(level: u8, x: f64, z: f64) -> Self {
        let size = Self { level, x: 0, z: 0 }.size();
        Self { level, x: (x / size).floor() as i32, z: (z / size).floor() as i32 }
    }

    /// Walks the quadtree depth first and nearest first, from every chunk of `level` within `radius` metres of a point.
    ///
    /// `visit` gets each chunk and what it returned for the parent, or `None` at the top. It returns `None` to leave
    /// the chunk's children out.
    pub fn walk<S>(level: u8, at: [f64; 2], radius: f64, visit: &mut impl FnMut(Self, Option<&S>) -> Option<S>) {
        let [first, last] = [-radius, radius].map(|by| Self::containing(level, at[0] + by, at[1] + by));
        let mut tops = Vec::new();
        for key in (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| Self { level, x, z })) {
            let distance = key.distance(at[0], at[1]);
            if distance <= radius {
                tops.insert(tops.partition_point(|&(nearer, _)| nearer <= distance), (distance, key));
            }
        }
        tops.into_iter().for_each(|(_, key)| key.descend(at, None, visit));
    }

    fn descend<S>(self, at: [f64; 2], above: Option<&S>, visit: &mut impl FnMut(Self, Option<&S>) -> Option<S>) {
        if let Some(state) = visit(self, above).filter(|_| self.level > 0) {
            let nearest = self.quadrant_towards(at);
            (0..4).for_each(|step| self.child(nearest ^ step).descend(at, Some(&state), visit));
        }
    }

    /// Metres between mesh vertices.
    pub fn spacing(self) -> f64 {
        f64::from(1u32 << self.level)
    }

    /// Metres along a side.
    pub fn size(self) -> f64 {
        self.spacing() * CELLS as f64
    }

    /// The north-west corner, as `[x, z]`.
    pub fn origin(self) -> [f64; 2] {
        [f64::from(self.x) * self.size(), f64::from(self.z) * self.size()]
    }

    /// The chunk one level up that holds this one.
    pub fn parent(self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, z: self.z >> 1 }
    }

    /// One of the four chunks one level down. Bit 0 of `quadrant` means east and bit 1 south.
    /// The level must be above 0.
    pub fn child(self, quadrant: usize) -> Self {
        Self { level: self.level - 1, x: self.x * 2 + (quadrant & 1) as i32, z: self.z * 2 + (quadrant >> 1) as i32 }
    }

    /// Which [`child`](Self::child) of its parent it is.
    pub fn quadrant(self) -> usize {
        (self.x & 1 | (self.z & 1) << 1) as usize
    }

    /// The quadrant that is nearest to a point `[x, z]`.
    pub fn quadrant_towards(self, at: [f64; 2]) -> usize {
        let [x, z] = self.origin().map(|edge| edge + self.size() / 2.0);
        usize::from(at[0] >= x) | usize::from(at[1] >= z) << 1
    }

    /// Metres on the map from a point to the nearest part of the chunk.
    pub fn distance(self, x: f64, z: f64) -> f64 {
        let [west, north] = self.origin();
        let gap = |at: f64, start: f64| (start - at).max(at - start - self.size()).max(0.0);
        let (dx, dz) = (gap(x, west), gap(z, north));
        (dx * dx + dz * dz).sqrt()
    }

    /// Whether the two chunks overlap or share an edge or a corner.
    pub fn touches(self, other: Self) -> bool {
        let (a, b) = (self.origin(), other.origin());
        (0..2).all(|axis| a[axis] <= b[axis] + other.size() && b[axis] <= a[axis] + self.size())
    }
}
