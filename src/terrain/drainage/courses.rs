//! Gives each node of a province's tree its link: how it curves, how wide it is, how it winds and where it falls.

use super::graph::step;
use super::link::{Falls, Kind, MEANDER_CONE, Meander, between};
use super::tree::{Chance, Tree, distance};
use super::{Cell, Link};
use crate::terrain::noise::lanes::{Floats, LANES, ZERO, splat};
use crate::terrain::noise::vector::each_lane;

/// Half the width of a floor or a lake at most, in cells. With the valleys' reach, it keeps a link's influence within two cells.
pub const WIDEST_FLOOR: f32 = 0.22;
/// The same for a river.
const WIDEST_RIVER: f32 = 0.05;
/// How far noise pushes shores and floors out and in, as a share of their width.
pub const FRAY: f32 = 0.4;
pub const HIGHEST_FALL: f32 = 22.0;
/// How far a bay runs up a valley, in half widths of its lake.
const BAY: f32 = 1.9;
/// The steepest that a valley leaves its chord.
const MOST_BEND: f32 = 0.6;
/// Places along a link at which it is checked for being clear of the others.
const STATIONS: usize = 16;

/// What decides a link's shape, before it knows of its neighbours.
#[derive(Clone, Copy, Default)]
struct Course {
    along: [f32; 2],
    length: f32,
    /// To the nearest other node.
    clearance: f32,
    /// How far its axis may bow to the left and to the right, as slopes.
    freedom: [f32; 2],
    half_width: f32,
    floor: f32,
    /// Half the width of the lake at its node, or 0.
    lake: f32,
}

