//! Effects, surfaces, dirt and glass, from the console and from a project's files.

use serde_json::json;

use crate::support::{BLUE, GREEN, Sandbox, Session};

/// One large, still drop that shines in a colour.
fn blob(color: [u8; 3]) -> String {
    let color = color.map(|channel| channel / 255);
    format!(
        "[[emitter]]\nsprite = 'Drop'\ncount = 1\nsize = 3\nlife = 0.3\nspeed = 0\ngravity = 0\ncolor = {color:?}\n"
    )
}

fn share_after(session: &mut Session, effect: &str, color: [u8; 3]) -> f32 {
    session.ok(&format!("effect {effect} 0 1.5 0"));
    session.ok("step");
    session.screenshot().share_tinted(color)
}

#[test]
fn an_effect_file_is_loaded_on_first_use_and_again_when_saved() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "project/effects/blob.toml",
        format!("\u{feff}{}", blob(GREEN).replace('\n', "\r\n")),
    );
    let mut session = sandbox.headless(&["empty", "--project", "project"]);
    assert!(share_after(&mut session, "Blob", GREEN) > 0.03);
    session.save("project/effects/blob.toml", blob(BLUE));
    session.ok("step 20");
    assert!(share_after(&mut session, "Blob", BLUE) > 0.03);

    let error = session.save_broken("project/effects/blob.toml", blob(GREEN) + "spread = 900\n");
    assert!(error.contains("blob.toml:9") && error.contains("180"), "{error}");
    session.ok("step 20");
    assert!(share_after(&mut session, "Blob", BLUE) > 0.03, "the last good version stays");
    session.finish();
}

#[test]
fn a_missing_effect_is_reported_once_and_its_requests_are_still_delivered() {
    let sandbox = Sandbox::new();
    let mut session =
        sandbox.headless(&["empty", "--project", ".", "--set", "fx.MaxSpawnsPerFrame=2"]);
    (0..3).for_each(|_| _ = session.ok("effect ghost 1 2 3 0 0 1 heavy 7"));
    session.ok("step");
    assert_eq!(share_after(&mut session, "ghost", GREEN), 0.0);
    session.ok("effect ghost 1 2 3 0 0 1 heavy 7");
    let vfx = session.ok("vfx");
    assert_eq!([&vfx["requests"], &vfx["spawn_attempts"], &vfx["suppressed"]], [5, 4, 1]);
    for (field, value) in [
        ("event", json!("Custom")),
        ("effect", json!("ghost")),
        ("power", json!("Heavy")),
        ("seed", json!(7)),
        ("location", json!([1.0, 2.0, 3.0])),
    ] {
        assert_eq!(vfx["last"][field], value);
    }
    assert_eq!(session.log().matches("ghost").count(), 1, "{}", session.log());

    session.save("effects/ghost.toml", blob(GREEN));
    assert_eq!(session.ok("stats")["errors"], json!([]));
    assert!(share_after(&mut session, "ghost", GREEN) > 0.03);
    let vfx = session.ok("vfx reset");
    assert_eq!((&vfx["requests"], &vfx["last"]), (&json!(0), &json!(null)));
    session.finish();
}

#[test]
fn the_dents_that_a_scene_starts_with_throw_no_sparks() {
    let sandbox = Sandbox::new();
    sandbox.write("wreck.toml", "[[vehicle]]\nfile = 'car'\nhits = [{ from = [3, 0.6, 0], direction = [-1, 0, 0], speed = 9 }]\n");
    let mut session = sandbox.headless(&["wreck.toml"]);
    assert_eq!(session.ok("vfx")["requests"], 0);
    session.ok("hit 1 0 0.5 4 0 0 -1 9");
    assert_eq!(session.ok("vfx")["last"]["effect"], "crash");
    session.finish();
}

#[test]
fn every_built_in_file_loads() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    let effects = crumple_content::fx::BUILT_IN
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("effects/")?.strip_suffix(".toml"));
    effects.for_each(|name| _ = session.ok(&format!("effect {name} 0 1 0")));
    session.ok("step 3");
    assert_eq!(session.ok("stats")["errors"], json!([]));
    assert!(session.ok("vfx")["particles"].as_u64() > Some(2000));
    session.finish();
}

