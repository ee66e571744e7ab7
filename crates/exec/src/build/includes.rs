//! The local files that a source pulls in. A build is stale when one of them changes.

use super::flags;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, ok_unless_fatal};

const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// The names that a line asks for: a C header, a Rust module, or a file that a Rust macro reads.
fn names(line: &str) -> Vec<String> {
    let line = line.trim();
    let module = line.split_once(';').and_then(|(item, _)| item.rsplit_once("mod "));
    let module_files =
        module.into_iter().flat_map(|(_, name)| [format!("{name}.rs"), format!("{name}/mod.rs")]);
    let after = ["include", "import", "#[path"].iter().find_map(|word| line.split_once(word));
    let quoted = after.and_then(|(_, rest)| rest.split(['"', '<', '>']).nth(1));
    module_files.chain(quoted.map(String::from)).collect()
}

pub fn mentions(source: &str, name: &str) -> bool {
    let directives = source.lines().filter(|line| line.trim_start().starts_with('#'));
    directives.flat_map(names).any(|it| it == name)
}

/// Like [`names`], with the modules of Python and Node too. `with_data` adds any file that the line
/// quotes.
fn all_names(line: &str, with_data: bool) -> Vec<String> {
    let is_import = ["import ", "from "].iter().any(|it| line.trim_start().starts_with(it));
    let words = line.split([' ', ',', ';']).filter(|it| is_import && !it.is_empty());
    let modules = words.map(|it| it.trim_start_matches('.').replace('.', "/"));
    let modules = modules.flat_map(|it| [format!("{it}.py"), format!("{it}/__init__.py")]);
    let quoted = line.split(['"', '\'']).skip(1).step_by(2).filter(|it| !it.starts_with("/dev/"));
    let quoted = quoted
        .filter(|_| with_data || line.contains("require("))
        .flat_map(|it| [it.to_string(), format!("{it}.js")]);
    names(line).into_iter().chain(modules).chain(quoted).collect()
}

/// Every file that `source` includes, directly or not. A name is looked for beside the including
/// file and in `folders`. `names_in` gives the names that one file includes.
fn reached(
    source: &Path,
    folders: &[PathBuf],
    mut names_in: impl FnMut(&Path) -> Result<Vec<String>>,
) -> Result<HashSet<PathBuf>> {
    let (mut seen, mut pending) = (HashSet::new(), vec![source.to_path_buf()]);
    while let Some(path) = pending.pop() {
        let Some(real) =
            path.canonicalize().ok().filter(|it| it.is_file() && seen.insert(it.clone()))
        else {
            continue;
        };
        let own = [path.parent().unwrap_or(&path).into(), path.with_extension("")];
        for name in names_in(&real)? {
            pending.extend(own.iter().chain(folders).map(|folder| folder.join(&name)));
        }
    }
    Ok(seen)
}

/// The content of every file that goes into a build of `source`.
pub fn contents(source: &Path, folders: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let mut contents = Vec::new();
    reached(source, folders, |path| {
        let bytes = fs::read(path).map_err(|cause| Error::io("read", path, cause));
        let bytes = ok_unless_fatal(bytes)?.unwrap_or_default();
        let names = String::from_utf8_lossy(&bytes).lines().flat_map(names).collect();
        contents.push(bytes);
        Ok(names)
    })?;
    Ok(contents)
}

/// The source and the code that it uses. `with_data` adds the files that it may read, or write.
pub fn mentioned(source: &Path, folders: &[PathBuf], with_data: bool) -> BTreeSet<PathBuf> {
    let names_in = |path: &Path| {
        let is_code = path.metadata().is_ok_and(|it| it.len() <= MAX_SOURCE_BYTES);
        let bytes = if is_code { fs::read(path).unwrap_or_default() } else { Vec::new() };
        // The strings in a header such as testlib.h are thousands of messages, so they are not
        // taken for names of files.
        let is_own = path.extension() == source.extension();
        Ok(String::from_utf8_lossy(&bytes)
            .lines()
            .flat_map(|line| if is_own { all_names(line, with_data) } else { names(line) })
            .collect())
    };
    reached(source, folders, names_in).into_iter().flatten().collect()
}

/// The folders that a language's command, the environment and the user's flags put on the include
/// path. The paths in both lists of words must be absolute.
pub fn search_path(command: &[String], users_flags: &[String]) -> Vec<PathBuf> {
    let lists = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(std::env::var_os);
    let from_variables = lists.iter().flatten().flat_map(std::env::split_paths);
    let [first, last] = [command, users_flags].map(flags::include_folders);
    first.into_iter().chain(from_variables).chain(last).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_and_quoted_files_are_mentioned() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("gen.py", "import sys, util\nopen(here / 'words.txt')"),
            ("lib/tree.py", ""),
            ("other.py", ""),
            ("util.py", "from lib.tree import walk"),
            ("words.txt", ""),
        ];
        for (name, text) in files {
            crate::cache::write(&folder.path().join(name), text).unwrap();
        }
        let are_found = |with_data| {
            let found = mentioned(&folder.path().join("gen.py"), &[], with_data);
            files.map(|file| found.iter().any(|it| it.ends_with(file.0)))
        };
        assert_eq!(are_found(true), [true, true, false, true, true]);
        assert_eq!(are_found(false), [true, true, false, true, false]);
    }
}