fn cross(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

fn dot(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn distance_to_segment(point: [f32; 2], from: [f32; 2], to: [f32; 2]) -> f32 {
    let [span, offset] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let share = (dot(offset, span) / (dot(span, span) + 1e-6)).clamp(0.0, 1.0);
    distance(offset, span.map(|part| part * share))
}

/// The links of a province, from its corner.
pub struct Courses<'a> {
    tree: &'a Tree<'a>,
    courses: Vec<Course>,
    /// For each node, those that flow to it and have a valley.
    tributaries: Vec<Vec<usize>>,
    /// For each node, its valley before that has been given a profile, and the parts of its lake.
    valleys: Vec<Option<Link>>,
    lakes: Vec<Vec<Link>>,
}

impl<'a> Courses<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let (nodes, mut tributaries) = (&tree.nodes, vec![Vec::new(); tree.nodes.len()]);
        for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.has_valley) {
            node.down.into_iter().for_each(|down| tributaries[down].push(at));
        }
        let courses = (0..nodes.len()).map(|at| course(tree, at)).collect();
        let mut this = Self { tree, courses, tributaries, valleys: Vec::new(), lakes: Vec::new() };
        this.valleys = (0..nodes.len())
            .map(|at| Some(this.valley(at, nodes[at].down.filter(|_| nodes[at].has_valley)?)))
            .collect();
        this.lakes =
            (0..nodes.len()).map(|at| if nodes[at].lake.is_some() { this.lake(at) } else { Vec::new() }).collect();
        this
    }

    /// The links in a node's cell: its own, and that of a river which enters the province there.
    pub fn held_by(&self, at: usize) -> impl Iterator<Item = Link> {
        let (nodes, node) = (&self.tree.nodes, &self.tree.nodes[at]);
        let point = || Link { start: node.at, along: [1.0, 0.0], levels: [node.guide; 2], ..Link::default() };
        let inflows = self.tributaries[at].iter().copied().filter(|&from| self.tree.index(nodes[from].cell).is_none());
        let valleys = [at].into_iter().chain(inflows).filter_map(move |from| self.profiled(from, node.cell));
        valleys.chain((!node.has_valley).then(point)).chain(self.lakes[at].iter().copied())
    }

    /// The slopes that let a main stem run through its nodes without a corner. Other ends bend by chance.
    fn bends(&self, at: usize, down: usize) -> [f32; 2] {
        let (node, own) = (&self.tree.nodes[at], &self.courses[at]);
        // Half the angle to another link.
        let towards = |other: usize| {
            cross(own.along, self.courses[other].along) / (1.0 + dot(own.along, self.courses[other].along)).max(0.1)
        };
        let (luck, [left, right]) = (node.chance(Chance::Bend) - 0.5, own.freedom);
        let is_stem = self.tree.nodes[down].main == Some(at) && self.tree.nodes[down].down.is_some();
        let [leaving, arriving] =
            [node.main.map_or(luck * 1.2, towards), if is_stem { towards(down) } else { luck * 0.3 }];
        [leaving.clamp(-left, right), arriving.clamp(-right, left)]
    }

    fn valley(&self, at: usize, down: usize) -> Link {
        let (tree, own) = (self.tree, self.courses[at]);
        let (node, below) = (&tree.nodes[at], &tree.nodes[down]);
        // A main stem grows into the next link, and a brook out of its spring.
        let next = if below.main == Some(at) && !below.is_sea { self.courses[down] } else { own };
        let is_spring =
            tree.index(node.cell).is_some() && !node.main.is_some_and(|main| tree.is_wet(&tree.nodes[main]));
        let wavelength = (own.half_width * 26.0).max(70.0);
        let room = own.floor.min(next.floor) * 0.8 - own.half_width;
        let amplitude = (tree.network.settings.winding * wavelength * 0.34).min(room).min(own.clearance * 0.15);
        Link {
            kind: if tree.is_wet(node) { Kind::River } else { Kind::Dry },
            start: node.at,
            along: own.along,
            length: own.length,
            per_length: 1.0 / own.length,
            bends: self.bends(at, down),
            levels: [node.level, if below.is_sea { below.level.min(tree.foot(below)) } else { below.level }],
            floors: [own.floor, next.floor],
            half_widths: [
                own.half_width * if is_spring { 0.35 } else { 1.0 },
                next.half_width.min(own.half_width * 1.6),
            ],
            meander: Meander {
                amplitude: amplitude.max(0.0),
                frequency: 1.0 / wavelength,
                phase: node.chance(Chance::Meander),
            },
            discharges: [node.catchment, (node.catchment + 0.5).min(below.catchment)]
                .map(|nodes| tree.discharge(nodes)),
            continues: below.down.is_some() || tree.gate == Some(down),
            ..Link::default()
        }
    }

    /// The part of a lake from its node to the next one downstream, or around its node if it ends there, and a bay in
    /// each valley that it does not fill.
    fn lake(&self, at: usize) -> Vec<Link> {
        let (node, width) = (&self.tree.nodes[at], self.courses[at].lake);
        let round =
            Link { kind: Kind::Lake, start: node.at, along: [1.0, 0.0], levels: [node.level; 2], ..Link::default() };
        let sized = |half_widths, link| Link { floors: half_widths, half_widths, ..link };
        let body = match node.down.zip(self.valleys[at]).filter(|_| node.shares_lake) {
            Some((down, Link { along, length, per_length, bends, .. })) => {
                sized([width, self.courses[down].lake], Link { along, length, per_length, bends, ..round })
            }
            None => sized([width; 2], round),
        };
        let bay = |valley: Link| {
            let length = (width * BAY).min(valley.length * 0.4);
            let tip = valley.point(splat(valley.length - length), ZERO).map(|part| part.as_array()[0]);
            let along = [0, 1].map(|axis| (tip[axis] - node.at[axis]) / distance(tip, node.at));
            sized([width * 0.75, width * 0.25], Link { along, length, per_length: 1.0 / length, ..round })
        };
        let inlets = self.tributaries[at].iter().filter(|&&from| !self.tree.nodes[from].shares_lake);
        inlets.filter_map(|&from| self.valleys[from]).map(bay).chain([body]).collect()
    }

    /// How far from `junction` the link of `at` stays level: until it is clear of all the other water there.
    fn level_run(&self, at: usize, link: &Link, junction: usize) -> f32 {
        let (hub, tributaries) = (&self.courses[junction], &self.tributaries[junction]);
        let valleys =
            tributaries.iter().chain([&junction]).filter(|&&other| other != at).flat_map(|&other| &self.valleys[other]);
        let arms = tributaries
            .iter()
            .filter(|&&other| self.tree.nodes[other].shares_lake)
            .filter_map(|&other| self.lakes[other].last());
        // Stations lie closest near the junction.
        let station = |index: usize| (index * index) as f32 * link.length / (STATIONS * STATIONS) as f32;
        let mut overlaps = 0;
        for other in valleys.chain(arms).chain(&self.lakes[junction]) {
            for first in (0..STATIONS).step_by(LANES) {
                let away = Floats::from_array(each_lane(|lane| station(first + lane)));
                let beside =
                    other.locate(link.point(if junction == at { away } else { splat(link.length) - away }, ZERO));
                let winding = [link, other].map(|link| (away * MEANDER_CONE).min(splat(link.meander.amplitude)));
                // Meanders near each other only where the two run side by side.
                let room = (between(other.half_widths, beside.share) + link.widest()) * (1.1 + FRAY) + 3.0;
                let (aside, beyond) = ((beside.aside.abs() - winding[0] - winding[1]).max(ZERO), beside.beyond);
                overlaps |= (aside * aside + beyond * beyond).below(room * room).lanes_set() << first;
            }
        }
        // A tributary crosses the flood plain at its level. Beyond a gate the other links are not known.
        let is_tributary = junction != at && self.tree.nodes[junction].main != Some(at);
        let least = (hub.half_width * 5.0 + 4.0).max(if is_tributary { hub.floor * 0.7 } else { 0.0 });
        station((u32::BITS - u32::leading_zeros(overlaps)) as usize).max(least)
    }

    /// A node's valley, with where it falls, for the cell of `holder`.
    fn profiled(&self, at: usize, holder: Cell) -> Option<Link> {
        let (link, down, nodes) = (self.valleys[at]?, self.tree.nodes[at].down?, &self.tree.nodes);
        let ends = [at, down].map(|end| self.level_run(at, &link, end));
        let [head, tail] = ends.map(|run| run * (link.length * 0.92 / (ends[0] + ends[1])).min(1.0));
        let (drop, run) = (link.levels[0] - link.levels[1], link.length - head - tail);
        let count = (run / 260.0 + 1.0).floor();
        let height = (drop / count * 0.6).min(HIGHEST_FALL) * (drop / run * 14.0 - 0.5).clamp(0.0, 1.0);
        Some(Link {
            descent: [head, 1.0 / run],
            falls: Falls { height: height.max(0.0), count, run: ((height * 0.5 + 2.0) * count / run).min(0.3) },
            ends: [at, down].map(|end| [0, 1].map(|axis| (nodes[end].cell[axis] - holder[axis]) as i8)),
            ..link
        })
    }
}

