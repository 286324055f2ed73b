//! A world as the bytes that carry it to a worker: its settings as JSON, then each raster.

use std::sync::Arc;

use super::{Raster, RasterUnit, Settings, World};
use crate::runtime::{JobError, Resource};

impl Resource for World {
    fn to_bytes(&self) -> Vec<u8> {
        let json = self.settings().to_json();
        let mut bytes = Vec::new();
        let mut put = |header: [usize; 3], body: &[u8]| {
            bytes.extend_from_slice(bytemuck::bytes_of(&header.map(|number| number as u32)));
            bytes.extend_from_slice(body);
        };
        put([json.len(), 0, 0], json.as_bytes());
        for raster in self.rasters() {
            let samples = bytemuck::cast_slice(raster.samples());
            put([samples.len(), raster.cols(), usize::from(raster.unit() == RasterUnit::Metres)], samples);
        }
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Result<Self, JobError> {
        const DAMAGED: &str = "the world's bytes are damaged";
        let mut take = || {
            let header: [u32; 3] = bytemuck::pod_read_unaligned(bytes.split_off(..12)?);
            Some((header, bytes.split_off(..header[0] as usize)?))
        };
        let json = take().and_then(|(_, json)| str::from_utf8(json).ok()).ok_or(DAMAGED)?;
        let settings = Settings::from_json(json).map_err(JobError::failed)?;
        let mut rasters = Vec::new();
        while let Some(([_, cols, metres], samples)) = take() {
            let samples: Vec<f32> = bytemuck::pod_collect_to_vec(samples);
            let unit = if metres == 1 { RasterUnit::Metres } else { RasterUnit::Fraction };
            let rows = samples.len().checked_div(cols as usize).ok_or(DAMAGED)?;
            rasters.push(Arc::new(Raster::new(cols as usize, rows, samples, unit).map_err(JobError::failed)?));
        }
        Self::with_rasters(settings, rasters).map_err(JobError::failed)
    }
}
