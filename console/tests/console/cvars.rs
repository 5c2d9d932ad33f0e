//! Types, units, flags and layers.

use crumple_console::{Assignment, Color, Declaration, Host, Priority};
use serde_json::json;

use crate::{Game, Settings, Vsync};

const WEAKEST_FIRST: [Priority; 9] = {
    use Priority::*;
    [
        Scalability,
        ProjectSetting,
        Scene,
        DeviceProfile,
        User,
        DeviceLock,
        Commandline,
        Code,
        Console,
    ]
};

#[test]
fn every_layer_keeps_its_value_whatever_the_order_of_writes() {
    let cvars = &mut Game::new().console.cvars;
    for index in [4, 8, 0, 2, 7, 1, 6, 3, 5] {
        cvars.set("G.COUNT", index + 1, WEAKEST_FIRST[index]).unwrap();
    }
    for (index, priority) in WEAKEST_FIRST.into_iter().enumerate().rev() {
        assert_eq!(cvars.get("g.count"), Some(index as i32 + 1));
        let generation = cvars.generation();
        cvars.unset("g.Count", priority);
        assert!(cvars.generation() > generation);
    }
    assert_eq!(cvars.read::<Settings>(), Settings::default());
}

#[test]
fn values_are_read_as_people_write_them() {
    let mut game = Game::new();
    for (line, value) in [
        ("r.distance 50m", json!(5000.0)),
        ("r.Distance 0.25 KM", json!(25000.0)),
        ("r.Distance 0.8f", json!(0.8)),
        ("r.Distance=.71cm", json!(0.71)),
        ("r.Distance = 1e3", json!(1000.0)),
        ("r.ScreenPercentage 50%", json!(50.0)),
        ("r.Shadows Off", json!(false)),
        ("r.Shadows 1", json!(true)),
        ("r.MSAA 2.0", json!(2)),
        ("g.Count -3//note", json!(-3)),
        ("r.VSync 0", json!("Off")),
        ("r.VSync adaptive", json!("Adaptive")),
        ("g.Wind (X=1,Y=2,Z=3)", json!("1 2 3")),
        ("g.Wind 36km/h, 0, -1", json!("10 0 -1")),
        ("g.Name \"a; \"\"b\"\" // c\"", json!("a; \"b\" // c")),
        ("g.Tint #ff0000", json!("1 0 0")),
    ] {
        assert_eq!(game.ok(line)["value"], value, "{line}");
    }
    let Settings { vsync, wind, tint, .. } = game.settings();
    assert_eq!((vsync, wind, tint), (Vsync::Adaptive, [10.0, 0.0, -1.0], Color([1.0, 0.0, 0.0])));
}

#[test]
fn a_bad_value_says_what_is_allowed_and_changes_nothing() {
    let mut game = Game::new();
    for bad in ["NaN", "inf", "-1", "2km", "5s", "1,5", "1e999", "\"\""] {
        game.fails(&format!("r.Distance {bad}"), "float, 0 to 100000 cm");
    }
    game.fails("r.MSAA 3", "one of 1, 2, 4, 8");
    game.fails("g.Count 1.5", "int");
    game.fails("g.Count 3000000000", "int");
    game.fails("r.VSync maybe", "Off, On, Adaptive");
    game.fails("g.Wind 1 2", "vector");
    game.fails("g.Wind 1 2 1e39", "vector");
    game.fails("g.Tint #12345", "colour");
    game.fails("r.MSA 1", "did you mean r.MSAA?");
    game.fails("shadows 0", "did you mean r.Shadows?");
    assert_eq!(game.settings(), Settings::default());
}

#[test]
fn flags_hold() {
    let mut game = Game::new();
    game.fails("g.Build 8", "read-only");
    game.console.cvars.set("g.Build", 8, Priority::Commandline).unwrap();
    game.fails("g.God 1", "sv_cheats");
    game.ok("sv_cheats 1; g.God 1; g.Pool 32");
    game.console.cvars.finish_startup();
    let reply = game.ok("g.Pool 64");
    assert_eq!((&reply["value"], &reply["effective"]), (&json!(64), &json!(32)));
    let settings = game.settings();
    assert_eq!((settings.build, settings.god, settings.pool), (8, true, 32));
}

#[test]
fn a_value_the_device_cannot_give_shows_as_requested_and_effective() {
    let mut game = Game::new();
    let answer = game.execute("r.MSAA 8").remove(0);
    assert_eq!(
        answer.text(),
        "r.MSAA = 8 (Console) is requested, but 4 is in effect on this device"
    );
    assert_eq!(answer.to_json()["effective"], 4);
    assert_eq!(game.ok("r.MSAA 2").get("effective"), None);
}

#[test]
fn a_value_waits_for_its_declaration_and_outlives_it() {
    let cvars = &mut Game::new().console.cvars;
    cvars.replace_layer(
        Priority::Scene,
        &[Assignment::new("late.value", "2m"), Assignment::new("late.bad", "x")],
    );
    assert_eq!(cvars.get::<String>("late.value"), None);
    let declaration = Declaration::new("Late.Value", 1.0, "").unit("cm");
    cvars.declare(declaration.clone());
    cvars.declare(Declaration::new("Late.Bad", 1.0, ""));
    assert_eq!((cvars.get("late.value"), cvars.get("late.bad")), (Some(200.0), Some(1.0)));
    cvars.undeclare("late.value");
    assert!(cvars.set("late.value", 3, Priority::Code).is_err());
    cvars.declare(declaration);
    assert_eq!(cvars.get("late.value"), Some(200.0));
}
