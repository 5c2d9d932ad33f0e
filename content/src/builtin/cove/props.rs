//! What stands in and by the lake: rocks, weed, a jetty, a boat and the ford's marker posts.

use std::f32::consts::{PI, TAU};

use super::land::{TRACK_X, height};
use crate::builtin::Surface;
use crate::builtin::finishes::plain;
use crate::builtin::modelling::math::{length, mix, ramp};
use crate::builtin::modelling::noise::{fractal, random};
use crate::builtin::modelling::solids::{block, rod};
use crate::builtin::modelling::{Kit, Shape, Vec3, Vertex, vec3};
use crate::builtin::riverside::{rock, tuft};
use crate::{Decal, Image, Solid};

const JETTY_START: Vec3 = vec3(15.0, 0.0, -1.0);
const JETTY_LENGTH: f32 = 14.0;
/// The scene puts a spacer here.
const BOAT: Vec3 = vec3(12.6, 0.0, -12.0);

pub(super) fn add(kit: &mut Kit) -> Vec<Solid> {
    let stone = Surface::Gravel.add_to(kit);
    let wood = kit.material(plain("wood", [1.0; 3], 0.75), []);
    let leaves =
        kit.material(crate::Material { double_sided: true, ..plain("weed", [1.0; 3], 0.8) }, []);
    let boulder = |(place, seed)| rock(seed, 0.25 + 1.3 * random(seed, 0, 30).powi(3)).moved(place);
    let rocks: Shape = scatter(260, 1, f32::MIN..0.5).map(boulder).sum();
    let built = jetty() + boat().turned(0.0, 12.0, 0.0).moved(BOAT) + marker_posts();
    let weed = scatter(900, 2, f32::MIN..-1.6)
        .map(|(place, seed)| tuft(seed, 1.3, [0.05, 0.16, 0.04]).moved(place));
    let reeds = scatter(2600, 3, -0.25..0.1).filter(|(place, _)| place.z < -15.5);
    let reeds = reeds.map(|(place, seed)| tuft(seed, 1.1, [0.17, 0.22, 0.05]).moved(place));
    let solids = vec![Solid::from(&rocks), Solid::from(&built)];
    kit.part("rocks", None, [(stone, rocks)]);
    kit.part("woodwork", None, [(wood, built)]);
    kit.part("plants", None, [(leaves, weed.chain(reeds).sum())]);
    solids
}

/// Places on the land within a range of heights, off the track, each with a seed of its own.
fn scatter(
    trials: u32,
    seed: u32,
    heights: std::ops::Range<f32>,
) -> impl Iterator<Item = (Vec3, u32)> {
    (0..trials).filter_map(move |trial| {
        let [x, z] = [0, 1].map(|axis| random(trial, axis, 20 + seed));
        let place = vec3(-34.0 + 84.0 * x, 0.0, 2.0 - 62.0 * z);
        let y = height(place);
        let is_free =
            (place.x - TRACK_X).abs() > 4.5 && length(place.x - 12.0, place.z + 8.0) > 5.5;
        (is_free && heights.contains(&y)).then(|| (place + Vec3::y() * y, trial))
    })
}

fn timber(seed: u32) -> [f32; 3] {
    mix([0.16, 0.11, 0.07], [0.3, 0.24, 0.17], random(seed, 0, 32))
}

fn jetty() -> Shape {
    const PLANK: f32 = 0.22;
    let planks = (0..(JETTY_LENGTH / PLANK) as u32).map(|index| {
        let plank = block([1.9 + 0.1 * random(index, 1, 32), 0.05, PLANK - 0.02], 0.008);
        plank.tinted(timber(index)).at(0.0, 0.62, -PLANK * index as f32)
    });
    let beam = block([0.1, 0.16, JETTY_LENGTH], 0.01).at(0.7, 0.52, -JETTY_LENGTH / 2.0);
    let post = |index| {
        let top = vec3(0.85, 1.0, -1.0 - (JETTY_LENGTH - 1.3) * index as f32 / 4.0);
        rod(vec3(top.x, height(JETTY_START + top) - 1.0, top.z), top, 0.085)
    };
    let frame = (beam + (0..5).map(post).sum()).paired().tinted([0.12, 0.085, 0.055]);
    (frame + planks.sum()).moved(JETTY_START)
}

