//! The schema, the TypeScript types and the manual agree with what is accepted.

use endless_terrain::terrain::{Settings, json_schema, typescript};
use serde_json::Value as Json;

const MANUAL: &str = include_str!("../../docs/settings.md");

/// Each field's name and schema, at every depth.
fn fields(schema: &Json) -> Vec<(String, Json)> {
    let own = schema["properties"].as_object().into_iter().flatten();
    own.flat_map(|(key, field)| [vec![(key.clone(), field.clone())], fields(field), fields(&field["items"])].concat())
        .collect()
}

#[test]
fn every_field_and_name_is_described_typed_and_in_the_manual() {
    let (fields, types) = (fields(&serde_json::from_str(&json_schema()).unwrap()), typescript());
    assert!(fields.len() > 100);
    for (key, field) in fields {
        assert!(field["description"].as_str().is_some_and(|text| text.ends_with('.')), "{key}");
        assert!(field["type"] == "object" || !field["default"].is_null(), "{key} has no default");
        assert!(types.contains(&format!("  {key}: ")) || types.contains(&format!("  {key}?: ")), "{key} has no type");
        let names = field["enum"].as_array().into_iter().flatten().filter_map(Json::as_str);
        for name in names.chain([key.as_str()]) {
            assert!(MANUAL.contains(&format!("`{name}`")), "the manual does not mention {name}");
        }
    }
}

#[test]
fn the_manuals_examples_are_valid() {
    let examples: Vec<_> = MANUAL.split("```json\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        Settings::from_json(example).unwrap_or_else(|error| panic!("{error} in {example}"));
    }
}

#[test]
fn the_manuals_errors_are_the_real_ones() {
    for faulty in [r#"{ "layers": [{ "octaves": 0 }] }"#, r#"{ "preset": "fiords" }"#] {
        let error = Settings::from_json(faulty).unwrap_err().to_string();
        assert!(MANUAL.lines().any(|line| line == error), "{error}");
    }
}
