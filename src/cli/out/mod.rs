//! The `--out` folder: a checkpoint that is replaced whole, and a lock.

mod format_1;

use crate::campaign::{Explore, Plan, Shard, Summary};
use crate::corpus::{list_folder, staged};
use crate::stored::Stores;
use format_1::StoredState;
use serde::Deserialize;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};

const FORMAT: u32 = 1;
const STATE_FILE: &str = "campaign.json";
const LOCK_FILE: &str = "campaign.lock";

#[derive(Clone)]
pub struct State {
    format: u32,
    pub cases: Option<u64>,
    pub shard: Option<Shard>,
    pub keep_going: bool,
    /// One for each problem and candidate.
    pub runs: Vec<Summary>,
}

impl State {
    pub fn new(plan: &Plan, runs: Vec<Summary>) -> Self {
        Self {
            format: FORMAT,
            cases: plan.cases,
            shard: plan.shard,
            keep_going: plan.keep_going,
            runs,
        }
    }

    /// `None` if the folder has no checkpoint.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let path = folder.join(STATE_FILE);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| Error::io("read", &path, cause))?,
        };
        let damaged = |cause| Error::file("read", &path, cause);
        if serde_json::from_slice::<Head>(&bytes).map_err(damaged)?.format > FORMAT {
            return Err(Error::file("read", &path, "it is from a newer twinfall"));
        }
        let mut state = serde_json::from_slice::<StoredState>(&bytes).map_err(damaged)?.load();
        state.runs.iter_mut().for_each(|run| run.origin = run.origin.clone().resolved_in(folder));
        Ok(Some(state))
    }

    pub fn seed(&self) -> Option<u64> {
        Some(self.runs.first()?.seeding?.seed)
    }

    /// Everything that decides a campaign's result, by name.
    fn identity(&self) -> Vec<(&'static str, String)> {
        let each = |of: &dyn Fn(&Summary) -> String| {
            let mut values: Vec<_> = self.runs.iter().map(of).collect();
            values.dedup();
            values.join(", ")
        };
        let shown = |value: Option<String>| value.unwrap_or_else(|| "none".into());
        let judges = |run: &Summary| {
            run.origin.problem.as_ref().map(|it| {
                format!(
                    "{} {} {:?} {:?}",
                    it.fingerprint, it.helpers_digest, it.compare, it.tolerance
                )
            })
        };
        let limits = |run: &Summary| {
            let arguments = &run.candidate.replay_arguments;
            let options = run
                .candidate
                .stated_limits
                .as_ref()
                .unwrap_or(arguments)
                .windows(2)
                .filter(|it| it[0].ends_with("-limit") || it[0] == "--compare");
            let sanitize =
                run.origin.program.iter().filter(|it| it.sanitize).map(|_| "--sanitize".into());
            Some(options.map(|it| it.join(" ")).chain(sanitize).collect::<Vec<_>>().join(" "))
                .filter(|it| !it.is_empty())
        };
        vec![
            ("seed", shown(self.seed().map(|seed| seed.to_string()))),
            ("problem", each(&|run| run.problem.clone())),
            (
                "program",
                each(&|run| {
                    format!("{} {}", run.candidate.name, run.candidate.digest).trim_end().into()
                }),
            ),
            ("generator version", each(&|run| run.origin.generator_version.clone())),
            ("reference, validator, checker or comparison", each(&|run| shown(judges(run)))),
            (
                "--where",
                each(&|run| {
                    format!(
                        "{:?}",
                        run.origin.problem.iter().flat_map(|it| &it.rules).collect::<Vec<_>>()
                    )
                }),
            ),
            ("set of limits", each(&|run| shown(limits(run)))),
            (
                "--size",
                each(&|run| shown(run.seeding.map(|it| format!("{} ({:?})", it.sizes, it.method)))),
            ),
            ("--cases", shown(self.cases.map(|cases| cases.to_string()))),
            ("--keep-going", self.keep_going.to_string()),
            ("number of shards", self.shard.map_or(1, |shard| shard.of).to_string()),
        ]
    }

    /// Requires that the checkpoint from `folder` belongs to the same campaign as this one.
    pub fn admit(&self, other: &Self, folder: &Path) -> Result<()> {
        match self.identity().into_iter().zip(other.identity()).find(|(own, other)| own != other) {
            None if self.runs.len() == other.runs.len() => Ok(()),
            None => {
                Err(Error::usage(format!("{} is from another set of programs", folder.display())))
            }
            Some(((what, own), (_, other))) => {
                let difference = match [&own, &other].map(|it| without_digests(it)) {
                    [own, other] if own == other => "a file has changed since".into(),
                    [own, other] => format!("{other}, not {own}"),
                };
                Err(Error::usage(format!(
                    "{} is from another {what}: {difference}",
                    folder.display()
                )))
            }
        }
    }
}

/// A digest tells a reader nothing.
fn without_digests(text: &str) -> String {
    let is_digest = |word: &&str| {
        let word = word.trim_end_matches(',');
        word.len() >= 12
            && word.chars().all(|it| it.is_ascii_hexdigit())
            && word.parse::<u64>().is_err()
    };
    Vec::from_iter(text.split(' ').filter(|it| !is_digest(it))).join(" ")
}

/// A folder that this process has to itself.
pub struct OutFolder {
    path: PathBuf,
    /// The system releases it however the process ends.
    _lock: File,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().create(true).append(true).open(path.join(LOCK_FILE)));
        let lock = lock.map_err(|cause| Error::io("write to", path, cause))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(Error::usage(format!(
                    "{} is in use by another twinfall: give each its own --out",
                    path.display()
                )));
            }
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path, cause)),
        }
        // A process that was killed may have left a half-written checkpoint.
        let is_staged = |file: &PathBuf| {
            file.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(".campaign.json-"))
        };
        list_folder(path)?
            .into_iter()
            .filter(is_staged)
            .for_each(|file| drop(fs::remove_file(file)));
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// The stored state if there is one, which must be of the same campaign; otherwise `fresh`.
    pub fn resume(&self, stored: Option<State>, fresh: State) -> Result<State> {
        let Some(mut stored) = stored else {
            return self.write(&fresh).map(|()| fresh);
        };
        let cure = |error| Error::usage(format!("{error}; give a new --out folder"));
        fresh.admit(&stored, &self.path).map_err(cure)?;
        if let Some(shard) = stored.shard.filter(|_| stored.shard != fresh.shard) {
            return Err(cure(Error::usage(format!(
                "{} is from shard {shard}",
                self.path.display()
            ))));
        }
        for (stored, fresh) in stored.runs.iter_mut().zip(fresh.runs) {
            (stored.candidate, stored.origin) = (fresh.candidate, fresh.origin);
            // A campaign that began without exploring stays so.
            if stored.explore != Explore::Off && stored.explore != fresh.explore {
                let path = self.path.display();
                return Err(cure(Error::usage(format!(
                    "{path} is from a campaign with another --explore"
                ))));
            }
        }
        Ok(stored)
    }

    pub fn write(&self, state: &State) -> Result<()> {
        let mut state = state.clone();
        state.runs.iter_mut().for_each(|run| run.origin = run.origin.seen_from(&self.path));
        let path = self.path.join(STATE_FILE);
        let state = StoredState::store(&state);
        let write =
            || Ok::<_, io::Error>(staged(&path, &serde_json::to_vec(&state)?)?.persist(&path)?);
        write().map(drop).map_err(|cause| Error::io("write", &path, cause))
    }
}
