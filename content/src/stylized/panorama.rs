//! The panorama that a master reflects: a file, or else a sky with painted hot spots.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use nalgebra::Vector3;

use crate::parameters::Loaded;
use crate::{Error, Panorama};

const SIZE: [u32; 2] = [256, 128];
/// The direction, radius in radians, and radiance of each soft light.
const HOT_SPOTS: [([f32; 3], f32, [f32; 3]); 4] = [
    ([0.6, 0.6, 0.55], 0.3, [42.0, 38.0, 31.0]),
    ([-0.75, 0.3, 0.5], 0.26, [9.0, 12.0, 17.0]),
    ([-0.2, 0.45, -0.85], 0.34, [12.0, 14.0, 18.0]),
    ([0.9, 0.05, -0.4], 0.18, [14.0, 9.0, 5.0]),
];

/// An equirectangular image. It is told from others by identity, since it is large.
#[derive(Clone, Debug)]
pub struct SpecPanorama {
    /// Its texels.
    pub image: Arc<Panorama>,
    path: Option<PathBuf>,
}

impl Default for SpecPanorama {
    fn default() -> Self {
        Self { image: painted(), path: None }
    }
}

impl PartialEq for SpecPanorama {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
    }
}

impl Loaded for SpecPanorama {
    fn file(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn open(&mut self, path: Option<PathBuf>) -> Result<(), Error> {
        let image = path.as_deref().map(Panorama::load).transpose()?;
        *self = Self { image: image.map_or_else(painted, Arc::new), path };
        Ok(())
    }
}

fn painted() -> Arc<Panorama> {
    static PANORAMA: LazyLock<Arc<Panorama>> = LazyLock::new(|| {
        let [width, height] = SIZE;
        let blank = Panorama { width, height, pixels: Vec::new() };
        let texels = 0..(width * height) as usize;
        let pixels = texels.map(|texel| radiance(blank.direction(texel)).into()).collect();
        Arc::new(Panorama { pixels, ..blank })
    });
    PANORAMA.clone()
}

fn radiance(direction: Vector3<f32>) -> Vector3<f32> {
    let (horizon, zenith) = (Vector3::new(4.2, 4.3, 4.4), Vector3::new(1.2, 2.0, 3.8));
    let sky = horizon.lerp(&zenith, direction.y.max(0.0).sqrt());
    let air = Vector3::new(0.8, 0.7, 0.55).lerp(&sky, (0.5 + 12.0 * direction.y).clamp(0.0, 1.0));
    let glow = |(center, radius, light): ([f32; 3], f32, [f32; 3])| {
        Vector3::from(light) * (-(direction.angle(&Vector3::from(center)) / radius).powi(4)).exp()
    };
    air + HOT_SPOTS.into_iter().map(glow).sum::<Vector3<f32>>()
}
