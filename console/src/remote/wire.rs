//! The lines that client and server exchange.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How long either side may take to connect, to show the token, or to take in a line.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Request {
    Token(String),
    Execute(String),
    Complete(String),
}

/// The contents of the token file.
#[derive(Serialize, Deserialize)]
pub(super) struct Ticket {
    pub address: SocketAddr,
    pub token: String,
}

pub(super) struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        // Some systems pass the listener's mode on to the sockets that it accepts.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self(BufReader::new(stream)))
    }

    /// After the greeting, a user may think, and a command may run, for any time.
    pub fn stop_timing_reads(&self) -> io::Result<()> {
        self.0.get_ref().set_read_timeout(None)
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.get_mut().write_all((serde_json::to_string(message)? + "\n").as_bytes())
    }

    pub fn receive<T: DeserializeOwned>(&mut self, max_bytes: u64) -> io::Result<T> {
        let mut line = Vec::new();
        if self.0.by_ref().take(max_bytes).read_until(b'\n', &mut line)? == 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the other side has closed"));
        }
        Ok(serde_json::from_slice(&line)?)
    }
}
