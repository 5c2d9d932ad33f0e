//! Reports files that have been saved, once they are whole.
//!
//! Editors save by writing in place, by truncating first, or by renaming a new file over the old.
//! So this watches folders, never files, and waits for a writer to finish before it reports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use tempfile::TempDir;

use crate::Error;

/// How long a file must be left alone when nothing says that its writer has finished, or when it
/// is missing or empty, as it is half-way through some saves.
const SETTLE_TIME: Duration =
    Duration::from_millis(if cfg!(target_os = "linux") { 200 } else { 30 });
/// How long [`Watcher::sync`] waits for the system's events to catch up.
const SYNC_TIMEOUT: Duration = Duration::from_secs(2);

/// A change that has not been reported yet.
struct Change {
    at: Instant,
    /// Its writer has closed it, or it was renamed into place.
    is_finished: bool,
}

/// Watches files and folders, including ones that do not exist yet.
pub struct Watcher {
    backend: RecommendedWatcher,
    events: Receiver<(Instant, notify::Result<Event>)>,
    /// The real path of each file or folder that was asked for, and the paths it was asked for by.
    targets: BTreeSet<(PathBuf, PathBuf)>,
    /// The folders that the backend watches, each without its subfolders.
    folders: BTreeSet<PathBuf>,
    changes: BTreeMap<PathBuf, Change>,
    /// Where [`Self::sync`] makes an event of its own.
    marker_folder: TempDir,
    syncs: u64,
}

