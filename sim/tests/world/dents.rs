//! Hits, repair and dirt.

use crumple_content::rig::DeformProfile;
use crumple_sim::{BodyId, Channel, Error, EventKind, Ray, wreck};
use nalgebra::{Point3, Vector3};

use crate::support::{CRASH, Track, assert_between, car};

#[test]
fn depth_follows_speed_and_the_cabin_is_stiffer() {
    let nose = |speed| Track::new().hit_nose(speed).depth;
    assert!(nose(4.0 / 3.6) < 0.01);
    assert_between(nose(CRASH), 0.4, 0.7);
    assert!([2.0, 4.0, 8.0, 16.0, 25.0].map(nose).is_sorted_by(|a, b| a < b));
    assert!(Track::new().hit_left_door(CRASH).depth < 0.7 * nose(CRASH));
}

#[test]
fn two_hits_dent_as_their_energies_add() {
    let mut twice = Track::new();
    let depth = twice.hit_nose(8.0).depth + twice.hit_nose(8.0).depth;
    assert_between(depth / Track::new().hit_nose(8.0 * 2_f32.sqrt()).depth, 0.8, 1.2);
}

#[test]
fn a_dent_is_local_and_the_metal_round_it_bulges() {
    let mut track = Track::new();
    track.hit_nose(CRASH);
    let damage = track.body().damage();
    assert_eq!(damage.offset(Point3::new(0.0, 0.5, -1.0)), Vector3::zeros());
    let hood = (0..8).map(|step| damage.offset(Point3::new(0.0, 0.8, 1.2 + 0.1 * step as f32)).y);
    assert!(hood.fold(0.0, f32::max) > 0.05);
    assert!(damage.scratches().values().unwrap().iter().any(|[cover, _]| *cover > 50));
}

#[test]
fn every_part_of_the_profile_changes_the_dent() {
    let dent = |profile| {
        let mut track = Track::new();
        track.world.set_default_profile(profile);
        let depth = track.hit_left_door(12.0).depth;
        let damage = track.body().damage();
        let offsets = damage.dents().values().unwrap_or_default();
        let moved = offsets.iter().filter(|offset| offset[0].abs() > 0.01).count();
        let risen: f32 = offsets.iter().map(|offset| offset[1]).sum();
        let ragged: f32 = offsets.windows(2).map(|two| (two[0][2] - two[1][2]).abs()).sum();
        (depth, moved, risen, ragged, damage.scratches().values().is_some())
    };
    let base = DeformProfile::default();
    let (depth, moved, risen, ragged, _) = dent(base);
    assert_eq!(dent(DeformProfile { yield_speed: 13.0, ..base }).0, 0.0);
    assert_between(dent(DeformProfile { stiffness: 52.0, ..base }).0 / depth, 0.35, 0.6);
    assert!(dent(DeformProfile { cabin_stiffness: 1.0, ..base }).0 > 1.4 * depth);
    assert!(dent(DeformProfile { max_crush: 0.05, ..base }).0 < 0.11);
    assert!(dent(DeformProfile { spread: 2.0, ..base }).1 > 2 * moved);
    assert!(dent(DeformProfile { bulge: 3.0, ..base }).2 > 2.0 * risen);
    assert!(dent(DeformProfile { crease: 0.0, ..base }).3 < 0.6 * ragged);
    assert!(!dent(DeformProfile { scratch: 0.0, ..base }).4);
}

#[test]
fn cells_never_turn_inside_out() {
    let mut track = Track::new();
    for turn in 0..400 {
        let angle = turn as f32 * 2.4;
        let direction = Vector3::new(angle.sin(), -(angle * 0.37).sin().abs() * 0.8, angle.cos());
        let ray = Ray { origin: Point3::new(0.0, 0.5, 0.0) - direction * 9.0, direction };
        track.world.hit(track.id, ray, [3.0, 15.0, 60.0, 400.0][turn % 4]).ok();
        assert!(track.body().damage().tightest_cell() > 0.0, "after hit {turn}");
    }
    assert_between(track.body().damage().max_dent(), 0.8, 3.0);
}

#[test]
fn repair_and_wash_leave_the_car_exactly_as_it_was() {
    let (mut track, mut untouched) = (Track::new(), Track::new());
    let start = track.body().world_from_body();
    track.hit_nose(25.0);
    track.hit_left_door(30.0);
    track.world.dirt_mut(track.id).unwrap().fill(Channel::Mud, 0.6).unwrap();
    track.run(2.0);
    assert_eq!(track.body().world_from_body(), start, "a hit leaves the body where it is");
    track.world.repair(track.id).unwrap();
    assert_between(track.body().dirt().mean(Channel::Mud), 0.59, 0.6);
    track.world.dirt_mut(track.id).unwrap().wash();
    track.run(1.0);
    untouched.run(3.0);
    assert_eq!(track.world.state_hash(), untouched.world.state_hash());
    assert!(track.body().damage().is_whole() && track.body().dirt().nodes().values().is_none());
}

