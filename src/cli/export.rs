//! `endless-terrain export`: a region of a world as files.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::folder::{Folder, file_name};
use super::source::{Source, folder_of};
use super::{Failure, UsageError};
use crate::formats::export::{Engine, Format, Options, Plan, Sidecar, export};
use crate::terrain::World;

const PROGRESS_STEPS: u64 = 1000;

/// The end of `export --help`.
pub(super) const EXAMPLES: &str = "\
Formats:
  png16, r16      heights in 16 bits, over the range in the sidecar
  f32, tiff       heights in metres
  normal, color   pictures of the surface
  splat           material weights that sum to 255, four to a PNG
  map             a shaded relief map with rivers and lakes, to choose a region by
  water, flow     the water's depth in centimetres, and its velocity
  slope, moisture grey pictures, from 0 to 90 degrees and from dry to wet
  props           trees and rocks, as JSON or CSV
  rivers          lines that run downstream, as GeoJSON
  glb, obj        meshes with colours

Each export has a sidecar, such as out.png.json, with its height range, spacing and settings. Given in place of
the settings, it repeats the export. While out.png.incomplete exists the files are not whole; the same command goes on.

Examples:
  endless-terrain export --preset islands --seed 7 --size 1025 --extent 4000 -o islands.png
  endless-terrain export world.json --for unity --size 2049 --maps splat,props -o level.raw
  endless-terrain export world.json --size 1025 --tiles 4x4 --tile 2,3 --range -200,2400 -o map.r16";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,

    /// Samples along a side, of each tile if there are tiles [default: 1025, or what suits the engine]
    #[arg(long, help_heading = "Region", allow_negative_numbers = true)]
    size: Option<usize>,

    /// Metres between samples [default: 1]
    #[arg(long, help_heading = "Region", value_name = "METRES", allow_negative_numbers = true)]
    spacing: Option<f64>,

    /// Metres along a side, in place of --spacing
    #[arg(long, help_heading = "Region", value_name = "METRES", allow_negative_numbers = true)]
    extent: Option<f64>,

    /// The western edge [default: centred on the origin]
    #[arg(long, help_heading = "Region", allow_hyphen_values = true)]
    x: Option<f64>,

    /// The northern edge; z grows to the south [default: centred on the origin]
    #[arg(long, help_heading = "Region", allow_hyphen_values = true)]
    z: Option<f64>,

    /// The middle of the export, in place of --x and --z
    #[arg(long, help_heading = "Region", value_name = "X,Z", value_parser = pair::<f64>, allow_hyphen_values = true)]
    center: Option<[f64; 2]>,

    /// How many tiles, eastward and southward. They share one height range: out_x2_z3.png
    #[arg(long, help_heading = "Region", value_name = "COLSxROWS", value_parser = pair::<usize>)]
    tiles: Option<[usize; 2]>,

    /// Write only this tile, counted from 0,0. Without --range, all tiles are still searched for the range
    #[arg(long, help_heading = "Region", value_name = "COL,ROW", value_parser = pair::<usize>)]
    tile: Option<[usize; 2]>,

    /// The main file; maps and the sidecar are named after it
    #[arg(short, long, help_heading = "Files", value_name = "FILE")]
    output: PathBuf,

    /// The main file's format [default: by its extension]
    #[arg(long, help_heading = "Files", ignore_case = true, value_parser = one_of::<Format>(&Format::ALL.map(Format::name)))]
    format: Option<Format>,

    /// Pick the format, row order and axes for an engine, and print the numbers to type into it
    #[arg(long = "for", help_heading = "Files", ignore_case = true)]
    #[arg(value_parser = one_of::<Engine>(&Engine::ALL.map(Engine::name)))]
    engine: Option<Engine>,

    /// Further maps of the same ground, with commas between them: splat, props, color, normal, map, water, flow,
    /// slope, moisture, rivers
    #[arg(long, help_heading = "Files", value_delimiter = ',', value_parser = Format::from_str)]
    maps: Vec<Format>,

    /// The heights that 0 and 65535 stand for [default: the export's own lowest and highest]
    #[arg(long, help_heading = "Files", value_name = "MIN,MAX", value_parser = pair::<f64>, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,

    /// Replace files that exist
    #[arg(short, long, help_heading = "Files")]
    force: bool,
}

