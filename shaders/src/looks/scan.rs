//! Just enough of GLSL to find a function's parameters, and the names that a file declares.

use std::collections::HashSet;

/// A word or a single mark, outside comments and directives.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// How many brackets of any kind are open round it.
    pub depth: usize,
    pub is_in_directive: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut offset, mut depth, mut directive_end) = (Vec::new(), 0, 0_usize, 0);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (length, counts) = match first {
            '/' if rest.starts_with("//") => (until("\n", 2), false),
            '/' if rest.starts_with("/*") => (until("*/", 2), false),
            '"' => (until("\"", 1), false),
            _ if is_word(first) => (rest.find(|it| !is_word(it)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if first == '#' {
            directive_end = offset + until("\n", 1);
        }
        depth = depth.saturating_sub(usize::from(")]}".contains(first)));
        if counts {
            tokens.push(Token {
                text: &rest[..length],
                offset,
                depth,
                is_in_directive: offset < directive_end,
            });
        }
        depth += usize::from("([{".contains(first));
        offset += length;
    }
    tokens
}

/// The text with `prefix` before every function, constant and struct that it declares, so that
/// two files can use the same names. Lines stay where they are.
pub(super) fn prefixed(text: &str, tokens: &[Token], prefix: &str) -> String {
    let code: Vec<_> = tokens.iter().filter(|it| it.depth == 0 && !it.is_in_directive).collect();
    let declarations = code
        .windows(3)
        .filter(|it| it[0].is_word() && it[1].is_word() && "(=;[{,".contains(it[2].text));
    let declared: HashSet<_> = declarations.map(|it| it[1].text).collect();

    let (mut result, mut copied, mut previous) = (String::new(), 0, "");
    for token in tokens {
        if declared.contains(token.text) && previous != "." {
            result += &text[copied..token.offset];
            result += prefix;
            copied = token.offset;
        }
        previous = token.text;
    }
    result + &text[copied..]
}
