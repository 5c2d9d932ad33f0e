//! The shape of the land, and the sand, grass and trees on it.

use std::f32::consts::TAU;
use std::sync::Arc;

use nalgebra::UnitQuaternion;

use crate::builtin::Surface;
use crate::builtin::finishes::plain;
use crate::builtin::modelling::math::{length, mix, ramp, smooth_max};
use crate::builtin::modelling::noise::{fractal, random, smooth, stone};
use crate::builtin::modelling::texture::{Texel, bake};
use crate::builtin::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use crate::builtin::trees::spruce;
use crate::{Node, Solid, TextureSlot};

/// The track runs along Z here, and crosses the river.
pub(super) const TRACK_X: f32 = -12.0;
const FORD_DEPTH: f32 = 0.32;
const LAKE_DEPTH: f32 = 5.5;
/// Grid lines to each side of the middle. The first `EVEN_LINES` are evenly spaced.
const LINES: i32 = 72;
const EVEN_LINES: i32 = 44;
const SPACING: f32 = 0.8;
const MIDDLE: Vec3 = vec3(4.0, 0.0, -14.0);
const SAND_METRES: f32 = 2.5;
const TREE_TRIALS: u32 = 1300;

/// Noise over the land, with features about `width` metres across.
fn noise(place: Vec3, width: f32, octaves: u32, seed: u32) -> f32 {
    fractal([place.x, place.z].map(|value| value / (64.0 * width) + 16.0), 64, octaves, 0.5, seed)
}

/// Metres inside the lake's shore, and inside the river's bank.
fn inside_water(place: Vec3) -> [f32; 2] {
    let ragged = 2.2 * noise(place, 11.0, 3, 1);
    let lake = 27.0 - length((place.x - 20.0) * 0.85, place.z + 31.0) + ragged;
    let bend = -12.0 - 0.007 * (place.x - TRACK_X).clamp(-70.0, 0.0).powi(2);
    let dries_up = 8.0 * (ramp(5.0, 25.0, place.x) + ramp(-85.0, -115.0, place.x));
    [lake, 6.0 - (place.z - bend).abs() + 0.5 * ragged - dries_up]
}

fn from_shore(place: Vec3) -> f32 {
    let [lake, river] = inside_water(place);
    -smooth_max(lake, river, 3.0)
}

/// 1 on the track, and 0 beside it.
fn on_track(place: Vec3) -> f32 {
    ramp(4.0, 2.0, (place.x - TRACK_X).abs()) * ramp(70.0, 50.0, place.z.abs())
}

pub(super) fn height(place: Vec3) -> f32 {
    let ([lake, _], out) = (inside_water(place), from_shore(place));
    let shallows = 0.13 * out / (1.0 + 0.13 * out.abs());
    let deep = (LAKE_DEPTH - 0.5) * ramp(0.5, 17.0, lake);
    let bumps = noise(place, 3.0, 2, 2) * (0.05 + 0.07 * deep);
    let ford = shallows.max(-FORD_DEPTH);
    let low = shallows + bumps - deep + on_track(place) * (ford - shallows - bumps);
    let hills = ramp(14.0, 120.0, out) * (14.0 + 18.0 * noise(place, 90.0, 3, 3));
    let ridges = 1.0 - 2.0 * noise(place, 520.0, 4, 4).abs();
    low + hills + ramp(200.0, 1000.0, out) * (60.0 + 140.0 * ridges)
}

/// From 0 on sand to 1 on grass.
fn grassiness(place: Vec3) -> f32 {
    let beach = 2.0 + 5.0 * ramp(-22.0, -4.0, place.z) * ramp(-8.0, 2.0, place.x);
    let inland = from_shore(place) - beach + 1.6 * noise(place, 2.5, 2, 5);
    ramp(-1.0, 1.0, inland) * (1.0 - on_track(place))
}

pub(super) fn add(kit: &mut Kit) -> Vec<Solid> {
    let line = |index: u32| {
        let steps = index as i32 - LINES;
        let beyond = (steps.abs() - EVEN_LINES).max(0);
        let reach = steps.abs().min(EVEN_LINES) as f32 + 4.0 * (1.25_f32.powi(beyond) - 1.0);
        (SPACING * reach).copysign(steps as f32)
    };
    let side = 2 * LINES as u32;
    let land = Shape::sheet(side, side, |column, row| {
        let place = MIDDLE + vec3(line(column), 0.0, -line(row));
        Vertex::new(place + Vec3::y() * height(place), Vec3::y())
    });
    let land = land.smoothed();
    let solid = Solid::from(&land);

    let sand = land.clone().keeping(|vertex| grassiness(vertex.position) < 0.99).map(sandy);
    // The grass rises through the sand. Where it does, a finer grid gives it a ragged edge.
    let is_edge = |vertex: &Vertex| {
        grassiness(vertex.position) < 0.99 && (vertex.position - MIDDLE).amax() < 36.0
    };
    let grass = land.keeping(|vertex| grassiness(vertex.position) > 0.01);
    let grass = grass.divided(is_edge).divided(is_edge).map(grassy);
    let layers = [(add_sand(kit), sand), (Surface::Grass.add_to(kit), grass)];
    kit.part("land", None, layers);
    plant_trees(kit);
    vec![solid]
}

