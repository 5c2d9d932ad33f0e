//! Four vectors at once, one in each SIMD lane. Only exactly rounded operations are used on them,
//! so every machine gets the same bits.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

#[derive(Clone, Copy)]
pub(crate) struct Four {
    pub x: f32x4,
    pub y: f32x4,
    pub z: f32x4,
}

impl Four {
    #[inline(always)]
    pub fn new([[ax, ay, az], [bx, by, bz], [cx, cy, cz], [dx, dy, dz]]: [[f32; 3]; 4]) -> Self {
        Self { x: [ax, bx, cx, dx].into(), y: [ay, by, cy, dy].into(), z: [az, bz, cz, dz].into() }
    }

    #[inline(always)]
    pub fn gather(values: &[[f32; 3]], [a, b, c, d]: [usize; 4]) -> Self {
        Self::new([values[a], values[b], values[c], values[d]])
    }

    #[inline(always)]
    pub fn splat(vector: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self { x: x.into(), y: y.into(), z: z.into() }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> [f32; 3] {
        [self.x.to_array()[lane], self.y.to_array()[lane], self.z.to_array()[lane]]
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }
}

impl Add for Four {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Four {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f32x4> for Four {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x4) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// The least of four numbers, none of which is NaN.
#[inline(always)]
pub(crate) fn least(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    let [a, b, ..] = lanes.fast_min(f32x4::from([c, d, a, b])).to_array();
    if a < b { a } else { b }
}
