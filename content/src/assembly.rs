//! Rigid groups of primitives: the unit that is placed in a frame.

use nalgebra::{Matrix4, Point3, Vector3};

use crate::{Aabb, Model, Primitive};

/// A primitive at its place in an [`Assembly`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// What is drawn.
    pub primitive: Primitive,
    /// Where. It may scale, shear and mirror.
    pub assembly_from_geometry: Matrix4<f32>,
}

/// Pieces of one model that move as one, such as a wheel, a door or a whole parked car.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assembly {
    /// Each is culled, and picks its level of detail, by itself.
    pub pieces: Vec<Piece>,
}

impl Assembly {
    /// The box round the pieces, which index into `model`.
    pub fn bounds(&self, model: &Model) -> Aabb {
        let boxes = self.pieces.iter().map(|piece| {
            let geometry = &model.geometries[piece.primitive.geometry];
            geometry.bounds.transformed(&piece.assembly_from_geometry)
        });
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }

    /// Where a ray first meets the pieces, in lengths of its direction, and the material there.
    pub fn cast(
        &self,
        model: &Model,
        origin: Point3<f32>,
        direction: Vector3<f32>,
    ) -> Option<(f32, usize)> {
        let hits = self.pieces.iter().filter_map(|piece| {
            let geometry = &model.geometries[piece.primitive.geometry];
            let geometry_from_assembly = piece.assembly_from_geometry.try_inverse()?;
            let origin = geometry_from_assembly.transform_point(&origin);
            let direction = geometry_from_assembly.transform_vector(&direction);
            geometry.bounds.meets_ray(origin, direction).then_some(())?;
            let corners = |it: &[u32; 3]| it.map(|at| geometry.positions[at as usize].into());
            let triangles = geometry.triangles().iter().map(corners);
            let distances = triangles.filter_map(|it| cast_at_triangle(it, origin, direction));
            Some((distances.min_by(f32::total_cmp)?, piece.primitive.material))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// From either side (Möller and Trumbore, "Fast, minimum storage ray-triangle intersection").
fn cast_at_triangle(
    [a, b, c]: [Point3<f32>; 3],
    origin: Point3<f32>,
    direction: Vector3<f32>,
) -> Option<f32> {
    let (first, second, offset) = (b - a, c - a, origin - a);
    let (across, up) = (direction.cross(&second), offset.cross(&first));
    let [u, v, distance] = [offset.dot(&across), direction.dot(&up), second.dot(&up)]
        .map(|it| it / first.dot(&across));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}

impl Model {
    /// A piece's triangles, in the space of its assembly.
    pub fn triangles_of(&self, piece: Piece) -> impl Iterator<Item = [Point3<f32>; 3]> {
        let geometry = &self.geometries[piece.primitive.geometry];
        let place = move |vertex: u32| {
            piece
                .assembly_from_geometry
                .transform_point(&geometry.positions[vertex as usize].into())
        };
        geometry.triangles().iter().map(move |triangle| triangle.map(place))
    }
}
