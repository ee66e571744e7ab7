//! Kattis packages, and `twinfall audit`.

use crate::common::{Folder, has, text};
use serde_json::{Value, json};

const DOUBLE: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";
/// Its one argument is the greatest N.
const VALIDATOR: &str = "#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    long n;
    return count == 2 && scanf(\"%9ld\", &n) == 1 && getchar() == '\\n' && getchar() == EOF && 1 <= n && n <= atoi(words[1]) ? 42 : 43;
}
";

/// A solution that doubles N, and is wrong where a condition holds.
fn wrong_if(condition: &str) -> String {
    DOUBLE.replace("2 * n", &format!("2 * n + ({condition})"))
}

/// A scored legacy package with a group up to 10 and one up to 1000.
fn doubling() -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "type: scoring\n").write("p/submissions/accepted/a.c", DOUBLE);
    folder.write("p/input_format_validators/v/v.c", VALIDATOR);
    for (group, most, tests) in
        [("sample", 10, [2, 3]), ("secret/1", 10, [1, 4]), ("secret/2", 1000, [5, 500])]
    {
        folder.write(
            &format!("p/data/{group}/testdata.yaml"),
            format!("input_validator_flags: {most}"),
        );
        for n in tests {
            folder.write(&format!("p/data/{group}/{n}.in"), format!("{n}\n"));
            folder.write(&format!("p/data/{group}/{n}.ans"), format!("{}\n", 2 * n));
        }
    }
    folder
}

fn rows(report: &Value) -> Value {
    let row = |it: &Value| json!([it["name"], it["expected"], it["tests"], it["search"]]);
    report["solutions"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn an_audit_finds_what_the_tests_miss_and_exports_it() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    for (name, condition) in [
        ("wrong_answer/caught.c", "n == 500"),
        ("wrong_answer/missed.c", "n > 900"),
        ("wrong_answer/missed_too.c", "n > 950"),
        ("partially_accepted/small.c", "n > 10"),
    ] {
        folder.write(&format!("p/submissions/{name}"), wrong_if(condition));
    }
    folder.write("p/submissions/accepted/old.cobol", "").write("p/data/secret/1/bad.in", "0\n");
    let command = "audit p --cases 300 --seed 1 --no-sanitize";
    let report = folder.run(&format!("{command} --export new --json --junit r.xml --html r.html"));
    let report = report.exits(1).json();
    assert_eq!(
        rows(&report),
        json!([
            ["accepted/a.c", "accepted", "pass", "pass"],
            ["partially_accepted/small.c", "partially_accepted", "wrong-answer", "pass"],
            ["wrong_answer/caught.c", "wrong_answer", "wrong-answer", null],
            ["wrong_answer/missed.c", "wrong_answer", "pass", "wrong-answer"],
            ["wrong_answer/missed_too.c", "wrong_answer", "pass", "wrong-answer"],
        ])
    );
    assert_eq!(report["invalid_tests"][0]["name"], "secret/1/bad");
    assert_eq!(report["unreached_bounds"], json!(["N = 1000 (the greatest is 500)"]));
    assert!(text(&report["left_out"][0]).contains("accepted/old.cobol"));
    let files = folder.list("new");
    assert_eq!(
        Vec::from_iter(files.iter().map(|it| folder.read(&format!("new/{it}")))),
        ["1902\n", "951\n"]
    );
    assert!(
        folder.read("r.xml").contains("unexpected-verdict")
            && folder.read("r.html").contains("Audit of p: 7 tests")
    );
    folder.run("replay").exits(1).says("wrong_answer/missed.c");
}

#[test]
fn a_partial_solution_is_held_to_the_groups_that_it_passes() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    folder.write("p/submissions/partially_accepted/fine.c", wrong_if("n > 10"));
    folder.write("p/submissions/partially_accepted/weak.c", wrong_if("n > 6"));
    let stress =
        |name| folder.run(&format!("stress p {name} --cases 200 --seed 1 --no-sanitize --json"));
    stress("p/submissions/partially_accepted/fine.c").exits(0).says("the time limit is 1s");
    let failure = stress("p/submissions/partially_accepted/weak.c").failure();
    assert_eq!([&failure["input"], &failure["validity"]], ["7\n", "validated"]);
    folder.write("mine.c", wrong_if("n > 10"));
    assert_eq!(stress("mine.c").failure()["input"], "11\n");
}

