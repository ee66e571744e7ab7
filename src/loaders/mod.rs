//! Loaders read a problem's files, as some tool or judge lays them out, and make a [`ProblemSpec`].

mod beside;
mod folder;
mod kattis;
pub mod statement;
pub mod tests_folder;

pub use beside::{describe_taken, find_statement, solution_named_like};

use crate::corpus::{CaseFile, ProblemRecord};
use crate::spec::{ProblemSpec, Provenance};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, usage};
use twinfall_core::text::{decode, read_file};

const FORMAT_FILE: &str = "input.format";

/// Reads a problem at a path, or gives `None` if its files are not in this loader's layout. The
/// record holds the helpers that the user's options name.
type Loader = fn(&Path, &ProblemRecord) -> Result<Option<ProblemSpec>>;

/// The loaders in the order in which they are tried. The first that recognizes a path reads it.
const LOADERS: [Loader; 3] = [kattis::load, folder::load, beside::load];

/// Reads a problem's folder, or the files beside a solution. `None` if there is nothing at the path.
pub fn load(path: &Path, given: &ProblemRecord) -> Result<Option<ProblemSpec>> {
    LOADERS.iter().find_map(|load| load(path, given).transpose()).transpose()
}

pub fn is_problem_folder(folder: &Path) -> bool {
    matches!(load(folder, &ProblemRecord::default()), Ok(Some(spec)) if !spec.solutions.is_empty())
}

/// The spec that a saved case has recorded. It can judge cases, but makes none.
pub fn load_recorded(name: &str, record: &ProblemRecord) -> Result<ProblemSpec> {
    let loaded = record.package.as_deref().map(|folder| {
        load(folder, record)?.ok_or_else(|| Error::file("read", folder, "there is no such problem"))
    });
    let mut spec = loaded.transpose()?.unwrap_or_default();
    if let (Some(reference), Provenance::Judge) = (record.reference.clone(), spec.provenance) {
        spec = spec.with_accepted(&[reference]);
    }
    for (own, recorded) in [
        (&mut spec.reference, &record.reference),
        (&mut spec.validator, &record.validator),
        (&mut spec.checker, &record.checker),
        (&mut spec.interactor, &record.interactor),
    ] {
        own.take_if(|_| recorded.is_none());
    }
    if let Some(names) = &record.named_files {
        spec.named_files = names
            .parse()
            .map_err(|cause| usage!("a saved case of {name} has a bad `io`: {cause}"))?;
    }
    let samples = record.samples.chunks_exact(2).filter(|it| it.iter().all(|path| path.is_file()));
    let sample = |it: &[PathBuf]| CaseFile {
        input: it[0].clone(),
        answer: Some(it[1].clone()),
        ..CaseFile::default()
    };
    let mut spec = ProblemSpec {
        name: name.into(),
        format_path: record.format.clone(),
        compare: record.compare,
        tolerance: record.tolerance,
        searched_groups: record.groups.clone(),
        other_accepted: Vec::new(),
        peers: record.peers.clone(),
        samples: samples.map(sample).collect(),
        has_unique_answers: record.has_unique_answers,
        compares_first_words: record.compares_first_words,
        // The case's origin has the limits that its candidate ran with.
        time_limit: None,
        memory_limit: None,
        ..spec.with_helpers(record)
    };
    statement::restore(&mut spec, record);
    Ok(spec)
}

fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_file(path)?).map_err(|error| Error::in_file(path.display(), error))?.into())
}

/// Parses YAML. An empty text gives the default value.
fn parse_yaml<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    let value: Option<T> =
        yaml_serde::from_str(text).map_err(|it| Error::file("read", path, it))?;
    Ok(value.unwrap_or_default())
}

/// Reads a YAML file. A missing file gives the default value.
fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if path.exists() { parse_yaml(&read_text(path)?, path) } else { Ok(T::default()) }
}
