//! Saving shaders and settings while the program runs.

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;

use crate::support::{Sandbox, Session};

const POST: &str = "project/shaders/post/tonemap.comp";
const ARGUMENTS: &[&str] = &["empty", "--project=project", "--size=64x36"];
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// A last pass that fills the picture with the `vec3` expression `color`.
fn painting(declarations: &str, color: &str) -> String {
    format!(
        "#include \"common/image_pass.glsl\"\n{declarations}\nlayout(rgba8) writeonly uniform image2D display;
        void main() {{ if (!IS_OUTSIDE(display)) imageStore(display, THREAD_TEXEL, vec4({color}, 1)); }}"
    )
}

fn project(post_shader: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(POST, post_shader);
    sandbox
}

fn color(session: &mut Session) -> [u8; 3] {
    session.screenshot().0.get_pixel(32, 18).0
}

#[test]
fn saving_by_rename_works_every_time_and_the_next_command_sees_it() {
    let sandbox = project(&painting("", "vec3(0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), BLACK);
    for level in 1..=5 {
        sandbox.write(POST, painting("", &format!("vec3({level} / 255.0)")));
        assert_eq!(color(&mut session), [level; 3]);
        assert_eq!(session.ok("stats")["reloads"], level);
    }
    fs::remove_file(sandbox.path(POST)).unwrap();
    assert!(color(&mut session)[0] > 50, "the built-in shader is back");
    session.finish();
}

#[test]
fn an_editor_s_own_files_are_no_reload_but_an_include_of_any_name_is() {
    let sandbox = project(&painting("#include \"level.h\"", "vec3(LEVEL / 255.0)"));
    sandbox.write("project/shaders/level.h", "#define LEVEL 1\n");
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), [1; 3]);
    for name in [".tonemap.comp.swp", "tonemap.comp~", "4913"] {
        sandbox.write(&format!("project/shaders/post/{name}"), "an editor's own");
    }
    assert_eq!(session.ok("stats")["reloads"], 0);
    sandbox.write("project/shaders/level.h", "#define LEVEL 2\n");
    assert_eq!(color(&mut session), [2; 3]);
    assert_eq!(session.ok("stats")["reloads"], 1);
    session.finish();
}

