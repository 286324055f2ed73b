//! Materials: how much of each shows at a sample, and the colour that they make together.

use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::fractal::{FractalNoise, Spectrum, visibility};
use crate::terrain::noise::hash::{corner, derive, line};
use crate::terrain::noise::lanes::{Floats, ONE, Words, ZERO, clamp, mix, quadrant_angle, smoothstep, splat, split};
use crate::terrain::salt::Salt;
use crate::terrain::settings::{FRACTIONS, HEIGHTS, Material, SLOPES, Settings, TEMPERATURES};

/// The quantities that materials are confined by, as indices of [`Conditions::quantities`].
const HEIGHT: usize = 0;
const SLOPE: usize = 1;
const DRAINAGE: usize = 2;
const TEMPERATURE: usize = 3;
const MOISTURE: usize = 4;
const RIVERSIDE: usize = 5;

/// The cosine and sine of the golden angle. Each material mixes the two mottles at its own multiple of it.
const GOLDEN_TURN: [f32; 2] = [-0.737_368_9, 0.675_490_3];

/// One end of a band: a quantity times `gain` plus `bias` is how far inside it lies, in widths of the transition.
struct Limit {
    quantity: usize,
    gain: f32,
    bias: f32,
}

struct CompiledMaterial {
    limits: Vec<Limit>,
    color: [f32; 3],
    accent: [f32; 3],
    turn: [f32; 2],
}

/// What the ground is like at each sample of a batch.
pub struct Conditions {
    quantities: [Vec<Floats>; 6],
    mottles: [Vec<Floats>; 2],
    cutoff: f64,
}

impl Conditions {
    /// Of one vector, from 0 to 1.
    pub fn moisture(&self, vector: usize) -> Floats {
        clamp(self.quantities[MOISTURE][vector], 0.0, 1.0)
    }

    /// The slope, drainage, temperature and moisture of the first sample.
    pub fn of_first(&self) -> [f32; 4] {
        let [slope, drainage, temperature] =
            [SLOPE, DRAINAGE, TEMPERATURE].map(|quantity| self.quantities[quantity][0]);
        [slope, drainage, temperature, self.moisture(0)].map(|values| values.as_array()[0])
    }
}

pub struct Painter {
    settings: Settings,
    compiled: Vec<CompiledMaterial>,
    /// Two mottles, then temperature and moisture.
    noises: Vec<FractalNoise>,
}

impl Painter {
    pub fn new(settings: &Settings) -> Self {
        let mut turn = [1.0, 0.0];
        let compiled = settings.materials.iter().map(|material| {
            let [cos, sin] = GOLDEN_TURN;
            turn = [turn[0] * cos - turn[1] * sin, turn[0] * sin + turn[1] * cos];
            CompiledMaterial {
                limits: limits(settings, material),
                color: material.color.linear(),
                accent: material.accent.linear(),
                turn,
            }
        });
        let (mottle, climate) = (&settings.mottle, &settings.climate);
        let noises = (0..4).map(|index| {
            let spectrum = match index {
                0 | 1 => Spectrum::halving(mottle.scale, mottle.octaves, mottle.persistence),
                _ => Spectrum::halving(climate.scale, 3, 0.5),
            };
            FractalNoise::mottle(spectrum, derive(Salt::Surface.of(settings.seed), index), settings.period)
        });
        Self { settings: settings.clone(), compiled: compiled.collect(), noises: noises.collect() }
    }

    /// `drainage` runs from 0 to 1, and `slopes` are along x and z.
    pub fn conditions(
        &self,
        batch: &mut Batch,
        cutoff: f64,
        [mut heights, slopes_x, slopes_z, drainage, riverside]: [Vec<Floats>; 5],
    ) -> Conditions {
        // Colour may be finer than relief: grain at the size of a sample reads as sharpness, and casts no shadows.
        let mut sample = |index: usize| self.noises[index].sample(batch, None, cutoff / 2.0, false).value;
        let (first, second, mut temperature, mut moisture) = (sample(0), sample(1), sample(2), sample(3));
        let climate = &self.settings.climate;
        let mut slopes = slopes_x;
        for index in 0..heights.len() {
            let (x, z) = (clamp(slopes[index], -1e6, 1e6), clamp(slopes_z[index], -1e6, 1e6));
            let steepness = x * x + z * z;
            // Ground that rises towards the south faces north.
            let shade = z / (steepness + ONE).sqrt();
            heights[index] -= splat(self.settings.sea_level);
            slopes[index] = quadrant_angle(ONE, steepness.sqrt()) * 90.0;
            temperature[index] = temperature[index] * climate.temperature_variation + climate.temperature
                - heights[index] * (climate.lapse_rate / 1000.0)
                - shade * climate.aspect;
            moisture[index] = moisture[index] * climate.moisture_variation
                + climate.moisture
                + (drainage[index] - 0.5) * climate.runoff;
            let is_riverside = riverside[index].above(ZERO);
            let soaked = mix(moisture[index], moisture[index].max(ONE), riverside[index]);
            moisture[index] = is_riverside.select(soaked, moisture[index]);
        }
        Conditions {
            quantities: [heights, slopes, drainage, temperature, moisture, riverside],
            mottles: [first, second],
            cutoff,
        }
    }

