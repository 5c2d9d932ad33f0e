//! Dents and scratches on a lattice. Nothing here needs a physics engine.

mod blow;
mod contact;
mod crush;
mod grid;
mod nodes;
mod precision;
mod untangle;
mod wreck;

use crumple_content::Aabb;
use crumple_content::rig::DeformProfile;
use nalgebra::{Matrix3, Point3, Vector3};

pub use blow::{Blow, Dent, Face, MAX_SPEED};
pub(crate) use blow::{Scrape, unit};
pub use contact::{ContactGate, ContactSettings, Touch};
use crush::Crush;
pub use grid::Grid;
pub(crate) use grid::{Locator, trilinear};
use grid::{lanes, vector};
pub(crate) use nodes::Node;
pub use nodes::Nodes;
pub(crate) use precision::{OFFSETS, Precision, SHARES};
use untangle::Cells;
pub use wreck::wreck;

use crate::Error;

/// Shallower dents are not worth an upload, in metres.
const MIN_DEPTH: f32 = 1e-3;
/// The metal stiffens over this distance at each end of the cabin, in metres.
const CABIN_BLEND: f32 = 0.5;

/// The lasting dents and scratches of one body.
#[derive(Clone, Debug)]
pub struct Damage {
    grid: Grid,
    locator: Locator,
    cabin: Option<[f32; 2]>,
    seed: u64,
    dents: Nodes<[f32; 3]>,
    scratches: Nodes<[u8; 2]>,
    /// What the latest dent moved, on the undamaged body.
    pub(crate) last_moved: Aabb,
}

impl Damage {
    /// An undamaged body. `cabin` is its stiff stretch along Z; `seed` decides where it creases.
    pub fn new(grid: Grid, cabin: Option<[f32; 2]>, seed: u64) -> Self {
        let (dents, scratches) = Default::default();
        Self {
            grid,
            locator: Locator::new(&grid),
            cabin,
            seed,
            dents,
            scratches,
            last_moved: Aabb::EMPTY,
        }
    }

    /// Where the nodes were made.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How far each node has moved.
    pub fn dents(&self) -> &Nodes<[f32; 3]> {
        &self.dents
    }

    /// Each node's scratch cover, 0 to 255, and direction: 0 along the body, 255 across it.
    pub fn scratches(&self) -> &Nodes<[u8; 2]> {
        &self.scratches
    }

    /// Whether there is neither a dent nor a scratch.
    pub fn is_whole(&self) -> bool {
        self.dents.values().is_none() && self.scratches.values().is_none()
    }

    /// The furthest that any node has moved, in metres.
    pub fn max_dent(&self) -> f32 {
        let offsets = self.dents.values().unwrap_or_default().iter();
        offsets.map(|&offset| Vector3::from(offset).norm()).fold(0.0, f32::max)
    }

    /// The share of its volume that the most tightly packed cell has left. It is always positive.
    pub fn tightest_cell(&self) -> f32 {
        self.dents.values().map_or(1.0, |offsets| untangle::tightest_cell(&self.grid, offsets))
    }

    /// How far a point of the undamaged body has moved.
    #[inline]
    pub fn offset(&self, rest: Point3<f32>) -> Vector3<f32> {
        let Some(offsets) = self.dents.values() else { return Vector3::zeros() };
        vector(self.locator.sample(rest, |node| lanes(offsets[node])))
    }

    /// Where a point of the undamaged body is now.
    pub fn deform(&self, rest: Point3<f32>) -> Point3<f32> {
        rest + self.offset(rest)
    }

    /// What the dents do to directions at a point of the undamaged body. As on the GPU, slopes span
    /// a cell either way, so that they do not jump at its walls.
    pub fn bend(&self, rest: Point3<f32>) -> Matrix3<f32> {
        let slope = |axis: usize| {
            let step = Vector3::ith(axis, self.grid.cell()[axis]);
            let [ahead, behind] =
                [step, -step].map(|step| self.grid.clamp(self.grid.clamp(rest) + step));
            (self.offset(ahead) - self.offset(behind)) / (ahead - behind)[axis]
        };
        Matrix3::identity() + Matrix3::from_columns(&[0, 1, 2].map(slope))
    }

    /// The point of the undamaged body that is now at, or nearest to, `point`.
    pub(crate) fn undeform(&self, point: Point3<f32>) -> Point3<f32> {
        (0..6).fold(point, |rest, _| self.grid.clamp(point - self.offset(rest)))
    }

    /// Undoes every dent and scratch.
    pub fn repair(&mut self) {
        self.dents.clear();
        self.scratches.clear();
    }

    /// The same metal with other dents and scratches, on any grid.
    pub(crate) fn with_nodes(
        &self,
        grid: Grid,
        dents: Nodes<[f32; 3]>,
        scratches: Nodes<[u8; 2]>,
    ) -> Self {
        Self { dents, scratches, ..Self::new(grid, self.cabin, self.seed) }
    }

