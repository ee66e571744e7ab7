//! A package's `problem.yaml`.

use super::files::Reading;
use super::yaml::{number, scalar, words};
use crate::spec::TimeMargins;
use regex_lite::{Captures, Regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;
use twinfall_core::error::{Error, Result, bail};
use yaml_serde::Value;

/// The limits that the specification gives as typical defaults.
const MEMORY_MIB: f64 = 2048.0;
const VALIDATION_SECONDS: f64 = 60.0;
/// The versions of the format that are read, by how their names start.
const VERSIONS: [&str; 4] = ["legacy", "2023-07", "2025-09", "draft"];
/// The words of `type` and `validation` that are understood.
const KINDS: [&str; 6] = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
/// The keys of `problem.yaml` in any version of the format, and those of its `limits`.
const KEYS: [&str; 22] = [
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "libraries",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
];
const LIMITS: [&str; 16] = [
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
    "ac_to_time_limit",
    "time_limit_to_tle",
    "time_limit",
    "time_resolution",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{([\w.]+)\}\}").expect("the pattern is valid"));

#[derive(Debug)]
pub struct Settings {
    pub is_legacy: bool,
    pub is_scored: bool,
    /// In the legacy format, the lowest score may be the best.
    pub is_minimized: bool,
    pub is_interactive: bool,
    pub has_custom_validation: bool,
    /// The legacy format's flags for the output validator, which come before a group's.
    pub validator_flags: Vec<String>,
    pub time_limit: Option<Duration>,
    /// The file that states the time limit, if that is not `problem.yaml`.
    pub time_limit_file: Option<&'static str>,
    pub time_margins: TimeMargins,
    /// A derived time limit is rounded up to a multiple of this.
    time_resolution: f64,
    pub validation_time: Duration,
    /// These three are in bytes.
    pub memory_limit: u64,
    pub output_limit: Option<usize>,
    pub code_limit: Option<usize>,
    /// The codes of the languages that submissions may have. Empty if they may have any.
    pub languages: Vec<String>,
    /// The text that replaces each name in double braces, such as `n` or `n.tex`.
    constants: BTreeMap<String, String>,
}

fn constants(all: &Value) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in all.as_mapping().into_iter().flatten() {
        let name = scalar(name).unwrap_or_default();
        for (variant, text) in value.as_mapping().into_iter().flatten() {
            constants.extend(scalar(variant).map(|it| format!("{name}.{it}")).zip(scalar(text)));
        }
        if let Some(text) = scalar(value.get("value").unwrap_or(value)) {
            constants.extend([(format!("{name}.value"), text.clone()), (name, text)]);
        }
    }
    constants
}

/// DOMjudge and BAPCtools keep a legacy package's time limit in a file of its own. Gives that file's
/// name, and the limit as it is written there.
fn limit_beside(reading: &Reading) -> Option<(&'static str, Value)> {
    let read = |name| Some((name, std::fs::read_to_string(reading.folder.join(name)).ok()?));
    let in_settings = || {
        let (name, text) = read("domjudge-problem.ini")?;
        text.lines().find_map(|line| Some((name, line.trim().strip_prefix("timelimit")?.into())))
    };
    let (name, text) = read(".timelimit").or_else(in_settings)?;
    Some((name, text.trim_matches(|it: char| it.is_whitespace() || "='\"".contains(it)).into()))
}

impl Settings {
    pub fn read(reading: &mut Reading) -> Result<Self> {
        let path = reading.folder.join("problem.yaml");
        let file = Value::Mapping(reading.yaml(&path, str::to_string)?);
        let version = scalar(&file["problem_format_version"]).unwrap_or("legacy".into());
        if !VERSIONS.iter().any(|it| version.starts_with(it)) {
            reading.warnings.push(format!(
                "problem.yaml has the unknown format version {version}, which is read as 2025-09"
            ));
        }
        let is_legacy = version.starts_with("legacy");
        let kinds = [words(&file["type"]), words(&file["validation"])].concat();
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|it| is(it)) {
            let folder = reading.folder.display();
            bail!("{folder} is a {kind} problem, which twinfall does not support");
        } else if let Some(kind) = kinds.iter().find(|it| !KINDS.contains(&it.as_str())) {
            let known = KINDS.join(", ");
            let cause = format!("`{kind}` in its `type` or `validation` is none of {known}");
            return Err(Error::file("use", &path, cause));
        }

