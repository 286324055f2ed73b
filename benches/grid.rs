//! Perlin fBm on a grid, natively and on one thread, beside the grid mode of the `quick-noise` crate.

mod support;

use std::hint::black_box;

use endless_terrain::terrain::{Grid, Settings, World};
use support::{heading, percentile, seconds};

/// With the crate's run-time choice of instructions. Without that, a portable build of it is many times slower.
#[quick_noise::simd::dispatch_simd(A)]
fn quick_noise_grid(x: f64, size: usize, scale: f32, octaves: usize, out: &mut [f32]) {
    let grid = quick_noise::Grid::<2, A>::new(size, size).sample_position(x, 0.0);
    let noise = grid.builder::<quick_noise::Fbm, quick_noise::Perlin>();
    noise.octaves(octaves).frequency(1.0 / scale).amplitude(100.0).fill(out);
}

fn main() -> Result<(), endless_terrain::terrain::SettingsError> {
    const SAMPLES_IN_TURN: usize = 1 << 20;
    const TURNS: usize = 41;

    let columns = ["Grid", "Scale", "Octaves", "endless-terrain", "quick-noise", "Speed-up"];
    heading("Perlin fBm on a grid, natively (ns a sample)", &columns);
    for (size, scale, octaves) in
        [(256, 256, 6), (32, 256, 6), (64, 256, 6), (1024, 256, 6), (256, 64, 6), (1024, 100, 3)]
    {
        let json = format!(r#"{{ "layers": [{{ "scale": {scale}, "octaves": {octaves}, "amplitude": 100 }}] }}"#);
        let world = World::new(Settings::from_json(&json)?)?;
        let ours = |x: f64, out: &mut [f32]| world.heights(&Grid::square(x, 0.0, size, 1.0), 0.0, out);
        let theirs = |x: f64, out: &mut [f32]| quick_noise_grid(x, size, scale as f32, octaves, out);
        let (mut out, calls) = (vec![0.0; size * size], SAMPLES_IN_TURN / (size * size));
        let mut times = [Vec::new(), Vec::new()];
        // The two take turns, so that a change in the machine's speed falls on both.
        for turn in 0..TURNS {
            for (fill, times) in [&ours as &dyn Fn(f64, &mut [f32]), &theirs].into_iter().zip(&mut times) {
                let xs = (0..calls).map(|call| ((turn * calls + call) * size) as f64);
                times.push(seconds(|| xs.for_each(|x| fill(x, black_box(&mut out)))) * 1e9 / SAMPLES_IN_TURN as f64);
            }
        }
        let [ours, theirs] = times.map(|times| percentile(times, 0.5));
        println!("| {size}² | {scale} | {octaves} | {ours:.2} | {theirs:.2} | {:.2}× |", theirs / ours);
    }
    Ok(())
}
