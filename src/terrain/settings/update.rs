//! Changes to settings, named by dotted paths.

use super::error::{SettingsError, excerpt};
use super::value::Value;

/// No field lies deeper, and a longer path would only build a deep value to be refused.
const MAX_STEPS: usize = 8;

/// Writes `change` at `path` within `root`. Objects merge, and the index just past a list's end appends.
pub(super) fn apply(root: &mut Value, path: &str, change: &Value) -> Result<(), SettingsError> {
    let refuse = |parts: &[&str]| SettingsError::new(&excerpt(path), parts);
    let mut target = root;
    for (depth, step) in path.split('.').enumerate() {
        if depth == MAX_STEPS {
            return Err(refuse(&["no setting lies so deep"]));
        }
        target = match target {
            Value::List(items) => {
                let Some(index) = step.parse::<u32>().ok().map(|index| index as usize).filter(|&at| at <= items.len())
                else {
                    let (end, step) = (items.len().to_string(), excerpt(step));
                    return Err(refuse(&["expected a position from 0 to ", &end, ", got \"", &step, "\""]));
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
