//! A ford: a gravel track that dips under water along Z, between banks of rocks and reeds.

use super::Surface;
use super::finishes::plain;
use super::modelling::math::{mix, ramp};
use super::modelling::noise::{fractal, random};
use super::modelling::solids::rod;
use super::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use super::riverside::{rock, tuft};
use crate::{Aabb, Material, Solid};

/// Quads along each side of the bed.
const CELLS: u32 = 36;
/// The share of the half width, and of the half length, that slopes.
const BANK: f32 = 0.42;
const APPROACH: f32 = 0.8;
/// How far the bed spills over the ground round its basin, and how high it lies on it, in metres.
const SPILL: f32 = 0.7;
const LIFT: f32 = 0.012;
/// Rocks, and tufts of reeds, for each metre of bank.
const DENSITY: f32 = 2.2;
const MAX_PER_BANK: f32 = 200.0;

/// The indices of the materials that every ford shares.
pub(super) struct Materials {
    gravel: usize,
    reeds: usize,
    posts: usize,
}

impl Materials {
    pub(super) fn add_to(kit: &mut Kit) -> Self {
        Self {
            gravel: Surface::Gravel.add_to(kit),
            reeds: kit
                .material(Material { double_sided: true, ..plain("reeds", [1.0; 3], 0.8) }, []),
            posts: kit.material(plain("posts", [1.0; 3], 0.5), []),
        }
    }
}

/// The shapes of a ford in a basin, each with its material, and its bed as a solid.
pub(super) fn ford(
    basin: &Aabb,
    waterline: f32,
    materials: &Materials,
) -> ([(usize, Shape); 4], Solid) {
    let bed = bed(basin, waterline);
    let solid = Solid::from(&bed);
    let rocks = along_banks(basin, 1)
        .map(|(place, seed)| rock(seed, 0.12 + 0.4 * random(seed, 0, 41).powi(3)).moved(place));
    let reeds =
        along_banks(basin, 2).map(|(place, seed)| tuft(seed, 1.0, [0.17, 0.24, 0.05]).moved(place));
    let layers = [
        (materials.gravel, bed),
        (materials.gravel, rocks.sum()),
        (materials.reeds, reeds.sum()),
        (materials.posts, depth_posts(basin)),
    ];
    (layers, solid)
}

/// The point of the bed at a place from -1 to 1 across the basin, and from -1 to 1 along it.
fn on_bed(basin: &Aabb, across: f32, along: f32) -> Vec3 {
    let place = basin.center().coords + vec3(across, 0.0, along).component_mul(&basin.size()) / 2.0;
    // Only the banks wander, so that the track stays smooth to drive.
    let wander = 0.3 * unevenness(place) * ramp(0.3, 0.7, across.abs());
    let bank = ramp(1.0, 1.0 - BANK, across.abs()).powf(1.0 + 3.0 * (wander + 0.15).max(0.0));
    let dip = bank * ramp(1.0, 1.0 - APPROACH, along.abs());
    vec3(place.x, LIFT + (basin.min.y - LIFT) * dip, place.z)
}

fn unevenness(place: Vec3) -> f32 {
    fractal([place.x, place.z].map(|metres| (metres / 64.0).rem_euclid(1.0)), 32, 3, 0.6, 42)
}

fn bed(basin: &Aabb, waterline: f32) -> Shape {
    let spill = basin.size().map(|side| 2.0 * SPILL / side);
    let sheet = Shape::sheet(CELLS + 2, CELLS + 2, |column, row| {
        let share = |step: u32| 2.0 * (step.clamp(1, CELLS + 1) - 1) as f32 / CELLS as f32 - 1.0;
        let (across, along) = (share(column), -share(row));
        let ragged = 0.8 + 1.4 * unevenness(on_bed(basin, across, along));
        let out = |step: u32, spill: f32| match step % (CELLS + 2) {
            0 => 1.0 + spill * ragged.max(0.1),
            _ => 1.0,
        };
        let position = on_bed(basin, across * out(column, spill.x), along * out(row, spill.z));
        // Passing cars keep the gravel wet for a little way above the water.
        let wetness = ramp(0.0, waterline, position.y);
        let uv = [position.x, position.z].map(|metres| metres / Surface::Gravel.metres());
        Vertex { uv, ..Vertex::new(position, Vec3::y()) }.tinted(mix(
            [0.8; 3],
            [0.5, 0.48, 0.42],
            wetness,
        ))
    });
    sheet.smoothed()
}

/// Places scattered on both banks, each with a seed of its own.
fn along_banks(basin: &Aabb, kind: u32) -> impl Iterator<Item = (Vec3, u32)> {
    let count = 2 * (DENSITY * basin.size().z).min(MAX_PER_BANK) as u32;
    (0..count).map(move |seed| {
        let [out, along] = [0, 1].map(|axis| random(seed, axis, 42 + kind));
        let side = if seed % 2 == 0 { 1.0 } else { -1.0 };
        (on_bed(basin, side * (0.78 + 0.26 * out), 1.6 * along - 0.8), seed)
    })
}

/// Red and white, in bands of 20 cm, on each side of the track.
fn depth_posts(basin: &Aabb) -> Shape {
    let band = |index: u8| {
        let [low, high] = [index, index + 1].map(|it| Vec3::y() * 0.2 * f32::from(it));
        rod(low, high, 0.04).tinted([[0.8; 3], [0.6, 0.04, 0.03]][usize::from(index % 2)])
    };
    let post: Shape = (0..8).map(band).sum();
    let feet = [-0.62, 0.62].into_iter().flat_map(|x| [-0.4, 0.4].map(|z| on_bed(basin, x, z)));
    feet.map(|foot| post.clone().moved(foot)).sum()
}
