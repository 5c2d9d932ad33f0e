//! What a frame says of dirt and glass, beyond the nodes of a lattice.

use nalgebra::{Point3, Vector3};

use crate::shared::{self, Features, feature, when};

/// Which of dust, mud, snow and wet lies above which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirtOrder {
    /// Each channel's place, from 0 at the bottom to 3. It decides where ranks are equal or absent.
    pub fixed: [u8; 4],
    /// Whether each lies above all that are not overlays, whatever its rank.
    pub overlays: [bool; 4],
}

impl Default for DirtOrder {
    fn default() -> Self {
        Self { fixed: [0, 1, 2, 3], overlays: [false, false, false, true] }
    }
}

impl DirtOrder {
    /// A byte for each channel: the higher lies on top. `damage/look.glsl` adds a body's ranks.
    pub(crate) fn heights(&self, ranks: [f32; 4]) -> [u8; 4] {
        std::array::from_fn(|channel| {
            let rank = (ranks[channel].clamp(0.0, 1.0) * shared::RANK_HEIGHT as f32) as u8;
            128 * u8::from(self.overlays[channel]) + rank + self.fixed[channel].min(3)
        })
    }

    /// The order of the channels themselves is painted with no sorting.
    pub(crate) fn features(&self, ranks: [f32; 4]) -> Features {
        when(!self.heights(ranks).is_sorted(), feature::DIRT_ORDER)
    }
}

/// Dirt that is the same all over a wheel.
#[derive(Clone, Copy, Debug, Default)]
pub struct WheelDirt {
    /// The cover of dust, mud, snow and wet, 0 to 1.
    pub cover: [f32; 4],
    /// From 0 to 1. A channel lies above those with a lower rank.
    pub ranks: [f32; 4],
}

/// How far a pane has broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaneBreak {
    /// It shows its cracks.
    Cracked,
    /// It is cracked all over, too.
    Crazed,
    /// Only a rim is left.
    Shattered,
}

/// A broken pane, in the space of its undamaged body. It shows on the materials that are marked
/// [`is_pane`](crumple_content::Material::is_pane).
#[derive(Clone, Debug)]
pub struct Pane {
    /// An index into [`Frame::bodies`](crate::Frame::bodies).
    pub body: usize,
    /// A point of its plane.
    pub center: Point3<f32>,
    /// That plane's unit normal.
    pub normal: Vector3<f32>,
    /// How far the glass curves away from the plane.
    pub bulge: f32,
    /// For each of up to eight edges, a point on it and the unit direction into the pane.
    pub edges: Vec<(Point3<f32>, Vector3<f32>)>,
    /// The middle and the radius of each of up to four stars of cracks.
    pub cracks: Vec<(Point3<f32>, f32)>,
    /// How far it has broken.
    pub state: PaneBreak,
}

impl Pane {
    pub(crate) fn record(&self) -> shared::Pane {
        let plane = |(on, inward): &(Point3<f32>, Vector3<f32>)| {
            inward.push(-inward.dot(&on.coords)).into()
        };
        let star = |(point, radius): &(Point3<f32>, f32)| point.coords.push(*radius).into();
        shared::Pane {
            center: self.center.into(),
            bulge: self.bulge,
            normal: self.normal.into(),
            state: match self.state {
                PaneBreak::Cracked => shared::PANE_CRACKED,
                PaneBreak::Crazed => shared::PANE_CRAZED,
                PaneBreak::Shattered => shared::PANE_SHATTERED,
            },
            edges: std::array::from_fn(|it| self.edges.get(it).map_or([0.0, 0.0, 0.0, 1e3], plane)),
            cracks: std::array::from_fn(|it| self.cracks.get(it).map_or([0.0; 4], star)),
        }
    }
}
