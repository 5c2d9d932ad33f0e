//! The triangles and vertex attributes of one primitive, plain or compressed with Draco.

use std::ops::Range;

use draco_core::{DecoderBuffer, MeshDecoder};

use super::accessor::{MAX_ELEMENTS, Scalar, check_numbers};
use super::buffers::Source;
use super::schema::{Attributes, Draco, Primitive};
use super::{Result, item};
use crate::Topology;

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

pub(super) fn topology(primitive: &Primitive) -> Result<Topology> {
    match primitive.mode.unwrap_or(TRIANGLES) {
        POINTS => Ok(Topology::Points),
        LINES..=LINE_STRIP => Ok(Topology::Lines),
        TRIANGLES..=TRIANGLE_FAN => Ok(Topology::Triangles),
        other => Err(format!("its mode {other} is not glTF's")),
    }
}

pub(super) struct Vertices<'a> {
    source: &'a Source<'a>,
    primitive: &'a Primitive,
    draco: Option<(&'a Draco, draco_core::Mesh)>,
    /// The vertices that the triangles use. Primitives often share one long accessor.
    range: Range<usize>,
}

impl<'a> Vertices<'a> {
    /// Also gives the list to draw, whose indices are checked and count from the first vertex read.
    pub(super) fn open(source: &'a Source, primitive: &'a Primitive) -> Result<(Self, Vec<u32>)> {
        let draco = match &primitive.extensions.draco {
            Some(draco) => Some((draco, decode_draco(source, draco)?)),
            None => None,
        };
        let (count, mut indices) = match &draco {
            Some((_, mesh)) => {
                (mesh.num_points(), mesh.faces().iter().flatten().map(|point| point.0).collect())
            }
            None => plain_list(source, primitive)?,
        };
        let first = indices.iter().copied().min().unwrap_or(0);
        let end = indices.iter().max().map_or(0, |&last| last as usize + 1);
        if end > count {
            return Err(format!("index {} is past its {count} vertices", end - 1));
        }
        indices.iter_mut().for_each(|index| *index -= first);
        Ok((Self { source, primitive, draco, range: first as usize..end }, indices))
    }

    /// One value for each vertex, or none if the primitive lacks the attribute.
    pub(super) fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        let packed = self.draco.as_ref().and_then(|(draco, mesh)| {
            Some((mesh, *draco.attributes.get(name)?, *self.primitive.attributes.get(name)?))
        });
        match packed {
            Some((mesh, id, accessor)) => self.draco_attribute(mesh, id, accessor),
            None => self.attribute_of(&self.primitive.attributes, name),
        }
    }

    /// Like [`Self::attribute`], from a morph target.
    pub(super) fn attribute_of<const N: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Vec<[f32; N]>> {
        let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
        self.source.floats_in(accessor, self.range.clone()).map_err(|why| format!("{name}: {why}"))
    }

    fn draco_attribute<const N: usize>(
        &self,
        mesh: &draco_core::Mesh,
        id: u32,
        accessor: usize,
    ) -> Result<Vec<[f32; N]>> {
        let accessor = item(&self.source.document.accessors, accessor, "accessor")?;
        let scalar = Scalar::of(accessor.component_type)?;
        let attribute =
            mesh.attribute_by_unique_id(id).ok_or("its Draco data lacks an attribute")?;
        let width = usize::from(attribute.num_components()).clamp(1, N);
        self.source.budget.spend(mesh.num_points(), size_of::<[f32; N]>())?;
        let values = attribute.read_f32s(mesh.num_points(), width);
        let values = values
            .get(self.range.start * width..self.range.end * width)
            .ok_or("its Draco data is cut short")?;
        check_numbers(values)?;
        let scale =
            |&value: &f32| if accessor.normalized { scalar.normalize(value) } else { value };
        let widen = |row: &[f32]| std::array::from_fn(|index| row.get(index).map_or(1.0, scale));
        Ok(values.chunks_exact(width).map(widen).collect())
    }
}

fn decode_draco(source: &Source, draco: &Draco) -> Result<draco_core::Mesh> {
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(source.view(draco.buffer_view)?), &mut mesh)
        .map_err(|error| format!("its Draco data is damaged: {error}"))?;
    if mesh.num_points().max(3 * mesh.num_faces()) > MAX_ELEMENTS {
        return Err(format!("its Draco data is over the limit of {MAX_ELEMENTS} elements"));
    }
    source.budget.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
    Ok(mesh)
}

/// The number of vertices, and a list of points, lines or triangles.
fn plain_list(source: &Source, primitive: &Primitive) -> Result<(usize, Vec<u32>)> {
    let positions = *primitive.attributes.get("POSITION").ok_or("it has no positions")?;
    let count = source.element_count(positions)?;
    let mut corners = match primitive.indices {
        Some(accessor) => source.indices(accessor)?,
        None => (0..count as u32).collect(),
    };
    let runs = corners.windows(3);
    let list = match primitive.mode {
        Some(POINTS) => corners,
        Some(LINES) => corners.as_chunks::<2>().0.as_flattened().to_vec(),
        Some(LINE_STRIP | LINE_LOOP) => {
            if primitive.mode == Some(LINE_LOOP) {
                corners.extend(corners.first().copied());
            }
            corners.windows(2).flatten().copied().collect()
        }
        // Every other triangle of a strip is turned over, to keep the winding.
        Some(TRIANGLE_STRIP) => {
            runs.enumerate().flat_map(|(n, run)| [run[0], run[1 + n % 2], run[2 - n % 2]]).collect()
        }
        Some(TRIANGLE_FAN) => runs.flat_map(|run| [run[1], run[2], corners[0]]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    };
    Ok((count, list))
}
