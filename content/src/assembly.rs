//! Rigid groups of primitives: the unit that is placed in a frame.

use nalgebra::Matrix4;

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
