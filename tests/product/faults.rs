//! Failing GPUs, disks and caches, and settings and commands at their extremes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{GREEN, Sandbox, cube_document};

const SETTINGS: &str = "config/crumple/settings.cfg";

#[test]
fn a_lost_device_or_full_memory_saves_the_world_and_ends_the_run() {
    for (fault, words) in [("device", "DEVICE_LOST"), ("memory", "OUT_OF_DEVICE_MEMORY")] {
        let sandbox = Sandbox::new();
        let mut session = sandbox.headless(&["empty"]);
        session.ok("spawn car");
        session.ok("hit 1 3 0.55 0 -1 0 0 9");
        let dent = session.ok("inspect 1")["max_dent"].take();
        session.ok(&format!("fault {fault}"));
        assert!(session.error("screenshot a.png").contains(words));
        assert!(session.log().contains("rescued.save"));
        session.finish();

        let mut session = sandbox.headless(&["empty"]);
        session.ok("load state/crumple/rescued.save");
        assert_eq!(session.ok("inspect 1")["max_dent"], dent);
        session.finish();
    }
}

/// Cuts every other file short, spoils a byte of the rest, and counts them.
fn damage(folder: &Path) -> usize {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let spoil = |(index, path): (usize, std::path::PathBuf)| {
        if path.is_dir() {
            return damage(&path);
        }
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes.truncate(middle)
        } else {
            bytes[middle] ^= 0x55
        }
        fs::write(path, bytes).unwrap();
        1
    };
    paths.enumerate().map(spoil).sum()
}

/// A scene that is quick to compile.
fn cube_scene(sandbox: &Sandbox) -> [&'static str; 4] {
    sandbox.write("cube.gltf", cube_document(sandbox, GREEN).to_string());
    sandbox.write("a.toml", "[sky]\ncolor = [0, 0, 0]\n[[model]]\nfile = 'cube.gltf'\n");
    ["render", "a.toml", "--out=a.png", "--set=r.Bloom=0"]
}

#[test]
fn a_damaged_cache_or_an_unwritable_home_changes_no_picture() {
    let sandbox = Sandbox::new();
    let arguments = cube_scene(&sandbox);
    let draw = |home: &str| {
        let mut command = sandbox.drawing(&arguments);
        // Only Crumple's own cache is to be moved.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.envs(
            ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]
                .map(|it| (it, sandbox.path(home))),
        );
        Sandbox::finish(&mut command).success();
        sandbox.picture("a.png")
    };
    let first = draw("home");
    assert!(first.share_of(GREEN) > 0.05 && damage(&sandbox.path("home/crumple")) > 3);
    // Not even root can make a folder inside a file.
    for home in ["home", "a.toml/home"] {
        assert_eq!(draw(home).changed(&first, 0), 0.0);
    }
}

#[test]
fn a_full_disk_leaves_saved_settings_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "r.Bloom 0 // mine\n");
    let program = sandbox.drawing(&["empty", "--headless", "--exec=r.MSAA 1; saveconfig"]);
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\""]).arg(program.get_program());
    shell
        .args(program.get_args())
        .envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Sandbox::finish(shell.env("MESA_SHADER_CACHE_DISABLE", "true").current_dir(sandbox.path("")))
        .failure(1, "cannot write");
    assert_eq!(sandbox.read(SETTINGS), "r.Bloom 0 // mine\n");
}

#[test]
fn two_instances_keep_each_other_s_settings_even_if_one_is_killed() {
    let sandbox = Sandbox::new();
    let (mut first, mut second) = (sandbox.headless(&["empty"]), sandbox.headless(&["empty"]));
    first.ok("r.MSAA 1");
    second.ok("r.Bloom 0");
    first.ok("saveconfig");
    second.ok("saveconfig");
    drop(first);
    second.finish();
    assert_eq!(sandbox.read(SETTINGS), "r.MSAA 1\nr.Bloom false\n");
}

