//! Flat ground at y = 0, with pools and fords sunk into it.

use nalgebra::Point3;

use super::modelling::noise::fractal;
use super::modelling::solids::{block, rod};
use super::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use super::{Scenery, Surface, finishes, ford};
use crate::{Aabb, Material, Solid, Water};

/// How far ground with no size reaches each way, in metres.
const HORIZON: f32 = 4000.0;
/// Vertex colours this far apart break up the repeat of the texture.
const MOTTLE_SPACING: f32 = 2.5;
/// Beyond this distance from the origin, the spacing grows.
const MOTTLE_REACH: f32 = 45.0;
const THICKNESS: f32 = 4.0;
const COPING_WIDTH: f32 = 0.5;
const COPING_HEIGHT: f32 = 0.05;
/// How far the water stands below the ground.
const FREEBOARD: f32 = 0.14;

/// A rectangular basin full of water.
pub(crate) struct Pool {
    /// From the floor up to the ground.
    pub(crate) basin: Aabb,
    pub(crate) material: Material,
    is_ford: bool,
}

impl Pool {
    pub(crate) fn new([x, z]: [f32; 2], [width, length]: [f32; 2], depth: f32) -> Self {
        let basin = Aabb {
            min: Point3::new(x - width / 2.0, -depth - FREEBOARD, z - length / 2.0),
            max: Point3::new(x + width / 2.0, 0.0, z + length / 2.0),
        };
        // A basin's walls are steep and clean, and it is too small for waves.
        let water =
            Water { depth, waves_radius: 0.0, shoreline_intensity: 0.3, ..Water::default() };
        let water = Some(Box::new(water));
        let material = Material { water, ..finishes::plain("water", [1.0; 3], 0.0) };
        Self { basin, material, is_ford: false }
    }

    /// A basin whose floor slopes up to the ground on every side, to be driven through along Z.
    pub(crate) fn ford(center: [f32; 2], size: [f32; 2], depth: f32) -> Self {
        Self { is_ford: true, ..Self::new(center, size, depth) }
    }

    /// The space that the water fills.
    fn water(&self) -> Aabb {
        Aabb { max: self.basin.max - Vec3::y() * FREEBOARD, ..self.basin }
    }

    fn covers(&self, point: Point3<f32>) -> bool {
        let Aabb { min, max } = self.basin;
        (min.x..max.x).contains(&point.x) && (min.z..max.z).contains(&point.z)
    }
}

/// Ground of a size along X and Z, centred on the origin, or else out to the horizon. Its
/// first material is its surface, and its last are the waters of the pools.
pub(crate) fn ground(surface: Surface, size: Option<[f32; 2]>, pools: &[Pool]) -> Scenery {
    let reach = size.map_or([HORIZON; 2], |size| size.map(|side| side / 2.0));
    let mut kit = Kit::new("ground");
    let material = surface.add_to(&mut kit);
    let mottled = [0, 1].map(|axis| grid_lines(reach[axis], axis, pools, mottle_lines()));
    let paving = cells(&mottled).filter(|cell| !pools.iter().any(|it| it.covers(cell.center())));
    let paving: Shape = paving.map(|cell| top_of(&cell)).sum();
    kit.part("ground", None, [(material, paving.map(mottle).tiled(surface.metres()))]);
    let beds = add_pools(&mut kit, pools);

    let slab = |mut cell: Aabb| {
        let pool = pools.iter().find(|pool| pool.covers(cell.center()));
        cell.max.y = pool.map_or(0.0, |pool| pool.basin.min.y);
        cell.min.y = cell.max.y - THICKNESS;
        Solid::from(cell)
    };
    let bare = [0, 1].map(|axis| grid_lines(reach[axis], axis, pools, std::iter::empty()));
    let surfaces = (0..beds.len()).map(|index| (index, Surface::Gravel)).collect();
    let solids = beds.into_iter().chain(cells(&bare).map(slab)).collect();
    Scenery { model: kit.finish(), solids, surfaces }
}

fn mottle_lines() -> impl Iterator<Item = f32> {
    let next = |&last: &f32| Some(last + MOTTLE_SPACING + 0.5 * (last - MOTTLE_REACH).max(0.0));
    let lines = std::iter::successors(Some(0.0), next).take_while(|&line| line < HORIZON);
    lines.flat_map(|line| [line, -line])
}

/// The ground's two edges along X (axis 0) or Z (axis 1), those of the pools, and `more`.
fn grid_lines(
    reach: f32,
    axis: usize,
    pools: &[Pool],
    more: impl Iterator<Item = f32>,
) -> Vec<f32> {
    let banks = pools.iter().flat_map(|pool| [pool.basin.min[2 * axis], pool.basin.max[2 * axis]]);
    let inner = banks.chain(more).filter(|line| line.abs() < reach);
    let mut lines: Vec<_> = inner.chain([-reach, reach]).collect();
    lines.sort_by(f32::total_cmp);
    lines.dedup();
    lines
}

