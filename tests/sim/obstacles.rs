use endless_terrain::sim::Controls;
use endless_terrain::terrain::{Prop, Settings, World};

use crate::harness::{Harness, view};

/// Level ground at a height of 0, with a tree in every 8 m square.
fn forest(kind: &str) -> World {
    let settings = format!(
        r#"{{ "layers": [{{ "amplitude": 0 }}], "seaLevel": -9, "materials": [{{ "name": "floor" }}],
            "props": [{{ "kind": "{kind}", "material": "floor", "density": 1, "size": [12, 24] }}] }}"#
    );
    World::new(Settings::from_json(&settings).unwrap()).unwrap()
}

fn is_in_crown(trees: &[Prop], [x, y, z]: [f64; 3]) -> bool {
    trees.iter().any(|tree| {
        let crown = tree.form().crown_at((tree.x - x).hypot(tree.z - z) as f32 / tree.scale);
        crown.is_some_and(|[bottom, top]| (bottom..top).contains(&(y as f32 / tree.scale)))
    })
}

#[test]
fn a_walker_who_heads_straight_for_a_trunk_goes_round_it_and_on() {
    let trees = forest("broadleaf").props(-100.0, -100.0, 200.0);
    for target in trees.iter().filter(|tree| tree.x.hypot(tree.z) < 20.0) {
        let harness = Harness::new(forest("broadleaf"), view(target.x, target.z + 2.5, 1.8, 0.0, 0.0));
        harness.pilot.set_controls(Controls::Walk);
        let track = harness.hold(&["KeyW"], 8.0);
        for [x, _, z] in track.iter().map(|camera| camera.position) {
            let gap = |tree: &Prop| (tree.x - x).hypot(tree.z - z) - f64::from(tree.form().trunk_radius * tree.scale);
            assert!(trees.iter().all(|tree| gap(tree) > 0.25), "in a trunk at {x}, {z}");
        }
        assert!(target.z - harness.camera().position[2] > 33.0, "it was held up");
    }
}

#[test]
fn a_flyer_never_comes_to_rest_in_a_crown() {
    for kind in ["conifer", "broadleaf", "palm"] {
        let (trees, mut started_inside) = (forest(kind).props(-100.0, -100.0, 200.0), 0);
        for start in (0..20).map(f64::from) {
            let harness = Harness::new(forest(kind), view(start * 3.1, 0.0, 5.0 + start * 0.7, start * 40.0, 0.0));
            started_inside += usize::from(is_in_crown(&trees, harness.camera().position));
            harness.hold(&[["KeyW", "KeyQ", "KeyE"][start as usize % 3]], 0.1);
            assert!(!is_in_crown(&trees, harness.rest().position), "{kind} from {start}");
        }
        assert!(started_inside > 0);
    }
}
