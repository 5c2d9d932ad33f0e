//! Where a body of water is.

use nalgebra::{Matrix4, Point3, UnitVector3, Vector3};

use crate::{Aabb, Geometry};

/// How far the surface that is searched may stray from the mesh, in metres.
const TOLERANCE: f32 = 0.01;

/// A flat stretch of a water surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A point on it.
    pub point: Point3<f32>,
    /// Out of the water.
    pub normal: UnitVector3<f32>,
}

impl Plane {
    /// How far a point is out of the water. It is negative below the surface.
    pub fn height_of(&self, point: Point3<f32>) -> f32 {
        self.normal.dot(&(point - self.point))
    }

    /// The four numbers whose product with (x, y, z, 1) is [`Self::height_of`].
    pub fn equation(&self) -> nalgebra::Vector4<f32> {
        self.normal.push(self.height_of(Point3::origin()))
    }
}

/// The water under one mesh, without its waves.
#[derive(Clone, Debug, PartialEq)]
pub struct WaterBody {
    /// The box round the surface and all that is under it.
    pub bounds: Aabb,
    triangles: Vec<[Point3<f32>; 3]>,
    depth: f32,
}

impl WaterBody {
    /// The water down to `depth` metres below a mesh.
    pub fn new(geometry: &Geometry, world_from_geometry: &Matrix4<f32>, depth: f32) -> Self {
        let stretch = world_from_geometry.fixed_view::<3, 3>(0, 0).norm();
        let is_close = |lod: &&crate::Lod| lod.index_count > 0 && lod.error * stretch <= TOLERANCE;
        let lod = geometry.shadow_lods.iter().rfind(is_close).unwrap_or(&geometry.shadow_lods[0]);
        let place = |index: u32| {
            world_from_geometry.transform_point(&geometry.positions[index as usize].into())
        };
        let mut triangles: Vec<_> =
            geometry.triangles_of(lod).iter().map(|corners| corners.map(place)).collect();
        if world_from_geometry.determinant() < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        let mut bounds = Aabb::from_points(triangles.as_flattened().iter().copied());
        bounds.min.y -= depth;
        Self { bounds, triangles, depth }
    }

    /// The surface straight above or below a point, unless the point is under the bottom.
    pub fn surface_at(&self, point: Point3<f32>) -> Option<Plane> {
        let over = |&[a, b, c]: &[Point3<f32>; 3]| {
            let normal = UnitVector3::try_new((b - a).cross(&(c - a)), 0.0)?;
            let is_inside = |(from, to): (Point3<f32>, Point3<f32>)| {
                (to - from).cross(&(point - from)).y >= 0.0
            };
            (normal.y > 1e-3 && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)).then(|| {
                let rise = normal.dot(&(a - point)) / normal.y;
                Plane { point: point + Vector3::y() * rise, normal }
            })
        };
        let highest =
            self.triangles.iter().filter_map(over).max_by(|a, b| a.point.y.total_cmp(&b.point.y));
        highest.filter(|surface| surface.point.y - point.y <= self.depth)
    }

    /// The plane that the surface lies nearest to. A closed shape has none.
    pub fn mean_plane(&self) -> Option<Plane> {
        let (mut facing, mut middle, mut area) = (Vector3::zeros(), Vector3::zeros(), 0.0);
        for &[a, b, c] in &self.triangles {
            let normal = (b - a).cross(&(c - a));
            facing += normal;
            middle += (a.coords + b.coords + c.coords) / 3.0 * normal.norm();
            area += normal.norm();
        }
        let normal = UnitVector3::try_new(facing, 0.01 * area)?;
        Some(Plane { point: (middle / area).into(), normal })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MeshData;

    #[test]
    fn a_sloping_triangle_is_found_within_its_outline_and_its_depth() {
        let positions = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 2.0, 0.0]];
        let geometry =
            Geometry::build(MeshData { positions, indices: vec![0, 1, 2], ..Default::default() });
        let mirrored = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 1.0, -1.0));
        let body = WaterBody::new(&geometry, &mirrored, 3.0);
        let surface = body.surface_at(Point3::new(2.0, -1.0, -1.0)).unwrap();
        assert!((surface.point - Point3::new(2.0, 1.0, -1.0)).norm() < 1e-5);
        assert!(
            (surface.normal.into_inner() - body.mean_plane().unwrap().normal.into_inner()).norm()
                < 1e-5
        );
        assert!(surface.height_of(Point3::new(2.0, 5.0, -1.0)) > 0.0);
        assert_eq!(body.surface_at(Point3::new(2.0, -2.5, -1.0)), None);
        assert_eq!(body.surface_at(Point3::new(3.0, -1.0, -3.0)), None);
    }
}
