//! Dirt gathers where tyres throw it, clears, stacks and is reported.

use crumple_content::Covering;
use crumple_content::fx::{Assets, SurfaceTable};
use crumple_sim::{
    Channel, Dirt, DirtChange, DirtSettings, EventKind, LayerOrder, Reach, SimSettings, Spray,
    Tread,
};
use nalgebra::Point3;

use crate::support::{Track, assert_between, block, car};

const MUD: [f32; 4] = [0.0, 0.1, 0.0, 0.0];

/// A car on a wide slab of one material, with the built-in surface table.
fn on(material: &str, change: impl FnOnce(&mut SimSettings)) -> Track {
    let mut track = Track::with(car(), change);
    track.world.set_solids(&[block([0.0, -1.0, 0.0], [500.0, 1.0, 500.0])]);
    track.world.set_coverings(&[Covering { solids: 0..1, material: material.into() }]);
    track.world.set_surfaces(SurfaceTable::open("default", &Assets::default()).unwrap());
    track
}

fn means(track: &Track) -> [f32; 4] {
    Channel::ALL.map(|channel| track.body().dirt().mean(channel))
}

/// The cover at the node nearest to a point of the body.
fn cover_at(track: &Track, point: [f32; 3]) -> [f32; 4] {
    let mut nearest = (f32::MAX, 0);
    track.body().damage().grid().for_each_node(|node, _, place| {
        let distance = (place - Point3::from(point)).norm();
        nearest = if distance < nearest.0 { (distance, node) } else { nearest };
    });
    let cover = track.body().dirt().nodes().values().map_or([0; 4], |nodes| nodes[nearest.1]);
    cover.map(|steps| (f32::from(steps) / 6.5535).round() / 1e4)
}

/// Dirt with no world round it.
fn bare() -> (Dirt, Spray) {
    let spray = Spray::new(Track::new().body().damage().grid(), &car().rig().wheels);
    (Dirt::for_spray(&spray), spray)
}

fn lasting() -> DirtSettings {
    DirtSettings {
        dust_clears: 0.0,
        mud_clears: 0.0,
        snow_clears: 0.0,
        wet_clears: 0.0,
        ..Default::default()
    }
}

fn change_times(track: &mut Track) -> Vec<f64> {
    track
        .world
        .take_events()
        .filter(|it| it.kind == EventKind::DirtChanged)
        .map(|it| it.time)
        .collect()
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let it = DirtSettings::default();
    assert_eq!([it.interval, it.reference_speed, it.max_speed_scale], [0.2, 8.0, 2.0]);
    assert_eq!([it.event_pause, it.event_threshold], [0.5, 0.02]);
    assert_eq!((it.order, it.fixed_ranks()), (LayerOrder::Fixed, [0, 1, 2, 3]));
}

#[test]
fn each_surface_gives_its_own_dirt_and_effect() {
    for (material, most, effect) in [
        ("gravel", Channel::Dust, "dust"),
        ("Road_MUD.001", Channel::Mud, "mud_spray"),
        ("snow", Channel::Snow, "snow_spray"),
        ("water", Channel::Wet, "splash"),
    ] {
        let mut track = on(material, |_| {});
        track.drive([1.0, 0.0, 0.0], 3.0);
        let means = means(&track);
        assert!(
            means[most as usize] > 0.02 && means.iter().all(|it| *it <= means[most as usize]),
            "{material}: {means:?}"
        );
        assert!(track.body().dirt().wheels().all(|wheel| wheel.cover[most as usize] > 0.2));
        assert_eq!(track.world.effects().last_request().unwrap().effect.as_deref(), Some(effect));
        assert!(track.world.rolling(track.body()).all(|tyre| tyre.surface.sound.volume > 0.0));
    }
}

#[test]
fn asphalt_an_unknown_material_or_no_table_leaves_a_body_clean() {
    let mut no_table = on("mud", |_| {});
    no_table.world.set_surfaces(SurfaceTable::default());
    for mut track in [on("asphalt", |_| {}), on("marzipan", |_| {}), no_table] {
        track.drive([1.0, 0.0, 0.0], 1.0);
        assert!(track.body().dirt().is_clean());
        assert_eq!(track.world.effects().stats().requests, 0);
    }
}

