//! The ground between the rivers.
//!
//! Its base is a mean of the levels of the links nearby, by inverse distance, so every river lies at the bottom of its
//! own valley however low its neighbours are. From there it rises towards the guide with the distance from the nearest.

use super::channels::{Channel, Gatherer};
use super::courses::FRAY;
use super::link::{Kind, between};
use super::{Guide, Link, Network};
use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::fractal::visibility;
use crate::terrain::noise::lanes::{Floats, LANES, ONE, Signal, ZERO, clamp, mix, smoothstep, splat, zeros};
use crate::terrain::noise::lattice::Position;

/// How far a link has a say beyond its floor, in cells.
pub const REACH: f32 = 0.82;
/// Moves a sample out of every link's reach.
const FAR: f32 = 1e6;
/// The mean distance to the nearest link, in cells, which stands in for valleys that are too fine to show.
const MEAN_DISTANCE: f32 = 0.3;
/// How much steeper than its gullies a valley's side must be to take them at their full depth.
const STEEPER_THAN_GULLIES: f32 = 1.5;
/// Metres by which a floor lies above its river.
pub const BANK: f32 = 0.6;

/// The land with its valleys, for a batch.
pub struct Valleys {
    /// Its slopes are for steering gullies by: they fade out on ridges and floors, where the true ones swing round.
    pub ground: Signal,
    /// The level of the floors.
    base: Vec<Floats>,
    /// From the nearest floor, as a share of [`REACH`].
    distance: Vec<Floats>,
    /// The mean rise over run of the valley's side.
    steepness: Vec<Floats>,
    /// For the vectors that lie near water.
    pub channels: Vec<Channel>,
}

/// Weighted sums over the links near some samples.
struct Sums {
    nearest: Floats,
    weight: Floats,
    level: Floats,
    /// The weights of the valleys alone, and their directions away from the axis and up the valley.
    steering: Floats,
    away: [Floats; 2],
    uphill: [Floats; 2],
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, link: &Link, at: [Floats; 2], shore: Floats, per_reach: f32, water: &mut Gatherer) {
        let beside = link.locate(at);
        let from_axis = (beside.beyond * beside.beyond + beside.aside * beside.aside + 1e-4).sqrt();
        let distance = (from_axis - between(link.floors, beside.share) * shore).max(ZERO) * per_reach;
        let open = (ONE - distance * distance).max(ZERO);
        if open.above(ZERO).lanes_set() == 0 {
            return;
        }
        let is_point = link.kind == Kind::Point;
        let softness = from_axis * (per_reach * 0.04);
        let weight = open * open / (distance * distance + softness * softness + if is_point { 0.2 } else { 1e-6 });
        self.weight += weight;
        self.level += weight * link.floor_level(beside.along);
        if is_point {
            return;
        }
        self.nearest = self.nearest.min(distance);
        let ([east, south], steering) = (link.along, weight * weight);
        let (ahead, aside) = (beside.beyond * (steering / from_axis), beside.aside * (steering / from_axis));
        let gradient = steering * ((link.levels[0] - link.levels[1]) * link.per_length);
        self.steering += steering;
        self.away = [self.away[0] + ahead * east - aside * south, self.away[1] + ahead * south + aside * east];
        self.uphill = [self.uphill[0] - gradient * east, self.uphill[1] - gradient * south];
        water.add(link, beside, from_axis, shore);
    }
}

