//! The remote console: `--listen` at one end and `crumple connect` at the other.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Context, ensure};
use crumple_console::remote::{Client, Inbox, Link, Server};

use super::cli::Options;
use super::folders::Folders;
use super::launch::Purpose;
use super::output::print_answer;
use super::{App, terminal};

/// Options of the remote console.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct RemoteOptions {
    /// Accept `crumple connect` on a loopback port [default: any free one]
    #[arg(long, global = true, value_name = "PORT", num_args = 0..=1, default_missing_value = "0", value_parser = address)]
    listen: Option<SocketAddr>,
    /// The file where --listen writes its port and token, and connect reads them
    #[arg(long, global = true, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The near end of an ssh tunnel [default: the port in the token file]
    #[arg(value_name = "PORT", value_parser = address)]
    address: Option<SocketAddr>,
}

/// The commands that come from other threads and processes.
#[derive(Default)]
pub struct Remote {
    /// Shared, because the work in it borrows the whole program.
    pub inbox: Rc<Inbox<App>>,
    _server: Option<Server>,
}

impl Remote {
    /// Starts to listen, if the options say so.
    pub fn new(
        options: &RemoteOptions,
        purpose: Purpose,
        folders: &Folders,
    ) -> anyhow::Result<Self> {
        let Some(address) = options.listen else { return Ok(Self::default()) };
        ensure!(purpose == Purpose::Interactive, "--listen needs the window or --headless");
        let (inbox, token_file) = (Rc::new(Inbox::default()), options.token_file(folders)?);
        let server = Server::listen(address, &token_file, inbox.sender())?;
        log::info!("listening on {}, with the token in {}", server.address(), token_file.display());
        Ok(Self { inbox, _server: Some(server) })
    }
}

impl App {
    /// Answers the remote consoles that are waiting.
    pub(super) fn serve_remote(&mut self) {
        self.remote.inbox.clone().serve_pending(self);
    }
}

impl RemoteOptions {
    fn token_file(&self, folders: &Folders) -> anyhow::Result<PathBuf> {
        let usual = || Some(folders.state.as_ref()?.join("remote-token"));
        self.token_file
            .clone()
            .or_else(usual)
            .context("there is no home folder; name a --token-file")
    }
}

/// `crumple connect`: runs the `--exec` lines if there are any, or else those of standard input.
pub fn connect(arguments: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let folders = Folders::find();
    let token_file = options.remote.token_file(&folders)?;
    ensure!(
        token_file.exists(),
        "there is no {}; start crumple with --listen first",
        token_file.display()
    );
    let client = Client::connect(&token_file, arguments.address)?;
    let mut status = ExitCode::SUCCESS;
    let mut run = |line: String| {
        for answer in client.execute(&line)? {
            print_answer(&answer, options.json)?;
            if !answer.is_ok() {
                status = ExitCode::FAILURE;
            }
        }
        // An empty line does nothing, but fails once the other end has quit.
        let has_quit = terminal::is_interactive() && client.execute("").is_err();
        Ok(if has_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    if options.exec.is_empty() {
        terminal::read_lines(&client, &folders, run)?;
    } else {
        options.exec.iter().try_for_each(|line| run(line.clone()).map(drop))?;
    }
    Ok(status)
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
    address.map_err(|_| "expected a port such as 7777, or 127.0.0.1:7777")
}
