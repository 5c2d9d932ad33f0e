//! The messages. Both ends are of one release, so these may change from one to the next.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Change, Moving, PackedBlow, PackedScrape, Packet};
use crate::BodyId;
use crate::save::encoding;
use crate::save::schema::{Asset, Real, Rules, SavedHit};

/// Steps between two packets of motion, and of news.
pub const SEND_STEPS: u64 = 3;

#[derive(Serialize, Deserialize)]
pub(crate) enum ToServer {
    /// Reports are numbered from 0, in the order that they are made.
    Reports {
        first: u32,
        body: BodyId,
        changes: Vec<Change>,
    },
    Motion {
        steps: u64,
        moving: Moving,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// It stays the first variant, and its first field, so that any release can read it.
    Welcome {
        release: String,
        scene: Asset,
        steps: u64,
        car: BodyId,
    },
    News(Vec<News>),
    Motion {
        steps: u64,
        moving: Vec<Moving>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum News {
    Changed(BodyId, Change),
    /// The commonest changes, a byte shorter.
    Blow(BodyId, PackedBlow),
    Scrape(BodyId, PackedScrape),
    /// The client's own report of this number took effect.
    Confirmed(u32, Change),
    /// This many reports from the first did not.
    Rejected {
        first: u32,
        count: u32,
    },
    /// A body that is new, or has a new design: its deflated portable state.
    Body {
        design: String,
        state: ByteBuf,
    },
    /// A prop that is new, or whole again: its state.
    Prop(ByteBuf),
    /// A prop's latest hit, and all the damage that it then had.
    Struck(BodyId, SavedHit, Real),
    Removed(BodyId),
    Rules(Rules),
}

impl News {
    pub fn of(body: BodyId, change: Change) -> Self {
        match change {
            Change::Blow(blow) => Self::Blow(body, blow),
            Change::Scrape(scrape) => Self::Scrape(body, scrape),
            change => Self::Changed(body, change),
        }
    }
}

impl ToServer {
    pub fn packet(&self) -> Packet {
        Packet { is_reliable: !matches!(self, Self::Motion { .. }), bytes: encoding::compact(self) }
    }
}

impl ToClient {
    pub fn packet(&self) -> Packet {
        Packet { is_reliable: !matches!(self, Self::Motion { .. }), bytes: encoding::compact(self) }
    }
}
