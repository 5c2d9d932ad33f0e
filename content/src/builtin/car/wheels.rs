//! Tyres, rims and brakes. They are modelled lying flat, with the outer face up.

use nalgebra::UnitQuaternion;

use super::Layers;
use super::form::{FRONT_AXLE, REAR_AXLE, WHEEL_RADIUS};
use super::palette::Palette;
use crate::Node;
use crate::builtin::modelling::solids::{block, lathe, rod};
use crate::builtin::modelling::{Kit, Shape, Vec3, Vertex, vec3};

const HALF_TRACK: f32 = 0.8;
const RIM_RADIUS: f32 = 0.262;
const SIDES: u32 = 40;

pub(super) fn add(kit: &mut Kit, palette: &Palette) {
    let upright = |(material, shape): (usize, Shape)| (material, shape.turned(0.0, 0.0, -90.0));
    let primitives = kit.mesh(wheel(palette).into_iter().map(upright));
    for (end, z) in [("front", FRONT_AXLE), ("rear", REAR_AXLE)] {
        for (side, x, yaw) in [("left", HALF_TRACK, 0.0_f32), ("right", -HALF_TRACK, 180.0)] {
            kit.node(Node {
                translation: vec3(x, WHEEL_RADIUS, z),
                rotation: UnitQuaternion::from_euler_angles(0.0, yaw.to_radians(), 0.0),
                ..Node::new(format!("wheel_{end}_{side}"), None, primitives.clone())
            });
        }
    }
}

fn wheel(palette: &Palette) -> Layers {
    let lip = [[RIM_RADIUS + 0.004, 0.112], [RIM_RADIUS, 0.124], [0.25, 0.124], [0.24, 0.1]];
    let barrel = [[0.24, 0.1], [0.225, -0.1], [0.0, -0.1]];
    let hub = [[0.078, 0.04], [0.074, 0.09], [0.036, 0.094], [0.034, 0.104], [0.0, 0.106]];
    let disc = [[0.185, 0.0], [0.185, 0.028], [0.1, 0.028]];
    let bell = [[0.1, 0.028], [0.095, 0.05], [0.0, 0.05]];
    let nuts = rod(vec3(0.0, 0.08, -0.055), vec3(0.0, 0.097, -0.055), 0.009).around(5);
    vec![
        (palette.rubber, tyre()),
        (palette.alloy, lathe(&lip, SIDES) + lathe(&hub, 20) + spoke().paired().around(5)),
        (palette.alloy, lathe(&disc, 24).tinted([0.16; 3])),
        (palette.cavity, lathe(&barrel, SIDES / 2) + lathe(&bell, 16) + nuts),
    ]
}

fn tyre() -> Shape {
    const GROOVE_DEPTH: f32 = 0.008;
    let (tread, floor) = (WHEEL_RADIUS, WHEEL_RADIUS - GROOVE_DEPTH);
    let outer_half = [
        [tread, 0.034],
        [floor, 0.037],
        [floor, 0.045],
        [tread, 0.048],
        [tread - 0.003, 0.095],
        [tread - 0.012, 0.118],
        [tread - 0.035, 0.131],
        [RIM_RADIUS + 0.022, 0.131],
        [RIM_RADIUS, 0.116],
    ];
    let inner_half = outer_half.iter().rev().map(|&[radius, y]| [radius, -y]);
    let outline: Vec<_> = [[0.0, -0.116]].into_iter().chain(inner_half).chain(outer_half).collect();
    // Dark cuts across the shoulders show the wheel turning.
    let cut = |y: f32| block([0.007, 0.05, 0.004], 0.0).at(0.0, y, tread - 0.0035);
    lathe(&outline, SIDES) + (cut(0.08) + cut(-0.08)).tinted([0.1; 3]).around(SIDES)
}

/// One half of a forked spoke along +Z, with a bright face and dark sides.
fn spoke() -> Shape {
    // Distance from the axle, sideways offset, half width and height.
    const STATIONS: [[f32; 4]; 4] = [
        [0.06, 0.016, 0.016, 0.092],
        [0.12, 0.02, 0.011, 0.106],
        [0.19, 0.034, 0.009, 0.118],
        [0.248, 0.05, 0.009, 0.121],
    ];
    let strip = |edges: [[f32; 2]; 2]| {
        let sheet = Shape::sheet(STATIONS.len() as u32 - 1, 1, |station, edge| {
            let ([z, x, half_width, y], [side, drop]) =
                (STATIONS[station as usize], edges[edge as usize]);
            Vertex::new(vec3(x + side * half_width, y - drop, z), Vec3::y())
        });
        sheet.smoothed()
    };
    let sides = strip([[-1.5, 0.035], [-1.0, 0.0]]) + strip([[1.0, 0.0], [1.5, 0.035]]);
    strip([[-1.0, 0.0], [1.0, 0.0]]) + sides.tinted([0.12; 3])
}
