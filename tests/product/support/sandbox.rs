//! A folder that is the program's working directory and its whole home.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{Picture, Session};

/// How a run of the program ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Checks that the run succeeded.
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self
    }

    /// Checks the exit status, and that standard error says `words`.
    #[track_caller]
    pub fn failure(self, status: i32, words: &str) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        assert!(self.stderr.contains(words), "expected {words:?} in {self:#?}");
        self
    }

    /// Standard output as one JSON value.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e} in {self:#?}"))
    }
}

/// Keeps a test away from the user's settings and display, and from other tests.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    /// Options that draw small, on the software rasterizer, under the validation layers.
    pub const DRAW: [&str; 3] = ["--device=llvmpipe", "--validate", "--size=320x180"];

    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a file as editors do, by renaming a finished copy over it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let (path, draft) = (self.path(name), self.path("draft"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, path).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|e| panic!("{name}: {e}"))
    }

    pub fn picture(&self, name: &str) -> Picture {
        Picture::open(&self.path(name))
    }

    /// The program with these arguments. Its user settings are in `config/crumple/`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crumple"));
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "CRUMPLE_LOG"] {
            command.env_remove(name);
        }
        command
            .env("HOME", self.folder.path())
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_DATA_HOME", self.path("data"))
            .env("XDG_STATE_HOME", self.path("state"))
            .env("XDG_RUNTIME_DIR", self.folder.path())
            // Shared, because compiling shaders afresh would be most of every test.
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// Like [`command`](Self::command), with those of [`DRAW`](Self::DRAW) that `arguments` lack.
    pub fn drawing(&self, arguments: &[&str]) -> Command {
        let given = |name| arguments.iter().any(|given| given.split('=').next() == name);
        let mut command = self.command(arguments);
        command.args(Self::DRAW.iter().filter(|option| !given(option.split('=').next())));
        command
    }

    /// Runs the program to its end.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Self::finish(&mut self.command(arguments))
    }

    /// Runs a command that draws to its end.
    pub fn draw(&self, arguments: &[&str]) -> Outcome {
        Self::finish(&mut self.drawing(arguments))
    }

    /// Runs a prepared command to its end.
    pub fn finish(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code();
        Outcome { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Starts `--headless --json`, drawing as [`drawing`](Self::drawing) does.
    pub fn headless(&self, arguments: &[&str]) -> Session<'_> {
        let mut command = self.drawing(arguments);
        command.args(["--headless", "--json"]);
        Session::start(self, command)
    }
}
