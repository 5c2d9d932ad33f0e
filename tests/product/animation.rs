//! Skins, morph targets and clips.

use serde_json::json;

use crate::support::{GREEN, Gltf, Sandbox, Session, shared};

const OPEN: [&str; 3] = ["model.gltf", "--size=64x64", "--set=r.Bloom=0"];

/// The green area, in the model's square metres.
fn area(session: &mut Session) -> f32 {
    16.0 * session.screenshot().share_of(GREEN)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.15, "{found}, not {expected}");
}

/// A square metre whose top edge follows node 2.
fn skinned_square() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.square(0.5);
    let joints = [0, 1].map(|_| gltf.push("nodes", json!({})));
    gltf.json["skins"] = json!([{"joints": joints}]);
    // Joints alone place a skinned mesh.
    gltf.json["nodes"][0] = json!({"mesh": 0, "skin": 0, "translation": [50, 0, 0]});
    let (bottom, top) = ([0.0, 3.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.floats(&[[0.0, 1.0, 0.0, 0.0]; 4]).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats(&[bottom, bottom, top, top]).into();
    gltf
}

#[test]
fn a_skin_follows_the_chosen_clip_by_each_interpolation() {
    let (sandbox, mut gltf) = (Sandbox::new(), skinned_square());
    let (rest, raised) = ([0.0; 3], [0.0, 2.0, 0.0]);
    let (keys, curve) =
        (gltf.floats(&[rest, raised]), gltf.floats(&[rest, rest, rest, rest, raised, rest]));
    for (name, output) in [("LINEAR", keys), ("STEP", keys), ("CUBICSPLINE", curve)] {
        gltf.clip(name, (2, "translation"), name, output);
    }
    gltf.write(&sandbox);
    let mut session = sandbox.headless(&OPEN);
    assert_near(area(&mut session), 1.0);
    for (name, rise) in [("linear", 0.5), ("step", 0.0), ("cubicspline", 0.3125)] {
        session.ok(&format!("clip {name}"));
        session.ok("step 15");
        assert!((area(&mut session) - 1.0 - rise).abs() < 0.07, "{name}");
    }
    assert_eq!(session.ok("models")["models"][0]["clip"], "CUBICSPLINE");
    assert!(session.error("clip liner").contains("LINEAR"));
    session.finish();
}

#[test]
fn a_posed_mesh_is_culled_where_it_is_and_not_where_it_was_bound() {
    let (sandbox, mut gltf) = (Sandbox::new(), skinned_square());
    let parent = gltf
        .push("nodes", json!({"children": [2, 3], "translation": [90, 0, 0], "scale": [2, 2, 2]}));
    let (home, wide) = (gltf.floats(&[[0.0; 3]; 2]), gltf.floats(&[[2.0, 1.0, 1.0]; 2]));
    gltf.clip("come", (parent, "translation"), "LINEAR", home);
    // It moves another node, so it plays too.
    gltf.clip("widen", (2, "scale"), "LINEAR", wide);

    gltf.write(&sandbox);
    let mut session = sandbox.headless(&OPEN);
    assert_near(area(&mut session), 6.0);
    session.finish();
}

#[test]
fn morph_targets_start_from_the_node_s_weights_and_follow_a_clip() {
    let (sandbox, mut gltf) = (Sandbox::new(), Gltf::new());
    gltf.square(0.5);
    let (still, up, right) = ([0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    let offsets = [[still; 4], [still, still, up, up], [still, right, still, right]];
    let [none, taller, wider] = offsets.map(|it| json!({"POSITION": gltf.floats(&it)}));
    gltf.primitive()["targets"] = json!([taller, none, none, none, wider]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0, 0, 0, 0]);
    gltf.json["nodes"][0]["weights"] = json!([1, 0, 0, 0, 0]);
    gltf.write(&sandbox);
    let mut session = sandbox.headless(&OPEN);
    assert_near(area(&mut session), 2.0);

    let keys = gltf.floats(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0].map(|it| [it]));
    gltf.clip("swell", (0, "weights"), "LINEAR", keys);
    gltf.write(&sandbox);
    assert_near(area(&mut session), 1.0);
    session.ok("step 30");
    assert_near(area(&mut session), 3.0);
    session.finish();
}

/// Checks that a model's picture and its shadow both change as it walks.
fn walk(model: &str, keys: &str) {
    let sandbox = Sandbox::new();
    let scene = format!(
        "[sun]\nazimuth = 90\nelevation = 20\n[ground]\n[[model]]\nfile = {model:?}\n{keys}"
    );
    sandbox.write("a.toml", scene);
    let mut session = sandbox.headless(&["a.toml", "--size=96x96"]);
    for view in ["camera 3 1 0 0 0.7 0", "camera -1.2 1.5 0 -1.3 0 0"] {
        session.ok(view);
        let before = session.screenshot();
        session.ok("step 12");
        assert!(session.screenshot().changed(&before, 16) > 0.005, "{model} {keys} {view}");
    }
    session.finish();
}

#[test]
fn the_built_in_character_walks_with_its_shadow() {
    walk("ally", "");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn real_characters_walk_in_pbr_and_in_the_character_master() {
    for (name, keys) in [("CesiumMan", ""), ("Fox", "scale = 0.015\nclip = 'Walk'\n")] {
        for dress in ["", "materials.'*'.type = 'character'"] {
            walk(&shared(&format!("models/characters/{name}.glb")), &format!("{keys}{dress}"));
        }
    }
}

#[test]
fn each_copy_in_a_grid_has_its_own_phase() {
    let (sandbox, mut gltf) = (Sandbox::new(), skinned_square());
    let keys = gltf.floats(&[[0.0; 3], [0.0, 1.0, 0.0]]);
    gltf.clip("rise", (2, "translation"), "LINEAR", keys);
    gltf.write(&sandbox);
    let grid = "[[model]]\nfile = 'model.gltf'\ngrid = { count = [2, 1], spacing = [2, 0] }";
    sandbox.write("a.toml", format!("[camera]\nposition = [0, 0, 5]\n{grid}"));
    let mut session = sandbox.headless(&["a.toml", "--size=128x128"]);
    let picture = session.screenshot();
    let [left, right] = [0.0, 0.5].map(|x| picture.crop([x, 0.0, x + 0.5, 1.0]).share_of(GREEN));
    assert_near(right / left, 1.618);
    session.finish();
}
