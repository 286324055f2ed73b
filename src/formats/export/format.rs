//! The file formats of an export, and the engines that choose among them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::formats::Error;

/// A kind of file that an export writes.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Format {
    /// Heights as a 16-bit grey PNG.
    Png16,
    /// Heights as bare little-endian 16-bit integers.
    R16,
    /// Heights in metres as bare little-endian 32-bit floats.
    F32,
    /// Heights in metres as a TIFF of 32-bit floats.
    Tiff,
    /// Normals as an RGB PNG: red is east, green north, blue up.
    Normal,
    /// Unlit colours as an sRGB PNG.
    Color,
    /// Material weights as RGBA PNGs, four materials to a file. A sample's weights sum to 255.
    Splat,
    /// Trees and rocks as JSON, or as CSV if the name ends in `.csv`.
    Props,
    /// A binary glTF mesh with normals and colours.
    Glb,
    /// A Wavefront OBJ mesh with colours.
    Obj,
    /// A shaded relief map with its water, as an sRGB PNG.
    Map,
    /// The water's depth in centimetres, as a 16-bit grey PNG.
    Water,
    /// The water's flow as an RGB PNG: red is east and green north, from -8 to 8 m/s, and blue is 255 on water.
    Flow,
    /// Slopes from 0° to 90° as a grey PNG.
    Slope,
    /// Moisture from 0 to 1 as a grey PNG.
    Moisture,
    /// Rivers as GeoJSON lines.
    Rivers,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 16] = {
        use Format::*;
        [Png16, R16, F32, Tiff, Normal, Color, Splat, Props, Glb, Obj, Map, Water, Flow, Slope, Moisture, Rivers]
    };

    /// Those that can go with another, in the order in which they are written.
    pub const MAPS: [Self; 10] = {
        use Format::*;
        [Splat, Props, Color, Normal, Map, Water, Flow, Slope, Moisture, Rivers]
    };

    /// The name that options use.
    pub fn name(self) -> &'static str {
        [
            "png16", "r16", "f32", "tiff", "normal", "color", "splat", "props", "glb", "obj", "map", "water", "flow",
            "slope", "moisture", "rivers",
        ][self as usize]
    }

    /// The file name extensions of this format; the first is the usual one.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Png16 | Self::Normal | Self::Color | Self::Splat => &["png"],
            Self::Map | Self::Water | Self::Flow | Self::Slope | Self::Moisture => &["png"],
            Self::Rivers => &["geojson"],
            Self::R16 => &["r16", "raw"],
            Self::F32 => &["f32", "r32", "raw"],
            Self::Tiff => &["tif", "tiff"],
            Self::Props => &["json", "csv"],
            Self::Glb => &["glb"],
            Self::Obj => &["obj"],
        }
    }

    /// The format that a file name extension most likely means.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.has_extension(extension))
    }

    pub(super) fn has_extension(self, extension: &str) -> bool {
        self.extensions().iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The most samples a side. A larger mesh would pass the 4 GB that a GLB file can hold.
    pub fn max_size(self) -> usize {
        if matches!(self, Self::Glb | Self::Obj) { 4097 } else { 16385 }
    }

    /// Whether samples are stored as fractions of a height range.
    pub(super) fn is_quantised(self) -> bool {
        matches!(self, Self::Png16 | Self::R16)
    }
}

/// A game engine whose terrain importer an export is made for.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Engine {
    /// Unity's Terrain.
    Unity,
    /// Unreal's Landscape.
    Unreal,
    /// Godot with the Terrain3D add-on.
    Godot,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Unity, Self::Unreal, Self::Godot];

    /// The name that options use.
    pub fn name(self) -> &'static str {
        ["unity", "unreal", "godot"][self as usize]
    }
}

/// Reads and writes an enum as its `name`, in any letter case.
macro_rules! named {
    ($type:ident, $what:literal) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    let names = Self::ALL.map(Self::name).join(", ");
                    Error::Invalid(format!("there is no {} \"{text}\"; choose from {names}", $what))
                })
            }
        }

        impl TryFrom<String> for $type {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                text.parse()
            }
        }

        impl From<$type> for &str {
            fn from(value: $type) -> Self {
                value.name()
            }
        }
    };
}

named!(Format, "format");
named!(Engine, "engine");
