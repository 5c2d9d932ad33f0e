//! The models and assemblies that are on the GPU.

mod posable;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crumple_content::{Aabb, Assembly, Geometry, MAX_LODS, Material, Model, VertexAttributes};

use self::posable::Posable;
pub use self::posable::{PoseWork, Skin};
use super::Materials;
use super::arena::Arena;
use crate::error::{Error, Result};
use crate::frame::{AssemblyId, ModelId};
use crate::graph::Graph;
use crate::shared::{self, rows};

/// Where a geometry's data lies in the arenas.
#[derive(Clone)]
pub struct StoredGeometry {
    vertex_offset: u32,
    bounds: Aabb,
    /// For finding where water is.
    pub source: std::sync::Arc<Geometry>,
    pub lods: Range<u32>,
    pub shadow_lods: Range<u32>,
    skin: Option<Arc<Skin>>,
}

struct StoredModel {
    geometries: Vec<StoredGeometry>,
    materials: Materials,
    vertices: Range<u32>,
    indices: Range<u32>,
    lods: Range<u32>,
}

pub struct StoredPiece {
    /// In the arena of pieces.
    pub index: u32,
    pub geometry: StoredGeometry,
    pub material: usize,
    pub mirrored: bool,
    pub assembly_from_geometry: nalgebra::Matrix4<f32>,
    /// In the assembly's space.
    pub bounds: Aabb,
}

pub struct StoredAssembly {
    pub model: ModelId,
    pub pieces: Vec<StoredPiece>,
    pub bounds: Aabb,
    /// The pieces until a frame first draws them, and their range of the arena after.
    pending: Vec<shared::Piece>,
    range: Range<u32>,
    posable: Option<Posable>,
}

pub struct Store {
    /// It mirrors `attributes`, so a vertex has one index in both.
    pub positions: Arena<[f32; 3]>,
    pub attributes: Arena<VertexAttributes>,
    pub indices: Arena<u32>,
    pub lods: Arena<shared::Lod>,
    pub pieces: Arena<shared::Piece>,
    models: HashMap<ModelId, StoredModel>,
    assemblies: HashMap<AssemblyId, StoredAssembly>,
    /// Counts every change. Ids are taken from it, so none is ever used twice.
    version: u32,
}

