//! Routes, natively.

mod support;

use endless_terrain::terrain::{Grid, PRESETS, Settings, World, route};
use std::time::Instant;
use support::{heading, median_seconds, percentile};

fn main() {
    let columns =
        ["World", "km", "Found", "Median ms", "Worst ms", "Refused: worst ms", "Floor: a 32 m strip of heights, ms"];
    heading("Routes between 12 pairs of places with a footing, native", &columns);
    for preset in PRESETS {
        let world = World::new(Settings::from_preset(preset, 2027).unwrap()).unwrap();
        for kilometres in [1.0, 20.0] {
            let has_footing = |at: [f64; 2]| route::find(&world, at, at, &mut |_| true).is_ok();
            let pair = |index: u32| {
                let (from, (east, south)) =
                    ([f64::from(index % 37) * 1700.0, f64::from(index % 41) * 1300.0], f64::from(index).sin_cos());
                [from, [from[0] + east * kilometres * 1000.0, from[1] + south * kilometres * 1000.0]]
            };
            let (mut found, mut refused) = (Vec::new(), vec![0.0]);
            for [from, to] in (0..1500).map(pair).filter(|ends| ends.iter().copied().all(has_footing)).take(12) {
                let start = Instant::now();
                let times =
                    if route::find(&world, from, to, &mut |_| true).is_ok() { &mut found } else { &mut refused };
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            let strip = Grid { x: 0.0, z: 0.0, cols: (kilometres * 250.0) as usize, rows: 8, spacing: route::SPACING };
            let floor = median_seconds(|| world.heights(&strip, 0.0, &mut vec![0.0; strip.cols * strip.rows])) * 1e3;
            let count = found.len();
            let [median, worst, refusal] = [(&found, 0.5), (&found, 1.0), (&refused, 1.0)].map(|(times, share)| {
                if times.is_empty() { String::new() } else { format!("{:.1}", percentile(times.clone(), share)) }
            });
            println!("| {preset} | {kilometres} | {count} | {median} | {worst} | {refusal} | {floor:.2} |");
        }
    }
}
