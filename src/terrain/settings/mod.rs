//! World settings: one JSON shape, validated in one place for every entry point.

mod ambience;
mod cover;
mod error;
mod expand;
mod image;
#[cfg(target_arch = "wasm32")]
mod js;
mod migrate;
mod presets;
mod reader;
mod references;
mod rivers;
mod scalars;
#[cfg(not(target_arch = "wasm32"))]
mod schema;
mod shape;
mod sidecar;
mod syntax;
mod table;
mod update;
mod value;

use std::ops::Deref;
use std::sync::Arc;

pub use ambience::{Light, Style, Water};
pub use cover::{Biome, Climate, Detail, Material, Mottle, PropKind, Scatter};
pub(crate) use cover::{FRACTIONS, HEIGHTS, SLOPES, TEMPERATURES};
pub use error::{SettingsError, number_text};
#[cfg(feature = "logic")]
pub(crate) use expand::name_index;
pub use image::{ByteOrder, FirstRow, Image, ImageEncoding, ImageUnit, Voids};
pub use presets::PRESETS;
pub use rivers::Rivers;
pub use scalars::{Color, Seed};
#[cfg(not(target_arch = "wasm32"))]
pub use schema::{json_schema, typescript};
use shape::MAX_HEIGHT;
pub use shape::{Blend, Erosion, Falloff, Fractal, Layer, MAX_COORDINATE, Mask, MaskSource, Noise, Terraces, Warp};
#[cfg(all(feature = "view", target_arch = "wasm32"))]
pub(crate) use table::camel_case;
use table::{Kind, Read, number, record, whole};
pub use value::{MAX_SETTINGS_BYTES, Value};

/// The newest version of the settings format.
pub const VERSION: u32 = 2;

/// The most paths in one update.
const MAX_CHANGES: usize = 4096;

record! {
    /// Every setting of a world, typed. [`Settings`] dereferences to it.
    Fields {
        /// The version of the settings format.
        version: u32 = whole(VERSION, 1, VERSION),
        /// Chooses the world: a 32-bit unsigned integer, or any text.
        seed: Seed = Kind::Seed,
        /// The noise layers that make the height, applied in order.
        layers: Vec<Layer> = Kind::List(&Layer::KIND, 32),
        /// Gullies and spurs that run down the slopes of the layers.
        erosion: Erosion = Erosion::KIND,
        /// Reshapes the eroded height: [input, output] points in metres, joined smoothly.
        curve: Vec<[f32; 2]> = Kind::Curve(MAX_HEIGHT),
        /// Cuts the height into steps, after the curve.
        terraces: Terraces = Terraces::KIND,
        /// Multiplies the height, after all layers.
        multiplier: f32 = number(1.0, 0.0, 10_000.0),
        /// Sinks the world all round, leaving one island.
        falloff: Falloff = Falloff::KIND,
        /// Rivers and lakes, and the valleys that they cut into the land.
        rivers: Rivers = Rivers::KIND,
        /// Heightmap files set into the terrain, last of all.
        images: Vec<Image> = Kind::List(&Image::KIND, 16),
        /// The world repeats seamlessly after this many metres in x and z. 0 never repeats.
        period: f64 = number(0.0, 0.0, 1e6),
        /// Height of the sea, in metres.
        sea_level: f32 = number(0.0, -MAX_HEIGHT, MAX_HEIGHT),
        /// The temperature and moisture fields that choose biomes.
        climate: Climate = Climate::KIND,
        /// Named ranges of climate, to which materials can be confined.
        biomes: Vec<Biome> = Kind::List(&Biome::KIND, 32),
        /// The noise that frays the edges of materials and varies their colour.
        mottle: Mottle = Mottle::KIND,
        /// Kinds of ground. The first covers everything, and each later one is painted over those before it.
        materials: Vec<Material> = Kind::List(&Material::KIND, 32),
        /// Trees and rocks, scattered by the seed.
        props: Vec<Scatter> = Kind::List(&Scatter::KIND, 32),
        /// How the ground is shaded.
        style: Style = Style::KIND,
        /// Sun and sky.
        light: Light = Light::KIND,
        /// The sea.
        water: Water = Water::KIND,
    }
}

/// Valid, fully expanded settings. They never change, and clones share them.
///
/// ```
/// use endless_terrain::terrain::Settings;
///
/// let settings = Settings::from_json(r#"{ "preset": "islands", "seed": 7 }"#)?;
/// assert_eq!(settings.seed.value(), 7);
///
/// let error = Settings::from_json(r#"{ "layers": [{ "octaves": 0 }] }"#).unwrap_err();
/// assert_eq!(error.to_string(), "layers.0.octaves: expected a whole number from 1 to 24, got 0");
/// # Ok::<(), endless_terrain::terrain::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings(Arc<(Fields, Value)>);

