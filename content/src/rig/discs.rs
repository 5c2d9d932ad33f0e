//! Finds the round things in a model, and those of them that it stands on.

use std::f32::consts::PI;

use nalgebra::{Matrix3, Point3, Vector3};
use rayon::prelude::*;

use super::survey::{Island, Survey, area, center_of_area, extent};
use crate::Aabb;

/// How much wider a wheel may be one way than another. An octagon is 1.08.
const MAX_OUT_OF_ROUND: f32 = 1.1;
/// The smallest wheel, as a share of the radius that the middles of the model's meshes lie within.
const MIN_SIZE: f32 = 0.01;
/// Only the largest round meshes can be tyres; the rest are bolts.
const MAX_CANDIDATES: usize = 512;

/// A cylinder round a mesh with rotational symmetry.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub center: Point3<f32>,
    /// Of unit length.
    pub axis: Vector3<f32>,
    pub radius: f32,
    pub half_width: f32,
}

impl Disc {
    /// A point's distance along the axis, and from it.
    pub fn locate(&self, point: Point3<f32>) -> (f32, f32) {
        let along = (point - self.center).dot(&self.axis);
        (along, (point - self.center - self.axis * along).norm())
    }

    pub fn bottom(&self, up: &Vector3<f32>) -> f32 {
        self.center.coords.dot(up) - self.radius
    }

    fn spanning(self, [from, to]: [f32; 2]) -> Self {
        let center = self.center + self.axis * (from + to) / 2.0;
        Self { center, half_width: (to - from) / 2.0, ..self }
    }

    /// Takes in a smaller disc of the same wheel, such as its sidewall or rim.
    fn absorb(&mut self, other: &Self) -> bool {
        let (along, off_axis) = self.locate(other.center);
        let gap = along.abs() - self.half_width - other.half_width;
        // A turntable or a dome is round too, but not about a wheel's axle.
        let is_alike = other.axis.dot(&self.axis).abs() > 0.9;
        let belongs = is_alike && off_axis < self.radius && gap < 0.15 * self.radius;
        if belongs && off_axis < 0.1 * self.radius && other.radius > 0.8 * self.radius {
            let ends = [along - other.half_width, along + other.half_width];
            *self =
                self.spanning(extent(ends.into_iter().chain([-self.half_width, self.half_width])));
        }
        belongs
    }
}

/// Every round assembly in the model, largest first.
pub fn find(survey: &Survey) -> Vec<Disc> {
    // A ground plane may dwarf the car, but its middle lies near the car's.
    let middles = Aabb::from_points(survey.islands.iter().map(|island| island.bounds.center()));
    let smallest = MIN_SIZE * middles.radius();
    let large = survey.islands.par_iter().filter(|island| island.bounds.radius() > smallest);
    let mut discs: Vec<Disc> = large.flat_map_iter(discs_of).collect();
    discs.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut merged: Vec<Disc> = Vec::new();
    for disc in discs.into_iter().take(MAX_CANDIDATES) {
        if !merged.iter_mut().any(|larger| larger.absorb(&disc)) {
            merged.push(disc);
        }
    }
    merged
}

/// The upright discs that touch the ground if `up` is up. That leaves out the steering wheel
/// and the spare.
pub fn standing(discs: &[Disc], up: &Vector3<f32>) -> Vec<Disc> {
    let mut wheels: Vec<Disc> = discs.to_vec();
    wheels.retain(|disc| disc.axis.dot(up).abs() < 0.3);
    let [ground, _] = extent(wheels.iter().map(|disc| disc.bottom(up)));
    wheels.retain(|disc| disc.bottom(up) < ground + 0.35 * disc.radius);
    let [_, largest] = extent(wheels.iter().map(|disc| disc.radius));
    wheels.retain(|disc| disc.radius > 0.45 * largest);

    let Some(first) = wheels.first() else { return wheels };
    let (track, wheelbase): (Vec<f32>, Vec<f32>) =
        wheels.iter().map(|disc| first.locate(disc.center)).unzip();
    let spread = |values: Vec<f32>| values.iter().any(|value| value.abs() > largest);
    if wheels.len() >= 3 && spread(track) && spread(wheelbase) { wheels } else { Vec::new() }
}

fn discs_of(island: &Island) -> Vec<Disc> {
    let Some(center) = center_of_area(island.triangles.iter()) else { return Vec::new() };
    let axes = principal_axes(island, center);
    let Some(disc) = (0..3).find_map(|axis| fit(island, center, &axes, axis)) else {
        return Vec::new();
    };
    if disc.half_width < 1.3 * disc.radius {
        return vec![disc];
    }
    // A long one may be two wheels joined by their axle.
    let tread = island.points().map(|point| disc.locate(point));
    let tread = tread.filter(|(_, off_axis)| *off_axis > 0.8 * disc.radius).map(|(along, _)| along);
    let sides = [-1.0, 1.0].map(|side| extent(tread.clone().filter(|along| along * side > 0.0)));
    let is_tyre = |[from, to]: &[f32; 2]| (0.1..2.0).contains(&((to - from) / disc.radius));
    if sides.iter().all(is_tyre) { sides.map(|side| disc.spanning(side)).into() } else { vec![] }
}

/// The eigenvectors of the surface's second moment, which does not depend on how it is triangulated.
fn principal_axes(island: &Island, center: Point3<f32>) -> Matrix3<f32> {
    let size = island.bounds.radius();
    let mut moment = Matrix3::zeros();
    for triangle in &island.triangles {
        let [a, b, c] = triangle.map(|corner| (corner - center) / size);
        let squares: Matrix3<f32> = [a, b, c, a + b + c].iter().map(|v| v * v.transpose()).sum();
        moment += squares * (area(triangle) / (size * size));
    }
    moment.try_symmetric_eigen(1e-7, 100).map_or(Matrix3::identity(), |eigen| eigen.eigenvectors)
}

/// The cylinder about one of the principal axes, if the island is round seen along it.
fn fit(island: &Island, center: Point3<f32>, axes: &Matrix3<f32>, axis: usize) -> Option<Disc> {
    let [axis, u, v] = [0, 1, 2].map(|next| axes.column((axis + next) % 3).into_owned());
    let span = |along: Vector3<f32>| extent(island.points().map(|p| (p - center).dot(&along)));
    let mut radii = Vec::new();
    for turn in [0.0, 4.0, 2.0, 6.0, 1.0, 3.0, 5.0, 7.0] {
        let (sin, cos) = (turn * PI / 8.0).sin_cos();
        let [low, high] = span(u * cos + v * sin);
        radii.extend([-low, high]);
        let [least, most] = extent(radii.iter().copied());
        if most >= least * MAX_OUT_OF_ROUND {
            return None;
        }
    }
    let [_, radius] = extent(radii);
    Some(Disc { center, axis, radius, half_width: 0.0 }.spanning(span(axis)))
}
