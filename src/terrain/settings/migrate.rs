//! Brings settings of an earlier version up to date, so that they give the same bits as they did.

use std::borrow::Cow;

use super::{VERSION, Value};

/// What version 1 did with an image that did not say otherwise.
fn image_defaults_of_version_1() -> [(&'static str, Value); 4] {
    [
        ("extent", Value::Number(4096.0)),
        ("metadata", Value::Bool(false)),
        ("voids", Value::Text("terrain".to_owned())),
        ("join", Value::Bool(false)),
    ]
}

impl Value {
    /// Settings that are not yet validated, in the newest version. A sidecar stands for its settings.
    pub(crate) fn migrated(&self) -> Cow<'_, Self> {
        let given = self.exported_settings().unwrap_or(self);
        if given.get("version") != Some(&Self::Number(1.0)) {
            return Cow::Borrowed(given);
        }
        let mut entries = given.entries().to_vec();
        for (name, value) in &mut entries {
            match value {
                Self::List(images) if name.eq_ignore_ascii_case("images") => {
                    images.iter_mut().for_each(|image| image.fill_in(image_defaults_of_version_1()));
                }
                _ if name.eq_ignore_ascii_case("version") => *value = Self::Number(VERSION.into()),
                _ => {}
            }
        }
        let mut migrated = Self::Map(entries);
        // Its preset may have rivers now, but they would cut into the layers that it names.
        if given.get("layers").is_some() {
            migrated.fill_in([("rivers", Self::Map(vec![("spacing".to_owned(), Self::Number(0.0))]))]);
        }
        Cow::Owned(migrated)
    }

    fn fill_in(&mut self, defaults: impl IntoIterator<Item = (&'static str, Self)>) {
        for (name, value) in defaults {
            if let (true, Self::Map(entries)) = (self.get(name).is_none(), &mut *self) {
                entries.push((name.to_owned(), value));
            }
        }
    }
}
