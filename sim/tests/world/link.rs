//! A server and its clients on a made-up network, with renet for reliability.

use std::time::Duration;

use crumple_sim::{Body, BodyId, Client, Designs, Packet, Ray, STEP, Server, SimSettings, World};
use nalgebra::Point3;
use renet::{ConnectionConfig, DefaultChannel, RenetClient, RenetServer};

use crate::support::car;

/// What happens to datagrams.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    /// One way, in steps: the least, and the most that is added at random.
    pub delay: [u64; 2],
    /// Out of a hundred.
    pub lost: u64,
    pub repeated: u64,
}

impl Weather {
    /// 150 ms each way, with jitter that reorders.
    pub const FOUL: Self = Self { delay: [9, 4], lost: 10, repeated: 5 };
}

pub struct Guest {
    pub client: Client,
    pub world: World,
    /// Whether it neither sends nor hears anything.
    pub is_cut_off: bool,
    renet: RenetClient,
}

impl Guest {
    pub fn car(&self) -> &Body {
        self.world.body(self.client.car().unwrap()).unwrap()
    }

    /// Hits its own car from a direction in the plane. With both doors off, it may miss.
    pub fn hit(&mut self, angle: f32, speed: f32) -> f32 {
        let direction = nalgebra::Vector3::new(angle.sin(), 0.0, angle.cos());
        let ray = Ray { origin: Point3::new(0.0, 0.55, 0.0) - direction * 8.0, direction };
        self.world.hit(self.car().id(), ray, speed).map_or(0.0, |dent| dent.depth)
    }
}

pub struct Session {
    pub server: Server,
    pub world: World,
    pub guests: Vec<Guest>,
    /// The bytes of each reliable message that the server has had.
    pub reports: Vec<Vec<u8>>,
    pub weather: Weather,
    /// What the clients have.
    pub designs: Designs,
    renet: RenetServer,
    /// Each datagram's time of arrival, its client, and whether it is bound for the server.
    in_flight: Vec<(u64, usize, bool, Vec<u8>)>,
    random: u64,
    steps: u64,
}

fn channel(packet: &Packet) -> DefaultChannel {
    if packet.is_reliable { DefaultChannel::ReliableOrdered } else { DefaultChannel::Unreliable }
}

impl Session {
    pub fn new(clients: usize, weather: Weather, change: impl FnOnce(&mut SimSettings)) -> Self {
        let (mut world, mut settings) = (World::new(), SimSettings::default());
        change(&mut settings);
        world.configure(settings);
        let server = Server::new(&mut world, "yard", vec![car()], Point3::origin());
        let (renet, (guests, reports, in_flight)) =
            (RenetServer::new(ConnectionConfig::default()), Default::default());
        let mut session = Self {
            server,
            world,
            guests,
            reports,
            weather,
            designs: [car()].into(),
            renet,
            in_flight,
            random: 1,
            steps: 0,
        };
        (0..clients).for_each(|_| session.join());
        session.run(if weather.lost > 0 { 2.0 } else { 0.2 });
        session
    }

    pub fn join(&mut self) {
        let peer = self.guests.len() as u64;
        let mut renet = RenetClient::new(ConnectionConfig::default());
        renet.set_connected();
        self.renet.add_connection(peer);
        self.server.connect(peer, &mut self.world).unwrap();
        self.guests.push(Guest {
            client: Client::default(),
            world: World::new(),
            is_cut_off: false,
            renet,
        });
    }

    pub fn car_of(&self, guest: usize) -> BodyId {
        self.guests[guest].car().id()
    }

    /// A seeded number below `limit`.
    pub fn roll(&mut self, limit: u64) -> u64 {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) % limit
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP).round() as u32 {
            self.steps += 1;
            self.deliver();
            self.step_server();
            (0..self.guests.len()).for_each(|guest| self.step_guest(guest));
        }
    }

    fn post(&mut self, guest: usize, is_for_server: bool, datagrams: Vec<Vec<u8>>) {
        let Weather { delay: [least, jitter], lost, repeated } = self.weather;
        for datagram in datagrams {
            let copies =
                usize::from(self.roll(100) >= lost) + usize::from(self.roll(100) < repeated);
            for _ in 0..if self.guests[guest].is_cut_off { 0 } else { copies } {
                let arrival = self.steps + least + self.roll(jitter + 1);
                self.in_flight.push((arrival, guest, is_for_server, datagram.clone()));
            }
        }
    }

    fn deliver(&mut self) {
        for (_, guest, is_for_server, datagram) in
            self.in_flight.extract_if(.., |it| it.0 <= self.steps)
        {
            match is_for_server {
                true => self.renet.process_packet_from(&datagram, guest as u64).unwrap(),
                false => self.guests[guest].renet.process_packet(&datagram),
            }
        }
    }

    fn step_server(&mut self) {
        self.renet.update(Duration::from_secs_f32(STEP));
        for peer in self.server.clients().map(|(peer, _)| peer).collect::<Vec<_>>() {
            self.server.set_round_trip(peer, self.renet.rtt(peer) as f32);
            while let Some(bytes) =
                self.renet.receive_message(peer, DefaultChannel::ReliableOrdered)
            {
                self.server.receive(peer, &bytes, &mut self.world).unwrap();
                self.reports.push(bytes.into());
            }
            while let Some(bytes) = self.renet.receive_message(peer, DefaultChannel::Unreliable) {
                self.server.receive(peer, &bytes, &mut self.world).unwrap();
            }
        }
        self.server.step(&mut self.world);
        for (peer, packet) in self.server.take_packets() {
            self.renet.send_message(peer, channel(&packet), packet.bytes);
        }
        for guest in 0..self.guests.len() {
            let datagrams = self.renet.get_packets_to_send(guest as u64).unwrap();
            self.post(guest, false, datagrams);
        }
    }

    fn step_guest(&mut self, guest: usize) {
        let Guest { client, world, renet, .. } = &mut self.guests[guest];
        renet.update(Duration::from_secs_f32(STEP));
        for channel in [DefaultChannel::ReliableOrdered, DefaultChannel::Unreliable].map(u8::from) {
            while let Some(bytes) = renet.receive_message(channel) {
                client.receive(&bytes).unwrap();
            }
        }
        client.set_round_trip(renet.rtt() as f32);
        client.sync(world, &self.designs).unwrap();
        client.step(world);
        client.take_packets().for_each(|packet| renet.send_message(channel(&packet), packet.bytes));
        let datagrams = renet.get_packets_to_send();
        self.post(guest, true, datagrams);
    }

    #[track_caller]
    pub fn assert_agreed(&self) {
        for (peer, _) in self.server.clients() {
            let Guest { client, world, .. } = &self.guests[peer as usize];
            assert_eq!(client.stats().open, 0, "client {peer}");
            assert_eq!(world.damage_hash(), self.world.damage_hash(), "client {peer}");
        }
    }
}
