//! The rivers within one province: who flows to whom, with what catchment, and at what level.

use super::cache::Surveyor;
use super::graph::{DIRECTIONS, step};
use super::{Cell, Network, RUNOFF};
use crate::terrain::noise::hash::{derive, unit};
use crate::terrain::queue::CostQueue;

/// Rise over run of the gentlest river.
const LEAST_GRADIENT: f32 = 0.0004;
/// How far the rise of a river is stretched at most to meet a gate. The gate's own link takes the rest, as rapids.
const MOST_STRETCH: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// From the province's corner. The last node of a neighbour's river lies outside it.
    pub cell: Cell,
    /// In metres from that corner.
    pub at: [f32; 2],
    hash: u32,
    pub guide: f32,
    /// The highest level from which it and every node upstream stay below the guide.
    ceiling: f32,
    /// The node that it flows to.
    pub down: Option<usize>,
    /// Of those that flow to it and have a valley, the largest.
    pub main: Option<usize>,
    /// In nodes.
    pub catchment: f32,
    pub level: f32,
    /// Whether another province relies on its level, or that of a node upstream.
    is_fixed: bool,
    pub has_valley: bool,
    pub is_sea: bool,
    /// How many nodes further upstream its lake may reach, if it lies in one.
    pub lake: Option<u32>,
    /// Whether it lies in the lake of the node that it flows to.
    pub shares_lake: bool,
}

impl Node {
    /// A number from 0 to 1 for each `purpose`.
    pub fn chance(&self, purpose: Chance) -> f32 {
        unit(derive(self.hash, purpose as u32))
    }
}

/// The numbers are part of the stored format.
#[derive(Clone, Copy)]
pub enum Chance {
    Cost = 1,
    Valley = 2,
    Lake = 3,
    LakeLength = 4,
    LakeWidth = 5,
    Bend = 6,
    Meander = 7,
    Climb = 8,
}

pub struct Tree<'a> {
    pub network: &'a Network,
    corner: Cell,
    /// Row by row, and then the inflows.
    pub nodes: Vec<Node>,
    /// Every node comes after the one that it flows to.
    order: Vec<usize>,
    /// The node from which the river goes on in another province.
    pub gate: Option<usize>,
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

impl<'a> Tree<'a> {
    pub fn new(surveyor: &mut Surveyor<'a>, province: Cell) -> Self {
        let (network, side) = (surveyor.network, surveyor.network.side);
        let corner = province.map(|index| index * side);
        let mut tree = Self { network, corner, nodes: Vec::new(), order: Vec::new(), gate: None };
        let cells = || (0..side * side).map(|index| [index % side, index / side]);
        for (cell, guide) in cells().zip(surveyor.guide_at(province, &mut cells())) {
            let is_sea = guide < network.sea;
            tree.nodes.push(Node { guide, is_sea, level: guide, is_fixed: is_sea, ..tree.node(cell) });
        }

        let gate = surveyor.gate(province);
        tree.gate = gate.as_ref().and_then(|gate| tree.index(gate.node));
        let is_closed = gate.is_none() && !tree.nodes.iter().any(|node| node.is_sea);
        if let Some(outlet) = if is_closed { tree.index(surveyor.lowest(province).node) } else { tree.gate } {
            let (node, level) = (&mut tree.nodes[outlet], surveyor.outlet_level(province));
            (node.level, node.is_fixed, node.has_valley, node.lake) = (level, true, true, is_closed.then_some(4));
        }
        tree.join();
        for direction in DIRECTIONS {
            let neighbour = step(province, direction);
            if let Some(inflow) =
                surveyor.receives_from(province, direction).then(|| surveyor.gate(neighbour)).flatten()
            {
                let cell = step(inflow.node, direction.map(|part| part * side));
                let (down, level, catchment) =
                    (tree.index(step(cell, inflow.direction)), inflow.level, inflow.catchment);
                tree.order.push(tree.nodes.len());
                let node =
                    Node { down, level, catchment, guide: level, is_fixed: true, has_valley: true, ..tree.node(cell) };
                tree.nodes.push(node);
            }
        }
        tree.gather(gate.map(|gate| gate.catchment));
        tree.climb(true);
        tree.fit_inflows();
        tree.climb(false);
        tree
    }

    /// A node as its place alone makes it, also outside the province.
    pub fn node(&self, cell: Cell) -> Node {
        let hash = self.network.hash(step(self.corner, cell));
        let within = Network::jitter(hash);
        let at = [0, 1].map(|axis| (cell[axis] as f32 + within[axis]) * self.network.cell);
        Node { cell, at, hash, catchment: 1.0, ..Node::default() }
    }

    pub fn index(&self, [col, row]: Cell) -> Option<usize> {
        let side = self.network.side;
        ((0..side).contains(&col) && (0..side).contains(&row)).then_some((row * side + col) as usize)
    }

    /// Cubic metres a second.
    pub fn discharge(&self, catchment: f32) -> f32 {
        catchment * (self.network.cell * self.network.cell * 1e-6 * RUNOFF)
    }

