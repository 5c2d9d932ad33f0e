//! What every prop made from one model and one profile shares.

use std::path::Path;

use crumple_content::fracture::{Fractured, Fragment, Profile};
use crumple_content::{Aabb, Error, Model};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::{ColliderBuilder, SharedShape};
use xxhash_rust::xxh3::xxh3_64;

use crate::physics;

/// Half the least thickness of a hull, in metres.
const SKIN: f32 = 0.006;
/// Debris collides a little inside its surface, so that neighbours do not start out jammed.
const DEBRIS_FIT: f32 = 0.95;
/// The solver cannot stack much lighter things under heavy ones, in kilograms.
const LEAST_MASS: f32 = 0.2;

/// What a prop, or a piece of one, collides as.
pub(super) struct Solid {
    pub shape: SharedShape,
    pub center: Point3<f32>,
    pub mass: f32,
}

impl Solid {
    fn new(fragment: &Fragment, density: f32, fit: f32) -> Self {
        let bounds = Aabb::from_points(fragment.hull.iter().copied());
        let center = bounds.center();
        let points = || fragment.hull.iter().map(|point| center + (point - center) * fit);
        let padding =
            (0..6).map(|side| Vector3::ith(side / 2, if side % 2 == 0 { SKIN } else { -SKIN }));
        let padded = || {
            physics::convex(points().flat_map(|point| padding.clone().map(move |it| point + it)))
        };
        let has_bulk = |shape: &SharedShape| shape.mass_properties(1.0).mass() > 1e-7;
        let shape = physics::convex(points())
            .filter(has_bulk)
            .or_else(padded)
            .unwrap_or(SharedShape::ball(SKIN));
        Self { shape, center, mass: (fragment.volume * density).max(LEAST_MASS) }
    }

    pub fn collider(&self) -> ColliderBuilder {
        ColliderBuilder::new(self.shape.clone()).mass(self.mass).friction(0.7).restitution(0.1)
    }
}

/// A fractured model, with its profile and the shapes that it collides as.
pub struct PropDesign {
    /// Whatever lets the host make it again: the model's name, and the profile's.
    pub names: [String; 2],
    profile: Profile,
    fractured: Fractured,
    pub(super) whole: Solid,
    /// What is drawn of the whole, to find the point that a hit lands on.
    pub(super) surface: SharedShape,
    pub(super) pieces: Vec<Solid>,
}

impl PropDesign {
    /// Fractures a model. `names` are what the host calls it and the profile.
    pub fn new(
        names: [String; 2],
        model: &Model,
        profile: Profile,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let fractured = Fractured::new(model, &profile.fracture, cache_folder)?;
        let whole = Solid::new(&fractured.whole, profile.density, 1.0);
        let pieces = fractured
            .fragments
            .iter()
            .map(|it| Solid::new(it, profile.density, DEBRIS_FIT))
            .collect();
        let surface = surface(&fractured).unwrap_or_else(|| whole.shape.clone());
        Ok(Self { names, profile, fractured, whole, surface, pieces })
    }

    /// What it takes, and the effects that it asks for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Tells it from any design that would break or fall otherwise.
    pub(crate) fn hash(&self) -> u64 {
        let solids = self.pieces.iter().chain([&self.whole]);
        let numbers = solids.flat_map(|it| <[f32; 4]>::from(it.center.coords.push(it.mass)));
        // Rounded, since the machines at two ends of a connection may differ in the last digits.
        let numbers = numbers.chain([self.profile.health]).map(|it| (it * 100.0).round() as i32);
        xxh3_64(bytemuck::cast_slice(&numbers.collect::<Vec<_>>()))
    }

    /// Its meshes.
    pub fn fractured(&self) -> &Fractured {
        &self.fractured
    }
}

fn surface(fractured: &Fractured) -> Option<SharedShape> {
    let pieces = fractured.whole.assembly.pieces.iter();
    let corners = pieces.flat_map(|&piece| fractured.model.triangles_of(piece)).flatten();
    let points: Vec<_> = corners.map(physics::to_glam).collect();
    let triangles =
        (0..points.len() as u32 / 3).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
    SharedShape::trimesh(points, triangles).ok()
}
