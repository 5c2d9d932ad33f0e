//! Connects to a [`Server`](super::Server).

use std::cell::RefCell;
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::Link;
use super::wire::{Connection, PATIENCE, Request, Ticket};
use crate::{Answer, Completion, Error, TextFile};

const MAX_REPLY_BYTES: u64 = 64 << 20;

/// A [`Link`] to a console in another process.
pub struct Client(RefCell<Connection>);

impl Client {
    /// Connects to the server that wrote `token_file`: at the address in the file, or at `address`
    /// if a tunnel has moved it.
    ///
    /// # Errors
    /// If the file is not a token file, the address is not loopback, or the server is absent or
    /// refuses the token.
    pub fn connect(token_file: &Path, address: Option<SocketAddr>) -> Result<Self, Error> {
        let ticket: Ticket =
            serde_json::from_str(TextFile::read(token_file)?.text()).map_err(|error| {
                Error::new(format!("{} is not a token file: {error}", token_file.display()))
            })?;
        let address = address.unwrap_or(ticket.address);
        let greet = || {
            if !address.ip().is_loopback() {
                return Err(io::Error::other(
                    "the token would travel unencrypted; use an ssh tunnel",
                ));
            }
            let mut connection = Connection::new(TcpStream::connect_timeout(&address, PATIENCE)?)?;
            connection.send(&Request::Token(ticket.token))?;
            if !connection.receive(MAX_REPLY_BYTES)? {
                return Err(io::Error::other("the token was refused; each run makes a new one"));
            }
            connection.stop_timing_reads()?;
            Ok(Self(RefCell::new(connection)))
        };
        greet().map_err(|error| Error::new(format!("cannot connect to {address}: {error}")))
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        let mut connection = self.0.borrow_mut();
        let reply = connection.send(request).and_then(|()| connection.receive(MAX_REPLY_BYTES));
        reply.map_err(|error| Error::new(format!("lost the remote console: {error}")))
    }
}

impl Link for Client {
    fn execute(&self, line: &str) -> Result<Vec<Answer>, Error> {
        self.ask(&Request::Execute(line.to_owned()))
    }

    fn complete(&self, line: &str) -> Result<Vec<Completion>, Error> {
        self.ask(&Request::Complete(line.to_owned()))
    }
}
