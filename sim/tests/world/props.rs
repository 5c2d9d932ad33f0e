//! Props take hits, break, and leave debris that settles and is cleared.

use std::sync::Arc;

use crumple_content::builtin;
use crumple_content::fracture::Profile;
use crumple_content::fx::{Assets, Power};
use crumple_sim::{
    BodyId, Error, Hit, Listener, Prop, PropDesign, Ray, Request, STEP, SimSettings, World,
};
use nalgebra::{Point3, Vector3};

use crate::support::{Track, assert_between};

pub fn design(model: &str, profile: &str, change: impl FnOnce(&mut Profile)) -> Arc<PropDesign> {
    let mut rules = Profile::open(profile, &Assets::default()).unwrap();
    change(&mut rules);
    Arc::new(
        PropDesign::new(
            [model, profile].map(String::from),
            &builtin::prop(model).unwrap(),
            rules,
            None,
        )
        .unwrap(),
    )
}

/// A world with one prop at its origin, and a listener to it.
#[derive(Clone)]
pub struct Yard {
    pub world: World,
    pub id: BodyId,
    listener: Listener,
}

impl Yard {
    pub fn new(model: &str, profile: &str) -> Self {
        Self::with(model, profile, |_| {})
    }

    pub fn with(model: &str, profile: &str, change: impl FnOnce(&mut Profile)) -> Self {
        let mut world = World::new();
        let id =
            world.place_prop(design(model, profile, change), Point3::origin(), 0.0, false).unwrap();
        Self { listener: world.effects_mut().listen(Some(id)), world, id }
    }

    pub fn prop(&self) -> &Prop {
        self.world.prop(self.id).unwrap()
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut SimSettings)) {
        let mut settings = self.world.settings().clone();
        change(&mut settings);
        self.world.configure(settings);
    }

    /// At its +Z face, swinging towards -X.
    pub fn aim(&self, power: Power) -> Hit {
        let ray =
            Ray { origin: Point3::new(0.6, 0.4, 2.0), direction: Vector3::new(-0.3, 0.0, -1.0) };
        self.world.aim_at_prop(self.id, ray, power).unwrap()
    }

    pub fn strike(&mut self, power: Power) -> bool {
        self.world.strike(self.id, self.aim(power)).unwrap()
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.world.step());
    }

    pub fn requests(&mut self) -> Vec<Arc<Request>> {
        self.world.effects_mut().take_requests(self.listener).collect()
    }

    /// Places and breaks another like the first.
    fn break_another(&mut self, x: f32) -> BodyId {
        let id = self
            .world
            .place_prop(self.prop().design().clone(), Point3::new(x, 0.0, 0.0), 0.0, false)
            .unwrap();
        self.world
            .strike(
                id,
                Hit::new(Point3::new(x, 0.4, 0.4), Vector3::z(), -Vector3::z(), Power::Massive),
            )
            .unwrap();
        id
    }
}

#[test]
fn hits_add_up_by_power_until_a_prop_breaks() {
    for (profile, counts) in
        [("wood", [10, 4, 2, 1, 1]), ("stone", [26, 10, 5, 3, 1]), ("glass", [2, 1, 1, 1, 1])]
    {
        let whole = Yard::new("crate", profile);
        for ((_, power), expected) in Power::ALL.iter().zip(counts) {
            let mut yard = whole.clone();
            let count = (1_u32..).find(|_| yard.strike(*power)).unwrap();
            assert!(
                count.abs_diff(expected) <= u32::from(expected > 10),
                "{profile} took {count} of {power:?}"
            );
            assert_eq!(yard.world.strike(yard.id, whole.aim(*power)), Err(Error::Broken(yard.id)));
        }
    }
}

