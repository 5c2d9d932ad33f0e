//! What can happen to a body, in a few bytes. Unpacking uses only exactly rounded arithmetic, so
//! that it gives the same on every machine.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use crate::damage::Scrape;
use crate::{Blow, DirtChange, Face, Grid};

/// How far a face may reach, in metres.
const REACHES: [f32; 16] =
    [0.0, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9, 1.2, 1.5, 2.0, 2.5, 3.0];
/// Directions across each face of a cube. It is odd, so that the axes are among them.
const FACE_STEPS: u16 = 103;
/// Steps in 1 m/s.
const SPEED_STEPS: f32 = 8.0;
/// Steps in a full cover of scratches.
const COVER_STEPS: f32 = 64.0;
/// The share of its size by which metal may swell beyond each side of its lattice.
const SWELL: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    Blow(PackedBlow),
    Scrape(PackedScrape),
    /// This one of the rig's parts begins to swing.
    Loosen(u8),
    /// This one of the rig's parts is torn off.
    Tear(u8),
    Repair,
    Dirt(DirtChange),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedBlow {
    point: [u8; 3],
    direction: [u8; 2],
    speed: u16,
    /// Across and up, each with an index into `REACHES` for either side.
    face: [u8; 2],
}

impl PackedBlow {
    pub fn new(blow: &Blow, grid: &Grid) -> Self {
        let reach = |metres: f32| {
            let miss = |index: &u8| (REACHES[usize::from(*index)] - metres).abs();
            (0..16).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0)
        };
        Self {
            point: pack_point(blow.point, grid),
            direction: pack_direction(blow.direction),
            speed: (blow.speed * SPEED_STEPS).round() as u16,
            face: [blow.face.across, blow.face.up]
                .map(|[low, high]| reach(-low) << 4 | reach(high)),
        }
    }

    pub fn unpack(self, grid: &Grid) -> Blow {
        let reaches =
            |both: u8| [-REACHES[usize::from(both >> 4)], REACHES[usize::from(both & 15)]];
        let [across, up] = self.face.map(reaches);
        Blow {
            point: unpack_point(self.point, grid),
            direction: unpack_direction(self.direction),
            speed: f32::from(self.speed) / SPEED_STEPS,
            face: Face { across, up },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedScrape {
    /// Its point, its cover and its direction.
    pub mark: ([u8; 3], u8, u8),
    /// For how many steps it slid.
    pub steps: u8,
}

impl PackedScrape {
    pub fn new(scrape: Scrape, steps: u8, grid: &Grid) -> Self {
        let [cover, direction] =
            [scrape.cover * COVER_STEPS, scrape.direction * 255.0].map(|it| it.round() as u8);
        Self { mark: (pack_point(scrape.point, grid), cover, direction), steps }
    }

    pub fn unpack(self, grid: &Grid) -> Scrape {
        let (point, cover, direction) = self.mark;
        Scrape {
            point: unpack_point(point, grid),
            cover: f32::from(cover) / COVER_STEPS,
            direction: f32::from(direction) / 255.0,
        }
    }
}

fn pack_point(point: Point3<f32>, grid: &Grid) -> [u8; 3] {
    let shares = (point - grid.bounds.min).component_div(&grid.bounds.size());
    shares.map(|share| ((share + SWELL) / (1.0 + 2.0 * SWELL) * 255.0).round() as u8).into()
}

fn unpack_point(point: [u8; 3], grid: &Grid) -> Point3<f32> {
    let shares = point.map(|steps| f32::from(steps) / 255.0 * (1.0 + 2.0 * SWELL) - SWELL);
    grid.bounds.min + grid.bounds.size().component_mul(&Vector3::from(shares))
}

/// Where it leaves a cube: which of the six faces, then two coordinates on that face.
fn pack_direction(direction: Vector3<f32>) -> [u8; 2] {
    let axis = direction.iamax();
    let steps = |next: usize| {
        let slope = direction[(axis + next) % 3] / direction[axis].abs();
        ((slope + 1.0) * f32::from(FACE_STEPS / 2)).round() as u16
    };
    let face = 2 * axis as u16 + u16::from(direction[axis] < 0.0);
    ((face * FACE_STEPS + steps(1)) * FACE_STEPS + steps(2)).to_le_bytes()
}

fn unpack_direction(bytes: [u8; 2]) -> Vector3<f32> {
    let code = u16::from_le_bytes(bytes);
    let slope = |steps: u16| f32::from(steps % FACE_STEPS) / f32::from(FACE_STEPS / 2) - 1.0;
    let face = usize::from(code / FACE_STEPS / FACE_STEPS) % 6;
    let mut direction = Vector3::ith(face / 2, if face % 2 == 0 { 1.0 } else { -1.0 });
    direction[(face / 2 + 1) % 3] = slope(code / FACE_STEPS);
    direction[(face / 2 + 2) % 3] = slope(code);
    direction.normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_keeps_to_within_a_degree() {
        for turn in 0..500_u16 {
            let direction =
                Vector3::new(1.0, 2.3, 3.7).map(|rate| (rate * f32::from(turn) + 0.5).sin());
            assert!(
                unpack_direction(pack_direction(direction)).angle(&direction).to_degrees() < 1.0
            );
        }
        assert_eq!(unpack_direction(pack_direction(-Vector3::z())), -Vector3::z());
    }
}
