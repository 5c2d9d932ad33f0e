//! Crumple.
fn main() {}
