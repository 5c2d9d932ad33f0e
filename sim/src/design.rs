//! What every body made from one rig shares.

use std::collections::BTreeMap;

use crumple_content::Aabb;
use crumple_content::rig::{Group, Pane, Rig, Role};
use nalgebra::{Point3, Vector3};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::{MassProperties, SharedShape, TriMesh, Vector};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::dirt::Sprays;
use crate::parts::PartShape;
use crate::physics::{Ray, from_glam, to_glam};
use crate::save::{encoding, schema::Asset};
use crate::{PaneShape, hull, wheels};

/// Rays are cast against a level of detail that strays no further than this, in metres.
const SURFACE_ERROR: f32 = 0.004;

/// A rig with the shapes that the simulation derives from it.
pub struct Design {
    /// What the host calls it, and a hash of its rig.
    asset: Asset,
    rig: Rig,
    /// Each group's undamaged surface, in the body's space.
    surfaces: Vec<(Role, TriMesh)>,
    pub(crate) parts: Vec<PartShape>,
    /// All that its parts can reach as they swing.
    pub(crate) swept: Aabb,
    pub(crate) hull: SharedShape,
    /// One for each of the rig's panes that has any glass.
    pane_shapes: Vec<Option<PaneShape>>,
    pub(crate) sprays: Sprays,
}

impl Design {
    /// Prepares a rig for spawning.
    pub fn new(mut rig: Rig) -> Self {
        for sheet in &rig.sheets {
            rig.model.materials[sheet.piece.primitive.material].is_pane = true;
        }
        let pane_shapes = (0..rig.panes.len()).map(|pane| PaneShape::of(&rig, pane)).collect();
        let surface = |group: &Group| Some((group.role, surface(&rig, group)?));
        let surfaces: Vec<_> = rig.groups.par_iter().filter_map(surface).collect();
        let part_shape = |(index, part)| {
            let surface = surfaces.iter().find(|(role, _)| *role == Role::Part(index));
            PartShape::new(part, surface.map_or_else(Vec::new, |(_, mesh)| spread_points(mesh)))
        };
        let parts: Vec<PartShape> = rig.parts.iter().enumerate().map(part_shape).collect();
        let described = encoding::portable(&(rig.to_file(String::new()), rig.profile));
        Self {
            asset: Asset { name: rig.model.name.clone(), hash: xxh3_64(&described) },
            hull: hull::undamaged(&rig),
            swept: parts.iter().map(PartShape::swept).fold(rig.bounds, Aabb::union),
            parts,
            surfaces,
            pane_shapes,
            sprays: Sprays::default(),
            rig,
        }
    }

    /// Gives it the name by which saves, recordings and servers refer to it.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.asset.name = name.into();
        self
    }

    /// Its model's name, unless it was [named](Self::named).
    pub fn name(&self) -> &str {
        &self.asset.name
    }

    pub(crate) fn asset(&self) -> Asset {
        self.asset.clone()
    }

    /// The index, definition and shape of each pane that has any glass.
    pub fn panes(&self) -> impl Iterator<Item = (usize, &Pane, &PaneShape)> {
        let all = self.rig.panes.iter().zip(&self.pane_shapes).enumerate();
        all.filter_map(|(index, (pane, shape))| Some((index, pane, shape.as_ref()?)))
    }

    /// The rig that it was made from.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// How far along a ray the undamaged surface of the roles that `is_there` accepts begins.
    pub(crate) fn cast(&self, ray: Ray, is_there: impl Fn(Role) -> bool) -> Option<f32> {
        // A ray down the very middle could slip between the halves of a mirrored model.
        let ray = Ray { origin: ray.origin + Vector3::new(2e-4, 0.0, 0.0), ..ray };
        let surfaces = self.surfaces.iter().filter(|(role, _)| is_there(*role));
        surfaces.fold(None, |nearest, (_, mesh)| {
            mesh.cast_local_ray(&ray.into(), nearest.unwrap_or(f32::MAX), false).or(nearest)
        })
    }

    pub(crate) fn mass_properties(&self) -> MassProperties {
        let Rig { bounds, wheels, handling, .. } = &self.rig;
        let mut center = bounds.center();
        if !wheels.is_empty() {
            // Midway between the wheels, so that all carry the same load and the body rests level.
            center = (wheels.iter().map(wheels::hub).map(|hub| hub.coords).sum::<Vector3<f32>>()
                / wheels.len() as f32)
                .into();
            center.y = (0.38 * bounds.max.y).min(0.3 * bounds.size().x);
        }
        let squares = bounds.size().map(|side| side.max(0.1).powi(2));
        let inertia = squares.map(|own| (squares.sum() - own) * handling.mass / 12.0);
        MassProperties::new(to_glam(center), handling.mass, to_glam(inertia))
    }
}

fn surface(rig: &Rig, group: &Group) -> Option<TriMesh> {
    let origin = match group.role {
        Role::Wheel(wheel) | Role::Hub(wheel) => wheels::hub(&rig.wheels[wheel]).coords,
        Role::Shell | Role::Part(_) => Vector3::zeros(),
    };
    let (mut points, mut triangles): (Vec<Vector>, Vec<[u32; 3]>) = Default::default();
    for piece in &group.assembly.pieces {
        let geometry = &rig.model.geometries[piece.primitive.geometry];
        let body_from_geometry = piece.assembly_from_geometry.append_translation(&origin);
        let scale =
            geometry.bounds.transformed(&body_from_geometry).radius() / geometry.bounds.radius();
        let fine_enough =
            geometry.shadow_lods.iter().rfind(|lod| lod.error * scale <= SURFACE_ERROR);
        let first = points.len() as u32;
        let level = fine_enough.map_or(geometry.triangles(), |lod| geometry.triangles_of(lod));
        triangles.extend(level.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        let place =
            |&position| to_glam(body_from_geometry.transform_point(&Point3::from(position)));
        points.extend(geometry.positions.iter().map(place));
    }
    TriMesh::new(points, triangles).ok()
}

/// A few dozen vertices from all over a mesh, reaching to its edges.
fn spread_points(mesh: &TriMesh) -> Vec<Point3<f32>> {
    let (center, spacing) =
        (mesh.local_aabb().center(), mesh.local_aabb().extents().max_element() / 8.0);
    let mut outermost: BTreeMap<[i32; 3], Vector> = BTreeMap::new();
    for &vertex in mesh.vertices() {
        let cell = ((vertex - center) / spacing).to_array().map(|at| at.round() as i32);
        let kept = outermost.entry(cell).or_insert(vertex);
        if vertex.distance_squared(center) > kept.distance_squared(center) {
            *kept = vertex;
        }
    }
    outermost.into_values().map(|vertex| from_glam(vertex).into()).collect()
}
