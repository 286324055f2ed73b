//! The Rust API's queries, products and exports, each beside a floor.

mod support;

use std::hint::black_box;

use endless_terrain::formats::export::{Format, Options, Plan, export};
use endless_terrain::terrain::products::Region;
use endless_terrain::terrain::{Settings, World};
use support::{heading, median_seconds};

/// The median, after one run to warm up.
fn milliseconds<T>(mut work: impl FnMut() -> T) -> f64 {
    black_box(work());
    1e3 * median_seconds(|| drop(black_box(work())))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let row = |call: &str, time: f64, floor: &str, least: f64| {
        println!("| {call} | {time:.2} | {floor} | {least:.2} | {:.2}× |", time / least);
    };

    let world = World::new(Settings::from_preset("islands", 2718)?)?;
    heading("The Rust API, on islands", &["Call", "ms", "Floor", "ms", "Over floor"]);

    let points: Vec<_> = (0..10_000).map(|at| [f64::from(at) * 7919.3 % 5e4, f64::from(at) * 4409.7 % 5e4]).collect();
    let batched = milliseconds(|| world.heights_at(&points, &mut vec![0.0; points.len()]));
    let single = milliseconds(|| points.iter().map(|&[x, z]| world.height_at(x, z)).sum::<f32>());
    let small = Region::new(0.0, 0.0, 100, 1.0)?;
    row("heights_at, 10,000 points", batched, "a heightmap of 100²", milliseconds(|| world.heightmap(&small)));
    row("height_at, 10,000 times", single, "one SIMD vector each: 4 × heights_at", 4.0 * batched);

    let origins: Vec<_> =
        points[..100].iter().map(|&[x, z]| [x, f64::from(world.height_at(x, z)) + 200.0, z]).collect();
    let length =
        |origin: &[f64; 3]| world.raycast(*origin, [1.0, -0.05, 0.0], 3e4).map_or(3e4, |hit| hit[0] - origin[0]);
    let metres = || origins.iter().map(length).sum::<f64>();
    row("raycast, 100 grazing rays", milliseconds(metres), "heights_at every 4 m of them", batched * metres() / 4e4);

    let region = Region::new(-2048.0, -2048.0, 1025, 4.0)?;
    let (heightmap, mesh) = (milliseconds(|| world.heightmap(&region)), milliseconds(|| world.mesh(&region)));
    let props = milliseconds(|| world.props_in(&region));
    let (bytes, candidates) = (vec![1u8; 128 << 20], Region::new(-2048.0, -2048.0, 513, 8.0)?);
    let copy = |length: usize| milliseconds(|| bytes[..length].to_vec());
    row("mesh, 1025²", mesh, "heightmap, and a copy of the mesh", heightmap + copy(63_000_000));
    row(
        "props_in, 4 km square",
        props,
        "mesh with a vertex for each candidate",
        milliseconds(|| world.mesh(&candidates)),
    );

    for format in Format::ALL {
        let plan = Plan::new(&Options { format: Some(format), spacing: Some(4.0), ..Options::default() })?;
        let mut length = 0;
        let time = milliseconds(|| {
            let mut files: Vec<(String, Vec<u8>)> = Vec::new();
            export(&world, &plan, &mut files, &mut |_| {}).expect("memory takes any file");
            length = files.iter().map(|(_, bytes)| bytes.len()).sum();
        });
        let (call, sampling) = match format {
            Format::Png16 | Format::R16 | Format::F32 | Format::Tiff => ("heightmap", heightmap),
            Format::Props => ("props_in", props),
            _ => ("mesh", mesh),
        };
        let floor = format!("{call}, and a copy of the files");
        row(&format!("export {}, 1025²", format.name()), time, &floor, sampling + copy(length));
    }
    println!();
    Ok(())
}
