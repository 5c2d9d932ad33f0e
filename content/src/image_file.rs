//! Decodes PNG, JPEG, WebP, KTX2 and Radiance images, within a limit of size.

use std::io::Cursor;
use std::path::Path;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::files::read_bytes;
use crate::{Error, Image};

const MAX_SIDE: u32 = 16384;
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// Decodes a material's image, once `admit` has accepted its number of texels.
pub(crate) fn decode_texture(
    bytes: &[u8],
    admit: impl FnOnce(usize) -> Result<(), String>,
) -> Result<Image, String> {
    if bytes.starts_with(KTX2_MAGIC) {
        let damaged = |error| format!("it cannot be decoded as Basis Universal: {error:?}");
        let file = Transcoder::new(bytes).map_err(damaged)?;
        let (width, height) = file.base_dimensions();
        admit(texel_count((width, height))?)?;
        let pixels = file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        return Ok(Image { width, height, pixels });
    }
    let file = ImageFile::open(bytes)?;
    admit(texel_count(file.decoder.dimensions())?)?;
    let texels = file.decode()?.into_rgba8();
    Ok(Image { width: texels.width(), height: texels.height(), pixels: texels.into_raw() })
}

fn texel_count((width, height): (u32, u32)) -> Result<usize, String> {
    match [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        true => Ok(width as usize * height as usize),
        false => Err(format!("it is {width}x{height}; each side must be 1 to {MAX_SIDE}")),
    }
}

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
            .map_err(|_| "it is not a PNG, JPEG, WebP, KTX2 or Radiance image".to_owned())?;
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(undecodable)?;
        texel_count(decoder.dimensions())?;
        Ok(Self { decoder: Box::new(decoder) })
    }

    pub(crate) fn decode(self) -> Result<DynamicImage, String> {
        DynamicImage::from_decoder(self.decoder).map_err(undecodable)
    }
}

fn undecodable(error: image::ImageError) -> String {
    format!("it cannot be decoded: {error}")
}
