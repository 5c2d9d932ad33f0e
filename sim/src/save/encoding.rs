//! Values as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::FileError;
use crate::damage::{Node, Precision};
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
pub fn pack<const N: usize>(nodes: &Nodes<impl Node<N>>, precision: Precision) -> ByteBuf {
    let Some(values) = nodes.values() else { return ByteBuf::new() };
    let (mut bytes, mut last) = (Vec::with_capacity(2 * N * values.len()), 0);
    push_varint(&mut bytes, (N * values.len()) as u32);
    let values: Vec<[f32; N]> = values.iter().map(|node| node.numbers()).collect();
    for component in 0..N {
        for value in &values {
            let steps = value[component] * precision.0;
            let steps = (steps + 0.5_f32.copysign(steps)) as i32;
            let change = steps.wrapping_sub(std::mem::replace(&mut last, steps));
            push_varint(&mut bytes, (change << 1 ^ change >> 31) as u32);
        }
    }
    bytes.into()
}

/// As postcard writes one, at a fraction of its cost for each number.
#[inline(always)]
fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub fn unpack<const N: usize, T: Node<N>>(
    bytes: &[u8],
    grid: &Grid,
    precision: Precision,
) -> Result<Nodes<T>, FileError> {
    let mut nodes = Nodes::default();
    if bytes.is_empty() {
        return Ok(nodes);
    }
    let changes: Vec<i32> = from_compact(bytes)?;
    if changes.len() != N * grid.node_count() {
        return Err(FileError::damaged("a lattice has the wrong number of nodes"));
    }
    let (mut values, mut steps) = (vec![[0.0; N]; grid.node_count()], 0_i32);
    for (component, changes) in changes.chunks(grid.node_count()).enumerate() {
        for (value, &change) in values.iter_mut().zip(changes) {
            steps = steps.wrapping_add(change);
            value[component] = (steps as f32 / precision.0).clamp(-MAX_NODE_VALUE, MAX_NODE_VALUE);
        }
    }
    nodes.edit(grid).iter_mut().zip(values).for_each(|(node, value)| *node = T::of(value));
    Ok(nodes)
}
