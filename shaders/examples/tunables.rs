//! Lists the constants that the shaders offer as cvars, with a project's own if one is named.
//!
//! `cargo run -p crumple-shaders --example tunables [DIR/shaders]`

use std::io::Write;

use crumple_shaders::{Library, Tunable};

fn main() -> std::io::Result<()> {
    let library = Library::new(std::env::args_os().skip(1).map(Into::into).collect(), None);
    for Tunable { cvar, default, help, .. } in library.tunables() {
        writeln!(std::io::stdout(), "{cvar} = {default:?}: {help}")?;
    }
    Ok(())
}
