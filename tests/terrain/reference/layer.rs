//! Layers, curves and terraces.

use endless_terrain::terrain::{Fractal, Layer, Noise, Terraces, Warp};

use super::dual::Dual;
use super::lattice::{Lattice, chance, corner, derive, line, octaves};
use super::valleys::Valleys;

type Octaves = Vec<(Lattice, f64, f64)>;

/// How much of a feature shows at a cutoff.
fn visibility(size: f64, cutoff: f64) -> f64 {
    if size >= 2.0 * cutoff { 1.0 } else { (size / cutoff - 1.0).max(0.0) }
}

fn normalised(mut octaves: Octaves) -> Octaves {
    let total: f64 = octaves.iter().map(|octave| octave.2).sum();
    octaves.iter_mut().for_each(|octave| octave.2 /= total);
    octaves
}

pub struct Displacer {
    along: [Octaves; 2],
    strength: f64,
}

impl Displacer {
    pub fn new(warp: &Warp, seed: u32, offset: [f64; 2]) -> Self {
        let spectrum = (warp.scale, if warp.strength > 0.0 { warp.octaves } else { 0 }, 0.5, 2.0);
        let along = [100, 101].map(|salt| normalised(octaves(spectrum, 1.0, derive(seed, salt), offset)));
        Self { along, strength: warp.strength.into() }
    }

    /// Fine octaves move the point and add nothing to its slope.
    pub fn apply<const N: usize>(&self, point: [Dual<N>; 2], cutoff: f64) -> [Dual<N>; 2] {
        let (mut moved, plain) = (point, [Dual::<0>::constant(point[0].value), Dual::constant(point[1].value)]);
        for (moved, octaves) in moved.iter_mut().zip(&self.along) {
            for (lattice, size, weight) in octaves {
                *moved = if *size >= 4.0 * cutoff {
                    *moved + lattice.perlin(lattice.cells(point)) * (weight * self.strength)
                } else {
                    *moved + lattice.perlin(lattice.cells(plain)).value * (weight * self.strength)
                };
            }
        }
        moved
    }
}

pub struct ReferenceLayer {
    pub settings: Layer,
    pub seed: u32,
    pub octaves: Octaves,
    warp: Displacer,
    valleys: Option<Valleys>,
    curve: Curve,
}

impl ReferenceLayer {
    pub fn new(layer: &Layer, seed: u32) -> Self {
        let spectrum = (layer.scale, layer.octaves, layer.persistence, layer.lacunarity);
        Self {
            settings: layer.clone(),
            seed,
            octaves: normalised(octaves(
                spectrum,
                if layer.noise == Noise::Dunes { 1.6 } else { 1.0 },
                seed,
                layer.offset,
            )),
            warp: Displacer::new(&layer.warp, seed, layer.offset),
            valleys: (layer.noise == Noise::Valleys).then(|| Valleys::new(layer, seed)),
            curve: Curve::new(&layer.curve),
        }
    }

    /// The layer from -1 to 1.
    pub fn sample<const N: usize>(&self, point: [Dual<N>; 2], cutoff: f64) -> Dual<N> {
        let point = self.warp.apply(point, cutoff);
        let noise = self.valleys.as_ref().map_or_else(|| self.fractal(point, cutoff), |valleys| valleys.sample(point));
        self.curve.apply(noise).clamp(-1.0, 1.0)
    }

    #[inline(always)]
    fn base<const N: usize>(&self, lattice: &Lattice, point: [Dual<N>; 2]) -> Dual<N> {
        let (layer, cells) = (&self.settings, lattice.cells(point));
        match layer.noise {
            Noise::Perlin => lattice.perlin(cells),
            Noise::Value => lattice.value(cells),
            Noise::Dunes if N == 0 => {
                Dual::constant(lattice.dune([cells[0].value, cells[1].value], layer.wind, layer.rounding.into()))
            }
            other => panic!("the reference has no {} with {N} derivatives", other.name()),
        }
    }

