//! Leaves out the ground that nearer ground hides, by an occlusion horizon (Downs, Möller and Séquin, 2001).
//!
//! A software renderer shades every pixel before it tests its depth, so hidden ground costs as much as any.

use glam::{DVec2, Vec2};

use super::layout::PROP_LEVELS;
use super::{BLOCKS, Draw, LodView};

/// Directions on the map, all round.
const SECTORS: usize = 512;

/// For each sector, the steepest rise over run under which every ray meets the ground, and by what distance it does.
struct Skyline([[f32; 2]; SECTORS]);

/// A square on the map, as the camera sees it.
struct Sighting {
    /// The sectors at its sides. They may pass `SECTORS`.
    sides: [f32; 2],
    /// To its nearest and its furthest point.
    distances: [f32; 2],
}

impl Sighting {
    /// `None` if the camera stands in it. `corner` is relative to the camera.
    fn of(corner: Vec2, width: f32) -> Option<Self> {
        let (end, mut sides) = (corner + width, [f32::MAX, f32::MIN]);
        let nearest = Vec2::ZERO.clamp(corner, end).length();
        let is_on_seam = corner.x > 0.0 && corner.y < 0.0 && end.y >= 0.0;
        for at in [corner, end, corner.with_x(end.x), corner.with_y(end.y)] {
            // It grows with the angle, from 0 to 4, and needs no arc tangent.
            let share = at.x / at.abs().element_sum();
            let turn = if at.y < 0.0 { 3.0 + share } else { 1.0 - share + if is_on_seam { 4.0 } else { 0.0 } };
            sides = [sides[0].min(turn), sides[1].max(turn)];
        }
        let distances = [nearest, corner.abs().max(end.abs()).length()];
        (nearest > 0.0).then_some(Self { sides: sides.map(|turn| turn * (SECTORS / 4) as f32), distances })
    }

    /// The least and the greatest rise over run to a point in it at a height above the camera.
    fn slopes(&self, height: f32) -> [f32; 2] {
        let [near, far] = self.distances.map(|distance| height / distance);
        [near.min(far), near.max(far)]
    }
}

impl Skyline {
    fn add(&mut self, seen: &Sighting, lowest: f32) {
        let [slope, _] = seen.slopes(lowest);
        for sector in seen.sides[0] as usize + 1..seen.sides[1] as usize {
            let known = &mut self.0[sector % SECTORS];
            *known = if slope > known[0] { [slope, seen.distances[1]] } else { *known };
        }
    }

    fn hides(&self, seen: &Sighting, highest: f32) -> bool {
        let ([_, slope], sectors) = (seen.slopes(highest), seen.sides[0] as usize..=seen.sides[1] as usize);
        sectors.map(|sector| self.0[sector % SECTORS]).all(|[under, by]| slope < under && by <= seen.distances[0])
    }
}

/// Drops the quadrants of `draws` that cannot be seen. They must lie roughly from front to back.
pub fn cull_hidden<T>(draws: &mut Vec<Draw<T>>, view: &LodView) {
    const HALF: usize = BLOCKS / 2;
    let (mut skyline, eye) = (Skyline([[f32::MIN, 0.0]; SECTORS]), view.frustum.position);
    draws.retain_mut(|draw| {
        let (key, sea) = (draw.chunk.key, view.sea_level.unwrap_or(f64::MIN) as f32);
        let (corner, width) =
            ((DVec2::from(key.origin()) - DVec2::new(eye.x, eye.z)).as_vec2(), key.size() as f32 / BLOCKS as f32);
        let reach = if key.level < PROP_LEVELS { view.prop_reach.as_vec2() } else { Vec2::ZERO };
        for quadrant in 0..4 {
            if draw.quadrants >> quadrant & 1 == 0 {
                continue;
            }
            let mut is_seen = false;
            for block in 0..HALF * HALF {
                let [column, row] = [quadrant % 2 * HALF + block % HALF, quadrant / 2 * HALF + block / HALF];
                // It is drawn somewhere between its own shape and its parent's. A root is its own parent.
                let [east, south] =
                    [(key.x, column), (key.z, row)].map(|(chunk, block)| ((chunk & 1) as usize * BLOCKS + block) / 2);
                let own = draw.chunk.relief.block(row * BLOCKS + column);
                let above = if draw.parent.key == key { own } else { draw.parent.relief.block(south * BLOCKS + east) };
                let corner = corner + Vec2::new(column as f32, row as f32) * width;
                let highest = (own[1].max(above[1]) + reach.y).max(sea) - eye.y as f32;
                is_seen = is_seen
                    || Sighting::of(corner - reach.x, width + reach.x * 2.0)
                        .is_none_or(|seen| !skyline.hides(&seen, highest));
                // The blocks before the first that is seen lie under the skyline already.
                if is_seen && let Some(seen) = Sighting::of(corner, width) {
                    skyline.add(&seen, own[0].min(above[0]) - eye.y as f32);
                }
            }
            draw.quadrants &= !(u8::from(!is_seen) << quadrant);
        }
        draw.quadrants != 0
    });
}
