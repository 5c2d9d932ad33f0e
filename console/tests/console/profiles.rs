//! Unreal's ini syntax, inheritance, matching rules and lint.

use crumple_console::{Device, Host, Profiles, TextFile};

use crate::Game;

fn merged(built_in: &str, user: &[&str]) -> Profiles {
    let user: Vec<_> = user.iter().map(|text| TextFile::new("user.ini", text)).collect();
    Profiles::new(&[TextFile::new("built-in.ini", built_in)], &user)
}

fn values(profiles: &Profiles, name: &str) -> String {
    assert_eq!(profiles.errors(), []);
    let expanded = profiles.expand(&profiles.resolve(name).unwrap());
    let pairs =
        expanded.iter().map(|value| format!("{}={}", value.assignment.name, value.assignment.text));
    pairs.collect::<Vec<_>>().join(" ")
}

#[test]
fn operators_edit_what_earlier_files_left() {
    let base = "[P DeviceProfile]\n+CVars=a=1\n+CVars=a=2\n+CVars=b=1";
    for (patch, expected) in [
        ("+CVars=a=1", "a=2 b=1"),
        (".CVars=a=1", "a=1 b=1"),
        ("-cvars=A = 2", "a=1 b=1"),
        ("-CVars=b=2", "a=2 b=1"),
        ("!CVars=ClearArray\n+CVars=c=1", "c=1"),
        ("CVars=c=1", "c=1"),
    ] {
        assert_eq!(
            values(&merged("", &[base, &format!("[p deviceprofile]\n{patch}")]), "P"),
            expected,
            "{patch}"
        );
    }
    let levels = merged("", &["[XQuality@Cine]\na=1\nb=1", "[XQuality@cine]\n-a=1\nb=2"]);
    assert_eq!(values(&levels, "XQuality@4"), "b=2 sg.XQuality=4");
}

#[test]
fn a_whole_profile_replaces_the_built_in_one_and_a_partial_one_patches_it() {
    let built_in = "[P DeviceProfile]\nBaseProfileName=\n+CVars=a=1";
    assert_eq!(values(&merged(built_in, &["[P DeviceProfile]\n+CVars=b=1"]), "P"), "a=1 b=1");
    assert_eq!(
        values(&merged(built_in, &["[P DeviceProfile]\nBaseProfileName=\n+CVars=b=1"]), "P"),
        "b=1"
    );
}

#[test]
fn children_beat_parents_and_explicit_values_beat_groups() {
    let text = "[XQuality@1]\na=group\nb=group\n[Parent DeviceProfile]\n+CVars=a=parent\n+CVars=c=parent
        +LockedCVars=d=locked\n[Child DeviceProfile]\nBaseProfileName=PARENT\n+CVars=sg.XQuality=1\n+CVars=c=child\n+CVars=d=child";
    assert_eq!(
        values(&merged("", &[text]), "child"),
        "a=parent b=group c=child d=locked sg.XQuality=1"
    );
}

#[test]
fn encodings_and_comments_make_no_difference() {
    let text = "\u{feff}; é\r\n[P DeviceProfile] ; x\r\n # y\r\n+CVars=a=1;z\r\n+CVars = b = \"x;y\" // z\r\n+CVars=c=#ff8000 # z";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let game = Game::new();
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let file = TextFile::read(&game.write("p.ini", bytes)).unwrap();
        assert_eq!(values(&Profiles::new(&[], &[file]), "P"), "a=1 b=x;y c=#ff8000");
    }
}

fn rule(profile: &str, clauses: &[(&str, &str, &str)]) -> String {
    let clause = |(source, test, text): &(&str, &str, &str)| {
        format!("(SourceType=SRC_{source}, CompareType=CMP_{test}, MatchString=\"{text}\")")
    };
    let clauses = clauses.iter().map(clause).collect::<Vec<_>>().join(",");
    format!(
        "[{profile} DeviceProfile]\n[Rules]\n+MatchProfile=(Profile=\"{profile}\",Match=({clauses}))\n"
    )
}

#[test]
fn the_first_rule_that_holds_picks_the_profile() {
    let rules = [
        rule("Android", &[("GlVersion", "Equal", "3")]),
        rule(
            "Adreno6",
            &[
                ("GpuFamily", "Regex", r"Adreno \\(TM\\) (\d+)"),
                ("PreviousRegexMatch", "GreaterEqual", "600"),
            ],
        ),
        rule(
            "OldDriver",
            &[("DeviceMake", "EqualIgnore", "nvidia"), ("DriverVersion", "Less", "535.104")],
        ),
        rule("Big", &[("DeviceType", "Equal", "Discrete"), ("MemoryMiB", "Greater", "8000")]),
        rule("Any", &[]),
    ]
    .concat();
    let nvidia = Device {
        has_window: false,
        vendor: "NVIDIA".into(),
        kind: "Discrete".into(),
        driver_version: [535, 104, 0],
        ..Device::default()
    };
    let named = |name: &str| Device { name: name.into(), ..Device::default() };
    for (device, expected) in [
        (named("Adreno (TM) 740"), "Adreno6"),
        (named("Adreno (TM) 540"), "Any"),
        (Device { driver_version: [535, 9, 1], ..nvidia.clone() }, "OldDriver"),
        (Device { memory_bytes: 12 << 30, ..nvidia.clone() }, "Big"),
        (nvidia, "Any"),
    ] {
        assert_eq!(merged(&rules, &[]).pick(&device).unwrap().profile, expected);
    }

    let awkward = named(r#"GPU "x"; (y) \ z"#);
    let mut game = Game::new();
    game.write("DeviceProfiles.ini", rules);
    game.write(
        "user/TunedProfile.ini",
        format!("[Mine DeviceProfile]\n[Rules]\n{}", awkward.rule_for("Mine")),
    );
    game.load_config(game.files(), Some(awkward)).unwrap();
    let reply = game.ok("profile Any; profile --auto");
    assert_eq!(reply["name"], "Mine");
    assert!(
        reply["rule"].as_str().unwrap().contains("TunedProfile.ini:3: SRC_GpuFamily CMP_Equal")
    );
}

#[test]
fn lint_finds_each_kind_of_fault() {
    let text = "[A DeviceProfile]\nBaseProfileName=A\n+CVars=r.MSAA=3\n+CVars=oops\nr.MSAA=1
[B DeviceProfile]\nBaseProfileName=Engine\n+CVars=r.Shadow=1\n+CVars=r.Shadow=0\n[X@9]\n[Rules]
+MatchProfile=(Profile=\"Nobody\",Match=())\n+MatchProfile=(Profile=\"B\"\n[Broken";
    let lint = merged("", &[text]).lint(&Game::new().console.cvars);
    let errors: Vec<_> = lint.errors.iter().map(ToString::to_string).collect();
    let expected_errors = [
        ":14: expected [Section]",
        ":4: expected CVars=",
        ":10: expected [Group",
        ":13: the rule's",
        ":1: parent cycle",
        ":3: r.MSAA cannot",
    ];
    let expected_warnings = [
        ":5: r.MSAA is ignored",
        ":9: B sets r.Shadow twice",
        ":12: this rule picks Nobody",
        "Engine; unknown names have no effect: r.Shadow (did",
    ];
    for (found, expected) in
        [(errors, &expected_errors[..]), (lint.warnings, &expected_warnings[..])]
    {
        assert_eq!(found.len(), expected.len(), "{found:#?}");
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.contains(expected)),
            "{found:#?}"
        );
    }
}
