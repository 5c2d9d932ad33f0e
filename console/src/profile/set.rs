//! Merges ini files into one set of profiles, quality levels and matching rules.

use std::collections::BTreeMap;

use super::ini::{self, Line, Operator, Section};
use super::list::List;
use super::{Device, Rule};
use crate::cvar::{is_group, key};
use crate::{Assignment, Error, Origin, QualityGroup, TextFile};

/// The level that Unreal calls `Cine`.
const CINEMATIC_LEVEL: u32 = 4;

/// A `[Name DeviceProfile]` section.
#[derive(Clone, Debug)]
pub struct Profile {
    /// As first written.
    pub name: String,
    /// Its `BaseProfileName`.
    pub parent: Option<String>,
    /// Its first header.
    pub origin: Origin,
    pub(super) cvars: List<Assignment>,
    pub(super) locked: List<Assignment>,
    is_built_in: bool,
}

/// A `[Group@Level]` section.
#[derive(Clone, Debug, Default)]
struct Level {
    cvars: List<Assignment>,
    is_built_in: bool,
}

/// What a program's built-in ini text and its users' files say, merged.
#[derive(Clone, Debug, Default)]
pub struct Profiles {
    by_key: BTreeMap<String, Profile>,
    /// Each group's cvar as first written, and its levels.
    groups: BTreeMap<String, (String, BTreeMap<u32, Level>)>,
    built_in_rules: List<(usize, Rule)>,
    /// With the number of the file that each is from.
    user_rules: List<(usize, Rule)>,
    pub(super) errors: Vec<Error>,
    pub(crate) warnings: Vec<String>,
}

/// Which file a section is from.
#[derive(Clone, Copy)]
struct Source {
    number: usize,
    is_built_in: bool,
}

impl Profiles {
    /// Merges the files, weakest first. Later ones patch earlier ones as in Unreal, except that a
    /// user's quality level, or profile with a `BaseProfileName`, replaces the built-in one whole:
    /// deleting a line from an edited copy must not uncover the original.
    pub fn new(built_in: &[TextFile], user: &[TextFile]) -> Self {
        let mut profiles = Self::default();
        for (number, file) in built_in.iter().chain(user).enumerate() {
            let source = Source { number, is_built_in: number < built_in.len() };
            for section in ini::parse(file, &mut profiles.errors) {
                profiles.merge(&section, source);
            }
        }
        profiles
    }

    pub(crate) fn with_errors(mut self, errors: Vec<Error>) -> Self {
        self.errors.extend(errors);
        self
    }

