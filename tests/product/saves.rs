//! Worlds are saved, loaded, recorded, replayed and exported from the console.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BLUE, GREEN, Sandbox, Session, TINY, cube_document, png};

const CAMERA: &str = "camera 4.2 1.7 3.2 0 0.5 0.5";

fn hash(session: &mut Session) -> Value {
    session.ok("stats")["state_hash"].take()
}

#[test]
fn a_loaded_world_looks_the_same_and_goes_on_identically() {
    let sandbox = Sandbox::new();
    let scene = "[ground]\n[[vehicle]]\nfile = 'car'\nmaterials.paint.base_color = [0, 0, 1]\n";
    sandbox.write("first/yard.toml", format!("{scene}[cvars]\nfx.Spawn = false"));
    let mut session = sandbox.headless(&["first/yard.toml", "--size=160x90"]);
    session.run(&["spawn car 0 0 6 180", "Crushform.Parts.AjarSpeed 200", "dirt 1 mud 0.3"]);
    session.run(&["hit 1 3 0.55 0.2 -1 0 0 33", "launch 2 0 0 -18", "step 9", CAMERA]);
    session.run(&["material paint roughness 0.9", "save first/crash.save"]);
    let (picture, saved) = (session.screenshot(), hash(&mut session));
    session.ok("step 12");
    let later = hash(&mut session);
    session.run(&["repair all", "load first/crash.save"]);
    assert_eq!(session.screenshot().changed(&picture, 0), 0.0);
    session.finish();

    fs::rename(sandbox.path("first"), sandbox.path("moved")).unwrap();
    let mut session = sandbox.headless(&["empty", "--size=160x90"]);
    assert_eq!(session.ok("load moved/crash.save")["exact"], true);
    assert_eq!(session.ok("material paint roughness")["value"], 0.9);
    assert!(session.screenshot().changed(&picture, 8) < 0.001, "the camera is back");
    session.ok(CAMERA);
    assert_eq!((session.screenshot().changed(&picture, 0), hash(&mut session)), (0.0, saved));
    assert_eq!(session.ok("Crushform.Parts.AjarSpeed")["value"], 200.0);
    session.ok("step 12");
    assert_eq!(hash(&mut session), later);
    session.finish();
}

#[test]
fn bad_files_are_refused_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, [200; 3]).to_string());
    let mut session = sandbox.headless(&TINY);
    session.run(&[
        "spawn cube.gltf",
        "save cube.save",
        "open empty",
        "spawn car",
        "save good.save",
    ]);
    let good = fs::read(sandbox.path("good.save")).unwrap();
    sandbox.write("short.save", &good[..good.len() / 2]);
    sandbox.write("newer.save", [&good[..12], &[9], &good[13..]].concat());
    sandbox.write("flipped.save", [&good[..99], &[!good[99]], &good[100..]].concat());
    fs::remove_file(sandbox.path("cube.gltf")).unwrap();

    session.ok("hit 1 3 0.55 0 -1 0 0 6");
    let before = hash(&mut session);
    for (line, words) in [
        ("load short.save", "cut short"),
        ("load newer.save", "newer"),
        ("load flipped.save", "damaged"),
        ("load skin.png", "not a Crumple save"),
        ("load nowhere.save", "nowhere.save"),
        ("load cube.save", "cube.gltf"),
        ("replay good.save", "is a save"),
        ("save skin.png", "neither a save"),
        ("record skin.png", "neither a save"),
        ("save good.save/inside", "cannot write"),
        ("export 1 good.save", ".glb"),
        ("seek 1", "nothing is being replayed"),
    ] {
        let message = session.error(line);
        assert!(message.contains(words), "{line}: {message}");
    }
    assert_eq!((hash(&mut session), fs::read(sandbox.path("good.save")).unwrap()), (before, good));
    session.finish();
}

/// The program, started by a shell after some commands of its own.
fn after_shell<'a>(sandbox: &'a Sandbox, commands: &str) -> Session<'a> {
    let (program, mut shell) = (sandbox.drawing(&TINY), Command::new("sh"));
    shell.args(["-c", &format!("{commands}; exec \"$@\" --headless --json"), "sh"]);
    shell.arg(program.get_program()).args(program.get_args()).current_dir(sandbox.path(""));
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Session::start(sandbox, shell)
}

