//! The layout behind `world.stream`.

use wasm_bindgen::prelude::*;

use crate::stream::Layout;
use crate::terrain::products::RequestError;

/// Which meshes cover the ground around a point.
#[wasm_bindgen]
pub struct StreamLayout(Layout);

#[wasm_bindgen]
impl StreamLayout {
    /// See [`Layout::new`].
    #[wasm_bindgen(constructor)]
    pub fn new(distance: f64, size: f64, spacing: f64) -> Result<StreamLayout, RequestError> {
        RequestError::unless(size.fract() == 0.0 && size > 0.0, "size", size, "odd, from 9 to 257")?;
        Layout::new(distance, size as usize, spacing).map(Self)
    }

    /// Eleven numbers for each piece: its level, its seams, the x and z of its corner, and its region.
    pub fn pieces(&self, x: f64, z: f64) -> Result<Vec<f64>, RequestError> {
        let mut numbers = Vec::new();
        for piece in self.0.pieces(x, z)? {
            let region = self.0.region(&piece);
            let [x, z] = region.corner();
            numbers.extend_from_slice(&[piece.key.level.into(), piece.seams.into(), x, z]);
            numbers.extend_from_slice(&region.to_numbers());
        }
        Ok(numbers)
    }

    /// The triangles of a piece with these seams.
    pub fn indices(&self, seams: u8) -> Vec<u32> {
        self.0.indices(seams)
    }
}
