//! How joints and morph targets move a geometry's vertices.
//!
//! The geometry itself is built in its rest pose, so whatever ignores animation sees it right.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use xxhash_rust::xxh3::Xxh3;

use super::mesh_data::{flat_normals, gather};
use super::{Geometry, MeshData, Topology};
use crate::Aabb;

/// A vertex before any joint has moved it, at the morph targets' default weights.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundVertex {
    /// In the space that the skin was bound in.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// Without the bitangent's sign, which no pose changes.
    pub tangent: [f32; 3],
    /// Indices into [`Posture::joints`](crate::Posture::joints).
    pub joints: [u32; 4],
    /// They add up to 1.
    pub weights: [f32; 4],
    /// Its part of [`Deformation::deltas`].
    pub deltas: Range<u32>,
}

/// What one morph target, at full weight, adds to one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphDelta {
    /// An index into [`Posture::weights`](crate::Posture::weights).
    pub target: u32,
    /// Added to the position.
    pub position: [f32; 3],
    /// Added to the normal.
    pub normal: [f32; 3],
}

/// All that is needed to pose a geometry.
#[derive(Clone, Debug, PartialEq)]
pub struct Deformation {
    /// One for each of the geometry's.
    pub vertices: Vec<BoundVertex>,
    /// Only those that are not zero: a smile moves few of a head's vertices.
    pub deltas: Vec<MorphDelta>,
    /// The box round the vertices that each joint moves.
    joint_bounds: Vec<Aabb>,
    /// The box round each target's offsets, and zero.
    target_bounds: Vec<Aabb>,
}

impl Deformation {
    /// A box that holds every vertex in a pose.
    pub(crate) fn bounds(&self, joints: &[Matrix4<f32>], weights: &[f32]) -> Aabb {
        let (mut low, mut high) = (Vector3::zeros(), Vector3::zeros());
        for (offsets, &weight) in self.target_bounds.iter().zip(weights) {
            let (a, b) = (offsets.min.coords * weight, offsets.max.coords * weight);
            (low, high) = (low + a.inf(&b), high + a.sup(&b));
        }
        let posed = |(bounds, joint): (&Aabb, _)| {
            Aabb { min: bounds.min + low, max: bounds.max + high }.transformed(joint)
        };
        self.joint_bounds.iter().zip(joints).map(posed).fold(Aabb::EMPTY, Aabb::union)
    }
}

/// The joints that move a vertex.
#[derive(Clone, Copy)]
pub(crate) struct Influence {
    joints: [u32; 4],
    weights: [f32; 4],
}

impl Influence {
    /// Keeps the four strongest, scaled to add up to 1. With no weight at all, `fallback` moves it.
    pub(crate) fn new(shares: &mut [(u32, f32)], fallback: u32) -> Self {
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let share = |index: usize| shares.get(index).filter(|it| it.1 > 1e-9).copied();
        let first = share(0).unwrap_or((fallback, 1.0));
        let kept = [0, 1, 2, 3].map(|index| match index {
            0 => first,
            _ => share(index).unwrap_or((first.0, 0.0)),
        });
        let sum: f32 = kept.iter().map(|it| it.1).sum();
        Self { joints: kept.map(|it| it.0), weights: kept.map(|it| it.1 / sum) }
    }

    fn blend(&self, joints: &[Matrix4<f32>]) -> Matrix4<f32> {
        (0..4).map(|index| joints[self.joints[index] as usize] * self.weights[index]).sum()
    }
}

/// Offsets for each vertex of a mesh. Either list may be empty.
pub(crate) struct MorphTarget {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
}

impl MorphTarget {
    fn delta(&self, vertex: usize) -> [[f32; 3]; 2] {
        [&self.positions, &self.normals].map(|list| list.get(vertex).copied().unwrap_or_default())
    }
}

/// A mesh with what moves it.
pub(crate) struct Binding {
    pub(crate) mesh: MeshData,
    /// One for each vertex.
    pub(crate) influences: Vec<Influence>,
    pub(crate) targets: Vec<MorphTarget>,
    /// Each joint's transform in the rest pose.
    pub(crate) rest_joints: Vec<Matrix4<f32>>,
}

impl Binding {
    /// Adds each morph target to the mesh by its default weight.
    pub(crate) fn apply_weights(&mut self, weights: &[f32]) {
        for (target, &weight) in self.targets.iter().zip(weights) {
            self.mesh.positions = moved(&self.mesh.positions, &target.positions, weight);
            self.mesh.normals = moved(&self.mesh.normals, &target.normals, weight);
        }
    }

