//! The stylized masters.

use serde_json::{Value, json};

use crate::support::{BLUE, GREEN, Picture, Sandbox, Session, cube_document, png};

const SMALL: [&str; 3] = ["a.toml", "--size=96x96", "--set=r.Bloom=0"];
/// A black backdrop, and a camera that a character fills.
const STUDIO: &str =
    "[sky]\ncolor = [0, 0, 0]\n[camera]\nposition = [0, 0.9, 2.6]\ntarget = [0, 0.9, 0]\n";

fn studio(models: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{STUDIO}{models}"));
    sandbox
}

fn after(session: &mut Session, line: &str) -> Picture {
    session.ok(line);
    session.screenshot()
}

#[test]
fn the_defaults_are_the_reference_s() {
    let sandbox = studio(
        "[[model]]\nfile = 'car'\nmaterials.paint.type = 'M_FortCharacter'\nmaterials.rubber.type = 'weapon'",
    );
    let mut session = sandbox.headless(&SMALL);
    let character = json!({
        "bUseCRMTexture": false, "bSpecularFresnel": true, "bEmissive": false, "bSkin": true, "bUnderglow": true,
        "bFriendFoeRim": true, "bEnemy": false, "bUseDiffuse": true, "bUseSpecular": true, "bDebug": false,
        "Tint": "1 1 1", "Cavity": 1.0, "Roughness": 0.5, "Metallic": 0.0, "EmissiveIntensity": 1.0,
        "SpecularScalar": 0.12, "MaxMip": 8.0, "FresnelBoost": 2.0, "RimIntensity": 1.5, "RimUpBias": 0.35,
        "RimHeightBias": 0.25, "SkinAmount": 0.0, "UnderglowPower": 2.5, "UnderglowIntensity": 1.0,
    });
    let weapon = json!({"ShadowEdge": 0.35, "LightEdge": 0.65, "LightColor": "1 1 1"});
    for (material, defaults) in [("paint", character), ("rubber", weapon)] {
        for (name, value) in defaults.as_object().unwrap() {
            assert_eq!(
                &session.ok(&format!("material {material} {name}"))["value"],
                value,
                "{name}"
            );
        }
    }
    session.error("material rubber RimIntensity");
    session.error("material paint ShadowEdge");
    session.finish();
}

#[test]
fn a_switch_that_is_off_leaves_its_reads_and_arithmetic_out_of_the_spirv() {
    let sandbox = studio("[[model]]\nfile = 'ally'");
    let mut session = sandbox.headless(&["a.toml", "--size=8x8"]);
    // Each step makes a new variant of the character, with fewer macros than any before.
    let mut newest = |line: &str| {
        after(&mut session, line);
        let shaders = session.ok("shaders stylized/master")["shaders"].take();
        let characters =
            shaders.as_array().unwrap().iter().filter(|it| it["defines"][0] == "CHARACTER");
        let fewest: &Value =
            characters.min_by_key(|it| it["defines"].as_array().unwrap().len()).unwrap();
        ["instructions", "texture_reads"].map(|field| fewest[field].as_u64().unwrap())
    };
    let mut before = newest("material ally bDebug off");
    let reads = [
        ("bUseCRMTexture", 1),
        ("bEmissive", 1),
        ("bSpecularFresnel", 0),
        ("bUseSpecular", 1),
        ("bFriendFoeRim", 1),
        ("bUnderglow", 1),
        ("bSkin", 1),
    ];
    for (switch, reads) in reads {
        let now = newest(&format!("material ally {switch} off"));
        assert!(
            now[0] < before[0] && now[1] + reads == before[1],
            "{switch}: {before:?} to {now:?}"
        );
        before = now;
    }
    for switch in ["bReceiveShadows", "bUseDiffuse"] {
        let now = newest(&format!("material ally {switch} off"));
        assert!(now[0] < before[0] && now[1] < before[1], "{switch}: {before:?} to {now:?}");
        before = now;
    }
    session.finish();
}

#[test]
fn the_ten_debug_modes_differ_and_distance_is_clamped() {
    let sandbox = studio("[[model]]\nfile = 'ally'");
    let mut session = sandbox.headless(&SMALL);
    session.ok("material ally bDebug true");
    let modes: Vec<_> = (1..=10)
        .map(|mode| after(&mut session, &format!("material ally DebugMode {mode}")))
        .collect();
    for (index, mode) in modes.iter().enumerate() {
        assert!(
            modes[..index].iter().all(|other| mode.changed(other, 4) > 0.002),
            "mode {}",
            index + 1
        );
    }
    session.ok("material ally bDebug false");
    let near = after(&mut session, "r.Stylized.Distance.Start 5");
    session.ok("r.Stylized.Distance.Start 0");
    let far = after(&mut session, "r.Stylized.Distance.End 1");
    assert!(far.mean()[2] > 1.1 * near.mean()[2]);
    assert_eq!(after(&mut session, "r.Stylized.Distance.End 0.5").changed(&far, 0), 0.0);
    session.finish();
}

