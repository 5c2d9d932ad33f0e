//! The command language: its syntax, its interpreter, and what commands take and give.

mod command;
mod interpreter;
mod macros;
mod reply;
mod syntax;

pub(crate) use command::Action;
pub use command::{Args, Command, Outcome};
pub(crate) use interpreter::{Script, run_line};
pub(crate) use macros::Macros;
pub use reply::{Answer, Reply};
pub(crate) use syntax::{Statement, split};
pub use syntax::{lone_command, quote};
