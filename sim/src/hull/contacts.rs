//! Where a dented body touches another, or the floor.
//!
//! Two blocks are tested along their faces' normals alone. Then the face that is least deep in the
//! other block clips that one's opposite face.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::TrackedContact;
use rapier3d::parry::shape::PackedFeatureId;
use rapier3d::prelude::{ContactManifold, Pose, Vector};

use super::Hull;
use super::block::{Faceted, facing};
use super::boxes::Frame;

/// Contacts whose normals are within 20 degrees share a manifold. They differ only by creases.
const SAME_NORMAL: f32 = 0.94;
/// A face between two blocks counts as this much deeper, in metres, so that bodies do not snag on it.
const SEAM_PENALTY: f32 = 0.05;
/// A quadrilateral gains at most a corner from each side of another.
const MAX_CORNERS: usize = 8;

/// Collects the contacts of two shapes, which are given in the space of the first.
pub(super) struct Contacts<'a> {
    pub first_from_second: &'a Pose,
    /// Points that are further apart, in metres, are left out.
    pub prediction: f32,
    pub manifolds: &'a mut Vec<ContactManifold>,
}

impl Contacts<'_> {
    pub fn between(&mut self, first: &Hull, second: &Hull) {
        let (frame, margin) = (Frame::new(self.first_from_second), self.prediction);
        let back = Frame::new(&self.first_from_second.inverse());
        let mut made: Vec<(usize, Faceted)> = Vec::new();
        second.boxes.meeting(&first.bounds.loosened(margin), &frame, |other| {
            let mut moved = None;
            first.boxes.meeting(&second.boxes.get(other).loosened(margin), &back, |one| {
                let other = moved.get_or_insert_with(|| {
                    let mut block = second.blocks[other];
                    block.corners.iter_mut().for_each(|it| *it = frame.point((*it).into()).into());
                    Faceted::new(block)
                });
                let known = made.iter().position(|(index, _)| *index == one).unwrap_or_else(|| {
                    made.push((one, Faceted::new(first.blocks[one])));
                    made.len() - 1
                });
                self.touch(&made[known].1, other);
            });
        });
    }

    /// The first shape is all that lies behind a plane through its origin.
    pub fn above(&mut self, normal: Vector, second: &Hull) {
        let up = self.first_from_second.rotation.inverse() * normal;
        let level = self.prediction - self.first_from_second.translation.dot(normal);
        for (index, block) in second.blocks.iter().enumerate() {
            let bounds = second.boxes.get(index);
            if bounds.center().dot(up) - bounds.half_extents().dot(up.abs()) >= level {
                continue;
            }
            for corner in
                block.corners.iter().map(|&it| Vector::from(it)).filter(|it| it.dot(up) < level)
            {
                let point = self.first_from_second * corner;
                let gap = point.dot(normal);
                self.add(normal, point - normal * gap, gap);
            }
        }
    }

    fn touch(&mut self, first: &Faceted, second: &Faceted) {
        let Some((score, face)) = self.shallowest(first, second) else { return };
        let Some((other_score, other_face)) = self.shallowest(second, first) else { return };
        let (clipper, face, clipped, sign) = match score >= other_score {
            true => (first, face, second, 1.0),
            false => (second, other_face, first, -1.0),
        };
        let (normal, window) = (clipper.normals[face], clipper.block.face(face));
        let height = (window[0] + window[1] + window[2] + window[3]).dot(normal) / 4.0;
        let opposite = clipped.block.face(facing(&clipped.normals, -normal));
        let (corners, count) = clip(opposite, window, normal);
        for &point in &corners[..count] {
            let gap = point.dot(normal) - height;
            if gap < self.prediction {
                let on_first = if sign > 0.0 { point - normal * gap } else { point };
                self.add(normal * sign, on_first, gap);
            }
        }
    }

    /// The face of `own` that `other` is least far through, with a score, unless one parts them.
    #[inline(always)]
    fn shallowest(&self, own: &Faceted, other: &Faceted) -> Option<(f32, usize)> {
        let mut best = (f32::MIN, 0);
        for face in 0..6 {
            let gap = other.nearest(own.normals[face]) - own.reaches[face];
            if gap >= self.prediction {
                return None;
            }
            let score = gap - if own.block.outer >> face & 1 == 1 { 0.0 } else { SEAM_PENALTY };
            if score > best.0 {
                best = (score, face);
            }
        }
        Some(best)
    }

    fn add(&mut self, normal: Vector, on_first: Vector, gap: f32) {
        let known = self.manifolds.iter().rposition(|it| it.local_n1.dot(normal) > SAME_NORMAL);
        let index = known.unwrap_or_else(|| {
            self.manifolds.push(ContactManifold {
                points: Vec::with_capacity(2 * MAX_CORNERS),
                local_n1: normal,
                local_n2: self.first_from_second.rotation.inverse() * -normal,
                ..ContactManifold::new()
            });
            self.manifolds.len() - 1
        });
        let manifold = &mut self.manifolds[index];
        let on_second =
            self.first_from_second.inverse_transform_point(on_first + manifold.local_n1 * gap);
        let unknown = PackedFeatureId::UNKNOWN;
        manifold.points.push(TrackedContact::new(on_first, on_second, unknown, unknown, gap));
    }
}

