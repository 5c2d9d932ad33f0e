//! Effect requests: selection, the payload, listeners, switches, throttles, the budget and statistics.

use crumple_content::fracture::PropEffects;
use crumple_content::fx::{EffectEvent, Power, Variation};
use crumple_sim::{Cue, EffectStats, Hit, Request, select_variation};
use nalgebra::{Point3, Vector3};

use crate::props::Yard;
use crate::support::assert_between;

fn weighted(effect: &str, weight: f32) -> Variation {
    Variation { weight, ..Variation::of(effect) }
}

fn sparks() -> Request {
    Request::custom("sparks", Point3::new(1.0, 2.0, 3.0), Vector3::y())
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let (rules, variation) = (PropEffects::default(), Variation::default());
    assert_eq!((rules.debris_speed, rules.debris_cooldown, rules.debris_limit), (2.0, 0.15, 1));
    assert_eq!([variation.weight, variation.min_scale, variation.max_scale], [1.0, 0.9, 1.1]);
    assert!(variation.orient_to_normal && variation.rotation_offset == [0.0; 3]);
    assert_eq!(crumple_sim::EffectSettings::default().budget, 64);
    assert!(Power::ALL.iter().map(|(_, power)| power.strength()).eq([0.6, 0.85, 1.0, 1.4, 1.8]));
}

#[test]
fn variations_are_picked_by_weight_and_empty_ones_never() {
    let variations = [
        weighted("", 5.0),
        weighted("a", 1.0),
        weighted("b", 0.0),
        weighted("c", 3.0),
        weighted("d", f32::NAN),
    ];
    let mut counts = [0.0; 5];
    for seed in 0..4000 {
        let pick = select_variation(&variations, seed, Vector3::y(), Vector3::x()).unwrap();
        assert_between(pick.scale, 0.9, 1.1);
        counts[pick.index] += 1.0 / 4000.0;
    }
    assert_eq!([counts[0], counts[2], counts[4]], [0.0; 3]);
    assert_between(counts[3], 0.72, 0.78);
    assert_eq!(select_variation(&variations[..1], 1, Vector3::y(), Vector3::x()), None);
}

#[test]
fn a_seed_gives_the_same_bits_on_every_platform() {
    let turned = Variation { rotation_offset: [10.0, 20.0, 30.0], ..weighted("b", 2.0) };
    let pick = select_variation(
        &[weighted("a", 1.0), turned],
        42,
        Vector3::new(1.0, 2.0, 3.0),
        Vector3::x(),
    )
    .unwrap();
    let rotation: [f32; 4] = pick.rotation.coords.into();
    assert_eq!(
        (pick.index, pick.scale, rotation),
        (1, 0.93207306, [-0.19804949, 0.3810313, 0.16845681, 0.88725066])
    );
}

#[test]
fn an_effect_s_z_is_turned_to_the_normal_and_then_by_its_offset() {
    let z_of = |variation: Variation, normal: Vector3<f32>| {
        select_variation(&[variation], 1, normal, Vector3::x()).unwrap().rotation * Vector3::z()
    };
    let tilted = || Variation { rotation_offset: [-90.0, 0.0, 0.0], ..Variation::of("a") };
    for (z, expected) in [
        (z_of(Variation::of("a"), Vector3::new(0.0, 3.0, 4.0)), Vector3::new(0.0, 0.6, 0.8)),
        (z_of(Variation::of("a"), -Vector3::z()), -Vector3::z()),
        (z_of(Variation::of("a"), Vector3::zeros()), -Vector3::x()),
        (z_of(tilted(), Vector3::y()), -Vector3::z()),
        (z_of(Variation { orient_to_normal: false, ..tilted() }, Vector3::x()), Vector3::y()),
    ] {
        assert!((z - expected).norm() < 1e-5, "{z} is not {expected}");
    }
}

#[test]
fn a_hit_is_heavy_by_its_power_or_its_impulse() {
    let mut yard = Yard::with("crate", "wood", |profile| profile.health = 100.0);
    let heavy_blow = Hit { impulse: 1000.0, ..yard.aim(Power::VeryLight) };
    for hit in
        Power::ALL.iter().map(|(_, power)| yard.aim(*power)).chain([heavy_blow]).collect::<Vec<_>>()
    {
        yard.world.strike(yard.id, hit).unwrap();
    }
    let heavy: Vec<_> =
        yard.requests().iter().map(|it| it.event == EffectEvent::HeavyImpact).collect();
    assert_eq!(heavy, [false, false, false, true, true, true]);
}

