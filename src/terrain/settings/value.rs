//! Settings as untyped data, before they are validated and when they are saved.

use serde::{Serialize, Serializer};

use super::error::{SettingsError, excerpt, number_text};

/// The largest settings file. It leaves room for an embedded heightmap.
pub const MAX_SETTINGS_BYTES: usize = 128 << 20;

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
            return Err(SettingsError::new("", "the file is larger than the limit of 128 MiB"));
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let invalid = |cause: &str| {
            let cause = super::syntax::common_mistake(text).unwrap_or_else(|| cause.to_owned());
            SettingsError::new("", format!("not valid JSON: {cause}"))
        };
        #[cfg(any(not(target_arch = "wasm32"), feature = "codecs"))]
        return serde_json::from_str(text).map_err(|error| invalid(&error.to_string()));
        #[cfg(all(target_arch = "wasm32", not(feature = "codecs")))]
        Self::from_js(js_sys::JSON::parse(text).map_err(|error| invalid(&super::js::message(error)))?)
    }

    /// Compact JSON, in which every number reads back exactly.
    pub fn to_json(&self) -> String {
        #[cfg(not(target_arch = "wasm32"))]
        return serde_json::to_string(self).unwrap_or_default();
        #[cfg(target_arch = "wasm32")]
        js_sys::JSON::stringify(&self.to_js()).map(String::from).unwrap_or_default()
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

    /// The items of a map's list at `key`, if there is one.
    pub fn items_of(&self, key: &str) -> &[Value] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The value as an error message shows it.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number_text(*number),
            Self::Text(text) => format!("\"{}\"", excerpt(text)),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Map(_) => "an object".to_owned(),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            // So that a file says 7, as JavaScript would, and not 7.0.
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
