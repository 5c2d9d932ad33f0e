//! Finds a file by its short name: in a project's folders, or else embedded in the program.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::{Error, parse_toml, read_text};

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../", $name)))),*] };
}

/// The path within a project, and the text, of each built-in file.
pub const BUILT_IN: &[(&str, &str)] = embedded![
    "breakables/glass.toml",
    "breakables/stone.toml",
    "breakables/wood.toml",
    "effects/crash.toml",
    "effects/debris_dust.toml",
    "effects/dust.toml",
    "effects/glass_break.toml",
    "effects/glass_chips.toml",
    "effects/glass_shards.toml",
    "effects/mud_spray.toml",
    "effects/snow_spray.toml",
    "effects/sparks.toml",
    "effects/splash.toml",
    "effects/stone_break.toml",
    "effects/stone_chips.toml",
    "effects/wood_break.toml",
    "effects/wood_chips.toml",
    "surfaces/default.toml",
];

/// A kind of file, which has a folder of its own in a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A particle effect, in `effects/`.
    Effect,
    /// A table of ground surfaces, in `surfaces/`.
    Surfaces,
    /// A breakable prop's profile, in `breakables/`.
    Breakable,
}

impl Kind {
    fn folder(self) -> &'static str {
        ["effects", "surfaces", "breakables"][self as usize]
    }
}

/// The folders whose files take the place of the built-in ones, strongest first.
#[derive(Clone, Debug, Default)]
pub struct Assets(pub Vec<PathBuf>);

impl Assets {
    /// Where a relative path may be: in each folder, then in the working directory.
    pub fn places_of(&self, path: &str) -> Vec<PathBuf> {
        let path = PathBuf::from(path.replace('\\', "/"));
        self.0.iter().map(|folder| folder.join(&path)).chain([path.clone()]).collect()
    }

    /// The first of [`places_of`](Self::places_of) that exists, or else the first.
    pub fn locate(&self, path: &str) -> PathBuf {
        let mut places = self.places_of(path);
        places.swap_remove(places.iter().position(|place| place.exists()).unwrap_or(0))
    }

    /// Every file that could be what `name` means. A name with an extension is a path.
    pub fn places(&self, kind: Kind, name: &str) -> Vec<PathBuf> {
        if Path::new(name).extension().is_some() {
            return self.places_of(name);
        }
        let mut spellings = vec![name.to_owned(), name.to_lowercase()];
        spellings.dedup();
        let within = |folder: &PathBuf| {
            let folder = folder.join(kind.folder());
            spellings.iter().map(move |name| folder.join(format!("{name}.toml")))
        };
        self.0.iter().flat_map(within).collect()
    }

    /// Parses the file that `name` means, and says which one that was.
    pub(crate) fn read<T: DeserializeOwned>(
        &self,
        kind: Kind,
        name: &str,
    ) -> Result<(T, PathBuf), Error> {
        let places = self.places(kind, name);
        let relative = format!("{}/{}.toml", kind.folder(), name.to_lowercase());
        let built_in = BUILT_IN.iter().find(|(path, _)| *path == relative);
        let found = match (places.iter().find(|place| place.exists()), built_in) {
            (Some(path), _) => read_text(path).map(|text| (path.clone(), text)),
            (None, Some((path, text))) => Ok((path.into(), (*text).to_owned())),
            (None, None) => Err(missing(kind, name)),
        };
        let parsed = found.and_then(|(path, text)| Ok((parse_toml(&path, &text)?, path)));
        parsed.map_err(|error| Error { related: places, ..error })
    }
}

fn missing(kind: Kind, name: &str) -> Error {
    let folder = kind.folder();
    let stem = |(path, _): &(&'static str, _)| {
        path.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".toml")
    };
    let names = BUILT_IN.iter().filter_map(stem).collect::<Vec<_>>().join(", ");
    let message = format!("is no file, nor in the project's {folder}/, nor built in ({names})");
    Error::new(name.as_ref(), message)
}

/// A name as the file at `path` means it: one with an extension is a path from there.
pub(crate) fn resolved(name: &str, path: &Path) -> String {
    if Path::new(name).extension().is_none() {
        return name.to_owned();
    }
    let file = crate::files::folder_of(path).join(name.replace('\\', "/"));
    std::path::absolute(&file).unwrap_or(file).display().to_string()
}
