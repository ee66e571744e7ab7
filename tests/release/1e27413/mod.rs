//! What commit 1e27413 stored must keep working: formats, exploring, suspects, packages,
//! interactors, slowest inputs and `Steps`. That commit wrote the data beside this file.

mod campaigns;
mod corpora;
mod formats;
mod steps;

use super::fixtures::{MEASURED, assert_contains, read_json, run};
use crate::common::Folder;
use serde_json::Value;
use std::collections::BTreeMap;

/// The exit status of a run whose only findings are suspects. The stored reports have 0 for it.
const ONLY_SUSPECTS_STATUS: i32 = 4;

/// The keys of a report whose sentences may be reworded.
const PROSE_KEYS: [&str; 3] = ["notes", "error", "errors"];

/// A temporary folder with all of this commit's fixtures, in which their commands run.
fn copy_of_fixtures() -> Folder {
    let folder = Folder::new();
    for part in ["programs", "corpora", "campaigns", "crashes"] {
        folder.copy(&format!("tests/release/1e27413/{part}"), part);
    }
    folder
}

fn commands(folder: &str) -> BTreeMap<String, String> {
    super::fixtures::commands(&format!("1e27413/{folder}"))
}

/// The status and report in `reports/NAME.json`, with today's status for suspects and no prose.
fn stored_report(name: &str) -> Value {
    let mut stored = read_json(&super::fixture(&format!("1e27413/reports/{name}.json")));
    if stored["status"] == 0 && !list(&stored["report"]["suspects"]).is_empty() {
        stored["status"] = ONLY_SUSPECTS_STATUS.into();
    }
    without_keys(stored, &PROSE_KEYS)
}

/// Requires that a command gives all that `reports/NAME.json` has, except for the `ignored` keys.
fn assert_reports(folder: &Folder, command: &str, name: &str, ignored: &[&str]) {
    let stored = without_keys(stored_report(name), ignored);
    assert_contains(&run(folder, command), &stored, &MEASURED, name);
}

/// Removes the keys at every depth.
fn without_keys(value: Value, keys: &[&str]) -> Value {
    match value {
        Value::Object(map) => {
            let kept = map.into_iter().filter(|(key, _)| !keys.contains(&key.as_str()));
            kept.map(|(key, value)| (key, without_keys(value, keys))).collect()
        }
        Value::Array(all) => all.into_iter().map(|it| without_keys(it, keys)).collect(),
        other => other,
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
