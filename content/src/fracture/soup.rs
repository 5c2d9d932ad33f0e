//! Loose triangles. Cutting them needs no topology, so a mesh's faults do not matter.

use nalgebra::{Matrix3, Point3, Vector2, Vector3, Vector4};

use rustc_hash::FxHashMap;

use crate::{MeshData, Model};

/// One corner of one triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub position: Point3<f32>,
    pub normal: Vector3<f32>,
    pub tangent: Vector4<f32>,
    /// Both sets.
    pub uvs: Vector4<f32>,
    pub color: Vector4<f32>,
}

impl Corner {
    pub fn plain(position: Point3<f32>, normal: Vector3<f32>, uv: Vector2<f32>) -> Self {
        Self {
            position,
            normal,
            tangent: Vector4::new(1.0, 0.0, 0.0, 1.0),
            uvs: uv.push(0.0).push(0.0),
            color: Vector4::repeat(1.0),
        }
    }

    pub fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(&other.position, share),
            normal: self.normal.lerp(&other.normal, share),
            tangent: self.tangent.xyz().lerp(&other.tangent.xyz(), share).push(self.tangent.w),
            uvs: self.uvs.lerp(&other.uvs, share),
            color: self.color.lerp(&other.color, share),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Corner; 3],
    pub material: usize,
}

impl Triangle {
    pub fn points(&self) -> [Point3<f32>; 3] {
        self.corners.each_ref().map(|corner| corner.position)
    }

    /// Its normal, as long as twice its area.
    pub fn facing(&self) -> Vector3<f32> {
        let [a, b, c] = self.points();
        (b - a).cross(&(c - a))
    }
}

pub(super) fn points(triangles: &[Triangle]) -> impl Iterator<Item = Point3<f32>> {
    triangles.iter().flat_map(Triangle::points)
}

/// A model at rest, moved by `offset`.
pub(super) fn of_model(model: &Model, offset: Vector3<f32>) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for piece in model.assembly().pieces {
        let (mesh, transform) = (
            model.geometries[piece.primitive.geometry].to_mesh_data(),
            piece.assembly_from_geometry,
        );
        let basis: Matrix3<f32> = transform.fixed_view::<3, 3>(0, 0).into();
        let (for_normals, hand) =
            (basis.try_inverse().unwrap_or_default().transpose(), basis.determinant().signum());
        let corner = |index: u32| {
            let at = index as usize;
            let (tangent, [u, v], [u1, v1]) =
                (Vector4::from(mesh.tangents[at]), mesh.uv0[at], mesh.uv1[at]);
            Corner {
                position: transform.transform_point(&mesh.positions[at].into()) + offset,
                normal: (for_normals * Vector3::from(mesh.normals[at]))
                    .try_normalize(0.0)
                    .unwrap_or(Vector3::y()),
                tangent: (basis * tangent.xyz())
                    .try_normalize(0.0)
                    .unwrap_or(Vector3::x())
                    .push(tangent.w * hand),
                uvs: Vector4::new(u, v, u1, v1),
                color: mesh.colors[at].into(),
            }
        };
        triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|&[a, b, c]| Triangle {
            corners: if hand < 0.0 { [a, c, b] } else { [a, b, c] }.map(corner),
            material: piece.primitive.material,
        }));
    }
    triangles
}

pub(super) fn to_mesh<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> MeshData {
    let mut mesh = MeshData::default();
    for corner in triangles.flat_map(|triangle| &triangle.corners) {
        mesh.indices.push(mesh.positions.len() as u32);
        mesh.positions.push(corner.position.into());
        mesh.normals.push(corner.normal.try_normalize(0.0).unwrap_or(Vector3::y()).into());
        mesh.tangents.push(corner.tangent.into());
        mesh.uv0.push([corner.uvs.x, corner.uvs.y]);
        mesh.uv1.push([corner.uvs.z, corner.uvs.w]);
        mesh.colors.push(corner.color.into());
    }
    mesh
}

/// A cube of a grid.
pub(super) type Cell = [i32; 3];

pub(super) fn cell_of(point: Point3<f32>, size: f32) -> Cell {
    [point.x, point.y, point.z].map(|at| (at / size + 0.5_f32.copysign(at)) as i32)
}

/// Sorts triangles into groups that hang together by the cells that `visit` reports for each.
pub(super) fn connected(
    triangles: Vec<Triangle>,
    visit: impl Fn(&Triangle, &mut dyn FnMut(Cell)),
) -> Vec<Vec<Triangle>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents: Vec<usize> = (0..triangles.len()).collect();
    let mut firsts = FxHashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        let mut last = None;
        visit(triangle, &mut |cell| {
            if last.replace(cell) != Some(cell) {
                let (own, other) = (
                    root(&mut parents, index),
                    root(&mut parents, *firsts.entry(cell).or_insert(index)),
                );
                parents[own.max(other)] = own.min(other);
            }
        });
    }
    let mut groups = vec![Vec::new(); triangles.len()];
    triangles
        .into_iter()
        .enumerate()
        .for_each(|(index, triangle)| groups[root(&mut parents, index)].push(triangle));
    groups.retain(|group| !group.is_empty());
    groups
}

/// How far a point lies along a direction.
#[inline]
pub(super) fn reach(point: &Point3<f32>, direction: &Vector3<f32>) -> f32 {
    point.x * direction.x + point.y * direction.y + point.z * direction.z
}

/// A tight box round some triangles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub center: Point3<f32>,
    /// Unit vectors, the longest side's first.
    pub axes: [Vector3<f32>; 3],
    pub sides: [f32; 3],
}

impl Frame {
    /// Along the model's axes, unless the triangles' own principal axes fit clearly better.
    pub fn of(triangles: &[[Point3<f32>; 3]]) -> Self {
        let upright = Self::along(triangles, Matrix3::identity());
        // A few hundred triangles tell the axes as well as all.
        let sample = triangles.iter().step_by(1 + triangles.len() / 400);
        let (mut spread, mut area, mut mean) = (Matrix3::zeros(), 1e-12, Vector3::zeros());
        for [a, b, c] in sample.map(|corners| corners.map(|it| it - upright.center)) {
            let (weight, sum) = ((b - a).cross(&(c - a)).norm(), a + b + c);
            spread += [a, b, c, sum].iter().map(|it| it * it.transpose()).sum::<Matrix3<f32>>()
                * (weight / 12.0);
            (area, mean) = (area + weight, mean + sum * (weight / 3.0));
        }
        let covariance = spread / area - mean * mean.transpose() / (area * area);
        let turned = covariance
            .try_symmetric_eigen(1e-7, 64)
            .map(|it| Self::along(triangles, it.eigenvectors));
        turned.filter(|turned| turned.area() < 0.8 * upright.area()).unwrap_or(upright)
    }

    fn along(triangles: &[[Point3<f32>; 3]], axes: Matrix3<f32>) -> Self {
        let mut spans = [0, 1, 2].map(|axis| {
            let axis: Vector3<f32> = axes.column(axis).into();
            let reaches = triangles.as_flattened().iter().map(|point| reach(point, &axis));
            let (low, high) =
                reaches.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
            (axis, (low + high) / 2.0, high - low)
        });
        spans.sort_by(|a, b| b.2.total_cmp(&a.2));
        let center =
            spans.iter().map(|(axis, middle, _)| axis * *middle).sum::<Vector3<f32>>().into();
        Self { center, axes: spans.map(|it| it.0), sides: spans.map(|it| it.2) }
    }

    /// Half the area of the box.
    pub fn area(&self) -> f32 {
        let [a, b, c] = self.sides;
        a * b + b * c + c * a
    }
}
