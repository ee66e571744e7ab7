//! Lists and reads a package's files, and keeps what must be said about those that are not used.

use super::yaml;
use crate::corpus::list_folder;
use crate::loaders::read_text;
use crate::spec::file_name;
use crate::words::listed;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use yaml_serde::Mapping;

/// Whether the specification allows a name. A judge behaves as if any other file were not there.
pub fn is_allowed(path: &Path) -> bool {
    let name = file_name(path);
    // The specification's own table of languages has this extension.
    let name = name.strip_suffix(".c++").unwrap_or(&name);
    !name.starts_with(['.', '-'])
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
}

/// What a folder holds, if it exists, without hidden files and those that editors and Python leave.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() { list_folder(folder)? } else { Vec::new() };
    paths.retain(|path| {
        let name = file_name(path);
        !name.starts_with(['.', '#']) && !name.ends_with('~') && name != "__pycache__"
    });
    Ok(paths)
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

/// The state of reading one package. Its lists become those of the same names in the `ProblemSpec`.
#[derive(Default)]
pub struct Reading {
    pub folder: PathBuf,
    pub warnings: Vec<String>,
    pub broken_files: Vec<Error>,
    /// Each reason for leaving files out, with the names of those files.
    left_out: Vec<(String, Vec<String>)>,
}

impl Reading {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into()
    }

    /// `why` must read well after one name and after several.
    pub fn leave_out(&mut self, path: &Path, why: &str) {
        let name = self.name_of(path);
        match self.left_out.iter_mut().find(|it| it.0 == why) {
            Some((_, names)) => names.push(name),
            None => self.left_out.push((why.into(), vec![name])),
        }
    }

    /// Leaves a file or a folder out because of an error in it. A fault of the machine is returned.
    pub fn leave_out_broken(&mut self, path: &Path, error: Error) -> Result<()> {
        let Error::Usage(cause) = &error else { return Err(error) };
        self.leave_out(path, cause);
        if self.broken_files.iter().all(|it| it.to_string() != *cause) {
            self.broken_files.push(error);
        }
        Ok(())
    }

    pub fn left_out(&self) -> Vec<String> {
        self.left_out.iter().map(|(why, names)| format!("{}: {why}", listed(names))).collect()
    }

    /// The entries of a folder that a judge would see. The others are named as left out.
    pub fn entries(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (allowed, ignored): (Vec<_>, Vec<_>) =
            visible_entries(folder)?.into_iter().partition(|it| is_allowed(it));
        let why = "a judge ignores a name that starts with - or has anything but a-z, A-Z, 0-9, _, . and -";
        ignored.iter().for_each(|it| self.leave_out(it, why));
        Ok(allowed)
    }

    /// The keys of a YAML file, after `prepare` has changed its text. A missing file has none.
    pub fn yaml(&mut self, path: &Path, prepare: impl Fn(&str) -> String) -> Result<Mapping> {
        if !path.exists() && !path.is_symlink() {
            return Ok(Mapping::new());
        }
        let (keys, repeated) = yaml::parse(&prepare(&read_text(path)?), path)?;
        let name = self.name_of(path);
        let warning = |key| format!("{name} has the key `{key}` twice, and only the last counts");
        self.warnings.extend(repeated.iter().map(warning));
        Ok(keys)
    }
}