    pub fn is_wet(&self, node: &Node) -> bool {
        node.has_valley && self.discharge(node.catchment) >= self.network.settings.source * RUNOFF
    }

    /// Those that a link may lead to: the four beside it, and those across the shorter diagonals of the cells between.
    fn neighbours(&self, from: usize) -> impl Iterator<Item = usize> {
        let Node { cell, at, .. } = self.nodes[from];
        let node = move |by: Cell| self.index(step(cell, by));
        let across = [[1, 1], [-1, 1], [-1, -1], [1, -1]].into_iter().filter_map(move |by: Cell| {
            let [to, east, south] = [node(by)?, node([by[0], 0])?, node([0, by[1]])?];
            (distance(at, self.nodes[to].at) < distance(self.nodes[east].at, self.nodes[south].at)).then_some(to)
        });
        DIRECTIONS.into_iter().filter_map(node).chain(across)
    }

    /// Dijkstra's search from the outlets. Low ground is cheap, and chance keeps valleys from running side by side.
    fn join(&mut self) {
        let land = self.nodes.iter().filter(|node| !node.is_sea).map(|node| node.guide);
        let [low, high] = crate::terrain::field::bounds(land);
        let toll = |node: &Node| {
            let (height, luck) = (0.3 + (node.guide - low) / (high - low + 1.0), node.chance(Chance::Cost));
            // A river along the border would show where that is.
            let inside = node.cell.iter().map(|&index| index.min(self.network.side - 1 - index)).fold(2, i32::min);
            height * height * (0.04 + luck * luck * luck + [0.5, 0.1, 0.0][inside as usize])
        };
        let mut costs: Vec<f32> = self.nodes.iter().map(|node| if node.is_fixed { 0.0 } else { f32::MAX }).collect();
        let mut open: CostQueue = (0..costs.len()).filter(|&at| costs[at] == 0.0).map(|at| (0.0, at as u32)).collect();
        let mut downs = vec![None; costs.len()];
        while let Some((cost, here)) = open.pop() {
            let here = here as usize;
            if cost != costs[here] {
                continue;
            }
            self.order.push(here);
            for to in self.neighbours(here).filter(|&to| !self.nodes[to].is_fixed) {
                let cost = costs[here] + toll(&self.nodes[to]);
                if cost < costs[to] {
                    (costs[to], downs[to]) = (cost, Some(here));
                    open.push(cost, to as u32);
                }
            }
        }
        self.nodes.iter_mut().zip(downs).for_each(|(node, down)| node.down = down);
        self.capture();
    }

    /// Lets the larger of two neighbouring valleys take the water of a node between them, as it would in time. That
    /// turns combs of parallel valleys into branches.
    fn capture(&mut self) {
        let (mut sizes, mut ranks) = (vec![1.0; self.nodes.len()], vec![0; self.nodes.len()]);
        for (rank, &at) in self.order.iter().enumerate().rev() {
            ranks[at] = rank;
            self.nodes[at].down.into_iter().for_each(|down| sizes[down] += sizes[at]);
        }
        for position in (0..self.order.len()).rev() {
            let at = self.order[position];
            let Some(down) = self.nodes[at].down.filter(|&down| !self.nodes[down].is_sea) else { continue };
            // Only one that the search reached earlier, so that no ring forms, and none far above.
            let may_take = |&to: &usize| {
                ranks[to] < ranks[at] && self.nodes[to].guide <= self.nodes[at].guide.max(self.nodes[down].guide)
            };
            let others = |to: usize| {
                if self.nodes[to].is_sea {
                    f32::MAX
                } else {
                    sizes[to] - if to == down { 0.5 * sizes[at] } else { 0.0 }
                }
            };
            let best = self
                .neighbours(at)
                .filter(may_take)
                .fold(down, |best, to| if others(to) > others(best) { to } else { best });
            let size = sizes[at];
            (sizes[down], self.nodes[at].down) = (sizes[down] - size, Some(best));
            sizes[best] += size;
        }
    }

    /// Sums catchment downstream, up to what the graph has promised at the gate, and decides where valleys begin.
    fn gather(&mut self, promised: Option<f32>) {
        let base = self.network.levels[0];
        self.nodes.iter_mut().for_each(|node| node.ceiling = base + (node.guide - base) * 0.85);
        for &at in self.order.iter().rev() {
            let node = &mut self.nodes[at];
            let Some(down) = node.down else { continue };
            node.has_valley |= node.chance(Chance::Valley) < self.network.settings.density;
            let (Node { catchment, has_valley, .. }, ceiling) =
                (*node, if node.is_fixed { f32::MAX } else { node.ceiling });
            let is_main = has_valley && self.nodes[down].main.is_none_or(|main| self.nodes[main].catchment < catchment);
            let below = &mut self.nodes[down];
            (below.catchment, below.has_valley) = (below.catchment + catchment, below.has_valley | has_valley);
            below.ceiling = below.ceiling.min(ceiling);
            below.main = if is_main { Some(at) } else { below.main };
        }
        let (Some(gate), Some(promised)) = (self.gate, promised) else { return };
        // A bay may have taken some of the water. The large rivers then make up for it, and the brooks stay as they are.
        let (gathered, mut leaves) = (self.nodes[gate].catchment, vec![false; self.nodes.len()]);
        for &at in &self.order {
            let node = &mut self.nodes[at];
            leaves[at] = node.down.map_or(at == gate, |down| leaves[down]);
            if leaves[at] && !node.is_fixed {
                let share = node.catchment / gathered;
                node.catchment = (node.catchment + (promised - gathered).max(0.0) * share * share).min(promised);
            }
        }
        self.nodes[gate].catchment = promised;
    }

