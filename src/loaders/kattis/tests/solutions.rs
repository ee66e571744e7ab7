//! What is expected of submissions, how they are built, and what they score.

use super::*;

#[test]
fn each_rule_says_for_itself_whether_it_sets_the_time_limit() {
    let rules = "
rejected/a.py:
  secret/1: {permitted: [AC]}
  secret/2: {permitted: [AC], use_for_time_limit: false}
wrong_answer: {use_for_time_limit: false}
accepted/a.py: {use_for_time_limit: false}";
    let spec = package(&[
        ("problem.yaml", NEW),
        ("data/secret/1.in", ""),
        ("data/secret/2.in", ""),
        ("submissions/submissions.yaml", rules),
        ("submissions/accepted/a.py", ""),
        ("submissions/rejected/a.py", ""),
        ("submissions/run_time_error/a.py", ""),
        ("submissions/wrong_answer/a.py", ""),
    ]);
    let spec = spec.1.unwrap();
    let timed =
        |it: &SolutionSpec| ["secret/1", "secret/2"].map(|test| it.claim.sets_time_limit_on(test));
    assert_eq!(
        Vec::from_iter(spec.solutions.iter().map(timed)),
        [[true, true], [true, false], [true, true], [false, false]]
    );
    assert!(claim(&spec, "rejected/a.py").is_exempt_from_timing_on("secret/2"));
    assert!(!claim(&spec, "accepted/a.py").is_exempt_from_timing_on("secret/2"));
    assert!(spec.warnings.concat().contains("does not keep accepted/a.py from setting"));
}

#[test]
fn an_expected_results_line_counts_outside_the_four_usual_folders() {
    let spec = package(&[
        ("data/secret/1.in", ""),
        ("submissions/mixed/a.c", "/* @expected_results@: Run-Error, TIME_LIMIT_EXCEEDED */"),
        ("submissions/mixed/b/notes.txt", "@EXPECTED_RESULTS@: CORRECT, NO-OUTPUT"),
        ("submissions/accepted/a.c", "// @EXPECTED_RESULTS@: WRONG-ANSWER"),
    ]);
    let spec = spec.1.unwrap();
    let objections = |name| {
        let (claim, both) =
            (claim(&spec, name), [results(&spec, &[]), results(&spec, &["secret/1"])]);
        both.map(|it| claim.breach(&it).or(claim.lack(&it)).is_some())
    };
    let names = ["mixed/a.c", "mixed/b", "accepted/a.c"];
    assert_eq!(names.map(objections), [[true, true], [false, false], [false, true]]);
    assert!(spec.warnings.concat().contains("accepted/a.c is ignored"));
}

#[test]
fn a_program_has_its_stated_language_or_that_of_most_of_its_sources() {
    let stated = "
accepted/gmp.cpp: {language: cppgmp}
accepted/numpy.py: {language: python3numpy}
accepted/java: {language: javaalgs4, entrypoint: contest.Two}
accepted/lost: {entrypoint: c.py}";
    let (_folder, spec) = package(&[
        ("problem.yaml", NEW),
        ("submissions/submissions.yaml", stated),
        ("submissions/accepted/gmp.cpp", "#include <gmpxx.h>"),
        ("submissions/accepted/numpy.py", ""),
        ("include/python3numpy/table.txt", ""),
        ("submissions/accepted/java/One.java", "main("),
        ("submissions/accepted/java/Two.java", "main("),
        ("submissions/accepted/lost/a.py", ""),
        ("submissions/accepted/lost/b.py", ""),
        ("submissions/accepted/most/a.py", "def main(): pass"),
        ("submissions/accepted/most/b.py", "import a"),
        ("submissions/accepted/most/main.cpp", ""),
        ("submissions/accepted/tie/a.py", ""),
        ("submissions/accepted/tie/b.c", ""),
        ("include/c/main.h", ""),
    ]);
    let spec = spec.unwrap();
    let entry = |name| options(&spec, name).unwrap().bundle.unwrap().entry.clone().unwrap();
    assert_eq!(
        ["accepted/java", "accepted/most", "accepted/tie"].map(entry),
        ["Two.java", "b.py", "b.c"].map(PathBuf::from)
    );
    assert_eq!(options(&spec, "accepted/gmp.cpp").unwrap().flags, ["-lgmpxx", "-lgmp"]);
    let numpy = options(&spec, "accepted/numpy.py").unwrap();
    assert_eq!((numpy.language, numpy.bundle.unwrap().files.len()), (None, 2));
    assert!(options(&spec, "accepted/lost").unwrap_err().to_string().contains("entry point c.py"));
    assert_eq!(spec.warnings.len(), 2);
}

