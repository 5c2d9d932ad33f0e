//! `crumple serve`: the authority of a shared world, with a console and no GPU.

use std::net::{SocketAddr, UdpSocket};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crumple_console::remote::Inbox;
use crumple_console::{Answer, Args, Command, Console, Host, Outcome, Priority, Reply};
use crumple_content::rig::DeformProfile;
use crumple_sim::{Design, STEP, Server, SimSettings, World};
use nalgebra::Point3;
use renet::{RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::{ANY_SERVER, DEFAULT_PORT, PROTOCOL, RELIABLE, UNRELIABLE, cars, key};
use crate::LoadedScene;
use crate::app::cli::{Options, Source};
use crate::app::commands::{self, WorldHost, number};
use crate::app::folders::Folders;
use crate::app::fx::Fx;
use crate::app::output::print_answer;
use crate::app::vehicles::VehicleSettings;
use crate::app::{catalog, config, launch, scenes, terminal};

/// After a longer stall it does not try to catch up.
const MAX_LAG: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Where to listen. Any address but loopback needs --key
    #[arg(long, value_name = "ADDRESS", default_value_t = format!("127.0.0.1:{DEFAULT_PORT}"))]
    bind: String,
    /// A file with the key that clients must have. It is made if it does not exist
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// A model or rig file that a player may ask to drive. Every player needs a copy
    #[arg(long = "car", value_name = "FILE")]
    cars: Vec<PathBuf>,
    /// The most clients at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1024))]
    max_clients: u16,
}

struct Authority {
    console: Console<Self>,
    world: World,
    server: Server,
    /// What a client may ask for, besides the built-in car.
    own_cars: Vec<Arc<Design>>,
    renet: RenetServer,
    transport: NetcodeServerTransport,
    address: SocketAddr,
    /// The newest tick's work.
    tick_ms: f32,
    quit: bool,
}

impl Host for Authority {
    fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    fn apply_settings(&mut self) {
        self.world.configure(SimSettings::read(&self.console.cvars));
        match default_profile(&self.console.cvars.read()) {
            Ok(profile) => self.world.set_default_profile(profile),
            Err(error) => log::error!("{error}"),
        }
    }

    fn has_quit(&self) -> bool {
        self.quit
    }
}

impl WorldHost for Authority {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }
}

fn default_profile(settings: &VehicleSettings) -> Result<DeformProfile, crumple_content::Error> {
    let path = Some(&settings.default_profile).filter(|it| !it.is_empty());
    Ok(path.map(|path| DeformProfile::open(path.as_ref())).transpose()?.unwrap_or_default())
}

