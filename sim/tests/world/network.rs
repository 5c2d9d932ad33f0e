//! Replication, and its settings.

use crumple_sim::{Channel, Controls, DirtChange, Error, EventKind, Ray, STEP, SimSettings, World};
use nalgebra::{Point3, Vector3};

use crate::link::{Session, Weather};
use crate::support::{block, car};

fn calm(clients: usize, change: impl FnOnce(&mut SimSettings)) -> Session {
    Session::new(clients, Weather::default(), change)
}

fn states(world: &World) -> Vec<&'static str> {
    let bodies = world.bodies();
    bodies.flat_map(|body| body.parts().chain(body.panes()).map(|(_, state)| state)).collect()
}

#[test]
fn everyone_ends_up_with_the_server_s_damage_over_a_foul_link() {
    let mut session = Session::new(4, Weather::FOUL, |_| {});
    let parked = session.world.spawn(car(), Point3::new(0.0, 0.0, 22.0), 1.0).unwrap();
    for round in 0..8 {
        for guest in 0..4 {
            let (angle, speed) = (session.roll(628) as f32 / 100.0, 3.0 + session.roll(25) as f32);
            let guest = &mut session.guests[guest];
            let goal = if round < 4 { Vector3::z() * 22.0 } else { Vector3::zeros() };
            let way = goal - guest.car().world_from_body().translation.vector;
            guest.world.launch(guest.car().id(), way.cap_magnitude(7.0) * 2.0).unwrap();
            guest.hit(angle, speed);
        }
        match round {
            3 => session.join(),
            5 => session.world.repair(session.car_of(1)).unwrap(),
            _ => {}
        }
        session.run(0.7);
    }
    for guest in &mut session.guests {
        guest
            .world
            .drive(guest.car().id(), Controls { brake: 1.0, ..Controls::default() })
            .unwrap();
    }
    session.run(7.0);
    session.assert_agreed();
    assert!(session.world.body(parked).unwrap().damage().max_dent() > 0.05, "it was run into");
    assert!(["detached", "shattered"].iter().all(|it| states(&session.world).contains(it)));
    for guest in &session.guests {
        for (theirs, ours) in guest.world.bodies().zip(session.world.bodies()) {
            let gap = theirs.world_from_body().translation.vector
                - ours.world_from_body().translation.vector;
            assert!(gap.norm() < 0.2, "body {:?} is {gap} out", ours.id());
        }
    }
}

#[test]
fn a_hit_shows_at_once_and_a_rejected_one_is_undone_exactly() {
    let mut session = Session::new(2, Weather::FOUL, |it| it.net.max_blow_speed = 30.0);
    let mut honest = Session::new(2, Weather::FOUL, |_| {});
    for (angle, speed) in [(0.0, 8.0), (4.7, 45.0), (4.5, 9.0)] {
        assert!(session.guests[0].hit(angle, speed) > 0.0);
    }
    assert!(session.guests[0].car().parts().any(|(_, state)| state == "detached"));
    assert!(session.world.bodies().all(|body| body.damage().is_whole()));
    session.run(3.0);
    session.assert_agreed();
    assert!(session.guests[0].client.stats().rejected >= 1);

    honest.guests[0].hit(0.0, 8.0);
    let (undone, never) = (session.guests[0].car().damage(), honest.guests[0].car().damage());
    let tail = Point3::new(0.0, 0.5, -2.2);
    assert_eq!(undone.offset(tail), never.offset(tail));
    assert!(undone.max_dent() < 0.4 && !states(&session.guests[0].world).contains(&"detached"));
}

#[test]
fn a_prediction_expires_and_counts_after_all_if_it_gets_through() {
    let mut session = calm(1, |it| it.net.prediction_timeout = 1.0);
    let whole = session.guests[0].world.damage_hash();
    session.guests[0].is_cut_off = true;
    session.guests[0].hit(1.0, 20.0);
    session.run(0.9);
    assert_ne!(session.guests[0].world.damage_hash(), whole);
    session.run(0.2);
    assert_eq!(session.guests[0].world.damage_hash(), whole);
    assert!(session.guests[0].client.stats().expired > 0);
    session.guests[0].is_cut_off = false;
    session.run(1.5);
    session.assert_agreed();
    assert_ne!(session.world.damage_hash(), whole);
}

#[test]
fn only_the_owner_harms_a_body() {
    let mut session = calm(2, |_| {});
    let other = session.car_of(1);
    let ray = Ray { origin: Point3::new(0.0, 0.5, 9.0), direction: -Vector3::z() };
    let world = &mut session.guests[0].world;
    assert_eq!(world.hit(other, ray, 9.0), Err(Error::NotOwner(other)));
    assert_eq!(world.repair(other), Err(Error::NotOwner(other)));
    assert_eq!(world.spawn(car(), Point3::origin(), 0.0), Err(Error::Guest));
    assert_eq!(session.world.hit(other, ray, 9.0), Err(Error::NotOwner(other)));

    // The first report of another session's second client, which is about that same body.
    let mut elsewhere = calm(2, |_| {});
    elsewhere.guests[1].hit(0.0, 5.0);
    elsewhere.run(0.1);
    session.server.receive(0, &elsewhere.reports[0], &mut session.world).unwrap();
    assert!(session.world.bodies().all(|body| body.damage().is_whole()));
}

