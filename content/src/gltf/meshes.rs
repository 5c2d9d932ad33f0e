//! Works out which geometries a model draws, and builds each once.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Matrix4;
use rayon::prelude::*;

use super::accessor::check_numbers;
use super::buffers::Source;
use super::materials::{Materials, UvUse};
use super::vertices::{Vertices, topology};
use super::{Context, Result, Warnings, item, schema, skins};
use crate::geometry::{Binding, GeometryCache};
use crate::progress::Step;
use crate::{Geometry, MeshData, Primitive};

/// A mesh, and what poses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshUse {
    pub(super) mesh: usize,
    pub(super) skin: Option<usize>,
    /// The node whose morph weights replace the mesh's own.
    pub(super) weighted_by: Option<usize>,
    /// Whether clips can change the pose. Otherwise it is baked in.
    pub(super) is_live: bool,
}

impl MeshUse {
    /// The default weight of each morph target.
    pub(super) fn weights(&self, document: &schema::Document) -> Result<Vec<f32>> {
        let mesh = item(&document.meshes, self.mesh, "mesh")?;
        let mut weights = self
            .weighted_by
            .map_or(mesh.weights.clone(), |node| document.nodes[node].weights.to_vec());
        weights.resize(mesh.primitives.iter().map(|it| it.targets.len()).max().unwrap_or(0), 0.0);
        check_numbers(&weights)?;
        Ok(weights)
    }
}

/// The geometries that have been asked for so far.
pub(super) struct Meshes<'a> {
    source: &'a Source<'a>,
    pub(super) materials: Materials<'a>,
    known_meshes: HashMap<MeshUse, Vec<Primitive>>,
    known_geometries: HashMap<GeometryKey<'a>, usize>,
    jobs: Vec<Job<'a>>,
}

/// Primitives with equal keys differ at most in their material's factors.
#[derive(PartialEq, Eq, Hash)]
struct GeometryKey<'a> {
    attributes: &'a schema::Attributes,
    indices: Option<usize>,
    mode: Option<u32>,
    uvs: UvUse,
    targets: &'a [schema::Attributes],
    posed_as: Option<MeshUse>,
}

struct Job<'a> {
    owner: MeshUse,
    primitive: &'a schema::Primitive,
    uvs: UvUse,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(source: &'a Source, keeps_uvs: bool) -> Self {
        Self {
            source,
            materials: Materials::new(source.document, keeps_uvs),
            known_meshes: HashMap::new(),
            known_geometries: HashMap::new(),
            jobs: Vec::new(),
        }
    }

    /// What a node with this mesh draws.
    pub(super) fn primitives(
        &mut self,
        owner: MeshUse,
        warnings: &mut Warnings,
    ) -> Result<&[Primitive]> {
        if !self.known_meshes.contains_key(&owner) {
            let mut primitives = Vec::new();
            for primitive in &item(&self.source.document.meshes, owner.mesh, "mesh")?.primitives {
                if primitive.attributes.contains_key("POSITION") {
                    primitives
                        .push(self.add(owner, primitive, warnings).within("mesh", owner.mesh)?);
                }
            }
            self.known_meshes.insert(owner, primitives);
        }
        Ok(&self.known_meshes[&owner])
    }

    fn add(
        &mut self,
        owner: MeshUse,
        primitive: &'a schema::Primitive,
        warnings: &mut Warnings,
    ) -> Result<Primitive> {
        let (material, uvs) = self.materials.get(primitive, warnings)?;
        let key = GeometryKey {
            attributes: &primitive.attributes,
            indices: primitive.indices,
            mode: primitive.mode,
            uvs,
            targets: &primitive.targets,
            posed_as: is_posed(owner, primitive).then_some(owner),
        };
        let geometry = *self.known_geometries.entry(key).or_insert_with(|| {
            self.jobs.push(Job { owner, primitive, uvs });
            self.jobs.len() - 1
        });
        Ok(Primitive { geometry, material })
    }

    /// Builds every geometry, given the joint matrices of each skin.
    pub(super) fn build(
        &self,
        skins: &[Vec<Matrix4<f32>>],
        cache: &GeometryCache,
    ) -> Result<Vec<Arc<Geometry>>> {
        let build = |(job, _step): (&Job, Step)| {
            self.build_one(job, skins, cache).within("mesh", job.owner.mesh).map(Arc::new)
        };
        self.jobs
            .par_iter()
            .zip(Step::several(self.jobs.len()))
            .with_max_len(1)
            .map(build)
            .collect()
    }

    fn build_one(
        &self,
        job: &Job,
        skins: &[Vec<Matrix4<f32>>],
        cache: &GeometryCache,
    ) -> Result<Geometry> {
        let (vertices, indices) = Vertices::open(self.source, job.primitive)?;
        let mesh = read(job, &vertices, indices)?;
        let build = |mesh: MeshData| {
            check_numbers(mesh.positions.as_flattened()).map(|()| cache.build(mesh))
        };
        if !is_posed(job.owner, job.primitive) {
            return build(mesh);
        }
        let rest_joints = match job.owner.skin {
            Some(skin) => item(skins, skin, "skin")?.clone(),
            None => vec![Matrix4::identity()],
        };
        let targets = job.primitive.targets.iter().map(|it| skins::morph_target(&vertices, it));
        let mut binding = Binding {
            influences: skins::influences(
                &vertices,
                mesh.positions.len(),
                rest_joints.len() as u32 - 1,
            )?,
            targets: targets.collect::<Result<_>>()?,
            mesh,
            rest_joints,
        };
        binding.apply_weights(&job.owner.weights(self.source.document)?);
        if job.owner.is_live { binding.build(build) } else { build(binding.at_rest()) }
    }
}

fn is_posed(owner: MeshUse, primitive: &schema::Primitive) -> bool {
    owner.skin.is_some() || !primitive.targets.is_empty()
}

/// Leaves out the streams that the material never reads: their seams would split vertices and
/// hold back the simplifier.
fn read(job: &Job, vertices: &Vertices, indices: Vec<u32>) -> Result<MeshData> {
    let uv = |set: Option<u32>| match set {
        Some(set) => vertices.attribute(&format!("TEXCOORD_{set}")),
        None => Ok(Vec::new()),
    };
    let has_normal_map = job.uvs.normal_map.is_some();
    Ok(MeshData {
        positions: vertices.attribute("POSITION")?,
        normals: vertices.attribute("NORMAL")?,
        tangents: if has_normal_map { vertices.attribute("TANGENT")? } else { Vec::new() },
        uv0: uv(job.uvs.sets[0])?,
        uv1: uv(job.uvs.sets[1])?,
        colors: vertices.attribute("COLOR_0")?,
        indices,
        normal_map_uv_set: job.uvs.normal_map,
        topology: topology(job.primitive)?,
        origins: Vec::new(),
    })
}
