//! Keeps results that took long to work out, such as a generator's samples or a validator's answers.
//!
//! The cache only saves time, so an entry that cannot be read or written is treated as missing.

use crate::corpus::staged;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_exec::{Dependencies, Program, learned_file};

/// The place of one result, which is stored with the files that its programs read to make it.
pub struct Entry {
    /// `None` if the result cannot be cached.
    path: Option<PathBuf>,
    programs: Vec<Arc<Program>>,
}

impl Entry {
    /// `inputs` must hold everything that the result depends on. This build of twinfall is added to them.
    pub fn new(kind: &str, inputs: &impl Serialize) -> Self {
        let path = || {
            let own = std::env::current_exe().and_then(fs::metadata).ok()?;
            let key = postcard::to_stdvec(&(own.len(), own.modified().ok()?, inputs)).ok()?;
            learned_file(&format!("{}.{kind}", &blake3::hash(&key).to_hex()[..24])).ok()
        };
        Self { path: path(), programs: Vec::new() }
    }

    /// The entry for a result that also depends on `programs`. The result is not cached if a change
    /// to one of those programs could go unnoticed.
    pub fn of_programs<'a>(
        kind: &str,
        programs: impl Iterator<Item = &'a Arc<Program>>,
        inputs: &impl Serialize,
    ) -> Self {
        let programs = Vec::from_iter(programs.cloned());
        let identities: Option<Vec<_>> = programs.iter().map(|it| it.identity()).collect();
        Self { path: identities.and_then(|it| Self::new(kind, &(it, inputs)).path), programs }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = fs::read(self.path.as_ref()?).ok()?;
        let (checksum, content) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        let (dependencies, result): (Vec<Dependencies>, T) =
            (blake3::hash(content) == *checksum).then(|| postcard::from_bytes(content).ok())??;
        dependencies.iter().all(Dependencies::are_unchanged).then(|| {
            self.programs
                .iter()
                .zip(dependencies)
                .for_each(|(it, read)| it.adopt_dependencies(read));
            result
        })
    }

    pub fn write(&self, result: &impl Serialize) -> Option<()> {
        let path = self.path.as_ref()?;
        let dependencies: Vec<_> =
            self.programs.iter().map(|it| it.dependencies()).collect::<Option<_>>()?;
        let content = postcard::to_stdvec(&(dependencies, result)).ok()?;
        let checked = [blake3::hash(&content).as_bytes(), &content[..]].concat();
        staged(path, &checked).ok()?.persist(path).ok().map(drop)
    }
}
