//! Finds the JSON and the binary chunk in a `.gltf` or `.glb` file.

use super::Result;
use super::schema::Document;

const HEADER_BYTES: usize = 12;

/// The document, and the binary chunk if there is one.
pub(super) fn parse(file: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if file.starts_with(b"glTF") { split_glb(file)? } else { (file, None) };
    let text = encoding_rs::UTF_8.decode(json).0;
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let text = text.trim_end_matches('\0');
    if text.starts_with("version https://git-lfs") {
        return Err("is a Git LFS pointer, not the model: run `git lfs pull`".into());
    }
    if !text.trim_start().starts_with('{') {
        return Err("is not a glTF model (.gltf or .glb)".into());
    }
    let document: Document =
        serde_json::from_str(text).map_err(|error| format!("has damaged JSON: {error}"))?;
    match document.asset.version.as_str() {
        version if version.split('.').next() == Some("2") => Ok((document, binary)),
        "" => Err("is not a glTF model: it has no asset.version".into()),
        version => Err(format!("is glTF {version}; only glTF 2 can be read")),
    }
}

fn split_glb(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (version, length) = (word(file, 4)?, word(file, 8)?);
    if version != 2 {
        return Err(format!("is binary glTF {version}; only glTF 2 can be read"));
    }
    if length > file.len() {
        return Err(format!("is cut short: it has {} of its {length} bytes", file.len()));
    }
    let (mut json, mut binary) = (None, None);
    let mut rest = file.get(HEADER_BYTES..length).unwrap_or_default();
    while rest.len() >= 8 {
        let (chunk, after) = rest[8..]
            .split_at_checked(word(rest, 0)?)
            .ok_or("is cut short: a chunk runs past its end")?;
        match &rest[4..8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("has no JSON chunk")?, binary))
}

fn word(bytes: &[u8], offset: usize) -> Result<usize> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or("is cut short")?;
    Ok(u32::from_le_bytes(*word) as usize)
}