fn one_of<T>(names: &[&'static str]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = crate::formats::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn pair<T: FromStr>(text: &str) -> Result<[T; 2], &'static str> {
    let parse = |(first, second): (&str, &str)| Some([first.trim().parse().ok()?, second.trim().parse().ok()?]);
    text.split_once([',', 'x', 'X', '×']).and_then(parse).ok_or("expected two numbers, as in 2,3 or 4x4")
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments {
        source,
        size,
        spacing,
        extent,
        x,
        z,
        center,
        tiles,
        tile,
        output,
        format,
        engine,
        maps,
        range,
        force,
    } = arguments;
    let name = Some(file_name(&output)?.to_owned());
    let options = Options {
        name,
        exact_name: true,
        format,
        engine,
        maps,
        size,
        spacing,
        extent,
        x,
        z,
        center,
        range,
        tiles,
        tile,
    };
    let given = source.read()?;
    let options = match given.exported_settings() {
        Some(_) => {
            let recorded = Options::of_sidecar(&given).map_err(|error| source.about(error))?;
            options.or(recorded, source.preset.is_none() && source.seed.is_none())
        }
        None => options,
    };
    let plan = Plan::new(&options).map_err(|error| UsageError(error.to_string()))?;
    let (world, inputs) = source.load(given)?;
    let mut folder = Folder::new(&output, force, inputs)?;
    let world = source.moved(&world, folder_of(&output))?;
    let rest = claim(&mut folder, &world, &plan, file_name(&output)?, tile.is_some())?;

    // It draws only on a terminal.
    let bar =
        ProgressBar::new(PROGRESS_STEPS).with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}% {eta}")?);
    let outcome =
        export(&world, &rest, &mut folder, &mut |done| bar.set_position((done * PROGRESS_STEPS as f64) as u64));
    bar.finish_and_clear();
    let sidecar = outcome?;
    let own: HashSet<String> = plan.tiles().map(|tile| plan.sidecar_name(tile)).collect();
    folder.finish(|name| {
        options.tiles.is_some() && tile.is_none() && plan.is_tile_sidecar(name) && !own.contains(name)
    })?;
    if sidecar.clipped {
        eprintln!("warning: some heights lie outside --range, and were cut off");
    }
    Ok(report(&mut io::stdout().lock(), output.parent().unwrap_or(Path::new("")), &sidecar, plan.tiles().count())?)
}

/// Checks that every file can be written, and returns what an interrupted run has left to do.
fn claim(folder: &mut Folder, world: &World, plan: &Plan, name: &str, is_one_tile: bool) -> Result<Plan, Failure> {
    let files = |tile| plan.file_names(world.settings(), tile);
    // Before anything else, so that no error suggests --force for an export that it cannot allow.
    plan.tiles().flat_map(files).try_for_each(|name| folder.refuse_input(&name))?;

    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), format!("{plan:?}"), world.settings().to_json()).hash(&mut hasher);
    world.rasters().iter().for_each(|raster| hasher.write(bytemuck::cast_slice(raster.samples())));
    let first = plan.tiles().next().unwrap_or_default();
    // Runs of single tiles may go side by side.
    let name = if is_one_tile { files(first).swap_remove(0) } else { name.to_owned() };
    let written = folder.claim(&name, hasher.finish())?;

    // The tile after those that are listed may have been on its way into place.
    for (index, tile) in plan.tiles().enumerate() {
        files(tile).iter().try_for_each(|name| folder.check(name, written.is_some_and(|written| index <= written)))?;
    }
    let is_whole = |&tile: &_| files(tile).iter().all(|name| folder.has(name));
    let kept = plan.tiles().take(written.unwrap_or(0)).take_while(is_whole).count();
    if kept == 0 {
        return Ok(plan.clone());
    }
    eprintln!("going on after {kept} of {} tiles", plan.tiles().count());
    let range = folder.sidecar(&plan.sidecar_name(first)).and_then(|sidecar| Options::of_sidecar(&sidecar).ok()?.range);
    Ok(plan.after(kept, range))
}

fn report(out: &mut dyn Write, place: &Path, first: &Sidecar, tiles: usize) -> io::Result<()> {
    for name in &first.files {
        writeln!(out, "wrote {}", place.join(name).display())?;
    }
    if tiles > 1 {
        writeln!(out, "and the same for the other tiles, {tiles} in all")?;
    }
    let Sidecar { size, spacing, x, z, min, max, .. } = first;
    writeln!(out, "{size} x {size} samples, {spacing} m apart, from x = {x}, z = {z}; height range {min},{max}")?;
    if let Some(engine) = first.engine {
        writeln!(out, "\nIn {}, enter:", engine.title())?;
        first.engine_fields.iter().try_for_each(|field| writeln!(out, "  {:<24}{}", field.field, field.value))?;
        if tiles > 1 && engine != Engine::Unreal {
            writeln!(out, "Each tile's position is in its sidecar.")?;
        }
    }
    Ok(())
}
