//! Puts a case into the named input file of a scratch folder, and takes the answer from the named
//! output file. Each thread has its own folder for each program, so runs never share a file.

use super::NamedFiles;
use crate::{End, Run};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

impl NamedFiles {
    /// Writes the input file, and removes any output file, which would pass for this run's.
    pub(crate) fn prepare(&self, folder: &Path, input: &[u8]) -> io::Result<()> {
        if let Some(name) = &self.output
            && let Err(error) = fs::remove_file(folder.join(name))
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
        self.input.iter().try_for_each(|name| overwrite(&folder.join(name), input))
    }

    /// Removes the two files, so that they do not count as left behind by the program.
    pub(crate) fn remove(&self, folder: &Path) {
        for name in self.input.iter().chain(&self.output) {
            // What cannot be removed here is found by `Workspace::empty`.
            let _ = fs::remove_file(folder.join(name));
        }
    }

    /// `None` unless the program has made the output file.
    pub(crate) fn output_length(&self, folder: &Path) -> Option<u64> {
        let metadata = folder.join(self.output.as_ref()?).symlink_metadata().ok()?;
        metadata.is_file().then_some(metadata.len())
    }

    /// If the program has made the output file, its first `limit` bytes replace the run's standard
    /// output, which was then only for debugging.
    pub(crate) fn read_output(&self, folder: &Path, run: &mut Run, limit: usize) -> io::Result<()> {
        let Some((name, length)) = self.output.as_ref().zip(self.output_length(folder)) else {
            return Ok(());
        };
        run.unused_stdout =
            std::mem::replace(&mut run.stdout, Vec::with_capacity(limit.min(length as usize)));
        File::open(folder.join(name))?.take(limit as u64).read_to_end(&mut run.stdout)?;
        if length > limit as u64 {
            run.end = End::OverOutput;
        }
        // On a full disk the answer is cut short through no fault of the program. A warm run need
        // not look, because a wrong answer is always repeated cold.
        if !run.is_warm {
            let disk = rustix::fs::statvfs(folder)?;
            if disk.f_blocks > 0 && disk.f_bfree == 0 {
                return Err(io::ErrorKind::StorageFull.into());
            }
        }
        Ok(())
    }
}

/// Reuses the file if it exists, which is far quicker than a new one.
pub fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all_at(content, 0).and(file.set_len(content.len() as u64))
}
