//! Finished builds, outside the user's folders, named by a hash of all that went into them.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;
use twinfall_core::error::{Error, Result};

/// Stands in for a cache that cannot be written, until [`drop_stand_in`].
static STAND_IN: Mutex<Option<TempDir>> = Mutex::new(None);

pub fn drop_stand_in() {
    STAND_IN.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache =
        || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let root = variable("TWINFALL_CACHE").or_else(|| Some(user_cache()?.join("twinfall")));
    let is_writable = |root: &PathBuf| {
        fs::create_dir_all(root).is_ok()
            && rustix::fs::access(root, rustix::fs::Access::WRITE_OK).is_ok()
    };
    if let Some(root) = root.filter(is_writable).and_then(|root| root.canonicalize().ok()) {
        return Ok(root);
    }
    let mut stand_in = STAND_IN.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = stand_in.take().map_or_else(TempDir::new, Ok);
    Ok(stand_in
        .insert(folder.map_err(|cause| Error::io("write to", &env::temp_dir(), cause))?)
        .path()
        .into())
}

/// The folder for `key`. If it is new, `fill` makes its content, and it appears whole or not at all.
pub fn entry(key: &[&[u8]], fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut hasher = blake3::Hasher::new();
    for part in key {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    let root = root()?;
    let folder = root.join(&hasher.finalize().to_hex()[..24]);
    if !folder.is_dir() {
        let staging =
            TempDir::new_in(&root).map_err(|cause| Error::io("write to", &root, cause))?;
        fill(staging.path())?;
        // If another process got there first, its build is as good.
        if let Err(cause) = fs::rename(staging.path(), &folder)
            && !folder.is_dir()
        {
            return Err(Error::io("create", &folder, cause));
        }
    }
    Ok(folder)
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, content));
    written.map_err(|cause| Error::io("write", path, cause))
}

/// A folder with the files that twinfall adds to builds and runs.
pub fn support() -> Result<PathBuf> {
    const FILES: [(&str, &str); 6] = [
        ("bits/stdc++.h", include_str!("../support/bits/stdc++.h")),
        ("seeded_time.c", include_str!("../support/seeded_time.c")),
        ("seeded_time.cpp", include_str!("../support/seeded_time.c")),
        ("shim.c", include_str!("../support/shim.c")),
        ("runner.py", include_str!("../support/runner.py")),
        ("TwinfallRunner.java", include_str!("../support/TwinfallRunner.java")),
    ];
    entry(&FILES.map(|(_, text)| text.as_bytes()), |folder| {
        FILES.iter().try_for_each(|(name, text)| write(&folder.join(name), text))
    })
}