#[test]
fn a_failed_write_or_a_kill_during_a_save_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    let mut session = after_shell(&sandbox, "umask 027; trap '' XFSZ");
    session.run(&["spawn car", "hit 1 3 0.55 0 -1 0 0 9", "save crash.save", "export 1 car.glb"]);
    for name in ["crash.save", "car.glb"] {
        assert_eq!(fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777, 0o640);
    }
    let (old, saved) = (fs::read(sandbox.path("crash.save")).unwrap(), hash(&mut session));
    let files = || fs::read_dir(sandbox.path("")).unwrap().count();
    session.ok("spawn car 9 0 0");
    let before = files();
    session.limit_files_to(old.len() / 2);
    assert!(session.error("save crash.save").contains("cannot write crash.save"));
    assert_eq!((files(), session.ok("bodies")["bodies"][1]["body"].take()), (before, json!(2)));
    drop(session);

    let mut session = sandbox.headless(&TINY);
    assert_eq!(session.ok("load crash.save")["exact"], true);
    assert_eq!(hash(&mut session), saved);
    session.ok("spawn car 9 0 0");
    session.limit_files_to(old.len() / 2);
    session.die_of("save crash.save");
    assert_eq!(files(), before + 1, "it died while it wrote the draft");
    assert_eq!(fs::read(sandbox.path("crash.save")).unwrap(), old);
}

#[test]
fn a_save_does_not_bring_back_material_edits_that_were_undone() {
    let sandbox = Sandbox::new();
    let scene = |paint: &str| format!("[ground]\n[[vehicle]]\nfile = 'car'\n{paint}");
    sandbox.write("a.toml", scene("materials.paint.Roughness = 0.5"));
    let mut session = sandbox.headless(&[&["a.toml"], &TINY[1..]].concat());
    session.run(&["material paint roughness 0.9", "revertedits", "save a.save", "load a.save"]);
    assert_eq!(session.ok("material paint roughness")["value"], 0.5);
    session.run(&["material paint roughness 0.7", "saveedits"]);
    session.save("a.toml", scene("materials.paint.Roughness = 0.25"));
    session.run(&["save a.save", "load a.save"]);
    assert_eq!(session.ok("material paint roughness")["value"], 0.25);
    session.finish();
}

#[test]
fn a_save_keeps_each_object_s_materials_as_they_are_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, GREEN).to_string());
    sandbox.write("my map.png", png(BLUE));
    let cube = |x| format!("[[model]]\nfile = 'cube.gltf'\nposition = [{x}, 0.5, 3]\n");
    let scene = format!("[ground]\n[[vehicle]]\nfile = 'car'\n{}{}", cube(-1), cube(1));
    sandbox.write("a.toml", scene + "materials.skin.Roughness = 0.5");
    let mut session = sandbox.headless(&["a.toml", "--size=160x90"]);
    session.run(&[
        "camera 3 2.5 7 0 0.5 1",
        "select model 2",
        "edit material skin BaseColor 0 0.1 0",
    ]);
    session.run(&["material paint BaseColor 0 0.3 0.9", "material paint type base"]);
    session.run(&["material paint CRM \"my map.png\"", "save a.save", "select none"]);
    let picture = session.screenshot();
    session.ok("revertedits");
    assert!(session.screenshot().changed(&picture, 8) > 0.02);
    // The second load finds the edits already made.
    for _ in 0..2 {
        session.ok("load a.save");
        assert_eq!(session.screenshot().changed(&picture, 0), 0.0);
    }
    assert_eq!(session.ok("material paint CRM")["value"], "my map.png");
    assert!(!session.log().contains("lost"), "{}", session.log());
    session.finish();
}

