//! Loading, reloading and saving the configuration files.

use std::fs;

use crumple_console::{ConfigFiles, Host, Priority};
use serde_json::json;

use crate::{Game, Settings};

const QUALITY: &str = "
[ShadowQuality@0]
r.Shadows=0
r.Distance=10
[ShadowQuality@3]
r.Distance=30
";
const PROFILES: &str = "[Low DeviceProfile]
+CVars=sg.ShadowQuality=0
+CVars=r.MSAA=1
+LockedCVars=r.VSync=Off
[High DeviceProfile]
+CVars=g.Count=3
";

fn game_with_profiles() -> Game {
    let mut game = Game::new();
    game.write("Scalability.ini", QUALITY);
    game.write("DeviceProfiles.ini", PROFILES);
    game.load();
    game
}

#[test]
fn why_gives_every_layer_with_file_and_line() {
    let mut game = game_with_profiles();
    assert!(game.edit("project.ini", "[/Script/Engine.RendererSettings]\nr.Distance = 20 ; note"));
    assert!(game.edit("user/autoexec.cfg", "\n\nr.Distance 40"));
    let layers = game.ok("profile low; r.Distance 50; why r.Distance")["layers"].clone();
    let file = |name| game.path(name).display().to_string();
    let expected = json!([
        {"source": "Console", "value": 50.0},
        {"source": "User", "value": 40.0, "file": file("user/autoexec.cfg"), "line": 3},
        {"source": "DeviceProfile", "value": 10.0, "file": file("Scalability.ini"), "line": 4, "group": "sg.ShadowQuality"},
        {"source": "ProjectSetting", "value": 20.0, "file": file("project.ini"), "line": 2},
        {"source": "Default", "value": 1000.0},
    ]);
    assert_eq!(layers, expected);
}

#[test]
fn a_group_expands_just_under_the_layer_that_sets_it() {
    let mut game = game_with_profiles();
    assert_eq!(game.ok("r.Distance")["source"], "Scalability");
    game.console.cvars.set("r.Distance", 1, Priority::Code).unwrap();
    assert_eq!(game.ok("sg.ShadowQuality 0; r.Distance")["value"], 10.0);
    let reply = game.ok("r.Distance 2; sg.ShadowQuality 3");
    assert!(
        reply["warnings"][0].as_str().unwrap().contains("is outranked by 2 (Console)"),
        "{reply}"
    );
    assert_eq!((game.settings().distance, game.settings().shadows), (2.0, true));
    assert_eq!(game.ok("sg.ResolutionQuality 50; r.ScreenPercentage")["value"], 50.0);
    game.fails("sg.ShadowQuality 4", "0 to 3");
    assert_eq!(game.ok("unset --all; r.Distance")["source"], "Code");
}

#[test]
fn switching_profile_leaves_nothing_of_the_old_one() {
    let mut game = game_with_profiles();
    let before = game.settings();
    assert_eq!(game.ok("profile LOW")["name"], "Low");
    assert_eq!(game.ok("r.VSync")["source"], "DeviceLock");
    game.fails("profile Hihg", "did you mean High?");
    assert_eq!(game.settings().msaa, 1);
    game.ok("profile High");
    assert_eq!(game.settings(), Settings { count: 3, ..before });
}

#[test]
fn a_saved_choice_beats_the_profile_but_not_its_locks() {
    let mut game = game_with_profiles();
    assert!(game.edit("user/settings.cfg", "r.MSAA 2\nr.VSync On"));
    let masked = game.ok("profile Low")["masked"].clone();
    assert_eq!(
        (masked.as_array().unwrap().len(), &masked[0]["name"], &masked[0]["source"]),
        (1, &json!("r.MSAA"), &json!("User"))
    );
    assert_eq!(game.ok("r.VSync")["value"], "Off");
    assert_eq!(game.ok("unset --user; r.MSAA")["value"], 1);
}

#[test]
fn a_deleted_line_reverts_its_value() {
    for (name, header, line) in [
        ("project.ini", "", "g.Count=9"),
        ("DeviceProfiles.ini", "[High DeviceProfile]\n", "+CVars=g.Count=9"),
        ("Scalability.ini", "[ShadowQuality@3]\n", "g.Count=9"),
        ("user/settings.cfg", "", "g.Count 9"),
        ("autoexec.cfg", "", "g.Count 9"),
    ] {
        let mut game = Game::new();
        game.write("DeviceProfiles.ini", "[High DeviceProfile]");
        game.load_config(ConfigFiles { profile: Some("High".into()), ..game.files() }, None)
            .unwrap();
        assert!(game.edit(name, format!("{header}{line}")));
        assert_eq!(game.settings().count, 9, "{name}");

        assert!(!game.edit(
            name,
            format!("{header}{}\n{}", line.replace('9', "8"), line.replace("g.Count", "r.MSAA"))
        ));
        assert_eq!(game.settings().count, 9, "a failed reload of {name} changes nothing");
        assert!(game.console.config_errors()[0].starts_with(game.path(name).to_str().unwrap()));

        assert!(game.edit(name, header));
        assert_eq!((game.settings().count, game.console.config_errors()), (0, vec![]), "{name}");
    }
}

