//! The recipe of a world in plain scalar `f64`, one sample at a time, sharing no code with the kernels.
//!
//! The tests hold the kernels to it and the benchmark times them against it. It covers everything that the presets
//! use, and leaves out periods, the falloff, images and the bases of the `noise` crate.

mod dual;
mod lattice;
mod layer;
mod valleys;

use dual::Dual;
use endless_terrain::terrain::{Blend, MaskSource, Noise, Settings};
use lattice::{Lattice, derive, octaves};
use layer::{Curve, Displacer, ReferenceLayer, terraced};

const MAX_LAYERS: usize = 8;

pub struct Reference {
    settings: Settings,
    layers: Vec<ReferenceLayer>,
    gullies: Vec<(Lattice, f64, f64)>,
    warp: Displacer,
    curve: Curve,
    /// Whether the layers hold detail that is too fine to steer the erosion.
    has_fine_bedrock: bool,
}

impl Reference {
    pub fn new(settings: &Settings) -> Self {
        let (seed, erosion) = (settings.seed.value(), &settings.erosion);
        let layers: Vec<_> = (settings.layers.iter().zip(0..))
            .map(|(layer, index)| ReferenceLayer::new(layer, derive(derive(seed, index), layer.seed)))
            .collect();
        let has_fine_bedrock = layers.iter().filter(|layer| !layer.settings.after_erosion).any(|layer| {
            let is_fine = layer.octaves.iter().any(|octave| octave.1 < erosion.scale / 2.0);
            layer.settings.terraces.step > 0.0 || (is_fine && layer.settings.noise != Noise::Valleys)
        });
        let spectrum = (erosion.scale, erosion.octaves, erosion.persistence.into(), erosion.lacunarity);
        let gullies = octaves(spectrum, 1.0, derive(seed, 1000), [0.0; 2]);
        let warp = Displacer::new(&erosion.warp, derive(seed, 1000), [0.0; 2]);
        Self { settings: settings.clone(), layers, gullies, warp, curve: Curve::new(&settings.curve), has_fine_bedrock }
    }

    pub fn height(&self, x: f64, z: f64) -> f64 {
        let (settings, mut masks) = (&self.settings, [Dual::<0>::constant(0.0); MAX_LAYERS]);
        let mut height = Dual::constant(0.0);
        if settings.erosion.strength > 0.0 {
            let (zero, cutoff) = (Dual::<2>::constant(0.0), settings.erosion.scale / 4.0);
            let mut sloped_masks = [zero; MAX_LAYERS];
            let ground = self.stack(false, [x, z], cutoff, zero, &mut sloped_masks);
            if self.has_fine_bedrock {
                height = self.stack(false, [x, z], 0.0, height, &mut masks);
            } else {
                height.value = ground.value;
                (0..self.layers.len()).for_each(|index| masks[index].value = sloped_masks[index].value);
            }
            height.value += self.erosion([x, z], ground);
        } else {
            height = self.stack(false, [x, z], 0.0, height, &mut masks);
        }
        height = terraced(&settings.terraces, derive(settings.seed.value(), 1001), self.curve.apply(height), 0.0);
        self.stack(true, [x, z], 0.0, height, &mut masks).value * f64::from(settings.multiplier)
    }

    fn stack<const N: usize>(
        &self,
        after_erosion: bool,
        [x, z]: [f64; 2],
        cutoff: f64,
        mut height: Dual<N>,
        masks: &mut [Dual<N>],
    ) -> Dual<N> {
        for (index, layer) in self.layers.iter().enumerate() {
            let settings = &layer.settings;
            if settings.after_erosion != after_erosion {
                continue;
            }
            masks[index] = layer.sample([Dual::coordinate(x, 0), Dual::coordinate(z, 1)], cutoff);
            let (amplitude, mask) = (f64::from(settings.amplitude), &settings.mask);
            let own = terraced(&settings.terraces, derive(layer.seed, 102), masks[index] * amplitude, cutoff);
            let own = own.clamp(-amplitude, amplitude);
            let blended = match settings.blend {
                Blend::Add => height + own,
                Blend::Multiply => height * own,
                Blend::Min if own.value < height.value => own,
                Blend::Max if own.value > height.value => own,
                Blend::Min | Blend::Max => height,
            };
            let share = |source: Dual<N>| {
                ((source + -f64::from(mask.from)) * f64::from(mask.to - mask.from).recip()).smoothstep()
            };
            height = match mask.by {
                MaskSource::None => blended,
                MaskSource::Layer => height.mix(blended, share(masks[mask.layer as usize])),
                MaskSource::Height => height.mix(blended, share(height)),
            };
        }
        height
    }

    fn erosion(&self, point: [f64; 2], ground: Dual<2>) -> f64 {
        let erosion = &self.settings.erosion;
        let [strength, flats, branching, clearance, sharpness] =
            [erosion.strength, erosion.flats, erosion.branching, erosion.clearance, erosion.sharpness].map(f64::from);
        let [low, high] = erosion.heights.map(f64::from);
        let amount = Dual::<0>::constant((ground.value - low) / (high - low).max(1e-3)).smoothstep().value;
        let [mut x, mut z] = ground.slope;
        let mut open = Dual::<0>::constant((x * x + z * z).sqrt() / flats).smoothstep().value;
        let point = self.warp.apply([Dual::<0>::constant(point[0]), Dual::constant(point[1])], 0.0);
        let (mut relief, mut total) = (0.0, 0.0);
        for (lattice, size, weight) in &self.gullies {
            let depth = strength * erosion.scale / 4.0 * weight * amount;
            let steepness = (x * x + z * z + 1e-12).sqrt();
            let across = [-z / steepness, x / steepness];
            let [col, row] = lattice.cells(point);
            let [cos, sin] = lattice.phasor([col.value, row.value], across);
            let length = sin.abs() + (cos * cos + 0.15).sqrt();
            let wave = cos / length;
            total += depth * (relief * sharpness * (1.0 - open) + wave * open);
            let turn = (depth * 4.0 / size * branching * open).copysign(sin);
            (x, z) = (x - across[0] * turn, z - across[1] * turn);
            relief += (wave - relief) * open;
            open = (open * erosion.lacunarity).min(1.0) * (sin.abs() / length / clearance).min(1.0);
        }
        total
    }
}
