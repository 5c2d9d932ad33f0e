//! `crumple --headless`: console commands from standard input, with no window.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;

use crumple_console::Host;
use crumple_console::remote::Sender;

use super::cli::Options;
use super::folders::Folders;
use super::launch::{Launch, Purpose};
use super::{App, terminal};

pub fn run(source: &Path, options: &Options) -> anyhow::Result<ExitCode> {
    let mut app = Launch::new(source, options, Purpose::Interactive).finish(None)?;
    app.catch_interrupts();
    app.join_at_start(&options.joining)?;
    options.exec.iter().try_for_each(|line| app.run_line(line, options.json))?;
    if app.has_quit() {
        return Ok(app.exit_code());
    }

    // Input is read on a thread of its own, so that remote consoles are served meanwhile.
    let inbox = app.remote.inbox.clone();
    let (sender, folders, json) = (inbox.sender(), app.folders.clone(), options.json);
    let (report, outcome) = mpsc::channel();
    let reader = thread::spawn(move || {
        report.send(forward_input(&sender, &folders, json)).ok();
        sender.close();
    });
    inbox.serve_until_closed(&mut app);

    app.go_live_or_log();
    let status = app.exit_code();
    drop((inbox, app));
    if terminal::is_interactive() {
        // After a remote `quit` the editor still has the terminal, until Enter gives it back.
        reader.join().ok();
        return Ok(status);
    }
    match outcome.try_recv() {
        Ok(Err(error)) if !error.is::<crumple_console::Error>() => Err(error),
        _ => Ok(status),
    }
}

fn forward_input(app: &Sender<App>, folders: &Folders, json: bool) -> anyhow::Result<()> {
    terminal::read_lines(app, folders, |line| {
        let has_quit =
            app.call(move |app| app.run_line(&line, json).map(|()| app.has_quit()))??;
        Ok(if has_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })
}
