//! What settings take from an export's sidecar: the world that was exported, and how to import its heights again.

use super::image::{FirstRow, Image, ImageUnit};
use super::table::Read;
use super::{Settings, SettingsError, Value};

impl Value {
    /// The settings in this, if it is a sidecar.
    pub fn exported_settings(&self) -> Option<&Self> {
        self.get("files").and(self.get("settings"))
    }

    /// The fields of the image that this describes, if it is the sidecar of heights.
    pub fn exported_image(&self) -> Option<Self> {
        self.exported_settings()?;
        let text = |text: &str| Self::Text(text.to_owned());
        let range = ("range", Self::List(vec![self.get("min")?.clone(), self.get("max")?.clone()]));
        let mut fields = match String::read(self.get("format")?).as_str() {
            "png16" => vec![range],
            "r16" => vec![range, ("encoding", text("u16"))],
            "f32" => vec![("unit", text("metres")), ("encoding", text("f32"))],
            "tiff" => Vec::new(),
            _ => return None,
        };
        let copied = ["x", "z", "extent", "firstRow", "byteOrder"];
        fields.extend(copied.into_iter().filter_map(|name| Some((name, self.get(name)?.clone()))));
        Some(Self::Map(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()))
    }
}

impl Image {
    /// Where its sidecar would be, if one could say something that neither the settings nor the file do. A browser logs
    /// each missing file, so this goes by whether an export could have written one of this `head` and `length`.
    pub fn sidecar_src(&self, head: &[u8], length: usize) -> Option<String> {
        let extension = self.file_name().rsplit_once('.')?.1.to_ascii_lowercase();
        let is_open = self.extent == 0.0 || (self.range == [0.0; 2] && self.unit == ImageUnit::Auto);
        let may_be_for_unity = (5..=12).any(|power| length == 2 * ((1_usize << power) + 1).pow(2));
        let helps = match extension.as_str() {
            // A square, in 16-bit grey.
            "png" => is_open && head.get(16..20) == head.get(20..24) && head.get(24..26) == Some(&[16, 0]),
            "r16" | "raw" | "f32" | "r32" => is_open || (may_be_for_unity && self.first_row == FirstRow::Auto),
            _ => false,
        };
        let has_folder = !self.src.starts_with("data:") && !self.src.starts_with("blob:");
        let (path, query) = self.src.split_at(self.src.find(['?', '#']).unwrap_or(self.src.len()));
        (helps && has_folder && self.metadata).then(|| format!("{path}.json{query}"))
    }
}

impl Settings {
    /// These settings, with what they leave open about an image taken from its sidecar. Text that is no sidecar of
    /// heights, such as a server's page for a missing file, changes nothing.
    pub fn with_sidecar(&self, index: usize, text: &str) -> Result<Self, SettingsError> {
        let fields = Value::from_json(text).ok().and_then(|sidecar| sidecar.exported_image()).unwrap_or_default();
        let (image, given) = (&self.images[index], &self.value().items_of("images")[index]);
        let is_open = |name: &str| match name {
            "x" | "z" => image.is_unplaced(),
            "extent" => image.extent == 0.0,
            "range" => image.range == [0.0; 2],
            _ => given.get(name).is_some_and(|choice| String::read(choice) == "auto"),
        };
        let changes = fields.entries().iter().filter(|(name, _)| is_open(name));
        self.updated(&Value::Map(
            changes.map(|(name, value)| (format!("images.{index}.{name}"), value.clone())).collect(),
        ))
    }
}