/// The corners of what is seen of a face through a window, along `normal`, and their number.
fn clip(face: [Vector; 4], window: [Vector; 4], normal: Vector) -> ([Vector; MAX_CORNERS], usize) {
    let (mut corners, mut count) = ([Vector::ZERO; MAX_CORNERS], 4);
    corners[..4].copy_from_slice(&face);
    for side in 0..4 {
        let inward = normal.cross(window[(side + 1) % 4] - window[side]);
        let inside = |point: Vector| (point - window[side]).dot(inward);
        let (old, old_count): ([Vector; MAX_CORNERS], usize) =
            (corners, std::mem::take(&mut count));
        let mut keep = |point| {
            if count < MAX_CORNERS {
                corners[count] = point;
                count += 1;
            }
        };
        let Some(&(mut from)) = old[..old_count].last() else { break };
        for &to in &old[..old_count] {
            let [before, after] = [inside(from), inside(to)];
            if (before < 0.0) != (after < 0.0) {
                keep(from.lerp(to, before / (before - after)));
            }
            if after >= 0.0 {
                keep(to);
            }
            from = to;
        }
    }
    (corners, count)
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::query::contact;
    use rapier3d::prelude::{Cuboid, Rotation};

    use super::super::block::Block;
    use super::*;
    use crate::random::Random;

    #[test]
    fn cubes_touch_where_parry_says_that_they_do() {
        let corners = std::array::from_fn(|it| [0, 1, 2].map(|axis| (it >> axis & 1) as f32 - 0.5));
        let (hull, cube) =
            (Hull::new(vec![Block { corners, outer: 63 }]), Cuboid::new(Vector::splat(0.5)));
        let (mut random, mut errors) = (Random::new(1), Vec::new());
        for _ in 0..2000 {
            let mut vector =
                |most: f32| Vector::from_array([0; 3].map(|_| random.between(-most, most)));
            let pose = Pose::from_parts(vector(1.2), Rotation::from_scaled_axis(vector(0.3)));
            let mut manifolds = Vec::new();
            Contacts { first_from_second: &pose, prediction: 0.0, manifolds: &mut manifolds }
                .between(&hull, &hull);
            let deepest = manifolds.iter().flat_map(|it| &it.points).map(|it| it.dist);
            let truth = contact(&Pose::IDENTITY, &cube, &pose, &cube, 0.0).unwrap();
            let [found, truth] = [deepest.fold(0.0, f32::min), truth.map_or(0.0, |it| it.dist)];
            errors.extend((found.min(truth) < 0.0).then_some((found - truth).abs()));
        }
        errors.sort_by(f32::total_cmp);
        let [median, most, all] = [50, 90, 100].map(|it| errors[(errors.len() - 1) * it / 100]);
        // Only where edge meets edge is no face's normal the shortest way out.
        assert!(errors.len() > 1000 && median < 1e-3, "{median} of {}", errors.len());
        assert!(most < 0.05 && all < 0.25, "{most} {all}");
    }
}
