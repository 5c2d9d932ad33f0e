//! Springs, engine, steering and brakes.

use crumple_content::rig::Handling;
use crumple_sim::Controls;
use nalgebra::{Point3, Vector3};

use crate::support::{Track, assert_between, block, car, car_with};

fn tuned(change: impl FnOnce(&mut Handling)) -> Track {
    Track::with(car_with(|rig| change(&mut rig.handling)), |_| {})
}

fn up(track: &Track) -> f32 {
    (track.body().world_from_body() * Vector3::y()).y
}

#[test]
fn it_accelerates_straight_brakes_to_a_stop_and_reverses() {
    let mut track = Track::new();
    track.drive([1.0, 0.0, 0.0], 4.0);
    let speed = track.body().velocity().z;
    assert_between(speed, 17.0, 30.0);
    assert!(track.position().x.abs() < 0.1);
    let radius = car().rig().wheels[0].radius;
    assert!(track.body().wheels().iter().all(|it| (it.roll_rate * radius - speed).abs() < 0.3));

    track.drive([0.0, 0.0, 1.0], 4.0);
    assert!(track.body().velocity().norm() < 0.02 && track.position().y.abs() < 0.005);
    track.drive([-1.0, 0.0, 0.0], 4.0);
    assert_between(track.body().velocity().z, -12.5, -10.0);
    assert!(track.body().damage().is_whole());
}

#[test]
fn it_steers_both_ways_and_stays_on_its_wheels() {
    for (steer, side) in [(1.0, -1.0), (-1.0, 1.0)] {
        let mut track = Track::new();
        track.launch([0.0, 0.0, 25.0]);
        track.drive([0.5, steer, 0.0], 1.5);
        assert!(track.position().x * side > 4.0, "{}", track.position());
        assert!(
            track.body().wheels()[0].steer * side > 0.0 && track.body().wheels()[3].steer == 0.0
        );
        track.drive([1.0, -steer, 0.0], 3.0);
        assert!(up(&track) > 0.98 && track.body().damage().is_whole());
    }
}

#[test]
fn the_handbrake_locks_the_rear_wheels_and_swings_the_tail() {
    let slip = |handbrake| {
        let mut track = Track::new();
        track.launch([0.0, 0.0, 18.0]);
        track
            .world
            .drive(track.id, Controls { steer: 0.5, handbrake, ..Controls::default() })
            .unwrap();
        track.run(0.8);
        assert_eq!(track.body().wheels()[3].roll_rate == 0.0, handbrake);
        track.body().velocity().angle(&(track.body().world_from_body() * Vector3::z()))
    };
    assert!(slip(true) > 2.0 * slip(false));
}

#[test]
fn mass_power_grip_and_springs_matter() {
    let top = |mut track: Track| {
        track.drive([1.0, 0.0, 0.0], 5.0);
        track.body().velocity().z
    };
    let usual = top(Track::new());
    assert!(top(tuned(|it| it.power /= 4.0)) < 0.7 * usual);
    assert!(top(tuned(|it| it.mass *= 4.0)) < 0.7 * usual);
    assert!(top(tuned(|it| it.grip = 0.3)) < 0.5 * usual);
    let squat = |frequency| {
        let mut track = tuned(|it| it.spring_frequency = frequency);
        track.drive([1.0, 0.0, 0.0], 1.0);
        track.body().wheels()[3].lift
    };
    assert!(squat(1.2) > 3.0 * squat(3.0));
}

#[test]
fn a_new_rig_takes_over_while_driving() {
    let mut track = Track::new();
    track.hit_left_door(6.0);
    track.drive([1.0, 0.0, 0.0], 1.0);
    let (speed, dent) = (track.body().velocity().z, track.body().damage().max_dent());
    track.world.refit(track.id, car_with(|rig| rig.handling.power = 0.0)).unwrap();
    track.run(0.5);
    assert_between(track.body().velocity().z, speed - 0.3, speed);
    assert_eq!(track.body().damage().max_dent(), dent);
}

#[test]
fn it_is_set_down_on_the_scenery_and_lands_from_a_jump() {
    let mut track = Track::new();
    track.world.set_solids(&[block([20.0, 0.25, 0.0], [4.0, 0.25, 4.0])]);
    track.id = track.world.spawn(car(), Point3::new(20.0, 5.0, 0.0), 0.0).unwrap();
    assert_eq!(track.position().y, 0.5);
    track.launch([0.0, 0.0, 12.0]);
    track.run(4.0);
    assert!(track.position().y.abs() < 0.01 && up(&track) > 0.999);
}

#[test]
fn reset_stands_it_on_its_wheels() {
    let mut track = Track::new();
    track.world.set_solids(&[block([3.0, 0.2, 0.0], [0.2, 0.2, 9.0])]);
    track.launch([20.0, 0.0, 0.0]);
    track.run(0.5);
    assert!(up(&track) < 0.9, "the kerb trips it");
    track.world.reset(track.id).unwrap();
    track.run(2.0);
    assert!(up(&track) > 0.99 && track.body().velocity().norm() < 0.5);
}

#[test]
fn wheels_follow_their_bent_mounts() {
    let mut track = Track::new();
    let [x, y, z] = car().rig().wheels[0].center;
    track.hit([x + 5.0, y + 0.1, z + 0.2], [-1.0, 0.0, 0.0], 12.0);
    let wheels = track.body().wheels();
    assert!(wheels[0].bent.translation.x < -0.1 && wheels[0].bent.rotation.angle() > 0.01);
    assert_eq!(wheels[3].bent.translation.vector, Vector3::zeros());
}

#[test]
fn tyres_flatten_with_their_load() {
    let squashes = |track: &Track| -> Vec<f32> {
        let tyres =
            track.body().placements().filter_map(|it| Some((it.world_from_local, it.tyre?)));
        let squashes = tyres.map(|(pose, tyre)| {
            let is_on_road = (pose.translation.y + tyre.to_road.y).abs() < 0.01;
            assert_eq!(is_on_road, track.body().wheels()[0].road.is_some());
            1.0 - tyre.to_road.norm() / tyre.radius
        });
        squashes.collect()
    };
    let mut track = Track::new();
    squashes(&track).into_iter().for_each(|squash| assert_between(squash, 0.049, 0.051));
    track.drive([1.0, 0.0, 0.0], 1.0);
    assert!(squashes(&track)[3] > 1.15 * squashes(&track)[0], "the rear ones carry more");
    track.launch([0.0, 6.0, 0.0]);
    track.run(0.5);
    assert!(squashes(&track).iter().all(|squash| squash.abs() < 1e-6));
    assert!(squashes(&tuned(|it| it.tyre_squash = 0.0)).iter().all(|squash| squash.abs() < 1e-6));
}
