//! `endless-terrain check`: validates settings and their images, and says what world they make.

use std::io::{Write, stdout};
use std::path::PathBuf;

use super::Failure;
use super::source::Source;
use crate::terrain::products::Region;
use crate::terrain::{RasterUnit, World};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A settings file. Its images are looked for beside it
    #[arg(value_name = "WORLD.JSON")]
    file: PathBuf,

    /// Print the settings fully expanded, the form in which they give the same world in every later release
    #[arg(long)]
    expand: bool,
}

pub(super) fn run(Arguments { file, expand }: Arguments) -> Result<(), Failure> {
    let world = Source { file: Some(file.clone()), preset: None, seed: None }.load()?;
    let report = if expand {
        serde_json::to_string_pretty(world.settings().value())?
    } else {
        format!("{} is valid\n{}", file.display(), describe(&world)?)
    };
    Ok(writeln!(stdout(), "{report}")?)
}

fn describe(world: &World) -> Result<String, Failure> {
    let settings = world.settings();
    let materials: Vec<&str> = settings.materials.iter().map(|material| material.name.as_str()).collect();
    let heights = world.heightmap(&Region::new(-8000.0, -8000.0, 161, 100.0)?);
    let (low, high) = heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    let mut lines = vec![
        format!("  seed       {}", settings.seed.value()),
        format!("  layers     {}", settings.layers.len()),
        format!("  materials  {}", materials.join(", ")),
        format!("  heights    {low:.2} to {high:.2} m, sampled within 8 km of the origin"),
    ];
    for (index, raster) in world.rasters().iter().enumerate() {
        let unit = if raster.unit() == RasterUnit::Metres { "metres" } else { "shades" };
        lines.push(format!("  image {index:<4} {} x {} samples, read as {unit}", raster.cols(), raster.rows()));
    }
    Ok(lines.join("\n"))
}
