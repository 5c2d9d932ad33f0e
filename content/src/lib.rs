//! Turns glTF, image and scene files into plain data.

mod assembly;
mod bounds;
mod environment;
mod geometry;
mod material;
mod model;

pub use assembly::{Assembly, Piece};
pub use bounds::Aabb;
pub use environment::{Camera, Panorama, Projection, Sky, Sun};
pub use geometry::{Geometry, Lod, MAX_LODS, VertexAttributes};
pub use material::{
    AlphaMode, Filter, Image, Material, Sampler, TextureRef, TextureSlot, Water, Wrap,
};
pub use model::{Model, Node, Primitive};
