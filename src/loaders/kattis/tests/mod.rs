mod solutions;

use super::*;
use crate::spec::SolutionSpec;
use crate::spec::claim::{Claim, TestResult};
use crate::verdict::Verdict;
use tempfile::TempDir;

/// A package with these files, each a path and its content.
fn package(files: &[(&str, &str)]) -> (TempDir, Result<ProblemSpec>) {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let package = read(folder.path());
    (folder, package)
}

const NEW: &str = "problem_format_version: 2025-09\n";

fn test_names(spec: &ProblemSpec) -> Vec<&str> {
    spec.tests.iter().map(|it| it.name.as_str()).collect()
}

fn claim<'a>(spec: &'a ProblemSpec, name: &str) -> &'a Claim {
    &spec.solutions.iter().find(|it| it.name == name).unwrap().claim
}

fn options(spec: &ProblemSpec, name: &str) -> Result<BuildOptions> {
    let path = &spec.solutions.iter().find(|it| it.name == name).unwrap().path;
    spec.solution_options(path, &BuildOptions::default())
}

/// A result for each of the tests, which passes unless `failed` has its name.
fn results(spec: &ProblemSpec, failed: &[&str]) -> Vec<TestResult> {
    let result = |test: &str| {
        let verdict = failed.contains(&test).then_some(Verdict::WrongAnswer);
        TestResult { test: test.into(), verdict, ..TestResult::default() }
    };
    test_names(spec).into_iter().map(result).collect()
}

#[test]
fn settings_are_inherited_and_a_test_may_have_its_own() {
    let (folder, package) = package(&[
        (
            "problem.yaml",
            "\u{feff}validator_flags: float_tolerance 1e-6\r\nlimits:\r\n  time_multiplier: 3\r\n",
        ),
        ("data/testdata.yaml", "input_validator_flags: n=9 m=2"),
        ("data/sample/1.in", ""),
        ("data/secret/a/testdata.yaml", "output_validator_flags: case_sensitive"),
        ("data/secret/a/1.in", ""),
        ("data/secret/a/1.ans", ""),
        ("data/secret/a/2.in", ""),
        ("data/secret/a/2.yaml", "input_validator_args: {strict: [--n, 5]}"),
        ("data/secret/a/3.in", ""),
        ("data/secret/a/3.yaml", "args: [x]"),
        ("data/secret/a/._1.in", ""),
        ("input_validators/strict.py", ""),
        ("input_validators/b.cpp", ""),
    ]);
    let package = package.unwrap();
    let tests =
        Vec::from_iter(package.tests.iter().map(|it| (&*it.name, it.group, it.answer.is_some())));
    assert_eq!(tests, [("sample/1", 0, false), ("secret/a/1", 1, true), ("secret/a/2", 2, false)]);
    let arguments = |group: usize, name: &str| {
        package.groups[group].validator_arguments
            [&folder.path().join("input_validators").join(name)]
            .join(" ")
    };
    assert_eq!(
        [arguments(1, "strict.py"), arguments(2, "strict.py"), arguments(2, "b.cpp")],
        ["n=9 m=2", "--n 5", ""]
    );
    assert_eq!(package.groups[1].checker_arguments, ["float_tolerance", "1e-6", "case_sensitive"]);
    assert_eq!(
        Vec::from_iter(package.groups_to_search().iter().map(|it| &it.name)),
        ["secret/a", "secret/a/2"]
    );
    assert!(package.lacks_tests && package.left_out.iter().any(|it| it.contains("secret/a/3")));
    assert_eq!(
        [0.0, 0.4, 1.0].map(|it| package
            .conventions
            .as_ref()
            .unwrap()
            .derived_time_limit(it)
            .unwrap()
            .as_secs()),
        [1, 2, 3]
    );
}

#[test]
fn submissions_yaml_replaces_a_folders_rule_or_adds_to_it() {
    let rules = "
wrong_answer: {permitted: [AC, WA, TLE]}
'other/{a,b}.py': {permitted: [AC], language: python2}
accepted/slow.py: {use_for_time_limit: false}
other/c.py:
  secret/big: {required: [TLE]}";
    let mut files = vec![
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1.5}"),
        ("submissions/submissions.yaml", rules),
    ];
    let names = ["accepted/a.py", "other/b.py", "other/c.py", "other/d.py", "wrong_answer/a.py"]
        .map(|it| format!("submissions/{it}"));
    files.extend(names.iter().map(|it| (it.as_str(), "")));
    let (_folder, package) = package(&files);
    let package = package.unwrap();
    let facts = package.solutions.iter().map(|SolutionSpec { name, claim, .. }| {
        (name.as_str(), claim.is_accepted(), claim.is_too_slow(), claim.sets_time_limit())
    });
    assert_eq!(
        Vec::from_iter(facts),
        [
            ("accepted/a.py", true, false, true),
            ("other/b.py", true, false, true),
            ("other/c.py", false, true, false),
            ("wrong_answer/a.py", false, false, false)
        ]
    );
    let options = package.solution_options(&package.solutions[1].path, &BuildOptions::default());
    assert_eq!(options.unwrap().language.as_deref(), Some("python2"));
    assert!(package.left_out[0].contains("other/d.py"));
    assert_eq!(package.time_limit, Some(Duration::from_millis(1500)));
}

