//! A package's submissions, with what their folders and `submissions.yaml` say of them.

use super::entries;
use super::settings::{Settings, scalar, words};
use crate::loaders::read_yaml;
use crate::spec::claim::{Claim, Marks, Rule, is_matched};
use crate::spec::{SolutionSpec, file_name};
use crate::words::listed;
use globset::{GlobBuilder, GlobMatcher};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use yaml_serde::{Mapping, Value};

/// The keys that `submissions.yaml` defines for a submission. Any other key is a glob pattern that selects tests.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

#[derive(Debug)]
pub struct Submission {
    pub spec: SolutionSpec,
    /// The code of its language and its entry point, where these are stated.
    pub language: Option<String>,
    pub entry: Option<String>,
}

fn pattern(text: &str) -> Result<GlobMatcher, String> {
    let text = text.replace(' ', "");
    let mut builder = GlobBuilder::new(text.trim_end_matches('/'));
    let glob = builder.literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| error.to_string())?.compile_matcher())
}

/// A copy of the rule `base`, changed by keys of `submissions.yaml` such as `permitted` and
/// `required`.
fn rule(keys: &Value, base: Rule) -> Result<Rule, String> {
    let marks = |key: &str, default| match keys.get(key).map(words) {
        Some(names) => Marks::named(names.iter().map(String::as_str))
            .map_err(|name| format!("{name} in `{key}` is none of AC, WA, TLE and RTE")),
        None => Ok(default),
    };
    let (permitted, required) =
        (marks("permitted", base.permitted)?, marks("required", base.required)?);
    let rule = Rule { permitted, required, message: keys.get("message").and_then(scalar), ..base };
    Ok(match keys.get("use_for_time_limit").and_then(Value::as_str) {
        Some("lower") => Rule { permitted: permitted.without(Marks::TLE), ..rule },
        Some("upper") => Rule { required: Marks::TLE, ..rule },
        _ => rule,
    })
}

/// Reads one submission. `None` if neither its folder nor `submissions.yaml` says which verdicts it
/// should get.
fn submission(
    path: PathBuf,
    folder: &str,
    patterns: &Mapping,
    settings: &Settings,
) -> Result<Option<Submission>, String> {
    let name = format!("{folder}/{}", file_name(&path));
    let mut usual = Rule::of_folder(folder, settings.is_legacy);
    let (mut rules, mut language, mut entry) = (Vec::new(), None, None);
    let mut is_untimed = false;
    let mut is_known = usual.is_some() || folder == "partially_accepted";
    for (key, keys) in patterns {
        let key = scalar(key).unwrap_or_default();
        if !is_matched(&pattern(&key)?, &name) {
            continue;
        }
        is_known = true;
        is_untimed |= keys.get("use_for_time_limit").and_then(Value::as_bool) == Some(false);
        // The folder's own name replaces its default rule, and any other pattern adds to it.
        rules.push(rule(keys, usual.take_if(|_| key == folder).unwrap_or(Rule::ANY))?);
        language = keys.get("language").and_then(scalar).or(language);
        entry = keys.get("entrypoint").and_then(scalar).or(entry);
        for (tests, keys) in keys.as_mapping().into_iter().flatten() {
            if let Some(tests) = scalar(tests).filter(|it| !KEYS.contains(&it.as_str())) {
                rules.push(rule(keys, Rule { tests: Some(pattern(&tests)?), ..Rule::ANY })?);
            }
        }
    }
    rules.extend(usual);
    let must_be_quick = rules.iter().any(|it| !it.permitted.meets(Marks::TLE));
    let is_settled_early = settings.is_legacy;
    let mut claim = Claim { name: folder.into(), rules, is_settled_early, ..Claim::default() };
    claim.sets_time_limit =
        must_be_quick && !is_untimed && (claim.is_accepted() || !settings.is_legacy);
    claim.is_partial = (settings.is_scored || folder == "partially_accepted")
        && Rule::of_folder(folder, settings.is_legacy).is_none()
        && !claim.is_accepted();
    Ok(is_known.then_some(Submission { spec: SolutionSpec { name, path, claim }, language, entry }))
}

pub fn read(
    all: &Path,
    settings: &Settings,
    left_out: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let file = all.join("submissions.yaml");
    let patterns: Mapping = read_yaml(&file)?;
    let (mut submissions, mut unknown) = (Vec::new(), Vec::new());
    for folder in entries(all)?.into_iter().filter(|it| *it != file) {
        let name = file_name(&folder);
        unknown.extend((!folder.is_dir()).then(|| name.clone()));
        for path in entries(&folder)? {
            let own = format!("{name}/{}", file_name(&path));
            let found = submission(path, &name, &patterns, settings);
            match found.map_err(|cause| Error::file("use", &file, cause))? {
                Some(submission) => submissions.push(submission),
                None => unknown.push(own),
            }
        }
    }
    left_out.extend((!unknown.is_empty()).then(|| {
        format!("the submissions {}, which are in no verdict's folder", listed(&unknown))
    }));
    submissions.sort_by_key(|it| !it.spec.claim.is_accepted());
    Ok(submissions)
}
