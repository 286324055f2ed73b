//! Does once, on a worker, what would otherwise be done for every pixel of every frame.

use super::horizon::{Horizon, Lattice};
use super::inland::Inland;
use super::layout::{self, HEIGHT_STEPS, LIGHT, PROP_LEVELS, TALLEST_PROP, TEXELS, VERTICES};
use super::{ChunkKey, Relief};
use crate::terrain::{Area, Grid, Patch, Prop, PropKind, World};

/// Shadows and occlusion are worked out at a pitch of the texels' that is doubled this many times.
const HORIZON_HALVINGS: u32 = 2;
/// The longest shadow that a prop casts, in metres. Props this far outside a chunk may darken it.
const PROP_SHADOW_REACH: f32 = 40.0;

/// The direction of whatever lights the world: the sun, or at night a moon opposite it.
pub fn light_direction(world: &World) -> [f32; 3] {
    let sun = world.settings().light.sun_direction();
    if sun[1] < MOONRISE { sun.map(|part| -part) } else { sun }
}

/// What chunks are baked with besides the ground: the light, and the colours of rivers and lakes.
pub(super) fn baked_look(world: &World) -> impl PartialEq + use<> {
    let (water, has_rivers) = (&world.settings().water, world.settings().rivers.cell().is_some());
    (light_direction(world), has_rivers.then_some((water.shallow, water.deep, water.clarity)))
}

/// The sine of the sun's height at which the moon takes over.
const MOONRISE: f32 = -0.04;

/// All that is known about one chunk, ready to be written as the texture that [`layout`] describes.
pub struct Bake<'a> {
    world: &'a World,
    key: ChunkKey,
    sun: [f32; 3],
    /// Metres between texels.
    pitch: f32,
    patch: Patch,
    inland: Inland,
    relief: Relief,
    horizon: Horizon,
    /// Those in the chunk, and those near enough to shade it.
    props: Vec<Prop>,
}

impl<'a> Bake<'a> {
    /// Samples the world.
    pub fn new(world: &'a World, key: ChunkKey) -> Self {
        let ([x, z], pitch, sun) = (key.origin(), key.spacing() / 2.0, light_direction(world));
        let mut patch = world.patch(&Grid::square(x, z, TEXELS, pitch), if key.level == 0 { 0.0 } else { pitch });
        let inland = Inland::flood(world, &mut patch, pitch as f32);
        let mut relief = Relief::new(|column, row| patch.heights[(row * TEXELS + column) * 2]);
        (relief.has_inland_water, relief.mirror) = (!inland.cover.is_empty(), inland.mirror);
        let horizon = Horizon::new(world, sun, horizon_lattice(key));
        let reach = f64::from(PROP_SHADOW_REACH);
        let props = if key.level < PROP_LEVELS {
            world.props(x - reach, z - reach, key.size() + reach * 2.0)
        } else {
            Vec::new()
        };
        Self { world, key, sun, pitch: pitch as f32, patch, inland, relief, horizon, props }
    }

    /// Whether a bake of chunk `key` in `world` reads any ground in `area`: its own, or that which may shade it.
    pub fn reads(world: &World, key: ChunkKey, area: &Area) -> bool {
        // Slopes reach a texel past the chunk, and the materials under a prop two of the props' 8 m cells past it.
        let ([x, z], margin) = (key.origin(), key.spacing() + f64::from(PROP_SHADOW_REACH) + 24.0);
        let overlaps =
            |axis: usize, start: f64| area.min[axis] <= start + key.size() + margin && start - margin <= area.max[axis];
        overlaps(0, x) && overlaps(1, z)
            || horizon_lattice(key).pyramid().any(|level| area.has_sample_of(&level.samples(light_direction(world)).0))
    }

    /// The chunk's heights, roughly.
    pub fn relief(&self) -> &Relief {
        &self.relief
    }

