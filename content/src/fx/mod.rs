//! The files behind effects: particle effects, ground surfaces, and what breaks.

mod appearance;
mod assets;
mod effect;
mod event;
mod particle_mesh;
mod surfaces;
pub(crate) mod values;
mod variation;

pub use appearance::{Appearance, Spot};
pub(crate) use assets::resolved;
pub use assets::{Assets, BUILT_IN, Kind};
pub use effect::{Aim, Collision, Effect, Emitter, Origin, Source, Sprite};
pub use event::{EffectEvent, Noise, Power};
pub use particle_mesh::ParticleMesh;
pub use surfaces::{RollingSound, SurfaceRow, SurfaceTable};
pub use variation::Variation;
