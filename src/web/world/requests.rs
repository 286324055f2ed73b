//! Requests that run on the pool: split into parts, and put together again as the parts arrive.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Float32Array, Float64Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::WorldCore;
use crate::runtime::{Buffer, Delivery, JobControl, JobError, JobOptions, Priority};
use crate::terrain::products::{
    Channels, HeightmapJob, MeshJob, Part, PropRecord, PropsJob, Query, QueryJob, Region, RequestError, SiteSearch,
};
use crate::terrain::route::{Route, RouteJob};
use crate::terrain::scenic;

/// A part takes one share of the rows that are left, of which each worker has this many.
const SHARES_PER_WORKER: usize = 4;
/// The samples in a part of a heightmap. Smaller parts cost more in messages than they gain, and larger ones take the
/// page too long to copy. A part of a mesh has a quarter as many.
const PART_SAMPLES: Range<usize> = 1 << 15..1 << 18;
/// Inline, a part holds up the page while it is computed.
const INLINE_PART_SAMPLES: usize = 1 << 16;
/// Each part repeats the set-up of its columns.
const LEAST_ROWS: usize = 16;

/// The jobs of one request. Freeing it cancels those that are left.
#[wasm_bindgen]
pub struct Request(Vec<JobControl>);

impl Drop for Request {
    fn drop(&mut self) {
        self.0.iter().for_each(JobControl::cancel);
    }
}

/// Tells JavaScript of each part, as `(error, fraction done, value, index of the part)`.
struct Listener {
    callback: Function,
    parts: usize,
    arrived: Cell<usize>,
}

impl Listener {
    fn new(callback: Function, parts: usize) -> Rc<Self> {
        Rc::new(Self { callback, parts, arrived: Cell::new(0) })
    }

    fn arrive(&self, index: usize, outcome: Result<JsValue, JobError>) {
        self.arrived.set(self.arrived.get() + 1);
        self.tell(self.arrived.get() as f64 / self.parts as f64, index, outcome);
    }

    fn tell(&self, done: f64, index: usize, outcome: Result<JsValue, JobError>) {
        let (error, value) = match outcome {
            Ok(value) => (JsValue::UNDEFINED, value),
            Err(JobError::Cancelled) => return,
            Err(error) => (error.message().into(), JsValue::UNDEFINED),
        };
        // The callback is the package's own, and catches what a user's throws.
        let _ = self.callback.call4(&JsValue::UNDEFINED, &error, &done.into(), &value, &index.into());
    }
}

fn options(priority: &str) -> Result<JobOptions, JsValue> {
    let Some(priority) = Priority::from_name(priority) else {
        let message = format!("priority is \"{priority}\", but must be highest, high, normal, low or lowest");
        return Err(js_sys::RangeError::new(&message).into());
    };
    Ok(JobOptions { priority, delivery: Delivery::Immediate, ..JobOptions::default() })
}

/// Checks a square of samples, and gives it in the form that the requests take.
#[wasm_bindgen]
pub fn region(x: f64, z: f64, size: f64, spacing: f64) -> Result<Vec<f64>, RequestError> {
    Region::from_numbers(x, z, size, spacing).map(Region::to_numbers)
}

/// The names of the kinds of props, by their numbers.
#[wasm_bindgen(js_name = propKinds)]
pub fn prop_kinds() -> Array {
    PropRecord::KINDS.iter().map(|kind| JsValue::from(kind.name())).collect()
}

