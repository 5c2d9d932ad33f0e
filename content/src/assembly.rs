//! Rigid groups of primitives: the unit that is placed in a frame.

use nalgebra::{Matrix4, Point3};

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
