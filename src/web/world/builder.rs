//! Valid settings on their way to being a world, while JavaScript fetches their images.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::WorldCore;
use crate::runtime::Pool;
use crate::terrain::{MAX_RASTER_PIXELS, Raster, Settings, SettingsError, Value, World};
use crate::web::page;

/// Settings, and those of their images that have been decoded.
#[wasm_bindgen]
pub struct WorldBuilder {
    settings: Settings,
    rasters: Vec<Option<Arc<Raster>>>,
    pool: Pool,
}

/// An `Error` with the `code` that the element's error event reports, and the field's `path`.
fn refusal(error: SettingsError) -> JsValue {
    let fields = [("name", "SettingsError".into()), ("code", "settings".into()), ("path", (&error.path).into())];
    js_sys::Object::assign(&js_sys::Error::new(&error.to_string()), &page::object(&fields)).into()
}

fn read(given: JsValue) -> Result<Value, JsValue> {
    given.as_string().map_or_else(|| Value::from_js(given), |json| Value::from_json(&json)).map_err(refusal)
}

fn validate(value: &Value) -> Result<Settings, JsValue> {
    Settings::from_value(value).map_err(refusal)
}

fn updated(settings: &Settings, updates: Vec<JsValue>) -> Result<Settings, JsValue> {
    let updates: Result<Vec<_>, _> = updates.into_iter().map(Value::from_js).collect();
    updates.and_then(|updates| settings.updated_in_turn(&updates)).map_err(refusal)
}

/// Validates an object or JSON text, applies `updates` in turn, and spells out every setting.
#[wasm_bindgen(js_name = expandSettings)]
pub fn expand_settings(given: JsValue, updates: Vec<JsValue>) -> Result<JsValue, JsValue> {
    Ok(updated(&validate(&read(given)?)?, updates)?.value().to_js())
}

/// Parses JSON text, and throws as for any other fault in settings.
#[wasm_bindgen(js_name = parseSettings)]
pub fn parse_settings(text: &str) -> Result<JsValue, JsValue> {
    Ok(Value::from_json(text).map_err(refusal)?.to_js())
}

/// The fields of the image that a sidecar describes, or `undefined` for any other JSON.
#[wasm_bindgen(js_name = exportedImage)]
pub fn exported_image(text: &str) -> JsValue {
    Value::from_json(text).ok().and_then(|sidecar| sidecar.exported_image()).map(|image| image.to_js()).into()
}

#[wasm_bindgen]
impl WorldBuilder {
    /// Validates objects or JSON texts, each laid over those before it. An `inline` world has no use for the page's
    /// pool, and leaves it alone.
    #[wasm_bindgen(constructor)]
    pub fn new(sources: js_sys::Array, inline: bool) -> Result<WorldBuilder, JsValue> {
        let mut value = read(sources.get(0))?;
        for at in 1..sources.length() {
            value.overlay(&read(sources.get(at))?);
        }
        let settings = validate(&value)?;
        let pool = if inline { page::inline_pool() } else { page::pool() };
        Ok(Self { rasters: vec![None; settings.images.len()], settings, pool })
    }

    /// Takes from another world the images that need no new decoding.
    #[wasm_bindgen(js_name = borrowImages)]
    pub fn borrow_images(&mut self, lender: &WorldCore) {
        let world = lender.world();
        for (image, raster) in self.settings.images.iter().zip(&mut self.rasters) {
            if let Some(at) = world.settings().images.iter().position(|own| own.decodes_like(image)) {
                *raster = Some(world.rasters()[at].clone());
            }
        }
    }

    /// The positions of the images that have yet to be decoded.
    #[wasm_bindgen(js_name = missingImages)]
    pub fn missing_images(&self) -> Vec<usize> {
        (0..self.rasters.len()).filter(|&index| self.rasters[index].is_none()).collect()
    }

    /// An image's settings.
    pub fn image(&self, index: usize) -> JsValue {
        self.settings.value().items_of("images")[index].to_js()
    }

    /// Where to look for an image's sidecar, if one could help, given how its file begins and how long it is.
    #[wasm_bindgen(js_name = sidecarSrc)]
    pub fn sidecar_src(&self, index: usize, head: &[u8], length: usize) -> Option<String> {
        self.settings.images[index].sidecar_src(head, length)
    }

    /// Completes an image's settings from what was found there.
    #[wasm_bindgen(js_name = setSidecar)]
    pub fn set_sidecar(&mut self, index: usize, text: &str) -> Result<(), JsValue> {
        self.settings = self.settings.with_sidecar(index, text).map_err(refusal)?;
        Ok(())
    }

    /// How many more samples the world's images may have.
    pub fn room(&self) -> usize {
        MAX_RASTER_PIXELS.saturating_sub(self.pixels())
    }

    fn pixels(&self) -> usize {
        self.rasters.iter().flatten().map(|raster| raster.samples().len()).sum()
    }

    /// Takes what `decodeImage` returned.
    #[wasm_bindgen(js_name = setRaster)]
    pub fn set_raster(
        &mut self,
        index: usize,
        header: &[u8],
        samples: Vec<u32>,
        overviews: Vec<u32>,
        distances: Vec<u32>,
    ) {
        let header = postcard::from_bytes(header).ok();
        let arrays = [samples, overviews, distances].map(Arc::new);
        self.rasters[index] = header.map(|header| Arc::new(Raster { header, arrays }));
    }

    /// The world, once no image is missing.
    pub fn finish(&self) -> Result<WorldCore, JsValue> {
        // An image that is used twice is not decoded again now, but would be when the settings are next opened.
        if self.pixels() > MAX_RASTER_PIXELS {
            let message = format!("together they pass the limit of {0} x {0} in all", MAX_RASTER_PIXELS.isqrt());
            return Err(refusal(SettingsError::new("images", message)));
        }
        let rasters = self.rasters.iter().flatten().cloned().collect();
        let world = World::with_rasters(self.settings.clone(), rasters).map_err(refusal)?;
        Ok(WorldCore { shared: self.pool.share(Arc::new(world)), pool: self.pool.clone() })
    }
}

#[wasm_bindgen]
impl WorldCore {
    /// These settings with each of `updates` in turn, keeping the images that need no new decoding.
    pub fn updated(&self, updates: Vec<JsValue>) -> Result<WorldBuilder, JsValue> {
        let settings = updated(self.world().settings(), updates)?;
        let mut builder =
            WorldBuilder { rasters: vec![None; settings.images.len()], settings, pool: self.pool.clone() };
        builder.borrow_images(self);
        Ok(builder)
    }
}
