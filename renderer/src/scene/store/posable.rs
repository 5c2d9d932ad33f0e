//! Assemblies with vertices of their own, which a compute pass poses. Once it has, they are drawn
//! as any others are.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use crumple_content::{Aabb, Assembly, Geometry, Posture};

use super::Store;
use crate::backend::{Buffer, Memory, Slice};
use crate::error::{Error, Result};
use crate::frame::{AssemblyId, ModelId};
use crate::graph::Graph;
use crate::shared::models::{BoundVertex, MorphDelta, PoseJob};
use crate::shared::rows;

/// A geometry's deformation on the GPU.
pub struct Skin {
    pub vertices: Slice,
    pub deltas: Slice,
    pub vertex_count: u32,
    /// How many of each a posture must have.
    joint_count: usize,
    weight_count: usize,
}

pub(super) struct Posable {
    pub(super) copies: Vec<PosedCopy>,
    pub(super) has_shape: bool,
}

pub(super) struct PosedCopy {
    /// An index into the assembly's pieces.
    piece: usize,
    skin: Arc<Skin>,
    pub(super) vertices: Range<u32>,
}

/// What one frame poses.
#[derive(Default)]
pub struct PoseWork {
    pub jobs: Vec<(Arc<Skin>, PoseJob)>,
    pub joints: Vec<[[f32; 4]; 3]>,
    pub weights: Vec<f32>,
}

impl Skin {
    pub(super) fn upload(graph: &mut Graph, geometry: &Geometry) -> Result<Option<Arc<Self>>> {
        let fits = |it: &&Arc<crumple_content::Deformation>| {
            let count = it.deltas.len() as u32;
            !it.vertices.is_empty()
                && it.vertices.len() == geometry.attributes.len()
                && it.vertices.iter().all(|vertex| vertex.deltas.end <= count)
        };
        let Some(deformation) = geometry.deformation.as_ref().filter(fits) else { return Ok(None) };
        let vertices =
            deformation.vertices.iter().zip(&geometry.attributes).map(|(bound, kept)| {
                let [x, y, z] = bound.tangent;
                BoundVertex {
                    position: bound.position,
                    first_delta: bound.deltas.start,
                    normal: bound.normal,
                    end_delta: bound.deltas.end,
                    tangent: [x, y, z, kept.unpack_tangent()[3]],
                    joints: bound.joints.map(|joint| joint as f32),
                    weights: bound.weights,
                    uv0: kept.uv0,
                    uv1: bytemuck::cast(kept.uv1),
                    color: bytemuck::cast(kept.color),
                }
            });
        let deltas = deformation.deltas.iter().map(|it| MorphDelta {
            position: it.position,
            target: it.target,
            normal: it.normal,
            unused: 0,
        });
        let count = |highest: Option<u32>| highest.map_or(0, |it| it as usize + 1);
        Ok(Some(Arc::new(Self {
            vertices: lasting(graph, "bound vertices", &vertices.collect::<Vec<_>>())?,
            deltas: lasting(graph, "morph targets", &deltas.collect::<Vec<_>>())?,
            vertex_count: deformation.vertices.len() as u32,
            joint_count: count(deformation.vertices.iter().flat_map(|it| it.joints).max()),
            weight_count: count(deformation.deltas.iter().map(|it| it.target).max()),
        })))
    }
}

fn lasting<T: Pod>(graph: &mut Graph, name: &str, values: &[T]) -> Result<Slice> {
    let size = (values.len().max(1) * size_of::<T>()) as u64;
    graph.check_storage_size(name, size)?;
    let buffer = Buffer::new(graph.device(), name, size, Memory::Device)?.whole();
    graph.upload(values, buffer.clone())?;
    Ok(buffer)
}

impl Store {
    pub fn add_posable(
        &mut self,
        graph: &mut Graph,
        model: ModelId,
        assembly: &Assembly,
    ) -> Result<AssemblyId> {
        let id = self.add_assembly(model, assembly);
        let Some(stored) = self.assemblies.get_mut(&id) else { return Ok(id) };
        let posable = stored.posable.insert(Posable { copies: Vec::new(), has_shape: false });
        for (piece, record) in stored.pending.iter_mut().enumerate() {
            let Some(skin) = stored.pieces[piece].geometry.skin.clone() else { continue };
            let vertices = self.attributes.reserve(graph, skin.vertex_count as usize)?;
            self.positions
                .cover(graph, &vertices)
                .inspect_err(|_| self.attributes.remove(vertices.clone()))?;
            record.vertex_offset = vertices.start as i32;
            posable.copies.push(PosedCopy { piece, skin, vertices });
        }
        Ok(id)
    }

    /// Gives an assembly a posture's bounds, and adds the moving of its vertices to `work`.
    pub fn pose(
        &mut self,
        graph: &mut Graph,
        id: AssemblyId,
        posture: &Posture,
        work: &mut PoseWork,
    ) -> Result<()> {
        self.prepare(graph, id)?;
        let Some(stored) = self.assemblies.get_mut(&id) else { return Ok(()) };
        let Some(posable) = &mut stored.posable else { return Ok(()) };
        for PosedCopy { piece, skin, vertices } in &posable.copies {
            if posture.joints.len() < skin.joint_count || posture.weights.len() < skin.weight_count
            {
                return Err(Error::Content("a posture has too few joints or weights".into()));
            }
            let piece = &mut stored.pieces[*piece];
            piece.bounds = posture.bounds;
            let job = PoseJob {
                center: posture.bounds.center().into(),
                piece: piece.index,
                half_size: (posture.bounds.size() / 2.0).into(),
                first_vertex: vertices.start,
                first_joint: work.joints.len() as u32,
                first_weight: work.weights.len() as u32,
                unused: [0.0; 2],
            };
            work.jobs.push((skin.clone(), job));
        }
        work.joints.extend(posture.joints.iter().map(rows));
        work.weights.extend(&posture.weights);
        posable.has_shape = true;
        stored.bounds = stored.pieces.iter().map(|it| it.bounds).fold(Aabb::EMPTY, Aabb::union);
        Ok(())
    }
}