#[test]
fn a_patch_of_mud_dirties_a_car_by_a_table_that_reloads_and_not_while_it_is_culled() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "track.toml",
        "[ground]\n[[patch]]\nsurface = 'mud'\ncenter = [0, 40]\nsize = [12, 120]\n",
    );
    let mut session = sandbox.headless(&["track.toml", "--project", ".", "--size=32x18"]);
    let drive = |session: &mut Session, channel: &str| {
        for line in ["wash 1", "launch 1 0 0 10", "step 30"] {
            session.ok(line);
        }
        session.ok("inspect 1")["dirt"][channel].as_f64().unwrap()
    };
    session.ok("spawn car");
    assert!(drive(&mut session, "mud") > 0.01);
    assert_eq!(session.ok("vfx")["last"]["effect"], "mud_spray");
    assert!(session.ok("inspect 1")["wheel_dirt"][0][1].as_f64() > Some(0.05));

    session.save("surfaces/default.toml", "[Mud]\nsnow = 0.5\n");
    assert!(
        session
            .save_broken("surfaces/default.toml", "[mud]\nsoot = 1\n")
            .contains("default.toml:2")
    );
    assert!(drive(&mut session, "snow") > 0.01);
    session.ok("Crushform.Dirt.CullDistance 1");
    session.screenshot();
    assert_eq!(drive(&mut session, "snow"), 0.0);

    session.ok("Crushform.Dirt.Mud.Name clay");
    session.ok("adddirt 1 clay 1 0 0.5 2 0.8");
    let local = session.ok("inspect 1")["dirt"]["mud"].as_f64().unwrap();
    assert!((0.01..0.3).contains(&local), "{local}");
    session.ok("wash 1 0 0.5 2 2");
    assert_eq!(session.ok("inspect 1")["dirt"]["mud"], 0.0);
    session.finish();
}

#[test]
fn a_window_bursts_into_shards_and_a_repair_takes_them_back() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--exec", "spawn car; camera 2.6 1.3 0 0 0.8 0"]);
    (0..2).for_each(|_| _ = session.reply());
    let whole = session.screenshot();
    session.ok("hit 1 3 1.15 -0.1 -1 0 0 8");
    let panes = session.ok("inspect 1")["panes"].to_string();
    assert!(panes.contains("shattered") && panes.contains("intact"), "{panes}");
    session.ok("step 5");
    assert!(session.ok("vfx")["particles"].as_u64() > Some(300));
    assert!(session.screenshot().changed(&whole, 8) > 0.01);
    session.ok("repair 1");
    assert_eq!(session.screenshot().changed(&whole, 0), 0.0);
    session.finish();
}

#[test]
fn render_waits_for_effects_and_looks_and_draws_what_stepping_does() {
    let sandbox = Sandbox::new();
    // Slow to read, so that a picture that did not wait would lack it.
    sandbox.write("effects/blob.toml", "# padding\n".repeat(50_000) + &blob(GREEN));
    sandbox.write("blue.glsl", "void Look(out vec3 BaseColor) { BaseColor = vec3(0, 0, 1); }");
    let script = "spawn car 0 0 -4; dirt 1 mud 1; Crushform.Look.BodyDirt blue.glsl; \
        camera 6 2 6 0 0 0; effect blob 0 1.5 0";
    let render = |script: &str, frames| {
        let arguments = ["render", "empty", "--project=.", "--out=a.png", frames, "--exec", script];
        sandbox.draw(&arguments).success();
        sandbox.picture("a.png")
    };
    let rendered = render(script, "--frames=1");
    assert!(rendered.share_tinted(GREEN) > 0.01 && rendered.share_tinted(BLUE) > 0.002);
    assert_eq!(rendered.changed(&render(&format!("{script}; step"), "--frames=0"), 0), 0.0);
}
