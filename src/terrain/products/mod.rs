//! What other engines take from a world: heightmaps, meshes and raycasts.
