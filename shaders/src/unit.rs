//! A shader and everything it includes, read once.
//!
//! The cache key and the compiler both work from this snapshot, so a file saved during a compile
//! cannot put new code under an old key.

use std::collections::BTreeMap;

use crate::sources::{Folders, Source};
use crate::tunables::{Slots, Tunable, rewrite_line};

const MAX_FILES: usize = 1024;

pub(crate) struct File {
    pub label: String,
    /// Line for line as written, with tunables replaced.
    pub text: String,
    pub tunables: Vec<Tunable>,
}

impl File {
    pub fn prepare(source: Source, slots: &Slots) -> Result<Self, String> {
        let mut file = Self { label: source.label, text: String::new(), tunables: Vec::new() };
        for (number, line) in (1..).zip(source.text.lines()) {
            match rewrite_line(line, slots)
                .map_err(|fault| format!("{}:{number}: {fault}", file.label))?
            {
                Some((replacement, tunable)) => {
                    file.text += &replacement;
                    file.tunables.push(tunable);
                }
                // The preamble has its own, and a shader pasted from elsewhere should still work.
                None if directive(line, "version").is_some() => {}
                None => file.text += line,
            }
            file.text.push('\n');
        }
        Ok(file)
    }
}

#[derive(Default)]
pub(crate) struct Unit {
    /// By name, with nothing for one that was looked for and is absent. Generated text is under
    /// `<name>`.
    pub files: BTreeMap<String, Option<File>>,
}

impl Unit {
    /// Reads `root` and what its `#include` lines name, even those that an `#if` skips.
    pub fn read(
        &mut self,
        root: &str,
        folders: &Folders,
        generated: &BTreeMap<String, String>,
        slots: &Slots,
    ) -> Result<(), String> {
        let mut wanted = vec![vec![root.to_owned()]];
        while let Some(candidates) = wanted.pop() {
            for name in candidates {
                if !self.files.contains_key(&name) {
                    self.files.insert(name.clone(), None);
                    let source = match generated.get(&name) {
                        Some(text) => Some(Source { label: name.clone(), text: text.clone() }),
                        None => folders.read(&name)?,
                    };
                    let file = source.map(|source| File::prepare(source, slots)).transpose()?;
                    let lines = file.iter().flat_map(|file| file.text.lines());
                    wanted.extend(
                        lines.filter_map(included).map(|target| candidates_for(target, &name)),
                    );
                    self.files.insert(name.clone(), file);
                }
                if self.get(&name).is_some() {
                    break;
                }
            }
            if self.files.len() > MAX_FILES {
                return Err(format!("{root}: it includes more than {MAX_FILES} files"));
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&File> {
        self.files.get(name)?.as_ref()
    }

    /// The name and text that `#include target` means in the file `from`.
    pub fn include(&self, target: &str, from: &str) -> Option<(String, &File)> {
        candidates_for(target, from)
            .into_iter()
            .find_map(|name| self.get(&name).map(|file| (name, file)))
    }

    /// The names of the files that a change to could alter the result.
    pub fn names(&self) -> Vec<String> {
        self.files.keys().filter(|name| !name.starts_with('<')).cloned().collect()
    }
}

fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name)?.trim_start())
}

/// `a/b.glsl` for a quoted include, `<name>` for a generated one.
fn included(line: &str) -> Option<&str> {
    let rest = directive(line, "include")?;
    match rest.strip_prefix('"') {
        Some(quoted) => Some(quoted.split_once('"')?.0),
        None => Some(&rest[..=rest.find('>')?]),
    }
}

/// From the shader root, then from the including file.
fn candidates_for(target: &str, from: &str) -> Vec<String> {
    if target.starts_with('<') {
        return vec![target.to_owned()];
    }
    let beside = from.rsplit_once('/').map(|(folder, _)| format!("{folder}/{target}"));
    [Some(target.to_owned()), beside].iter().flatten().filter_map(|path| normalise(path)).collect()
}

/// Nothing for a path that leaves the shader root.
fn normalise(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ if part.contains(':') => return None,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
