//! Panes crack where they are struck or strained, and craze or burst.

use crumple_content::fx::EffectEvent;
use crumple_content::rig::GlassKind;
use crumple_sim::{Cue, MAX_CRACKS, PaneShape, PaneState};
use nalgebra::{Point3, Vector3};

use crate::support::{Track, car, car_with};

fn pane(kind: GlassKind) -> (usize, PaneShape) {
    let car = car();
    let largest = car.panes().filter(|(_, pane, _)| pane.kind == kind).max_by(|a, b| {
        let width = |shape: &PaneShape| shape.half_axes()[0].norm();
        width(a.2).total_cmp(&width(b.2))
    });
    largest.map(|(index, _, shape)| (index, shape.clone())).unwrap()
}

/// Hits a pane `aside` metres from its middle, and returns the point of the blow.
fn strike(track: &mut Track, shape: &PaneShape, aside: f32, speed: f32) -> Point3<f32> {
    let origin = shape.center + shape.half_axes()[0].normalize() * aside + shape.normal * 0.5;
    track.hit(origin.into(), (-shape.normal).into(), speed).point
}

fn state(track: &Track, pane: usize) -> (&'static str, &PaneState) {
    (track.body().panes().nth(pane).unwrap().1, &track.body().glass().0[pane])
}

#[test]
fn every_pane_is_a_piece_of_its_own_that_faces_out() {
    let car = car();
    assert!(car.panes().count() >= 4 && car.panes().count() == car.rig().panes.len());
    for (index, pane, shape) in car.panes() {
        assert!(
            shape.normal.dot(&(shape.center - Point3::from(Vector3::y() * 0.5))) > 0.0,
            "{}",
            pane.name
        );
        let sheet = car.rig().sheets.iter().find(|sheet| sheet.pane == index).unwrap();
        assert!(car.rig().model.materials[sheet.piece.primitive.material].is_pane);
        assert!(
            car.rig().model.triangles_of(sheet.piece).flatten().all(|it| shape.distance(it) < 0.06),
            "{}",
            pane.name
        );
    }
}

#[test]
fn cracks_start_at_each_blow_and_share_a_pane_until_it_is_repaired() {
    let (mut track, (index, shape)) = (Track::new(), pane(GlassKind::Laminated));
    let whole = track.world.state_hash();
    strike(&mut track, &shape, 0.0, 0.9);
    assert_eq!(state(&track, index).0, "intact");
    for (count, aside) in (1..).zip([-0.4, 0.4, -0.15, 0.15, 0.28]) {
        let point = strike(&mut track, &shape, aside, 2.2);
        let (name, PaneState { cracks, .. }) = state(&track, index);
        assert_eq!((name, cracks.len()), ("cracked", MAX_CRACKS.min(count)));
        let along_pane = |crack: Point3<f32>| (crack - point).cross(&shape.normal).norm();
        assert!(count > MAX_CRACKS || along_pane(cracks[count - 1].point) < 0.03);
    }
    track.world.repair(track.id).unwrap();
    assert!(track.body().panes().all(|(_, state)| state == "intact"));
    assert_eq!(track.world.state_hash(), whole);
    assert_eq!(track.world.effects_mut().take_cues().last(), Some(Cue::Clear(track.id)));
}

#[test]
fn laminated_glass_crazes_and_stays_while_tempered_glass_bursts_once() {
    for (kind, name, bursts) in
        [(GlassKind::Laminated, "crazed", 0), (GlassKind::Tempered, "shattered", 1)]
    {
        let (mut track, (index, shape)) = (Track::new(), pane(kind));
        let listener = track.world.effects_mut().listen(None);
        (0..2).for_each(|_| _ = strike(&mut track, &shape, 0.0, 13.0));
        assert_eq!(state(&track, index).0, name);
        let requests = track.world.effects_mut().take_requests(listener);
        let is_own = |it: &crumple_sim::Request| it.normal.dot(&shape.normal) > 0.99;
        let shards: Vec<_> =
            requests.filter(|it| it.event == EffectEvent::Break && is_own(it)).collect();
        assert_eq!(shards.len(), bursts);
        assert!(shards.iter().all(|it| it.effect.as_deref() == Some("glass_shards")));
    }
}

#[test]
fn a_bent_frame_breaks_glass_that_nothing_touched() {
    let broken = |speed, crack_strain: f32| {
        let mut track = Track::with(car(), |it| {
            (it.glass.crack_strain, it.glass.burst_strain) = (crack_strain, 2.5 * crack_strain)
        });
        track.hit_left_door(speed);
        track.body().glass().0.iter().filter(|pane| !pane.cracks.is_empty()).count()
    };
    assert_eq!((broken(2.5, 0.02), broken(18.0, 2.0)), (0, 0));
    assert!(broken(18.0, 0.02) > 0);
}

#[test]
fn a_pane_s_own_effect_and_first_six_meshes_beat_the_project_s() {
    let (index, shape) = pane(GlassKind::Tempered);
    let burst = |design| {
        let mut track = Track::with(design, |it| it.glass.shard_effect = "project's".into());
        let listener = track.world.effects_mut().listen(Some(track.id));
        strike(&mut track, &shape, 0.0, 7.5);
        track
            .world
            .effects_mut()
            .take_requests(listener)
            .find(|it| it.event == EffectEvent::Break)
            .unwrap()
    };
    assert_eq!(burst(car()).effect.as_deref(), Some("project's"));
    let own = burst(car_with(|rig| {
        rig.panes[index].shard_effect = Some("own".into());
        rig.panes[index].shard_meshes = "a b a c d e f g h".split(' ').map(String::from).collect();
    }));
    assert_eq!((own.effect.as_deref(), own.meshes.concat().as_str()), (Some("own"), "abcdef"));
}
