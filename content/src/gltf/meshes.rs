//! Works out which geometries a model draws, and builds each once.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Matrix4;
use rayon::prelude::*;

use super::accessor::check_numbers;
use super::buffers::Source;
use super::materials::{Materials, UvUse};
use super::vertices::{Vertices, has_triangles};
use super::{Context, Result, Warnings, item, rest_pose, schema};
use crate::geometry::GeometryCache;
use crate::progress::Step;
use crate::{Geometry, MeshData, Primitive};

/// A mesh, and the skin that it is drawn with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshUse {
    pub(super) mesh: usize,
    pub(super) skin: Option<usize>,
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
    posed_as: Option<MeshUse>,
}

struct Job<'a> {
    owner: MeshUse,
    primitive: &'a schema::Primitive,
    uvs: UvUse,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self {
            source,
            materials: Materials::new(source.document),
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
                if !has_triangles(primitive) {
                    warnings.add("points and lines are not drawn");
                } else if primitive.attributes.contains_key("POSITION") {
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
        let is_morphed = !primitive.targets.is_empty();
        if is_morphed {
            warnings.add("morph targets stay at their default weights");
        }
        if owner.skin.is_some() {
            warnings.add("skinned meshes stay in their rest pose");
        }
        let (material, uvs) = self.materials.get(primitive.material, warnings)?;
        let key = GeometryKey {
            attributes: &primitive.attributes,
            indices: primitive.indices,
            mode: primitive.mode,
            uvs,
            posed_as: (is_morphed || owner.skin.is_some()).then_some(owner),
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
            let mesh = self.read(job, skins).within("mesh", job.owner.mesh)?;
            Ok(Arc::new(cache.build(mesh)))
        };
        self.jobs
            .par_iter()
            .zip(Step::several(self.jobs.len()))
            .with_max_len(1)
            .map(build)
            .collect()
    }

    /// Leaves out the streams that the material never reads: their seams would split vertices
    /// and hold back the simplifier.
    fn read(&self, job: &Job, skins: &[Vec<Matrix4<f32>>]) -> Result<MeshData> {
        let (vertices, indices) = Vertices::open(self.source, job.primitive)?;
        let uv = |set: Option<u32>| match set {
            Some(set) => vertices.attribute(&format!("TEXCOORD_{set}")),
            None => Ok(Vec::new()),
        };
        let has_normal_map = job.uvs.normal_map.is_some();
        let mut mesh = MeshData {
            positions: vertices.attribute("POSITION")?,
            normals: vertices.attribute("NORMAL")?,
            tangents: if has_normal_map { vertices.attribute("TANGENT")? } else { Vec::new() },
            uv0: uv(job.uvs.sets[0])?,
            uv1: uv(job.uvs.sets[1])?,
            colors: vertices.attribute("COLOR_0")?,
            indices,
            normal_map_uv_set: job.uvs.normal_map,
        };
        let weights = &self.source.document.meshes[job.owner.mesh].weights;
        rest_pose::morph(&mut mesh, &vertices, &job.primitive.targets, weights)?;
        if let Some(skin) = job.owner.skin {
            rest_pose::skin(&mut mesh, &vertices, item(skins, skin, "skin")?)?;
        }
        check_numbers(mesh.positions.as_flattened())?;
        Ok(mesh)
    }
}