#[test]
fn where_accepted_solutions_disagree_only_a_majority_blames_one() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    folder.write("p/submissions/accepted/0.c", wrong_if("n == 1000"));
    let audit = || folder.run("audit p --cases 300 --seed 1 --no-sanitize --time-limit 1s --json");
    let report = audit().exits(4).says("The accepted solutions disagree").json();
    assert_eq!(report["suspects"].as_array().unwrap().len(), 2);
    std::fs::remove_dir_all(folder.path("corpus")).unwrap();
    folder.write("p/submissions/accepted/b.c", wrong_if("0"));
    assert_eq!(audit().failure()["candidate"], "accepted/0.c");
}

#[test]
fn a_timed_audit_of_accepted_solutions_that_often_disagree_ends_with_suspects() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    folder.write("p/submissions/accepted/0.c", wrong_if("n % 7 == 6 && n > 500"));
    // The second run starts with the saved suspects.
    for _ in 0..2 {
        let report =
            folder.run("audit p --time 1s --seed 1 --time-limit 1s --json").exits(4).json();
        assert_eq!([&report["outcome"], &report["solutions"][0]["search"]], ["suspect"; 2]);
        let suspects = report["suspects"].as_array().unwrap();
        assert!(suspects.iter().all(|it| it["doubts"][0]["kind"] == "reference"), "{report}");
    }
}

#[test]
fn an_accepted_solution_that_fails_a_test_or_crashes_blames_nobody() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    let crashes = wrong_if("0").replace("printf", "if (n == 1000) return 1; printf");
    folder
        .write("p/submissions/accepted/0.c", wrong_if("n > 400"))
        .write("p/submissions/accepted/a.c", &crashes);
    folder.write("mine.c", &crashes);
    let ran = folder
        .run("stress p mine.c --cases 300 --seed 1 --no-sanitize --time-limit 1s --json")
        .exits(0);
    assert_eq!(ran.says("the reference ended with exit status 1").json()["suspects"], json!([]));
}

#[test]
fn folders_scripts_and_included_files_are_built_and_the_validators_message_is_shown() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let folder = doubling();
    let checker = "import sys
if int(input()) != int(open(sys.argv[2]).read()):
    open(sys.argv[3] + 'judgemessage.txt', 'w').write('not ' + sys.argv[4])
    sys.exit(43)
sys.exit(42)";
    folder
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 1}\nconstants: {two: 2}",
        )
        .write("p/data/test_group.yaml", "output_validator_args: [twice]")
        .write("p/output_validator/check.txt", checker)
        .write(
            "p/output_validator/build",
            "#!/bin/sh\n(echo '#!/usr/bin/env python3'; cat check.txt) > run",
        )
        .write("p/include/c/two.c", "int two(void) { return {{two}}; }")
        .write(
            "p/submissions/accepted/parts/main.c",
            "int two(void);\n".to_string() + &DOUBLE.replace("2 *", "two() *"),
        )
        .write("mine.c", wrong_if("n == 4"));
    let ran = folder.run("stress p mine.c --no-sanitize").exits(1);
    ran.says("mine.c: wrong-answer on secret/1/4").says("The checker says: not twice");
    folder.run("replay").exits(1).says("not twice");
    folder.run("stress p p/submissions/accepted/parts --cases 5 --no-sanitize").exits(0);
}

#[test]
fn without_one_of_its_validators_a_package_only_has_suspects() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    folder.write("p/input_format_validators/more.viva", "").write("mine.c", wrong_if("n == 6"));
    let ran = folder.run("stress p mine.c --cases 600 --seed 1 --no-sanitize --json").exits(4);
    assert_eq!(ran.says("more.viva").json()["suspects"][0]["validity"], "inferred");
}

#[test]
fn a_ctd_file_runs_through_checktestdata() {
    if !has("gcc") || !has("pyctd") {
        return;
    }
    let folder = doubling();
    folder.write("p/input_format_validators/even.ctd", "INT(1, 1000, n) NEWLINE ASSERT(n != 7)\n");
    folder.write("6.in", "6\n").write("7.in", "7\n");
    folder.run("validate p 6.in").exits(0);
    folder.run("validate p 7.in").exits(2).says("even.ctd");
}

#[test]
fn a_plain_folder_is_audited_and_polygons_tests_are_read() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("correct.c", DOUBLE)
        .write("rejected.c", wrong_if("n > 7"))
        .write("problem.xml", "");
    folder
        .write("input.format", "N\n1 <= N <= 9\n")
        .write("tests/01", "1\r\n")
        .write("tests/01.a", "2\r\n");
    let ran = folder.run("audit . --cases 50 --no-sanitize").exits(1);
    ran.says("problem.xml, which is not supported")
        .says("N = 9 (the greatest is 1)")
        .says("the tests miss a wrong-answer");
    folder.write("tests/01.a", "3\n");
    folder.run("replay tests --program correct.c").exits(1).says("    3           ");
}