impl Settings {
    /// Merges `given` over its preset, fills in defaults and validates the result.
    pub fn from_value(given: &Value) -> Result<Self, SettingsError> {
        let given = &*given.migrated();
        Self::expanded(given, given.get("materials").is_some() && given.get("props").is_none())
    }

    fn expanded(given: &Value, drops_orphans: bool) -> Result<Self, SettingsError> {
        // First, because a newer file would otherwise be refused for some field that this release does not know.
        if let Some(version @ &Value::Number(number)) = given.get("version")
            && number > f64::from(VERSION)
        {
            return Err(expand::refusal("version", "1 or 2, the newest that this endless-terrain reads", version));
        }
        let mut value = expand::expand(&Fields::KIND, Some(given), Some(&presets::base_of(given)?), "")?;
        if drops_orphans {
            drop_orphan_props(&mut value)?;
        }
        let fields = Fields::read(&value);
        references::check(&fields)?;
        Ok(Self(Arc::new((fields, value))))
    }

    /// Reads a settings file.
    pub fn from_json(text: &str) -> Result<Self, SettingsError> {
        Self::from_value(&Value::from_json(text)?)
    }

    /// One of [`PRESETS`] with a seed.
    pub fn from_preset(name: &str, seed: u32) -> Result<Self, SettingsError> {
        let (name, seed) = (Value::Text(name.to_owned()), Value::Number(seed.into()));
        Self::from_value(&Value::Map(vec![("preset".to_owned(), name), ("seed".to_owned(), seed)]))
    }

    /// These settings with `changes`, an object such as `{"layers.0.octaves": 3}`.
    ///
    /// A change of `preset` starts again from that preset and keeps only the seed.
    pub fn updated(&self, changes: &Value) -> Result<Self, SettingsError> {
        self.updated_in_turn(std::slice::from_ref(changes))
    }

    /// [`updated`](Self::updated) with several objects, each after the one before. Only the result has to be valid.
    pub fn updated_in_turn(&self, updates: &[Value]) -> Result<Self, SettingsError> {
        let (mut value, mut drops_orphans) = (self.to_value(), false);
        for changes in updates {
            if !matches!(changes, Value::Map(entries) if entries.len() <= MAX_CHANGES) {
                return Err(expand::refusal("", "an object of at most 4096 paths", changes));
            }
            let changes = &*changes.migrated();
            if let Some(preset) = changes.get("preset") {
                value.overlay(&Value::Map(vec![("preset".to_owned(), preset.clone())]));
                value = Self::from_value(&value)?.to_value();
            }
            for (path, change) in changes.entries() {
                update::apply(&mut value, path, change)?;
            }
            let is_of_props =
                |(path, _): &(String, Value)| path.get(..5).is_some_and(|top| top.eq_ignore_ascii_case("props"));
            drops_orphans |= changes.get("materials").is_some();
            drops_orphans &= !changes.entries().iter().any(is_of_props);
        }
        Self::expanded(&value, drops_orphans)
    }

    /// Every setting spelled out. It names no preset, so it gives the same world whatever becomes of the presets.
    pub fn value(&self) -> &Value {
        &self.0.1
    }

    /// A copy of [`value`](Self::value).
    pub fn to_value(&self) -> Value {
        self.value().clone()
    }

    /// [`value`](Self::value) as compact JSON.
    pub fn to_json(&self) -> String {
        self.value().to_json()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::from_value(&Value::Map(Vec::new())).expect("the default preset is valid")
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

impl Deref for Settings {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        &self.0.0
    }
}

/// Removes the base's props whose material the user has replaced. They are no mistake of the user's.
fn drop_orphan_props(value: &mut Value) -> Result<(), SettingsError> {
    let fields = Fields::read(value);
    let mut props = value.items_of("props").to_vec();
    let mut scatters = fields.props.iter();
    props.retain(|_| scatters.next().is_some_and(|scatter| fields.material_index(&scatter.material).is_some()));
    update::apply(value, "props", &Value::List(props))
}

impl Fields {
    /// The first biome called `name`, in any letter case. The empty name stands for none.
    pub fn biome(&self, name: &str) -> Option<&Biome> {
        self.biomes.iter().find(|biome| !name.is_empty() && biome.name.eq_ignore_ascii_case(name))
    }

    /// The position of the first material called `name`, in any letter case.
    pub fn material_index(&self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name.eq_ignore_ascii_case(name))
    }
}