    /// For each quadrant, how many props stand in it and in those before it. That is their order in the texels.
    pub fn prop_ends(&self) -> [u32; 4] {
        let mut count = 0;
        [0, 1, 2, 3].map(|quadrant| {
            count += self.props_in(quadrant).count() as u32;
            count
        })
    }

    /// Fills [`layout::texel_count`] texels.
    pub fn write(&self, texels: &mut [[u8; 4]]) {
        self.write_pictures(texels);
        self.write_heights(texels);
        for prop in &self.props {
            self.shade_under(prop, &mut texels[LIGHT..]);
        }
        for (index, prop) in (0..4).flat_map(|quadrant| self.props_in(quadrant)).enumerate() {
            for (texel, record) in layout::prop_texels(index).into_iter().zip(self.prop_records(prop)) {
                texels[texel] = record;
            }
        }
    }

    fn props_in(&self, quadrant: usize) -> impl Iterator<Item = &Prop> {
        let [x, z] = self.key.origin().map(|edge| edge + self.key.size() / 2.0);
        self.props.iter().filter(move |prop| {
            usize::from(prop.x >= x) + 2 * usize::from(prop.z >= z) == quadrant
                && ChunkKey::containing(self.key.level, prop.x, prop.z) == self.key
        })
    }

    /// In texels from the north-west corner.
    fn place(&self, prop: &Prop) -> [f32; 2] {
        let [x, z] = self.key.origin();
        [(prop.x - x) as f32 / self.pitch, (prop.z - z) as f32 / self.pitch]
    }

    /// The shares of the sun and of the sky that are seen from a height over a texel.
    #[inline(always)]
    fn exposure(&self, column: usize, row: usize, height: f32) -> [f32; 2] {
        let index = |chunk: i32, texel: usize| i64::from(chunk) * (TEXELS as i64 - 1) + texel as i64;
        let around = self.horizon.at(index(self.key.x, column), index(self.key.z, row), HORIZON_HALVINGS);
        [0.6 + (height - around.shadow_top) / (self.pitch * 2.0 + 1.5), 0.86 - around.hollow * 0.3]
    }

    fn write_pictures(&self, texels: &mut [[u8; 4]]) {
        let sea = self.world.sea_level().unwrap_or(f32::MIN);
        for row in 0..TEXELS {
            for column in 0..TEXELS {
                let index = row * TEXELS + column;
                let [red, green, blue] = self.patch.albedo[index];
                let (height, [mut east, _, mut south]) = (self.patch.heights[index], self.patch.normal(index));
                let mut kind = self.patch.rockiness[index];
                if let Some(&cover) = self.inland.cover.get(index).filter(|&&cover| cover > 0.0) {
                    let [flow_east, flow_south] = self.inland.flow[index];
                    (kind, east, south) =
                        (-cover, east + (flow_east - east) * cover, south + (flow_south - south) * cover);
                }
                texels[index] = bytes([red.sqrt(), green.sqrt(), blue.sqrt(), kind * 0.5 + 0.5]);
                let [sun, sky] = self.exposure(column, row, if height < sea { sea } else { height });
                let sky = if sky < 0.45 { 0.45 } else { sky };
                texels[LIGHT + index] = bytes([east * 0.5 + 0.5, south * 0.5 + 0.5, sun, sky]);
            }
        }
    }

    fn write_heights(&self, texels: &mut [[u8; 4]]) {
        let [lowest, range] = self.relief.span().map(f64::from);
        let steps_in_metre = HEIGHT_STEPS as f64 / range.max(1e-9);
        for row in 0..VERTICES {
            for column in 0..VERTICES {
                let height = f64::from(self.patch.heights[(row * TEXELS + column) * 2]);
                let steps = (((height - lowest) * steps_in_metre + 0.5) as u32).min(HEIGHT_STEPS as u32);
                texels[layout::height_texel(column, row)] = (steps << 8).to_be_bytes();
            }
        }
    }

