//! Splits a model into groups, so that a frame pays only for the nodes that move.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, UnitVector3, Vector3};
use xxhash_rust::xxh3::Xxh3;

use crate::animation::rotation_from;
use crate::transform::Transform;
use crate::{
    Aabb, Animation, Assembly, Bone, Camera, Deformation, Deformer, Lamp, Model, Node, Piece,
    Projection, Property, Sun,
};

/// A model as groups that can be posed at any time.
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
    lamps: Vec<(usize, Lamp)>,
    clips: Vec<Clip>,
    puppets: Vec<Puppet>,
}

/// What a model plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Act {
    /// An index into [`Model::animations`]. With none, the first clip plays, and every later one
    /// that moves only other nodes: exporters often write a clip for each object.
    pub clip: Option<usize>,
    /// The seconds into the clip at time zero.
    pub phase: f64,
    /// 1 is as the clip was made.
    pub speed: f64,
}

impl Default for Act {
    fn default() -> Self {
        Self { clip: None, phase: 0.0, speed: 1.0 }
    }
}

/// A node and all its descendants that are still relative to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// An index into [`Model::nodes`], or `None` for everything that never moves.
    pub node: Option<usize>,
    /// An index into [`Playback::assemblies`], whose space is the node's.
    pub assembly: usize,
    /// An index into [`Pose::postures`], if joints or morph targets move its vertices.
    pub posture: Option<usize>,
}

/// The shape of a skinned or morphed group at one moment.
#[derive(Clone, Debug)]
pub struct Posture {
    /// From the space that the skin was bound in to the group's.
    pub joints: Vec<Matrix4<f32>>,
    /// Each morph target's weight, less its default.
    pub weights: Vec<f32>,
    /// A box round the moved vertices, in the group's space.
    pub bounds: Aabb,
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
    /// The model's point and spot lights.
    pub lamps: Vec<Lamp>,
    /// The shapes of the groups that deform.
    pub postures: Vec<Posture>,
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
    /// An index into the puppets.
    puppet: Option<usize>,
}

#[derive(Clone, Debug)]
struct Clip {
    animation: Arc<Animation>,
    joint_of_tracks: Vec<usize>,
    plays_unasked: bool,
}

/// A deformer whose bones name joints in place of nodes.
#[derive(Clone, Debug)]
struct Puppet {
    bones: Vec<Bone>,
    weights: Vec<f32>,
    deformations: Vec<Arc<Deformation>>,
}

impl Playback {
    /// Makes a group of each node that any clip moves, and of each that `single_out` picks.
    pub fn new(model: &Model, single_out: impl Fn(&Node) -> bool) -> Self {
        let root = Joint::new(None, &Node::default(), (0, Matrix4::identity()));
        let (mut joints, mut contents) = (vec![root], vec![Assembly::default()]);
        let is_followed = followed_nodes(model);
        // Each node's nearest joint, and its transform from there.
        let mut places: Vec<(usize, Matrix4<f32>)> = Vec::with_capacity(model.nodes.len());
        for (index, node) in model.nodes.iter().enumerate() {
            let above = node.parent.map_or((0, Matrix4::identity()), |parent| places[parent]);
            let is_view = node.camera.is_some() || node.sun.is_some();
            let (joint, assembly_from_geometry) =
                if is_view || is_followed[index] || single_out(node) {
                    contents.push(Assembly::default());
                    joints.push(Joint::new(Some(index), node, above));
                    (joints.len() - 1, Matrix4::identity())
                } else {
                    (above.0, above.1 * node.parent_from_local())
                };
            let place = |&primitive| Piece { primitive, assembly_from_geometry };
            contents[joint].pieces.extend(node.primitives.iter().map(place));
            places.push((joint, assembly_from_geometry));
        }
        let joint_of = |node: usize| places[node].0;
        for (puppet, deformer) in model.deformers.iter().enumerate() {
            joints[joint_of(deformer.node)].puppet = Some(puppet);
        }
        let nodes = || model.nodes.iter().zip(&places);
        let lamp =
            |(node, lamp): &(usize, Lamp)| (joint_of(*node), lamp.transformed(&places[*node].1));
        let mut playback = Self {
            assemblies: Vec::new(),
            groups: Vec::new(),
            joints,
            joint_of_groups: Vec::new(),
            camera: nodes().find_map(|(node, place)| Some((place.0, node.camera?))),
            sun: nodes().find_map(|(node, place)| Some((place.0, node.sun?))),
            lamps: model.lamps.iter().map(lamp).collect(),
            clips: clips(model, joint_of),
            puppets: model.deformers.iter().map(|it| Puppet::new(model, it, joint_of)).collect(),
        };
        playback.add_groups(contents);
        playback
    }

    /// The pose after `time` seconds of the default act.
    pub fn pose(&self, time: f64) -> Pose {
        self.perform(&Act::default(), time)
    }