    /// The lines that could not be read, and were left out.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// Every profile, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = &Profile> {
        self.by_key.values()
    }

    /// The profile of this name, in any case.
    pub fn get(&self, name: &str) -> Option<&Profile> {
        self.by_key.get(&key(name))
    }

    /// The quality groups.
    pub fn groups(&self) -> Vec<QualityGroup> {
        let assignments =
            |(&number, level): (&u32, &Level)| (number, level.cvars.iter().cloned().collect());
        let group = |(name, levels): &(String, BTreeMap<u32, Level>)| QualityGroup {
            name: name.clone(),
            levels: levels.iter().map(assignments).collect(),
        };
        self.groups.values().map(group).collect()
    }

    /// What one level of the group with this cvar sets.
    pub(super) fn level(
        &self,
        group: &str,
        level: u32,
    ) -> Option<impl Iterator<Item = &Assignment>> {
        Some(self.groups.get(&key(group))?.1.get(&level)?.cvars.iter())
    }

    /// The rules in the order they are tried: the strongest file's first.
    pub fn rules(&self) -> Vec<&Rule> {
        let mut rules: Vec<_> = self.built_in_rules.iter().chain(self.user_rules.iter()).collect();
        rules.sort_by_key(|(file, _)| std::cmp::Reverse(*file));
        rules.into_iter().map(|(_, rule)| rule).collect()
    }

    /// The first rule that holds for `device` and names a profile that exists.
    pub fn pick(&self, device: &Device) -> Option<&Rule> {
        self.rules()
            .into_iter()
            .find(|rule| self.get(&rule.profile).is_some() && rule.matches(device))
    }

    fn merge(&mut self, section: &Section, source: Source) {
        let profile = section.name.rsplit_once([' ', '\t']);
        if let Some((name, _)) =
            profile.filter(|(_, class)| class.eq_ignore_ascii_case("DeviceProfile"))
        {
            self.merge_profile(name.trim_end(), section, source);
        } else if section.name.contains('@') {
            self.merge_level(section, source);
        } else {
            section.lines.iter().for_each(|line| self.merge_loose_line(line, source));
        }
    }

    fn profile_mut(&mut self, name: &str, origin: &Origin, source: Source) -> &mut Profile {
        self.by_key.entry(key(name)).or_insert_with(|| Profile {
            name: name.to_owned(),
            parent: None,
            origin: origin.clone(),
            cvars: List::default(),
            locked: List::default(),
            is_built_in: source.is_built_in,
        })
    }

    fn merge_profile(&mut self, name: &str, section: &Section, source: Source) {
        let parent = section.lines.iter().rfind(|line| line.has_key("BaseProfileName"));
        if parent.is_some()
            && !source.is_built_in
            && self.get(name).is_some_and(|old| old.is_built_in)
        {
            self.by_key.remove(&key(name));
        }
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        let profile = self.profile_mut(name, &section.origin, source);
        if let Some(line) = parent {
            profile.parent = Some(ini::unquote(line.value)).filter(|name| !name.is_empty());
        }
        for line in &section.lines {
            if line.has_key("CVars") || line.has_key("LockedCVars") {
                let list =
                    if line.has_key("CVars") { &mut profile.cvars } else { &mut profile.locked };
                errors.extend(edit_cvars(list, line).err());
            }
            warnings.extend(likely_slip(line));
        }
        self.errors.extend(errors);
        self.warnings.extend(warnings);
    }

    fn merge_level(&mut self, section: &Section, source: Source) {
        let Some((name, number)) = group_and_level(section.name) else {
            let message = "expected [Group@Level], with a level from 0 to 3 or Cine";
            return self.errors.push(Error::at(Some(&section.origin), message));
        };
        let (_, levels) = self.groups.entry(key(&name)).or_insert_with(|| (name, BTreeMap::new()));
        let level = levels.entry(number).or_default();
        if level.is_built_in != source.is_built_in {
            *level = Level { cvars: List::default(), is_built_in: source.is_built_in };
        }
        for line in &section.lines {
            if is_group(line.key) {
                self.errors
                    .push(Error::at(Some(&line.origin), "a quality level cannot set a group"));
            } else {
                level.cvars.edit_by_name(line);
            }
        }
    }

    fn merge_loose_line(&mut self, line: &Line, source: Source) {
        let rules =
            if source.is_built_in { &mut self.built_in_rules } else { &mut self.user_rules };
        if line.has_key("MatchProfile") && line.operator == Operator::Clear {
            self.user_rules = List::default();
            self.built_in_rules = List::default();
        } else if line.has_key("MatchProfile") {
            match Rule::parse(line) {
                Ok(rule) => rules.edit(line.operator, line.value, (source.number, rule)),
                Err(error) => self.errors.push(error),
            }
        } else if line.has_key("DeviceProfileNameAndTypes") {
            let name_and_type = ini::unquote(line.value);
            let name = name_and_type.split(',').next().unwrap_or_default().trim();
            if !name.is_empty() && matches!(line.operator, Operator::AddUnique | Operator::Add) {
                self.profile_mut(name, &line.origin, source);
            }
        } else if line.has_key("CVars") || line.has_key("LockedCVars") {
            let message = format!("{} belongs under a [Name DeviceProfile] header", line.key);
            self.errors.push(Error::at(Some(&line.origin), message));
        }
    }
}

/// Reads `ShadowQuality@2` as the cvar `sg.ShadowQuality` and its level.
pub(super) fn group_and_level(section: &str) -> Option<(String, u32)> {
    let (group, level) = section.split_once('@')?;
    let level = match level.trim() {
        cine if cine.eq_ignore_ascii_case("Cine") => CINEMATIC_LEVEL,
        number => number.parse().ok().filter(|&number| number <= CINEMATIC_LEVEL)?,
    };
    Some((format!("sg.{}", group.trim()), level))
}

fn edit_cvars(list: &mut List<Assignment>, line: &Line) -> Result<(), Error> {
    if line.operator == Operator::Clear
        || (line.operator == Operator::Replace && line.value.is_empty())
    {
        *list = List::default();
    } else {
        list.edit_assignment(line.operator, line.nested_assignment()?);
    }
    Ok(())
}

/// A line of a profile that is valid, but seldom does what its author meant.
fn likely_slip(line: &Line) -> Option<String> {
    let Line { key, origin, .. } = line;
    if line.has_key("CVars") && line.operator == Operator::Replace && !line.value.is_empty() {
        Some(format!("{origin}: CVars= drops the entries above it; +CVars= adds one"))
    } else if key.contains('.') || line.has_key("CVar") || line.has_key("LockedCVar") {
        Some(format!(
            "{origin}: {key:.80} is ignored; a profile sets a cvar with +CVars=name=value"
        ))
    } else {
        None
    }
}
