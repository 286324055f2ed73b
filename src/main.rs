//! The `endless-terrain` program.

fn main() {}
