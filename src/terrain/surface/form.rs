//! The outlines of props, which their models, their shadows and the camera all go by.

use super::Prop;
use crate::terrain::settings::PropKind;

/// The outline of one variant of a kind. Lengths are shares of its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    /// Where the crown starts. A shrub or a rock is all crown.
    pub crown_base: f32,
    /// Where the crown is widest.
    pub crown_radius: f32,
    /// 0 for a round crown, and 1 for a cone.
    pub taper: f32,
    /// Just above the roots.
    pub trunk_radius: f32,
}

const fn form(crown_base: f32, crown_radius: f32, taper: f32, trunk_radius: f32) -> Form {
    Form { crown_base, crown_radius, taper, trunk_radius }
}

impl Form {
    /// Of each kind.
    pub const VARIANTS: usize = 3;

    /// The variants of each kind in turn. A place in this list is called a model.
    pub const ALL: [Self; 5 * Self::VARIANTS] = [
        // Two spruces and a pine.
        form(0.13, 0.22, 1.0, 0.014),
        form(0.24, 0.2, 1.0, 0.013),
        form(0.42, 0.22, 0.0, 0.013),
        // An oak, a beech and a slender tree.
        form(0.24, 0.46, 0.0, 0.028),
        form(0.2, 0.4, 0.0, 0.021),
        form(0.28, 0.33, 0.0, 0.013),
        // Palms.
        form(0.68, 0.36, 0.0, 0.013),
        form(0.7, 0.34, 0.0, 0.012),
        form(0.64, 0.39, 0.0, 0.014),
        // Shrubs.
        form(0.0, 0.75, 0.0, 0.0),
        form(0.0, 0.62, 0.0, 0.0),
        form(0.0, 0.9, 0.0, 0.0),
        // Rocks.
        form(0.0, 0.85, 0.0, 0.0),
        form(0.0, 0.75, 0.0, 0.0),
        form(0.0, 1.05, 0.0, 0.0),
    ];

    /// Those of one kind.
    pub fn of(kind: PropKind) -> &'static [Self] {
        &Self::ALL[kind as usize * Self::VARIANTS..][..Self::VARIANTS]
    }

    /// The bottom and the top of the crown at a distance from the trunk, if it reaches that far.
    pub fn crown_at(&self, distance: f32) -> Option<[f32; 2]> {
        let (share, half) = (distance / self.crown_radius, (1.0 - self.crown_base) / 2.0);
        let (round, cone) = ((1.0 - share * share).max(0.0).sqrt(), [-1.0, 1.0 - 2.0 * share]);
        let side = |round: f32, cone: f32| 1.0 - half + half * (round + (cone - round) * self.taper);
        (share < 1.0).then(|| [side(-round, cone[0]), side(round, cone[1])])
    }
}

impl Prop {
    /// Its place in [`Form::ALL`].
    pub fn model(&self) -> usize {
        self.kind as usize * Form::VARIANTS + (self.heading * 7.0) as usize % Form::VARIANTS
    }

    /// Its outline.
    pub fn form(&self) -> Form {
        Form::ALL[self.model()]
    }
}
