//! Constants that a comment turns into live cvars:
//!
//! ```glsl
//! const float VIGNETTE = 0.15; // @cvar r.Post.Vignette [0, 1] How much the corners darken.
//! ```

use std::sync::{Mutex, PoisonError};

/// The length of the `tunables.values` array.
pub const MAX_TUNABLES: usize = 256;

/// A constant that shaders read from a uniform.
#[derive(Clone, Debug, PartialEq)]
pub struct Tunable {
    /// The name of its cvar.
    pub cvar: String,
    /// The rest of its comment.
    pub help: String,
    /// One number for a `float`, three for a `vec3`.
    pub default: Vec<f32>,
    /// The least and greatest value of each component.
    pub range: Option<[f32; 2]>,
    /// Its index in `tunables.values`.
    pub slot: usize,
}

/// The cvar in each slot. A slot is never reused, since a running pipeline may still read it.
#[derive(Default)]
pub(crate) struct Slots(Mutex<Vec<String>>);

impl Slots {
    fn slot_of(&self, cvar: &str) -> Result<usize, String> {
        let mut cvars = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match cvars.iter().position(|known| known.eq_ignore_ascii_case(cvar)) {
            Some(slot) => Ok(slot),
            None if cvars.len() == MAX_TUNABLES => {
                Err(format!("there are more than {MAX_TUNABLES} @cvar names"))
            }
            None => {
                cvars.push(cvar.to_owned());
                Ok(cvars.len() - 1)
            }
        }
    }
}

/// If `line` declares a tunable, the line to compile in its place.
pub(crate) fn rewrite_line(line: &str, slots: &Slots) -> Result<Option<(String, Tunable)>, String> {
    let Some((code, comment)) = line.split_once("//").filter(|(code, _)| !code.trim().is_empty())
    else {
        return Ok(None);
    };
    let Some(annotation) = comment.trim_start_matches('/').trim().strip_prefix("@cvar") else {
        return Ok(None);
    };
    let (name, default) = constant(code).ok_or(
        "@cvar must follow `const float NAME = 1.0;` or `const vec3 NAME = vec3(1, 2, 3);`",
    )?;
    let (cvar, range, help) = split_annotation(annotation)
        .ok_or("expected `@cvar some.Name [min, max] Help.`, where the range is optional")?;
    if let Some([min, max]) = range
        && !default.iter().all(|value| (min..=max).contains(value))
    {
        return Err(format!("the value of {name} is outside its range, {min} to {max}"));
    }
    let slot = slots.slot_of(cvar)?;
    let replacement =
        format!("#define {name} (tunables.values[{slot}].{})", &"xyz"[..default.len()]);
    Ok(Some((
        replacement,
        Tunable { cvar: cvar.to_owned(), help: help.to_owned(), default, range, slot },
    )))
}

fn constant(code: &str) -> Option<(&str, Vec<f32>)> {
    let (left, right) = code.trim().strip_suffix(';')?.split_once('=')?;
    match left.split_whitespace().collect::<Vec<_>>()[..] {
        ["const", "float", name] => Some((name, vec![number(right)?])),
        ["const", "vec3", name] => {
            let arguments =
                right.trim().strip_prefix("vec3")?.trim().strip_prefix('(')?.strip_suffix(')')?;
            match numbers(arguments)?[..] {
                [all] => Some((name, vec![all; 3])),
                [x, y, z] => Some((name, vec![x, y, z])),
                _ => None,
            }
        }
        _ => None,
    }
}

fn split_annotation(text: &str) -> Option<(&str, Option<[f32; 2]>, &str)> {
    let text = text.trim();
    let (cvar, rest) =
        text.split_at(text.find(|c: char| c.is_whitespace() || c == '[').unwrap_or(text.len()));
    if cvar.is_empty() || !cvar.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'))
    {
        return None;
    }
    let Some(bracketed) = rest.trim().strip_prefix('[') else {
        return Some((cvar, None, rest.trim()));
    };
    let (range, help) = bracketed.split_once(']')?;
    Some((cvar, Some(numbers(range)?.try_into().ok()?), help.trim()))
}

fn numbers(list: &str) -> Option<Vec<f32>> {
    list.split(',').map(number).collect()
}

fn number(text: &str) -> Option<f32> {
    text.trim().trim_end_matches(['f', 'F']).parse().ok().filter(|value: &f32| value.is_finite())
}
