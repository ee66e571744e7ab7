//! Reads a problem's folder: testcase.ac's layout, online-judge-tools' tests, or plain files.

use super::setup::{Setup, Solution, name_of};
use super::site::Site;
use crate::claim::Claim;
use crate::corpus::{CaseFile, list_folder};
use crate::oracle::Comparison;
use crate::package;
pub(crate) use crate::package::file_name;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_exec::Languages;

pub const FORMAT: &str = "input.format";
const METADATA: &str = "metadata.yaml";
/// Languages that twinfall has no commands for, until `twinfall.toml` gives some.
const OTHER_SOURCES: [&str; 2] = ["rb", "swift"];

/// The part of testcase.ac's `metadata.yaml` that matters for judging.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    time_limit_ms: Option<u64>,
    memory_limit_mb: Option<u64>,
    is_special_judge: bool,
    output_only: bool,
    codes: Option<BTreeMap<String, String>>,
}

pub fn is_problem_folder(folder: &Path) -> bool {
    Setup::from_folder(folder).is_ok_and(|setup| !setup.solutions.is_empty())
}

impl Setup {
    pub fn from_folder(folder: &Path) -> Result<Self> {
        if package::is_package(folder) {
            return Self::from_package(folder);
        }
        let metadata: Metadata = package::read_yaml(&folder.join(METADATA))?;
        let mut setup = Self {
            name: name_of(folder),
            time_limit: metadata
                .time_limit_ms
                .filter(|&ms| ms > 0)
                .map(|ms| Duration::from_millis(ms.min(1 << 40))),
            memory_limit: metadata
                .memory_limit_mb
                .filter(|&mb| mb > 0)
                .map(|mb| mb.saturating_mul(1 << 20)),
            tags: metadata.codes.unwrap_or_default(),
            needs_checker: metadata.is_special_judge,
            ..Self::default()
        };
        let languages = Languages::near(folder)?;
        let (mut brutes, mut corrects) = (Vec::new(), Vec::new());
        for path in list_folder(folder)? {
            let name = file_name(&path).to_lowercase();
            let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
            let language = languages.of(&path);
            let is_source = language.is_some()
                || OTHER_SOURCES.iter().any(|it| path.extension() == Some(it.as_ref()));
            if path.is_dir() {
                setup.fixed.extend(if name == "test" || name == "tests" {
                    CaseFile::find(&path)?
                } else {
                    Vec::new()
                });
            } else if name.starts_with(['.', '#']) || name.ends_with('~') {
                // Editors and file managers leave such files behind.
            } else if name == FORMAT {
                setup.judges.format = Some(path);
            } else if !is_source {
                setup.fixed.extend(fixed_case(&path));
            } else if starts(&["singlegen"]) {
                setup.singles.push(path);
            } else if starts(&["gen"]) {
                setup.generators.push(path);
            } else if starts(&["validator"]) {
                setup.judges.validator.get_or_insert(path);
            } else if starts(&["checker"]) {
                setup.judges.checker.get_or_insert(path);
            } else if starts(&["interactor"]) {
                setup.judges.interactor.get_or_insert(path);
            } else if starts(&["brute"]) {
                brutes.push(path);
            } else {
                let is_rare = language.is_none_or(|it| it.is_rare());
                corrects.extend(starts(&["correct"]).then(|| (is_rare, path.clone())));
                setup.solutions.push(Solution {
                    claim: Claim::plain(starts(&["rejected.", "rejected_"])),
                    path,
                });
            }
        }
        if metadata.output_only {
            setup.fixed.push(CaseFile { input: "/dev/null".into(), ..CaseFile::default() });
        }
        // As in online-judge-tools, a hidden file is no test.
        setup.fixed.retain(|case| !file_name(&case.input).starts_with('.'));
        let has = |name| folder.join(name).exists();
        if has(METADATA) || (has("validator.cpp") && !corrects.is_empty()) {
            setup.judges.compare = Comparison::Joined;
            setup.site = Some(Site::of(folder));
        }
        let polygon = "Polygon's problem.xml, which is not supported: give its programs and its limits as options";
        setup.left_out.extend(has("problem.xml").then(|| polygon.into()));
        corrects.sort();
        let mut brutes = brutes.into_iter();
        setup.judges.reference =
            brutes.next().or(corrects.into_iter().next().map(|(_, path)| path));
        setup.solutions.extend(brutes.map(|path| Solution { path, claim: Claim::plain(false) }));
        setup.fixed.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
        Ok(setup)
    }
}

/// testcase.ac takes a name that starts with `testcase` or has `.in` in it, and finds the answer
/// by changing the first `.in` to `.out`.
fn fixed_case(path: &Path) -> Option<CaseFile> {
    let name = file_name(path);
    let has_part = |part| name.split('.').skip(1).any(|it| it == part);
    if !has_part("in") && (!name.starts_with("testcase") || has_part("out")) {
        return None;
    }
    let answers =
        [".out", ".ans"].map(|ending| path.with_file_name(name.replacen(".in", ending, 1)));
    let is_answer = |file: &PathBuf| file != path && file.is_file() && !is_binary(file);
    let answer = answers.into_iter().find(is_answer);
    // A program that redirects its streams leaves empty files behind.
    let is_empty = |file: &Path| file.metadata().is_ok_and(|it| it.len() == 0);
    if is_empty(path) && answer.as_deref().is_none_or(is_empty) {
        return None;
    }
    Some(CaseFile { input: path.into(), answer, ..CaseFile::default() })
}

/// Whether a file is an executable, such as the `a.out` that a compiler leaves beside `a.in`.
pub fn is_binary(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    // These are the magic numbers of ELF and Mach-O.
    is_read && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}
