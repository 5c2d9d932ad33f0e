//! Gathers shapes, materials and images into a model.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use nalgebra::Matrix4;
use rayon::prelude::*;

use super::Shape;
use crate::geometry::{Binding, Influence};
use crate::{
    Bone, Deformer, Geometry, Image, Material, MeshData, Model, Node, Primitive, TextureRef,
    TextureSlot,
};

/// A model whose geometry is not built yet.
pub(crate) struct Kit {
    model: Model,
    /// Each with its influences, if it is skinned.
    meshes: Vec<(MeshData, Vec<Influence>)>,
}

impl Kit {
    pub(crate) fn new(name: &str) -> Self {
        Self { model: Model { name: name.to_owned(), ..Model::default() }, meshes: Vec::new() }
    }

    /// Adds a material with these images, and returns its index.
    pub(crate) fn material(
        &mut self,
        mut material: Material,
        images: impl IntoIterator<Item = (TextureSlot, Arc<Image>)>,
    ) -> usize {
        for (slot, image) in images {
            let known = self.model.images.iter().position(|known| Arc::ptr_eq(known, &image));
            let index = known.unwrap_or_else(|| {
                self.model.images.push(image);
                self.model.images.len() - 1
            });
            material.textures[slot as usize] = Some(TextureRef::new(index));
        }
        self.model.materials.push(material);
        self.model.materials.len() - 1
    }

    /// Adds shapes, each with its material, for any number of nodes to draw.
    pub(crate) fn mesh(
        &mut self,
        layers: impl IntoIterator<Item = (usize, Shape)>,
    ) -> Vec<Primitive> {
        let mut merged: BTreeMap<usize, Shape> = BTreeMap::new();
        for (material, shape) in layers {
            *merged.entry(material).or_default() += shape;
        }
        let add = |(material, shape): (usize, Shape)| {
            let normal_map = self.model.materials[material].texture(TextureSlot::Normal);
            let normal_map_uv_set = normal_map.map(|texture| texture.uv_set);
            self.meshes.push((MeshData { normal_map_uv_set, ..shape.into() }, Vec::new()));
            Primitive { geometry: self.meshes.len() - 1, material }
        };
        merged.into_iter().map(add).collect()
    }

    /// Adds a node, and returns its index.
    pub(crate) fn node(&mut self, node: Node) -> usize {
        self.model.nodes.push(node);
        self.model.nodes.len() - 1
    }

    /// Adds a node that draws these shapes where they are, and returns its index.
    pub(crate) fn part(
        &mut self,
        name: &str,
        parent: Option<usize>,
        layers: impl IntoIterator<Item = (usize, Shape)>,
    ) -> usize {
        let primitives = self.mesh(layers);
        self.node(Node::new(name, parent, primitives))
    }

    /// Adds a node that draws a shape which every node so far moves, as a bone. Each vertex has an
    /// influence.
    pub(crate) fn skin(&mut self, material: usize, shape: Shape, influences: Vec<Influence>) {
        let bone = |(node, model_from_node): (usize, Matrix4<f32>)| Bone {
            node: Some(node),
            joint_from_mesh: model_from_node.try_inverse().unwrap_or_default(),
        };
        let bones = self.model.model_from_nodes().into_iter().enumerate().map(bone).collect();
        let node = self.part("skin", None, [(material, shape)]);
        self.meshes[self.model.nodes[node].primitives[0].geometry].1 = influences;
        self.model.deformers.push(Deformer { node, bones, weights: Vec::new() });
    }

    pub(crate) fn finish(self) -> Model {
        let rest_joints = vec![Matrix4::identity(); self.model.nodes.len()];
        let build = |(mesh, influences): (MeshData, Vec<Influence>)| {
            if influences.is_empty() {
                return Geometry::build(mesh);
            }
            let binding =
                Binding { mesh, influences, targets: Vec::new(), rest_joints: rest_joints.clone() };
            let Ok(geometry) = binding.build(|mesh| Ok::<_, Infallible>(Geometry::build(mesh)));
            geometry
        };
        let meshes = self.meshes.into_par_iter().with_max_len(1);
        Model { geometries: meshes.map(build).map(Arc::new).collect(), ..self.model }
    }
}
