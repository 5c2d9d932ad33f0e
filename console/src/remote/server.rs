//! Accepts remote consoles that can show the token.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use subtle::ConstantTimeEq;

use super::Link;
use super::wire::{Connection, Request, Ticket};
use crate::{Error, write_privately};

const MAX_CLIENTS: usize = 16;
const MAX_GREETING_BYTES: u64 = 256;
const MAX_REQUEST_BYTES: u64 = 1 << 20;
/// How long a closing server waits for a reply, such as that to `quit`, to go out.
const GRACE: Duration = Duration::from_millis(250);

struct Shared {
    token: String,
    console: Box<dyn Link + Send + Sync>,
    is_closed: AtomicBool,
    replies_owed: AtomicUsize,
}

/// A listening remote console. Dropping it stops it and removes its token file.
pub struct Server {
    address: SocketAddr,
    token_file: PathBuf,
    shared: Arc<Shared>,
}

impl Server {
    /// Listens on `address`, and writes it and a new random token to `token_file`, which only this
    /// user can read.
    ///
    /// # Errors
    /// If the address is not loopback, since nothing is encrypted; or if it or the file cannot be had.
    pub fn listen(
        address: SocketAddr,
        token_file: &Path,
        console: impl Link + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let fail = |error: &dyn std::fmt::Display| {
            Error::new(format!("cannot listen on {address}: {error}"))
        };
        if !address.ip().is_loopback() {
            return Err(fail(
                &"the remote console is not encrypted; use 127.0.0.1 and an ssh tunnel",
            ));
        }
        let listener = TcpListener::bind(address).map_err(|error| fail(&error))?;
        let address = listener.local_addr().map_err(|error| fail(&error))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| fail(&error))?;
        let ticket = Ticket { address, token: format!("{:032x}", u128::from_le_bytes(secret)) };
        // An old file would pass on its permissions.
        match fs::remove_file(token_file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(fail(&error)),
            _ => write_privately(
                token_file,
                &serde_json::to_string(&ticket).map_err(|error| fail(&error))?,
            )?,
        }
        let (is_closed, replies_owed) = Default::default();
        let shared = Arc::new(Shared {
            token: ticket.token,
            console: Box::new(console),
            is_closed,
            replies_owed,
        });
        let server = Self { address, token_file: token_file.to_owned(), shared: shared.clone() };
        thread::spawn(move || accept(&listener, &shared));
        Ok(server)
    }

    /// Where it listens, with the port filled in if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::SeqCst);
        // Wakes the thread that is waiting to accept.
        TcpStream::connect_timeout(&self.address, GRACE).ok();
        // A later server may have taken the file over.
        if fs::read_to_string(&self.token_file).is_ok_and(|text| text.contains(&self.shared.token))
        {
            fs::remove_file(&self.token_file).ok();
        }
        let start = Instant::now();
        while self.shared.replies_owed.load(Ordering::SeqCst) > 0 && start.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn accept(listener: &TcpListener, shared: &Arc<Shared>) {
    let mut clients: Vec<thread::JoinHandle<()>> = Vec::new();
    for stream in listener.incoming().take_while(|_| !shared.is_closed.load(Ordering::SeqCst)) {
        clients.retain(|client| !client.is_finished());
        match stream {
            Ok(stream) if clients.len() < MAX_CLIENTS => {
                let shared = shared.clone();
                clients.push(thread::spawn(move || {
                    converse(stream, &shared)
                        .unwrap_or_else(|error| log::debug!("remote console: {error}"));
                }));
            }
            Ok(_) => log::warn!("refused a remote console: {MAX_CLIENTS} are connected"),
            Err(_) => thread::sleep(GRACE),
        }
    }
}

fn converse(stream: TcpStream, shared: &Shared) -> io::Result<()> {
    let mut connection = Connection::new(stream)?;
    let is_welcome = match connection.receive(MAX_GREETING_BYTES)? {
        Request::Token(token) => token.as_bytes().ct_eq(shared.token.as_bytes()).into(),
        Request::Execute(_) | Request::Complete(_) => false,
    };
    connection.send(&is_welcome)?;
    if !is_welcome {
        log::warn!("refused a remote console: wrong token");
        return Ok(());
    }
    connection.stop_timing_reads()?;
    loop {
        let request = connection.receive(MAX_REQUEST_BYTES)?;
        if shared.is_closed.load(Ordering::SeqCst) {
            return Ok(());
        }
        shared.replies_owed.fetch_add(1, Ordering::SeqCst);
        let sent = reply(request, &*shared.console, &mut connection);
        shared.replies_owed.fetch_sub(1, Ordering::SeqCst);
        sent?;
    }
}

fn reply(request: Request, console: &dyn Link, connection: &mut Connection) -> io::Result<()> {
    match request {
        Request::Execute(line) => {
            connection.send(&console.execute(&line).map_err(io::Error::other)?)
        }
        Request::Complete(line) => {
            connection.send(&console.complete(&line).map_err(io::Error::other)?)
        }
        Request::Token(_) => Err(io::Error::other("a second token")),
    }
}
