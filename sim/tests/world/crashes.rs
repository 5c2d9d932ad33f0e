//! Damage from real contacts, and determinism.

use std::f32::consts::PI;

use crumple_content::rig::Role;
use crumple_sim::{ContactGate, ContactSettings, Controls, STEP, Touch, World};
use nalgebra::{Point3, Vector3};

use crate::support::{CRASH, Track, assert_between, block, car, car_with};

#[test]
fn a_wall_shortens_the_nose_as_in_a_crash_test() {
    let mut track = Track::new();
    assert_between(track.crash_into_wall(CRASH), 0.4, 0.7);
    assert!(track.body().velocity().norm() < 2.0);
    assert_between(track.position().z, 0.35, 1.0);
    assert!(Track::new().crash_into_wall(4.0 / 3.6) < 0.01);
    assert_eq!(Track::with(car(), |it| it.body.contact_damage = false).crash_into_wall(CRASH), 0.0);
}

#[test]
fn a_post_buries_itself_where_a_wall_flattens() {
    let corner = |track: &Track| -track.body().damage().offset(Point3::new(0.8, 0.5, 2.0)).z;
    let (mut walled, mut posted) = (Track::new(), Track::new());
    walled.crash_into_wall(10.0);
    posted.world.set_solids(&[block([0.0, 1.0, 3.0], [0.1, 1.0, 0.1])]);
    posted.launch([0.0, 0.0, 10.0]);
    posted.run(1.0);
    assert!(posted.body().damage().max_dent() > 0.25);
    assert!(corner(&posted) < 0.3 * corner(&walled));
}

#[test]
fn both_cars_dent_and_the_parked_one_is_shoved() {
    let mut track = Track::new();
    let other = track.world.spawn(car(), Point3::new(0.0, 0.0, 6.0), 90_f32.to_radians()).unwrap();
    track.launch([0.0, 0.0, CRASH]);
    track.run(2.0);
    let other = track.world.body(other).unwrap();
    assert_between(track.body().damage().max_dent(), 0.2, 0.45);
    assert_between(other.damage().max_dent(), 0.1, 0.35);
    assert!(other.world_from_body().translation.z > 7.0);
}

#[test]
fn a_car_that_is_repaired_against_a_wall_is_pushed_out_whole() {
    let mut track = Track::new();
    track.crash_into_wall(CRASH);
    track.drive([0.5, 0.0, 0.0], 1.5);
    track.drive([0.0, 0.0, 1.0], 0.5);
    let crushed_at = track.position().z;
    track.world.repair(track.id).unwrap();
    track.run(2.0);
    assert!(track.body().damage().max_dent() < 0.01, "{}", track.body().damage().max_dent());
    assert_between(crushed_at - track.position().z, 0.2, 1.0);
}

#[test]
fn cars_that_are_repaired_nose_to_nose_back_off() {
    let mut track = Track::new();
    track.world.set_solids(&[block([0.0, -2.0, 0.0], [4000.0, 2.0, 4000.0])]);
    let other = track.world.spawn(car(), Point3::new(0.0, 0.0, 9.0), PI).unwrap();
    track.world.launch(other, -Vector3::z() * 17.0).unwrap();
    track.launch([0.0, 0.0, 17.0]);
    for (throttle, brake) in [(0.5, 0.0), (0.0, 1.0)] {
        track.world.drive(other, Controls { throttle, brake, ..Controls::default() }).unwrap();
        track.drive([throttle, 0.0, brake], 1.5);
    }
    let gap = |track: &Track| {
        track.world.body(other).unwrap().world_from_body().translation.z - track.position().z
    };
    assert!(gap(&track) < track.body().size().z - 0.4);
    [track.id, other].into_iter().for_each(|id| track.world.repair(id).unwrap());
    track.run(2.0);
    assert_between(gap(&track) - track.body().size().z, -0.1, 0.4);
    for body in track.world.bodies() {
        let height = body.world_from_body().translation.y;
        assert!(body.damage().max_dent() == 0.0 && height.abs() < 0.02, "{height}");
    }
}

#[test]
fn cars_that_are_spawned_in_each_other_part_unharmed() {
    for (place, yaw) in [([0.8, 0.0, 1.5], 0.3), ([0.0, 0.0, 3.8], 3.1), ([1.7, 0.0, 0.0], 0.0)] {
        let mut track = Track::new();
        track.world.spawn(car(), place.into(), yaw).unwrap();
        track.run(3.0);
        for body in track.world.bodies() {
            let (dent, speed) = (body.damage().max_dent(), body.velocity().norm());
            assert!(dent < 0.03 && speed < 1.0, "{place:?}: {dent} m, {speed} m/s");
        }
    }
}

#[test]
fn sliding_along_a_wall_scratches_lengthwise() {
    let mut track = Track::new();
    track.world.set_solids(&[block([1.6, 1.0, 20.0], [0.5, 1.0, 40.0])]);
    track.launch([0.0, 0.0, 10.0]);
    track.drive([0.4, -0.3, 0.0], 2.0);
    let damage = track.body().damage();
    let scratches = damage.scratches().values().unwrap();
    let [cover, direction] = *scratches.iter().max_by_key(|[cover, _]| cover).unwrap();
    assert!(cover > 204 && direction < 51, "{cover} {direction}");
    assert!(damage.max_dent() < 0.1);
}

