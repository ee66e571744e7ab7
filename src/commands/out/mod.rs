//! The `--out` folder: a checkpoint that is replaced whole, and a lock.

mod from_format_1;
mod state;
mod stored;

pub use state::State;

use crate::corpus::{list_folder, staged};
use crate::engine::Reporter;
use crate::evidence::Explore;
use crate::spec::file_name;
use crate::stored::Stores;
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use stored::StoredState;
use twinfall_core::error::{Error, Result, bail, usage};

const STATE_FILE: &str = "campaign.json";
const LOCK_FILE: &str = "campaign.lock";

impl State {
    /// `None` if the folder has no checkpoint.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(STATE_FILE);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| Error::io("read", &path, cause))?,
        };
        let damaged = |cause| Error::file("read", &path, cause);
        let mut json: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(1) => from_format_1::migrate(&mut json),
            Some(format) if format > state::FORMAT.into() => {
                return Err(Error::file("read", &path, "it is from a newer twinfall"));
            }
            _ => {}
        }
        let mut state = serde_json::from_value::<StoredState>(json).map_err(damaged)?.load();
        state.runs.iter_mut().for_each(|run| run.origin = run.origin.clone().resolved_in(folder));
        Ok(Some(state))
    }
}

/// A folder that this process has to itself.
pub struct OutFolder {
    path: PathBuf,
    /// The locked file. The system releases the lock however the process ends.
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
                bail!("{} is in use by another twinfall: give each its own --out", path.display());
            }
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path, cause)),
        }
        // A process that was killed may have left a half-written checkpoint.
        let is_staged = |file: &&PathBuf| file_name(file).starts_with(".campaign.json-");
        list_folder(path)?.iter().filter(is_staged).for_each(|file| drop(fs::remove_file(file)));
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// The stored state if there is one, which must be of the same campaign; otherwise `new`.
    pub fn resume(
        &self,
        stored: Option<State>,
        new: State,
        reporter: &mut dyn Reporter,
    ) -> Result<State> {
        let Some(mut stored) = stored else {
            return self.write(&new).map(|()| new);
        };
        let (path, cure) = (self.path.display(), "give a new --out folder");
        new.admit(&stored, &self.path).map_err(|error| usage!("{error}; {cure}"))?;
        if let Some(shard) = stored.shard.filter(|_| stored.shard != new.shard) {
            bail!("{path} is from shard {shard}; {cure}");
        }
        for (stored, new) in stored.runs.iter_mut().zip(new.runs) {
            if stored.origin.generator_version != new.origin.generator_version
                && !stored.is_complete
            {
                reporter.warn("this twinfall makes other cases from a format than the one that began the campaign, so the rest of its cases differ");
            }
            (stored.candidate, stored.origin) = (new.candidate, new.origin);
            // A campaign that began without exploring stays so.
            if stored.explore != Explore::Off && stored.explore != new.explore {
                bail!("{path} is from a campaign with another --explore; {cure}");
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
