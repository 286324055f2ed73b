//! Reads a [`Value`] through serde, within limits on its size.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::value::Value;

/// Both lie far above any valid settings. They stop cyclic objects and huge arrays early.
const MAX_DEPTH: u32 = 16;
const MAX_VALUES: u32 = 100_000;

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, false)
    }
}

/// Reads a whole value. From `javascript`, a property that is `undefined` counts as left out.
pub(super) fn read<'de, D: Deserializer<'de>>(deserializer: D, javascript: bool) -> Result<Value, D::Error> {
    Reader { depth: 0, left: &Cell::new(MAX_VALUES), javascript }.deserialize(deserializer)
}

/// Reads one value within the limits on depth and count.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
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
            return super::js::entry(self, map);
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
