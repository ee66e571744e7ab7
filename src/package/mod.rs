//! Reads a Kattis problem package, in the legacy format or in 2025-09. It builds and runs nothing.

mod data;
mod programs;
mod settings;
mod submissions;
#[cfg(test)]
mod tests;

pub use data::{Group, Test};
pub use settings::Settings;
pub use submissions::Submission;

use crate::corpus::list_folder;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use twinfall_core::text::{decode, read_file};

#[derive(Debug)]
pub struct Package {
    pub folder: PathBuf,
    pub settings: Settings,
    pub groups: Vec<Group>,
    /// In the order in which a judge runs them.
    pub tests: Vec<Test>,
    pub submissions: Vec<Submission>,
    /// The folders that hold the input validators and the output validators, and the programs in each.
    pub input_validators: Option<(PathBuf, Vec<PathBuf>)>,
    pub output_validators: Option<(PathBuf, Vec<PathBuf>)>,
    /// What it has that twinfall does without, one sentence each.
    pub left_out: Vec<String>,
}

pub fn is_package(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    (has("problem.yaml") && (has("data") || has("submissions") || has("output_validator")))
        || (has("data/secret") && has("submissions"))
}

/// A file that is missing or empty has the default value.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let raw = read_file(path)?;
    let text = decode(&raw).map_err(|error| Error::in_file(path.display(), error))?;
    let value: Option<T> =
        serde_norway::from_str(&text).map_err(|cause| Error::file("read", path, cause))?;
    Ok(value.unwrap_or_default())
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// What a folder holds, if it exists, without the names that a judge ignores and an editor's backups.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() { list_folder(folder)? } else { Vec::new() };
    paths.retain(|path| {
        let name = file_name(path);
        !name.starts_with(['.', '-', '#']) && !name.ends_with('~') && name != "__pycache__"
    });
    Ok(paths)
}

/// The first few of many names, for a message.
pub fn listed(names: &[String]) -> String {
    match names.split_at_checked(6) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self> {
        let settings = Settings::read(folder)?;
        let mut left_out = Vec::new();
        let (groups, tests) = data::read(&folder.join("data"), &settings, &mut left_out)?;
        let submissions = submissions::read(&folder.join("submissions"), &settings, &mut left_out)?;
        let input_validators =
            programs::find(folder, &["input_validators", "input_format_validators"])?;
        let mut output_validators =
            programs::find(folder, &["output_validator", "output_validators"])?;
        if settings.is_legacy && !settings.has_custom_validation {
            output_validators = None;
        } else if output_validators.is_none()
            && (settings.has_custom_validation || settings.is_interactive)
        {
            return Err(Error::usage(format!(
                "{} lacks the output validator that its problem.yaml asks for",
                folder.display()
            )));
        }
        for (name, what) in
            [("graders", "the custom grader"), ("static_validator", "the static validator")]
        {
            left_out.extend(
                folder.join(name).is_dir().then(|| format!("{what}, which is not supported")),
            );
        }
        let folder = folder.into();
        let mut package = Self {
            folder,
            settings,
            groups,
            tests,
            submissions,
            input_validators,
            output_validators,
            left_out,
        };
        let searched = package.groups_named(&[]);
        let others = package.groups.iter().filter(|it| !it.is_sample() && !searched.contains(it));
        let others = Vec::from_iter(others.map(|it| it.name.clone()));
        if !others.is_empty() {
            package.left_out.push(format!(
                "a search within {}, whose output validator has other arguments",
                listed(&others)
            ));
        }
        Ok(package)
    }

    /// The groups with these names or, without any, the secret ones if there are such. One search has
    /// one checker, so they are only those whose outputs are checked as most of their tests' are.
    pub fn groups_named(&self, names: &[String]) -> Vec<&Group> {
        let has_secret = self.groups.iter().any(|it| !it.is_sample());
        let is_named = |it: &&Group| {
            if names.is_empty() { !it.is_sample() || !has_secret } else { names.contains(&it.name) }
        };
        let mut groups = Vec::from_iter(self.groups.iter().filter(is_named));
        let of_tests =
            Vec::from_iter(self.tests.iter().map(|it| &self.groups[it.group]).filter(is_named));
        let count = |own: &&&Group| {
            of_tests.iter().filter(|it| it.checker_arguments == own.checker_arguments).count()
        };
        let usual = groups.iter().max_by_key(count).map(|it| it.checker_arguments.clone());
        groups.retain(|it| Some(&it.checker_arguments) == usual.as_ref());
        groups
    }

    pub fn submission(&self, path: &Path) -> Option<&Submission> {
        let real = crate::corpus::real(path);
        self.submissions.iter().find(|it| crate::corpus::real(&it.path) == real)
    }
}
