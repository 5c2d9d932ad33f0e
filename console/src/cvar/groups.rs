//! Quality groups: `sg.*` cvars whose level sets many others.

use std::collections::BTreeMap;

use super::{Assignment, Declaration};

/// The one group that takes a percentage in place of a level, and the cvar it passes that to.
pub(crate) const RESOLUTION_GROUP: &str = "sg.ResolutionQuality";
pub(crate) const SCREEN_PERCENTAGE: &str = "r.ScreenPercentage";

/// The sections `[Name@0]`, `[Name@1]` and so on of a `Scalability.ini`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QualityGroup {
    /// Its cvar, such as `sg.ShadowQuality`.
    pub name: String,
    /// What each level sets. A level that is absent sets nothing.
    pub levels: BTreeMap<u32, Vec<Assignment>>,
}

impl QualityGroup {
    /// The level of a group that no layer sets.
    pub const DEFAULT_LEVEL: u32 = 3;

    /// What `level` sets.
    pub fn level(&self, level: u32) -> &[Assignment] {
        self.levels.get(&level).map_or(&[], Vec::as_slice)
    }

    pub(super) fn declaration(&self) -> Declaration {
        let highest = self.levels.keys().copied().fold(Self::DEFAULT_LEVEL, u32::max);
        let mut members: Vec<_> =
            self.levels.values().flatten().map(|set| set.name.as_str()).collect();
        members.sort_unstable();
        members.dedup();
        let members = if members.is_empty() { "nothing".to_owned() } else { members.join(", ") };
        let help = format!("Quality level, from 0 (low) up. Sets {members}.");
        Declaration::new(&self.name, Self::DEFAULT_LEVEL, &help).range(0.0, highest.into()).saved()
    }
}

/// Declares [`RESOLUTION_GROUP`] with the limits of [`SCREEN_PERCENTAGE`].
pub(super) fn resolution_declaration(screen_percentage: &Declaration) -> Declaration {
    Declaration {
        name: RESOLUTION_GROUP.to_owned(),
        help: format!("Sets {SCREEN_PERCENTAGE}, as a quality group would."),
        ..screen_percentage.clone()
    }
}

/// Whether `name` has the form of a group's cvar.
pub(crate) fn is_group(name: &str) -> bool {
    name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("sg."))
}
