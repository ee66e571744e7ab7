//! A package's submissions, with what their folders, their sources and `submissions.yaml` say of them.

use super::Submission;
use super::data::Data;
use super::files::Reading;
use super::programs::{MAX_DEPTH, paths_in};
use super::settings::Settings;
use super::yaml::{number, scalar, words};
use crate::spec::claim::{Claim, Marks, Rule, is_matched};
use crate::spec::{SolutionSpec, file_name};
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
/// With this tag, a source lists the verdicts that it may get under DOMjudge and BAPCtools.
const TAG: &str = "@EXPECTED_RESULTS@:";
/// Both ignore the tag in these folders.
const FOLDERS_WITHOUT_TAG: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

fn pattern(text: &str) -> Result<GlobMatcher, String> {
    let text = text.replace(' ', "");
    let mut builder = GlobBuilder::new(text.trim_end_matches('/'));
    let glob = builder.literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| error.to_string())?.compile_matcher())
}

/// The rule of a submission's `@EXPECTED_RESULTS@` line: some test gives one of the listed verdicts,
/// and every test gives one of them or passes.
fn tagged_rule(path: &Path) -> Result<Option<Rule>> {
    // A file that cannot be read is reported when the submission is built.
    let sources = paths_in(path, true, MAX_DEPTH)?.into_iter().flat_map(std::fs::read);
    let mut texts = sources.map(|it| String::from_utf8_lossy(&it).to_uppercase());
    let line_after_tag = |text: String| Some(text.split_once(TAG)?.1.lines().next()?.to_string());
    let (line, mut listed) = (texts.find_map(line_after_tag).unwrap_or_default(), Vec::new());
    // The line may end with the end of a comment, such as `*/`.
    for name in line.split(|it: char| !it.is_alphanumeric() && it != '-' && it != '_') {
        listed.push(match name.trim_matches('-') {
            "ACCEPTED" | "CORRECT" => Marks::AC,
            "WRONG_ANSWER" | "WRONG-ANSWER" | "NO-OUTPUT" => Marks::WA,
            "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => Marks::TLE,
            "RUN_TIME_ERROR" | "RUN-ERROR" | "OUTPUT-LIMIT" | "MEMORY-LIMIT" => Marks::RTE,
            "COMPILER-ERROR" | "CHECK-MANUALLY" | "" => continue,
            _ => {
                let cause = format!("{name} after {TAG} is no verdict, such as WRONG_ANSWER");
                return Err(Error::file("use", path, cause));
            }
        });
    }
    let rule =
        |required: Marks| Rule { permitted: required.with(Marks::AC), required, ..Rule::ANY };
    Ok(listed.into_iter().reduce(Marks::with).map(rule))
}

pub struct Reader<'a> {
    pub settings: &'a Settings,
    pub data: &'a Data,
    /// The package has an output validator of its own, which can write messages.
    pub has_messages: bool,
    pub has_scores: bool,
    pub reading: &'a mut Reading,
}

