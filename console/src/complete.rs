//! Offers ways to finish a line.

use serde::{Deserialize, Serialize};

use crate::cvar::key;
use crate::script::split;
use crate::{Console, quote};

/// One way to finish the word that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// The whole line with that word finished.
    pub line: String,
    /// The word.
    pub name: String,
    /// A cvar's value and default, or a command's arguments.
    pub value: String,
    /// What it does.
    pub help: String,
}

fn offer(name: &str, value: &str, help: &str) -> Completion {
    Completion {
        line: String::new(),
        name: name.to_owned(),
        value: value.to_owned(),
        help: help.to_owned(),
    }
}

impl<H> Console<H> {
    /// The names or values that contain the last word of `line`, those that start with it first.
    pub fn complete(&self, line: &str) -> Vec<Completion> {
        let (settled, typed) =
            line.split_at(line.trim_end_matches(|c: char| !c.is_whitespace() && c != ';').len());
        let Ok(mut statements) = split(settled) else { return Vec::new() };
        let earlier = statements.pop().filter(|last| settled[last.span.end..].trim().is_empty());
        let mut offers = match earlier {
            Some(statement) => self.arguments(&statement.words[0], statement.words.len() - 1),
            None => self.first_words(),
        };
        let typed = key(typed);
        offers.retain(|offer| key(&offer.name).contains(&typed));
        offers.sort_by_key(|offer| !key(&offer.name).starts_with(&typed));
        offers.iter_mut().for_each(|offer| offer.line = format!("{settled}{}", quote(&offer.name)));
        offers
    }

    fn first_words(&self) -> Vec<Completion> {
        let commands =
            self.commands().map(|command| offer(command.name, command.usage, command.help));
        let aliases = self.aliases.iter().map(|(name, line)| offer(name, "", line));
        commands.chain(aliases).chain(self.cvar_names()).collect()
    }

    fn cvar_names(&self) -> Vec<Completion> {
        let offers = self.cvars.declared().map(|(cvar, declaration)| {
            let mut value = format!("{} {}", cvar.value(), declaration.unit).trim_end().to_owned();
            if *cvar.value() != declaration.default {
                value += &format!(" (default {})", declaration.default);
            }
            offer(cvar.name(), &value, &declaration.help)
        });
        offers.collect()
    }

    /// What can stand as argument `index` of a command, or as a cvar's value.
    fn arguments(&self, name: &str, index: usize) -> Vec<Completion> {
        if let Some(declaration) = self.cvars.declaration(name).filter(|_| index == 0) {
            let mut choices = declaration.choices();
            if choices.is_empty() {
                choices.extend(self.cvars.find(name).map(|cvar| cvar.value().to_string()));
            }
            return choices
                .iter()
                .map(|choice| offer(choice, &declaration.accepts(), &declaration.help))
                .collect();
        }
        let placeholder =
            self.command(name).and_then(|command| command.usage.split_whitespace().nth(index));
        let alternatives = placeholder.unwrap_or_default().trim_matches(['[', ']', '.']).split('|');
        let offers = alternatives.flat_map(|alternative| match alternative {
            "CVAR" => self.cvar_names(),
            "NAME" if key(name) == "help" => self.first_words(),
            "PROFILE" if key(name) == "profile" => {
                self.config.profiles.iter().map(|it| offer(&it.name, "", "")).collect()
            }
            literal if literal.contains(char::is_lowercase) => vec![offer(literal, "", "")],
            _ => Vec::new(),
        });
        offers.collect()
    }
}
