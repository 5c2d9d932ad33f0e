//! Decodes a model's images.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::buffers::Source;
use super::{Context, Result, item, uri};
use crate::Image;
use crate::image_file;
use crate::progress::Step;

pub(super) fn decode(source: &Source, indices: &[usize]) -> Result<Vec<Arc<Image>>> {
    let decode = |(&index, _step): (&usize, Step)| {
        decode_one(source, index).within("image", index).map(Arc::new)
    };
    indices.par_iter().zip(Step::several(indices.len())).with_max_len(1).map(decode).collect()
}

fn decode_one(source: &Source, index: usize) -> Result<Image> {
    let image = item(&source.document.images, index, "image")?;
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => Cow::Owned(uri::read(source.folder, uri)?),
        (None, Some(view)) => Cow::Borrowed(source.view(view)?),
        (None, None) => return Err("it has no data".into()),
    };
    image_file::decode_texture(&bytes, |texels| source.budget.spend(texels, 4))
}

/// An image's own name, or else its file's.
pub(super) fn name(source: &Source, index: usize) -> String {
    let Some(image) = source.document.images.get(index) else { return String::new() };
    let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
    image.name.as_ref().or(file).cloned().unwrap_or_default()
}
