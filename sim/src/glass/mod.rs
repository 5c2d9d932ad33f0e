//! Panes that crack, craze and burst. Nothing here needs a physics engine or a clock.

mod shape;

use crumple_console::settings;
use crumple_content::rig::{GlassKind, Pane};
use nalgebra::Point3;

pub use shape::{MAX_CORNERS, PaneShape};

use crate::{Blow, Damage};

/// The most cracks in one pane. A further blow widens the nearest.
pub const MAX_CRACKS: usize = 4;
/// A blow this near to a pane, in metres, strikes it.
const REACH: f32 = 0.08;
/// A blow this near to a crack widens it, instead of starting another.
const SAME_CRACK: f32 = 0.07;
/// A pane that is strained by more than this is bent.
const BENT: f32 = 0.005;
/// The radius of a crack that only just starts, and of one that only just leaves the pane whole.
const CRACK_RADII: [f32; 2] = [0.14, 0.5];

settings! {
    /// What it takes to break glass.
    pub struct GlassSettings {
        /// The slowest blow that cracks a pane.
        "Crushform.Glass.CrackSpeed" => crack_speed: f32 = 2.0, range(0.0, 400.0), unit("m/s"), sim();
        /// The slowest blow that bursts tempered glass.
        "Crushform.Glass.BurstSpeed" => burst_speed: f32 = 7.0, range(0.0, 400.0), unit("m/s"), sim();
        /// The slowest blow that crazes the whole of a laminated pane.
        "Crushform.Glass.CrazeSpeed" => craze_speed: f32 = 12.0, range(0.0, 400.0), unit("m/s"), sim();
        /// By what share of its size a bent frame must stretch or squeeze a pane to crack it.
        "Crushform.Glass.CrackStrain" => crack_strain: f32 = 0.02, range(0.001, 10.0), sim();
        /// The strain that bursts tempered glass. Laminated glass crazes at twice this.
        "Crushform.Glass.BurstStrain" => burst_strain: f32 = 0.05, range(0.001, 10.0), sim();
        /// The effect that throws the shards of a pane whose rig names none.
        "Crushform.Glass.ShardEffect" => shard_effect: String = "glass_shards".into();
    }
}

/// A star of radial and ring cracks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crack {
    /// Its middle, on the undamaged body.
    pub point: Point3<f32>,
    /// How far it reaches, in metres.
    pub radius: f32,
}

/// What has become of one pane.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PaneState {
    /// At most [`MAX_CRACKS`].
    pub cracks: Vec<Crack>,
    /// Whether it has given way all over: laminated glass has crazed, tempered glass has burst.
    pub has_failed: bool,
    /// The most that its frame has strained it.
    pub strain: f32,
}

impl PaneState {
    /// `intact`, `bent`, `cracked`, `crazed` or `shattered`.
    pub fn name(&self, kind: GlassKind) -> &'static str {
        match kind {
            GlassKind::Laminated if self.has_failed => "crazed",
            GlassKind::Tempered if self.has_failed => "shattered",
            _ if !self.cracks.is_empty() => "cracked",
            _ if self.strain > BENT => "bent",
            _ => "intact",
        }
    }

    /// `severity` is 0 for what only just cracks the pane, and 1 for what makes it fail.
    fn crack(&mut self, point: Point3<f32>, severity: f32) {
        let radius = CRACK_RADII[0] + (CRACK_RADII[1] - CRACK_RADII[0]) * severity.clamp(0.0, 1.0);
        let is_full = self.cracks.len() == MAX_CRACKS;
        let distance = |crack: &Crack| (crack.point - point).norm();
        match self.cracks.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(near) if is_full || distance(near) < SAME_CRACK => {
                near.radius = libm::hypotf(near.radius, radius).min(2.0 * CRACK_RADII[1]);
                self.has_failed |= near.radius > 1.5 * CRACK_RADII[1];
            }
            _ => self.cracks.push(Crack { point, radius }),
        }
        self.has_failed |= severity >= 1.0;
    }
}

/// What a blow did to one pane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breakage {
    /// An index into the rig's panes.
    pub pane: usize,
    /// Where, on the undamaged body.
    pub point: Point3<f32>,
    /// Whether the pane gave way all over with this blow.
    pub fails: bool,
}

/// The state of each of a rig's panes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glass(pub Vec<PaneState>);

impl Glass {
    /// This many whole panes.
    pub fn new(panes: usize) -> Self {
        Self(vec![PaneState::default(); panes])
    }

    /// Makes every pane whole.
    pub fn repair(&mut self) {
        self.0.fill(PaneState::default());
    }

    /// Takes a blow that has just left the body with `damage`, at the point `rest` of the
    /// undamaged body. `panes` gives each pane's index, definition and shape.
    pub fn strike<'a>(
        &mut self,
        (blow, rest): (&Blow, Point3<f32>),
        damage: &Damage,
        panes: impl Iterator<Item = (usize, &'a Pane, &'a PaneShape)>,
        settings: &GlassSettings,
    ) -> Vec<Breakage> {
        let break_pane = |(index, pane, shape): (usize, &Pane, &PaneShape)| {
            let state = &mut self.0[index];
            let (failing_speed, failing_strain) = match pane.kind {
                GlassKind::Tempered if state.has_failed => return None,
                GlassKind::Tempered => (settings.burst_speed, settings.burst_strain),
                GlassKind::Laminated => (settings.craze_speed, 2.0 * settings.burst_strain),
            };
            let (strain, before) = (strain(shape, damage), state.strain);
            state.strain = strain.max(before);
            // Each further multiple of the cracking strain cracks the pane once more.
            let level = |strain: f32| {
                (strain / settings.crack_strain) as u32 + u32::from(strain >= failing_strain)
            };
            let severity = if shape.distance(rest) < REACH && blow.speed >= settings.crack_speed {
                share(blow.speed, settings.crack_speed, failing_speed)
            } else if level(strain) > level(before) {
                share(strain, settings.crack_strain, failing_strain)
            } else {
                return None;
            };
            let (point, had_failed) = (shape.nearest(rest), state.has_failed);
            state.crack(point, severity);
            Some(Breakage { pane: index, point, fails: state.has_failed && !had_failed })
        };
        panes.filter_map(break_pane).collect()
    }
}

/// Where a value stands from `low`, at 0, to `high`, at 1.
fn share(value: f32, low: f32, high: f32) -> f32 {
    if value >= high { 1.0 } else { (value - low) / (high - low) }
}

/// The most that dents have changed the distance between two of a pane's corners, as a share of
/// the greatest such distance.
fn strain(shape: &PaneShape, damage: &Damage) -> f32 {
    let bent: Vec<_> =
        shape.outline.iter().map(|&corner| (corner, damage.deform(corner))).collect();
    let (mut change, mut size) = (0.0_f32, 1e-3_f32);
    for (index, (rest, now)) in bent.iter().enumerate() {
        for (other_rest, other_now) in &bent[..index] {
            let length = (rest - other_rest).norm();
            change = change.max(((now - other_now).norm() - length).abs());
            size = size.max(length);
        }
    }
    change / size
}