    /// The level from which the river that flows to `node` climbs.
    pub fn foot(&self, node: &Node) -> f32 {
        if node.is_sea { self.network.levels[0] } else { node.level }
    }

    /// Gives levels to the nodes that are not fixed, upstream. As in the stream power law, gradient falls with the
    /// square root of catchment.
    fn climb(&mut self, places_lakes: bool) {
        let Network { settings, cell, levels: [_, highest], .. } = self.network;
        for position in 0..self.order.len() {
            let at = self.order[position];
            let Some(down) = self.nodes[at].down.filter(|_| !self.nodes[at].is_fixed) else { continue };
            let (node, below) = (&self.nodes[at], &self.nodes[down]);
            let (foot, length) = (self.foot(below), distance(node.at, below.at));
            let share =
                settings.climb * (0.6 + 0.8 * node.chance(Chance::Climb)) * length / cell / node.catchment.sqrt();
            let steepest = 0.45 * length * self.network.relief / (settings.side * cell);
            let rise = ((node.guide - foot) * share.min(0.9))
                .min((node.ceiling - foot) * (3.0 * share).min(0.9))
                .min(steepest)
                .max(LEAST_GRADIENT * length);
            if places_lakes {
                (self.nodes[at].lake, self.nodes[at].shares_lake) = self.lake_of(at, down, rise / length);
            }
            self.nodes[at].level = if self.nodes[at].shares_lake { foot } else { (foot + rise).min(highest.max(foot)) };
        }
    }

    /// Lakes run up gentle valleys, and lie as tarns in the heads of steep ones.
    fn lake_of(&self, at: usize, down: usize, gradient: f32) -> (Option<u32>, bool) {
        let (node, below, lakes) = (&self.nodes[at], &self.nodes[down], self.network.settings.lakes);
        // The links beyond the border are not known here, so no lake comes near them.
        let is_inside = node.cell.iter().all(|&index| index > 0 && index < self.network.side - 1);
        if !is_inside || !self.is_wet(node) || self.foot(below) <= self.network.sea {
            return (None, false);
        }
        if let Some(left) = below.lake {
            let is_arm = left > 0 && (below.main == Some(at) || gradient < 0.03 && node.catchment > 2.0);
            return (is_arm.then(|| left - 1), is_arm);
        }
        let is_tarn = gradient > 0.06 || node.catchment < 6.0;
        let length = if is_tarn { 0 } else { (node.chance(Chance::LakeLength) * 5.0) as u32 };
        ((node.chance(Chance::Lake) < lakes * if is_tarn { 0.07 } else { 0.2 }).then_some(length), false)
    }

    /// Stretches or squeezes the river below each inflow to meet the level that the graph has given that. The lowest
    /// comes first, so that each of the others joins a river that lies under it.
    fn fit_inflows(&mut self) {
        let mut inflows: Vec<usize> = (self.network.side.pow(2) as usize..self.nodes.len()).collect();
        while let Some(lowest) =
            (0..inflows.len()).min_by(|&a, &b| self.nodes[inflows[a]].level.total_cmp(&self.nodes[inflows[b]].level))
        {
            let inflow = inflows.remove(lowest);
            let mut way: Vec<usize> =
                std::iter::successors(self.nodes[inflow].down, |&at| self.nodes[at].down).collect();
            way.truncate(way.iter().position(|&at| self.nodes[at].is_fixed).map_or(0, |end| end + 1));
            let (&[first, .., _], Some(end)) = (&way[..], way.last().copied()) else { continue };
            let (top, foot) = (self.nodes[inflow].level, self.foot(&self.nodes[end]));
            way.pop();
            // The way's own rises, from the level that its end had when they were worked out.
            let start = self.nodes[way[way.len() - 1]].level;
            let natural = (self.nodes[first].level - start) * (1.0 + 2.0 / way.len() as f32);
            let stretch = ((top - foot) / (natural + 1e-3)).min(MOST_STRETCH);
            let mut level = foot;
            for &at in way.iter().rev() {
                let node = &mut self.nodes[at];
                let risen = node.level - start + natural / (way.len() + 2) as f32;
                // It is not lifted out of its valley.
                let wanted = (foot + risen * stretch).min(node.level.max(node.ceiling));
                level = if node.shares_lake { level } else { wanted.min(top).max(level) };
                (node.level, node.is_fixed) = (level, true);
            }
        }
    }
}
