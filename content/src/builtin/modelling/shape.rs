//! A mesh while it is being modelled.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use nalgebra::UnitQuaternion;

use super::{Vec3, vec3};
use crate::{MeshData, Solid};

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) uv: [f32; 2],
    /// Linear colour and alpha.
    pub(crate) color: [f32; 4],
}

impl Vertex {
    pub(crate) fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: [0.0; 2], color: [1.0; 4] }
    }

    pub(crate) fn tinted(self, [red, green, blue]: [f32; 3]) -> Self {
        let [r, g, b, alpha] = self.color;
        Self { color: [r * red, g * green, b * blue, alpha], ..self }
    }
}

/// Triangles. Adding two shapes gives one that holds both.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A grid of quads. Seen from the front, columns run to the right and rows upward.
    pub(crate) fn sheet(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) -> Self {
        let stride = columns + 1;
        let quad = |index| {
            let corner = index / columns * stride + index % columns;
            let [a, b, c, d] = [corner, corner + 1, corner + stride + 1, corner + stride];
            [[a, b, c], [a, c, d]]
        };
        Self {
            vertices: (0..stride * (rows + 1)).map(|i| vertex(i % stride, i / stride)).collect(),
            triangles: (0..columns * rows).flat_map(quad).collect(),
        }
    }

    /// A flat face that its first corner sees all of. Corners go counter-clockwise.
    pub(crate) fn polygon(corners: &[Vec3]) -> Self {
        let spokes = corners.windows(2).map(|pair| (pair[0] - corners[0], pair[1] - corners[0]));
        let normal = spokes.map(|(a, b)| a.cross(&b)).sum::<Vec3>().normalize();
        Self {
            vertices: corners.iter().map(|&corner| Vertex::new(corner, normal)).collect(),
            triangles: (2..corners.len() as u32).map(|index| [0, index - 1, index]).collect(),
        }
    }

    pub(crate) fn map(mut self, change: impl Fn(Vertex) -> Vertex) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = change(*vertex));
        self
    }

    /// Without the triangles of which no corner is wanted.
    pub(crate) fn keeping(mut self, is_wanted: impl Fn(&Vertex) -> bool) -> Self {
        let wanted: Vec<_> = self.vertices.iter().map(is_wanted).collect();
        self.triangles.retain(|corners| corners.iter().any(|&corner| wanted[corner as usize]));
        self
    }

    /// With each triangle that has a picked corner cut in four. It leaves cracks between those and
    /// the rest, if the new corners are then moved.
    pub(crate) fn divided(mut self, is_picked: impl Fn(&Vertex) -> bool) -> Self {
        let picked: Vec<_> = self.vertices.iter().map(is_picked).collect();
        for corners @ [a, b, c] in std::mem::take(&mut self.triangles) {
            if !corners.iter().any(|&corner| picked[corner as usize]) {
                self.triangles.push(corners);
                continue;
            }
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|ends| {
                let [from, to] = ends.map(|end| self.vertices[end as usize]);
                let (position, normal) =
                    ((from.position + to.position) / 2.0, from.normal + to.normal);
                self.vertices.push(Vertex::new(position, normal.normalize()));
                self.vertices.len() as u32 - 1
            });
            self.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        self
    }

    pub(crate) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(vec3(x, y, z))
    }

    pub(crate) fn moved(self, offset: Vec3) -> Self {
        self.map(|vertex| Vertex { position: vertex.position + offset, ..vertex })
    }

    pub(crate) fn rotated(self, rotation: UnitQuaternion<f32>) -> Self {
        self.map(|v| Vertex { position: rotation * v.position, normal: rotation * v.normal, ..v })
    }

    /// Turned about X, then Y, then Z, in degrees.
    pub(crate) fn turned(self, x: f32, y: f32, z: f32) -> Self {
        let [x, y, z] = [x, y, z].map(f32::to_radians);
        self.rotated(UnitQuaternion::from_euler_angles(x, y, z))
    }

    /// `count` copies, spread evenly about Y.
    pub(crate) fn around(self, count: u32) -> Self {
        (0..count).map(|n| self.clone().turned(0.0, 360.0 * n as f32 / count as f32, 0.0)).sum()
    }

    /// Seen from the other side.
    pub(crate) fn flipped(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.map(|vertex| Vertex { normal: -vertex.normal, ..vertex })
    }

    /// Its reflection in the plane x = 0.
    pub(crate) fn mirrored(self) -> Self {
        let reflect = |vector: Vec3| vec3(-vector.x, vector.y, vector.z);
        self.map(|v| Vertex { position: reflect(v.position), normal: -reflect(v.normal), ..v })
            .flipped()
    }

    /// Together with its reflection.
    pub(crate) fn paired(self) -> Self {
        self.clone().mirrored() + self
    }

    pub(crate) fn tinted(self, color: [f32; 3]) -> Self {
        self.map(|vertex| vertex.tinted(color))
    }

    /// With normals worked out from the faces that share each vertex.
    pub(crate) fn smoothed(self) -> Self {
        let mut shape = self.map(|vertex| Vertex { normal: Vec3::zeros(), ..vertex });
        for index in 0..shape.triangles.len() {
            let normal = shape.face_normal(shape.triangles[index]);
            for corner in shape.triangles[index] {
                shape.vertices[corner as usize].normal += normal;
            }
        }
        shape.map(|vertex| Vertex { normal: vertex.normal.normalize(), ..vertex })
    }

    /// With a tile `metres` across laid on each face, along the axis that it most nearly faces.
    pub(crate) fn tiled(self, metres: f32) -> Self {
        let corners = |&triangle: &[u32; 3]| {
            let axis = self.face_normal(triangle).iamax();
            triangle.map(|index| {
                let vertex = self.vertices[index as usize];
                let [x, y, z]: [f32; 3] = (vertex.position / metres).into();
                Vertex { uv: [[z, -y], [x, z], [x, -y]][axis], ..vertex }
            })
        };
        let firsts = (0..).step_by(3).take(self.triangles.len());
        Self {
            vertices: self.triangles.iter().flat_map(corners).collect(),
            triangles: firsts.map(|first| [first, first + 1, first + 2]).collect(),
        }
    }

    /// As long as twice the face's area.
    fn face_normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
        (b - a).cross(&(c - a))
    }
}

impl AddAssign for Shape {
    fn add_assign(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|i| first + i)));
    }
}

impl Add for Shape {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Shape {
    fn sum<I: Iterator<Item = Self>>(shapes: I) -> Self {
        shapes.fold(Self::default(), Add::add)
    }
}

impl From<Shape> for MeshData {
    fn from(Shape { vertices, triangles }: Shape) -> Self {
        Self {
            positions: vertices.iter().map(|vertex| vertex.position.into()).collect(),
            normals: vertices.iter().map(|vertex| vertex.normal.into()).collect(),
            uv0: vertices.iter().map(|vertex| vertex.uv).collect(),
            colors: vertices.iter().map(|vertex| vertex.color).collect(),
            indices: triangles.into_flattened(),
            ..Self::default()
        }
    }
}

impl From<&Shape> for Solid {
    fn from(shape: &Shape) -> Self {
        let points = shape.vertices.iter().map(|vertex| vertex.position.into()).collect();
        Self::Mesh { points, triangles: shape.triangles.clone() }
    }
}
