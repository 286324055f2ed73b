//! The ground from close by: a texture that tiles for each [`Detail`].

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::brush::{leaf_outline, stroke};
use super::byte;
use super::random::{Random, standardise, tiling_noise};
use crate::runtime::{Buffer, Job, JobContext, JobError};
use crate::terrain::Detail;

const SIDE: usize = GroundDetails::SIDE;

/// Gives RGBA pixels, layer after layer: brightness, the slopes along x and z, and height, each about its middle.
#[derive(Serialize, Deserialize)]
pub struct GroundDetails;

impl GroundDetails {
    /// The width and height of a layer. It covers 2 m of ground, or more.
    pub const SIDE: usize = 512;
    /// The layers.
    pub const LAYERS: [Detail; 7] =
        [Detail::Turf, Detail::Litter, Detail::Gravel, Detail::Rock, Detail::Sand, Detail::Snow, Detail::Earth];
}

impl Job for GroundDetails {
    const NAME: &'static str = "ground details";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let noise = Noises {
            broad: tiling_noise(SIDE, 4, r#""scale":128,"octaves":2,"persistence":0.45"#),
            rough: tiling_noise(SIDE, 5, r#""scale":64,"octaves":6,"persistence":0.62"#),
            grain: tiling_noise(SIDE, 6, r#""scale":8,"octaves":3,"persistence":1"#),
        };
        let mut pixels = cx.buffer::<[u8; 4]>(SIDE * SIDE * Self::LAYERS.len());
        for (detail, pixels) in Self::LAYERS.into_iter().zip(pixels.as_mut_slice().chunks_mut(SIDE * SIDE)) {
            cx.check()?;
            let (heights, shades) = (vec![0.0; SIDE * SIDE], vec![0.0; SIDE * SIDE]);
            let mut tile = Tile { heights, shades, noise: &noise, random: Random(detail as u32) };
            match detail {
                Detail::Turf => tile.turf(),
                Detail::Litter => tile.litter(),
                Detail::Gravel => tile.gravel(),
                Detail::Rock => tile.rock(),
                Detail::Sand => tile.sand(),
                Detail::Snow => tile.snow(),
                Detail::Earth | Detail::Auto => tile.earth(),
            }
            tile.write(pixels);
        }
        Ok(pixels)
    }
}

struct Noises {
    broad: Vec<f32>,
    rough: Vec<f32>,
    grain: Vec<f32>,
}

/// One layer in the making. Heights are in pixels.
struct Tile<'a> {
    heights: Vec<f32>,
    shades: Vec<f32>,
    noise: &'a Noises,
    random: Random,
}

fn index(x: usize, y: usize) -> usize {
    y % SIDE * SIDE + x % SIDE
}

