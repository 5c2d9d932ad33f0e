//! The debug view of rigs.

use std::f32::consts::TAU;

use crumple_content::Aabb;
use crumple_renderer::Line;
use crumple_sim::{Body, Damage};
use nalgebra::{Point3, Vector3};

use crate::app::App;

type Edge = [Point3<f32>; 2];

const LATTICE: [u8; 4] = [255, 255, 255, 50];
const COLLISION: [u8; 4] = [60, 230, 90, 220];
const WHEELS: [u8; 4] = [255, 220, 40, 255];
const HINGES: [u8; 4] = [255, 60, 220, 255];
const PANES: [u8; 4] = [70, 200, 255, 200];
/// Only the nearest bodies are outlined, or a pile-up would be all lines.
const MAX_BODIES: usize = 16;

impl App {
    /// Brings the stage's lines up to date.
    pub(in crate::app) fn outline_rigs(&mut self) {
        self.stage.lines.clear();
        if !self.vehicles.settings.shows_rig {
            return;
        }
        let (eye, world) = (self.stage.view().position(), &self.stage.world);
        let mut bodies: Vec<&Body> = world.bodies().collect();
        bodies.sort_by_key(|body| {
            (body.world_from_body().translation.vector - eye.coords).norm().to_bits()
        });
        for body in bodies.into_iter().take(MAX_BODIES) {
            let pose = body.pose_at(self.stage.blend);
            let layers = [
                (LATTICE, lattice(body.damage())),
                (COLLISION, world.collision_edges(body.id()).unwrap_or_default().concat()),
                (PANES, panes(body)),
                (WHEELS, wheels(body)),
                (HINGES, hinges(body)),
            ];
            for (color, edges) in layers {
                let line = |edge: Edge| Line { ends: edge.map(|end| pose * end), color };
                self.stage.lines.extend(edges.into_iter().map(line));
            }
        }
    }
}

/// The edges on the faces of a grid over `bounds`, as dents have moved them.
fn cage(bounds: Aabb, resolution: [u32; 3], damage: &Damage) -> Vec<Edge> {
    let grid = crumple_sim::Grid::new(bounds, resolution);
    let mut edges = Vec::new();
    grid.for_each_node(|_, node, place| {
        let is_outer = |axis: usize| node[axis] == 0 || node[axis] == resolution[axis] - 1;
        for axis in (0..3).filter(|&axis| node[axis] + 1 < resolution[axis]) {
            if is_outer((axis + 1) % 3) || is_outer((axis + 2) % 3) {
                let next = place + Vector3::ith(axis, grid.cell()[axis]);
                edges.push([place, next].map(|end| damage.deform(end)));
            }
        }
    });
    edges
}

fn lattice(damage: &Damage) -> Vec<Edge> {
    cage(damage.grid().bounds, damage.grid().resolution, damage)
}

fn panes(body: &Body) -> Vec<Edge> {
    let panes = body.design().rig().panes.iter();
    panes.flat_map(|pane| cage(pane.region.into(), [2; 3], body.damage())).collect()
}

fn wheels(body: &Body) -> Vec<Edge> {
    const SEGMENTS: u8 = 24;
    let mut edges = Vec::new();
    for (state, wheel) in body.wheels().iter().zip(&body.design().rig().wheels) {
        let body_from_hub = state.body_from_hub(wheel);
        for x in [-wheel.width / 2.0, wheel.width / 2.0] {
            let rim = |segment: u8| {
                let (sin, cos) =
                    (state.roll + TAU * f32::from(segment) / f32::from(SEGMENTS)).sin_cos();
                body_from_hub * Point3::new(x, wheel.radius * cos, wheel.radius * sin)
            };
            edges.extend((0..SEGMENTS).map(|segment| [rim(segment), rim(segment + 1)]));
            edges.push([body_from_hub * Point3::new(x, 0.0, 0.0), rim(0)]);
        }
    }
    edges
}

fn hinges(body: &Body) -> Vec<Edge> {
    let hinges = body.design().rig().parts.iter().map(|part| {
        let pivot = body.damage().deform(part.pivot.into());
        let half = Vector3::from(part.axis).normalize() * 0.35;
        [pivot - half, pivot + half]
    });
    hinges.collect()
}
