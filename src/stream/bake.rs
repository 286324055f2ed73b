//! Does once, on a worker, what would otherwise be done for every pixel of every frame.

use super::contents::blocks_of;
use super::horizon::{Horizon, Lattice};
use super::inland::Inland;
use super::layout::{self, CLOSE_PICTURES, HEIGHT_STEPS, LIGHT, OPEN_SKY, PROP_LEVELS, TALLEST_PROP, TEXELS, VERTICES};
use super::prop_shade::{self, Shading};
use super::{ChunkKey, Contents, PlacedProp, Relief, close, crests};
use crate::assets::{byte, light_direction};
use crate::terrain::{Area, Grid, Patch, Prop, Traits, World};

/// Shadows and occlusion are worked out at a pitch of the texels' that is doubled this many times.
const HORIZON_HALVINGS: u32 = 2;

/// What chunks are baked with besides the ground: the light, and the colours of rivers and lakes.
pub(super) fn baked_look(world: &World) -> impl PartialEq + use<> {
    let (water, has_rivers) = (&world.settings().water, world.settings().rivers.cell().is_some());
    (light_direction(&world.settings().light), has_rivers.then_some((water.shallow, water.deep, water.clarity)))
}

/// All that is known about one chunk, ready to be written as the texture that [`layout`] describes.
pub struct Bake<'a> {
    world: &'a World,
    key: ChunkKey,
    sun: [f32; 3],
    /// Metres between texels.
    pitch: f32,
    patch: Patch,
    /// Empty without close detail.
    traits: Vec<Traits>,
    /// The heights of the vertices.
    mesh: Vec<f32>,
    inland: Inland,
    relief: Relief,
    horizon: Horizon,
    /// Those in the chunk, and those near enough to shade it.
    props: Vec<Prop>,
}

impl<'a> Bake<'a> {
    /// Samples the world. Only a chunk of the finest level can have `close_detail`.
    pub fn new(world: &'a World, key: ChunkKey, close_detail: bool) -> Self {
        let ([x, z], pitch, sun) = (key.origin(), key.spacing() / 2.0, light_direction(&world.settings().light));
        let (grid, cutoff) = (Grid::square(x, z, TEXELS, pitch), if key.level == 0 { 0.0 } else { pitch });
        let materials = world.settings().materials.iter().filter(|_| close_detail && key.level == 0);
        let (mut patch, traits) = world.drawn_patch(&grid, cutoff, &materials.map(close::traits).collect::<Vec<_>>());
        let inland = Inland::flood(world, &mut patch, pitch as f32);
        let mut mesh: Vec<_> =
            (0..VERTICES * VERTICES).map(|at| patch.heights[(at / VERTICES * TEXELS + at % VERTICES) * 2]).collect();
        if key.level > 0 && crests::are_sharp(world) {
            crests::round(&mut mesh, VERTICES);
        }
        let mut relief = Relief::new(|column, row| mesh[row * VERTICES + column]);
        (relief.has_inland_water, relief.mirror) = (!inland.cover.is_empty(), inland.mirror);
        let horizon = Horizon::new(world, sun, horizon_lattice(key));
        let reach = f64::from(prop_shade::REACH);
        let props = if key.level < PROP_LEVELS {
            world.props(x - reach, z - reach, key.size() + reach * 2.0)
        } else {
            Vec::new()
        };
        Self { world, key, sun, pitch: pitch as f32, patch, traits, mesh, inland, relief, horizon, props }
    }

