//! Saved cases. They are text, not seeds, so they outlive every generator.
//!
//! Files are only ever added, each whole or not at all, so processes can share a corpus.

mod origin;

pub use origin::Origin;

use crate::error::{Error, Result};
use crate::text::read_file;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Hexadecimal digits in a file's name.
const NAME_LENGTH: usize = 12;

#[derive(Clone, Debug)]
pub struct Corpus {
    root: PathBuf,
}

impl Corpus {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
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
        fs::create_dir_all(&folder).map_err(|cause| Error::file("create", &folder, cause))?;

        // Someone may have edited the file that has this case's name. Then take a longer name.
        let hash = blake3::hash(input).to_hex();
        let path = (NAME_LENGTH..=hash.len())
            .map(|length| folder.join(&hash[..length]).with_extension("in"))
            .find(|path| !path.exists() || fs::read(path).is_ok_and(|saved| saved == input))
            .ok_or_else(|| Error::file("write to", &folder, "every name for the case is taken"))?;

        if let Some(expected) = expected {
            write_new(&path.with_extension("out"), expected)?;
        }
        let candidate = short_hash(origin.candidate.as_bytes());
        let origin_path = path.with_extension(format!("{candidate}.toml"));
        let text =
            toml::to_string(origin).map_err(|cause| Error::file("write", &origin_path, cause))?;
        write_new(&origin_path, text.as_bytes())?;
        // Last, so that whoever sees the input also finds the rest.
        write_new(&path, input)?;
        Ok(path)
    }
}

pub fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..NAME_LENGTH].to_string()
}

/// The `.in` files in and below a folder, in order of their paths.
pub fn find_inputs(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().map_err(|cause| Error::file("read", folder, cause))?;
    paths.sort();
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() && !path.is_symlink() {
            inputs.extend(find_inputs(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(path);
        }
    }
    Ok(inputs)
}

/// The `.out` file beside an `.in` file, if there is one.
pub fn read_answer(input: &Path) -> Result<Option<Vec<u8>>> {
    let answer = input.with_extension("out");
    let has_answer =
        input.extension().is_some_and(|extension| extension == "in") && answer.exists();
    has_answer.then(|| read_file(&answer)).transpose()
}

/// Writes a file whole or not at all, and leaves an existing one as it is.
fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    match staged(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
            Err(Error::file("write", path, cause))
        }
        _ => Ok(()),
    }
}

/// A finished temporary file beside `path`, ready to be renamed to it.
pub fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // Made by hand, since tempfile's own files are readable by their owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
