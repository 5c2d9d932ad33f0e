//! Splits a line into commands and words, as Quake and Source do.

use std::ops::Range;

use crate::Error;

const MAX_LINE_BYTES: usize = 64 << 10;

/// One command of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    /// Never empty.
    pub words: Vec<String>,
    /// Its bytes in the line, without the separators or comment round it.
    pub span: Range<usize>,
}

/// `;` separates commands and `//` starts a comment, except inside quotes. A backslash is an
/// ordinary character; inside quotes, `""` is one quote.
pub(crate) fn split(line: &str) -> Result<Vec<Statement>, Error> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Error::new(format!(
            "the line is too long (the limit is {MAX_LINE_BYTES} bytes)"
        )));
    }
    let mut statements = Vec::new();
    let mut open: Option<Statement> = None;
    let mut rest = line.trim_start_matches('\u{feff}').trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let start = line.len() - rest.len();
        if let Some(after) = rest.strip_prefix(';') {
            statements.extend(open.take());
            rest = after;
        } else {
            let (word, after) =
                rest.strip_prefix('"').map_or_else(|| Ok(bare_word(rest)), quoted_word)?;
            let statement = open.get_or_insert(Statement { words: Vec::new(), span: start..start });
            statement.words.push(word);
            statement.span.end = line.len() - after.len();
            rest = after;
        }
        rest = rest.trim_start();
    }
    statements.extend(open);
    Ok(statements)
}

fn bare_word(text: &str) -> (String, &str) {
    let word =
        text.split(|c: char| c.is_whitespace() || c == ';' || c == '"').next().unwrap_or(text);
    // `4//note` ends in a comment, but `/tmp//a.png` and `file://a` do not.
    let comment = word.find("//").filter(|&at| !word[..at].contains(['/', ':']));
    let (word, rest) = text.split_at(comment.unwrap_or(word.len()));
    (word.to_owned(), rest)
}

fn quoted_word(mut text: &str) -> Result<(String, &str), Error> {
    let mut word = String::new();
    loop {
        let (part, after) =
            text.split_once('"').ok_or_else(|| Error::new("a quote is never closed"))?;
        word.push_str(part);
        let Some(more) = after.strip_prefix('"') else { return Ok((word, after)) };
        word.push('"');
        text = more;
    }
}

/// The words of a line that holds exactly one command.
pub fn lone_command(line: &str) -> Option<Vec<String>> {
    let [statement] = <[Statement; 1]>::try_from(split(line).ok()?).ok()?;
    Some(statement.words)
}

/// `text` as one word of a command, quoted if it needs to be.
pub fn quote(text: &str) -> String {
    let is_special = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '\u{feff}');
    if text.is_empty() || text.contains(is_special) || text.contains("//") {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}
