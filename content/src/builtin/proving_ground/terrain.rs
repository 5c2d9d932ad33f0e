//! The land round the paving: a gravel verge, meadows, wooded hills and far mountains.

use std::f32::consts::TAU;

use nalgebra::UnitQuaternion;

use super::{HALF_SIZE, Site};
use crate::builtin::Surface;
use crate::builtin::finishes::plain;
use crate::builtin::modelling::math::{length, mix, ramp};
use crate::builtin::modelling::noise::{fractal, random};
use crate::builtin::modelling::{Shape, Vec3, Vertex, vec3};
use crate::builtin::trees::spruce;
use crate::{Node, Solid};

const VERGE_WIDTH: f32 = 3.0;
/// Vertices round each ring of the land, a multiple of four.
const SPOKES: u32 = 160;
const RINGS: u32 = 40;
/// Each ring is this much wider than the last.
const RING_GROWTH: f32 = 1.135;
/// The land is cut into this many pieces, so that those behind the camera are culled.
const SECTORS: u32 = 8;
const TREE_TRIALS: u32 = 1500;

pub(super) fn add(site: &mut Site) {
    let gravel = Surface::Gravel.add_to(&mut site.kit);
    let verge = Shape::sheet(SPOKES, 1, |spoke, ring| {
        let vertex = Vertex::new(on_ring(spoke, VERGE_WIDTH * ring as f32), Vec3::y());
        vertex.tinted([[0.8, 0.8, 0.8], [0.6, 0.68, 0.45]][ring as usize])
    });
    site.surfaces.insert(site.solids.len(), Surface::Gravel);
    site.solids.push(Solid::from(&verge));
    site.kit.part("verge", None, [(gravel, verge.tiled(Surface::Gravel.metres()))]);

    let grass = Surface::Grass.add_to(&mut site.kit);
    for sector in 0..SECTORS {
        let land = Shape::sheet(SPOKES / SECTORS, RINGS, |spoke, ring| {
            let distance = VERGE_WIDTH + 12.0 * (RING_GROWTH.powi(ring as i32) - 1.0);
            land_at(on_ring(sector * SPOKES / SECTORS + spoke, distance))
        });
        site.surfaces.insert(site.solids.len(), Surface::Grass);
        site.solids.push(Solid::from(&land));
        site.kit.part("land", None, [(grass, land)]);
    }
    plant_trees(site);
}

/// A point `distance` out from the paving. Rings start as its rectangle and round off outward.
fn on_ring(spoke: u32, distance: f32) -> Vec3 {
    let (side, step) = (spoke % SPOKES / (SPOKES / 4), spoke % (SPOKES / 4));
    let along = 2.0 * step as f32 / (SPOKES / 4) as f32 - 1.0;
    let [x, z] = [[along, -1.0], [1.0, along], [-along, 1.0], [-1.0, -along]][side as usize];
    let roundness = ramp(VERGE_WIDTH, 60.0, distance);
    let reach = distance / (1.0 + (length(x, z) - 1.0) * roundness);
    vec3(x * (HALF_SIZE[0] + reach), 0.0, z * (HALF_SIZE[1] + reach))
}

fn from_paving(place: Vec3) -> f32 {
    length((place.x.abs() - HALF_SIZE[0]).max(0.0), (place.z.abs() - HALF_SIZE[1]).max(0.0))
}

/// Noise over the land, with features about `width` metres across.
fn land_noise(place: Vec3, width: f32, octaves: u32, seed: u32) -> f32 {
    fractal([place.x, place.z].map(|value| value / (64.0 * width) + 4.0), 64, octaves, 0.5, seed)
}

fn height(place: Vec3) -> f32 {
    let distance = from_paving(place);
    let bank = ramp(6.0, 30.0, distance) * (1.6 + 1.6 * land_noise(place, 22.0, 2, 1));
    let hills = ramp(20.0, 260.0, distance) * (17.0 + 26.0 * land_noise(place, 150.0, 3, 2));
    let ridges = 1.0 - 2.0 * land_noise(place, 620.0, 4, 3).abs();
    bank + hills + ramp(350.0, 1400.0, distance) * (70.0 + 150.0 * ridges)
}

/// From 0 in a meadow to 1 in a wood.
fn woodland(place: Vec3) -> f32 {
    ramp(-0.15, 0.2, land_noise(place, 70.0, 2, 4)) * ramp(10.0, 24.0, from_paving(place))
}

fn land_at(place: Vec3) -> Vertex {
    let reach = 0.5 + 0.05 * from_paving(place);
    let fall = |step: Vec3| height(place - step) - height(place + step);
    let normal = vec3(fall(Vec3::x() * reach), 2.0 * reach, fall(Vec3::z() * reach)).normalize();
    let dryness = ramp(-0.5, 0.5, land_noise(place, 26.0, 3, 5));
    let meadow = mix([0.62, 0.8, 0.6], [1.0, 0.95, 0.8], dryness);
    let far_forest = ramp(200.0, 600.0, from_paving(place));
    let color = mix(meadow, [0.28, 0.42, 0.45], (0.7 * woodland(place)).max(0.85 * far_forest));
    let uv = [place.x, place.z].map(|value| value / Surface::Grass.metres());
    Vertex { uv, ..Vertex::new(place + Vec3::y() * height(place), normal) }.tinted(color)
}

fn plant_trees(site: &mut Site) {
    let foliage = site.kit.material(plain("foliage", [1.0; 3], 0.95), []);
    let kinds = [1, 2, 3].map(|seed| site.kit.mesh([(foliage, spruce(seed))]));
    for trial in 0..TREE_TRIALS {
        let chance = |which| random(trial, which, 6);
        let (sin, cos) = (TAU * chance(0)).sin_cos();
        let place = vec3(sin, 0.0, cos) * (55.0 + 270.0 * chance(1).powf(1.5));
        if woodland(place) <= chance(2) {
            continue;
        }
        let size = 7.0 + 7.0 * chance(3);
        site.kit.node(Node {
            translation: place + Vec3::y() * (height(place) - 0.4),
            rotation: UnitQuaternion::from_euler_angles(0.0, TAU * chance(4), 0.0),
            scale: vec3(size, size * (0.9 + 0.3 * chance(5)), size),
            ..Node::new("tree", None, kinds[trial as usize % kinds.len()].clone())
        });
    }
}
