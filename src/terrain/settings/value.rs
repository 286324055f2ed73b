//! Settings as untyped data, on their way in from JSON or JavaScript and on their way out.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::{SettingsError, excerpt, number_text};

/// The largest settings file. It leaves room for an embedded heightmap.
pub const MAX_SETTINGS_BYTES: usize = 128 << 20;

/// Both lie far above any valid settings. They stop cyclic objects and huge arrays early.
const MAX_DEPTH: u32 = 16;
const MAX_VALUES: u32 = 100_000;

/// A JSON value. Maps keep their order, and numbers may be NaN or infinite until they are validated.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// Any number.
    Number(f64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// An object.
    Map(Vec<(String, Value)>),
}

impl Value {
    /// Parses JSON, with or without a byte-order mark.
    pub fn from_json(text: &str) -> Result<Self, SettingsError> {
        if text.len() > MAX_SETTINGS_BYTES {
            return Err(SettingsError::new("", &["the file is larger than the limit of 128 MiB"]));
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let invalid = |cause: &str| SettingsError::new("", &["not valid JSON: ", cause]);
        #[cfg(any(not(target_arch = "wasm32"), feature = "codecs"))]
        return serde_json::from_str(text).map_err(|error| invalid(&error.to_string()));
        #[cfg(all(target_arch = "wasm32", not(feature = "codecs")))]
        Self::from_js(js_sys::JSON::parse(text).map_err(|error| invalid(&js_message(error)))?)
    }

    /// Compact JSON, in which every number reads back exactly.
    pub fn to_json(&self) -> String {
        #[cfg(not(target_arch = "wasm32"))]
        return serde_json::to_string(self).unwrap_or_default();
        #[cfg(target_arch = "wasm32")]
        js_sys::JSON::stringify(&self.to_js()).map(String::from).unwrap_or_default()
    }

    /// Reads a JavaScript value. A property that is `undefined` counts as left out.
    #[cfg(target_arch = "wasm32")]
    pub fn from_js(value: wasm_bindgen::JsValue) -> Result<Self, SettingsError> {
        Reader { depth: 0, left: &Cell::new(MAX_VALUES), javascript: true }
            .deserialize(serde_wasm_bindgen::Deserializer::from(value))
            .map_err(|error| SettingsError::new("", &[&js_message(error.into())]))
    }

    /// The same data as plain JavaScript objects and arrays.
    #[cfg(target_arch = "wasm32")]
    pub fn to_js(&self) -> wasm_bindgen::JsValue {
        self.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
    }

    /// A map's value for `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// A map's entries. Other values have none.
    pub fn entries(&self) -> &[(String, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    /// A list's items. Other values have none.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The value as an error message shows it.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(flag) => if *flag { "true" } else { "false" }.to_owned(),
            Self::Number(number) => number_text(*number),
            Self::Text(text) => ["\"", &excerpt(text), "\""].concat(),
            Self::List(items) => ["a list of ", &items.len().to_string()].concat(),
            Self::Map(_) => "an object".to_owned(),
        }
    }
}

#[cfg(target_arch = "wasm32")]
fn js_message(error: wasm_bindgen::JsValue) -> String {
    wasm_bindgen::JsCast::unchecked_into::<js_sys::Error>(error).message().into()
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            // So that a file says 7, as JavaScript would, and not 7.0.
            #[cfg(not(target_arch = "wasm32"))]
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                serializer.serialize_i64(*number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader { depth: 0, left: &Cell::new(MAX_VALUES), javascript: false }.deserialize(deserializer)
    }
}

/// Reads one value within the limits on depth and count.
#[derive(Clone, Copy)]
struct Reader<'a> {
    depth: u32,
    left: &'a Cell<u32>,
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code))]
    javascript: bool,
}

impl Reader<'_> {
    /// The value of the entry whose key was just read, or `None` for JavaScript's `undefined`.
    fn entry<'de, A: MapAccess<'de>>(self, map: &mut A) -> Result<Option<Value>, A::Error> {
        #[cfg(target_arch = "wasm32")]
        if self.javascript {
            // serde sees `null` and `undefined` alike, so look at the value itself first.
            #[derive(Deserialize)]
            #[serde(transparent)]
            struct Untouched(#[serde(with = "serde_wasm_bindgen::preserve")] wasm_bindgen::JsValue);

            let Untouched(value) = map.next_value()?;
            if value.is_undefined() {
                return Ok(None);
            }
            // No setting accepts `null`, and validation can then name the field, which serde cannot.
            if value.is_function() {
                return Ok(Some(Value::Null));
            }
            let value = self.deserialize(serde_wasm_bindgen::Deserializer::from(value));
            return value.map(Some).map_err(|error| de::Error::custom(js_message(error.into())));
        }
        map.next_value_seed(self).map(Some)
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth > MAX_DEPTH || self.left.get() == 0 {
            return Err(de::Error::custom("more than 16 levels deep, or more than 100,000 values"));
        }
        self.left.set(self.left.get() - 1);
        deserializer.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain JSON data")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(self)? {
            let key = if let Value::Text(key) = key { key } else { key.describe() };
            if let Some(value) = self.entry(&mut map)? {
                entries.push((key, value));
            }
        }
        Ok(Value::Map(entries))
    }
}
