//! A server and its clients as real processes, over UDP on loopback.

use std::net::UdpSocket;
use std::time::{Duration, SystemTime};

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use renet_netcode::{ClientAuthentication, ConnectToken, NetcodeClientTransport};
use serde_json::{Value, json};

use crate::support::{Display, Sandbox, Session, TINY, wait_for};

/// A server on a free port, with no Vulkan driver to be had, and its address.
fn serve<'a>(sandbox: &'a Sandbox, arguments: &[&str]) -> (Session<'a>, String) {
    let mut command = sandbox.command(&["serve", "--bind=127.0.0.1:0", "--json"]);
    command.args(arguments).env("VK_ICD_FILENAMES", sandbox.path("none.json"));
    let mut server = Session::start(sandbox, command);
    let address = server.ok("stats")["address"].as_str().unwrap().to_owned();
    (server, address)
}

fn join<'a>(sandbox: &'a Sandbox, address: &str) -> (Session<'a>, Value) {
    let mut client = sandbox.headless(&[&TINY[1..], &["--join", address]].concat());
    let car = client.ok("net")["body"].take();
    (client, car)
}

#[track_caller]
fn wait_for_agreement(server: &mut Session, clients: &mut [&mut Session]) {
    wait_for("the hashes to agree", || {
        let truth = server.ok("stats")["damage_hash"].take();
        let agrees = |it: &mut &mut Session| {
            it.ok("net")["open"] == 0 && it.ok("stats")["damage_hash"] == truth
        };
        clients.iter_mut().all(agrees).then_some(())
    });
}

#[test]
fn clients_crash_come_late_and_vanish_and_all_agree() {
    let homes = [(); 4].map(|()| Sandbox::new());
    let (mut server, address) = serve(&homes[0], &["empty", "--set=Crushform.Parts.LieTime=7"]);
    let ((mut first, car), (mut second, target)) =
        (join(&homes[1], &address), join(&homes[2], &address));
    assert_eq!(first.ok("Crushform.Parts.LieTime 1")["ok"], true);
    assert_eq!(first.ok("Crushform.Parts.LieTime")["value"], 7.0, "the server owns it");
    wait_for_agreement(&mut server, &mut [&mut first, &mut second]);
    assert!(first.error(&format!("hit {target} 3 0.5 0 -1 0 0 9")).contains("another machine"));
    assert!(first.error("spawn car").contains("only the server"));

    let place =
        |it: &mut Session, body: &Value| it.ok(&format!("inspect {body}"))["position"].take();
    let [from, to] = [&car, &target].map(|body| place(&mut first, body));
    let way = [0, 2].map(|axis| 4.0 * (to[axis].as_f64().unwrap() - from[axis].as_f64().unwrap()));
    first.run(&[&format!("launch {car} {} 0 {}", way[0], way[1]), "step 45"]);
    second.run(&[&format!("hit {target} 0 0.5 9 0 0 -1 25"), &format!("dirt {target} mud 0.5")]);
    second.ok(&format!("hit {target} 0 0.5 -9 0 0 1 300"));
    let (mut late, _) = join(&homes[3], &address);
    wait_for_agreement(&mut server, &mut [&mut first, &mut second, &mut late]);
    assert!(second.ok("net")["rejected"].as_u64() > Some(0), "nothing hits at 300 m/s");
    assert!(late.ok(&format!("inspect {car}"))["max_dent"].as_f64() > Some(0.03));
    assert!(late.ok(&format!("inspect {target}"))["dirt"]["mud"].as_f64() > Some(0.45));

    drop(second);
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    (0..200_u8).for_each(|byte| _ = stranger.send_to(&vec![byte; 7 * usize::from(byte)], &address));
    server.ok(&format!("repair {car}"));
    wait_for_agreement(&mut server, &mut [&mut first, &mut late]);
    assert_eq!(late.ok(&format!("inspect {car}"))["max_dent"], 0.0);
    first.finish();
    late.finish();
    server.ok("quit");
    server.finish();
}

#[test]
fn a_server_with_a_key_admits_only_those_who_have_it() {
    let homes = [(); 2].map(|()| Sandbox::new());
    homes[0].write("yard.toml", "[ground]\n[[vehicle]]\nfile = 'car'");
    let (mut server, address) = serve(&homes[0], &["yard.toml", "--key=server.key"]);
    let key = homes[0].read("server.key");
    homes[1].write("copy.key", format!("\u{feff}{}", key.to_uppercase().replace('\n', "\r\n")));
    homes[1].write("short.key", &key[..40]);

    let mut client = homes[1].headless(&TINY);
    assert!(client.error(&format!("join {address}")).contains("this key"));
    assert!(client.error(&format!("join {address} short.key")).contains("64 hex"));
    assert!(client.error(&format!("join {address} copy.key")).contains("your own copy"));
    homes[1].write("yard.toml", homes[0].read("yard.toml"));
    client.run(&["open yard.toml", &format!("join {address} copy.key")]);
    wait_for_agreement(&mut server, &mut [&mut client]);
    client.run(&["leave", "spawn car 9 0 0"]);
    client.finish();
    server.ok("quit");
    server.finish();
}

