//! A node's transform, as the three parts that animation drives.

use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion, Vector3};

/// Scales, then rotates, then translates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub(crate) translation: Vector3<f32>,
    pub(crate) rotation: UnitQuaternion<f32>,
    pub(crate) scale: Vector3<f32>,
}

impl Transform {
    /// Takes an affine matrix apart. Shear is lost, and a mirror becomes a negative X scale.
    pub(crate) fn from_matrix(matrix: &Matrix4<f32>) -> Self {
        let linear: Matrix3<f32> = matrix.fixed_view::<3, 3>(0, 0).into();
        let mut scale = Vector3::from_fn(|axis, _| linear.column(axis).norm());
        if linear.cast::<f64>().determinant() < 0.0 {
            scale.x = -scale.x;
        }
        let axes = [0, 1, 2].map(|axis| linear.column(axis) / scale[axis]);
        // An axis squashed to nothing has no direction, but the other two imply one.
        let axes = [0, 1, 2].map(|axis| match scale[axis] {
            0.0 => axes[(axis + 1) % 3].cross(&axes[(axis + 2) % 3]),
            _ => axes[axis],
        });
        let turn = UnitQuaternion::from_rotation_matrix(&Rotation3::from_basis_unchecked(&axes));
        let rotation = UnitQuaternion::try_new(*turn.quaternion(), 1e-6).unwrap_or_default();
        Self { translation: matrix.column(3).xyz(), rotation, scale }
    }

    pub(crate) fn to_matrix(self) -> Matrix4<f32> {
        let mut matrix = self.rotation.to_homogeneous().prepend_nonuniform_scaling(&self.scale);
        matrix.set_column(3, &self.translation.push(1.0));
        matrix
    }
}
