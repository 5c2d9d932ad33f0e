//! Converts vertex attributes to and from the compact form that the GPU reads.

use half::f16;
use nalgebra::Vector3;

use super::{MeshData, VertexAttributes};

impl VertexAttributes {
    /// Packs one vertex of a mesh.
    pub(super) fn pack(mesh: &MeshData, vertex: usize) -> Self {
        let normal = mesh.normals.get(vertex).copied().and_then(unit).unwrap_or(Vector3::y());
        let [x, y, z, sign] = mesh.tangents.get(vertex).copied().unwrap_or_default();
        let tangent = unit([x, y, z]).unwrap_or_else(|| any_perpendicular(normal));
        let tangent = [tangent.x, tangent.y, tangent.z, if sign < 0.0 { -1.0 } else { 1.0 }];
        let [red, green, blue, alpha] = mesh.colors.get(vertex).copied().unwrap_or([1.0; 4]);
        let color = [red.sqrt(), green.sqrt(), blue.sqrt(), alpha];
        Self {
            normal: octahedral(normal).map(|value| (value * f32::from(i16::MAX)).round() as i16),
            tangent: tangent.map(|value| (value * f32::from(i8::MAX)).round() as i8),
            uv0: mesh.uv0.get(vertex).copied().unwrap_or_default(),
            uv1: mesh.uv1.get(vertex).copied().unwrap_or_default().map(f16::from_f32),
            color: color.map(|value| (value * 255.0).round() as u8),
        }
    }

    /// The unit normal.
    pub fn unpack_normal(&self) -> [f32; 3] {
        let [u, v] = self.normal.map(|value| f32::from(value) / f32::from(i16::MAX));
        let z = 1.0 - u.abs() - v.abs();
        let [x, y] = if z < 0.0 { fold([u, v]) } else { [u, v] };
        Vector3::new(x, y, z).normalize().into()
    }

    /// The tangent and the bitangent's sign.
    pub fn unpack_tangent(&self) -> [f32; 4] {
        self.tangent.map(|value| f32::from(value) / f32::from(i8::MAX))
    }

    /// The linear colour and alpha.
    pub fn unpack_color(&self) -> [f32; 4] {
        let [red, green, blue, alpha] = self.color.map(|value| f32::from(value) / 255.0);
        [red * red, green * green, blue * blue, alpha]
    }
}

fn unit(vector: [f32; 3]) -> Option<Vector3<f32>> {
    Some(Vector3::from(vector).normalize()).filter(|unit| unit.sum().is_finite())
}

/// Shaders normalise the tangent whether or not a map uses it, so it is never left at zero.
fn any_perpendicular(normal: Vector3<f32>) -> Vector3<f32> {
    let axis = if normal.y.abs() < 0.9 { Vector3::y() } else { Vector3::z() };
    axis.cross(&normal).normalize()
}

/// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
fn octahedral(normal: Vector3<f32>) -> [f32; 2] {
    let flat = (normal.xy() / normal.abs().sum()).into();
    if normal.z < 0.0 { fold(flat) } else { flat }
}

fn fold([x, y]: [f32; 2]) -> [f32; 2] {
    [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)]
}
