//! The console from another process, and from a terminal.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::support::{Sandbox, wait_for};

const TOKEN: &str = "state/crumple/remote-token";

#[test]
fn connect_drives_a_program_that_listens() {
    let sandbox = Sandbox::new();
    let mut deaf = sandbox.headless(&["empty"]);
    deaf.ok("echo");
    sandbox.run(&["connect"]).failure(1, "--listen");
    deaf.finish();

    let mut session = sandbox.headless(&["empty", "--listen"]);
    session.ok("echo");
    assert_eq!(
        sandbox.run(&["connect", "--json", "--exec", "r.MSAA 1"]).success().json()["value"],
        1
    );
    assert_eq!(session.ok("r.MSAA")["value"], 1);
    sandbox.run(&["connect", "--exec", "r.MSA"]).failure(1, "did you mean r.MSAA?");
    sandbox.write("stale", sandbox.read(TOKEN).replace("token\":\"", "token\":\"0"));
    sandbox.run(&["connect", "--token-file=stale"]).failure(1, "refused");
    sandbox.run(&["connect", "--exec=quit"]).success();
    wait_for("the token file to go", || (!sandbox.path(TOKEN).exists()).then_some(()));
    session.finish();
}

/// Types each of `keys` at a fresh prompt of the program, which `script` gives a terminal, and
/// returns all that it showed.
fn type_into(sandbox: &Sandbox, arguments: &str, keys: &[&str]) -> String {
    /// The editor turns on bracketed paste once it is ready for a line.
    const READY: &[u8] = b"\x1b[?2004h";
    let program = sandbox.command(&[]);
    let mut script = Command::new("script");
    script
        .args(["-qec", &format!("\"$CRUMPLE\" {arguments}"), "/dev/null"])
        .current_dir(sandbox.path(""));
    script.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    script.env("CRUMPLE", program.get_program()).env("TERM", "xterm").env("SHELL", "/bin/sh");
    let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut screen, mut shown) = (child.stdout.take().unwrap(), Vec::new());
    for line in keys {
        let start = shown.len();
        while !shown[start..].ends_with(READY) {
            let mut byte = [0];
            screen
                .read_exact(&mut byte)
                .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&shown)));
            shown.extend(byte);
        }
        child.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
    }
    screen.read_to_end(&mut shown).unwrap();
    assert!(child.wait().unwrap().success());
    String::from_utf8_lossy(&shown).into_owned()
}

#[test]
fn a_terminal_has_completion_and_history_near_and_far() {
    let sandbox = Sandbox::new();
    let shown = type_into(&sandbox, "empty --headless --device=llvmpipe", &["r.msa\t 1\r", "\x04"]);
    assert!(
        shown.contains("r.MSAA = 1 (Console)") && shown.contains("Samples per pixel"),
        "{shown}"
    );

    let mut session = sandbox.headless(&["empty", "--listen"]);
    session.ok("echo");
    type_into(&sandbox, "connect", &["\x1b[A\r", "shadow.fil\t ha\t\r", "\x04"]);
    assert_eq!(session.ok("r.MSAA")["value"], 1);
    assert_eq!(session.ok("r.Shadow.Filter")["value"], "Hard");
    session.finish();
}
