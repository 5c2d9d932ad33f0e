//! What shows through the glass, or once a panel has come off.

use super::Layers;
use super::palette::Palette;
use crate::builtin::modelling::math::ramp;
use crate::builtin::modelling::solids::{block, card, cushion, rod, torus};
use crate::builtin::modelling::{Kit, Shape, vec3};

const LEATHER: [f32; 3] = [0.42, 0.2, 0.08];
const CHARCOAL: [f32; 3] = [0.022; 3];
const DRIVER_X: f32 = 0.36;

pub(super) fn add(kit: &mut Kit, palette: &Palette) {
    kit.part("interior", None, cabin(palette));
    kit.part("steering_wheel", None, [(palette.trim, steering_wheel())]);
    kit.part("chassis", None, chassis(palette));
}

fn cabin(palette: &Palette) -> Layers {
    let front_seats = seat(0.62).at(DRIVER_X, 0.36, -0.08).paired();
    let rear_seats = seat(0.4).at(0.3, 0.4, -0.82).paired();
    let dashboard = cushion([1.46, 0.24, 0.44], 0.08).at(0.0, 0.79, 0.7)
        + cushion([0.36, 0.12, 0.22], 0.05).at(DRIVER_X, 0.905, 0.56)
        + cushion([0.22, 0.3, 1.1], 0.04).at(0.0, 0.4, 0.2);
    let tub = block([1.6, 0.08, 1.8], 0.0).at(0.0, 0.22, 0.0)
        + block([1.5, 0.6, 0.06], 0.0).at(0.0, 0.5, 0.93)
        + block([1.36, 0.14, 0.66], 0.02).at(0.0, 0.86, -1.52);
    // Little light reaches the footwells.
    let soft = (front_seats + rear_seats + (dashboard + tub).tinted(CHARCOAL))
        .map(|vertex| vertex.tinted([0.25 + 0.75 * ramp(0.3, 1.0, vertex.position.y); 3]));
    let screen = |width, height| card(width, height).turned(-10.0, 180.0, 0.0);
    let screens =
        screen(0.24, 0.06).at(DRIVER_X, 0.905, 0.443) + screen(0.24, 0.1).at(0.0, 0.8, 0.468);
    let mirror = cushion([0.22, 0.06, 0.03], 0.014).at(0.0, 1.2, 0.22)
        + rod(vec3(0.0, 1.2, 0.22), vec3(0.0, 1.27, 0.25), 0.008);
    vec![(palette.upholstery, soft), (palette.display, screens), (palette.trim, mirror)]
}

fn seat(back_height: f32) -> Shape {
    let base = cushion([0.36, 0.13, 0.5], 0.05)
        + cushion([0.1, 0.18, 0.48], 0.05).at(0.2, 0.02, 0.0).paired();
    let back = cushion([0.36, back_height, 0.11], 0.05).at(0.0, back_height / 2.0, 0.0)
        + cushion([0.1, back_height * 0.8, 0.18], 0.05).at(0.19, back_height * 0.45, 0.03).paired()
        + cushion([0.22, 0.16, 0.1], 0.048).at(0.0, back_height + 0.08, 0.015);
    (base + back.turned(-18.0, 0.0, 0.0).at(0.0, 0.0, -0.22)).tinted(LEATHER)
}

fn steering_wheel() -> Shape {
    let spokes =
        block([0.32, 0.02, 0.045], 0.008) + block([0.045, 0.02, 0.16], 0.008).at(0.0, 0.0, -0.08);
    let column = rod(vec3(0.0, -0.2, 0.0), vec3(0.0, 0.02, 0.0), 0.045);
    (torus(0.165, 0.032, 28) + spokes + column).turned(-68.0, 0.0, 0.0).at(DRIVER_X, 0.8, 0.34)
}

fn chassis(palette: &Palette) -> Layers {
    let bays = block([1.1, 0.4, 1.05], 0.02).at(0.0, 0.39, 1.5)
        + block([1.1, 0.4, 0.85], 0.02).at(0.0, 0.48, -1.62);
    let beams = block([1.36, 0.1, 0.08], 0.02).at(0.0, 0.45, 1.98)
        + block([1.4, 0.1, 0.08], 0.02).at(0.0, 0.5, -2.04);
    let covers =
        cushion([0.17, 0.14, 0.55], 0.03).turned(0.0, 0.0, -25.0).at(0.2, 0.68, 1.4).paired();
    let runners = (0..4).map(|n| {
        let z = 1.22 + 0.12 * n as f32;
        rod(vec3(-0.16, 0.76, z), vec3(0.16, 0.76, z), 0.028)
    });
    let brace = rod(vec3(-0.55, 0.8, 1.1), vec3(0.55, 0.8, 1.1), 0.016);
    let engine = block([0.5, 0.2, 0.6], 0.04).at(0.0, 0.63, 1.4)
        + block([0.9, 0.14, 0.08], 0.01).at(0.0, 0.61, 1.9);
    vec![
        (palette.cavity, bays),
        (palette.trim, engine),
        (palette.alloy, (beams + covers + runners.sum() + brace).tinted([0.35; 3])),
    ]
}
