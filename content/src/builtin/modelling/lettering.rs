//! The project's name in stencil strokes, for number plates and signs.

use nalgebra::Vector2;

use super::math::{mix, ramp};
use super::texture::paint;
use crate::Image;

/// C, R, U, M, P, L and E, each as one stroke on a grid 4 wide and 6 tall.
const LETTERS: [&[[u8; 2]]; 7] = [
    &[[4, 6], [1, 6], [0, 5], [0, 1], [1, 0], [4, 0]],
    &[[0, 0], [0, 6], [3, 6], [4, 5], [4, 4], [3, 3], [0, 3], [2, 3], [4, 0]],
    &[[0, 6], [0, 1], [1, 0], [3, 0], [4, 1], [4, 6]],
    &[[0, 0], [0, 6], [2, 3], [4, 6], [4, 0]],
    &[[0, 0], [0, 6], [3, 6], [4, 5], [4, 4], [3, 3], [0, 3]],
    &[[0, 6], [0, 0], [4, 0]],
    &[[4, 6], [0, 6], [0, 3], [3, 3], [0, 3], [0, 0], [4, 0]],
];
const ADVANCE: f32 = 6.0;
const MARGIN: f32 = 3.0;

/// A sign four times as wide as tall, in sRGB colours.
pub(crate) fn name_sign(width: u32, ink: [f32; 3], paper: [f32; 3]) -> Image {
    let columns = ADVANCE * LETTERS.len() as f32 - 2.0 + 2.0 * MARGIN;
    let blur = columns / width as f32;
    paint([width, width / 4], |[u, v]| {
        let (x, y) = (u * columns - MARGIN, 3.0 + (0.5 - v) * columns / 4.0);
        let index = (((x + 1.0) / ADVANCE) as usize).min(LETTERS.len() - 1);
        let distance = distance_to(LETTERS[index], Vector2::new(x - ADVANCE * index as f32, y));
        mix(paper, ink, ramp(0.55 + blur, 0.55 - blur, distance))
    })
}

fn distance_to(stroke: &[[u8; 2]], point: Vector2<f32>) -> f32 {
    let distances = stroke.windows(2).map(|ends| {
        let [from, to] = [ends[0], ends[1]].map(|end| Vector2::from(end.map(f32::from)));
        let along = (point - from).dot(&(to - from)) / (to - from).norm_squared();
        (point - from.lerp(&to, along.clamp(0.0, 1.0))).norm()
    });
    distances.fold(f32::MAX, f32::min)
}
