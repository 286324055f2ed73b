//! The JSON Schema and the TypeScript types of the settings, written from their tables.

use super::expand::{MAX_SEED_BYTES, expand};
use super::table::{Kind, MAX_CURVE_POINTS, Record, number, point};
use super::{Fields, PRESETS, Value};

const PRESET_DOC: &str = "The base that the other settings are merged over: objects merge and lists replace.";

/// The JSON Schema (draft 7) of a settings file, with each field's description, range and default.
pub fn json_schema() -> String {
    let mut root = vec![
        entry("$schema", text("http://json-schema.org/draft-07/schema#")),
        entry("description", text("The settings of an endless-terrain world.")),
    ];
    root.extend(schema(&Fields::KIND));
    for (key, value) in &mut root {
        match (key.as_str(), value) {
            ("title", title) => *title = text("WorldSettings"),
            ("properties", Value::Map(properties)) => {
                properties.insert(1, entry("preset", described(PRESET_DOC, &Kind::Choice(&PRESETS))));
                properties.push(entry("$schema", described("Where editors find this schema.", &Kind::Text(2048))));
            }
            _ => {}
        }
    }
    serde_json::to_string_pretty(&Value::Map(root)).unwrap_or_default() + "\n"
}

fn entry(key: &str, value: Value) -> (String, Value) {
    (key.to_owned(), value)
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn described(doc: &str, kind: &Kind) -> Value {
    let mut entries = vec![entry("description", text(doc.trim()))];
    entries.extend(schema(kind));
    if !matches!(kind, Kind::Record(_)) {
        entries.extend(expand(kind, None, None, "").ok().map(|default| entry("default", default)));
    }
    Value::Map(entries)
}

fn schema(kind: &Kind) -> Vec<(String, Value)> {
    let of_type = |name: &str| entry("type", text(name));
    let bound = |key: &str, bound: f64| entry(key, Value::Number(bound));
    let list = |item: &Kind, min: usize, max: usize| {
        let items = entry("items", Value::Map(schema(item)));
        vec![of_type("array"), items, bound("minItems", min as f64), bound("maxItems", max as f64)]
    };
    match *kind {
        Kind::Number { min, max, whole, .. } => {
            vec![of_type(if whole { "integer" } else { "number" }), bound("minimum", min), bound("maximum", max)]
        }
        Kind::Pair { min, max, .. } => list(&number(0.0, min, max), 2, 2),
        Kind::Flag(_) => vec![of_type("boolean")],
        Kind::Choice(names) => {
            vec![of_type("string"), entry("enum", Value::List(names.iter().map(|name| text(name)).collect()))]
        }
        Kind::Text(limit) => vec![of_type("string"), bound("maxLength", limit as f64)],
        Kind::Color(_) => vec![of_type("string"), entry("pattern", text("^#([0-9a-fA-F]{3}){1,2}$"))],
        Kind::Seed => vec![
            entry("type", Value::List(vec![text("integer"), text("string")])),
            bound("minimum", 0.0),
            bound("maximum", u32::MAX.into()),
            bound("maxLength", MAX_SEED_BYTES as f64),
        ],
        Kind::Record(record) => {
            let properties = record.fields.iter().map(|field| (field.key(), described(field.doc, field.kind)));
            vec![
                entry("title", text(record.name)),
                of_type("object"),
                entry("additionalProperties", Value::Bool(false)),
                entry("properties", Value::Map(properties.collect())),
            ]
        }
        Kind::List(item, limit) => list(item, 0, limit),
        Kind::Curve(limit) => list(&point(limit), 0, MAX_CURVE_POINTS),
    }
}

/// TypeScript declarations: `WorldSettings` is what a user writes, and `ExpandedSettings` what comes back.
pub fn typescript() -> String {
    let mut interfaces = Vec::new();
    type_name(&Fields::KIND, &mut interfaces);
    let presets = type_name(&Kind::Choice(&PRESETS), &mut interfaces);
    let interfaces = interfaces.join("\n");
    format!(
        "{interfaces}
export type PresetName = {presets};

/** `T` with every field optional, at any depth. */
export type Optional<T> = T extends readonly [number, number]
  ? readonly number[]
  : T extends readonly (infer Item)[]
    ? readonly Optional<Item>[]
    : T extends object
      ? {{ [Key in keyof T]?: Optional<T[Key]> | undefined }}
      : T;

/** The settings of a world. Every field has a default. */
export interface WorldSettings extends Optional<ExpandedSettings> {{
  /** {PRESET_DOC} */
  preset?: PresetName | undefined;
  $schema?: string | undefined;
}}
"
    )
}

/// The type of a setting. Any interface that it needs is added to `interfaces`, once.
fn type_name(kind: &Kind, interfaces: &mut Vec<String>) -> String {
    match *kind {
        Kind::Number { .. } => "number".to_owned(),
        Kind::Pair { .. } => "[number, number]".to_owned(),
        Kind::Flag(_) => "boolean".to_owned(),
        Kind::Choice(names) => names.iter().map(|name| format!("'{name}'")).collect::<Vec<_>>().join(" | "),
        Kind::Text(_) | Kind::Color(_) => "string".to_owned(),
        Kind::Seed => "number | string".to_owned(),
        Kind::Record(record) => declare(record, interfaces),
        Kind::List(item, _) => type_name(item, interfaces) + "[]",
        Kind::Curve(_) => "[number, number][]".to_owned(),
    }
}

fn declare(record: &Record, interfaces: &mut Vec<String>) -> String {
    let name = format!("{}Settings", if record.name == "Fields" { "Expanded" } else { record.name });
    let fields = record.fields.iter().map(|field| {
        format!("  /** {} */\n  {}: {};\n", field.doc.trim(), field.key(), type_name(field.kind, interfaces))
    });
    let declaration = format!("export interface {name} {{\n{}}}\n", fields.collect::<String>());
    if !interfaces.contains(&declaration) {
        interfaces.push(declaration);
    }
    name
}
