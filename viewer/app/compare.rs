//! `crumple compare`: how different two pictures look.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use crumple_content::Image;
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};

use super::output::{print_line, rgb};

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
    let load = |image: &Image| FlipImageRgb8::with_data(image.width, image.height, &rgb(image));
    let errors = nv_flip::flip(load(reference), load(test), DEFAULT_PIXELS_PER_DEGREE).to_vec();
    errors.iter().copied().map(f64::from).sum::<f64>() / errors.len() as f64
}
