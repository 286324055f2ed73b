//! Where a ray meets the ground.
//!
//! The ray is sampled in batches of steps. A step is known to be clear when the clearances at its two ends are
//! more than the steepest ground could use up over its length; otherwise the next batch takes shorter steps.

use glam::DVec3;

use crate::terrain::{MAX_COORDINATE, World};

/// Points evaluated at once, which costs little more than one.
const BATCH: usize = 8;
/// Rise over run that the march allows for. Steeper ground is hit too, unless it is a spire thinner than a step.
const STEEPEST: f64 = 2.5;
/// How many times the clearance a step may risk. Two would be clear only if the clearance did not fall.
const BOLDNESS: f64 = 1.2;
/// The shortest step in metres, and as a share of the distance gone: a thousandth is about a pixel.
const LEAST_STEP: f64 = 0.25;
const LEAST_STEP_SHARE: f64 = 0.001;
/// Metres to which a crossing is narrowed down before it is interpolated.
const PRECISION: f64 = 0.02;

struct Ray<'a> {
    world: &'a World,
    origin: [f64; 3],
    /// Of unit length.
    direction: [f64; 3],
    /// What it meets: [`World::heights_at`] or [`World::floors_at`].
    heights_at: fn(&World, &[[f64; 2]], &mut [f32]),
}

impl Ray<'_> {
    fn at(&self, distance: f64) -> [f64; 3] {
        let ([x, y, z], [dx, dy, dz]) = (self.origin, self.direction);
        [x + dx * distance, y + dy * distance, z + dz * distance]
    }

    fn clearance(&self, distance: f64) -> f64 {
        let [x, y, z] = self.at(distance);
        let mut height = [0.0];
        (self.heights_at)(self.world, &[[x, z]], &mut height);
        y - f64::from(height[0])
    }

    /// Metres above the ground after each of `steps` from `distance`.
    fn clearances(&self, mut distance: f64, steps: &[f64; BATCH]) -> [f64; BATCH] {
        let (mut points, mut clearances, mut heights) = ([[0.0; 2]; BATCH], [0.0; BATCH], [0.0; BATCH]);
        for ((point, clearance), step) in points.iter_mut().zip(&mut clearances).zip(steps) {
            distance += step;
            let [x, y, z] = self.at(distance);
            (*point, *clearance) = ([x, z], y);
        }
        (self.heights_at)(self.world, &points, &mut heights);
        clearances.iter_mut().zip(heights).for_each(|(clearance, height)| *clearance -= f64::from(height));
        clearances
    }

    /// The distances between which the ray is inside the box that holds all the ground.
    fn span(&self, max_distance: f64) -> (f64, f64) {
        let (low, high) = self.world.height_range();
        let across = [-MAX_COORDINATE - 1.0, MAX_COORDINATE + 1.0];
        let (mut start, mut end) = (0.0_f64, max_distance);
        for (axis, [min, max]) in
            [across, [f64::from(low) - 1.0, f64::from(high) + 1.0], across].into_iter().enumerate()
        {
            // Along an axis that the ray does not move on, these are infinite with the right signs.
            let (a, b) =
                ((min - self.origin[axis]) / self.direction[axis], (max - self.origin[axis]) / self.direction[axis]);
            (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
        }
        (start, end)
    }

    /// The distance of the first crossing.
    fn march(&self, max_distance: f64) -> Option<f64> {
        let (mut here, end) = self.span(max_distance);
        if here > end {
            return None;
        }
        let [dx, dy, dz] = self.direction;
        let first = self.clearance(here);
        if first == 0.0 || (dx == 0.0 && dz == 0.0) {
            let distance = here - if first == 0.0 { 0.0 } else { first / dy };
            return (here..=end).contains(&distance).then_some(distance);
        }

        let closing = STEEPEST * (dx * dx + dz * dz).sqrt() + dy.abs();
        let (side, mut gap) = (first.signum(), first.abs());
        // What the last batch found out about the step at which it stopped.
        let mut longest = f64::INFINITY;
        while here < end {
            let least = LEAST_STEP.max(here * LEAST_STEP_SHARE);
            // Steps that would just be clear over level ground.
            let mut expected = gap;
            let steps = [(); BATCH].map(|()| {
                let step = (BOLDNESS * expected / closing).max(least).min(longest);
                expected += step * dy * side;
                step
            });
            longest = f64::INFINITY;
            for (step, clearance) in steps.into_iter().zip(self.clearances(here, &steps)) {
                let next = clearance * side;
                if next <= 0.0 && step <= PRECISION {
                    return Some(here + step * gap / (gap - next)).filter(|&distance| distance <= end);
                }
                if next <= 0.0 || (gap + next < closing * step && step > least) {
                    // A short step that crosses is searched in one batch; any other is tried again, shorter.
                    longest = if step <= least { step / BATCH as f64 } else { (0.6 * step).max(least) };
                    break;
                }
                (here, gap) = (here + step, next);
            }
        }
        None
    }
}

impl World {
    /// The first point within `max_distance` metres where a ray meets the ground, from above or from below. Water
    /// does not stop it. `direction` need not be of unit length.
    ///
    /// ```
    /// use endless_terrain::terrain::{Settings, World};
    ///
    /// let world = World::new(Settings::default())?;
    /// let [x, y, z] = world.raycast([0.0, 9000.0, 0.0], [1.0, -1.0, 0.0], f64::INFINITY).unwrap();
    /// assert!((y - f64::from(world.height_at(x, z))).abs() < 0.01);
    /// # Ok::<(), endless_terrain::terrain::SettingsError>(())
    /// ```
    pub fn raycast(&self, origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Option<[f64; 3]> {
        self.cast(Self::heights_at, origin, direction, max_distance)
    }

    fn cast(
        &self,
        heights_at: fn(&Self, &[[f64; 2]], &mut [f32]),
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
    ) -> Option<[f64; 3]> {
        let [dx, dy, dz] = direction;
        let length = (dx * dx + dy * dy + dz * dz).sqrt();
        if !(length > 0.0 && (length + origin[0] + origin[1] + origin[2]).is_finite() && max_distance >= 0.0) {
            return None;
        }
        let ray = Ray { world: self, origin, direction: [dx / length, dy / length, dz / length], heights_at };
        ray.march(max_distance).map(|distance| ray.at(distance))
    }

    /// [`raycast`](Self::raycast) for a ray that water stops too.
    pub fn raycast_surface(&self, origin: DVec3, direction: DVec3, max_distance: f64) -> Option<DVec3> {
        let direction = direction.normalize();
        let to_sea = self.sea_level().map(|level| (f64::from(level) - origin.y) / direction.y);
        let to_sea = to_sea.filter(|distance| (0.0..max_distance).contains(distance));
        let ground = self.cast(Self::floors_at, origin.into(), direction.into(), to_sea.unwrap_or(max_distance));
        ground.map(DVec3::from).or(to_sea.map(|distance| origin + direction * distance))
    }
}