#[wasm_bindgen]
impl WorldCore {
    /// Computes arrays over a region. The value is a list with an `ArrayBuffer` for each of `channels`.
    ///
    /// A mesh is built on `heights`, and a heightmap is written into them.
    pub fn sample(
        &self,
        region: &[f64],
        channels: u16,
        heights: Option<Float32Array>,
        priority: &str,
        callback: Function,
    ) -> Result<Request, JsValue> {
        let (region, channels, options) = (Region::from_js(region), Channels(channels), options(priority)?);
        if channels == Channels::MESH {
            region.check_for_mesh()?;
        }
        heights.as_ref().map_or(Ok(()), |heights| region.check_heights(heights.length() as usize))?;

        let runs = self.split(&region, channels);
        let materials = self.world().settings().materials.len();
        // How many bytes of each array come before a row.
        let bytes_before = move |row: usize| {
            let lengths = channels.lengths(&region, &(0..row), materials).into_iter().zip(Channels::ARRAYS);
            lengths.filter(move |&(_, channel)| channels.has(channel)).map(|(length, _)| 4 * length as u32)
        };
        let (given, into) = if channels == Channels::HEIGHTS { (None, heights) } else { (heights, None) };
        let base = into.as_ref().map_or(0, Float32Array::byte_offset);
        let wholes: Option<Array> = match into {
            Some(into) => Some(Array::of1(&into.buffer())),
            // A lone part's buffers are handed over as they are.
            None => (runs.len() > 1).then(|| bytes_before(region.rows()).map(ArrayBuffer::new).collect()),
        };

        let listener = Listener::new(callback, runs.len());
        let submit = |rows: Range<usize>| {
            let mut part = self.part(region, &rows, channels);
            let Range { start, end } = part.given_rows();
            let [start, end] = [start, end].map(|row| (row * region.cols()) as u32);
            part.given = given.as_ref().map(|heights| Buffer::from_js(heights.slice(start, end).buffer()));

            let (listener, wholes) = (listener.clone(), wholes.clone());
            let arrive = move |outcome: Result<Vec<Buffer>, JobError>| {
                let offsets = &mut bytes_before(rows.start).map(|offset| base + offset);
                listener.arrive(0, outcome.and_then(|buffers| place(buffers, wholes, offsets)).map(Into::into));
            };
            if channels == Channels::HEIGHTS {
                self.pool.run_then(HeightmapJob(part), options, |outcome| arrive(outcome.map(|heights| vec![heights])))
            } else {
                self.pool.run_then(MeshJob(part), options, |outcome| arrive(outcome.map(|mesh| mesh.into_buffers())))
            }
        };
        Ok(Request(runs.into_iter().map(submit).collect()))
    }

    /// Gathers the props of a region. Each part's value is an `ArrayBuffer` of nine doubles for each prop.
    pub fn props(&self, region: &[f64], priority: &str, callback: Function) -> Result<Request, JsValue> {
        let (region, options) = (Region::from_js(region), options(priority)?);
        region.check_for_props()?;
        let listener = Listener::new(callback, region.prop_strips().count());
        let submit = |(index, rows)| {
            let listener = listener.clone();
            let arrive =
                move |outcome: Result<Buffer, _>| listener.arrive(index, outcome.map(|props| props.into_js().into()));
            self.pool.run_then(PropsJob(self.part(region, &rows, Channels(0))), options, arrive)
        };
        Ok(Request(region.prop_strips().enumerate().map(submit).collect()))
    }

    /// Finds a route between two pairs of `x` and `z`. The value is x, y, z of each point, or `undefined`.
    pub fn route(&self, ends: &[f64], priority: &str, callback: Function) -> Result<Request, JsValue> {
        let &[from, to] = ends.as_chunks().0 else { unreachable!() };
        [from, to].into_iter().try_for_each(|[x, z]| super::check_point(x, z))?;
        let listener = Listener::new(callback, 1);
        let watcher = listener.clone();
        let job = RouteJob { world: self.shared.id(), from, to, seeks_footing: false, approaches: false };
        let control = self.pool.run_then(job, options(priority)?, move |outcome| {
            let points =
                |route: Route| route.shortfall.is_none().then(|| Float64Array::from(route.points.as_flattened()));
            listener.arrive(0, outcome.map(|route| points(route).into()));
        });
        // Only the result may say that all is done.
        control.on_progress(move |done| watcher.tell(f64::from(done).min(0.99), 0, Ok(JsValue::UNDEFINED)));
        Ok(Request(vec![control]))
    }

    /// Lists the rivers of a square. The value holds an `ArrayBuffer` of what `Reach::to_numbers` writes.
    pub fn rivers(&self, x: f64, z: f64, extent: f64, priority: &str, callback: Function) -> Result<Request, JsValue> {
        self.world().settings().check_rivers(x, z, extent)?;
        self.query(Query::Rivers([x, z, extent]), priority, callback)
    }

