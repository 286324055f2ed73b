//! The grid that every chunk is drawn with.

use crate::render::Gl;
use crate::render::objects::{Geometry, grid};

/// Cells across a band. Triangles are listed band by band, so that vertices are reused while they are still cached.
const BAND: u8 = 8;
/// For each part of each quadrant, the bit of the quadrant that it faces. A skirt between two drawn ones is left out.
const HIDDEN_BY: [usize; 20] = [0, 0, 2, 4, 0, 0, 0, 0, 8, 1, 0, 1, 8, 0, 0, 0, 2, 0, 0, 4];

/// A square grid, with a list of triangles for every set of its quadrants. Each list hangs a skirt from the
/// two sides of its outline that face the camera, so there are four for each set.
pub struct Mesh {
    geometry: Geometry,
    /// Where the triangles of each list start. The last entry is their end.
    starts: [u32; 65],
}

impl Mesh {
    pub fn new(gl: &Gl, cells: u8) -> Self {
        // For each quadrant, its triangles and then its four skirts, with where each part starts.
        let (half, mut vertices, mut parts) = (cells / 2, Vec::new(), Vec::new());
        let (band, mut bounds) = (BAND.min(half), [0; 21]);
        for part in 0..20 {
            let (west, north) = ((part / 5 % 2) * half, part / 10 * half);
            if let Some(side) = (part % 5).checked_sub(1) {
                // North, east, south and west, each from left to right as seen from outside.
                grid(&mut vertices, &mut parts, half, 1, &|along, down| {
                    let [x, z] =
                        [[half - along, 0], [half, half - along], [along, half], [0, along]][usize::from(side)];
                    [west + x, north + z, down, 0]
                });
            } else {
                for start in (0..half / band).map(|index| west + index * band) {
                    grid(&mut vertices, &mut parts, band, half, &|column, row| [start + column, north + row, 0, 0]);
                }
            }
            bounds[usize::from(part) + 1] = parts.len();
        }

        let (mut indices, mut starts) = (Vec::new(), [0; 65]);
        for list in 0..64 {
            let (set, is_east, is_south) = (list % 16, list & 16 != 0, list & 32 != 0);
            let faces_camera = [true, !is_south, is_east, is_south, !is_east];
            for part in 0..20 {
                if set >> (part / 5) & 1 == 1 && set & HIDDEN_BY[part] == 0 && faces_camera[part % 5] {
                    indices.extend_from_slice(&parts[bounds[part]..bounds[part + 1]]);
                }
            }
            starts[list + 1] = indices.len() as u32 / 3;
        }
        Self { geometry: Geometry::new(gl, &vertices, &indices), starts }
    }

    /// `viewed_from` is the quadrant on the camera's side. Returns the number of triangles.
    pub fn draw(&self, quadrants: u8, viewed_from: usize) -> u32 {
        let list = usize::from(quadrants) + viewed_from * 16;
        self.geometry.draw(self.starts[list]..self.starts[list + 1], 1)
    }
}
