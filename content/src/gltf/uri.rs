//! Reads what a URI in a model names: inline data or a local file, never a network.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::Result;
use crate::files::read_bytes;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) fn read(folder: &Path, uri: &str) -> Result<Vec<u8>> {
    if let Some(path) = file_path(folder, uri)? {
        return read_bytes(&path).map_err(|error| error.to_string());
    }
    let (_, data) = uri.split_once(";base64,").ok_or("its data URI is not base64")?;
    BASE64.decode(data).map_err(|error| format!("its data URI is damaged: {error}"))
}

/// The file that a URI names, or `None` for inline data.
pub(super) fn file_path(folder: &Path, uri: &str) -> Result<Option<PathBuf>> {
    if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
        return Ok(None);
    }
    let local = uri.strip_prefix("file://").filter(|path| path.starts_with('/')).unwrap_or(uri);
    // Exporters on Windows write backslashes.
    let path = percent_decode_str(local).decode_utf8_lossy().replace('\\', "/");
    if path.contains("://") || path.starts_with("//") {
        return Err(format!("{uri} is on a network; save it beside the model"));
    }
    Ok(Some(folder.join(path)))
}
