//! The trees and rocks of a region.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Region;
use crate::terrain::{Prop, PropKind, World};

/// Metres from north to south that one step of the work covers. It fixes the order of the props, so it does not
/// depend on the number of threads.
const STRIP: f64 = 256.0;

/// A [`Prop`] as plain numbers, the form in which a [`PropsJob`](super::PropsJob) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PropRecord([f64; 9]);

impl PropRecord {
    /// The kinds, by the number that a record begins with.
    pub(crate) const KINDS: [PropKind; 5] =
        [PropKind::Conifer, PropKind::Broadleaf, PropKind::Palm, PropKind::Shrub, PropKind::Rock];
}

impl From<Prop> for PropRecord {
    fn from(Prop { kind, x, y, z, scale, heading, tint: [r, g, b] }: Prop) -> Self {
        let kind = Self::KINDS.iter().position(|&known| known == kind).unwrap_or_default() as f64;
        Self([kind, x, y.into(), z, scale.into(), heading.into(), r.into(), g.into(), b.into()])
    }
}

impl From<PropRecord> for Prop {
    fn from(PropRecord([kind, x, y, z, scale, heading, r, g, b]): PropRecord) -> Self {
        let (kind, tint) = (PropRecord::KINDS[kind as usize], [r as f32, g as f32, b as f32]);
        Self { kind, x, y: y as f32, z, scale: scale as f32, heading: heading as f32, tint }
    }
}

impl Region {
    /// The runs of rows in which props are gathered.
    pub(crate) fn prop_strips(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        self.runs((STRIP / self.spacing()).clamp(1.0, self.rows() as f64) as usize * self.cols())
    }
}

/// The props in the cells that `rows` own. Those on the eastern and southern edge belong to the neighbours.
pub(super) fn gather(world: &World, region: &Region, rows: &Range<usize>) -> Vec<Prop> {
    let [west, north] = region.position(0, rows.start);
    let [east, south] = region.position(region.cols() - 1, rows.end.min(region.rows() - 1));
    // Squares with whole-numbered corners meet exactly, so no prop is lost or doubled between them.
    let side = (south.ceil() - north.floor()).min(2.0 * STRIP);
    let mut props = Vec::new();
    let mut z = north.floor();
    while z < south && north < south {
        let mut x = west.floor();
        while x < east {
            let inside = |prop: &Prop| (west..east).contains(&prop.x) && (north..south).contains(&prop.z);
            props.extend(world.props(x, z, side).into_iter().filter(inside));
            x += side;
        }
        z += side;
    }
    props
}
