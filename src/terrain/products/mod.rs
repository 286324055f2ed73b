//! What other engines take from a world: heightmaps, meshes, maps, props, sites and raycasts.
//!
//! ```
//! use endless_terrain::terrain::products::Region;
//! use endless_terrain::terrain::{Settings, World};
//!
//! let world = World::new(Settings::from_preset("alpine", 7)?)?;
//! let region = Region::new(-64.0, -64.0, 65, 2.0)?;
//!
//! let heights = world.heightmap(&region);
//! assert_eq!(heights[3 * 65 + 5], world.height_at(-64.0 + 5.0 * 2.0, -64.0 + 3.0 * 2.0));
//!
//! let mesh = world.mesh(&region)?;
//! assert_eq!(mesh.positions[3 * 65 + 5], [10.0, heights[3 * 65 + 5], 6.0]);
//! assert_eq!(mesh.indices.len(), 64 * 64 * 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod channels;
#[cfg(feature = "runtime")]
mod jobs;
mod map;
mod props;
#[cfg(feature = "runtime")]
mod queries;
mod raycast;
mod region;
mod sites;
mod water_mesh;
mod whole;

pub(crate) use channels::Channels;
#[cfg(feature = "formats")]
pub(crate) use channels::cell_triangles;
#[cfg(feature = "runtime")]
pub(crate) use channels::stitched_indices;
#[cfg(all(feature = "view", target_arch = "wasm32"))]
pub(crate) use jobs::Part;
#[cfg(feature = "runtime")]
pub use jobs::{HeightmapJob, MeshBuffers, MeshJob, PropsJob, register};
pub use props::PropRecord;
#[cfg(feature = "runtime")]
pub use queries::{Query, QueryJob};
pub(crate) use region::check_span;
pub use region::{MAX_MESH_SIZE, MAX_PROPS_EXTENT, MAX_SIZE, Region, RequestError};
pub use sites::SiteSearch;
pub use water_mesh::WaterMesh;
pub use whole::Mesh;
#[cfg(feature = "formats")]
pub(crate) use whole::Samples;
