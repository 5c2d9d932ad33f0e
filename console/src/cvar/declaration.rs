//! What a program says about a cvar: the one source for parsing, help, panels and reference pages.

use super::{Kind, SettingType, Value};

/// How a cvar may be changed and kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// Files, the command line and code can set it; the console and saved settings cannot.
    pub read_only: bool,
    /// The console and saved settings can set it only while `sv_cheats` is on.
    pub cheat: bool,
    /// A bare `saveconfig` saves it.
    pub saved: bool,
    /// It keeps the value it had at [`Cvars::finish_startup`](super::Cvars::finish_startup).
    pub needs_restart: bool,
    /// It changes what a simulation computes.
    pub sim: bool,
}

impl Flags {
    /// The names of the flags that are set.
    pub fn names(self) -> Vec<&'static str> {
        let all = [
            (self.read_only, "read-only"),
            (self.cheat, "cheat"),
            (self.saved, "saved"),
            (self.needs_restart, "needs restart"),
            (self.sim, "sim"),
        ];
        all.into_iter().filter_map(|(set, name)| set.then_some(name)).collect()
    }
}

/// A cvar's name, type, default, limits and help.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// As shown to users; look-ups ignore case.
    pub name: String,
    /// One paragraph.
    pub help: String,
    /// Its type.
    pub kind: Kind,
    /// The value of the weakest layer.
    pub default: Value,
    /// The least and greatest value, or component of a vector.
    pub range: Option<[f64; 2]>,
    /// The only whole numbers allowed; empty allows any in range.
    pub one_of: &'static [i64],
    /// The unit of a bare number, or empty.
    pub unit: &'static str,
    /// How it may be changed and kept.
    pub flags: Flags,
}

impl Declaration {
    /// Declares a cvar of the type of `default`.
    pub fn new<T: SettingType>(name: &str, default: T, help: &str) -> Self {
        Self {
            name: name.to_owned(),
            help: help.split_whitespace().collect::<Vec<_>>().join(" "),
            kind: T::KIND,
            default: default.into_value(),
            range: None,
            one_of: &[],
            unit: "",
            flags: Flags::default(),
        }
    }

    /// Refuses values outside `min..=max`.
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some([min, max]), ..self }
    }

    /// Refuses whole numbers other than these.
    pub fn one_of(self, one_of: &'static [i64]) -> Self {
        Self { one_of, ..self }
    }

    /// Names the unit. Values in another unit of length, time, angle, speed, mass or memory are
    /// converted to it.
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Sets [`Flags::read_only`].
    pub fn read_only(self) -> Self {
        Self { flags: Flags { read_only: true, ..self.flags }, ..self }
    }

    /// Sets [`Flags::cheat`].
    pub fn cheat(self) -> Self {
        Self { flags: Flags { cheat: true, ..self.flags }, ..self }
    }

    /// Sets [`Flags::saved`].
    pub fn saved(self) -> Self {
        Self { flags: Flags { saved: true, ..self.flags }, ..self }
    }

    /// Sets [`Flags::needs_restart`].
    pub fn needs_restart(self) -> Self {
        Self { flags: Flags { needs_restart: true, ..self.flags }, ..self }
    }

    /// Sets [`Flags::sim`].
    pub fn sim(self) -> Self {
        Self { flags: Flags { sim: true, ..self.flags }, ..self }
    }

    /// Every value, where there are few enough to pick from; otherwise nothing.
    pub fn choices(&self) -> Vec<String> {
        match (self.kind, self.range) {
            (Kind::Bool, _) => vec!["false".into(), "true".into()],
            (Kind::Enum(names), _) => names.iter().map(|&name| name.into()).collect(),
            _ if !self.one_of.is_empty() => self.one_of.iter().map(i64::to_string).collect(),
            (Kind::Int | Kind::Unsigned, Some([min, max])) if max - min <= 8.0 => {
                (min as i64..=max as i64).map(|value| value.to_string()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The type, limits and unit in a few words, such as `float, 0 to 100 m`.
    pub fn accepts(&self) -> String {
        let limits = match self.range {
            _ if matches!(self.kind, Kind::Enum(_)) || !self.one_of.is_empty() => {
                format!(", one of {}", self.choices().join(", "))
            }
            Some([min, max]) => format!(", {min} to {max}"),
            None if self.unit.is_empty() => String::new(),
            None => ", in".to_owned(),
        };
        format!("{}{limits} {}", self.kind.name(), self.unit).trim_end().to_owned()
    }
}
