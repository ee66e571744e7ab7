//! Puts a program's own files into its working folder, so that it can open them as at a judge.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files of a program. It is built from a copy of them.
#[derive(Debug, Default)]
pub struct Bundle {
    /// The content of each file, by its path within the program.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The target of each symbolic link, which may be a file that the `build` script is yet to make.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The source with the entry point. A program without one has a `build` script or a `run`
    /// script.
    pub entry: Option<PathBuf>,
}

/// Every copy gets this date, so a copy with any other date has been written to.
const UNTOUCHED: SystemTime = SystemTime::UNIX_EPOCH;

pub fn write(bundle: &Bundle, folder: &Path) -> io::Result<()> {
    for (name, bytes) in &bundle.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        file.set_modified(UNTOUCHED)?;
    }
    Ok(())
}

/// Whether the folder holds the files as [`write`] left them, and nothing else.
pub fn are_untouched(bundle: &Bundle, folder: &Path) -> bool {
    count_untouched(folder) == Some(bundle.files.len())
}

/// `None` if a file is new or has changed, or if a folder is empty and therefore new.
fn count_untouched(folder: &Path) -> Option<usize> {
    let count = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok()?;
        match metadata.is_dir() {
            true => count_untouched(&entry.path()).filter(|&count| count > 0),
            false => (metadata.modified().ok()? == UNTOUCHED).then_some(1),
        }
    };
    fs::read_dir(folder).ok()?.map(count).sum()
}

#[cfg(test)]
mod tests {
    use crate::{Bundle, Program};
    use std::fs;

    #[test]
    fn what_a_run_does_to_the_files_is_undone_and_noticed() {
        let files = [("data/table.txt".into(), b"7".to_vec())].into();
        let bundle = Some(Bundle { files, ..Bundle::default() }.into());
        let workspace = Program { bundle, ..Program::default() }.workspace().unwrap();
        let [table, other] = ["data/table.txt", "data/log"].map(|it| workspace.path().join(it));
        assert!(!workspace.empty());
        for path in [&table, &other] {
            fs::write(path, "8").unwrap();
            assert!(workspace.empty());
            assert_eq!((fs::read_to_string(&table).unwrap(), other.exists()), ("7".into(), false));
        }
    }
}
