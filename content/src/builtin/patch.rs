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
/// How far the edge wanders in and out, as a share of the patch's shorter half.
const RAGGEDNESS: f32 = 0.3;

/// A rounded, ragged rectangle about the origin. `seed` shapes its edge.
pub(crate) fn patch(surface: Surface, size: [f32; 2], seed: u32) -> Scenery {
    let half = vec3(size[0], 0.0, size[1]) / 2.0;
    let wander = (RAGGEDNESS * half.x.min(half.z)).min(1.2);
    let shape = Shape::sheet(SPOKES, 2, |spoke, ring| {
        let turn = (spoke % SPOKES) as f32 / SPOKES as f32;
        let (sin, cos) = (TAU * turn).sin_cos();
        let outward = vec3(sin, 0.0, cos);
        let squared_off = outward / (sin.powi(6) + cos.powi(6)).powf(1.0 / 6.0);
        let edge = squared_off.component_mul(&half)
            + outward * wander * (fractal([turn, 0.5], 16, 4, 0.6, seed) - 0.3);
        let position = [edge, edge - outward * 0.3 * wander, Vec3::zeros()][ring as usize];
        // Mud and water soak the ground at their edge, and loose cover thins out there.
        let shade = 0.72 + 0.28 * ramp(0.0, 1.0, ring as f32);
        Vertex::new(position + Vec3::y() * LIFT, Vec3::y()).tinted([shade; 3])
    });
    let solid = Solid::from(&shape);

    let mut kit = Kit::new("patch");
    let material = surface.add_to(&mut kit);
    kit.part("patch", None, [(material, shape.tiled(surface.metres()))]);
    Scenery { model: kit.finish(), solids: vec![solid], surfaces: [(0, surface)].into() }
}
