//! GL objects that delete themselves.

use std::ops::{Deref, Range};

use js_sys::{Float32Array, Object, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{WebGlBuffer, WebGlSync, WebGlTexture, WebGlVertexArrayObject};

use super::Gl;

/// A GL object and the call that deletes it. A lost context hands out null, which every GL call accepts.
pub struct Owned<T: JsCast> {
    pub gl: Gl,
    object: T,
    delete: fn(&Gl, Option<&T>),
}

impl<T: JsCast> Owned<T> {
    pub fn new(gl: &Gl, object: Option<T>, delete: fn(&Gl, Option<&T>)) -> Self {
        Self { gl: gl.clone(), object: object.unwrap_or_else(|| JsValue::NULL.unchecked_into()), delete }
    }
}

impl<T: JsCast> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: JsCast> Drop for Owned<T> {
    fn drop(&mut self) {
        (self.delete)(&self.gl, Some(&self.object));
    }
}

pub type Buffer = Owned<WebGlBuffer>;
pub type Texture = Owned<WebGlTexture>;
pub type Fence = Owned<WebGlSync>;

impl Buffer {
    /// Leaves the buffer bound to `target`.
    pub fn filled(gl: &Gl, target: u32, bytes: &[u8], usage: u32) -> Self {
        let buffer = Self::new(gl, gl.create_buffer(), Gl::delete_buffer);
        gl.bind_buffer(target, Some(&buffer));
        gl.buffer_data_with_u8_array(target, bytes, usage);
        buffer
    }
}

/// Triangles, whose vertices start at attribute 0. A draw without that attribute is slow on macOS.
pub struct Geometry {
    array: Owned<WebGlVertexArrayObject>,
    /// Vertices, indices and instances.
    buffers: [Buffer; 3],
}

impl Geometry {
    /// Each vertex is four bytes.
    pub fn new(gl: &Gl, vertices: &[[u8; 4]], indices: &[u16]) -> Self {
        let geometry = Self::filled(gl, vertices.as_flattened(), bytemuck::cast_slice(indices));
        gl.enable_vertex_attrib_array(0);
        gl.vertex_attrib_pointer_with_i32(0, 4, Gl::UNSIGNED_BYTE, false, 0, 0);
        geometry
    }

    /// Each vertex is a `V`, which is rows of four floats.
    pub fn of_rows<V>(gl: &Gl, vertices: &[u8], indices: &[u8]) -> Self {
        let geometry = Self::filled(gl, vertices, indices);
        point_at_rows(gl, 0, size_of::<V>(), 0);
        geometry
    }

    /// Leaves the vertex array and the vertices bound.
    fn filled(gl: &Gl, vertices: &[u8], indices: &[u8]) -> Self {
        let array = Owned::new(gl, gl.create_vertex_array(), Gl::delete_vertex_array);
        gl.bind_vertex_array(Some(&array));
        let instances = Buffer::filled(gl, Gl::ARRAY_BUFFER, &[], Gl::STREAM_DRAW);
        let [vertices, indices] = [(Gl::ARRAY_BUFFER, vertices), (Gl::ELEMENT_ARRAY_BUFFER, indices)]
            .map(|(target, bytes)| Buffer::filled(gl, target, bytes, Gl::STATIC_DRAW));
        Self { array, buffers: [vertices, indices, instances] }
    }

    /// `count` grids of cells. A vertex holds its column, its row and its grid's index.
    pub fn grids(gl: &Gl, count: u8, [columns, rows]: [u8; 2]) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        (0..count)
            .for_each(|index| grid(&mut vertices, &mut indices, columns, rows, &|column, row| [column, row, index, 0]));
        Self::new(gl, &vertices, &indices)
    }

    /// Gives each instance an `I`, which is rows of four floats, from attribute `first` on. It must be newly made.
    pub fn with_instances<I>(self, first: u32) -> Self {
        self.array.gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.buffers[2]));
        point_at_rows(&self.array.gl, first, size_of::<I>(), 1);
        self
    }

    /// [`draw`](Self::draw) for each of `instances`.
    pub fn draw_each<I: bytemuck::Pod>(&self, triangles: Range<u32>, instances: &[I]) -> u32 {
        self.array.gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.buffers[2]));
        self.array.gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, bytemuck::cast_slice(instances), Gl::STREAM_DRAW);
        self.draw(triangles, instances.len() as u32)
    }

    /// Draws a range of its triangles, and returns how many that makes in all instances.
    pub fn draw(&self, triangles: Range<u32>, instances: u32) -> u32 {
        let (gl, count) = (&self.array.gl, triangles.len() as u32);
        gl.bind_vertex_array(Some(&self.array));
        let (indices, offset) = (count as i32 * 3, triangles.start as i32 * 6);
        gl.draw_elements_instanced_with_i32(Gl::TRIANGLES, indices, Gl::UNSIGNED_SHORT, offset, instances as i32);
        count * instances
    }
}

fn point_at_rows(gl: &Gl, first: u32, stride: usize, divisor: u32) {
    for row in 0..stride as u32 / 16 {
        gl.enable_vertex_attrib_array(first + row);
        gl.vertex_attrib_pointer_with_i32(first + row, 4, Gl::FLOAT, false, stride as i32, row as i32 * 16);
        gl.vertex_attrib_divisor(first + row, divisor);
    }
}

