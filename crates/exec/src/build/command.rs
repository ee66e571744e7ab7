//! Finding tools, and turning what a user typed into something that runs in a scratch folder.

use crate::Launch;
use std::env;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// A name is looked up on `PATH`, and a path is taken from `folder`.
pub fn find_tool(name: &str, folder: &Path) -> Option<PathBuf> {
    let places = match name.contains('/') {
        true => vec![folder.to_path_buf()],
        false => env::split_paths(&env::var_os("PATH")?).collect(),
    };
    std::path::absolute(
        places.iter().map(|place| place.join(name)).find(|path| is_executable(path))?,
    )
    .ok()
}

/// The absolute path of a word that names a file in `folder`. A plain word that happens to match
/// a subfolder stays a word.
pub fn anchored(word: &str, folder: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(folder.join(word)).ok()?;
    let looks_like_path = word.contains('/') || word == ".";
    (!word.starts_with('/') && (path.is_file() || (looks_like_path && path.exists())))
        .then_some(path)
}

/// The words as typed, with their quotes.
fn raw_words(command: &str) -> Vec<&str> {
    let (mut quote, mut is_escaped) = (None, false);
    let ends_word = |character: char| {
        match (std::mem::take(&mut is_escaped), quote, character) {
            (true, ..) => {}
            (_, None | Some('"'), '\\') => is_escaped = true,
            (_, None, '"' | '\'') => quote = Some(character),
            (_, None, _) => return character == ' ' || character == '\t',
            (_, Some(open), _) => quote = quote.filter(|_| open != character),
        }
        false
    };
    command.split(ends_word).filter(|word| !word.is_empty()).collect()
}

/// `--command`. It runs in a scratch folder, so the files that it names get absolute paths.
/// A shell is involved only if the command uses a shell's syntax, and gets those paths as arguments.
pub fn parse(command: &str, folder: &Path) -> Result<Launch> {
    let words =
        shlex::split(command).ok_or_else(|| Error::usage("--command has an unclosed quote"))?;
    let name = words.first().ok_or_else(|| Error::usage("--command is empty"))?;
    let raw = raw_words(command);
    // `java Main` looks for its class in the working folder, and names no file.
    let class_path =
        std::path::absolute(folder).ok().filter(|_| env::var_os("CLASSPATH").is_none());
    let environment =
        class_path.map(|path| ("CLASSPATH".into(), path.into())).into_iter().collect();
    let is_syntax = |word: &&str| {
        let unquoted = word
            .split(['\'', '"'])
            .step_by(2)
            .any(|part| part.contains(|it| "|&;<>()$`*\n".contains(it)));
        unquoted || word.starts_with('~') || (word.starts_with('"') && word.contains('$'))
    };
    if raw.iter().any(is_syntax)
        || name.contains('=')
        || ["exit", "exec", "cd", "ulimit", "kill"].contains(&&**name)
    {
        let mut paths: Vec<OsString> = Vec::new();
        let mut anchor = |word: &&str| {
            let path = shlex::split(word).and_then(|plain| anchored(plain.first()?, folder));
            path.map_or(word.to_string(), |path| {
                paths.push(path.into());
                format!("\"${{{}}}\"", paths.len())
            })
        };
        let script = raw.iter().map(&mut anchor).collect::<Vec<_>>().join(" ");
        let arguments =
            ["-c".into(), script.into(), "sh".into()].into_iter().chain(paths).collect();
        return Ok(Launch { program: "/bin/sh".into(), arguments, environment, folder: None });
    }
    let program =
        find_tool(name, folder).or_else(|| anchored(name, folder).filter(|it| is_executable(it)));
    let program = program
        .ok_or_else(|| Error::usage(format!("--command: there is no executable named {name}")))?;
    let arguments =
        words[1..].iter().map(|word| anchored(word, folder).map_or(word.into(), Into::into));
    Ok(Launch {
        program: program.into(),
        arguments: arguments.collect(),
        environment,
        folder: None,
    })
}
