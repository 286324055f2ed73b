//! What each thread remembers of the networks that it has sampled. It changes only the speed.

use std::rc::Rc;

use super::graph::Lowest;
use super::province::Province;
use super::{Cell, Guide, Link, Network};
use crate::terrain::noise::batch::Batch;
use crate::terrain::{Settings, Value};

/// The settings that the guide and the network depend on, besides whether there is a sea.
const INPUTS: [&str; 8] = ["seed", "layers", "curve", "multiplier", "falloff", "period", "seaLevel", "rivers"];

/// FNV-1a of those settings.
pub fn fingerprint(settings: &Settings) -> u64 {
    let inputs = INPUTS.iter().filter_map(|name| settings.value().get(name).cloned());
    let text = Value::List(inputs.chain([Value::Bool(settings.water.enabled)]).collect()).to_json();
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// Holds a square of `SIDE` cells a side, wherever that lies.
pub struct Table<T, const SIDE: usize>(Vec<Option<(u64, Cell, T)>>);

impl<T, const SIDE: usize> Default for Table<T, SIDE> {
    fn default() -> Self {
        Self((0..SIDE * SIDE).map(|_| None).collect())
    }
}

impl<T: Clone, const SIDE: usize> Table<T, SIDE> {
    fn slot(&mut self, id: u64, [col, row]: Cell) -> &mut Option<(u64, Cell, T)> {
        // Two networks of one place seldom take the same slots.
        let place = |index: i32, shift: u32| (index as usize).wrapping_add((id >> shift) as usize) % SIDE;
        &mut self.0[place(row, 32) * SIDE + place(col, 48)]
    }

    pub fn get(&mut self, id: u64, cell: Cell) -> Option<T> {
        self.slot(id, cell).as_ref().filter(|known| (known.0, known.1) == (id, cell)).map(|known| known.2.clone())
    }

    pub fn put(&mut self, id: u64, cell: Cell, value: T) -> T {
        *self.slot(id, cell) = Some((id, cell, value.clone()));
        value
    }
}

#[derive(Default)]
pub struct Cache {
    /// For the guide at the nodes, while the thread's own batch is in use.
    pub batch: Batch,
    pub lowest: Table<Lowest, 32>,
    pub provinces: Table<Rc<Province>, 8>,
    /// The links that reach into each cell.
    pub near: Table<Rc<[Link]>, 32>,
}

thread_local!(static CACHE: std::cell::Cell<Option<Box<Cache>>> = const { std::cell::Cell::new(None) });

/// Works out the parts of a network as they are needed.
pub struct Surveyor<'a> {
    pub network: &'a Network,
    pub guide: Guide<'a>,
    pub cache: &'a mut Cache,
}

impl Network {
    pub(super) fn survey<T>(&self, guide: Guide, work: impl FnOnce(&mut Surveyor) -> T) -> T {
        let mut cache = CACHE.take().unwrap_or_default();
        let result = work(&mut Surveyor { network: self, guide, cache: &mut cache });
        CACHE.set(Some(cache));
        result
    }
}

impl Surveyor<'_> {
    /// The guide at some nodes of a province, which are counted from its corner.
    pub fn guide_at(&mut self, province: Cell, nodes: &mut dyn Iterator<Item = Cell>) -> Vec<f32> {
        let (network, batch) = (self.network, &mut self.cache.batch);
        let corner = network.wrapped(province).map(|index| index * network.side);
        let place = |[col, row]: Cell| {
            let node = [corner[0] + col, corner[1] + row];
            network.place(node, Network::jitter(network.hash(node)).map(|share| share * network.cell))
        };
        // The guide is smooth, so it does not matter that this is off by the warp's noise.
        let places = network.warp.undo(batch, &nodes.map(place).collect::<Vec<_>>(), 0);
        batch.set(places.len(), None, network.period, |axis, at| places[at][axis]);
        bytemuck::cast_slice(&(self.guide)(batch))[..places.len()].to_vec()
    }
}
