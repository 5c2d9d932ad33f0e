//! The command language and the built-in commands.

use crumple_console::{History, Host};
use serde_json::json;

use crate::Game;

#[test]
fn each_command_of_a_line_gets_one_answer() {
    let mut game = Game::new();
    let answers = game.execute("echo\"a;b\" /tmp//c; nonsense;; r.MSAA 1 // shoot");
    let lines: Vec<_> = answers.iter().map(|answer| answer.json()).collect();
    assert_eq!(
        lines,
        [
            r#"{"ok":true,"text":"a;b /tmp//c"}"#,
            r#"{"ok":false,"error":"there is no command or cvar nonsense"}"#,
            r#"{"ok":true,"name":"r.MSAA","value":1,"source":"Console"}"#,
        ]
    );
    assert!(game.execute("  // nothing").is_empty());
    game.fails("echo \"open", "never closed");
    game.fails(&"x".repeat(100_000), "too long");
}

#[test]
fn arguments_are_checked_against_the_usage() {
    let mut game = Game::new();
    assert_eq!(game.ok("shoot; SHOOT Low; shoot high 1 2 3")["shots"], 3);
    game.fails("shoot high 1", "usage: shoot [high|low [X Y Z]]");
    game.fails("shoot high 1 2 3 4", "usage");
    game.fails("shoot middle", "one of high, low");
    game.fails("shoot high 1 nan 3", "Y must be a finite number");
    game.fails("shot", "did you mean shoot?");
}

#[test]
fn help_find_and_differences_come_from_the_declarations() {
    let mut game = Game::new();
    assert_eq!(game.ok("r.msaa ?")["help"], "Samples for each pixel.");
    assert_eq!(game.ok("help r.Distance")["range"], json!([0.0, 1e5]));
    assert!(game.ok("help")["commands"].to_string().contains("Fires."));
    let found = game.ok("find DENTS far");
    assert_eq!(
        (found["matches"].as_array().unwrap().len(), &found["matches"][0]["name"]),
        (1, &json!("r.Distance"))
    );
    assert_eq!(game.ok("r.MSAA 4; differences")["cvars"], json!([]));
    assert_eq!(game.ok("r.MSAA 2; differences")["cvars"][0]["default"], 4);
    assert_eq!(game.ok("unset r.MSAA")["source"], "Default");
}

#[test]
fn toggle_cycle_and_incrementvar_wrap() {
    let mut game = Game::new();
    let mut values = |line: &str, count| {
        json!((0..count).map(|_| game.ok(line)["value"].clone()).collect::<Vec<_>>())
    };
    assert_eq!(values("toggle r.Shadows", 2), json!([false, true]));
    assert_eq!(values("toggle g.Count", 2), json!([1, 0]));
    assert_eq!(values("toggle r.VSync", 3), json!(["Adaptive", "Off", "On"]));
    assert_eq!(values("cycle r.MSAA", 2), json!([8, 1]));
    assert_eq!(values("cycle r.Distance 1m 0", 4), json!([100.0, 0.0, 100.0, 0.0]));
    assert_eq!(values("incrementvar r.Distance 0 0.3 0.1", 4), json!([0.1, 0.2, 0.3, 0.0]));
    assert_eq!(values("incrementvar g.Count 0 2 -1", 2), json!([2, 1]));
    game.fails("cycle r.Distance", "list the values");
    game.fails("incrementvar g.Name 0 1 1", "not a number");
}

