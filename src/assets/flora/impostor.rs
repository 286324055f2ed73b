//! Draws a model into the atlas from a few heights, for the cards that stand in for it far away.
//!
//! A texel holds the normal's parts to the right and upwards in that view, brightness, and cover.

use glam::{Mat3, Vec2, Vec3};

use super::model::{Builder, Vertex};
use super::{ATLAS_HEIGHT, ATLAS_WIDTH};
use crate::assets::byte;
use crate::assets::random::bearing;

/// Of one view, in texels.
pub const IMPOSTOR_WIDTH: usize = 128;
/// Of one view, in texels.
pub const IMPOSTOR_HEIGHT: usize = 192;
/// Views of each model. The sines of their elevations rise evenly from 0 to nearly 1.
pub const ELEVATIONS: usize = 4;
/// The ranges of rank that are drawn, which are about those of a model where its impostor takes over.
const KEPT_RANKS: usize = 3;
/// How much larger that makes the leaves.
const GROWTH: f32 = 1.5;

pub fn draw(model: &Builder, column: usize, atlas: &mut [[u8; 4]]) {
    let size = Vec2::new(IMPOSTOR_WIDTH as f32, IMPOSTOR_HEIGHT as f32);
    for view in 0..ELEVATIONS {
        let Vec2 { x: level, y: rise } = bearing([0.0, 18.66, 39.79, 73.74][view]);
        let to_view = Mat3::from_cols(Vec3::X, Vec3::new(0.0, level, rise), Vec3::new(0.0, -rise, level));
        // As in impostor.vert.
        let half_width = model.form.crown_radius * 1.15;
        let extent = Vec2::new(half_width, Vec2::new(0.54 * level, half_width * rise).length() + 0.1 * level * rise);
        let place = |vertex: &Vertex| {
            let growth = if vertex.is_leaf > 0.0 { GROWTH } else { 1.0 };
            let seen = to_view * (Vec3::from(vertex.anchor) + Vec3::from(vertex.offset) * growth - Vec3::Y * 0.5);
            ((seen.truncate() / extent + 1.0) * size / 2.0).extend(seen.z)
        };
        let mut depths = vec![f32::MIN; IMPOSTOR_WIDTH * IMPOSTOR_HEIGHT];
        for triangle in model.triangles[..KEPT_RANKS].iter().flatten() {
            let corners = triangle.map(|index| &model.vertices[usize::from(index)]);
            let places = corners.map(place);
            rasterise(places.map(Vec3::truncate), size, |x, y, weights| {
                let depth = weights.dot(places.map(|place| place.z).into());
                let mixed = |of: &dyn Fn(&Vertex) -> f32| weights.dot(corners.map(of).into());
                if depth <= depths[y * IMPOSTOR_WIDTH + x] {
                    return;
                }
                let [u, v] = [mixed(&|at| at.uv[0]) * ATLAS_WIDTH as f32, mixed(&|at| at.uv[1]) * ATLAS_HEIGHT as f32];
                let [shade, _, _, cover] = atlas[v as usize * ATLAS_WIDTH + u as usize];
                if cover > 0 {
                    let normal =
                        to_view * (Mat3::from_cols_array_2d(&corners.map(|at| at.normal)) * weights).normalize();
                    let shade = (f32::from(shade) / 128.0).powi(2)
                        * mixed(&|at| at.open)
                        * (0.75 + (corners[0].luck - 0.5) * 0.4 * corners[0].is_leaf);
                    depths[y * IMPOSTOR_WIDTH + x] = depth;
                    atlas[(view * IMPOSTOR_HEIGHT + y) * ATLAS_WIDTH + column * IMPOSTOR_WIDTH + x] =
                        [normal.x * 0.5 + 0.5, normal.y * 0.5 + 0.5, shade, 1.0].map(byte);
                }
            });
        }
    }
}

/// Visits the texels whose middles a triangle covers, with the weights of its corners. The outermost stay empty.
fn rasterise([a, b, c]: [Vec2; 3], size: Vec2, mut visit: impl FnMut(usize, usize, Vec3)) {
    let (low, high) = ((a.min(b).min(c) + 0.5).max(Vec2::ONE), (a.max(b).max(c) + 0.5).min(size - 1.0));
    let per_area = 1.0 / (b - a).perp_dot(c - a);
    for y in low.y as usize..high.y as usize {
        for x in low.x as usize..high.x as usize {
            let at = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - a;
            let (second, third) = (at.perp_dot(c - a) * per_area, (b - a).perp_dot(at) * per_area);
            if second >= 0.0 && third >= 0.0 && second + third <= 1.0 {
                visit(x, y, Vec3::new(1.0 - second - third, second, third));
            }
        }
    }
}
