//! The world on the GPU: models in shared buffers, damage in atlases, and what to draw of them.

mod arena;
mod atlas;
mod dent_texels;
mod instances;
mod material;
mod plan;
mod see_through;
mod store;

pub use atlas::Atlas;
pub use instances::{Group, Instances};
pub use material::{Materials, SAMPLER_NAMES, checked_size, sampler, upload_texture};
pub use plan::{Batch, Look, Plan, Plans};
pub use see_through::{SeeThrough, SeenWater};
pub use store::{PoseWork, Skin, Store};
