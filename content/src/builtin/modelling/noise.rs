//! Noise that is the same on every run, and repeats so that textures tile.

use super::math::length;

/// A number from 0 to 1 that depends only on the three given.
pub(crate) fn random(x: u32, y: u32, seed: u32) -> f32 {
    let mut bits =
        x.wrapping_mul(0x8da6_b343) ^ y.wrapping_mul(0xd816_3841) ^ seed.wrapping_mul(0xcb1a_b31f);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from -1 to 1, with a power of two of `cells` in each unit. It repeats every unit.
pub(crate) fn smooth(place: [f32; 2], cells: [u32; 2], seed: u32) -> f32 {
    let ((x, u), (y, v)) = (locate(place[0], cells[0]), locate(place[1], cells[1]));
    let corner = |dx, dy| random((x + dx) & (cells[0] - 1), (y + dy) & (cells[1] - 1), seed);
    let blend = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let rows = [0, 1].map(|dy| blend(corner(0, dy), corner(1, dy), u));
    2.0 * blend(rows[0], rows[1], v) - 1.0
}

/// Octaves of [`smooth`], each twice as fine and `falloff` times as strong as the last.
pub(crate) fn fractal(place: [f32; 2], cells: u32, octaves: u32, falloff: f32, seed: u32) -> f32 {
    let (mut sum, mut total, mut strength) = (0.0, 0.0, 1.0);
    for octave in 0..octaves {
        // Shifting each octave keeps their grids from lining up.
        let shifted = place.map(|value| value + 0.137 * octave as f32);
        sum += strength * smooth(shifted, [cells << octave; 2], seed + 31 * octave);
        total += strength;
        strength *= falloff;
    }
    sum / total
}

/// One of a layer of close-packed stones.
pub(crate) struct Stone {
    /// How far the place is from the stone's edge, in stone widths.
    pub(crate) inset: f32,
    /// From 0 to 1, and the same all over the stone.
    pub(crate) identity: f32,
}

/// The stone at a place, with a power of two of `cells` in each unit (Worley, 1996).
pub(crate) fn stone(place: [f32; 2], cells: u32, seed: u32) -> Stone {
    let ((x, u), (y, v)) = (locate(place[0], cells), locate(place[1], cells));
    let (mut nearest, mut second, mut identity) = (f32::MAX, f32::MAX, 0.0);
    for neighbour in 0..9 {
        let (dx, dy) = (neighbour % 3, neighbour / 3);
        let [x, y] = [x + dx, y + dy].map(|cell| cell & (cells - 1));
        let (across, down) = (random(x, y, seed), random(x, y, seed + 1));
        let distance = length(dx as f32 - 1.0 + across - u, dy as f32 - 1.0 + down - v);
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, identity) = (distance, across);
        }
    }
    Stone { inset: second - nearest, identity: (identity * 97.0).fract() }
}

/// The cell that a coordinate above -1 is in, and how far across it.
fn locate(coordinate: f32, cells: u32) -> (u32, f32) {
    let scaled = (coordinate + 1.0) * cells as f32;
    (scaled as u32, scaled - (scaled as u32) as f32)
}