    fn fractal<const N: usize>(&self, point: [Dual<N>; 2], cutoff: f64) -> Dual<N> {
        let (fractal, damping) = (self.settings.fractal, f64::from(self.settings.damping));
        let (mut sum, mut open, mut steepness) = (Dual::constant(0.0), Dual::constant(1.0), [0.0; 2]);
        for &(ref lattice, size, weight) in &self.octaves {
            let shown = visibility(size, cutoff);
            match fractal {
                Fractal::Fbm => sum = sum + self.base(lattice, point) * (weight * shown),
                Fractal::Ridged | Fractal::Billow => {
                    let folded = self.base(lattice, point).rounded_abs(f64::from(self.settings.rounding) * 0.5 + 1e-6);
                    let folded = folded * shown + 0.3 * (1.0 - shown);
                    let (height, opening) =
                        if fractal == Fractal::Ridged { (folded * -1.0 + 1.0, 1.0) } else { (folded, 3.0) };
                    let closed = (height * -opening + 1.0).clamp(0.0, 1.0);
                    sum = sum + height * open * weight;
                    if shown > 0.0 {
                        open = open * (closed * closed * -damping + 1.0);
                    }
                }
                Fractal::SlopeDamped => {
                    let base = self.base(lattice, [0, 1].map(|axis| Dual::<2>::coordinate(point[axis].value, axis)));
                    let share =
                        1.0 / (1.0 + 2.0 * damping * (steepness[0] * steepness[0] + steepness[1] * steepness[1]));
                    sum = sum + Dual::of_point(point, base.value, base.slope) * (share * weight * shown);
                    steepness = [0, 1].map(|axis| steepness[axis] + base.slope[axis] * size * share);
                }
            }
        }
        if matches!(fractal, Fractal::Ridged | Fractal::Billow) { sum * 2.0 + -1.0 } else { sum }
    }
}

/// Each point's input, output and tangent.
pub struct Curve(Vec<[f64; 3]>);

impl Curve {
    pub fn new(points: &[[f32; 2]]) -> Self {
        let points: Vec<_> = points.iter().map(|point| point.map(f64::from)).collect();
        let secants: Vec<_> =
            points.windows(2).map(|pair| (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])).collect();
        let knot = |(at, &[input, output]): (usize, &[f64; 2])| {
            let (before, after) = (secants[at.saturating_sub(1)], secants[at.min(secants.len() - 1)]);
            [input, output, if before * after > 0.0 { 2.0 / (1.0 / before + 1.0 / after) } else { 0.0 }]
        };
        Self(points.iter().enumerate().map(knot).collect())
    }

    pub fn apply<const N: usize>(&self, input: Dual<N>) -> Dual<N> {
        let Some(first) = self.0.first() else { return input };
        let Some(pair) = self.0.windows(2).find(|pair| pair[0][0] <= input.value && input.value < pair[1][0]) else {
            let [x, y, tangent] = if input.value < first[0] { *first } else { self.0[self.0.len() - 1] };
            return (input + -x) * tangent + y;
        };
        let ([x0, y0, m0], [x1, y1, m1]) = (pair[0], pair[1]);
        let t = (input + -x0) * (1.0 / (x1 - x0));
        let rest = t * -1.0 + 1.0;
        t.smoothstep() * (y1 - y0) + t * rest * (rest * m0 - t * m1) * (x1 - x0) + y0
    }
}

pub fn terraced<const N: usize>(terraces: &Terraces, seed: u32, height: Dual<N>, cutoff: f64) -> Dual<N> {
    let [step, sharpness, strength, irregularity] =
        [terraces.step, terraces.sharpness, terraces.strength, terraces.irregularity].map(f64::from);
    if step == 0.0 {
        return height;
    }
    let index = (height.value / step).floor();
    let (along, hash) = (height * (1.0 / step) + -index, corner(line(index as i64, 0, seed), seed));
    let foot = (0.5 + chance(hash) * irregularity / 2.0) * sharpness;
    let strength = (1.0 - chance(hash << 8).abs() * irregularity) * strength * visibility(step * 4.0, cutoff);
    height + (((along + -foot) * (1.0 / (1.0 - sharpness))).smoothstep() - along) * (strength * step)
}
