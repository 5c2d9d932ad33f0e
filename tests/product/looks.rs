//! Users' GLSL files replace the looks of dirt, cracks and materials.

use serde_json::json;

use crate::support::{BLUE, GREEN, Sandbox, Session};

/// Both files of a test use the same names, which must not clash.
fn look(color: [u8; 3], pins: &str, body: &str) -> String {
    let [red, green, blue] = color.map(|channel| channel / 255);
    format!(
        "const vec3 INK = vec3({red}, {green}, {blue});\nvec3 ink() {{ return INK; }}\n\
         void Look(out vec3 BASECOLOR, /* (a comment) */ {pins}) {{ BASECOLOR = ink(); {body} }}\n"
    )
}

fn matt(color: [u8; 3]) -> String {
    look(color, "out float metallic, out float Roughness", "metallic = 0.0; Roughness = 1.0;")
}

fn with_a_car(sandbox: &Sandbox) -> Session<'_> {
    let mut session = sandbox.headless(&["empty", "--project", "."]);
    session.ok("spawn car");
    session.ok("camera 3 1.6 2.4 0 0.6 0.6");
    session
}

#[test]
fn a_dirt_look_reloads_outlasts_mistakes_and_is_unset() {
    let sandbox = Sandbox::new();
    sandbox.write("body.glsl", matt(GREEN));
    sandbox.write("wheel.glsl", matt(BLUE));
    let mut session = with_a_car(&sandbox);
    session.ok("dirt 1 mud 0.5");
    let built_in = session.screenshot();
    session.ok("Crushform.Look.BodyDirt body.glsl");
    session.ok("Crushform.Look.WheelDirt wheel.glsl");
    let custom = session.screenshot();
    assert!(custom.share_tinted(GREEN) > 0.05 && custom.share_tinted(BLUE) > 0.005);

    for (text, words) in [
        ("void look(float Mud) {}", "body.glsl:1: the output BaseColor is required"),
        (
            "\nvoid look(out vec3 Base_Color) {}",
            "body.glsl:2: there is no output `Base_Color`; the outputs are vec3 BaseColor",
        ),
        ("void look(out vec3 BaseColor, float Soot) {}", "float Mud"),
        ("void look(out vec4 BaseColor) {}", "BaseColor is a vec3"),
        ("void main() {}", "void look(inout vec3 BaseColor)"),
        ("void look(out vec3 BaseColor) {\n\nBaseColor = oops; }", "body.glsl:3: 'oops'"),
    ] {
        let error = session.save_broken("body.glsl", text);
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(session.screenshot().changed(&custom, 0), 0.0, "the present look stays");
    session.save("body.glsl", matt(BLUE));
    assert_eq!(
        (session.screenshot().share_tinted(GREEN), &session.ok("stats")["errors"]),
        (0.0, &json!([]))
    );

    session.ok("unset Crushform.Look.BodyDirt");
    session.ok("unset Crushform.Look.WheelDirt");
    assert_eq!(session.screenshot().changed(&built_in, 0), 0.0);
    session.finish();
}

#[test]
fn glass_needs_an_opacity_and_every_example_works() {
    let sandbox = Sandbox::new();
    sandbox.write("glass.glsl", look(GREEN, "float Cracks", ""));
    let mut session = with_a_car(&sandbox);
    session.ok("hit 1 0.3 1.15 3 0 0 -1 6");
    session.ok("dirt 1 mud 0.4");
    let built_in = session.screenshot();
    session.ok("Crushform.Look.Glass glass.glsl");
    assert!(session.ok("stats")["errors"][0].as_str().unwrap().contains("Opacity is required"));
    session.save("glass.glsl", look(GREEN, "out float Opacity", "Opacity = 1.0;"));
    assert!(session.screenshot().share_tinted(GREEN) > 0.01);

    for (setting, example) in [
        ("Crushform.Look.Glass", "glass"),
        ("Crushform.Look.BodyDirt", "body_dirt"),
        ("Crushform.Look.WheelDirt", "wheel_dirt"),
        ("material paint Surface", "surface"),
    ] {
        session.ok(&format!("{setting} looks/examples/{example}.glsl"));
    }
    assert!(session.screenshot().changed(&built_in, 20) > 0.05);
    assert_eq!(session.ok("stats")["errors"], json!([]));
    session.ok("look.Comic.Dots 5");
    session.finish();
}

#[test]
fn a_scene_s_material_names_a_surface_function_that_reloads() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/ground.glsl", matt(GREEN));
    sandbox.write("scenes/flat.toml", "[ground]\nmaterial.surface = 'ground.glsl'\n");
    let mut session = sandbox.headless(&["scenes/flat.toml"]);
    assert!(session.screenshot().share_tinted(GREEN) > 0.3);
    session.save("scenes/ground.glsl", matt(BLUE));
    assert!(session.screenshot().share_tinted(BLUE) > 0.3);
    session.finish();
}

#[test]
fn a_film_is_drawn_with_the_look_that_its_script_sets() {
    let sandbox = Sandbox::new();
    sandbox.write("body.glsl", matt(GREEN));
    let mut session = with_a_car(&sandbox);
    session.run(&["dirt 1 mud 0.5", "record a.film", "step", "record"]);
    session.finish();
    let script = "--exec=Crushform.Look.BodyDirt body.glsl";
    sandbox.draw(&["film", "a.film", "--out=film", "--fps=1", "--project=.", script]).success();
    assert!(sandbox.picture("film/00001.png").share_tinted(GREEN) > 0.05);
}
