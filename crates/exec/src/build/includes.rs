//! The local files that a source pulls in. A build is stale when one of them changes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, tolerate};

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
    source
        .lines()
        .filter(|line| line.trim_start().starts_with('#'))
        .flat_map(names)
        .any(|it| it == name)
}

/// The content of every file that `source` reaches, looked for beside it and in `folders`.
pub fn contents(source: &Path, folders: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let (mut seen, mut contents) = (HashSet::new(), Vec::new());
    let mut pending = vec![source.to_path_buf()];
    while let Some(path) = pending.pop() {
        let Some(real) =
            path.canonicalize().ok().filter(|it| it.is_file() && seen.insert(it.clone()))
        else {
            continue;
        };
        let bytes = fs::read(&real).map_err(|cause| Error::io("read", &real, cause));
        let bytes = tolerate(bytes)?.unwrap_or_default();
        let own = [path.parent().unwrap_or(&path).into(), path.with_extension("")];
        for name in String::from_utf8_lossy(&bytes).lines().flat_map(names) {
            pending.extend(own.iter().chain(folders).map(|folder| folder.join(&name)));
        }
        contents.push(bytes);
    }
    Ok(contents)
}

/// The folders that a command's `-I` flags and the environment put on the include path.
pub fn search_path(words: &[String], working_folder: &Path) -> Vec<PathBuf> {
    let flags = words.iter().enumerate().filter_map(|(at, word)| {
        let rest = ["-I", "-isystem", "-iquote"].iter().find_map(|flag| word.strip_prefix(flag))?;
        Some(working_folder.join(if rest.is_empty() { words.get(at + 1)? } else { rest }))
    });
    let variables =
        ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(std::env::var_os);
    flags
        .chain(variables.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>()))
        .collect()
}
