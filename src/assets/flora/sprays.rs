//! Paints twigs with their leaves, and bark.
//!
//! A texel holds brightness, the way that its leaf is tilted, how far it is wood or petal, and cover.

use glam::Vec2;

use super::{ATLAS_HEIGHT, ATLAS_WIDTH};
use crate::assets::brush::{leaf_outline, stroke};
use crate::assets::byte;
use crate::assets::random::{Random, bearing, tiling_noise};

/// The width and height of a spray, in texels.
pub const SPRAY_SIDE: usize = 256;
const SIDE: usize = SPRAY_SIDE;
/// Texels at the edge that are not shown, so that a neighbour does not bleed in.
const MARGIN: f32 = 4.0;

/// A square of the atlas, with its stalk at the middle of its first row. They lie in this order in its last rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spray {
    /// Of a spruce.
    Needles,
    /// Broad ones.
    Leaves,
    /// Of a shrub.
    SmallLeaves,
    /// Of a palm.
    Frond,
    /// One frond of a fern.
    Fern,
    /// A few stalks in bloom.
    Flowers,
    /// Furrowed.
    Bark,
    /// A palm's bark.
    Rings,
    /// Plain and whole. It lies beside the impostors.
    Solid,
}

impl Spray {
    /// Where a place in it, from 0 to 1 each way, lies in the atlas.
    pub fn uv(self, place: Vec2) -> [f32; 2] {
        let corner = Vec2::new((self as usize * SIDE) as f32, (ATLAS_HEIGHT - SIDE) as f32);
        let texel = corner + MARGIN + place * (SIDE as f32 - MARGIN * 2.0);
        let texel = if self == Self::Solid { Vec2::new(ATLAS_WIDTH as f32 - 48.0, 128.0) } else { texel };
        (texel / Vec2::new(ATLAS_WIDTH as f32, ATLAS_HEIGHT as f32)).into()
    }
}

pub fn paint(atlas: &mut [[u8; 4]], random: &mut Random) {
    let painters: [fn(&mut Canvas); 8] = [
        Canvas::needles,
        |canvas| canvas.leaves(6, 5, 23.0),
        |canvas| canvas.leaves(7, 7, 16.0),
        Canvas::frond,
        Canvas::fern,
        Canvas::flowers,
        |canvas| canvas.bark(false),
        |canvas| canvas.bark(true),
    ];
    for (index, paint) in painters.into_iter().enumerate() {
        let mut canvas = Canvas { texels: vec![[0; 4]; SIDE * SIDE], random: Random(random.unit().to_bits()) };
        paint(&mut canvas);
        for (row, texels) in canvas.texels.chunks(SIDE).enumerate() {
            atlas[(ATLAS_HEIGHT - SIDE + row) * ATLAS_WIDTH + index * SIDE..][..SIDE].copy_from_slice(texels);
        }
    }
    atlas.chunks_mut(ATLAS_WIDTH).take(SIDE).for_each(|row| row[ATLAS_WIDTH - 96..].fill([128, 128, 0, 255]));
}

struct Canvas {
    texels: Vec<[u8; 4]>,
    random: Random,
}

const STALK: Vec2 = Vec2::new(128.0, 4.0);

/// A vector of `length` that is turned by `degrees` from `way`.
fn turned(way: Vec2, degrees: f32, length: f32) -> Vec2 {
    way.normalize().rotate(bearing(degrees)) * length
}

impl Canvas {
    /// `wood` is 1 for a twig, and 0 for a green stalk.
    fn twig(&mut self, from: Vec2, by: Vec2, half_width: f32, wood: f32) {
        stroke(SIDE, from, by, half_width, &mut |at, along, across| {
            if across.abs() <= 1.0 - along * 0.45 {
                self.texels[at] = [0.4 + across * 0.08, 0.5, wood, 1.0].map(byte);
            }
        });
    }

    /// Its halves fold up from a pale midrib. `petal` is 1 in a flower.
    fn leaf(&mut self, from: Vec2, by: Vec2, half_width: f32, shade: f32, petal: f32) {
        let (shade, tilt) = (shade + self.random.within(0.1), self.random.between(0.15, 0.85));
        stroke(SIDE, from, by, half_width, &mut |at, along, across| {
            let outline = leaf_outline(along);
            if across.abs() <= outline {
                let is_vein = half_width > 4.0
                    && (across.abs() * half_width < 0.6 || (along * 6.0 - across.abs() + 2.0).fract() < 0.14);
                let shade =
                    shade + along * 0.08 - 0.04 + if is_vein { 0.06 } else { -0.04 * across.abs() / (outline + 0.01) };
                self.texels[at] = [shade, tilt + across.signum() * 0.1, petal, 1.0].map(byte);
            }
        });
    }

    /// A twig with `pairs` of side twigs, which are longest a third of the way up. Gives them all, from start to tip.
    fn branch(&mut self, pairs: usize, length: f32, angle: f32) -> Vec<(Vec2, Vec2)> {
        let main = Vec2::new(self.random.within(8.0), length);
        let mut twigs = vec![(STALK, main)];
        for index in 0..pairs * 2 {
            let (along, side) = ((index as f32 + 1.0) / (pairs as f32 * 2.0 + 2.0), (index % 2) as f32 * 2.0 - 1.0);
            let reach = (0.62 + along * 1.6).min(1.35 - along * 1.12) * length * self.random.between(0.44, 0.54);
            twigs.push((
                STALK + main * along,
                turned(main, side * (angle + self.random.within(7.0) - along * 14.0), reach),
            ));
        }
        twigs.iter().for_each(|&(from, by)| self.twig(from, by, by.length() * 0.007 + 0.5, 1.0));
        twigs
    }

