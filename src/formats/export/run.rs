//! An export under way: it feeds the encoders bands of rows, and passes what they write on to the sink.

use std::collections::VecDeque;

use super::sampler::{Pending, Sampler};
use super::spool::{Sink, Spool};
use super::{Plan, Tile};
use crate::formats::Error;
use crate::terrain::products::{Channels, Region, Samples};
use crate::terrain::{Prop, Reach, Settings};

/// Numbers in a band: enough to keep many cores busy, and few enough to waste little memory in a page, where each band
/// is copied on its way and the copies wait for the garbage collector.
const BAND_VALUES: usize = 1 << 20;
/// Each band repeats the set-up of its columns and computes rows beyond its edges.
const LEAST_ROWS: usize = 64;

/// Everything that an encoder needs.
pub(super) struct Run<'a> {
    pub(super) plan: &'a Plan,
    pub(super) settings: &'a Settings,
    pub(super) tile: Tile,
    /// The lowest and highest height that any band has held since this was reset.
    pub(super) seen: [f32; 2],
    sampler: &'a dyn Sampler,
    sink: &'a mut dyn Sink,
    open: Vec<Spool>,
    progress: Progress<'a>,
}

/// Counts the rows that were handled, over all passes.
pub(super) struct Progress<'a> {
    pub(super) report: &'a mut dyn FnMut(f64),
    pub(super) done: u64,
    pub(super) total: u64,
}

/// One pass over a tile.
pub(super) struct Bands<'a> {
    channels: Channels,
    waiting: VecDeque<Region>,
    started: Option<(usize, Pending<'a, Samples>)>,
}

/// The range of no heights at all.
pub(super) const NOTHING_SEEN: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

impl<'a> Run<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        settings: &'a Settings,
        sampler: &'a dyn Sampler,
        sink: &'a mut dyn Sink,
        progress: Progress<'a>,
    ) -> Self {
        Self { plan, settings, tile: [0, 0], seen: NOTHING_SEEN, sampler, sink, open: Vec::new(), progress }
    }

    pub(super) fn create(&mut self, name: &str) -> Spool {
        self.open.push(Spool::new(name));
        self.open[self.open.len() - 1].clone()
    }

    /// Begins a pass over the current tile. Within a band, rows always run north to south.
    pub(super) fn bands(&self, channels: Channels, south_first: bool) -> Bands<'a> {
        self.bands_of(self.plan.region(self.tile), channels, south_first)
    }

    /// The same, over other samples of that ground.
    pub(super) fn bands_of(&self, region: Region, channels: Channels, south_first: bool) -> Bands<'a> {
        let row_values: usize = channels.lengths(&region, &(0..1), self.settings.materials.len()).iter().sum();
        let rows = (BAND_VALUES / row_values).max(LEAST_ROWS);
        let mut waiting: VecDeque<Region> = region.runs(rows * region.cols()).map(|rows| region.band(&rows)).collect();
        if south_first {
            waiting.make_contiguous().reverse();
        }
        let mut bands = Bands { channels, waiting, started: None };
        self.start_next(&mut bands);
        bands
    }

    fn start_next(&self, bands: &mut Bands<'a>) {
        let sampler = self.sampler;
        bands.started = bands.waiting.pop_front().map(|band| (band.rows(), sampler.start(band, bands.channels)));
    }

    pub(super) async fn next(&mut self, bands: &mut Bands<'a>) -> Result<Option<Samples>, Error> {
        self.drain()?;
        let Some((rows, pending)) = bands.started.take() else { return Ok(None) };
        self.start_next(bands);
        let samples = pending.await?;
        self.seen = widen(self.seen, &samples.heights);
        self.advance(rows);
        Ok(Some(samples))
    }

    /// The props of the current tile, which are not bound to rows.
    pub(super) async fn props(&mut self) -> Result<Vec<Prop>, Error> {
        let mut props = self.sampler.props(self.plan.props_region(self.tile)).await?;
        if self.plan.step() == self.plan.size {
            let [east, south] = self.plan.far_corner();
            props.retain(|prop| prop.x < east && prop.z < south);
        }
        self.advance(self.plan.size);
        Ok(props)
    }

    /// The reaches that touch the current tile.
    pub(super) async fn rivers(&mut self) -> Result<Vec<Reach>, Error> {
        let reaches = self.sampler.rivers(self.plan.props_region(self.tile).square()).await?;
        self.advance(self.plan.size);
        Ok(reaches)
    }

    fn advance(&mut self, rows: usize) {
        let progress = &mut self.progress;
        progress.done += rows as u64;
        (progress.report)(progress.done as f64 / progress.total as f64);
    }

    pub(super) fn drain(&mut self) -> Result<(), Error> {
        Ok(self.open.iter().try_for_each(|spool| spool.drain(self.sink))?)
    }

    /// For rows that are written without samples: drains after as many as make a few megabytes.
    pub(super) fn drain_now_and_then(&mut self, row: usize) -> Result<(), Error> {
        if row.is_multiple_of(BAND_VALUES / 32 / self.plan.size) { self.drain() } else { Ok(()) }
    }

    /// Ends the current tile.
    pub(super) fn commit(&mut self) -> Result<(), Error> {
        self.drain()?;
        self.open.clear();
        Ok(self.sink.commit()?)
    }
}

/// Extends a range to hold `heights`. Independent lanes let the compiler use SIMD.
fn widen([min, max]: [f32; 2], heights: &[f32]) -> [f32; 2] {
    let (mut lows, mut highs) = ([min; 16], [max; 16]);
    let mut take = |heights: &[f32]| {
        for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(heights) {
            *low = if height < *low { height } else { *low };
            *high = if height > *high { height } else { *high };
        }
    };
    let (whole, rest) = heights.as_chunks::<16>();
    whole.iter().for_each(|lanes| take(lanes));
    take(rest);
    [lows.into_iter().fold(min, f32::min), highs.into_iter().fold(max, f32::max)]
}
