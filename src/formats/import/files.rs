//! Worlds on disk: a settings file and the heightmaps that it names.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{MAX_IMAGE_BYTES, about_image, decode};
use crate::formats::{Error, require};
use crate::terrain::{MAX_SETTINGS_BYTES, Settings, Value, World};

/// Reads a settings file, not yet validated, so that a caller can still override parts of it.
pub fn read_settings(path: &Path) -> Result<Value, Error> {
    let text = String::from_utf8(read(path, MAX_SETTINGS_BYTES)?)
        .map_err(|error| Error::Invalid(format!("the file is not UTF-8 ({error}); save it as UTF-8")))?;
    Ok(Value::from_json(&text)?)
}

/// Makes a world, reading its images from `data:` URLs or from paths relative to `folder`.
pub fn load_world(settings: Settings, folder: &Path) -> Result<World, Error> {
    let rasters = settings.images.iter().enumerate().map(|(index, image)| {
        let raster = fetch(&image.src, folder).and_then(|bytes| decode(&bytes, image));
        raster.map(Arc::new).map_err(|error| about_image(index, &image.src, error))
    });
    let rasters = rasters.collect::<Result<_, _>>()?;
    Ok(World::with_rasters(settings, rasters)?)
}

fn fetch(src: &str, folder: &Path) -> Result<Vec<u8>, Error> {
    if src.starts_with("data:") {
        let (_, text) = src.split_once(";base64,").ok_or(Error::Invalid("a data: URL must be base64".to_owned()))?;
        return STANDARD.decode(text).map_err(|error| Error::Invalid(format!("the base64 is damaged ({error})")));
    }
    require!(
        !src.contains("://") && !src.starts_with("blob:"),
        "only a page loads URLs; save the file beside the settings and name it by its path"
    );
    // Settings written on Windows may use either separator.
    read(&folder.join(src.replace('\\', "/")), MAX_IMAGE_BYTES)
}

/// The limit is checked on the file's size first, and again while reading, for pipes.
fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size <= limit as u64 {
        bytes.reserve(size as usize);
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    }
    require!(size.max(bytes.len() as u64) <= limit as u64, "the file is larger than the limit of {} MiB", limit >> 20);
    Ok(bytes)
}
