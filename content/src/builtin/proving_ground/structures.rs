//! The crash wall, the ramp and the workshop. Each faces +Z.

use super::props::{corrugated, grounded};
use super::{Materials, Prop, Site};
use crate::TextureSlot;
use crate::builtin::Surface;
use crate::builtin::finishes::plain;
use crate::builtin::modelling::lettering::name_sign;
use crate::builtin::modelling::solids::{block, card, prism, rod};
use crate::builtin::modelling::{Shape, vec3};

const HAZARD_YELLOW: [f32; 3] = [0.85, 0.52, 0.02];

/// Its face is the plane z = 0.
pub(super) fn crash_wall(site: &mut Site) -> Prop {
    let course = |y: f32| {
        let place = |x| block([2.99, 1.49, 2.0], 0.04).at(x, y, -1.0);
        place(-3.0) + place(0.0) + place(3.0)
    };
    let blocks = course(0.75) + course(2.25);
    let hull = Prop::hull_of([&blocks]);
    let blocks = grounded(blocks, 1.5).at(1.5, 0.0, 0.0).tiled(Surface::Concrete.metres());
    let plate = block([8.2, 1.3, 0.04], 0.01).tinted([0.02; 3])
        + hazard_stripes(8.1, 1.2).at(0.0, 0.0, 0.024);
    let bolt = |n: u8| {
        rod(vec3(0.0, 0.0, -0.1), vec3(0.0, 0.0, 0.05), 0.03).at(f32::from(n) - 4.0, 0.0, 0.0)
    };
    let bolts: Shape = (0..9).map(bolt).sum();
    let sign = name_sign(512, [0.93, 0.92, 0.88], [0.09, 0.1, 0.12]);
    let sign =
        site.kit.material(plain("sign", [1.0; 3], 0.5), [(TextureSlot::BaseColor, sign.into())]);
    let Materials { concrete, weathered, steel, .. } = site.materials;
    let layers = vec![
        (concrete, blocks.at(-1.5, 0.0, 0.0)),
        (weathered, plate.at(0.0, 0.8, 0.0).tiled(4.0)),
        (steel, bolts.clone().at(0.0, 0.26, 0.0) + bolts.at(0.0, 1.34, 0.0)),
        (steel, block([4.5, 1.2, 0.06], 0.01).at(0.0, 2.22, 0.0)),
        (sign, card(4.4, 1.1).at(0.0, 2.22, 0.034)),
    ];
    Prop { hull, ..site.prop("crash_wall", layers) }
}

/// Slanted yellow and black bands on a rectangle about the origin.
fn hazard_stripes(width: f32, height: f32) -> Shape {
    const BAND: f32 = 0.42;
    let mut rest = card(width, height);
    let band = |n: u32| {
        let edge = BAND * (n + 1) as f32 - (width + height) / 2.0;
        let color = if n.is_multiple_of(2) { HAZARD_YELLOW } else { [0.02; 3] };
        rest.take(|p| p.x - p.y - edge).tinted(color)
    };
    (0..=((width + height) / BAND) as u32).map(band).sum()
}

/// A wedge that climbs towards -Z.
pub(super) fn ramp(site: &mut Site) -> Prop {
    const LENGTH: f32 = 8.0;
    const HEIGHT: f32 = 1.4;
    const WIDTH: f32 = 4.4;
    let outline = [[LENGTH, 0.0], [LENGTH, HEIGHT], [0.0, 0.0]];
    let wedge = prism(&outline, WIDTH).turned(0.0, 90.0, 0.0);
    let hull = Prop::hull_of([&wedge]);
    let (slope, tilt) = (LENGTH.hypot(HEIGHT), HEIGHT.atan2(LENGTH).to_degrees());
    let lay = |shape: Shape| {
        shape.turned(tilt - 90.0, 0.0, 0.0).at(0.0, HEIGHT / 2.0 + 0.006, -LENGTH / 2.0)
    };
    let border = hazard_stripes(slope, 0.4).turned(0.0, 0.0, 90.0).at(WIDTH / 2.0 - 0.2, 0.0, 0.0);
    let chevron = |n: u8| {
        let corners = [[0.0, 0.0], [1.0, -0.8], [1.0, -0.3], [0.0, 0.5]];
        Shape::polygon(&corners.map(|[x, y]| vec3(x, y + 1.8 * f32::from(n) - 1.6, 0.0)))
    };
    let paint = border + (0..3).map(chevron).sum::<Shape>().tinted([0.8; 3]);
    let Materials { concrete, weathered, .. } = site.materials;
    let layers = vec![
        (concrete, wedge.tinted([0.7; 3]).tiled(Surface::Concrete.metres())),
        (weathered, lay(paint.paired()).tiled(4.0)),
    ];
    Prop { hull, ..site.prop("ramp", layers) }
}

/// A steel shed with three roller doors.
pub(super) fn workshop(site: &mut Site) -> Prop {
    const WIDTH: f32 = 21.0;
    const DEPTH: f32 = 10.0;
    const HEIGHT: f32 = 5.6;
    let (x, z) = (WIDTH / 2.0, DEPTH / 2.0);
    let half = corrugated(DEPTH, HEIGHT).at(x, 0.0, 0.0)
        + corrugated(WIDTH, HEIGHT).turned(0.0, -90.0, 0.0).at(0.0, 0.0, z);
    let walls = grounded(half.around(2).at(0.0, HEIGHT / 2.0, 0.0), 4.0).tinted([0.55, 0.58, 0.6]);
    let hull = Prop::hull_of([&walls]);
    let gable = [
        [0.0, 0.0],
        [z + 0.5, 0.0],
        [z + 0.5, 0.35],
        [0.0, 1.5],
        [-z - 0.5, 0.35],
        [-z - 0.5, 0.0],
        [0.0, 0.0],
    ];
    let roof = prism(&gable, WIDTH + 0.8)
        .turned(0.0, 90.0, 0.0)
        .at(0.0, HEIGHT, 0.0)
        .tinted([0.07, 0.085, 0.1]);
    let shutter =
        corrugated(3.7, 4.4).turned(90.0, -90.0, 0.0).at(0.0, 1.85, 0.16).tinted([0.7, 0.2, 0.02]);
    let door = shutter + block([4.8, 3.95, 0.3], 0.02).at(0.0, 1.975, 0.0).tinted([0.05; 3]);
    let bays = [-6.5, 0.0, 6.5];
    let doors: Shape = bays.map(|x| door.clone().at(x, 0.0, z)).into_iter().sum();
    let pane = |n: u8| block([1.1, 0.6, 0.14], 0.02).at(1.2 * f32::from(n) - 1.8, 4.7, z);
    let windows = bays.map(|x| (0..4).map(pane).sum::<Shape>().at(x, 0.0, 0.0)).into_iter().sum();
    let plinth = block([WIDTH + 0.2, 0.7, DEPTH + 0.2], 0.03).at(0.0, 0.35, 0.0);
    let glazing = site.kit.material(plain("glazing", [0.015, 0.025, 0.035], 0.08), []);
    let Materials { concrete, weathered, .. } = site.materials;
    let layers = vec![
        (weathered, (walls + roof + doors).tiled(6.0)),
        (concrete, grounded(plinth, 0.7).tiled(Surface::Concrete.metres())),
        (glazing, windows),
    ];
    Prop { hull, ..site.prop("workshop", layers) }
}
