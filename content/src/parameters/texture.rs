//! A parameter that names an image file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::DynamicImage;

use super::Loaded;
use crate::{Error, Image, image_file};

/// What an image must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// One channel, in square slices from top to bottom.
    Slices,
    /// Red and green, or grey and alpha in their place.
    Two,
    /// Colour. Alpha is allowed.
    Three,
    /// Colour and alpha.
    Four,
    /// Grey or colour, with or without alpha.
    Any,
}

/// The deepest volume that every device takes.
const MOST_SLICES: u32 = 256;

/// A user's image, or else the material's own default.
#[derive(Clone, Debug)]
pub struct Texture {
    channels: Channels,
    loaded: Option<(PathBuf, Arc<Image>)>,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.image().map(Arc::as_ptr) == other.image().map(Arc::as_ptr)
    }
}

impl Texture {
    /// The default, until a file with these channels is named.
    pub const fn of(channels: Channels) -> Self {
        Self { channels, loaded: None }
    }

    /// The user's image.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.loaded.as_ref().map(|(_, image)| image)
    }

    /// Where it came from.
    pub fn file(&self) -> Option<&Path> {
        self.loaded.as_ref().map(|(file, _)| file.as_path())
    }
}

impl Loaded for Texture {
    fn file(&self) -> Option<&Path> {
        self.file()
    }

    fn open(&mut self, path: Option<PathBuf>) -> Result<(), Error> {
        let Some(path) = path else {
            self.loaded = None;
            return Ok(());
        };
        let image = self.channels.take(image_file::open(&path)?);
        let image = image.map_err(|fault| Error::new(&path, fault))?;
        self.loaded = Some((path, Arc::new(image)));
        Ok(())
    }
}

impl Channels {
    fn take(self, image: DynamicImage) -> Result<Image, String> {
        let count = image.color().channel_count();
        let mut image = image.into_rgba8();
        let (width, height) = image.dimensions();
        // Editors often save a grey picture with three equal channels.
        let is_grey = || image.pixels().all(|texel| texel[0] == texel[1] && texel[1] == texel[2]);
        let (fits, needed) = match self {
            Self::Slices => (is_grey(), "1 (grey)"),
            Self::Two => (count >= 2, "2 (red and green)"),
            Self::Three => (count >= 3, "3 (red, green and blue)"),
            Self::Any => (true, ""),
            Self::Four => (count == 4, "4 (red, green, blue and alpha)"),
        };
        if !fits {
            let plural = if count == 1 { "" } else { "s" };
            return Err(format!("it has {count} channel{plural}, but needs {needed}"));
        }
        if self == Self::Slices && (height % width != 0 || height / width > MOST_SLICES) {
            return Err(format!(
                "it is {width}x{height}, but must be 1 to {MOST_SLICES} square slices, one above another"
            ));
        }
        if count == 2 && self == Self::Two {
            image.pixels_mut().for_each(|texel| texel[1] = texel[3]);
        }
        Ok(Image { width, height, pixels: image.into_raw() })
    }
}
