//! Splits Unreal-style ini text into sections of `Key=value` lines.

use super::record::{Record, quote};
use crate::{Assignment, Error, Origin, TextFile};

/// A file with this many bad lines is not an ini file, and the rest need no listing.
const MAX_ERRORS: usize = 20;

/// What a line does to the list that its key names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    /// No prefix.
    Replace,
    /// `+`
    AddUnique,
    /// `.`
    Add,
    /// `-`
    Remove,
    /// `!`
    Clear,
}

pub(super) struct Line<'a> {
    pub operator: Operator,
    pub key: &'a str,
    pub value: &'a str,
    pub origin: Origin,
}

pub(super) struct Section<'a> {
    /// Empty for the lines above the first header.
    pub name: &'a str,
    pub origin: Origin,
    pub lines: Vec<Line<'a>>,
}

impl Line<'_> {
    pub fn has_key(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// Reads the line as `cvar=value`.
    pub fn assignment(&self) -> Assignment {
        Assignment::new(self.key, unquote(self.value)).at(self.origin.clone())
    }

    /// Reads the line as `Key=cvar=value`.
    pub fn nested_assignment(&self) -> Result<Assignment, Error> {
        match unquote(self.value).split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => {
                Ok(Assignment::new(name.trim(), unquote(value.trim())).at(self.origin.clone()))
            }
            _ => Err(Error::at(Some(&self.origin), format!("expected {}=name=value", self.key))),
        }
    }
}

impl Assignment {
    /// The line that makes it part of a profile, locked or not.
    pub fn profile_line(&self, locked: bool) -> String {
        let is_plain = self.text.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '-'));
        let value = if is_plain { self.text.clone() } else { quote(&self.text) };
        format!("+{}CVars={}={value}", if locked { "Locked" } else { "" }, self.name)
    }
}

/// The sections of `file`, with its malformed lines added to `errors`.
pub(super) fn parse<'a>(file: &'a TextFile, errors: &mut Vec<Error>) -> Vec<Section<'a>> {
    let mut sections: Vec<Section> = Vec::new();
    for (origin, text) in file.lines() {
        let text = strip_comment(text.trim());
        if text.is_empty() {
            continue;
        }
        if let Some(name) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            sections.push(Section { name: name.trim(), origin, lines: Vec::new() });
        } else if let Some(line) = parse_line(text, &origin) {
            match sections.last_mut() {
                Some(section) => section.lines.push(line),
                None => sections.push(Section { name: "", origin, lines: vec![line] }),
            }
        } else if errors.len() < MAX_ERRORS {
            let found = text.chars().take(60).flat_map(char::escape_debug).collect::<String>();
            errors.push(Error::at(
                Some(&origin),
                format!("expected [Section] or Key=value, found {found}"),
            ));
        }
    }
    sections
}

/// Every `cvar=value` of a file such as `project.ini`, whichever section it is in.
pub(crate) fn assignments(file: &TextFile, errors: &mut Vec<Error>) -> Vec<Assignment> {
    let mut list = super::list::List::default();
    for line in parse(file, errors).iter().flat_map(|section| &section.lines) {
        list.edit_by_name(line);
    }
    list.iter().cloned().collect()
}

fn parse_line<'a>(text: &'a str, origin: &Origin) -> Option<Line<'a>> {
    let (operator, rest) = match text.as_bytes()[0] {
        b'+' => (Operator::AddUnique, &text[1..]),
        b'.' => (Operator::Add, &text[1..]),
        b'-' => (Operator::Remove, &text[1..]),
        b'!' => (Operator::Clear, &text[1..]),
        b'[' => return None,
        _ => (Operator::Replace, text),
    };
    let (key, value) =
        rest.split_once('=').or((operator == Operator::Clear).then_some((rest, "")))?;
    let (key, value) = (key.trim(), value.trim());
    let is_name = !key.is_empty() && !key.contains(char::is_control);
    is_name.then(|| Line { operator, key, value, origin: origin.clone() })
}

/// Cuts at a `;` outside quotes, or at a `//` or `#` that stands apart. `#ff8000` is a value.
fn strip_comment(text: &str) -> &str {
    let bytes = text.as_bytes();
    let (mut quoted, mut escaped) = (false, false);
    for (at, &byte) in bytes.iter().enumerate() {
        let starts_word = || at == 0 || bytes[at - 1].is_ascii_whitespace();
        let is_comment = match byte {
            b';' => true,
            b'/' => starts_word() && bytes.get(at + 1) == Some(&b'/'),
            b'#' => starts_word() && !text[..at].trim_end().ends_with('='),
            _ => false,
        };
        if is_comment && !quoted {
            return text[..at].trim_end();
        }
        quoted ^= byte == b'"' && !escaped;
        escaped = quoted && byte == b'\\' && !escaped;
    }
    text
}

/// The text inside quotes that enclose all of `text`, or else `text`.
pub(super) fn unquote(text: &str) -> String {
    match text.starts_with('"').then(|| Record::parse(text)) {
        Some(Some(Record::Text(inner))) => inner,
        _ => text.to_owned(),
    }
}