/// Adds a grid whose front is seen with columns running right and rows down. Cells split from top right to bottom left.
pub fn grid(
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

/// The shaders' samplers. Each has the texture unit of its number.
#[derive(Clone, Copy)]
pub enum Sampler {
    Own,
    Parent,
    Relit,
    Noise,
    Sky,
    Flora,
    Reflection,
    Regions,
    Scene,
    Shadow,
    Details,
    Billows,
}

impl Sampler {
    /// The type and the name of each.
    pub const DECLARED: [(&str, &str); 12] = [
        ("2D", "chunkTexture"),
        ("2D", "parentTexture"),
        ("2D", "relitTexture"),
        ("2D", "noiseTexture"),
        ("2D", "skyTable"),
        ("2D", "floraAtlas"),
        ("2D", "reflectionMap"),
        ("2D", "regionColors"),
        ("2D", "source"),
        ("2DShadow", "shadowMap"),
        ("2DArray", "groundDetails"),
        ("3D", "cloudNoise"),
    ];

    fn target(self) -> u32 {
        match self {
            Self::Details => Gl::TEXTURE_2D_ARRAY,
            Self::Billows => Gl::TEXTURE_3D,
            _ => Gl::TEXTURE_2D,
        }
    }
}

impl Texture {
    /// Filtered linearly, and left bound to [`Sampler::Own`].
    pub fn blank(gl: &Gl, format: u32, [width, height]: [u32; 2], levels: u32) -> Self {
        let texture = Self::new(gl, gl.create_texture(), Gl::delete_texture);
        texture.bind(Sampler::Own);
        gl.tex_storage_2d(Gl::TEXTURE_2D, levels as i32, format, width as i32, height as i32);
        gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR as i32);
        texture
    }

    /// The same, with RGBA `pixels` in its first level.
    pub fn upload(gl: &Gl, width: usize, pixels: &Uint8Array, levels: u32) -> Self {
        let size = [width as u32, pixels.length() / 4 / width as u32];
        let texture = Self::blank(gl, Gl::RGBA8, size, levels);
        fill(gl, size, [Gl::RGBA, Gl::UNSIGNED_BYTE], pixels);
        texture
    }

    /// The same, of RGB floats.
    pub fn upload_floats(gl: &Gl, size: [u32; 2], pixels: &[f32]) -> Self {
        let texture = Self::blank(gl, Gl::RGB16F, size, 1);
        fill(gl, size, [Gl::RGB, Gl::FLOAT], &Float32Array::from(pixels));
        texture
    }

    /// Square layers of bytes with all their levels, left bound to `sampler`. `formats` are the GPU's and the pixels'.
    pub fn upload_layers(
        gl: &Gl,
        sampler: Sampler,
        [side, layers]: [usize; 2],
        formats: [u32; 2],
        pixels: &Uint8Array,
    ) -> Self {
        let (texture, target) = (Self::new(gl, gl.create_texture(), Gl::delete_texture), sampler.target());
        let (side, layers) = (side as i32, layers as i32);
        texture.bind(sampler);
        gl.tex_storage_3d(target, side.ilog2() as i32 + 1, formats[0], side, side, layers);
        reset_unpacking(gl);
        // It throws only at an array of another type.
        _ = gl.tex_sub_image_3d_with_opt_array_buffer_view(
            target,
            0,
            0,
            0,
            0,
            side,
            side,
            layers,
            formats[1],
            Gl::UNSIGNED_BYTE,
            Some(pixels),
        );
        texture.make_levels(sampler);
        texture
    }

    /// Fills the smaller levels from the first, and filters between them.
    pub fn make_levels(&self, sampler: Sampler) {
        self.set(sampler, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR_MIPMAP_LINEAR);
        self.gl.generate_mipmap(sampler.target());
    }

    /// Binds it, and sets one of its parameters.
    pub fn set(&self, sampler: Sampler, name: u32, value: u32) {
        self.bind(sampler);
        self.gl.tex_parameteri(sampler.target(), name, value as i32);
    }

    pub fn bind(&self, sampler: Sampler) {
        self.gl.active_texture(Gl::TEXTURE0 + sampler as u32);
        self.gl.bind_texture(sampler.target(), Some(self));
    }
}

/// Writes the first level of the bound texture.
fn fill(gl: &Gl, [width, height]: [u32; 2], [format, kind]: [u32; 2], pixels: &Object) {
    reset_unpacking(gl);
    // It throws only at an array of another type.
    _ = gl.tex_sub_image_2d_with_i32_and_i32_and_u32_and_type_and_opt_array_buffer_view(
        Gl::TEXTURE_2D,
        0,
        0,
        0,
        width as i32,
        height as i32,
        format,
        kind,
        Some(pixels),
    );
}

fn reset_unpacking(gl: &Gl) {
    gl.bind_buffer(Gl::PIXEL_UNPACK_BUFFER, None);
    gl.pixel_storei(Gl::UNPACK_ALIGNMENT, 4);
    let changes = [Gl::UNPACK_FLIP_Y_WEBGL, Gl::UNPACK_PREMULTIPLY_ALPHA_WEBGL];
    let sizes = [Gl::UNPACK_ROW_LENGTH, Gl::UNPACK_IMAGE_HEIGHT];
    let skips = [Gl::UNPACK_SKIP_PIXELS, Gl::UNPACK_SKIP_ROWS, Gl::UNPACK_SKIP_IMAGES];
    changes.into_iter().chain(sizes).chain(skips).for_each(|name| gl.pixel_storei(name, 0));
}

impl Fence {
    /// Marks the end of the commands so far, and sends them on their way.
    pub fn here(gl: &Gl) -> Self {
        let fence = Self::new(gl, gl.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0), Gl::delete_sync);
        gl.flush();
        fence
    }

    pub fn is_passed(&self) -> bool {
        self.gl.is_context_lost()
            || self.gl.get_sync_parameter(self, Gl::SYNC_STATUS).as_f64() == Some(f64::from(Gl::SIGNALED))
    }
}