#[test]
fn python_2_is_only_guessed_in_the_legacy_format_and_the_guess_is_named() {
    for (settings, is_guessed) in [("", true), (NEW, false)] {
        let (_folder, spec) =
            package(&[("problem.yaml", settings), ("submissions/accepted/a.py", "print 1")]);
        let spec = spec.unwrap();
        let language = options(&spec, "accepted/a.py").unwrap().language;
        assert_eq!(
            [language.as_deref() == Some("python2"), spec.warnings.len() == 1],
            [is_guessed; 2]
        );
    }
}

#[test]
fn a_solution_that_the_judge_would_refuse_is_refused() {
    let (_folder, spec) = package(&[
        ("problem.yaml", "languages: [c]\nlimits: {code: 1}"),
        ("submissions/accepted/fits.c", &" ".repeat(1024)),
        ("submissions/accepted/long.c", &" ".repeat(1025)),
        ("submissions/accepted/other.py", ""),
    ]);
    let spec = spec.unwrap();
    let refusal = |name| options(&spec, name).err().map(|it| it.to_string());
    assert_eq!(refusal("accepted/fits.c"), None);
    assert!(refusal("accepted/long.c").unwrap().contains("1025 bytes"));
    assert!(refusal("accepted/other.py").unwrap().contains("allows only c"));
}

#[test]
fn a_score_follows_aggregation_dependencies_and_the_validators_multiplier() {
    let spec = package(&[
        ("problem.yaml", &format!("{NEW}type: scoring")),
        ("data/sample/1.in", ""),
        ("data/secret/a/test_group.yaml", "max_score: 20"),
        ("data/secret/a/1.in", ""),
        ("data/secret/a/2.in", ""),
        (
            "data/secret/b/test_group.yaml",
            "{max_score: 80, score_aggregation: sum, require_pass: [sample, secret/a]}",
        ),
        ("data/secret/b/1.in", ""),
        ("data/secret/b/deep/2.in", ""),
        ("submissions/submissions.yaml", "some: {score: [50, 70], secret/a: {score: 20}}"),
        ("submissions/some/a.py", ""),
    ]);
    let spec = spec.1.unwrap();
    let scoring = spec.scoring.as_ref().unwrap();
    let failed: [&[&str]; 4] = [&[], &["secret/b/1"], &["secret/a/2"], &["sample/1"]];
    assert_eq!(failed.map(|it| scoring.score(&results(&spec, it))), [100.0, 60.0, 0.0, 20.0]);
    let (claim, mut results) = (claim(&spec, "some/a.py"), results(&spec, &[]));
    assert_eq!(scoring.objection(claim, &results).unwrap(), "it scores 100, and not 50 to 70");
    results[3].feedback.multiplier = Some(0.25);
    assert_eq!((scoring.score(&results), scoring.objection(claim, &results)), (70.0, None));
}

#[test]
fn a_legacy_score_follows_the_default_grader() {
    let spec = package(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "range: 0 36\non_reject: continue\ngrader_flags: ignore_sample"),
        ("data/sample/1.in", ""),
        ("data/secret/a/testdata.yaml", "{accept_score: 30, grader_flags: min}"),
        ("data/secret/a/1.in", ""),
        ("data/secret/a/2.in", ""),
        ("data/secret/b/testdata.yaml", "{accept_score: 3, on_reject: break}"),
        ("data/secret/b/1.in", ""),
        ("data/secret/b/2.in", ""),
    ]);
    let spec = spec.1.unwrap();
    let scoring = spec.scoring.as_ref().unwrap();
    let failed: [&[&str]; 4] = [&["sample/1"], &["secret/a/2"], &["secret/b/1"], &["secret/b/2"]];
    assert_eq!(failed.map(|it| scoring.score(&results(&spec, it))), [36.0, 6.0, 30.0, 33.0]);
    assert_eq!(scoring.is_full(&results(&spec, &[])), Some(true));
}
