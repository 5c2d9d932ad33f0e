//! The console's state, and the trait through which a program drives it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::config::{self, Config};
use crate::cvar::key;
use crate::script::{Macros, Script, run_line, split};
use crate::{Answer, Command, ConfigFiles, Cvars, Device, Error, commands};

/// Cvars, commands, aliases, binds and the files they come from, for a host of type `H`.
pub struct Console<H> {
    /// Register settings here, and read them between frames.
    pub cvars: Cvars,
    commands: BTreeMap<String, Command<H>>,
    pub(crate) aliases: Macros,
    pub(crate) binds: Macros,
    /// The line that each key now down will run on release, fixed when it was pressed.
    held_keys: BTreeMap<String, String>,
    pub(crate) waiting: Vec<Script>,
    pub(crate) config: Config,
}

impl<H: Host> Default for Console<H> {
    /// A console with the built-in commands and no cvars.
    fn default() -> Self {
        let mut console = Self {
            cvars: Cvars::default(),
            commands: BTreeMap::new(),
            aliases: Macros::default(),
            binds: Macros::default(),
            held_keys: BTreeMap::new(),
            waiting: Vec::new(),
            config: Config::default(),
        };
        console.add_commands(commands::built_in());
        console
    }
}

impl<H> Console<H> {
    /// Adds commands, in place of any with the same names.
    pub fn add_commands(&mut self, commands: impl IntoIterator<Item = Command<H>>) {
        self.commands.extend(commands.into_iter().map(|command| (key(command.name), command)));
    }

    /// Every command, sorted by name.
    pub fn commands(&self) -> impl Iterator<Item = &Command<H>> {
        self.commands.values()
    }

    /// Gives a key a bind that is never saved, and that any of the user's own replaces.
    pub fn bind_default(&mut self, key_name: &str, line: &str) {
        self.binds.defaults.insert(key(key_name), Some(line.to_owned()));
    }

    /// Each bound key and its line, sorted by key.
    pub fn binds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.binds.iter()
    }

    /// Whether a key, named as `bind` names it, has a bind.
    pub fn is_bound(&self, key_name: &str) -> bool {
        self.binds.get(key_name).is_some()
    }

    pub(crate) fn command(&self, name: &str) -> Option<&Command<H>> {
        self.commands.get(&key(name))
    }

    /// Every word that can start a command.
    pub(crate) fn names(&self) -> Vec<&str> {
        let cvars = self.cvars.declared().map(|(cvar, _)| cvar.name());
        let aliases = self.aliases.iter().map(|(name, _)| name);
        self.commands().map(|command| command.name).chain(cvars).chain(aliases).collect()
    }
}

/// A program that owns a [`Console`]. Its commands get the whole program, console included.
pub trait Host: Sized {
    /// Its console.
    fn console(&mut self) -> &mut Console<Self>;

    /// Called when cvars may have changed, before the reply is written. A host whose device may
    /// limit values reports that here, with [`Cvars::set_effective`].
    fn apply_settings(&mut self) {}

    /// Once this is true, the rest of a line or file does not run.
    fn has_quit(&self) -> bool {
        false
    }

    /// Runs a line at Console priority, and answers each of its commands up to the first `wait`.
    fn execute(&mut self, line: &str) -> Vec<Answer> {
        run_line(self, line)
    }

    /// Call once a frame: carries on the scripts whose `wait` is over.
    fn resume_scripts(&mut self) -> Vec<Answer> {
        let is_due = |script: &mut Script| {
            script.frames_to_wait = script.frames_to_wait.saturating_sub(1);
            script.frames_to_wait == 0
        };
        let due: Vec<_> = self.console().waiting.extract_if(.., is_due).collect();
        due.into_iter().map(|script| script.run(self)).collect()
    }

    /// Runs a key's bind when it goes down, and the `-action` of each `+action` in it when it comes
    /// up. Key repeat is ignored.
    fn key_event(&mut self, key_name: &str, pressed: bool) -> Vec<Answer> {
        let (console, key_name) = (self.console(), key(key_name));
        let line = match console.binds.get(&key_name) {
            _ if !pressed => console.held_keys.remove(&key_name),
            Some(line) if !console.held_keys.contains_key(&key_name) => {
                console.held_keys.insert(key_name, release_line(line));
                Some(line.to_owned())
            }
            _ => None,
        };
        line.map_or_else(Vec::new, |line| self.execute(&line))
    }

    /// Loads project settings, quality levels, the device profile and the user's files. Register
    /// cvars and commands first. With no `device`, only [`ConfigFiles::profile`] picks a profile.
    ///
    /// # Errors
    /// If a file or profile that was asked for by name cannot be had. Other faults become
    /// [`Console::config_errors`], and the rest of their file applies.
    fn load_config(&mut self, files: ConfigFiles, device: Option<Device>) -> Result<(), Error> {
        config::load(self, files, device)
    }

    /// Reads again those of the `changed` files that are configuration, and counts the ones it
    /// accepts. A file with any error changes nothing.
    fn reload_config(&mut self, changed: &[PathBuf]) -> usize {
        config::reload(self, changed)
    }
}

fn release_line(pressed: &str) -> String {
    let statements = split(pressed).unwrap_or_default();
    let actions = statements.iter().filter(|statement| statement.words[0].starts_with('+'));
    actions
        .map(|action| pressed[action.span.clone()].replacen('+', "-", 1))
        .collect::<Vec<_>>()
        .join("; ")
}
