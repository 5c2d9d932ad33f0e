//! Hinged parts, and the settings that govern them.

use crumple_content::rig::{Part, Role};
use crumple_sim::{EventKind, PartCollision, PartSettings, Placement, STEP};
use nalgebra::Point3;

use crate::support::{Track, assert_between, block, car, car_with};

fn door_index() -> usize {
    car().rig().parts.iter().position(|part| part.name == "door_left").unwrap()
}

fn door(track: &Track) -> Option<Placement<'_>> {
    let groups = &track.body().design().rig().groups;
    track.body().placements().find(|it| groups[it.group].role == Role::Part(door_index()))
}

fn state(track: &Track) -> &'static str {
    track.body().parts().nth(door_index()).unwrap().1
}

/// How far the door is open, in degrees.
fn angle(track: &Track) -> f32 {
    let rotation = door(track).unwrap().world_from_local.rotation;
    rotation.angle_to(&track.body().world_from_body().rotation).to_degrees()
}

fn track(settings: impl FnOnce(&mut PartSettings), part: impl FnOnce(&mut Part)) -> Track {
    Track::with(car_with(|rig| part(&mut rig.parts[door_index()])), |it| settings(&mut it.parts))
}

/// A car whose left door has just come loose.
fn loosened(settings: impl FnOnce(&mut PartSettings)) -> Track {
    let mut track = track(settings, |door| door.loosen_dent = 0.02);
    track.hit_left_door(5.0);
    assert_eq!(state(&track), "swinging");
    track
}

fn angle_after(seconds: f32, settings: impl FnOnce(&mut PartSettings)) -> f32 {
    let mut track = loosened(settings);
    track.run(seconds);
    angle(&track)
}

#[test]
fn a_dent_loosens_a_part_and_a_deeper_one_tears_it_off() {
    let mut track = Track::new();
    let states = [4.0, 12.0, 35.0].map(|speed| {
        track.hit_left_door(speed);
        state(&track)
    });
    assert_eq!(states, ["attached", "swinging", "detached"]);
    let events: Vec<_> = track.world.take_events().map(|event| event.kind).collect();
    assert!(events.contains(&EventKind::PartLoosened(door_index())));
    assert!(events.contains(&EventKind::PartDetached(door_index())));
}

#[test]
fn a_swing_follows_its_speed_damping_spring_and_stop() {
    assert_between(angle_after(0.2, |_| {}), 15.0, 18.0);
    assert_between(angle_after(0.3, |it| it.ajar_speed = 45.0), 10.5, 13.0);
    assert_between(angle_after(3.0, |it| it.swing_damping = 5.0), 17.0, 19.0);
    assert_between(angle_after(3.0, |_| {}), 64.9, 65.1);
    // It is shut, but its bent latch keeps it from lying flush.
    assert_between(angle_after(3.0, |it| it.swing_spring = 20.0), 3.0, 5.0);
    assert!(angle_after(3.0, |it| it.stop_bounce = 1.0) < 60.0);
}

#[test]
fn braking_throws_a_door_open_and_the_jolt_push_adds_to_it() {
    let thrown = |jolt_push| {
        let mut track =
            loosened(|it| (it.jolt_push, it.ajar_speed, it.swing_damping) = (jolt_push, 60.0, 6.0));
        track.launch([0.0, 0.0, 20.0]);
        track.run(1.0);
        let before = angle(&track);
        track.drive([0.0, 0.0, 0.5], 0.3);
        angle(&track) - before
    };
    let (plain, pushed) = (thrown(0.0), thrown(1.0));
    assert!(plain > 0.5 && pushed > 1.8 * plain, "{plain} {pushed}");
}

#[test]
fn a_part_shakes_off_but_not_within_its_grace() {
    for (grace, after) in [(1.0, "detached"), (2.0, "swinging")] {
        let wear = |door: &mut Part| (door.loosen_dent, door.shake_off_travel) = (0.02, 10.0);
        let mut track = track(|it| it.tear_grace = grace, wear);
        track.hit_left_door(5.0);
        track.run(0.9);
        assert_eq!(state(&track), "swinging");
        track.run(0.3);
        assert_eq!(state(&track), after);
    }
}

