//! Rules that pick a profile from what a device says about itself.

use std::cmp::Ordering;

use regex_lite::{Regex, RegexBuilder};

use super::ini::Line;
use super::record::{Record, quote};
use crate::{Error, Origin, did_you_mean};

/// The compiled size of a pattern; a list of a hundred GPU names takes a tenth of it.
const MAX_REGEX_BYTES: usize = 1 << 19;

/// What rules can ask about a GPU.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    /// As the driver gives it.
    pub name: String,
    /// Such as `NVIDIA`.
    pub vendor: String,
    /// `Discrete`, `Integrated`, `Virtual`, `Cpu` or `Other`.
    pub kind: String,
    /// Major, minor and patch.
    pub driver_version: [u32; 3],
    /// The size of its own memory.
    pub memory_bytes: u64,
    /// Whether it draws to a window, rather than into files.
    pub has_window: bool,
}

impl Device {
    /// The ini line of a rule that picks `profile` for devices of this name.
    pub fn rule_for(&self, profile: &str) -> String {
        let clause = format!(
            "SourceType=SRC_GpuFamily,CompareType=CMP_Equal,MatchString={}",
            quote(&self.name)
        );
        format!("+MatchProfile=(Profile={},Match=(({clause})))", quote(profile))
    }
}

/// Reads one fact, given the device and what the last pattern captured.
type Fact = fn(&Device, &str) -> String;

const FACTS: &[(&str, Fact)] = &[
    ("SRC_GpuFamily", |device, _| device.name.clone()),
    ("SRC_DeviceModel", |device, _| device.name.clone()),
    ("SRC_DeviceMake", |device, _| device.vendor.clone()),
    ("SRC_DeviceType", |device, _| device.kind.clone()),
    ("SRC_DriverVersion", |device, _| device.driver_version.map(|part| part.to_string()).join(".")),
    ("SRC_MemoryMiB", |device, _| (device.memory_bytes >> 20).to_string()),
    ("SRC_HasWindow", |device, _| device.has_window.to_string()),
    ("SRC_VulkanAvailable", |_, _| "true".to_owned()),
    ("SRC_PreviousRegexMatch", |_, captured| captured.to_owned()),
];

const ORDERINGS: &[(&str, &[Ordering])] = &[
    ("cmp_equal", &[Ordering::Equal]),
    ("cmp_notequal", &[Ordering::Less, Ordering::Greater]),
    ("cmp_less", &[Ordering::Less]),
    ("cmp_lessequal", &[Ordering::Less, Ordering::Equal]),
    ("cmp_greater", &[Ordering::Greater]),
    ("cmp_greaterequal", &[Ordering::Greater, Ordering::Equal]),
];

#[derive(Clone, Debug)]
enum Test {
    Pattern(Regex),
    Order { accepted: &'static [Ordering], ignore_case: bool },
}

#[derive(Clone, Debug)]
struct Clause {
    source: String,
    comparison: String,
    operand: String,
    test: Test,
}

/// A `+MatchProfile=` line: it picks its profile when all of its clauses hold.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The profile that it picks.
    pub profile: String,
    /// Where it is written.
    pub origin: Origin,
    clauses: Vec<Clause>,
}

impl Rule {
    pub(super) fn parse(line: &Line) -> Result<Self, Error> {
        let parse = || -> Result<Self, String> {
            let record =
                Record::parse(line.value).ok_or("the rule's brackets or quotes do not pair up")?;
            let profile = record.text("Profile").ok_or("the rule names no Profile")?.to_owned();
            let clauses = match record.field("Match") {
                Some(Record::Fields(clauses)) => {
                    clauses.iter().map(|(_, clause)| Clause::parse(clause))
                }
                _ => return Err("the rule needs Match=(...), which is empty for any device".into()),
            };
            Ok(Self {
                profile,
                origin: line.origin.clone(),
                clauses: clauses.collect::<Result<_, _>>()?,
            })
        };
        parse().map_err(|message| Error::at(Some(&line.origin), message))
    }

    /// Whether every clause holds for `device`.
    pub fn matches(&self, device: &Device) -> bool {
        let mut captured = String::new();
        self.clauses.iter().all(|clause| clause.holds(device, &mut captured))
    }

    /// Its clauses in words.
    pub fn condition(&self) -> String {
        let words = |clause: &Clause| {
            format!("{} {} \"{}\"", clause.source, clause.comparison, clause.operand)
        };
        match self.clauses.as_slice() {
            [] => "any device".to_owned(),
            clauses => clauses.iter().map(words).collect::<Vec<_>>().join(" and "),
        }
    }

    /// Why it can never match, if it asks for a fact that only Android has, or misspells one.
    pub(super) fn flaw(&self) -> Option<String> {
        let source = &self.clauses.iter().find(|clause| clause.fact().is_none())?.source;
        let hint = did_you_mean(source, FACTS.iter().map(|(name, _)| *name));
        Some(format!("{}: this rule never matches, because {source} is unknown{hint}", self.origin))
    }
}

impl Clause {
    fn parse(record: &Record) -> Result<Self, String> {
        let field =
            |name| record.text(name).map(str::to_owned).ok_or(format!("a clause has no {name}"));
        let (source, comparison, operand) =
            (field("SourceType")?, field("CompareType")?, field("MatchString")?);
        let lower = comparison.to_ascii_lowercase();
        let (base, ignore_case) =
            lower.strip_suffix("ignore").map_or((&*lower, false), |base| (base, true));
        let test = match ORDERINGS.iter().find(|(name, _)| *name == base) {
            Some(&(_, accepted)) => Test::Order { accepted, ignore_case },
            None if base == "cmp_regex" => {
                let pattern = RegexBuilder::new(&operand)
                    .case_insensitive(ignore_case)
                    .size_limit(MAX_REGEX_BYTES)
                    .build();
                Test::Pattern(
                    pattern.map_err(|error| format!("bad pattern \"{operand:.80}\": {error}"))?,
                )
            }
            None => return Err(format!("unknown CompareType {comparison:.80}")),
        };
        Ok(Self { source, comparison, operand, test })
    }

    fn fact(&self) -> Option<Fact> {
        FACTS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&self.source))
            .map(|&(_, fact)| fact)
    }

    fn holds(&self, device: &Device, captured: &mut String) -> bool {
        let Some(fact) = self.fact().map(|fact| fact(device, captured)) else { return false };
        match &self.test {
            Test::Pattern(pattern) => pattern.captures(&fact).is_some_and(|groups| {
                groups.get(1).map_or("", |group| group.as_str()).clone_into(captured);
                true
            }),
            Test::Order { accepted, ignore_case } => {
                accepted.contains(&compare(&fact, &self.operand, *ignore_case))
            }
        }
    }
}

/// Numbers and dotted versions compare by value, so that 535.9 comes before 535.104.
fn compare(left: &str, right: &str, ignore_case: bool) -> Ordering {
    let version = |text: &str| {
        let mut parts =
            text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>()?;
        while parts.pop_if(|part| *part == 0).is_some() {}
        Some(parts)
    };
    match (version(left), version(right)) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ if ignore_case => left.to_lowercase().cmp(&right.to_lowercase()),
        _ => left.cmp(right),
    }
}
