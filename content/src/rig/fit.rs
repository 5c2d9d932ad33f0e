//! Fits the lattice, the collision blocks and the handling to a body.

use nalgebra::{Point3, Vector3};

use super::spec::{Block, Handling, LatticeFit, Wheel, round, rounded};
use super::survey::{Survey, Triangle, extent};
use crate::Aabb;

/// A lattice fits a default atlas slot with this many nodes in a layer, and this many layers.
const SLOT: [u32; 2] = [256, 8];
/// Keeps dents, scratches and dirt together under 64 KB a body.
const MAX_NODES: u32 = 1700;
/// A model with more triangles has its detail where it is curved, and needs little more.
const DENSE_MODEL: usize = 60_000;

impl LatticeFit {
    /// The finest lattice of near-cubic cells that fits an atlas slot, with no cabin.
    pub fn for_bounds(bounds: &Aabb) -> Self {
        let size = bounds.size().map(|side| side.max(1e-3));
        let mut cell = size.max() / 48.0;
        loop {
            let [x, y, z]: [u32; 3] =
                size.map(|side| ((side / cell).round() as u32).max(1) + 1).into();
            let y = y.min(SLOT[1]);
            if x * z <= SLOT[0] && x * y * z <= MAX_NODES {
                let max_edge = round(0.55 * cell).max(0.03);
                return Self { resolution: [x, y, z], max_edge, cabin: None };
            }
            cell *= 1.02;
        }
    }
}

pub fn lattice(survey: &Survey, wheels: &[Wheel]) -> LatticeFit {
    let mut fit = LatticeFit::for_bounds(&survey.bounds());
    if survey.islands.iter().map(|island| island.triangles.len()).sum::<usize>() > DENSE_MODEL {
        fit.max_edge = round(1.6 * fit.max_edge);
    }
    fit.cabin = wheels.first().map(|wheel| {
        let [rear, front] = extent(wheels.iter().map(|wheel| wheel.center[2]));
        [round(rear), round((front - wheel.radius).max(rear))]
    });
    fit
}

pub fn handling(bounds: &Aabb) -> Handling {
    // A saloon's box holds about 11 cubic metres.
    let saloon = Handling::default();
    let mass = (saloon.mass * bounds.size().product() / 11.0).round().clamp(1.0, 40_000.0);
    Handling { mass, power: (saloon.power * mass / saloon.mass).round(), ..saloon }
}

/// A tail, a middle, a nose and a cabin for a vehicle; one box for anything else.
pub fn collision(survey: &Survey, wheels: &[Wheel]) -> Vec<Block> {
    let bounds = survey.bounds();
    let Some(wheel) = wheels.first() else { return vec![loft(2, bounds, bounds)] };
    let size = bounds.size();
    let triangles = || survey.islands.iter().flat_map(|island| &island.triangles);
    let slice = |axis: usize, [from, to]: [f32; 2], ceiling: f32| {
        let range = [from, to].map(|share| bounds.min[axis] + share * size[axis]);
        let points = triangles().flat_map(|triangle| clip(triangle, axis, range));
        let mut slice = Aabb::from_points(points.filter(|point| point.y <= ceiling));
        if slice.is_empty() {
            slice = bounds;
        }
        // The tyres carry the car, so the blocks keep clear of the road.
        slice.min.y = slice.min.y.max(0.6 * wheel.radius);
        slice
    };
    let hood = slice(2, [0.82, 0.86], f32::INFINITY).max.y;
    let belt = hood.clamp(0.5 * bounds.max.y, 0.75 * bounds.max.y).max(wheel.radius);
    let station = |range: [f32; 2], at: f32| {
        let mut section = slice(2, range, belt);
        section.max.y = section.max.y.max(section.min.y + 0.3 * wheel.radius);
        section.min.z = bounds.min.z + at * size.z;
        section.max.z = section.min.z;
        section
    };
    let mut waist = [station([0.1, 0.5], 0.12), station([0.5, 0.9], 0.86)];
    waist.iter_mut().for_each(|section| section.max.y = belt);
    let stations = [station([0.0, 0.04], 0.0), waist[0], waist[1], station([0.96, 1.0], 1.0)];
    let mut blocks: Vec<Block> = stations.windows(2).map(|two| loft(2, two[0], two[1])).collect();

    let above_belt = (belt - bounds.min.y) / size.y + 0.08;
    let mut sills = slice(1, [above_belt, 1.0], f32::INFINITY);
    // Mirrors stick out further than the cabin.
    sills.min.x = sills.min.x.max(waist[0].min.x);
    sills.max.x = sills.max.x.min(waist[0].max.x);
    sills.min.y = belt;
    blocks.push(loft(1, sills, slice(1, [0.93, 1.0], f32::INFINITY)));
    blocks
}

/// The block from the low face of `from` to the high face of `to`, along an axis.
fn loft(axis: usize, from: Aabb, to: Aabb) -> Block {
    let corner = |index: usize| {
        let is_high = |axis: usize| index >> axis & 1 == 1;
        let face = if is_high(axis) { to } else { from };
        // A flat model still needs some volume to collide.
        let max = face.max.sup(&(face.min + Vector3::from_fn(|i, _| f32::from(i != axis) * 0.02)));
        rounded(Vector3::from_fn(|i, _| if is_high(i) { max[i] } else { face.min[i] }))
    };
    Block { corners: std::array::from_fn(corner) }
}

/// The corners of the part of a triangle whose coordinate on `axis` is within `range`.
fn clip(triangle: &Triangle, axis: usize, range: [f32; 2]) -> impl Iterator<Item = Point3<f32>> {
    let [low, high] = extent(triangle.map(|corner| corner[axis]));
    let edges = if low > range[1] || high < range[0] { 0 } else { 3 };
    (0..edges).flat_map(move |edge| {
        let (a, b) = (triangle[edge], triangle[(edge + 1) % 3]);
        let crossing = |at: f32| {
            let share = (at - a[axis]) / (b[axis] - a[axis]);
            (0.0..=1.0).contains(&share).then(|| a.lerp(&b, share))
        };
        let inside = (range[0]..=range[1]).contains(&a[axis]).then_some(a);
        [inside, crossing(range[0]), crossing(range[1])].into_iter().flatten()
    })
}
