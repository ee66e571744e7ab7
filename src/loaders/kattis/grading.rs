//! Reads how a scored package adds up its tests' scores.

use super::data::Data;
use super::settings::Settings;
use super::yaml::{number, scalar, words};
use crate::spec::scoring::{Aggregation, Part, ScoredGroup, Scoring};
use itertools::Itertools;
use std::path::Path;
use yaml_serde::{Mapping, Value};

/// The greatest score of `secret` in 2025-09, unless its settings have another.
const DEFAULT_MAX_SCORE: f64 = 100.0;

/// `None` if the problem is not scored, or if a grader or a static validator of its own has a say.
pub fn read(settings: &Settings, data: &Data) -> Option<Scoring> {
    let has_own_program = |keys: &Mapping| {
        keys.get("grading").is_some_and(|it| it == "custom")
            || keys.contains_key("static_validation_score")
    };
    if !settings.is_scored || data.folders.values().any(|it| has_own_program(&it.all)) {
        return None;
    }
    let tests = data.tests.iter().filter(|it| !it.is_ignored).map(|it| it.name.as_str());
    let tests = tests.filter(|it| settings.is_legacy || it.starts_with("secret/")).collect_vec();
    let root = if settings.is_legacy { "" } else { "secret" };
    let keys = Value::Mapping(data.folders.get(root)?.all.clone());
    let best = match settings.is_legacy {
        true => words(&keys["range"])
            .get(usize::from(!settings.is_minimized))
            .and_then(|it| it.parse().ok()),
        false => Some(max_score(root, &keys)),
    };
    let root = group(root, &tests, settings, data);
    Some(Scoring { root, best: best.filter(|it| it.is_finite()) })
}

fn max_score(name: &str, keys: &Value) -> f64 {
    match &keys["max_score"] {
        Value::Null if name == "secret" => DEFAULT_MAX_SCORE,
        value => number(value).unwrap_or(f64::INFINITY),
    }
}

/// The group of this name, given the names of all tests below it.
fn group(name: &str, tests: &[&str], settings: &Settings, data: &Data) -> ScoredGroup {
    // In the legacy format every folder is a group, and in 2025-09 only one with a settings file.
    let subgroup_of = |test: &&&str| {
        let folders =
            Path::new(test).ancestors().skip(1).map(|it| it.to_string_lossy().to_string());
        let is_group = |it: &String| {
            settings.is_legacy || data.folders.get(it).is_some_and(|it| it.own.is_some())
        };
        folders.take_while(|it| it != name).filter(is_group).last()
    };
    let mut parts = Vec::new();
    for (subgroup, tests) in &tests.iter().chunk_by(subgroup_of) {
        match subgroup {
            Some(name) => {
                parts.push(Part::Group(group(&name, &tests.copied().collect_vec(), settings, data)))
            }
            None => parts.extend(tests.map(|it| Part::Test(it.to_string()))),
        }
    }
    let (group, keys) = (
        ScoredGroup { name: name.into(), parts, ..ScoredGroup::default() },
        data.folders.get(name),
    );
    match settings.is_legacy {
        true => with_legacy_keys(group, &keys.map(|it| it.all.clone()).unwrap_or_default().into()),
        false => with_keys(group, &keys.and_then(|it| it.own.clone()).unwrap_or_default().into()),
    }
}

fn with_legacy_keys(group: ScoredGroup, keys: &Value) -> ScoredGroup {
    let flags = words(&keys["grader_flags"]);
    let has = |flag: &str| flags.iter().any(|it| it == flag);
    ScoredGroup {
        aggregation: flags.iter().rev().find_map(|it| Aggregation::named(it)).unwrap_or_default(),
        accept_score: number(&keys["accept_score"]).unwrap_or(1.0),
        reject_score: number(&keys["reject_score"]).unwrap_or(0.0),
        stops_at_rejection: keys["on_reject"] != "continue",
        is_always_accepted: has("always_accept"),
        needs_only_one_accepted: has("accept_if_any_accepted"),
        ..group
    }
}

fn with_keys(group: ScoredGroup, keys: &Value) -> ScoredGroup {
    let usual = if group.name == "secret" { Aggregation::Sum } else { Aggregation::PassFail };
    let stated = scalar(&keys["score_aggregation"]).and_then(|it| Aggregation::named(&it));
    let aggregation = stated.unwrap_or(usual);
    let shares = if aggregation == Aggregation::Sum { group.parts.len() } else { 1 };
    ScoredGroup {
        aggregation,
        accept_score: max_score(&group.name, keys) / shares as f64,
        stops_at_rejection: aggregation != Aggregation::Sum,
        required: words(&keys["require_pass"]),
        ..group
    }
}
