//! The quadtree of chunks.
