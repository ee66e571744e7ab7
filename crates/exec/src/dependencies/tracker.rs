//! Keeps track of what a program's runs have read.
//!
//! Python and Node load a hook from `support/`, which appends to the program's log. A record of the
//! log is one letter (see [`Event`]), an absolute path and a zero byte.

use super::{Dependencies, Dependency, guess, has_changed_since};
use crate::{Launch, cache};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, iter};
use tempfile::{NamedTempFile, TempDir, TempPath};

/// A source with one of these words may read environment variables.
const ENVIRONMENT_WORDS: [&str; 8] =
    ["environ", "getenv", "Getenv", "GetEnv", "LookupEnv", "process.env", "env::var", "env::{"];

/// Holds the logs, so that none is left if a program is still in use when this process ends.
static LOGS: Mutex<Option<TempDir>> = Mutex::new(None);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `!`: the hook was loaded.
    Started,
    /// `r`: a file was read, or a folder was listed.
    Read,
    /// `w`: a file was opened for writing.
    Written,
    /// `i`: a file of an installed library was read or looked for.
    Installed,
    /// `+` or `-`: a path was found to exist, or not to exist.
    Tested { exists: bool },
    /// `?`: the program may have read files that are not reported, as when it starts another one.
    Unknown,
}

impl Event {
    fn from_letter(letter: u8) -> Self {
        match letter {
            b'!' => Self::Started,
            b'r' => Self::Read,
            b'w' => Self::Written,
            b'i' => Self::Installed,
            b'+' | b'-' => Self::Tested { exists: letter == b'+' },
            _ => Self::Unknown,
        }
    }
}

#[derive(Debug)]
pub struct Tracker {
    /// A time before the program's source was read. No run began earlier.
    started: SystemTime,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    log: Option<TempPath>,
    /// How much of the log has been read.
    log_bytes: usize,
    known: Dependencies,
    written: BTreeSet<PathBuf>,
    /// Whether the hook has reported, or the program needs none.
    is_reported: bool,
    /// Whether a run may have read something that `known` lacks, or has in another state.
    is_doubtful: bool,
}

impl Default for Tracker {
    fn default() -> Self {
        Self { started: SystemTime::now(), state: Mutex::default() }
    }
}

impl Tracker {
    pub fn remove_logs() {
        LOGS.lock().take();
    }

    pub fn note(&self, event: Event, path: &Path) {
        self.state.lock().note(event, path, self.started);
    }

    /// Notes the code of a compiled program. It runs in an empty folder and has no hook, so the
    /// data that it reads is taken to be the files whose paths it quotes.
    pub fn note_compiled(&self, sources: &[PathBuf]) {
        let mut state = self.state.lock();
        state.is_reported = true;
        // testlib has thousands of messages, and its use of the environment changes no result.
        for source in sources.iter().filter(|it| !it.ends_with("testlib.h")) {
            let text = guess::text_of(source);
            state.note_code(&text);
            let is_data = |it: &&str| !it.starts_with("/dev/") && !it.starts_with("/proc/");
            for name in guess::quoted(&text).filter(is_data) {
                let path = source.with_file_name("").join(name);
                if path.is_file() || (name.starts_with('/') && name.len() > 1) {
                    state.known.add(Dependency::Content(path));
                }
            }
        }
    }

