//! Finds compilers, interpreters and other executables.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// A name is looked up on `PATH`, and a path is taken from `folder`.
pub fn find_tool(name: &str, folder: &Path) -> Option<PathBuf> {
    let places = match name.contains('/') {
        true => vec![folder.to_path_buf()],
        false => env::split_paths(&env::var_os("PATH")?).collect(),
    };
    let found = places.iter().map(|place| place.join(name)).find(|path| is_executable(path))?;
    std::path::absolute(found).ok()
}
