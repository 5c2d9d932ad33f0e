//! What is bolted onto the car's skin. All but the plates are for the left half.

use super::palette::Palette;
use super::{Layers, form};
use crate::builtin::modelling::solids::{block, card, cushion, lathe, rod};
use crate::builtin::modelling::{Shape, Vec3, Vertex, first_hit, vec3};

/// The mirror, the handle and the armrest.
pub(super) fn on_door(palette: &Palette) -> Layers {
    let foot = first_hit(form::body, vec3(0.82, 1.3, 0.5), -Vec3::y()).position;
    let head = foot + vec3(0.13, 0.085, -0.03);
    let mount = |shape: Shape| shape.turned(0.0, 14.0, 5.0).moved(head);
    let shell = cushion([0.19, 0.1, 0.09], 0.042).map(|vertex| {
        let mut position = vertex.position;
        position.z = position.z.max(-0.018);
        Vertex { position, ..vertex }
    });
    let glass = cushion([0.16, 0.075, 0.02], 0.01).at(0.0, 0.0, -0.012);
    let grip = first_hit(form::body, vec3(1.3, 0.8, -0.3), -Vec3::x()).position;
    vec![
        (palette.paint, mount(shell) + cushion([0.04, 0.026, 0.19], 0.012).moved(grip)),
        (palette.alloy, mount(glass)),
        (palette.cavity, cushion([0.016, 0.04, 0.205], 0.008).moved(grip - vec3(0.003, 0.0, 0.0))),
        (palette.trim, rod(foot - Vec3::y() * 0.01, head - vec3(0.04, 0.03, 0.0), 0.016)),
        (palette.trim, cushion([0.12, 0.07, 0.6], 0.03).at(0.75, 0.62, 0.1)),
    ]
}

/// A lip along the edge of the boot lid.
pub(super) fn spoiler(palette: &Palette) -> Layers {
    const SECTION: [[f32; 2]; 5] =
        [[0.1, -0.004], [0.02, 0.012], [-0.045, 0.036], [-0.052, 0.026], [-0.02, -0.02]];
    const STEPS: u32 = 16;
    let lip = Shape::sheet(STEPS, SECTION.len() as u32 - 1, |step, row| {
        let along = step as f32 / STEPS as f32;
        let x = 0.59 * (1.0 - (1.0 - along).powi(2));
        let seat = first_hit(form::body, vec3(x, 1.4, 0.25 * x * x - 2.14), -Vec3::y()).position;
        let [z, y] = SECTION[row as usize].map(|offset| offset * (1.0 - along.powi(12)));
        Vertex::new(vec3(x, seat.y + y, seat.z + z), Vec3::y())
    });
    vec![(palette.gloss_black, lip.smoothed())]
}

pub(super) fn exhausts(palette: &Palette) -> Layers {
    let tip = lathe(&[[0.043, 0.0], [0.043, 0.16], [0.037, 0.16]], 20);
    let bore = lathe(&[[0.037, 0.16], [0.037, 0.12], [0.0, 0.12]], 20);
    let pair = |shape: Shape| {
        let pipe = shape.turned(-90.0, 0.0, 0.0);
        pipe.clone().at(0.48, 0.32, -2.04) + pipe.at(0.58, 0.32, -2.03)
    };
    let fin = |x| block([0.012, 0.1, 0.3], 0.004).at(x, 0.27, -2.03);
    vec![
        (palette.alloy, pair(tip)),
        (palette.cavity, pair(bore)),
        (palette.trim, fin(0.1) + fin(0.3)),
    ]
}

/// A number plate at a height, on the end that `facing` points to along Z.
pub(super) fn plate(palette: &Palette, height: f32, facing: f32) -> Layers {
    let seat = first_hit(form::body, vec3(0.0, height, 2.6 * facing), Vec3::z() * -facing).position;
    let mount = |shape: Shape| shape.turned(0.0, 90.0 - 90.0 * facing, 0.0).moved(seat);
    vec![
        (palette.plate, mount(card(0.44, 0.11).at(0.0, 0.0, 0.018))),
        (palette.trim, mount(block([0.46, 0.13, 0.06], 0.005).at(0.0, 0.0, -0.015))),
    ]
}
