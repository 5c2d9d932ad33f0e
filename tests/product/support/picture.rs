//! Images, and numbers about them.

use std::path::Path;

use image::{Rgb, RgbImage};

/// Colours that no sky or ground comes near.
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// An sRGB image.
#[derive(Clone)]
pub struct Picture(pub RgbImage);

impl Picture {
    pub fn open(path: &Path) -> Self {
        Self(image::open(path).unwrap_or_else(|e| panic!("{}: {e}", path.display())).into_rgb8())
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    /// The part between these shares of the width and height: left, top, right, bottom.
    pub fn crop(&self, [left, top, right, bottom]: [f32; 4]) -> Self {
        let [width, height] = self.size().map(|side| side as f32);
        let [x, y, across, down] =
            [left * width, top * height, (right - left) * width, (bottom - top) * height];
        let part =
            image::imageops::crop_imm(&self.0, x as u32, y as u32, across as u32, down as u32);
        Self(part.to_image())
    }

    /// The mean of each channel, 0 to 255.
    pub fn mean(&self) -> [f32; 3] {
        let sum = |channel: usize| self.0.pixels().map(|p| u64::from(p[channel])).sum::<u64>();
        [0, 1, 2].map(|channel| sum(channel) as f32 / self.0.pixels().len() as f32)
    }

    /// The share of pixels for which `test` holds.
    pub fn share(&self, test: impl Fn([u8; 3]) -> bool) -> f32 {
        self.0.pixels().filter(|pixel| test(pixel.0)).count() as f32 / self.0.pixels().len() as f32
    }

    /// The share of pixels that are a pure `color`, give or take tone mapping.
    pub fn share_of(&self, color: [u8; 3]) -> f32 {
        self.share(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 70))
    }

    /// The share of pixels in which the channel of a pure `color` is far above the other two, as it
    /// is on a lit surface of that colour.
    pub fn share_tinted(&self, color: [u8; 3]) -> f32 {
        let own = color.iter().position(|channel| *channel > 0).unwrap();
        self.share(|pixel| {
            pixel[own] > 100 && [1, 2].iter().all(|step| pixel[(own + step) % 3] < pixel[own] / 2)
        })
    }

    /// The share of pixels in which some channel differs by more than `tolerance`.
    #[track_caller]
    pub fn changed(&self, other: &Self, tolerance: u8) -> f32 {
        assert_eq!(self.size(), other.size());
        let differs =
            |(a, b): &(&Rgb<u8>, &Rgb<u8>)| (0..3).any(|c| a[c].abs_diff(b[c]) > tolerance);
        let count = self.0.pixels().zip(other.0.pixels()).filter(differs).count();
        count as f32 / self.0.pixels().len() as f32
    }
}
