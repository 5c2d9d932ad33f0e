//! Cars are rigged, driven and crashed from the console, and their rig files edited meanwhile.

use serde_json::{Value, json};

use crate::support::{Sandbox, Session, TINY, cube_document, shared};

fn measure(session: &mut Session, field: &str, axis: usize) -> f64 {
    session.ok("inspect 1")[field][axis].as_f64().unwrap()
}

fn state_of(session: &mut Session, part: &str) -> Value {
    let parts = session.ok("inspect 1")["parts"].take();
    parts.as_array().unwrap().iter().find(|it| it["name"] == part).unwrap()["state"].clone()
}

fn drive_and_crash(file: &str) {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&[&format!("spawn \"{file}\""), "drive 1 1 0 0", "step 60"]);
    assert!(measure(&mut session, "velocity", 2) > 4.0);
    session.run(&["drive 1 0 1 0", "step 30"]);
    assert!(measure(&mut session, "position", 0) < -0.2, "right is -X");
    session.run(&["drive 1 0 0 1", "step 60"]);
    assert!(measure(&mut session, "velocity", 2).abs() < 0.1);

    session.run(&["remove 1", &format!("spawn \"{file}\" 0 0 -4"), "spawn car 0 0 4 180"]);
    session.run(&["events", "launch 2 0 0 15.6", "launch 3 0 0 -15.6", "step 40"]);
    for body in [2, 3] {
        let report = session.ok(&format!("inspect {body}"));
        assert!((0.25..0.9).contains(&report["max_dent"].as_f64().unwrap()), "{report}");
    }
    let events = session.ok("events")["events"].take();
    assert!(events.as_array().unwrap().iter().any(|it| it["kind"] == "dented" && it["body"] == 2));
    session.finish();
}

#[test]
fn the_built_in_car_drives_and_crashes() {
    drive_and_crash("car");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn a_compressed_car_drives_and_crashes() {
    drive_and_crash(&shared("models/vehicles/car_concept_meshopt.glb"));
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn a_draco_model_dents() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.ok(&format!("spawn \"{}\"", shared("models/conformance/BoxDraco/Box.gltf")));
    assert!(session.ok("hit 1 3 0.5 0 -1 0 0 8")["depth"].as_f64().unwrap() > 0.1);
    session.finish();
}

#[test]
fn a_rig_file_is_written_edited_and_reloaded_while_driving() {
    let sandbox = Sandbox::new();
    let written = sandbox.run(&["rig", "car", "--json"]).success().json();
    assert_eq!((&written["wheels"], &written["parts"]), (&json!(4), &json!(6)));
    sandbox.run(&["rig", "car"]).failure(1, "--force");
    let rig = sandbox.read("car.rig.toml");

    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car.rig.toml", "hit 1 3 0.55 0 -1 0 0 6", "drive 1 1 0 0", "step 30"]);
    let before = session.ok("inspect 1");
    let error = session.save_broken("car.rig.toml", rig.replace("grip = ", "grip = -"));
    let line = rig.lines().position(|line| line.starts_with("grip")).unwrap() + 1;
    assert!(error.contains(&format!("car.rig.toml:{line}")), "{error}");
    assert_eq!(session.ok("inspect 1"), before);

    session.save("car.rig.toml", rig.replace("power = ", "power = 0 # "));
    session.ok("step 30");
    let after = session.ok("inspect 1");
    let gain = after["velocity"][2].as_f64().unwrap() - before["velocity"][2].as_f64().unwrap();
    assert!((-0.5..0.0).contains(&gain), "it coasts: {before} {after}");
    assert_eq!(after["max_dent"], before["max_dent"]);
    session.finish();
}

#[test]
fn a_rig_can_be_written_the_other_way_round_and_at_another_length() {
    let sandbox = Sandbox::new();
    sandbox.run(&["rig", "car", "--reverse", "--length=6"]).success();
    assert!(sandbox.read("car.rig.toml").contains("forward = [0.0, 0.0, -1.0]"));
    let mut session = sandbox.headless(&TINY);
    session.ok("spawn car.rig.toml");
    let body = session.ok("inspect 1");
    assert!(
        (body["size"][2].as_f64().unwrap() - 6.0).abs() < 0.01 && body["wheels"] == 4,
        "{body}"
    );
    session.finish();
}

#[test]
fn the_default_deform_profile_is_a_file_that_reloads() {
    let sandbox = Sandbox::new();
    sandbox.write("tin.toml", "stiffness = 13");
    let mut session = sandbox.headless(&TINY);
    session.ok("spawn car");
    let depth = |session: &mut Session| {
        session.ok("repair 1");
        session.ok("hit 1 0 0.5 9 0 0 -1 6")["depth"].as_f64().unwrap()
    };
    let steel = depth(&mut session);
    session.ok("Crushform.Profile.Default tin.toml");
    assert!(depth(&mut session) > 1.7 * steel);
    session.save("tin.toml", "stiffness = 52");
    assert!(depth(&mut session) < 0.6 * steel);
    session.finish();
}

#[test]
fn a_model_with_no_wheels_is_a_prop_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, [200; 3]).to_string());
    let mut session = sandbox.headless(&TINY);
    session.ok("spawn cube.gltf");
    assert!(session.log().contains("no wheels"), "{}", session.log());
    assert_eq!(session.ok("bodies")["bodies"][0]["kind"], "prop");
    assert!(session.ok("hit 1 3 1 0 -1 0 0 8")["depth"].as_f64().unwrap() > 0.1);
    assert!(session.error("drive 1 1 0 0").contains("no wheels"));
    session.finish();
}