impl Tile<'_> {
    /// Sets the height and the shade of every pixel.
    fn fill(&mut self, pixel: impl Fn(&Noises, usize, usize, usize) -> [f32; 2]) {
        for at in 0..SIDE * SIDE {
            [self.heights[at], self.shades[at]] = pixel(self.noise, at, at % SIDE, at / SIDE);
        }
    }

    /// Drops `count` things at random. `shape` gives the height of one above its own level, or less than 0 outside it.
    fn strew(&mut self, count: usize, [length, half_width]: [f32; 2], lift: f32, shape: fn(f32, f32) -> f32) {
        for _ in 0..count {
            let from = Vec2::new(self.random.unit(), self.random.unit()) * SIDE as f32;
            let (size, level) = (self.random.between(0.6, 1.4), self.random.unit());
            let (by, tilt) = (self.random.bearing() * length * size, self.random.within(lift * 0.5));
            let shade = self.random.within(0.8) + level * 1.2;
            stroke(SIDE, from, by, half_width * size, &mut |at, along, across| {
                let above = shape(along, across);
                let height = self.noise.rough[at] + level * lift + along * tilt + above * half_width;
                if above >= 0.0 && height > self.heights[at] {
                    (self.heights[at], self.shades[at]) = (height, shade + self.noise.grain[at] * 0.15);
                }
            });
        }
    }

    /// Drops angular stones of about `radius` pixels: each is the lowest of a few planes.
    fn strew_stones(&mut self, count: usize, radius: f32) {
        for _ in 0..count {
            let from = Vec2::new(self.random.unit(), self.random.unit()) * SIDE as f32;
            let (radius, shade) = (radius * self.random.between(0.6, 1.4), self.random.between(-0.3, 1.0));
            let by = self.random.bearing() * radius * self.random.between(2.0, 3.2);
            let mut side = |turn: usize| {
                let bearing = super::random::bearing(turn as f32 * 60.0 + self.random.within(25.0));
                (bearing * self.random.between(1.2, 2.6), self.random.between(0.62, 0.85))
            };
            let sides = [0, 1, 2, 3, 4, 5].map(&mut side).map(|(lean, reach)| (lean, lean.length() * reach));
            let (top, tilt) = (self.random.between(0.4, 0.8), self.random.bearing() * 0.3);
            stroke(SIDE, from, by, radius, &mut |at, along, across| {
                let place = Vec2::new(along * 2.0 - 1.0, across);
                let above = sides
                    .iter()
                    .fold(top + tilt.dot(place), |least, &(lean, reach)| least.min(reach - lean.dot(place)));
                let height = above * radius * 0.8 + self.noise.rough[at] + self.noise.grain[at] * 0.15;
                if above > 0.0 && height > self.heights[at] {
                    let buried = (0.25 - above).max(0.0) * 5.0;
                    (self.heights[at], self.shades[at]) = (height, shade - buried + self.noise.grain[at] * 0.13);
                }
            });
        }
    }

    fn turf(&mut self) {
        self.fill(|noise, at, _, _| [noise.rough[at], noise.grain[at] * 0.3 - 0.9]);
        self.strew(16_000, [22.0, 1.0], 3.0, |along, across| 1.0 - along * 0.6 - across.abs());
        self.shades.iter_mut().zip(&self.noise.rough).for_each(|(shade, rough)| *shade += rough * 0.3);
    }

    fn litter(&mut self) {
        self.fill(|noise, at, _, _| [noise.rough[at], noise.grain[at] * 0.3 - 0.8]);
        self.strew(14_000, [13.0, 0.6], 2.0, |_, _| 0.5);
        self.strew(800, [22.0, 6.5], 4.5, |along, across| (leaf_outline(along) - across.abs()) * 0.15);
        self.strew(44, [90.0, 2.2], 5.0, |_, across| 2.0 - across * across);
        self.strew_stones(14, 6.0);
        self.shades.iter_mut().zip(&self.noise.rough).for_each(|(shade, rough)| *shade += rough * 0.25);
    }

    fn gravel(&mut self) {
        self.fill(|noise, at, _, _| [noise.rough[at] + noise.grain[at] * 0.4, noise.grain[at] * 0.3 - 0.9]);
        for (count, radius) in [(22, 26.0), (200, 13.0), (1300, 6.5), (3500, 3.2)] {
            self.strew_stones(count, radius);
        }
    }

    fn earth(&mut self) {
        self.fill(|noise, at, _, _| {
            [noise.rough[at] + noise.grain[at] * 0.3, noise.grain[at] * 0.2 + noise.rough[at] * 0.2]
        });
        for (count, radius) in [(10, 11.0), (160, 4.5), (1600, 2.2)] {
            self.strew_stones(count, radius);
        }
    }

    /// Ripples, with a gentle side to the wind and a steep one in its lee. Two trains of them meet in forks.
    fn sand(&mut self) {
        self.fill(|noise, at, x, y| {
            let ripple = |count: f32, shift: f32| {
                let phase = ((x as f32 * count + y as f32 * 3.0) / SIDE as f32 + shift + 8.0).fract();
                let rise = (phase / 0.68).min((1.0 - phase) / 0.32);
                rise * rise * (3.0 - 2.0 * rise)
            };
            let (bend, other) = (noise.broad[at] * 0.36 + noise.rough[at] * 0.05, noise.broad[index(y, x + 90)]);
            let share = (other * 0.9 + 0.5).clamp(0.0, 1.0);
            let height = ripple(15.0, bend) * share + ripple(18.0, bend + other * 0.2) * (1.0 - share);
            [height * 3.2 + noise.grain[at] * 0.07, noise.grain[at] * 0.5 - height]
        });
    }

    /// Drifts, and on them sastrugi: low ridges that are drawn out along the wind.
    fn snow(&mut self) {
        self.fill(|noise, at, x, y| {
            let ridges = noise.broad[index(x * 2, y * 6)] + noise.rough[index(x, y * 3)] * 0.25;
            let height = noise.broad[index(x, y * 2)] * 4.0 - (ridges * ridges + 0.05).sqrt() * 1.7;
            [height + noise.grain[at] * 0.16, noise.grain[at] + height * 0.2]
        });
    }

    /// Blocks within blocks, wider than they are tall, so that on a cliff they make ledges. Some part in cracks.
    fn rock(&mut self) {
        self.fill(|noise, at, x, y| {
            let stain = noise.rough[index(x * 4, y)] * 0.2 + noise.rough[index(y, x)] * 0.16;
            [noise.rough[at] * 0.9 + noise.grain[at] * 0.15, stain + noise.grain[at] * 0.2]
        });
        for (cells, depth) in [([3, 9], 36.0), ([9, 20], 12.0), ([30, 44], 3.0)] {
            let (scale, random) = (Vec2::from(cells.map(|count| count as f32)), &mut self.random);
            let mut block = |_| {
                let (middle, tilt) = (Vec2::new(random.unit(), random.unit()), random.bearing() + Vec2::Y * 0.5);
                (middle, tilt * random.between(0.4, 1.6), random.within(0.6))
            };
            let blocks: Vec<_> = (0..cells[0] * cells[1]).map(&mut block).collect();
            for at in 0..SIDE * SIDE {
                let (x, y) = (at % SIDE, at / SIDE);
                let warp =
                    Vec2::new(self.noise.rough[at], self.noise.rough[index(y, x)] + self.noise.broad[at] * 3.0) * 1.1;
                let place = ((Vec2::new(x as f32, y as f32) + warp) / SIDE as f32 + 1.0) * scale;
                let (mut nearest, mut second, mut own) = (9.0_f32, 9.0_f32, (0.0, 0.0));
                for corner in 0..4 {
                    let cell = [(place.x - 0.5) as usize + corner % 2, (place.y - 0.5) as usize + corner / 2];
                    let (middle, tilt, level) = blocks[cell[1] % cells[1] * cells[0] + cell[0] % cells[0]];
                    let offset = place - Vec2::new(cell[0] as f32, cell[1] as f32) - middle * 0.7 - 0.15;
                    // Distance by the axes gives the right angles of beds and joints.
                    let distance = offset.abs().max_element() + offset.abs().element_sum() * 0.35;
                    second = second.min(distance.max(nearest));
                    if distance < nearest {
                        (nearest, own) = (distance, (level + tilt.dot(offset), level));
                    }
                }
                let opening = (self.noise.broad[index(y * cells[0], x * cells[0])] * 0.5 + 0.35).clamp(0.0, 1.0);
                let crack = (1.0 - (second - nearest) * depth * 1.1).max(0.0) * opening;
                self.heights[at] += (own.0 - crack * 0.5) * depth;
                self.shades[at] += (own.1 * 0.1 - crack * 0.25) * depth.sqrt();
            }
        }
        // Up is towards later rows. It is dark under an overhang, and pale on top of a ledge.
        for at in 0..SIDE * SIDE {
            let jut =
                |rise: usize| (self.heights[index(at, at / SIDE + rise)] - self.heights[at]) / (rise as f32 + 5.0);
            self.shades[at] -= [2, 5, 11].map(|rise| jut(rise).clamp(-0.35, 1.2)).iter().sum::<f32>() * 0.6;
        }
    }

    fn write(mut self, pixels: &mut [[u8; 4]]) {
        standardise(&mut self.shades);
        for (at, pixel) in pixels.iter_mut().enumerate() {
            let height = |east: usize, south: usize| self.heights[index(at + east, at / SIDE + south)];
            let [east, south] = [height(1, 0) - height(SIDE - 1, 0), height(0, 1) - height(0, SIDE - 1)];
            *pixel = [byte(0.5 + self.shades[at] * 0.16), byte(0.5 + east * 0.16), byte(0.5 + south * 0.16), 0];
        }
        standardise(&mut self.heights);
        pixels.iter_mut().zip(self.heights).for_each(|(pixel, height)| pixel[3] = byte(0.5 + height * 0.18));
    }
}
