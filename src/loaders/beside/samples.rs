//! Finds a solution's samples where contestants' tools store them.

use super::names::{Names, SEPARATORS};
use super::stem;
use crate::corpus::{CaseFile, is_binary, list_folder, real};
use crate::loaders::read_text;
use crate::spec::{ProblemSpec, file_name};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Error, Result};

/// The folders that may hold samples. online-judge-tools uses `test`.
const FOLDERS: [&str; 3] = ["test", "tests", "samples"];

/// What matters of the file that the editor extension cph keeps for a source.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cph {
    tests: Vec<CphTest>,
    src_path: PathBuf,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    /// The problem was created by hand and not fetched from a judge, so its limits are only cph's defaults.
    local: bool,
    interactive: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CphTest {
    input: String,
    output: String,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

fn has_text(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) && !is_binary(path)
}

/// A sample with the first of `answers` that has text. `None` if the input has no text, since
/// editors leave empty files for tests that were never typed.
fn case(input: &Path, answers: impl IntoIterator<Item = PathBuf>) -> Option<CaseFile> {
    let answer = answers.into_iter().find(|it| has_text(it));
    has_text(input).then(|| CaseFile { input: input.into(), answer, ..CaseFile::default() })
}

/// The files called `NAME.in` for which `is_wanted` accepts NAME in lower case.
fn in_files(files: &[PathBuf], is_wanted: impl Fn(&str) -> bool) -> Vec<CaseFile> {
    let inputs = files.iter().filter(|it| it.extension() == Some("in".as_ref()));
    let inputs =
        inputs.filter(|it| !stem(it).starts_with('.') && is_wanted(&stem(it).to_lowercase()));
    let answers = |input: &Path| ["ans", "out"].map(|ending| input.with_extension(ending));
    inputs.filter_map(|it| case(it, answers(it))).collect()
}

/// Adds the samples that are named after the solution. If there are none, it adds those that are named
/// after no problem at all, and returns true.
pub fn add(
    spec: &mut ProblemSpec,
    solution: &Path,
    files: &[PathBuf],
    names: &Names,
) -> Result<bool> {
    match add_from_cph(spec, solution) {
        Err(Error::Usage(cause)) => spec.left_out.push(format!("cph's tests: {cause}")),
        other => other?,
    }
    let is_named = |path: &Path, name: &str| file_name(path).to_lowercase() == name;
    let folders =
        files.iter().filter(|it| it.is_dir() && FOLDERS.iter().any(|name| is_named(it, name)));
    let below = folders.map(|it| list_folder(it)).collect::<Result<Vec<_>>>()?.concat();
    for name in names.own() {
        // CP Editor writes `C_1.in` and `C_1.ans`.
        let number = |it: &str| it.strip_prefix(name)?.strip_prefix(SEPARATORS).map(is_number);
        for files in [files, &below] {
            spec.samples.extend(in_files(files, |it| number(it) == Some(true)));
        }
        for folder in below.iter().filter(|it| it.is_dir() && is_named(it, name)) {
            spec.samples.extend(CaseFile::find(folder)?);
        }
        // Beside `C.in`, the file `C.out` is mostly what the solution itself has printed.
        for mut own in in_files(files, |it| it == name) {
            own.answer.take_if(|it| it.extension() == Some("out".as_ref()));
            spec.samples.push(own);
        }
        if !spec.samples.is_empty() {
            return Ok(false);
        }
    }
    // cf-tool writes `in1.txt` and `ans1.txt`.
    let from_cf_tool = |path: &PathBuf| {
        let name = file_name(path);
        let number = name.strip_prefix("in")?.strip_suffix(".txt").filter(|it| is_number(it))?;
        case(path, [path.with_file_name(format!("ans{number}.txt"))])
    };
    spec.samples.extend(files.iter().filter_map(from_cf_tool));
    spec.samples.extend(in_files(files, |it| {
        is_number(it.trim_start_matches("sample").trim_start_matches(SEPARATORS))
            && !names.is_taken(it)
    }));
    spec.samples.extend(in_files(&below, |it| !names.is_of_another(it)));
    Ok(true)
}

/// Adds the tests that the editor extension cph keeps in `.cph/.C.cpp_HASH.prob`. The hash is that
/// of the source's path, so a folder that was moved has several such files.
fn add_from_cph(spec: &mut ProblemSpec, solution: &Path) -> Result<()> {
    let (folder, start) = (solution.with_file_name(".cph"), format!(".{}_", file_name(solution)));
    let is_own = |path: &PathBuf| {
        let name = file_name(path);
        let hash = name.strip_prefix(&start).and_then(|it| it.strip_suffix(".prob"));
        hash.is_some_and(|it| !it.contains(['.', '_']))
    };
    let paths = if folder.is_dir() { list_folder(&folder)? } else { Vec::new() };
    let mut all = Vec::new();
    for path in paths.into_iter().filter(is_own) {
        let text = read_text(&path)?;
        let cph: Cph =
            serde_json::from_str(&text).map_err(|cause| Error::file("read", &path, cause))?;
        let changed = path.metadata().and_then(|it| it.modified()).ok();
        all.push(((real(&cph.src_path) == real(solution), changed), cph));
    }
    let Some((_, cph)) = all.into_iter().max_by_key(|it| it.0) else { return Ok(()) };
    let stated = |limit: Option<f64>| {
        limit.filter(|&it| it >= 1.0 && !cph.local).map(|it| it.min(1e9) as u64)
    };
    spec.time_limit = stated(cph.time_limit).map(Duration::from_millis);
    spec.memory_limit = stated(cph.memory_limit).map(|it| it << 20);
    if cph.interactive {
        let why = "an interactive problem needs an interactor";
        spec.left_out.push(format!("cph's tests, which are dialogues: {why}"));
        return Ok(());
    }
    let mut files = Vec::new();
    for (number, test) in (1..).zip(&cph.tests) {
        let parts = [("in", &test.input), ("ans", &test.output)];
        let parts = parts.into_iter().filter(|it| !it.1.trim().is_empty());
        let name = |ending| format!("cph-test-{number}.{ending}");
        files.extend(parts.map(|(ending, text)| (name(ending), text.clone())));
    }
    spec.samples = in_files(&list_folder(&twinfall_exec::folder_of(&files)?)?, |_| true);
    Ok(())
}
