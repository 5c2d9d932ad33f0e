//! The characters' joints. They stand on the origin and face +Z, with +X to their left.

use crate::Node;
use crate::builtin::modelling::{Kit, Vec3, vec3};

pub(super) const HIPS: usize = 0;
pub(super) const CHEST: usize = 1;
pub(super) const HEAD: usize = 2;
/// The left one of each pair. The right one follows it.
pub(super) const SHOULDER: usize = 3;
pub(super) const ELBOW: usize = 5;
pub(super) const THIGH: usize = 7;
pub(super) const KNEE: usize = 9;
pub(super) const ANKLE: usize = 11;

/// Each joint's name, parent and place, for the middle and the left.
const JOINTS: [(&str, Option<usize>, Vec3); 8] = [
    ("hips", None, vec3(0.0, 0.86, 0.0)),
    ("chest", Some(HIPS), vec3(0.0, 1.02, 0.0)),
    ("head", Some(CHEST), vec3(0.0, 1.4, 0.0)),
    ("shoulder", Some(CHEST), vec3(0.24, 1.3, 0.0)),
    ("elbow", Some(SHOULDER), vec3(0.3, 1.06, 0.0)),
    ("thigh", Some(HIPS), vec3(0.105, 0.84, 0.0)),
    ("knee", Some(THIGH), vec3(0.12, 0.48, 0.0)),
    ("ankle", Some(KNEE), vec3(0.13, 0.12, 0.0)),
];

/// The joint that matches one of the left side on the right.
pub(super) fn opposite(joint: usize) -> usize {
    joint + usize::from(joint >= SHOULDER)
}

/// Where a joint of the middle or the left is at rest.
pub(super) fn place(joint: usize) -> Vec3 {
    JOINTS[if joint < SHOULDER { joint } else { (joint + SHOULDER) / 2 }].2
}

/// Adds the joints to an empty kit, so that each is the node of its own number.
pub(super) fn add(kit: &mut Kit) {
    for (name, parent, at) in JOINTS {
        let translation = at - parent.map_or(Vec3::zeros(), place);
        kit.node(Node { translation, ..Node::new(name, parent, Vec::new()) });
        if at.x != 0.0 {
            let translation = vec3(-translation.x, translation.y, translation.z);
            kit.node(Node { translation, ..Node::new(name, parent.map(opposite), Vec::new()) });
        }
    }
}
