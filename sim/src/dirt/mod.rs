//! Dust, mud, snow and wet, node for node with the lattice so that they stay on a dented panel.

mod channel;
mod layers;
mod spray;

use std::collections::BTreeMap;

use nalgebra::{Isometry3, Point3};
use serde::{Deserialize, Serialize};
use wide::f32x4;

pub use channel::{Channel, DirtSettings, LayerOrder};
pub use layers::{Coat, Layers};
pub use spray::Spray;
pub(crate) use spray::Sprays;

use crate::damage::{Locator, Node};
use crate::{Error, Grid, Nodes};

/// What a second under water does to dust, mud, snow and wet.
const SOAKING: [f32; 4] = [-3.0, -0.5, -1.5, 8.0];
/// The waterline is this soft, in metres.
const WATERLINE: f32 = 0.1;

/// How one tyre is rolling.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tread {
    /// The speed of its tread, in m/s. It is negative in reverse.
    pub speed: f32,
    /// The [rates](crumple_content::fx::SurfaceRow::rates) of the ground under it.
    pub rates: [f32; 4],
}

/// A ball in the undamaged body's space. What is done there fades out over its outer half.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// Its middle.
    pub center: Point3<f32>,
    /// In metres. It acts as if it were at least as wide as a cell of the lattice.
    pub radius: f32,
}

/// Something that a user does to a body's dirt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DirtChange {
    /// Sets one channel everywhere, to an amount from 0 to 1.
    Fill(Channel, f32),
    /// Adds an amount from -1 to 1 to one channel, within reach or everywhere.
    Add(Channel, f32, Option<Reach>),
    /// Clears every channel, within reach or everywhere.
    Wash(Option<Reach>),
}

/// What the last dirt-changed event said.
#[derive(Clone, Debug, Default)]
struct Reported {
    time: Option<f64>,
    sides: [[f32; 4]; 6],
    /// Of the cover that was last compared with it.
    version: u64,
}

/// The dirt on one body. It is a look alone: it never feeds into physics or the state hash.
#[derive(Clone, Debug)]
pub struct Dirt {
    grid: Grid,
    body: Layers,
    /// What each part that came off took with it, on its own grid.
    shed: BTreeMap<usize, (Grid, Layers)>,
    /// Each wheel's middle, and its dirt.
    wheels: Vec<(Point3<f32>, Coat)>,
    reported: Reported,
}

impl Dirt {
    /// A clean body with no wheels.
    pub fn new(grid: Grid) -> Self {
        let (body, shed, wheels, reported) = Default::default();
        Self { grid, body, shed, wheels, reported }
    }

    /// A clean body, with the grid and the wheels of a spray.
    pub fn for_spray(spray: &Spray) -> Self {
        let wheels = spray.hubs().map(|hub| (hub, Coat::default())).collect();
        Self { wheels, ..Self::new(spray.grid()) }
    }

    /// Each node's cover, 0 to 65535, in the order of [`Channel::ALL`].
    pub fn nodes(&self) -> &Nodes<[u16; 4]> {
        &self.body.cover
    }

    /// The dirt of the body, or of one of its rig's parts, which has its own, on the grid of its
    /// own damage, once it has come off.
    pub fn layers(&self, part: Option<usize>) -> &Layers {
        part.and_then(|part| self.shed.get(&part)).map_or(&self.body, |(_, layers)| layers)
    }

    /// The dirt of each wheel.
    pub fn wheels(&self) -> impl Iterator<Item = Coat> {
        self.wheels.iter().map(|(_, coat)| *coat)
    }

    /// Whether there is nothing to draw.
    pub fn is_clean(&self) -> bool {
        let mut panels = self.shed.values().map(|(_, layers)| layers).chain([&self.body]);
        panels.all(|it| it.cover.values().is_none()) && self.wheels().all(|it| it.is_clean())
    }

    /// Each channel's cover at a point of the undamaged body.
    pub fn cover_at(&self, point: Point3<f32>) -> [f32; 4] {
        let Some(nodes) = self.nodes().values() else { return [0.0; 4] };
        Locator::new(&self.grid).sample(point, |node| nodes[node].numbers().into()).to_array()
    }