fn cells([across, along]: &[Vec<f32>; 2]) -> impl Iterator<Item = Aabb> {
    along.windows(2).flat_map(|z| {
        let corner = |x: &[f32], z: &[f32], end: usize| Point3::new(x[end], 0.0, z[end]);
        across.windows(2).map(move |x| Aabb { min: corner(x, z, 0), max: corner(x, z, 1) })
    })
}

fn top_corners(Aabb { min, max }: &Aabb) -> [Vec3; 4] {
    [(min.x, min.z), (min.x, max.z), (max.x, max.z), (max.x, min.z)].map(|(x, z)| vec3(x, max.y, z))
}

fn top_of(bounds: &Aabb) -> Shape {
    Shape::polygon(&top_corners(bounds))
}

fn mottle(vertex: Vertex) -> Vertex {
    let place = [vertex.position.x, vertex.position.z].map(|value| value / 512.0 + 16.0);
    let strength = 0.26 / (1.0 + (vertex.position.norm() / (2.0 * MOTTLE_REACH)).powi(4));
    vertex.tinted([0.84 + strength * fractal(place, 32, 3, 0.8, 1); 3])
}

/// Returns the beds of the fords.
fn add_pools(kit: &mut Kit, pools: &[Pool]) -> Vec<Solid> {
    let mut beds = Vec::new();
    if pools.is_empty() {
        return beds;
    }
    let (tiles, concrete) = (Surface::Tiles.add_to(kit), Surface::Concrete.add_to(kit));
    let steel = kit.material(finishes::metal("steel", [0.8; 3], 0.2), []);
    let of_fords = pools.iter().any(|pool| pool.is_ford).then(|| ford::Materials::add_to(kit));
    for pool in pools {
        let water = (kit.material(pool.material.clone(), []), top_of(&pool.water()));
        if let Some(materials) = of_fords.as_ref().filter(|_| pool.is_ford) {
            let (layers, bed) = ford::ford(&pool.basin, -FREEBOARD, materials);
            kit.part("ford", None, layers.into_iter().chain([water]));
            beds.push(bed);
            continue;
        }
        // Sunk about the origin, since a wall on the plane x = 0 would be left out.
        let middle = pool.basin.center().coords.component_mul(&vec3(1.0, 0.0, 1.0));
        let basin = top_of(&pool.basin).moved(-middle).recessed(pool.basin.size().y).moved(middle);
        let layers = [
            (tiles, basin.tiled(Surface::Tiles.metres())),
            (concrete, coping(&pool.basin).tiled(Surface::Concrete.metres())),
            (steel, ladder(&pool.basin)),
            water,
        ];
        kit.part("pool", None, layers);
    }
    beds
}

/// Flat stones round the rim, which overhang the water a little.
fn coping(basin: &Aabb) -> Shape {
    const OVERHANG: f32 = 0.04;
    let corners = top_corners(basin);
    let side = |index: usize| {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        let along = (to - from).normalize();
        let length = (to - from).norm() + COPING_WIDTH - 2.0 * OVERHANG;
        let count = length.round().clamp(1.0, 64.0);
        let start =
            from + along * OVERHANG + along.cross(&Vec3::y()) * (COPING_WIDTH / 2.0 - OVERHANG);
        let stone = block([COPING_WIDTH, 2.0 * COPING_HEIGHT, length / count], 0.012);
        let stone = stone.turned(0.0, 90.0 * index as f32, 0.0);
        let place = |n| start + along * length * (n as f32 + 0.5) / count;
        (0..count as u32).map(|n| stone.clone().moved(place(n))).sum::<Shape>()
    };
    (0..4).map(side).sum()
}

/// Stands at the middle of the side that is lowest in Z.
fn ladder(basin: &Aabb) -> Shape {
    let foot = basin.min.y.max(-1.1);
    let path = [
        (0.0, -0.4),
        (0.6, -0.4),
        (0.74, -0.33),
        (0.8, -0.2),
        (0.8, -0.08),
        (0.74, 0.05),
        (0.6, 0.12),
        (foot, 0.12),
    ];
    let point = |(y, z)| vec3(0.26, y, z);
    let rail: Shape = path.windows(2).map(|ends| rod(point(ends[0]), point(ends[1]), 0.022)).sum();
    let heights = (1..4).map(|rung| -0.3 * rung as f32).filter(|&y| y > foot);
    let rungs = heights.map(|y| block([0.52, 0.025, 0.08], 0.008).at(0.0, y, 0.12));
    (rail.paired() + rungs.sum()).at(basin.center().x, 0.0, basin.min.z)
}
