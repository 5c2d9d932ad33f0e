//! A patch of another surface, lying on the ground.

use std::f32::consts::TAU;

use super::modelling::math::ramp;
use super::modelling::noise::fractal;
use super::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use super::{Scenery, Surface};
use crate::Solid;

/// How far a patch lies above the ground and its markings, in metres.
const LIFT: f32 = 0.008;
const SPOKES: u32 = 256;
/// The rings inside the rim of a patch that has relief.
const HEAPED_RINGS: u32 = 14;
/// How far the edge wanders in and out, as a share of the patch's shorter half.
const RAGGEDNESS: f32 = 0.3;

/// A rounded, ragged rectangle about the origin, heaped up to `relief` metres high along its
/// sides. `seed` shapes its edge.
pub(crate) fn patch(surface: Surface, size: [f32; 2], relief: f32, seed: u32) -> Scenery {
    let half = vec3(size[0], 0.0, size[1]) / 2.0;
    let wander = (RAGGEDNESS * half.x.min(half.z)).min(1.2);
    let rings = if relief > 0.0 { HEAPED_RINGS } else { 1 };
    let shape = Shape::sheet(SPOKES, 1 + rings, |spoke, ring| {
        let turn = (spoke % SPOKES) as f32 / SPOKES as f32;
        let (sin, cos) = (TAU * turn).sin_cos();
        let outward = vec3(sin, 0.0, cos);
        let squared_off = outward / (sin.powi(6) + cos.powi(6)).powf(1.0 / 6.0);
        let edge = squared_off.component_mul(&half)
            + outward * wander * (fractal([turn, 0.5], 16, 4, 0.6, seed) - 0.3);
        let inward = (ring.saturating_sub(1) as f32 / rings as f32).powf(1.6);
        let position = match ring {
            0 => edge,
            _ => (edge - outward * 0.3 * wander) * (1.0 - inward),
        };
        let height = LIFT + relief * heap(position, half, seed) * ramp(0.0, 0.2, inward);
        // Mud and water soak the ground at their edge, and loose cover thins out there.
        let shade = 0.72 + 0.28 * ramp(0.0, 1.0, ring as f32);
        Vertex::new(position + Vec3::y() * height, Vec3::y()).tinted([shade; 3])
    });
    let shape = if relief > 0.0 { shape.smoothed() } else { shape };
    let solid = Solid::from(&shape);

    let metres = surface.metres();
    let laid = |it: Vertex| Vertex { uv: [it.position.x / metres, it.position.z / metres], ..it };
    let mut kit = Kit::new("patch");
    let material = surface.add_to(&mut kit);
    kit.part("patch", None, [(material, shape.map(laid))]);
    Scenery { model: kit.finish(), solids: vec![solid], surfaces: Default::default() }
}

/// From 0 to 1: lumpy banks on each side of a lane along Z, which is only a little uneven.
fn heap(position: Vec3, half: Vec3, seed: u32) -> f32 {
    let place = [position.x, position.z].map(|metres| (metres / 32.0).rem_euclid(1.0));
    let lumps = ramp(-0.6, 0.6, fractal(place, 16, 3, 0.55, seed));
    let bank = ramp(0.4, 0.72, position.x.abs() / half.x);
    0.14 * lumps + 0.86 * bank * (0.35 + 0.65 * lumps)
}
