//! Water: its material, the shape of a body of it, and what lies on it or is cut out of it.

mod body;
mod material;

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Vector3};

pub use self::body::{Plane, WaterBody};
pub use self::material::Water;
use crate::Image;

/// A space that water keeps out of, such as a boat's hull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacer {
    /// Where its middle is.
    pub world_from_local: Isometry3<f32>,
    /// Half of each side.
    pub half_size: Vector3<f32>,
    /// Whether it is the ellipsoid in that box, rather than the box.
    pub is_round: bool,
}

impl Spacer {
    /// Whether a point of the world is in it.
    pub fn contains(&self, point: Point3<f32>) -> bool {
        let place = self.world_from_local.inverse_transform_point(&point);
        let place = place.coords.component_div(&self.half_size);
        (if self.is_round { place.norm() } else { place.amax() }) < 1.0
    }
}

/// A picture that is projected onto water, down the Y axis of a box.
#[derive(Clone, Debug)]
pub struct Decal {
    /// sRGB with premultiplied alpha, [`Decal::SIDE`] texels a side. Its top is towards -Z.
    pub image: Arc<Image>,
    /// Where the box's middle is.
    pub world_from_local: Isometry3<f32>,
    /// Half of each side.
    pub half_size: Vector3<f32>,
    /// It shows on water whose material mask shares a bit with this.
    pub mask: u32,
}

impl Decal {
    /// Every decal's image has this size, so that one texture can hold them all.
    pub const SIDE: u32 = 512;

    /// Brings a picture to the form of [`Decal::image`].
    pub(crate) fn prepare(picture: image::DynamicImage) -> Image {
        let mut picture = picture.into_rgba8();
        for image::Rgba([color @ .., alpha]) in picture.pixels_mut() {
            *color = color.map(|value| (u16::from(value) * u16::from(*alpha) / 255) as u8);
        }
        let filter = image::imageops::FilterType::Triangle;
        let pixels = image::imageops::resize(&picture, Self::SIDE, Self::SIDE, filter).into_raw();
        Image { width: Self::SIDE, height: Self::SIDE, pixels }
    }
}

/// A ring that spreads from where something disturbed the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ripple {
    /// Where it started.
    pub center: Point3<f32>,
    /// The radius that it started with, in metres.
    pub radius: f32,
    /// When, in simulated seconds.
    pub born: f64,
    /// From 0 to 1. Strong ones also leave foam.
    pub strength: f32,
}

impl Ripple {
    /// Seconds until it has died away.
    pub const LIFETIME: f32 = 3.5;
}
