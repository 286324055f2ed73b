//! The one place where settings are validated: a walk that merges a value over its base and fills in defaults.

use super::error::{SettingsError, child, excerpt, number_text, suggest};
use super::scalars::Color;
use super::table::{Field, Kind, MAX_CURVE_POINTS, Read, Record, point};
use super::value::Value;

pub(super) const MAX_SEED_BYTES: usize = 1024;

/// The canonical, complete form of `given`. Objects merge over `base`; anything else replaces it.
pub(super) fn expand(
    kind: &Kind,
    given: Option<&Value>,
    base: Option<&Value>,
    path: &str,
) -> Result<Value, SettingsError> {
    let refuse = |value: &Value| SettingsError::new(path, &["expected ", &allowed(kind), ", got ", &value.describe()]);
    if let (Kind::Record(record), None | Some(Value::Map(_))) = (kind, given) {
        return expand_record(record, given.unwrap_or(&Value::Null), base.unwrap_or(&Value::Null), path);
    }
    let Some(value) = given.or(base) else { return Ok(default(kind)) };
    match (kind, value) {
        (&Kind::Number { min, max, whole, .. }, &Value::Number(number))
            if (min..=max).contains(&number) && (!whole || number == number.trunc()) =>
        {
            // Adding zero turns -0, which JSON does not keep, into 0.
            Ok(Value::Number(number + 0.0))
        }
        (&Kind::Pair { min, max, ordered, .. }, Value::List(items)) if items.len() == 2 => {
            let pair = expand_items(&super::table::number(0.0, min, max), items, path)?;
            let [first, second] = <[f64; 2]>::read(&pair);
            if ordered && first > second {
                let (first, second) = (number_text(first), number_text(second));
                return Err(SettingsError::new(path, &["expected the lower first, got ", &first, " and ", &second]));
            }
            Ok(pair)
        }
        (Kind::Flag(_), Value::Bool(_)) => Ok(value.clone()),
        (Kind::Choice(names), Value::Text(text)) => Ok(Value::Text(names[find_name(text, names, path)?].to_owned())),
        (&Kind::Text(limit), Value::Text(text)) if text.len() <= limit => Ok(value.clone()),
        (Kind::Color(_), Value::Text(text)) => {
            let digits = Color::parse(text).ok_or_else(|| refuse(value))?.0.map(|byte| [byte >> 4, byte & 15]);
            let mut text = "#".to_owned();
            text.extend(digits.as_flattened().iter().filter_map(|&digit| char::from_digit(digit.into(), 16)));
            Ok(Value::Text(text))
        }
        (Kind::Seed, &Value::Number(number)) if number == f64::from(number as u32) => Ok(Value::Number(number + 0.0)),
        (Kind::Seed, Value::Text(text)) if text.len() <= MAX_SEED_BYTES => {
            Ok(text.parse::<u32>().map_or_else(|_| value.clone(), |number| Value::Number(number.into())))
        }
        (&Kind::List(item, limit), Value::List(items)) if items.len() <= limit => expand_items(item, items, path),
        (&Kind::Curve(limit), Value::List(items)) if items.len() != 1 && items.len() <= MAX_CURVE_POINTS => {
            let curve = expand_items(&point(limit), items, path)?;
            let points = Vec::<[f32; 2]>::read(&curve);
            // Closer inputs would make a slope that overflows.
            match (1..points.len()).find(|&at| points[at][0] - points[at - 1][0] < 1e-6) {
                Some(at) => {
                    let (path, input) = (child(path, &at.to_string()), items[at].items()[0].describe());
                    Err(SettingsError::new(&path, &["expected an input above that of the point before, got ", &input]))
                }
                None => Ok(curve),
            }
        }
        _ => Err(refuse(value)),
    }
}

/// The position of `name` among `names`, in any letter case.
pub(super) fn find_name(name: &str, names: &[&str], path: &str) -> Result<usize, SettingsError> {
    names
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name))
        .ok_or_else(|| SettingsError::new(path, &["unknown name \"", &excerpt(name), "\". ", &suggest(name, names)]))
}

fn expand_record(record: &Record, given: &Value, base: &Value, path: &str) -> Result<Value, SettingsError> {
    let keys: Vec<String> = record.fields.iter().map(Field::key).collect();
    let mut names: Vec<&str> = keys.iter().map(String::as_str).collect();
    if path.is_empty() {
        names.extend(["preset", "$schema"]);
    }
    let mut seen = 0_u64;
    for (key, _) in given.entries() {
        let refuse = |parts: &[&str]| SettingsError::new(&child(path, &excerpt(key)), parts);
        let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(key)) else {
            return Err(refuse(&["unknown setting. ", &suggest(key, &names)]));
        };
        if seen & (1 << index) != 0 {
            return Err(refuse(&["given twice"]));
        }
        seen |= 1 << index;
    }
    let mut entries = Vec::new();
    for (field, key) in record.fields.iter().zip(keys) {
        let value = expand(field.kind, given.get(&key), base.get(&key), &child(path, &key))?;
        entries.push((key, value));
    }
    Ok(Value::Map(entries))
}

fn expand_items(kind: &Kind, items: &[Value], path: &str) -> Result<Value, SettingsError> {
    let mut expanded = Vec::new();
    for (index, item) in items.iter().enumerate() {
        expanded.push(expand(kind, Some(item), None, &child(path, &index.to_string()))?);
    }
    Ok(Value::List(expanded))
}

fn default(kind: &Kind) -> Value {
    match *kind {
        Kind::Number { default, .. } => Value::Number(default),
        Kind::Pair { default, .. } => Value::List(default.map(Value::Number).into()),
        Kind::Flag(flag) => Value::Bool(flag),
        Kind::Choice(names) => Value::Text(names[0].to_owned()),
        Kind::Text(_) => Value::Text(String::new()),
        Kind::Color(color) => Value::Text(color.to_owned()),
        Kind::Seed => Value::Number(1.0),
        Kind::Record(_) | Kind::List(..) | Kind::Curve(_) => Value::List(Vec::new()),
    }
}

fn allowed(kind: &Kind) -> String {
    let between = |what: &str, min, max| [what, " from ", &number_text(min), " to ", &number_text(max)].concat();
    match *kind {
        Kind::Number { min, max, whole, .. } => between(if whole { "a whole number" } else { "a number" }, min, max),
        Kind::Pair { min, max, .. } => between("a list of two numbers", min, max),
        Kind::Flag(_) => "true or false".to_owned(),
        Kind::Choice(names) => ["one of ", &names.join(", ")].concat(),
        Kind::Text(limit) => ["text of at most ", &limit.to_string(), " bytes"].concat(),
        Kind::Color(_) => "a colour such as \"#6b8e4e\"".to_owned(),
        Kind::Seed => "a whole number from 0 to 4294967295, or text of at most 1024 bytes".to_owned(),
        Kind::Record(_) => "an object".to_owned(),
        Kind::List(_, limit) => ["a list of at most ", &limit.to_string()].concat(),
        Kind::Curve(_) => "a list of 2 to 32 [input, output] points, or an empty one".to_owned(),
    }
}
