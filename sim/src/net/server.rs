//! The authority: it judges reports, and tells everyone what happened in one order.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Point3;

use super::protocol::{News, SEND_STEPS, ToClient, ToServer};
use super::{Bucket, Change, Lateness, Moving, Packet, Share, props};
use crate::save::encoding;
use crate::save::schema::Rules;
use crate::{BodyId, Controls, Design, Error, RELEASE, STEP, STEPS_PER_SECOND, World};

/// Network jitter bunches reports that the sender spaced out, so the server's buckets are deeper.
const SLACK: f32 = 1.5;
/// Four times the largest batch, in bytes.
const MAX_MESSAGE: usize = 8192;
/// The messages that a client may send in a second, and in a burst after a stall.
const MESSAGE_RATE: [f32; 2] = [1000.0, 4000.0];
/// A car whose owner has said nothing for this many steps stops where it was.
const SILENCE: u64 = 20;
/// This many fit in a datagram.
const MOTIONS_IN_A_PACKET: usize = 24;

/// What the transport calls a client.
pub type Peer = u64;

struct Seat {
    car: BodyId,
    news: Vec<News>,
    /// The number that its next report must have.
    next_report: u32,
    reports: Bucket,
    scrapes: Bucket,
    messages: Bucket,
    /// Its newest motion, with its own count of steps and the server's when that came.
    motion: (Moving, u64, u64),
    lateness: Lateness,
}

/// Serves a world. Let it take the world's steps.
pub struct Server {
    scene: String,
    /// What clients are given to drive, in turn, and near where.
    cars: Vec<Arc<Design>>,
    start: Point3<f32>,
    joined: usize,
    seats: BTreeMap<Peer, Seat>,
    /// What clients have been told of.
    known: BTreeMap<BodyId, Arc<Design>>,
    known_props: props::Announced,
    rules: Rules,
    outgoing: Vec<(Peer, Packet)>,
}

impl Server {
    /// `scene` tells clients which scenery to load. They get one of `cars` each, near `start`.
    ///
    /// # Panics
    /// If there are no cars.
    pub fn new(world: &mut World, scene: &str, cars: Vec<Arc<Design>>, start: Point3<f32>) -> Self {
        assert!(!cars.is_empty(), "clients need something to drive");
        world.context.share = Some(Share::default());
        let (seats, known, known_props, outgoing) = Default::default();
        let (scene, rules) = (scene.to_owned(), world.rules());
        Self { scene, cars, start, joined: 0, seats, known, known_props, rules, outgoing }
    }

    /// Each client, and its car.
    pub fn clients(&self) -> impl Iterator<Item = (Peer, BodyId)> {
        self.seats.iter().map(|(&peer, seat)| (peer, seat.car))
    }

    /// Gives a new client a car and the present state.
    pub fn connect(&mut self, peer: Peer, world: &mut World) -> Result<BodyId, Error> {
        self.connect_in(self.cars[self.joined % self.cars.len()].clone(), peer, world)
    }

    /// The same, with a car of a given design. Every client needs that too.
    pub fn connect_in(
        &mut self,
        design: Arc<Design>,
        peer: Peer,
        world: &mut World,
    ) -> Result<BodyId, Error> {
        self.disconnect(peer, world);
        let place = world.clear_place(&design, self.start);
        let car = world.spawn(design, place, 0.0)?;
        world.hand_over(car);
        self.joined += 1;
        self.gather_news(world);

        let (scene, steps) = (world.scene_asset(&self.scene), world.steps());
        let welcome = ToClient::Welcome { release: RELEASE.into(), scene, steps, car };
        let bodies = world.bodies().map(|body| world.body_news(body));
        let state = [News::Rules(self.rules.clone())]
            .into_iter()
            .chain(world.props().map(props::state))
            .chain(bodies);
        let messages = [welcome].into_iter().chain(state.map(|news| ToClient::News(vec![news])));
        self.outgoing.extend(messages.map(|message| (peer, message.packet())));
        let (news, next_report, reports, scrapes, messages, lateness) = Default::default();
        let motion = (Moving::of(world.body(car)?), 0, steps);
        let seat = Seat { car, news, next_report, reports, scrapes, messages, motion, lateness };
        self.seats.insert(peer, seat);
        Ok(car)
    }

