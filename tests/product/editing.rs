//! Selecting objects, editing them live, and saving the edits back to their files.

use serde_json::json;

use crate::support::{BLUE, GREEN, Sandbox, Session, TINY, cube_document, shared};

const SCENE: &str = "\
# My yard
[camera]
position = [0, 2, 9]   # from the gate
target = [0, 0.5, 0]

[ground]

# The hero
[[vehicle]]
file = 'car'
position = [-3, 0, 0]  # left
materials.Paint = { base_color = [0.8, 0, 0] } # the client's red

[[model]]
file = 'cube.gltf'
position = [0, 0.5, 0]

[[prop]]
file = 'crate'
profile = 'wood'
position = [3, 0, 0]

[[pool]]
center = [0, -8]
size = [4, 4]
# The end
";

fn open<'a>(sandbox: &'a Sandbox, scene: impl AsRef<[u8]>) -> Session<'a> {
    sandbox.write("cube.gltf", cube_document(sandbox, GREEN).to_string());
    sandbox.write("yard.toml", scene);
    sandbox.headless(&["yard.toml", "--set=r.AmbientOcclusion.Directions=0"])
}

#[test]
fn a_pixel_selects_the_object_and_the_material_under_it() {
    let sandbox = Sandbox::new();
    let mut session = open(&sandbox, SCENE);
    for (view, object, material) in [
        ("-2.7 5 1.4 -2.7 0 1.5", "body 1: car", "paint"),
        ("0 2 9 0 0.5 0", "model 1: cube", "skin"),
        ("3 2 4 3 0.4 0", "body 2: crate", "wood"),
        ("9 2 9 9 0 5", "ground", "concrete"),
        ("0 5 -4 0 0 -8", "pool 1", "water"),
    ] {
        session.ok(&format!("camera {view}"));
        let reply = session.ok("select at 160 90");
        assert_eq!((&reply["object"], &reply["material"]), (&json!(object), &json!(material)));
    }
    assert!(session.error("edit yaw 30").contains("`size` and `center`"));
    assert!(session.error("select body 9").contains("no body 9"));
    session.run(&["select body 1"]);
    assert!(session.error("edit scale 2").contains("upright"));
    assert!(session.error("edit material pain Roughness 1").contains("paint"));
    assert!(session.error("edit rig handling.mass 0").contains("outside 1 to"));
    assert!(session.error("edit rig handling.weight 9").contains("unknown field"));
    assert_eq!(session.ok("select")["unsaved"], false);
    session.run(&["camera 0 2 0 0 9 1"]);
    assert_eq!(session.ok("select at 160 90")["object"], json!(null));
    session.finish();
}

#[test]
fn edits_show_at_once_and_are_saved_in_place() {
    let sandbox = Sandbox::new();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut session = open(&sandbox, windows(SCENE));
    let before = session.screenshot();
    let edits = [
        "select body 1",
        "edit position -2.5 0 1",
        "edit yaw 40",
        "edit material paint BaseColor 0 0 0.8",
        "edit material paint Metallic 0",
        "select model 1",
        "edit scale 1.5",
        "select body 2",
        "edit material wood BaseColor 1 0 0",
        "select pool 1",
        "edit material water Caustics off",
    ];
    session.run(&edits);
    let edited = session.screenshot();
    assert!(before.share_tinted(BLUE) + 0.01 < edited.share_tinted(BLUE));
    assert!(edited.share_of(GREEN) > 1.8 * before.share_of(GREEN));
    session.ok("revertedits");
    assert_eq!(session.screenshot().changed(&before, 2), 0.0);

    session.run(&edits);
    assert_eq!(session.ok("saveedits")["files"], json!(["yard.toml"]));
    let expected = SCENE
        .replace("[-3, 0, 0]", "[-2.5, 0, 1]")
        .replace(
            "[0.8, 0, 0] } # the client's red\n",
            "[0, 0, 0.8], Metallic = 0 } # the client's red\nyaw = 40\n",
        )
        .replace("position = [0, 0.5, 0]\n", "position = [0, 0.5, 0]\nscale = 1.5\n")
        .replace("[3, 0, 0]\n", "[3, 0, 0]\nmaterials.wood.BaseColor = [1, 0, 0]\n")
        .replace("[4, 4]\n", "[4, 4]\nwater.Caustics = false\n");
    assert_eq!(sandbox.read("yard.toml"), windows(&expected));
    assert_eq!(session.ok("saveedits")["files"], json!([]));
    session.ok("open yard.toml");
    assert_eq!(session.screenshot().changed(&edited, 2), 0.0);
    session.finish();
}

#[test]
fn a_moved_model_takes_its_collision_along_and_outlasts_a_reload() {
    let sandbox = Sandbox::new();
    let mut session = open(&sandbox, SCENE);
    session.run(&[
        "select model 1",
        "edit scale 8",
        "edit position 20 -7 0",
        "edit material skin BaseColor 0 0 1",
    ]);
    session.save("yard.toml", format!("{SCENE}[sun]\nazimuth = 10\n"));
    assert_eq!(session.ok("edit material skin BaseColor")["value"], "0 0 1");
    session.ok("spawn car 20 5 0");
    assert_eq!(session.ok("inspect 3")["position"], json!([20.0, 1.0, 0.0]));

    session.save_broken("yard.toml", "[camera\n");
    assert!(session.error("saveedits").contains("mend the scene first: yard.toml:1"));
    session.save("yard.toml", SCENE);
    session.ok("open empty");
    assert!(sandbox.read("state/crumple/unsaved/yard.toml").contains("scale = 8"));
    assert_eq!(sandbox.read("yard.toml"), SCENE);
    session.finish();
}

