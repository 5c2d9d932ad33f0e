//! A lattice holds only whole numbers of small steps, so that it packs tightly and unpacks exactly.

use nalgebra::Vector3;

use crate::four::Four;

/// The number of steps in one unit. To [`round`](Self::round) by, it must be a power of two.
#[derive(Clone, Copy)]
pub(crate) struct Precision(pub f32);

/// Of dents: about a millimetre.
pub(crate) const OFFSETS: Precision = Precision(1024.0);
/// Of a scratch's cover and direction.
pub(crate) const SHARES: Precision = Precision(128.0);

impl Precision {
    /// The nearest whole steps.
    #[inline]
    pub fn round<const N: usize>(self, mut values: [f32; N]) -> [f32; N] {
        values.iter_mut().for_each(|value| *value = *value + self.bias() - self.bias());
        values
    }

    #[inline(always)]
    pub fn round_four(self, four: Four) -> Four {
        let bias = Four::splat(Vector3::repeat(self.bias()));
        four + bias - bias
    }

    /// A float this large has no bits left for less than a step. Unlike `round`, adding it needs
    /// no library call, and it never gives -0.
    #[inline(always)]
    fn bias(self) -> f32 {
        1.5 * (1 << 23) as f32 / self.0
    }
}
