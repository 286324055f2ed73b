//! Shader programs, which link while the page goes on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use web_sys::{WebGlProgram, WebGlShader, WebGlUniformLocation};

use super::declarations::declarations;
use super::objects::{Fence, Owned, Sampler};
use super::{Gl, uniforms};
use crate::terrain::Style;

/// Of `KHR_parallel_shader_compile`.
const COMPLETION_STATUS: u32 = 0x91b1;

/// What a program is made of, after the declarations that all share.
pub struct Source {
    pub name: &'static str,
    pub vertex: &'static [&'static str],
    pub fragment: &'static [&'static str],
}

/// A `#define`.
#[derive(Clone, Copy)]
pub enum Define {
    /// The target holds linear light. Otherwise each shader does its own tone mapping.
    Hdr,
    Rich,
    Facets,
    Plain,
    Near,
    Water,
    /// It draws into the shadow map.
    Shadow,
    Night,
    /// The chunk has its own shape all over, and need not read its parent.
    Unmorphed,
}

const DEFINES: [&str; 9] = ["HDR", "RICH", "FACETS", "PLAIN", "NEAR", "WATER", "SHADOW", "NIGHT", "UNMORPHED"];

/// A source, and one bit for each [`Define`] that it is compiled with.
#[derive(Clone, Copy)]
pub struct Variant(&'static Source, u16);

impl Variant {
    pub fn of(source: &'static Source) -> Self {
        Self(source, 0)
    }

    pub fn with(self, define: Define, is_defined: bool) -> Self {
        Self(self.0, self.1 | u16::from(is_defined) << define as u8)
    }

    pub fn styled(self, style: Style) -> Self {
        self.with(Define::Facets, style == Style::LowPoly).with(Define::Plain, style == Style::Flat)
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) && self.1 == other.1
    }
}

pub struct Program {
    program: Owned<WebGlProgram>,
    /// Where [`uniforms::ChunkUniforms`] go, in the programs that read a chunk.
    pub chunk: Option<WebGlUniformLocation>,
}

/// A program, or the driver's log.
type Linked = Result<Rc<Program>, String>;

struct Linking {
    variant: Variant,
    program: Owned<WebGlProgram>,
    shaders: [Owned<WebGlShader>; 2],
    /// Without the extension, this tells when the driver has got past the link.
    fence: Option<Fence>,
}

/// Every program that has been asked for.
pub struct Programs {
    gl: Gl,
    is_parallel: bool,
    declarations: String,
    linking: RefCell<Vec<Linking>>,
    linked: RefCell<Vec<(Variant, Linked)>>,
    bound: Cell<Option<Variant>>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        let is_parallel = gl.get_extension("KHR_parallel_shader_compile").is_ok_and(|found| found.is_some());
        let (linking, linked, bound) = Default::default();
        Self { gl: gl.clone(), is_parallel, declarations: declarations(), linking, linked, bound }
    }

    /// Says whether a program is ready, and starts to link it if it is new. It fails with the driver's log.
    /// A request that `is_ahead` of need gives way to any other.
    pub fn request(&self, variant: Variant, is_ahead: bool) -> Result<bool, String> {
        if let Some(linked) = self.find(variant) {
            return linked.map(|_| true);
        }
        if !self.linking.borrow().iter().any(|linking| is_ahead || linking.variant == variant) {
            self.linking.borrow_mut().push(self.start(variant));
        }
        Ok(false)
    }

    /// Takes up the programs once all have linked: asking about one would wait for the others.
    pub fn poll(&self) {
        let is_done = |Linking { program, fence, .. }: &Linking| match fence {
            Some(fence) => fence.is_passed(),
            None => self.gl.get_program_parameter(program, COMPLETION_STATUS).is_truthy(),
        };
        if self.linking.borrow().iter().all(is_done) && !self.gl.is_context_lost() {
            let finish = |linking: Linking| (linking.variant, self.finish(linking).map(Rc::new));
            self.linked.borrow_mut().extend(self.linking.take().into_iter().map(finish));
        }
    }

    pub fn bind(&self, variant: Variant) -> Rc<Program> {
        let program = self.find(variant).and_then(Result::ok).expect("a pass lists every program that it uses");
        if self.bound.replace(Some(variant)) != Some(variant) {
            self.gl.use_program(Some(&program.program));
        }
        program
    }

    /// Others may have used the context.
    pub fn forget_binding(&self) {
        self.bound.take();
    }

    fn find(&self, variant: Variant) -> Option<Linked> {
        self.linked.borrow().iter().find(|(known, _)| *known == variant).map(|(_, program)| program.clone())
    }

    fn start(&self, variant @ Variant(source, bits): Variant) -> Linking {
        let gl = &self.gl;
        let program = Owned::new(gl, gl.create_program(), Gl::delete_program);
        let defines = DEFINES.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let defines: String = defines.map(|(_, name)| format!("#define {name}\n")).collect();
        let head = format!("#version 300 es\n#define SHADER_NAME {}\n{defines}{}", source.name, self.declarations);
        let stages = [
            (Gl::VERTEX_SHADER, "#define VARYING out\n", source.vertex),
            (Gl::FRAGMENT_SHADER, glsl!("output.glsl"), source.fragment),
        ];
        let shaders = stages.map(|(kind, shared, parts)| {
            let shader = Owned::new(gl, gl.create_shader(kind), Gl::delete_shader);
            gl.shader_source(&shader, &format!("{head}{}{shared}{}", glsl!("frame.glsl"), parts.concat()));
            gl.compile_shader(&shader);
            gl.attach_shader(&program, &shader);
            shader
        });
        gl.link_program(&program);
        gl.flush();
        Linking { variant, program, shaders, fence: (!self.is_parallel).then(|| Fence::here(gl)) }
    }

    fn finish(&self, Linking { variant, program, shaders, .. }: Linking) -> Result<Program, String> {
        let gl = &self.gl;
        if gl.get_program_parameter(&program, Gl::LINK_STATUS).is_falsy() {
            let logs = shaders.iter().map(|shader| gl.get_shader_info_log(shader));
            let log: String = logs.chain([gl.get_program_info_log(&program)]).flatten().collect();
            return Err(format!("The {} shader did not link: {}", variant.0.name, log.trim_end()));
        }
        gl.use_program(Some(&program));
        for (unit, (_, name)) in (0..).zip(Sampler::DECLARED) {
            gl.uniform1i(gl.get_uniform_location(&program, name).as_ref(), unit);
        }
        Ok(Program { chunk: gl.get_uniform_location(&program, uniforms::CHUNK_ROWS), program })
    }
}
