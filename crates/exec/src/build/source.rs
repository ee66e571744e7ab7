//! A source file that is about to be built.

use std::path::PathBuf;

#[derive(Default)]
pub struct Source {
    /// An absolute path.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The program's other sources, which are compiled together with this one.
    pub others: Vec<PathBuf>,
    /// The folders in which its includes are looked for.
    pub include_path: Vec<PathBuf>,
    /// The `testlib.h` that it includes.
    pub testlib: Option<PathBuf>,
}

impl Source {
    /// The content as text, without a byte-order mark.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).trim_start_matches('\u{FEFF}').into()
    }
}
