//! Turns glTF, image and scene files into plain data.

mod animation;
mod assembly;
mod bounds;
pub mod builtin;
mod camera;
mod environment;
mod error;
mod files;
pub mod fx;
mod geometry;
mod gltf;
mod image_file;
mod material;
mod model;
mod panorama;
mod parameters;
mod playback;
mod progress;
pub mod rig;
mod scene;
mod transform;

pub use animation::{Animation, Interpolation, Property, Track};
pub use assembly::{Assembly, Piece};
pub use bounds::Aabb;
pub use environment::{Camera, Panorama, Projection, Sky, Sun};
pub use error::Error;
pub use files::{parse_toml, read_text};
pub use geometry::{Geometry, Lod, MAX_LODS, MeshData, VertexAttributes};
pub use gltf::load_model;
pub use material::{
    AlphaMode, Filter, Image, Material, Sampler, TextureRef, TextureSlot, Water, Wrap,
};
pub use model::{Model, Node, Primitive};
pub use playback::{Group, Playback, Pose};
pub use progress::import_progress;
pub use scene::{Covering, PlacedModel, Scene, SceneCvar, SceneHit, Solid, VehicleSpawn};
