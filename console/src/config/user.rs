//! Runs the user's own files, whose writes make up the User layer.

use std::mem::take;

use super::{Config, Occasion, Part};
use crate::cvar::key;
use crate::script::Script;
use crate::{Answer, Assignment, Error, Host, Priority};

impl Config {
    /// Notes saved values that are dropped, for the next `saveconfig` to erase.
    pub(crate) fn forget(&mut self, dropped: &[Assignment]) {
        self.forgotten.extend(dropped.iter().map(|assignment| key(&assignment.name)));
    }
}

/// Rebuilds the User layer and the saved binds and aliases.
pub(super) fn load<H: Host>(host: &mut H, occasion: Occasion) -> Vec<Error> {
    let console = host.console();
    let values = console.cvars.layer(Priority::User);
    let (aliases, binds) = (take(&mut console.aliases.saved), take(&mut console.binds.saved));
    console.cvars.replace_layer(Priority::User, &[]);
    console.waiting.retain(|script| script.priority != Priority::User);

    let mut errors = Vec::new();
    for path in console.config.files.paths(Part::User).iter().filter(|path| path.exists()) {
        match Script::user_file(path, occasion == Occasion::Reload).run(host) {
            Answer(Err(lines)) => errors.extend(lines.lines().map(Error::new)),
            answer => answer.log(),
        }
    }

    let console = host.console();
    if errors.is_empty() {
        console.config.forgotten.clear();
    } else if occasion == Occasion::Reload {
        console.cvars.replace_layer(Priority::User, &values);
        (console.aliases.saved, console.binds.saved) = (aliases, binds);
    }
    errors
}