#[test]
fn truncating_keeps_the_last_good_shader_until_the_write() {
    let sandbox = project(&painting("", "vec3(1, 0, 0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), RED);
    let mut file = File::create(sandbox.path(POST)).unwrap();
    assert!(
        session.ok("stats")["errors"][0]
            .as_str()
            .unwrap()
            .ends_with("tonemap.comp:1: the file is empty")
    );
    assert_eq!(color(&mut session), RED);
    file.write_all(painting("", "vec3(0, 1, 0)").as_bytes()).unwrap();
    drop(file);
    assert_eq!(color(&mut session), GREEN);
    assert_eq!(session.ok("stats")["errors"], json!([]));
    session.finish();
}

#[test]
fn files_broken_at_start_load_once_they_are_fixed() {
    let sandbox = project(&painting("oops;", "vec3(0)"));
    sandbox.write("project/project.ini", "r.Shadow.Distance=NaN");
    let mut session = sandbox.headless(ARGUMENTS);
    assert!(color(&mut session)[0] > 50, "the built-in shader stands in");
    let errors = session.ok("stats")["errors"].to_string();
    assert!(errors.contains("tonemap.comp:2:") && errors.contains("project.ini:1:"), "{errors}");
    session.save(POST, painting("", "vec3(0, 1, 0)"));
    session.save("project/project.ini", "r.LOD.ErrorPixels=7");
    assert_eq!(color(&mut session), GREEN);
    assert_eq!(session.ok("r.LOD.ErrorPixels")["source"], "ProjectSetting");
    assert_eq!(session.ok("stats")["errors"], json!([]));
    session.finish();
}

#[test]
fn includes_are_followed_when_new_deep_or_edited_between_runs() {
    const INNER: &str = "project/shaders/mine/deep/inner.glsl";
    let sandbox = project(&painting("", "vec3(0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), BLACK);
    assert!(
        session
            .save_broken(POST, painting("#include \"mine/outer.glsl\"", "INK"))
            .contains("outer.glsl")
    );
    sandbox.write(INNER, "const vec3 INK = vec3(0, 0, 1);");
    sandbox.write("project/shaders/mine/outer.glsl", "#include \"deep/inner.glsl\"");
    assert_eq!(color(&mut session), [0, 0, 255]);
    assert!(session.save_broken(INNER, "\n\nconst vec3 INK = ;").contains("inner.glsl:3:"));
    session.save(INNER, "const vec3 INK = vec3(1, 0, 0);");
    assert_eq!(color(&mut session), RED);
    session.finish();

    sandbox.write(INNER, "const vec3 INK = vec3(0, 1, 0);");
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), GREEN);
    session.finish();
}

#[test]
fn a_shader_whose_bindings_no_longer_match_is_refused_with_the_reason() {
    let sandbox = project(&painting("", "vec3(1, 0, 0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), RED);
    let error = session
        .save_broken(POST, painting("uniform sampler2D lut;", "textureLod(lut, vec2(0), 0).rgb"));
    assert!(
        error.contains(
            "tonemap.comp:2: no binding matches the sampled image `lut`; this pass offers"
        ),
        "{error}"
    );
    assert_eq!(color(&mut session), RED);
    session.finish();
}

#[test]
fn an_annotated_constant_becomes_a_live_cvar() {
    let annotated = |default| {
        painting(
            &format!("const float GLOW = {default}; // @cvar my.Glow [0, 1] How bright."),
            "vec3(GLOW)",
        )
    };
    let sandbox = project(&painting("", "vec3(0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    assert_eq!(color(&mut session), BLACK);
    session.error("my.Glow");
    session.save(POST, annotated(0.2));
    assert_eq!(session.ok("my.Glow ?")["help"], "How bright.");
    assert_eq!(color(&mut session), [51; 3]);
    session.save(POST, annotated(0.4));
    assert_eq!(color(&mut session), [102; 3]);

    session.save("project/project.ini", "my.glow=0.6");
    assert_eq!(color(&mut session), [153; 3]);
    session.ok("my.Glow 1");
    session.error("my.Glow 2");
    assert_eq!(color(&mut session), [255; 3]);
    session.ok("unset my.Glow");
    session.save("project/project.ini", "; deleted");
    assert_eq!(color(&mut session), [102; 3]);
    session.save(POST, painting("", "vec3(0)"));
    session.error("my.Glow 1");
    session.finish();
}

#[test]
fn two_hundred_reloads_do_not_grow_memory() {
    let sandbox = project(&painting("", "vec3(0)"));
    let mut session = sandbox.headless(ARGUMENTS);
    session.ok("step");
    let mut reload = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            sandbox.write(POST, painting("", &format!("vec3({round} / 255.0)")));
            sandbox.write("project/project.ini", format!("r.Bloom.Threshold={}", round % 7));
            session.ok("step");
        }
        session.ok("stats")
    };
    let (before, after) = (reload(0..30), reload(30..230));
    assert_eq!(after["reloads"], 460);
    assert_eq!(after["gpu_bytes"], before["gpu_bytes"]);
    let growth_mib =
        after["resident_mib"].as_f64().unwrap() - before["resident_mib"].as_f64().unwrap();
    assert!(growth_mib < 8.0, "{growth_mib} MiB");
    session.finish();
}

#[test]
fn the_reload_benchmark_sees_each_save_change_the_picture() {
    let report = Sandbox::new()
        .draw(&["bench-reload", "empty", "--saves=1", "--size=64x36"])
        .success()
        .json();
    for subject in ["setting", "post_shader", "material_include"] {
        assert!(report[subject]["median_ms"].as_f64() > Some(0.0), "{report}");
    }
}
