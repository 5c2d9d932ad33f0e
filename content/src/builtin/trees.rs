//! Trees for the built-in landscapes.

use std::f32::consts::TAU;

use super::modelling::math::mix;
use super::modelling::noise::random;
use super::modelling::solids::lathe;
use super::modelling::{Shape, Vec3, Vertex, vec3};

/// A tree one unit tall: whorls of drooping boughs, dark within and light at the tips.
pub(super) fn spruce(seed: u32) -> Shape {
    const WHORLS: u32 = 13;
    const BOUGHS: u32 = 8;
    let tip_color = mix([0.04, 0.085, 0.028], [0.085, 0.12, 0.03], random(0, 0, seed));
    let whorl = |level: u32| {
        let up = level as f32 / WHORLS as f32;
        let (radius, y) = (0.23 * (1.03 - up).powf(0.85), 0.1 + 0.86 * up);
        Shape::sheet(2 * BOUGHS, 1, |corner, row| {
            if row == 1 {
                return Vertex::new(vec3(0.0, y + 0.13, 0.0), Vec3::y())
                    .tinted([0.008, 0.018, 0.008]);
            }
            let chance = |which| random(corner % (2 * BOUGHS), level, 10 * seed + which);
            let turn =
                (corner as f32 + 0.8 * chance(0)) / (2 * BOUGHS) as f32 + 0.37 * level as f32;
            let (sin, cos) = (TAU * turn).sin_cos();
            let out = if corner % 2 == 0 { 0.75 + 0.45 * chance(1) } else { 0.45 };
            let position = vec3(sin * radius * out, y - 0.05 * out * chance(2), cos * radius * out);
            let color = tip_color.map(|value| value * out * out);
            Vertex::new(position, vec3(sin, 0.6, cos).normalize()).tinted(color)
        })
    };
    let trunk = lathe(&[[0.018, 0.0], [0.012, 0.25]], 5).tinted([0.05, 0.032, 0.02]);
    trunk + (0..WHORLS).map(whorl).sum()
}
