//! Loads photographed skies, and finds the sun in them.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use nalgebra::{UnitVector3, Vector3};

use crate::files::read_bytes;
use crate::image_file::ImageFile;
use crate::{Error, Panorama, Sun};

/// Light this near the brightest texel, in degrees, may be the sun's.
const SUN_RADIUS: f32 = 4.0;
/// A clear sun is at least this many times brighter than the sky just round it.
const SUN_CONTRAST: f32 = 20.0;
/// It also gives at least this share of all the light.
const SUN_SHARE: f32 = 0.03;
/// Keeps sums over the image finite.
const BRIGHTEST: f32 = 1e9;

impl Panorama {
    /// Reads an equirectangular Radiance (`.hdr`) image.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path)?;
        if !bytes.starts_with(b"#?") {
            return Err(Error::new(path, "is not a Radiance (.hdr) image"));
        }
        let image = ImageFile::open(&bytes).and_then(ImageFile::decode);
        let image = image.map_err(|message| Error::new(path, message))?.into_rgb32f();
        let pixels = image.pixels().map(|pixel| pixel.0.map(|it| it.min(BRIGHTEST))).collect();
        Ok(Self { width: image.width(), height: image.height(), pixels })
    }

    /// The direction in which a texel is seen. The middle of the image is -Z, and +X is right of it.
    pub fn direction(&self, texel: usize) -> Vector3<f32> {
        let column = (texel % self.width as usize) as f32 + 0.5;
        let (right, ahead) = (TAU * (column / self.width as f32 - 0.5)).sin_cos();
        let (across, up) = self.polar_angle(texel).sin_cos();
        Vector3::new(across * right, up, -across * ahead)
    }

    /// Takes a clear sun out of the image and returns it as a light, which can cast shadows.
    /// Together they give the same light as the image did.
    pub fn take_sun(&mut self) -> Option<Sun> {
        let brightness = |texel: usize| self.pixels[texel].iter().sum::<f32>();
        let texels = 0..self.pixels.len();
        let peak = texels.clone().max_by(|&a, &b| brightness(a).total_cmp(&brightness(b)))?;
        let radius = SUN_RADIUS.to_radians().max(2.0 * PI / self.height as f32);
        let (disc, halo) = self.around(peak, radius);
        let sky = halo.iter().map(|&texel| self.radiance(texel)).sum::<Vector3<f32>>()
            / halo.len().max(1) as f32;

        let (mut illuminance, mut direction) = (Vector3::zeros(), Vector3::zeros());
        for &texel in &disc {
            let excess =
                (self.radiance(texel) - sky).sup(&Vector3::zeros()) * self.solid_angle(texel);
            illuminance += excess;
            direction += self.direction(texel) * excess.sum();
        }
        let total: f32 = texels.map(|texel| brightness(texel) * self.solid_angle(texel)).sum();
        if brightness(peak) < SUN_CONTRAST * sky.sum() || illuminance.sum() <= SUN_SHARE * total {
            return None;
        }
        for texel in disc {
            self.pixels[texel] = self.radiance(texel).inf(&sky).into();
        }
        Some(Sun {
            direction: UnitVector3::new_normalize(direction),
            illuminance: illuminance.into(),
        })
    }

    /// The texels within an angle of one, and those in a ring half as wide again.
    fn around(&self, centre: usize, radius: f32) -> (Vec<usize>, Vec<usize>) {
        let (towards, polar_angle) = (self.direction(centre), self.polar_angle(centre));
        let angle = |texel| self.direction(texel).angle(&towards);
        (0..self.pixels.len())
            .filter(|&texel| (self.polar_angle(texel) - polar_angle).abs() < 1.5 * radius)
            .filter(|&texel| angle(texel) < 1.5 * radius)
            .partition(|&texel| angle(texel) < radius)
    }

    fn radiance(&self, texel: usize) -> Vector3<f32> {
        self.pixels[texel].into()
    }

    fn polar_angle(&self, texel: usize) -> f32 {
        PI * ((texel / self.width as usize) as f32 + 0.5) / self.height as f32
    }

    fn solid_angle(&self, texel: usize) -> f32 {
        self.polar_angle(texel).sin() * TAU * PI / self.pixels.len() as f32
    }
}
