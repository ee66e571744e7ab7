//! The cache of builds. Each entry is a folder that is named by a hash of all that went into it.

mod prune;

pub use prune::prune_cache;

use crate::tools::is_executable;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tempfile::TempDir;
use twinfall_core::error::{Error, Result};

/// Takes the place of a cache that cannot be written, until [`remove_temporary_cache`].
static TEMPORARY_CACHE: Mutex<Option<TempDir>> = Mutex::new(None);

pub fn remove_temporary_cache() {
    TEMPORARY_CACHE.lock().take();
}

/// The cache folder that outlasts this process: `TWINFALL_CACHE`, or else `twinfall` in the user's
/// cache folder. `None` if it cannot be written.
pub fn lasting_root() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache =
        || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let root = variable("TWINFALL_CACHE").or_else(|| Some(user_cache()?.join("twinfall")));
    let is_writable = |root: &PathBuf| {
        fs::create_dir_all(root).is_ok()
            && rustix::fs::access(root, rustix::fs::Access::WRITE_OK).is_ok()
    };
    root.filter(is_writable)?.canonicalize().ok().inspect(|root| prune::lock_shared(root))
}

fn root() -> Result<PathBuf> {
    if let Some(root) = lasting_root() {
        return Ok(root);
    }
    let mut temporary = TEMPORARY_CACHE.lock();
    let folder = temporary.take().map_or_else(TempDir::new, Ok);
    let folder = folder.map_err(|cause| Error::io("write to", &env::temp_dir(), cause))?;
    Ok(temporary.insert(folder).path().into())
}

/// The path of a file that keeps what was learned about a program. It need not exist.
pub fn learned_file(name: &str) -> Result<PathBuf> {
    let folder = root()?.join(LEARNED);
    fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
    prune::note_use(&folder.join(name));
    Ok(folder.join(name))
}

/// Part of every entry's key. Change it when the files within an entry get other names.
const LAYOUT_VERSION: &[u8] = b"2";
const LEARNED: &str = "learned";
/// Lists the files of an entry, each with its hash.
const CONTENTS: &str = ".contents";
const STAGING: &str = ".twinfall-staging-";

/// A new folder, in which an entry can be prepared.
pub fn staging() -> Result<TempDir> {
    let root = root()?;
    TempDir::with_prefix_in(STAGING, &root).map_err(|cause| Error::io("write to", &root, cause))
}

fn folder_for(key: &[&[u8]]) -> Result<PathBuf> {
    let mut hasher = blake3::Hasher::new();
    for part in key.iter().chain([&LAYOUT_VERSION]) {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    Ok(root()?.join(&hasher.finalize().to_hex()[..24]))
}

/// The folder for `key`, unless it is missing or damaged.
pub fn find(key: &[&[u8]]) -> Result<Option<PathBuf>> {
    let folder = Some(folder_for(key)?).filter(|it| is_intact(it));
    Ok(folder.inspect(|it| prune::note_use(&it.join(CONTENTS))))
}

/// The folder for `key`. If it is new or damaged, `fill` makes its content, and it appears whole or
/// not at all.
pub fn entry(key: &[&[u8]], fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if let Some(folder) = find(key)? {
        return Ok(folder);
    }
    let staging = staging()?;
    fill(staging.path())?;
    publish(staging, key)
}

/// Makes a folder from [`staging`] the entry for `key`.
pub fn publish(staging: TempDir, key: &[&[u8]]) -> Result<PathBuf> {
    let folder = folder_for(key)?;
    let error = |cause| Error::io("write to", &folder, cause);
    prune::note_growth(prune::size_of(staging.path()));
    let contents = contents(staging.path(), Path::new("")).map_err(error)?;
    write(&staging.path().join(CONTENTS), contents + END)?;
    if folder.exists() && !is_intact(&folder) {
        tracing::info!("{folder:?} was damaged, and is built again");
        // An error is ignored here, because the rename below then fails and reports it.
        let _ = fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder));
    }
    // If another process got there first, its build is as good.
    match fs::rename(staging.path(), &folder) {
        Err(cause) if !is_intact(&folder) => Err(Error::io("create", &folder, cause)),
        _ => Ok(folder),
    }
}

