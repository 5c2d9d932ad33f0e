//! Simple shapes to build from.

use std::f32::consts::TAU;

use nalgebra::{UnitQuaternion, Vector2};

use super::{Shape, Vec3, Vertex, vec3};

/// An outline keeps a hard edge where it turns by more than about 40 degrees.
const CREASE_COSINE: f32 = 0.77;

/// Spins an outline of (radius, y) about Y. One that climbs faces outward.
pub(crate) fn lathe(outline: &[[f32; 2]], sides: u32) -> Shape {
    sweep(outline, sides, |step, [radius, y], _| {
        let (sin, cos) = (TAU * (step % sides) as f32 / sides as f32).sin_cos();
        vec3(radius * sin, y, radius * cos)
    })
}

/// Draws an outline of (x, y) out along Z, centred and open at the ends. One that climbs faces +X.
pub(crate) fn extrusion(outline: &[[f32; 2]], length: f32) -> Shape {
    sweep(outline, 1, |step, [x, y], is_position| {
        vec3(x, y, if is_position { length * (0.5 - step as f32) } else { 0.0 })
    })
}

/// An [`extrusion`] with its ends closed. The outline's first point must see all of it.
pub(crate) fn prism(outline: &[[f32; 2]], length: f32) -> Shape {
    let corners: Vec<_> = outline.iter().map(|&[x, y]| vec3(x, y, 0.0)).collect();
    let cap = Shape::polygon(&corners);
    let (front, back) = (cap.clone().at(0.0, 0.0, length / 2.0), cap.at(0.0, 0.0, -length / 2.0));
    extrusion(outline, length) + front + back.flipped()
}

/// `place` carries a position, or else a normal, from the outline to one step of the sweep.
fn sweep(outline: &[[f32; 2]], steps: u32, place: impl Fn(u32, [f32; 2], bool) -> Vec3) -> Shape {
    let normal = |ends: &[[f32; 2]]| {
        Vector2::new(ends[1][1] - ends[0][1], ends[0][0] - ends[1][0]).normalize()
    };
    let normals: Vec<_> = outline.windows(2).map(normal).collect();
    let strip = |index: usize| {
        let ends = [index.wrapping_sub(1), index + 1].map(|neighbour| {
            let next = normals.get(neighbour).filter(|it| it.dot(&normals[index]) > CREASE_COSINE);
            next.map_or(normals[index], |next| (next + normals[index]).normalize())
        });
        Shape::sheet(steps, 1, |step, end| {
            let position = place(step, outline[index + end as usize], true);
            Vertex::new(position, place(step, ends[end as usize].into(), false))
        })
    };
    (0..normals.len()).map(strip).sum()
}

/// A closed cylinder between two points.
pub(crate) fn rod(from: Vec3, to: Vec3, radius: f32) -> Shape {
    let length = (to - from).norm();
    let outline = [[0.0, 0.0], [radius, 0.0], [radius, length], [0.0, length]];
    let upside_down = UnitQuaternion::from_euler_angles(TAU / 2.0, 0.0, 0.0);
    let rotation =
        UnitQuaternion::rotation_between(&Vec3::y(), &(to - from)).unwrap_or(upside_down);
    lathe(&outline, 10).rotated(rotation).moved(from)
}

/// A ring about Y.
pub(crate) fn torus(radius: f32, thickness: f32, sides: u32) -> Shape {
    let point = |step: u8| {
        let (sin, cos) = (TAU * f32::from(step) / 10.0).sin_cos();
        [radius - thickness / 2.0 * sin, thickness / 2.0 * cos]
    };
    lathe(&(0..=10).map(point).collect::<Vec<_>>(), sides)
}

/// A box about the origin with its edges bevelled, which lets them catch the light.
pub(crate) fn block(size: [f32; 3], bevel: f32) -> Shape {
    rounded_box(size, bevel, 1)
}

/// A box about the origin with smoothly rounded edges.
pub(crate) fn cushion(size: [f32; 3], radius: f32) -> Shape {
    rounded_box(size, radius, 4)
}

/// A sphere whose eighths are pulled apart to the corners of a box.
fn rounded_box(size: [f32; 3], radius: f32, steps: u32) -> Shape {
    let core = (Vec3::from(size) / 2.0).map(|half| (half - radius).max(0.0));
    let quarter = |index: u32| {
        let turn = (index - index / (steps + 1)) as f32 / steps as f32 * TAU / 4.0;
        // Rounding makes the poles and the seam exact, so that their vertices weld.
        let [sin, cos] = <[f32; 2]>::from(turn.sin_cos()).map(|it| (it * 1e5).round() / 1e5);
        (index / (steps + 1) % 4, sin, cos)
    };
    let sides = Shape::sheet(4 * (steps + 1), 2 * steps + 1, |column, row| {
        let ((side, sin, cos), (half, across, down)) = (quarter(column), quarter(row));
        let normal = vec3(sin * across, -down, cos * across);
        let sign = |is_positive| if is_positive { 1.0 } else { -1.0 };
        let corner = vec3(sign(side < 2), sign(half == 1), sign(side % 3 == 0));
        Vertex::new(core.component_mul(&corner) + normal * radius, normal)
    });
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
    let top = Shape::polygon(&corners.map(|(x, z)| vec3(x * core.x, core.y + radius, z * core.z)));
    sides + top.clone().at(0.0, -2.0 * (core.y + radius), 0.0).flipped() + top
}

/// A rectangle about the origin that faces +Z and shows a whole image.
pub(crate) fn card(width: f32, height: f32) -> Shape {
    Shape::sheet(1, 1, |column, row| {
        let (u, v) = (column as f32, row as f32);
        let position = vec3((u - 0.5) * width, (v - 0.5) * height, 0.0);
        Vertex { uv: [u, 1.0 - v], ..Vertex::new(position, Vec3::z()) }
    })
}
