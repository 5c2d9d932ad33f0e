//! The secret that a server and its clients share: a file of 64 hexadecimal digits.

use std::net::SocketAddr;
use std::path::Path;

use anyhow::{Context, ensure};
use crumple_console::{TextFile, write_privately};
use renet_netcode::{NETCODE_KEY_BYTES, generate_random_bytes};

pub type Key = [u8; NETCODE_KEY_BYTES];

/// With no file, the key that everybody knows.
pub fn read(path: Option<&Path>) -> anyhow::Result<Key> {
    let Some(path) = path else { return Ok(Key::default()) };
    let key = parse(TextFile::read(path)?.text()).filter(|key| *key != Key::default());
    key.with_context(|| format!("{} does not hold a key of 64 hexadecimal digits", path.display()))
}

/// The key of a server at `address`. A file that does not exist is made.
pub fn for_server(address: SocketAddr, path: Option<&Path>) -> anyhow::Result<Key> {
    ensure!(
        path.is_some() || address.ip().is_loopback(),
        "other machines can reach {address}, so it needs --key FILE; a file that does not exist is made"
    );
    if let Some(path) = path.filter(|path| !path.exists()) {
        let digits = generate_random_bytes::<NETCODE_KEY_BYTES>().map(|byte| format!("{byte:02x}"));
        write_privately(path, digits.concat() + "\n")?;
        log::info!("wrote a new key to {}; give each player a copy", path.display());
    }
    read(path)
}

fn parse(text: &str) -> Option<Key> {
    let digits =
        text.chars().filter(|it| !it.is_whitespace()).map(|it| Some(it.to_digit(16)? as u8));
    let digits: [u8; 2 * NETCODE_KEY_BYTES] =
        digits.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(std::array::from_fn(|byte| digits[2 * byte] << 4 | digits[2 * byte + 1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_a_key() {
        let is_allowed = |address: &str| for_server(address.parse().unwrap(), None).is_ok();
        assert!(is_allowed("127.0.0.1:1") && is_allowed("[::1]:1"));
        assert!(!is_allowed("0.0.0.0:1") && !is_allowed("[::]:1") && !is_allowed("192.0.2.1:1"));
    }

    #[test]
    fn case_and_spacing_do_not_matter_but_length_does() {
        assert_eq!(parse(&"aB ".repeat(32)), Some([0xab; 32]));
        assert_eq!(parse(&"ab".repeat(31)), None);
        assert_eq!(parse(&"ag".repeat(32)), None);
    }
}