#[test]
fn a_recording_plays_scrubs_and_becomes_pictures() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car", "record crash.film", "enter", "+forward", "step 10"]);
    session.run(&["spawn car 0 0 7 90", "launch 1 0 0 20", "step 20"]);
    let (middle, camera) =
        (hash(&mut session), session.ok("camera")["position"][2].as_f64().unwrap());
    session.run(&["step 10", "hit 2 3 0.55 0 -1 0 0 9", "step 20", "-forward"]);
    let end = hash(&mut session);
    assert_eq!(session.ok("record")["seconds"], 1.0);
    session.finish();

    let mut session = sandbox.headless(&TINY);
    assert_eq!(
        session.ok("replay crash.film"),
        json!({"ok": true, "at": 0.0, "seconds": 1.0, "exact": true})
    );
    session.ok("step 30");
    assert_eq!(hash(&mut session), middle);
    assert!((session.ok("camera")["position"][2].as_f64().unwrap() - camera).abs() < 0.01);
    session.run(&["camera 9 9 9 0 0 0", "r.Exposure 2", "step 40"]);
    assert_eq!(
        (hash(&mut session), &session.ok("camera")["position"]),
        (end, &json!([9.0, 9.0, 9.0]))
    );
    session.ok("skip -0.5");
    assert_eq!(hash(&mut session), middle);
    session.ok("repair 1");
    assert!(session.error("seek 0").contains("nothing"), "a change takes the world over");
    session.finish();

    let film = ["film", "crash.film", "--out=film", "--fps=4", "--from=0.25", "--size=64x36"];
    sandbox.draw(&film).success();
    assert_eq!(fs::read_dir(sandbox.path("film")).unwrap().count(), 4);
    assert!(
        sandbox.picture("film/00001.png").changed(&sandbox.picture("film/00004.png"), 8) > 0.02
    );
}

/// The live body from each camera, and then its export as a scene's model.
fn live_and_exported(
    sandbox: &Sandbox,
    harm: &[&str],
    cameras: &[&str],
) -> Vec<[crate::support::Picture; 3]> {
    sandbox.write("yard.toml", "[sun]\n[ground]\n");
    sandbox.write("again.toml", "[sun]\n[ground]\n[[model]]\nfile = 'wreck.glb'");
    let mut session =
        sandbox.headless(&["yard.toml", "--set=r.LOD.ErrorPixels=0", "--set=fx.Spawn=0"]);
    let mut shoot = |lines: &[&str]| -> Vec<_> {
        session.run(lines);
        cameras.iter().map(|camera| (session.ok(camera), session.screenshot()).1).collect()
    };
    let whole = shoot(&harm[..1]);
    let live = shoot(&harm[1..]);
    let exported = shoot(&["export 1 wreck.glb", "open again.toml"]);
    session.finish();
    whole.into_iter().zip(live).zip(exported).map(|((a, b), c)| [a, b, c]).collect()
}

#[test]
fn exported_positions_are_those_that_the_gpu_draws() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, [255, 0, 255]).to_string());
    let harm = ["spawn cube.gltf", "hit 1 3 1.9 0.3 -1 0 0 16", "hit 1 0.9 5 -0.9 0 -1 0 12"];
    let cameras = ["camera 0 7 0.01 0 0 0", "camera 0 1.5 6 0 1 0", "camera 6 1.5 0 0 1 0"];
    for [whole, live, exported] in live_and_exported(&sandbox, &harm, &cameras) {
        let outline = |picture: &crate::support::Picture| {
            let pixels = picture.0.pixels();
            pixels.map(|it| it[0].min(it[2]).saturating_sub(it[1]) > 30).collect::<Vec<_>>()
        };
        let differing =
            |other| outline(&live).iter().zip(outline(other)).filter(|(a, b)| *a != b).count();
        assert!(
            differing(&whole) > 100 && differing(&exported) <= 4,
            "{} {}",
            differing(&whole),
            differing(&exported)
        );
    }
}

#[test]
fn an_exported_car_looks_the_same() {
    let sandbox = Sandbox::new();
    let harm = ["spawn car", "hit 1 0.5 0.5 9 0 0 -1 14", "dirt 1 dust 0.8"];
    let [whole, live, exported] = live_and_exported(&sandbox, &harm, &[CAMERA]).remove(0);
    let [before, after] = [whole, exported].map(|picture| picture.changed(&live, 32));
    assert!(before > 0.05 && after < 0.35 * before, "{before} {after}");
}

#[test]
fn exported_dirt_lightens_a_dark_texture() {
    let sandbox = Sandbox::new();
    let mut cube = cube_document(&sandbox, [10, 10, 40]);
    cube["materials"][0]["extensions"] = json!({});
    cube["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = json!(0);
    sandbox.write("cube.gltf", cube.to_string());
    let harm = ["spawn cube.gltf", "dirt 1 dust 0.7"];
    let [clean, live, exported] =
        live_and_exported(&sandbox, &harm, &["camera 3 3 5 0 1 0"]).remove(0);
    let [before, after] = [clean, exported].map(|picture| picture.changed(&live, 32));
    assert!(before > 0.05 && after < 0.2 * before, "{before} {after}");
}
