//! What surrounds the models of a scene: the camera, the sun and the sky.

use std::sync::Arc;

use nalgebra::{Isometry3, UnitVector3, Vector3};

/// A camera's lens. The aspect ratio is always the image's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Sees from `near` to the horizon.
    Perspective {
        /// The vertical field of view, in radians.
        y_fov: f32,
        /// The distance of the nearest thing drawn, in metres.
        near: f32,
    },
    /// Sees a box.
    Orthographic {
        /// Half the box's height, in metres.
        half_height: f32,
        /// Where the box starts, in metres.
        near: f32,
        /// Where the box ends, in metres.
        far: f32,
    },
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The camera looks along its -Z, with +Y up.
    pub world_from_view: Isometry3<f32>,
    /// Its lens.
    pub projection: Projection,
}

/// The light that casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The direction towards the sun.
    pub direction: UnitVector3<f32>,
    /// Linear colour times intensity. At π, a white surface that faces the sun shows as 1.
    pub illuminance: [f32; 3],
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: UnitVector3::new_normalize(Vector3::new(0.62, 0.56, 0.55)),
            illuminance: [4.2, 3.8, 3.25],
        }
    }
}

/// An equirectangular HDR image.
#[derive(Clone, Debug)]
pub struct Panorama {
    /// Texels round the horizon.
    pub width: u32,
    /// Texels from zenith to nadir.
    pub height: u32,
    /// Linear RGB, top row first.
    pub pixels: Vec<[f32; 3]>,
}

/// The background, and the light that comes from it.
#[derive(Clone, Debug)]
pub enum Sky {
    /// A daylight sky that follows the sun.
    Procedural {
        /// The share of the sky under cloud, 0 to 1.
        clouds: f32,
    },
    /// A photographed sky.
    Panorama {
        /// The image.
        image: Arc<Panorama>,
        /// Multiplies its light.
        intensity: f32,
        /// Turns it about Y, in radians.
        rotation: f32,
    },
    /// One colour behind everything, and even light from all sides.
    Flat {
        /// The linear background colour.
        background: [f32; 3],
        /// The linear radiance that lights surfaces.
        ambient: [f32; 3],
    },
}

impl Default for Sky {
    fn default() -> Self {
        Self::Procedural { clouds: 0.4 }
    }
}