/// Adds the file at `path` to an entry. `make` writes it under another name.
pub fn add(path: &Path, make: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let (staging, name) = (staging()?, Path::new(path.file_name().unwrap_or_default()));
    let [staged, staged_list] = [name, CONTENTS.as_ref()].map(|it| staging.path().join(it));
    make(&staged)?;
    let list = path.with_file_name(CONTENTS);
    prune::note_growth(prune::size_of(&staged));
    let finish = || {
        fs::File::open(&staged)?.sync_all()?;
        fs::rename(&staged, path)?;
        // A precompiled header is not listed. Hashing it would cost a tenth of the time that it
        // saves, and its compiler checks it anyway.
        if !is_executable(path) {
            return Ok(());
        }
        let (line, others) =
            (describe(&path.with_file_name(""), name)?, fs::read_to_string(&list)?);
        fs::write(&staged_list, line + &others)?;
        fs::rename(&staged_list, &list)
    };
    finish().map_err(|cause| Error::machine(format!("write {}", path.display()), cause))
}

/// A cached folder with the given files, each a name and a text.
pub fn folder_of(files: &[(String, String)]) -> Result<PathBuf> {
    let key =
        Vec::from_iter(files.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]));
    entry(&key, |folder| files.iter().try_for_each(|(name, text)| write(&folder.join(name), text)))
}

/// The last line of the list of contents, which shows that the list is complete.
const END: &str = "end\n";

fn describe(folder: &Path, name: &Path) -> io::Result<String> {
    let path = folder.join(name);
    let hash = blake3::Hasher::new().update_reader(fs::File::open(&path)?)?.finalize();
    Ok(format!("{hash}:{} {}\n", is_executable(&path), name.display()))
}

fn contents(folder: &Path, below: &Path) -> io::Result<String> {
    let mut list = String::new();
    for entry in fs::read_dir(folder.join(below))? {
        let (kind, name) =
            entry.and_then(|it| Ok((it.file_type()?, below.join(it.file_name()))))?;
        if kind.is_dir() {
            list += &contents(folder, &name)?;
        } else if kind.is_file() {
            list += &describe(folder, &name)?;
        }
    }
    Ok(list)
}

/// Whether every listed file is unchanged. Files that a program has added, such as a runtime's own
/// cache, do no harm.
fn is_intact(folder: &Path) -> bool {
    let list = fs::read_to_string(folder.join(CONTENTS)).unwrap_or_default();
    let is_as_listed = |line: &str| {
        let name = line.split_once(' ').map_or("", |(_, name)| name);
        describe(folder, name.as_ref()).is_ok_and(|now| now.trim_end_matches('\n') == line)
    };
    list.strip_suffix(END).is_some_and(|list| list.lines().all(is_as_listed))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, content));
    written.map_err(|cause| Error::io("write", path, cause))
}

/// A folder with the files that twinfall adds to builds and runs.
pub fn support() -> Result<PathBuf> {
    const FILES: [(&str, &str); 23] = [
        ("bits/stdc++.h", include_str!("../support/bits/stdc++.h")),
        ("seeded_time.c", include_str!("../support/seeded_time.c")),
        ("seeded_time.cpp", include_str!("../support/seeded_time.c")),
        ("shim.c", include_str!("../support/shim.c")),
        ("counter.c", include_str!("../support/counter.c")),
        ("python/sitecustomize.py", include_str!("../support/sitecustomize.py")),
        ("python/twinfall_hook.py", include_str!("../support/twinfall_hook.py")),
        ("hook.cjs", include_str!("../support/hook.cjs")),
        ("tracer.py", include_str!("../support/tracer.py")),
        ("TwinfallSampler.java", include_str!("../support/TwinfallSampler.java")),
        ("runner.py", include_str!("../support/runner.py")),
        ("call_function.py", include_str!("../support/call_function.py")),
        ("function/twinfall_function.py", include_str!("../support/twinfall_function.py")),
        ("function/twinfall_reader.py", include_str!("../support/twinfall_reader.py")),
        ("TwinfallRunner.java", include_str!("../support/TwinfallRunner.java")),
        ("wider/Widener.java", include_str!("../support/wider/Widener.java")),
        ("wider/Source.java", include_str!("../support/wider/Source.java")),
        ("wider/Edits.java", include_str!("../support/wider/Edits.java")),
        ("wider/Declarations.java", include_str!("../support/wider/Declarations.java")),
        ("wider/Expressions.java", include_str!("../support/wider/Expressions.java")),
        ("wider/Uses.java", include_str!("../support/wider/Uses.java")),
        ("wider/exact_rewriter.py", include_str!("../support/wider/exact_rewriter.py")),
        ("wider/twinfall_exact.py", include_str!("../support/wider/twinfall_exact.py")),
    ];
    entry(&FILES.map(|(_, text)| text.as_bytes()), |folder| {
        FILES.iter().try_for_each(|(name, text)| write(&folder.join(name), text))
    })
}
