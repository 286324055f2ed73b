//! Turns routes, figures and the outlined region into strokes.

use glam::DVec3;

use crate::sim::{FigureKind, Scene};
use crate::stream::Frustum;
use crate::terrain::{World, sin_cos_degrees};

const ROUTE: [f32; 3] = [1.0, 0.72, 0.18];
const OUTLINE: [f32; 3] = [1.0, 0.96, 0.85];
const SKIN: [f32; 3] = [0.95, 0.85, 0.72];
/// Points along each side of the outlined region.
const OUTLINE_STEPS: usize = 128;

/// A round-ended line between two points.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Stroke {
    /// Each end's offset from the camera, then its radius in metres.
    pub ends: [[f32; 4]; 2],
    /// As displayed, from 0 to 1.
    pub color: [f32; 3],
    /// The radius never looks smaller than this many pixels.
    pub least_radius: f32,
}

/// The edge of a square as it lies on the ground or water, given its north-west corner and its width.
pub(super) fn outline(world: &World, square: Option<[f64; 3]>) -> Vec<DVec3> {
    let Some([x, z, extent]) = square else { return Vec::new() };
    let place = |index: usize| {
        let along = (index % OUTLINE_STEPS) as f64 / OUTLINE_STEPS as f64;
        let [east, south] =
            [[along, 0.0], [1.0, along], [1.0 - along, 1.0], [0.0, 1.0 - along]][index / OUTLINE_STEPS % 4];
        [x + east * extent, z + south * extent]
    };
    let places: Vec<_> = (0..=OUTLINE_STEPS * 4).map(place).collect();
    let mut heights = vec![0.0; places.len()];
    world.floors_at(&places, &mut heights);
    places.into_iter().zip(heights).map(|([x, z], y)| DVec3::new(x, y.into(), z)).collect()
}

struct StrokeList {
    eye: DVec3,
    /// Frame pixels to a CSS pixel.
    scale: f32,
    strokes: Vec<Stroke>,
}

impl StrokeList {
    /// `radii` are in metres, and `least` is in CSS pixels.
    fn stroke(&mut self, ends: [DVec3; 2], radii: [f32; 2], color: [f32; 3], least: f32) {
        let ends = [0, 1].map(|end| (ends[end] - self.eye).as_vec3().extend(radii[end]).to_array());
        self.strokes.push(Stroke { ends, color, least_radius: (least * self.scale).max(0.8) });
    }

    /// Leaves out points that are too close together to be told apart from where they are seen.
    fn line(&mut self, points: &[impl Copy + Into<DVec3>], color: [f32; 3]) {
        let mut first = 0;
        for last in 1..points.len() {
            let (from, to): (DVec3, DVec3) = (points[first].into(), points[last].into());
            if last + 1 == points.len() || from.distance(to) * 100.0 > self.eye.distance(to) {
                self.stroke([from, to], [0.12; 2], color, 1.6);
                first = last;
            }
        }
    }
}

/// `scale` is frame pixels to a CSS pixel.
pub(super) fn strokes(frustum: &Frustum, scale: f64, scene: &Scene, outline: &[DVec3]) -> Vec<Stroke> {
    let mut list = StrokeList { eye: frustum.position, scale: scale as f32, strokes: Vec::new() };
    list.line(&scene.path, ROUTE);
    list.line(outline, OUTLINE);
    for figure in &scene.figures {
        let ([x, y, z], color) = (figure.position, figure.color.map(|byte| f32::from(byte) / 255.0));
        let (east, north) = sin_cos_degrees(figure.heading.into());
        let at = |up: f64, ahead: f64| DVec3::new(x + east * ahead, y + up, z - north * ahead);
        let above = |up: f64| at(up, 0.0);
        match figure.kind {
            FigureKind::Traveller => {
                list.stroke([above(1.62); 2], [0.15; 2], SKIN, 0.0);
                list.stroke([above(0.2), above(1.2)], [0.18, 0.26], color, 2.2);
            }
            FigureKind::Flag => {
                list.stroke([above(0.0), above(3.4)], [0.04; 2], OUTLINE, 0.0);
                list.stroke([at(3.0, 0.35), at(3.0, 1.4)], [0.38, 0.04], color, 2.2);
            }
            FigureKind::Visitor => list.stroke([at(0.0, -4.0), at(0.0, -1.0)], [1.2, 0.3], color, 5.0),
        }
    }
    list.strokes
}