pub fn run(arguments: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let (folders, json) = (Folders::find(), options.json);
    let mut authority = Authority::start(arguments, options, &folders)?;
    options.exec.iter().try_for_each(|line| authority.run_line(line, json))?;

    // The end of the input ends nothing, so that it can run as a service.
    let inbox = Inbox::<Authority>::default();
    let sender = inbox.sender();
    thread::spawn(move || {
        terminal::read_lines(&sender, &folders, |line| {
            let has_quit = sender.call(move |it| it.run_line(&line, json).map(|()| it.quit))??;
            Ok(if has_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    });
    let (mut last, mut due) = (Instant::now(), Instant::now());
    while !authority.quit {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let now = Instant::now();
        due = if now > due + MAX_LAG { now } else { due + Duration::from_secs_f32(STEP) };
        authority.tick(now - std::mem::replace(&mut last, now))?;
        authority.tick_ms = now.elapsed().as_secs_f32() * 1000.0;
        inbox.serve_pending(&mut authority);
        authority.resume_scripts().iter().for_each(Answer::log);
    }
    authority.transport.disconnect_all(&mut authority.renet);
    Ok(ExitCode::SUCCESS)
}

impl Authority {
    fn start(arguments: &Arguments, options: &Options, folders: &Folders) -> anyhow::Result<Self> {
        let address = super::resolve(&arguments.bind)?;
        let private_key = key::for_server(address, arguments.key.as_deref())?;
        let (source, cache) = (arguments.source.or_default(), folders.cache.as_deref());
        let mut loaded = LoadedScene::open(source, cache)?;
        let cars =
            catalog::painted_cars().map(|name| catalog::load(name.as_ref(), cache).map(Arc::new));
        let cars: Vec<Arc<Design>> = cars.collect::<anyhow::Result<_>>()?;

        let socket =
            UdpSocket::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            current_time: super::since_epoch(),
            max_clients: arguments.max_clients.into(),
            protocol_id: PROTOCOL,
            public_addresses: vec![ANY_SERVER],
            authentication: ServerAuthentication::Secure { private_key },
        };
        // Clients are told a file's name, but not where it is kept.
        let name = source.file_name().map_or(source, Path::new).to_string_lossy();
        let (mut world, target) = (World::new(), loaded.scene.camera_target);
        let mut authority = Self {
            console: Console::default(),
            server: Server::new(
                &mut world,
                &name,
                cars.clone(),
                Point3::new(target.x, 0.0, target.z),
            ),
            world,
            own_cars: cars::load(&arguments.cars, cache)?,
            renet: RenetServer::new(super::connection_config()),
            transport: NetcodeServerTransport::new(config, socket)?,
            address,
            tick_ms: 0.0,
            quit: false,
        };
        authority.load_settings(&loaded, options, folders)?;
        let assets = Fx::new(options.project.clone(), folders.checkout.clone()).assets;
        loaded.populate(&mut authority.world, &assets, cache).map_err(anyhow::Error::from_boxed)?;
        let count = authority.console.cvars.read::<VehicleSettings>().pile_up;
        authority.world.pile_up(&cars, count as usize, 1)?;
        log::info!("serving {name} on {address}");
        Ok(authority)
    }

    fn load_settings(
        &mut self,
        loaded: &LoadedScene,
        options: &Options,
        folders: &Folders,
    ) -> anyhow::Result<()> {
        // Every cvar is declared, so that one project's files suit both ends.
        self.console.cvars = launch::console().cvars;
        self.console.add_commands(commands::for_any_world());
        self.console.add_commands([
            Command::new("stats", "", "Shows the address, the clients and the hashes.", stats),
            Command::new("quit", "", "Ends the server.", |authority: &mut Self, _| {
                authority.quit = true;
                Ok(Reply::default())
            }),
        ]);
        // A player's saved choices and key binds are not the server's.
        let files = crumple_console::ConfigFiles { user: None, ..config::files(options, folders) };
        self.load_config(files, None)?;
        let cvars = &mut self.console.cvars;
        cvars
            .replace_layer(Priority::Scene, &scenes::assignments(&loaded.scene))
            .pop()
            .map_or(Ok(()), Err)?;
        for set in &options.set {
            cvars.set(&set.name, &set.text, Priority::Commandline).context("--set")?;
        }
        default_profile(&cvars.read())?;
        self.apply_settings();
        Ok(())
    }

    fn run_line(&mut self, line: &str, json: bool) -> std::io::Result<()> {
        self.execute(line).iter().try_for_each(|answer| print_answer(answer, json))
    }

    fn tick(&mut self, elapsed: Duration) -> anyhow::Result<()> {
        self.renet.update(elapsed);
        self.transport.update(elapsed, &mut self.renet)?;
        while let Some(event) = self.renet.get_event() {
            self.greet(event);
        }
        for peer in self.renet.clients_id() {
            if let Err(why) = self.listen_to(peer) {
                log::warn!("client {peer:016x} is dropped: {why}");
                self.renet.disconnect(peer);
            }
        }
        self.server.step(&mut self.world);
        for (peer, packet) in self.server.take_packets() {
            self.renet.send_message(peer, super::channel(&packet), packet.bytes);
        }
        self.transport.send_packets(&mut self.renet);
        Ok(())
    }

    fn greet(&mut self, event: ServerEvent) {
        match event {
            ServerEvent::ClientConnected { client_id: peer } => {
                let wish = self.transport.user_data(peer);
                let car = match self.own_cars.iter().find(|car| Some(cars::wish(car)) == wish) {
                    Some(design) => self.server.connect_in(design.clone(), peer, &mut self.world),
                    None => self.server.connect(peer, &mut self.world),
                };
                match car {
                    Ok(car) => log::info!("client {peer:016x} drives body {}", car.0),
                    Err(error) => log::warn!("client {peer:016x} gets no car: {error}"),
                }
            }
            ServerEvent::ClientDisconnected { client_id: peer, .. } => {
                self.server.disconnect(peer, &mut self.world);
                log::info!("client {peer:016x} has left");
            }
        }
    }

    fn listen_to(&mut self, peer: u64) -> Result<(), &'static str> {
        self.server.set_round_trip(peer, self.renet.rtt(peer) as f32);
        for channel in [RELIABLE, UNRELIABLE] {
            while let Some(message) = self.renet.receive_message(peer, channel) {
                self.server.receive(peer, &message, &mut self.world)?;
            }
        }
        Ok(())
    }
}

fn stats(authority: &mut Authority, _: &Args) -> Outcome {
    let Authority { world, address, tick_ms, .. } = authority;
    let cars: Vec<u32> = authority.server.clients().map(|(_, car)| car.0).collect();
    let [state, damage] =
        [world.state_hash(), world.damage_hash()].map(|hash| format!("{hash:016x}"));
    let text =
        format!("{address}: {} clients, {tick_ms:.2} ms a tick; damage {damage}", cars.len());
    let reply = Reply::new(text).with("address", address.to_string()).with("clients", cars);
    Ok(reply.with("sim_ms", number(*tick_ms)).with("state_hash", state).with("damage_hash", damage))
}
