//! Point and spot lights.

use nalgebra::{Matrix4, Point3, UnitVector3, Vector3};

/// The illuminance at which a lamp with no range of its own is cut off. The sun gives about 4.
const FAINTEST: f32 = 0.01;

/// A light that falls off with the square of distance, and casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Point3<f32>,
    /// Where a spot light points.
    pub direction: UnitVector3<f32>,
    /// Its linear colour times its candelas.
    pub intensity: [f32; 3],
    /// The metres at which it has faded to nothing.
    pub range: f32,
    /// For a spot light, the radians from its axis at which it starts and ends fading.
    pub cone: Option<[f32; 2]>,
}

impl Lamp {
    /// A point light at the origin, facing -Z. With no `range`, it reaches as far as it shows.
    pub fn new(intensity: [f32; 3], range: Option<f32>) -> Self {
        let reach = (Vector3::from(intensity).max() / FAINTEST).sqrt();
        Self {
            position: Point3::origin(),
            direction: -Vector3::z_axis(),
            intensity,
            range: range.unwrap_or(reach),
            cone: None,
        }
    }

    /// Moved and turned. As in glTF, scale changes neither its range nor its brightness.
    pub fn transformed(&self, transform: &Matrix4<f32>) -> Self {
        let direction = UnitVector3::try_new(transform.transform_vector(&self.direction), 0.0);
        Self {
            position: transform.transform_point(&self.position),
            direction: direction.unwrap_or(self.direction),
            ..*self
        }
    }
}
