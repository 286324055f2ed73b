//! Views and figures, to and from JavaScript's values.

use crate::sim::{Camera, Figure, FigureKind, View, check_range};
use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn text_of(value: &JsValue) -> String;

    /// JavaScript's parser spares the download Rust's.
    #[wasm_bindgen(js_name = Number)]
    fn parse_number(text: &str) -> f64;
}

pub(super) fn object(fields: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        // Setting a field of a new plain object cannot fail.
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// Undefined if `owner` is no object.
pub(super) fn field(owner: &JsValue, name: &str) -> JsValue {
    Reflect::get(owner, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// A field that holds a number, or the text of one as an attribute does.
fn read_number(value: &JsValue, name: &str) -> Result<Option<f64>, String> {
    if value.is_undefined() || value.is_null() {
        return Ok(None);
    }
    let parsed = || value.as_string().filter(|text| !text.trim_ascii().is_empty()).map(|text| parse_number(&text));
    let number = value.as_f64().or_else(parsed).filter(|number| !number.is_nan());
    number.map(Some).ok_or_else(|| [name, " must be a number, not \"", &text_of(value), "\""].concat())
}

pub(super) fn optional_number(owner: &JsValue, name: &str, low: f64, high: f64) -> Result<Option<f64>, String> {
    read_number(&field(owner, name), name)?.map(|value| check_range(name, value, low, high)).transpose()
}

pub(super) fn number(owner: &JsValue, name: &str, low: f64, high: f64) -> Result<f64, String> {
    optional_number(owner, name, low, high)?.ok_or_else(|| [name, " is missing"].concat())
}

/// Reads the text of the `view` attribute, or an object with some of its fields.
pub(super) fn view_from(value: &JsValue) -> Result<View, String> {
    let misshapen = || {
        ["view must be \"x z [height] [heading] [pitch]\" or such an object, not \"", &text_of(value), "\""].concat()
    };
    let (mut values, mut given) = ([None; 6], Vec::new());
    if let Some(text) = value.as_string() {
        values = View::DEFAULTS;
        for word in text.as_bytes().split(|&byte| byte <= b' ' || byte == b',').filter(|word| !word.is_empty()) {
            given.push((given.len(), JsValue::from_str(str::from_utf8(word).unwrap_or_default())));
        }
        if !(2..=5).contains(&given.len()) {
            return Err(misshapen());
        }
    } else {
        for key in Object::keys(value.dyn_ref::<Object>().ok_or_else(misshapen)?).iter() {
            let name = text_of(&key);
            let Some(index) = View::FIELDS.iter().position(|(known, ..)| *known == name) else {
                return Err(["view has no field \"", &name, "\"; it has x, z, height, y, heading and pitch"].concat());
            };
            given.push((index, field(value, &name)));
        }
    }
    for (index, value) in given {
        values[index] = read_number(&value, &["view.", View::FIELDS[index].0].concat())?;
    }
    View::new(values)
}

pub(super) fn view_to_js((Camera { position: [x, y, z], heading, pitch }, height): (Camera, f64)) -> Object {
    let values = [x, z, height, heading, pitch, y];
    object(&std::array::from_fn::<_, 6, _>(|index| (View::FIELDS[index].0, values[index].into())))
}

pub(super) fn figures_from(numbers: &[f64]) -> Vec<(u64, Figure)> {
    let figure = |&[name, kind, x, y, z, heading, color]: &[f64; 7]| {
        let kind = [FigureKind::Traveller, FigureKind::Flag, FigureKind::Visitor][(kind as usize).min(2)];
        let [_, red, green, blue] = (color as u32).to_be_bytes();
        (name as u64, Figure { kind, position: [x, y, z], heading: heading as f32, color: [red, green, blue] })
    };
    numbers.as_chunks().0.iter().map(figure).collect()
}
