//! Sorts a model's triangles into the groups that move separately, and cuts its meshes to match.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, Point3, UnitQuaternion, Vector3};
use rayon::prelude::*;

use super::discs::Disc;
use super::spec::{Part, Wheel};
use super::subdivide::subdivide;
use super::survey::{Island, Survey, center_of_area, centroid, encloses};
use crate::geometry::GeometryCache;
use crate::{Assembly, Geometry, MeshData, Piece, Primitive};

/// Subdivision is coarsened where it would give more triangles than about this.
const TRIANGLE_BUDGET: f32 = 1e6;

/// How a group moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// With the body.
    Shell,
    /// With this one of the rig's parts.
    Part(usize),
    /// With this one of the rig's wheels, spinning.
    Wheel(usize),
    /// With this one of the rig's wheels, but not spinning: a brake caliper.
    Hub(usize),
}

/// Meshes that move as one.
#[derive(Clone, Debug)]
pub struct Group {
    /// How.
    pub role: Role,
    /// In the body's space, except that wheels and hubs are about the origin, with the axle along X.
    pub assembly: Assembly,
}

/// The triangles of one source that have one role.
struct Cut {
    role: Role,
    piece: Piece,
    indices: Vec<u32>,
    longest_edge: f32,
}

/// The groups, and the geometries that they index.
pub(super) fn build(
    survey: &Survey,
    (wheels, parts): (&[Wheel], &[Part]),
    max_edge: f32,
    cache: &GeometryCache,
) -> (Vec<Group>, Vec<Arc<Geometry>>) {
    let area: f32 = survey.islands.iter().map(Island::area).sum();
    let max_edge = max_edge.max((6.0 * area / TRIANGLE_BUDGET).sqrt());
    let sources: Vec<&[Island]> = survey.islands.chunk_by(|a, b| a.source == b.source).collect();
    let cuts = sources.par_iter().flat_map_iter(|islands| cut(survey, islands, wheels, parts));
    let cuts: Vec<Cut> = cuts.collect();
    let built = cuts.par_iter().with_max_len(1).map(|cut| geometry(survey, cut, max_edge, cache));
    let built: Vec<Arc<Geometry>> = built.collect();

    let (mut geometries, mut index_of) = (Vec::new(), BTreeMap::new());
    let mut assemblies: BTreeMap<Role, Assembly> = BTreeMap::new();
    for (Cut { role, piece, .. }, geometry) in cuts.into_iter().zip(built) {
        let geometry = *index_of.entry(Arc::as_ptr(&geometry)).or_insert_with(|| {
            geometries.push(geometry);
            geometries.len() - 1
        });
        let assembly_from_body = match role {
            Role::Wheel(wheel) | Role::Hub(wheel) => wheel_from_body(&wheels[wheel]),
            Role::Shell | Role::Part(_) => Matrix4::identity(),
        };
        assemblies.entry(role).or_default().pieces.push(Piece {
            primitive: Primitive { geometry, ..piece.primitive },
            assembly_from_geometry: assembly_from_body * piece.assembly_from_geometry,
        });
    }
    (assemblies.into_iter().map(|(role, assembly)| Group { role, assembly }).collect(), geometries)
}

fn wheel_from_body(wheel: &Wheel) -> Matrix4<f32> {
    let axle = Vector3::from(wheel.axle);
    let turn = UnitQuaternion::rotation_between(&Vector3::x(), &(axle * axle.x.signum()));
    Isometry3::from_parts(wheel.center.into(), turn.unwrap_or_default()).inverse().to_homogeneous()
}

/// The cylinder round a wheel, with room for its tread, hub cap and brake.
fn envelope(wheel: &Wheel) -> Disc {
    Disc {
        center: wheel.center.into(),
        axis: Vector3::from(wheel.axle).normalize(),
        radius: 1.06 * wheel.radius,
        half_width: wheel.width / 2.0 + 0.25 * wheel.radius,
    }
}

fn holds(envelope: &Disc, point: Point3<f32>) -> bool {
    let (along, off_axis) = envelope.locate(point);
    along.abs() <= envelope.half_width && off_axis <= envelope.radius
}

/// Whether an island is this wheel's tyre, joined to another by their axle.
fn is_joined_tyre(envelope: &Disc, island: &Island) -> bool {
    let off_axis = |point| envelope.locate(point).1;
    island.points().all(|point| off_axis(point) <= envelope.radius)
        && island.points().any(|it| holds(envelope, it) && off_axis(it) > 0.9 * envelope.radius)
}

fn cut(survey: &Survey, islands: &[Island], wheels: &[Wheel], parts: &[Part]) -> Vec<Cut> {
    let source = &survey.sources[islands[0].source];
    let envelopes: Vec<Disc> = wheels.iter().map(envelope).collect();
    let named_part = source.lineage.iter().find_map(|&node| {
        parts.iter().position(|part| part.nodes.contains(&survey.model.nodes[node].name))
    });
    let mut sorted: BTreeMap<Role, Vec<_>> = BTreeMap::new();
    for island in islands {
        let wheel = envelopes.iter().position(|wheel| island.points().all(|it| holds(wheel, it)));
        let is_joined = wheel.is_none() && envelopes.iter().any(|it| is_joined_tyre(it, island));
        let in_region =
            |part: &Part| part.region.is_some_and(|it| encloses(&it.into(), &island.bounds));
        let part = named_part.or_else(|| parts.iter().position(in_region));
        for (index, triangle) in island.indices.iter().zip(&island.triangles) {
            let by_triangle = || envelopes.iter().position(|it| holds(it, centroid(triangle)));
            let wheel = if is_joined { by_triangle() } else { wheel };
            let role = wheel.map(Role::Wheel).or(part.map(Role::Part)).unwrap_or(Role::Shell);
            sorted.entry(role).or_default().push((*index, triangle));
        }
    }
    let cuts = sorted.into_iter().map(|(role, members)| {
        let triangles = members.iter().map(|(_, triangle)| *triangle);
        // What spins is balanced about the axle.
        let is_lopsided = |wheel: &Disc| {
            center_of_area(triangles.clone())
                .is_some_and(|it| wheel.locate(it).1 > 0.2 * wheel.radius)
        };
        let role = match role {
            Role::Wheel(wheel) if is_lopsided(&envelopes[wheel]) => Role::Hub(wheel),
            role => role,
        };
        let edges = triangles.flat_map(|[a, b, c]| [a - b, b - c, c - a]);
        Cut {
            role,
            piece: source.piece,
            longest_edge: edges.map(|edge| edge.norm_squared()).fold(0.0, f32::max).sqrt(),
            indices: members.iter().map(|(index, _)| *index).collect(),
        }
    });
    cuts.collect()
}

fn geometry(survey: &Survey, cut: &Cut, max_edge: f32, cache: &GeometryCache) -> Arc<Geometry> {
    let whole = &survey.model.geometries[cut.piece.primitive.geometry];
    let bends = matches!(cut.role, Role::Shell | Role::Part(_));
    let is_coarse = bends && cut.longest_edge > max_edge;
    if !is_coarse && cut.indices.len() == whole.triangles().len() {
        return Arc::clone(whole);
    }
    let indices = cut.indices.iter().flat_map(|&index| whole.triangles()[index as usize]).collect();
    let mut mesh = MeshData { indices, ..whole.to_mesh_data() };
    if is_coarse {
        subdivide(&mut mesh, &cut.piece.assembly_from_geometry, max_edge);
    }
    Arc::new(cache.build(mesh))
}
