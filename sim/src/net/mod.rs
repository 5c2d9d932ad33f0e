//! Replication, with no transport of its own.
//!
//! Every machine simulates every body, but only a body's owner decides what happens to it. The
//! owner reports each [`Change`], already quantised, and the [`Server`] puts them all in one order.
//! Changes have the same effect everywhere, so every lattice ends up the same to the bit.
//!
//! A transport carries each [`Packet`] whole, and the reliable ones once and in order.

mod change;
mod client;
mod motion;
mod props;
mod protocol;
mod server;

use crumple_console::settings;

pub(crate) use change::{Change, PackedBlow, PackedScrape};
pub use client::{Client, ClientStats, JoinError};
pub(crate) use motion::{Drift, Lateness, Moving};
pub(crate) use protocol::News;
pub use server::{Peer, Server};

use crate::BodyId;

settings! {
    /// What a client may report, and how long it waits for an answer.
    pub struct NetSettings {
        /// The most reports that a client sends in one frame. The server rejects the rest of a bigger batch.
        "Crushform.Net.MaxBatch" => max_batch: u32 = 8, range(1.0, 64.0), unit("reports"), sim();
        /// How many reports a second one body may make. Its owner spends from a bucket this deep, and the server from one 1.5 times as deep.
        "Crushform.Net.ReportRate" => report_rate: f32 = 60.0, range(1.0, 1000.0), unit("1/s"), sim();
        /// The time between two scrape reports of one body.
        "Crushform.Net.ScrapeInterval" => scrape_interval: f32 = 0.1, range(0.0, 10.0), unit("s"), sim();
        /// The longest slide that one scrape report may stand for.
        "Crushform.Net.LongestSlide" => longest_slide: f32 = 0.25, range(0.0, 4.0), unit("s"), sim();
        /// How long a client keeps a prediction that the server has neither confirmed nor rejected.
        "Crushform.Net.PredictionTimeout" => prediction_timeout: f32 = 10.0, range(0.0, 3600.0), unit("s"), sim();
        /// The fastest blow that the server believes.
        "Crushform.Net.MaxBlowSpeed" => max_blow_speed: f32 = 100.0, range(0.0, 400.0), unit("m/s"), sim();
    }
}

/// A message for a transport to carry.
#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    /// Whether it must arrive, once and in order. The others carry motion, fit in one datagram, and
    /// may be lost, repeated or late.
    pub is_reliable: bool,
    /// What to hand to the other side's `receive`.
    pub bytes: Vec<u8>,
}

/// What a world that is served or joined has yet to tell the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Share {
    /// Whether a server elsewhere decides which bodies there are, and when they repair themselves.
    pub is_guest: bool,
    pub changes: Vec<(BodyId, Change)>,
}

/// A token bucket that starts full.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bucket {
    spent: f32,
    at: f64,
}

impl Bucket {
    /// Whether it holds a token now, if it gains `rate` a second up to `depth`.
    pub fn has_token(&mut self, time: f64, rate: f32, depth: f32) -> bool {
        let seconds = (time - std::mem::replace(&mut self.at, time)).max(0.0) as f32;
        self.spent = (self.spent - rate * seconds).max(0.0);
        self.spent + 1.0 <= depth.max(1.0)
    }

    pub fn spend(&mut self) {
        self.spent += 1.0;
    }
}
