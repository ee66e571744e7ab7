//! Keeps what was learned from helpers in the cache, until one of them changes.
//!
//! It is only a saving, so a file that cannot be read or written is only missed.

use crate::corpus::staged;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::interrupt;
use twinfall_exec::{Program, learned_file};

/// The place of one result.
pub struct Kept(Option<PathBuf>);

impl Kept {
    /// The result follows from these programs and `parts`, and from this very build of twinfall.
    pub fn new<'a>(
        programs: impl Iterator<Item = &'a Arc<Program>>,
        parts: &impl Serialize,
    ) -> Self {
        let path = || {
            let own = std::env::current_exe().and_then(fs::metadata).ok()?;
            let identities: Vec<_> = programs.map(|it| it.identity()).collect::<Option<_>>()?;
            let key =
                postcard::to_stdvec(&(own.len(), own.modified().ok()?, identities, parts)).ok()?;
            learned_file(&format!("{}.kept", &blake3::hash(&key).to_hex()[..24])).ok()
        };
        Self(path())
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = fs::read(self.0.as_ref()?).ok()?;
        let (check, content) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        (blake3::hash(content) == *check).then(|| postcard::from_bytes(content).ok())?
    }

    /// Work that an interrupt has cut short is not kept.
    pub fn write(&self, result: &impl Serialize) -> Option<()> {
        let (path, content) = (
            self.0.as_ref().filter(|_| !interrupt::requested())?,
            postcard::to_stdvec(result).ok()?,
        );
        let checked = [blake3::hash(&content).as_bytes(), &content[..]].concat();
        staged(path, &checked).ok()?.persist(path).ok().map(drop)
    }
}

/// Stands for many inputs among the parts of a key.
pub fn digest(inputs: &[Vec<u8>]) -> [u8; blake3::OUT_LEN] {
    let mut hasher = blake3::Hasher::new();
    for input in inputs {
        hasher.update(&input.len().to_le_bytes()).update(input);
    }
    hasher.finalize().into()
}
