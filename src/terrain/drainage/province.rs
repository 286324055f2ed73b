//! A province's links, filed by their cells, and those that reach into one cell.

use std::rc::Rc;

use super::cache::Surveyor;
use super::courses::{Courses, FRAY, distance_to_segment};
use super::graph::step;
use super::tree::Tree;
use super::valleys::REACH;
use super::{Cell, Link};

pub struct Province {
    links: Vec<Link>,
    /// Where each cell's begin, row by row, and then their end.
    starts: Vec<u16>,
}

impl Province {
    fn new(tree: &Tree) -> Self {
        let (courses, count) = (Courses::new(tree), tree.network.side.pow(2) as usize);
        let (mut links, mut starts) = (Vec::with_capacity(count + 32), vec![0]);
        for (at, node) in tree.nodes[..count].iter().enumerate() {
            links.extend(courses.held_by(at).map(|link| link.moved(node.cell.map(|index| -index), tree.network.cell)));
            starts.push(links.len() as u16);
        }
        Self { links, starts }
    }
}

impl Surveyor<'_> {
    /// The links that the cell of a node holds.
    pub fn links_of<T>(&mut self, node: Cell, read: impl FnOnce(&[Link]) -> T) -> T {
        let (id, side) = (self.network.id, self.network.side);
        let key = self.network.wrapped(node.map(|index| index.div_euclid(side)));
        let province = self.cache.provinces.get(id, key).unwrap_or_else(|| {
            let province = Rc::new(Province::new(&Tree::new(self, key)));
            self.cache.provinces.put(id, key, province)
        });
        let at = (node[1].rem_euclid(side) * side + node[0].rem_euclid(side)) as usize;
        read(&province.links[province.starts[at].into()..province.starts[at + 1].into()])
    }

    /// The links that reach into a cell, from its corner and in a fixed order.
    pub fn links_near(&mut self, cell: Cell) -> Rc<[Link]> {
        let (id, size) = (self.network.id, self.network.cell);
        self.cache.near.get(id, cell).unwrap_or_else(|| {
            let mut near = Vec::with_capacity(24);
            let reaches = |link: &Link| {
                let end = [0, 1].map(|axis| link.start[axis] + link.along[axis] * link.length);
                let bow = link.length * 0.15 * (link.bends[0].abs() + link.bends[1].abs());
                let floor = link.floors[0].max(link.floors[1]) * (1.0 + FRAY);
                distance_to_segment([size / 2.0; 2], link.start, end) < size * (REACH + 0.71) + floor + bow
            };
            for by in (0..25).map(|index| [index % 5 - 2, index / 5 - 2]) {
                self.links_of(step(cell, by), |links| {
                    near.extend(links.iter().map(|link| link.moved(by, size)).filter(reaches))
                });
            }
            self.cache.near.put(id, cell, near.into())
        })
    }
}
