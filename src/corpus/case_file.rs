//! Cases in files: those of a corpus, and those that came with a problem.

use super::answers::{Answer, is_empty, is_input};
use super::format_1::StoredOrigin;
use super::{FORMAT, Origin};
use crate::stored::Stores;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};
use twinfall_core::error::{Error, Result, bail, ok_unless_fatal};
use twinfall_core::policy::Policy;
use twinfall_core::text::{SHORT_HASH_DIGITS, clean_plain, decode, read_file, short_hash};
use twinfall_core::variables::Variables;

#[derive(Clone, Debug, Default)]
pub struct CaseFile {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Why that file may not be the answer. A difference from it is then only a suspect.
    pub answer_doubt: Option<String>,
    /// Names a file that looks like the answer, and is left out.
    pub answer_warning: Option<String>,
    pub origins: Vec<Origin>,
    /// Why an origin could not be read. The case is still good.
    pub warnings: Vec<String>,
    /// The reference has changed since the case was saved.
    pub is_stale: bool,
    /// The case was saved in the corpus, and did not come with the problem.
    pub is_saved: bool,
}

/// What has happened to a case's input since it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The file has exactly the bytes that twinfall saved.
    AsSaved,
    /// A person wrote it, or only its line endings or its encoding have changed.
    Written,
    /// twinfall saved other bytes under this name.
    Changed,
}

pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().map_err(|cause| Error::io("read", folder, cause))?;
    paths.sort();
    Ok(paths)
}

/// A hidden file is no case: macOS puts a `._x.in` beside `x.in`.
#[cfg(feature = "cli")]
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

impl CaseFile {
    /// One file, with the answer and the origins that lie beside it.
    pub fn open(input: &Path) -> Result<Self> {
        let folder = input.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let mut origins = ok_unless_fatal(list_folder(folder))?.unwrap_or_default();
        origins.retain(|path| {
            has_extension(path, "toml") && path.with_extension("").file_stem() == input.file_stem()
        });
        Self::with_origins(input, origins)
    }

    /// An input that twinfall did not save, with the answer that lies beside it.
    pub fn beside_its_answer(input: &Path) -> Self {
        let Answer { path: answer, doubt: answer_doubt, warning: answer_warning } =
            Answer::of(input);
        Self { input: input.into(), answer, answer_doubt, answer_warning, ..Self::default() }
    }

    pub fn has_certain_answer(&self) -> bool {
        self.answer.is_some() && self.answer_doubt.is_none()
    }

    /// Whether it is the empty files that an editor or a redirection leaves for a test that was
    /// never typed. An empty input with an answer is a test.
    pub fn is_placeholder(&self) -> bool {
        let answer = self.answer.as_deref().filter(|_| self.answer_doubt.is_none());
        self.origins.is_empty() && is_empty(&self.input) && answer.is_none_or(is_empty)
    }

    fn with_origins(input: &Path, origins: Vec<PathBuf>) -> Result<Self> {
        let mut case = Self::beside_its_answer(input);
        for path in origins.iter().filter(|path| path.with_extension("").extension().is_some()) {
            match read_origin(path) {
                Ok(origin) => case.origins.push(origin),
                Err(Error::Usage(warning)) => case.warnings.push(warning),
                Err(error) => return Err(error),
            }
        }
        Ok(case)
    }

    /// The inputs in and below a folder, in order of their paths.
    pub fn find(folder: &Path) -> Result<Vec<Self>> {
        let paths = list_folder(folder)?;
        let mut origins = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().filter(|path| has_extension(path, "toml")) {
            let input = path.with_extension("").with_extension("in");
            origins.entry(input).or_default().push(path.clone());
        }
        let mut found = Vec::new();
        for path in paths {
            if path.is_dir() && !path.is_symlink() {
                found.extend(Self::find(&path)?);
            } else if is_input(&path) {
                found.push(Self::with_origins(&path, origins.remove(&path).unwrap_or_default())?);
            }
        }
        Ok(found)
    }

    /// The policy with which a candidate runs this case. A case with no origin was written by the user.
    pub fn policy(&self, candidate: &str) -> Policy {
        let skips_reference = self.explored().is_some() && self.answer.is_none();
        let strict = Policy::strict(self.variables(candidate));
        Policy { is_given: self.origins.is_empty(), skips_reference, ..strict }
    }

    /// Compares the input's content, `raw`, with the hash in a saved case's file name.
    pub fn condition(&self, raw: &[u8]) -> Condition {
        let name = self.input.file_stem().unwrap_or_default().to_string_lossy();
        let is_hash =
            name.len() >= SHORT_HASH_DIGITS && name.bytes().all(|it| it.is_ascii_hexdigit());
        let is_named_after = |bytes: &[u8]| name.starts_with(&short_hash(bytes));
        if !is_hash {
            Condition::Written
        } else if is_named_after(raw) {
            Condition::AsSaved
        } else if self.origins.is_empty() || clean_plain(raw).is_ok_and(|it| is_named_after(&it)) {
            Condition::Written
        } else {
            Condition::Changed
        }
    }

    /// Whether the answer differs from the one that twinfall saved. Older origins cannot tell, and give false.
    pub fn has_changed_answer(&self, answer: &[u8]) -> bool {
        let mut digests = self.origins.iter().filter_map(|it| it.answer_digest.as_ref()).peekable();
        digests.peek().is_some() && !digests.any(|digest| *digest == short_hash(answer))
    }

    /// Whether twinfall made the input from an inferred format, with no validator to confirm it.
    pub fn is_inferred(&self) -> bool {
        !self.origins.is_empty() && self.origins.iter().all(|origin| origin.inferred)
    }

    /// The case's index among the explored cases. `None` if any of its origins is not an explored
    /// case.
    pub fn explored(&self) -> Option<u64> {
        self.origins.iter().map(|origin| origin.explored).min()?
    }

    /// The variables with which this case failed. This candidate's own origin is preferred.
    pub fn variables(&self, candidate: &str) -> Variables {
        let with_some = self.origins.iter().filter(|it| it.variables != Variables::default());
        let best = with_some.max_by_key(|origin| origin.candidate == candidate);
        best.map(|origin| origin.variables).unwrap_or_default()
    }
}

fn read_origin(path: &Path) -> Result<Origin> {
    let raw = read_file(path)?;
    let text = decode(&raw).map_err(|cause| Error::file("read", path, cause))?;
    let stored: StoredOrigin =
        toml::from_str(&text).map_err(|cause| Error::file("read", path, cause))?;
    let origin = stored.load();
    if origin.format > FORMAT {
        bail!("{} is from a newer twinfall", path.display());
    }
    Ok(origin.resolved_in(path.parent().unwrap_or(path)))
}