#[test]
fn mud_gathers_in_arches_on_sills_and_on_the_tail_and_does_not_change_the_drive() {
    let (mut track, mut clean) = (on("mud", |_| {}), on("asphalt", |_| {}));
    [&mut track, &mut clean].into_iter().for_each(|it| it.drive([1.0, 0.0, 0.0], 2.5));
    let (size, [x, y, z]) = (track.body().size(), car().rig().wheels[0].center);
    let mud = |point| cover_at(&track, point)[Channel::Mud as usize];
    let (roof, nose) = (mud([0.0, size.y, 0.0]), mud([0.0, 0.6, size.z / 2.0]));
    for place in [[x, 2.1 * y, z], [x, 0.25, 0.0], [0.0, 0.5, -size.z / 2.0]] {
        assert!(
            mud(place) > 0.15 && roof.max(nose) < 0.01,
            "{place:?}: {} against {roof} and {nose}",
            mud(place)
        );
    }
    assert_eq!(track.world.state_hash(), clean.world.state_hash());
}

#[test]
fn rates_scale_with_speed_up_to_the_cap() {
    for (speed, expected) in
        [(0.0, 0.0), (4.0, 0.05), (8.0, 0.1), (-8.0, 0.1), (16.0, 0.2), (60.0, 0.2)]
    {
        let (mut dirt, spray) = bare();
        dirt.advance(1.0, &[Tread { speed, rates: MUD }; 4], &spray, &lasting());
        assert_between(dirt.wheels().next().unwrap().cover[1], expected - 1e-6, expected + 1e-6);
    }
}

#[test]
fn one_tyre_dirties_its_own_wheel_and_side_and_in_reverse_the_nose() {
    let left = car().rig().wheels.iter().position(|wheel| wheel.center[0] > 0.0).unwrap();
    for speed in [8.0, -8.0] {
        let ((mut dirt, spray), mut tyres) = (bare(), [Tread::default(); 4]);
        tyres[left] = Tread { speed, rates: MUD };
        dirt.advance(5.0, &tyres, &spray, &lasting());
        let [right_side, left_side, _, _, rear, front] = dirt.side_means().map(|side| side[1]);
        assert!(
            left_side > 2.0 * right_side && (rear > front) == (speed > 0.0),
            "{:?}",
            dirt.side_means()
        );
        assert!(dirt.wheels().enumerate().all(|(wheel, coat)| coat.is_clean() != (wheel == left)));
    }
}

#[test]
fn each_channel_clears_at_its_own_rate_at_each_interval() {
    let mut track = on("asphalt", |it| {
        it.dirt = DirtSettings {
            interval: 0.5,
            dust_clears: 0.1,
            mud_clears: 0.2,
            wet_clears: 0.4,
            ..lasting()
        };
    });
    Channel::ALL
        .into_iter()
        .for_each(|it| track.world.change_dirt(track.id, DirtChange::Fill(it, 0.5)).unwrap());
    let is_update = |_: &u32| {
        let before = track.body().dirt().nodes().version();
        track.world.step();
        track.body().dirt().nodes().version() != before
    };
    assert_eq!((0..60).filter(is_update).count(), 2);
    let wheel = track.body().dirt().wheels().next().unwrap().cover;
    for (channel, expected) in [0.4, 0.3, 0.5, 0.1].into_iter().enumerate() {
        assert_between(means(&track)[channel], expected - 1e-4, expected + 1e-4);
        assert_between(wheel[channel], expected - 1e-4, expected + 1e-4);
    }
    track.world.change_dirt(track.id, DirtChange::Fill(Channel::Snow, 0.0)).unwrap();
    track.run(5.0);
    assert_eq!(track.body().dirt().nodes().bytes(), 0, "a body that has come clean keeps nothing");
}