#[test]
fn a_post_shuts_an_open_door_or_tears_it_off_and_the_car_feels_nothing() {
    let pass = |collision, speed: f32| {
        let mut track = loosened(|it| it.collision = collision);
        track.run(2.0);
        track.world.set_solids(&[block([1.5, 1.0, 3.0], [0.25, 1.0, 0.3])]);
        track.launch([0.0, 0.0, speed]);
        track.run(4.0 / speed);
        track
    };
    let (shut, ghost) =
        (pass(PartCollision::World, 3.0), pass(PartCollision::WorldWhenDetached, 3.0));
    assert!(angle(&shut) < 30.0 && angle(&ghost) > 60.0, "{} {}", angle(&shut), angle(&ghost));
    assert_eq!(shut.body().world_from_body(), ghost.body().world_from_body());
    assert_eq!(state(&pass(PartCollision::World, 15.0)), "detached");
}

#[test]
fn a_torn_part_is_held_while_another_vehicle_is_at_it() {
    let tear = |settings: fn(&mut PartSettings), gap: f32, closing: f32| {
        let mut track = track(settings, |door| door.detach_dent = 0.02);
        let beside = Point3::new(2.0 * car().rig().collision[1].corners[1][0] + gap, 0.0, 0.0);
        let other = track.world.spawn(car(), beside, 0.0).unwrap();
        track.run(STEP);
        track.world.launch(other, [-closing, 0.0, 0.0].into()).unwrap();
        track.hit_left_door(5.0);
        (track, other)
    };
    assert_eq!(state(&tear(|_| {}, 0.6, 0.0).0), "detached");
    assert_eq!(state(&tear(|it| it.hold_margin = 70.0, 0.6, 0.0).0), "held");
    assert_eq!(state(&tear(|_| {}, 0.6, 10.0).0), "held");
    assert_eq!(state(&tear(|it| it.hold_lookahead = 0.0, 0.6, 10.0).0), "detached");
    let (mut track, other) = tear(|_| {}, 0.15, 0.0);
    track.run(0.5);
    assert_eq!(state(&track), "held");
    track.world.launch(other, [0.0, 0.0, 10.0].into()).unwrap();
    track.run(1.0);
    assert_eq!(state(&track), "detached");
}

#[test]
fn a_fallen_part_keeps_its_dents_then_lies_and_sinks() {
    let mut track =
        track(|it| (it.lie_time, it.sink_time) = (4.0, 1.0), |door| door.detach_dent = 0.02);
    track.hit_left_door(8.0);
    let dent = track.body().damage().max_dent();
    track.hit_nose(20.0);
    track.drive([1.0, 0.0, 0.0], 3.5);
    let lying = door(&track).unwrap().world_from_local;
    assert_eq!(door(&track).unwrap().damage.max_dent(), dent);
    assert!(lying.translation.vector.norm() < 8.0 && track.position().z > 20.0);
    track.run(0.4);
    assert_between(
        door(&track).unwrap().world_from_local.translation.y - lying.translation.y,
        -0.01,
        0.01,
    );
    track.run(1.0);
    assert!(door(&track).unwrap().world_from_local.translation.y < lying.translation.y - 0.05);
    track.run(0.2);
    assert!(state(&track) == "gone" && door(&track).is_none());
}

#[test]
fn fallen_parts_collide_with_each_other_only_when_asked() {
    let apart = |collision| {
        let mut track = track(|it| it.collision = collision, |door| door.detach_dent = 0.02);
        let design = track.body().design().clone();
        let drop_door = |track: &mut Track| {
            track.hit_left_door(5.0);
            track.drive([1.0, 0.0, 0.0], 3.0);
        };
        drop_door(&mut track);
        let first = door(&track).unwrap().world_from_local;
        let mut twin = track.clone();
        twin.id = twin.world.spawn(design, Point3::origin(), 0.0).unwrap();
        drop_door(&mut twin);
        twin.id = track.id;
        (door(&twin).unwrap().world_from_local, first)
    };
    assert_ne!(apart(PartCollision::WorldAndParts).0, apart(PartCollision::World).0);
}
