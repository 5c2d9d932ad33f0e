//! Reads accessors of any layout as plain numbers.

use std::ops::Range;

use super::buffers::Source;
use super::schema::{Accessor, Sparse, SparseData};
use super::{Context, Result, item};

/// The most elements in one accessor.
pub(super) const MAX_ELEMENTS: usize = 1 << 26;
/// Larger numbers, like NaN, would poison bounds and transforms.
const MAX_MAGNITUDE: f32 = 1e12;

impl Source<'_> {
    pub(super) fn element_count(&self, accessor: usize) -> Result<usize> {
        match item(&self.document.accessors, accessor, "accessor")?.count {
            count @ 0..=MAX_ELEMENTS => Ok(count),
            count => Err(format!(
                "accessor {accessor} has {count} elements, over the limit of {MAX_ELEMENTS}"
            )),
        }
    }

    /// Every element. Components that the accessor lacks are 1, which is right for alpha.
    pub(super) fn floats<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>> {
        self.floats_in(accessor, 0..self.element_count(accessor)?)
    }

    pub(super) fn floats_in<const N: usize>(
        &self,
        accessor: usize,
        range: Range<usize>,
    ) -> Result<Vec<[f32; N]>> {
        let read = |layout: Layout, bytes: &[u8]| {
            let mut element = [1.0; N];
            for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(layout.scalar.size())) {
                *value = layout.scalar.float(bytes, layout.is_normalized);
            }
            element
        };
        let elements = self.elements(accessor, range, read)?;
        check_numbers(elements.as_flattened()).within("accessor", accessor)?;
        Ok(elements)
    }

    pub(super) fn indices(&self, accessor: usize) -> Result<Vec<u32>> {
        let range = 0..self.element_count(accessor)?;
        self.elements(accessor, range, |layout, bytes| layout.scalar.index(bytes))
    }

    fn elements<T>(
        &self,
        index: usize,
        range: Range<usize>,
        read: impl Fn(Layout, &[u8]) -> T,
    ) -> Result<Vec<T>> {
        let count = self.element_count(index)?;
        if range.end > count {
            return Err(format!("accessor {index} has {count} elements, but needs {}", range.end));
        }
        self.budget.spend(range.len(), size_of::<T>())?;
        let accessor = &self.document.accessors[index];
        let read_all = || {
            let layout = Layout::of(accessor)?;
            let read = |bytes: &[u8]| read(layout, bytes);
            let mut elements: Vec<T> = match accessor.buffer_view {
                Some(view) => {
                    let rows = self.rows(view, accessor.byte_offset, count, layout.size)?;
                    rows.skip(range.start).take(range.len()).map(read).collect()
                }
                None => range.clone().map(|_| read(&[0; 64][..layout.size])).collect(),
            };
            if let Some(sparse) = &accessor.sparse {
                for (at, bytes) in self.substitutions(sparse, layout, count)? {
                    if range.contains(&at) {
                        elements[at - range.start] = read(bytes);
                    }
                }
            }
            Ok(elements)
        };
        read_all().within("accessor", index)
    }

    /// The bytes of each of `count` elements of `size` bytes.
    fn rows(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = self.view(view)?;
        let stride = self.document.buffer_views[view].byte_stride.max(size);
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let bytes = bytes
            .get(offset..offset.saturating_add(length))
            .ok_or_else(|| format!("it runs past the end of buffer view {view}"))?;
        Ok(bytes.windows(size).step_by(stride))
    }

    fn substitutions(
        &self,
        sparse: &Sparse,
        layout: Layout,
        count: usize,
    ) -> Result<Vec<(usize, &[u8])>> {
        self.budget.spend(sparse.count, size_of::<(usize, &[u8])>())?;
        let rows = |data: &SparseData, size| {
            self.rows(data.buffer_view, data.byte_offset, sparse.count, size)
        };
        let scalar = Scalar::of(sparse.indices.component_type)?;
        let places = rows(&sparse.indices, scalar.size())?.map(|row| scalar.index(row) as usize);
        let checked = |(at, bytes)| match at < count {
            true => Ok((at, bytes)),
            false => Err(format!("sparse index {at} is past its {count} elements")),
        };
        places.zip(rows(&sparse.values, layout.size)?).map(checked).collect()
    }
}

pub(super) fn check_numbers(numbers: &[f32]) -> Result<()> {
    match numbers.iter().find(|number| !(-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(*number)) {
        Some(number) => Err(format!("it holds the unusable number {number:e}")),
        None => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Layout {
    scalar: Scalar,
    is_normalized: bool,
    /// Bytes in one element.
    size: usize,
}

impl Layout {
    fn of(accessor: &Accessor) -> Result<Self> {
        let scalar = Scalar::of(accessor.component_type)?;
        let components = match accessor.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(format!("its type {other:?} cannot be read")),
        };
        Ok(Self { scalar, is_normalized: accessor.normalized, size: components * scalar.size() })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Scalar {
    pub(super) fn of(component_type: u32) -> Result<Self> {
        Ok(match component_type {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(format!("its component type {other} is not glTF's")),
        })
    }

    /// Maps an integer's range to -1 to 1, or 0 to 1.
    pub(super) fn normalize(self, value: f32) -> f32 {
        match self {
            Self::I8 => (value / 127.0).max(-1.0),
            Self::U8 => value / 255.0,
            Self::I16 => (value / 32767.0).max(-1.0),
            Self::U16 => value / 65535.0,
            Self::U32 | Self::F32 => value,
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn index(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bytes: &[u8], is_normalized: bool) -> f32 {
        let bits = self.index(bytes);
        let value = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => f32::from(bits as i8),
            Self::I16 => f32::from(bits as i16),
            Self::U8 | Self::U16 | Self::U32 => bits as f32,
        };
        if is_normalized { self.normalize(value) } else { value }
    }
}
