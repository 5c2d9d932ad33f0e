//! Whole pictures against ones that have been looked at. After a change to the look,
//! `CRUMPLE_BLESS=1 scripts/test golden` draws them again.

use std::path::Path;

use crate::support::{Picture, Sandbox};

/// Versions of lavapipe round a little differently.
const STEPS: u8 = 12;
const MOST_CHANGED: f32 = 0.01;

/// Runs each view's commands in turn, and checks the picture after them.
fn check(scene: &str, views: &[(&str, &[&str])]) {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&[scene]);
    for (name, commands) in views {
        session.run(commands);
        let picture = session.screenshot();
        let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"));
        if std::env::var_os("CRUMPLE_BLESS").is_some() {
            picture.0.save(&golden).unwrap();
        }
        let changed = picture.changed(&Picture::open(&golden), STEPS);
        assert!(changed < MOST_CHANGED, "{:.1}% of {name} has changed", 100.0 * changed);
    }
    session.finish();
}

#[test]
fn a_car_clean_and_then_dented_and_muddy() {
    check(
        "empty",
        &[
            ("car", &["spawn car", "camera 2.8 1.2 3.4 0.2 0.55 0.7"]),
            ("wreck", &["hit 1 0.5 0.5 5 0 0 -1 9", "dirt 1 mud 0.45"]),
        ],
    );
}

#[test]
fn the_lake_from_above_and_from_below() {
    check("water", &[("ford", &[]), ("lake_bed", &["camera 9 -2.9 -26 15 -3.5 -19"])]);
}
