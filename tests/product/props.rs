//! Props are placed, struck, driven through and repaired from the console.

use serde_json::json;

use crate::support::{Sandbox, shared};

fn break_and_restore(file: &str) {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    session.ok("camera 1.6 1.3 2.2 0 0.4 0");
    assert_eq!(session.ok(&format!("prop \"{file}\" wood"))["body"], 1);
    assert_eq!(session.ok("bodies")["bodies"][0]["kind"], "prop");
    let whole = session.screenshot();
    assert_eq!(session.ok("strike 1 VeryLight")["broken"], false);
    assert_eq!(session.ok("vfx")["last"]["event"], "LightImpact");
    assert_eq!(session.ok("strike 1 Heavy")["broken"], true);
    let last = session.ok("vfx")["last"].take();
    assert_eq!((&last["event"], &last["source"]), (&json!("Break"), &json!(1)));
    assert!(last["appearance"]["average_color"][0].as_f64() > Some(0.01), "{last}");
    assert!(
        session.screenshot().changed(&whole, 24) < 0.02,
        "the pieces start out as the whole was"
    );

    session.ok("step 12");
    assert!(
        session.screenshot().changed(&whole, 24) > 0.03
            && session.ok("vfx")["particles"].as_u64() > Some(300)
    );
    assert!(session.ok("inspect 1")["debris"].as_u64() >= Some(28));
    assert!(session.error("strike 1 Light").contains("already broken"));
    session.ok("repair all");
    assert_eq!(session.screenshot().changed(&whole, 0), 0.0);
    session.finish();
}

#[test]
fn the_built_in_crate_breaks_and_is_restored() {
    break_and_restore("crate");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_shared_props_break_and_are_restored() {
    for name in ["crate", "wine_barrel", "wooden_table"] {
        break_and_restore(&shared(&format!("models/props/{name}.glb")));
    }
}

#[test]
fn a_profile_reloads_and_wrong_commands_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "breakables/foam.toml",
        "health = 9\n[fracture]\npieces = 4\n[effects]\ncustom = [{ effect = 'dust' }]\n",
    );
    let mut session = sandbox.headless(&["empty", "--project", "."]);
    assert_eq!(session.ok("prop window foam 2 0 0 90 anchored")["pieces"], 4);
    assert_eq!(session.ok("hit 1 0 1 5 0 0 -1 9")["health"], 8.0);
    session.ok("effect puff 0 1 0 0 1 0 light 3 1");
    assert_eq!(session.ok("vfx")["last"]["effect"], "dust");
    session.save("breakables/foam.toml", "health = 0.1\n");
    assert!(session.save_broken("breakables/foam.toml", "\nhealth = -1\n").contains("foam.toml:2"));

    session.ok("spawn car 9 0 0");
    for (line, words) in [
        ("prop crate jelly", "wood"),
        ("prop nowhere.glb wood", "nowhere.glb"),
        ("prop crate wood 1e30 0 0", "position"),
        ("strike 1 gentle", "VeryLight"),
        ("strike 1 light 0 0 0", "direction"),
        ("strike 2 light", "not a breakable prop"),
        ("strike 3 light", "no body 3"),
        ("dirt 1 mud 1", "breakable prop"),
    ] {
        let message = session.error(line);
        assert!(message.contains(words), "{line}: {message}");
    }
    assert_eq!(session.ok("strike 1 light")["broken"], true);
    session.ok("remove all");
    assert_eq!(session.ok("bodies")["bodies"], json!([]));
    session.finish();
}

#[test]
fn the_destruction_scene_can_be_driven_through() {
    let sandbox = Sandbox::new();
    let mut session =
        sandbox.headless(&["destruction", "--size=32x18", "--set", "r.Shadow.Cascades=0"]);
    for line in ["launch 1 0 0 28", "step 60"] {
        session.ok(line);
    }
    let bodies = session.ok("bodies")["bodies"].take();
    for name in ["fence", "crate", "bench", "wall"] {
        let mut named = bodies.as_array().unwrap().iter().filter(|body| body["name"] == name);
        assert!(
            named.any(|body| session.ok(&format!("inspect {}", body["body"]))["broken"] == true),
            "{name}"
        );
    }
    assert!(session.ok("inspect 1")["position"][2].as_f64() > Some(10.0));
    session.finish();
}
