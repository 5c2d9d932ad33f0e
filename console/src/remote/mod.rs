//! Drives a console from another thread or another process.
//!
//! Over TCP, each line is one JSON request and gets one line in reply: first `{"token": text}`,
//! and then any number of `{"execute": line}` and `{"complete": line}`.

mod client;
mod inbox;
mod server;
mod wire;

pub use client::Client;
pub use inbox::{Inbox, Sender};
pub use server::Server;

use crate::{Answer, Completion, Error};

/// The near end of a console that is somewhere else.
pub trait Link {
    /// Runs a line there.
    ///
    /// # Errors
    /// If the console has gone.
    fn execute(&self, line: &str) -> Result<Vec<Answer>, Error>;

    /// Asks it how `line` could be finished.
    ///
    /// # Errors
    /// If the console has gone.
    fn complete(&self, line: &str) -> Result<Vec<Completion>, Error>;
}
