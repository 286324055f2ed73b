//! Bakes the shadows of props into a chunk, and the sky that their crowns hide.

use super::layout::TEXELS;
use crate::terrain::{Prop, PropKind};

/// The longest shadow that a prop casts, in metres. Props this far outside a chunk may darken it.
pub const REACH: f32 = 40.0;

/// The second picture of a chunk, and the ground under it.
pub struct Shading<'a> {
    pub light: &'a mut [[u8; 4]],
    pub heights: &'a [f32],
    pub sun: [f32; 3],
    /// Metres between texels.
    pub pitch: f32,
}

impl Shading<'_> {
    /// `foot` is in texels from the north-west corner.
    pub fn add(&mut self, prop: &Prop, foot: [f32; 2]) {
        self.cast_shadow(prop, foot);
        self.hide_sky(prop, foot);
    }

    fn cast_shadow(&mut self, prop: &Prop, foot: [f32; 2]) {
        let (form, shade) = (prop.form(), if prop.kind == PropKind::Palm { 0.7 } else { 0.94 });
        // Under a low sun a shadow is cut short, so that it stays within the reach.
        let length = (prop.scale * 0.85 / self.sun[1].max(0.01)).min(REACH - prop.scale * 0.4).max(0.0);
        let cast = [self.sun[0], self.sun[2]].map(|toward| -toward * length / self.pitch);
        let (girth, start) = ((form.crown_radius * 0.8 * prop.scale).min(12.0) / self.pitch, form.crown_base * 1.15);
        let span =
            |axis: usize| texels(foot[axis] + cast[axis].min(0.0), foot[axis] + cast[axis].max(0.0), girth + 1.0);
        let inverse = 1.0 / (cast[0] * cast[0] + cast[1] * cast[1] + 1e-3);
        for row in span(1) {
            for column in span(0) {
                let (east, south) = (column as f32 - foot[0], row as f32 - foot[1]);
                let along = ((east * cast[0] + south * cast[1]) * inverse).clamp(start, 1.0);
                let (off_east, off_south) = (east - cast[0] * along, south - cast[1] * along);
                // How far up the prop the ray to the sun passes. Rising ground shortens a shadow.
                let up = along + (self.heights[row * TEXELS + column] - prop.y) / prop.scale;
                let radius =
                    girth * (1.0 - unit(up) * (0.25 + form.taper * 0.6) + form.taper * 0.25) * unit(6.0 - up * 4.5);
                let inside = radius.min(girth) + 0.5 - (off_east * off_east + off_south * off_south).sqrt();
                let sun = &mut self.light[row * TEXELS + column][2];
                // Props thinner than a texel cover only part of it.
                *sun = (*sun).min((255.0 - 255.0 * shade * unit(inside) * unit(radius * 1.5)) as u8);
            }
        }
    }

    /// Each takes its share, so the floor of a forest is darker than the ground under a lone tree.
    fn hide_sky(&mut self, prop: &Prop, foot: [f32; 2]) {
        let (form, is_tree) = (prop.form(), prop.form().trunk_radius > 0.0);
        let radius = (prop.scale * (form.crown_radius + 0.3)).min(16.0) / self.pitch;
        let depth = if is_tree { 44.0 } else { 130.0 } * unit(radius);
        for row in texels(foot[1], foot[1], radius + 0.5) {
            for column in texels(foot[0], foot[0], radius + 0.5) {
                let (east, south) = (column as f32 - foot[0], row as f32 - foot[1]);
                let under = unit(1.0 - (east * east + south * south) / ((radius + 0.5) * (radius + 0.5)));
                let sky = &mut self.light[row * TEXELS + column][3];
                *sky = sky.saturating_sub((depth * under) as u8).max(90);
            }
        }
    }
}

/// The texels along one axis from `from` to `to`, and `margin` beyond.
fn texels(from: f32, to: f32, margin: f32) -> std::ops::Range<usize> {
    (from - margin) as usize..((to + margin + 1.0) as usize).min(TEXELS)
}

#[inline(always)]
fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}
