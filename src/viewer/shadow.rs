//! The box around the eye that the shadow map covers.

use glam::{DMat3, DVec3, Vec3};

use crate::stream::LodView;

/// Metres from the middle of the box to its ends, along the light.
const HALF_DEPTH: f64 = 160.0;

/// Turns a place relative to the camera into one in the map, from -1 to 1 each way.
#[derive(Clone, Copy, Debug)]
pub struct ShadowBox {
    /// Across the light, upwards and along it, each over the box's half size.
    pub axes: [Vec3; 3],
    /// The camera's place in the map.
    pub offset: Vec3,
    /// The map's width and height in texels.
    pub side: u32,
    /// Metres from the eye by which the baked shadows have taken over.
    pub reach: f32,
}

impl ShadowBox {
    /// The box lies ahead of the camera and moves by whole texels, so that shadows do not crawl.
    pub fn new(view: &LodView, reach: f32, side: u32) -> Self {
        let along = -Vec3::from(view.sun).as_dvec3();
        let across = along.cross(DVec3::Y).normalize_or(DVec3::X);
        let (to_light, half) =
            (DMat3::from_cols(across, across.cross(along), along).transpose(), f64::from(reach) * 0.62);
        let (texel, camera) = (half * 2.0 / f64::from(side), to_light * view.frustum.position);
        let middle = ((camera + to_light * view.frustum.axes.z_axis * half * 0.7) / texel).floor() * texel;
        let size = DVec3::new(half, half, HALF_DEPTH);
        let axes = [0, 1, 2].map(|axis| (to_light.row(axis) / size[axis]).as_vec3());
        Self { axes, offset: ((camera - middle) / size).as_vec3(), side, reach }
    }

    /// Whether it may hold any of a ball, relative to the camera.
    pub fn touches(&self, middle: Vec3, radius: f32) -> bool {
        (0..2).all(|axis| {
            (self.axes[axis].dot(middle) + self.offset[axis]).abs() < 1.0 + radius * self.axes[axis].length()
        })
    }
}
