//! Compares paths that may name one file in different ways.

use std::path::{Path, PathBuf};

/// The path without `..` or linked folders. The file itself may stay a link, and need not exist.
pub fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_real_folder().or_else(|| path.canonicalize().ok()).unwrap_or(path)
}
