//! A loaded model: its node tree and everything that the nodes draw.

use std::path::PathBuf;
use std::sync::Arc;

use nalgebra::{Matrix4, UnitQuaternion, Vector3};

use crate::transform::Transform;
use crate::{Aabb, Animation, Assembly, Geometry, Image, Lamp, Material, Piece, Projection};

/// A geometry drawn with a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Primitive {
    /// An index into [`Model::geometries`].
    pub geometry: usize,
    /// An index into [`Model::materials`].
    pub material: usize,
}

/// A place in a model's tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// The artist's name for it, or empty.
    pub name: String,
    /// An index into [`Model::nodes`], always lower than this node's own.
    pub parent: Option<usize>,
    /// The offset from the parent.
    pub translation: Vector3<f32>,
    /// The rotation relative to the parent.
    pub rotation: UnitQuaternion<f32>,
    /// The scale relative to the parent. A negative one mirrors.
    pub scale: Vector3<f32>,
    /// What is drawn here.
    pub primitives: Vec<Primitive>,
    /// A camera that looks along the node's -Z.
    pub camera: Option<Projection>,
    /// A directional light along the node's -Z: its linear colour times its intensity.
    pub sun: Option<[f32; 3]>,
}

impl Default for Node {
    fn default() -> Self {
        Self::new("", None, Vec::new())
    }
}

impl Node {
    /// A node at its parent's origin.
    pub fn new(name: impl Into<String>, parent: Option<usize>, primitives: Vec<Primitive>) -> Self {
        Self {
            name: name.into(),
            parent,
            translation: Vector3::zeros(),
            rotation: UnitQuaternion::identity(),
            scale: Vector3::repeat(1.0),
            primitives,
            camera: None,
            sun: None,
        }
    }

    /// The node's transform at rest.
    pub fn parent_from_local(&self) -> Matrix4<f32> {
        self.transform().to_matrix()
    }

    pub(crate) fn transform(&self) -> Transform {
        Transform { translation: self.translation, rotation: self.rotation, scale: self.scale }
    }

    pub(crate) fn placed(self, Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, rotation, scale, ..self }
    }
}

/// A joint of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    /// An index into [`Model::nodes`]. With none, its vertices stay as they were bound.
    pub node: Option<usize>,
    /// The inverse of its transform when the skin was bound.
    pub joint_from_mesh: Matrix4<f32>,
}

impl Bone {
    /// What moves the vertices that no joint does. It is the last of every skin.
    pub(crate) fn fixed() -> Self {
        Self { node: None, joint_from_mesh: Matrix4::identity() }
    }

    pub(crate) fn posed(&self, model_from_node: impl Fn(usize) -> Matrix4<f32>) -> Matrix4<f32> {
        self.node.map_or(Matrix4::identity(), |node| model_from_node(node) * self.joint_from_mesh)
    }
}

/// What poses the primitives of one node.
#[derive(Clone, Debug)]
pub struct Deformer {
    /// An index into [`Model::nodes`]. A skinned node is at the model's origin.
    pub node: usize,
    /// Its skin.
    pub bones: Arc<[Bone]>,
    /// Each morph target's default weight.
    pub weights: Vec<f32>,
}

/// A named choice of materials, such as a car's paint and trim.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The artist's name for it.
    pub name: String,
    /// Indices into [`Model::materials`]: one that is drawn with, and the one that it becomes.
    pub swaps: Vec<(usize, usize)>,
}

impl Variant {
    /// Changes a model's materials to this variant's.
    pub fn apply(&self, materials: &mut [Material]) {
        for &(worn, source) in &self.swaps {
            materials[worn] = materials[source].clone();
        }
    }
}

/// One glTF scene, or a model made in code. Cloning shares the large data.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// A short name, such as the file's stem.
    pub name: String,
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    /// Shared by every node that draws them.
    pub geometries: Vec<Arc<Geometry>>,
    /// Shared by every node that draws with them.
    pub materials: Vec<Material>,
    /// Shared by every material that samples them.
    pub images: Vec<Arc<Image>>,
    /// What the file calls each image. The list may be shorter than `images`.
    pub image_names: Vec<String>,

    /// Its clips.
    pub animations: Vec<Arc<Animation>>,
    /// The nodes whose geometry has a [`Deformation`](crate::Deformation).
    pub deformers: Vec<Deformer>,
    /// Each with the node whose space it is in.
    pub lamps: Vec<(usize, Lamp)>,
    /// Other sets of materials that it can wear.
    pub variants: Vec<Variant>,
    /// Every file that it was read from, the model's own first.
    pub files: Vec<PathBuf>,
    /// What the import left out or changed.
    pub warnings: Vec<String>,
}

impl Model {
    /// Every node's transform at rest.
    pub fn model_from_nodes(&self) -> Vec<Matrix4<f32>> {
        let mut transforms: Vec<Matrix4<f32>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let local = node.parent_from_local();
            transforms.push(node.parent.map_or(local, |parent| transforms[parent] * local));
        }
        transforms
    }

    /// The whole model at rest, as one rigid thing.
    pub fn assembly(&self) -> Assembly {
        let placed = self.nodes.iter().zip(self.model_from_nodes());
        let pieces = placed.flat_map(|(node, assembly_from_geometry)| {
            let place = move |&primitive| Piece { primitive, assembly_from_geometry };
            node.primitives.iter().map(place)
        });
        Assembly { pieces: pieces.collect() }
    }

    /// Its materials, images and geometries, with nothing that refers to a node.
    pub(crate) fn without_nodes(&self) -> Self {
        let (nodes, animations, deformers, lamps) = Default::default();
        Self { nodes, animations, deformers, lamps, ..self.clone() }
    }

    /// The lamps at rest, in the model's space.
    pub fn lamps_at_rest(&self) -> Vec<Lamp> {
        let model_from_nodes =
            if self.lamps.is_empty() { Vec::new() } else { self.model_from_nodes() };
        self.lamps.iter().map(|(node, lamp)| lamp.transformed(&model_from_nodes[*node])).collect()
    }

    /// The index of the clip of this name, in any case, or else a message that lists them.
    pub fn find_clip(&self, name: &str) -> Result<usize, String> {
        find("clip", name, self.animations.iter().map(|clip| clip.name.as_str()))
    }

    /// Like [`Self::find_clip`], for a variant.
    pub fn find_variant(&self, name: &str) -> Result<usize, String> {
        find("variant", name, self.variants.iter().map(|variant| variant.name.as_str()))
    }

    /// The box round the model at rest.
    pub fn bounds(&self) -> Aabb {
        self.assembly().bounds(self)
    }
}

pub(crate) fn find<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<usize, String> {
    let names: Vec<_> = names.collect();
    names.iter().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let listed: Vec<_> = names.iter().map(|name| format!("{name:?}")).collect();
        let listed = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
        format!("there is no {kind} {name:?}; there are {listed}")
    })
}
