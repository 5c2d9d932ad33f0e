//! The soft shapes that stylized things are made of.

use std::f32::consts::PI;

use nalgebra::UnitQuaternion;

use crate::builtin::modelling::solids::lathe;
use crate::builtin::modelling::{Shape, Vec3, Vertex};

/// An ellipsoid about the origin.
pub(super) fn egg(radii: [f32; 3]) -> Shape {
    let rings = if radii.iter().all(|&radius| radius < 0.06) { 6 } else { 12 };
    let point = |ring: u32| {
        let (sin, cos) = (PI * ring as f32 / rings as f32).sin_cos();
        [sin.max(0.0), -cos]
    };
    stretched(lathe(&(0..=rings).map(point).collect::<Vec<_>>(), 2 * rings), radii)
}

pub(super) fn stretched(shape: Shape, scale: [f32; 3]) -> Shape {
    let scale = Vec3::from(scale);
    shape.map(|vertex| Vertex {
        position: vertex.position.component_mul(&scale),
        normal: vertex.normal.component_div(&scale).normalize(),
        ..vertex
    })
}

/// A tube with round ends, whose radius passes smoothly through `radii` on the way.
pub(super) fn limb(from: Vec3, to: Vec3, radii: &[f32]) -> Shape {
    const STEPS: usize = 4;
    let (length, last) = ((to - from).norm(), radii.len() - 1);
    let cap = |radius: f32, step: usize| {
        let (sin, cos) = (PI / 2.0 * step as f32 / STEPS as f32).sin_cos();
        [radius * sin, 0.7 * radius * cos]
    };
    let bottom = (0..STEPS).map(|step| cap(radii[0], step)).map(|[radius, depth]| [radius, -depth]);
    let side = (0..=last * STEPS).map(|step| {
        let (index, t) = (step / STEPS, (step % STEPS) as f32 / STEPS as f32);
        let (a, b) = (radii[index], radii[last.min(index + 1)]);
        [a + (b - a) * t * t * (3.0 - 2.0 * t), length * step as f32 / (last * STEPS) as f32]
    });
    let top = (0..STEPS)
        .rev()
        .map(|step| cap(radii[last], step))
        .map(|[radius, rise]| [radius, length + rise]);
    let upside_down = UnitQuaternion::from_euler_angles(PI, 0.0, 0.0);
    let turn = UnitQuaternion::rotation_between(&Vec3::y(), &(to - from)).unwrap_or(upside_down);
    lathe(&bottom.chain(side).chain(top).collect::<Vec<_>>(), 16).rotated(turn).moved(from)
}
