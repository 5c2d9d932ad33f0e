//! Failing GPUs, disks and caches, and settings and commands at their extremes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{GREEN, Sandbox, TINY, cube_document};

const SETTINGS: &str = "config/crumple/settings.cfg";
/// As Unix, Notepad and PowerShell save text.
const ENCODINGS: [fn(&str) -> Vec<u8>; 3] = [
    |text| text.into(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
];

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

#[test]
fn a_model_that_memory_runs_out_for_is_refused_and_spoils_no_other() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--size=96x54"]);
    // Each allocation of the upload fails in its turn, until one run gets through them all.
    let refusals = (0..).take_while(|allocations| {
        session.ok(&format!("fault memory {allocations}"));
        let reply = session.send("spawn car");
        reply["error"]
            .as_str()
            .inspect(|it| assert!(it.contains("OUT_OF_DEVICE_MEMORY"), "{it}"))
            .is_some()
    });
    assert!(refusals.count() > 4);
    // This takes the place of the fault that is still waiting, and needs a window to happen.
    session.ok("fault swapchain");
    let picture = session.screenshot();
    session.finish();

    let mut session = sandbox.headless(&["empty", "--size=96x54"]);
    session.ok("spawn car");
    assert_eq!(session.screenshot().changed(&picture, 0), 0.0);
    session.finish();
}

#[test]
fn ctrl_c_keeps_the_world_the_recording_and_the_edits() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&TINY);
    session.run(&["spawn car", "select body 1", "edit material paint Roughness 0.75"]);
    session.run(&["record a.film", "hit 1 3 0.55 0 -1 0 0 9", "step 2"]);
    let dent = session.ok("inspect 1")["max_dent"].take();
    assert_eq!(session.interrupt("step 100000000"), Some(130));
    assert!(sandbox.read("state/crumple/unsaved/empty.toml").contains("Roughness = 0.75"));

    let mut session = sandbox.headless(&TINY);
    for lines in [&["load state/crumple/interrupted.save"][..], &["replay a.film", "step 2"]] {
        session.run(lines);
        assert_eq!(session.ok("inspect 1")["max_dent"], dent);
    }
    session.finish();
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
fn a_full_disk_leaves_every_file_as_it_was() {
    let sandbox = Sandbox::new();
    let outputs = [
        (SETTINGS, "r.Bloom 0 // mine\n", "r.MSAA 1; saveconfig"),
        ("a.png", "picture", "screenshot a.png"),
        ("a.save", "Crumple", "save a.save"),
        ("a.glb", "model", "export 1 a.glb"),
        ("a.toml", "[[vehicle]]\nfile = 'car'\n", "select body 1; edit yaw 9; saveedits"),
    ];
    outputs.iter().for_each(|(name, text, _)| sandbox.write(name, text));
    let mut program = sandbox.drawing(&[&["a.toml", "--headless"], &TINY[1..]].concat());
    program.args(outputs.map(|(_, _, line)| format!("--exec={line}")));
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\""]).arg(program.get_program());
    shell
        .args(program.get_args())
        .envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("MESA_SHADER_CACHE_DISABLE", "true").current_dir(sandbox.path(""));
    let log = Sandbox::finish(&mut shell).failure(1, "cannot write").stderr;
    for (name, text, _) in outputs {
        assert!(log.contains(&format!("{name}: File too large")), "{name}: {log}");
        assert_eq!(sandbox.read(name), text);
    }
    let names = sandbox.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().starts_with(".tmp")).count(), 0);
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
    let scene = "camera = { position = [5, 3, 6] }\nground = {}\npool = [{ center = [0, 2], size = [5, 9], ford = true }]\n\
                 model = [{ file = 'ally', position = [-3, 0, 0] }]\n";
    sandbox.write("a.toml", scene);
    let mut session = sandbox.headless(&["a.toml", "--size=32x18"]);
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
            "open a.toml",
            "spawn car",
            "prop crate wood 3 0 0",
            "strike 2 massive",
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
    let pictures = ENCODINGS.map(|encode| {
        files.iter().for_each(|(name, text)| sandbox.write(name, encode(text)));
        assert_eq!(sandbox.draw(&arguments).success().stderr, "");
        sandbox.picture("a.png")
    });
    assert!(pictures[0].mean()[1] > 3.0);
    assert!(pictures.iter().all(|picture| picture.changed(&pictures[0], 0) == 0.0));
}

#[test]
fn rigs_effects_and_surfaces_read_the_same_however_an_editor_saves_them() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "game"]).success();
    let edited = |name: &'static str, from, to| (name, sandbox.read(name).replace(from, to));
    let files = [
        ("a.rig.toml", "model = 'car'\nprofile = 'soft.toml'\n[handling]\npower = 400\n".into()),
        ("soft.toml", "# Foil\nstiffness = 12\n".into()),
        edited("game/effects/crash.toml", "count = ", "count = 1"),
        edited("game/breakables/wood.toml", "health = ", "health = 1"),
        edited("game/surfaces/default.toml", "[concrete]", "[cement]"),
    ];
    let script = "spawn a.rig.toml; prop crate wood 2 0 3; hit 1 3 0.6 0 -1 0 0 9; drive 1 1 0 0; camera 5 2 3 0 0 0";
    let arguments =
        ["render", "empty", "--project=game", "--frames=12", "--out=a.png", "--exec", script];
    let runs = ENCODINGS.map(|encode| {
        files.iter().for_each(|(name, text)| sandbox.write(name, encode(text)));
        let outcome = sandbox.draw(&arguments).success();
        (outcome.stdout + &outcome.stderr, sandbox.picture("a.png"))
    });
    for (log, picture) in &runs {
        assert_eq!((log, picture.changed(&runs[0].1, 0)), (&runs[0].0, 0.0));
    }
}

#[test]
fn lines_that_end_in_a_lone_cr_are_named_as_the_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "# Mine\r[ground]\r");
    sandbox.write("a.cfg", "// Mine\rr.Bloom 0\r");
    let mut session = sandbox.headless(&TINY);
    for line in ["open a.toml", "spawn a.toml", "exec a.cfg"] {
        assert!(session.error(line).contains("its lines end in a lone CR"), "{line}");
    }
    session.finish();
}
