//! The ways that editors save.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crumple_console::Watcher;

use crate::Game;

const NOTHING: [PathBuf; 0] = [];

fn watching(game: &Game, name: &str) -> Watcher {
    let mut watcher = Watcher::new().unwrap();
    watcher.watch(game.path(name));
    watcher
}

fn poll_until_reported(watcher: &mut Watcher) -> Vec<PathBuf> {
    let deadline = Instant::now() + Duration::from_secs(20);
    let mut polls = std::iter::repeat_with(|| {
        std::thread::sleep(Duration::from_millis(1));
        watcher.poll()
    });
    polls.find(|changed| !changed.is_empty() || Instant::now() > deadline).unwrap()
}

#[test]
fn saving_by_rename_is_seen_every_time() {
    let game = Game::new();
    let path = game.write("a.ini", "0");
    let mut watcher = watching(&game, "a.ini");
    for round in 0..20 {
        fs::rename(game.write("a.ini.tmp", round.to_string()), &path).unwrap();
        assert_eq!(watcher.sync(), [path.as_path()]);
    }
    fs::read(&path).unwrap();
    assert_eq!(watcher.sync(), NOTHING);
}

#[test]
fn truncating_and_then_writing_is_one_change() {
    let game = Game::new();
    let path = game.write("a.ini", "old");
    let mut watcher = watching(&game, "");
    drop(File::create(&path).unwrap());
    assert_eq!(watcher.poll(), NOTHING);
    File::create(&path).unwrap().write_all(b"new").unwrap();
    assert_eq!(poll_until_reported(&mut watcher), [path.as_path()]);

    watcher.sync();
    fs::remove_file(&path).unwrap();
    assert_eq!(poll_until_reported(&mut watcher), [path]);
}

#[test]
fn folders_may_come_go_and_come_back() {
    let game = Game::new();
    let mut watcher = watching(&game, "not/yet");
    for _ in 0..5 {
        let path = game.write("not/yet/deep/er/a.glsl", "1");
        assert_eq!(watcher.sync(), [path.as_path()]);
        game.write("not/yet/deep/er/a.glsl", "2");
        game.write("not/watched.glsl", "2");
        assert_eq!(watcher.sync(), [path.as_path()]);
        fs::remove_dir_all(game.path("not")).unwrap();
        watcher.sync();
    }
    game.write("elsewhere/yet/b.glsl", "1");
    fs::rename(game.path("elsewhere"), game.path("not")).unwrap();
    assert_eq!(watcher.sync(), [game.path("not/yet/b.glsl")]);
}

#[cfg(unix)]
#[test]
fn a_link_is_reported_under_the_name_that_was_asked_for() {
    let game = Game::new();
    let real = game.write("dotfiles/real.cfg", "1");
    std::os::unix::fs::symlink(&real, game.path("link.cfg")).unwrap();
    let mut watcher = watching(&game, "link.cfg");
    crumple_console::write_atomically(&game.path("link.cfg"), "2").unwrap();
    assert_eq!(watcher.sync(), [game.path("link.cfg")]);
    assert_eq!(fs::read_to_string(real).unwrap(), "2");
}