    /// Whether a bake of chunk `key` in `world` reads any ground in `area`: its own, or that which may shade it.
    pub fn reads(world: &World, key: ChunkKey, area: &Area) -> bool {
        // Slopes reach a texel past the chunk, and the materials under a prop two of the props' 8 m cells past it.
        let ([x, z], margin) = (key.origin(), key.spacing() + f64::from(prop_shade::REACH) + 24.0);
        let overlaps =
            |axis: usize, start: f64| area.min[axis] <= start + key.size() + margin && start - margin <= area.max[axis];
        overlaps(0, x) && overlaps(1, z)
            || horizon_lattice(key)
                .pyramid()
                .any(|level| area.has_sample_of(&level.samples(world, light_direction(&world.settings().light)).0))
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

    /// The size of its texture.
    pub fn texel_count(&self) -> usize {
        let props = self.props.iter().filter(|prop| self.holds(prop)).count();
        layout::texel_count(props) + self.traits.len() * CLOSE_PICTURES
    }

    /// Fills [`texel_count`](Self::texel_count) texels.
    pub fn write(&self, texels: &mut [[u8; 4]]) -> Contents {
        let mut contents = Contents { sun: self.sun, ..Contents::default() };
        self.write_pictures(texels);
        self.write_heights(texels);
        if !self.traits.is_empty() {
            close::write(self.world, &self.patch, &self.traits, texels);
            contents.growth = blocks_of(&texels[texels.len() - LIGHT..], false);
        }
        let (light, heights) = (&mut texels[LIGHT..], &self.patch.heights[..]);
        let mut shading = Shading { light, heights, sun: self.sun, pitch: self.pitch };
        self.props.iter().for_each(|prop| shading.add(prop, self.place(prop)));
        if self.key.level == Contents::LIGHT_LEVEL {
            let means = blocks_of(texels, true).into_iter().zip(blocks_of(&texels[LIGHT..], true));
            contents.light = means.map(|([_, green, _, _], [_, _, sun, sky])| [green, sun, sky]).collect();
        }
        for (index, prop) in (0..4).flat_map(|quadrant| self.props_in(quadrant)).enumerate() {
            let placed = self.placed(prop, &texels[LIGHT..]);
            for (texel, record) in layout::prop_texels(index).into_iter().zip(self.prop_records(placed)) {
                texels[texel] = record;
            }
            contents.props.extend((self.key.level == 0).then_some(placed));
        }
        contents
    }

    fn props_in(&self, quadrant: usize) -> impl Iterator<Item = &Prop> {
        self.props
            .iter()
            .filter(move |prop| self.key.quadrant_towards([prop.x, prop.z]) == quadrant && self.holds(prop))
    }

    fn holds(&self, prop: &Prop) -> bool {
        ChunkKey::containing(self.key.level, prop.x, prop.z) == self.key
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
        [0.6 + (height - around.shadow_top) / (self.pitch * 2.0 + 1.5), OPEN_SKY - around.hollow * 0.3]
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
                let height = f64::from(self.mesh[row * VERTICES + column]);
                let steps = (((height - lowest) * steps_in_metre + 0.5) as u32).min(HEIGHT_STEPS as u32);
                texels[layout::height_texel(column, row)] = (steps << 8).to_be_bytes();
            }
        }
    }

    fn placed(&self, prop: &Prop, light: &[[u8; 4]]) -> PlacedProp {
        let ([column, row], [red, green, blue]) = (self.place(prop), prop.tint);
        let [sun, _] = self.exposure(column as usize, row as usize, prop.y + prop.scale * 0.6);
        let sky = f32::from(light[row as usize * TEXELS + column as usize][3]) / 255.0;
        PlacedProp {
            place: [column * self.pitch, prop.y, row * self.pitch, prop.scale],
            look: [prop.heading.to_radians(), sun.clamp(0.0, 1.0), sky, prop.model() as f32],
            tint: [red, green, blue, 0.0],
        }
    }

    fn prop_records(&self, PlacedProp { place, look: [heading, sun, sky, model], tint }: PlacedProp) -> [[u8; 4]; 3] {
        let [[x0, x1], [z0, z1]] = [place[0], place[2]].map(|at| ((at / self.pitch * 512.0) as u16).to_be_bytes());
        let what = [(place[3] / TALLEST_PROP).sqrt(), model / 255.0, heading / std::f32::consts::TAU, sun];
        [[x0, x1, z0, z1], bytes(what), bytes([tint[0].sqrt(), tint[1].sqrt(), tint[2].sqrt(), sky])]
    }
}

fn horizon_lattice(key: ChunkKey) -> Lattice {
    let cells = (TEXELS - 1) >> HORIZON_HALVINGS;
    let first = [key.x, key.z].map(|index| i64::from(index) * cells as i64);
    Lattice { spacing: key.size() / cells as f64, first, side: cells + 1 }
}

#[inline(always)]
pub(super) fn bytes([a, b, c, d]: [f32; 4]) -> [u8; 4] {
    [byte(a), byte(b), byte(c), byte(d)]
}
