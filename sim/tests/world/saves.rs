//! Saving and restoring.

use std::sync::Arc;

use crumple_content::Solid;
use crumple_sim::{
    BodyId, Channel, Controls, Design, Designs, DirtChange, Fidelity, FileError, Ray, Save,
    SimSettings, World,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::{Track, block, car, car_with};

fn saved(world: &World) -> Vec<u8> {
    let mut file = Vec::new();
    world.save("yard", &mut file).unwrap();
    file
}

/// All that can be seen of a world's bodies, other than their exact places.
fn looks(world: &World) -> Vec<String> {
    let look = |body: &crumple_sim::Body| {
        let (panes, parts): (Vec<_>, Vec<_>) = (body.panes().collect(), body.parts().collect());
        let place = body.world_from_body().translation.vector;
        let (dent, mud) = (body.damage().max_dent(), body.dirt().mean(Channel::Mud));
        format!("{place:.2?} {dent:.2} {mud:.3} {panes:?} {parts:?}")
    };
    world.bodies().map(look).collect()
}

/// A muddy car with a crushed nose, broken glass, and a door on the ground.
fn wreck() -> Track {
    let mut track = Track::with(car(), |it| it.parts.lie_time = 30.0);
    track.world.change_dirt(track.id, DirtChange::Fill(Channel::Mud, 0.3)).unwrap();
    track.hit_nose(15.0);
    track.hit_left_door(35.0);
    track.run(1.0);
    track
}

#[test]
fn a_world_saved_in_mid_crash_goes_on_identically() {
    let flimsy = car_with(|rig| rig.parts.iter_mut().for_each(|part| part.detach_dent = 0.25));
    let designs = [car(), Arc::new(Design::new(flimsy.rig().clone()).named("flimsy"))];
    let mut settings = SimSettings::default();
    (settings.parts.lie_time, settings.parts.stop_bounce) = (0.5, 0.3);
    let scenery = [block([3.0, 0.5, 0.0], [0.3, 0.5, 0.3])];
    let mut world = World::new();
    world.configure(settings);
    world.set_solids(&scenery);
    let ids = world.pile_up(&designs, 16, 3).unwrap();
    world.drive(ids[0], Controls { throttle: 1.0, steer: 0.2, ..Controls::default() }).unwrap();

    let mut copies: Vec<World> = Vec::new();
    for step in 0..170 {
        if [0, 35, 41, 42, 60, 110].contains(&step) {
            let mut copy = World::new();
            copy.set_solids(&scenery);
            let fidelity =
                copy.restore(&Save::read(&saved(&world)).unwrap(), &designs.clone().into());
            assert_eq!(fidelity, Ok(Fidelity::Exact), "at step {step}");
            assert_eq!(
                (copy.state_hash(), copy.settings()),
                (world.state_hash(), world.settings())
            );
            copies.push(copy);
        }
        world.step();
        for (index, copy) in copies.iter_mut().enumerate() {
            copy.step();
            assert_eq!(copy.state_hash(), world.state_hash(), "copy {index} at step {step}");
        }
    }
    assert!(world.bodies().flat_map(|body| body.parts()).any(|(_, state)| state == "detached"));
}

#[test]
fn a_save_leaves_the_scenery_out_and_is_exact_even_when_saved_again_at_once() {
    const SIDE: u32 = 100;
    let corner = |at: u32| {
        let [x, z] = [at % SIDE, at / SIDE].map(|it| 0.4 * it as f32 - 20.0);
        [x, 0.2 + 0.1 * x.sin() * z.cos(), z].into()
    };
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1);
    let halves = |at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]];
    let (points, triangles) =
        ((0..SIDE * SIDE).map(corner).collect(), cells.flat_map(halves).collect());
    let hills = [Solid::Mesh { points, triangles }];
    let reloaded = |world: &World| {
        let (mut copy, file) = (World::new(), saved(world));
        copy.set_solids(&hills);
        assert!(file.len() < 200_000, "{} bytes", file.len());
        assert_eq!(copy.restore(&Save::read(&file).unwrap(), &[car()].into()), Ok(Fidelity::Exact));
        copy
    };
    let mut world = World::new();
    world.set_solids(&hills);
    let id = world.spawn(car(), [0.0, 1.0, 0.0].into(), 0.0).unwrap();
    let flank = Ray { origin: [9.0, 0.6, 0.0].into(), direction: [-1.0, 0.0, 0.0].into() };
    world.hit(id, flank, 35.0).unwrap();
    world.launch(id, [14.0, -6.0, 0.0].into()).unwrap();

    let mut copies = Vec::new();
    for step in 0..150 {
        if step % 25 == 0 {
            copies.push(reloaded(&reloaded(&world)));
        }
        world.step();
        for (index, copy) in copies.iter_mut().enumerate() {
            copy.step();
            assert_eq!(copy.state_hash(), world.state_hash(), "copy {index} at step {step}");
        }
    }
}

#[test]
fn portable_state_alone_keeps_places_and_damage() {
    let mut track = wreck();
    track.drive([0.5, 0.0, 0.0], 0.5);
    let mut copy = World::new();
    let save = Save::read(&saved(&track.world)).unwrap().without_solver();
    assert_eq!((save.scene(), save.designs().bodies), ("yard", ["car".to_owned()].into()));
    assert!(matches!(copy.restore(&save, &[car()].into()), Ok(Fidelity::Portable(_))));
    assert_eq!(
        (looks(&copy), copy.damage_hash()),
        (looks(&track.world), track.world.damage_hash())
    );

    track.run(1.0);
    (0..60).for_each(|_| copy.step());
    let place = copy.body(track.id).unwrap().world_from_body().translation.vector;
    assert!((place - track.position()).norm() < 0.05, "{place} {}", track.position());
}