    /// As much of it as a part with these bounds takes along.
    pub(crate) fn around(&self, bounds: &Aabb) -> Self {
        let (whole, part) = (&self.grid, self.grid.around(bounds));
        self.with_nodes(
            part,
            self.dents.cropped(whole, &part),
            self.scratches.cropped(whole, &part),
        )
    }

    /// The memory that its nodes take.
    pub fn bytes(&self) -> usize {
        self.dents.bytes() + self.scratches.bytes()
    }

    /// Replaces `old`, and keeps its dents and scratches if it `fits` this grid.
    pub(crate) fn succeed(&mut self, old: &Self, fits: bool) {
        self.dents.succeed(&old.dents, fits);
        self.scratches.succeed(&old.scratches, fits);
    }

    /// Dents the body and scuffs the paint there. A blow that is not finite, or absurdly fast, is refused.
    pub fn strike(&mut self, blow: &Blow, profile: &DeformProfile) -> Result<Dent, Error> {
        let Blow { point, direction, speed, face } = blow.checked()?;
        let rest = self.undeform(point);
        let point = self.deform(rest);
        let before = self.offset(rest).dot(&direction).max(0.0);
        let stiffness = stiffness_at(rest.z, self.cabin, profile);
        let room = profile.max_crush * self.thickness(&direction);
        let depth = crush_depth(speed, before, stiffness, profile).min(room) - before;
        if depth < MIN_DEPTH {
            return Ok(Dent { point, depth: 0.0 });
        }

        let crush =
            Crush::new((point, direction, face), [before, depth], &self.grid, profile, self.seed);
        let (grid, cabin) = (self.grid, self.cabin);
        let new = self.dents.edit(&grid);
        let old = new.to_vec();
        let mut moved =
            crush.press(&grid, new, |z| (stiffness / stiffness_at(z, cabin, profile)).min(1.0));
        untangle::untangle(&grid, &old, new, &mut moved);
        self.last_moved = moved.bounds(&grid);

        let scuff = (2.5 * depth * profile.scratch).min(0.6);
        self.scuff(rest, 0.15 + 0.5 * depth, scuff, direction.z.abs());
        Ok(Dent { point, depth: (self.deform(rest) - point).dot(&direction).max(0.0) })
    }

    /// Scratches the paint where something slid by `slide` while pressing with `load` times
    /// the body's weight, and says whether that left a mark.
    pub fn scrape(
        &mut self,
        point: Point3<f32>,
        slide: Vector3<f32>,
        load: f32,
        profile: &DeformProfile,
    ) -> bool {
        Scrape::new(point, slide, load).is_some_and(|scrape| self.scratch(scrape, profile))
    }

    pub(crate) fn scratch(&mut self, scrape: Scrape, profile: &DeformProfile) -> bool {
        let cover = profile.scratch * scrape.cover;
        self.scuff(self.undeform(scrape.point), 0.25, cover, scrape.direction);
        cover > 0.0
    }

    fn scuff(&mut self, center: Point3<f32>, radius: f32, cover: f32, direction: f32) {
        if cover <= 0.0 {
            return;
        }
        let scratches = self.scratches.edit(&self.grid);
        self.grid.for_each_node_near(center, radius, |node, weight| {
            let ([old_cover, old_direction], added) = (scratches[node].numbers(), cover * weight);
            let share = added / (old_cover + added);
            let direction = old_direction + (direction - old_direction) * share;
            scratches[node] = Node::of([(old_cover + added).min(1.0), direction]);
        });
    }

    /// The distance through the middle of the body in a direction.
    fn thickness(&self, direction: &Vector3<f32>) -> f32 {
        1.0 / direction.component_div(&self.grid.bounds.size()).norm()
    }
}

/// How many times stiffer than its ends a body is at a station along it.
#[inline]
fn stiffness_at(z: f32, cabin: Option<[f32; 2]>, profile: &DeformProfile) -> f32 {
    let Some([rear, front]) = cabin else { return 1.0 };
    let inside = ((z - rear).min(front - z) / CABIN_BLEND + 0.5).clamp(0.0, 1.0);
    1.0 + (profile.cabin_stiffness - 1.0) * inside
}

/// The depth of a dent after a further blow, by Campbell's law of crash reconstruction: barrier
/// speed rises linearly with crush. Energies add, so one crash dents alike in one step or in many.
fn crush_depth(speed: f32, before: f32, stiffness: f32, profile: &DeformProfile) -> f32 {
    let (onset, slope) = (profile.yield_speed, profile.stiffness * stiffness);
    let absorbed = (onset + slope * before).powi(2);
    ((absorbed + (speed * speed - onset * onset).max(0.0)).sqrt() - onset) / slope
}
