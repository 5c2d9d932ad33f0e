//! The small modelling kit that the built-in content is made with.

mod carve;
mod implicit;
mod kit;
pub(super) mod lettering;
pub(super) mod math;
pub(super) mod noise;
mod shape;
pub(super) mod solids;
pub(super) mod texture;

pub(super) use implicit::{first_hit, mesh_surface};
pub(super) use kit::Kit;
pub(super) use shape::{Shape, Vertex};

/// A position or a direction, in metres.
pub(super) type Vec3 = nalgebra::Vector3<f32>;

pub(super) const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}
