//! Reads a folder that holds nothing but tests, and names the files in it that are not used.

use crate::corpus::{CaseFile, answer_files, is_binary, is_hidden, list_folder};
use crate::spec::ProblemSpec;
use crate::words::listed;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use twinfall_core::error::Result;

/// The names of the folders that hold samples. online-judge-tools uses `test`.
pub const NAMES: [&str; 4] = ["test", "tests", "sample", "samples"];

/// The files in and below a folder, apart from hidden ones.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in list_folder(folder)?.into_iter().filter(|it| !is_hidden(it)) {
        match path.is_dir() {
            true if path.is_symlink() => {}
            true => files.extend(files_below(&path)?),
            false => files.push(path),
        }
    }
    Ok(files)
}

/// Those of `files` that look like a test's input or answer, and belong to none of `cases`.
pub fn unused<'a>(files: &'a [PathBuf], cases: &[CaseFile]) -> Vec<&'a PathBuf> {
    let of_case = |it: &CaseFile| answer_files(&it.input).into_iter().chain([it.input.clone()]);
    let used = BTreeSet::from_iter(cases.iter().flat_map(of_case));
    let may_be_test = |path: &Path| {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        ["", "in", "out", "ans", "a", "txt", "input", "output", "expected"].contains(&&*ending)
            && path.metadata().is_ok_and(|it| it.len() > 0)
            && !is_binary(path)
    };
    files.iter().filter(|it| !used.contains(*it) && may_be_test(it)).collect()
}

/// Adds a sentence that names these files, if there are any.
pub fn leave_out(spec: &mut ProblemSpec, files: &[&PathBuf], why: &str) {
    let names = Vec::from_iter(files.iter().map(|it| it.display().to_string()));
    spec.left_out.extend((!names.is_empty()).then(|| format!("{}: {why}", listed(&names))));
}

pub const UNKNOWN_NAME: &str = "name a sample NAME.in, and its answer NAME.out";

/// Adds the tests in and below a folder to the samples.
pub fn add(spec: &mut ProblemSpec, folder: &Path) -> Result<()> {
    let mut cases = CaseFile::find(folder)?;
    leave_out(spec, &unused(&files_below(folder)?, &cases), UNKNOWN_NAME);
    // Where all the tests are empty, the problem may have no input.
    if !cases.iter().all(CaseFile::is_placeholder) {
        cases.retain(|it| !it.is_placeholder());
    }
    spec.samples.extend(cases);
    Ok(())
}
