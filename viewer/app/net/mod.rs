//! Multiplayer over UDP: renet carries the simulation's packets, and netcode encrypts them.

mod cars;
mod join;
mod key;
pub mod serve;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::{Duration, SystemTime};

use anyhow::Context;
use crumple_sim::Packet;
use renet::{ChannelConfig, ConnectionConfig, SendType};

pub use self::join::{Guest, JoinOptions, commands};

const DEFAULT_PORT: u16 = 47800;
/// Tells Crumple's datagrams from any other program's.
const PROTOCOL: u64 = u64::from_le_bytes(*b"Crumple1");
/// A server admits only tokens that name it. It cannot know the address that a client sees, so
/// both use this for its name. Nothing is ever sent there.
const ANY_SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

const RELIABLE: u8 = 0;
const UNRELIABLE: u8 = 1;

fn channel(packet: &Packet) -> u8 {
    if packet.is_reliable { RELIABLE } else { UNRELIABLE }
}

fn connection_config() -> ConnectionConfig {
    let channels = |max_memory_usage_bytes| {
        let reliable = SendType::ReliableOrdered { resend_time: Duration::from_millis(200) };
        let config = |(channel_id, send_type)| ChannelConfig {
            channel_id,
            max_memory_usage_bytes,
            send_type,
        };
        [(RELIABLE, reliable), (UNRELIABLE, SendType::Unreliable)].map(config).into()
    };
    ConnectionConfig {
        // Room for the state of the largest pile-up, which a late joiner gets all at once.
        server_channels_config: channels(48 << 20),
        client_channels_config: channels(1 << 20),
        ..ConnectionConfig::default()
    }
}

/// `HOST` or `HOST:PORT`. Of a name's addresses, IPv4 comes first.
fn resolve(text: &str) -> anyhow::Result<SocketAddr> {
    let text = text.trim();
    let addresses = text.to_socket_addrs().or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    let address = addresses.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    address.with_context(|| format!("`{text}` is not an address such as 127.0.0.1:{DEFAULT_PORT}"))
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
