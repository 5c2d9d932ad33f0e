//! Cars and debris in water.

use crumple_content::{Geometry, MeshData, Ripple, Spacer, WaterBody};
use crumple_sim::Channel;
use nalgebra::{Isometry3, Matrix4, Vector3};

use crate::support::*;

/// A car on the floor, under or in water that stands at `level`.
fn flooded(level: f32, spacers: &[Spacer]) -> Track {
    let positions = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
        .map(|[x, z]| [200.0 * x, level, 200.0 * z]);
    let sheet = MeshData {
        positions: positions.into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        ..MeshData::default()
    };
    let mut track = Track::new();
    track.world.set_water(
        vec![WaterBody::new(&Geometry::build(sheet), &Matrix4::identity(), 100.0)],
        spacers,
    );
    track
}

fn coast(mut track: Track) -> f32 {
    track.launch([0.0, 0.0, 12.0]);
    track.run(1.5);
    track.body().velocity().norm()
}

#[test]
fn deeper_water_slows_a_car_more_unless_a_spacer_keeps_it_out() {
    let [dry, ford, flood] = [-1.0, 0.3, 0.9].map(|level| coast(flooded(level, &[])));
    assert!(dry > 1.5 * ford && ford > 1.5 * flood, "{dry} {ford} {flood}");
    let dock = Spacer {
        world_from_local: Isometry3::identity(),
        half_size: Vector3::repeat(50.0),
        is_round: false,
    };
    assert_eq!(coast(flooded(0.9, &[dock])), dry);
}

#[test]
fn a_wake_follows_a_moving_car_and_dies_away() {
    let mut track = flooded(0.3, &[]);
    track.run(0.5);
    assert!(track.world.ripples().is_empty() && track.world.effects().last_request().is_none());
    track.drive([1.0, 0.0, 0.0], 2.0);
    let newest = *track.world.ripples().last().unwrap();
    assert!(
        (newest.center.y - 0.3).abs() < 1e-4
            && (newest.center.coords - track.position()).norm() < 3.0
    );
    assert_eq!(track.world.effects().last_request().unwrap().custom_name, "splash");
    track.drive([0.0, 0.0, 1.0], 4.0 + Ripple::LIFETIME);
    assert!(track.world.ripples().is_empty());
}

#[test]
fn water_rinses_and_wets_only_as_high_as_it_stands() {
    let [shallow, deep] = [0.4, 3.0].map(|level| {
        let mut track = flooded(level, &[]);
        track.world.dirt_mut(track.id).unwrap().fill(Channel::Mud, 1.0).unwrap();
        track.run(4.0);
        [Channel::Mud, Channel::Wet].map(|channel| track.body().dirt().mean(channel))
    });
    assert!(deep[0] < 0.05 && deep[1] > 0.9, "{deep:?}");
    assert_between(shallow[0], 0.55, 0.8);
    assert_between(shallow[1], 0.2, 0.45);
}

#[test]
fn a_car_sinks_and_its_door_floats() {
    let mut track = flooded(2.5, &[]);
    for _ in 0..4 {
        track.hit_left_door(20.0);
    }
    track.launch([-1.0, 0.0, 0.0]);
    track.run(12.0);
    let (body, rig) = (track.body(), track.body().design().rig());
    let heights = body.placements().map(|it| {
        (it.world_from_local * rig.groups[it.group].assembly.bounds(&rig.model).center()).y
    });
    assert_between(heights.fold(0.0, f32::max), 2.2, 3.0);
    assert!(track.position().y < 0.3);
}