#[test]
fn a_body_at_rest_stops_denting() {
    let soft = crumple_content::rig::DeformProfile { yield_speed: 0.0, ..Default::default() };
    let prop = car_with(|rig| {
        rig.wheels.clear();
        rig.groups.retain(|group| group.role == Role::Shell);
    });
    let mut track = Track::with(prop, |_| {});
    track.world.set_default_profile(soft);
    track.launch([0.0, 2.0, 0.0]);
    track.run(3.0);
    let settled = track.body().damage().dents().version();
    assert!(settled > 0);
    track.run(3.0);
    assert_eq!(track.body().damage().dents().version(), settled);
}

/// Whether each touch of `(step, impulse, speed)` may dent.
fn admitted(
    settings: ContactSettings,
    touches: impl IntoIterator<Item = (u32, f32, f32)>,
) -> Vec<bool> {
    let mut gate = ContactGate::default();
    let admit = |(step, impulse, speed)| {
        gate.admits(Touch { other: 1, impulse, speed }, f64::from(step) / 60.0, STEP, &settings)
    };
    touches.into_iter().map(admit).collect()
}

#[test]
fn the_contact_settings_tell_a_crash_from_a_rest() {
    let usual = ContactSettings::default;
    let rest = || (0..60).map(|step| (step, 1.0, 0.0));
    let after_rest = |settings, touch| admitted(settings, rest().chain([touch]))[60];
    let window = |settings| admitted(settings, rest()).iter().filter(|dents| **dents).count();

    assert_eq!(window(usual()), 16);
    assert_eq!(window(ContactSettings { crash_window: 0.5, ..usual() }), 31);
    assert_eq!(window(ContactSettings { gap: 0.0, ..usual() }), 16, "a step is never a gap");

    assert!(after_rest(usual(), (60, 2.1, 0.0)) && !after_rest(usual(), (60, 1.9, 0.0)));
    assert!(!after_rest(ContactSettings { spike_ratio: 3.0, ..usual() }, (60, 2.1, 0.0)));
    assert!(admitted(usual(), rest().chain([(60, 5.0, 0.0), (61, 1.0, 0.0)]))[61]);

    assert!(after_rest(usual(), (60, 1.0, 0.6)) && !after_rest(usual(), (60, 1.0, 0.4)));
    assert!(!after_rest(ContactSettings { rest_speed: 1.0, ..usual() }, (60, 1.0, 0.6)));

    assert!(after_rest(usual(), (66, 1.0, 0.0)) && !after_rest(usual(), (64, 1.0, 0.0)));
    assert!(!after_rest(ContactSettings { gap: 0.2, ..usual() }, (66, 1.0, 0.0)));
}

#[test]
fn a_world_copied_in_mid_crash_goes_on_to_the_same_hash() {
    let mut world = World::new();
    world.pile_up(&[car()], 16, 3).unwrap();
    let mut copies: Vec<World> = Vec::new();
    for step in 0..150 {
        if [30, 41, 42, 60].contains(&step) {
            copies.push(world.clone());
        }
        world.step();
        for copy in &mut copies {
            copy.step();
            assert_eq!(copy.state_hash(), world.state_hash(), "at step {step}");
        }
    }
    assert!(world.bodies().all(|body| body.damage().max_dent() > 0.0));
}

#[test]
fn no_pile_up_shoots_anything_out_of_the_world() {
    let flimsy = car_with(|rig| rig.parts.iter_mut().for_each(|part| part.detach_dent = 0.1));
    for seed in 0..6 {
        let mut world = World::new();
        for id in world.pile_up(&[car(), flimsy.clone()], 16, seed).unwrap() {
            let velocity = world.body(id).unwrap().velocity();
            world.launch(id, velocity * (1.0 + 0.25 * seed as f32)).unwrap();
        }
        for _ in 0..240 {
            world.step();
            for body in world.bodies() {
                assert!(body.velocity().norm() < 46.0);
                for placement in body.placements() {
                    let pieces = &body.design().rig().groups[placement.group].assembly;
                    let middle = pieces.bounds(&body.design().rig().model).center();
                    let at = placement.world_from_local * placement.damage.deform(middle);
                    assert!(
                        at.coords.xz().norm() < 150.0 && (-0.7..15.0).contains(&at.y),
                        "seed {seed}: {at}"
                    );
                }
            }
        }
        assert!(world.bodies().all(|body| body.damage().tightest_cell() > 0.0));
        assert!(world.bodies().flat_map(|body| body.parts()).any(|(_, state)| state == "detached"));
    }
}

#[test]
fn a_removed_body_is_no_longer_in_the_way() {
    let mut track = Track::new();
    let other = track.world.spawn(car(), Point3::new(0.0, 0.0, 6.0), 0.0).unwrap();
    track.world.step();
    track.world.remove(other).unwrap();
    track.launch((Vector3::z() * CRASH).into());
    track.run(1.0);
    assert!(track.body().damage().is_whole() && track.position().z > 14.0);
}