    /// The mesh in its rest pose.
    pub(crate) fn at_rest(&self) -> MeshData {
        let mut mesh = self.mesh.clone();
        for (vertex, influence) in self.influences.iter().enumerate() {
            let blend = influence.blend(&self.rest_joints);
            let position = Point3::from(mesh.positions[vertex]).to_homogeneous();
            mesh.positions[vertex] = (blend * position).xyz().into();
            let linear = linear_part(&blend);
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                *normal = inverse(linear).tr_mul(&Vector3::from(*normal)).into();
            }
            if let Some([x, y, z, _]) = mesh.tangents.get_mut(vertex) {
                [*x, *y, *z] = (linear * Vector3::new(*x, *y, *z)).into();
            }
        }
        mesh
    }

    /// A geometry that can be posed. `build` is [`Geometry::build`], or a cache of it.
    pub(crate) fn build<E>(
        mut self,
        build: impl FnOnce(MeshData) -> Result<Geometry, E>,
    ) -> Result<Geometry, E> {
        let has_faces = self.mesh.topology == Topology::Triangles;
        if has_faces && self.mesh.normals.is_empty() && !self.targets.is_empty() {
            self.flatten_faces();
        }
        let geometry = build(MeshData { origins: self.origins(), ..self.at_rest() })?;
        Ok(Geometry { deformation: Some(Arc::new(self.deformation(&geometry))), ..geometry })
    }

    /// glTF asks for flat normals that follow each morph target.
    fn flatten_faces(&mut self) {
        let corners = self.mesh.indices.clone();
        self.mesh = self.mesh.with_flat_normals();
        self.influences = gather(&self.influences, &corners);
        for target in &mut self.targets {
            target.positions = gather(&target.positions, &corners);
            let turned = flat_normals(&moved(&self.mesh.positions, &target.positions, 1.0));
            target.normals = moved(&turned, &self.mesh.normals, -1.0);
        }
    }

    /// For each vertex, the first that moves just as it does.
    fn origins(&self) -> Vec<u32> {
        let (mut firsts, mut hasher) = (HashMap::new(), Xxh3::new());
        let origin = |(vertex, influence): (usize, &Influence)| {
            hasher.reset();
            hasher.update(bytemuck::bytes_of(&self.mesh.positions[vertex]));
            hasher.update(bytemuck::bytes_of(&influence.joints));
            hasher.update(bytemuck::bytes_of(&influence.weights));
            self.targets.iter().for_each(|it| hasher.update(bytemuck::bytes_of(&it.delta(vertex))));
            *firsts.entry(hasher.digest128()).or_insert(vertex as u32)
        };
        self.influences.iter().enumerate().map(origin).collect()
    }

    /// Normals and tangents may have been made in the rest pose, so they are taken back from it.
    fn deformation(&self, geometry: &Geometry) -> Deformation {
        let zero = Aabb::from_points([Point3::origin()]);
        let mut deformation = Deformation {
            vertices: Vec::with_capacity(geometry.origins.len()),
            deltas: Vec::new(),
            joint_bounds: vec![Aabb::EMPTY; self.rest_joints.len()],
            target_bounds: vec![zero; self.targets.len()],
        };
        for (&origin, attributes) in geometry.origins.iter().zip(&geometry.attributes) {
            let (position, influence) =
                (self.mesh.positions[origin as usize], self.influences[origin as usize]);
            for joint in influence.joints {
                extend(&mut deformation.joint_bounds[joint as usize], position);
            }
            let first_delta = deformation.deltas.len() as u32;
            for (target, offsets) in (0..).zip(&self.targets) {
                let delta @ [position, normal] = offsets.delta(origin as usize);
                if delta != [[0.0; 3]; 2] {
                    extend(&mut deformation.target_bounds[target as usize], position);
                    deformation.deltas.push(MorphDelta { target, position, normal });
                }
            }
            let linear = linear_part(&influence.blend(&self.rest_joints));
            let normal = Vector3::from(attributes.unpack_normal());
            let [x, y, z, _] = attributes.unpack_tangent();
            deformation.vertices.push(BoundVertex {
                position,
                normal: linear.tr_mul(&normal).try_normalize(0.0).unwrap_or(normal).into(),
                tangent: (inverse(linear) * Vector3::new(x, y, z)).into(),
                joints: influence.joints,
                weights: influence.weights,
                deltas: first_delta..deformation.deltas.len() as u32,
            });
        }
        deformation
    }
}

/// `values`, each plus its offset, if it has one, times `weight`.
fn moved(values: &[[f32; 3]], offsets: &[[f32; 3]], weight: f32) -> Vec<[f32; 3]> {
    let mut values = values.to_vec();
    for (value, offset) in values.iter_mut().zip(offsets) {
        *value = (Vector3::from(*value) + Vector3::from(*offset) * weight).into();
    }
    values
}

fn extend(bounds: &mut Aabb, point: [f32; 3]) {
    *bounds = bounds.union(Aabb::from_points([point.into()]));
}

fn linear_part(transform: &Matrix4<f32>) -> Matrix3<f32> {
    transform.fixed_view::<3, 3>(0, 0).into()
}

/// A joint that is scaled to nothing leaves directions as they are.
fn inverse(linear: Matrix3<f32>) -> Matrix3<f32> {
    linear.try_inverse().unwrap_or_else(Matrix3::identity)
}