    /// The variables that make Python or Node load its hook and write to a new log. Without
    /// `with_data`, Python reports only its imports, and its functions for files stay as they are.
    pub fn hook_variables(
        &self,
        is_python: bool,
        with_data: bool,
    ) -> Option<Vec<(OsString, OsString)>> {
        let support = cache::support().ok()?;
        let mut variables = if is_python {
            let own = env::var_os("PYTHONPATH").filter(|it| !it.is_empty());
            let folders =
                iter::once(support.join("python")).chain(own.iter().flat_map(env::split_paths));
            vec![("PYTHONPATH", env::join_paths(folders).ok()?)]
        } else {
            let hook =
                support.join("hook.cjs").to_str()?.replace('\\', "\\\\").replace('"', "\\\"");
            let options = format!("--require \"{hook}\"");
            vec![("NODE_OPTIONS", options.into()), ("WATCH_REPORT_DEPENDENCIES", "1".into())]
        };
        let mut logs = LOGS.lock();
        let folder = logs.take().or_else(|| TempDir::with_prefix("twinfall-").ok())?;
        let log = NamedTempFile::new_in(logs.insert(folder).path()).ok()?.into_temp_path();
        variables.push(("TWINFALL_READS", log.to_path_buf().into()));
        variables.extend(with_data.then(|| ("TWINFALL_READS_DATA", "1".into())));
        self.state.lock().log = Some(log);
        Some(variables.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Notes the files that a command names, such as an archive on Java's class path.
    pub fn note_named(&self, launch: &Launch) {
        let words = launch.arguments.iter().flat_map(env::split_paths);
        for file in words.filter(|it| it.is_absolute() && it.is_file()) {
            self.state.lock().known.add(Dependency::Installed(file));
        }
    }

    /// All that the runs so far have read. `None` if that is not known, or if it has changed.
    pub fn dependencies(&self) -> Option<Dependencies> {
        let mut state = self.state.lock();
        state.read_log(self.started);
        let is_sure = state.is_reported && !state.is_doubtful && state.known.are_unchanged();
        is_sure.then(|| state.known.clone())
    }

    /// Adds what earlier runs have read, whose results are used in place of new ones.
    pub fn adopt(&self, earlier: Dependencies) {
        let mut state = self.state.lock();
        state.is_reported = true;
        for (dependency, value) in earlier.0 {
            state.is_doubtful |= *state.known.0.entry(dependency).or_insert(value) != value;
        }
    }

    /// The user's files that the hook has reported, apart from those that the program writes.
    pub(super) fn files_read(&self) -> Vec<PathBuf> {
        let mut state = self.state.lock();
        state.read_log(self.started);
        let files = state.known.iter().filter(|_| state.log.is_some()).flat_map(Dependency::files);
        files.filter(|it| !state.written.contains(it)).collect()
    }
}

impl State {
    fn read_log(&mut self, started: SystemTime) {
        let Some(log) = &self.log else { return };
        let Ok(bytes) = fs::read(log) else { return self.is_doubtful = true };
        // The last record may be only partly written.
        let end = memchr::memrchr(0, &bytes).map_or(0, |at| at + 1);
        for record in bytes.get(self.log_bytes..end).unwrap_or_default().split(|&it| it == 0) {
            if let [letter, path @ ..] = record {
                self.note(Event::from_letter(*letter), OsStr::from_bytes(path).as_ref(), started);
            }
        }
        self.log_bytes = end;
    }

    /// A state is recorded some time after the program met it, so it counts only if the file has
    /// not changed since `started`.
    fn note(&mut self, event: Event, path: &Path, started: SystemTime) {
        match event {
            Event::Started => self.is_reported = true,
            Event::Unknown => self.is_doubtful = true,
            Event::Written => drop(self.written.insert(path.into())),
            Event::Read => {
                self.known.add(Dependency::Content(path.into()));
                self.note_code(&guess::text_of(path));
                self.is_doubtful |= !path.exists() || has_changed_since(path, started);
            }
            Event::Installed => {
                self.known.add(Dependency::Installed(path.into()));
                self.is_doubtful |= has_changed_since(path, started);
            }
            Event::Tested { exists } => {
                self.known.add(Dependency::Presence(path.into()));
                self.is_doubtful |= path.exists() != exists;
            }
        }
    }

    fn note_code(&mut self, text: &str) {
        if ENVIRONMENT_WORDS.iter().any(|word| text.contains(word)) {
            self.known.add(Dependency::Environment);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_file_that_changed_after_the_runs_began_leaves_nothing_to_cache() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("limits.py");
        cache::write(&path, "N = 5").unwrap();
        let is_sure = |started, event| {
            let tracker = Tracker { started, ..Tracker::default() };
            tracker.note(Event::Started, &path);
            tracker.note(event, &path);
            tracker.dependencies().is_some()
        };
        let (now, minute) = (SystemTime::now(), Duration::from_secs(60));
        assert!(is_sure(now + minute, Event::Read));
        assert!(!is_sure(now - minute, Event::Read));
        assert!(!is_sure(now + minute, Event::Tested { exists: false }));
        assert!(!is_sure(now + minute, Event::Unknown));
    }

    #[test]
    fn a_program_whose_hook_has_not_reported_leaves_nothing_to_cache() {
        assert_eq!(Tracker::default().dependencies(), None);
    }
}
