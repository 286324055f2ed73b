//! Writes the JSON Schema and the TypeScript types of the world settings: `schema OUT.json OUT.d.ts`.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use endless_terrain::terrain::{json_schema, typescript};

    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [schema, types] = paths.as_slice() else { return Err("usage: schema OUT.json OUT.d.ts".into()) };
    std::fs::write(schema, json_schema())?;
    std::fs::write(types, typescript())?;
    Ok(())
}

#[cfg(target_arch = "wasm32")]
fn main() {}
