//! The rules of Kattis's package format that only show when programs run.

use crate::common::{Folder, has, text};
use serde_json::{Value, json};

const AUDIT: &str = "audit p --cases 2 --seed 1 --no-sanitize --json";
const NEW: &str = "problem_format_version: 2025-09\n";
const ECHO: &str = "read n; echo $n";

/// A package whose answer is its input, with the tests 1, 2 and 3. Its programs are shell scripts,
/// which need no compiler.
fn echoing(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", settings).write("p/submissions/accepted/a.sh", ECHO);
    folder.write("p/input.format", "N\n1 <= N <= 4\n");
    folder.write("p/input_validators/v.sh", "read n; [ $n -lt 5 ] && exit 42");
    for n in 1..=3 {
        for extension in ["in", "ans"] {
            folder.write(&format!("p/data/secret/{n}.{extension}"), format!("{n}\n"));
        }
    }
    folder
}

fn row<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut rows = report["solutions"].as_array().unwrap().iter();
    rows.find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name} in {report}"))
}

#[test]
fn programs_run_as_at_the_judge() {
    if !has("gcc") {
        return;
    }
    let folder = echoing(&format!("{NEW}limits: {{time_limit: 5, output: 1}}"));
    let reads_files = r#"#include <stdio.h>
#include <stdlib.h>
#ifdef ONLINE_JUDGE
#error
#endif
int main(void) {
    int n, zero;
    if (getenv("ONLINE_JUDGE") || fscanf(fopen("zero.txt", "r"), "%d", &zero) != 1) return 1;
    if (scanf("%d", &n) == 1) printf("%d\n", n + zero);
    FILE *spoiled = fopen("zero.txt", "w");
    fputs("7", spoiled);
    return fclose(spoiled);
}"#;
    folder
        .write("p/include/default/zero.txt", "0")
        .write("p/submissions/accepted/b.c", reads_files);
    folder.write("p/submissions/rejected/wide.sh", format!("{ECHO}; printf %1100000s"));
    let report = folder.run(&AUDIT.replace("cases 2", "cases 30")).exits(0).json();
    assert_eq!(row(&report, "accepted/b.c")["search"], "pass");
    assert_eq!(row(&report, "rejected/wide.sh")["tests"], "output-limit");
}

#[test]
fn messages_and_scores_come_from_every_test_and_a_link_may_wait_for_the_build() {
    let folder = echoing(&format!("{NEW}type: scoring\nlimits: {{time_limit: 5}}"));
    let checker = r#"#!/bin/sh
read n; echo "saw $n" > "$3/judgemessage.txt"
[ $n = 2 ] && echo 0.25 > "$3/score_multiplier.txt"
[ $n = $(cat "$2") ] && exit 42; exit 43"#;
    folder
        .write("p/output_validator/source", checker)
        .write("p/output_validator/step", "#!/bin/sh\ncp source made");
    folder.write("p/output_validator/build", "#!/bin/sh\n./step");
    std::os::unix::fs::symlink("made", folder.path("p/output_validator/run")).unwrap();
    folder.write("p/submissions/accepted/b.sh", ECHO).write("p/submissions/accepted/c.sh", ECHO);
    let rules = "
accepted/a.sh: {message: saw 2, score: 75}
accepted/b.sh: {secret/1: {message: saw 2}}
accepted/c.sh: {score: 100}";
    folder.write("p/submissions/submissions.yaml", rules);
    let report = folder.run(AUDIT).exits(1).json();
    assert_eq!(
        json!(["a", "b", "c"].map(|it| &row(&report, &format!("accepted/{it}.sh"))["objection"])),
        json!([null, "no test of secret/1 has the message \"saw 2\"", "it scores 75, and not 100"])
    );
}

#[test]
fn what_does_not_build_is_shown_once_and_stops_nothing_else() {
    if !has("gcc") {
        return;
    }
    let folder = echoing("");
    folder.write("p/submissions/accepted/0.c", "#error bad solution");
    folder.write("p/input_validators/w.c", "#include \"missing_header.h\"");
    std::fs::remove_file(folder.path("p/data/secret/2.ans")).unwrap();
    folder.write("p/submissions/wrong_answer/one.sh", "echo 1");
    let ran = folder.run(AUDIT).exits(0).says("bad solution");
    assert_eq!(ran.stderr.matches("missing_header.h: No such").count(), 1);
    assert_eq!(row(&ran.json(), "wrong_answer/one.sh")["failed_test"], "secret/2");
    folder
        .run("stress p p/submissions/accepted/a.sh --cases 2")
        .exits(0)
        .says("0.c cannot be the reference");
}

#[test]
fn an_invalid_test_fails_the_audit_and_a_wrong_validator_is_blamed() {
    let folder = echoing(&format!("{NEW}limits: {{time_limit: 5}}"));
    for (name, content) in [
        ("invalid_input/five.in", "5"),
        ("valid_output/a.in", "1"),
        ("valid_output/a.ans", "A"),
        ("valid_output/a.out", "a"),
    ] {
        folder.write(&format!("p/data/{name}"), format!("{content}\n"));
    }
    folder.run(&format!("{AUDIT} --where N<=2")).exits(0);
    folder.write("p/data/secret/9.in", "9\n").write("p/data/secret/9.ans", "9\n");
    assert_eq!(folder.run(AUDIT).exits(1).json()["invalid_tests"][0]["name"], "secret/9");
    folder.write("p/data/invalid_input/zero.in", "0\n").write("p/data/valid_output/a.out", "b\n");
    let report = folder.run(AUDIT).exits(3).json();
    let faults = report["helper_faults"].as_array().unwrap().iter().map(|it| text(&it["text"]));
    assert_eq!(
        Vec::from_iter(faults),
        [
            "accepts invalid_input/zero, which it must reject",
            "rejects valid_output/a, which it must accept"
        ]
    );
}