/// The ends of a range such as `float, 0 to 100 m`, or of a list such as `int, one of 1, 2, 4`.
fn extremes(accepts: &str) -> Option<[String; 2]> {
    let (kind, limits) = accepts.split_once(", ").unwrap_or((accepts, ""));
    let ends = match (kind, limits.strip_prefix("one of ")) {
        ("bool", _) => ["0", "1"],
        (_, Some(list)) => [list.split(", ").next()?, list.rsplit(", ").next()?.split(' ').next()?],
        _ => limits
            .split_once(" to ")
            .map(|(least, most)| [least, most.split(' ').next().unwrap()])?,
    };
    let count = if matches!(kind, "vector" | "colour" | "color") { 3 } else { 1 };
    Some(ends.map(|end| vec![end; count].join(" ")))
}

#[test]
fn every_cvar_can_be_at_its_least_and_at_its_most() {
    // These cost minutes on a software rasterizer at their most, so it is set but not drawn.
    const COSTLY: [&str; 5] = [
        "r.Shadow.MapSize",
        "r.Sky.ReflectionSize",
        "r.Rasterizer",
        "r.Water.RippleMapSize",
        "scene.PileUp",
    ];
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--size=32x18"]);
    let all = session.ok("find")["matches"].take();
    let ranged = |it: &serde_json::Value| {
        Some((it["name"].as_str()?.to_owned(), extremes(it["accepts"].as_str()?)?))
    };
    let cvars: Vec<_> = all.as_array().unwrap().iter().filter_map(ranged).collect();
    assert!(cvars.len() > 100);
    for end in [0, 1] {
        for (name, ends) in &cvars {
            session.ok(&format!("{name} {}", ends[end]));
            if COSTLY.contains(&name.as_str()) {
                session.ok(&format!("{name} {}", ends[0]));
            }
        }
        for line in [
            "open empty",
            "spawn car",
            "dirt 1 mud 1",
            "hit 1 3 0.55 0 -1 0 0 12",
            "launch 1 0 2 9",
            "step 3",
        ] {
            session.ok(line);
        }
    }
    session.finish();
}

#[test]
fn commands_profiles_and_reloads_can_come_in_any_order() {
    let sandbox = Sandbox::new();
    sandbox.write("game/project.ini", "");
    let mut session = sandbox.headless(&["empty", "--size=32x18", "--project=game"]);
    let lines = [
        "spawn car #0 0 0",
        "spawn car 0 0 #",
        "remove #",
        "hit # 3 0.6 0 -1 0 0 1#",
        "launch # # 0 -9",
        "repair all",
        "drive # 1 1 0",
        "enter",
        "upright",
        "focus",
        "open empty",
        "save a.save",
        "load a.save",
        "profile Desktop",
        "profile --auto",
        "material paint Roughness 0.#",
        "r.ScreenPercentage #0",
        "unset --all",
        "camera # # # 0 0 0",
        "step #",
        "step",
    ];
    let mut state = 1_u64;
    let mut random = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    for round in 0..200 {
        let line = lines[random(lines.len())].replace('#', &(1 + random(4)).to_string());
        session.send(&line);
        if round % 20 == 0 {
            sandbox.write("game/project.ini", format!("r.Shadow.Distance={}\n", 20 + random(200)));
        }
    }
    session.ok("step");
    assert_eq!(session.ok("stats")["errors"], json!([]));
    session.finish();
}

#[test]
fn files_read_the_same_however_an_editor_saves_them() {
    let sandbox = Sandbox::new();
    let arguments = [&cube_scene(&sandbox)[..], &["--project=."]].concat();
    let files = [
        ("a.toml", sandbox.read("a.toml") + "materials.skin.file = 'm.toml'\n"),
        ("m.toml", "type = 'base'\nAtlas = 'g.toml'\n".into()),
        ("g.toml", "[[row]]\nstops = [{ at = 0, color = [0, 0.4, 0] }]\n".into()),
        ("cube.gltf", sandbox.read("cube.gltf")),
        ("project.ini", "[ConsoleVariables]\nr.Exposure=0.7\n".into()),
        ("autoexec.cfg", "r.Stylized.IndirectDiffuse 0.6\nr.Stylized.IndirectMax 0.5\n".into()),
    ];
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let pictures = encodings.map(|encode| {
        files.iter().for_each(|(name, text)| sandbox.write(name, encode(text)));
        assert_eq!(sandbox.draw(&arguments).success().stderr, "");
        sandbox.picture("a.png")
    });
    assert!(pictures[0].mean()[1] > 3.0);
    assert!(pictures.iter().all(|picture| picture.changed(&pictures[0], 0) == 0.0));
}
