//! Turns glTF, image and scene files into plain data.

mod animation;
mod assembly;
mod camera;
mod error;
mod files;
mod gltf;
mod image_file;
mod playback;
mod transform;
mod bounds;
mod environment;
mod geometry;
mod material;
mod model;

pub use assembly::{Assembly, Piece};
pub use bounds::Aabb;
pub use environment::{Camera, Panorama, Projection, Sky, Sun};
pub use animation::{Animation, Interpolation, Property, Track};
pub use error::Error;
pub use files::{parse_toml, read_text};
pub use gltf::load_model;
pub use playback::{Group, Playback, Pose};
pub use geometry::{Geometry, Lod, MAX_LODS, MeshData, VertexAttributes};
pub use material::{
    AlphaMode, Filter, Image, Material, Sampler, TextureRef, TextureSlot, Water, Wrap,
};
pub use model::{Model, Node, Primitive};