        let positive = |name: &str, value: &Value| match number(value) {
            Some(number) if (1e-3..1e6).contains(&number) => Ok(Some(number)),
            _ if value.is_null() => Ok(None),
            _ => {
                let text = scalar(value).unwrap_or("no number".into());
                Err(format!("its {name} is {text}, and must be from 0.001 to a million"))
            }
        };
        let limits = &file["limits"];
        if !limits.is_mapping() && !limits.is_null() {
            return Err(Error::file("use", &path, "its `limits` must have keys such as `memory`"));
        }
        for (section, known) in [(&file, &KEYS[..]), (limits, &LIMITS[..])] {
            let keys = section.as_mapping().into_iter().flatten().filter_map(|it| scalar(it.0));
            let is_read = |key: &String| {
                known.contains(&key.as_str()) && (is_legacy || key != "validator_flags")
            };
            for key in keys.filter(|it| !is_read(it)) {
                reading.warnings.push(format!(
                    "`{key}` in problem.yaml is ignored, since format version {version} has no such key there"
                ));
            }
        }
        let limit = |key: &str| {
            let value = limits["time_multipliers"].get(key).unwrap_or(&limits[key]);
            positive(&key.replace('_', " "), value).map_err(|it| Error::file("use", &path, it))
        };
        let (mut time_limit, mut time_limit_file) = (limit("time_limit")?, None);
        if let Some((name, text)) = limit_beside(reading) {
            match (time_limit, positive("time limit", &text)) {
                (None, Ok(beside)) => (time_limit, time_limit_file) = (beside, Some(name)),
                (Some(own), Ok(Some(other))) if own != other => reading.warnings.push(format!(
                    "the time limit is problem.yaml's {own} s, and not the {other} s of {name}"
                )),
                (_, Ok(_)) => {}
                (_, Err(cause)) => reading.leave_out(name.as_ref(), &cause),
            }
        }
        let [below, above] = if is_legacy { [5.0, 2.0] } else { [2.0, 1.5] };
        let time_margins = TimeMargins {
            below: limit("ac_to_time_limit")?.or(limit("time_multiplier")?).unwrap_or(below),
            above: limit("time_limit_to_tle")?.or(limit("time_safety_margin")?).unwrap_or(above),
        };
        let (kibibyte, mebibyte) = (1024.0, 1024.0 * 1024.0);
        let mut languages = words(&file["languages"]);
        languages.retain(|it| it != "all");
        Ok(Self {
            is_legacy,
            is_scored: is("scoring"),
            is_minimized: ["scoring", "grading"].iter().any(|it| file[it]["objective"] == "min"),
            is_interactive: is("interactive"),
            has_custom_validation: is("custom"),
            validator_flags: words(&file["validator_flags"]),
            time_limit: time_limit.map(Duration::from_secs_f64),
            time_limit_file,
            time_margins,
            time_resolution: limit("time_resolution")?.unwrap_or(1.0),
            validation_time: Duration::from_secs_f64(
                limit("validation_time")?.unwrap_or(VALIDATION_SECONDS),
            ),
            memory_limit: (limit("memory")?.unwrap_or(MEMORY_MIB) * mebibyte) as u64,
            output_limit: limit("output")?.map(|it| (it * mebibyte) as usize),
            code_limit: limit("code")?.map(|it| (it * kibibyte) as usize),
            languages,
            constants: constants(&file["constants"]),
        })
    }

    /// The time limit that goes with the slowest accepted run.
    pub fn derived_limit(&self, seconds: f64) -> Duration {
        let steps = (seconds * self.time_margins.below / self.time_resolution).ceil().max(1.0);
        Duration::from_millis((steps * self.time_resolution * 1e3).round() as u64)
    }

    pub fn with_constants(&self, text: &str) -> String {
        let value = |found: &Captures<'_>| {
            self.constants.get(&found[1]).map_or(&found[0], String::as_str).to_string()
        };
        match self.constants.is_empty() {
            true => text.into(),
            false => PLACEHOLDER.replace_all(text, value).into(),
        }
    }
}
