//! Decodes PNG, JPEG, WebP and Radiance images, within a limit of size.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::Error;
use crate::files::read_bytes;

const MAX_SIDE: u32 = 16384;

pub(crate) fn open(path: &Path) -> Result<DynamicImage, Error> {
    let bytes = read_bytes(path)?;
    ImageFile::open(&bytes).and_then(ImageFile::decode).map_err(|fault| Error::new(path, fault))
}

/// An image whose header has been read and accepted.
pub(crate) struct ImageFile<'a> {
    decoder: Box<dyn ImageDecoder + 'a>,
}

impl<'a> ImageFile<'a> {
    /// Tells the format from the bytes, since names and MIME types are often wrong.
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let format = image::guess_format(bytes)
            .map_err(|_| "it is not a PNG, JPEG, WebP or Radiance image".to_owned())?;
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(undecodable)?;
        let (width, height) = decoder.dimensions();
        if [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("it is {width}x{height}; each side must be 1 to {MAX_SIDE}"));
        }
        Ok(Self { decoder: Box::new(decoder) })
    }

    pub(crate) fn texel_count(&self) -> usize {
        let (width, height) = self.decoder.dimensions();
        width as usize * height as usize
    }

    pub(crate) fn decode(self) -> Result<DynamicImage, String> {
        DynamicImage::from_decoder(self.decoder).map_err(undecodable)
    }
}

fn undecodable(error: image::ImageError) -> String {
    format!("it cannot be decoded: {error}")
}
