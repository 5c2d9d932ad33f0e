//! Finds the name that a typo was meant to be.

/// Longer words are not typos of anything, and edit distance is quadratic.
const MAX_WORD_BYTES: usize = 100;

/// The candidate nearest to `word`, if it is near enough to be a slip of the fingers or the same
/// name without its prefix.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    let suffix = format!(".{word}");
    let distance = |candidate: &str| match candidate.to_ascii_lowercase() {
        candidate if candidate.ends_with(&suffix) => 1,
        candidate if candidate.len().abs_diff(word.len()) > allowed => usize::MAX,
        candidate => strsim::osa_distance(&word, &candidate),
    };
    candidates
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A clause to end a message with: `; did you mean X?`, or nothing.
pub fn did_you_mean<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |name| format!("; did you mean {name}?"))
}

/// Lists names that a file uses and the program does not have, likely typos first, in one clause.
pub(crate) fn summarise_unknown(names: &[&str], known: &[&str]) -> String {
    const CHECKED: usize = 200;
    const LISTED: usize = 8;
    let suggestion = |name| nearest(name, known.iter().copied());
    let mut checked: Vec<_> =
        names.iter().take(CHECKED).map(|&name| (name, suggestion(name))).collect();
    checked.sort_by_key(|(_, suggestion)| suggestion.is_none());
    let describe = |(name, suggestion): &(&str, Option<&str>)| match suggestion {
        Some(meant) => format!("{name} (did you mean {meant}?)"),
        None => format!("{name:.80}"),
    };
    let listed = checked.iter().take(LISTED).map(describe).collect::<Vec<_>>().join(", ");
    let rest = if names.len() > LISTED {
        format!(" and {} more", names.len() - LISTED)
    } else {
        String::new()
    };
    format!("unknown names have no effect: {listed}{rest}")
}
