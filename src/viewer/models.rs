//! Picks the props that are near enough to be drawn as models.

use glam::{DVec3, Vec3};

use super::Budget;
use crate::assets::flora::RANKS;
use crate::stream::{Draw, PlacedProp};
use crate::terrain::Form;

/// Props of one model that are drawn with the same triangles.
#[derive(Debug)]
pub struct ModelBatch {
    /// Its place in [`Form::ALL`].
    pub model: usize,
    /// How many ranges of rank are drawn.
    pub ranks: usize,
    /// Relative to the camera.
    pub props: Vec<PlacedProp>,
}

impl Budget {
    /// The share of its parts that a model keeps at a distance, as in `model.vert`.
    pub fn kept(&self, distance: f32) -> f32 {
        (self.model_range / 3.0 / distance).min(self.most_kept)
    }
}

/// `sees` is given the middle and the half size of a box around a prop, relative to `camera`.
pub fn batches<T>(
    draws: &[Draw<T>],
    camera: DVec3,
    budget: &Budget,
    sees: &dyn Fn(Vec3, Vec3) -> bool,
) -> Vec<ModelBatch> {
    let mut batches = Vec::<ModelBatch>::new();
    for draw in draws {
        let [west, north] = draw.chunk.key.origin();
        for &prop in &draw.chunk.contents.props {
            let ([x, y, z, size], model) = (prop.place, prop.look[3] as usize);
            let foot = (DVec3::new(west + f64::from(x), y.into(), north + f64::from(z)) - camera).as_vec3();
            let (middle, radius) = (foot + Vec3::Y * size / 2.0, Form::ALL[model].crown_radius * 1.25);
            if middle.length() >= budget.model_range || !sees(middle, Vec3::new(radius, 0.7, radius) * size) {
                continue;
            }
            // A few sizes of batch do, since the shader drops what is left over.
            let ranks = ((budget.kept(middle.length()) * RANKS as f32).ceil() as usize).next_power_of_two().min(RANKS);
            let at =
                batches.iter().position(|batch| (batch.model, batch.ranks) == (model, ranks)).unwrap_or_else(|| {
                    // The nearer go first, and hide the others.
                    let at = if ranks == RANKS { 0 } else { batches.len() };
                    batches.insert(at, ModelBatch { model, ranks, props: Vec::new() });
                    at
                });
            let tint = [prop.tint[0], prop.tint[1], prop.tint[2], draw.fade];
            batches[at].props.push(PlacedProp { place: foot.extend(size).into(), tint, ..prop });
        }
    }
    batches
}
