//! Finds room for a new body.

use crumple_content::Aabb;
use nalgebra::{Point3, Vector3};

use super::World;
use crate::{Body, Design, Prop};

/// How many rings of places round the start are tried for a new car.
const PLACE_RINGS: i32 = 12;
/// The gap that is left between bodies, in metres.
const CLEARANCE: f32 = 0.5;

impl World {
    /// A test of whether a body of this design would be clear of every other body and prop at a place.
    pub fn vacancy(&self, design: &Design) -> impl Fn(Point3<f32>) -> bool + use<> {
        let bounds = |body: &Body| {
            body.design().rig().bounds.transformed(&body.motion.pose.to_homogeneous())
        };
        let taken: Vec<Aabb> =
            self.bodies().map(bounds).chain(self.props().map(Prop::bounds)).collect();
        let size = design.rig().bounds.size();
        move |place| {
            taken.iter().all(|theirs| {
                let reach = (theirs.size() + size) / 2.0;
                ((theirs.center() - place).abs() - reach).xz().max() > CLEARANCE
            })
        }
    }

    /// The nearest level place to `start` where a body of this design touches nothing, or else `start`.
    pub fn clear_place(&self, design: &Design, start: Point3<f32>) -> Point3<f32> {
        let size = design.rig().bounds.size();
        let spacing = Vector3::new(size.x + 2.0, 0.0, size.z + 3.0);
        let span = || -PLACE_RINGS..=PLACE_RINGS;
        let cells = span().flat_map(|x| span().map(move |z| Vector3::new(x as f32, 0.0, z as f32)));
        let mut offsets: Vec<_> = cells.map(|cell| cell.component_mul(&spacing)).collect();
        offsets.sort_by(|a, b| a.norm().total_cmp(&b.norm()));
        let is_vacant = self.vacancy(design);
        let is_clear = |&place: &Point3<f32>| {
            is_vacant(place) && self.scenery.has_room(design.rig(), place, &self.physics)
        };
        offsets.into_iter().map(|offset| start + offset).find(is_clear).unwrap_or(start)
    }
}