impl Reader<'_> {
    pub fn read(mut self) -> Result<Vec<Submission>> {
        let all = self.reading.folder.join("submissions");
        let file = all.join("submissions.yaml");
        let entries = match self.reading.yaml(&file, str::to_string) {
            Ok(entries) => entries,
            Err(error) => self.reading.leave_out_broken(&file, error).map(|()| Mapping::new())?,
        };
        let (mut paths, mut patterns) = (Vec::new(), Vec::new());
        for folder in self.reading.entries(&all)?.into_iter().filter(|it| *it != file) {
            if !folder.is_dir() {
                self.reading.leave_out(&folder, "a submission belongs in a verdict's folder");
            }
            paths.extend(self.reading.entries(&folder)?);
        }
        let name_of =
            |path: &Path| path.strip_prefix(&all).unwrap_or(path).to_string_lossy().into_owned();
        for (key, keys) in &entries {
            let key = scalar(key).unwrap_or_default();
            match pattern(&key) {
                Ok(pattern) if paths.iter().any(|it| is_matched(&pattern, &name_of(it))) => {
                    patterns.push((key, pattern, keys))
                }
                Ok(_) => self.warn(format!("`{key}` matches no submission")),
                Err(cause) => {
                    self.reading.leave_out_broken(key.as_ref(), Error::file("use", &file, cause))?
                }
            }
        }
        let mut submissions = Vec::new();
        for path in paths {
            let name = name_of(&path);
            let own = patterns.iter().filter(|it| is_matched(&it.1, &name));
            let own = Vec::from_iter(own.map(|(key, _, keys)| (key.as_str(), *keys)));
            match self.submission(path.clone(), name, &own, &file) {
                Ok(Some(submission)) => submissions.push(submission),
                Ok(None) => self.reading.leave_out(&path, "no verdict's folder, submissions.yaml or @EXPECTED_RESULTS@ line says what to expect"),
                Err(error) => self.reading.leave_out_broken(&path, error)?,
            }
        }
        submissions.sort_by_key(|it| !it.spec.claim.is_accepted());
        Ok(submissions)
    }

    fn warn(&mut self, what: String) {
        let warning = format!("in submissions.yaml, {what}");
        if !self.reading.warnings.contains(&warning) {
            self.reading.warnings.push(warning);
        }
    }

    /// Reads one submission, given the entries of `submissions.yaml` that match it. `None` if nothing
    /// says which verdicts it should get.
    fn submission(
        &mut self,
        path: PathBuf,
        name: String,
        entries: &[(&str, &Value)],
        file: &Path,
    ) -> Result<Option<Submission>> {
        let (is_legacy, folder) =
            (self.settings.is_legacy, path.parent().map(file_name).unwrap_or_default());
        let mut usual = Rule::of_folder(&folder, is_legacy);
        let tagged = match FOLDERS_WITHOUT_TAG.contains(&&*folder) {
            true => {
                if !matches!(tagged_rule(&path), Ok(None)) {
                    self.reading.warnings.push(format!(
                        "the {TAG} line of {name} is ignored, since its folder says what to expect"
                    ));
                }
                None
            }
            false => tagged_rule(&path)?,
        };
        let (has_verdict, is_in_partial) =
            (usual.is_some() || tagged.is_some(), folder == "partially_accepted");
        if !has_verdict && !is_in_partial && entries.is_empty() {
            return Ok(None);
        }
        let mut rules = Vec::new();
        for &(key, keys) in entries {
            // The folder's own name replaces its default rule, and any other pattern adds to it.
            let base = usual.take_if(|_| key == folder).unwrap_or(Rule::ANY);
            let added = self.rules(key, keys, base);
            rules
                .extend(added.map_err(|cause| {
                    Error::file("use", file, format!("under `{key}`, {cause}"))
                })?);
        }
        rules.extend(usual.into_iter().chain(tagged));
        let is_timed = rules.iter().any(|it| it.sets_time_limit && it.tests.is_none());
        if is_timed && entries.iter().any(|it| it.1["use_for_time_limit"] == false) {
            self.warn(format!(
                "`use_for_time_limit: false` does not keep {name} from setting the time limit: every pattern that forbids it TLE needs the key, and so does its folder"
            ));
        }
        // A legacy judge stops at the first rejection, unless its settings say otherwise.
        let goes_on = |name| {
            self.data
                .folders
                .get(name)
                .is_some_and(|it| it.all.get("on_reject").is_some_and(|it| it == "continue"))
        };
        let is_settled_early = is_legacy && !goes_on("") && !goes_on("secret");
        let mut claim = Claim { name: folder, rules, is_settled_early, ..Claim::default() };
        claim.is_partial =
            (self.settings.is_scored || is_in_partial) && !has_verdict && !claim.is_accepted();
        claim.must_score_partly = claim.is_partial && is_in_partial;
        let stated = |key: &str| entries.iter().rev().find_map(|it| scalar(&it.1[key]));
        let (language, entry) = (stated("language"), stated("entrypoint"));
        Ok(Some(Submission { spec: SolutionSpec { name, path, claim }, language, entry }))
    }

    /// The rules of one entry of `submissions.yaml`: that for all tests, and one for each pattern of tests.
    fn rules(&mut self, key: &str, keys: &Value, base: Rule) -> Result<Vec<Rule>, String> {
        let mut rules = vec![self.rule(keys, base)?];
        for (tests, keys) in keys.as_mapping().into_iter().flatten() {
            let Some(tests) = scalar(tests).filter(|it| !KEYS.contains(&it.as_str())) else {
                continue;
            };
            let base = Rule { tests: Some(pattern(&tests)?), ..Rule::ANY };
            let rule = self.rule(keys, base).map_err(|cause| format!("for `{tests}`, {cause}"))?;
            if !self.data.tests.iter().any(|it| rule.applies_to(&it.name)) {
                self.warn(format!("`{tests}` under `{key}` matches no test"));
            }
            rules.push(rule);
        }
        Ok(rules)
    }

    /// A copy of the rule `base`, changed by keys such as `permitted` and `required`.
    fn rule(&mut self, keys: &Value, base: Rule) -> Result<Rule, String> {
        if !keys.is_mapping() && !keys.is_null() {
            return Err("keys such as `permitted: [AC]` are expected".into());
        }
        let marks = |key: &str, default| match &words(&keys[key])[..] {
            [] => Ok(default),
            names => Marks::named(names.iter().map(String::as_str))
                .map_err(|name| format!("{name} in `{key}` is none of AC, WA, TLE and RTE")),
        };
        let (mut permitted, mut required) =
            (marks("permitted", base.permitted)?, marks("required", base.required)?);
        let timing = scalar(&keys["use_for_time_limit"]).unwrap_or("true".into());
        match &*timing {
            "lower" => permitted = permitted.without(Marks::TLE),
            "upper" => required = Marks::TLE,
            "true" | "false" => {}
            _ => return Err("`use_for_time_limit` must be true, false, lower or upper".into()),
        }
        let may_be_timed = !self.settings.is_legacy || permitted == Marks::AC || timing == "lower";
        let sets_time_limit = timing != "false" && may_be_timed && !permitted.meets(Marks::TLE);

        let ends =
            keys["score"].as_sequence().map_or(std::slice::from_ref(&keys["score"]), |it| it);
        let mut score = match Vec::from_iter(ends.iter().map(number))[..] {
            _ if keys["score"].is_null() => None,
            [Some(only)] => Some([only; 2]),
            [Some(least), Some(most)] => Some([least, most]),
            _ => return Err("`score` must be a number or a list of two".into()),
        };
        if score.take_if(|_| !self.has_scores).is_some() {
            self.warn("`score` is not checked: that needs a scoring problem without a grader or a static validator".into());
        }
        let mut message = scalar(&keys["message"]).filter(|it| !it.is_empty());
        if message.take_if(|_| !self.has_messages).is_some() {
            self.warn(
                "`message` is not checked, since the package has no output validator to write one"
                    .into(),
            );
        }
        let bounds_time_limit = timing != "false" && required == Marks::TLE;
        let is_exempt_from_timing = timing == "false";
        Ok(Rule {
            permitted,
            required,
            message,
            score,
            sets_time_limit,
            is_exempt_from_timing,
            bounds_time_limit,
            ..base
        })
    }
}
