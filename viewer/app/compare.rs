//! `crumple compare`: how different two pictures look.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use crumple_content::Image;
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};
use rayon::prelude::*;

use super::output::{print_line, rgb};

/// How many rows FLIP's filters reach, at its default viewing distance.
const REACH: usize = 10;
/// The rows that one thread takes at a time.
const BAND: usize = 128;

#[derive(clap::Args)]
pub struct Arguments {
    /// The picture as it should be
    reference: PathBuf,
    /// The picture to judge
    test: PathBuf,
}

pub fn run(Arguments { reference, test }: &Arguments) -> Result<ExitCode> {
    let (reference, test) = (open(reference)?, open(test)?);
    let [a, b] = [&reference, &test].map(|image| format!("{}x{}", image.width, image.height));
    ensure!(a == b, "the pictures must have one size, but are {a} and {b}");
    print_line(&serde_json::json!({ "mean_flip": mean_flip(&reference, &test) }).to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn open(path: &Path) -> Result<Image> {
    let picture = image::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (width, height) = (picture.width(), picture.height());
    Ok(Image { width, height, pixels: picture.into_rgba8().into_raw() })
}

/// NVIDIA's FLIP: how different two pictures look to someone who flips between them, from 0 to 1.
pub fn mean_flip(reference: &Image, test: &Image) -> f64 {
    let (width, height) = (reference.width as usize, reference.height as usize);
    let pictures = [rgb(reference), rgb(test)];
    let band = |top: usize| summed_flip(&pictures, width, top..height.min(top + BAND));
    let sums: Vec<f64> = (0..height).into_par_iter().step_by(BAND).map(band).collect();
    sums.iter().sum::<f64>() / (width * height) as f64
}

/// Of some rows of two RGB pictures.
fn summed_flip(pictures: &[Vec<u8>; 2], width: usize, rows: Range<usize>) -> f64 {
    let (top, stride) = (rows.start.saturating_sub(REACH), 3 * width);
    let bytes = top * stride..pictures[0].len().min((rows.end + REACH) * stride);
    let [reference, test] = pictures.each_ref().map(|picture| &picture[bytes.clone()]);
    if reference == test {
        return 0.0;
    }
    let load = |band| FlipImageRgb8::with_data(width as u32, (bytes.len() / stride) as u32, band);
    let errors = nv_flip::flip(load(reference), load(test), DEFAULT_PIXELS_PER_DEGREE).to_vec();
    errors[(rows.start - top) * width..][..rows.len() * width].iter().copied().map(f64::from).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_add_up_to_the_whole_picture() {
        let [width, height] = [24, 2 * BAND + 30];
        let picture = |period: usize| Image {
            width: width as u32,
            height: height as u32,
            pixels: (0..4 * width * height).map(|byte| (byte * byte % period) as u8).collect(),
        };
        let (reference, test) = (picture(251), picture(199));
        let whole = summed_flip(&[rgb(&reference), rgb(&test)], width, 0..height);
        let mean = whole / (width * height) as f64;
        assert!(mean > 0.05 && (mean_flip(&reference, &test) - mean).abs() < 1e-9, "{mean}");
        assert_eq!(mean_flip(&test, &test), 0.0);
    }
}
