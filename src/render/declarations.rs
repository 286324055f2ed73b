//! The GLSL that every shader starts with: the uniforms, and the constants that it shares with Rust.

use std::fmt::Write;

use glam::Vec2;

use super::clouds::CLOUD_BANDS;
use super::objects::Sampler;
use super::props::CARDS_IN_INSTANCE;
use super::sky::SKY_CELLS;
use super::terrain::REGION_STEPS;
use super::uniforms::{CHUNK_ROWS, ChunkUniforms, FrameUniforms, UPWIND};
use crate::assets::flora::{ATLAS_HEIGHT, ATLAS_WIDTH, ELEVATIONS, IMPOSTOR_HEIGHT, IMPOSTOR_WIDTH, Spray};
use crate::assets::{Daylight, GroundDetails};
use crate::stream::layout::*;
use crate::stream::{CELLS, Growth};
use crate::terrain::products::PropRecord;
use crate::terrain::{Form, camel_case};
use crate::viewer::DrawMode;

pub fn declarations() -> String {
    let mut glsl = String::from("precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n");
    let mut line = |line: std::fmt::Arguments| writeln!(glsl, "{line}").expect("a string takes any text");
    line(format_args!("layout(std140) uniform Frame {{"));
    for &(name, _, len) in FrameUniforms::FIELDS {
        line(format_args!("{} {};", ["float", "vec2", "vec3"][len - 1], camel_case(name)));
    }
    line(format_args!("}};\nuniform vec4 {CHUNK_ROWS}[{}];", size_of::<ChunkUniforms>() / 16));
    for &(name, offset, len) in ChunkUniforms::FIELDS {
        let parts = &"xyzw"[offset % 4..][..len];
        line(format_args!("#define {} {CHUNK_ROWS}[{}].{parts}", camel_case(name), offset / 4));
    }
    Sampler::DECLARED.iter().for_each(|(kind, name)| line(format_args!("uniform highp sampler{kind} {name};")));
    whole_numbers().iter().for_each(|(name, value)| line(format_args!("#define {name} {value}")));

    let forms = Form::ALL.map(|form| vector(&[form.crown_base, form.crown_radius, form.taper, form.trunk_radius]));
    line(format_args!("const vec4 FORMS[{}] = vec4[]({});", forms.len(), forms.join(",")));
    line(format_args!("const vec2 DOWNWIND = -{};", vector(&UPWIND.to_array())));
    for (name, spray) in [("FERN", Spray::Fern), ("FLOWERS", Spray::Flowers), ("LEAVES", Spray::Leaves)] {
        line(format_args!(
            "const vec4 SPRAY_{name} = {};",
            vector([Vec2::ZERO, Vec2::ONE].map(|corner| spray.uv(corner)).as_flattened())
        ));
    }
    glsl
}

fn whole_numbers() -> Vec<(String, usize)> {
    macro_rules! named { ($($constant:ident),*) => { [$((stringify!($constant), $constant as usize)),*] } }
    let chunks = named![CELLS, TEXELS, VERTICES, RECORD_ROW, RECORDS_IN_ROW, HEIGHT_STEPS, FIRST_COLOR, CLOSE_PICTURES];
    let props = named![FIRST_PROP, PROP_RECORDS, TALLEST_PROP, CARDS_IN_INSTANCE];
    let atlas = named![ATLAS_WIDTH, ATLAS_HEIGHT, IMPOSTOR_WIDTH, IMPOSTOR_HEIGHT, ELEVATIONS];
    let grids = named![REGION_STEPS, CLOUD_BANDS, SKY_CELLS];
    let sizes = [("SKY_COLUMNS", Daylight::SIZE[0]), ("SKY_ROWS", Daylight::SIZE[1]), ("VARIANTS", Form::VARIANTS)];
    let details: Vec<_> = GroundDetails::LAYERS.iter().map(|detail| detail.name()).zip(0..).collect();
    let groups: [(&str, &[_]); 5] = [
        ("", &[&chunks[..], &props, &atlas, &grids, &sizes].concat()),
        ("GROWTH_", &[("FERNS", Growth::Ferns as usize)]),
        ("MODE_", &DrawMode::NAMED.map(|(name, mode)| (name, mode as usize))),
        ("KIND_", &PropRecord::KINDS.map(|kind| (kind.name(), kind as usize))),
        ("DETAIL_", &details),
    ];
    let named = groups.into_iter().flat_map(|(prefix, group)| {
        group.iter().map(move |&(name, value)| (prefix.to_owned() + &name.to_ascii_uppercase(), value))
    });
    named.collect()
}

/// In millionths, since writing floats would add much to the download.
fn vector(parts: &[f32]) -> String {
    let parts: Vec<_> = parts.iter().map(|part| ((part * 1e6) as i32).to_string()).collect();
    format!("vec{}({})/1e6", parts.len(), parts.join(","))
}
