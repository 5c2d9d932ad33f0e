//! Small things that stand about the proving ground many times over.

use super::{Materials, Prop, Site};
use crate::builtin::Surface;
use crate::builtin::modelling::math::ramp;
use crate::builtin::modelling::solids::{block, extrusion, lathe, prism, rod};
use crate::builtin::modelling::{Shape, vec3};

pub(super) const BARRIER_LENGTH: f32 = 3.0;
pub(super) const CONTAINER_SIZE: [f32; 3] = [2.44, 2.6, 6.06];

/// Darkens a shape where it meets the ground, as dirt and shade do.
pub(super) fn grounded(shape: Shape, height: f32) -> Shape {
    shape.map(|vertex| vertex.tinted([0.55 + 0.45 * ramp(0.0, height, vertex.position.y); 3]))
}

/// A concrete road barrier along Z.
pub(super) fn barrier(site: &mut Site, color: [f32; 3]) -> Prop {
    let side = [[0.31, 0.0], [0.31, 0.09], [0.13, 0.33], [0.085, 0.83], [0.065, 0.85]];
    let other_side = side.iter().rev().map(|&[x, y]| [-x, y]);
    let outline: Vec<_> = [[0.0, 0.0]].into_iter().chain(side).chain(other_side).collect();
    let shape = prism(&outline, BARRIER_LENGTH - 0.05);
    let cast =
        grounded(shape, 0.4).tinted(color).at(0.0, 0.0, 1.5).tiled(Surface::Concrete.metres());
    site.prop("barrier", vec![(site.materials.concrete, cast.at(0.0, 0.0, -1.5))])
}

pub(super) fn cone(site: &mut Site) -> Prop {
    const ORANGE: [f32; 3] = [0.9, 0.13, 0.01];
    let band = |from: f32, to: f32| lathe(&[from, to].map(|y| [0.14 - 0.165 * y, y]), 14);
    let tip = lathe(&[[0.0245, 0.7], [0.0, 0.7]], 14);
    let body = (band(0.03, 0.3) + band(0.48, 0.7) + tip).tinted(ORANGE)
        + band(0.3, 0.48).tinted([0.85; 3]);
    let foot = block([0.38, 0.035, 0.38], 0.012).at(0.0, 0.0175, 0.0).tinted([0.02; 3]);
    Prop { hull: Vec::new(), ..site.prop("cone", vec![(site.materials.painted, body + foot)]) }
}

pub(super) fn drum(site: &mut Site, color: [f32; 3]) -> Prop {
    let rib = |y: f32| [[0.285, y - 0.025], [0.3, y], [0.285, y + 0.025]];
    let top =
        [[0.285, 0.86], [0.298, 0.865], [0.298, 0.885], [0.275, 0.885], [0.275, 0.86], [0.0, 0.86]];
    let outline = [&[[0.295, 0.0], [0.285, 0.03]][..], &rib(0.3), &rib(0.58), &top].concat();
    let bung = rod(vec3(0.18, 0.86, 0.0), vec3(0.18, 0.88, 0.0), 0.035).tinted([0.3; 3]);
    let shape = grounded(lathe(&outline, 20), 0.3).tinted(color) + bung;
    site.prop("drum", vec![(site.materials.painted, shape)])
}

/// Four old tyres, the top one painted.
pub(super) fn tyre_stack(site: &mut Site, top_color: [f32; 3]) -> Prop {
    let outline = [
        [0.2, 0.02],
        [0.29, 0.0],
        [0.33, 0.04],
        [0.33, 0.18],
        [0.29, 0.22],
        [0.2, 0.2],
        [0.2, 0.02],
    ];
    let tyre = |level: u8| {
        let (color, y) = (if level == 3 { top_color } else { [0.018; 3] }, f32::from(level));
        lathe(&outline, 16).tinted(color).at(
            0.02 * (y * 2.4).sin(),
            0.215 * y,
            0.02 * (y * 4.0).cos(),
        )
    };
    site.prop("tyre_stack", vec![(site.materials.matt, (0..4).map(tyre).sum())])
}

