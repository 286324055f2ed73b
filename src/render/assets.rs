//! Assets on the GPU. Each is asked of the pool when a frame first needs it, or is about to.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::Uint8Array;

use super::Gl;
use super::objects::{Geometry, Sampler, Texture};
use crate::assets::flora::{ATLAS_HEIGHT, ATLAS_WIDTH, Flora, Grown, Model, RANKS, Vertex};
use crate::assets::{CloudNoise, Daylight, GroundDetails, NoiseTexture};
use crate::runtime::{Buffer, Job, JobHandle, JobOptions, Pool, Priority};
use crate::stream::PlacedProp;
use crate::terrain::{Light, Style};
use crate::viewer::{DeviceProfile, RenderFeatures};

/// Of `EXT_texture_filter_anisotropic`.
const MAX_ANISOTROPY: u32 = 0x84fe;
/// As a chunk's urgency, this comes after the coarse ones that a first picture waits for.
const URGENCY: f32 = 0.31;
/// In further levels of the atlas, one impostor would run into the next.
const ATLAS_LEVELS: u32 = 6;

/// What a job gives, as a `T` on the GPU.
struct Asset<J: Job, T> {
    job: RefCell<Option<JobHandle<J::Output>>>,
    made: OnceCell<Result<T, String>>,
}

impl<J: Job, T> Default for Asset<J, T> {
    fn default() -> Self {
        Self { job: RefCell::new(None), made: OnceCell::new() }
    }
}

impl<J: Job, T> Asset<J, T> {
    /// Says whether it is ready, and starts its job if this is the first call.
    fn request(
        &self,
        pool: &Pool,
        job: J,
        priority: Priority,
        upload: impl FnOnce(J::Output) -> T,
    ) -> Result<bool, String> {
        if self.made.get().is_none() {
            let start = || pool.run_with(job, JobOptions { priority, key: URGENCY, ..JobOptions::default() });
            let outcome = self.job.borrow_mut().get_or_insert_with(start).try_take();
            outcome.map(|outcome| self.made.set(outcome.map(upload).map_err(|error| error.to_string())));
        }
        self.made.get().map_or(Ok(false), |made| made.as_ref().map(|_| true).map_err(Clone::clone))
    }

    fn get(&self) -> Option<&T> {
        self.made.get()?.as_ref().ok()
    }
}

/// The models of one world's props, and their texture.
pub struct GpuFlora {
    pub job: Flora,
    asset: Asset<Flora, (Texture, Vec<Option<GpuModel>>)>,
}

pub struct GpuModel {
    pub geometry: Geometry,
    pub ends: [u32; RANKS],
}

impl GpuFlora {
    pub fn model(&self, index: usize) -> Option<&GpuModel> {
        self.asset.get()?.1[index].as_ref()
    }
}

/// The light at one time of day.
pub struct Sky {
    pub daylight: Daylight,
    /// The sun's height and the haze.
    key: [f32; 2],
    table: Texture,
}

/// Those of one context.
pub struct Assets {
    gl: Gl,
    pool: Pool,
    profile: &'static DeviceProfile,
    noise: Asset<NoiseTexture, Texture>,
    details: Asset<GroundDetails, Texture>,
    billows: Asset<CloudNoise, Texture>,
    floras: RefCell<Vec<Weak<GpuFlora>>>,
}

impl Assets {
    pub fn new(gl: &Gl, profile: &'static DeviceProfile, pool: &Pool) -> Self {
        let (noise, details, billows, floras) = Default::default();
        let assets = Self { gl: gl.clone(), pool: pool.clone(), profile, noise, details, billows, floras };
        _ = assets.request(&RenderFeatures::QUICK);
        assets
    }

    /// Says whether those that `features` need are ready, other than the flora, and asks for any that are new.
    pub fn request(&self, features: &RenderFeatures) -> Result<bool, String> {
        let bytes = |buffer: Buffer| Uint8Array::new(&buffer.into_js());
        let mut is_ready = self.noise.request(&self.pool, NoiseTexture, Priority::Highest, |pixels| {
            let texture = Texture::upload(&self.gl, NoiseTexture::SIDE, &bytes(pixels), NoiseTexture::SIDE.ilog2() + 1);
            texture.make_levels(Sampler::Noise);
            self.sharpened(texture, Sampler::Noise)
        })?;
        if features.rich && features.style == Style::Natural {
            is_ready &= self.details.request(&self.pool, GroundDetails, Priority::High, |pixels| {
                let (size, formats) = ([GroundDetails::SIDE, GroundDetails::LAYERS.len()], [Gl::RGBA8, Gl::RGBA]);
                self.sharpened(
                    Texture::upload_layers(&self.gl, Sampler::Details, size, formats, &bytes(pixels)),
                    Sampler::Details,
                )
            })?;
        }
        if features.rich && features.clouds {
            is_ready &= self.billows.request(&self.pool, CloudNoise, Priority::High, |voxels| {
                Texture::upload_layers(
                    &self.gl,
                    Sampler::Billows,
                    [CloudNoise::SIDE; 2],
                    [Gl::R8, Gl::RED],
                    &bytes(voxels),
                )
            })?;
        }
        Ok(is_ready)
    }

