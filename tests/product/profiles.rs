//! `crumple profile`, and the profiles that ship.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, shared};

const MINE: &str = "[Base DeviceProfile]
BaseProfileName=Engine
+CVars=r.Shadow.Distance=1km
+CVars=fx.Foreign=0.8f
[Mine DeviceProfile]
BaseProfileName=Base
+CVars=sg.AntiAliasingQuality=0
+CVars=r.Shadow.Distance=150m
";

/// Runs `crumple profile` with no Vulkan driver to be found.
fn without_gpu(sandbox: &Sandbox, arguments: &[&str]) -> (Option<i32>, Value, String) {
    let mut command = sandbox.command(&[&["profile"], arguments, &["--json"]].concat());
    let outcome =
        Sandbox::finish(command.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none"));
    (outcome.status, outcome.json(), outcome.stderr)
}

#[test]
fn list_resolve_diff_and_lint_need_no_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ini", MINE);
    let run =
        |arguments: &[&str]| without_gpu(&sandbox, &[arguments, &["--profiles=mine.ini"]].concat());
    assert_eq!(run(&["list"]).1["profiles"].as_array().unwrap().len(), 8);

    let (status, resolved, log) = run(&["resolve", "mine"]);
    assert_eq!((status, log.lines().count()), (Some(0), 1), "{log}");
    let foreign = json!({"value": "0.8f", "profile": "Base", "file": "mine.ini", "line": 4, "known": false, "locked": false, "group": null});
    assert_eq!(resolved["cvars"]["fx.Foreign"], foreign);
    assert_eq!(resolved["cvars"]["r.MSAA"]["group"], "sg.AntiAliasingQuality");

    let differences = run(&["diff", "Desktop", "Mine"]).1;
    let names: Vec<_> = differences["cvars"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["fx.Foreign", "r.MSAA", "sg.AntiAliasingQuality"]);
    assert_eq!(run(&["lint"]).0, Some(0));

    for (text, reason) in [
        (MINE.replace("Engine", "Mine"), "parent cycle"),
        (MINE.replace("150m", "NaN"), "mine.ini:8:"),
    ] {
        sandbox.write("mine.ini", text);
        for (status, reply, _) in [run(&["lint"]), run(&["resolve", "Mine"])] {
            assert!(
                status == Some(1) && reply["error"].as_str().unwrap().contains(reason),
                "{reply}"
            );
        }
    }
}

#[test]
fn the_shipped_profiles_are_clean_and_level_three_is_the_defaults() {
    let sandbox = Sandbox::new();
    assert_eq!(without_gpu(&sandbox, &["lint"]).1, json!({"ok": true, "profiles": 6}));
    for group in without_gpu(&sandbox, &["list"]).1["groups"].as_array().unwrap() {
        let members = |level| {
            let name = format!("{}@{level}", &group.as_str().unwrap()["sg.".len()..]);
            without_gpu(&sandbox, &["resolve", &name]).1["cvars"]
                .as_object()
                .unwrap()
                .keys()
                .cloned()
                .collect::<BTreeSet<_>>()
        };
        assert!((0..3).all(|level| members(level) == members(3)), "{group}");
    }

    let mut session = sandbox.headless(&["empty"]);
    let picked = session.ok("profile");
    assert_eq!(
        (&picked["name"], picked["rule"].as_str().unwrap().contains("\"Cpu\"")),
        (&json!("Software"), true)
    );
    let software = session.screenshot();
    session.ok("profile Desktop");
    assert_eq!(
        session.ok("differences")["cvars"],
        json!([]),
        "Scalability.ini's level 3 must repeat the defaults"
    );
    for name in ["HighEnd", "Handheld", "--auto"] {
        session.ok(&format!("profile {name}"));
        session.ok("step");
    }
    session.ok("r.MSAA 4");
    assert!(session.screenshot().changed(&software, 8) < 0.02);
    session.finish();
}

#[test]
fn a_saved_profile_file_applies_at_once_and_a_deleted_line_reverts() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ini", MINE);
    let mut session =
        sandbox.headless(&["empty", "--profiles=mine.ini", "--profile=Mine", "--set=r.MSAA=4"]);
    assert_eq!(session.ok("profile")["masked"][0]["source"], "Commandline");
    session.save("mine.ini", MINE.replace("+CVars=r.Shadow.Distance=150m", ""));
    assert_eq!(session.ok("r.Shadow.Distance")["value"], 1000.0);
    assert!(session.save_broken("mine.ini", MINE.replace("Engine", "Mine")).contains("cycle"));
    assert_eq!(session.ok("r.Shadow.Distance")["value"], 1000.0);
    session.finish();
}

#[test]
fn tune_writes_a_profile_that_the_next_run_picks_or_says_that_it_cannot() {
    const TUNED: &str = "config/crumple/TunedProfile.ini";
    let sandbox = Sandbox::new();
    // Only r.MSAA and r.ScreenPercentage are left to try, which keeps the test short.
    let groups = ["Effects", "PostProcess", "Reflection", "Shadow", "Texture", "ViewDistance"];
    let pins = groups.map(|group| format!("--set=sg.{group}Quality=0"));
    let tune = |target: &str| {
        let arguments =
            ["profile", "tune", "empty", "--size=64x36", "--json", "--target-ms", target];
        sandbox.draw(&[&arguments[..], &pins.each_ref().map(String::as_str)].concat())
    };
    tune("0.001").failure(1, "cannot be met");
    assert!(!sandbox.path(TUNED).exists());

    let report = tune("60000").success().json();
    assert_eq!((&report["cvars"], &report["loss"]), (&json!({}), &json!(0.0)));
    let losses: Vec<_> = report["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["loss"].as_f64().unwrap())
        .collect();
    // Lavapipe has no 2x MSAA, so that is not tried.
    assert!(losses.len() == 6 && 0.0 < losses[1] && losses[1] < losses[5], "{report}");

    let mut session = sandbox.headless(&["empty"]);
    assert_eq!(session.ok("profile")["name"], "Tuned");
    assert_eq!(session.ok("r.Shadow.Cascades")["value"], 1);
    session.finish();
    sandbox.write(TUNED, "[Mine DeviceProfile]");
    tune("60000").failure(1, "was not written by tune");
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn real_projects_files_lint_and_resolve() {
    let sandbox = Sandbox::new();
    for (file, name, cvar, value) in [
        ("handgameplay.DeviceProfiles.ini", "Meta_Quest_3S", "r.Mobile.AdrenoOcclusionMode", "1"),
        ("gdkexample.DeviceProfiles.ini", "HoloLens", "r.SceneColorFormat", "2"),
        ("retroshaders.DeviceProfiles.ini", "iPad7", "r.EarlyZPass", "3"),
        ("brickgame.Scalability.ini", "ShadowQuality@3", "r.Shadow.CSM.TransitionScale", "1.0"),
        ("bomber.Scalability.ini", "PostProcessQuality@0", "r.ScreenPercentage", "100"),
        ("tartarus.Scalability.ini", "TextureQuality@3", "r.Streaming.PoolSize", "1600"),
    ] {
        let path = shared(&format!("profiles/{file}"));
        assert_eq!(
            without_gpu(&sandbox, &["resolve", name, "--profiles", &path]).1["cvars"][cvar]["value"],
            value
        );
        let (status, _, log) = without_gpu(&sandbox, &["lint", &path]);
        assert_eq!(status, Some(0), "{log}");
    }
}
