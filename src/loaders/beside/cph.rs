//! Reads the tests, the limits and the checker that the editor extension cph keeps for a source.

use crate::corpus::{CaseFile, UNSURE_ENDING, list_folder};
use crate::loaders::read_text;
use crate::paths::real;
use crate::spec::{Helper, ProblemSpec, file_name};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Error, Result};

/// A test's id is the time at which it was made, in milliseconds since 1970. A smaller id is no time.
const MIN_TIME_ID: f64 = 1e12;
/// The tests that cph fetches from a judge are all made within this many milliseconds.
const MAX_FETCH_MILLISECONDS: f64 = 200.0;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Problem {
    tests: Vec<Test>,
    src_path: PathBuf,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    /// The problem was created by hand and not fetched from a judge, so its limits are only cph's defaults.
    local: bool,
    interactive: bool,
    /// A script that cph calls as `checker input output`, in place of comparing outputs.
    custom_checker_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    id: serde_json::Value,
    input: String,
    output: String,
}

impl Problem {
    /// Whether a test came from the judge. One that the user adds starts with an empty output.
    fn is_fetched(&self, test: &Test) -> bool {
        let first = self.tests.first().and_then(|it| it.id.as_f64());
        let is_with_first = |(first, own): (f64, f64)| {
            first > MIN_TIME_ID && (own - first).abs() < MAX_FETCH_MILLISECONDS
        };
        !self.local && first.zip(test.id.as_f64()).is_some_and(is_with_first)
    }
}

/// Reads `.cph/.C.cpp_HASH.prob`. The hash is that of the source's path, so a folder that was moved
/// has several such files.
fn read(solution: &Path) -> Result<Option<(PathBuf, Problem)>> {
    let (folder, start) = (solution.with_file_name(".cph"), format!(".{}_", file_name(solution)));
    let is_own = |path: &PathBuf| {
        let name = file_name(path);
        let hash = name.strip_prefix(&start).and_then(|it| it.strip_suffix(".prob"));
        hash.is_some_and(|it| !it.contains(['.', '_']))
    };
    let paths = if folder.is_dir() { list_folder(&folder)? } else { Vec::new() };
    let mut all = Vec::new();
    for path in paths.into_iter().filter(is_own) {
        let problem: Problem = serde_json::from_str(&read_text(&path)?)
            .map_err(|cause| Error::file("read", &path, cause))?;
        let changed = path.metadata().and_then(|it| it.modified()).ok();
        all.push(((real(&problem.src_path) == real(solution), changed), (path, problem)));
    }
    Ok(all.into_iter().max_by_key(|it| it.0).map(|it| it.1))
}

/// cph stores the checker's whole path, which is out of date once the folder has moved.
fn find_checker(solution: &Path, stored: &str) -> Option<PathBuf> {
    let places = [stored, stored.rsplit(['/', '\\']).next()?];
    places.into_iter().map(|it| solution.with_file_name("").join(it)).find(|it| it.is_file())
}

/// Adds what cph has for a solution, if anything.
pub fn add(spec: &mut ProblemSpec, solution: &Path) -> Result<()> {
    let Some((path, problem)) = read(solution)? else { return Ok(()) };
    spec.settings_files.push(path);
    let stated = |limit: Option<f64>| {
        limit.filter(|&it| it >= 1.0 && !problem.local).map(|it| it.min(1e9) as u64)
    };
    spec.time_limit = stated(problem.time_limit).map(Duration::from_millis);
    spec.memory_limit = stated(problem.memory_limit).map(|it| it << 20);
    spec.source_of_limits = Some("cph");
    if problem.interactive {
        let why = "an interactive problem needs an interactor";
        spec.left_out.push(format!("cph's tests, which are dialogues: {why}"));
        return Ok(());
    }
    // A checker that the user names, or that lies beside the solution, comes before cph's.
    let stored = problem.custom_checker_path.as_deref().map(str::trim);
    let stored = stored.filter(|it| !it.is_empty() && spec.checker.is_none());
    let checker = stored.and_then(|it| find_checker(solution, it));
    let lost_checker = stored.filter(|_| checker.is_none());
    spec.left_out.extend(
        lost_checker.map(|it| format!("cph's checker {it}, which does not exist: give --checker")),
    );

    let (mut files, mut doubts) = (Vec::new(), Vec::new());
    for (number, test) in (1..).zip(&problem.tests) {
        let [has_input, has_output] = [&test.input, &test.output].map(|it| !it.trim().is_empty());
        if !has_input && !has_output {
            continue;
        }
        let name = |ending| format!("cph-test-{number}.{ending}");
        files.push((name("in"), test.input.clone()));
        let doubt = match (has_output, lost_checker) {
            // cph hides the saved outputs while it has a checker, so they may be out of date.
            _ if checker.is_some() => continue,
            (false, _) if !problem.is_fetched(test) => {
                spec.warnings.push(format!("cph's test {number} has no expected output"));
                continue;
            }
            (_, Some(lost)) => Some(format!(
                "Several answers may be right, since cph has the checker {lost} for this problem. It does not exist: give --checker."
            )),
            (false, None) => Some(format!(
                "The expected output of cph's test {number} is empty. If that is not the answer, type the right one there."
            )),
            (true, None) => None,
        };
        files
            .push((name(if doubt.is_some() { UNSURE_ENDING } else { "ans" }), test.output.clone()));
        doubts.extend(doubt.map(|it| (name("in"), it)));
    }
    for mut case in CaseFile::find(&twinfall_exec::folder_of(&files)?)? {
        let doubt = doubts.iter().find(|it| it.0 == file_name(&case.input));
        case.answer_doubt = doubt.map(|it| it.1.clone());
        spec.samples.push(case);
    }
    spec.checker = spec.checker.take().or(checker.map(Helper::of_user));
    Ok(())
}
