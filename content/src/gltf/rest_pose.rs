//! Bakes skins and morph targets into the vertices, as they stand before any animation.

use nalgebra::{Matrix4, Point3, Vector3};

use super::buffers::Source;
use super::schema::{Attributes, Skin};
use super::vertices::Vertices;
use super::{Result, item};
use crate::MeshData;

/// Adds each morph target by its default weight.
pub(super) fn morph(
    mesh: &mut MeshData,
    vertices: &Vertices,
    targets: &[Attributes],
    weights: &[f32],
) -> Result<()> {
    super::accessor::check_numbers(weights)?;
    for (target, &weight) in targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (stream, name) in [(&mut mesh.positions, "POSITION"), (&mut mesh.normals, "NORMAL")] {
            for (value, offset) in stream.iter_mut().zip(vertices.attribute_of(target, name)?) {
                *value = (Vector3::from(*value) + Vector3::from(offset) * weight).into();
            }
        }
    }
    Ok(())
}

/// For each joint of a skin, the transform from the mesh's space to the model's.
pub(super) fn joint_matrices(
    source: &Source,
    skin: &Skin,
    model_from_node: impl Fn(usize) -> Option<Matrix4<f32>>,
) -> Result<Vec<Matrix4<f32>>> {
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => source.floats::<16>(accessor)?,
        None => Vec::new(),
    };
    let matrix = |(index, &node): (usize, &usize)| {
        let joint_from_mesh =
            inverse_binds.get(index).map_or(Matrix4::identity(), |m| Matrix4::from_column_slice(m));
        // A joint outside the scene has no pose, so its vertices stay as they were bound.
        model_from_node(node).map_or(Matrix4::identity(), |joint| joint * joint_from_mesh)
    };
    Ok(skin.joints.iter().enumerate().map(matrix).collect())
}

/// Moves each vertex with its four strongest joints, into the model's space.
pub(super) fn skin(
    mesh: &mut MeshData,
    vertices: &Vertices,
    joints: &[Matrix4<f32>],
) -> Result<()> {
    let influences = vertices.attribute::<4>("JOINTS_0")?.into_iter();
    for (vertex, (indices, weights)) in
        influences.zip(vertices.attribute::<4>("WEIGHTS_0")?).enumerate()
    {
        let mut blend = Matrix4::zeros();
        for (index, weight) in indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0)
        {
            blend += item(joints, index as usize, "joint")? * weight;
        }
        // The corner holds the sum of the weights, which need not be 1.
        let blend = if blend.m44 > 0.0 { blend / blend.m44 } else { Matrix4::identity() };
        mesh.positions[vertex] =
            blend.transform_point(&Point3::from(mesh.positions[vertex])).into();
        if let Some(normal) = mesh.normals.get_mut(vertex) {
            *normal = blend.transform_vector(&Vector3::from(*normal)).into();
        }
        if let Some([x, y, z, _]) = mesh.tangents.get_mut(vertex) {
            [*x, *y, *z] = blend.transform_vector(&Vector3::new(*x, *y, *z)).into();
        }
    }
    Ok(())
}
