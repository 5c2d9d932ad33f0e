//! Breaks any model into pieces with filled inner faces, ahead of time.

mod cut;
mod meshes;
mod profile;
mod soup;
mod split;
mod walls;

use std::path::Path;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};
use rayon::prelude::*;

pub use self::profile::{Pattern, Profile, PropEffects};

use crate::fx::Appearance;
use crate::geometry::GeometryCache;
use crate::{
    Aabb, Assembly, Error, Material, Model, Piece, Primitive, TextureRef, TextureSlot, builtin,
};

/// The shortest and the longest prop, in metres.
const LENGTHS: std::ops::RangeInclusive<f32> = 0.02..=200.0;
const MAX_TRIANGLES: usize = 500_000;

/// One rigid piece of a prop, in the prop's own space.
#[derive(Clone, Debug)]
pub struct Fragment {
    /// What is drawn.
    pub assembly: Assembly,
    /// Its outermost points, to collide by.
    pub hull: Vec<Point3<f32>>,
    /// In m³.
    pub volume: f32,
}

/// A model with the pieces that it breaks into. Its origin is under its middle.
#[derive(Clone, Debug)]
pub struct Fractured {
    /// The model with the pieces' geometries and the inner material added. It has no nodes.
    pub model: Model,
    /// The box round the intact prop.
    pub bounds: Aabb,
    /// The intact prop.
    pub whole: Fragment,
    /// Its pieces, the largest first.
    pub fragments: Vec<Fragment>,
    /// What its splinters look like.
    pub appearance: Option<Arc<Appearance>>,
}

impl Fractured {
    /// The same model and pattern always give the same pieces. They are kept in the cache.
    pub fn new(
        source: &Model,
        pattern: &Pattern,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let bounds = checked_bounds(source)?;
        let offset = -Vector3::new(bounds.center().x, bounds.min.y, bounds.center().z);
        let mut whole = source.assembly();
        whole
            .pieces
            .iter_mut()
            .for_each(|it| it.assembly_from_geometry.append_translation_mut(&offset));
        let triangles = soup::of_model(source, offset);
        let mut model = source.without_nodes();
        let inner_material = add_inner_material(&mut model, pattern);
        let mut assemblies: Vec<Assembly> = Vec::new();
        let cache = GeometryCache::new(cache_folder);
        for ([piece, material], geometry) in
            meshes::of_pieces(triangles, inner_material, pattern, &cache)
        {
            let primitive =
                Primitive { geometry: model.geometries.len(), material: material as usize };
            model.geometries.push(Arc::new(geometry));
            assemblies.resize_with(piece as usize + 1, Assembly::default);
            assemblies[piece as usize]
                .pieces
                .push(Piece { primitive, assembly_from_geometry: Matrix4::identity() });
        }
        let mut fragments: Vec<_> =
            assemblies.into_par_iter().map(|it| Fragment::new(it, &model)).collect();
        fragments.retain(|fragment| !fragment.hull.is_empty());
        fragments.sort_by(|a, b| b.volume.total_cmp(&a.volume));
        let volume = fragments.iter().map(|it| it.volume).sum();
        let (whole, bounds) = (
            Fragment { volume, ..Fragment::new(whole, &model) },
            Aabb { min: bounds.min + offset, max: bounds.max + offset },
        );
        Ok(Self {
            model,
            bounds,
            whole,
            fragments,
            appearance: Appearance::of(source).map(Arc::new),
        })
    }
}

fn checked_bounds(model: &Model) -> Result<Aabb, Error> {
    let fault = |message: String| {
        Error::new(model.files.first().map_or(model.name.as_ref(), |it| it.as_path()), message)
    };
    let pieces = model.assembly().pieces;
    let count: usize =
        pieces.iter().map(|it| model.geometries[it.primitive.geometry].triangles().len()).sum();
    if !(1..=MAX_TRIANGLES).contains(&count) {
        return Err(fault(format!(
            "a prop needs 1 to {MAX_TRIANGLES} triangles, and this has {count}"
        )));
    }
    let placed = pieces.iter().flat_map(|piece| {
        let positions = model.geometries[piece.primitive.geometry].positions.iter();
        positions.map(|&it| piece.assembly_from_geometry.transform_point(&it.into()))
    });
    let bounds = Aabb::from_points(placed);
    let (length, [least, most]) = (bounds.size().max(), [LENGTHS.start(), LENGTHS.end()]);
    LENGTHS
        .contains(&length)
        .then_some(bounds)
        .ok_or_else(|| fault(format!("it is {length} m long; a prop must be {least} to {most} m")))
}

fn add_inner_material(model: &mut Model, pattern: &Pattern) -> usize {
    let [red, green, blue] = pattern.inner_color;
    let mut material = Material {
        name: "inside".into(),
        base_color: [red, green, blue, 1.0],
        metallic: 0.0,
        // A mesh that is inside out has its cuts inside out too.
        double_sided: true,
        roughness: pattern.inner_roughness,
        transmission: pattern.inner_transmission,
        ..Material::default()
    };
    material.textures[TextureSlot::BaseColor as usize] = Some(TextureRef::new(model.images.len()));
    model.images.push(builtin::broken_face());
    model.materials.push(material);
    model.materials.len() - 1
}

impl Fragment {
    fn new(assembly: Assembly, model: &Model) -> Self {
        let triangles: Vec<_> =
            assembly.pieces.iter().flat_map(|&piece| model.triangles_of(piece)).collect();
        let origin = triangles.first().map(|corners| corners[0]).unwrap_or_default();
        let cones = triangles.iter().map(|[a, b, c]| (a - origin).dot(&(b - a).cross(&(c - a))));
        Self { assembly, hull: hull(&triangles), volume: cones.sum::<f32>().abs() / 6.0 }
    }
}

/// The outermost points towards the faces and corners of the triangles' own box.
fn hull(triangles: &[[Point3<f32>; 3]]) -> Vec<Point3<f32>> {
    let soup::Frame { axes, sides, .. } = soup::Frame::of(triangles);
    let signs = (0..27_i8).map(|it| [it % 3 - 1, it / 3 % 3 - 1, it / 9 - 1]);
    let mut points = Vec::new();
    for signs in signs.filter(|signs| signs.iter().filter(|sign| **sign != 0).count() % 2 == 1) {
        let direction: Vector3<f32> =
            (0..3).map(|axis| axes[axis] * f32::from(signs[axis]) / sides[axis].max(1e-3)).sum();
        let reaches =
            triangles.as_flattened().iter().map(|point| (soup::reach(point, &direction), *point));
        let outermost = reaches.reduce(|best, next| if next.0 > best.0 { next } else { best });
        points.extend(outermost.map(|(_, point)| point).filter(|point| !points.contains(point)));
    }
    points
}
