//! A conversation with `crumple --headless --json`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::Value;

use super::{PATIENCE, Picture, Sandbox, wait_for};

/// A child process that ends with its test, even a failed one.
pub struct Process(pub Child);

impl Process {
    pub fn wait(&mut self) -> Option<i32> {
        wait_for("the process to end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The running program. End it with [`finish`](Self::finish), which checks what it logged.
pub struct Session<'a> {
    sandbox: &'a Sandbox,
    process: Process,
    replies: Receiver<String>,
    refused: bool,
}

impl<'a> Session<'a> {
    pub fn start(sandbox: &'a Sandbox, mut command: Command) -> Self {
        let log = std::fs::File::create(sandbox.path("stderr.log")).unwrap();
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.stderr(log).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, replies) = channel();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|l| sender.send(l)));
        Self { sandbox, process: Process(child), replies, refused: false }
    }

    /// Has the system refuse to let any file grow beyond a size. Unless the program ignores
    /// SIGXFSZ, it is killed in the middle of the write.
    pub fn limit_files_to(&self, bytes: usize) {
        let limits = [format!("--pid={}", self.process.0.id()), format!("--fsize={bytes}")];
        assert!(Command::new("prlimit").args(limits).arg("--core=0").status().unwrap().success());
    }

    /// Sends a line that must kill the program.
    pub fn die_of(mut self, line: &str) {
        writeln!(self.process.0.stdin.as_ref().unwrap(), "{line}").unwrap();
        assert_eq!(self.process.wait(), None, "{}", self.log());
    }

    /// What the program has written to standard error so far.
    pub fn log(&self) -> String {
        self.sandbox.read("stderr.log")
    }

    /// The next line of standard output.
    #[track_caller]
    pub fn reply(&mut self) -> Value {
        let Ok(line) = self.replies.recv_timeout(PATIENCE) else {
            panic!("no reply; the log says:\n{}", self.log());
        };
        let reply: Value = serde_json::from_str(&line).unwrap_or_else(|e| panic!("{e}: {line}"));
        self.refused |= reply["ok"] != true;
        reply
    }

    /// Sends a line and returns its first reply.
    #[track_caller]
    pub fn send(&mut self, line: &str) -> Value {
        let sent = writeln!(self.process.0.stdin.as_ref().unwrap(), "{line}");
        assert!(sent.is_ok(), "the program has ended; the log says:\n{}", self.log());
        self.reply()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.send(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    /// Runs commands that must all succeed.
    #[track_caller]
    pub fn run(&mut self, lines: &[&str]) {
        for line in lines {
            self.ok(line);
        }
    }

    /// Runs a command that must fail, and returns its message.
    #[track_caller]
    pub fn error(&mut self, line: &str) -> String {
        let reply = self.send(line);
        assert_eq!(reply["ok"], false, "{line}: {reply}");
        reply["error"].as_str().unwrap().to_owned()
    }

    /// The present picture.
    #[track_caller]
    pub fn screenshot(&mut self) -> Picture {
        self.ok("screenshot screenshot.png");
        self.sandbox.picture("screenshot.png")
    }

    /// Asks for `stats`, which applies reloads, until they satisfy `done`.
    #[track_caller]
    pub fn wait_for_stats(&mut self, what: &str, done: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || Some(self.ok("stats")).filter(&done))
    }

    /// Saves a file, and waits until the program has accepted it.
    #[track_caller]
    pub fn save(&mut self, name: &str, contents: impl AsRef<[u8]>) {
        let before = self.ok("stats")["reloads"].as_u64();
        self.sandbox.write(name, contents);
        self.wait_for_stats(name, |stats| stats["reloads"].as_u64() > before);
    }

    /// Saves a broken file, and returns the error that then stands.
    #[track_caller]
    pub fn save_broken(&mut self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let before = self.ok("stats")["errors"].clone();
        self.sandbox.write(name, contents);
        let stats = self.wait_for_stats(name, |stats| stats["errors"] != before);
        stats["errors"][0].as_str().unwrap().to_owned()
    }

    /// Sends a line, presses Ctrl-C without waiting for its reply, and returns the exit status.
    pub fn interrupt(mut self, line: &str) -> Option<i32> {
        writeln!(self.process.0.stdin.as_ref().unwrap(), "{line}").unwrap();
        let id = self.process.0.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill -INT $0", &id]).status().unwrap().success());
        self.process.wait()
    }

    /// Ends the input, and checks that only a refused command made the run a failure.
    #[track_caller]
    pub fn finish(mut self) {
        drop(self.process.0.stdin.take());
        let (status, log) = (self.process.wait(), self.log());
        assert_eq!(status, Some(self.refused.into()), "{log}");
        assert!(!log.contains("validation error"), "{log}");
        assert_eq!(self.replies.recv().ok(), None, "a reply that no command asked for");
    }
}
