//! A pane's place and outline on the undamaged body.

use std::f32::consts::TAU;

use crumple_content::rig::Rig;
use nalgebra::{Point3, Vector3};

use crate::Face;

/// The most corners that an outline has.
pub const MAX_CORNERS: usize = 8;
/// Directions in which the outline is felt for.
const FEELERS: u8 = 48;

/// A pane, as a convex outline in the plane that fits it best.
#[derive(Clone, Debug, PartialEq)]
pub struct PaneShape {
    /// An index into the rig's groups: what the pane moves with.
    pub group: usize,
    /// The middle of its area.
    pub center: Point3<f32>,
    /// Out of the body.
    pub normal: Vector3<f32>,
    /// How far the glass curves away from its plane, in metres.
    pub bulge: f32,
    /// Points on the glass's edge, counter-clockwise from outside.
    pub outline: Vec<Point3<f32>>,
}

impl PaneShape {
    /// Nothing for a pane whose region holds no glass.
    pub fn of(rig: &Rig, pane: usize) -> Option<Self> {
        let sheets = || rig.sheets.iter().filter(|sheet| sheet.pane == pane);
        let triangles: Vec<_> =
            sheets().flat_map(|sheet| rig.model.triangles_of(sheet.piece)).collect();
        let facing = |[a, b, c]: &[Point3<f32>; 3]| (b - a).cross(&(c - a));
        let middle = |[a, b, c]: &[Point3<f32>; 3]| (a.coords + b.coords + c.coords) / 3.0;
        let weight: f32 = triangles.iter().map(|it| facing(it).norm()).sum();
        let center = triangles.iter().map(|it| middle(it) * (facing(it).norm() / weight));
        let center = Point3::from(center.sum::<Vector3<f32>>());
        // Glass with two faces would cancel itself out.
        let outward = center - rig.bounds.center();
        let normal = triangles.iter().map(facing).map(|it| it * it.dot(&outward).signum());
        let normal = normal.sum::<Vector3<f32>>().try_normalize(1e-6)?;

        let points = triangles.as_flattened();
        let bulge = points.iter().map(|it| (it - center).dot(&normal).abs()).fold(0.0, f32::max);
        let outline = outline(points, normal);
        let group = sheets().next()?.group;
        (outline.len() >= 3).then_some(Self { group, center, normal, bulge, outline })
    }

    /// For each edge, a point on it and the unit direction into the pane.
    pub fn edges(&self) -> impl Iterator<Item = (Point3<f32>, Vector3<f32>)> {
        let pairs = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        pairs.map(|(from, to)| (*from, self.normal.cross(&(to - from)).normalize()))
    }

    /// How far a point is from the glass, about.
    pub fn distance(&self, point: Point3<f32>) -> f32 {
        let beside = self.edges().map(|(on, inward)| (on - point).dot(&inward)).fold(0.0, f32::max);
        libm::hypotf(beside, ((point - self.center).dot(&self.normal).abs() - self.bulge).max(0.0))
    }

    /// The nearest point of the pane's plane that lies within the outline.
    pub fn nearest(&self, point: Point3<f32>) -> Point3<f32> {
        let flat = point - self.normal * (point - self.center).dot(&self.normal);
        self.edges().fold(flat, |at, (on, inward)| at + inward * (on - at).dot(&inward).max(0.0))
    }

    /// Half its width and half its height, as vectors.
    pub fn half_axes(&self) -> [Vector3<f32>; 2] {
        Face::axes(&self.normal).map(|axis| {
            let reaches = self.outline.iter().map(|it| (it - self.center).dot(&axis).abs());
            axis * (reaches.sum::<f32>() / self.outline.len() as f32)
        })
    }
}

fn outline(points: &[Point3<f32>], normal: Vector3<f32>) -> Vec<Point3<f32>> {
    let [across, up] = Face::axes(&normal);
    let outermost = |step: u8| {
        let (sin, cos) = libm::sincosf(TAU * (f32::from(step) + 0.5) / f32::from(FEELERS));
        let reach = |point: &Point3<f32>| point.coords.dot(&(across * cos + up * sin));
        points.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    let mut corners: Vec<_> = (0..FEELERS).filter_map(outermost).collect();
    // Drops the corner that holds the least area, as in Visvalingam's method.
    loop {
        let area = |at: usize| {
            let [before, after] =
                [corners.len() - 1, 1].map(|step| corners[(at + step) % corners.len()]);
            (corners[at] - before).cross(&(after - corners[at])).dot(&normal)
        };
        match (0..corners.len()).min_by(|&a, &b| area(a).total_cmp(&area(b))) {
            Some(least) if corners.len() > MAX_CORNERS || area(least) < 1e-5 => {
                corners.remove(least)
            }
            _ => return corners,
        };
    }
}
