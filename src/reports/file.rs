//! A report that goes to a file.

use super::Results;
use crate::corpus::staged;
use std::path::{Path, PathBuf};
use std::{fs, io};
use twinfall_core::error::{Error, Result};

const UNFINISHED: &str =
    "The command is still running, was killed, or stopped early: see its standard error.";

type Render = fn(&Results) -> io::Result<String>;

pub struct ReportFile {
    path: PathBuf,
    render: Render,
}

impl ReportFile {
    /// Writes a report that says "unfinished". That finds a bad path before a long run, and
    /// leaves no earlier run's pass behind if this one never gets to its end.
    pub fn claim(path: &Path, render: Render) -> Result<Self> {
        let file = Self { path: path.into(), render };
        // A pipe or a device is not written to yet, since its reader would get both reports.
        if !path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            file.write(&Results { errors: vec![Error::usage(UNFINISHED)], ..Results::default() })?;
        }
        Ok(file)
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        (self.render)(results)
            .and_then(|text| replace(&self.path, text.as_bytes()))
            .map_err(|cause| Error::io("write the report", &self.path, cause))
    }
}

/// Replaces a plain file whole or not at all. A link or a device is written through, and stays.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        return fs::write(path, bytes);
    }
    staged(path, bytes)?.persist(path)?;
    Ok(())
}