#[test]
fn a_program_gets_its_constants_its_included_files_and_their_driver() {
    let (_folder, package) = package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nconstants: {n: 5, k: {value: 7, tex: seven}}",
        ),
        ("submissions/accepted/a.py", "print({{n}}, {{k}}, '{{k.tex}}', {{other}})"),
        ("include/python3/driver/main.py", "import a"),
        ("include/default/data.txt", ""),
    ]);
    let package = package.unwrap();
    let options = package.solution_options(&package.solutions[0].path, &BuildOptions::default());
    let bundle = options.unwrap().bundle.unwrap();
    assert_eq!(bundle.entry.as_deref(), Some("driver/main.py".as_ref()));
    assert_eq!(
        (bundle.files.len(), &*bundle.files[Path::new("a.py")]),
        (3, &b"print(5, 7, 'seven', {{other}})"[..])
    );
}

#[test]
fn what_cannot_be_used_is_named() {
    for (name, text, cause) in [
        ("problem.yaml", "type: [interactive, multi-pass]", "a multi-pass problem"),
        ("problem.yaml", "validation: custom interactive", "lacks the output validator"),
        ("problem.yaml", "limits: {time_limit: -1}", "its time limit is -1"),
        ("problem.yaml", "limits:\n\tmemory: 1", "problem.yaml"),
        ("problem.yaml", "type: interactiv", "`interactiv` in its `type`"),
    ] {
        let error = package(&[(name, text), ("submissions/accepted/a.py", "")])
            .1
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn tests_are_ordered_by_their_names_and_each_unused_file_is_named() {
    let used = ["sample/z.in", "secret/a.in", "secret/a+/x.in", "secret/a-2.in", "secret/a.b/1.in"];
    let unused = ["secret/old (1).in", "secret/-x.in", "secret/lone.ans", "extra/1.in", "top.in"];
    let paths = Vec::from_iter(used.iter().chain(&unused).map(|it| format!("data/{it}")));
    let mut files = Vec::from_iter(paths.iter().map(|it| (it.as_str(), "")));
    files.extend([("input_validators/v.py.orig", ""), ("output_validators/c.py", "")]);
    let spec = package(&files).1.unwrap();
    assert_eq!(test_names(&spec), ["sample/z", "secret/a", "secret/a-2", "secret/a.b/1"]);
    assert!(spec.warnings[0].contains("no .ans file for sample/z, secret/a,"));
    assert!(spec.validator.is_none() && spec.checker.is_none());
    let names = ["a+", "old (1)", "-x.in", "lone", "extra", "top.in", "orig", "output_validators"];
    for name in names {
        assert!(spec.left_out.iter().any(|it| it.contains(name)), "{name}: {:?}", spec.left_out);
    }
}

#[test]
fn a_broken_settings_file_costs_only_what_it_is_about() {
    let spec = package(&[
        ("data/secret/a/1.in", ""),
        ("data/secret/a/2.in", ""),
        ("data/secret/a/2.yaml", "hint: [unclosed"),
        ("data/secret/b/testdata.yaml", "output_validator_flags: exactly"),
        ("data/secret/b/1.in", ""),
        ("submissions/submissions.yaml", "accepted/b.py: {permitted: [OK]}\nnobody: {}"),
        ("submissions/accepted/a.py", ""),
        ("submissions/accepted/b.py", ""),
    ]);
    let spec = spec.1.unwrap();
    assert_eq!((test_names(&spec), spec.solutions.len()), (vec!["secret/a/1"], 1));
    assert_eq!(spec.broken_files.len(), 3);
    for (error, cause) in spec.broken_files.iter().zip(["2.yaml", "exactly", "OK in `permitted`"]) {
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(spec.warnings[1], "in submissions.yaml, `nobody` matches no submission");
}

#[test]
fn only_the_legacy_format_ignores_samples() {
    let ignored = |settings| {
        let flags = ("data/testdata.yaml", "grader_flags: first_error ignore_sample");
        let files =
            [("problem.yaml", settings), flags, ("data/sample/1.in", ""), ("data/secret/1.in", "")];
        Vec::from_iter(package(&files).1.unwrap().tests.iter().map(|it| it.is_ignored))
    };
    assert_eq!([ignored("type: scoring"), ignored(NEW)], [[true, false], [false, false]]);
}
