//! Walking routes over the terrain.
