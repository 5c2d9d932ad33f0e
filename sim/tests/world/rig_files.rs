//! Rig files and deform profiles.

use std::fs;

use crumple_content::Error;
use crumple_content::rig::{BUILT_IN, Rig};

use crate::support::car;

fn open(rig: impl AsRef<[u8]>, profile: &str) -> Result<Rig, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("soft.toml"), profile).unwrap();
    fs::write(folder.path().join("car.rig.toml"), rig).unwrap();
    Rig::open(&folder.path().join("car.rig.toml"), None)
}

#[test]
fn a_written_rig_loads_as_it_was_detected_however_it_is_saved() {
    let file = car().rig().to_file(BUILT_IN.into());
    let text = file.to_toml().unwrap();
    assert!(!text.contains("00000"), "numbers are short:\n{text}");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(open(utf_16, "").unwrap().to_file(BUILT_IN.into()), file);
}

#[test]
fn what_a_file_leaves_out_is_detected() {
    let rig = open(
        "model = 'car'\nprofile = 'soft.toml'\nparts = []\n[handling]\nmass = 900",
        "stiffness = 9",
    )
    .unwrap();
    assert_eq!((rig.handling.mass, rig.profile.unwrap().stiffness), (900.0, 9.0));
    assert_eq!((rig.wheels.len(), rig.parts.len(), rig.files.len()), (4, 0, 2));
}

#[test]
fn a_bad_file_names_its_line() {
    let written = car().rig().to_file(BUILT_IN.into()).to_toml().unwrap();
    let misnamed = written.replace("nodes = [\"hood\"]", "nodes = [\"hod\"]");
    let misnamed_line = misnamed.lines().position(|line| line.contains("hod")).unwrap() + 1;
    for (text, line, cause) in [
        ("model = 'car'\n[handling]\nmass = -5", 3, "-5 is outside"),
        ("model = 'car'\n[handling]\n\ngrip = nan", 4, "NaN is outside"),
        ("model = 'car'\n[handling]\nmas = 5", 3, "unknown field `mas`"),
        ("model = 'car'\n[lattice]\nmax_edge = 1\nresolution = [1, 2, 3]", 4, "1 is outside"),
        ("model = 'car'\ncollision = []", 2, "between 1 and"),
        (
            "model = 'car'\n[orientation]\nscale = 1\nup = [0, 1, 0]\nforward = [0, 2, 0]",
            5,
            "parallel",
        ),
        (
            "model = 'car'\n[orientation]\nscale = 900\nup = [0, 1, 0]\nforward = [0, 0, 1]",
            3,
            "m long",
        ),
        ("# the model\nmodel = 'gone.glb'", 2, "gone.glb"),
        (&misnamed, misnamed_line, "no node named `hod`"),
    ] {
        let error = open(text, "").unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(cause), "{error}");
    }
    let error = open("model = 'car'\nprofile = 'soft.toml'", "\nstiffness = 0").unwrap_err();
    assert!(error.path.ends_with("soft.toml") && error.line == Some(2), "{error}");
}
