//! A lattice's offsets as the layers of the dent atlas that `damage/deform.glsl` reads.

use half::f16;
use half::slice::HalfFloatSliceExt;
use nalgebra::{Matrix3, Vector3};

use crate::frame::Body;

/// The offset with the strain, and then the offset's derivatives along X, Y and Z.
pub const LAYERS: u32 = 4;

/// Derivatives are taken here and interpolated by the GPU. Those of the interpolated offsets
/// would jump at every cell wall, and show the grid in reflections.
pub fn encode(body: &Body, offsets: &[[f32; 3]]) -> Vec<f16> {
    let resolution = body.resolution.map(|count| count as usize);
    let strides = [1, resolution[0] * resolution[2], resolution[0]];
    let size = body.bounds.size();
    let mut texels = vec![[0.0; 4]; offsets.len() * LAYERS as usize];
    for (node, &[x, y, z]) in offsets.iter().enumerate() {
        let slope = Matrix3::from_columns(&[0, 1, 2].map(|axis| {
            let (place, last) = (node / strides[axis] % resolution[axis], resolution[axis] - 1);
            let (back, ahead) = (usize::from(place > 0), usize::from(place < last));
            let rise = Vector3::from(offsets[node + ahead * strides[axis]])
                - Vector3::from(offsets[node - back * strides[axis]]);
            rise * last as f32 / (size[axis].max(1e-4) * (back + ahead) as f32)
        }));
        texels[node] = [x, y, z, strain(&slope)];
        for (axis, column) in slope.column_iter().enumerate() {
            texels[(axis + 1) * offsets.len() + node] = [column.x, column.y, column.z, 0.0];
        }
    }
    let mut halves = vec![f16::ZERO; texels.len() * 4];
    halves.convert_from_f32_slice(texels.as_flattened());
    halves
}

/// The size of the Green strain, which is zero where the metal has only moved or turned.
fn strain(slope: &Matrix3<f32>) -> f32 {
    (slope + slope.transpose() + slope.transpose() * slope).norm() / 2.0
}

#[cfg(test)]
mod tests {
    use crumple_content::Aabb;
    use nalgebra::{Point3, Rotation3};

    use super::*;

    #[test]
    fn a_linear_field_has_its_matrix_as_the_derivative_at_every_node() {
        let bounds = Aabb { min: Point3::origin(), max: Point3::new(2.0, 1.0, 6.0) };
        let body = Body {
            id: 0,
            bounds,
            resolution: [3, 2, 4],
            dents: None,
            dirt: None,
            dirt_ranks: None,
            scratches: None,
        };
        let matrix = Matrix3::new(0.1, 0.0, 0.2, 0.0, -0.3, 0.0, 0.05, 0.1, -0.25);
        let position = |i: usize| Vector3::new(i % 3, i / 12, i / 3 % 4 * 2).cast::<f32>();
        let offsets: Vec<[f32; 3]> = (0..24).map(|node| (matrix * position(node)).into()).collect();
        let texels = encode(&body, &offsets);
        for (node, axis, row) in (0..24 * 9).map(|i| (i / 9, i / 3 % 3, i % 3)) {
            let stored = texels[((axis + 1) * 24 + node) * 4 + row].to_f32();
            assert!((stored - matrix[(row, axis)]).abs() < 1e-3, "node {node}: {stored}");
        }
    }

    #[test]
    fn turning_is_no_strain_but_squashing_is() {
        let turn = Rotation3::from_euler_angles(0.3, 0.5, 0.1).into_inner() - Matrix3::identity();
        assert!(strain(&turn) < 1e-6);
        let halved = Matrix3::from_diagonal(&Vector3::new(0.0, 0.0, -0.5));
        assert!((strain(&halved) - 0.375).abs() < 1e-6);
    }
}
