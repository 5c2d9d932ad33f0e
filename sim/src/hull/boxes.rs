//! The boxes round a hull's blocks, four at a time.

use rapier3d::prelude::{Aabb, Matrix, Pose, Vector};

use crate::four::Four;

#[derive(Clone)]
pub(super) struct Boxes {
    /// Middles and half sizes. The last box fills up the last four.
    fours: Vec<[Four; 2]>,
    count: usize,
}

impl Boxes {
    pub fn new(boxes: &[Aabb]) -> Self {
        let four = |some: &[Aabb], of: fn(&Aabb) -> Vector| {
            Four::new([0, 1, 2, 3].map(|lane| of(&some[lane.min(some.len() - 1)]).to_array()))
        };
        let fours =
            boxes.chunks(4).map(|it| [four(it, Aabb::center), four(it, Aabb::half_extents)]);
        Self { fours: fours.collect(), count: boxes.len() }
    }

    /// Calls `visit` with the index of each that meets a box of another space, as seen in both
    /// spaces.
    #[inline(always)]
    pub fn meeting(&self, other: &Aabb, other_from_own: &Frame, mut visit: impl FnMut(usize)) {
        let [center, half] = [other.center(), other.half_extents()];
        let [own_center, own_half] = other_from_own.unmoved(center, half);
        let (center, half, own_center, own_half) = (
            Four::splat(center),
            Four::splat(half),
            Four::splat(own_center),
            Four::splat(own_half),
        );
        for (four, &[centers, halves]) in self.fours.iter().enumerate() {
            let mut lanes = overlaps(centers - own_center, halves + own_half);
            if lanes != 0 {
                let [centers, halves] = other_from_own.moved(centers, halves);
                lanes &= overlaps(centers - center, halves + half);
            }
            while lanes != 0 {
                let index = 4 * four + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                if index < self.count {
                    visit(index);
                }
            }
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Aabb {
        let [centers, halves] = &self.fours[index / 4];
        Aabb::from_half_extents(centers.lane(index % 4).into(), halves.lane(index % 4).into())
    }
}

/// A pose, ready to move many points and boxes.
pub(super) struct Frame {
    /// The rows of its rotation.
    rows: [Vector; 3],
    shift: Vector,
}

impl Frame {
    pub const IDENTITY: Self = Self { rows: Vector::AXES, shift: Vector::ZERO };

    pub fn new(pose: &Pose) -> Self {
        let turn = Matrix::from_quat(pose.rotation);
        Self { rows: [turn.row(0), turn.row(1), turn.row(2)], shift: pose.translation }
    }

    #[inline(always)]
    pub fn point(&self, point: Vector) -> Vector {
        let [x, y, z] = self.rows;
        Vector::new(x.dot(point), y.dot(point), z.dot(point)) + self.shift
    }

    #[inline(always)]
    fn moved(&self, centers: Four, halves: Four) -> [Four; 2] {
        let [x, y, z] =
            [Four::splat(self.rows[0]), Four::splat(self.rows[1]), Four::splat(self.rows[2])];
        [
            Four { x: x.dot(centers), y: y.dot(centers), z: z.dot(centers) }
                + Four::splat(self.shift),
            Four { x: x.abs().dot(halves), y: y.abs().dot(halves), z: z.abs().dot(halves) },
        ]
    }

    #[inline(always)]
    fn unmoved(&self, center: Vector, half: Vector) -> [Vector; 2] {
        let ([x, y, z], at) = (self.rows, center - self.shift);
        [x * at.x + y * at.y + z * at.z, x.abs() * half.x + y.abs() * half.y + z.abs() * half.z]
    }
}

/// A bit for each pair of boxes that are less far `apart` than they `reach` together.
#[inline(always)]
fn overlaps(apart: Four, reach: Four) -> u32 {
    let Four { x, y, z } = apart.abs();
    (x.simd_le(reach.x) & y.simd_le(reach.y) & z.simd_le(reach.z)).to_bitmask()
}
