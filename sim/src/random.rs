//! Seeded randomness that is the same on every machine.

use nalgebra::Vector3;

/// The SplitMix64 generator.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        low + (high - low) * (mix(self.0) >> 40) as f32 / (1 << 24) as f32
    }

    /// Three numbers between -1 and 1 that depend only on `seed` and `index`.
    #[inline]
    pub fn signed_at(seed: u64, index: u64) -> Vector3<f32> {
        let bits = mix((seed.rotate_left(32) ^ index).wrapping_mul(GOLDEN_RATIO));
        let signed = |shift: u32| f32::from((bits >> shift) as i16) / 32768.0;
        Vector3::new(signed(0), signed(16), signed(32))
    }
}

#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