fn course(tree: &Tree, index: usize) -> Course {
    let (settings, cell, node) = (&tree.network.settings, tree.network.cell, &tree.nodes[index]);
    if !node.has_valley {
        return Course::default();
    }
    let below = node.down.map_or(node, |down| &tree.nodes[down]);
    let length = distance(node.at, below.at);
    let at = |cell: Cell| tree.index(cell).map_or_else(|| tree.node(cell).at, |index| tree.nodes[index].at);
    let ring = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]].map(|by| step(node.cell, by));
    let along = [0, 1].map(|axis| (below.at[axis] - node.at[axis]) / length.max(1e-3));
    let (mut clearance, mut freedom) = (cell, [MOST_BEND; 2]);
    for other in ring.into_iter().filter(|&cell| cell != below.cell) {
        let (place, linked) = (at(other), tree.index(other).map(|other| tree.nodes[other].down));
        let gap = distance_to_segment(place, node.at, below.at);
        // A link that meets this one may bend towards it as far.
        let meets = linked.is_none_or(|to| to == node.down || to == Some(index)) || below.down == tree.index(other);
        let side = &mut freedom[usize::from(cross(along, [place[0] - node.at[0], place[1] - node.at[1]]) > 0.0)];
        (clearance, *side) =
            (clearance.min(gap), side.min(gap / (length + 1.0) * if meets && gap < length * 0.7 { 0.35 } else { 0.9 }));
    }

    // A channel's width grows as the square root of its discharge (Leopold and Maddock, 1953).
    let gradient = (node.level - tree.foot(below)).max(0.0) / (length + 1.0);
    let half_width = (2.5 * settings.width * tree.discharge(node.catchment).sqrt()).clamp(0.6, WIDEST_RIVER * cell);
    let gentleness = 1.0 / (1.0 + gradient * gradient * 400.0);
    let plain = settings.floodplain * cell * gentleness * 0.03 * (1.0 + node.catchment.sqrt().sqrt() * 2.0);
    let floor = (half_width * 2.0 + 4.0 + plain).min(WIDEST_FLOOR * cell).min((clearance * 0.4).max(half_width * 1.5));

    let lake = node.lake.map_or(0.0, |_| {
        // No link that passes by comes nearer than the lines between the nodes around it.
        let line = |from: usize, by: usize| distance_to_segment(node.at, at(ring[from]), at(ring[(from + by) % 8]));
        let room =
            (0..8).map(|from| line(from, 1)).chain((0..4).map(|from| line(from * 2, 2))).fold(clearance, f32::min);
        let most = (WIDEST_FLOOR * cell * (0.3 + 0.2 * node.catchment.sqrt()).min(1.0)).min(room * 0.42);
        // A long lake has basins and narrows in turn, and tapers to its head.
        let is_head = node.shares_lake && !node.main.is_some_and(|main| tree.nodes[main].shares_lake);
        let is_narrow = is_head || node.shares_lake && node.lake.is_some_and(|left| left % 2 == 1);
        let luck = node.chance(Chance::LakeWidth);
        (most * if is_narrow { 0.2 + 0.3 * luck } else { 0.7 + 0.3 * luck }).max(half_width * 1.5)
    });
    Course { along, length, clearance, freedom, half_width, floor, lake }
}
