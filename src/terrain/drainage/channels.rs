//! Sets the water into its valley: a bed under its level, and banks above it, whatever else has shaped the ground.

use super::Link;
use super::link::{Beside, Kind, between, depth_of_lake};
use super::valleys::BANK;
use super::warp::Warped;
use crate::terrain::noise::lanes::{Floats, ONE, ZERO, clamp, mix, smoothstep, splat};

/// Stands for the distance to water where there is none.
const NOWHERE: f32 = 1e5;
/// Water that hides less of a sample than this is not drawn.
const FAINTEST: f32 = 0.08;

/// The water nearest to one vector of samples. Lengths are in metres.
pub struct Channel {
    /// Which vector of the batch.
    pub index: usize,
    /// To the water's edge; negative within it.
    pub edge: Floats,
    pub level: Floats,
    depth: Floats,
    /// How far the ground is the channel's, from 1 at its edge.
    share: Floats,
    /// From 0 inland to 1 where the valley lies under the sea.
    drowned: Floats,
    half_width: Floats,
    flow: [Floats; 2],
    is_lake: Floats,
    pub riverside: Floats,
    pub cover: Floats,
}

/// The water at or near one sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WaterSample {
    /// Metres to the edge of the nearest river or lake; negative within it.
    pub edge: f32,
    /// The height of its surface. That is the sea's in a drowned valley.
    pub level: f32,
    /// Half its width, in metres.
    pub half_width: f32,
    /// Metres a second, east and south.
    pub flow: [f32; 2],
    /// Whether it is a lake.
    pub is_lake: bool,
    /// From 1 at the water's edge to 0 where the ground knows nothing of it.
    pub riverside: f32,
    /// The share of a sample as wide as the cutoff that looks like water. Narrow rivers are wider and fainter in it.
    pub cover: f32,
}

/// Collects the channels near one vector. A link that is out of reach of a lane adds exactly nothing to it, so a
/// sample does not depend on those beside it.
pub struct Gatherer {
    cutoff: f32,
    wants_water: bool,
    /// Its level is a weighted sum.
    sums: Option<(Channel, Floats)>,
}

impl Gatherer {
    #[inline(always)]
    pub fn new(cutoff: f32, wants_water: bool) -> Self {
        Self { cutoff, wants_water, sums: None }
    }

    #[inline(always)]
    pub fn add(&mut self, link: &Link, beside: Beside, from_axis: Floats, shore: Floats) {
        let widest = link.widest();
        // The ground gets back to its own height within this distance of the water.
        let zone = 3.0 + widest.min(20.0) + link.falls.height * 0.8;
        let reach = if self.wants_water { zone.max(riverside_reach(widest)).max(self.cutoff * 1.1) } else { zone };
        // Across a meander the distance counts along the normal, which may be three times as short.
        let near = from_axis.below(splat((widest * 1.4 + reach) * 3.0 + link.meander.amplitude));
        if link.kind != Kind::Dry && near.lanes_set() != 0 && (self.wants_water || zone + widest > self.cutoff) {
            self.add_near(link, beside, shore, zone);
        }
    }

