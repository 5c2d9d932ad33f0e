//! glTF files as people export them, and as they get damaged.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{BLUE, GREEN, Gltf, Picture, Sandbox, shared};

const OPEN: [&str; 4] = ["model.gltf", "--size=64x64", "--set=r.Bloom=0", "--set=r.MSAA=1"];

/// Draws each version of a model in turn.
fn pictures<T>(gltf: &mut Gltf, versions: &[T], change: impl Fn(&mut Gltf, &T)) -> Vec<Picture> {
    let sandbox = Sandbox::new();
    gltf.write(&sandbox);
    let mut session = sandbox.headless(&OPEN);
    session.ok("echo");
    let mut draw = |version| {
        change(gltf, version);
        gltf.write(&sandbox);
        session.ok("open model.gltf");
        session.screenshot()
    };
    let pictures = versions.iter().map(&mut draw).collect();
    session.finish();
    pictures
}

#[test]
fn points_and_lines_are_drawn_in_every_mode() {
    let mut gltf = Gltf::new();
    gltf.square(1.03);
    let drawn =
        pictures(&mut gltf, &[0, 1, 3, 2], |gltf, mode| gltf.primitive()["mode"] = json!(mode));
    // Sides and diagonals are each 33 pixels long.
    for (picture, expected) in drawn.iter().zip([4.0, 66.0, 99.0, 131.0]) {
        let pixels = picture.share_of(GREEN) * 64.0 * 64.0;
        assert!((pixels / expected - 1.0).abs() < 0.06, "{pixels} pixels, not {expected}");
    }
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let mut gltf = Gltf::new();
    gltf.square(0.25);
    let places = gltf.floats(&[[-0.5, 0.5, 0.0], [0.5, -0.5, 0.0]]);
    let scales = gltf.floats(&[[1.0; 3], [-0.5, 1.0, 1.0]]);
    let instancing = json!({"attributes": {"TRANSLATION": places, "SCALE": scales}});
    gltf.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": instancing}});
    let picture = pictures(&mut gltf, &[()], |_, ()| {}).remove(0);
    let areas =
        [0.0, 0.5].map(|at| 4.0 * picture.crop([at, at, at + 0.5, at + 0.5]).share_of(GREEN));
    assert_eq!(areas, [1.0, 0.5]);
}

fn lit_wall(material: Value) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.square(2.0);
    gltf.json["materials"][0] = material;
    gltf
}

/// Replaces the lights with a sun that gives no light, and these, each at its place.
fn set_lamps(gltf: &mut Gltf, lamps: &[(Value, [f32; 3])]) {
    gltf.json["nodes"].as_array_mut().unwrap().truncate(2);
    let all = [&[(json!({"type": "directional", "intensity": 0}), [0.0; 3])], lamps].concat();
    for (index, (_, place)) in all.iter().enumerate() {
        gltf.push(
            "nodes",
            json!({"translation": place, "extensions": {"KHR_lights_punctual": {"light": index}}}),
        );
    }
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] =
        all.into_iter().map(|it| it.0).collect();
}

#[test]
fn lamps_keep_to_their_range_and_cone_and_hundreds_add_up() {
    let mut gltf = lit_wall(
        json!({"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.5, 0, 0, 1]}}),
    );
    let point = |intensity: f32| json!({"type": "point", "intensity": intensity, "range": 1.5});
    let spot = json!({"type": "spot", "intensity": 12, "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.245}});
    let versions = [
        vec![],
        vec![(point(4.0), [-1.0, 1.0, 1.0])],
        vec![(point(0.01), [-1.0, 1.0, 1.0]); 400],
        vec![(spot, [1.0, -1.0, 2.0])],
    ];
    let drawn = pictures(&mut gltf, &versions, |gltf, lamps| set_lamps(gltf, lamps));
    let [dark, one, many, beam] = &drawn[..] else { unreachable!() };
    let change = |lit: &Picture, part| lit.crop(part).changed(&dark.crop(part), 2);
    assert_eq!([change(one, [0.2, 0.2, 0.3, 0.3]), change(one, [0.55, 0.0, 1.0, 1.0])], [1.0, 0.0]);
    assert_eq!(many.changed(one, 1), 0.0);
    assert_eq!(change(beam, [0.7, 0.7, 0.8, 0.8]), 1.0);
    // A disc half a metre in radius, on 16 square metres.
    assert!((beam.changed(dark, 2) * 16.0 - 0.785).abs() < 0.1, "{}", beam.changed(dark, 2));
}

#[test]
fn a_film_s_colour_follows_its_thickness() {
    let mut gltf = lit_wall(
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.4, 0.4, 0.4, 1], "roughnessFactor": 0.4}}),
    );
    let drawn = pictures(
        &mut gltf,
        &[(0, 300), (1, 0), (1, 230), (1, 330)],
        |gltf, (factor, nanometres)| {
            let film = json!({"iridescenceFactor": factor, "iridescenceIor": 1.8, "iridescenceThicknessMaximum": nanometres});
            gltf.json["materials"][0]["extensions"] = json!({"KHR_materials_iridescence": film});
        },
    );
    assert_eq!(drawn[1].changed(&drawn[0], 2), 0.0, "a film of no thickness is none");
    let greenness = |picture: &Picture| picture.mean()[1] - picture.mean()[2];
    assert!((greenness(&drawn[2]) - greenness(&drawn[3])).abs() > 15.0);
}

