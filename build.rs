//! Shrinks the shaders, which are part of the first view's download, and writes each to `OUT_DIR` under its own name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDER: &str = "src/render";
/// A word that follows one of these is a name that a shader declares.
const TYPES: [&str; 6] = ["float", "int", "vec2", "vec3", "vec4", "mat2"];
/// Rust asks GL for this one by name.
const KEPT: &str = "chunk";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_VIEW").is_none() {
        return Ok(());
    }
    let mut shaders = Vec::new();
    for path in shader_paths(Path::new(FOLDER))? {
        println!("cargo::rerun-if-changed={}", path.display());
        shaders.push((tokens(&fs::read_to_string(&path)?), path));
    }
    // A development build keeps the names, so that the driver's errors can be read.
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let all: Vec<&str> = shaders.iter().flat_map(|(tokens, _)| tokens).map(String::as_str).collect();
    let names = if is_release { short_names(&all) } else { BTreeMap::new() };
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for (tokens, path) in &shaders {
        fs::write(folder.join(path.file_name().unwrap_or_default()), join(tokens, &names))?;
    }
    Ok(())
}

fn shader_paths(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            paths.extend(shader_paths(&path)?);
        } else if path.extension().is_some_and(|ending| ending == "glsl" || ending == "vert" || ending == "frag") {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Words and single signs, without comments. A `#` line is one token, with the line ends around it.
fn tokens(source: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for line in source.lines() {
        let mut rest = line.split("//").next().unwrap_or_default().trim();
        if rest.starts_with('#') {
            tokens.push(format!("\n{rest}\n"));
            continue;
        }
        while !rest.is_empty() {
            let (token, after) = rest.split_at(rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()).max(1));
            tokens.push(token.to_owned());
            rest = after.trim_start();
        }
    }
    tokens
}

/// One or two capitals for each declared name, the shortest for the most used. The shaders have no such names.
fn short_names<'a>(tokens: &[&'a str]) -> BTreeMap<&'a str, String> {
    let declared = tokens.windows(2).filter(|pair| TYPES.contains(&pair[0])).map(|pair| pair[1]);
    let mut names: Vec<&str> = declared.filter(|&name| name.len() > 1 && name != KEPT).collect();
    names.sort_by_cached_key(|&name| (std::cmp::Reverse(tokens.iter().filter(|&&token| token == name).count()), name));
    names.dedup();
    let prefixes = [String::new()].into_iter().chain(('A'..='Z').map(String::from));
    names.into_iter().zip(prefixes.flat_map(|prefix| ('A'..='Z').map(move |last| format!("{prefix}{last}")))).collect()
}

fn join(tokens: &[String], names: &BTreeMap<&str, String>) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.ends_with(is_word) && token.starts_with(is_word) {
            text.push(' ');
        }
        text += names.get(token.as_str()).filter(|_| !text.ends_with('.')).unwrap_or(token);
    }
    text
}