#[test]
fn debris_flies_along_the_hit_comes_to_rest_and_is_cleared_in_time() {
    for (model, profile) in [("crate", "wood"), ("wall", "stone"), ("window", "glass")] {
        let mut yard = Yard::new(model, profile);
        yard.configure(|it| it.debris.lifetime = 12.0);
        yard.strike(Power::Massive);
        assert!(
            yard.prop().debris().len() >= 28
                && yard.prop().debris().map(|(_, velocity)| velocity.z).sum::<f32>() < 0.0
        );
        let mut twin = yard.clone();
        [&mut yard, &mut twin].into_iter().for_each(|it| it.run(11.0));
        assert_eq!(yard.world.state_hash(), twin.world.state_hash());
        for (center, velocity) in yard.prop().debris() {
            assert!(
                (-0.02..1.2).contains(&center.y)
                    && center.coords.norm() < 15.0
                    && velocity.norm() < 0.2,
                "{model}: {center} {velocity}"
            );
        }
        yard.run(1.1);
        assert_eq!(yard.prop().debris().len(), 0);
    }
}

#[test]
fn the_budget_clears_the_oldest_debris_and_shares_alike_within_a_step() {
    let mut yard = Yard::new("crate", "wood");
    yard.configure(|it| it.debris.max_pieces = 60);
    yard.strike(Power::Massive);
    yard.run(0.1);
    let later = [3.0, 6.0, 9.0].map(|x| yard.break_another(x));
    assert_eq!(yard.prop().debris().len(), 0);
    assert_eq!(later.map(|id| yard.world.prop(id).unwrap().debris().len()), [20; 3]);
}

#[test]
fn a_car_goes_through_a_fence_at_speed_but_a_wall_stops_a_slow_one() {
    let after = |model, profile, speed| {
        let mut track = Track::new();
        let id = track
            .world
            .place_prop(design(model, profile, |_| {}), Point3::new(0.0, 0.0, 3.0), 0.0, true)
            .unwrap();
        track.launch([0.0, 0.0, speed]);
        track.run(0.8);
        (track.world.prop(id).unwrap().is_broken(), track.body().velocity().z / speed)
    };
    let [fence, wall, nudge] =
        [after("fence", "wood", 12.0), after("wall", "stone", 12.0), after("wall", "stone", 3.0)];
    assert_eq!([fence.0, wall.0, nudge.0], [true, true, false]);
    assert_between(fence.1, 0.8, 0.98);
    assert_between(wall.1, 0.3, 0.7);
    assert_between(nudge.1, -0.3, 0.1);
}

#[test]
fn a_stacked_prop_falls_when_the_one_below_breaks_and_a_thrown_one_breaks_as_it_lands() {
    let mut yard = Yard::new("crate", "wood");
    let top = yard
        .world
        .place_prop(yard.prop().design().clone(), Point3::new(0.0, 2.0, 0.0), 0.0, false)
        .unwrap();
    let height = |yard: &Yard| yard.world.prop(top).unwrap().world_from_prop().translation.y;
    yard.run(0.5);
    assert_between(height(&yard), 0.78, 0.82);
    yard.strike(Power::Massive);
    yard.run(2.0);
    assert!(height(&yard) < 0.5 && !yard.world.prop(top).unwrap().is_broken(), "{}", height(&yard));
    yard.world.launch(top, Vector3::new(3.0, 14.0, 0.0)).unwrap();
    yard.run(3.5);
    assert!(yard.world.prop(top).unwrap().is_broken());
}

#[test]
fn a_repair_stands_a_prop_up_as_it_was_placed() {
    let (mut yard, mut untouched) = (Yard::new("crate", "wood"), Yard::new("crate", "wood"));
    yard.strike(Power::Massive);
    [&mut yard, &mut untouched].into_iter().for_each(|it| it.run(0.5));
    yard.world.repair(yard.id).unwrap();
    assert_eq!(yard.world.state_hash(), untouched.world.state_hash());
    assert_eq!(
        yard.world
            .pick(Ray { origin: Point3::new(0.0, 0.45, 5.0), direction: -Vector3::z() })
            .unwrap()
            .0,
        yard.id
    );
    yard.world.remove(yard.id).unwrap();
    assert_eq!(yard.world.props().count(), 0);
}
