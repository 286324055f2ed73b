//! Heightmap and mesh files.