/// Connects as the program does, and sends bursts of one message until the server hangs up.
fn flood(address: &str, channel: u8, message: &[u8]) {
    let (now, protocol) =
        (SystemTime::UNIX_EPOCH.elapsed().unwrap(), u64::from_le_bytes(*b"Crumple1"));
    // The name that servers go by in a token. The datagrams go to `address` alone.
    let name = vec!["0.0.0.0:0".parse().unwrap()];
    let mut connect_token =
        ConnectToken::generate(now, protocol, 600, now.as_nanos() as u64, -1, name, None, &[0; 32])
            .unwrap();
    connect_token.server_addresses[0] = Some(address.parse().unwrap());
    let (pass, socket) =
        (ClientAuthentication::Secure { connect_token }, UdpSocket::bind("127.0.0.1:0").unwrap());
    let mut transport = NetcodeClientTransport::new(now, pass, socket).unwrap();

    let reliable = SendType::ReliableOrdered { resend_time: Duration::from_millis(200) };
    let config = |(channel_id, send_type)| ChannelConfig {
        channel_id,
        max_memory_usage_bytes: 1 << 24,
        send_type,
    };
    let channels = Vec::from([(0, reliable), (1, SendType::Unreliable)].map(config));
    let mut client = RenetClient::new(ConnectionConfig {
        server_channels_config: channels.clone(),
        client_channels_config: channels,
        ..ConnectionConfig::default()
    });
    let mut has_sent = false;
    wait_for("the server to drop a flooder", || {
        client.update(Duration::from_millis(20));
        transport.update(Duration::from_millis(20), &mut client).err().map(drop).or_else(|| {
            if client.is_connected() {
                (0..1000).for_each(|_| client.send_message(channel, message.to_vec()));
                has_sent |= transport.send_packets(&mut client).is_ok();
            }
            None
        })
    });
    assert!(has_sent);
}

#[test]
fn flooding_and_malformed_clients_are_dropped_and_the_others_drive_on() {
    let homes = [(); 2].map(|()| Sandbox::new());
    let (mut server, address) = serve(&homes[0], &["empty"]);
    let (mut honest, car) = join(&homes[1], &address);
    // An empty batch of reports is well formed, however often it is sent.
    let floods = [(1, &[0, 0, 1, 0][..], "sends too much"), (0, &[0xff; 40], "malformed")];
    for (channel, message, why) in floods {
        std::thread::scope(|scope| {
            scope.spawn(|| flood(&address, channel, message));
            honest.run(&[&format!("hit {car} 0 0.5 9 0 0 -1 6"), "step 20"]);
        });
        assert!(server.log().contains(why), "{}", server.log());
    }
    wait_for_agreement(&mut server, &mut [&mut honest]);
    assert_eq!(server.ok("stats")["clients"], json!([car]));
    let reports = honest.ok("net");
    assert!(reports["confirmed"].as_u64() >= Some(2) && reports["rejected"] == 0, "{reports}");
    honest.finish();
    server.ok("quit");
    server.finish();
}

#[test]
fn a_window_joins_in_a_car_of_its_own_and_drives_it_by_keys() {
    let homes = [(); 2].map(|()| Sandbox::new());
    for home in &homes {
        home.write("cars/light.toml", "model = 'car'\n[handling]\nmass = 900");
    }
    let (mut server, address) = serve(&homes[0], &["empty", "--car=cars/light.toml"]);
    let joining = ["--join", &address, "--car=cars/light.toml"];
    let window = Display::open(&homes[1], "us", &[&TINY[2..], &joining].concat());
    wait_for("the car", || homes[1].read("stderr.log").contains("driving body 1").then_some(()));
    window.xdotool(&["keydown", "w"]);
    let start = server.ok("inspect 1")["position"][2].as_f64().unwrap();
    wait_for("it to drive", || {
        server.ok("inspect 1")["position"][2].as_f64().filter(|z| *z > start + 0.5)
    });
    window.xdotool(&["keyup", "w"]);
    assert!(!homes[1].read("stderr.log").contains("built-in"));
    window.toggle_console();
    window.enter("quit");
    window.finish();
    server.ok("quit");
    server.finish();
}
