//! A loaded model: its node tree and everything that the nodes draw.

use std::path::PathBuf;
use std::sync::Arc;

use nalgebra::{Matrix4, UnitQuaternion, Vector3};

use crate::transform::Transform;
use crate::{Aabb, Animation, Assembly, Geometry, Image, Material, Piece, Projection};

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
    /// The file's first animation.
    pub animation: Option<Arc<Animation>>,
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

    /// The box round the model at rest.
    pub fn bounds(&self) -> Aabb {
        self.assembly().bounds(self)
    }
}
