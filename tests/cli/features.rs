//! A crate that wants one library of this one pays for no other.

use std::process::Command;

fn dependencies(feature: &str) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["tree", "--edges", "normal,features", "--prefix", "none", "--format", "{p} [{f}]"])
        .args(["--no-default-features", "--features", feature])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn runtime_or_terrain_alone_leaves_out_the_renderer_and_the_server() {
    for (feature, other) in [("runtime", "noise "), ("terrain", "async-task ")] {
        let tree = dependencies(feature);
        // The renderer and the server are modules behind the features `view` and `cli`.
        assert!(tree[0].ends_with(&format!("[{feature}]")), "{}", tree[0]);
        for unwanted in ["axum ", "tokio ", "clap ", "libm ", "png ", "tiff ", other] {
            assert!(!tree.iter().any(|line| line.starts_with(unwanted)), "{feature} depends on {unwanted}");
        }
    }
}
