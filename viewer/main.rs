//! The `crumple` program.

fn main() -> std::process::ExitCode {
    crumple::app::main()
}
