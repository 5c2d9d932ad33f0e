//! Turns glTF, image and scene files into plain data.
//!
//! A [`Scene`] holds [`Model`]s, whose meshes come with their levels of detail. [`rig::Rig`] makes a
//! vehicle of a model. Nothing here needs a GPU, and every [`Error`] names its file.
//!
//! ```
//! use crumple_content::{builtin, rig::Rig};
//!
//! // Or `load_model("sedan.glb".as_ref(), None)?`.
//! let rig = Rig::detect(&builtin::car())?;
//! assert_eq!(rig.wheels.len(), 4);
//! # Ok::<(), crumple_content::rig::Error>(())
//! ```

mod animation;
mod assembly;
mod bounds;
pub mod builtin;
mod camera;
mod environment;
mod error;
mod files;
pub mod fracture;
pub mod fx;
mod geometry;
mod gltf;
mod image_file;
mod lamp;
mod material;
mod model;
mod panorama;
mod parameters;
mod playback;
mod progress;
pub mod rig;
mod scene;
mod stylized;
mod transform;
mod water;

pub use animation::{Animation, Interpolation, Property, Track};
pub use assembly::{Assembly, Piece};
pub use bounds::Aabb;
pub use environment::{Camera, Panorama, Projection, Sky, Sun};
pub use error::Error;
pub use files::{parse_toml, read_text};
pub use geometry::{
    BoundVertex, Deformation, Geometry, Lod, MAX_LODS, MeshData, MorphDelta, Topology,
    VertexAttributes,
};
pub use gltf::{BakedNode, load_model, write_glb};
pub use lamp::Lamp;
pub use material::{AlphaMode, Filter, Image, Material, Sampler, TextureRef, TextureSlot, Wrap};
pub use model::{Bone, Deformer, Model, Node, Primitive, Variant};
pub use parameters::{Channels, Choice, Parameter, Texture, Value, is_same_name};
pub use playback::{Act, Group, Playback, Pose, Posture};
pub use progress::import_progress;
pub use scene::{
    Basin, Covering, Entry, PlacedModel, PropSpawn, Scene, SceneCvar, SceneHit, Shot, Solid,
    Stance, Stunt, VehicleSpawn,
};
pub use stylized::{Gradient, Gradients, Master, SpecPanorama, Stop, Stylized};
pub use water::{Decal, Plane, Ripple, Spacer, Water, WaterBody};