impl Network {
    /// Cuts valleys into `land`, the guide at the samples. Unless the water is wanted, channels only shape the ground.
    pub fn valleys(&self, batch: &mut Batch, land: &[Floats], cutoff: f64, wants_water: bool, guide: Guide) -> Valleys {
        let len = batch.len();
        let (mut base, mut distance, mut channels) = (zeros(len), zeros(len), Vec::new());
        let (mut side, mut uphill) = (Signal::zero(len, true), vec![[ZERO; 2]; len]);
        let shown = visibility(self.spacing() * 0.75, cutoff);
        let (per_reach, per_side) = (1.0 / (REACH * self.cell), REACH / self.settings.side);

        if shown > 0.0 {
            let silt = (1.5 + self.settings.drowning * 0.02).min(14.0);
            let shores = self.shores.sample_whole(batch, None).value;
            let warp = self.warp.sample(batch, wants_water.then_some(cutoff));
            let moved = Some([&warp.moves[0].value[..], &warp.moves[1].value[..]]);
            self.survey(guide, |surveyor| {
                let mut known: Option<([u32; 2], std::rc::Rc<[Link]>)> = None;
                batch.for_each_position(&self.lattice, moved, |index, x: Position, z: Position| {
                    let shore = clamp(shores[index], -1.0, 1.0) * FRAY + 1.0;
                    // With no link in reach, the base is the land itself.
                    let (weight, level) = (splat(1e-4), land[index] * 1e-4);
                    let mut sums =
                        Sums { nearest: ONE, weight, level, steering: splat(1e-9), away: [ZERO; 2], uphill: [ZERO; 2] };
                    let mut water = Gatherer::new(cutoff as f32, wants_water);
                    // The lanes nearly always share a cell. Each pass serves those that share the first one still waiting.
                    let mut waiting = (1_u32 << LANES) - 1;
                    while waiting != 0 {
                        let lane = waiting.trailing_zeros() as usize % LANES;
                        let cell = [x.cell.as_array()[lane], z.cell.as_array()[lane]];
                        let served = x.cell.equals(cell[0]) & z.cell.equals(cell[1]);
                        waiting &= !served.lanes_set();
                        known.take_if(|(last, _)| last[0] != cell[0] || last[1] != cell[1]);
                        let (_, links) =
                            known.get_or_insert_with(|| (cell, surveyor.links_near(cell.map(|index| index as i32))));
                        let at = [served.select(x.fraction * self.cell, splat(FAR)), z.fraction * self.cell];
                        links.iter().for_each(|link| sums.add(link, at, shore, per_reach, &mut water));
                    }
                    // A floor would meet the sea in a straight line, so it is silted up in lobes there.
                    let level = sums.level / sums.weight;
                    let silted = (splat(silt) - (level - self.sea).abs()).max(ZERO) * (shore - (1.0 - FRAY));
                    (base[index], distance[index]) = (level + silted, sums.nearest);
                    // Spurs and hollows in the sides keep the ridges from being straight.
                    let run = sums.nearest * per_side * (ONE + (ONE - shore) * (ONE - sums.nearest) * 0.7);
                    let [away, up] = [per_side * per_reach, 1.0].map(|scale| splat(scale) / sums.steering);
                    // Gullies follow the slope, so it has to fade out at the top: a sudden end would leave a cliff.
                    let rising = smoothstep((ONE - run.max(sums.nearest)) * 5.0).0;
                    side.value[index] = run.min(ONE);
                    side.slope[index] = warp.slope(index, [sums.away[0] * away * rising, sums.away[1] * away * rising]);
                    uphill[index] = warp.slope(index, [sums.uphill[0] * up, sums.uphill[1] * up]);
                    channels.extend(water.finish(index, self.sea, &warp));
                });
            });
        }
        if shown < 1.0 {
            let mean = splat((MEAN_DISTANCE / self.settings.side / self.settings.density.max(0.1).sqrt()).min(1.0));
            let climbed = 1.0 - self.settings.incision * (1.0 - self.settings.climb);
            for index in 0..len {
                let level =
                    (land[index] - self.levels[0]).min((land[index] - self.levels[0]) * climbed) + self.levels[0];
                base[index] = mix(level, base[index], splat(shown));
                distance[index] = mix(ONE, distance[index], splat(shown));
                side.value[index] = mix(mean, side.value[index], splat(shown));
            }
        }

        self.profile.iter().for_each(|profile| profile.apply(&mut side));
        let (least, most, mut steepness) = (self.least_relief(), self.relief.max(1e-3), zeros(len));
        for index in 0..len {
            // A plain still rises away from its rivers, but the sea's bed sinks.
            let gap = land[index] - base[index];
            let gap = mix(gap, gap.max(splat(least)), smoothstep((land[index] - self.sea) * (1.0 / least)).0);
            let steep = gap.max(ZERO) * (1.0 / most);
            let relief = gap / (ONE + steep * steep * steep * steep).sqrt().sqrt();
            let (risen, [x, z]) = (clamp(side.value[index], 0.0, 1.0), side.slope[index]);
            let foot = smoothstep(distance[index] * 12.0).0;
            steepness[index] = relief.abs() * (per_side * per_reach);
            base[index] += (ONE - distance[index]) * BANK;
            side.value[index] = base[index] + relief * risen;
            side.slope[index] = [
                (x * relief + uphill[index][0] * (ONE - risen)) * foot,
                (z * relief + uphill[index][1] * (ONE - risen)) * foot,
            ];
        }
        Valleys { ground: side, base, distance, steepness, channels }
    }
}

impl Valleys {
    /// Makes the gullies in `eroded` shallower wherever their `slope` is too steep for the valley's side, where they would
    /// close into hollows. Both are in units of `unit` metres.
    pub fn limit_gullies(&self, eroded: &mut [Floats], smooth: &[Floats], slope: f32, unit: f32) {
        let per_slope = 1.0 / (STEEPER_THAN_GULLIES * slope * unit).max(1e-6);
        for ((height, &smooth), &steepness) in eroded.iter_mut().zip(smooth).zip(&self.steepness) {
            *height = mix(smooth, *height, (steepness * per_slope).min(ONE));
        }
    }

    /// Takes `detailed`, the ground with its gullies and roughness, and lets those fade out towards the floors, where
    /// they would dam the rivers. `scale` gives the share of them that is wanted at all.
    pub fn settle(&self, detailed: &mut [Floats], scale: impl Fn(usize) -> Floats) {
        for (index, height) in detailed.iter_mut().enumerate() {
            let (smooth, base, distance) = (self.ground.value[index], self.base[index], self.distance[index]);
            let detail = (*height - smooth) * scale(index) * (distance * 5.0).min(ONE).max(splat(0.02));
            // What would cut below the floor is squeezed into the height that there is. Far from any it has more room.
            let room = (smooth - base).max(ZERO) * 0.85 + distance * distance * distance * distance * 400.0 + 0.2;
            let cut = detail.min(ZERO) / room;
            *height = smooth + detail / (ONE + cut * cut).sqrt();
        }
    }
}
