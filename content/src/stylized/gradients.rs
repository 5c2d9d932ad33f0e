//! The gradient atlas, which is written as colour stops in a text file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use nalgebra::Vector3;
use serde::Deserialize;
use toml::Spanned;

use crate::builtin::GRADIENTS;
use crate::files::LineIndex;
use crate::parameters::Loaded;
use crate::scene::{Color, Share};
use crate::{Error, parse_toml, read_text};

/// A colour at a place along a gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// From 0 to 1.
    pub at: f32,
    /// Linear, and free to pass 1.
    pub color: [f32; 3],
}

/// One row of an atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// What the editor calls it.
    pub name: String,
    /// In any order.
    pub stops: Vec<Stop>,
}

impl Gradient {
    /// The colour at a place. It is blended between stops, and holds still beyond the last.
    pub fn color(&self, at: f32) -> [f32; 3] {
        let by_place = |a: &&Stop, b: &&Stop| a.at.total_cmp(&b.at);
        let before = self.stops.iter().filter(|stop| stop.at <= at).max_by(by_place);
        let after = self.stops.iter().filter(|stop| stop.at > at).min_by(by_place);
        match before.zip(after) {
            Some((a, b)) => {
                Vector3::from(a.color).lerp(&b.color.into(), (at - a.at) / (b.at - a.at)).into()
            }
            None => before.or(after).map_or([0.0; 3], |stop| stop.color),
        }
    }

    fn stops_as_toml(&self, newline: &str) -> String {
        let mut stops = self.stops.clone();
        stops.sort_by(|a, b| a.at.total_cmp(&b.at));
        let line = |Stop { at, color }: &Stop| {
            let [at, red, green, blue] =
                [*at, color[0], color[1], color[2]].map(|it| (it * 1e4).round() / 1e4);
            format!("    {{ at = {at:?}, color = [{red:?}, {green:?}, {blue:?}] }},{newline}")
        };
        format!("[{newline}{}]", stops.iter().map(line).collect::<String>())
    }
}

/// The rows of an atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradients {
    /// Its file, unless it is the built-in one.
    pub path: Option<PathBuf>,
    /// At least one.
    pub rows: Vec<Gradient>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    row: Vec<RowTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RowTable {
    #[serde(default)]
    name: String,
    stops: Spanned<Vec<StopTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StopTable {
    at: Share,
    color: Color,
}

impl Gradients {
    /// The most rows in an atlas.
    pub const MAX_ROWS: usize = 64;
    /// The most stops in a row.
    pub const MAX_STOPS: usize = 64;

    pub(super) fn built_in() -> Arc<Self> {
        static ATLAS: LazyLock<Arc<Gradients>> = LazyLock::new(|| {
            let rows = parse("gradients".as_ref(), GRADIENTS).expect("the built-in atlas is valid");
            Arc::new(Gradients { path: None, rows })
        });
        ATLAS.clone()
    }

    /// Reads a file of `[[row]]` tables.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Ok(Self { rows: parse(path, &read_text(path)?)?, path: Some(path.to_owned()) })
    }

    /// Its file's text with these stops in it. The rows that have not changed, and the comments
    /// between rows, stay as they were written.
    pub fn to_toml(&self) -> Result<String, Error> {
        let path = self.path.as_deref().unwrap_or("gradients".as_ref());
        let mut text = if self.path.is_some() { read_text(path)? } else { GRADIENTS.to_owned() };
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let tables = parse_toml::<File>(path, &text)?.row;
        for (table, row) in tables.iter().zip(&self.rows).rev() {
            if table.gradient().stops != row.stops {
                text.replace_range(table.stops.span(), &row.stops_as_toml(newline));
            }
        }
        Ok(text)
    }
}

impl Loaded for Arc<Gradients> {
    fn file(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn open(&mut self, path: Option<PathBuf>) -> Result<(), Error> {
        let loaded = path.as_deref().map(Gradients::load).transpose()?;
        *self = loaded.map_or_else(Gradients::built_in, Arc::new);
        Ok(())
    }
}

impl RowTable {
    fn gradient(&self) -> Gradient {
        let stops = self.stops.get_ref().iter().map(|it| Stop { at: it.at.0, color: it.color.0 });
        Gradient { name: self.name.clone(), stops: stops.collect() }
    }
}

fn parse(path: &Path, text: &str) -> Result<Vec<Gradient>, Error> {
    let tables = parse_toml::<File>(path, text)?.row;
    if !(1..=Gradients::MAX_ROWS).contains(&tables.len()) {
        return Err(Error::new(path, format!("an atlas has 1 to {} rows", Gradients::MAX_ROWS)));
    }
    match tables.iter().find(|it| !(1..=Gradients::MAX_STOPS).contains(&it.stops.get_ref().len())) {
        Some(table) => Err(Error {
            line: Some(LineIndex::new(text).line_at(table.stops.span().start)),
            ..Error::new(path, format!("a row has 1 to {} stops", Gradients::MAX_STOPS))
        }),
        None => Ok(tables.iter().map(RowTable::gradient).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_rows_have_the_shapes_that_the_masters_rely_on() {
        let atlas = Gradients::built_in();
        let [diffuse, skin, underglow, enemy, ally] = &atlas.rows[..] else { panic!("five rows") };
        assert!(diffuse.color(0.0).iter().all(|&it| it > 0.1), "it stands in for ambient light");
        let redness = |row: &Gradient| row.color(0.45)[0] / row.color(0.45)[2];
        assert!(redness(skin) > 1.5 * redness(diffuse));
        assert_eq!([underglow.color(0.0), underglow.color(1.0)], [[0.0; 3]; 2]);
        for rim in [enemy, ally] {
            assert_eq!(rim.color(0.5), [0.0; 3]);
            assert!(rim.color(1.0).iter().any(|&it| it > 1.0));
        }
    }

    #[test]
    fn saving_changes_only_the_edited_row() {
        let mut atlas = Gradients::clone(&Gradients::built_in());
        assert_eq!(atlas.to_toml().unwrap(), GRADIENTS);
        atlas.rows[2].stops[1] = Stop { at: 0.125, color: [3.0, 0.5, 0.0] };
        let text = atlas.to_toml().unwrap();
        assert_eq!(parse("a".as_ref(), &text).unwrap(), atlas.rows);
        assert_eq!(text.lines().zip(GRADIENTS.lines()).filter(|(a, b)| a != b).count(), 1);
    }
}