    /// Finds flat places, given the numbers of a `SiteSearch` in order. The value holds an `ArrayBuffer` of doubles.
    pub fn find(&self, numbers: &[f64], priority: &str, callback: Function) -> Result<Request, JsValue> {
        let &[x, z, within, radius, max_slope, low, high, near_water, count] = numbers else { unreachable!() };
        RequestError::unless(count.fract() == 0.0, "count", count, "a whole number from 1 to 1000")?;
        let search = SiteSearch {
            near: [x, z],
            within,
            radius,
            max_slope,
            height: [low, high],
            near_water,
            count: count as usize,
        };
        search.check()?;
        self.query(Query::Sites(search), priority, callback)
    }

    /// Makes the water's mesh. The value holds an `ArrayBuffer` each for positions, flow and indices.
    #[wasm_bindgen(js_name = waterMesh)]
    pub fn water_mesh(&self, region: &[f64], priority: &str, callback: Function) -> Result<Request, JsValue> {
        self.query(Query::WaterMesh(Region::from_js(region)), priority, callback)
    }

    /// Searches for the scenic view, after which `scenicView` returns at once.
    #[wasm_bindgen(js_name = findScenicView)]
    pub fn find_scenic_view(&self, callback: Function) -> Request {
        let listener = Listener::new(callback, 1);
        let arrive = move |found: Result<(), _>| listener.arrive(0, found.map(|()| JsValue::UNDEFINED));
        Request(vec![scenic::find(&self.pool, &self.shared, arrive)])
    }
}

impl WorldCore {
    fn query(&self, query: Query, priority: &str, callback: Function) -> Result<Request, JsValue> {
        let listener = Listener::new(callback, 1);
        let arrive = move |found: Result<Vec<Buffer>, _>| {
            listener.arrive(0, found.map(|buffers| buffers.into_iter().map(Buffer::into_js).collect::<Array>().into()));
        };
        Ok(Request(vec![self.pool.run_then(QueryJob(self.shared.id(), query), options(priority)?, arrive)]))
    }

    fn part(&self, region: Region, rows: &Range<usize>, channels: Channels) -> Part {
        Part { world: self.shared.id(), region, rows: [rows.start, rows.end], channels, given: None }
    }

    /// The rows of each part. Large parts come first, for speed, and small ones last, so that workers end together.
    fn split(&self, region: &Region, channels: Channels) -> Vec<Range<usize>> {
        let weight = if channels == Channels::HEIGHTS { 1 } else { 4 };
        let rows_of = |samples: usize| (samples / weight).div_ceil(region.cols()).max(LEAST_ROWS);
        let (least, most) = (rows_of(PART_SAMPLES.start), rows_of(PART_SAMPLES.end));
        let shares = self.pool.stats().workers * SHARES_PER_WORKER;
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < region.rows() {
            let left = region.rows() - start;
            let rows =
                left.checked_div(shares).map_or(rows_of(INLINE_PART_SAMPLES), |share| share.max(least).min(most));
            let end = start + if left < rows + least / 2 { left } else { rows };
            runs.push(start..end);
            start = end;
        }
        runs
    }
}

/// Copies a part's buffers into the whole arrays, or lets them be the whole.
fn place(
    buffers: Vec<Buffer>,
    wholes: Option<Array>,
    offsets: &mut dyn Iterator<Item = u32>,
) -> Result<Array, JobError> {
    let Some(wholes) = wholes else { return Ok(buffers.into_iter().map(Buffer::into_js).collect()) };
    for ((buffer, whole), offset) in buffers.into_iter().zip(wholes.iter()).zip(offsets) {
        if whole.unchecked_ref::<ArrayBuffer>().byte_length() < offset + buffer.byte_len() as u32 {
            return Err("into was transferred or resized before the heightmap was complete".into());
        }
        let target = Uint8Array::new_with_byte_offset_and_length(&whole, offset, buffer.byte_len() as u32);
        buffer.copy_to_js(&target);
    }
    Ok(wholes)
}
