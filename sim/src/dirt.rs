//! Dust, mud, snow and wet, node for node with the lattice so that they stay on a dented panel.

use std::str::FromStr;

use nalgebra::Point3;

use crate::{Error, Grid, Nodes};

/// A kind of dirt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A thin matt film.
    Dust,
    /// Splatters and streaks.
    Mud,
    /// Lies on what faces up.
    Snow,
    /// Darker gloss, with drops.
    Wet,
}

impl Channel {
    /// Every channel, in the order that nodes store them.
    pub const ALL: [Self; 4] = [Self::Dust, Self::Mud, Self::Snow, Self::Wet];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["dust", "mud", "snow", "wet"][self as usize]
    }
}

impl FromStr for Channel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let channel = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        channel.ok_or_else(|| Error::Channel(name.to_owned()))
    }
}

/// The dirt on one body. It is a look alone: it never feeds into physics or the state hash.
#[derive(Clone, Debug)]
pub struct Dirt {
    grid: Grid,
    nodes: Nodes<[f32; 4]>,
}

impl Dirt {
    /// A clean body.
    pub fn new(grid: Grid) -> Self {
        Self { grid, nodes: Nodes::default() }
    }

    /// Each node's cover, 0 to 1, in the order of [`Channel::ALL`].
    pub fn nodes(&self) -> &Nodes<[f32; 4]> {
        &self.nodes
    }

    /// Covers the whole body evenly with `amount` of one channel, from 0 to 1.
    pub fn fill(&mut self, channel: Channel, amount: f32) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&amount) {
            return Err(Error::Range { what: "an amount of dirt", low: 0.0, value: amount });
        }
        let nodes = self.nodes.edit(&self.grid);
        nodes.iter_mut().for_each(|node| node[channel as usize] = amount);
        if nodes.iter().all(|node| *node == [0.0; 4]) {
            self.wash();
        }
        Ok(())
    }

    /// Sets every node's cover from its place on the undamaged body.
    pub fn paint(&mut self, cover: impl Fn(Point3<f32>) -> [f32; 4]) {
        let nodes = self.nodes.edit(&self.grid);
        self.grid.for_each_node(|node, _, place| {
            nodes[node] =
                cover(place).map(|amount| if amount > 0.0 { amount.min(1.0) } else { 0.0 });
        });
    }

    /// Replaces `old`, and keeps its cover if it `fits` this grid.
    pub(crate) fn succeed(&mut self, old: &Self, fits: bool) {
        self.nodes.succeed(&old.nodes, fits);
    }

    /// Clears every channel.
    pub fn wash(&mut self) {
        self.nodes.clear();
    }

    /// The mean cover of one channel.
    pub fn mean(&self, channel: Channel) -> f32 {
        let nodes = self.nodes.values().unwrap_or_default().iter();
        let sum = nodes.fold(0.0, |sum, node| sum + f64::from(node[channel as usize]));
        (sum / self.grid.node_count() as f64) as f32
    }
}
