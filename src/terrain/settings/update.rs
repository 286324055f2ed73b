//! Changes to settings: by dotted paths, or by laying one object over another.

use super::error::{SettingsError, excerpt};
use super::value::Value;

/// No field lies deeper, and a longer path would only build a deep value to be refused.
const MAX_STEPS: usize = 8;

/// Settings with all of these were saved fully expanded, and leave nothing for a preset to fill in.
const SAVED_FIELDS: [&str; 5] = ["version", "layers", "materials", "light", "water"];

impl Value {
    /// Lays settings over these, before either is validated. Objects merge, and anything else replaces.
    ///
    /// A `preset` that is laid over saved settings keeps only their seed.
    pub fn overlay(&mut self, over: &Self) {
        let migrated = self.migrated();
        if !std::ptr::eq(&*migrated, self) {
            *self = migrated.into_owned();
        }
        let over = &*over.migrated();
        let starts_again = over.get("preset").is_some() && SAVED_FIELDS.iter().all(|field| self.get(field).is_some());
        // Anything but an object is left for validation to refuse.
        let Self::Map(entries) = self else { return };
        if starts_again {
            entries.retain(|(name, _)| name.eq_ignore_ascii_case("seed"));
        }
        merge(self, over);
    }

    /// Expanded settings without those that change only the light and the look of the water. Two worlds have the same
    /// ground if these are equal.
    pub fn ground(&self) -> Self {
        Self::Map(self.ground_parts().map(|(name, value)| (name.to_owned(), value.clone())).collect())
    }

    pub(crate) fn ground_parts(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries().iter().filter_map(|(name, value)| match name.as_str() {
            "light" => None,
            "water" => Some(("water", value.get("enabled")?)),
            name => Some((name, value)),
        })
    }
}

/// Writes `change` at `path` within `root`. Objects merge, and the index just past a list's end appends.
pub(super) fn apply(root: &mut Value, path: &str, change: &Value) -> Result<(), SettingsError> {
    let refuse = |message: &str| SettingsError::new(&excerpt(path), message);
    let mut target = root;
    for (depth, step) in path.split('.').enumerate() {
        if depth == MAX_STEPS {
            return Err(refuse("no setting lies so deep"));
        }
        target = match target {
            Value::List(items) => {
                let Some(index) = step.parse::<u32>().ok().map(|index| index as usize).filter(|&at| at <= items.len())
                else {
                    let (end, step) = (items.len(), excerpt(step));
                    return Err(refuse(&format!("expected a position from 0 to {end}, got \"{step}\"")));
                };
                if index == items.len() {
                    items.push(Value::Null);
                }
                &mut items[index]
            }
            _ => field(target, step),
        };
    }
    merge(target, change);
    Ok(())
}

/// The entry of `target` called `key`. It is made if need be, and validation judges it later.
fn field<'a>(target: &'a mut Value, key: &str) -> &'a mut Value {
    if !matches!(target, Value::Map(_)) {
        *target = Value::Map(Vec::new());
    }
    let Value::Map(entries) = target else { unreachable!() };
    let index = entries.iter().position(|(name, _)| name.eq_ignore_ascii_case(key)).unwrap_or_else(|| {
        entries.push((key.to_owned(), Value::Null));
        entries.len() - 1
    });
    &mut entries[index].1
}

fn merge(target: &mut Value, change: &Value) {
    match (&*target, change) {
        (Value::Map(_), Value::Map(entries)) if entries.len() <= super::MAX_CHANGES => {
            entries.iter().for_each(|(key, value)| merge(field(target, key), value));
        }
        _ => *target = change.clone(),
    }
}
