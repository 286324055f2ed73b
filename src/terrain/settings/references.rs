//! The rules that span several settings.

use super::error::{SettingsError, child, item};
use super::expand::{refusal, unknown_name};
use super::{Fields, MaskSource, Value};

/// A broken rule, by the position in its list of the item that breaks it.
#[derive(Clone, Copy)]
enum Fault {
    Mask(usize),
    ImageSource(usize),
    Biome(usize),
    PropMaterial(usize),
    Period,
    NoMaterials,
}

pub(super) fn check(fields: &Fields) -> Result<(), SettingsError> {
    find_fault(fields).map_or(Ok(()), |fault| Err(explain(fields, fault)))
}

fn find_fault(fields: &Fields) -> Option<Fault> {
    for (index, layer) in fields.layers.iter().enumerate() {
        let source = layer.mask.layer as usize;
        let applied_first = source < index && (layer.after_erosion || !fields.layers[source].after_erosion);
        if layer.mask.by == MaskSource::Layer && !applied_first {
            return Some(Fault::Mask(index));
        }
    }
    let lacks_biome = |name: &str| !name.is_empty() && fields.biome(name).is_none();
    (fields.materials.is_empty().then_some(Fault::NoMaterials))
        .or((fields.period > 0.0 && fields.period < 1.0).then_some(Fault::Period))
        .or(fields.images.iter().position(|image| image.src.is_empty()).map(Fault::ImageSource))
        .or(fields.materials.iter().position(|material| lacks_biome(&material.biome)).map(Fault::Biome))
        .or(fields
            .props
            .iter()
            .position(|rule| fields.material_index(&rule.material).is_none())
            .map(Fault::PropMaterial))
}

#[cold]
#[inline(never)]
fn explain(fields: &Fields, fault: Fault) -> SettingsError {
    let path = |list: &str, index: usize, field: &str| child(&item(list, index), field);
    match fault {
        Fault::Mask(index) => {
            let source = Value::Number(fields.layers[index].mask.layer.into());
            refusal(&path("layers", index, "mask.layer"), "a layer that is listed and applied before this one", &source)
        }
        Fault::ImageSource(index) => {
            SettingsError::new(&path("images", index, "src"), &["expected the URL or path of a heightmap"])
        }
        Fault::Biome(index) => {
            let names: Vec<&str> = fields.biomes.iter().map(|biome| biome.name.as_str()).collect();
            unknown_name(&fields.materials[index].biome, &names, &path("materials", index, "biome"))
        }
        Fault::PropMaterial(index) => {
            let names: Vec<&str> = fields.materials.iter().map(|material| material.name.as_str()).collect();
            unknown_name(&fields.props[index].material, &names, &path("props", index, "material"))
        }
        Fault::Period => refusal("period", "0, or a number from 1 to 1000000", &Value::Number(fields.period)),
        Fault::NoMaterials => SettingsError::new("materials", &["expected at least one material"]),
    }
}