/// A client's reports of many small hits, made under its own settings.
fn reports(hits: u32, change: impl FnOnce(&mut SimSettings)) -> (Vec<Vec<u8>>, u64) {
    let mut session = calm(1, change);
    (0..hits).for_each(|turn| _ = session.guests[0].hit(turn as f32 * 2.4, 2.5));
    session.run(0.5);
    session.assert_agreed();
    (std::mem::take(&mut session.reports), session.guests[0].client.stats().confirmed)
}

/// How many of some reports a server with the usual settings applies.
fn accepted(reports: &[Vec<u8>]) -> usize {
    let mut session = calm(2, |_| {});
    reports.iter().for_each(|it| session.server.receive(0, it, &mut session.world).unwrap());
    session.run(0.2);
    assert_eq!(session.guests[1].world.damage_hash(), session.world.damage_hash());
    session.world.take_events().filter(|it| matches!(it.kind, EventKind::Dented(_))).count()
}

#[test]
fn batches_and_rates_are_kept_by_the_sender_and_checked_by_the_server() {
    assert_eq!(reports(20, |_| {}).0.len(), 3);
    let (one_batch, confirmed) = reports(20, |it| it.net.max_batch = 64);
    assert_eq!((one_batch.len(), confirmed, accepted(&one_batch)), (1, 20, 8));

    assert_eq!(reports(130, |_| {}).1, 60);
    let (burst, confirmed) = reports(130, |it| it.net.report_rate = 1000.0);
    assert!(
        confirmed > 100 && (85..=90).contains(&accepted(&burst)),
        "{confirmed} {}",
        accepted(&burst)
    );
}

#[test]
fn scrapes_keep_their_interval_and_longest_slide() {
    let slide = |change: fn(&mut SimSettings)| {
        let mut session = calm(0, change);
        let wall = [block([1.6, 1.0, 20.0], [0.5, 1.0, 40.0])];
        session.world.set_solids(&wall);
        session.join();
        session.guests[0].world.set_solids(&wall);
        session.run(0.2);
        let (id, guest) = (session.car_of(0), &mut session.guests[0].world);
        guest.launch(id, [0.0, 0.0, 4.0].into()).unwrap();
        guest.drive(id, Controls { throttle: 0.15, steer: -0.3, ..Controls::default() }).unwrap();
        session.run(3.0);
        let events =
            session.world.take_events().filter(|it| matches!(it.kind, EventKind::Scratched(_)));
        let times: Vec<f64> = events.map(|it| it.time).collect();
        let scratches = session.world.body(id).unwrap().damage().scratches().values().unwrap();
        let gap = times.windows(2).map(|two| two[1] - two[0]).fold(9.0, f64::min);
        (gap as f32, scratches.iter().map(|[cover, _]| f32::from(*cover) / 255.0).sum::<f32>())
    };
    let (gap, _) = slide(|_| {});
    assert!((gap - 0.1).abs() < STEP / 2.0, "{gap}");
    let (gap, long) = slide(|it| it.net.scrape_interval = 1.0);
    let (_, short) = slide(|it| (it.net.scrape_interval, it.net.longest_slide) = (1.0, STEP));
    assert!(gap > 0.99 && long > 2.0 * short, "{gap} {long} {short}");
}

#[test]
fn timed_repair_dirt_and_settings_come_from_the_server() {
    let mut session = Session::new(2, Weather::FOUL, |it| it.body.repair_delay = 3.0);
    let id = session.car_of(0);
    session.guests[0].world.configure(SimSettings::default());
    assert_eq!(session.guests[0].world.settings().body.repair_delay, 3.0);
    session.guests[0].hit(1.5, 30.0);
    session.guests[0].world.change_dirt(id, DirtChange::Fill(Channel::Mud, 0.5)).unwrap();
    session.run(2.5);
    session.assert_agreed();
    assert!(!session.guests[1].world.body(id).unwrap().damage().is_whole());
    session.join();
    session.run(4.0);
    session.assert_agreed();
    let mud = |session: &Session| -> Vec<f32> {
        session
            .guests
            .iter()
            .map(|it| it.world.body(id).unwrap().dirt().mean(Channel::Mud))
            .collect()
    };
    assert!(session.world.body(id).unwrap().damage().is_whole());
    assert!(mud(&session).iter().all(|mud| (mud - 0.5).abs() < 0.03), "{:?}", mud(&session));

    session.world.change_dirt(id, DirtChange::Wash(None)).unwrap();
    session.world.configure(SimSettings::default());
    session.run(2.0);
    assert_eq!(mud(&session), [0.0; 3]);
    assert_eq!(session.guests[1].world.settings().body.repair_delay, 0.0);
}

