//! Uses the console as a game and its players do.

mod commands;
mod config;
mod cvars;
mod fuzz;
mod profiles;
mod real_files;
mod remote;
mod watch;

use std::fs;
use std::path::PathBuf;

use crumple_console::{
    Args, Color, Command, ConfigFiles, Console, Host, Outcome, Reply, setting_enum, settings,
};
use serde_json::Value;
use tempfile::TempDir;

setting_enum! {
    enum Vsync { Off, On, Adaptive }
}

settings! {
    struct Settings {
        /// Samples for
        /// each pixel.
        "r.MSAA" => msaa: u32 = 4, one_of(&[1, 2, 4, 8]), saved();
        /// Shadows.
        "r.Shadows" => shadows: bool = true, saved();
        /// How far dents are drawn.
        "r.Distance" => distance: f32 = 1000.0, range(0.0, 1e5), unit("cm"), saved();
        /// Render scale.
        "r.ScreenPercentage" => percentage: f32 = 100.0, range(10.0, 200.0), unit("%");
        /// Pacing.
        "r.VSync" => vsync: Vsync = Vsync::On;
        /// A counter.
        "g.Count" => count: i32 = 0;
        /// A name.
        "g.Name" => name: String = String::new(), saved();
        /// A direction.
        "g.Wind" => wind: [f32; 3] = [0.0; 3], unit("m/s");
        /// A tint.
        "g.Tint" => tint: Color = Color([1.0; 3]);
        /// Fixed.
        "g.Build" => build: u32 = 7, read_only();
        /// Unfair.
        "g.God" => god: bool = false, cheat();
        /// Sized once.
        "g.Pool" => pool: u32 = 16, needs_restart();
    }
}

/// A game on a device that has at most four samples, with a folder of its own.
struct Game {
    console: Console<Game>,
    folder: TempDir,
    shots: u32,
}

impl Host for Game {
    fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    fn apply_settings(&mut self) {
        let limit = (self.settings().msaa > 4).then_some(("r.MSAA", "4"));
        self.console.cvars.set_effective(limit);
    }
}

fn shoot(game: &mut Game, args: &Args) -> Outcome {
    args.get(0).map(|_| args.choice(0, &[("high", ()), ("low", ())])).transpose()?;
    args.get(1).map(|_| args.vector(1)).transpose()?;
    game.shots += 1;
    Ok(Reply::default().with("shots", game.shots))
}

impl Game {
    fn new() -> Self {
        let mut console = Console::default();
        console.cvars.register::<Settings>();
        console.add_commands([Command::new("shoot", "[high|low [X Y Z]]", "Fires.", shoot)]);
        Self { console, folder: TempDir::new().unwrap(), shots: 0 }
    }

    fn settings(&self) -> Settings {
        self.console.cvars.read()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    fn files(&self) -> ConfigFiles {
        ConfigFiles {
            project: Some(self.path("")),
            user: Some(self.path("user")),
            ..ConfigFiles::default()
        }
    }

    fn load(&mut self) {
        self.load_config(self.files(), None).unwrap();
    }

    /// Saves a file and says whether its reload was accepted.
    fn edit(&mut self, name: &str, contents: impl AsRef<[u8]>) -> bool {
        let path = self.write(name, contents);
        self.reload_config(&[path]) == 1
    }

    /// The last answer of a line in which every command must work.
    #[track_caller]
    fn ok(&mut self, line: &str) -> Value {
        let answers = self.execute(line);
        assert!(answers.iter().all(|answer| answer.is_ok()), "{line}: {answers:?}");
        answers.last().unwrap().to_json()
    }

    #[track_caller]
    fn fails(&mut self, line: &str, reason: &str) {
        let answers = self.execute(line);
        assert!(
            matches!(&answers[..], [only] if !only.is_ok() && only.text().contains(reason)),
            "{line}: {answers:?}"
        );
    }

    fn exec(&mut self, name: &str) -> crumple_console::Answer {
        self.execute(&format!("exec {}", crumple_console::quote(self.path(name).to_str().unwrap())))
            .remove(0)
    }
}
