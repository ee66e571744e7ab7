//! Interprets a user's flags for a compiler: their paths, include folders and macros.

pub use crate::compiler::include_folders;

use super::command::anchored;
use crate::compiler::INCLUDE_FLAGS;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, usage};

/// The flags with the paths in them made absolute, since a compiler runs in another folder. A flag
/// that takes a folder becomes two words.
pub fn anchor(words: &[String], folder: &Path) -> Vec<String> {
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    let (mut anchored_words, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let mut flags = INCLUDE_FLAGS.iter().chain(&["-L"]);
        match flags.find_map(|flag| Some((flag, word.strip_prefix(flag)?))) {
            Some((flag, joined)) => {
                let path =
                    if joined.is_empty() { words.next().map(String::as_str) } else { Some(joined) };
                // The flags were given in quotes, so the shell has not expanded `~`.
                let at_home = |it: &str| Some(std::env::home_dir()?.join(it.strip_prefix("~/")?));
                anchored_words.push(flag.to_string());
                anchored_words.extend(path.map(|it| text(at_home(it).unwrap_or(folder.join(it)))));
            }
            None => anchored_words.push(anchored(word, folder).map_or(word.clone(), text)),
        }
    }
    anchored_words
}

/// The macros that are defined in a build with these flags.
pub fn macros(words: &[String], has_online_judge: bool) -> Vec<String> {
    let mut macros = Vec::from_iter(has_online_judge.then(|| "ONLINE_JUDGE".to_string()));
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let Some((flag @ ("-D" | "-U"), joined)) = word.split_at_checked(2) else { continue };
        let definition =
            if joined.is_empty() { words.next().map_or("", String::as_str) } else { joined };
        let name = definition.split('=').next().unwrap_or_default();
        macros.retain(|it| it != name);
        macros.extend((flag == "-D").then(|| name.into()));
    }
    macros
}

pub fn lacks_compiler(name: &str) -> Error {
    usage!("--flags is for a compiler, and {name} is not compiled")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_anchored_and_macros_are_followed() {
        let words = shlex::split("-DLOCAL -Ilib -I /acl -D N=5 -UONLINE_JUDGE -L . -lm").unwrap();
        let anchored = anchor(&words, "/w".as_ref());
        assert_eq!(
            anchored.join(" "),
            "-DLOCAL -I /w/lib -I /acl -D N=5 -UONLINE_JUDGE -L /w/. -lm"
        );
        assert_eq!(include_folders(&anchored), ["/w/lib", "/acl"].map(PathBuf::from));
        assert_eq!(macros(&anchored, true), ["LOCAL", "N"]);
    }
}
