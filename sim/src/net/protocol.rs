//! The messages. Both ends are of one release, so these may change from one to the next.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Change, Moving, PackedScrape, Packet};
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
    /// A run of the commonest changes, packed more tightly.
    Wear(Wear),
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
    /// Adds a change to the end of some news.
    pub fn add(news: &mut Vec<Self>, body: BodyId, change: Change) {
        let key = 2 * u64::from(body.0);
        let bytes = match change {
            Change::Blow(blow) => encoding::compact(&(key, blow)),
            Change::Scrape(scrape) => encoding::compact(&(key + 1, scrape.mark)),
            change => return news.push(Self::Changed(body, change)),
        };
        match news.last_mut() {
            Some(Self::Wear(Wear(run))) => run.extend(bytes),
            _ => news.push(Self::Wear(Wear(bytes.into()))),
        }
    }
}

/// Blows and scrapes, each after twice its body's id, plus one for a scrape.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wear(ByteBuf);

impl Wear {
    pub fn changes(&self) -> postcard::Result<Vec<(BodyId, Change)>> {
        let (mut rest, mut changes) = (&self.0[..], Vec::new());
        while !rest.is_empty() {
            let (key, payload): (u64, _) = postcard::take_from_bytes(rest)?;
            let change;
            (change, rest) = match key % 2 {
                0 => {
                    postcard::take_from_bytes(payload).map(|(it, rest)| (Change::Blow(it), rest))?
                }
                // Only the server judges how long a slide was.
                _ => postcard::take_from_bytes(payload)
                    .map(|(mark, rest)| (Change::Scrape(PackedScrape { mark, steps: 0 }), rest))?,
            };
            changes.push((BodyId((key / 2) as u32), change));
        }
        Ok(changes)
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
