//! What lies and grows by water.

use std::f32::consts::{PI, TAU};

use super::modelling::noise::random;
use super::modelling::{Shape, Vec3, Vertex, vec3};

/// A ball with flat faces knocked off it.
pub(super) fn rock(seed: u32, size: f32) -> Shape {
    let cut = |index: u32| {
        Vec3::from([1, 2, 3].map(|axis| random(seed, 4 * index + axis, 30) - 0.5)).normalize()
    };
    let ball = Shape::sheet(16, 9, |column, row| {
        let ((sin, cos), (up, out)) = (
            (TAU * column as f32 / 16.0).sin_cos(),
            (PI * (0.03 + 0.94 * row as f32 / 9.0 - 0.5)).sin_cos(),
        );
        let out = if row % 9 == 0 { 0.0 } else { out };
        let direction = vec3(sin * out, up, cos * out);
        let flattened = (0..14).map(|index| direction.dot(&cut(index)) / 0.72).fold(1.0, f32::max);
        let position = (direction * size / flattened).component_mul(&vec3(1.25, 0.8, 1.0));
        let shade = 0.55 + 0.35 * random(seed, 99, 30) + 0.1 * up;
        let uv = [position.x + 0.6 * position.y, position.z + 0.8 * position.y].map(|it| it * 2.2);
        Vertex { uv, ..Vertex::new(position, direction) }.tinted([
            shade,
            shade * 1.04,
            shade * 1.12,
        ])
    });
    ball.turned(0.0, 360.0 * random(seed, 98, 30), 0.0).smoothed()
}

/// Blades that lean out from one root.
pub(super) fn tuft(seed: u32, tallest: f32, color: [f32; 3]) -> Shape {
    let blade = |index: u32| {
        let chance = |which| random(seed, 8 * index + which, 31);
        let (tall, lean) = (tallest * (0.45 + 0.55 * chance(0)), 0.15 + 0.35 * chance(1));
        let strip = Shape::sheet(1, 3, |side, row| {
            let up = row as f32 / 3.0;
            let x = (side as f32 - 0.5) * 0.05 * (1.02 - up * up);
            let position = vec3(x, up * tall - 0.1, 0.2 * chance(3) + lean * up * up * tall);
            Vertex::new(position, vec3(0.0, 0.6, 0.8)).tinted(color.map(|it| it * (0.5 + up)))
        });
        strip.turned(0.0, 360.0 * chance(2), 0.0)
    };
    (0..9).map(blade).sum()
}
