//! What the pilot hands to the renderer.

use super::camera::{Camera, blend, turn};
use crate::terrain::World;

/// Everything that moves in one view.
#[derive(Default)]
pub struct Scene {
    /// The eye.
    pub camera: Camera,
    /// Counts the jumps of the camera.
    pub cuts: u32,
    /// Where the camera is going, so that the ground there can be made ready.
    pub ahead: Option<Camera>,
    /// Whether another tick would change anything.
    pub busy: bool,
    /// The route that is being followed, as points on the ground at most 4 m apart.
    pub path: Vec<[f64; 3]>,
    /// Travellers, flags and other people.
    pub figures: Vec<Figure>,
    /// Counts the changes to `path` and `figures`.
    pub version: u32,
}

/// What a [`Figure`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureKind {
    /// Somebody on foot.
    Traveller,
    /// What a traveller planted.
    Flag,
    /// Another person's camera.
    Visitor,
}

/// Something small that stands in the landscape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// What it shows.
    pub kind: FigureKind,
    /// The feet, or a visitor's eye.
    pub position: [f64; 3],
    /// Degrees clockwise from north.
    pub heading: f32,
    /// sRGB.
    pub color: [u8; 3],
}

impl Figure {
    fn is_afoot(&self) -> bool {
        self.kind != FigureKind::Visitor
    }
}

/// Moves figures smoothly between the states that a simulation sends.
#[derive(Default)]
pub(super) struct Glide {
    /// In the order of [`Scene::figures`], each with its name.
    targets: Vec<(u64, Figure)>,
    /// Seconds until the figures are at their targets.
    remaining: f64,
}

impl Glide {
    pub fn is_moving(&self) -> bool {
        self.remaining > 0.0
    }

    /// Sends figures towards `targets`, whose names ascend. New ones appear in place.
    pub fn aim(&mut self, world: &World, scene: &mut Scene, mut targets: Vec<(u64, Figure)>, seconds: f64) {
        let mut earlier = self.targets.iter().zip(&scene.figures).peekable();
        let (mut shown, mut afoot) = (Vec::with_capacity(targets.len()), Vec::new());
        for (index, (name, target)) in targets.iter_mut().enumerate() {
            while earlier.next_if(|((other, _), _)| other < name).is_some() {}
            let known = earlier.next_if(|((other, _), _)| other == name);
            let [x, _, z] = target.position;
            match known {
                Some(((_, Figure { position, .. }), _))
                    if position[0] == x && position[2] == z && target.is_afoot() =>
                {
                    target.position[1] = position[1];
                }
                _ => afoot.push(index),
            }
            shown.push(known.map(|(_, now)| *now));
        }
        (self.targets, self.remaining) = (targets, seconds.max(1e-6));
        self.ground(world, afoot);
        let start = |(now, (_, target)): (Option<Figure>, &(u64, Figure))| Figure {
            color: target.color,
            ..now.unwrap_or(*target)
        };
        scene.figures = shown.into_iter().zip(&self.targets).map(start).collect();
    }

    /// Stands the figures on a new world's ground.
    #[inline(never)]
    pub fn reground(&mut self, world: &World) {
        self.ground(world, (0..self.targets.len()).collect());
        self.remaining = 1e-6;
    }

    fn ground(&mut self, world: &World, mut indices: Vec<usize>) {
        indices.retain(|&index| self.targets[index].1.is_afoot());
        let places: Vec<_> =
            indices.iter().map(|&index| self.targets[index].1.position).map(|[x, _, z]| [x, z]).collect();
        let mut heights = vec![0.0; places.len()];
        world.heights_at(&places, &mut heights);
        for (index, height) in indices.into_iter().zip(heights) {
            self.targets[index].1.position[1] = height.into();
        }
    }

    #[inline(never)]
    pub fn step(&mut self, scene: &mut Scene, dt: f64) {
        let share = (dt / self.remaining).min(1.0);
        self.remaining -= dt;
        for (figure, (_, target)) in scene.figures.iter_mut().zip(&self.targets) {
            figure.position = blend(figure.position, target.position, share);
            figure.heading += (turn(figure.heading.into(), target.heading.into()) * share) as f32;
        }
        scene.version = scene.version.wrapping_add(1);
    }
}