    #[inline(never)]
    fn add_near(&mut self, link: &Link, beside: Beside, shore: Floats, zone: f32) {
        let Beside { along, share, beyond, aside } = beside;
        let (is_lake, widest) = (link.kind == Kind::Lake, link.widest());
        let course = |along: Floats| {
            let along = clamp(along, 0.0, link.length);
            link.meander(along) + link.bow(along, along * link.per_length)
        };
        let step = widest.min(40.0) + 1.0;
        let turn =
            if is_lake { ZERO } else { clamp((course(along + step) - course(along - step)) * (0.5 / step), -2.8, 2.8) };
        let per_length = ONE / (ONE + turn * turn).sqrt();
        let across = (aside - link.meander(along)) * per_length;
        let from_middle = (across * across + beyond * beyond).sqrt();
        let half_width = between(link.half_widths, share) * if is_lake { shore } else { (shore + ONE) * 0.5 };
        let edge = from_middle - half_width;

        let (sums, total) = self.sums.get_or_insert_with(|| {
            let (edge, [level, depth, share, drowned, half_width, is_lake, riverside, cover]) =
                (splat(NOWHERE), [ZERO; 8]);
            let flow = [ZERO; 2];
            (
                Channel { index: 0, edge, level, depth, share, drowned, half_width, flow, is_lake, riverside, cover },
                ZERO,
            )
        });
        let (outside, inward) = (edge.max(ZERO), clamp(-edge / half_width, 0.0, 1.0));
        let own = ONE - smoothstep(outside * (1.0 / zone)).0;
        let (level, closeness) = (link.water_level(along), ONE / (outside * outside + 0.01));
        let weight = own * closeness * closeness;
        // A running mean, which leaves a lone link's level exactly as it is.
        *total += weight;
        sums.level += (level - sums.level) * (weight / total.max(splat(1e-30)));
        sums.share = sums.share.max(own);
        let deepest = if is_lake { splat(depth_of_lake(widest)) } else { half_width.sqrt() * 0.36 + 0.1 };
        sums.depth = sums.depth.max(deepest * inward * (splat(2.0) - inward));
        let is_nearest = edge.below(sums.edge) & own.above(ZERO);
        sums.edge = is_nearest.select(edge, sums.edge);
        sums.half_width = is_nearest.select(half_width, sums.half_width);
        if !self.wants_water {
            return;
        }

        let gradient = (link.water_level(along - 1.0) - link.water_level(along + 1.0)) * 0.5 * per_length;
        // Roughly Manning's law, and slower towards the banks.
        let speed = (gradient.max(splat(0.0006)) * deepest).sqrt() * if is_lake { 0.0 } else { 12.0 };
        let (speed, [east, south]) = (speed.min(splat(7.0)) * (inward * 0.5 + 0.5) * per_length, link.along);
        let flow = [(splat(east) - turn * south) * speed, (splat(south) + turn * east) * speed];
        sums.flow = [is_nearest.select(flow[0], sums.flow[0]), is_nearest.select(flow[1], sums.flow[1])];
        sums.is_lake = is_nearest.select(splat(f32::from(is_lake)), sums.is_lake);
        sums.riverside = sums.riverside.max(ONE - (outside + self.cutoff * 0.5) * (1.0 / riverside_reach(widest)));
        // Every line through a grid of samples has some within 0.55 of their spacing, so the water is never broken.
        let pitch = self.cutoff.max(0.5);
        let drawn = half_width.max(splat(pitch * 0.55));
        let opacity = (((half_width / drawn).sqrt() - FAINTEST) * 1.5).min(ONE);
        sums.cover = sums.cover.max(clamp((drawn - from_middle) * (1.0 / pitch) + 0.5, 0.0, 1.0) * opacity);
    }

    #[inline(always)]
    pub fn finish(self, index: usize, sea: f32, warp: &Warped) -> Option<Channel> {
        let (channel, _) = self.sums?;
        let flow = if self.wants_water { warp.velocity(index, channel.flow) } else { channel.flow };
        let drowned = clamp((splat(sea) - channel.level) * 2.0, 0.0, 1.0);
        Some(Channel { index, flow, drowned, level: channel.level.max(splat(sea)), ..channel })
    }
}

/// How far from the water its banks are green.
fn riverside_reach(half_width: f32) -> f32 {
    8.0 + 12.0 * half_width.min(50.0).sqrt()
}

impl Channel {
    /// The ground with this channel in it. Under the sea it only cuts.
    pub fn carve(&self, ground: Floats) -> Floats {
        let outside = self.edge.max(ZERO);
        let own = self.level + outside / (outside + 1.0) * BANK - self.depth;
        let own = mix(own, own.min(ground), self.drowned);
        self.share.below(ONE).select(mix(ground, own, self.share), own)
    }

    /// Follows ground that an image has lifted, and dries up within the outermost part of its margin.
    pub fn bury(&mut self, lift: Floats, uncovered: Floats) {
        let buried = ((ONE - uncovered) * 50.0).min(ONE);
        self.level += lift;
        self.edge = buried.below(ONE).select(self.edge + self.half_width * buried, splat(NOWHERE));
        (self.cover, self.riverside) = (self.cover * (ONE - buried), self.riverside * (ONE - buried));
    }

    /// The higher of the ground and the water on it.
    pub fn surface(&self, ground: Floats) -> Floats {
        self.edge.below(ZERO).select(ground.max(self.level), ground)
    }

    pub fn sample(&self, lane: usize) -> WaterSample {
        let of = |values: Floats| values.as_array()[lane];
        WaterSample {
            edge: of(self.edge),
            level: of(self.level),
            half_width: of(self.half_width),
            flow: self.flow.map(of),
            is_lake: of(self.is_lake) > 0.0,
            riverside: of(self.riverside),
            cover: of(self.cover),
        }
    }
}