    /// Viewers of like worlds share one, for as long as any holds it. It is not asked for yet.
    pub fn flora(&self, job: Flora) -> Rc<GpuFlora> {
        let mut floras = self.floras.borrow_mut();
        floras.retain(|flora| flora.strong_count() > 0);
        floras.iter().filter_map(Weak::upgrade).find(|flora| flora.job == job).unwrap_or_else(|| {
            let flora = Rc::new(GpuFlora { job, asset: Asset::default() });
            floras.push(Rc::downgrade(&flora));
            flora
        })
    }

    pub fn request_flora(&self, flora: &GpuFlora) -> Result<bool, String> {
        flora.asset.request(&self.pool, flora.job, Priority::High, |Grown { atlas, models }| {
            let atlas = Texture::upload(&self.gl, ATLAS_WIDTH, &Uint8Array::new(&atlas.into_js()), ATLAS_LEVELS);
            atlas.make_levels(Sampler::Flora);
            let upload = |Model { vertices, indices, ends }: Model| {
                let geometry = || Geometry::of_rows::<Vertex>(&self.gl, &vertices.as_slice(), &indices.as_slice());
                (ends[0] > 0).then(|| GpuModel { geometry: geometry().with_instances::<PlacedProp>(4), ends })
            };
            (atlas, models.into_iter().map(upload).collect())
        })
    }

    /// `known`, if that is the sky of `light`, or else a new one.
    pub fn sky(&self, light: &Light, known: Option<Rc<Sky>>) -> Rc<Sky> {
        let key = [light.sun_direction()[1], light.haze];
        known.filter(|sky| sky.key == key).unwrap_or_else(|| {
            let daylight = Daylight::new(key[0], key[1]);
            let pixels: Vec<f32> = daylight.table.iter().flat_map(|color| color.to_array()).collect();
            let table = Texture::upload_floats(&self.gl, Daylight::SIZE.map(|side| side as u32), &pixels);
            Rc::new(Sky { daylight, key, table })
        })
    }

    /// Binds all that are ready.
    pub fn bind(&self, features: &RenderFeatures, sky: &Sky, flora: &GpuFlora) {
        let is_trilinear = features.rich || self.profile.quick_trilinear;
        let filter = if is_trilinear { Gl::LINEAR_MIPMAP_LINEAR } else { Gl::LINEAR_MIPMAP_NEAREST };
        let atlas = flora.asset.get().map(|(atlas, _)| atlas);
        for (texture, sampler) in [(self.noise.get(), Sampler::Noise), (atlas, Sampler::Flora)] {
            texture.iter().for_each(|texture| texture.set(sampler, Gl::TEXTURE_MIN_FILTER, filter));
        }
        for (texture, sampler) in [(self.details.get(), Sampler::Details), (self.billows.get(), Sampler::Billows)] {
            texture.iter().for_each(|texture| texture.bind(sampler));
        }
        sky.table.bind(Sampler::Sky);
    }

    /// GPU memory held by the large ones, with their smaller levels.
    pub fn bytes(&self, flora: Option<&GpuFlora>) -> usize {
        let details = self.details.get().map_or(0, |_| GroundDetails::SIDE.pow(2) * GroundDetails::LAYERS.len());
        (details + flora.and_then(|flora| flora.asset.get()).map_or(0, |_| ATLAS_WIDTH * ATLAS_HEIGHT)) * 16 / 3
    }

    fn sharpened(&self, texture: Texture, sampler: Sampler) -> Texture {
        let has_extension =
            || self.gl.get_extension("EXT_texture_filter_anisotropic").is_ok_and(|found| found.is_some());
        if self.profile.anisotropy > 1 && has_extension() {
            texture.set(sampler, MAX_ANISOTROPY, self.profile.anisotropy as u32);
        }
        texture
    }
}
