//! Splits a model into rigid groups, so that a frame pays only for the nodes that move.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, UnitVector3, Vector3};
use xxhash_rust::xxh3::Xxh3;

use crate::animation::rotation_from;
use crate::transform::Transform;
use crate::{Animation, Assembly, Camera, Model, Node, Piece, Projection, Property, Sun};

/// A model as rigid groups that can be posed at any time.
#[derive(Clone, Debug)]
pub struct Playback {
    /// What the groups draw. Groups that look the same share one.
    pub assemblies: Vec<Assembly>,
    /// The groups that draw something.
    pub groups: Vec<Group>,
    /// Parents come first. The first is the model's own space.
    joints: Vec<Joint>,
    joint_of_groups: Vec<usize>,
    camera: Option<(usize, Projection)>,
    sun: Option<(usize, [f32; 3])>,
    animation: Arc<Animation>,
}

/// A node and all its descendants that are still relative to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// An index into [`Model::nodes`], or `None` for everything that never moves.
    pub node: Option<usize>,
    /// An index into [`Playback::assemblies`], whose space is the node's.
    pub assembly: usize,
}

/// Where everything is at one moment.
#[derive(Clone, Debug)]
pub struct Pose {
    /// One for each of [`Playback::groups`].
    pub model_from_groups: Vec<Matrix4<f32>>,
    /// The model's first camera.
    pub camera: Option<Camera>,
    /// The model's first directional light.
    pub sun: Option<Sun>,
}

/// A node whose transform is worked out for each pose.
#[derive(Clone, Debug)]
struct Joint {
    node: Option<usize>,
    /// The nearest joint above.
    anchor: usize,
    /// The still nodes between that joint and this one.
    anchor_from_parent: Matrix4<f32>,
    rest: Transform,
    /// Indices into the animation's tracks.
    tracks: Vec<usize>,
}

impl Playback {
    /// Makes a group of each animated node and of each that `single_out` picks.
    pub fn new(model: &Model, single_out: impl Fn(&Node) -> bool) -> Self {
        let animation = model.animation.clone().unwrap_or_default();
        let mut tracks_of_nodes: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, track) in animation.tracks.iter().enumerate() {
            tracks_of_nodes.entry(track.node).or_default().push(index);
        }
        let mut playback = Self {
            assemblies: Vec::new(),
            groups: Vec::new(),
            joints: vec![Joint::new(None, &Node::default(), (0, Matrix4::identity()))],
            joint_of_groups: Vec::new(),
            camera: None,
            sun: None,
            animation,
        };
        // Each node's nearest joint, and its transform from there.
        let mut places: Vec<(usize, Matrix4<f32>)> = Vec::with_capacity(model.nodes.len());
        let mut contents = vec![Assembly::default()];
        for (index, node) in model.nodes.iter().enumerate() {
            let above = node.parent.map_or((0, Matrix4::identity()), |parent| places[parent]);
            let tracks = tracks_of_nodes.remove(&index).unwrap_or_default();
            let is_view = node.camera.is_some() || node.sun.is_some();
            let (joint, assembly_from_geometry) =
                if is_view || !tracks.is_empty() || single_out(node) {
                    contents.push(Assembly::default());
                    let joint = Joint { tracks, ..Joint::new(Some(index), node, above) };
                    (playback.add_joint(joint, node), Matrix4::identity())
                } else {
                    (above.0, above.1 * node.parent_from_local())
                };
            let place = |&primitive| Piece { primitive, assembly_from_geometry };
            contents[joint].pieces.extend(node.primitives.iter().map(place));
            places.push((joint, assembly_from_geometry));
        }
        playback.add_groups(contents);
        playback
    }

    /// Whether every pose is the same.
    pub fn is_still(&self) -> bool {
        self.animation.tracks.is_empty()
    }

    /// The pose after `time` seconds of the looping animation.
    pub fn pose(&self, time: f64) -> Pose {
        let duration = f64::from(self.animation.duration);
        let time = if duration > 0.0 { time.rem_euclid(duration) as f32 } else { 0.0 };
        let mut model_from_joints = Vec::with_capacity(self.joints.len());
        model_from_joints.push(Matrix4::identity());
        for joint in &self.joints[1..] {
            let model_from_parent = model_from_joints[joint.anchor] * joint.anchor_from_parent;
            model_from_joints.push(model_from_parent * joint.sample(&self.animation, time));
        }
        let rigid = |joint: usize| {
            let Transform { translation, rotation, .. } =
                Transform::from_matrix(&model_from_joints[joint]);
            Isometry3::from_parts(translation.into(), rotation)
        };
        let camera = |(joint, projection)| Camera { world_from_view: rigid(joint), projection };
        let sun = |(joint, illuminance)| Sun {
            direction: UnitVector3::new_normalize(rigid(joint) * Vector3::z()),
            illuminance,
        };
        Pose {
            model_from_groups: self.joint_of_groups.iter().map(|&i| model_from_joints[i]).collect(),
            camera: self.camera.map(camera),
            sun: self.sun.map(sun),
        }
    }

    fn add_joint(&mut self, joint: Joint, node: &Node) -> usize {
        let index = self.joints.len();
        self.joints.push(joint);
        self.camera = self.camera.or(node.camera.map(|projection| (index, projection)));
        self.sun = self.sun.or(node.sun.map(|illuminance| (index, illuminance)));
        index
    }

    /// Makes a group of each joint that draws something.
    fn add_groups(&mut self, contents: Vec<Assembly>) {
        let mut known = HashMap::new();
        for (joint, content) in contents.into_iter().enumerate() {
            if content.pieces.is_empty() {
                continue;
            }
            let assembly = *known.entry(fingerprint(&content)).or_insert_with(|| {
                self.assemblies.push(content);
                self.assemblies.len() - 1
            });
            self.groups.push(Group { node: self.joints[joint].node, assembly });
            self.joint_of_groups.push(joint);
        }
    }
}

impl Joint {
    fn new(index: Option<usize>, node: &Node, above: (usize, Matrix4<f32>)) -> Self {
        let (anchor, anchor_from_parent) = above;
        Self { node: index, anchor, anchor_from_parent, rest: node.transform(), tracks: Vec::new() }
    }

    fn sample(&self, animation: &Animation, time: f32) -> Matrix4<f32> {
        let mut transform = self.rest;
        for track in self.tracks.iter().map(|&index| &animation.tracks[index]) {
            let value = track.sample(time);
            match track.property {
                Property::Translation => transform.translation = value.xyz(),
                Property::Rotation => transform.rotation = rotation_from(value),
                Property::Scale => transform.scale = value.xyz(),
            }
        }
        transform.to_matrix()
    }
}

fn fingerprint(assembly: &Assembly) -> u128 {
    let mut hasher = Xxh3::new();
    for Piece { primitive, assembly_from_geometry } in &assembly.pieces {
        hasher.update(bytemuck::bytes_of(&[primitive.geometry, primitive.material]));
        hasher.update(bytemuck::cast_slice(assembly_from_geometry.as_slice()));
    }
    hasher.digest128()
}
