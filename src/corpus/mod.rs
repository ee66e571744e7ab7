//! Saved cases. They are text, not seeds, so they outlive every generator.
//!
//! Files are only ever added, each whole or not at all, so processes can share a corpus.

mod answers;
mod case_file;
pub mod format_1;
mod origin;

#[cfg(feature = "cli")]
pub use answers::{UNSURE_ENDING, after_input_word, answer_files, is_binary, is_input};
#[cfg(feature = "cli")]
pub use case_file::is_hidden;
pub use case_file::{CaseFile, Condition, list_folder};
#[cfg(feature = "cli")]
pub use origin::digest_of;
pub use origin::{FORMAT, Origin, ProblemRecord, ProgramRecord};

use crate::paths::real;
use crate::stored::Stores;
use format_1::StoredOrigin;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use twinfall_core::text::{SHORT_HASH_DIGITS, short_hash};

#[derive(Clone, Debug)]
pub struct Corpus {
    root: PathBuf,
}

impl Corpus {
    /// The cases that a search starts with. People reuse a folder for one problem after another,
    /// so a case counts only if it was saved with the same reference as `record` has.
    #[cfg(feature = "cli")]
    pub fn cases_of(&self, problem: &str, record: Option<&ProblemRecord>) -> Result<Vec<CaseFile>> {
        // A package's accepted solutions may disagree, so an answer only counts with the reference that gave it.
        let reference =
            |it: &ProblemRecord| it.reference.as_deref().filter(|_| it.package.is_some()).map(real);
        let identity = |it: &ProblemRecord| (it.fingerprint.clone(), reference(it));
        let is_own = |it: &Origin| it.problem.as_ref().map(identity) == record.map(identity);
        let mut cases =
            twinfall_core::error::ok_unless_fatal(self.cases(problem))?.unwrap_or_default();
        cases.retain(|case| case.origins.is_empty() || case.origins.iter().any(is_own));
        // A puzzle's own engines know the answer better than any file.
        if record.is_none() {
            cases.iter_mut().for_each(|case| case.answer = None);
        }
        Ok(cases)
    }

    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// A problem's saved cases, smallest first.
    pub fn cases(&self, problem: &str) -> Result<Vec<CaseFile>> {
        let folder = self.root.join(problem);
        let mut cases = if folder.is_dir() { CaseFile::find(&folder)? } else { Vec::new() };
        cases.iter_mut().for_each(|case| case.is_saved = true);
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
        Ok(cases)
    }

    /// Saves a case, unless it is there already, and returns the path of its `.in` file.
    pub fn save(
        &self,
        problem: &str,
        input: &[u8],
        expected: Option<&[u8]>,
        origin: &Origin,
    ) -> Result<PathBuf> {
        let folder = self.root.join(problem);
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;

        // Someone may have edited the files that have this case's name, or another reference may
        // have answered it. Then it takes a longer name.
        let is_free_for = |path: &Path, bytes: &[u8]| {
            !path.exists() || fs::read(path).is_ok_and(|it| it == bytes)
        };
        let hash = blake3::hash(input).to_hex();
        let path = (SHORT_HASH_DIGITS..=hash.len())
            .map(|length| folder.join(&hash[..length]).with_extension("in"))
            .find(|path| {
                is_free_for(path, input)
                    && expected.is_none_or(|it| is_free_for(&path.with_extension("out"), it))
            })
            .ok_or_else(|| Error::file("write to", &folder, "every name for the case is taken"))?;

        if let Some(expected) = expected {
            write_new(&path.with_extension("out"), expected)?;
        }
        let origin =
            Origin { answer_digest: expected.map(short_hash), ..origin.seen_from(&folder) };
        let candidate = short_hash(origin.key().as_bytes());
        let origin_path = path.with_extension(format!("{candidate}.toml"));
        let text = toml::to_string(&StoredOrigin::store(&origin))
            .map_err(|cause| Error::file("write", &origin_path, cause))?;
        write_new(&origin_path, text.as_bytes())?;
        // The input is written last, so that whoever sees it also finds the other files.
        write_new(&path, input)?;
        Ok(path)
    }
}

/// Writes a file whole or not at all, and leaves an existing one as it is.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    match staged(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
            Err(Error::io("write", path, cause))
        }
        _ => Ok(()),
    }
}

/// A finished temporary file beside `path`, ready to be renamed to it.
pub fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let prefix = format!(".{}-", path.file_name().unwrap_or_default().display());
    // The file is created here, since tempfile's own files are readable by their owner alone.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
