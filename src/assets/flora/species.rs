//! How each kind of prop grows.

use glam::{Vec2, Vec3};

use super::Spray;
use super::crowns::Crown;
use super::model::{Builder, Card, Vertex, foliage};
use crate::assets::random::bearing;
use crate::terrain::PropKind;

/// Degrees between one bough or frond and the next, at which no two lie over each other.
const GOLDEN_ANGLE: f32 = 137.508;

const OAK: Crown =
    Crown { spray: Spray::Leaves, clumps: 96, cards_in_clump: 13, card_length: 0.098, leader: 0.2, lift: 0.0 };
const BEECH: Crown = Crown { clumps: 90, leader: 0.55, lift: -0.1, ..OAK };
const SLENDER: Crown =
    Crown { spray: Spray::SmallLeaves, clumps: 76, card_length: 0.092, leader: 0.75, lift: -0.45, ..OAK };
const PINE: Crown = Crown { spray: Spray::Needles, clumps: 70, card_length: 0.062, leader: 0.9, lift: 0.25, ..OAK };
const SHRUB: Crown =
    Crown { spray: Spray::SmallLeaves, clumps: 44, cards_in_clump: 7, card_length: 0.3, leader: 0.05, lift: 0.3 };

fn level(degrees: f32) -> Vec3 {
    let Vec2 { x, y } = bearing(degrees);
    Vec3::new(x, 0.0, y)
}

impl Builder {
    pub fn grow(&mut self, kind: PropKind, variant: usize) {
        match kind {
            PropKind::Conifer if self.form.taper > 0.0 => self.spruce(),
            PropKind::Conifer => self.round_crown(&PINE),
            PropKind::Broadleaf => self.round_crown([&OAK, &BEECH, &SLENDER][variant]),
            PropKind::Palm => self.palm(),
            PropKind::Shrub => self.round_crown(&SHRUB),
            PropKind::Rock => self.rock(12),
        }
    }

    /// A straight trunk with boughs that sag and turn up at their tips, and dead stubs under them.
    fn spruce(&mut self) {
        const BOUGHS: usize = 112;
        let form = self.form;
        let ring = |ring: usize| {
            let share = ring as f32 / 14.0;
            let height = if ring == 0 { -0.08 } else { (share - 1.0 / 14.0) * share.sqrt() * 1.05 };
            (Vec3::Y * height, form.trunk_radius * (1.02 - height.max(0.0)))
        };
        self.limb(Spray::Bark, &(0..=14).map(ring).collect::<Vec<_>>());
        for _ in 0..14 {
            let (from, out) =
                (Vec3::Y * self.random.between(0.09, form.crown_base + 0.06), level(self.random.within(180.0)));
            let (length, sag) = (self.random.between(0.02, 0.07), self.random.direction() * 0.2 - Vec3::Y * 0.3);
            self.limb(
                Spray::Bark,
                &[(from, 0.0014), (from + out * length * 0.5, 0.001), (from + (out + sag) * length, 0.0004)],
            );
        }
        for bough in 0..BOUGHS {
            // They grow in whorls, one for each year.
            let share = (((bough / 7 * 7) as f32 + self.random.unit() * 1.5) / BOUGHS as f32).powf(1.05);
            let from = Vec3::Y * (form.crown_base + 0.06 + (0.94 - form.crown_base) * share);
            let out = level(bough as f32 * GOLDEN_ANGLE + self.random.within(25.0));
            // The lowest are shaded, and stay short.
            let length = (form.crown_radius - 0.035)
                * (1.0 - share)
                * (0.75 + share * 3.0).min(1.0)
                * self.random.between(0.6, 1.15);
            let slope = share * 0.9 - 0.62 + self.random.within(0.12);
            let point = |along: f32| from + (out * along + Vec3::Y * along * (slope + along * along * 0.24)) * length;
            self.limb(Spray::Bark, &[(point(0.0), 0.0022 - share * 0.001), (point(0.5), 0.0014), (point(1.0), 0.0005)]);
            self.bough(out, &point, (length / 0.021) as usize + 2, 0.054 - share * 0.012);
        }
        for turn in 0..3 {
            let (from, facing) = (Vec3::Y * 0.945, level(turn as f32 * 60.0));
            self.card(Card { spray: Spray::Needles, from, by: Vec3::Y * 0.055, facing, clump: from });
        }
    }

    /// Sprays to both sides of a bough at each of its `stations`, one that hangs, and one at its tip.
    fn bough(&mut self, out: Vec3, point: &dyn Fn(f32) -> Vec3, stations: usize, size: f32) {
        let (aside, clump) = (out.cross(Vec3::Y), point(0.45) - Vec3::Y * 0.015);
        let mut spray = |along: f32, way: Vec3, facing: Vec3| {
            let by = (way + self.random.direction() * 0.32).normalize() * size * self.random.between(0.8, 1.15);
            let facing = facing + self.random.direction() * 0.4;
            self.card(Card { spray: Spray::Needles, from: point(along), by, facing, clump });
        };
        spray(0.95, out - Vec3::Y * 0.1, Vec3::Y);
        for station in 0..stations {
            let along = 0.98 - 0.88 * (station as f32 + 0.5) / stations as f32;
            for side in [aside, -aside] {
                spray(along, out * 0.8 + side * 0.6 - Vec3::Y * 0.5, Vec3::Y + side * 0.8);
            }
            if station % 2 == 1 {
                spray(along, out * 0.45 - Vec3::Y, out + aside * 0.3);
            }
        }
    }

    /// A bowed trunk with a head of fronds: the young ones stand up, and the old ones hang.
    fn palm(&mut self) {
        const FRONDS: usize = 26;
        let (form, lean) = (self.form, level(self.random.within(180.0)));
        let height = form.crown_base + (1.0 - form.crown_base) * 0.48;
        let trunk = |share: f32| Vec3::Y * (share * (height + 0.06) - 0.06) + lean * share * (1.15 - share) * 0.26;
        let ring = |ring: usize| (trunk(ring as f32 / 12.0), form.trunk_radius * (1.1 - ring as f32 * 0.033));
        self.limb(Spray::Rings, &(0..=12).map(ring).collect::<Vec<_>>());
        let head = trunk(1.0);
        for frond in 0..FRONDS {
            let (age, out) =
                (frond as f32 / FRONDS as f32, level(frond as f32 * GOLDEN_ANGLE + self.random.within(12.0)));
            let (start, twist) = (bearing(72.0 - age * 95.0), self.random.within(0.5));
            let length = form.crown_radius * self.random.between(0.8, 0.95) * (0.72 + age * 0.6).min(1.0);
            self.sheet(0.0, [2, 6], &|column, row| {
                let (along, across) = (row as f32 / 6.0, column as f32 - 1.0);
                let rib = (out * start.x + Vec3::Y * (start.y - along * 0.42)) * along;
                let leaflet = out.cross(Vec3::Y) * across
                    - Vec3::Y * (across.abs() * (0.25 + age * 0.6) + across * twist * along);
                let at = head + (rib + leaflet * 0.17) * length;
                let lit = foliage(form, at, head - Vec3::Y * 0.1);
                let uv = Spray::Frond.uv(Vec2::new(column as f32 / 2.0, along));
                Vertex {
                    anchor: at.into(),
                    uv,
                    flex: along * along * 3.0,
                    open: lit.open * 0.5 + 0.5 - age * 0.2,
                    ..lit
                }
            });
        }
    }
}
