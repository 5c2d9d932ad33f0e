//! The shape of a dent: how far each node moves when something is driven into the body.

use crumple_content::rig::DeformProfile;
use nalgebra::{Point3, Vector3};
use wide::f32x4;

use super::{Cells, Face, Grid, OFFSETS};
use crate::four::Four;
use crate::random::Grain;

/// The crushed zone is this many times as long as the dent is deep. With the falloff in
/// [`Crush::step`], that packs the metal at the face into a third of its length.
const ZONE_PER_DEPTH: f32 = 2.3;
/// Beyond the dragged metal the panel lifts, out to this many times its radius.
const RIM: f32 = 1.35;
/// Metal this far ahead of the point of contact, in metres, is struck in full.
const STRUCK_AHEAD: f32 = 0.3;

/// A dent, ready to be sampled at nodes.
pub(super) struct Crush {
    origin: Point3<f32>,
    direction: Vector3<f32>,
    axes: [Vector3<f32>; 2],
    face: Face,
    depth: f32,
    /// How far behind the face the metal still moves.
    length: f32,
    /// How far beside the face the metal is dragged in.
    radius: f32,
    bulge: f32,
    crease: f32,
    fold_length: f32,
    buckle_length: f32,
    center: Point3<f32>,
    half_size: Vector3<f32>,
    grain: Grain,
}

impl Crush {
    /// A dent `depth` deep at `origin`, where the metal has already been pushed `before` in.
    pub fn new(
        (origin, direction, face): (Point3<f32>, Vector3<f32>, Face),
        [before, depth]: [f32; 2],
        grid: &Grid,
        profile: &DeformProfile,
        seed: u64,
    ) -> Self {
        let cell = grid.cell();
        let cell_along = cell.component_mul(&direction).norm();
        // Packed metal is stiff: it passes a second blow on to what lies behind and beside it.
        let total = depth + 0.6 * before;
        Self {
            origin,
            direction,
            axes: Face::axes(&direction),
            face,
            depth,
            length: (ZONE_PER_DEPTH * total).max(2.5 * cell_along),
            radius: (profile.spread * (0.12 + 1.25 * total)).max(1.3 * cell.max()),
            bulge: 0.2 * profile.bulge * depth,
            crease: profile.crease * (0.3 * depth).min(0.4 * cell.min()) * depth / total,
            fold_length: 2.4 * cell_along,
            buckle_length: 3.1 * cell.z,
            center: grid.bounds.center(),
            half_size: grid.bounds.size() / 2.0,
            grain: Grain::new(seed),
        }
    }

    /// Moves the nodes of `offsets` that it reaches, each by the `give` of its station along Z, and
    /// returns the cells round them.
    pub fn press(&self, grid: &Grid, offsets: &mut [[f32; 3]], give: impl Fn(f32) -> f32) -> Cells {
        let ([width, height, length], cell) = (grid.resolution, grid.cell());
        let mut moved = Cells::none(grid);
        for z in 0..length {
            let give = f32x4::splat(give(grid.bounds.min.z + z as f32 * cell.z));
            for (y, x) in (0..height).flat_map(|y| (0..width).step_by(4).map(move |x| (y, x))) {
                let (first, count) = ((x + width * (z + length * y)) as usize, (width - x).min(4));
                let lane = |lane: u32| first + lane.min(count - 1) as usize;
                let nodes = [first, lane(1), lane(2), lane(3)];
                let corner = Vector3::new(x as f32, y as f32, z as f32).component_mul(&cell);
                let mut rest = Four::splat(grid.bounds.min.coords + corner);
                rest.x += f32x4::from([0.0, 1.0, 2.0, 3.0]) * cell.x;

                let offset = Four::gather(offsets, nodes);
                let Some((reached, step)) = self.step(first, count, rest, rest + offset) else {
                    continue;
                };
                let new = OFFSETS.round_four(offset + step * give);
                for lane in (0..4).filter(|lane| reached >> lane & 1 == 1) {
                    offsets[first + lane] = new.lane(lane);
                }
                moved.add_round([x + reached.trailing_zeros(), y, z], [x + reached.ilog2(), y, z]);
            }
        }
        moved
    }

