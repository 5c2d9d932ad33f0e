//! Driving in a server's world.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use crumple_console::{Args, Command, Outcome, Reply};
use crumple_sim::{BodyId, Client, Design, DesignNames, Designs, World};
use renet::RenetClient;
use renet_netcode::{
    ClientAuthentication, ConnectToken, NetcodeClientTransport, generate_random_bytes,
};

use super::cars::{self, Wish};
use super::key::{self, Key};
use super::{ANY_SERVER, PROTOCOL, RELIABLE, UNRELIABLE};
use crate::LoadedScene;
use crate::app::mode::Mode;
use crate::app::{App, catalog};

/// How often the socket is served.
const POLL: Duration = Duration::from_millis(4);
/// Either end gives the other up after this much silence.
const TIMEOUT_SECONDS: i32 = 10;
/// A token outlasts this much disagreement between two machines' clocks.
const TOKEN_SECONDS: u64 = 24 * 3600;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct JoinOptions {
    /// Drive a car in the world of a `crumple serve`
    #[arg(long, value_name = "ADDRESS")]
    pub join: Option<String>,
    /// That server's key file
    #[arg(long, value_name = "FILE", requires = "join")]
    pub key: Option<PathBuf>,
    /// A copy of one of that server's --car files. The first is the one to drive
    #[arg(long = "car", value_name = "FILE", requires = "join")]
    pub cars: Vec<PathBuf>,
}

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "join",
            "ADDRESS [KEYFILE]",
            "Drives a car in the world of a `crumple serve`.",
            |app, args| {
                let car = app.join(args.text(0)?, args.get(1).map(Path::new), &[])?;
                Ok(Reply::new(format!("driving body {}", car.0)).with("body", car.0))
            },
        ),
        Command::new("leave", "", "Leaves the server. The world goes on alone.", |app, _| {
            guest(app)?;
            app.go_live()?;
            Ok(Reply::default())
        }),
        Command::new(
            "net",
            "",
            "Shows the own car, the delay, and what became of its reports.",
            status,
        ),
    ]
}

fn guest(app: &App) -> Result<&Guest, &'static str> {
    match &app.mode {
        Mode::Joined(guest) => Ok(guest),
        _ => Err("no server has been joined; try `join ADDRESS`"),
    }
}

fn status(app: &mut App, _: &Args) -> Outcome {
    let line = guest(app)?.lock();
    let (car, stats) = (line.client.car().map(|id| id.0), line.client.stats());
    let delay = (line.renet.rtt() * 1e4).round() / 10.0;
    let text = format!(
        "body {}, {delay} ms there and back; reports: {} open, {} confirmed, {} rejected, {} expired",
        car.unwrap_or(0),
        stats.open,
        stats.confirmed,
        stats.rejected,
        stats.expired,
    );
    let reply =
        Reply::new(text).with("body", car).with("round_trip_ms", delay).with("open", stats.open);
    Ok(reply
        .with("confirmed", stats.confirmed)
        .with("rejected", stats.rejected)
        .with("expired", stats.expired))
}

/// A connection. A thread serves it, so that it outlasts a long load or an idle console.
#[derive(Clone)]
pub struct Guest(Arc<Mutex<Line>>);

struct Line {
    client: Client,
    renet: RenetClient,
    transport: NetcodeClientTransport,
    /// Why it has ended, if it has.
    end: Option<String>,
}

impl Line {
    fn exchange(&mut self, elapsed: Duration) -> anyhow::Result<()> {
        self.renet.update(elapsed);
        self.transport.update(elapsed, &mut self.renet)?;
        for channel in [RELIABLE, UNRELIABLE] {
            while let Some(message) = self.renet.receive_message(channel) {
                self.client.receive(&message)?;
            }
        }
        self.client.set_round_trip(self.renet.rtt() as f32);
        for packet in self.client.take_packets() {
            self.renet.send_message(super::channel(&packet), packet.bytes);
        }
        if self.renet.is_connected() {
            self.transport.send_packets(&mut self.renet)?;
        }
        Ok(())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}

impl Guest {
    fn connect(server: SocketAddr, key: &Key, wish: Option<Wish>) -> anyhow::Result<Self> {
        let own: IpAddr = match server.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (now, id) = (super::since_epoch(), u64::from_le_bytes(generate_random_bytes()));
        let mut connect_token = ConnectToken::generate(
            now,
            PROTOCOL,
            TOKEN_SECONDS,
            id,
            TIMEOUT_SECONDS,
            vec![ANY_SERVER],
            wish.as_ref(),
            key,
        )?;
        connect_token.server_addresses[0] = Some(server);
        let authentication = ClientAuthentication::Secure { connect_token };
        let transport =
            NetcodeClientTransport::new(now, authentication, UdpSocket::bind((own, 0))?)?;
        let renet = RenetClient::new(super::connection_config());
        let guest = Self(Arc::new(Mutex::new(Line {
            client: Client::default(),
            renet,
            transport,
            end: None,
        })));

        let (line, mut last) = (Arc::downgrade(&guest.0), Instant::now());
        thread::spawn(move || {
            while line.upgrade().is_some_and(|line| Self(line).serve(&mut last)) {
                thread::sleep(POLL);
            }
        });
        Ok(guest)
    }