#[test]
fn the_latest_layer_ranks_highest_and_overlays_lie_above_all() {
    let settings = DirtSettings { order: LayerOrder::MostRecentOnTop, ..lasting() };
    let (mut dirt, spray) = bare();
    dirt.fill(Channel::Snow, 0.5).unwrap();
    for rates in [MUD, [0.1, 0.0, 0.0, 0.0]] {
        dirt.advance(1.0, &[Tread { speed: 8.0, rates }; 4], &spray, &settings);
    }
    let expected = [1.0, 2.0 / 3.0, 1.0 / 3.0, 0.0];
    assert_eq!(dirt.wheels().next().unwrap().ranks, expected);
    assert!(dirt.layers(None).ranks.values().unwrap().contains(&0b00_01_10_11));

    let reordered = DirtSettings { dust_order: 9, mud_overlays: true, ..Default::default() };
    assert_eq!(reordered.fixed_ranks(), [1, 2, 0, 3]);
}

#[test]
fn a_frozen_body_s_dirt_stands_still_but_takes_wash_fill_and_add() {
    let mut track = on("mud", |_| {});
    track.world.freeze_dirt([track.id]);
    let nose = Some(Reach { center: Point3::new(0.0, 0.5, 2.0), radius: 0.8 });
    for change in [
        DirtChange::Fill(Channel::Wet, 0.5),
        DirtChange::Add(Channel::Wet, 0.25, None),
        DirtChange::Wash(nose),
        DirtChange::Add(Channel::Snow, 0.5, nose),
    ] {
        track.world.change_dirt(track.id, change).unwrap();
    }
    track.drive([1.0, 0.0, 0.0], 1.0);
    assert_eq!(cover_at(&track, [0.0, 0.5, 2.0]), [0.0, 0.0, 0.5, 0.0]);
    assert_eq!(cover_at(&track, [0.0, 0.5, -2.0]), [0.0, 0.0, 0.0, 0.75]);

    track.world.freeze_dirt([]);
    track.run(1.0);
    assert!(means(&track)[1] > 0.0);
    track.world.change_dirt(track.id, DirtChange::Wash(None)).unwrap();
    assert!(track.body().dirt().is_clean());
    let nowhere = Reach { center: Point3::origin(), radius: f32::NAN };
    assert!(track.world.change_dirt(track.id, DirtChange::Wash(Some(nowhere))).is_err());
}

#[test]
fn a_torn_off_part_keeps_the_dirt_that_it_had() {
    let mut track = on("mud", |it| it.dirt = lasting());
    track.world.change_dirt(track.id, DirtChange::Fill(Channel::Dust, 0.5)).unwrap();
    track.hit_nose(25.0);
    track.run(0.5);
    let part = track.body().parts().position(|(_, state)| state == "detached").unwrap();
    track.drive([-1.0, 0.0, 0.0], 2.0);
    let nodes = track.body().dirt().layers(Some(part)).cover.values().unwrap();
    assert!(nodes.iter().all(|node| node[0] == 32768 && node[1] < 650) && means(&track)[1] > 0.01);
}

#[test]
fn water_rinses_and_wets_up_to_its_line() {
    let mut track = Track::new();
    track.world.change_dirt(track.id, DirtChange::Fill(Channel::Mud, 0.5)).unwrap();
    track.world.soak(track.id, 0.6, 2.0).unwrap();
    assert_eq!(cover_at(&track, [0.9, 0.3, 0.0]), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(cover_at(&track, [0.9, 1.0, 0.0]), [0.0, 0.5, 0.0, 0.0]);
}

#[test]
fn dirt_changed_events_keep_their_pause_and_threshold() {
    let mut track = on("mud", |_| {});
    track.drive([1.0, 0.0, 0.0], 4.0);
    let times = change_times(&mut track);
    assert!(times.len() >= 4 && times.windows(2).all(|pair| pair[1] - pair[0] >= 0.5), "{times:?}");

    let mut track = on("asphalt", |it| it.dirt = lasting());
    for expected in [0, 1, 0] {
        track.world.change_dirt(track.id, DirtChange::Add(Channel::Dust, 0.015, None)).unwrap();
        track.run(1.0);
        assert_eq!(change_times(&mut track).len(), expected);
    }
}