fn mapped(vertex: Vertex, metres: f32) -> Vertex {
    Vertex { uv: [vertex.position.x / metres, vertex.position.z / metres], ..vertex }
}

fn sandy(vertex: Vertex) -> Vertex {
    let place = vertex.position;
    let damp = mix(
        [0.62, 0.58, 0.52],
        [1.0; 3],
        ramp(0.03, 0.2, place.y) + 0.6 * ramp(0.0, -0.8, place.y),
    );
    let weed = ramp(0.05, 0.5, noise(place, 4.0, 3, 6)) * ramp(-1.0, -2.5, place.y);
    let ruts = ramp(0.7, 0.1, ((place.x - TRACK_X).abs() - 0.8).abs());
    let worn = mix(damp, [0.5, 0.45, 0.4], on_track(place) * (0.35 + 0.5 * ruts));
    mapped(vertex, SAND_METRES).tinted(mix(worn, [0.3, 0.42, 0.22], weed))
}

fn grassy(mut vertex: Vertex) -> Vertex {
    let place = vertex.position;
    vertex.position.y += 0.08 * (grassiness(place) - 0.5)
        + 0.05 * ramp(0.99, 0.8, grassiness(place)) * noise(place, 0.5, 2, 10);
    let meadow = mix([0.62, 0.8, 0.6], [1.0, 0.95, 0.8], ramp(-0.5, 0.5, noise(place, 18.0, 3, 7)));
    let meadow = mix([1.0, 0.82, 0.75], meadow, ramp(0.4, 1.0, grassiness(place)));
    let color = mix(meadow, [0.28, 0.42, 0.42], 0.85 * ramp(25.0, 260.0, from_shore(place)));
    mapped(vertex, Surface::Grass.metres()).tinted(color)
}

fn add_sand(kit: &mut Kit) -> usize {
    let maps = bake(512, SAND_METRES, |place| {
        let grain = smooth(place, [512; 2], 1);
        let drift = fractal(place, 8, 4, 0.6, 2);
        let ridges =
            (TAU * (14.0 * place[1] + 3.0 * place[0] + 1.3 * fractal(place, 4, 2, 0.5, 3))).sin();
        let stone = stone(place, 64, 4);
        let pebble = ramp(0.25, 0.6, stone.inset) * ramp(0.86, 0.88, stone.identity + 0.15 * drift);
        let sand = [0.74, 0.67, 0.54].map(|value| value + 0.035 * grain + 0.04 * drift);
        Texel {
            color: mix(sand, [0.3 + 0.4 * (stone.identity * 53.0).fract(); 3], pebble),
            height: 0.0004 * grain + 0.004 * ridges + 0.012 * drift + 0.008 * pebble,
            roughness: 0.92 - 0.25 * pebble,
        }
    });
    let slots = [TextureSlot::BaseColor, TextureSlot::Normal, TextureSlot::MetallicRoughness];
    let images = [maps.color, maps.normal, maps.roughness].map(Arc::new);
    kit.material(plain("sand", [1.0; 3], 1.0), slots.into_iter().zip(images))
}

fn plant_trees(kit: &mut Kit) {
    let foliage = kit.material(plain("foliage", [1.0; 3], 0.95), []);
    let kinds = [1, 2, 3].map(|seed| kit.mesh([(foliage, spruce(seed))]));
    for trial in 0..TREE_TRIALS {
        let chance = |which| random(trial, which, 8);
        let (sin, cos) = (TAU * chance(0)).sin_cos();
        let place = MIDDLE + vec3(sin, 0.0, cos) * (20.0 + 200.0 * chance(1).powf(1.6));
        // The near shore stays open, for the view and for driving.
        let clearing = ramp(42.0, 30.0, length(place.x, place.z - 8.0));
        let woodland =
            ramp(4.0, 9.0, from_shore(place)) * ramp(-0.3, 0.1, noise(place, 40.0, 2, 9));
        if woodland * (1.0 - clearing) <= chance(2) || on_track(place) > 0.0 {
            continue;
        }
        let size = 7.0 + 7.0 * chance(3);
        kit.node(Node {
            translation: place + Vec3::y() * (height(place) - 0.4),
            rotation: UnitQuaternion::from_euler_angles(0.0, TAU * chance(4), 0.0),
            scale: vec3(size, size * (0.9 + 0.3 * chance(5)), size),
            ..Node::new("tree", None, kinds[trial as usize % kinds.len()].clone())
        });
    }
}