#[test]
fn a_break_carries_the_whole_payload() {
    let mut yard = Yard::new("crate", "wood");
    let (hit, bounds) = (yard.aim(Power::Heavy), yard.prop().bounds());
    yard.world.strike(yard.id, hit).unwrap();
    let requests = yard.requests();
    let [impact, it] = &requests[..] else { panic!("{requests:?}") };
    assert_eq!(
        (impact.event, it.event, it.source),
        (EffectEvent::HeavyImpact, EffectEvent::Break, Some(yard.id))
    );
    assert_eq!(
        (it.location, it.splinter_origin, it.normal, it.direction),
        (hit.point, hit.point, hit.normal, hit.direction)
    );
    assert_eq!(
        (it.power, it.strength, it.speed, it.bounds),
        (Power::Heavy, 1.4, hit.speed, bounds)
    );
    assert_eq!((it.effect.as_deref(), it.variation), (Some("wood_break"), Some(0)));
    assert_eq!([it.spawn_requested, it.spawn_attempted, it.spawn_suppressed], [true, true, false]);
    let pick = select_variation(
        &yard.prop().design().profile().effects.on_break,
        it.seed.unwrap(),
        it.normal,
        it.direction,
    )
    .unwrap();
    assert_eq!((it.scale, it.rotation), (pick.scale, pick.rotation));
    assert!(
        it.splinter_direction.y > 0.7 && it.splinter_direction.dot(&it.normal) > 0.0,
        "up, and out of the face"
    );
    assert!(it.splinter_direction.x < -0.05, "along the swing");
    assert!(it.appearance.is_some());
}

#[test]
fn a_custom_request_on_a_prop_picks_from_its_profile() {
    let mut yard =
        Yard::with("crate", "wood", |it| it.effects.custom = vec![Variation::of("embers")]);
    yard.world
        .request_effect(Request { source: Some(yard.id), seed: Some(7), ..sparks() })
        .unwrap();
    let last = yard.world.effects().last_request().unwrap();
    assert_eq!(
        (last.custom_name.as_str(), last.effect.as_deref(), last.seed),
        ("sparks", Some("embers"), Some(7))
    );
    assert!(
        yard.world
            .request_effect(Request { location: Point3::new(f32::NAN, 0.0, 0.0), ..sparks() })
            .is_err()
    );
}

#[test]
fn listeners_hear_one_object_or_the_world_whatever_the_budget() {
    let mut yard = Yard::new("crate", "wood");
    let everything = yard.world.effects_mut().listen(None);
    (0..70).for_each(|_| yard.world.request_effect(sparks()).unwrap());
    yard.strike(Power::Light);
    let own = yard.requests();
    assert!(own.len() == 1 && own[0].spawn_suppressed && !own[0].spawn_attempted);
    let effects = yard.world.effects_mut();
    assert_eq!(effects.take_requests(everything).count(), 71);
    assert_eq!(effects.take_cues().filter(|cue| matches!(cue, Cue::Spawn(..))).count(), 64);
    assert_eq!(
        effects.stats(),
        EffectStats { requests: 71, spawn_attempts: 64, suppressed: 7, attempts_this_frame: 64 }
    );

    effects.stop_listening(everything);
    effects.reset_stats();
    assert_eq!((effects.stats(), effects.last_request()), (EffectStats::default(), None));
    yard.world.step();
    yard.world.request_effect(sparks()).unwrap();
    assert!(yard.world.effects().last_request().unwrap().spawn_attempted);
    assert_eq!(yard.world.effects_mut().take_requests(everything).count(), 0);
}

#[test]
fn the_master_switches_of_the_world_and_of_a_profile_stop_requests_or_only_spawns() {
    for (requests, spawn) in [(false, true), (true, false)] {
        let by_profile = Yard::with("crate", "wood", |it| {
            (it.effects.requests, it.effects.spawn) = (requests, spawn)
        });
        let mut by_world = Yard::new("crate", "wood");
        by_world.configure(|it| (it.effects.requests, it.effects.spawns) = (requests, spawn));
        for mut yard in [by_profile, by_world] {
            yard.strike(Power::Light);
            let heard = yard.requests();
            assert!(
                heard.len() == usize::from(requests)
                    && heard.iter().all(|it| !it.spawn_requested && it.effect.is_some())
            );
            assert_eq!(yard.world.effects_mut().take_cues().count(), 0);
        }
    }
}

#[test]
fn debris_impacts_keep_their_speed_cooldown_and_limit() {
    let impacts = |debris_speed, debris_cooldown, debris_limit| {
        let mut yard = Yard::with("crate", "wood", |it| {
            it.effects =
                PropEffects { debris_speed, debris_cooldown, debris_limit, ..it.effects.clone() }
        });
        yard.strike(Power::Massive);
        yard.run(2.0);
        let speeds: Vec<_> = yard
            .requests()
            .iter()
            .filter(|it| it.event == EffectEvent::DebrisImpact)
            .map(|it| it.speed)
            .collect();
        assert!(speeds.iter().all(|speed| *speed >= debris_speed));
        speeds.len() as f32 / yard.prop().debris().len() as f32
    };
    assert_between(impacts(2.0, 0.15, 1), 0.4, 1.0);
    assert_eq!(impacts(50.0, 0.15, 1), 0.0);
    assert_between(impacts(0.0, 0.0, 1), 0.9, 1.0);
    assert_between(impacts(0.0, 9.0, 99), 0.9, 1.0);
    assert!(impacts(0.0, 0.0, 99) > impacts(0.0, 0.15, 99) && impacts(0.0, 0.15, 99) > 1.0);
}