#[test]
fn two_copies_of_one_material_can_be_on_different_sides() {
    let copy = |x| {
        format!(
            "[[model]]\nfile = 'ally'\nposition = [{x}, 0, 0]\nmaterials.ally.Tint = [0, 0, 0]\n"
        )
    };
    let sandbox = studio(&(copy(-0.55) + &copy(0.55)));
    let mut session = sandbox.headless(&SMALL);
    let mut reds = |line: &str| {
        let picture = after(&mut session, line);
        [0.0, 0.5]
            .map(|x| picture.crop([x, 0.6, x + 0.5, 1.0]).mean())
            .map(|[red, _, blue]| red > blue)
    };
    assert_eq!(reds("echo"), [false, false]);
    assert_eq!(reds("side 2 enemy"), [false, true]);
    assert_eq!(reds("material ally bEnemy 1"), [true, true]);
    assert_eq!(reds("side 1 ally"), [false, true]);
    session.finish();
}

#[test]
fn rim_height_is_measured_on_the_posed_bounds() {
    let rim = "{ bDebug = true, DebugMode = 5, RimHeightBias = 1, RimUpBias = 0 }";
    let sandbox = studio(&format!(
        "[[model]]\nfile = 'ally'\nmaterials.ally = {rim}\nmaterials.weapon.Tint = [0, 0, 0]"
    ));
    let mut session = sandbox.headless(&SMALL);
    session.ok("camera 0 0.9 3 0 0.9 0");
    // How much of the rim the height bias leaves on the top of the head.
    let mut kept = |clip: &str| {
        session.ok(&format!("clip {clip}"));
        let [all, biased] =
            [0, 1].map(|it| after(&mut session, &format!("material ally RimHeightBias {it}")));
        let top = all.0.enumerate_pixels().find(|it| it.2[0] > 0).unwrap().1 as f32 / 96.0;
        let [all, biased] = [all, biased].map(|it| it.crop([0.0, top, 1.0, top + 0.05]).mean()[0]);
        (top, biased / all)
    };
    let (standing, crouching) = (kept("Idle"), kept("Crouch"));
    assert!(crouching.0 > standing.0 + 0.1 && crouching.1 > 0.92, "{standing:?} {crouching:?}");
    session.finish();
}

#[test]
fn a_material_file_reloads_with_its_textures_and_gradients() {
    let sandbox = studio("[[model]]\nfile = 'cube.gltf'\nmaterials.'*'.file = 'look/m.toml'");
    let mut document = cube_document(&sandbox, GREEN);
    // Its UVs must be kept all the same.
    document["materials"][0] = json!({});
    sandbox.write("cube.gltf", document.to_string());
    let row = |color| format!("[[row]]\nstops = [{{ at = 0, color = {color} }}]");
    let material = "type = 'base'\nAtlas = 'g.toml'\nbUseSpecular = false\n";
    sandbox.write("look/g.toml", row("[0, 0.7, 0]"));
    sandbox.write("look/m.toml", material);
    sandbox.write("look/albedo.png", png(BLUE));
    let mut session = sandbox.headless(&SMALL);
    assert!(session.screenshot().share_of(GREEN) > 0.3);
    session.save("look/g.toml", row("[1, 1, 1]"));
    session.save("look/m.toml", format!("{material}BaseColor = 'albedo.png'"));
    assert!(session.screenshot().share_of(BLUE) > 0.3);
    session.save("look/albedo.png", png(GREEN));
    assert!(session.screenshot().share_of(GREEN) > 0.3);

    let error = session.save_broken("look/g.toml", row("[1, -1, 1]"));
    assert!(error.contains("m.toml:2") && error.contains("g.toml:2"), "{error}");
    assert!(session.screenshot().share_of(GREEN) > 0.3);
    session.save("look/g.toml", row("[0, 0, 0]"));
    assert_eq!(session.screenshot().mean(), [0.0; 3]);
    session.finish();
}

#[test]
fn a_master_reads_the_normals_crm_and_panorama_that_it_is_given() {
    let sandbox = studio("[[model]]\nfile = 'ally'\nmaterials.ally.bDebug = true");
    sandbox.write("tilted.png", png([230, 128, 200]));
    sandbox.write("metal.png", png([255, 0, 255]));
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
    sandbox.write("green.hdr", [&header[..], &[0, 128, 0, 132].repeat(8)].concat());
    let mut session = sandbox.headless(&SMALL);
    let mut change = |mode: u32, line: &str| {
        let before = after(&mut session, &format!("material ally DebugMode {mode}"));
        [before, after(&mut session, line)]
    };
    let [smooth, tilted] = change(3, "material ally Normal tilted.png");
    assert!(tilted.changed(&smooth, 16) > 0.05);
    let [own, metal] = change(10, "material ally CRM metal.png");
    assert!(metal.mean()[1] > 1.5 * own.mean()[1]);
    let [painted, green] = change(2, "material ally SpecPanorama green.hdr");
    assert!(green.share_tinted(GREEN) > painted.share_tinted(GREEN) + 0.05);
    session.finish();
}

#[test]
fn dents_and_dirt_show_on_a_master() {
    let sandbox = studio("[[vehicle]]\nfile = 'car'\nmaterials.'*'.type = 'base'");
    let mut session = sandbox.headless(&SMALL);
    let new = after(&mut session, "camera 3.5 0.8 0 0 0.6 0");
    let dented = after(&mut session, "hit 1 3 0.55 0 -1 0 0 9");
    assert!(dented.changed(&new, 8) > 0.01);
    assert!(after(&mut session, "dirt 1 snow 1").changed(&dented, 8) > 0.05);
    session.finish();
}
