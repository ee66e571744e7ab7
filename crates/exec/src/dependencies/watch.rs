//! Collects the user's files that builds and runs have read, for a command that waits for changes.

pub use super::has_changed_since;

use super::{Dependency, Tracker};
use crate::cache;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
struct Collected {
    dependencies: BTreeSet<Dependency>,
    trackers: Vec<Arc<Tracker>>,
}

/// `None` until [`start`].
static COLLECTED: Mutex<Option<Collected>> = Mutex::new(None);

/// Starts collecting. From now on, a solution in Python or JavaScript reports its imports too.
pub fn start() {
    COLLECTED.lock().get_or_insert_default();
}

pub(crate) fn is_started() -> bool {
    COLLECTED.lock().is_some()
}

pub(crate) fn add<'a>(dependencies: impl IntoIterator<Item = &'a Dependency>) {
    if let Some(collected) = &mut *COLLECTED.lock() {
        collected.dependencies.extend(dependencies.into_iter().cloned());
    }
}

pub(crate) fn add_runs(tracker: &Arc<Tracker>) {
    if let Some(collected) = &mut *COLLECTED.lock() {
        collected.trackers.push(Arc::clone(tracker));
    }
}

/// The files that have been read or looked for since [`start`]. Some of them may not exist.
pub fn files() -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    if let Some(Collected { dependencies, trackers }) = &mut *COLLECTED.lock() {
        for ended in trackers.extract_if(.., |it| Arc::strong_count(it) == 1) {
            dependencies.extend(ended.files_read().into_iter().map(Dependency::Content));
        }
        files.extend(trackers.iter().flat_map(|it| it.files_read()));
        files.extend(dependencies.iter().flat_map(Dependency::files));
    }
    // A folder changes whenever anything is saved in it, such as a failing case.
    files.retain(|it| !it.is_dir());
    // A program of several files is built from a copy in the cache, which each run may make anew.
    if let Some(cache) = cache::lasting_root() {
        files.retain(|it| !it.starts_with(&cache));
    }
    files
}