impl Watcher {
    /// A watcher of nothing yet.
    ///
    /// # Errors
    /// If the system has no watches to spare.
    pub fn new() -> Result<Self, Error> {
        let fail =
            |error: &dyn std::fmt::Display| Error::new(format!("cannot watch files: {error}"));
        let (sender, events) = channel();
        let forward = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| is_read(event) || is_repeat(event)) {
                sender.send((Instant::now(), event)).ok();
            }
        };
        let mut backend = notify::recommended_watcher(forward).map_err(|error| fail(&error))?;
        let marker_folder = TempDir::new().map_err(|error| fail(&error))?;
        backend
            .watch(&real_path(marker_folder.path()), RecursiveMode::NonRecursive)
            .map_err(|error| fail(&error))?;
        let (targets, folders, changes) = Default::default();
        Ok(Self { backend, events, targets, folders, changes, marker_folder, syncs: 0 })
    }

    /// Watches a file, or every file under a folder at any depth. Changes are reported under the
    /// absolute form of `path`.
    pub fn watch(&mut self, path: impl AsRef<Path>) {
        let asked = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        // A link's own place and what it leads to can each be saved over.
        for real in [real_path(&asked), real_place(&asked)] {
            if self.targets.insert((real.clone(), asked.clone())) {
                self.cover(&real, &mut Vec::new());
            }
        }
    }

    /// The files whose saving has finished since the last call. It never blocks.
    pub fn poll(&mut self) -> Vec<PathBuf> {
        while let Ok((at, event)) = self.events.try_recv() {
            self.note(at, event);
        }
        let has_content = |path: &Path| fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0);
        self.report(|path, change| {
            change.at.elapsed() >= SETTLE_TIME || (change.is_finished && has_content(path))
        })
    }

    /// Every file changed before this call and not yet reported, whatever its state. For a program
    /// that is driven by a script, which saves a file and expects the next command to see it.
    pub fn sync(&mut self) -> Vec<PathBuf> {
        // Events arrive in order, so once the marker's is here, all earlier ones are too.
        self.syncs += 1;
        let marker = real_path(self.marker_folder.path()).join(self.syncs.to_string());
        let deadline = Instant::now() + SYNC_TIMEOUT;
        let mut is_due = fs::write(&marker, "").is_ok();
        while is_due
            && let Ok((at, event)) =
                self.events.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            is_due = !event.as_ref().is_ok_and(|event| event.paths.contains(&marker));
            self.note(at, event);
        }
        fs::remove_file(marker).ok();
        [self.poll(), self.report(|_, _| true)].concat()
    }

    fn report(&mut self, is_ready: impl Fn(&Path, &Change) -> bool) -> Vec<PathBuf> {
        let ready = self.changes.extract_if(.., |path, change| is_ready(path, change));
        let as_asked = |(path, _): (PathBuf, Change)| {
            self.targets.iter().filter_map(move |(real, asked)| {
                Some(asked.components().chain(path.strip_prefix(real).ok()?.components()).collect())
            })
        };
        ready.flat_map(as_asked).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn note(&mut self, at: Instant, event: notify::Result<Event>) {
        let event = match event {
            Ok(event) => event,
            Err(error) => return log::warn!("watching files: {error}"),
        };
        if event.need_rescan() {
            return self.rescan(Path::new(""), at);
        }
        let is_finished = matches!(
            event.kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::To))
        );
        let is_touch = matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_)));
        for path in event.paths {
            if self.folders.contains(&path) || path.is_dir() {
                if !is_touch {
                    self.rescan(&path, at);
                }
            } else if self.targets.iter().any(|(real, _)| path.starts_with(real)) && !is_touch {
                self.changes.insert(path, Change { at, is_finished });
            }
        }
    }

    /// A folder has come, gone or moved, and with it files that made no events of their own.
    fn rescan(&mut self, folder: &Path, at: Instant) {
        for stale in self.folders.extract_if(.., |watched| watched.starts_with(folder)) {
            self.backend.unwatch(&stale).ok();
        }
        let mut found = Vec::new();
        for (real, _) in self.targets.clone() {
            if real.starts_with(folder) {
                self.cover(&real, &mut found);
            } else if folder.starts_with(&real) {
                self.cover(folder, &mut found);
            }
        }
        self.changes
            .extend(found.into_iter().map(|path| (path, Change { at, is_finished: false })));
    }

    /// Watches the nearest folder above `path` that exists, and all folders at or under `path`.
    /// The files there are added to `found`.
    fn cover(&mut self, path: &Path, found: &mut Vec<PathBuf>) {
        // From the top down, so that a folder made meanwhile is either seen here or makes an event.
        let existing = path.ancestors().skip(1).position(Path::is_dir).map_or(0, |index| index + 1);
        let parents: Vec<_> = path.ancestors().skip(1).take(existing).collect();
        parents
            .into_iter()
            .rev()
            .filter(|parent| parent.is_dir())
            .for_each(|parent| self.add_folder(parent));
        let mut unvisited = vec![path.to_owned()];
        while let Some(path) = unvisited.pop() {
            match fs::symlink_metadata(&path) {
                Ok(metadata) if metadata.is_dir() => {
                    self.add_folder(&path);
                    unvisited.extend(
                        fs::read_dir(&path)
                            .into_iter()
                            .flatten()
                            .flatten()
                            .map(|entry| entry.path()),
                    );
                }
                Ok(_) => found.push(path),
                Err(_) => {}
            }
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        if self.folders.insert(folder.to_owned())
            && let Err(error) = self.backend.watch(folder, RecursiveMode::NonRecursive)
        {
            log::warn!("cannot watch {}: {error}", folder.display());
        }
    }
}

fn is_read(event: &Event) -> bool {
    event.kind.is_access() && event.kind != EventKind::Access(AccessKind::Close(AccessMode::Write))
}

/// Linux reports a rename as its two halves and then again as a whole. A poll that fell between
/// them would report one save twice.
fn is_repeat(event: &Event) -> bool {
    event.kind == EventKind::Modify(ModifyKind::Name(RenameMode::Both))
}

/// `path` with links resolved, as far down as it exists.
fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| real_place(path))
}

/// As [`real_path`], but if `path` is itself a link, where the link is.
fn real_place(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_path(parent).join(name),
        _ => path,
    }
}

pub(crate) fn is_same_file(left: &Path, right: &Path) -> bool {
    left.file_name() == right.file_name() && real_path(left) == real_path(right)
}
