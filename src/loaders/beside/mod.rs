//! Finds a solution's helpers beside it, in a folder that may hold all the problems of a contest.

mod names;
mod samples;

use super::FORMAT_FILE;
use crate::corpus::{ProblemRecord, list_folder, real};
use crate::spec::{ProblemSpec, SolutionSpec, file_name};
use itertools::Itertools;
use names::{Names, Role};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Result, usage};
use twinfall_core::text::counted;
use twinfall_exec::Languages;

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

/// Loads a problem from the files beside `solution`. A helper that `given` already names, such as
/// the reference, is not looked for.
pub fn load(solution: &Path, given: &ProblemRecord) -> Result<Option<ProblemSpec>> {
    if !solution.is_file() {
        return Ok(None);
    }
    let folder = solution.with_file_name("");
    let listing = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
    let files = Vec::from_iter(list_folder(listing)?.iter().map(|it| folder.join(file_name(it))));
    let languages = Languages::near(listing)?;
    let is_source = |path: &&PathBuf| {
        languages.of(path).is_some()
            && path.is_file()
            && !file_name(path).starts_with(['.', '#'])
            && real(path) != real(solution)
    };
    let sources = Vec::from_iter(files.iter().filter(is_source));
    let names = Names::new(&stem(solution), sources.iter().map(|it| stem(it)));
    let all = |role| {
        let rank = |path: &&PathBuf| names.rank(&stem(path), role);
        let best = sources.iter().filter_map(rank).min();
        let fitting = sources.iter().filter(|it| best.is_some() && rank(it) == best);
        fitting.copied().cloned().collect_vec()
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
        name: format!("{}-{}", ProblemSpec::in_folder(listing).name, stem(solution)),
        generators: all(Role::Generator),
        solutions: vec![SolutionSpec::plain(solution.into(), false)],
        found_beside: Some(solution.into()),
        ..ProblemSpec::default().with_helpers(&judges)
    };
    let are_unnamed = samples::add(&mut spec, solution, &files, &names)?;
    let has_other_solution =
        sources.iter().any(|it| spec.helper_files().all(|helper| helper != *it));
    if are_unnamed && has_other_solution && !spec.samples.is_empty() {
        let stem = stem(solution);
        spec.warnings.push(format!("the samples may be another problem's: name yours {stem}_1.in, or put them in test/{stem}/"));
    }
    Ok(Some(spec))
}

/// One line that names the files which were found beside a solution. `None` if the problem was
/// loaded in another way.
pub fn describe_taken(spec: &ProblemSpec) -> Option<String> {
    let ProblemRecord { reference, validator, checker, interactor, format, .. } = spec.record();
    let solution = file_name(spec.found_beside.as_ref()?);
    let roles = [
        ("generator", &spec.generators[..]),
        ("format", format.as_slice()),
        ("reference", reference.as_slice()),
        ("validator", validator.as_slice()),
        ("checker", checker.as_slice()),
        ("interactor", interactor.as_slice()),
    ];
    let part = |(role, paths): (&str, &[PathBuf])| {
        let names = Vec::from_iter(paths.iter().map(|it| file_name(it)));
        let plural = if names.len() > 1 { "s" } else { "" };
        (!names.is_empty()).then(|| format!("{role}{plural} {}", listed(&names)))
    };
    let samples = spec.samples.first().map(|first| {
        let more = if spec.samples.len() > 1 { ", ..." } else { "" };
        let count = counted(spec.samples.len() as u64, "sample");
        format!("{count} ({}{more})", file_name(&first.input))
    });
    let time =
        spec.time_limit.map(|it| format!("a time limit of {}", humantime::format_duration(it)));
    let parts = Vec::from_iter(roles.into_iter().filter_map(part).chain(samples).chain(time));
    (!parts.is_empty()).then(|| format!("{solution}: took {}", parts.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is taken for the first of these files.
    fn taken(names: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let paths = Vec::from_iter(names.split(' ').map(|it| folder.path().join(it)));
        for path in &paths {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "1\n").unwrap();
        }
        let described = load(&paths[0], &ProblemRecord::default())
            .map(|it| describe_taken(&it.unwrap()).unwrap_or_default());
        described.unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn a_solutions_own_helpers_come_before_the_folders() {
        for (files, line) in [
            (
                "C.cpp C_gen.py C_brute.py gen.py brute.py B_gen.py",
                "generator C_gen.py, reference C_brute.py",
            ),
            (
                "C.cpp C__Generator.cpp C__Good.cpp C2__Good.cpp",
                "generator C__Generator.cpp, reference C__Good.cpp",
            ),
            (
                "C.cpp gen.py gen2.py gen_A.py genius.py naive.cpp naive",
                "generators gen.py and gen2.py, reference naive.cpp",
            ),
            (
                "c_fast.py genC.py c_slow.py C.format input.format",
                "generator genC.py, format C.format, reference c_slow.py",
            ),
            (
                "C.cpp input.format slow.py good_numbers.cpp checker.py",
                "format input.format, reference slow.py, checker checker.py",
            ),
            ("brute.py gen.py gen_trees.py trees.cpp", "generator gen.py"),
            (
                "A_Two_Sum.py A_Good_Kid.py A_Generate_Login.py gen.py gen_1850B.py",
                "generator gen.py",
            ),
            ("C_hard.py C_easy.py brute_C_easy.py gen_2d.py", "generator gen_2d.py"),
        ] {
            assert_eq!(taken(files).split_once(": took ").unwrap().1, line);
        }
    }

    #[test]
    fn two_brute_forces_need_a_flag() {
        assert_eq!(
            taken("C.cpp brute.py naive.cpp"),
            "brute.py and naive.cpp could each be the reference of C.cpp: choose one with --reference"
        );
    }

    #[test]
    fn samples_are_found_as_tools_store_them() {
        for (files, count) in [
            ("C.cpp test/sample-1.in test/sample-1.out test/sample-2.in test/B/1.in", 2),
            ("C.cpp test/c/1.in test/B/1.in test/B/2.in", 1),
            ("C.cpp C_1.in C_1.ans C_2.in C1_1.in B_1.in in1.txt", 2),
            ("C.cpp in1.txt ans1.txt in2.txt 3.in input.txt B.in", 3),
            ("C.py 1000.py 1000.in 1.in", 1),
        ] {
            assert!(
                taken(files).contains(&format!(": took {} (", counted(count, "sample"))),
                "{files}"
            );
        }
    }
}