#[test]
fn a_cycle_or_an_oversized_file_keeps_the_last_good_profile() {
    let mut game = game_with_profiles();
    game.ok("profile Low");
    let cycle =
        "[Low DeviceProfile]\nBaseProfileName=High\n[High DeviceProfile]\nBaseProfileName=low";
    for (contents, reason) in
        [(cycle.into(), "cycle: Low -> High -> Low"), (vec![b';'; 17 << 20], "too large")]
    {
        assert!(!game.edit("DeviceProfiles.ini", contents));
        assert!(
            game.console.config_errors()[0].contains(reason),
            "{:?}",
            game.console.config_errors()
        );
        assert_eq!(game.settings().msaa, 1);
    }
}

#[test]
fn a_file_broken_at_start_gives_its_good_lines_until_it_is_fixed() {
    let mut game = Game::new();
    game.write("project.ini", "g.Count=1\nr.Distance=NaN\nwhat");
    game.load();
    assert_eq!((game.settings().count, game.console.config_errors().len()), (1, 2));
    assert!(game.edit("project.ini", "r.Distance=5"));
    assert_eq!((game.settings().distance, game.console.config_errors().len()), (5.0, 0));
    assert!(
        game.load_config(
            ConfigFiles { profiles: vec![game.path("absent.ini")], ..game.files() },
            None
        )
        .is_err()
    );
}

#[test]
fn reloading_autoexec_does_not_repeat_its_deeds() {
    let mut game = Game::new();
    game.write("autoexec.cfg", "shoot; bind k shoot");
    game.load();
    assert!(game.console.is_bound("k"));
    assert!(game.edit("autoexec.cfg", "shoot; g.Count 1"));
    assert_eq!((game.shots, game.settings().count, game.console.is_bound("k")), (1, 1, false));
}

#[test]
fn saving_keeps_comments_and_hand_edits() {
    let mut game = Game::new();
    game.write("user/settings.cfg", "r.Distance 5\r\nr.Shadows 0\r\n");
    game.load();
    let by_hand = "// mine\r\nR.msaa 2 // smooth; enough\r\nr.Distance 5; fps_max 60\r\nr.Shadows 0\r\nbind x shoot";
    let path = game.write("user/settings.cfg", by_hand);
    game.ok(r#"r.MSAA 1; g.Count 3; g.Name "a;""b"; unset --user r.Shadows; bind f5 "echo ""a b""; shoot""#);
    assert_eq!(fs::read_to_string(&path).unwrap(), by_hand, "nothing is saved unasked");

    assert!(game.ok("saveconfig")["warnings"][0].as_str().unwrap().contains("saveconfig g.Count"));
    let saved = [
        "// mine",
        "r.MSAA 1 // smooth; enough",
        "r.Distance 5; fps_max 60",
        "bind x shoot",
        r#"g.Name "a;""b""#,
        r#"bind f5 "echo ""a b""; shoot""#,
    ];
    assert_eq!(fs::read_to_string(&path).unwrap(), saved.join("\r\n") + "\r\n");
    assert_eq!(fs::read_dir(game.path("user")).unwrap().count(), 1);

    game.ok("saveconfig g.Count");
    let mut next_run = Game::new();
    next_run.load_config(game.files(), None).unwrap();
    assert_eq!(next_run.settings(), game.settings());
    assert_eq!(next_run.key_event("f5", true)[0].text(), "a b");
}

#[test]
fn saving_says_when_autoexec_will_override_it() {
    let mut game = Game::new();
    game.write("user/autoexec.cfg", "r.MSAA 2");
    game.load();
    assert!(
        game.ok("r.MSAA 1; saveconfig")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("autoexec.cfg:1 overrides")
    );
}

#[test]
fn default_binds_are_not_saved_but_their_removal_is() {
    let mut game = Game::new();
    ["a", "b"].iter().for_each(|key| game.console.bind_default(key, "shoot"));
    game.load();
    game.ok("unbind a; saveconfig");
    assert_eq!(game.console.binds().collect::<Vec<_>>(), [("b", "shoot")]);
    assert_eq!(fs::read_to_string(game.path("user/settings.cfg")).unwrap(), "unbind a\n");
}
