//! Ways of running, exit statuses, and what goes to which stream.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn wrong_usage_is_status_2() {
    let sandbox = Sandbox::new();
    let cases: [(&[&str], &str); 8] = [
        (&["--frobnicate"], "--frobnicate"),
        (&["render", "empty"], "--out"),
        (&["render", "--out", "car.glb"], ".png"),
        (&["--size", "640"], "1920x1080"),
        (&["--size", "0x480"], "1920x1080"),
        (&["--set", "r.MSAA"], "NAME=VALUE"),
        (&["bench", "empty", "--frames", "0"], "--frames"),
        (
            &["--set", "r.MSAA=1", "render", "--out", "a.png", "--set", "r.Bloom=0"],
            "after the command",
        ),
    ];
    for (arguments, words) in cases {
        assert_eq!(sandbox.run(arguments).failure(2, words).stdout, "");
    }
    assert!(sandbox.run(&["--version"]).success().stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_input_is_one_message_and_status_1() {
    let sandbox = Sandbox::new();
    sandbox.write("torn.glb", b"glTF\x02\0\0\0\xff\xff\0\0");
    sandbox.write("typo.toml", "[sun]\nelevation = high\n");
    sandbox.write("range.toml", "[cvars]\n\nr.MSAA = 3\n");
    let cases: [(&[&str], &str); 10] = [
        (&["absent.glb"], "absent.glb"),
        (&["torn.glb"], "torn.glb"),
        (&["typo.toml"], "typo.toml:2"),
        (&["range.toml"], "range.toml:3"),
        (&["showcas"], "showcase"),
        (&["empty", "--project", "absent"], "crumple init"),
        (&["empty", "--set", "r.MSA=1"], "r.MSAA"),
        (&["empty", "--set", "r.MSAA=3"], "r.MSAA"),
        (&["empty", "--device", "Voodoo"], "llvmpipe"),
        (&["empty", "--size", "32768x8"], "32768"),
    ];
    for (arguments, words) in cases {
        let outcome = sandbox.draw(&[&["render", "--out", "a.png"], arguments].concat());
        assert_eq!(outcome.failure(1, words).stderr.lines().count(), 1, "{arguments:?}");
    }
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn a_missing_driver_is_explained() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["render", "empty", "--out", "a.png"]);
    command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "/absent.json")));
    assert_eq!(
        Sandbox::finish(&mut command).failure(1, "no Vulkan driver").stderr.lines().count(),
        1
    );
}

#[test]
fn with_no_display_the_showcase_becomes_a_picture() {
    let sandbox = Sandbox::new();
    assert!(sandbox.draw(&[]).success().stderr.contains("no display"));
    let picture = sandbox.picture("showcase.png");
    assert_eq!(picture.size(), [320, 180]);
    assert!(picture.share(|[r, g, b]| r / 2 > g.max(b)) > 0.01, "the red car is there");

    sandbox.draw(&["empty"]).failure(1, "crumple render");
    sandbox.draw(&["absent.glb"]).failure(1, "absent.glb");
}

#[test]
fn render_draws_what_headless_does() {
    let sandbox = Sandbox::new();
    let script = "spawn car; launch 1 0 0 9; camera 6 2 3 0 0.5 1";
    let arguments =
        ["render", "empty", "--exec", script, "--frames", "8", "--out", "new/a.png", "--json"];
    let last_line = sandbox.draw(&arguments).success().stdout.lines().last().map(str::to_owned);
    assert_eq!(last_line, Some(json!({"ok": true, "path": "new/a.png"}).to_string()));

    let mut session = sandbox.headless(&["empty"]);
    script.split("; ").for_each(|line| drop(session.ok(line)));
    assert!(session.screenshot().changed(&sandbox.picture("new/a.png"), 8) > 0.01);
    session.ok("step 8");
    assert_eq!(session.screenshot().changed(&sandbox.picture("new/a.png"), 0), 0.0);
    let stats = session.ok("stats");
    for field in ["frame_ms", "sim_ms", "triangles", "gpu_bytes"] {
        assert!(stats[field].as_f64().unwrap() > 0.0, "{stats}");
    }
    session.finish();
}

#[test]
fn headless_answers_each_command_once_and_goes_on_after_errors() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "input",
        b"\xef\xbb\xbfecho a; echo b\r\n\r\n// note\n\xff\xfe\necho \"c\"\nquit\necho d\n",
    );
    let mut command = sandbox.drawing(&["empty", "--headless", "--json"]);
    let outcome =
        Sandbox::finish(command.stdin(std::fs::File::open(sandbox.path("input")).unwrap()));
    assert_eq!(outcome.status, Some(1));
    let replies = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap());
    let summary = replies.map(|it: serde_json::Value| json!([it["ok"], it["text"]]));
    let expected = json!([[true, "a"], [true, "b"], [false, null], [true, "c"], [true, null]]);
    assert_eq!(summary.collect::<serde_json::Value>(), expected);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.drawing(&["empty", "--headless"]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "help").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8(output.stderr).unwrap()),
        (Some(0), String::new())
    );
}

#[test]
fn init_writes_a_working_project_and_keeps_the_user_s_files() {
    let sandbox = Sandbox::new();
    sandbox.write("my game/project.ini", "r.Shadow.Distance=42\n");
    let report = sandbox.run(&["init", "my game", "--json"]).success().json();
    assert_eq!(report["kept"], json!(["project.ini"]));
    for name in ["DeviceProfiles.ini", "Scalability.ini", "scene.toml", "shaders/post/tonemap.comp"]
    {
        assert!(!sandbox.read(&format!("my game/{name}")).is_empty());
    }
    assert_eq!(sandbox.run(&["init", "my game", "--json"]).success().json()["written"], json!([]));
    sandbox.run(&["init", "my game/project.ini"]).failure(1, "cannot write");

    let mut session = sandbox.headless(&["my game/scene.toml", "--project", "my game"]);
    let layers = session.ok("why r.Shadow.Distance")["layers"].take();
    let from_project =
        layers.as_array().unwrap().iter().find(|it| it["source"] == "ProjectSetting");
    assert_eq!(from_project.unwrap()["value"], 42.0);
    assert_eq!(session.ok("bodies")["bodies"][0]["kind"], "vehicle");
    session.ok("step");
    assert_eq!(session.ok("stats")["errors"], json!([]));
    assert_eq!(session.log(), "");
    session.finish();
}

#[test]
fn doctor_names_the_device_the_profile_and_what_is_missing() {
    let sandbox = Sandbox::new();
    let report = sandbox.run(&["doctor", "--device=llvmpipe"]).success().stdout;
    let has =
        |words: [&str; 2]| report.lines().any(|line| words.iter().all(|it| line.contains(it)));
    assert!(
        has(["ok", "llvmpipe"]) && has(["Software", "rule"]) && has(["MISSING", "DISPLAY"]),
        "{report}"
    );

    let mut command = sandbox.command(&["doctor"]);
    let outcome = Sandbox::finish(
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|it| (it, "/absent"))),
    );
    assert!(
        outcome.status == Some(1) && outcome.stdout.contains("mesa-vulkan-drivers"),
        "{outcome:?}"
    );
    assert!(sandbox.run(&["completions", "fish"]).success().stdout.contains("-l headless"));
}