    /// The mean cover of one channel, to five places.
    pub fn mean(&self, channel: Channel) -> f32 {
        let nodes = self.nodes().values().unwrap_or_default().iter();
        let sum = nodes.fold(0.0, |sum, node| sum + f64::from(node.numbers()[channel as usize]));
        ((sum / self.grid.node_count() as f64 * 5e4).round() / 5e4) as f32
    }

    /// The mean cover of the body's right, left, bottom, top, rear and front.
    pub fn side_means(&self) -> [[f32; 4]; 6] {
        self.body.side_means(&self.grid)
    }

    /// Makes a change, or refuses it.
    pub fn change(&mut self, change: DirtChange) -> Result<(), Error> {
        match change {
            DirtChange::Fill(channel, amount) => self.fill(channel, amount),
            DirtChange::Add(channel, amount, reach) => {
                let gain = only(channel, checked_amount(amount, -1.0)?);
                self.alter_within(reach, |share, coat| coat.shift(gain * share, f32x4::ZERO))
            }
            DirtChange::Wash(reach) => self.alter_within(reach, |share, coat| {
                coat.cover = coat.cover.map(|cover| cover * (1.0 - share));
            }),
        }
    }

    /// Covers the whole body evenly with `amount` of one channel, from 0 to 1.
    pub fn fill(&mut self, channel: Channel, amount: f32) -> Result<(), Error> {
        let gain = only(channel, checked_amount(amount, 0.0)?);
        self.alter_within(None, |_, coat| {
            coat.cover[channel as usize] = 0.0;
            coat.shift(gain, f32x4::ZERO);
        })
    }

    /// Clears every channel.
    pub fn wash(&mut self) {
        self.body.clear();
        self.shed.values_mut().for_each(|(_, part)| part.clear());
        self.wheels.iter_mut().for_each(|(_, coat)| *coat = Coat::default());
    }

    /// Sets the cover of every node and wheel from its place on the undamaged body.
    pub fn paint(&mut self, cover: impl Fn(Point3<f32>) -> [f32; 4]) {
        self.alter(|place, coat| {
            coat.cover =
                cover(place).map(|amount| if amount > 0.0 { amount.min(1.0) } else { 0.0 });
        });
    }

    /// Rinses and wets, for some seconds, what lies below a height in the world.
    pub fn soak(&mut self, world_from_body: &Isometry3<f32>, waterline: f32, seconds: f32) {
        let up = world_from_body.inverse_transform_vector(&nalgebra::Vector3::y());
        let level = waterline - world_from_body.translation.y;
        let lowest = up.dot(&self.grid.bounds.center().coords)
            - up.abs().dot(&self.grid.bounds.size()) / 2.0;
        if level > lowest && seconds > 0.0 && seconds.is_finite() {
            let change = f32x4::from_array(SOAKING) * seconds;
            self.alter(|place, coat| {
                let share = (0.5 + (level - up.dot(&place.coords)) / WATERLINE).min(1.0);
                if share > 0.0 {
                    coat.shift(change * share, f32x4::ZERO);
                }
            });
        }
    }

    /// Gathers what the tyres throw and clears at each channel's rate, for some seconds. `tyres`
    /// and `spray` are those of the wheels that this was made for.
    pub fn advance(
        &mut self,
        seconds: f32,
        tyres: &[Tread],
        spray: &Spray,
        settings: &DirtSettings,
    ) {
        let loss = f32x4::from_array(settings.clear_rates()) * seconds;
        let mut gains = Vec::new();
        for (index, ((_, coat), tyre)) in self.wheels.iter_mut().zip(tyres).enumerate() {
            let gain = f32x4::from_array(tyre.rates) * (settings.speed_scale(tyre.speed) * seconds);
            coat.shift(gain, loss);
            if gain != f32x4::ZERO {
                gains.resize(self.grid.node_count(), f32x4::ZERO);
                for (total, exposure) in
                    gains.iter_mut().zip(spray.exposure(index, tyre.speed < 0.0))
                {
                    *total += *exposure * gain;
                }
            }
        }
        self.shed.values_mut().for_each(|(grid, part)| part.fade(grid, loss));
        if gains.is_empty() {
            return self.body.fade(&self.grid, loss);
        }
        if settings.order == LayerOrder::MostRecentOnTop {
            self.body.rank(&self.grid, &gains);
        }
        self.body.gather(&self.grid, &gains, loss);
    }