    fn prop_records(&self, prop: &Prop) -> [[u8; 4]; 3] {
        let [column, row] = self.place(prop);
        let [[x0, x1], [z0, z1]] = [column, row].map(|texels| ((texels * 512.0) as u16).to_be_bytes());
        let [sun, _] = self.exposure(column as usize, row as usize, prop.y + prop.scale * 0.6);
        let mut what = bytes([(prop.scale / TALLEST_PROP).sqrt(), 0.0, prop.heading / 360.0, sun]);
        what[1] = prop.kind as u8;
        let [red, green, blue] = prop.tint;
        [[x0, x1, z0, z1], what, bytes([red.sqrt(), green.sqrt(), blue.sqrt(), 0.0])]
    }

    /// Darkens the ground along a prop's shadow, and hides some of the sky around its foot.
    fn shade_under(&self, prop: &Prop, light: &mut [[u8; 4]]) {
        let (girth, tip_girth, shade) = match prop.kind {
            PropKind::Conifer => (0.22, 0.03, 0.86),
            PropKind::Broadleaf => (0.24, 0.36, 0.86),
            PropKind::Palm => (0.01, 0.2, 0.7),
            PropKind::Shrub | PropKind::Rock => (0.6, 0.45, 0.85),
        };
        let foot = self.place(prop);
        // Under a low sun a shadow is cut short, so that it stays within the reach.
        let length = (prop.scale * 0.8 / self.sun[1].max(0.01)).min(PROP_SHADOW_REACH - prop.scale * 0.4).max(0.0);
        let cast = [self.sun[0], self.sun[2]].map(|toward| -toward * length / self.pitch);
        let [girth, tip_girth] = [girth, tip_girth].map(|share| (share * prop.scale).min(12.0) / self.pitch);
        let margin = girth.max(tip_girth) + 1.0;
        let span = |axis: usize| {
            let end = ((foot[axis] + cast[axis].max(0.0) + margin + 1.0) as usize).min(TEXELS);
            (foot[axis] + cast[axis].min(0.0) - margin) as usize..end
        };
        let inverse = 1.0 / (cast[0] * cast[0] + cast[1] * cast[1] + 1e-3);
        for row in span(1) {
            for column in span(0) {
                let (east, south) = (column as f32 - foot[0], row as f32 - foot[1]);
                let along = unit((east * cast[0] + south * cast[1]) * inverse);
                let (off_east, off_south) = (east - cast[0] * along, south - cast[1] * along);
                // How far up the prop the ray to the sun passes. Rising ground shortens a shadow.
                let up = along + (self.patch.heights[row * TEXELS + column] - prop.y) / prop.scale;
                let radius = (girth + (tip_girth - girth) * unit(up)) * unit(6.0 - up * 4.5);
                let inside = radius + 0.5 - (off_east * off_east + off_south * off_south).sqrt();
                let under = 1.0 - (east * east + south * south).sqrt() / margin;
                let [_, _, sun, sky] = &mut light[row * TEXELS + column];
                // Props thinner than a texel cover only part of it.
                *sun = (*sun).min((255.0 - 255.0 * shade * unit(inside) * unit(radius * 1.5)) as u8);
                *sky = (*sky).min((255.0 - 130.0 * unit(under) * unit(girth)) as u8);
            }
        }
    }
}

fn horizon_lattice(key: ChunkKey) -> Lattice {
    let cells = (TEXELS - 1) >> HORIZON_HALVINGS;
    let first = [key.x, key.z].map(|index| i64::from(index) * cells as i64);
    Lattice { spacing: key.size() / cells as f64, first, side: cells + 1 }
}

#[inline(always)]
fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// Clamps to between 0 and 1, since the cast saturates.
#[inline(always)]
fn bytes([a, b, c, d]: [f32; 4]) -> [u8; 4] {
    [(a * 255.0 + 0.5) as u8, (b * 255.0 + 0.5) as u8, (c * 255.0 + 0.5) as u8, (d * 255.0 + 0.5) as u8]
}
