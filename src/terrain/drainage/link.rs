//! One stretch of valley, from a node to the next, and where a sample lies beside it.
//!
//! Everything about it is a function of the distance along its chord, so the water falls however the channel winds.

use super::Cell;
use crate::terrain::noise::lanes::{Floats, ONE, ZERO, clamp, mix, round, smoothstep, splat};

/// How far meanders keep from a link's ends, where other channels join: at most this far aside for each metre along.
pub const MEANDER_CONE: f32 = 0.3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// A node with no valley. It only has a say in the level of the ground.
    #[default]
    Point,
    Dry,
    River,
    Lake,
}

/// Lengths are in metres, and pairs run from its upper end to its lower one.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub kind: Kind,
    /// From the corner of the cell that holds it.
    pub start: [f32; 2],
    /// The direction of its chord.
    pub along: [f32; 2],
    pub length: f32,
    pub per_length: f32,
    /// How it leaves the chord at each end, as slopes.
    pub bends: [f32; 2],
    pub levels: [f32; 2],
    /// Where it begins to fall, and 1 over the length for which it does. Around junctions it is level.
    pub descent: [f32; 2],
    /// Half the width of the valley's floor, and of the water.
    pub floors: [f32; 2],
    pub half_widths: [f32; 2],
    pub meander: Meander,
    pub falls: Falls,
    pub discharges: [f32; 2],
    /// The cells of its two nodes, from the one that holds it.
    pub ends: [[i8; 2]; 2],
    /// Whether its water goes on in another river link.
    pub continues: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Meander {
    pub amplitude: f32,
    /// Waves to the metre.
    pub frequency: f32,
    pub phase: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Falls {
    /// Of the highest.
    pub height: f32,
    pub count: f32,
    /// The share of the way to the next in which one drops.
    pub run: f32,
}

/// Where samples lie beside a link.
#[derive(Clone, Copy)]
pub struct Beside {
    /// Along the chord, within its length, and as a share of that.
    pub along: Floats,
    pub share: Floats,
    /// Past an end.
    pub beyond: Floats,
    /// To the right of the valley's axis.
    pub aside: Floats,
}

/// Like a sine of so many turns, but made of parabolas, which round alike everywhere.
#[inline(always)]
fn wave(turns: Floats) -> Floats {
    let phase = turns - round(turns);
    phase * (splat(8.0) - phase.abs() * 16.0)
}

#[inline(always)]
pub fn between([from, to]: [f32; 2], share: Floats) -> Floats {
    share * (to - from) + from
}

pub fn depth_of_lake(half_width: f32) -> f32 {
    2.0 + half_width * 0.08
}

impl Link {
    /// It, as seen from a cell that lies `by` cells before the one that holds it.
    pub fn moved(self, by: Cell, cell: f32) -> Self {
        Self { start: [0, 1].map(|axis| self.start[axis] + by[axis] as f32 * cell), ..self }
    }

    #[inline(always)]
    pub fn locate(&self, [x, z]: [Floats; 2]) -> Beside {
        let (x, z, [east, south]) = (x - self.start[0], z - self.start[1], self.along);
        let ahead = x * east + z * south;
        let along = clamp(ahead, 0.0, self.length);
        let share = along * self.per_length;
        Beside { along, share, beyond: ahead - along, aside: z * east - x * south - self.bow(along, share) }
    }

    /// How far the valley's axis lies to the right of the chord: a cubic with the slopes of `bends` at its ends.
    #[inline(always)]
    pub fn bow(&self, along: Floats, share: Floats) -> Floats {
        along * (ONE - share) * (splat(self.bends[0]) - share * (self.bends[0] + self.bends[1]))
    }

    /// The point that lies `along` the chord and `aside` from the valley's axis.
    pub fn point(&self, along: Floats, aside: Floats) -> [Floats; 2] {
        let (aside, [east, south]) = (aside + self.bow(along, along * self.per_length), self.along);
        [along * east - aside * south + self.start[0], along * south + aside * east + self.start[1]]
    }

    /// Half the width of its water, at the wider end.
    pub fn widest(&self) -> f32 {
        self.half_widths[0].max(self.half_widths[1])
    }

    #[inline(always)]
    fn descended(&self, along: Floats) -> Floats {
        clamp((along - self.descent[0]) * self.descent[1], 0.0, 1.0)
    }

    /// The level of the valley's floor.
    #[inline(always)]
    pub fn floor_level(&self, along: Floats) -> Floats {
        // From below, so that rounding never takes it under the level of the next link.
        between([self.levels[1], self.levels[0]], ONE - self.descended(along)).min(splat(self.levels[0]))
    }

    /// The water's level. Each fall cuts a gorge into the floor, which ends at the next.
    pub fn water_level(&self, along: Floats) -> Floats {
        let (level, Falls { height, count, run }) = (self.floor_level(along), self.falls);
        if height == 0.0 {
            return level;
        }
        let passed = self.descended(along) * count;
        let index = round(passed - 0.5);
        let (within, size) = (passed - index, wave(index * 0.618 + self.meander.phase) * 0.5 + 0.5);
        level - (within * (1.0 / run)).min((ONE - within) * (1.0 / (1.0 - run))) * (size * size * height)
    }

    /// How far the channel lies to the right of the valley's axis. Its waves swell and shrink in length and in width.
    pub fn meander(&self, along: Floats) -> Floats {
        let Meander { amplitude, frequency, phase } = self.meander;
        if amplitude == 0.0 {
            return ZERO;
        }
        let turns = along * frequency + phase * 7.0;
        let swing = wave(turns + wave(turns * 0.37 + phase) * 0.22);
        // Blunt bends, as a river's are.
        let swing = swing * (splat(1.2) - swing * swing * 0.2);
        let size = mix(splat(0.3), ONE, wave(turns * 0.23 + phase * 3.0) * 0.5 + 0.5) * amplitude;
        let from_end = along.min(splat(self.length) - along);
        swing * size * smoothstep(from_end * (MEANDER_CONE / 1.125 / amplitude)).0
    }
}