/// A shipping container along Z, with its doors at +Z.
pub(super) fn container(site: &mut Site, color: [f32; 3]) -> Prop {
    let [width, height, length] = CONTAINER_SIZE;
    let (x, z) = (width / 2.0 - 0.08, length / 2.0 - 0.08);
    let sheet = |span: f32| corrugated(span, height - 0.1).at(0.0, height / 2.0, 0.0);
    let walls = sheet(length - 0.2).at(x, 0.0, 0.0).paired()
        + sheet(width - 0.2).turned(0.0, 90.0, 0.0).at(0.0, 0.0, -z);
    let rails = |y: f32| {
        block([0.16, 0.16, length], 0.01).at(x, y, 0.0)
            + block([width, 0.15, 0.15], 0.01).at(0.0, y, z)
    };
    let posts = block([0.17, height, 0.17], 0.012).at(x, height / 2.0, z).paired();
    let frame = (rails(0.08) + rails(height - 0.08) + posts).around(2);
    let roof = block([width - 0.1, 0.04, length - 0.1], 0.0).at(0.0, height - 0.05, 0.0);
    let door = block([x - 0.09, height - 0.3, 0.06], 0.015).at(x / 2.0 - 0.04, height / 2.0, z);
    let bar = |x: f32| rod(vec3(x, 0.08, z + 0.08), vec3(x, height - 0.08, z + 0.08), 0.02);
    let shell = grounded(walls + frame.tinted([0.75; 3]) + roof + door.paired(), 2.0).tinted(color);
    let Materials { weathered, steel, .. } = site.materials;
    let layers = vec![(weathered, shell.tiled(4.0)), (steel, (bar(0.25) + bar(0.75)).paired())];
    site.prop("container", layers)
}

/// A wall about the origin that faces +X, with upright ribs.
pub(super) fn corrugated(span: f32, height: f32) -> Shape {
    let ribs = (span / 0.3).round();
    let rib = |n: u32| {
        let fold = [(0.0, 0.0), (0.04, 0.14), (0.04, 0.5), (0.0, 0.64)];
        fold.map(|(x, along)| [x, span * ((n as f32 + along) / ribs - 0.5)])
    };
    let outline: Vec<_> = (0..ribs as u32).flat_map(rib).chain([[0.0, span / 2.0]]).collect();
    extrusion(&outline, height).turned(90.0, 0.0, 0.0)
}

/// A mast with four floodlights that face +Z.
pub(super) fn floodlight(site: &mut Site) -> Prop {
    let mast = lathe(&[[0.15, 0.0], [0.07, 10.0], [0.0, 10.0]], 10)
        + block([2.4, 0.08, 0.08], 0.01).at(0.0, 9.8, 0.0);
    let row = |shape: Shape| {
        let tilted = shape.turned(30.0, 0.0, 0.0);
        (tilted.clone().at(0.35, 9.75, 0.18) + tilted.at(1.0, 9.75, 0.18)).paired()
    };
    let lamps = row(block([0.52, 0.4, 0.18], 0.03)).tinted([0.04; 3])
        + row(block([0.44, 0.32, 0.02], 0.0).at(0.0, 0.0, 0.09)).tinted([0.8; 3]);
    let plinth = lathe(&[[0.36, 0.0], [0.36, 0.66], [0.32, 0.7], [0.0, 0.7]], 14);
    let Materials { steel, painted, concrete, .. } = site.materials;
    let hull = Prop::hull_of([&plinth]);
    let plinth = grounded(plinth, 0.6).tiled(Surface::Concrete.metres());
    Prop {
        hull,
        ..site.prop("floodlight", vec![(steel, mast), (painted, lamps), (concrete, plinth)])
    }
}
