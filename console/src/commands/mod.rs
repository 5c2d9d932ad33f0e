//! The commands that every console has.

pub(crate) mod cvars;
mod help;
mod profile;
mod scripting;

use crate::script::Action;
use crate::{Command, Host};

pub(crate) fn built_in<H: Host>() -> impl Iterator<Item = Command<H>> {
    let groups = [cvars::commands(), help::commands(), profile::commands(), scripting::commands()];
    groups.into_iter().flatten()
}

impl<H> Command<H> {
    /// Marks a command as one that runs again when `autoexec.cfg` is reloaded.
    fn repeatable(self) -> Self {
        match self.action {
            Action::Once(run) => Self { action: Action::Repeatable(run), ..self },
            _ => self,
        }
    }
}