#[test]
fn a_time_out_shows_its_seconds_and_does_not_hide_a_later_wrong_answer() {
    let folder = echoing(&format!("{NEW}limits: {{time_limit: 0.2}}"));
    let slow_then_wrong = "read n; while [ $n = 1 ]; do :; done; echo 0";
    folder.write("p/submissions/time_limit_exceeded/b.sh", slow_then_wrong);
    let report = folder.run(AUDIT).exits(1).json();
    let row = row(&report, "time_limit_exceeded/b.sh");
    assert_eq!(row["objection"], "secret/2 gives WA, where only AC or TLE is permitted");
    assert!(row["seconds"].as_f64().unwrap() >= 0.2);
}

#[test]
fn a_failing_test_counts_towards_a_derived_limit() {
    let folder = echoing(&format!("{NEW}limits: {{time_resolution: 0.01}}"));
    let counts_first = "read n; for ((i = 0; i < 30000; i++)); do :; done; echo 0";
    folder.write("p/submissions/wrong_answer/b.sh", counts_first);
    let report = folder.run(AUDIT).json();
    let seconds = row(&report, "wrong_answer/b.sh")["seconds"].as_f64().unwrap();
    assert!(seconds > 0.0 && report["time_limit_seconds"].as_f64().unwrap() >= 2.0 * seconds);
}

#[test]
fn a_verdict_that_a_left_out_test_may_give_is_only_a_suspect() {
    let folder = echoing(&format!("{NEW}limits: {{time_limit: 5}}"));
    folder.write("p/data/secret/3.yaml", "args: [x]");
    folder.write("p/submissions/wrong_answer/b.sh", format!("{ECHO}$1"));
    folder.run(AUDIT).exits(4).says("data/secret/3.in");
}

#[test]
fn a_crash_of_all_accepted_solutions_on_a_valid_input_is_a_suspect() {
    let folder = echoing("limits: {time_limit: 5}");
    for name in ["a", "b"] {
        folder.write(&format!("p/submissions/accepted/{name}.sh"), format!("{ECHO}; [ $n != 4 ]"));
    }
    let report = folder.run(&AUDIT.replace("cases 2", "cases 30")).exits(4).json();
    assert_eq!(
        [&report["suspects"][0]["input"], &report["suspects"][0]["doubts"][0]["kind"]],
        ["4\n", "input"]
    );
}

#[test]
fn answer_files_with_hints_judge_only_the_packages_own_tests() {
    let folder = echoing(&format!("{NEW}limits: {{time_limit: 5}}"));
    let checker = r#"read n; read hint answer < "$2"; [ $hint = hint ] || exit 1; [ $n = $answer ] && exit 42; exit 43"#;
    // The script names the folder in which it was built.
    let build = r#"#!/bin/sh
printf '#!/bin/sh\n. "%s/check"' "$PWD" > run"#;
    folder.write("p/output_validator/check", checker).write("p/output_validator/build", build);
    for n in 1..=3 {
        folder.write(&format!("p/data/secret/{n}.ans"), format!("hint {n}\n"));
    }
    folder.run(AUDIT).exits(0).says("the output validator needs more in an .ans file");
    folder.write("p/submissions/wrong_answer/b.sh", "echo 1").write("mine.sh", "echo 1");
    assert_eq!(folder.run("stress p mine.sh --cases 2 --json").failure()["input"], "2\n");
}

#[test]
fn a_run_that_is_exempt_from_timing_does_not_raise_the_limit_and_is_listed() {
    if !has("gcc") {
        return;
    }
    let folder = echoing(&format!("{NEW}limits: {{time_resolution: 0.2}}"));
    let slow_on_one = r#"#include <stdio.h>
#include <time.h>
int main(void) { if (getchar() == '1') while (clock() < CLOCKS_PER_SEC / 2); puts("1"); }"#;
    folder.write("p/submissions/rejected/b.c", slow_on_one);
    let rule = "rejected: {secret/1: {permitted: [AC], use_for_time_limit: false}}";
    let report = folder.write("p/submissions/submissions.yaml", rule).run(AUDIT).exits(0).json();
    assert_eq!(report["time_limit_seconds"], 0.2);
    assert!(text(&report["close_to_time_limit"][0]).contains("on secret/1"));
}

#[test]
fn a_dialogue_ends_although_a_slow_interactor_has_more_to_read() {
    let folder = echoing(&format!("{NEW}type: interactive\nlimits: {{time_limit: 0.1}}"));
    folder
        .write("p/output_validator/talk.sh", "echo 1; while read n; do sleep 0.01; done; exit 42");
    folder.write("p/submissions/time_limit_exceeded/b.sh", "while :; do echo 1; done");
    let report = folder.run(AUDIT).exits(0).json();
    assert_eq!(row(&report, "time_limit_exceeded/b.sh")["tests"], "time-limit");
}

#[test]
fn stress_names_an_invalid_test_that_a_solution_fails_and_runs_the_later_ones() {
    let folder = echoing("limits: {time_limit: 5}");
    folder.write("p/data/secret/0.in", "9\n").write("p/data/secret/0.ans", "0\n");
    folder.write("mine.sh", "read n; echo $((n % 3))");
    let ran = folder.run("stress p mine.sh --cases 1 --json").exits(2);
    assert_eq!(ran.says("the test secret/0 is left out").json()["failures"][0]["input"], "3\n");
}
