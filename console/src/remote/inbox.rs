//! Carries work from other threads to the one that owns the console, between its frames.

use std::sync::mpsc;

use super::Link;
use crate::{Answer, Completion, Error, Host};

/// Nothing stands for the end of input.
type Job<H> = Option<Box<dyn FnOnce(&mut H) + Send>>;

/// Where the work of every [`Sender`] waits for the host.
pub struct Inbox<H> {
    sender: Sender<H>,
    jobs: mpsc::Receiver<Job<H>>,
}

/// A [`Link`] to a host on another thread.
pub struct Sender<H>(mpsc::Sender<Job<H>>);

impl<H> Default for Inbox<H> {
    fn default() -> Self {
        let (sender, jobs) = mpsc::channel();
        Self { sender: Sender(sender), jobs }
    }
}

impl<H: Host> Inbox<H> {
    /// A way in, for any thread.
    pub fn sender(&self) -> Sender<H> {
        Sender(self.sender.0.clone())
    }

    /// Does what is waiting now. Call it once a frame.
    pub fn serve_pending(&self, host: &mut H) {
        // Gathered first, or a quick client could hold up the frame for ever.
        self.jobs.try_iter().flatten().collect::<Vec<_>>().into_iter().for_each(|job| job(host));
    }

    /// Does work as it comes, until the host quits or [`Sender::close`] is called.
    pub fn serve_until_closed(&self, host: &mut H) {
        while !host.has_quit()
            && let Ok(Some(job)) = self.jobs.recv()
        {
            job(host);
        }
    }
}

impl<H> Sender<H> {
    /// Says that input has ended.
    pub fn close(&self) {
        self.0.send(None).ok();
    }

    /// Runs `work` on the host's thread, and waits for its result.
    ///
    /// # Errors
    /// If the inbox is dropped first.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut H) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, replies) = mpsc::channel();
        self.0.send(Some(Box::new(move |host| drop(reply.send(work(host)))))).ok();
        replies.recv().map_err(|_| Error::new("the console has closed"))
    }
}

impl<H: Host> Link for Sender<H> {
    fn execute(&self, line: &str) -> Result<Vec<Answer>, Error> {
        let line = line.to_owned();
        self.call(move |host| host.execute(&line))
    }

    fn complete(&self, line: &str) -> Result<Vec<Completion>, Error> {
        let line = line.to_owned();
        self.call(move |host| host.console().complete(&line))
    }
}
