//! A prop's mesh, one unit tall, and the parts that it is made of.
//!
//! One mesh serves every distance, by stochastic simplification (Cook and others, 2007): each part has a rank, those
//! above the share that is kept are left out, and the leaves that remain grow to fill the gaps.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Spray;
use crate::assets::random::{Random, bearing};
use crate::runtime::Buffer;
use crate::terrain::Form;

/// Triangles are sorted into this many ranges of rank.
pub const RANKS: usize = 8;

/// A vertex of a [`Model`], as `render/props/model.vert` reads it.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// What its part grows from, and shrinks to.
    pub anchor: [f32; 3],
    /// Its part's, from 0 to 1. With 0 it is always drawn as it is.
    pub rank: f32,
    /// From the anchor.
    pub offset: [f32; 3],
    /// The share of the light that gets this far into the crown.
    pub open: f32,
    /// Of wood and rock. Foliage has that of its clump and the crown, which shades it as one volume.
    pub normal: [f32; 3],
    /// 1 for foliage.
    pub is_leaf: f32,
    /// In the atlas.
    pub uv: [f32; 2],
    /// How far it flutters in the wind.
    pub flex: f32,
    /// The same for all of a part, from 0 to 1.
    pub luck: f32,
}

/// A finished mesh.
#[derive(Serialize, Deserialize)]
pub struct Model {
    /// Of [`Vertex`].
    pub vertices: Buffer,
    /// Of `u16`, by rank.
    pub indices: Buffer,
    /// How many triangles have each range of rank or a lower one.
    pub ends: [u32; RANKS],
}

/// A flat spray of foliage.
pub struct Card {
    pub spray: Spray,
    pub from: Vec3,
    /// From its stalk to its tip.
    pub by: Vec3,
    /// Roughly the side that it shows.
    pub facing: Vec3,
    /// The middle of the clump or bough that it belongs to.
    pub clump: Vec3,
}

pub struct Builder {
    pub form: Form,
    pub random: Random,
    pub vertices: Vec<Vertex>,
    pub triangles: [Vec<[u16; 3]>; RANKS],
}

impl Builder {
    pub fn new(form: Form, random: Random) -> Self {
        Self { form, random, vertices: Vec::new(), triangles: Default::default() }
    }

    /// Adds one part, a grid of cells. `vertex` is given each column and row.
    pub fn sheet(&mut self, rank: f32, [columns, rows]: [usize; 2], vertex: &dyn Fn(usize, usize) -> Vertex) {
        let (triangles, luck) = (&mut self.triangles[(rank * RANKS as f32) as usize % RANKS], self.random.unit());
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.vertices.len() as u16;
                self.vertices.push(Vertex { rank, luck, ..vertex(column, row) });
                if row > 0 && column > 0 {
                    let above = here - columns as u16 - 1;
                    triangles.extend([[above - 1, above, here - 1], [above, here, here - 1]]);
                }
            }
        }
    }

    /// Adds a trunk or a branch through `rings`, each a point and a radius.
    pub fn limb(&mut self, bark: Spray, rings: &[(Vec3, f32)]) {
        let girth = rings[1].1 / self.form.trunk_radius.max(0.02);
        let rank = if girth > 0.3 { 0.0 } else { self.random.between(0.2, 0.99) * (1.0 - girth * 2.5) };
        let (sides, last, form) = ((3.0 + girth * 12.0).min(11.0) as usize, rings.len() - 1, self.form);
        let reference = (rings[last].0 - rings[0].0).normalize().any_orthonormal_vector();
        self.sheet(rank, [sides, last], &|side, ring| {
            let (anchor, radius) = rings[ring];
            let along = (rings[(ring + 1).min(last)].0 - rings[ring.saturating_sub(1)].0).normalize();
            let (across, turn) = (along.cross(reference).normalize(), bearing(side as f32 * 360.0 / sides as f32));
            let normal = across * turn.x + along.cross(across) * turn.y;
            // Roots spread in ridges.
            let flare = (1.0 - anchor.y.max(0.0) * 22.0).max(0.0).powi(2) * (0.3 + (side % sides % 2) as f32 * 0.45);
            Vertex {
                anchor: anchor.into(),
                offset: (normal * radius * (1.0 + flare)).into(),
                open: 0.9 - 0.45 * ((anchor.y - form.crown_base) * 8.0 + 1.0).clamp(0.0, 1.0),
                normal: normal.into(),
                uv: bark.uv(Vec2::new(side as f32 / sides as f32, (ring % 2) as f32)),
                ..Vertex::default()
            }
        });
    }

    pub fn card(&mut self, Card { spray, from, by, facing, clump }: Card) {
        let (form, aside) = (self.form, by.cross(facing).normalize_or_zero() * by.length());
        // The inner ones go first, since they are hidden from afar.
        let inwardness = 1.0 - in_crown(form, from + by * 0.5).1.min(1.0);
        let rank = (1.0 - (1.0 - self.random.unit()).powf(1.2 - inwardness * 0.8)).clamp(0.001, 0.999);
        self.sheet(rank, [1, 1], &|column, row| {
            let offset = by * (row as f32 - 0.5) + aside * (column as f32 - 0.5);
            let (anchor, uv) = (from + by * 0.5, spray.uv(Vec2::new(column as f32, row as f32)));
            Vertex {
                anchor: anchor.into(),
                offset: offset.into(),
                uv,
                flex: row as f32,
                ..foliage(form, anchor + offset, clump)
            }
        });
    }

    pub fn finish(self) -> Model {
        let mut count = 0;
        let ends = self.triangles.each_ref().map(|triangles| {
            count += triangles.len() as u32;
            count
        });
        Model {
            vertices: Buffer::from_slice(&self.vertices),
            indices: Buffer::from_slice(&self.triangles.concat()),
            ends,
        }
    }
}

/// The light on foliage at a point.
pub fn foliage(form: Form, at: Vec3, clump: Vec3) -> Vertex {
    let ((outward, depth), from_clump) = (in_crown(form, at), (at - clump).normalize_or_zero());
    let open = (0.2 + 0.8 * depth.min(1.0).powi(2)) * (0.76 + from_clump.y * 0.36 + outward.y * 0.1);
    let normal = (outward + from_clump * 0.7 + Vec3::Y * 0.15).normalize();
    Vertex { open, normal: normal.into(), is_leaf: 1.0, ..Vertex::default() }
}

/// The way out of the crown from a point, and how far that lies from its middle (0) towards its surface (1).
fn in_crown(form: Form, at: Vec3) -> (Vec3, f32) {
    let half = (1.0 - form.crown_base) / 2.0;
    let place = (at - Vec3::Y * (1.0 - half)) / Vec3::new(form.crown_radius, half, form.crown_radius);
    if form.taper == 0.0 {
        return (place.normalize_or_zero(), place.length());
    }
    let level = place.with_y(0.0);
    ((level.normalize_or_zero() + Vec3::Y * 0.3).normalize(), (level.length() + 0.15) / (0.6 - place.y * 0.45))
}
