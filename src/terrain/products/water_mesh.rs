//! The surface of the sea, the lakes and the rivers, as triangles.

use super::channels::cell_triangles;
use super::{Region, RequestError};
use crate::terrain::World;

/// The water over a region. Its vertices are those of the ground's mesh, and only the cells with water have triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaterMesh {
    /// `x` and `z` are relative to the region's north-west sample. At a shore, `y` carries the level under the ground.
    pub positions: Vec<[f32; 3]>,
    /// Metres a second, east and south.
    pub flow: Vec<[f32; 2]>,
    /// Three for each triangle, counter-clockwise from above.
    pub indices: Vec<u32>,
}

impl World {
    /// The water's surface over `region`, which is empty if that is dry. A river that is narrower than the spacing
    /// shows only in places.
    pub fn water_mesh(&self, region: &Region) -> Result<WaterMesh, RequestError> {
        region.check_for_mesh()?;
        let (cols, mut heights) = (region.cols(), vec![0.0; region.cols() * region.rows()]);
        let mut water = vec![[0.0; 3]; heights.len()];
        self.fill_water(region, &mut heights, &mut water);
        let place = |index: usize| (index as f64 * region.spacing()) as f32;
        let vertex = |at: usize| [place(at % cols), heights[at] + water[at][0], place(at / cols)];
        let mut mesh = WaterMesh::default();
        for corner in (0..heights.len() - cols).filter(|corner| corner % cols < cols - 1) {
            let corners = [corner, corner + 1, corner + cols, corner + cols + 1];
            let Some(&wet) = corners.iter().find(|&&at| water[at][0] > 0.0) else { continue };
            if mesh.indices.is_empty() {
                mesh.positions = (0..heights.len()).map(vertex).collect();
                mesh.flow = water.iter().map(|&[_, east, south]| [east, south]).collect();
            }
            for at in corners.into_iter().filter(|&at| water[at][0] == 0.0) {
                mesh.positions[at][1] = mesh.positions[at][1].min(mesh.positions[wet][1]);
            }
            mesh.indices.extend(cell_triangles(corner, cols));
        }
        Ok(mesh)
    }

    /// Writes the heights of `region`, and the depth and the flow of the water over each, which are 0 on dry ground.
    pub(super) fn fill_water(&self, region: &Region, heights: &mut [f32], water: &mut [[f32; 3]]) {
        let near = self.heights_and_water(&region.grid(), region.first, 0.0, heights);
        let mut write = |at: usize, sample| {
            water[at] =
                self.water_over(heights[at], sample).map_or([0.0; 3], |over| [over.depth, over.flow[0], over.flow[1]]);
        };
        (0..heights.len()).for_each(|at| write(at, None));
        near.iter().for_each(|(at, sample)| write(*at, Some(sample)));
    }
}
