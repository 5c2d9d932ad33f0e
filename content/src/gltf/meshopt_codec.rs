//! Decodes `EXT_meshopt_compression`. The `meshopt` crate has no safe way to reach the filters or
//! the index sequence codec, so those follow the extension's text here.

use nalgebra::Vector3;

use super::Result;
use super::schema::Meshopt;

pub(super) fn decode(stream: &Meshopt, encoded: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (stream.count, stream.byte_stride);
    let narrow = |indices: Vec<u32>| {
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
    };
    let decoded = match (stream.mode.as_str(), stride) {
        ("ATTRIBUTES", _) => decode_attributes(encoded, count, stride),
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => {
            meshopt::decode_index_buffer(encoded, count).ok().map(narrow)
        }
        ("INDICES", 2 | 4) => decode_sequence(encoded, count).map(narrow),
        _ => None,
    };
    let mut bytes = decoded.ok_or("its meshopt data is damaged")?;
    match (stream.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter(&mut bytes, |value| octahedral(value, i8::MAX, |v| v as i8)),
        ("OCTAHEDRAL", 8) => filter(&mut bytes, |value| octahedral(value, i16::MAX, |v| v as i16)),
        ("QUATERNION", 8) => filter(&mut bytes, quaternion),
        ("EXPONENTIAL", _) => filter(&mut bytes, exponential),
        (name, _) => return Err(format!("there is no meshopt filter {name} of stride {stride}")),
    }
    Ok(bytes)
}

#[derive(Clone)]
#[repr(transparent)]
struct Element<const STRIDE: usize>([u8; STRIDE]);

impl<const STRIDE: usize> Default for Element<STRIDE> {
    fn default() -> Self {
        Self([0; STRIDE])
    }
}

fn decode_attributes(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    fn decode_as<const STRIDE: usize>(encoded: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<STRIDE>>(encoded, count).ok()?;
        Some(elements.into_iter().flat_map(|element| element.0).collect())
    }
    // The crate takes the stride from a type.
    macro_rules! by_stride {
        ($($stride:literal)*) => {
            match stride {
                $($stride => decode_as::<$stride>(encoded, count),)*
                _ => None,
            }
        };
    }
    by_stride!(4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96)
}

/// Each index is a variable-length, zigzag-coded step from one of two running values.
fn decode_sequence(encoded: &[u8], count: usize) -> Option<Vec<u32>> {
    let (_, rest) = encoded.split_first().filter(|(header, _)| **header & 0xfe == 0xd0)?;
    let mut bytes = rest.iter();
    let mut baselines = [0_u32; 2];
    let next_index = |_| {
        let mut code = 0;
        for shift in (0..32).step_by(7) {
            let byte = bytes.next()?;
            code |= u32::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                break;
            }
        }
        let step = if code & 2 == 0 { code >> 2 } else { !(code >> 2) };
        let baseline = &mut baselines[code as usize & 1];
        *baseline = baseline.wrapping_add(step);
        Some(*baseline)
    };
    (0..count).map(next_index).collect()
}

fn filter<T: bytemuck::Pod>(bytes: &mut [u8], decode: impl Fn(T) -> T) {
    for element in bytes.chunks_exact_mut(size_of::<T>()) {
        let decoded = decode(bytemuck::pod_read_unaligned(element));
        element.copy_from_slice(bytemuck::bytes_of(&decoded));
    }
}

fn octahedral<T: Copy + Into<f32>>([u, v, one, w]: [T; 4], max: T, narrow: fn(f32) -> T) -> [T; 4] {
    let [u, v, one]: [f32; 3] = [u, v, one].map(Into::into);
    let z = one - u.abs() - v.abs();
    let [x, y] = [u, v].map(|value| value - (-z).max(0.0).copysign(value));
    let unit: [f32; 3] = Vector3::new(x, y, z).normalize().into();
    let [x, y, z] = unit.map(|value| narrow((value * max.into()).round()));
    [x, y, z, w]
}

/// The largest component is left out, and the last value says which it was and gives the scale.
fn quaternion([a, b, c, last]: [i16; 4]) -> [i16; 4] {
    let scale = std::f32::consts::FRAC_1_SQRT_2 / f32::from(last | 3);
    let [a, b, c] = [a, b, c].map(|value| f32::from(value) * scale);
    let mut components = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    components.rotate_right((last & 3) as usize);
    components.map(|value| (value * f32::from(i16::MAX)).round() as i16)
}

/// An 8-bit exponent over a 24-bit mantissa.
fn exponential(value: i32) -> i32 {
    (((value << 8) >> 8) as f32 * 2_f32.powi(value >> 24)).to_bits().cast_signed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_steps_from_two_baselines() {
        // +5 on the first, +100 on the second (two bytes), then -2 on the first.
        let encoded = [0xd1, 5 << 2, 0x91, 0x03, (1 << 2) | 2, 0, 0, 0, 0];
        assert_eq!(decode_sequence(&encoded, 3), Some(vec![5, 100, 3]));
        assert_eq!(decode_sequence(&encoded[..3], 3), None);
    }

    #[test]
    fn filters_restore_their_values() {
        assert_eq!(octahedral([127_i8, -127, 127, 9], i8::MAX, |v| v as i8), [0, 0, -127, 9]);
        assert_eq!(octahedral([100_i8, 100, 127, 0], i8::MAX, |v| v as i8), [42, 42, -113, 0]);
        assert_eq!(quaternion([0, 0, 0, 2047]), [0, 0, 0, i16::MAX]);
        assert_eq!(f32::from_bits(exponential((-2 << 24) | 0x00ff_fffd).cast_unsigned()), -0.75);
    }
}
