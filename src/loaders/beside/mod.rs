//! Finds a solution's helpers beside it, in a folder that may hold all the problems of a contest.

mod cph;
mod names;
mod samples;
mod statement;

pub use statement::find as find_statement;

use super::FORMAT_FILE;
use crate::corpus::{ProblemRecord, list_folder};
use crate::draft_mark::is_marked;
use crate::paths::real;
use crate::spec::{ProblemSpec, Provenance, SolutionSpec, Taken, file_name};
use crate::statement::sample_name;
use itertools::Itertools;
use names::{Names, Role};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Result, usage};
use twinfall_core::text::counted;
use twinfall_exec::Languages;

/// The endings of sources in languages that twinfall runs only if `twinfall.toml` says how.
const UNKNOWN_LANGUAGES: [&str; 12] =
    ["rb", "pl", "hs", "ml", "pas", "d", "lua", "jl", "nim", "scala", "php", "swift"];

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Joins names as `a`, `a and b`, or `a, b and c`.
fn listed(names: &[String]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// What lies beside a solution.
struct Neighbours {
    folder: PathBuf,
    files: Vec<PathBuf>,
    /// The sources besides the solution.
    sources: Vec<PathBuf>,
    names: Names,
    languages: Languages,
}

impl Neighbours {
    fn of(solution: &Path) -> Result<Self> {
        let parent = solution.with_file_name("");
        let folder = if parent.as_os_str().is_empty() { Path::new(".") } else { &parent };
        let files =
            Vec::from_iter(list_folder(folder)?.iter().map(|it| parent.join(file_name(it))));
        let languages = Languages::near(folder)?;
        let is_source = |path: &&PathBuf| {
            languages.of(path).is_some()
                && path.is_file()
                && !file_name(path).starts_with(['.', '#'])
                && real(path) != real(solution)
        };
        let sources = Vec::from_iter(files.iter().filter(is_source).cloned());
        let names = Names::new(&stem(solution), sources.iter().map(|it| stem(it)));
        Ok(Self { folder: folder.into(), files, sources, names, languages })
    }
}

/// The source that a statement is named after, as `C.md` is after `C.cpp`.
pub fn solution_named_like(statement: &Path) -> Option<PathBuf> {
    let sources = Neighbours::of(statement).ok()?.sources;
    sources.into_iter().find(|it| stem(it).eq_ignore_ascii_case(&stem(statement)))
}

/// Loads a problem from the files beside `solution`. A helper that `given` already names, such as
/// the reference, is not looked for.
pub fn load(solution: &Path, given: &ProblemRecord) -> Result<Option<ProblemSpec>> {
    if !solution.is_file() {
        return Ok(None);
    }
    let neighbours = Neighbours::of(solution)?;
    let Neighbours { folder, files, sources, names, languages } = &neighbours;
    let all = |role| {
        let rank = |path: &PathBuf| names.rank(&stem(path), role);
        let best = sources.iter().filter_map(rank).min();
        let fitting = sources.iter().filter(|it| best.is_some() && rank(it) == best);
        fitting.cloned().collect_vec()
    };
    let one = |role: Role, given: &Option<PathBuf>| match (given, &all(role)[..]) {
        (Some(given), _) => Ok(Some(given.clone())),
        (None, []) => Ok(None),
        (None, [only]) => Ok(Some(only.clone())),
        (None, several) => Err(usage!(
            "{} could each be the {role} of {}: choose one with --{role}",
            listed(&Vec::from_iter(several.iter().map(|it| file_name(it)))),
            file_name(solution)
        )),
    };
    let formats = names.own().iter().map(|it| format!("{it}.format")).chain([FORMAT_FILE.into()]);
    let mut formats =
        formats.filter_map(|name| files.iter().find(|it| file_name(it).to_lowercase() == name));
    let judges = ProblemRecord {
        reference: one(Role::Reference, &given.reference)?,
        validator: one(Role::Validator, &given.validator)?,
        checker: one(Role::Checker, &given.checker)?,
        interactor: one(Role::Interactor, &given.interactor)?,
        format: formats.next().cloned(),
        ..ProblemRecord::default()
    };
    let mut spec = ProblemSpec {
        name: format!("{}-{}", ProblemSpec::in_folder(folder).name, stem(solution)),
        generators: all(Role::Generator),
        solutions: vec![SolutionSpec::plain(solution.into(), false)],
        found_beside: Some(solution.into()),
        format_to_save: Some(solution.with_extension("format")),
        ..ProblemSpec::default().with_helpers(&judges)
    };
    let is_unknown_source = |path: &&PathBuf| {
        UNKNOWN_LANGUAGES.iter().any(|it| path.extension() == Some(it.as_ref()))
            && languages.of(path).is_none()
    };
    for path in files.iter().filter(is_unknown_source) {
        let roles = [Role::Reference, Role::Generator, Role::Validator, Role::Checker];
        let is_missing =
            |&role: &Role| names.rank(&stem(path), role).is_some() && all(role).is_empty();
        if let Some(role) = roles.into_iter().find(is_missing) {
            spec.left_out.push(format!(
                "{}, which may be the {role}: say in twinfall.toml how to run its language",
                file_name(path)
            ));
        }
    }
    samples::add(&mut spec, solution, files, sources, names)?;
    let helpers = spec.helper_files().cloned().collect_vec();
    spec.statement_files = statement::files(solution, &helpers, &neighbours);
    Ok(Some(spec))
}

/// Such as `a time limit of 2s and a memory limit of 256 MiB from cph`.
fn describe_limits(spec: &ProblemSpec) -> Option<String> {
    let is_stated = |limit| spec.taken_from_statement.contains(&limit);
    let time = spec.time_limit.filter(|_| !is_stated(Taken::TimeLimit));
    let time = time.map(|it| format!("a time limit of {}", humantime::format_duration(it)));
    // A package's memory limit is always its own.
    let memory = spec
        .memory_limit
        .filter(|_| spec.provenance != Provenance::Judge && !is_stated(Taken::MemoryLimit));
    let memory = memory.map(|it| format!("a memory limit of {} MiB", it >> 20));
    let (limits, source) = (Vec::from_iter(time.into_iter().chain(memory)), spec.source_of_limits?);
    (!limits.is_empty()).then(|| format!("{} from {source}", listed(&limits)))
}

/// One line that names the files which were found beside a solution, the limits that were taken
/// from another tool, and what the statement gave. `None` if there are none.
pub fn describe_taken(spec: &ProblemSpec) -> Option<String> {
    let ProblemRecord { reference, validator, checker, interactor, format, .. } = spec.record();
    let format = format.filter(|_| !spec.is_format_stated());
    let settings = [describe_limits(spec), super::statement::describe_taken(spec)];
    let mut settings = settings.into_iter().flatten().peekable();
    let Some(solution) = spec.found_beside.as_deref().map(file_name) else {
        return settings
            .peek()
            .is_some()
            .then(|| format!("{}: took {}", spec.name, settings.join(", ")));
    };
    let roles = [
        ("generator", &spec.generators[..]),
        ("format", format.as_slice()),
        ("reference", reference.as_slice()),
        ("validator", validator.as_slice()),
        ("checker", checker.as_slice()),
        ("interactor", interactor.as_slice()),
    ];
    let part = |(role, paths): (&str, &[PathBuf])| {
        let name = |it: &PathBuf| file_name(it) + if is_marked(it) { " (a draft)" } else { "" };
        let names = Vec::from_iter(paths.iter().map(name));
        let plural = if names.len() > 1 { "s" } else { "" };
        (!names.is_empty()).then(|| format!("{role}{plural} {}", listed(&names)))
    };
    let on_disk = spec.samples.iter().filter(|it| sample_name(&it.input).is_none()).collect_vec();
    let samples = on_disk.first().map(|first| {
        let unsure = first.answer.as_deref().filter(|_| first.answer_doubt.is_some());
        let more = match unsure {
            _ if on_disk.len() > 1 => ", ...".into(),
            Some(answer) => format!(", whose answer may be {}", file_name(answer)),
            None => String::new(),
        };
        let count = counted(on_disk.len() as u64, "sample");
        format!("{count} ({}{more})", file_name(&first.input))
    });
    let parts = Vec::from_iter(roles.into_iter().filter_map(part).chain(samples).chain(settings));
    (!parts.is_empty()).then(|| format!("{solution}: took {}", parts.join(", ")))
}

#[cfg(test)]
mod tests;
