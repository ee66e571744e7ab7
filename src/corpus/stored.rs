//! Cases in files: those of a corpus, and those that came with a problem.

use super::Origin;
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub origins: Vec<Origin>,
    /// Why an origin could not be read. The case is still good.
    pub warnings: Vec<String>,
    /// The reference has changed since the case was saved.
    pub is_stale: bool,
}

pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().map_err(|cause| Error::file("read", folder, cause))?;
    paths.sort();
    Ok(paths)
}

/// Such as the `._x.in` that macOS puts beside `x.in`.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

impl Stored {
    /// One file, with the answer and the origins that lie beside it.
    pub fn open(input: &Path) -> Self {
        let folder = input.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let is_its_origin = |path: &PathBuf| {
            has_extension(path, "toml") && path.with_extension("").file_stem() == input.file_stem()
        };
        Self::with_origins(
            input,
            list_folder(folder).unwrap_or_default().into_iter().filter(is_its_origin),
        )
    }

    fn with_origins(input: &Path, origins: impl IntoIterator<Item = PathBuf>) -> Self {
        let answers = ["out", "ans"].map(|extension| input.with_extension(extension));
        let answer =
            answers.into_iter().find(|answer| has_extension(input, "in") && answer.is_file());
        let mut stored = Self { input: input.into(), answer, ..Self::default() };
        for path in origins.into_iter().filter(|path| path.with_extension("").extension().is_some())
        {
            match Origin::read(&path) {
                Ok(origin) => stored.origins.push(origin),
                Err(warning) => stored.warnings.push(warning),
            }
        }
        stored
    }

    /// The `.in` files in and below a folder, in order of their paths.
    pub fn find(folder: &Path) -> Result<Vec<Self>> {
        let paths = list_folder(folder)?;
        let mut origins = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().filter(|path| has_extension(path, "toml")) {
            origins
                .entry(path.with_extension("").with_extension("in"))
                .or_default()
                .push(path.clone());
        }
        let mut found = Vec::new();
        for path in paths {
            if path.is_dir() && !path.is_symlink() {
                found.extend(Self::find(&path)?);
            } else if has_extension(&path, "in") && !is_hidden(&path) {
                found.push(Self::with_origins(&path, origins.remove(&path).unwrap_or_default()));
            }
        }
        Ok(found)
    }

    /// Whether nothing but inference says that the input is valid.
    pub fn is_inferred(&self) -> bool {
        !self.origins.is_empty() && self.origins.iter().all(|origin| origin.inferred)
    }

    /// The hash seed with which Python failed on this case, best of all for this candidate.
    pub fn hash_seed(&self, candidate: &str) -> Option<u32> {
        let seeded = self.origins.iter().filter(|origin| origin.python_hash_seed.is_some());
        seeded.max_by_key(|origin| origin.candidate == candidate)?.python_hash_seed
    }
}