/// A rowing boat along Z, whose floor is below the waterline.
fn boat() -> Shape {
    let hull = |inset: f32| {
        let half = Shape::sheet(20, 12, |column, row| {
            let (along, (up, out)) =
                (column as f32 / 10.0 - 1.0, (PI / 2.0 * (row as f32 / 12.0 - 1.0)).sin_cos());
            let beam =
                (0.72 - inset) * (1.0 - along.abs().powf(2.6)).max(1e-3) * out.max(1e-4).powf(0.6);
            let sheer = 0.3 + 0.14 * along * along;
            let position = vec3(
                beam,
                sheer + (0.52 - inset) * up * (1.0 - 0.25 * along.powi(4)),
                -(1.9 - inset) * along * (1.0 + 0.12 * up),
            );
            Vertex::new(position, Vec3::x())
        });
        half.smoothed().paired()
    };
    let paint = |vertex: Vertex| {
        vertex.tinted(mix(
            [0.7, 0.68, 0.62],
            [0.45, 0.04, 0.025],
            ramp(0.16, 0.2, vertex.position.y),
        ))
    };
    let rail = |step: u32| {
        let along = step as f32 / 10.0 - 1.0;
        vec3(0.7 * (1.0 - along.abs().powf(2.6)), 0.3 + 0.14 * along * along, 1.88 * along)
    };
    let gunwale: Shape = (0..20).map(|step| rod(rail(step), rail(step + 1), 0.032)).sum();
    let seats = [(-0.8, 1.16), (0.1, 1.32), (1.0, 1.04)]
        .map(|(z, width)| block([width, 0.035, 0.26], 0.008).at(0.0, 0.18, z));
    let woodwork = hull(0.035).flipped() + gunwale.paired() + seats.into_iter().sum();
    hull(0.0).map(paint) + woodwork.tinted([0.32, 0.2, 0.1])
}

fn marker_posts() -> Shape {
    let band = |index: u32| {
        let color = [[0.75; 3], [0.55, 0.03, 0.02]][index as usize % 2];
        let level = |index| Vec3::y() * (0.25 * index as f32 - 0.75);
        rod(level(index), level(index + 1), 0.05).tinted(color)
    };
    let post: Shape = (0..8).map(band).sum();
    let row: Shape = [-8.0, -12.0, -16.0].map(|z| post.clone().at(2.6, 0.0, z)).into_iter().sum();
    row.paired().at(TRACK_X, 0.0, 0.0)
}

/// A decal of lily pads.
pub(crate) fn lilies() -> Image {
    let texel = |x: u32, y: u32| {
        let place = [x, y].map(|value| (value as f32 + 0.5) / Decal::SIDE as f32);
        let pad = |index: u32| {
            let chance = |which| random(index, which, 33);
            let (sin, cos) = (2.4 * index as f32).sin_cos();
            let (out, radius) = (0.082 * (index as f32).sqrt(), 0.032 + 0.028 * chance(0));
            let (dx, dy) = (place[0] - 0.5 - out * sin, place[1] - 0.5 - out * cos);
            let inside = 1.0 - length(dx, dy) / radius;
            let turn = || (dy.atan2(dx) / TAU + chance(1)).rem_euclid(1.0);
            (inside > 0.0 && turn() > 0.06 && chance(2) > 0.15).then(|| {
                let veins =
                    0.04 * (TAU * 11.0 * turn()).cos() + 0.1 * fractal(place, 32, 2, 0.5, 34);
                let green = mix([0.2, 0.36, 0.12], [0.42, 0.5, 0.16], chance(3) + veins);
                let [r, g, b] =
                    green.map(|value| (255.0 * value * (0.85 + 0.3 * inside + veins)) as u8);
                image::Rgba([r, g, b, (255.0 * ramp(0.0, 0.06, inside)) as u8])
            })
        };
        (0..28).find_map(pad).unwrap_or(image::Rgba([0; 4]))
    };
    Decal::prepare(image::RgbaImage::from_fn(Decal::SIDE, Decal::SIDE, texel).into())
}
