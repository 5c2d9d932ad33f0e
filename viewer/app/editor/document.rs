//! A TOML file that is changed key by key. Its comments, layout and encoding stay as they were.

use std::path::{Path, PathBuf};

use anyhow::Context;
use crumple_console::TextFile;
use crumple_content::is_same_name;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    original: TextFile,
    toml: DocumentMut,
}

impl Document {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let original = TextFile::read(path)?;
        let toml = original.text().parse().with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), original, toml })
    }

    /// A file that does not exist yet.
    pub fn new(path: &Path, text: &str) -> anyhow::Result<Self> {
        Ok(Self { path: path.to_owned(), original: TextFile::default(), toml: text.parse()? })
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }

    /// Writes it, unless the file says just this already, and tells which.
    pub fn save(&self) -> anyhow::Result<bool> {
        let is_changed = !self.original.text().lines().eq(self.text().lines());
        if is_changed {
            self.original.rewrite(&self.path, &self.text())?;
        }
        Ok(is_changed)
    }

    /// Whether the file has changed since it was read.
    pub fn is_outdated(&self) -> bool {
        !TextFile::read_optional(&self.path).is_ok_and(|now| now.text() == self.original.text())
    }

    /// What is at the end of some keys. An item of a list is known by its number, from 1.
    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter().try_fold(self.toml.as_item(), |item, key| match item.as_table_like() {
            Some(table) => table.get(&spelling(table, key)),
            None => item.get(index(key)?),
        })
    }

    /// Sets a value, and makes any table on the way to it.
    pub fn set(&mut self, keys: &[&str], value: Value) -> anyhow::Result<()> {
        let missing = format!("{} has no place for {}", self.path.display(), keys.join("."));
        match self.make(keys).context(missing)? {
            Item::Value(old) => replace(old, value),
            other => *other = Item::Value(value),
        }
        Ok(())
    }

    /// Drops from a table the keys that are not wanted.
    pub fn retain(&mut self, keys: &[&str], is_wanted: impl Fn(&str) -> bool) {
        let exists = self.get(keys).is_some();
        if let Some(table) = exists.then(|| self.make(keys)?.as_table_like_mut()).flatten() {
            let names: Vec<_> = table.iter().map(|(name, _)| name.to_owned()).collect();
            names.iter().filter(|name| !is_wanted(name)).for_each(|name| drop(table.remove(name)));
        }
    }

    /// Adds a table to the end of a list such as `[[vehicle]]`.
    pub fn push_table(&mut self, list: &str) -> anyhow::Result<()> {
        match self.toml.get_mut(list).and_then(Item::as_array_mut) {
            Some(inline) => inline.push(InlineTable::new()),
            None => self.append(&format!("[[{list}]]\n"))?,
        }
        Ok(())
    }

    /// Copies one of another document's top keys, with all that is under it.
    pub fn copy_from(&mut self, other: &Self, key: &str) -> anyhow::Result<()> {
        let mut section = other.toml.clone();
        section.retain(|name, _| name == key);
        self.append(&section.to_string())
    }

    /// As text, since a table that is added otherwise goes before the file's last comments.
    fn append(&mut self, tables: &str) -> anyhow::Result<()> {
        self.toml = format!("{}\n\n{}", self.text().trim_end(), tables.trim_start()).parse()?;
        Ok(())
    }

    fn make(&mut self, keys: &[&str]) -> Option<&mut Item> {
        keys.iter().try_fold(self.toml.as_item_mut(), |item, key| {
            if !item.is_table_like() {
                return item.get_mut(index(key)?);
            }
            let is_one_line = item.is_inline_table() && !item.to_string().contains('\n');
            let table = item.as_table_like_mut()?;
            let name = spelling(table, key);
            if !table.contains_key(&name) {
                let mut dotted = InlineTable::new();
                dotted.set_dotted(true);
                table.insert(&name, Item::Value(dotted.into()));
                if is_one_line && !table.is_dotted() {
                    // Or the space before its brace would now stand before a comma.
                    table.fmt();
                }
            }
            table.get_mut(&name)
        })
    }
}

