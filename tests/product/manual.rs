//! The commands that the manual shows.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::Sandbox;

/// The fenced blocks of one language, in the README and every page.
fn blocks(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.sort();
    pages.push(root.join("README.md"));
    let text: String = pages.iter().filter_map(|page| fs::read_to_string(page).ok()).collect();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

/// Whether it needs a file of the reader's own.
fn names_a_model(text: &str) -> bool {
    [".glb", ".gltf", ".toml"].iter().any(|extension| text.contains(extension))
}

#[test]
fn each_call_of_the_program_runs_or_else_parses() {
    /// These take minutes, never end, or need another machine.
    const ONLY_PARSED: [&str; 8] =
        ["tune", "bench", "serve", "--join", "connect", "ssh ", "scripts/", "cargo "];
    let sandbox = Sandbox::new();
    let program = sandbox.command(&[]);
    let blocks: Vec<_> = blocks("sh")
        .into_iter()
        .filter(|it| it.lines().any(|line| line.starts_with("crumple ")))
        .collect();
    assert!(blocks.len() > 2);
    for block in blocks {
        let runs = !names_a_model(&block) && !ONLY_PARSED.iter().any(|word| block.contains(word));
        let calls = block.lines().filter(|line| runs || line.starts_with("crumple "));
        let extra = if runs { "--device=llvmpipe" } else { "--help" };
        let script = format!(
            "crumple() {{ \"$0\" \"$@\" {extra}; }}\n{}\n",
            calls.collect::<Vec<_>>().join("\n")
        );
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script]).arg(program.get_program()).current_dir(sandbox.path(""));
        for (name, value) in program.get_envs() {
            _ = match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        assert_eq!(Sandbox::finish(&mut shell).status, Some(0), "{block}");
    }
}

#[test]
fn each_console_line_runs() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty", "--size=32x18"]);
    let known = session.ok("find")["matches"].take();
    let is_known = |line: &str| {
        known.as_array().unwrap().iter().any(|it| it["name"].as_str() == line.split(' ').next())
    };
    let mut count = 0;
    for block in blocks("text").iter().filter(|block| is_known(block) && !names_a_model(block)) {
        session.ok("open empty");
        session.ok("spawn car");
        // A note follows a command after two spaces.
        for line in block.lines().filter_map(|line| line.split("  ").next()) {
            sandbox.write("line.cfg", line);
            session.ok("exec line.cfg");
            count += 1;
        }
    }
    assert!(count > 8);
    session.finish();
}
