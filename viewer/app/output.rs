//! What the program writes: lines on standard output, and pictures.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crumple_console::{Answer, write_atomically};
use crumple_content::Image;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

/// Writes a line and flushes it. Unlike `println!`, it does not panic when the reader has gone.
pub fn print_line(line: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{line}")?;
    stdout.flush()
}

/// Prints an answer as one line of JSON, or else as text with its problems in the log.
pub fn print_answer(answer: &Answer, json: bool) -> io::Result<()> {
    match &answer.0 {
        _ if json => print_line(&answer.json())?,
        Ok(reply) => {
            reply.text.lines().try_for_each(print_line)?;
            reply.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        }
        Err(error) => log::error!("{error}"),
    }
    Ok(())
}

/// A picture's bytes, without alpha.
pub fn rgb(image: &Image) -> Vec<u8> {
    image.pixels.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
}

/// Writes an opaque PNG, making its folder if need be.
pub fn save_png(path: &Path, image: &Image) -> anyhow::Result<()> {
    let mut png = Vec::new();
    let (width, height) = (image.width, image.height);
    PngEncoder::new(&mut png).write_image(&rgb(image), width, height, ExtendedColorType::Rgb8)?;
    Ok(write_atomically(path, png)?)
}

/// The first of `STEM-001.ENDING`, `STEM-002.ENDING` and so on that no file has.
pub fn numbered_name(stem: &Path, ending: &str) -> PathBuf {
    let mut names = (1_u64..).map(|number| suffixed(stem, &format!("-{number:03}.{ending}")));
    names.find(|name| !name.exists()).expect("the numbers do not run out")
}

/// `STEM.ENDING`, or a [numbered name](numbered_name) if a file has that.
pub fn unused_name(stem: &Path, ending: &str) -> PathBuf {
    let plain = suffixed(stem, &format!(".{ending}"));
    if plain.exists() { numbered_name(stem, ending) } else { plain }
}

fn suffixed(stem: &Path, suffix: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Refuses a picture's name that would mislead, or overwrite a model by a slip of the hand.
pub fn check_png_name(path: &Path) -> Result<(), String> {
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") => Err(format!(
            "pictures are PNG files, so {} needs a name that ends in .png",
            path.display()
        )),
        _ => Ok(()),
    }
}
