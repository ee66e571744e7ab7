//! Guesses a source's files from its words, for the times when no tool can say what it read: the
//! compiler is one that twinfall does not know, the build has failed, or the program has not run.

use std::fs;
use std::path::{Path, PathBuf};

const MAX_SOURCE_BYTES: u64 = 1 << 20;
/// A line that has one of these words may name another source.
const IMPORT_WORDS: [&str; 8] =
    ["import", "include", "require", "mod ", "#[path", "use ", "uses ", "source "];

/// The text of a source. It is empty for a file that is too large to be one.
pub fn text_of(path: &Path) -> String {
    let is_source = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_SOURCE_BYTES);
    let bytes = is_source.then(|| fs::read(path).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
}

/// The strings in single or double quotes.
pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
}

/// The runs of characters that are usual in a file's path.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_-+./".contains(it))
        .filter(|it| !it.is_empty())
}

/// The real paths of `source` and of the files that its imports seem to name, directly or not.
/// `accepts` gets a line and a name that it may stand for, and says whether to look for that name.
///
/// Saved cases record a hash of these files, so their order must not change: each file is followed
/// by its imports, from the last to the first.
pub fn imported(
    source: &Path,
    folders: &[PathBuf],
    accepts: &dyn Fn(&str, &str) -> bool,
) -> Vec<PathBuf> {
    let extension = source.extension().unwrap_or_default().to_string_lossy();
    let names_of = |word: &str| {
        let module = word.trim_start_matches('.').replace('.', "/");
        let in_folder = ["mod", "__init__", "index"].map(|it| format!("{module}/{it}"));
        let stems = [word.to_string(), module].into_iter().chain(in_folder);
        Vec::from_iter(stems.map(|it| format!("{it}.{extension}")))
    };
    let (mut found, mut pending) = (Vec::new(), vec![source.to_path_buf()]);
    while let Some(path) = pending.pop() {
        let Some(real) = path.canonicalize().ok().filter(|it| !found.contains(it)) else {
            continue;
        };
        let own = [path.with_file_name(""), path.with_extension("")];
        for line in
            text_of(&real).lines().filter(|it| IMPORT_WORDS.iter().any(|word| it.contains(word)))
        {
            let whole = quoted(line).chain(line.split(['<', '>']).nth(1));
            let whole = whole.chain(words(line).filter(|it| it.contains('.')));
            let names = whole.map(String::from).chain(words(line).flat_map(names_of));
            for name in names.filter(|name| accepts(line, name)) {
                let paths = own.iter().chain(folders).map(|folder| folder.join(&name));
                pending.extend(paths.filter(|it| it.is_file()));
            }
        }
        found.push(real);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_followed_and_other_words_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("a.hs", "import Tree\nimport Data.Heap (push)\nmain = b"),
            ("Data/Heap.hs", "import Util"),
            ("Data/Util.hs", ""),
            ("Tree.hs", "import a"),
            ("b.hs", ""),
        ];
        for (name, text) in files {
            crate::cache::write(&folder.path().join(name), text).unwrap();
        }
        let found = imported(&folder.path().join("a.hs"), &[], &|_, _| true);
        let names = Vec::from_iter(found.iter().map(|it| it.file_name().unwrap()));
        assert_eq!(names, ["a.hs", "Heap.hs", "Util.hs", "Tree.hs"]);
    }
}
