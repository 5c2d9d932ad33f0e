//! Scenes, models and textures reload when they are saved.

use serde_json::json;

use crate::support::{BLUE, GREEN, Sandbox, cube_document, png};

const CAMERA: &str = "[camera]\nposition = [6, 3, 6]\ntarget = [0, 0, 0]\n";

#[test]
fn a_model_and_its_texture_reload() {
    let sandbox = Sandbox::new();
    let mut document = cube_document(&sandbox, GREEN);
    sandbox.write("cube.gltf", document.to_string());
    let mut session = sandbox.headless(&["cube.gltf"]);
    session.ok("camera 6 3 6 0 0 0");
    let small = session.screenshot().share_of(GREEN);
    assert!(small > 0.03);

    session.save("skin.png", png(BLUE));
    assert!(session.screenshot().share_of(BLUE) > 0.03);

    document["nodes"][0]["scale"] = json!([2, 2, 2]);
    session.save("cube.gltf", document.to_string());
    let large = session.screenshot();
    assert!(large.share_of(BLUE) > 3.0 * small, "the camera stays where the user put it");

    assert!(session.save_broken("cube.gltf", "{\"asset\":").contains("cube.gltf"));
    assert_eq!(session.screenshot().changed(&large, 0), 0.0);
    session.save("cube.gltf", document.to_string());
    assert_eq!(session.ok("stats")["errors"], json!([]));

    session.ok("vehicle");
    assert_eq!(
        session.ok("bodies")["bodies"],
        json!([{"body": 1, "name": "cube", "kind": "prop"}])
    );
    session.finish();
}

#[test]
fn a_scene_s_cvars_follow_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{CAMERA}[cvars]\nr.Exposure = 0.5\n"));
    let mut session = sandbox.headless(&["a.toml"]);
    let layer = session.ok("why r.Exposure")["layers"][0].take();
    assert_eq!(layer, json!({"source": "Scene", "value": 0.5, "file": "a.toml", "line": 5}));
    let dim = session.screenshot();

    let error = session.save_broken(
        "a.toml",
        format!("{CAMERA}[sky]\ncolor = [1, 0, 0]\n[cvars]\nr.Exposure = -1\n"),
    );
    assert!(error.contains("a.toml:7"), "{error}");
    assert_eq!(session.screenshot().changed(&dim, 0), 0.0, "not even its good lines apply");

    session.save("a.toml", CAMERA);
    assert_eq!(session.ok("r.Exposure")["source"], "Default");
    assert!(session.screenshot().mean()[1] > dim.mean()[1] + 10.0);
    assert_eq!(session.ok("stats")["errors"], json!([]));
    session.finish();
}

#[test]
fn editing_a_scene_keeps_the_cars_that_it_leaves_alone() {
    let sandbox = Sandbox::new();
    let scene = |second_at: u32, sun: u32| {
        let car = |x| format!("[[vehicle]]\nfile = \"car\"\nposition = [{x}, 0, 0]\n");
        format!("{CAMERA}[sun]\nelevation = {sun}\n[ground]\n{}{}", car(0), car(second_at))
    };
    sandbox.write("a.toml", scene(4, 60));
    let mut session = sandbox.headless(&["a.toml"]);
    session.ok("spawn car -4 0 0");
    session.ok("hit 1 3 0.55 0 -1 0 0 10");
    let (dented, noon) = (session.ok("inspect 1"), session.screenshot());

    session.save("a.toml", scene(8, 10));
    assert!(session.screenshot().changed(&noon, 8) > 0.3);
    assert_eq!(session.ok("inspect 1"), dented);
    let bodies = session.ok("bodies")["bodies"].take();
    assert_eq!(
        bodies.as_array().unwrap().iter().map(|it| &it["body"]).collect::<Vec<_>>(),
        [1, 3, 4]
    );
    assert_eq!(session.ok("inspect 4")["position"][0], 8.0);
    session.finish();
}

#[test]
fn a_scene_waits_for_a_model_that_is_not_exported_yet() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", CAMERA);
    let mut session = sandbox.headless(&["a.toml"]);
    let error = session.save_broken("a.toml", format!("{CAMERA}[[model]]\nfile = \"cube.gltf\"\n"));
    assert!(error.contains("a.toml:5") && error.contains("cube.gltf"), "{error}");

    session.save("cube.gltf", cube_document(&sandbox, GREEN).to_string());
    assert!(session.screenshot().share_of(GREEN) > 0.03);
    session.finish();
}

#[test]
fn reloading_and_reopening_free_what_they_replace() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.gltf", cube_document(&sandbox, GREEN).to_string());
    let mut session = sandbox.headless(&["cube.gltf", "--size=64x64"]);
    let mut memory_after = |rounds| {
        for _ in 0..rounds {
            session.save("skin.png", png(GREEN));
            for line in ["spawn car", "step", "open cube.gltf", "step 3"] {
                session.ok(line);
            }
        }
        session.ok("stats")["gpu_bytes"].as_u64()
    };
    assert_eq!(memory_after(2), memory_after(6));
    session.finish();
}

#[test]
fn a_car_drives_down_through_a_ford_and_comes_out_wet() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        "ground = {}\npool = [{ center = [0, 0], size = [8, 14], ford = true }]\n",
    );
    let mut session = sandbox.headless(&[&["a.toml"], &crate::support::TINY[1..]].concat());
    session.run(&["spawn car 0 0 -10", "launch 1 0 0 10", "drive 1 0.5 0 0", "step 58"]);
    let place = |car: &serde_json::Value, axis: usize| car["position"][axis].as_f64().unwrap();
    let wading = session.ok("inspect 1");
    assert!(place(&wading, 1) < -0.3, "{wading}");
    session.ok("step 80");
    let out = session.ok("inspect 1");
    assert!(
        place(&out, 2) > 8.0 && place(&out, 1) > -0.1 && out["dirt"]["wet"].as_f64() > Some(0.1),
        "{out}"
    );
    session.finish();
}
