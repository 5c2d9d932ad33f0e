//! Unreal's syntax for structs and arrays in a value: `(A=1,B="x",C=((D=2),(D=3)))`.

use std::iter::Peekable;
use std::str::Chars;

/// A matching rule nests three deep.
const MAX_DEPTH: usize = 16;

#[derive(Debug)]
pub(super) enum Record {
    Text(String),
    /// The members of an array have empty names.
    Fields(Vec<(String, Record)>),
}

impl Record {
    /// Nothing if brackets or quotes do not pair up.
    pub fn parse(text: &str) -> Option<Self> {
        let mut chars = text.chars().peekable();
        let record = value(&mut chars, 0)?;
        chars.next().is_none().then_some(record)
    }

    pub fn fields(&self) -> &[(String, Record)] {
        match self {
            Record::Fields(fields) => fields,
            Record::Text(_) => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Record> {
        self.fields().iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.field(name)? {
            Record::Text(text) => Some(text),
            Record::Fields(_) => None,
        }
    }
}

fn value(chars: &mut Peekable<Chars>, depth: usize) -> Option<Record> {
    skip_spaces(chars);
    let record = if chars.next_if_eq(&'(').is_some() {
        Record::Fields(fields(chars, depth + 1)?)
    } else if chars.next_if_eq(&'"').is_some() {
        Record::Text(quoted(chars)?)
    } else {
        let bare: String =
            std::iter::from_fn(|| chars.next_if(|&c| !"(),=\"".contains(c))).collect();
        Record::Text(bare.trim_end().to_owned())
    };
    skip_spaces(chars);
    Some(record)
}

fn fields(chars: &mut Peekable<Chars>, depth: usize) -> Option<Vec<(String, Record)>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut fields = Vec::new();
    loop {
        skip_spaces(chars);
        if chars.next_if_eq(&')').is_some() {
            return Some(fields);
        }
        fields.push(match (value(chars, depth)?, chars.next_if_eq(&'=')) {
            (Record::Text(name), Some(_)) => (name, value(chars, depth)?),
            (member, None) => (String::new(), member),
            (Record::Fields(_), Some(_)) => return None,
        });
        if chars.peek() != Some(&')') {
            chars.next_if_eq(&',')?;
        }
    }
}

/// Only `\\` and `\"` are escapes, so a pattern's `\d` works with one backslash or two.
fn quoted(chars: &mut Peekable<Chars>) -> Option<String> {
    let mut text = String::new();
    loop {
        match chars.next()? {
            '"' => return Some(text),
            '\\' => text.push(chars.next_if(|c| matches!(c, '\\' | '"')).unwrap_or('\\')),
            other => text.push(other),
        }
    }
}

fn skip_spaces(chars: &mut Peekable<Chars>) {
    while chars.next_if(|c| c.is_whitespace()).is_some() {}
}

/// `text` as a quoted value that [`Record::parse`] reads back, on one line.
pub(super) fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
    )
}
