//! Shader programs, compiled when first wanted.

use web_sys::{WebGlProgram, WebGlUniformLocation};

use super::Gl;
use super::objects::{Owned, Unit};

/// Includes a shader without its comments and indentation, which the first view would otherwise download.
macro_rules! glsl {
    ($path:literal) => {{
        const SOURCE: &str = include_str!($path);
        const STRIPPED: ([u8; SOURCE.len()], usize) = $crate::render::program::strip(SOURCE.as_bytes());
        const BYTES: [u8; STRIPPED.1] = *STRIPPED.0.first_chunk().unwrap();
        const TEXT: &str = match std::str::from_utf8(&BYTES) {
            Ok(text) => text,
            Err(_) => panic!("shaders are ASCII"),
        };
        TEXT
    }};
}
pub(super) use glsl;

/// Drops `//` comments and the white space that neither separates two words nor ends a `#` line.
/// Returns the text and its length.
pub const fn strip<const N: usize>(source: &[u8]) -> ([u8; N], usize) {
    let (mut text, mut length, mut at) = ([0u8; N], 0, 0);
    let (mut in_comment, mut in_directive, mut after_space) = (false, false, false);
    while at < N {
        let byte = source[at];
        at += 1;
        in_comment = byte != b'\n' && (in_comment || byte == b'/' && at < N && source[at] == b'/');
        let ends_directive = in_directive && byte == b'\n';
        if !ends_directive && (in_comment || byte.is_ascii_whitespace()) {
            after_space = true;
            continue;
        }
        let joins_words = length > 0 && text[length - 1].is_ascii_alphanumeric() && byte.is_ascii_alphanumeric();
        if after_space && (joins_words || byte == b'#') {
            text[length] = if byte == b'#' { b'\n' } else { b' ' };
            length += 1;
        }
        in_directive = byte == b'#' || in_directive && !ends_directive;
        after_space = false;
        text[length] = byte;
        length += 1;
    }
    (text, length)
}

/// What a program is made of. Both stages start with `frame.glsl`, then `shared`.
pub struct Source {
    pub shared: &'static str,
    pub vertex: &'static str,
    pub fragment: &'static str,
}

/// The `#define`s that a program is compiled with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Variant {
    pub rich: bool,
    pub facets: bool,
    pub plain: bool,
    pub near: bool,
}

pub struct Program {
    program: Owned<WebGlProgram>,
    /// The `chunk` array, in the programs that read a chunk.
    pub chunk: Option<WebGlUniformLocation>,
}

impl Program {
    /// Fails with the driver's log.
    pub fn new(gl: &Gl, source: &Source, variant: Variant) -> Result<Self, String> {
        let program = Owned::new(gl, gl.create_program(), Gl::delete_program);
        let mut head = String::from("#version 300 es\n");
        let Variant { rich, facets, plain, near } = variant;
        for (is_on, name) in [(rich, "RICH"), (facets, "FACETS"), (plain, "PLAIN"), (near, "NEAR")] {
            if is_on {
                head += &["#define ", name, "\n"].concat();
            }
        }
        let shaders =
            [(Gl::VERTEX_SHADER, source.vertex), (Gl::FRAGMENT_SHADER, source.fragment)].map(|(kind, body)| {
                let shader = Owned::new(gl, gl.create_shader(kind), Gl::delete_shader);
                gl.shader_source(&shader, &[head.as_str(), glsl!("frame.glsl"), source.shared, body].concat());
                gl.compile_shader(&shader);
                gl.attach_shader(&program, &shader);
                shader
            });
        gl.link_program(&program);
        if gl.get_program_parameter(&program, Gl::LINK_STATUS).is_falsy() && !gl.is_context_lost() {
            let logs = shaders.iter().map(|shader| gl.get_shader_info_log(shader));
            return Err(logs.chain([gl.get_program_info_log(&program)]).flatten().collect());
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
