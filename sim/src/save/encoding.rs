//! Values as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::FileError;
use crate::damage::Precision;
use crate::{Grid, Nodes};

/// No node holds a value beyond this.
const MAX_NODE_VALUE: f32 = 256.0;

/// MessagePack with the names of fields, so that a later release can add more.
pub fn portable(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data encodes")
}

pub fn from_portable<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FileError> {
    rmp_serde::from_slice(bytes).map_err(FileError::damaged)
}

/// Smaller and faster, but only for a reader of the same release.
pub fn compact(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data encodes")
}

pub fn from_compact<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FileError> {
    postcard::from_bytes(bytes).map_err(FileError::damaged)
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, 2)
}

pub fn inflate(bytes: &[u8], limit: usize) -> Result<Vec<u8>, FileError> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, limit).map_err(FileError::damaged)
}

/// One component of every node, then the next, each as its change in whole steps from the one
/// before. They are postcard's list of zigzag varints. Nodes that hold nothing give no bytes.
pub fn pack<const N: usize>(nodes: &Nodes<[f32; N]>, precision: Precision) -> ByteBuf
where
    [f32; N]: Default,
{
    let Some(values) = nodes.values() else { return ByteBuf::new() };
    let (mut changes, mut last) = (Vec::with_capacity(N * values.len()), 0);
    for component in 0..N {
        changes.extend(values.iter().map(|value| {
            let steps = value[component] * precision.0;
            let steps = (steps + 0.5_f32.copysign(steps)) as i32;
            steps.wrapping_sub(std::mem::replace(&mut last, steps))
        }));
    }
    compact(&changes).into()
}

pub fn unpack<const N: usize>(
    bytes: &[u8],
    grid: &Grid,
    precision: Precision,
) -> Result<Nodes<[f32; N]>, FileError>
where
    [f32; N]: Default,
{
    let mut nodes = Nodes::<[f32; N]>::default();
    if bytes.is_empty() {
        return Ok(nodes);
    }
    let changes: Vec<i32> = from_compact(bytes)?;
    if changes.len() != N * grid.node_count() {
        return Err(FileError::damaged("a lattice has the wrong number of nodes"));
    }
    let (values, mut steps) = (nodes.edit(grid), 0_i32);
    for (component, changes) in changes.chunks(grid.node_count()).enumerate() {
        for (value, &change) in values.iter_mut().zip(changes) {
            steps = steps.wrapping_add(change);
            value[component] = (steps as f32 / precision.0).clamp(-MAX_NODE_VALUE, MAX_NODE_VALUE);
        }
    }
    Ok(nodes)
}
