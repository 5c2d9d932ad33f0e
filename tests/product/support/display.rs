//! A private X server with the program's window on it, and a keyboard and mouse to work it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use image::{Rgb, RgbImage};

use super::session::Process;
use super::{Picture, Sandbox, wait_for};

/// The program in a window at the top left of an Xvfb screen.
pub struct Display<'a> {
    sandbox: &'a Sandbox,
    // Declared before the server, so that it ends first.
    program: Process,
    _server: Process,
    name: String,
    window: String,
}

impl<'a> Display<'a> {
    /// Starts the server and the program, with an XKB keyboard layout such as `us`.
    pub fn open(sandbox: &'a Sandbox, layout: &str, arguments: &[&str]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1024x768x24",
        ]);
        server.arg("-fbdir").arg(sandbox.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed by scripts/test"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let name = format!(":{}", number.expect("Xvfb starts").unwrap());
        // The first faked key brings a new keyboard, whose layout would replace the one set here.
        client(&name, "xdotool", &["key", "shift"]).expect("xdotool runs");
        client(&name, "setxkbmap", &[layout]).expect("the layout exists");

        let log = std::fs::File::create(sandbox.path("stderr.log")).unwrap();
        let mut program = sandbox.drawing(arguments);
        program.env("DISPLAY", &name).env("WINIT_X11_SCALE_FACTOR", "1");
        let mut program = Process(program.stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let window = wait_for("the window", || {
            let ended = program.0.try_wait().unwrap();
            assert!(ended.is_none(), "the program ended: {}", sandbox.read("stderr.log"));
            client(&name, "xdotool", &["search", "--onlyvisible", "--name", "Crumple"])
        });
        let display = Self { sandbox, program, _server: server, name, window };
        // With no window manager, nothing else would give it the keyboard.
        display.xdotool(&["windowfocus", "--sync", &display.window]);
        display
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &[&str]) {
        let output = client(&self.name, "xdotool", arguments);
        assert!(output.is_some(), "xdotool {arguments:?}: {}", self.sandbox.read("stderr.log"));
    }

    /// Presses the key left of 1, whatever the layout prints on it.
    pub fn toggle_console(&self) {
        self.xdotool(&["key", "49"]);
    }

    /// Types a line and presses Enter.
    pub fn enter(&self, line: &str) {
        self.xdotool(&["type", "--", line]);
        self.xdotool(&["key", "Return"]);
    }

    pub fn drop_file(&self, path: &Path) {
        super::drag::drop_file(&self.name, self.window.parse().unwrap(), path).unwrap();
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.xdotool(&["windowsize", &self.window, &width.to_string(), &height.to_string()]);
    }

    /// Waits until the top left of the screen, `size` pixels of it, satisfies `done`.
    #[track_caller]
    pub fn wait_for(&self, what: &str, size: [u32; 2], done: impl Fn(&Picture) -> bool) -> Picture {
        wait_for(what, || Some(self.screen(size)).filter(&done))
    }

    /// Reads Xvfb's frame buffer, an XWD file: big-endian header words, colours, then BGRX rows.
    fn screen(&self, [width, height]: [u32; 2]) -> Picture {
        let file = std::fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_bytes, row_bytes, color_count) = (word(0), word(12), word(19));
        let rows = &file[header_bytes + 12 * color_count..];
        Picture(RgbImage::from_fn(width, height, |x, y| {
            let pixel = &rows[y as usize * row_bytes + 4 * x as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        }))
    }

    /// Hides the window and shows it again, as minimising does.
    pub fn blink(&self) {
        for action in ["windowunmap", "windowmap", "windowfocus"] {
            self.xdotool(&[action, "--sync", &self.window]);
        }
    }

    /// Waits for the program to end, and returns its exit status.
    pub fn status(mut self) -> Option<i32> {
        self.program.wait()
    }

    /// Waits for the program to end, and checks that it succeeded.
    #[track_caller]
    pub fn finish(mut self) {
        assert_eq!(self.program.wait(), Some(0), "{}", self.sandbox.read("stderr.log"));
    }
}

/// Runs an X client, and returns what it printed if it succeeded.
fn client(display: &str, program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).env("DISPLAY", display).output();
    let output = output.unwrap_or_else(|e| panic!("{program} is installed by scripts/test: {e}"));
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