    /// Writes how much of what lies beneath material `index` hides. Returns whether it shows anywhere.
    /// `least_blends`, unless empty, are the metres of height that a transition takes at least.
    pub fn cover(&self, index: usize, conditions: &Conditions, least_blends: &[Floats], cover: &mut [Floats]) -> bool {
        let (material, compiled) = (&self.settings.materials[index], &self.compiled[index]);
        if index == 0 {
            cover.fill(ONE);
            return true;
        }
        cover.fill(splat(1e6));
        for limit in &compiled.limits {
            let least_blends = if limit.quantity == HEIGHT { least_blends } else { &[] };
            for (at, (margin, &quantity)) in cover.iter_mut().zip(&conditions.quantities[limit.quantity]).enumerate() {
                let inside = quantity * limit.gain + limit.bias;
                let widened = |&least: &Floats| inside / (least * limit.gain.abs()).max(ONE);
                *margin = margin.min(least_blends.get(at).map_or(inside, widened));
            }
        }
        // The mottle is about normal with a deviation of ½, and this is roughly its quantile.
        let share = material.coverage * 2.0 - 1.0;
        let threshold = share * 0.55 / (1.0 - share * share * 0.999).sqrt().sqrt();
        let ([cos, sin], mut most) = (compiled.turn, ZERO);
        for ((cover, &first), &second) in cover.iter_mut().zip(&conditions.mottles[0]).zip(&conditions.mottles[1]) {
            let frayed = *cover + (first * cos + second * sin) * material.fray;
            let patchy = (first * sin - second * cos + threshold) * 4.0;
            *cover = smoothstep(frayed.min(patchy) + 0.5).0 * material.opacity;
            most = most.max(*cover);
        }
        most.above(ZERO).lanes_set() != 0
    }

    /// Paints material `index` over `surface`, which holds red, green, blue and rockiness.
    pub fn paint(&self, index: usize, conditions: &Conditions, cover: &[Floats], surface: &mut [[Floats; 4]]) {
        let (material, compiled) = (&self.settings.materials[index], &self.compiled[index]);
        let ([cos, sin], seed) = (compiled.turn, Salt::Strata.of(self.settings.seed));
        for (at, (surface, &cover)) in surface.iter_mut().zip(cover).enumerate() {
            if cover.above(ZERO).lanes_set() == 0 {
                continue;
            }
            let mut pattern =
                conditions.mottles[0][at] * (sin + cos) * 0.7 + conditions.mottles[1][at] * (sin - cos) * 0.7;
            if material.strata > 0.0 {
                let height = conditions.quantities[HEIGHT][at] + pattern * (material.strata * 0.15);
                pattern = pattern * 0.25 + strata(height, material.strata, seed, conditions.cutoff);
            }
            let accent = clamp(pattern * 0.6 + 0.5, 0.0, 1.0) * material.variation;
            for (channel, (&color, &other)) in compiled.color.iter().zip(&compiled.accent).enumerate() {
                surface[channel] = mix(surface[channel], accent * (other - color) + color, cover);
            }
            surface[3] = mix(surface[3], splat(material.rockiness), cover);
        }
    }

    /// The colour of the last material that covers most gentle ground at `height` in the mean climate.
    pub fn region_color(&self, height: f32) -> [f32; 3] {
        let (climate, height) = (&self.settings.climate, height - self.settings.sea_level);
        let quantities =
            [height, 15.0, 0.5, climate.temperature - height * climate.lapse_rate / 1000.0, climate.moisture, 0.0];
        let covers = |&index: &usize| {
            let material = &self.settings.materials[index];
            let within = |limit: &Limit| quantities[limit.quantity] * limit.gain + limit.bias >= 0.0;
            material.coverage * material.opacity >= 0.5 && self.compiled[index].limits.iter().all(within)
        };
        self.compiled[(1..self.compiled.len()).rfind(covers).unwrap_or(0)].color
    }
}

fn limits(settings: &Settings, material: &Material) -> Vec<Limit> {
    let mut limits = Vec::new();
    let mut add = |quantity: usize, band: [f32; 2], blend: f32, open: [f64; 2]| {
        for (end, sign) in [(0, 1.0), (1, -1.0)] {
            if f64::from(band[end]) != open[end] {
                let gain = sign / blend.max(1e-4);
                limits.push(Limit { quantity, gain, bias: -band[end] * gain });
            }
        }
    };
    add(HEIGHT, material.height, material.height_blend, HEIGHTS);
    add(SLOPE, material.slope, material.slope_blend, SLOPES);
    add(DRAINAGE, material.drainage, material.drainage_blend, FRACTIONS);
    add(RIVERSIDE, material.riverside, material.riverside_blend, FRACTIONS);
    if let Some(biome) = settings.biome(&material.biome) {
        add(TEMPERATURE, biome.temperature, biome.temperature_blend, TEMPERATURES);
        add(MOISTURE, biome.moisture, biome.moisture_blend, FRACTIONS);
    }
    limits
}

/// Beds of rock as noise in height alone, within about ±1: thick ones, and thinner ones within them.
fn strata(height: Floats, mut thickness: f32, seed: u32, cutoff: f64) -> Floats {
    let mut sum = ZERO;
    for weight in [0.8, 0.5, 0.3] {
        let (bed, across) = split(clamp(height * (1.0 / thickness.max(1e-3)), -4e6, 4e6));
        let shade = |bed: Words| corner(line(bed, 0, seed), Words::splat(seed)).signed();
        let blended = mix(shade(bed), shade(bed + Words::splat(1)), smoothstep(across * 3.0 - 1.0).0);
        sum += blended * (weight * visibility(f64::from(thickness) * 1.5, cutoff) / 2_147_483_648.0);
        thickness *= 0.27;
    }
    sum
}
