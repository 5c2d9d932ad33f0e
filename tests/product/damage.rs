//! Cars are spawned, dented, muddied, washed and repaired from the console.

use serde_json::json;

use crate::support::{Sandbox, shared};

/// Takes a car through every kind of harm and back, checking numbers and pictures on the way.
fn harm_and_restore(file: &str) {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    session.ok("camera 4.2 1.5 2.6 0 0.5 0");
    let bare = session.screenshot();
    assert_eq!(session.ok(&format!("spawn \"{file}\""))["body"], 1);
    let (new, facts) = (session.screenshot(), session.ok("inspect 1"));
    assert!(new.changed(&bare, 8) > 0.1, "the car is in the picture");
    assert_eq!((&facts["wheels"], &facts["max_dent"]), (&json!(4), &json!(0.0)));
    assert!((3.5..5.5).contains(&facts["size"][2].as_f64().unwrap()), "{facts}");

    session.ok("hit 1 3 0.55 0 -1 0 0 12");
    let (dented, report) = (session.screenshot(), session.ok("inspect 1"));
    assert!(dented.changed(&new, 8) > 0.005, "the dent shows");
    assert!((0.05..0.8).contains(&report["max_dent"].as_f64().unwrap()), "{report}");
    assert_eq!(report["position"], facts["position"], "a hit does not move the body");

    session.ok("dirt 1 mud 0.8");
    assert!(session.screenshot().changed(&dented, 8) > 0.03, "the mud shows");
    let dirt = &session.ok("inspect 1")["dirt"];
    assert!((dirt["mud"].as_f64().unwrap() - 0.8).abs() < 0.01 && dirt["snow"] == 0.0, "{dirt}");

    session.ok("wash 1");
    assert_eq!(session.screenshot().changed(&dented, 0), 0.0, "washing leaves only the dent");
    session.ok("repair 1");
    assert_eq!(session.screenshot().changed(&new, 0), 0.0, "repairing leaves nothing");
    assert_eq!(session.ok("inspect 1"), facts);

    session.ok("remove 1");
    assert_eq!(session.ok("bodies")["bodies"], json!([]));
    assert_eq!(session.screenshot().changed(&bare, 0), 0.0);
    session.finish();
}

#[test]
fn the_built_in_car_is_harmed_and_restored() {
    harm_and_restore("car");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_concept_car_is_harmed_and_restored() {
    harm_and_restore(&shared("models/vehicles/car_concept.glb"));
}

#[test]
fn bodies_of_one_design_keep_their_own_damage() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--set", "r.Bloom=0"]);
    for line in ["spawn car -4 0 0 90", "spawn car 4 0 0 90", "camera 0 2 11 0 0.5 0"] {
        session.ok(line);
    }
    let before = session.screenshot();
    session.ok("dirt 2 snow 1");
    session.ok("hit 2 -3 0.55 0 1 0 0 14");
    let after = session.screenshot();
    let changed = |part| after.crop(part).changed(&before.crop(part), 2);
    assert_eq!(changed([0.0, 0.0, 0.4, 1.0]), 0.0);
    assert!(changed([0.6, 0.0, 1.0, 1.0]) > 0.03);

    session.ok("wash all");
    session.ok("repair all");
    assert_eq!(session.screenshot().changed(&before, 0), 0.0);
    session.finish();
}

#[test]
fn a_new_scene_does_not_show_the_last_one_s_dents() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    let mut dented_at = |z: f32| {
        for line in ["open empty", "spawn car", &format!("hit 1 3 0.55 {z} -1 0 0 12")] {
            session.ok(line);
        }
        session.screenshot()
    };
    assert!(dented_at(0.5).changed(&dented_at(-0.5), 8) > 0.001);
    session.finish();
}

#[test]
fn wrong_commands_are_refused_and_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("torn.glb", b"glTF\x02\0\0\0\xff\xff\0\0");
    let mut session = sandbox.headless(&["empty"]);
    session.ok("spawn car");
    let state =
        [session.ok("stats")["state_hash"].take(), session.ok("inspect 1"), session.ok("camera")];
    let refusals = [
        ("spawn nowhere.glb", "nowhere.glb"),
        ("spawn torn.glb", "torn.glb"),
        ("spawn car 1 2", "usage"),
        ("spawn car 1e30 0 0", "position"),
        ("open torn.glb", "torn.glb"),
        ("inspect 7", "no body 7"),
        ("remove -1", "whole number"),
        ("hit 1 0 9 0 0 1 0 5", "misses"),
        ("hit 1 3 0.5 0 0 0 0 5", "direction"),
        ("hit 1 3 0.5 0 -1 0 0 NaN", "SPEED"),
        ("dirt 1 sand 1", "mud"),
        ("dirt 1 mud 2", "between"),
        ("camera 1 2 3 1 2 3", "cannot look"),
        ("camera 1e30 0 0 0 0 0", "position"),
        ("step -1", "whole number"),
        ("screenshot torn.glb", ".png"),
        ("screenshot torn.glb/a.png", "cannot write"),
        ("material pant", "paint"),
        ("material paint Roughness 7", "from 0 to 1"),
        ("vehicle", "spawn FILE"),
        ("spwan car", "spawn"),
    ];
    for (line, words) in refusals {
        let message = session.error(line);
        assert!(message.contains(words), "{line}: {message}");
    }
    assert_eq!(
        [session.ok("stats")["state_hash"].take(), session.ok("inspect 1"), session.ok("camera")],
        state
    );
    session.finish();
}

#[test]
fn a_material_changes_at_once() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    session.ok("spawn car");
    session.ok("focus 1");
    let greens = |picture: crate::support::Picture| picture.share(|[r, g, b]| g / 2 > r.max(b));
    assert_eq!(greens(session.screenshot()), 0.0);
    assert_eq!(session.ok("material paint BaseColor #00ff00")["value"], "0 1 0");
    assert!(greens(session.screenshot()) > 0.01);

    session.ok("material PAINT roughness 0.3");
    assert_eq!(session.ok("material paint Roughness")["value"], 0.3);
    assert_eq!(session.ok("material paint")["parameters"]["Roughness"], 0.3);
    session.finish();
}