    /// The pose after `time` seconds of an act, whose clips loop.
    pub fn perform(&self, act: &Act, time: f64) -> Pose {
        let mut transforms: Vec<_> = self.joints.iter().map(|joint| joint.rest).collect();
        let mut weights: Vec<_> = self.puppets.iter().map(|it| it.weights.clone()).collect();
        for (index, clip) in self.clips.iter().enumerate() {
            if act.clip.map_or(clip.plays_unasked, |chosen| chosen == index) {
                self.play(clip, time * act.speed + act.phase, &mut transforms, &mut weights);
            }
        }
        let mut model_from_joints = Vec::with_capacity(self.joints.len());
        model_from_joints.push(Matrix4::identity());
        for (joint, transform) in self.joints.iter().zip(transforms).skip(1) {
            let model_from_parent = model_from_joints[joint.anchor] * joint.anchor_from_parent;
            model_from_joints.push(model_from_parent * transform.to_matrix());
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
        let posture = |(puppet, weights): (&Puppet, _)| puppet.posture(&model_from_joints, weights);
        Pose {
            model_from_groups: self.joint_of_groups.iter().map(|&i| model_from_joints[i]).collect(),
            camera: self.camera.map(camera),
            sun: self.sun.map(sun),
            lamps: self
                .lamps
                .iter()
                .map(|(i, lamp)| lamp.transformed(&model_from_joints[*i]))
                .collect(),
            postures: self.puppets.iter().zip(weights).map(posture).collect(),
        }
    }

    /// The box round the model in a pose, given the box round each of its assemblies.
    pub fn bounds(&self, pose: &Pose, assembly_bounds: &[Aabb]) -> Aabb {
        let posed = |(group, model_from_group): (&Group, _)| {
            let moved = group.posture.map(|posture| pose.postures[posture].bounds);
            moved.unwrap_or(assembly_bounds[group.assembly]).transformed(model_from_group)
        };
        self.groups.iter().zip(&pose.model_from_groups).map(posed).fold(Aabb::EMPTY, Aabb::union)
    }

    fn play(&self, clip: &Clip, time: f64, transforms: &mut [Transform], weights: &mut [Vec<f32>]) {
        let duration = f64::from(clip.animation.duration);
        let time = if duration > 0.0 { time.rem_euclid(duration) as f32 } else { 0.0 };
        for (track, &joint) in clip.animation.tracks.iter().zip(&clip.joint_of_tracks) {
            let (value, transform) = (track.sample(time), &mut transforms[joint]);
            match (track.property, self.joints[joint].puppet) {
                (Property::Translation, _) => transform.translation = value.xyz(),
                (Property::Rotation, _) => transform.rotation = rotation_from(value),
                (Property::Scale, _) => transform.scale = value.xyz(),
                (Property::Weights(first), Some(puppet)) => {
                    let driven = weights[puppet].iter_mut().skip(first);
                    driven.zip(&value).for_each(|(weight, value)| *weight = *value);
                }
                (Property::Weights(_), None) => {}
            }
        }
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
            let Joint { node, puppet, .. } = self.joints[joint];
            self.groups.push(Group { node, assembly, posture: puppet });
            self.joint_of_groups.push(joint);
        }
    }
}

impl Joint {
    fn new(index: Option<usize>, node: &Node, above: (usize, Matrix4<f32>)) -> Self {
        let (anchor, anchor_from_parent) = above;
        Self { node: index, anchor, anchor_from_parent, rest: node.transform(), puppet: None }
    }
}

impl Puppet {
    fn new(model: &Model, deformer: &Deformer, joint_of: impl Fn(usize) -> usize) -> Self {
        let primitives = model.nodes[deformer.node].primitives.iter();
        Self {
            bones: deformer
                .bones
                .iter()
                .map(|it| Bone { node: it.node.map(&joint_of), ..*it })
                .collect(),
            weights: deformer.weights.clone(),
            deformations: primitives
                .filter_map(|it| model.geometries[it.geometry].deformation.clone())
                .collect(),
        }
    }

    fn posture(&self, model_from_joints: &[Matrix4<f32>], mut weights: Vec<f32>) -> Posture {
        let joints: Vec<_> =
            self.bones.iter().map(|bone| bone.posed(|it| model_from_joints[it])).collect();
        weights.iter_mut().zip(&self.weights).for_each(|(weight, default)| *weight -= default);
        let boxes = self.deformations.iter().map(|it| it.bounds(&joints, &weights));
        Posture { bounds: boxes.fold(Aabb::EMPTY, Aabb::union), joints, weights }
    }
}

/// For each node, whether a clip moves it or a skin needs its transform.
fn followed_nodes(model: &Model) -> Vec<bool> {
    let moved = model.animations.iter().flat_map(|clip| &clip.tracks).map(|track| track.node);
    let bones = model.deformers.iter().flat_map(|it| it.bones.iter()).filter_map(|bone| bone.node);
    let mut is_followed = vec![false; model.nodes.len()];
    for node in moved.chain(bones).chain(model.deformers.iter().map(|it| it.node)) {
        is_followed[node] = true;
    }
    is_followed
}

fn clips(model: &Model, joint_of: impl Fn(usize) -> usize) -> Vec<Clip> {
    let mut taken = HashSet::new();
    let clip = |animation: &Arc<Animation>| {
        let joint_of_tracks: Vec<_> = animation.tracks.iter().map(|it| joint_of(it.node)).collect();
        let plays_unasked = !joint_of_tracks.iter().any(|joint| taken.contains(joint));
        if plays_unasked {
            taken.extend(joint_of_tracks.iter().copied());
        }
        Clip { animation: animation.clone(), joint_of_tracks, plays_unasked }
    };
    model.animations.iter().map(clip).collect()
}

fn fingerprint(assembly: &Assembly) -> u128 {
    let mut hasher = Xxh3::new();
    for Piece { primitive, assembly_from_geometry } in &assembly.pieces {
        hasher.update(bytemuck::bytes_of(&[primitive.geometry, primitive.material]));
        hasher.update(bytemuck::cast_slice(assembly_from_geometry.as_slice()));
    }
    hasher.digest128()
}
