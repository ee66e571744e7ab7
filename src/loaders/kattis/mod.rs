//! Reads a Kattis problem package, in the legacy format or in 2025-09. It builds and runs nothing.

mod data;
mod programs;
mod settings;
mod submissions;
#[cfg(test)]
mod tests;

use super::FORMAT_FILE;
use crate::corpus::{ProblemRecord, list_folder, real};
use crate::oracles::Comparison;
use crate::oracles::checker::Convention;
use crate::spec::{Conventions, Helper, ProblemSpec, Provenance, file_name};
use crate::words::listed;
use itertools::Itertools;
use settings::Settings;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use submissions::Submission;
use twinfall_core::error::{Result, bail};
use twinfall_exec::BuildOptions;

/// Until accepted solutions are timed, the reference is the first in this order of languages.
const QUICKEST_FIRST: [&str; 8] = ["cpp", "cc", "c", "cxx", "rs", "java", "py", "js"];

/// What is needed of a package to build its programs as Kattis would.
struct Package {
    folder: PathBuf,
    settings: Settings,
    submissions: Vec<Submission>,
    /// The package's input and output validators.
    validators: Vec<PathBuf>,
}

impl Conventions for Package {
    fn solution_options(&self, solution: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        let submission = self.submissions.iter().find(|it| real(&it.spec.path) == real(solution));
        self.submission_options(solution, submission, options)
    }

    fn helper_options(&self, helper: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        match self.validators.iter().any(|it| it == helper) {
            true => self.validator_options(helper, options),
            false => Ok(options.clone()),
        }
    }

    fn derived_time_limit(&self, seconds: f64) -> Option<Duration> {
        Some(self.settings.derived_limit(seconds))
    }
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

/// The validators in the first of these folders that has any.
fn validators_in(package: &Path, folders: &[&str]) -> Result<Option<Helper>> {
    let (convention, provenance) = (Convention::Kattis(Vec::new()), Provenance::Judge);
    let found = programs::find(package, folders)?;
    Ok(found.map(|(path, programs)| Helper { path, programs, convention, provenance }))
}

pub fn load(folder: &Path, _: &ProblemRecord) -> Result<Option<ProblemSpec>> {
    let has = |name| folder.join(name).exists();
    let has_settings =
        has("problem.yaml") && (has("data") || has("submissions") || has("output_validator"));
    (has_settings || (has("data/secret") && has("submissions"))).then(|| read(folder)).transpose()
}

fn read(folder: &Path) -> Result<ProblemSpec> {
    let (settings, mut left_out) = (Settings::read(folder)?, Vec::new());
    let validator = validators_in(folder, &["input_validators", "input_format_validators"])?;
    let mut output_validator = validators_in(folder, &["output_validator", "output_validators"])?;
    let needs_validator = settings.has_custom_validation || settings.is_interactive;
    if settings.is_legacy && !settings.has_custom_validation {
        output_validator = None;
    } else if needs_validator && output_validator.is_none() {
        bail!("{} lacks the output validator that its problem.yaml asks for", folder.display());
    }
    let programs_of =
        |it: &Option<Helper>| it.as_ref().map(|it| it.programs.clone()).unwrap_or_default();
    let (groups, tests) =
        data::read(&folder.join("data"), &settings, &programs_of(&validator), &mut left_out)?;
    let submissions = submissions::read(&folder.join("submissions"), &settings, &mut left_out)?;
    let unsupported =
        [("graders", "the custom grader"), ("static_validator", "the static validator")];
    for (_, what) in unsupported.iter().filter(|(name, _)| folder.join(name).is_dir()) {
        left_out.push(format!("{what}, which is not supported"));
    }
    let validators = [&validator, &output_validator].map(programs_of).concat();
    let mut spec = ProblemSpec {
        provenance: Provenance::Judge,
        folder_to_reload: Some(folder.into()),
        format_path: Some(folder.join(FORMAT_FILE)).filter(|it| it.is_file()),
        validator,
        compare: Comparison::Kattis,
        has_comparison_flags: output_validator.is_none(),
        has_partial_scores: settings.has_own_scores && output_validator.is_some(),
        checker: output_validator.clone().filter(|_| !settings.is_interactive),
        interactor: output_validator.filter(|_| settings.is_interactive),
        tests,
        groups,
        solutions: submissions.iter().map(|it| it.spec.clone()).collect(),
        time_limit: settings.time_limit,
        memory_limit: Some(settings.memory_limit),
        settings_files: vec![folder.join("problem.yaml")],
        left_out,
        conventions: Some(Arc::new(Package {
            folder: folder.into(),
            settings,
            submissions,
            validators,
        })),
        ..ProblemSpec::in_folder(folder)
    };
    spec.samples = spec.tests_to_learn_from();
    let searched = spec.groups_to_search();
    let others = spec.groups.iter().filter(|it| !it.is_sample() && !searched.contains(it));
    let others = Vec::from_iter(others.map(|it| it.name.clone()));
    if !others.is_empty() {
        let others = listed(&others);
        spec.left_out
            .push(format!("a search within {others}, whose output validator has other arguments"));
    }
    let accepted = spec.solutions.iter().filter(|it| it.claim.is_accepted());
    let mut accepted = accepted.map(|it| it.path.clone()).collect_vec();
    accepted.retain(|it| spec.solution_options(it, &BuildOptions::default()).is_ok());
    accepted.sort_by_key(|path| {
        let rank = QUICKEST_FIRST.iter().position(|it| path.extension() == Some(it.as_ref()));
        rank.unwrap_or(usize::MAX)
    });
    Ok(spec.with_accepted(&accepted))
}
