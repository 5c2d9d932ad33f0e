//! Feeds every parser seeded jumbles of its own syntax. `PROPTEST_CASES` runs more of them.

use crumple_console::{Assignment, Device, Host, Priority, Profiles, TextFile, quote};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Game;

const COMMAND_PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    ";",
    "\"",
    "//",
    "=",
    "?",
    "+",
    "-",
    "\\",
    "a",
    "b",
    "alias ",
    "bind ",
    "wait ",
    "toggle ",
    "cycle ",
    "incrementvar ",
    "unset ",
    "--user",
    "why ",
    "help ",
    "find ",
    "profile ",
    "shoot ",
    "r.MSAA ",
    "r.Distance ",
    "g.Wind ",
    "g.Tint ",
    "g.Name ",
    "g.Count ",
    "r.VSync ",
    "1 ",
    "0",
    "1e38",
    "nan",
    "m",
    "#",
    "(",
    ",",
    "é",
    "\u{feff}",
];
const INI_PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r\n",
    "[",
    "]",
    "[A DeviceProfile]\n",
    "[B DeviceProfile]\n",
    "[XQuality@1]\n",
    "[R]\n",
    "@",
    "+",
    "-",
    ".",
    "!",
    "=",
    "CVars=",
    "LockedCVars=",
    "BaseProfileName=",
    "A",
    "B",
    "sg.XQuality=",
    "r.MSAA=",
    "1",
    "-1",
    "\"",
    "\\",
    ";",
    "#",
    "//",
    " ",
    "é",
    "\0",
    "+MatchProfile=",
    "(",
    ")",
    ",",
    "(Profile=A,Match=(",
    "(SourceType=SRC_GpuFamily,CompareType=CMP_Regex,MatchString=",
];

fn jumble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![20 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn commands_leave_every_cvar_valid(lines in prop::collection::vec(jumble(COMMAND_PIECES), 20)) {
        let mut game = Game::new();
        for line in lines {
            game.console.complete(&line);
            let answers = [game.execute(&line), game.key_event("a", true), game.key_event("a", false), game.resume_scripts()];
            prop_assert!(answers.concat().iter().all(|answer| !answer.json().contains('\n')));
        }
        for (cvar, declaration) in game.console.cvars.declared() {
            prop_assert_eq!(&declaration.parse(&cvar.value().to_string())?, cvar.value());
        }
    }

    #[test]
    fn any_text_survives_quoting_and_saving(text in jumble(COMMAND_PIECES), by_hand in jumble(&COMMAND_PIECES[..12])) {
        prop_assume!(!text.contains(['\n', '\r', '\0']) && !by_hand.contains('\0'));
        let mut game = Game::new();
        prop_assert_eq!(&game.ok(&format!("echo {}", quote(&text)))["text"], &text);
        let line = Assignment::new("g.Name", text.replace(char::is_control, " "));
        let file = TextFile::new("written.ini", &format!("[P DeviceProfile]\n{}", line.profile_line(true)));
        prop_assert_eq!(&Profiles::new(&[], &[file]).resolve("P")?.assignments(true)[0].text, &line.text);
        game.write("user/settings.cfg", format!("\n{by_hand}"));
        game.load();
        game.console.cvars.set("g.Name", &text, Priority::Console)?;
        game.ok("saveconfig; unset --all");
        game.load();
        prop_assert_eq!(game.settings().name, text);
    }

    #[test]
    fn whatever_lints_clean_resolves(texts in prop::collection::vec(jumble(INI_PIECES), 20)) {
        let mut game = Game::new();
        game.load();
        // A file with CR and no LF is refused whole, before it is parsed.
        for text in texts.into_iter().map(|text| text + "\n") {
            let profiles = Profiles::new(&[], &[TextFile::new("fuzz.ini", &text)]);
            let is_clean = profiles.lint(&game.console.cvars).errors.is_empty();
            profiles.pick(&Device::default());
            for profile in profiles.iter() {
                let expanded = profiles.resolve(&profile.name).map(|resolved| profiles.expand(&resolved));
                prop_assert!(expanded.is_ok() || !is_clean);
            }
            prop_assert!(game.edit("DeviceProfiles.ini", &text) || !is_clean);
            prop_assert_eq!(game.edit("project.ini", &text), !game.console.config_errors().iter().any(|error| error.contains("project.ini")));
        }
    }
}

#[test]
fn deep_nesting_and_long_chains_are_refused() {
    let nested = format!("+MatchProfile={}", "(".repeat(1 << 20));
    assert_eq!(Profiles::new(&[], &[TextFile::new("deep.ini", &nested)]).errors().len(), 1);
    let chain: String =
        (0..1000).map(|n| format!("[P{n} DeviceProfile]\nBaseProfileName=P{}\n", n + 1)).collect();
    let error = Profiles::new(&[], &[TextFile::new("long.ini", &chain)]).resolve("P0").unwrap_err();
    assert!(error.to_string().contains("ancestors"));
}