#[test]
fn other_cars_move_smoothly() {
    let mut session = Session::new(2, Weather::FOUL, |_| {});
    let id = session.car_of(0);
    let place = |world: &World| world.body(id).unwrap().world_from_body().translation.vector;
    let mut path = Vec::new();
    for step in 0..360 {
        let steer = if step > 200 { 0.2 * (step as f32 / 40.0).sin() } else { 0.0 };
        session.guests[0]
            .world
            .drive(id, Controls { throttle: 0.4, steer, ..Controls::default() })
            .unwrap();
        session.run(STEP);
        path.push(place(&session.guests[1].world));
    }
    let jerks = path[60..].windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).norm());
    let (jerk, lag) =
        (jerks.fold(0.0, f32::max), (place(&session.guests[0].world) - path[359]).norm());
    assert!(path[359].norm() > 30.0 && jerk < 0.08 && lag < 2.0, "{jerk} {lag}");
}

#[test]
fn a_flooding_malformed_or_vanished_client_affects_no_one_else() {
    let mut session = calm(5, |_| {});
    session.guests[2].hit(0.0, 5.0);
    session.run(0.2);
    let report = session.reports[0].clone();
    let Session { server, world, guests, .. } = &mut session;
    assert!(server.receive(1, &[0xff; 40], world).is_err());
    assert!(server.receive(2, &report, world).is_err(), "it repeats itself");
    let motion = std::iter::repeat_with(|| {
        let guest = &mut guests[3];
        guest.client.step(&mut guest.world);
        guest.client.take_packets().next()
    });
    let motion = motion.flatten().next().unwrap().bytes;
    assert!((0..5000).any(|_| server.receive(3, &motion, world).is_err()));
    session.guests[4].is_cut_off = true;

    session.guests[0].hit(1.0, 12.0);
    session.run(1.0);
    session.server.disconnect(4, &mut session.world);
    session.run(0.2);
    session.assert_agreed();
    assert_eq!((session.world.bodies().count(), session.guests[0].client.stats().rejected), (1, 0));
}

#[test]
fn garbled_reports_never_break_the_world() {
    let (reports, _) = reports(8, |_| {});
    let mut session = calm(2, |_| {});
    for _ in 0..120 {
        let car = session.server.connect(0, &mut session.world).unwrap();
        let mut bytes = reports[0].clone();
        bytes[2] = car.0 as u8;
        for _ in 0..4 {
            let at = 3 + session.roll(bytes.len() as u64 - 3) as usize;
            bytes[at] = session.roll(256) as u8;
        }
        session.server.receive(0, &bytes, &mut session.world).ok();
        assert!(session.world.bodies().all(|body| body.damage().tightest_cell() > 0.0));
        session.server.step(&mut session.world);
    }
    session.server.disconnect(0, &mut session.world);
    session.guests[0].is_cut_off = true;
    session.run(0.5);
    session.assert_agreed();
}

#[test]
fn props_break_everywhere_and_a_break_that_the_server_never_saw_is_undone() {
    let mut session = Session::new(2, Weather::FOUL, |_| {});
    let fence = crate::props::design("fence", "wood", |_| {});
    session.designs.props.push(fence.clone());
    let [ahead, behind] = [9.0, -9.0].map(|z| {
        session.world.place_prop(fence.clone(), Point3::new(0.0, 0.0, z), 0.0, true).unwrap()
    });
    session.run(2.0);
    let (id, guest) = (session.car_of(0), &mut session.guests[0].world);
    guest.launch(id, Vector3::z() * 12.0).unwrap();
    session.run(1.5);
    assert!(session.guests[0].car().velocity().z > 6.0, "it goes through without waiting");
    session.guests[0].world.drive(id, Controls { brake: 1.0, ..Controls::default() }).unwrap();
    session.join();
    session.run(4.0);
    session.assert_agreed();
    assert!(session.guests.iter().all(|it| it.world.prop(ahead).unwrap().is_broken()));

    session.guests[0].is_cut_off = true;
    let guest = &mut session.guests[0].world;
    guest.drive(id, Controls::default()).and(guest.launch(id, Vector3::z() * -25.0)).unwrap();
    let is_broken = |session: &mut Session| {
        session.run(0.1);
        session.guests[0].world.prop(behind).unwrap().is_broken()
    };
    assert!((0..30).any(|_| is_broken(&mut session)) && !(0..20).all(|_| is_broken(&mut session)));
    assert!(!session.world.prop(behind).unwrap().is_broken());
}

#[test]
fn a_silent_client_s_car_stays_where_its_owner_has_it() {
    let mut session = calm(1, |_| {});
    session.join();
    session.guests[1].is_cut_off = true;
    session.run(0.5);
    let (rammer, silent) = (session.car_of(0), session.server.clients().last().unwrap().1);
    let place = |world: &World, id| world.body(id).unwrap().world_from_body().translation.vector;
    let home = place(&session.world, silent);
    let way = home - place(&session.world, rammer);
    session.guests[0].world.launch(rammer, 4.0 * way).unwrap();
    session.run(2.0);
    assert!(session.guests[0].car().damage().max_dent() > 0.03);
    for world in [&session.world, &session.guests[0].world] {
        assert!((place(world, silent) - home).norm() < 0.1, "{}", place(world, silent) - home);
    }
}