    fn leaves(&mut self, pairs: usize, on_twig: usize, size: f32) {
        for (from, by) in self.branch(pairs, 238.0 - size, 54.0) {
            let count = (on_twig as f32 * by.length() / 60.0) as usize + 1;
            for index in 0..=count {
                let (along, side) = (1.0 - index as f32 / (count + 1) as f32, (index % 2) as f32 * 2.0 - 1.0);
                let angle = if index == 0 { 0.0 } else { side * self.random.between(30.0, 70.0) };
                let length = size * self.random.between(0.7, 1.1);
                self.leaf(from + by * along, turned(by, angle, length), length * 0.3, 0.44 + along * 0.1, 0.0);
            }
        }
    }

    fn needles(&mut self) {
        for (from, by) in self.branch(7, 234.0, 46.0) {
            let forks = (by.length() / 15.0) as usize;
            for fork in (1..forks).filter(|_| by.length() < 200.0) {
                let along = fork as f32 / forks as f32;
                let shoot = turned(by, (fork % 2) as f32 * 64.0 - 32.0, 38.0 - along * 18.0);
                self.shoot(from + by * along, shoot);
            }
            self.shoot(from + by * 0.1, by * 0.9);
        }
    }

    /// Needles all round a shoot. This year's, at its tip, are lighter.
    fn shoot(&mut self, from: Vec2, by: Vec2) {
        let count = (by.length() * 0.75) as usize;
        for index in 0..count {
            let (along, angle) = (index as f32 / count as f32, self.random.between(18.0, 62.0));
            let fresh = (1.0 - (1.0 - along) * by.length() / 16.0).max(0.0);
            let needle = turned(by, if index % 2 == 0 { angle } else { -angle }, 7.0 - fresh * 2.6);
            let shade = 0.43 + fresh * 0.16 + self.random.within(0.07);
            self.leaf(from + by * along, needle, 0.6, shade, 0.0);
        }
    }

    fn frond(&mut self) {
        for index in 0..76 {
            let (along, side) = (0.1 + index as f32 / 90.0, (index % 2) as f32 * 2.0 - 1.0);
            let reach = 118.0 * (0.55 + along * 2.0).min(1.0).min(2.3 - along * 2.05) * self.random.between(0.88, 1.0);
            let by = Vec2::new(side * reach, (26.0 + self.random.within(4.0)).min((1.0 - along) * 230.0));
            self.leaf(STALK + Vec2::Y * along * 246.0, by, 2.7, 0.5, 0.0);
        }
        self.twig(STALK, Vec2::Y * 240.0, 4.0, 0.3);
    }

    fn fern(&mut self) {
        self.twig(STALK, Vec2::Y * 244.0, 2.2, 0.0);
        for index in 0..38 {
            let (along, side) = (0.16 + index as f32 / 46.0, (index % 2) as f32 * 2.0 - 1.0);
            let reach = 116.0 * (0.2 + along * 2.6).min(1.5 - along * 1.46).min(1.0);
            let (from, by) = (STALK + Vec2::Y * along * 244.0, Vec2::new(side * reach, reach * 0.14));
            let lobes = (reach / 3.4) as usize + 1;
            self.twig(from, by, 1.0, 0.0);
            for lobe in 0..lobes {
                let out = lobe as f32 / lobes as f32;
                let lobe = turned(by, (lobe % 2) as f32 * 130.0 - 65.0, 5.2 - out * 3.6);
                self.leaf(from + by * out, lobe, 2.4 - out * 1.2, 0.46 + out * 0.1, 0.0);
            }
        }
    }

    fn flowers(&mut self) {
        for stalk in 0..5 {
            let by = Vec2::new(stalk as f32 * 44.0 - 88.0 + self.random.within(8.0), self.random.between(140.0, 222.0));
            self.twig(STALK + Vec2::X * by.x * 0.3, by - Vec2::X * by.x * 0.3, 1.8, 0.0);
            let leaf = turned(by, self.random.within(50.0), 44.0);
            self.leaf(STALK + Vec2::X * by.x * 0.21 + by * 0.3, leaf, 5.0, 0.45, 0.0);
            let (tilt, squash) = (bearing(self.random.within(30.0)), Vec2::new(1.0, self.random.between(0.5, 0.9)));
            for petal in 0..9 {
                self.leaf(STALK + by, tilt.rotate(bearing(petal as f32 * 40.0) * squash) * 15.0, 3.4, 0.55, 1.0);
            }
            self.leaf(STALK + by - Vec2::X * 5.0, Vec2::X * 10.0, 3.8, 0.25, 0.6);
        }
    }

    fn bark(&mut self, has_rings: bool) {
        let ridges = tiling_noise(SIDE, 7, r#""fractal":"billow","scale":64,"octaves":4,"persistence":0.55"#);
        let grain = tiling_noise(SIDE, 8, r#""scale":32,"octaves":5,"persistence":0.9"#);
        for (at, texel) in self.texels.iter_mut().enumerate() {
            let (x, y) = (at % SIDE, at / SIDE);
            let height = |east: usize| match has_rings {
                true => ridges[y * 4 % SIDE * SIDE + (x + east) / 8 % SIDE],
                false => ridges[y * SIDE + (x + east) * 6 % SIDE],
            };
            *texel = [
                0.5 + height(0).min(0.7) * 0.11 + grain[y * 2 % SIDE * SIDE + x * 3 % SIDE] * 0.05,
                0.5 + (height(1) - height(0)) * 0.25,
                1.0,
                1.0,
            ]
            .map(byte);
        }
    }
}
