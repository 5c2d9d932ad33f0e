//! Reads skins, and what binds a primitive's vertices to joints and morph targets.

use std::sync::Arc;

use nalgebra::Matrix4;

use super::Result;
use super::buffers::Source;
use super::nodes::Tree;
use super::schema::{Attributes, Skin};
use super::vertices::Vertices;
use crate::Bone;
use crate::geometry::{Influence, MorphTarget};

/// A skin's joints, and then the fixed bone.
pub(super) fn bones(source: &Source, skin: &Skin, tree: &Tree) -> Result<Arc<[Bone]>> {
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => source.floats_in::<16>(accessor, 0..skin.joints.len())?,
        None => Vec::new(),
    };
    let bone = |(index, &node): (usize, &usize)| Bone {
        node: tree.place_of(node),
        joint_from_mesh: inverse_binds
            .get(index)
            .map_or(Matrix4::identity(), |it| Matrix4::from_column_slice(it)),
    };
    Ok(skin.joints.iter().enumerate().map(bone).chain([Bone::fixed()]).collect())
}

/// One for each of `count` vertices, of a skin with `joint_count` joints besides the fixed bone.
pub(super) fn influences(
    vertices: &Vertices,
    count: usize,
    joint_count: u32,
) -> Result<Vec<Influence>> {
    let mut sets = Vec::new();
    for set in (0..).take_while(|_| joint_count > 0) {
        let joints = vertices.attribute::<4>(&format!("JOINTS_{set}"))?;
        let weights = vertices.attribute::<4>(&format!("WEIGHTS_{set}"))?;
        if joints.is_empty() || weights.is_empty() {
            break;
        }
        sets.push((joints, weights));
    }
    let mut shares = Vec::new();
    let influence = |vertex: usize| {
        let all = sets
            .iter()
            .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
        shares.clear();
        shares.extend(all.filter(|it| it.1 > 0.0).map(|(joint, weight)| (joint as u32, weight)));
        match shares.iter().find(|it| it.0 >= joint_count) {
            Some((joint, _)) => Err(format!("there is no joint {joint}, only {joint_count}")),
            None => Ok(Influence::new(&mut shares, joint_count)),
        }
    };
    (0..count).map(influence).collect()
}

pub(super) fn morph_target(vertices: &Vertices, target: &Attributes) -> Result<MorphTarget> {
    Ok(MorphTarget {
        positions: vertices.attribute_of(target, "POSITION")?,
        normals: vertices.attribute_of(target, "NORMAL")?,
    })
}
