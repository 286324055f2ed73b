//! Seeded property tests: damaged or extreme settings give an error or a sound world, never a panic or a hang.

use endless_terrain::terrain::{Grid, MAX_SETTINGS_BYTES, PRESETS, Settings, Value, World, json_schema};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn assert_sound(settings: Settings) {
    assert_eq!(Settings::from_json(&settings.to_json()).as_ref(), Ok(&settings));
    let Ok(world) = World::new(settings) else { return };
    let (low, high) = world.height_range();
    let slack = (high.abs() + low.abs()) * 1e-4 + 1e-3;
    for (x, cutoff) in [(-3.0, 0.0), (1e9 - 900.0, 0.0), (0.0, 300.0)] {
        let patch = world.patch(&Grid::square(x, -x, 3, 217.0), cutoff);
        assert!(
            patch.heights.iter().all(|height| (low - slack..=high + slack).contains(height)),
            "{patch:?} {low} {high}"
        );
        assert!(patch.albedo.as_flattened().iter().all(|channel| (-1e-4..=1.0001).contains(channel)), "{patch:?}");
    }
    assert!(world.props(0.0, 0.0, 20.0).iter().all(|prop| prop.y.is_finite()));
}

/// Settings that the schema allows, with each number at an end of its range, near zero or at its default.
fn extreme(schema: &Json, pick: &mut dyn FnMut(usize) -> usize) -> Json {
    if let Some(names) = schema["enum"].as_array() {
        return names[pick(names.len())].clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            // Names must refer to each other, which chance would never arrange.
            let fields = schema["properties"]
                .as_object()
                .unwrap()
                .iter()
                .filter(|(key, _)| !["images", "props", "by"].contains(&key.as_str()));
            Json::Object(fields.map(|(key, field)| (key.clone(), extreme(field, pick))).collect())
        }
        Some("array") if schema["items"]["type"] == "object" => {
            (0..=pick(3)).map(|_| extreme(&schema["items"], pick)).collect()
        }
        Some("array") if schema["items"]["type"] == "array" => {
            let limit = schema["items"]["items"]["maximum"].as_f64().unwrap();
            [json!([]), json!([[0, -limit], [2e-6, limit]]), json!([[-limit, limit], [0, 0], [limit, limit]])][pick(3)]
                .clone()
        }
        Some("array") => {
            let mut pair = [0, 1].map(|_| extreme(&schema["items"], pick).as_f64().unwrap_or(0.0));
            pair.sort_by(f64::total_cmp);
            json!(pair)
        }
        Some("number" | "integer") => {
            let tiny = if schema["type"] == "number" && schema["minimum"] == 0 && schema["maximum"] != 1e6 {
                &json!(1e-30)
            } else {
                &schema["minimum"]
            };
            [&schema["minimum"], &schema["maximum"], tiny, &schema["default"]][pick(4)].clone()
        }
        Some("boolean") => json!(pick(2) == 1),
        _ => schema["default"].clone(),
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        proptest::num::f64::ANY.prop_map(Value::Number),
        (-3.0..40.0_f64).prop_map(|number| Value::Number(number.round())),
        "\\PC{0,8}|#[0-9a-fé]{2,7}|valleys|ridged|layer".prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        let entries = proptest::collection::vec(("scale|by|octaves|\\PC{0,3}", inner.clone()), 0..3);
        prop_oneof![proptest::collection::vec(inner, 0..4).prop_map(Value::List), entries.prop_map(Value::Map)]
    })
}

fn paths(value: &Value, prefix: &str, found: &mut Vec<String>) {
    let items = value.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, inner) in items.chain(value.entries().iter().map(|(key, inner)| (key.clone(), inner))) {
        found.push(format!("{prefix}{key}"));
        paths(inner, &format!("{prefix}{key}."), found);
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_value_at_any_path_is_refused_by_name_or_works(preset: Index, path: Index, value in any_value()) {
        let (settings, mut all) = (Settings::from_preset(preset.get(&PRESETS), 1).unwrap(), Vec::new());
        paths(settings.value(), "", &mut all);
        match settings.updated(&Value::Map(vec![(path.get(&all).clone(), value)])) {
            Ok(settings) => assert_sound(settings),
            Err(error) => prop_assert!(!error.path.is_empty() && error.message.len() < 400, "{error}"),
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_works(preset: Index, at: Index, cut in 0..30_usize, junk in "[\\PC\\[\\]{}\",:0-9e.-]{0,3}") {
        let mut json = Settings::from_preset(preset.get(&PRESETS), 1).unwrap().to_json();
        let at = at.index(json.len());
        json.replace_range(at..json.len().min(at + cut), &junk);
        match Settings::from_json(&json) {
            Ok(settings) => assert_sound(settings),
            Err(error) => prop_assert!(!error.path.is_empty() || error.message.contains("line 1"), "{error}"),
        }
    }

    #[test]
    fn settings_at_the_ends_of_their_ranges_give_finite_ground(choices in proptest::collection::vec(any::<Index>(), 400).no_shrink()) {
        let mut choices = choices.iter().cycle();
        let json = extreme(&serde_json::from_str(&json_schema()).unwrap(), &mut |count| choices.next().unwrap().index(count));
        assert_sound(Settings::from_json(&json.to_string()).unwrap());
    }
}

#[test]
fn an_oversized_file_is_refused_before_it_is_parsed() {
    let error = Settings::from_json(&"[".repeat(MAX_SETTINGS_BYTES + 1)).unwrap_err();
    assert!(error.message.contains("128 MiB"));
}