#[test]
fn dirt_is_not_hashed_but_dents_are() {
    let mut track = Track::new();
    let clean = track.world.state_hash();
    track.world.dirt_mut(track.id).unwrap().fill("SNOW".parse().unwrap(), 1.0).unwrap();
    assert_eq!(track.world.state_hash(), clean);
    track.hit_nose(3.0);
    assert_ne!(track.world.state_hash(), clean);
}

#[test]
fn absurd_requests_are_refused_and_change_nothing() {
    let Track { mut world, id } = Track::new();
    let before = world.state_hash();
    let ray = Ray { origin: Point3::new(0.0, 0.5, 9.0), direction: -Vector3::z() };
    for speed in [f32::NAN, f32::INFINITY, -1.0, 1e9] {
        assert!(matches!(world.hit(id, ray, speed), Err(Error::Speed(_))));
        assert!(world.launch(id, Vector3::x() * speed.abs().max(speed * 1e3) * 1e3).is_err());
    }
    assert_eq!(
        world.hit(id, Ray { direction: Vector3::zeros(), ..ray }, 5.0),
        Err(Error::Direction)
    );
    assert_eq!(
        world.hit(id, Ray { origin: [f32::NAN; 3].into(), ..ray }, 5.0),
        Err(Error::Position)
    );
    assert_eq!(world.hit(id, Ray { direction: Vector3::y(), ..ray }, 5.0), Err(Error::Miss(id)));
    assert_eq!(world.hit(BodyId(9), ray, 5.0), Err(Error::NoBody(BodyId(9))));
    assert_eq!(world.spawn(car(), [1e30; 3].into(), 0.0), Err(Error::Position));
    assert!(world.dirt_mut(id).unwrap().fill(Channel::Mud, 1.5).is_err());
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_ray_in_the_world_picks_the_nearest_body() {
    let Track { mut world, id } = Track::new();
    let other = world.spawn(car(), Point3::new(6.0, 0.0, 0.0), 90_f32.to_radians()).unwrap();
    let pick =
        |x: f32| world.pick(Ray { origin: Point3::new(x, 0.5, 0.0), direction: Vector3::x() * -x });
    assert_eq!(pick(-20.0).unwrap().0, id);
    let (picked, ray) = pick(20.0).unwrap();
    assert_eq!(picked, other);
    assert!(world.hit(other, ray, 5.0).unwrap().point.z > 1.8, "it faces the ray");
}

#[test]
fn a_body_repairs_itself_after_the_delay_and_says_so() {
    let mut track = Track::with(car(), |it| it.body.repair_delay = 1.0);
    let first = track.hit_nose(4.0);
    track.run(0.7);
    let second = track.hit_left_door(4.0);
    track.run(0.7);
    assert!(!track.body().damage().is_whole(), "the delay counts from the latest damage");
    track.run(0.4);
    assert!(track.body().damage().is_whole());
    let events: Vec<_> = track.world.take_events().map(|event| event.kind).collect();
    assert_eq!(events, [EventKind::Dented(first), EventKind::Dented(second), EventKind::Repaired]);
}

#[test]
fn lattices_fit_their_slot() {
    let fit = |width, height| {
        let track =
            Track::with(car(), |it| (it.body.slot_width, it.body.slot_height) = (width, height));
        let [x, y, z] = track.body().damage().grid().resolution;
        assert!(x * z <= width && x * z > width / 2 && y <= height, "{x} {y} {z}");
    };
    fit(256, 8);
    fit(64, 3);
    fit(4, 2);
}

#[test]
fn wrecks_differ_by_seed_and_take_under_64_kb() {
    let [(one, dirt), (same, _), (other, _)] =
        [1, 1, 2].map(|seed| wreck(car().rig().bounds, seed));
    assert_eq!(one.dents().values(), same.dents().values());
    assert_ne!(one.dents().values(), other.dents().values());
    assert!(one.max_dent() > 0.1 && Channel::ALL.iter().all(|&it| dirt.mean(it) > 0.02));
    assert_between(
        (one.dents().bytes() + one.scratches().bytes() + dirt.nodes().bytes()) as f32,
        1.0,
        64e3,
    );
}

#[test]
fn a_ray_along_the_middle_does_not_slip_between_mirrored_halves() {
    assert!(Track::new().hit([0.0, 1.15, 3.0], [0.0, 0.0, -1.0], 5.0).point.z > 0.0);
}
