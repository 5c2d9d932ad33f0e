//! Paint and rubber on the asphalt.

use std::f32::consts::TAU;

use super::{CRASH_LANE_X, CRASH_WALL_Z, HALF_SIZE, Site};
use crate::builtin::Surface;
use crate::builtin::finishes::plain;
use crate::builtin::modelling::math::ramp;
use crate::builtin::modelling::noise::{fractal, random, smooth};
use crate::builtin::modelling::texture::paint;
use crate::builtin::modelling::{Shape, Vec3, Vertex, vec3};
use crate::{AlphaMode, Material, TextureSlot};

const WHITE: [f32; 3] = [0.72, 0.72, 0.68];
const YELLOW: [f32; 3] = [0.75, 0.47, 0.03];
/// Enough to win the depth test, and too little to cast a shadow.
const PAINT_HEIGHT: f32 = 0.003;
const RUBBER_HEIGHT: f32 = 0.006;

pub(super) fn add(site: &mut Site) {
    let worn = paint([256; 2], |place| {
        let flaking = fractal(place, 8, 3, 0.8, 1) + 0.6 * smooth(place, [128; 2], 2);
        [0.96 - 0.45 * ramp(0.25, 0.8, flaking); 3]
    });
    let [_, asphalt_normal, _] = Surface::Asphalt.maps();
    let maps = [(TextureSlot::BaseColor, worn.into()), asphalt_normal];
    let road_paint = site.kit.material(plain("road_paint", [1.0; 3], 0.7), maps);
    let lines = (edges() + crash_lane() + parking_bays() + skid_pad()).at(0.0, PAINT_HEIGHT, 0.0);
    site.kit.part("markings", None, [(road_paint, lines.tiled(Surface::Asphalt.metres()))]);

    let rubber = Material { alpha_mode: AlphaMode::Blend, ..plain("skid_marks", [0.008; 3], 0.8) };
    let rubber = site.kit.material(rubber, []);
    site.kit.part("skid_marks", None, [(rubber, skid_marks().at(0.0, RUBBER_HEIGHT, 0.0))]);
}

/// A strip that follows `path`, which gives X and Z for a share of the way along.
fn ribbon(steps: u32, width: f32, path: impl Fn(f32) -> [f32; 2]) -> Shape {
    let point = |t: f32| vec3(path(t)[0], 0.0, path(t)[1]);
    Shape::sheet(steps, 1, |step, edge| {
        let t = step as f32 / steps as f32;
        let left = Vec3::y().cross(&(point(t + 0.01) - point(t - 0.01))).normalize();
        Vertex::new(point(t) + left * width * (edge as f32 - 0.5), Vec3::y())
    })
}

fn line(from: [f32; 2], to: [f32; 2], width: f32) -> Shape {
    ribbon(1, width, |t| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * t))
}

fn arc([x, z]: [f32; 2], radius: f32, turns: [f32; 2]) -> impl Fn(f32) -> [f32; 2] {
    move |t| {
        let (sin, cos) = (TAU * (turns[0] + (turns[1] - turns[0]) * t)).sin_cos();
        [x + radius * sin, z + radius * cos]
    }
}

fn edges() -> Shape {
    let [x, z] = HALF_SIZE.map(|half| half - 1.2);
    let half = line([-x, -z], [x, -z], 0.18) + line([x, -z + 0.09], [x, z - 0.09], 0.18);
    half.around(2).tinted(WHITE)
}

fn crash_lane() -> Shape {
    let (start, end) = (HALF_SIZE[1] - 4.0, CRASH_WALL_Z + 1.0);
    let borders = line([2.6, start], [2.6, end], 0.16).paired().tinted(YELLOW);
    let hatch = |n: u8| {
        let z = end + 0.9 * f32::from(n);
        line([0.1, z], [2.4, z + 1.3], 0.25).paired().tinted(YELLOW)
    };
    let dashes = (0..).map(|n| end + 8.0 + 5.0 * n as f32).take_while(|z| z + 2.4 < start);
    let dashes: Shape = dashes.map(|z| line([0.0, z], [0.0, z + 2.4], 0.14)).sum();
    let start_line = line([-2.5, start], [2.5, start], 0.45);
    (borders + (0..5).map(hatch).sum() + (dashes + start_line).tinted(WHITE)).at(
        CRASH_LANE_X,
        0.0,
        0.0,
    )
}

fn parking_bays() -> Shape {
    let bay = |n: u8| line([-28.0, 3.0 * f32::from(n)], [-22.5, 3.0 * f32::from(n)], 0.12);
    (0..8).map(bay).sum::<Shape>().at(0.0, 0.0, -14.0).tinted(WHITE)
}

fn skid_pad() -> Shape {
    const CENTRE: [f32; 2] = [6.0, 14.0];
    let dash = |n: u8| {
        let start = f32::from(n) / 24.0;
        ribbon(3, 0.14, arc(CENTRE, 6.5, [start, start + 0.022]))
    };
    (ribbon(72, 0.16, arc(CENTRE, 11.0, [0.0, 1.0])) + (0..24).map(dash).sum()).tinted(WHITE)
}

fn skid_marks() -> Shape {
    const HALF_TRACK: f32 = 0.8;
    let slides = [
        ([6.3, 14.4], 8.6, [0.35, 1.1]),
        ([5.2, 13.0], 7.6, [0.6, 1.25]),
        ([-2.0, -3.0], 5.0, [0.8, 1.3]),
    ];
    let mut marks = Shape::default();
    for side in [-HALF_TRACK, HALF_TRACK] {
        for (centre, radius, turns) in slides {
            marks += tyre_mark(arc(centre, radius + side, turns));
        }
        for drift in [-0.7, 0.4] {
            let x = CRASH_LANE_X + side;
            marks += tyre_mark(|t| [x + drift * t * t, CRASH_WALL_Z + 18.0 - 17.0 * t]);
        }
    }
    marks
}

/// Fades in and out, and comes and goes as the tyre skips.
fn tyre_mark(path: impl Fn(f32) -> [f32; 2]) -> Shape {
    const STEPS: u32 = 48;
    let mut mark = ribbon(STEPS, 0.23, path);
    for (index, vertex) in (0..).zip(&mut mark.vertices) {
        let t = (index % (STEPS + 1)) as f32 / STEPS as f32;
        vertex.color[3] =
            ramp(0.0, 0.3, t) * ramp(1.0, 0.85, t) * (0.3 + 0.3 * random(index, 0, 3));
    }
    mark
}
