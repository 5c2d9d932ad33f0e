//! The console in a game that uses nothing else of Crumple.
//!
//! `cargo run -p crumple-console --example standalone -- FOLDER`, then type `help`, `jump`,
//! `game.Gravity 1.62`, `why game.Gravity` or `profile Handheld`. Put `game.Gravity=3.7` in
//! `FOLDER/project.ini` while it runs, and the next frame picks it up.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io, thread};

use crumple_console::remote::{Inbox, Link, Sender};
use crumple_console::{
    Args, Command, ConfigFiles, Console, Host, Outcome, Reply, Watcher, setting_enum, settings,
};

setting_enum! {
    enum Weather { Clear, Rain, Snow }
}

settings! {
    struct GameSettings {
        /// How hard things fall.
        "game.Gravity" => gravity: f32 = 9.81, range(0.1, 100.0), unit("m/s²"), saved();
        /// What falls from the sky.
        "game.Weather" => weather: Weather = Weather::Clear, saved();
        /// How far one can see.
        "game.ViewDistance" => view_distance: f32 = 800.0, range(10.0, 5000.0), unit("m");
    }
}

const PROFILES: &str = "
[ViewDistanceQuality@0]
game.ViewDistance=100m
[ViewDistanceQuality@3]
game.ViewDistance=2km

[Handheld DeviceProfile]
+CVars=sg.ViewDistanceQuality=0
";

#[derive(Default)]
struct Game {
    console: Console<Game>,
    settings: GameSettings,
    has_quit: bool,
}

impl Host for Game {
    fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    fn apply_settings(&mut self) {
        let settings = self.console.cvars.read();
        if settings != self.settings {
            println!("{settings:?}");
            self.settings = settings;
        }
    }

    fn has_quit(&self) -> bool {
        self.has_quit
    }
}

fn jump(game: &mut Game, args: &Args) -> Outcome {
    let speed = if args.is_empty() { 3.0 } else { args.float(0)? };
    let height = speed * speed / (2.0 * game.settings.gravity);
    Ok(Reply::new(format!("you rise {height:.2} m")).with("height", height))
}

fn quit(game: &mut Game, _: &Args) -> Outcome {
    game.has_quit = true;
    Ok(Reply::default())
}

fn read_keyboard(console: &Sender<Game>) {
    for line in io::stdin().lines().map_while(Result::ok).chain(["quit".to_owned()]) {
        let answers = console.execute(&line).unwrap_or_default();
        answers.iter().for_each(|answer| println!("{}", answer.text()));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::default();
    game.console.cvars.register::<GameSettings>();
    game.console.add_commands([
        Command::new("jump", "[SPEED]", "Says how high a jump goes.", jump),
        Command::new("quit", "", "Ends the game.", quit),
    ]);

    let folder = env::args_os().nth(1).map(PathBuf::from);
    let built_in = vec![("profiles", PROFILES)];
    let user = folder.as_ref().map(|folder| folder.join("user"));
    game.load_config(
        ConfigFiles { built_in, project: folder, user, ..ConfigFiles::default() },
        None,
    )?;
    let mut watcher = Watcher::new()?;
    game.console.config_paths().iter().for_each(|path| watcher.watch(path));

    // `remote::Server::listen` takes another sender of the same inbox.
    let inbox = Inbox::default();
    let keyboard = inbox.sender();
    thread::spawn(move || read_keyboard(&keyboard));

    while !game.has_quit {
        let changed = watcher.poll();
        if game.reload_config(&changed) < changed.len() {
            game.console.config_errors().iter().for_each(|error| eprintln!("{error}"));
        }
        inbox.serve_pending(&mut game);
        game.resume_scripts().iter().for_each(|answer| println!("{}", answer.text()));
        thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
