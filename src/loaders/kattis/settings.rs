//! A package's `problem.yaml`.

use crate::loaders::read_yaml;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use twinfall_core::error::{Error, Result, bail};
use yaml_serde::Value;

/// The memory limit that the specification gives as the typical default.
const MEMORY_MIB: u64 = 2048;

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    problem_format_version: Value,
    r#type: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<Limits>,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<BTreeMap<String, f64>>,
    time_resolution: Option<f64>,
    memory: Option<u64>,
}

#[derive(Debug)]
pub struct Settings {
    pub is_legacy: bool,
    pub is_scored: bool,
    /// An output validator may give a test that passes less than its full score.
    pub has_own_scores: bool,
    pub is_interactive: bool,
    pub has_custom_validation: bool,
    /// The legacy format's flags for the output validator, which come before a group's.
    pub validator_flags: Vec<String>,
    pub time_limit: Option<Duration>,
    /// A derived time limit is the slowest accepted run times this, rounded up to a multiple of the resolution.
    time_multiplier: f64,
    time_resolution: f64,
    pub memory_limit: u64,
    /// Each placeholder, such as `{{n}}`, with the text that replaces it.
    pub constants: Vec<(String, String)>,
}

/// A string, a number or a truth value, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(scalar).collect(),
        other => scalar(other).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

fn constants(all: BTreeMap<String, Value>) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in all {
        let variants = value.as_mapping().into_iter().flatten();
        let variants = variants
            .filter_map(|(key, value)| Some((format!("{name}.{}", scalar(key)?), scalar(value)?)));
        let main = scalar(value.get("value").unwrap_or(&value));
        let own = main
            .iter()
            .flat_map(|it| [(name.clone(), it.clone()), (format!("{name}.value"), it.clone())]);
        constants
            .extend(own.chain(variants).map(|(name, value)| (format!("{{{{{name}}}}}"), value)));
    }
    constants
}

/// DOMjudge and BAPCtools keep a legacy package's limit in a file of its own.
fn limit_beside(folder: &Path) -> Option<f64> {
    let read = |name| std::fs::read_to_string(folder.join(name)).ok();
    let in_settings = || {
        let settings = read("domjudge-problem.ini")?;
        settings.lines().find_map(|line| Some(line.trim().strip_prefix("timelimit")?.to_string()))
    };
    let text = read(".timelimit").or_else(in_settings)?;
    text.trim_matches(|it: char| it.is_whitespace() || "='\"".contains(it)).parse().ok()
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("problem.yaml");
        let file: File = read_yaml(&path)?;
        let is_legacy =
            scalar(&file.problem_format_version).is_none_or(|it| it.starts_with("legacy"));
        let kinds = [words(&file.r#type), words(&file.validation)].concat();
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|it| is(it)) {
            bail!("{} is a {kind} problem, which twinfall does not support", folder.display());
        }
        let limits = file.limits.unwrap_or_default();
        let multiplier = limits.time_multipliers.and_then(|it| it.get("ac_to_time_limit").copied());
        let positive = |name: &str, value: Option<f64>| match value {
            Some(value) if !(1e-3..1e6).contains(&value) => {
                let cause = format!("its {name} is {value}, and not from 0.001 to a million");
                Err(Error::file("use", &path, cause))
            }
            value => Ok(value),
        };
        let default_multiplier = if is_legacy { 5.0 } else { 2.0 };
        let mebibytes = limits.memory.filter(|&it| it > 0).unwrap_or(MEMORY_MIB);
        Ok(Self {
            is_legacy,
            is_scored: is("scoring"),
            has_own_scores: is("score") || (!is_legacy && is("scoring")),
            is_interactive: is("interactive"),
            has_custom_validation: is("custom"),
            validator_flags: words(&file.validator_flags),
            time_limit: positive("time limit", limits.time_limit.or_else(|| limit_beside(folder)))?
                .map(Duration::from_secs_f64),
            time_multiplier: positive("time multiplier", multiplier.or(limits.time_multiplier))?
                .unwrap_or(default_multiplier),
            time_resolution: positive("time resolution", limits.time_resolution)?.unwrap_or(1.0),
            memory_limit: mebibytes.saturating_mul(1 << 20),
            constants: constants(file.constants.unwrap_or_default()),
        })
    }

    /// The time limit that goes with the slowest accepted run.
    pub fn derived_limit(&self, seconds: f64) -> Duration {
        let steps = (seconds * self.time_multiplier / self.time_resolution).ceil().max(1.0);
        Duration::from_secs_f64(steps * self.time_resolution)
    }

    pub fn with_constants(&self, text: &str) -> String {
        self.constants.iter().fold(text.into(), |text, (name, value)| text.replace(name, value))
    }
}
