//! The `endless-terrain` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    endless_terrain::cli::main()
}

// `wasm-pack test` builds every target of the crate.
#[cfg(target_arch = "wasm32")]
fn main() {}
