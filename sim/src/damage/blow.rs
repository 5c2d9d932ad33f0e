//! What strikes a body.

use nalgebra::{Point3, Vector3};

use crate::Error;

/// No road crash is this fast, in m/s.
pub const MAX_SPEED: f32 = 400.0;

/// How far the face of an obstacle reaches from the point of contact, in metres, along the
/// axes that [`Face::axes`] gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// The lowest and highest coordinate across.
    pub across: [f32; 2],
    /// The lowest and highest coordinate upwards.
    pub up: [f32; 2],
}

impl Face {
    /// An upright post.
    pub const POST: Self = Self { across: [-0.07, 0.07], up: [-0.2, 0.2] };
    /// A wall that is wider and taller than a car.
    pub const WALL: Self = Self { across: [-3.0, 3.0], up: [-3.0, 3.0] };

    /// The directions across and up the face of something that pushes along `direction`.
    pub fn axes(direction: &Vector3<f32>) -> [Vector3<f32>; 2] {
        let up = if direction.y.abs() < 0.8 { Vector3::y() } else { Vector3::z() };
        let across = up.cross(direction).normalize();
        [across, direction.cross(&across)]
    }
}

/// One impact, in the body's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    /// Where it meets the surface as that is now.
    pub point: Point3<f32>,
    /// Into the body.
    pub direction: Vector3<f32>,
    /// The speed at which running into a fixed barrier would take the same energy, in m/s.
    pub speed: f32,
    /// The shape of what strikes.
    pub face: Face,
}

impl Blow {
    /// The same blow with a unit direction, unless it is absurd.
    pub(crate) fn checked(&self) -> Result<Self, Error> {
        if !(0.0..=MAX_SPEED).contains(&self.speed) {
            return Err(Error::Speed(self.speed));
        }
        let face = self.face.across.iter().chain(&self.face.up);
        if !face.chain(&self.point.coords).all(|value| value.is_finite()) {
            return Err(Error::Position);
        }
        Ok(Self { direction: unit(self.direction)?, ..*self })
    }
}

/// What sliding does to ordinary paint at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scrape {
    pub point: Point3<f32>,
    pub cover: f32,
    /// 0 along the body, 1 across it.
    pub direction: f32,
}

impl Scrape {
    /// The most that one step can scratch.
    pub const MAX_COVER: f32 = 0.75;

    /// Of a slide while pressing with `load` times the body's weight, unless it leaves no mark.
    pub fn new(point: Point3<f32>, slide: Vector3<f32>, load: f32) -> Option<Self> {
        let distance = slide.norm();
        let cover = 4.0 * distance.min(0.15) * load.clamp(0.0, 1.5).sqrt();
        let marks = cover > 0.01 && (distance + point.coords.sum()).is_finite();
        marks.then(|| Self { point, cover, direction: 1.0 - slide.z.abs() / distance })
    }
}

/// What a blow did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dent {
    /// Where the surface was, in the body's space.
    pub point: Point3<f32>,
    /// How far it was pushed in, in metres.
    pub depth: f32,
}

/// `direction` at unit length, unless it has none.
pub(crate) fn unit(direction: Vector3<f32>) -> Result<Vector3<f32>, Error> {
    let unit = (direction / direction.amax()).normalize();
    if unit.iter().all(|value| value.is_finite()) { Ok(unit) } else { Err(Error::Direction) }
}
