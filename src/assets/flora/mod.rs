//! Trees, shrubs and rocks: their models, and one texture with their leaves, bark and impostors.

mod crowns;
mod impostor;
mod model;
mod solids;
mod species;
mod sprays;

pub use impostor::{ELEVATIONS, IMPOSTOR_HEIGHT, IMPOSTOR_WIDTH};
pub use model::{Model, RANKS, Vertex};
use serde::{Deserialize, Serialize};
pub use sprays::{SPRAY_SIDE, Spray};

use super::random::Random;
use crate::runtime::{Buffer, Job, JobContext, JobError};
use crate::terrain::products::PropRecord;
use crate::terrain::{Form, Settings, Style, hash};

/// Of the texture. Its first rows hold the impostors, a column for each model, and its last the [`Spray`]s.
pub const ATLAS_WIDTH: usize = 2048;
/// Of the texture.
pub const ATLAS_HEIGHT: usize = 1024;

/// Grows the props of a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flora {
    seed: u32,
    /// A bit for each kind that the world has.
    kinds: u8,
    is_low_poly: bool,
}

/// What [`Flora`] gives.
#[derive(Serialize, Deserialize)]
pub struct Grown {
    /// RGBA, with the others multiplied by alpha.
    pub atlas: Buffer,
    /// As [`Form::ALL`] lists them. Those of other kinds than the world's are empty.
    pub models: Vec<Model>,
}

impl Flora {
    /// Worlds with equal ones can share them.
    pub fn of(settings: &Settings) -> Self {
        let kinds = settings.props.iter().fold(0, |kinds, rule| kinds | 1 << rule.kind as u8);
        Self { seed: settings.seed.value(), kinds, is_low_poly: settings.style == Style::LowPoly }
    }
}

impl Job for Flora {
    const NAME: &'static str = "flora";
    type Output = Grown;

    fn run(self, cx: &JobContext) -> Result<Grown, JobError> {
        let (mut atlas, mut models) = (cx.buffer::<[u8; 4]>(ATLAS_WIDTH * ATLAS_HEIGHT), Vec::new());
        sprays::paint(atlas.as_mut_slice(), &mut Random(self.seed));
        for (index, &form) in Form::ALL.iter().enumerate() {
            cx.check()?;
            let (kind, variant) = (PropRecord::KINDS[index / Form::VARIANTS], index % Form::VARIANTS);
            let mut builder = model::Builder::new(form, Random(hash::derive(self.seed, index as u32)));
            if self.kinds >> kind as u8 & 1 == 1 {
                if self.is_low_poly {
                    builder.grow_low_poly(kind)
                } else {
                    builder.grow(kind, variant)
                }
                impostor::draw(&builder, index, atlas.as_mut_slice());
            }
            models.push(builder.finish());
        }
        Ok(Grown { atlas, models })
    }
}
