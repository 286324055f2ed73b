//! The grid that every chunk is drawn with.

use crate::render::Gl;
use crate::render::objects::{Buffer, VertexArray};

/// Cells across a band. Triangles are listed band by band, so that vertices are reused while they are still cached.
const BAND: u8 = 8;

/// A square grid, with a list of triangles for every set of its quadrants. Each list hangs a skirt from its outline.
pub struct Mesh {
    array: VertexArray,
    _buffers: [Buffer; 2],
    /// Where the indices of each set start. The last entry is their end.
    starts: [i32; 17],
}

impl Mesh {
    pub fn new(gl: &Gl, cells: u8) -> Self {
        let (half, mut vertices) = (cells / 2, Vec::new());
        let quadrants = [0, 1, 2, 3].map(|quadrant| {
            let (west, north) = ((quadrant & 1) * half, (quadrant >> 1) * half);
            let mut body = Vec::new();
            let band = BAND.min(half);
            for start in (west..west + half).step_by(band.into()) {
                grid(&mut vertices, &mut body, band, half, &|column, row| [start + column, north + row, 0, 0]);
            }
            // North, east, south and west, each from left to right as seen from outside.
            let skirts = [0, 1, 2, 3].map(|side| {
                let mut skirt = Vec::new();
                grid(&mut vertices, &mut skirt, half, 1, &|along, down| {
                    let [x, z] = [[half - along, 0], [half, half - along], [along, half], [0, along]][side];
                    [west + x, north + z, down, 0]
                });
                skirt
            });
            (body, skirts)
        });

        let (mut indices, mut starts) = (Vec::<u16>::new(), [0; 17]);
        for set in 0..16 {
            for (quadrant, (body, skirts)) in
                quadrants.iter().enumerate().filter(|(quadrant, _)| set >> quadrant & 1 == 1)
            {
                indices.extend_from_slice(body);
                for (side, skirt) in skirts.iter().enumerate() {
                    let faces_inward = [quadrant >= 2, quadrant & 1 == 0, quadrant < 2, quadrant & 1 == 1][side];
                    let neighbour = quadrant ^ if side & 1 == 0 { 2 } else { 1 };
                    if !faces_inward || set >> neighbour & 1 == 0 {
                        indices.extend_from_slice(skirt);
                    }
                }
            }
            starts[set + 1] = indices.len() as i32;
        }

        let array = VertexArray::bound(gl);
        let buffers = [
            Buffer::filled(gl, Gl::ARRAY_BUFFER, vertices.as_flattened(), Gl::STATIC_DRAW),
            Buffer::filled(gl, Gl::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices), Gl::STATIC_DRAW),
        ];
        gl.enable_vertex_attrib_array(0);
        gl.vertex_attrib_pointer_with_i32(0, 4, Gl::UNSIGNED_BYTE, false, 0, 0);
        Self { array, _buffers: buffers, starts }
    }

    pub fn bind(&self) {
        self.array.gl.bind_vertex_array(Some(&self.array));
    }

    /// Returns the number of triangles.
    pub fn draw(&self, quadrants: u8) -> u32 {
        let (start, end) = (self.starts[usize::from(quadrants)], self.starts[usize::from(quadrants) + 1]);
        self.array.gl.draw_elements_with_i32(Gl::TRIANGLES, end - start, Gl::UNSIGNED_SHORT, start * 2);
        (end - start) as u32 / 3
    }
}

/// Adds a grid whose front is seen with columns running right and rows down. Cells split from top right to bottom left.
fn grid(
    vertices: &mut Vec<[u8; 4]>,
    indices: &mut Vec<u16>,
    columns: u8,
    rows: u8,
    vertex: &dyn Fn(u8, u8) -> [u8; 4],
) {
    for row in 0..=rows {
        for column in 0..=columns {
            let here = vertices.len() as u16;
            vertices.push(vertex(column, row));
            if row > 0 && column > 0 {
                let above = here - u16::from(columns) - 1;
                indices.extend_from_slice(&[above - 1, here - 1, above, above, here - 1, here]);
            }
        }
    }
}
