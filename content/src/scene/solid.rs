//! The shapes that vehicles collide with.

use nalgebra::{Isometry3, Matrix4, Point3, Vector3};

use crate::{Aabb, Model, Piece, Playback};

/// A still obstacle, in world space.
#[derive(Clone, Debug, PartialEq)]
pub enum Solid {
    /// A filled box.
    Box {
        /// Where its middle is.
        world_from_box: Isometry3<f32>,
        /// Half of each side.
        half_size: Vector3<f32>,
    },
    /// A filled convex shape.
    Hull {
        /// What it is wrapped round.
        points: Vec<Point3<f32>>,
    },
    /// A surface.
    Mesh {
        /// The corners.
        points: Vec<Point3<f32>>,
        /// Indices into `points`.
        triangles: Vec<[u32; 3]>,
    },
}

/// The material of some of a scene's solids, which picks their row of the surface table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Covering {
    /// Indices into the solids.
    pub solids: std::ops::Range<usize>,
    /// The material's name.
    pub material: String,
}

impl From<Aabb> for Solid {
    fn from(bounds: Aabb) -> Self {
        Self::Box { world_from_box: bounds.center().into(), half_size: bounds.size() / 2.0 }
    }
}

/// How far a collision mesh may stray from what is drawn, in metres.
const MESH_TOLERANCE: f32 = 0.01;

impl Solid {
    /// A surface for each piece of a model that its animation leaves still, with its material's index.
    pub(super) fn meshes_of(model: &Model, world_from_model: &Matrix4<f32>) -> Vec<(Self, usize)> {
        let mesh = |piece: &Piece| {
            let geometry = &model.geometries[piece.primitive.geometry];
            let world_from_geometry = world_from_model * piece.assembly_from_geometry;
            let stretch = world_from_geometry.fixed_view::<3, 3>(0, 0).norm();
            let lod =
                geometry.shadow_lods.iter().rfind(|it| it.error * stretch <= MESH_TOLERANCE)?;
            let mut triangles = geometry.triangles_of(lod).to_vec();
            if triangles.is_empty() {
                return None;
            }
            let used =
                meshopt::optimize_vertex_fetch(triangles.as_flattened_mut(), &geometry.positions);
            let points =
                used.iter().map(|&it| world_from_geometry.transform_point(&it.into())).collect();
            Some((Self::Mesh { points, triangles }, piece.primitive.material))
        };
        let playback = Playback::new(model, |_| false);
        let still = playback.groups.iter().filter(|group| group.node.is_none());
        let pieces = still.flat_map(|group| &playback.assemblies[group.assembly].pieces);
        let is_solid = |piece: &&Piece| model.materials[piece.primitive.material].water.is_none();
        pieces.filter(is_solid).filter_map(mesh).collect()
    }

    pub(super) fn transformed(&self, transform: &Matrix4<f32>) -> Self {
        let moved = |points: &[Point3<f32>]| {
            points.iter().map(|it| transform.transform_point(it)).collect()
        };
        match self {
            Self::Hull { points } => Self::Hull { points: moved(points) },
            Self::Mesh { points, triangles } => {
                Self::Mesh { points: moved(points), triangles: triangles.clone() }
            }
            Self::Box { world_from_box, half_size } => {
                let sign =
                    |corner: usize, axis: usize| if corner >> axis & 1 == 0 { -1.0 } else { 1.0 };
                let corner =
                    |n| Point3::from(Vector3::from_fn(|axis, _| sign(n, axis) * half_size[axis]));
                Self::Hull {
                    points: moved(&std::array::from_fn::<_, 8, _>(|n| world_from_box * corner(n))),
                }
            }
        }
    }
}