impl Store {
    pub fn new(graph: &Graph) -> Result<Self> {
        Ok(Self {
            positions: Arena::new(graph, "positions")?,
            attributes: Arena::new(graph, "vertex attributes")?,
            indices: Arena::new(graph, "indices")?,
            lods: Arena::new(graph, "levels of detail")?,
            pieces: Arena::new(graph, "pieces")?,
            models: HashMap::new(),
            assemblies: HashMap::new(),
            version: 0,
        })
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// The bytes of the largest buffer of geometry.
    pub fn largest_buffer(&self) -> u64 {
        self.attributes.whole().size.max(self.indices.whole().size)
    }

    /// An assembly that can be drawn.
    pub fn assembly(&self, id: AssemblyId) -> Option<&StoredAssembly> {
        self.assemblies.get(&id).filter(|it| it.posable.as_ref().is_none_or(|it| it.has_shape))
    }

    /// The materials of a stored assembly's model.
    pub fn materials(&self, model: ModelId) -> &Materials {
        &self.models[&model].materials
    }

    pub fn color_texture(
        &self,
        model: ModelId,
        image: usize,
    ) -> Option<&std::sync::Arc<crate::backend::Image>> {
        self.models.get(&model)?.materials.color_texture(image)
    }

    pub fn add_model(&mut self, graph: &mut Graph, model: &Model) -> Result<ModelId> {
        if !model.geometries.iter().all(|geometry| is_sound(geometry)) {
            return Err(Error::Content(format!("{} has an index out of range", model.name)));
        }
        let materials = Materials::upload(graph, model)?;
        let skins = model.geometries.iter().map(|it| Skin::upload(graph, it));
        let skins = skins.collect::<Result<Vec<_>>>()?;
        let [vertices, indices, lods] = self.add_geometry(graph, model)?;

        let (mut next_vertex, mut next_lod) = (vertices.start, lods.start);
        let locate = |(geometry, skin): (&Arc<Geometry>, _)| StoredGeometry {
            skin,
            vertex_offset: take(&mut next_vertex, geometry.positions.len()).start,
            bounds: geometry.bounds,
            source: geometry.clone(),
            lods: take(&mut next_lod, geometry.lods.len()),
            shadow_lods: take(&mut next_lod, geometry.shadow_lods.len()),
        };
        let geometries = model.geometries.iter().zip(skins).map(locate).collect();
        self.version += 1;
        let stored = StoredModel { geometries, materials, vertices, indices, lods };
        self.models.insert(ModelId(self.version), stored);
        Ok(ModelId(self.version))
    }

    /// The ranges of a model's vertices, indices and levels of detail. A failure takes none.
    fn add_geometry(&mut self, graph: &mut Graph, model: &Model) -> Result<[Range<u32>; 3]> {
        let [mut vertices, mut indices] = [0..0, 0..0];
        let mut add = || {
            vertices = self.attributes.insert(graph, &joined(model, |g| &g.attributes))?;
            self.positions.cover(graph, &vertices)?;
            graph.upload(&joined(model, |g| &g.positions), self.positions.part(&vertices))?;
            indices = self.indices.insert(graph, &joined(model, |g| &g.indices))?;
            self.lods.insert(graph, &lod_table(model, indices.start))
        };
        let lods = add().inspect_err(|_| {
            self.attributes.remove(vertices.clone());
            self.indices.remove(indices.clone());
        })?;
        Ok([vertices, indices, lods])
    }

    pub fn remove_model(&mut self, id: ModelId) {
        let Some(model) = self.models.remove(&id) else { return };
        self.attributes.remove(model.vertices);
        self.indices.remove(model.indices);
        self.lods.remove(model.lods);
        for (_, assembly) in self.assemblies.extract_if(|_, assembly| assembly.model == id) {
            self.pieces.remove(assembly.range);
            for copy in assembly.posable.into_iter().flat_map(|it| it.copies) {
                self.attributes.remove(copy.vertices);
            }
        }
        self.version += 1;
    }

    pub fn set_material(&mut self, model: ModelId, index: usize, material: &Material) {
        if let Some(model) = self.models.get_mut(&model) {
            model.materials.set(index, material);
            self.version += 1;
        }
    }

    /// Pieces that the model does not have are left out.
    pub fn add_assembly(&mut self, model: ModelId, assembly: &Assembly) -> AssemblyId {
        self.version += 1;
        let id = AssemblyId(self.version);
        let Some(StoredModel { geometries, materials, .. }) = self.models.get(&model) else {
            return id;
        };
        let known = assembly.pieces.iter().filter_map(|piece| {
            let geometry = geometries.get(piece.primitive.geometry)?;
            let drawable =
                piece.primitive.material < materials.len() && !geometry.bounds.is_empty();
            drawable.then(|| place(piece, geometry))
        });
        let (pieces, pending): (Vec<StoredPiece>, _) = known.unzip();
        let bounds = pieces.iter().map(|piece| piece.bounds).fold(Aabb::EMPTY, Aabb::union);
        self.assemblies.insert(
            id,
            StoredAssembly { model, pieces, bounds, pending, range: 0..0, posable: None },
        );
        id
    }

    /// Uploads an assembly's pieces, if this is the first frame that draws it.
    pub fn prepare(&mut self, graph: &mut Graph, id: AssemblyId) -> Result<()> {
        if let Some(assembly) = self.assemblies.get_mut(&id)
            && !assembly.pending.is_empty()
        {
            assembly.range = self.pieces.insert(graph, &assembly.pending)?;
            assembly.pending = Vec::new();
            let indices = assembly.range.clone();
            assembly.pieces.iter_mut().zip(indices).for_each(|(piece, index)| piece.index = index);
        }
        Ok(())
    }
}

/// Whether the GPU can draw every level without reading outside the geometry.
fn is_sound(geometry: &Geometry) -> bool {
    let Geometry { positions, attributes, indices, lods, shadow_lods, .. } = geometry;
    let fits = |lod: &crumple_content::Lod| {
        lod.first_index as usize + lod.index_count as usize <= indices.len()
    };
    positions.len() == attributes.len()
        && indices.iter().copied().max().is_none_or(|last| (last as usize) < positions.len())
        && [lods, shadow_lods]
            .into_iter()
            .all(|chain| (1..=MAX_LODS).contains(&chain.len()) && chain.iter().all(fits))
}

fn joined<T: Copy>(model: &Model, stream: impl Fn(&Geometry) -> &Vec<T>) -> Vec<T> {
    let streams: Vec<&[T]> = model.geometries.iter().map(|g| stream(g).as_slice()).collect();
    streams.concat()
}

/// Each geometry's `lods` and then its `shadow_lods`, as ranges of the shared index buffer.
fn lod_table(model: &Model, mut next_index: u32) -> Vec<shared::Lod> {
    let mut table = Vec::new();
    for geometry in &model.geometries {
        let base = take(&mut next_index, geometry.indices.len()).start;
        table.extend(geometry.lods.iter().chain(&geometry.shadow_lods).map(|lod| shared::Lod {
            first_index: base + lod.first_index,
            index_count: lod.index_count,
            error: lod.error,
            edge_length: lod.edge_length,
        }));
    }
    table
}

fn take(next: &mut u32, count: usize) -> Range<u32> {
    let start = *next;
    *next += count as u32;
    start..*next
}

fn place(
    piece: &crumple_content::Piece,
    geometry: &StoredGeometry,
) -> (StoredPiece, shared::Piece) {
    let transform = &piece.assembly_from_geometry;
    let stored = StoredPiece {
        index: 0,
        geometry: geometry.clone(),
        material: piece.primitive.material,
        mirrored: super::instances::mirrors(transform),
        assembly_from_geometry: *transform,
        bounds: geometry.bounds.transformed(transform),
    };
    let shared = shared::Piece {
        local_from_geometry: rows(transform),
        center: geometry.bounds.center().into(),
        vertex_offset: geometry.vertex_offset as i32,
        half_size: (geometry.bounds.size() / 2.0).into(),
        unused: 0.0,
    };
    (stored, shared)
}
