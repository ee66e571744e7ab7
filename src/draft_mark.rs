//! The comment that marks a file as a language model's draft. The user deletes it after reading the file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A file is a draft for as long as it has these words.
pub const MARK: &str = "twinfall draft:";
/// The mark is the first line, but the user may have added others above it.
const SEARCHED_BYTES: u64 = 64 << 10;

/// The text with the mark above it. `comment` starts a comment in the text's language.
pub fn marked(text: &str, comment: &str) -> String {
    format!(
        "{comment} {MARK} a language model wrote this file. Read it, and delete this line if it is right.\n{text}"
    )
}

/// The text as it is once the user has deleted the mark.
pub fn unmarked(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&it| it == b'\n');
    lines.filter(|it| !has_mark(it)).flatten().copied().collect()
}

fn has_mark(text: &[u8]) -> bool {
    memchr::memmem::find(text, MARK.as_bytes()).is_some()
}

pub fn is_marked(path: &Path) -> bool {
    let mut start = Vec::new();
    // A file that cannot be read is reported where it is used.
    let _ = File::open(path).and_then(|it| it.take(SEARCHED_BYTES).read_to_end(&mut start));
    has_mark(&start)
}
