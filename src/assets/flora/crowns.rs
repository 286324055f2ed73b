//! Round crowns: clumps of foliage are placed first, and each is then joined to the nearest wood, as in the space
//! colonisation of Runions and others (2007). Thickness follows from the clumps that a branch carries.

use glam::Vec3;

use super::Spray;
use super::model::{Builder, Card};

/// What sets one kind of round crown apart. Lengths are shares of the prop's height.
pub struct Crown {
    pub spray: Spray,
    pub clumps: usize,
    pub cards_in_clump: usize,
    pub card_length: f32,
    /// How far the trunk goes up into the crown.
    pub leader: f32,
    /// How far the sprays turn up, or below 0 hang down.
    pub lift: f32,
}

struct Node {
    at: Vec3,
    parent: usize,
    /// Along the wood from the root.
    path: f32,
    /// The clumps that it carries.
    load: f32,
}

impl Builder {
    pub fn round_crown(&mut self, crown: &Crown) {
        let (form, mut nodes) = (self.form, vec![Node { at: Vec3::Y * -0.08, parent: 0, path: 0.0, load: 0.0 }]);
        let half = (1.0 - form.crown_base) / 2.0;
        let top = form.crown_base + half * 2.0 * crown.leader;
        let (sway, rings) = (self.random.direction().with_y(0.0), (top * 14.0) as usize + 2);
        for ring in 0..=rings {
            let share = ring as f32 / rings as f32;
            let crook = sway * share * (1.0 - share) * 0.1 + self.random.direction() * 0.006 * share.sqrt();
            extend(&mut nodes, ring, Vec3::Y * top * share * share.sqrt() + crook);
        }
        let mut limbs = Vec::with_capacity(crown.clumps + 1);
        limbs.push(0..nodes.len());

        let radii = Vec3::new(form.crown_radius, half, form.crown_radius) - crown.card_length * 1.05;
        for index in 0..crown.clumps {
            // The outer ones come first, and make the main limbs.
            let reach = (1.0 - (index as f32 / crown.clumps as f32).powi(2) * 0.6) * self.random.between(0.78, 1.05);
            let outward = (self.random.direction() + Vec3::Y * 0.2).normalize();
            let clump = Vec3::Y * (1.0 - half) + outward * radii * reach;
            let cost =
                |node: &Node| node.at.distance(clump) + node.path * 0.62 + (form.crown_base - node.at.y).max(0.0) * 9.0;
            let start =
                (1..nodes.len()).fold(1, |best, at| if cost(&nodes[at]) < cost(&nodes[best]) { at } else { best });
            let (from, first) = (nodes[start].at, nodes.len());
            let (length, heading) = (from.distance(clump), (from - nodes[nodes[start].parent].at).normalize());
            let (bend, steps) =
                (from.lerp(clump, 0.4) + heading * length * 0.22, (length / radii.x * 4.5) as usize + 2);
            for step in 1..=steps {
                let share = step as f32 / steps as f32;
                let at = from.lerp(bend, share).lerp(bend.lerp(clump, share), share)
                    + self.random.direction() * length * 0.045;
                extend(&mut nodes, if step == 1 { start } else { first + step - 2 }, at);
            }
            limbs.push(first..nodes.len());
            self.clump(crown, clump, outward);
        }

        limbs.iter().for_each(|limb| nodes[limb.end - 1].load = 1.0);
        (1..nodes.len()).rev().for_each(|at| {
            let (parent, load) = (nodes[at].parent, nodes[at].load);
            nodes[parent].load += load;
        });
        let trunk = if form.trunk_radius > 0.0 { form.trunk_radius } else { 0.04 };
        let radius = |node: &Node| trunk * (node.load / nodes[0].load).powf(0.56) * (1.0 - node.path * 0.3).max(0.4);
        for limb in limbs {
            let fork = (limb.start > 0).then(|| (nodes[nodes[limb.start].parent].at, radius(&nodes[limb.start])));
            let rings: Vec<_> =
                fork.into_iter().chain(nodes[limb].iter().map(|node| (node.at, radius(node)))).collect();
            self.limb(Spray::Bark, &rings);
        }
    }

    fn clump(&mut self, crown: &Crown, clump: Vec3, outward: Vec3) {
        for _ in 0..crown.cards_in_clump {
            let spread = self.random.direction() * Vec3::new(1.0, 0.6, 1.0);
            let way = (spread + outward * 0.45 + Vec3::Y * crown.lift).normalize();
            let card = Card {
                spray: crown.spray,
                from: clump + (spread * self.random.unit() * 0.7 - outward * 0.2) * crown.card_length,
                by: way * crown.card_length * self.random.between(0.8, 1.2),
                facing: Vec3::Y * 0.6 + outward * 0.7 + self.random.direction() * 0.8,
                clump: clump - outward * crown.card_length * 0.3,
            };
            self.card(card);
        }
    }
}

fn extend(nodes: &mut Vec<Node>, parent: usize, at: Vec3) {
    nodes.push(Node { at, parent, path: nodes[parent].path + nodes[parent].at.distance(at), load: 0.0 });
}
