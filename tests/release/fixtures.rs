//! Copies the fixtures, runs their commands, and compares the results with the release's.

use super::fixture;
use crate::common::{Folder, Ran};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;

/// The figures that depend on the machine, or on the shrinker's passes. The choice between warm and
/// cold runs is timed too.
pub const MEASURED: [&str; 5] = ["seconds", "median_seconds", "warm", "cold", "shrink_calls"];

/// The arguments of each line of a folder's `commands.txt`, by the line's name.
pub fn commands(folder: &str) -> BTreeMap<String, String> {
    let table = fs::read_to_string(fixture(folder).join("commands.txt")).unwrap();
    let lines = table.lines().skip(1).map(|line| line.split_once(' ').unwrap());
    lines.map(|(name, arguments)| (name.into(), arguments.into())).collect()
}

/// The content of each file in or below a folder, by its relative path.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            all.extend(files(&path).into_iter().map(|(it, bytes)| (format!("{name}/{it}"), bytes)));
        } else {
            all.insert(name, fs::read(path).unwrap());
        }
    }
    all
}

/// A temporary folder that has these folders of fixtures in the same places.
pub fn copy_of(parts: &[&str]) -> Folder {
    let folder = Folder::new();
    for part in parts {
        for (name, bytes) in files(&fixture(part)) {
            folder.write(&format!("{part}/{name}"), bytes);
        }
    }
    folder
}

/// A temporary folder that has the programs, and the corpora and campaigns that a command names.
pub fn copy_for(command: &str) -> Folder {
    let is_fixture = |word: &&str| word.starts_with("corpora/") || word.starts_with("campaigns/");
    copy_of(&command.split(' ').filter(is_fixture).chain(["programs"]).collect::<Vec<_>>())
}

/// Runs a command with `--json`, and gives its status and report in the form of a stored one.
/// Single quotes keep words together.
pub fn run(folder: &Folder, command: &str) -> Value {
    let mut arguments = Vec::new();
    for (part, is_quoted) in command.split('\'').zip([false, true].into_iter().cycle()) {
        if is_quoted {
            arguments.push(part);
        } else {
            arguments.extend(part.split_whitespace());
        }
    }
    // A report's command to reproduce has the name that twinfall was started by, and full paths.
    let output = folder.command(&arguments).arg("--json").arg0("twinfall").output();
    let mut ran = Ran::from(output.unwrap());
    let place = folder.path(".").canonicalize().unwrap();
    ran.stdout = ran.stdout.replace(place.to_str().unwrap(), "FOLDER");
    json!({ "status": ran.status, "report": ran.json() })
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Requires that a command gives what the release wrote to `reports/NAME.json`.
pub fn assert_reports(folder: &Folder, command: &str, name: &str) {
    let stored = read_json(&fixture(&format!("reports/{name}.json")));
    assert_contains(&run(folder, command), &stored, &MEASURED, name);
}

/// Requires every key of `old` in `new`, with the same value or, if it is `measured`, the same
/// type. `place` says where in the whole these values are.
pub fn assert_contains(new: &Value, old: &Value, measured: &[&str], place: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old {
                let place = format!("{place}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{place} is missing"));
                if measured.contains(&key.as_str()) && old.is_number() {
                    let is_alike = new.is_number() && new.is_f64() == old.is_f64();
                    assert!(is_alike, "{place} is {new}, which is not of the type of {old}");
                } else {
                    assert_contains(new, old, measured, &place);
                }
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (at, (new, old)) in new.iter().zip(old).enumerate() {
                assert_contains(new, old, measured, &format!("{place}[{at}]"));
            }
        }
        // A note may be reworded, but none may be lost.
        (Value::String(_), Value::String(_)) if place.contains(".notes[") => {}
        _ => assert_eq!(new, old, "{place}"),
    }
}