/// How a table spells a key, if it has it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    let alike = || table.iter().map(|(name, _)| name).find(|name| is_same_name(name, key));
    if table.contains_key(key) { key } else { alike().unwrap_or(key) }.to_owned()
}

fn index(number: &str) -> Option<usize> {
    number.parse::<usize>().ok()?.checked_sub(1)
}

/// Keeps the comments round a value, and those inside a list that stays as long as it was.
fn replace(old: &mut Value, mut new: Value) {
    match (old, new.as_array()) {
        (Value::Array(old), Some(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| replace(old, new.clone()));
        }
        (old, _) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// A number with the fewest digits that read back as it.
pub fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or_else(|_| f64::from(value).into())
}

/// One value as itself, and several as a list.
pub fn one_or_list(values: impl IntoIterator<Item = Value>) -> Value {
    <[Value; 1]>::try_from(Vec::from_iter(values))
        .map_or_else(|all| Array::from_iter(all).into(), |[one]| one)
}

/// How the file at `from` names another: relatively if that is nearby, so that a project can move.
pub fn reference(file: &Path, from: &Path) -> anyhow::Result<String> {
    let (file, from) = (std::path::absolute(file)?, std::path::absolute(from)?);
    let relative = |(climb, shared): (&str, &Path)| {
        let path = Path::new(climb).join(file.strip_prefix(shared.parent().map(|_| shared)?).ok()?);
        // Above a link, `..` leads somewhere else.
        let arrives =
            || Some(from.with_file_name(&path).canonicalize().ok()? == file.canonicalize().ok()?);
        (climb.is_empty() || arrives()?).then_some(path)
    };
    let nearby = ["", "..", "../.."].into_iter().zip(from.ancestors().skip(1)).find_map(relative);
    let path = nearby.unwrap_or_else(|| file.clone());
    let name = path.to_str().with_context(|| format!("{} is not valid Unicode", path.display()))?;
    Ok(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, key: &str, value: &str) -> String {
        let mut document = Document::new("a.toml".as_ref(), text).unwrap();
        document.set(&key.split('.').collect::<Vec<_>>(), value.parse().unwrap()).unwrap();
        document.text()
    }

    #[test]
    fn a_value_changes_where_it_stands_however_it_was_written() {
        for (text, expected) in [
            (
                "[[v]]\nm.Paint.base_color = [1, 1]  # why\n",
                "[[v]]\nm.Paint.base_color = [2, 3]  # why\n",
            ),
            (
                "v = [{ m = { paint = { BaseColor = 1 } } }]\n",
                "v = [{ m = { paint = { BaseColor = [2, 3] } } }]\n",
            ),
            (
                "[[v]]\n[v.m.paint]\nbasecolor = [\n  1, # red\n  1,\n]\n",
                "[[v]]\n[v.m.paint]\nbasecolor = [\n  2, # red\n  3,\n]\n",
            ),
        ] {
            assert_eq!(edited(text, "v.1.m.paint.BaseColor", "[2, 3]"), expected);
        }
    }

    #[test]
    fn a_new_key_follows_the_style_of_its_table() {
        for (text, expected) in [
            ("[[v]]\na = 1\n\n# Next\n[w]\n", "[[v]]\na = 1\nm.paint.b = 2\n\n# Next\n[w]\n"),
            ("[[v]]\nm.paint = { a = 1 } # why\n", "[[v]]\nm.paint = { a = 1, b = 2 } # why\n"),
            ("[[v]]\nm.paint.a = 1\n", "[[v]]\nm.paint.a = 1\nm.paint.b = 2\n"),
            ("[[v]]\n[v.m.paint]\na = 1\n", "[[v]]\n[v.m.paint]\na = 1\nb = 2\n"),
        ] {
            assert_eq!(edited(text, "v.1.m.paint.b", "2"), expected);
        }
    }
}