    /// Whether a dirt-changed event is due at this time. If so, it counts as sent.
    pub fn take_report(&mut self, time: f64, settings: &DirtSettings) -> bool {
        let is_paused =
            self.reported.time.is_some_and(|last| time - last < f64::from(settings.event_pause));
        let version = self.nodes().version();
        if is_paused || std::mem::replace(&mut self.reported.version, version) == version {
            return false;
        }
        let sides = self.side_means();
        let pairs = sides.as_flattened().iter().zip(self.reported.sides.as_flattened());
        let moved = pairs.map(|(now, then)| (now - then).abs()).fold(0.0, f32::max);
        let is_due = moved > 0.0 && moved >= settings.event_threshold;
        if is_due {
            self.reported = Reported { time: Some(time), sides, version };
        }
        is_due
    }

    /// Gives each part that has a grid of its own, being off the body, dirt that gathers no more.
    pub(crate) fn follow_parts(&mut self, grids: impl Iterator<Item = Option<Grid>>) {
        for (part, grid) in grids.enumerate() {
            let kept = self.shed.remove(&part).filter(|(old, _)| Some(*old) == grid);
            let cropped = || grid.map(|grid| (grid, self.body.cropped(&self.grid, &grid)));
            let shed = kept.or_else(cropped);
            self.shed.extend(shed.map(|shed| (part, shed)));
        }
    }

    /// Sets what [`layers`](Self::layers) gives.
    pub(crate) fn set_layers(&mut self, part: Option<(usize, Grid)>, layers: Layers) {
        match part {
            Some((part, grid)) => _ = self.shed.insert(part, (grid, layers)),
            None => self.body = layers,
        }
    }

    pub(crate) fn set_wheels(&mut self, coats: impl Iterator<Item = Coat>) {
        self.wheels.iter_mut().zip(coats).for_each(|((_, coat), new)| *coat = new);
    }

    /// Replaces `old`, and keeps its cover if it `fits` this grid.
    pub(crate) fn succeed(&mut self, old: &Self, fits: bool) {
        self.body.cover.succeed(&old.body.cover, fits);
        self.body.ranks.succeed(&old.body.ranks, fits);
        self.set_wheels(old.wheels());
    }

    fn alter(&mut self, change: impl Fn(Point3<f32>, &mut Coat)) {
        self.body.alter(&self.grid, &change);
        self.wheels.iter_mut().for_each(|(hub, coat)| change(*hub, coat));
    }

    /// `change` is given the share of it that a place gets. Parts that came off are out of any reach.
    fn alter_within(
        &mut self,
        reach: Option<Reach>,
        change: impl Fn(f32, &mut Coat),
    ) -> Result<(), Error> {
        let Some(Reach { center, radius }) = reach else {
            self.shed
                .values_mut()
                .for_each(|(grid, part)| part.alter(grid, |_, coat| change(1.0, coat)));
            self.alter(|_, coat| change(1.0, coat));
            return Ok(());
        };
        if !(center.coords.norm().is_finite() && radius.is_finite() && radius > 0.0) {
            return Err(Error::Reach);
        }
        let radius = radius.max(self.grid.cell().max());
        self.alter(|place, coat| {
            change((2.0 - 2.0 * (place - center).norm() / radius).clamp(0.0, 1.0), coat)
        });
        Ok(())
    }
}

fn checked_amount(amount: f32, low: f32) -> Result<f32, Error> {
    let error = Error::Range { what: "an amount of dirt", low, value: amount };
    (low..=1.0).contains(&amount).then_some(amount).ok_or(error)
}

fn only(channel: Channel, amount: f32) -> f32x4 {
    f32x4::from_array(Channel::ALL.map(|it| if it == channel { amount } else { 0.0 }))
}
