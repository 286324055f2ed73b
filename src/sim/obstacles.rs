//! Keeps a moving eye out of trunks, boulders and crowns.

use glam::DVec2;

use crate::terrain::{Prop, PropKind, World};

/// Metres that the eye keeps from wood, rock and foliage.
const ELBOW_ROOM: f64 = 0.55;
/// How many times its width a walker starts to give way before an obstacle.
const FORESIGHT: f64 = 2.5;
/// Smaller stones, in metres, are stepped over.
const LEAST_BOULDER: f32 = 1.0;
/// Metres a second that an eye at rest rises out of a crown.
const RISE: f64 = 10.0;

/// The props that may touch an eye at a point.
fn props_around(world: &World, [x, y, z]: [f64; 3]) -> Vec<Prop> {
    let tallest = world.settings().props.iter().fold(0.0, |tallest, rule| f64::from(rule.size[1]).max(tallest));
    let reach = tallest * 0.5 + 2.0;
    let is_low = tallest > 0.0 && y < f64::from(world.height_at(x, z)) + tallest + reach;
    if is_low { world.props(x - reach, z - reach, reach * 2.0) } else { Vec::new() }
}

/// Where a step `from` one point `to` another ends, if it goes round what stands in its way. Unless it is `on_foot`, it
/// also rises out of any crown, over some ticks of `dt` seconds.
pub fn avoid(world: &World, from: [f64; 3], to: [f64; 3], on_foot: bool, dt: f64) -> [f64; 3] {
    let (mut at, props) = (DVec2::new(to[0], to[2]), props_around(world, to));
    let (way, length) = (at - DVec2::new(from[0], from[2])).normalize_and_length();
    for prop in &props {
        let (form, above) = (prop.form(), (to[1] - f64::from(prop.y)) / f64::from(prop.scale));
        let radius = match prop.kind {
            PropKind::Rock if prop.scale >= LEAST_BOULDER && (on_foot || above < 1.1) => form.crown_radius * 0.85,
            PropKind::Rock | PropKind::Shrub => continue,
            _ if on_foot || above < f64::from(form.crown_base) => form.trunk_radius * 1.5,
            _ => continue,
        };
        let (middle, radius) = (DVec2::new(prop.x, prop.z), f64::from(radius * prop.scale) + ELBOW_ROOM);
        // It glides past, and keeps its pace.
        let (along, aside) = (way.dot(at - middle) / (radius * FORESIGHT), way.perp_dot(at - middle));
        at += way.perp() * aside.signum() * (radius * (1.0 - along * along) - aside.abs()).clamp(0.0, length);
        if length > 0.0 && at.distance(middle) < radius {
            at = middle + (at - middle).normalize_or(way.perp()) * radius;
        }
    }
    let rise = if on_foot { 0.0 } else { top_of_crowns(&props, [at.x, to[1], at.y]) - to[1] };
    [at.x, to[1] + rise.min(length * 3.0 + RISE * dt + (from[1] - to[1]).max(0.0)), at.y]
}

/// A point, or the first one above it that lies in no crown.
pub fn above_crowns(world: &World, point: [f64; 3]) -> [f64; 3] {
    [point[0], top_of_crowns(&props_around(world, point), point), point[2]]
}

fn top_of_crowns(props: &[Prop], [x, y, z]: [f64; 3]) -> f64 {
    let top_of = |prop: &Prop, y: f64| {
        let distance = (DVec2::new(prop.x - x, prop.z - z).length() - ELBOW_ROOM).max(0.0) as f32;
        let [bottom, top] =
            prop.form().crown_at(distance / prop.scale)?.map(|share| f64::from(prop.y + share * prop.scale));
        (bottom < y && y < top + ELBOW_ROOM).then_some(top + ELBOW_ROOM)
    };
    std::iter::successors(Some(y), |&y| props.iter().find_map(|prop| top_of(prop, y))).last().unwrap_or(y)
}
