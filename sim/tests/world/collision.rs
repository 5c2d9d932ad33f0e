//! Collision that follows dents.

use crumple_content::rig::DeformProfile;
use crumple_sim::{CollisionSettings, STEP, SimSettings};

use crate::support::{CRASH, Track, car, car_with};

fn dented(change: impl FnOnce(&mut CollisionSettings)) -> Track {
    let mut track = Track::with(car(), |it| change(&mut it.collision));
    track.hit_nose(CRASH);
    track.run(STEP);
    track
}

#[test]
fn blocks_are_cut_to_the_tolerance_and_the_cap() {
    let whole = Track::new().blocks();
    let usual = dented(|_| {}).blocks().len();
    assert!(usual > whole.len() + 4);
    assert!(dented(|it| it.block_tolerance = 15.0).blocks().len() < usual);
    assert_eq!(dented(|it| it.max_blocks = 6).blocks().len(), 6);
    let uncut = dented(|it| it.max_blocks = 1).blocks();
    assert!(uncut.len() == whole.len() && uncut != whole);
}

#[test]
fn a_crushed_car_gets_closer_to_the_wall() {
    let reach = |deform| {
        let mut track = Track::with(car(), |it| it.collision.deform = deform);
        track.crash_into_wall(CRASH);
        track.drive([0.3, 0.0, 0.0], 2.0);
        track.position().z
    };
    assert!(reach(true) > reach(false) + 0.3);
}

#[test]
fn the_project_and_the_profile_can_each_turn_it_off() {
    let whole = Track::new().blocks();
    let mut track = dented(|it| it.deform = false);
    track.world.configure(SimSettings::default());
    track.run(1.0);
    assert_eq!(track.blocks(), whole, "the setting is read at the spawn");

    let rigid = DeformProfile { deform_collision: false, ..DeformProfile::default() };
    let mut track = Track::with(car_with(|rig| rig.profile = Some(rigid)), |_| {});
    track.hit_nose(CRASH);
    track.run(1.0);
    assert_eq!(track.blocks(), whole);
}

#[test]
fn builds_wait_for_the_distance_and_the_pause() {
    let whole = Track::new().blocks();
    assert_eq!(dented(|it| it.rebuild_distance = 90.0).blocks(), whole);
    for (pause, is_rebuilt) in [(0.5, false), (0.2, true)] {
        let mut track = dented(|it| it.rebuild_pause = pause);
        let first = track.blocks();
        track.hit_left_door(8.0);
        track.run(0.4);
        assert_eq!(track.blocks() != first, is_rebuilt);
        track.run(0.2);
        assert_ne!(track.blocks(), first);
        track.world.repair(track.id).unwrap();
        assert_eq!(track.blocks(), whole);
    }
}

#[test]
fn a_deferred_build_lands_one_step_later() {
    let whole = Track::new().blocks();
    for (frames, is_deferred) in [(-3, false), (0, false), (1, true), (7, true)] {
        let mut track = Track::with(car(), |it| it.collision.defer_frames = frames);
        track.world.set_solids(&[crate::support::block([0.0, 2.0, 3.5], [9.0, 2.0, 0.5])]);
        track.launch([0.0, 0.0, CRASH]);
        while track.body().damage().max_dent() == 0.0 && track.world.time() < 1.0 {
            track.run(STEP);
        }
        assert_eq!(track.blocks() == whole, is_deferred);
        assert_eq!(track.body().parts().all(|(_, state)| state == "attached"), is_deferred);
        track.run(STEP);
        assert_ne!(track.blocks(), whole);
    }
}

#[test]
fn a_torn_part_leaves_a_notch() {
    let blocks = |detach_dent| {
        let design =
            car_with(|rig| rig.parts.iter_mut().for_each(|it| it.detach_dent = detach_dent));
        let mut track = Track::with(design, |_| {});
        track.hit_left_door(2.0);
        track.run(STEP);
        track.blocks().len()
    };
    assert!(blocks(0.01) > blocks(1.0));
}
