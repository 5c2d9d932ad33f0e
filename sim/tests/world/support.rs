//! Worlds and cars to test with.

use std::sync::{Arc, LazyLock};

use crumple_content::rig::Rig;
use crumple_content::{Solid, builtin};
use crumple_sim::{Body, BodyId, Controls, Dent, Design, Ray, STEP, SimSettings, World};
use nalgebra::{Isometry3, Point3, Vector3};

/// The speed of a crash test, 56 km/h.
pub const CRASH: f32 = 56.0 / 3.6;

pub fn car() -> Arc<Design> {
    static CAR: LazyLock<Arc<Design>> =
        LazyLock::new(|| Arc::new(Design::new(Rig::detect(&builtin::car()).unwrap())));
    Arc::clone(&CAR)
}

/// The built-in car with a changed rig.
pub fn car_with(change: impl FnOnce(&mut Rig)) -> Arc<Design> {
    let mut rig = car().rig().clone();
    change(&mut rig);
    Arc::new(Design::new(rig))
}

pub fn block(center: [f32; 3], half_size: [f32; 3]) -> Solid {
    Solid::Box { world_from_box: Isometry3::from(center), half_size: half_size.into() }
}

/// A world with one car at its origin.
#[derive(Clone)]
pub struct Track {
    pub world: World,
    pub id: BodyId,
}

impl Track {
    pub fn new() -> Self {
        Self::with(car(), |_| {})
    }

    pub fn with(design: Arc<Design>, change: impl FnOnce(&mut SimSettings)) -> Self {
        let (mut world, mut settings) = (World::new(), SimSettings::default());
        change(&mut settings);
        world.configure(settings);
        let id = world.spawn(design, Point3::origin(), 0.0).unwrap();
        Self { world, id }
    }

    pub fn body(&self) -> &Body {
        self.world.body(self.id).unwrap()
    }

    pub fn position(&self) -> Vector3<f32> {
        self.body().world_from_body().translation.vector
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.world.step());
    }

    pub fn drive(&mut self, [throttle, steer, brake]: [f32; 3], seconds: f32) {
        self.world.drive(self.id, Controls { throttle, steer, brake, handbrake: false }).unwrap();
        self.run(seconds);
    }

    pub fn launch(&mut self, velocity: [f32; 3]) {
        self.world.launch(self.id, velocity.into()).unwrap();
    }

    pub fn hit(&mut self, origin: [f32; 3], direction: [f32; 3], speed: f32) -> Dent {
        let ray = Ray { origin: origin.into(), direction: direction.into() };
        self.world.hit(self.id, ray, speed).unwrap()
    }

    pub fn hit_nose(&mut self, speed: f32) -> Dent {
        self.hit([0.0, 0.5, 9.0], [0.0, 0.0, -1.0], speed)
    }

    pub fn hit_left_door(&mut self, speed: f32) -> Dent {
        self.hit([9.0, 0.6, 0.0], [-1.0, 0.0, 0.0], speed)
    }

    /// Launches the car at a wall just ahead, and returns how much shorter its nose gets.
    pub fn crash_into_wall(&mut self, speed: f32) -> f32 {
        let nose = Point3::new(0.0, 0.5, self.body().size().z / 2.0);
        self.world.set_solids(&[block([0.0, 2.0, nose.z + 0.8], [10.0, 2.0, 0.5])]);
        self.launch([0.0, 0.0, speed]);
        self.run(1.5);
        -self.body().damage().offset(nose).z
    }

    pub fn blocks(&self) -> Vec<Vec<[Point3<f32>; 2]>> {
        self.world.collision_edges(self.id).unwrap()
    }
}

#[track_caller]
pub fn assert_between(value: f32, low: f32, high: f32) {
    assert!((low..=high).contains(&value), "{value} is not between {low} and {high}");
}
