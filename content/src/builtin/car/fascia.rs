//! Lamps and grilles, carved out of the left half of the car's ends.

use super::Layers;
use super::form::{deck, nose, tail};
use super::palette::Palette;
use crate::builtin::modelling::math::{length, within};
use crate::builtin::modelling::{Shape, Vec3, Vertex};

pub(super) fn headlight(skin: &mut Shape, palette: &Palette) -> Layers {
    let top = |p: Vec3| deck(p) + 0.035;
    let outline = |p: Vec3| {
        let along = round_corner(p);
        let bottom = 0.585 + 0.08 * (along - 0.5) + 0.5 * (along - 0.9).max(0.0).powi(2) - p.y;
        let inner = 0.5 - 0.7 * (p.y - 0.6) - along;
        within([top(p), bottom, 0.7 * inner, 0.7 * (along - 1.2), 1.7 - p.z], 0.03)
    };
    let mut housing = skin.take(outline);
    let mut inside = housing.take(|p| outline(p) + 0.008);
    let mut brow = inside.take(|p| -top(p) - 0.022);
    let indicator = brow.take(|p| 1.03 - round_corner(p));
    let lens = |p: Vec3| {
        let from = |x: f32, y: f32| length(p.x - x, p.y - y);
        from(0.56, 0.638).min(from(0.67, 0.648))
    };
    let mut bezels = inside.take(|p| lens(p) - 0.031);
    let beams = bezels.take(|p| lens(p) - 0.02);
    vec![
        (palette.gloss_black, housing + inside),
        (palette.headlight, brow + beams),
        (palette.indicator, indicator),
        (palette.alloy, bezels),
    ]
}

/// A bar across the whole tail, which swells into a ring at each corner.
pub(super) fn tail_light(skin: &mut Shape, palette: &Palette) -> Layers {
    let ring = |p: Vec3| {
        let along = round_corner(p);
        let bottom = 0.775 + 0.25 * (along - 0.9).max(0.0) - p.y;
        within(
            [p.y - 0.885, bottom, 0.7 * (0.5 - (p.y - 0.78) - along), 0.7 * (along - 1.15)],
            0.04,
        )
    };
    let outline = |p: Vec3| ring(p).min((p.y - 0.885).max(0.835 - p.y).max(p.x - 0.6));
    let mut housing = skin.take(|p| outline(p).max(p.z + 1.6));
    let mut glow = housing.take(|p| outline(p) + 0.014);
    let core = glow.take(|p| ring(p) + 0.032);
    vec![(palette.gloss_black, housing + core), (palette.tail_light, glow)]
}

pub(super) fn front_openings(bumper: &mut Shape, palette: &Palette) -> Layers {
    let splitter = bumper.take(|p| p.y - 0.205);
    let mouth = |p: Vec3| {
        let cheek = p.x - 0.49 + 0.45 * (p.y - 0.38).abs();
        within([cheek, p.y - 0.575, 0.245 - p.y], 0.06)
    };
    let intake = |p: Vec3| {
        let inner = 0.6 + 0.5 * (p.y - 0.25) - p.x;
        let top = p.y - 0.42 - 0.4 * (p.x - 0.6);
        within([inner, top, 0.25 - p.y, 0.7 * (round_corner(p) - 1.02), -nose(p) - 0.2], 0.04)
    };
    let mut layers = grille(bumper, palette, mouth);
    layers.extend(grille(bumper, palette, intake));
    layers.push((palette.trim, splitter.recessed(-0.012)));
    layers
}

pub(super) fn rear_openings(bumper: &mut Shape, palette: &Palette) -> Layers {
    let diffuser = bumper.take(|p| (p.y - 0.41 + 0.8 * (p.x - 0.68).max(0.0)).min(p.y - 0.24));
    let vent =
        |p: Vec3| within([0.52 - p.x, p.x - 0.76, (p.y - 0.5).abs() - 0.022, -tail(p) - 0.1], 0.02);
    let mut layers = grille(bumper, palette, vent);
    layers.push((palette.trim, diffuser));
    layers
}

/// Sinks a honeycomb into a panel, within a glossy frame.
fn grille(panel: &mut Shape, palette: &Palette, outline: impl Fn(Vec3) -> f32) -> Layers {
    let mut frame = panel.take(&outline);
    let opening = frame.take(|p| outline(p) + 0.014);
    let sunk = |vertex: &Vertex| vertex.position - vertex.normal * 0.035;
    let walls = opening.walls(sunk);
    let mesh = opening.map(|vertex| {
        let position = sunk(&vertex);
        Vertex { position, uv: [position.x / 0.05, position.y / 0.05], ..vertex }
    });
    vec![(palette.gloss_black, frame), (palette.cavity, walls), (palette.grille, mesh)]
}

/// A measure that grows from the middle of either end, round the corner and along the side.
fn round_corner(p: Vec3) -> f32 {
    p.x + 0.7 * (2.2 - p.z.abs())
}