#[test]
fn a_changed_rig_or_scene_still_loads_and_says_so() {
    let track = wreck();
    let save = Save::read(&saved(&track.world)).unwrap();
    let mut world = World::new();
    let finer = car_with(|rig| (rig.lattice.resolution, rig.handling.mass) = ([9, 5, 20], 900.0));
    assert_eq!(
        world.restore(&save, &[finer].into()),
        Ok(Fidelity::Portable("`car` has changed".into()))
    );
    assert_eq!(looks(&world), looks(&track.world));
    world.set_solids(&[block([9.0, 0.0, 0.0], [1.0; 3])]);
    assert_eq!(
        world.restore(&save, &[car()].into()),
        Ok(Fidelity::Portable("the scene has changed".into()))
    );
}

#[test]
fn a_bad_file_is_refused_and_the_world_stays() {
    let file = saved(&wreck().world);
    let refusal = |file: &[u8]| Save::read(file).err();
    assert_eq!(refusal(b"glTF"), Some(FileError::Foreign("save")));
    assert_eq!(
        refusal(&[&file[..12], &[2, 0, 0, 0], &file[16..]].concat()),
        Some(FileError::Newer(2))
    );
    for at in (0..file.len()).step_by(97).chain(0..40).chain(file.len() - 20..file.len()) {
        let mut flipped = file.clone();
        flipped[at] ^= 0x10;
        assert!(refusal(&flipped).is_some() && refusal(&file[..at]).is_some(), "at byte {at}");
    }
    let mut track = Track::new();
    let before = track.world.state_hash();
    let refusal = track.world.restore(&Save::read(&file).unwrap(), &[].into());
    assert_eq!(
        (refusal, track.world.state_hash()),
        (Err(FileError::NoDesign("car".into())), before)
    );
}

#[test]
fn a_forged_solver_snapshot_is_passed_over_or_harmless() {
    let mut track = wreck();
    track.world.spawn(car(), [0.0, 0.0, 4.0].into(), 0.0).unwrap();
    track.drive([1.0, 0.0, 0.0], 1.0);
    let file = saved(&track.world);
    let tag = file.windows(4).position(|it| it == b"SOLV").unwrap();
    let chunk = tag + 16..file.len() - 16;
    let mut passed_over = 0;
    for at in chunk.clone().step_by(61) {
        let mut forged = file.clone();
        forged[at] ^= 1 << (at % 7);
        let sum = xxh3_64_with_seed(&forged[chunk.clone()], u32::from_le_bytes(*b"SOLV").into());
        forged[tag + 8..tag + 16].copy_from_slice(&sum.to_le_bytes());
        let mut world = World::new();
        let fidelity = world.restore(&Save::read(&forged).unwrap(), &[car()].into()).unwrap();
        passed_over += usize::from(fidelity != Fidelity::Exact);
        assert_eq!(world.damage_hash(), track.world.damage_hash());
        (0..8).for_each(|_| world.step());
        world.repair(track.id).unwrap();
        world.step();
    }
    assert!(passed_over > 0);
}

/// The fixture is of `wreck()` and a broken crate, as the first release saved it. Never replace it: a new
/// format gets one of its own beside it.
#[test]
fn a_save_of_format_1_opens() {
    let save = Save::read(include_bytes!("fixtures/format-1.save")).unwrap();
    let mut world = World::new();
    let props = vec![crate::props::design("crate", "wood", |_| {})];
    world.restore(&save, &Designs { bodies: vec![car()], props }).unwrap();
    assert!(world.prop(BodyId(2)).unwrap().is_broken());
    let body = world.body(BodyId(1)).unwrap();
    assert_eq!((world.steps(), world.settings().parts.lie_time), (60, 30.0));
    assert!((0.5..0.9).contains(&body.damage().max_dent()));
    assert!((body.dirt().mean(Channel::Mud) - 0.3).abs() < 0.01);
    assert!(body.parts().any(|part| part == ("door_left", "detached")));
    assert!(body.panes().any(|(_, state)| state == "shattered"));

    let ray = Ray { origin: [-9.0, 0.6, 0.0].into(), direction: [1.0, 0.0, 0.0].into() };
    assert!(world.hit(BodyId(1), ray, 8.0).unwrap().depth > 0.05);
    (0..30).for_each(|_| world.step());
}

#[test]
fn props_and_their_debris_go_on_identically() {
    let mut track = Track::new();
    let designs =
        Designs { bodies: vec![car()], props: vec![crate::props::design("crate", "wood", |_| {})] };
    for z in [4.0, 7.0, 30.0] {
        track.world.place_prop(designs.props[0].clone(), [0.0, 0.0, z].into(), 0.3, false).unwrap();
    }
    track.launch([0.0, 0.0, 14.0]);
    track.run(0.2);
    let save = Save::read(&saved(&track.world)).unwrap();
    let (mut exact, mut portable) = (World::new(), World::new());
    assert_eq!(exact.restore(&save, &designs), Ok(Fidelity::Exact));
    portable.restore(&save.without_solver(), &designs).unwrap();
    let pieces = |world: &World| world.props().map(|it| it.debris().len()).collect::<Vec<_>>();
    assert!(pieces(&portable) == pieces(&track.world) && pieces(&portable)[0] > 3);
    track.run(1.0);
    (0..60).for_each(|_| exact.step());
    (0..60).for_each(|_| portable.step());
    assert_eq!(
        (exact.state_hash(), pieces(&portable)),
        (track.world.state_hash(), pieces(&track.world))
    );
}
