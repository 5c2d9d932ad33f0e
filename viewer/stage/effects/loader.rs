//! Files that are loaded off the frame's thread when first asked for, and again when saved.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;
use std::thread::JoinHandle;

use crumple_content::Error;
use crumple_content::fx::Assets;

/// Something read from a file, and the files that it was, or might be, made from.
pub(super) type Loaded<T> = Result<(T, Vec<PathBuf>), Error>;

struct Entry<T> {
    /// The last good version.
    value: Option<Arc<T>>,
    job: Option<JoinHandle<Loaded<T>>>,
    files: Vec<PathBuf>,
    error: Option<Error>,
    is_new: bool,
}

/// What has come of the loads since this was last taken.
#[derive(Debug, Default)]
pub struct LoadNews {
    /// Files to watch.
    pub files: Vec<PathBuf>,
    /// How many saved files were accepted.
    pub reloads: u64,
}

pub(super) struct Loader<T> {
    load: fn(&str, &Assets) -> Loaded<T>,
    entries: HashMap<String, Entry<T>>,
}

impl<T: Send + 'static> Loader<T> {
    pub fn new(load: fn(&str, &Assets) -> Loaded<T>) -> Self {
        Self { load, entries: HashMap::new() }
    }

    /// What `name` means, or nothing if its file is broken.
    pub fn get(&mut self, name: &str, assets: &Assets) -> Poll<Option<Arc<T>>> {
        let Some(entry) = self.entries.get(name) else {
            let job = Some(start(self.load, name, assets));
            let entry = Entry { value: None, job, files: Vec::new(), error: None, is_new: true };
            self.entries.insert(name.to_owned(), entry);
            return Poll::Pending;
        };
        if entry.is_new { Poll::Pending } else { Poll::Ready(entry.value.clone()) }
    }

    pub fn reload(&mut self, is_changed: impl Fn(&[PathBuf]) -> bool, assets: &Assets) {
        for (name, entry) in self.entries.iter_mut().filter(|(_, entry)| is_changed(&entry.files)) {
            entry.job = Some(start(self.load, name, assets));
        }
    }

    /// Takes the loads that have finished, or with `wait` all. A fault is logged once.
    pub fn land(&mut self, wait: bool, news: &mut LoadNews) {
        for entry in self.entries.values_mut() {
            let Some(job) = entry.job.take_if(|job| wait || job.is_finished()) else { continue };
            match job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok((value, files)) => {
                    (entry.value, entry.files, entry.error) = (Some(Arc::new(value)), files, None);
                    news.reloads += u64::from(!entry.is_new);
                }
                Err(error) => {
                    log::error!("{error}");
                    entry.files = [&error.related[..], std::slice::from_ref(&error.path)].concat();
                    entry.error = Some(error);
                }
            }
            entry.is_new = false;
            news.files.extend(entry.files.iter().cloned());
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.entries.values().filter_map(|entry| entry.error.as_ref())
    }
}

fn start<T: Send + 'static>(
    load: fn(&str, &Assets) -> Loaded<T>,
    name: &str,
    assets: &Assets,
) -> JoinHandle<Loaded<T>> {
    let (name, assets) = (name.to_owned(), assets.clone());
    std::thread::spawn(move || load(&name, &assets))
}