    /// Forgets a client, and takes its car away.
    pub fn disconnect(&mut self, peer: Peer, world: &mut World) {
        if let Some(seat) = self.seats.remove(&peer) {
            // The host may have removed it already.
            world.remove(seat.car).ok();
        }
    }

    /// Tells it how late a client's packets come, in seconds there and back.
    pub fn set_round_trip(&mut self, peer: Peer, seconds: f32) {
        self.seats.entry(peer).and_modify(|seat| seat.lateness.round_trip = seconds);
    }

    /// Takes a client's packet. One that no honest client sends disconnects it, and the error says
    /// why; the transport should then drop it too.
    pub fn receive(
        &mut self,
        peer: Peer,
        bytes: &[u8],
        world: &mut World,
    ) -> Result<(), &'static str> {
        self.dispatch(peer, bytes, world).inspect_err(|_| self.disconnect(peer, world))
    }

    fn dispatch(
        &mut self,
        peer: Peer,
        bytes: &[u8],
        world: &mut World,
    ) -> Result<(), &'static str> {
        let seat = self.seats.get_mut(&peer).ok_or("it is not connected")?;
        if !seat.messages.has_token(world.time(), MESSAGE_RATE[0], MESSAGE_RATE[1]) {
            return Err("it sends too much");
        }
        seat.messages.spend();
        let message = (bytes.len() <= MAX_MESSAGE).then(|| encoding::from_compact(bytes).ok());
        match message.flatten().ok_or("it sent a malformed message")? {
            ToServer::Motion { steps, moving } => {
                if moving.body == seat.car && steps > seat.motion.1 {
                    seat.motion = (moving, steps, world.steps());
                    seat.lateness.observe(steps, world.steps());
                    world.follow(&moving, seat.lateness.age(steps, world.steps()));
                }
            }
            ToServer::Reports { first, .. } if first != seat.next_report => {
                return Err("its reports are out of order");
            }
            ToServer::Reports { first, body, changes } => {
                seat.next_report = first.wrapping_add(changes.len() as u32);
                self.judge(peer, first, body, &changes, world);
            }
        }
        Ok(())
    }

    fn judge(
        &mut self,
        peer: Peer,
        first: u32,
        body: BodyId,
        changes: &[Change],
        world: &mut World,
    ) {
        // What the server's own bodies suffered came first.
        self.gather_changes(world);
        let batch = changes.len().min(world.settings().net.max_batch as usize);
        for (index, &change) in (0..).zip(&changes[..batch]) {
            let number = first.wrapping_add(index);
            let seat = self.seats.get_mut(&peer).expect("it has just been heard");
            if seat.car == body && seat.admits(&change, world) && world.apply_change(body, change) {
                seat.news.push(News::Confirmed(number, change));
                let others = self.seats.iter_mut().filter(|(other, _)| **other != peer);
                others.for_each(|(_, other)| News::add(&mut other.news, body, change));
            } else {
                seat.news.push(News::Rejected { first: number, count: 1 });
            }
        }
        if let Some(seat) = self.seats.get_mut(&peer).filter(|_| changes.len() > batch) {
            let count = (changes.len() - batch) as u32;
            seat.news.push(News::Rejected { first: first.wrapping_add(batch as u32), count });
        }
    }

    /// Moves the world on by a step, and a few times a second makes packets of what has happened.
    pub fn step(&mut self, world: &mut World) {
        if world.steps().is_multiple_of(SEND_STEPS) {
            self.halted(world.steps()).for_each(|moving| world.follow(&moving, 0.0));
        }
        world.step();
        if world.steps().is_multiple_of(SEND_STEPS) {
            self.gather_news(world);
            self.send(world);
        }
    }

    /// Takes what is to be sent, and to whom.
    pub fn take_packets(&mut self) -> impl Iterator<Item = (Peer, Packet)> {
        self.outgoing.drain(..)
    }

    /// The cars whose owners are silent at step `now`, as they last had them.
    fn halted(&self, now: u64) -> impl Iterator<Item = Moving> {
        let motions = self.seats.values().map(|seat| seat.motion);
        motions.filter(move |(.., heard)| now >= heard + SILENCE).map(|(it, ..)| it.halted())
    }

    fn tell_all(&mut self, news: News) {
        self.seats.values_mut().for_each(|seat| seat.news.push(news.clone()));
    }

    fn gather_changes(&mut self, world: &mut World) {
        for (body, change) in world.take_changes() {
            // The state of a body that has yet to be announced will include it.
            if self.known.contains_key(&body) {
                self.seats.values_mut().for_each(|seat| News::add(&mut seat.news, body, change));
            }
        }
    }

    fn gather_news(&mut self, world: &mut World) {
        self.gather_changes(world);
        let rules = world.rules();
        if rules != self.rules {
            self.rules = rules.clone();
            self.tell_all(News::Rules(rules));
            // Changes since the last news may have been made under either, so all starts afresh.
            world.bodies().for_each(|body| _ = self.known.remove(&body.id()));
        }
        self.known_props.update(world).into_iter().for_each(|news| self.tell_all(news));
        let gone = self.known.extract_if(.., |&id, _| world.body(id).is_err());
        gone.collect::<Vec<_>>().into_iter().for_each(|(id, _)| self.tell_all(News::Removed(id)));
        for body in world.bodies() {
            let old = self.known.insert(body.id(), body.design().clone());
            if !old.is_some_and(|old| Arc::ptr_eq(&old, body.design())) && !self.seats.is_empty() {
                self.tell_all(world.body_news(body));
            }
        }
    }

    fn send(&mut self, world: &World) {
        // A body at rest is sent once a second, in case the packet in which it stopped was lost.
        let turns = u64::from(STEPS_PER_SECOND) / SEND_STEPS;
        let has_turn =
            |id: BodyId| (world.steps() / SEND_STEPS + u64::from(id.0)).is_multiple_of(turns);
        let bodies = world.bodies().map(|it| (it.id(), it.motion, it.controls()));
        let props = world.props().filter(|it| !it.is_anchored && !it.is_broken());
        let all = bodies.chain(props.map(|it| (it.id, it.motion, Controls::default())));
        let sent = all.filter(|(id, motion, _)| motion.velocity.norm() > 0.01 || has_turn(*id));
        // A shove that a silent owner knows nothing of is not passed on.
        let halted: BTreeMap<_, _> = self.halted(world.steps()).map(|it| (it.body, it)).collect();
        let told = |(id, motion, controls)| {
            halted.get(&id).copied().unwrap_or_else(|| Moving::new(id, motion, controls))
        };
        let moving: Vec<_> = sent.map(told).collect();
        let packet = |moving: &[Moving]| {
            ToClient::Motion { steps: world.steps(), moving: moving.into() }.packet()
        };
        let motion: Vec<Packet> = moving.chunks(MOTIONS_IN_A_PACKET).map(packet).collect();
        for (&peer, seat) in &mut self.seats {
            let news =
                (!seat.news.is_empty()).then(|| ToClient::News(std::mem::take(&mut seat.news)));
            let packets = news.map(|news| news.packet()).into_iter().chain(motion.iter().cloned());
            self.outgoing.extend(packets.map(|packet| (peer, packet)));
        }
    }
}

impl Seat {
    /// Whether a change is plausible and within the client's rates, on which it then counts.
    fn admits(&mut self, change: &Change, world: &World) -> bool {
        let (net, time) = (&world.settings().net, world.time());
        if !world.body(self.car).is_ok_and(|car| car.is_plausible(change, net)) {
            return false;
        }
        // A part comes loose and comes off only once, so it needs no limit.
        if matches!(change, Change::Loosen(_) | Change::Tear(_)) {
            return true;
        }
        let scrape_rate = 1.0 / net.scrape_interval.max(STEP);
        let is_scrape = matches!(change, Change::Scrape(_));
        let is_admitted = self.reports.has_token(time, net.report_rate, SLACK * net.report_rate)
            && (!is_scrape || self.scrapes.has_token(time, scrape_rate, SLACK * scrape_rate));
        if is_admitted {
            self.reports.spend();
            is_scrape.then(|| self.scrapes.spend());
        }
        is_admitted
    }
}
