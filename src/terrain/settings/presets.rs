//! The bases that settings are merged over.

use super::error::SettingsError;
use super::expand::expand;
use super::table::{Kind, choice_index};
use super::value::Value;

/// The names of the presets. The first is the default.
pub const PRESETS: [&str; 6] = ["alpine", "islands", "canyon", "dunes", "fjords", "classic"];

/// The text of a JSON file, less the white space that would only lengthen the download.
macro_rules! minified {
    ($path:literal) => {{
        const FILE: &[u8] = include_bytes!($path);
        const KEPT: [u8; minify::<0>(FILE).1] = minify(FILE).0;
        const TEXT: &str = match str::from_utf8(&KEPT) {
            Ok(text) => text,
            Err(_) => panic!("a preset is not UTF-8"),
        };
        TEXT
    }};
}

/// The first `N` bytes of `json` that matter, and how many do. Its strings must hold no escaped quotation marks.
const fn minify<const N: usize>(json: &[u8]) -> ([u8; N], usize) {
    let (mut kept, mut len, mut at, mut in_string) = ([0; N], 0, 0, false);
    while at < json.len() {
        in_string ^= json[at] == b'"';
        if in_string || !json[at].is_ascii_whitespace() {
            if len < N {
                kept[len] = json[at];
            }
            len += 1;
        }
        at += 1;
    }
    (kept, len)
}

const FILES: [&str; 6] = [
    minified!("../../../presets/alpine.json"),
    minified!("../../../presets/islands.json"),
    minified!("../../../presets/canyon.json"),
    minified!("../../../presets/dunes.json"),
    minified!("../../../presets/fjords.json"),
    minified!("../../../presets/classic.json"),
];

/// What settings with layers of their own start from: materials, and nothing that changes a height.
const PLAIN: &str = minified!("plain.json");

/// The base that `given` names or implies.
pub(super) fn base_of(given: &Value) -> Result<Value, SettingsError> {
    let preset = given.get("preset");
    if preset.is_none() && given.get("layers").is_some() {
        return Value::from_json(PLAIN);
    }
    let name = expand(&Kind::Choice(&PRESETS), preset, None, "preset")?;
    Value::from_json(FILES[choice_index(&PRESETS, &name)])
}
