//! Writing a region of a world to files.
//!
//! A [`Plan`] fixes the files; [`export`] then makes one pass over each tile for each kind of file, a band of rows at
//! a time, so memory does not grow with the output. The page and the program differ only in who computes the bands.
//!
//! ```
//! use endless_terrain::formats::export::{Engine, Options, Plan, export};
//! use endless_terrain::terrain::{Settings, World};
//!
//! let world = World::new(Settings::from_json(r#"{ "preset": "dunes" }"#)?)?;
//! let plan = Plan::new(&Options { engine: Some(Engine::Unity), size: Some(65), ..Options::default() })?;
//! let mut files: Vec<(String, Vec<u8>)> = Vec::new();
//! let sidecar = export(&world, &plan, &mut files, &mut |_progress| {})?;
//!
//! assert_eq!(sidecar.files, ["terrain.raw", "terrain.raw.json"]);
//! assert_eq!(files[0].1.len(), 65 * 65 * 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod control_map;
mod engine;
mod format;
mod glb;
mod heights;
mod maps;
mod names;
mod obj;
mod options;
mod plan;
mod props;
mod rivers;
mod run;
pub(crate) mod sampler;
mod sidecar;
mod spool;
mod srgb;
mod terrain3d;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

pub use engine::EngineField;
pub use format::{Engine, Format};
pub(crate) use heights::LOCAL_GEO_KEYS;
pub use options::Options;
pub use plan::{MAX_TILES, Plan, Tile};
use run::{NOTHING_SEEN, Progress, Run};
use sampler::Sampler;
pub use sidecar::Sidecar;
pub use spool::Sink;

use super::Error;
use crate::terrain::products::Channels;
use crate::terrain::{Settings, World};

/// The most heights that are kept from the search for the range, rather than computed again: a 4097² tile.
const MAX_KEPT: usize = 4097 * 4097;

/// Writes the files of `plan` to `sink`, natively on all cores, and tells `progress` the fraction done.
///
/// Returns the first tile's sidecar, with `clipped` set if it was for any tile.
pub fn export(
    world: &World,
    plan: &Plan,
    sink: &mut dyn Sink,
    progress: &mut dyn FnMut(f64),
) -> Result<Sidecar, Error> {
    sampler::with_local(world, |sampler| {
        match pin!(export_from(sampler, world.settings(), plan, sink, progress))
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => unreachable!("a local sampler blocks instead of yielding"),
        }
    })
}

/// [`export`] with samples from elsewhere.
pub(crate) async fn export_from(
    sampler: &dyn Sampler,
    settings: &Settings,
    plan: &Plan,
    sink: &mut dyn Sink,
    report: &mut dyn FnMut(f64),
) -> Result<Sidecar, Error> {
    if plan.has(Format::Rivers) {
        let [x, z, extent] = plan.props_region([0, 0]).square();
        settings.check_rivers(x, z, extent).map_err(|error| Error::Invalid(format!("{error}; use tiles for more")))?;
    }
    let [cols, rows] = plan.tiles;
    let lone = cols * rows == 1;
    let search = plan.range.is_none() && (!lone || plan.format.is_quantised());
    let keep = search && lone && plan.size * plan.size <= MAX_KEPT;

    let others = plan.formats().filter(|format| !maps::FORMATS.contains(format)).count() - usize::from(keep);
    let rows_in_tile = others * plan.size + maps::passes(plan).map(|(size, _)| size).sum::<usize>();
    let total = (usize::from(search) * cols * rows) as u64 * plan.size as u64
        + plan.tiles().count() as u64 * rows_in_tile as u64;
    let mut run = Run::new(plan, settings, sampler, sink, Progress { report, done: 0, total });

    let (mut range, mut kept) = (plan.range, keep.then(Vec::new));
    if search {
        for tile in plan.all_tiles() {
            run.tile = tile;
            let mut bands = run.bands(Channels::HEIGHTS, false);
            while let Some(band) = run.next(&mut bands).await? {
                if let Some(kept) = &mut kept {
                    kept.push(band.heights);
                }
            }
        }
        range = Some(usable(run.seen));
    }

    let mut first: Option<Sidecar> = None;
    for tile in plan.tiles() {
        run.tile = tile;
        let sidecar = write_tile(&mut run, range, kept.take()).await?;
        first.get_or_insert_with(|| sidecar.clone()).clipped |= sidecar.clipped;
    }
    Ok(first.expect("a plan has at least one tile"))
}

async fn write_tile(
    run: &mut Run<'_>,
    range: Option<[f64; 2]>,
    mut kept: Option<Vec<Vec<f32>>>,
) -> Result<Sidecar, Error> {
    let plan = run.plan;
    let mut clipped = false;
    run.seen = NOTHING_SEEN;
    for format in plan.formats().filter(|format| !maps::FORMATS.contains(format)) {
        let name = plan.names(run.settings, run.tile, format).swap_remove(0);
        let file = run.create(&name);
        match format {
            Format::Png16 | Format::R16 => {
                let [min, max] = range.expect("the range of a quantised format is given or was searched for");
                heights::quantised(run, file, format == Format::Png16, [min, max], kept.take()).await?;
                clipped = f64::from(run.seen[0]) < min || f64::from(run.seen[1]) > max;
            }
            Format::F32 => heights::floats(run, file).await?,
            Format::Tiff => heights::tiff(run, file).await?,
            Format::Glb => glb::write(run, file).await?,
            Format::Obj => obj::write(run, file).await?,
            Format::Props => props::write(run, file, name.to_ascii_lowercase().ends_with(".csv")).await?,
            Format::Rivers => rivers::write(run, file).await?,
            _ => unreachable!("pictures share the pass below"),
        }
    }
    for (size, formats) in maps::passes(plan) {
        maps::write(run, size, &formats).await?;
    }
    let sidecar = sidecar::write(run, range.unwrap_or_else(|| usable(run.seen)), clipped)?;
    run.commit()?;
    Ok(sidecar)
}

/// Level ground gets a range of a metre, since engines and importers divide by it.
fn usable([low, high]: [f32; 2]) -> [f64; 2] {
    let low = if low <= high { f64::from(low) } else { 0.0 };
    [low, if f64::from(high) > low { high.into() } else { low + 1.0 }]
}
