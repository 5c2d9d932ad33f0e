//! Recording and playing back.

use crumple_sim::{
    BodyId, Channel, Controls, DirtChange, Fidelity, FileError, Player, Recorder, Recording, Save,
    SimSettings, View, World,
};
use nalgebra::Point3;

use crate::support::{Track, car, car_with};

/// Seven seconds with every kind of action, and the hash at each step after its actions.
fn recording() -> (Vec<u8>, Vec<u64>) {
    let mut track = Track::new();
    track.run(0.5);
    let mut recorder = Recorder::start(&mut track.world, "yard", Vec::new()).unwrap();
    let mut hashes = Vec::new();
    for step in 0..=420 {
        let Track { world, id } = &mut track;
        match step {
            0 => world.drive(*id, Controls { throttle: 1.0, ..Controls::default() }).unwrap(),
            20 => _ = world.spawn(car(), Point3::new(0.3, 0.0, 12.0), 1.0).unwrap(),
            50 => world.launch(*id, [0.0, 0.0, 22.0].into()).unwrap(),
            130 => {
                let mut settings = SimSettings::default();
                settings.parts.ajar_speed = 300.0;
                world.configure(settings);
            }
            140 | 420 => _ = track.hit([-9.0, 0.6, 0.0], [1.0, 0.0, 0.0], 14.0),
            200 => world.change_dirt(*id, DirtChange::Fill(Channel::Snow, 0.5)).unwrap(),
            250 => world.repair(BodyId(2)).unwrap(),
            300 => world.reset(*id).unwrap(),
            350 => world.remove(BodyId(2)).unwrap(),
            _ => {}
        }
        hashes.push(track.world.state_hash());
        let eye = Point3::new(step as f32, 2.0, 0.0);
        recorder.watch(&track.world, View { eye, target: Point3::origin(), y_fov: 1.0 });
        if step < 420 {
            recorder.step(&mut track.world).unwrap();
        }
    }
    (recorder.finish(&mut track.world).unwrap(), hashes)
}

fn start(file: &[u8], design: std::sync::Arc<crumple_sim::Design>) -> (Player, World) {
    let mut world = World::new();
    (Player::start(Recording::read(file).unwrap(), [design].into(), &mut world).unwrap(), world)
}

#[test]
fn it_plays_and_scrubs_to_the_same_hashes() {
    let (file, hashes) = recording();
    let (mut player, mut world) = start(&file, car());
    for (step, hash) in hashes.iter().enumerate() {
        assert_eq!(world.state_hash(), *hash, "at step {step}");
        player.step(&mut world).unwrap();
    }
    assert_eq!((player.progress(&world), player.fidelity()), ([420; 2], &Fidelity::Exact));
    assert!(world.body(BodyId(1)).unwrap().dirt().mean(Channel::Snow) > 0.3);

    let (mut player, mut world) = start(&file, car());
    for step in [400, 77, 0, 260, 19, 20, 135, 420] {
        player.seek(&mut world, step).unwrap();
        assert_eq!(world.state_hash(), hashes[step as usize], "at step {step}");
        assert_eq!(world.settings().parts.ajar_speed, if step < 130 { 90.0 } else { 300.0 });
        assert_eq!(player.view(&world, 1.0).unwrap().eye.x, step as f32);
        assert!(!player.is_overruled(&world));
    }
    world.repair(BodyId(1)).unwrap();
    assert!(player.is_overruled(&world));
}

#[test]
fn keyframes_keep_other_physics_on_course() {
    let (file, _) = recording();
    let (mut exact, mut recorded) = start(&file, car());
    let (mut player, mut world) = start(&file, car_with(|rig| rig.handling.power = 20.0));
    let place = |world: &World| world.body(BodyId(1)).unwrap().world_from_body().translation.vector;
    let mut strayed = 0.0_f32;
    for _ in 0..420 {
        exact.step(&mut recorded).and(player.step(&mut world)).unwrap();
        strayed = strayed.max((place(&world) - place(&recorded)).norm());
    }
    assert!(strayed > 0.5 && matches!(player.fidelity(), Fidelity::Portable(_)));
    assert_eq!((place(&world), world.damage_hash()), (place(&recorded), recorded.damage_hash()));
}

#[test]
fn one_that_was_cut_short_plays_as_far_as_it_goes_and_a_damaged_one_not_at_all() {
    let (mut file, hashes) = recording();
    let (mut player, mut world) = start(&file[..file.len() * 2 / 3], car());
    player.seek(&mut world, 999).unwrap();
    let [played, _] = player.progress(&world);
    assert!((20..420).contains(&played) && world.state_hash() == hashes[played as usize]);

    assert!(matches!(Save::read(&file).err(), Some(FileError::OtherKind { .. })));
    assert_eq!(Recording::read(&file[..100]).err(), Some(FileError::CutShort));
    file[2000] ^= 1;
    assert!(matches!(Recording::read(&file).err(), Some(FileError::Damaged(_))));
}

/// The fixture was written in the first release. Never replace it.
#[test]
fn a_recording_of_format_1_plays() {
    let (mut player, mut world) = start(include_bytes!("fixtures/format-1.film"), car());
    let dent = world.body(BodyId(1)).unwrap().damage().max_dent();
    (0..130).for_each(|_| player.step(&mut world).unwrap());
    let body = world.body(BodyId(1)).unwrap();
    assert!(dent > 0.1 && body.world_from_body().translation.z > 15.0);
    assert!(
        body.dirt().mean(Channel::Snow) > 0.3 && player.view(&world, 1.0).unwrap().eye.x == 5.0
    );
}