#[test]
fn aliases_can_redefine_themselves() {
    let mut game = Game::new();
    game.ok(r#"alias low "r.MSAA 1; alias flip high"; alias high "r.MSAA 4; alias flip low"; alias flip low"#);
    for expected in [1, 4, 1] {
        game.ok("flip");
        assert_eq!(game.settings().msaa, expected);
    }
    game.fails("alias shoot echo", "already a command");
    game.ok("unalias flip");
    game.fails("flip", "no command");
}

#[test]
fn a_bind_releases_what_it_pressed() {
    let mut game = Game::new();
    game.ok(r#"alias +zoom "g.Count 1"; alias -zoom "g.Count 2"; bind Z "shoot; +zoom""#);
    game.key_event("z", true);
    game.key_event("z", true);
    assert_eq!((game.shots, game.settings().count), (1, 1));
    game.ok("unbind z");
    game.key_event("Z", false);
    assert_eq!((game.shots, game.settings().count), (1, 2));
    assert!(game.key_event("z", true).is_empty());
}

#[test]
fn wait_spreads_a_script_over_frames() {
    let mut game = Game::new();
    game.ok("shoot; wait 2; shoot; alias loop \"shoot; wait; loop\"; loop");
    let mut shots_after_frames = |frames| {
        (0..frames)
            .for_each(|_| assert!(game.resume_scripts().iter().all(|answer| answer.is_ok())));
        game.shots
    };
    assert_eq!([1, 1, 100].map(&mut shots_after_frames), [1, 3, 103]);
}

#[test]
fn loops_are_stopped_and_undone() {
    let mut game = Game::new();
    game.ok(r#"g.Count 5; alias a "incrementvar g.Count 0 999 1; a"; alias w0 "g.Count 9""#);
    game.fails("a", "loop");
    for level in 1..=25 {
        game.ok(&format!("alias w{level} \"w{0}; w{0}\"", level - 1));
    }
    game.fails("w25", "more than 100000 commands");
    game.write("one.cfg", "g.Count 1\nexec two");
    game.write("two.cfg", "exec one.cfg");
    assert!(game.exec("one.cfg").text().contains("loop"));
    assert_eq!(game.settings().count, 5);
}

#[test]
fn exec_answers_once_and_blames_lines() {
    let mut game = Game::new();
    game.write("a.cfg", "\u{feff}r.MSAA 2\r\nr.Shadow 0\r\nfps_max 60\r\n");
    let warnings = game.exec("a.cfg").0.unwrap().warnings;
    assert_eq!(
        warnings,
        ["unknown names have no effect: r.Shadow (did you mean r.Shadows?), fps_max"]
    );
    assert_eq!(game.ok("why r.MSAA")["layers"][0]["line"], 1);

    let path = game.write("b.cfg", "g.Count 1\nr.MSAA 3\ng.Count 2");
    assert!(
        game.exec("b.cfg")
            .0
            .unwrap_err()
            .starts_with(&format!("{}:2: r.MSAA cannot", path.display()))
    );
    assert_eq!(game.settings().count, 2);
    game.write("big.cfg", vec![b' '; 17 << 20]);
    assert!(game.exec("big.cfg").0.unwrap_err().contains("too large"));
    assert!(game.exec("absent.cfg").0.unwrap_err().contains("absent.cfg"));
}

#[test]
fn completion_knows_names_arguments_and_values() {
    let mut game = Game::new();
    game.ok("r.MSAA 2");
    let lines =
        |line| game.console.complete(line).into_iter().map(|offer| offer.line).collect::<Vec<_>>();
    assert_eq!(lines("echo a; sh"), ["echo a; shoot", "echo a; r.Shadows"]);
    assert_eq!(lines("why msa"), ["why r.MSAA"]);
    assert_eq!(lines("r.vsync o"), ["r.vsync Off", "r.vsync On"]);
    assert_eq!(lines("shoot "), ["shoot high", "shoot low"]);
    assert_eq!(lines("unset --"), ["unset --all", "unset --user"]);
    let offer = game.console.complete("msaa").remove(0);
    assert_eq!((&*offer.value, &*offer.help), ("2 (default 4)", "Samples for each pixel."));
}

#[test]
fn history_lasts_and_is_searchable() {
    let game = Game::new();
    let mut history = History::open(game.path("new/history"));
    ["r.MSAA 1", "help", " ", "r.MSAA 2", "help"].iter().for_each(|line| history.push(line));
    let history = History::open(game.path("new/history"));
    assert_eq!(history.entries(), ["r.MSAA 1", "r.MSAA 2", "help"]);
    assert_eq!(history.search("msaa"), ["r.MSAA 2", "r.MSAA 1"]);
}