#[test]
fn a_built_in_scene_gets_a_file_with_a_spawned_car_and_its_rig() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car 4 0 2 90", "hit 1 3 0.6 0 -1 0 0 9", "select body 1"]);
    session.run(&[
        "edit material paint Roughness 0.9",
        "edit rig handling.mass 900",
        "edit rig wheels.2.drives false",
    ]);
    let dent = session.ok("inspect 1")["max_dent"].take();
    assert!(dent.as_f64() > Some(0.05));
    assert!(session.error("saveedits").contains("`saveedits empty.toml` writes one"));
    sandbox.write("taken.toml", "");
    assert!(session.error("saveedits taken.toml").contains("exists"));
    assert_eq!(
        session.ok("saveedits game/mine.toml")["files"],
        json!(["game/car.rig.toml", "game/mine.toml"])
    );

    // The rig file is the user's now.
    let rig = sandbox.read("game/car.rig.toml").replace("mass = 900", "mass = 900 # no seats");
    session.save("game/car.rig.toml", &rig);
    session.run(&["edit rig handling.mass 950"]);
    assert_eq!(session.ok("saveedits")["files"], json!([sandbox.path("game/car.rig.toml")]));
    assert_eq!(sandbox.read("game/car.rig.toml"), rig.replace("900 #", "950 #"));
    session.ok("stats");
    assert_eq!(session.ok("inspect 1")["max_dent"], dent, "saving leaves the body alone");

    session.run(&["open game/mine.toml", "select body 1"]);
    assert_eq!(session.ok("select")["position"], json!([4.0, 0.0, 2.0]));
    assert_eq!(session.ok("edit material paint Roughness")["value"], 0.9);
    assert_eq!(session.ok("edit rig handling.mass")["value"], "950.0");
    assert_eq!(session.ok("edit rig wheels.2.drives")["value"], "false");
    session.finish();
}

#[test]
fn a_material_s_own_file_takes_its_edits_and_a_new_type_drops_the_old_keys() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    sandbox.write("skin.toml", utf16("# Shared\nroughness = 0.5 # satin\n"));
    let scene =
        "[[model]]\nfile = 'cube.gltf'\nmaterials.skin = { file = 'skin.toml', Metallic = 1 }\n";
    let mut session = open(&sandbox, scene);
    session.run(&[
        "select model 1",
        "edit material skin Roughness 0.25",
        "edit material skin Metallic 0.5",
        "saveedits",
    ]);
    assert_eq!(
        std::fs::read(sandbox.path("skin.toml")).unwrap(),
        utf16("# Shared\nroughness = 0.25 # satin\n")
    );
    assert_eq!(sandbox.read("yard.toml"), scene.replace("= 1", "= 0.5"));

    session.run(&[
        "edit material skin type water",
        "edit material skin Depth 3",
        "saveedits",
        "open yard.toml",
    ]);
    assert_eq!(session.ok("material skin Depth")["value"], 3.0);
    session.finish();
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn an_artist_s_car_keeps_its_edited_rig_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my cars/truck.glb",
        std::fs::read(shared("models/vehicles/milk_truck.glb")).unwrap(),
    );
    let mut session = sandbox.headless(&TINY);
    session.run(&[
        "spawn \"my cars/truck.glb\"",
        "select body 1",
        "edit rig handling.power 33",
        "saveedits",
    ]);
    session.run(&["open empty", "spawn \"my cars/truck.glb\"", "select body 1"]);
    assert_eq!(session.ok("edit rig handling.power")["value"], "33.0");
    assert!(sandbox.read("my cars/truck.rig.toml").contains("model = \"truck.glb\""));

    session.run(&[
        "open \"my cars/truck.glb\"",
        "select model 1",
        "edit yaw 90",
        "saveedits truck.toml",
    ]);
    assert!(
        sandbox
            .read("truck.toml")
            .ends_with("file = \"my cars/truck.glb\"\nposition = [0, 0, 0]\nyaw = 90\n")
    );
    session.finish();
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn a_variant_and_an_edit_to_its_paint_are_saved_in_a_sister_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("models/a.glb", std::fs::read(shared("models/vehicles/car_concept.glb")).unwrap());
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn models/a.glb", "select body 1"]);
    let (first, variants) =
        (session.ok("select")["materials"].take(), session.ok("variant")["variants"].take());
    session.ok(&format!("edit variant {}", variants[1]));
    let worn = session.ok("select")["materials"].take();
    let new =
        worn.as_array().unwrap().iter().find(|it| !first.as_array().unwrap().contains(it)).unwrap();
    session.run(&[&format!("edit material {new} Roughness 0.125"), "saveedits scenes/a.toml"]);
    assert!(sandbox.read("scenes/a.toml").contains("file = \"../models/a.glb\""));

    session.run(&["open scenes/a.toml", "select body 1"]);
    assert_eq!(session.ok("select")["materials"], worn);
    assert_eq!(session.ok(&format!("edit material {new} Roughness"))["value"], 0.125);
    session.finish();
}
