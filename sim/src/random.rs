//! Seeded randomness that is the same on every machine.

use nalgebra::Vector3;

use crate::four::Four;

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

/// How many values a [`Grain`] has. It is prime, so that it never lines up with a lattice.
const GRAINS: usize = 1021;

static GRAIN: [f32; GRAINS + 3] = {
    let (mut values, mut index) = ([0.0; GRAINS + 3], 0);
    while index < values.len() {
        values[index] =
            mix(((index % GRAINS) as u64 + 1).wrapping_mul(GOLDEN_RATIO)) as i16 as f32 / 32768.0;
        index += 1;
    }
    values
};

/// Three numbers between -1 and 1 for each index, which depend only on that and on a seed.
pub(crate) struct Grain([usize; 3]);

impl Grain {
    pub fn new(seed: u64) -> Self {
        Self([0, 16, 32].map(|shift| usize::from((mix(seed) >> shift) as u16)))
    }

    /// Those of four indices in a row.
    #[inline(always)]
    pub fn at(&self, first: usize) -> Four {
        let row = |start: usize| {
            let at = (start + first) % GRAINS;
            [GRAIN[at], GRAIN[at + 1], GRAIN[at + 2], GRAIN[at + 3]].into()
        };
        Four { x: row(self.0[0]), y: row(self.0[1]), z: row(self.0[2]) }
    }
}

#[inline]
const fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