    /// Which of `count` nodes from the `first` it reaches, as bits, and how far they move. They
    /// were made at `rest`.
    #[inline(always)]
    fn step(&self, first: usize, count: u32, rest: Four, now: Four) -> Option<(u32, Four)> {
        let (direction, from_origin) =
            (Four::splat(self.direction), now - Four::splat(self.origin.coords));
        let behind = from_origin.dot(direction);
        let across = beyond(from_origin.dot(Four::splat(self.axes[0])), self.face.across);
        let up = beyond(from_origin.dot(Four::splat(self.axes[1])), self.face.up);
        let aside = (across * across + up * up).sqrt() * (1.0 / self.radius);
        // Metal well ahead of the point, such as the hood before a windscreen, was not struck.
        let struck = ((behind + STRUCK_AHEAD) * (1.0 / (self.depth + STRUCK_AHEAD)) + 1.0)
            .fast_min(f32x4::ONE);
        let is_reached = behind.simd_lt(f32x4::splat(self.length))
            & struck.simd_gt(f32x4::ZERO)
            & aside.simd_lt(f32x4::splat(RIM));
        let reached = is_reached.to_bitmask() & ((1 << count) - 1);
        if reached == 0 {
            return None;
        }

        // Each node has its own weakness, so a second blow deepens the same creases.
        let noise = self.grain.at(first);
        let into_zone = positive(behind * (1.0 / self.length));
        let dragged = falloff(aside * (1.0 + 0.3 * noise.x));
        let lifted = 0.07 * hump((aside - 0.7) * (1.0 / (RIM - 0.7)));
        let pushed = (dragged * (1.0 + 0.07 * noise.y) - lifted) * falloff(into_zone);

        let strained = (1.0 - aside * (1.0 / RIM)) * hump(0.12 + 0.88 * into_zone);
        let slant = rest.dot(Four::splat(self.axes[0])).abs() * 0.45 + 0.07 * noise.z;
        let fold = zigzag((rest.dot(direction) + slant) * (1.0 / self.fold_length));
        let swell = self.outward(rest) * (self.bulge + self.crease * fold);
        let crumple =
            Four { x: noise.z, y: noise.x, z: noise.y } * f32x4::splat(0.45 * self.crease);
        let driven = pushed * self.depth + self.buckles(rest, noise) * dragged * falloff(into_zone);
        Some((reached, (direction * driven + (swell + crumple) * strained) * struck))
    }

    /// A flank has no length behind it to fold in, so the panel itself buckles, in slanted ridges.
    #[inline(always)]
    fn buckles(&self, rest: Four, noise: Four) -> f32x4 {
        let along = rest.z + 0.8 * (rest.y - self.origin.y).abs() + 0.08 * noise.y;
        zigzag(along * (1.0 / self.buckle_length))
            * (self.crease * self.direction.x * self.direction.x)
    }

    /// Away from the line of the blow through the middle, where crushed metal has room to go.
    #[inline(always)]
    fn outward(&self, rest: Four) -> Four {
        let (Four { x, y, z }, half) = (rest - Four::splat(self.center.coords), self.half_size);
        // The floor is stiff, whereas the hood and the roof tent up.
        let y = positive(y * (1.0 / half.y) + 0.7).fast_min(f32x4::ONE);
        let (outward, direction) =
            (Four { x: x * (1.0 / half.x), y, z: z * (1.0 / half.z) }, Four::splat(self.direction));
        outward - direction * outward.dot(direction)
    }
}

#[inline(always)]
fn positive(at: f32x4) -> f32x4 {
    at.fast_max(f32x4::ZERO)
}

/// How far outside a range.
#[inline(always)]
fn beyond(at: f32x4, [low, high]: [f32; 2]) -> f32x4 {
    positive((low - at).fast_max(at - high))
}

/// From 1 at 0 to 0 at 1, with a sharp peak: sheet metal folds where rubber would curve.
#[inline(always)]
fn falloff(at: f32x4) -> f32x4 {
    let left = positive(1.0 - at);
    left * left.sqrt()
}

/// An arch of height 1 between 0 and 1.
#[inline(always)]
fn hump(at: f32x4) -> f32x4 {
    positive(4.0 * at * (1.0 - at))
}

/// A triangle wave between -1 and 1, of period 1.
#[inline(always)]
fn zigzag(at: f32x4) -> f32x4 {
    let at = at.abs();
    4.0 * (at - at.fast_trunc_int().round_float() - 0.5).abs() - 1.0
}
