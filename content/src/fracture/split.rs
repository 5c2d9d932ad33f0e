//! Decides the pieces: a prop comes apart at its joints, and then the largest piece is cut in two,
//! again and again.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::Pattern;
use super::cut::{Inside, cut};
use super::soup::{self, Frame, Triangle, cell_of, connected};
use super::walls::Skin;
use crate::Aabb;
use crate::builtin::random;

/// Beyond this many parts, the smallest stay on their neighbours.
const MAX_PARTS: usize = 64;
/// So does anything shorter than this share of the prop, such as a nail.
const SMALLEST: f32 = 0.07;
/// Corners that are nearer than this share of the prop are one.
const WELD: f32 = 1e-4;

pub(super) struct Chunk {
    pub triangles: Vec<Triangle>,
    frame: Frame,
}

impl Chunk {
    fn new(triangles: Vec<Triangle>) -> Self {
        Self {
            frame: Frame::of(&triangles.iter().map(Triangle::points).collect::<Vec<_>>()),
            triangles,
        }
    }

    fn inside(&self, material: usize, pattern: &Pattern) -> Inside {
        Inside {
            material,
            grain: self.frame.axes[0],
            stretch: pattern.grain * pattern.grain.sqrt(),
        }
    }

    fn add_wall(&mut self, weld: f32, material: usize, pattern: &Pattern) {
        let (skin, [_, width, depth]) = (Skin::of(&self.triangles, weld), self.frame.sides);
        if skin.is_open() || (pattern.hollow_above > 0.0 && depth > pattern.hollow_above) {
            // The wall of a thin part must not come out on its other side.
            let room = if depth > weld { 0.3 * depth.max(0.1 * width) } else { 0.3 * width };
            self.triangles.extend(
                skin.wall(pattern.wall_thickness.min(room), self.inside(material, pattern)),
            );
        }
    }

    /// Across its longest side, counting that as shorter by the grain. Wood that does break
    /// across the grain breaks on a long slant.
    fn split(&self, chance: impl Fn(u32) -> f32, inside: Inside, grain: f32) -> [Vec<Triangle>; 2] {
        let Frame { center, axes, sides } = self.frame;
        let axis = usize::from(sides[0] / grain < sides[1]);
        let lean = |other: usize| {
            let most = if axis == 0 { 0.45 * grain.sqrt() } else { 0.5 / [grain, 1.0, 1.0][other] };
            let share = chance(other as u32);
            if other == axis { 1.0 } else { most * (share.signum() * 0.4 + share) }
        };
        let normal: Vector3<f32> = (0..3).map(|other| axes[other] * lean(other)).sum();
        cut(
            &self.triangles,
            center + axes[axis] * (0.2 * sides[axis] * chance(3)),
            normal.normalize(),
            inside,
        )
    }
}

/// The parts of a half that do not touch, as the two sides of a crate may not. Filled faces
/// share no corners with their neighbours, so this goes by the cells that edges pass through.
fn separated(half: Vec<Triangle>) -> Vec<Vec<Triangle>> {
    let size = (Aabb::from_points(soup::points(&half)).radius() / 8.0).max(1e-6);
    connected(half, |triangle, visit| {
        let points = triangle.points();
        for (at, from) in points.iter().enumerate() {
            let edge = points[(at + 1) % 3] - from;
            let steps = (3.0 * edge.amax() / size) as u32 + 1;
            (0..steps)
                .for_each(|step| visit(cell_of(from + edge * (step as f32 / steps as f32), size)));
        }
    })
}

/// `material` is that of the inner faces.
pub(super) fn pieces(triangles: Vec<Triangle>, material: usize, pattern: &Pattern) -> Vec<Chunk> {
    let length = Aabb::from_points(soup::points(&triangles)).size().max();
    let parts = connected(triangles, |triangle, visit| {
        triangle.points().into_iter().for_each(|it| visit(cell_of(it, WELD * length)))
    });
    let mut chunks: Vec<Chunk> = parts.into_iter().map(Chunk::new).collect();
    chunks.sort_by(|a, b| b.frame.sides[0].total_cmp(&a.frame.sides[0]));
    let is_large = |chunk: &Chunk| chunk.frame.sides[0] >= SMALLEST * length;
    let mut crumbs =
        chunks.split_off(chunks.iter().take(MAX_PARTS).filter(|it| is_large(it)).count().max(1));
    chunks.iter_mut().for_each(|chunk| chunk.add_wall(WELD * length, material, pattern));

    let wanted = (pattern.pieces as usize).max(chunks.len() + pattern.pieces as usize / 2);
    for attempt in 0..4 * pattern.pieces {
        let largest = (0..chunks.len())
            .max_by(|&a, &b| chunks[a].frame.area().total_cmp(&chunks[b].frame.area()));
        let Some(largest) = largest.filter(|_| chunks.len() < wanted) else { break };
        let (chunk, chance) =
            (&chunks[largest], |which| 2.0 * random(attempt, which, pattern.seed) - 1.0);
        let halves = chunk.split(chance, chunk.inside(material, pattern), pattern.grain);
        let (large, small): (Vec<_>, Vec<_>) =
            halves.into_par_iter().flat_map_iter(separated).map(Chunk::new).partition(is_large);
        if large.len() > 1 {
            chunks.splice(largest..=largest, large);
            crumbs.extend(small);
        }
    }
    for crumb in crumbs {
        let distance = |chunk: &Chunk| {
            let Frame { center, axes, sides } = chunk.frame;
            let outside = |axis: usize| {
                ((crumb.frame.center - center).dot(&axes[axis]).abs() - sides[axis] / 2.0).max(0.0)
            };
            Vector3::from_fn(|axis, _| outside(axis)).norm()
        };
        if let Some(nearest) = chunks.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            nearest.triangles.extend(crumb.triangles);
        }
    }
    chunks
}
