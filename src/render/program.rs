//! Shader programs, compiled when first wanted.

use web_sys::{WebGlProgram, WebGlShader, WebGlUniformLocation};

use super::Gl;
use super::objects::{Owned, Unit};

/// Includes a shader, as `build.rs` has shrunk it.
macro_rules! glsl {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
pub(super) use glsl;

/// What a program is made of, after `frame.glsl`.
pub struct Source {
    pub vertex: [&'static str; 2],
    pub fragment: [&'static str; 3],
}

/// The `#define`s that a program is compiled with, one bit each.
pub type Variant = u8;
pub const RICH: Variant = 1;
pub const FACETS: Variant = 2;
pub const PLAIN: Variant = 4;
pub const NEAR: Variant = 8;
pub const SEA: Variant = 16;
const DEFINES: [&str; 5] = ["#define RICH\n", "#define FACETS\n", "#define PLAIN\n", "#define NEAR\n", "#define SEA\n"];

pub struct Program {
    program: Owned<WebGlProgram>,
    /// The `chunk` array, in the programs that read a chunk.
    pub chunk: Option<WebGlUniformLocation>,
}

impl Program {
    /// Fails with the driver's log.
    pub fn new(gl: &Gl, source: &Source, variant: Variant) -> Result<Self, String> {
        let program = Owned::new(gl, gl.create_program(), Gl::delete_program);
        let shaders = [
            attach(&program, Gl::VERTEX_SHADER, variant, &source.vertex),
            attach(&program, Gl::FRAGMENT_SHADER, variant, &source.fragment),
        ];
        gl.link_program(&program);
        if gl.get_program_parameter(&program, Gl::LINK_STATUS).is_falsy() && !gl.is_context_lost() {
            return Err(log(&program, &shaders));
        }
        gl.use_program(Some(&program));
        for (unit, name) in Unit::NAMES.iter().enumerate() {
            gl.uniform1i(gl.get_uniform_location(&program, name).as_ref(), unit as i32);
        }
        Ok(Self { chunk: gl.get_uniform_location(&program, "chunk"), program })
    }

    pub fn bind(&self) {
        self.program.gl.use_program(Some(&self.program));
    }
}

#[inline(never)]
fn attach(program: &Owned<WebGlProgram>, kind: u32, variant: Variant, parts: &[&str]) -> Owned<WebGlShader> {
    let (gl, mut text) = (&program.gl, String::from("#version 300 es\n"));
    for (bit, define) in DEFINES.iter().enumerate() {
        text += if variant >> bit & 1 == 1 { define } else { "" };
    }
    text += glsl!("frame.glsl");
    parts.iter().for_each(|part| text += part);
    let shader = Owned::new(gl, gl.create_shader(kind), Gl::delete_shader);
    gl.shader_source(&shader, &text);
    gl.compile_shader(&shader);
    gl.attach_shader(program, &shader);
    shader
}

#[cold]
#[inline(never)]
fn log(program: &Owned<WebGlProgram>, shaders: &[Owned<WebGlShader>]) -> String {
    let logs = shaders.iter().map(|shader| program.gl.get_shader_info_log(shader));
    logs.chain([program.gl.get_program_info_log(program)]).flatten().collect()
}
