//! The `codecs` module, which is loaded on demand to encode exports and decode heightmaps.

use std::io;

use js_sys::{Array, Float32Array, Float64Array, Promise, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::formats::export::sampler::{Pending, Sampler};
use crate::formats::export::{Options, Plan, Sink, export_from};
use crate::formats::import;
use crate::runtime::web::report_panics;
use crate::terrain::products::{Channels, PropRecord, Region, Samples};
use crate::terrain::{Prop, Reach, Settings};

#[wasm_bindgen]
extern "C" {
    /// What an export needs from JavaScript.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "unknown")]
    pub type ExportHost;

    /// Resolves to an `ArrayBuffer` for each of the channels in `what`, or to buffers of `props` or `rivers`.
    #[wasm_bindgen(method)]
    fn sample(host: &ExportHost, region: Vec<f64>, what: JsValue) -> Promise;

    /// `bytes` is a view of wasm memory, valid only during the call.
    #[wasm_bindgen(method)]
    fn write(host: &ExportHost, name: &str, offset: f64, bytes: &[u8]);

    #[wasm_bindgen(method)]
    fn progress(host: &ExportHost, done: f64);
}

impl ExportHost {
    fn buffers(&self, region: Vec<f64>, what: impl Into<JsValue>) -> Pending<'_, Array> {
        let buffers = JsFuture::from(self.sample(region, what.into()));
        // Whoever rejects has the reason, and reports it.
        Box::pin(async { buffers.await.map(Array::unchecked_from_js).map_err(|_| io::Error::other("stopped").into()) })
    }
}

impl Sampler for ExportHost {
    fn start(&self, region: Region, channels: Channels) -> Pending<'_, Samples> {
        let buffers = self.buffers(region.to_numbers(), channels.0);
        Box::pin(async move {
            let buffers = buffers.await?;
            let take =
                |channel| if channels.has(channel) { Float32Array::new(&buffers.shift()).to_vec() } else { Vec::new() };
            Ok(Channels::ARRAYS.map(take).into())
        })
    }

    fn props(&self, region: Region) -> Pending<'_, Vec<Prop>> {
        Box::pin(async move {
            let mut props = Vec::new();
            for buffer in self.buffers(region.to_numbers(), "props").await? {
                let numbers = Float64Array::new(&buffer).to_vec();
                props
                    .extend(bytemuck::cast_slice::<f64, PropRecord>(&numbers).iter().map(|&record| Prop::from(record)));
            }
            Ok(props)
        })
    }

    fn rivers(&self, square: [f64; 3]) -> Pending<'_, Vec<Reach>> {
        let buffers = self.buffers(square.into(), "rivers");
        Box::pin(async { Ok(Reach::from_numbers(&Float64Array::new(&buffers.await?.get(0)).to_vec())) })
    }
}

impl Sink for ExportHost {
    fn write(&mut self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        ExportHost::write(self, name, offset as f64, bytes);
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes an export to `host`, given settings and options as JSON. Resolves to the first tile's sidecar as JSON.
#[wasm_bindgen(js_name = exportFiles)]
pub async fn export_files(settings: String, options: String, host: ExportHost) -> Result<String, JsError> {
    report_panics();
    let plan = Plan::new(&Options::from_json(&options)?)?;
    if !plan.fits_in_memory() {
        return Err(JsError::new("these tiles are more than one call can hold; export them one at a time with tile"));
    }
    let settings = Settings::from_json(&settings)?;
    let sidecar = export_from(&host, &settings, &plan, &mut host.clone(), &mut |done| host.progress(done)).await?;
    Ok(serde_json::to_string(&sidecar)?)
}

/// Decodes the file of the one image in `settings`, for a world that has `room` for so many more samples. Returns the
/// `ArrayBuffer`s that `WorldBuilder.setRaster` takes.
#[wasm_bindgen(js_name = decodeImage)]
pub fn decode_image(settings: &str, room: usize, file: &Uint8Array) -> Result<Array, JsError> {
    report_panics();
    import::check_file_size(file.length().into())?;
    let raster = import::decode_within(file.to_vec().into(), &Settings::from_json(settings)?.images[0], room)?;
    let header = Uint8Array::from(&postcard::to_allocvec(&raster.header)?[..]).buffer();
    Ok([header].into_iter().chain(raster.arrays.iter().map(|array| Uint32Array::from(&array[..]).buffer())).collect())
}
