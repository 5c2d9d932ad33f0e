//! Carries requests from other threads to the one that owns the console, between its frames.

use std::sync::mpsc;

use super::Link;
use crate::{Answer, Completion, Error, Host};

enum Request {
    Execute(String, mpsc::Sender<Vec<Answer>>),
    Complete(String, mpsc::Sender<Vec<Completion>>),
    /// Ends [`Inbox::serve_until_closed`].
    Close,
}

/// Where the requests of every [`Sender`] wait for the host.
pub struct Inbox {
    sender: Sender,
    requests: mpsc::Receiver<Request>,
}

/// A [`Link`] to a console on another thread.
#[derive(Clone)]
pub struct Sender(mpsc::Sender<Request>);

impl Default for Inbox {
    fn default() -> Self {
        let (sender, requests) = mpsc::channel();
        Self { sender: Sender(sender), requests }
    }
}

impl Inbox {
    /// A way in, for any thread.
    pub fn sender(&self) -> Sender {
        self.sender.clone()
    }

    /// Answers what is waiting now. Call it once a frame.
    pub fn serve_pending(&self, host: &mut impl Host) {
        // Gathered first, or a quick client could hold up the frame for ever.
        for request in self.requests.try_iter().collect::<Vec<_>>() {
            serve(request, host);
        }
    }

    /// Answers requests until the host quits or [`Sender::close`] is called.
    pub fn serve_until_closed(&self, host: &mut impl Host) {
        while !host.has_quit() && self.requests.recv().is_ok_and(|request| serve(request, host)) {}
    }
}

/// Whether to go on. An asker that has gone away needs no reply.
fn serve(request: Request, host: &mut impl Host) -> bool {
    match request {
        Request::Execute(line, reply) => drop(reply.send(host.execute(&line))),
        Request::Complete(line, reply) => drop(reply.send(host.console().complete(&line))),
        Request::Close => return false,
    }
    true
}

impl Sender {
    /// Says that input has ended.
    pub fn close(&self) {
        self.0.send(Request::Close).ok();
    }

    fn ask<T>(&self, request: impl FnOnce(mpsc::Sender<T>) -> Request) -> Result<T, Error> {
        let (reply, replies) = mpsc::channel();
        self.0.send(request(reply)).ok();
        replies.recv().map_err(|_| Error::new("the console has closed"))
    }
}

impl Link for Sender {
    fn execute(&self, line: &str) -> Result<Vec<Answer>, Error> {
        self.ask(|reply| Request::Execute(line.to_owned(), reply))
    }

    fn complete(&self, line: &str) -> Result<Vec<Completion>, Error> {
        self.ask(|reply| Request::Complete(line.to_owned(), reply))
    }
}