#[test]
fn culling_stops_only_the_drawing_and_the_rig_view_adds_to_it() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    session.run(&["spawn car", "camera 4 1.2 1 0 0.5 0"]);
    let whole = session.screenshot();
    session.ok("hit 1 3 0.4 0 -1 0 0 5");
    let (dented, hash) = (session.screenshot(), session.ok("stats")["state_hash"].take());
    assert!(dented.changed(&whole, 8) > 0.001);

    session.ok("Crushform.Dents.CullDistance 200");
    assert_eq!(session.screenshot().changed(&whole, 0), 0.0);
    assert_eq!(session.ok("stats")["state_hash"], hash);
    session.ok("unset Crushform.Dents.CullDistance");
    assert_eq!(session.screenshot().changed(&dented, 0), 0.0);

    session.ok("Crushform.Tyres.CullDistance 200");
    assert!((1e-5..0.01).contains(&session.screenshot().changed(&dented, 4)), "round tyres");
    session.ok("ui.Rig 1");
    assert!(session.screenshot().changed(&dented, 8) > 0.03);
    session.finish();
}

#[test]
fn the_chase_camera_follows_and_a_door_comes_off() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car", "enter", "hit 1 3 0.55 0.2 -1 0 0 12"]);
    assert_eq!(state_of(&mut session, "door_left"), "swinging");
    session.run(&["hit 1 3 0.55 0.2 -1 0 0 30", "+forward", "step 60"]);
    assert_eq!(state_of(&mut session, "door_left"), "detached");
    let car = measure(&mut session, "position", 2);
    let camera = session.ok("camera")["position"][2].as_f64().unwrap();
    assert!(car > 2.0 && (5.0..9.0).contains(&(car - camera)), "{car} {camera}");
    session.finish();
}

#[test]
fn a_second_car_with_no_place_stands_beside_the_first() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car", "spawn car"]);
    let [first, second] = ["inspect 1", "inspect 2"].map(|it| session.ok(it)["position"].take());
    assert_eq!(first, serde_json::json!([0.0, 0.0, 0.0]));
    assert!((3.0..6.0).contains(&second[0].as_f64().unwrap().abs()), "{second}");
    session.finish();
}
