//! The JSON file beside each tile, which holds what the other files cannot say.

use serde::Serialize;

use super::run::Run;
use super::{Engine, EngineField, Format, Tile};
use crate::formats::Error;
use crate::terrain::Value;

/// What one tile's files hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sidecar {
    /// The version of this description.
    pub version: u32,
    /// The main file's format.
    pub format: Format,
    /// The tile's files: the main one first, the sidecar last.
    pub files: Vec<String>,
    /// Samples along a side.
    pub size: usize,
    /// Metres between samples.
    pub spacing: f64,
    /// Metres along a side.
    pub extent: f64,
    /// The western edge.
    pub x: f64,
    /// The northern edge.
    pub z: f64,
    /// The low end of the height range, which 0 stands for in 16-bit files.
    pub min: f64,
    /// The high end of the height range, which 65535 stands for in 16-bit files.
    pub max: f64,
    /// Whether a 16-bit file had to cut off heights outside the given range.
    pub clipped: bool,
    /// Where the main file begins: `north` or `south`.
    pub first_row: &'static str,
    /// For files without a header: `little`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_order: Option<&'static str>,
    /// The materials in the order of the splat maps' channels.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<String>,
    /// This tile's column and row.
    pub tile: Tile,
    /// How many tiles there are, eastward and southward.
    pub tiles: [usize; 2],
    /// The engine that the files are for.
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    pub engine: Option<Engine>,
    /// What to type into that engine.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub engine_fields: Vec<EngineField>,
}

/// Describes the tile that `run` has just written.
pub(super) fn write(run: &mut Run<'_>, [min, max]: [f64; 2], clipped: bool) -> Result<Sidecar, Error> {
    #[derive(Serialize)]
    struct WithSettings<'a> {
        #[serde(flatten)]
        sidecar: &'a Sidecar,
        settings: &'a Value,
    }

    let (plan, tile) = (run.plan, run.tile);
    let [x, z] = plan.corner(tile);
    let materials = run.settings.materials.iter().filter(|_| plan.has(Format::Splat));
    let sidecar = Sidecar {
        version: 1,
        format: plan.format,
        files: plan.file_names(run.settings, tile),
        size: plan.size,
        spacing: plan.spacing,
        extent: plan.extent(),
        x,
        z,
        min,
        max,
        clipped,
        first_row: if plan.engine == Some(Engine::Unity) { "south" } else { "north" },
        byte_order: matches!(plan.format, Format::R16 | Format::F32).then_some("little"),
        materials: materials.map(|material| material.name.clone()).collect(),
        tile,
        tiles: plan.tiles,
        engine: plan.engine,
        engine_fields: plan.engine.map_or_else(Vec::new, |engine| engine.fields(plan, tile, [min, max])),
    };
    let document = WithSettings { sidecar: &sidecar, settings: run.settings.value() };
    let file = run.create(&plan.sidecar_name(tile));
    file.fill(|out| serde_json::to_writer_pretty(out, &document)).map_err(std::io::Error::from)?;
    file.put(b"\n");
    Ok(sidecar)
}
