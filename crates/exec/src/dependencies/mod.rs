//! What a cached result depends on. A build, a precompiled header and a learned format are each
//! stored with their [`Dependencies`], and are used again only while those are unchanged.
//!
//! The tools say what they read: a compiler in its [`Report`], and an interpreter in the log of a
//! [`Tracker`]. For example, after `#include LIB` the report names the header behind that macro.

pub mod guess;
mod report;
mod tracker;
pub mod watch;

pub use report::{Report, include_path};
pub use tracker::{Event, Tracker};

use crate::cache;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};
use twinfall_core::error::{Error, Result};

/// A larger file is compared by its length and its time of last change, since hashing it is slow.
const MAX_HASHED_BYTES: u64 = 16 << 20;
/// A shell changes these variables with every command or folder.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Dependency {
    /// The content of a user's file, or the names in a folder.
    Content(PathBuf),
    /// A file of a compiler or an installed library. There are hundreds of them, so only their
    /// lengths and times of last change are compared.
    Installed(PathBuf),
    /// Whether anything is at this path.
    Presence(PathBuf),
    /// The files in `folders` that a search for one of `files` could find. A new `lib/bits/a.h`
    /// may be read in place of `/usr/include/bits/a.h`, although no file that was read has changed.
    Search {
        folders: BTreeSet<PathBuf>,
        files: BTreeSet<PathBuf>,
    },
    /// The files that a source seems to import, where its tool cannot say. See [`guess`].
    Imports {
        source: PathBuf,
        folders: Vec<PathBuf>,
    },
    Variable(String),
    /// All environment variables.
    Environment,
}

type State = [u8; blake3::OUT_LEN];

impl Dependency {
    /// The user's files that this stands for now.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Content(path) | Self::Presence(path) => vec![path.clone()],
            Self::Search { folders, files } => {
                folders.iter().flat_map(|folder| found_in(folder, files)).collect()
            }
            Self::Imports { source, folders } => {
                guess::imported(source, folders, &|_, _| true).into_iter().skip(1).collect()
            }
            Self::Installed(_) | Self::Variable(_) | Self::Environment => Vec::new(),
        }
    }

    fn state(&self) -> State {
        let text = match self {
            Self::Content(path) => format!("{path:?} {:?}", content(path)),
            Self::Installed(path) => format!("{path:?} {:?}", stamp(path)),
            Self::Presence(path) => format!("{path:?} {}", path.exists()),
            // The folders stay out of these two, so that copies of a source can share a build.
            Self::Search { .. } => format!("{:?}", self.files()),
            Self::Imports { .. } => {
                self.files().iter().map(|it| format!("{it:?} {:?}", content(it))).collect()
            }
            Self::Variable(name) => format!("{name} {:?}", env::var_os(name)),
            Self::Environment => {
                let all =
                    env::vars_os().filter(|it| !SHELL_VARIABLES.iter().any(|own| it.0 == *own));
                format!("{:?}", BTreeMap::from_iter(all))
            }
        };
        blake3::hash(text.as_bytes()).into()
    }
}

/// A file's length and its time of last change.
pub fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok()
}

fn content(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    if file.is_dir() {
        Some(format!("{:?}", names_in(path)))
    } else if file.is_file() && file.len() <= MAX_HASHED_BYTES {
        Some(blake3::hash(&fs::read(path).ok()?).to_string())
    } else {
        Some(format!("{:?}", stamp(path)))
    }
}

pub fn names_in(folder: &Path) -> BTreeSet<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name()).collect()
}

/// The files in `folder` whose path from there is the end of one of `files`.
fn found_in(folder: &Path, files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    // One listing of the folder saves asking the system about thousands of paths.
    let (names, mut found) = (names_in(folder), BTreeSet::new());
    for file in files {
        let mut parts = file.iter();
        while let Some(first) = parts.next() {
            if first == ".." || names.contains(first) {
                let path = PathBuf::from_iter(
                    [folder.as_os_str(), first].into_iter().chain(parts.clone()),
                );
                found.extend(path.is_file().then_some(path));
            }
        }
    }
    found
}

/// Whether a file was written, moved or linked to after `time`. A time in the future is ignored,
/// since it comes from a file server with another clock.
pub fn has_changed_since(path: &Path, time: SystemTime) -> bool {
    let changed = |file: fs::Metadata| {
        let since_1970 = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(since_1970)
    };
    let files = [path.metadata(), path.symlink_metadata()].into_iter().flatten();
    files.filter_map(changed).any(|it| time < it && it <= SystemTime::now())
}

/// Each dependency, with the state that it had when it was added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependencies(BTreeMap<Dependency, State>);

impl Dependencies {
    pub(crate) fn add(&mut self, dependency: Dependency) {
        self.0.entry(dependency).or_insert_with_key(Dependency::state);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Dependency> {
        self.0.keys()
    }

    /// The files whose content counts, whether they are the user's or installed.
    pub(crate) fn files_read(&self) -> impl Iterator<Item = &PathBuf> {
        self.iter().filter_map(|it| match it {
            Dependency::Content(path) | Dependency::Installed(path) => Some(path),
            _ => None,
        })
    }

    pub fn are_unchanged(&self) -> bool {
        self.0.iter().all(|(dependency, state)| dependency.state() == *state)
    }

    /// Whether one of the user's files has changed after `time`. A tool that began then may have
    /// read something else than what these states describe.
    pub(crate) fn have_changed_since(&self, time: SystemTime) -> bool {
        let mut files = self.iter().flat_map(Dependency::files);
        files.any(|it| !it.is_dir() && has_changed_since(&it, time))
    }

    /// The part of a cache key that stands for these states.
    pub(crate) fn key(&self) -> Vec<u8> {
        self.0.values().flatten().copied().collect()
    }

    pub(crate) fn load(path: &Path) -> Option<Self> {
        postcard::from_bytes(&fs::read(path).ok()?).ok()
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let bytes = postcard::to_stdvec(self).map_err(|cause| Error::file("write", path, cause))?;
        cache::write(path, bytes)
    }
}

impl FromIterator<Dependency> for Dependencies {
    fn from_iter<T: IntoIterator<Item = Dependency>>(all: T) -> Self {
        let mut dependencies = Self::default();
        all.into_iter().for_each(|it| dependencies.add(it));
        dependencies
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_notices_only_a_file_that_could_be_read_in_place_of_another() {
        let folder = tempfile::tempdir().unwrap();
        let folders = BTreeSet::from([folder.path().join("lib")]);
        let files = ["/usr/include/bits/a.h", "/other/../b.h"].map(PathBuf::from).into();
        let search = Dependency::Search { folders, files };
        let is_noticed = |name: &str| {
            let before = Dependencies::from_iter([search.clone()]);
            cache::write(&folder.path().join(name), "").unwrap();
            !before.are_unchanged()
        };
        assert_eq!(["lib/c.h", "lib/bits/c.h", "lib/x/a.h"].map(is_noticed), [false; 3]);
        assert_eq!(["lib/a.h", "lib/bits/a.h", "b.h"].map(is_noticed), [true; 3]);
    }

    #[test]
    fn a_users_file_is_compared_by_content_whatever_its_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.h");
        cache::write(&path, "2").unwrap();
        let (before, time) =
            (Dependencies::from_iter([Dependency::Content(path.clone())]), stamp(&path).unwrap().1);
        cache::write(&path, "3").unwrap();
        fs::File::open(&path).unwrap().set_modified(time).unwrap();
        assert!(!before.are_unchanged());
        cache::write(&path, "2").unwrap();
        assert!(before.are_unchanged());
    }
}
