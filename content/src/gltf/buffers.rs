//! The bytes of a model's buffer views.

use std::borrow::Cow;
use std::path::Path;

use rayon::prelude::*;

use super::budget::Budget;
use super::schema::{Buffer, BufferView, Document};
use super::{Context, Result, item, meshopt_codec, uri};

/// A document with its buffers read and decompressed.
pub(super) struct Source<'a> {
    pub(super) document: &'a Document,
    /// What URIs are relative to.
    pub(super) folder: &'a Path,
    pub(super) budget: Budget,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view, its bytes if it was compressed.
    decompressed: Vec<Option<Vec<u8>>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        folder: &'a Path,
    ) -> Result<Self> {
        let budget = Budget::default();
        let read = |(index, buffer): (usize, &Buffer)| match &buffer.uri {
            _ if buffer.extensions.meshopt.fallback => Ok(Cow::default()),
            Some(uri) => {
                let bytes = uri::read(folder, uri).within("buffer", index)?;
                budget.spend(bytes.len(), 1)?;
                Ok(Cow::Owned(bytes))
            }
            None => Ok(Cow::Borrowed(binary_chunk.filter(|_| index == 0).unwrap_or_default())),
        };
        let buffers = document.buffers.iter().enumerate().map(read).collect::<Result<_>>()?;
        let mut source = Self { document, folder, budget, buffers, decompressed: Vec::new() };
        let views = document.buffer_views.par_iter().enumerate();
        source.decompressed = views
            .map(|(index, view)| source.decompress(view).within("buffer view", index))
            .collect::<Result<_>>()?;
        Ok(source)
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        match &self.decompressed[index] {
            Some(bytes) => Ok(bytes),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn slice(&self, index: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let buffer = item(&self.buffers, index, "buffer")?;
        buffer.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = buffer.len();
            format!("buffer {index} is cut short: {length} bytes at {offset} are past its {size}")
        })
    }

    fn decompress(&self, view: &BufferView) -> Result<Option<Vec<u8>>> {
        let Some(stream) = &view.extensions.meshopt else { return Ok(None) };
        self.budget.spend(stream.count, stream.byte_stride)?;
        let encoded = self.slice(stream.buffer, stream.byte_offset, stream.byte_length)?;
        meshopt_codec::decode(stream, encoded).map(Some)
    }
}
