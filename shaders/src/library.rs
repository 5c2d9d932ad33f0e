//! Turns a shader's name into SPIR-V that is ready for a pipeline.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::bindings::{Linked, Mismatch, link};
use crate::cache::{self, Cache};
use crate::compiler::Compiler;
use crate::looks::{self, Look};
use crate::sources::Folders;
use crate::tunables::Slots;
use crate::unit::{File, Unit};
use crate::{Error, Request, Shader, Stage, Tunable};

/// Every shader that the program can use. Many threads may compile at once.
pub struct Library {
    folders: Folders,
    cache: Option<Cache>,
    compiler: Compiler,
    /// By `<name>`.
    generated: Mutex<BTreeMap<String, String>>,
    /// The same, for the looks that are in use.
    looks: Mutex<BTreeMap<String, String>>,
    slots: Slots,
    /// By file, as it was when it last compiled, so that a broken edit changes none.
    tunables: Mutex<BTreeMap<String, Vec<Tunable>>>,
}

impl Library {
    /// A library in which a file in one of `override_folders`, strongest first, takes the place of
    /// the embedded file of the same relative path.
    pub fn new(override_folders: Vec<PathBuf>, cache_folder: Option<PathBuf>) -> Self {
        let (folders, slots) = (Folders::new(override_folders), Slots::default());
        // In order of name, so that the same files always get the same slots and cache keys.
        let tunables = folders.names().into_iter().map(|name| {
            let declared = |from: &Folders| {
                Some(File::prepare(from.read(&name).ok()??, &slots).ok()?.tunables)
            };
            // An override that turns out not to compile leaves the embedded file in use.
            let both = [&folders, &Folders::default()]
                .into_iter()
                .filter_map(declared)
                .flatten()
                .collect();
            (name, both)
        });
        let tunables = Mutex::new(tunables.collect());
        let (compiler, generated) = Default::default();
        let looks = Mutex::new(looks::includes([]));
        Self {
            folders,
            cache: cache_folder.map(Cache::new),
            compiler,
            generated,
            looks,
            slots,
            tunables,
        }
    }

    /// Gives the text for `#include <name>`.
    pub fn define_include(&self, name: &str, source: String) {
        lock(&self.generated).insert(format!("<{name}>"), source);
    }

    /// Replaces the looks that shaders are compiled with from now on.
    pub fn set_looks<'a>(&self, looks: impl IntoIterator<Item = &'a Look>) {
        *lock(&self.looks) = looks::includes(looks);
    }

    /// Compiles a look where it would be used, and keeps nothing.
    ///
    /// # Errors
    /// If it does not compile there. The message has the look's own file and line.
    pub fn check_look(&self, look: &Look) -> Result<(), Error> {
        let mut generated = lock(&self.generated).clone();
        generated.extend(looks::includes([look]));
        let (mut unit, request) =
            (Unit::default(), Request { path: "mesh/surface.frag", ..Request::default() });
        let compiled =
            unit.read(request.path, &self.folders, &generated, &self.slots).and_then(|()| {
                let root = unit.get(request.path).map_or("", |file| &file.text);
                self.compiler.compile(&unit, root, &request, Stage::Fragment)
            });
        compiled
            .map(drop)
            .map_err(|message| Error { message: look.relabel(&message), files: unit.names() })
    }

    /// Starts the compiler in the background, if there are folders to edit, so that the first
    /// save does not wait a tenth of a second for it.
    pub fn expect_edits(&self) {
        if !self.folders.is_empty() {
            self.compiler.warm_up();
        }
    }

    /// Compiles the files as they are now, or takes the result from the cache.
    ///
    /// # Errors
    /// If a file is missing, empty or wrong, or uses a resource that the request does not offer.
    pub fn compile(&self, request: &Request) -> Result<Shader, Error> {
        let mut unit = Unit::default();
        match self.build(request, &mut unit) {
            Ok((stage, Linked { spirv, group_size })) => {
                let files = unit.names();
                let each = unit.files.values().flatten().flat_map(|file| &file.tunables);
                let tunables = each.map(|tunable| tunable.slot).collect();
                let declared = unit
                    .files
                    .into_iter()
                    .map(|(name, file)| (name, file.map_or_else(Vec::new, |it| it.tunables)));
                lock(&self.tunables).extend(declared);
                Ok(Shader { spirv, stage, group_size, files, tunables })
            }
            Err(message) => Err(Error { message, files: unit.names() }),
        }
    }

    /// What [`Shader::files`] calls a file in one of the override folders.
    pub fn name_of(&self, changed: &Path) -> Option<String> {
        self.folders.name_of(changed)
    }

    /// Every `@cvar`, by slot. One that several files declare has the first file's default.
    pub fn tunables(&self) -> Vec<Tunable> {
        let mut tunables: Vec<_> = lock(&self.tunables).values().flatten().cloned().collect();
        tunables.sort_by_key(|tunable| tunable.slot);
        tunables.dedup_by_key(|tunable| tunable.slot);
        tunables
    }

    fn build(&self, request: &Request, unit: &mut Unit) -> Result<(Stage, Linked), String> {
        let path = request.path;
        let stage = Stage::of(path)
            .ok_or_else(|| format!("{path}: a shader's name ends in .vert, .frag or .comp"))?;
        let folders = if request.embedded_only { &Folders::default() } else { &self.folders };
        let mut generated = lock(&self.generated).clone();
        generated.extend(if request.embedded_only {
            looks::includes([])
        } else {
            lock(&self.looks).clone()
        });
        unit.read(path, folders, &generated, &self.slots)?;
        let root = unit.get(path).ok_or_else(|| format!("{path}: there is no such shader"))?;

        let key = cache::key(unit, request);
        if let Some(linked) = self.cache.as_ref().and_then(|cache| cache.load(key)) {
            return Ok((stage, linked));
        }
        let spirv = self.compiler.compile(unit, &root.text, request, stage)?;
        let linked =
            link(&spirv, request.bindings).map_err(|mismatch| locate(&mismatch, root, unit))?;
        if let Some(cache) = &self.cache {
            cache.store(key, &linked);
        }
        Ok((stage, linked))
    }
}

/// SPIR-V keeps no lines for globals, so this looks for the resource's declaration in the text.
fn locate(mismatch: &Mismatch, root: &File, unit: &Unit) -> String {
    let find = |keywords: &[&str]| {
        let is_declaration = |line: &str| {
            let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            words.contains(&mismatch.name.as_str())
                && keywords.iter().any(|keyword| line.contains(keyword))
        };
        let mut files = [root].into_iter().chain(unit.files.values().flatten());
        files.find_map(|file| Some((file, file.text.lines().position(is_declaration)?)))
    };
    let (file, index) = find(&["uniform", "buffer"]).or_else(|| find(&[";"])).unwrap_or((root, 0));
    format!("{}:{}: {}", file.label, index + 1, mismatch.reason)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
