//! The cover of the four channels, and the order in which they were laid.

use bytemuck::cast;
use nalgebra::Point3;
use wide::{f32x4, f32x8, i16x8, i32x8};

use crate::damage::Node;
use crate::{Grid, Nodes};

/// The dirt at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coat {
    /// Each channel's cover, 0 to 1, in the order of [`Channel::ALL`](crate::Channel::ALL).
    pub cover: [f32; 4],
    /// How recently each gained dirt: 1 for the latest, and a third less for each that has since.
    pub ranks: [f32; 4],
}

impl Coat {
    /// Whether there is no dirt.
    pub fn is_clean(&self) -> bool {
        self.cover == [0.0; 4]
    }

    /// Adds `gain`, which may be negative, and takes away `loss`.
    pub(super) fn shift(&mut self, gain: f32x4, loss: f32x4) {
        let cover = f32x4::from_array(self.cover) + (gain - loss);
        self.cover = cover.fast_max(f32x4::ZERO).fast_min(f32x4::ONE).to_array();
        self.ranks = raised(self.ranks, gain);
    }
}

/// Moves the channels that gained to the top, the greatest gain highest.
fn raised(ranks: [f32; 4], gain: f32x4) -> [f32; 4] {
    let gain = gain.to_array();
    let keys: [f32; 4] =
        std::array::from_fn(|it| if gain[it] > 0.0 { 2.0 + gain[it] } else { ranks[it] });
    let above = |own: f32| keys.iter().filter(|&&other| other > own).count() as f32;
    keys.map(|own| if own > 0.0 { (3.0 - above(own)) / 3.0 } else { 0.0 })
}

/// The cover of each channel.
impl Node<4> for [u16; 4] {
    #[inline]
    fn of(cover: [f32; 4]) -> Self {
        let shares = f32x4::from_array(cover).max(f32x4::ZERO).fast_min(f32x4::ONE);
        let [a, b, c, d] = (shares * 65535.0 + 0.5).fast_trunc_int().to_array();
        [a as u16, b as u16, c as u16, d as u16]
    }

    #[inline]
    fn numbers(self) -> [f32; 4] {
        let [a, b, c, d] = self;
        (f32x4::from_array([a.into(), b.into(), c.into(), d.into()]) * (1.0 / 65535.0)).to_array()
    }
}

/// The rank of each channel.
impl Node<4> for u8 {
    #[inline]
    fn of(ranks: [f32; 4]) -> Self {
        ranks.iter().rfold(0, |bits, rank| bits << 2 | ((rank * 3.0 + 0.5) as u8).min(3))
    }

    #[inline]
    fn numbers(self) -> [f32; 4] {
        [0, 2, 4, 6].map(|shift| f32::from(self >> shift & 3) / 3.0)
    }
}

/// Adds a change to the cover of each node.
#[inline(always)]
fn shift_nodes(nodes: &mut [[u16; 4]], change: impl Fn(usize) -> f32x4) {
    let last = nodes.len().saturating_sub(1);
    let (pairs, odd) = nodes.as_chunks_mut::<2>();
    for (index, pair) in pairs.iter_mut().enumerate() {
        let change: f32x8 = cast([change(2 * index), change(2 * index + 1)]);
        let steps = (change.fast_min(f32x8::ONE).fast_max(-f32x8::ONE) * 65535.0).fast_round_int();
        // SSE2 saturates only to signed numbers, so they are taken about the middle of their range.
        let centred = i32x8::from_u16x8(cast(*pair)) + steps + i32x8::splat(i16::MIN.into());
        *pair = cast(i16x8::from_i32x8_saturate(centred) ^ i16x8::splat(i16::MIN));
    }
    if let [node] = odd {
        *node = Node::of((f32x4::from_array(node.numbers()) + change(last)).to_array());
    }
}

/// A [`Coat`] for each node of a lattice.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// Each node's [`Coat::cover`], from 0 to 65535.
    pub cover: Nodes<[u16; 4]>,
    /// Each node's [`Coat::ranks`], in two bits each, from the lowest.
    pub ranks: Nodes<u8>,
}

impl Layers {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.cover.bytes() + self.ranks.bytes()
    }

    /// Those of a part of the grid `whole`.
    pub(super) fn cropped(&self, whole: &Grid, part: &Grid) -> Self {
        Self { cover: self.cover.cropped(whole, part), ranks: self.ranks.cropped(whole, part) }
    }

    /// Lets `change` alter each node, given its place on the undamaged body.
    pub(super) fn alter(&mut self, grid: &Grid, change: impl Fn(Point3<f32>, &mut Coat)) {
        let (cover, ranks) = (self.cover.edit(grid), self.ranks.edit(grid));
        grid.for_each_node(|node, _, place| {
            let mut coat = Coat { cover: cover[node].numbers(), ranks: ranks[node].numbers() };
            change(place, &mut coat);
            (cover[node], ranks[node]) = (Node::of(coat.cover), Node::of(coat.ranks));
        });
        self.free_if_clean();
    }

    /// Adds a gain to each node, and takes `loss` from all.
    pub(super) fn gather(&mut self, grid: &Grid, gains: &[f32x4], loss: f32x4) {
        shift_nodes(self.cover.edit(grid), |node| gains[node] - loss);
        self.free_if_clean();
    }

    pub(super) fn rank(&mut self, grid: &Grid, gains: &[f32x4]) {
        for (ranks, gain) in self.ranks.edit(grid).iter_mut().zip(gains) {
            *ranks = Node::of(raised(ranks.numbers(), *gain));
        }
    }

    pub(super) fn fade(&mut self, grid: &Grid, loss: f32x4) {
        if self.cover.values().is_some() && loss != f32x4::ZERO {
            shift_nodes(self.cover.edit(grid), |_| -loss);
            self.free_if_clean();
        }
    }

    pub(super) fn clear(&mut self) {
        self.cover.clear();
        self.ranks.clear();
    }

    /// A clean body takes no memory, and is drawn at no cost.
    fn free_if_clean(&mut self) {
        if self.cover.values().is_some_and(|nodes| nodes.iter().all(|node| *node == [0; 4])) {
            self.clear();
        }
    }

    /// The mean cover of the right, left, bottom, top, rear and front of the lattice.
    pub(super) fn side_means(&self, grid: &Grid) -> [[f32; 4]; 6] {
        let Some(nodes) = self.cover.values() else { return Default::default() };
        let (counts, strides) = (grid.resolution.map(|count| count as usize), grid.strides());
        std::array::from_fn(|side| {
            let [axis, across, along] = [0, 1, 2].map(|turn| (side / 2 + turn) % 3);
            let first = side % 2 * (counts[axis] - 1) * strides[axis];
            let mut sum = f32x4::ZERO;
            for row in 0..counts[along] {
                for column in 0..counts[across] {
                    sum += f32x4::from_array(
                        nodes[first + row * strides[along] + column * strides[across]].numbers(),
                    );
                }
            }
            (sum / (counts[along] * counts[across]) as f32).to_array()
        })
    }
}
