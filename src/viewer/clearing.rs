//! The gap in the clouds around a view that has been chosen, which would otherwise be blank wherever it fell in one.
//!
//! The gap stays where it is, so a reader who flies on goes through the clouds.

use crate::sim::Camera;
use crate::terrain::Settings;

/// In metres.
const RADIUS: f64 = 3500.0;

/// Its middle on the map and its radius, which shrinks to 0 for a camera well under the clouds.
pub fn around(camera: &Camera, settings: &Settings) -> [f64; 3] {
    let ([x, y, z], [east, rise, south]) = (camera.position, camera.forward());
    let above = y - f64::from(settings.sea_level + settings.light.cloud_base);
    // Where the line of sight comes down to them, unless that is far off.
    let ahead = above.max(0.0) / (-rise).max(0.5) + RADIUS * 0.25;
    [x + east * ahead, z + south * ahead, (RADIUS + above * if above > 0.0 { 0.25 } else { 4.0 }).max(0.0)]
}