#[test]
fn variants_can_follow_each_other_and_a_scene_can_pick_one() {
    let (sandbox, mut gltf) = (Sandbox::new(), Gltf::new());
    gltf.square(2.0);
    let blue = gltf.push("materials", Gltf::unlit([0, 0, 1]));
    gltf.json["extensions"]["KHR_materials_variants"]["variants"] =
        json!([{"name": "Plain"}, {"name": "Deep Sea"}]);
    gltf.primitive()["extensions"]["KHR_materials_variants"]["mappings"] =
        json!([{"material": blue, "variants": [1]}]);
    gltf.write(&sandbox);
    sandbox.write(
        "a.toml",
        "[camera]\nposition = [0, 0, 2]\n[[model]]\nfile = 'model.gltf'\nvariant = 'deep sea'",
    );
    let mut session = sandbox.headless(&OPEN);
    assert_eq!(session.ok("variant")["variants"], json!(["Deep Sea", "Plain"]));
    for (line, color) in [
        ("echo", GREEN),
        ("variant \"deep sea\"", BLUE),
        ("variant plain", GREEN),
        ("open a.toml", BLUE),
    ] {
        session.ok(line);
        assert_eq!(session.screenshot().share_of(color), 1.0, "{line}");
    }
    session.finish();
}

#[test]
fn damaged_and_unknown_parts_are_refused_by_name() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    let huge_ktx2 = [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &[0xff; 90]].concat();
    sandbox.write("huge.ktx2", huge_ktx2);
    let faults = [
        ("/meshes/0/primitives/0/mode", json!(9), "mode 9"),
        ("/meshes/0/primitives/0/material", json!(7), "no material 7"),
        ("/meshes/0/primitives/0/attributes/JOINTS_0", json!(2), "no joint 5"),
        ("/nodes/0/skin", json!(3), "no skin 3"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/accessors/0/count", json!(1_u64 << 40), "over the limit"),
        ("/accessors/0/count", json!(5), "past the end"),
        ("/extensionsRequired", json!(["EXT_made_up"]), "requires EXT_made_up"),
        ("/materials/0/emissiveTexture", json!({"index": 0}), "image 0"),
    ];
    for (pointer, value, words) in faults {
        let mut gltf = Gltf::new();
        gltf.square(1.0);
        let [ones, _fives, zeros] = [1.0, 5.0, 0.0].map(|it| gltf.floats(&[[it; 4]; 4]));
        gltf.primitive()["attributes"] =
            json!({"POSITION": 0, "JOINTS_0": zeros, "WEIGHTS_0": ones});
        gltf.json["nodes"][0]["skin"] = json!(0);
        gltf.push("skins", json!({"joints": [1]}));
        gltf.push("scenes", json!({"nodes": [0, 1]}));
        gltf.push("images", json!({"uri": "huge.ktx2"}));
        gltf.push("textures", json!({"extensions": {"KHR_texture_basisu": {"source": 0}}}));
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        gltf.json.pointer_mut(parent).unwrap()[key] = value;
        gltf.write(&sandbox);
        let error = session.error("open model.gltf");
        assert!(error.contains(words), "{pointer}: {error}");
    }
    session.finish();
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| path.extension().is_some_and(|it| it == "glb" || it == "gltf");
    paths
        .flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] })
        .filter(is_model)
        .collect()
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn every_conformance_model_draws_with_no_warning() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--size=96x96", "--set=r.Shadow.Cascades=0"]);
    let models = models_in(shared("models/conformance").as_ref());
    assert!(models.len() > 30);
    for model in models {
        session.ok(&format!("open \"{}\"", model.display()));
        session.ok("step");
        assert!(session.ok("stats")["triangles"].as_u64() > Some(0), "{}", model.display());
    }
    assert_eq!(session.log(), "");
    session.finish();
}
