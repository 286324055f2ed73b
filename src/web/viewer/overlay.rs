//! Turns routes, figures and the outlined region into strokes.

use crate::render::Stroke;
use crate::sim::{FigureKind, Scene};
use crate::stream::{Eye, Vector};
use crate::terrain::{World, sin_cos_degrees};

const ROUTE: [f32; 3] = [1.0, 0.72, 0.18];
const OUTLINE: [f32; 3] = [1.0, 0.96, 0.85];
const SKIN: [f32; 3] = [0.95, 0.85, 0.72];
/// Points along each side of the outlined region.
const OUTLINE_STEPS: usize = 128;

/// The edge of a square region as it lies on the ground or the sea. `[x, z]` is its north-west corner.
#[inline(never)]
pub fn outline(world: &World, [x, z, extent]: [f64; 3]) -> Vec<Vector> {
    let point = |index: usize| {
        let along = (index % OUTLINE_STEPS) as f64 / OUTLINE_STEPS as f64;
        let [east, south] =
            [[along, 0.0], [1.0, along], [1.0 - along, 1.0], [0.0, 1.0 - along]][index / OUTLINE_STEPS % 4];
        let (x, z) = (x + east * extent, z + south * extent);
        [x, world.surface_at(x, z).into(), z]
    };
    (0..=OUTLINE_STEPS * 4).map(point).collect()
}

struct Sketch<'a> {
    eye: &'a Eye,
    /// Picture pixels to a CSS pixel.
    scale: f32,
    strokes: Vec<Stroke>,
}

impl Sketch<'_> {
    /// `radii` are in metres, and `least` is in CSS pixels.
    fn stroke(&mut self, ends: [Vector; 2], radii: [f32; 2], color: [f32; 3], least: f32) {
        let end = |index: usize| {
            let [x, y, z] = self.eye.offset(ends[index]);
            [x as f32, y as f32, z as f32, radii[index]]
        };
        self.strokes.push(Stroke { ends: [end(0), end(1)], color, least_radius: (least * self.scale).max(0.8) });
    }

    /// Leaves out points that are too close together to be told apart from where they are seen.
    fn line(&mut self, points: &[Vector], color: [f32; 3]) {
        let square = |[x, y, z]: Vector| x * x + y * y + z * z;
        let mut from = 0;
        for to in 1..points.len() {
            let span = square(std::array::from_fn(|axis| points[to][axis] - points[from][axis]));
            if to + 1 == points.len() || span * 10_000.0 > square(self.eye.offset(points[to])) {
                self.stroke([points[from], points[to]], [0.12; 2], color, 1.6);
                from = to;
            }
        }
    }
}

/// `scale` is picture pixels to a CSS pixel.
pub fn strokes(eye: &Eye, scale: f32, scene: &Scene, outline: &[Vector]) -> Vec<Stroke> {
    let is_bare = scene.path.is_empty() && scene.figures.is_empty() && outline.is_empty();
    if is_bare { Vec::new() } else { sketch(eye, scale, scene, outline) }
}

#[inline(never)]
fn sketch(eye: &Eye, scale: f32, scene: &Scene, outline: &[Vector]) -> Vec<Stroke> {
    let mut sketch = Sketch { eye, scale, strokes: Vec::new() };
    sketch.line(&scene.path, ROUTE);
    sketch.line(outline, OUTLINE);
    for figure in &scene.figures {
        let ([x, y, z], color) = (figure.position, figure.color.map(|byte| f32::from(byte) / 255.0));
        let (east, north) = sin_cos_degrees(figure.heading.into());
        let at = |up: f64, ahead: f64| [x + east * ahead, y + up, z - north * ahead];
        let above = |up: f64| [x, y + up, z];
        match figure.kind {
            FigureKind::Traveller => {
                sketch.stroke([above(1.62); 2], [0.15; 2], SKIN, 0.0);
                sketch.stroke([above(0.2), above(1.2)], [0.18, 0.26], color, 2.2);
            }
            FigureKind::Flag => {
                sketch.stroke([above(0.0), above(3.4)], [0.04; 2], OUTLINE, 0.0);
                sketch.stroke([at(3.0, 0.35), at(3.0, 1.4)], [0.38, 0.04], color, 2.2);
            }
            FigureKind::Visitor => sketch.stroke([at(0.0, -4.0), at(0.0, -1.0)], [1.2, 0.3], color, 5.0),
        }
    }
    sketch.strokes
}
