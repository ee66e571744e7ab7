//! Holds the cache to a size, by removing what was used longest ago.
//!
//! Each process that uses the cache holds a shared lock on it, so nothing is removed under a
//! running program. Nothing here can change a result, so errors are ignored.

use super::{CONTENTS, LEARNED, STAGING};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

const LOCK: &str = ".lock";
/// The name of a file that holds the size limit used by the last pruning. Its modification time
/// says when that pruning was.
const PRUNED: &str = ".pruned";
/// Measuring the cache is slow. So it is done only this often, or when this process has added 1% of
/// the limit.
const PRUNE_INTERVAL: Duration = Duration::from_secs(600);
const BLOCK_BYTES: u64 = 4096;

static LOCKED_ROOT: OnceLock<Option<(PathBuf, File)>> = OnceLock::new();
static ADDED_BYTES: AtomicU64 = AtomicU64::new(0);

pub fn lock_shared(root: &Path) {
    LOCKED_ROOT.get_or_init(|| {
        let lock =
            File::options().read(true).append(true).create(true).open(root.join(LOCK)).ok()?;
        lock.lock_shared().ok().map(|()| (root.into(), lock))
    });
}

pub fn note_use(file: &Path) {
    let _ = File::open(file).and_then(|it| it.set_modified(SystemTime::now()));
}

pub fn note_growth(bytes: u64) {
    ADDED_BYTES.fetch_add(bytes, Relaxed);
}

fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path())
}

pub fn size_of(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(it) if it.is_dir() => list(path).map(|it| size_of(&it)).sum(),
        Ok(it) => it.len().next_multiple_of(BLOCK_BYTES),
        Err(_) => 0,
    }
}

/// Removes old entries if the cache exceeds `limit` bytes. Call it only when this process runs no
/// program.
pub fn prune_cache(limit: u64) {
    let Some(Some((root, lock))) = LOCKED_ROOT.get() else { return };
    let (pruned, own) = (root.join(PRUNED), limit.to_string());
    let is_same_limit = fs::read_to_string(&pruned).is_ok_and(|it| it == own);
    let age = pruned.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
    let is_recent = age.is_some_and(|it| it < PRUNE_INTERVAL);
    if is_same_limit && is_recent && ADDED_BYTES.load(Relaxed) < limit / 100 {
        return;
    }
    if lock.try_lock().is_ok() {
        prune(root, limit);
        ADDED_BYTES.store(0, Relaxed);
        let _ = fs::write(pruned, own);
    }
    let _ = lock.lock_shared();
}

/// Removes the least recently used entries until the cache fits in `limit` bytes. The user chooses
/// `root`, so only files and folders with names like twinfall's own are touched.
fn prune(root: &Path, limit: u64) {
    let used = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let is_hash = name.get(..12).is_some_and(|it| it.bytes().all(|it| it.is_ascii_hexdigit()));
        let stamp = if path.parent() == Some(root) { path.join(CONTENTS) } else { path.clone() };
        let time = match is_hash {
            true => stamp.metadata().ok()?.modified().ok()?,
            false => name.starts_with(STAGING).then_some(SystemTime::UNIX_EPOCH)?,
        };
        Some((time, size_of(&path), path))
    };
    let mut all = Vec::from_iter(list(root).chain(list(&root.join(LEARNED))).filter_map(used));
    all.sort();
    let mut total: u64 = all.iter().map(|it| it.1).sum();
    for (time, bytes, path) in all {
        if total > limit || time == SystemTime::UNIX_EPOCH {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            total -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entries_go_and_other_files_stay() {
        let root = tempfile::tempdir().unwrap();
        let names = [
            "notes/a.txt",
            "aaaaaaaaaaaa/a.txt",
            "bbbbbbbbbbbb/.contents",
            "learned/cccccccccccc.kept",
            "dddddddddddd/.contents",
            "learned/eeeeeeeeeeee.kept",
            ".twinfall-staging-x/main",
        ];
        for (seconds, name) in (1..).zip(names) {
            super::super::write(&root.path().join(name), "x").unwrap();
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::open(root.path().join(name)).unwrap().set_modified(time).unwrap();
        }
        prune(root.path(), 2 * BLOCK_BYTES);
        let are_kept = names.map(|it| root.path().join(it).exists());
        assert_eq!(are_kept, [true, true, false, false, true, true, false]);
    }
}