    /// Returns whether the connection lives.
    fn serve(&self, last: &mut Instant) -> bool {
        let (mut line, now) = (self.lock(), Instant::now());
        if line.end.is_none() {
            line.end =
                line.exchange(now - std::mem::replace(last, now)).err().map(|it| it.to_string());
        }
        line.end.is_none()
    }

    fn lock(&self) -> MutexGuard<'_, Line> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for_scene(&self) -> anyhow::Result<String> {
        loop {
            thread::sleep(POLL);
            let line = self.lock();
            match (line.client.scene(), &line.end) {
                (Some(scene), _) => return Ok(scene.to_owned()),
                (None, Some(end)) => {
                    bail!("{end}; is a server there, with room, and with this key?")
                }
                (None, None) => {}
            }
        }
    }

    pub fn step(&self, world: &mut World) {
        self.lock().client.step(world);
    }

    /// Brings the program's world up to date with the server's.
    pub fn sync(&self, app: &mut App) -> anyhow::Result<()> {
        loop {
            let mut line = self.lock();
            if let Some(end) = &line.end {
                bail!("the server is lost, so the world goes on alone: {end}");
            }
            let mut missing = line.client.wanted_designs();
            missing.retain(|name| app.stage.kept_designs.bodies.iter().all(|it| it.name() != name));
            if missing.is_empty() {
                return Ok(line.client.sync(&mut app.stage.world, &app.stage.kept_designs)?);
            }
            drop(line);
            // A server must not make this machine read its files.
            if let Some(name) = missing.iter().find(|it| !catalog::is_built_in(it)) {
                bail!("a player drives {name:.80?}; join with --car and your own copy of that");
            }
            let names = DesignNames { bodies: missing, ..DesignNames::default() };
            let designs = app.find_designs(&names, &app.stage.cast(), Path::new(""))?;
            app.stage_designs(&designs)?;
            app.stage.kept_designs.bodies.extend(designs.bodies);
        }
    }

    pub fn leave(self, world: &mut World) {
        let mut line = self.lock();
        line.transport.disconnect();
        line.end = Some("it was left".into());
        std::mem::take(&mut line.client).leave(world);
    }
}

impl App {
    /// Does what `--join` asks, if it was given.
    pub(in crate::app) fn join_at_start(&mut self, options: &JoinOptions) -> anyhow::Result<()> {
        if let Some(address) = &options.join {
            log::info!(
                "driving body {}",
                self.join(address, options.key.as_deref(), &options.cars)?.0
            );
        }
        Ok(())
    }

    fn join(
        &mut self,
        address: &str,
        key: Option<&Path>,
        cars: &[PathBuf],
    ) -> anyhow::Result<BodyId> {
        let (server, key) = (super::resolve(address)?, key::read(key)?);
        let cars = cars::load(cars, self.folders.cache.as_deref())?;
        self.enter_server(server, &key, cars).with_context(|| format!("cannot join {server}"))
    }

    fn enter_server(
        &mut self,
        server: SocketAddr,
        key: &Key,
        cars: Vec<Arc<Design>>,
    ) -> anyhow::Result<BodyId> {
        let guest = Guest::connect(server, key, cars.first().map(|car| cars::wish(car)))?;
        let mut scene = PathBuf::from(guest.wait_for_scene()?);
        if !catalog::is_built_in_scene(&scene) {
            let has_it = self.source.file_name() == Some(scene.as_os_str());
            ensure!(has_it, "it serves the scene {scene:?}; open your own copy of that first");
            scene.clone_from(&self.source);
        }
        // Afresh, so that the designs of all its props are there.
        self.open(&scene, LoadedScene::open(&scene, self.folders.cache.as_deref())?)?;
        self.stage_designs(&Designs { bodies: cars.clone(), props: Vec::new() })?;
        let (wanted, props) = (cars.first().cloned(), self.stage.prop_designs().cloned().collect());
        self.stage.kept_designs = Designs { bodies: cars, props };
        self.stage.forget_effects();
        self.mode = Mode::Joined(guest.clone());
        let car = self.wait_for_car(&guest).inspect_err(|_| self.go_live_or_log())?;
        let given = self.stage.world.body(car)?.design().name();
        if let Some(wanted) = wanted.filter(|wanted| wanted.name() != given) {
            log::warn!(
                "the server was not given --car {}, so you drive the built-in one",
                wanted.name()
            );
        }
        self.adopt_rules();
        self.take_wheel(Some(car))?;
        Ok(car)
    }

    fn wait_for_car(&mut self, guest: &Guest) -> anyhow::Result<BodyId> {
        loop {
            guest.sync(self)?;
            if let Some(car) = guest.lock().client.car() {
                return Ok(car);
            }
            thread::sleep(POLL);
        }
    }
}
