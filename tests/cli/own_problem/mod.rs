//! A user's own problem: generators, folders, blame and saved cases.

mod saved;

use crate::common::{Folder, has, text};
use std::fs;

const SEEDED: &str = "import sys\nprint(int(sys.argv[-1]) % 50 + 1)\n";
const RIGHT: &str = "print(2 * int(input()))\n";
/// Wrong from 7 up.
const WRONG: &str = "n = int(input())\nprint(2 * n + (n >= 7))\n";
const C_HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n";
const RIGHT_C: &str = r#"printf("%ld\n", 2 * n)"#;
const WRONG_C: &str = r#"printf("%ld\n", 2 * n + (n >= 7))"#;
const STRESS_C: &str = "stress --generator gen.c --reference brute.c sol.c --seed 1 --cases 40";
const STRESS: &str = "stress --generator gen.py --reference brute.py sol.py --seed 1 --cases 40";

/// A folder in which `sol.py` is `solution`, or `None` without Python.
fn doubling(solution: &str) -> Option<Folder> {
    let folder = Folder::new();
    folder.write("gen.py", SEEDED).write("brute.py", RIGHT).write("sol.py", solution);
    has("python3").then_some(folder)
}

/// A C program that reads a number into `n` and then runs `statements`.
fn in_c(statements: &str) -> String {
    format!("{C_HEADERS}int main() {{ long n; scanf(\"%ld\", &n); {statements}; }}")
}

/// A C generator that prints the value of `expression`, which may use `seed`.
fn generator_in_c(expression: &str) -> String {
    let body = format!(r#"int seed = atoi(words[1]); printf("%d\n", {expression});"#);
    format!("{C_HEADERS}int main(int n, char **words) {{ {body} }}")
}

/// The same problem in C, with `sol.c`, for tests that would start Python hundreds of times.
fn doubling_in_c(solution: &str) -> Option<Folder> {
    let generator = generator_in_c("seed % 50 + 1");
    let folder = Folder::new();
    folder.write("gen.c", generator).write("brute.c", in_c(RIGHT_C)).write("sol.c", in_c(solution));
    has("gcc").then_some(folder)
}

/// The words of a solution's line in the table.
fn row<'a>(stdout: &'a str, name: &str) -> Vec<&'a str> {
    stdout.lines().rfind(|line| line.starts_with(name)).unwrap().split_whitespace().collect()
}

#[test]
fn generators_and_argument_lists_take_turns_with_seeds_of_their_own() {
    let Some(folder) = doubling("print(input())") else { return };
    let log = folder.path("log");
    let generator = format!(
        "import sys\nprint(sys.argv[0][-6:], *sys.argv[1:], file=open({log:?}, 'a'))\nprint(1)"
    );
    folder.write("one.py", &generator).write("two.py", &generator);
    let mut arguments: Vec<_> =
        "stress --generator one.py --generator two.py sol.py --cases 40".split(' ').collect();
    arguments.extend(["--generator-args", "last", "--generator-args", "{seed} first"]);
    folder.run_with(&arguments).exits(0);
    let (mut calls, mut seeds) = (Vec::new(), std::collections::BTreeSet::new());
    for line in folder.read("log").lines() {
        let seed = line.split(' ').find_map(|word| word.parse::<i32>().ok()).unwrap();
        seeds.insert(seed);
        calls.push(line.replace(&seed.to_string(), "S"));
    }
    calls.sort();
    calls.dedup();
    assert_eq!(calls, ["one.py S first", "one.py last S", "two.py S first", "two.py last S"]);
    assert!(seeds.len() >= 40 && seeds.first() >= Some(&1), "{seeds:?}");
}

#[test]
fn time_follows_the_seed_in_c_and_cpp_generators() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>
int main() { srand(time(0)); printf(\"%d\\n\", rand()); }";
    for (compiler, name, runner) in [("gcc", "g.c", "auto"), ("g++", "g.cpp", "cold")] {
        let Some(folder) = doubling(RIGHT).filter(|_| has(compiler)) else { continue };
        folder.write(name, source);
        let options = format!("--runner {runner} --seed 1 --cases 20 --json");
        let report = folder.run(&format!("stress --generator {name} sol.py {options}"));
        assert_eq!(report.exits(0).json()["runs"][0]["distinct"], 20);
    }
}

#[test]
fn repeated_cases_and_a_silent_reference_get_warnings() {
    let Some(folder) = doubling("") else { return };
    folder.write("gen.py", "print(3)").write("brute.py", "");
    folder.run(STRESS).exits(0).says("only 1 of 40 are distinct").says("printed nothing so far");
    // Also when the first case fails.
    folder.write("gen.py", SEEDED).write("sol.py", RIGHT).write("v.py", "");
    folder.run(&format!("{STRESS} --validator v.py -j 1")).exits(4).says("printed nothing so far");
}

#[test]
fn a_broken_helper_is_blamed_with_its_name_the_seed_and_the_input() {
    let crash = "import os\nos.kill(os.getpid(), 11)";
    for (name, source, options) in [
        ("brute.py", "1 / 0", ""),
        ("v.py", crash, " --validator v.py"),
        ("v.py", "1 / 0", " --validator v.py"),
        ("v.py", "raise SystemExit('too large')", " --validator v.py"),
        ("c.py", crash, " --checker c.py"),
        ("c.py", "1 / 0", " --checker c.py"),
        ("c.py", "raise SystemExit(1)", " --checker c.py"),
        ("c.py", "raise SystemExit(3)", " --checker c.py"),
    ] {
        let Some(folder) = doubling(WRONG) else { return };
        folder.write("gen.py", "print(424242)").write(name, source);
        folder.run(&format!("{STRESS}{options}")).exits(3).says(name).says("424242").says("seed 1");
    }
}

#[test]
fn a_broken_generator_is_blamed_and_the_others_go_on() {
    let Some(folder) = doubling(RIGHT) else { return };
    for (source, words) in [("", "printed nothing"), ("1 / 0", "ZeroDivisionError")] {
        folder.write("bad.py", source);
        folder
            .run("stress --generator bad.py sol.py --cases 5")
            .exits(3)
            .says("`bad.py ")
            .says(words);
    }
    let both = format!("{STRESS} --generator bad.py --json");
    let report = folder.run(&both).exits(3).says("The other generators go on").json();
    assert!(report["cases"].as_u64() >= Some(20), "{report}");

    // Sampling runs the broken generator over a thousand times.
    let Some(folder) = doubling_in_c(WRONG_C) else { return };
    folder.write("bad.c", "int main() { return 1; }");
    let failure = folder.run(&format!("{STRESS_C} --generator bad.c --json")).failure();
    assert_eq!(failure["input"], "7\n");
}

#[test]
fn a_case_that_is_too_much_for_the_reference_is_skipped_and_counted() {
    let Some(folder) = doubling(RIGHT) else { return };
    folder
        .write("slow.py", "print(0)")
        .write("brute.py", "n = int(input())\nwhile not n: pass\nprint(2 * n)");
    let options = "--reference brute.py sol.py --reference-time-limit 500ms --cases 2 --json";
    let ran = folder.run(&format!("stress --generator slow.py --generator gen.py {options}"));
    assert!(ran.exits(0).json()["runs"][0]["unjudged"].as_u64() >= Some(1));
}

#[test]
fn without_a_reference_only_crashes_count() {
    let Some(folder) = doubling(WRONG) else { return };
    let stress = "stress --generator gen.py sol.py --seed 1 --cases 40 --json";
    folder.run(stress).exits(0);
    let failure = folder.write("sol.py", "assert int(input()) < 7").run(stress).failure();
    assert_eq!((text(&failure["verdict"]), text(&failure["input"])), ("runtime-error", "7\n"));
}

#[test]
fn every_step_passes_the_validator() {
    let Some(folder) = doubling(WRONG) else { return };
    folder.write("gen.py", "import sys\nprint(int(sys.argv[1]) % 50 + 100)");
    folder.write("v.py", "assert int(input()) >= 23");
    let ran = folder.run(&format!("{STRESS} --validator v.py --json"));
    assert!(!ran.stdout.contains("inferred"));
    assert_eq!(ran.failure()["input"], "23\n");
    folder.write("low", "8\n");
    let shrink = "shrink --reference brute.py --validator v.py low --program sol.py";
    folder.run(shrink).exits(2).says("the validator rejects low");
}

#[test]
fn compare_and_tolerance_decide_what_is_equal() {
    let Some(folder) = doubling("") else { return };
    folder.write("test/1.in", "1\n").write("test/1.out", "1 2000\n");
    for (output, options, status) in [
        ("1 2000 ", "--compare lines", 0),
        ("1 2000 ", "--compare exact", 1),
        ("1\\n2000", "--compare lines", 1),
        ("1\\n2000", "--compare tokens", 0),
        ("1.0005 2001", "--tolerance 1e-3", 0),
        ("1.002 2000", "--tolerance 1e-3", 1),
        ("nan 2000", "--tolerance 1e-3", 1),
        ("1 2000", "--tolerance 1e-3 --compare exact", 2),
    ] {
        folder.write("sol.py", format!("print('{output}')"));
        folder.run(&format!("replay test --program sol.py {options}")).exits(status);
    }
}

#[test]
fn a_checker_gets_input_output_and_answer_and_its_status_decides() {
    let Some(folder) = doubling("print('mine')") else { return };
    folder.write("test/1.in", "4\n");
    for (status, ours) in [(0, 0), (1, 1), (2, 1), (3, 3)] {
        let checker = format!(
            "import sys\nprint(*(texts := [open(it).read().strip() for it in sys.argv[1:]]))\nsys.exit({{'8': 0, 'mine': {status}}}.get(texts[1], 1))"
        );
        let ran = folder.write("checker.py", checker).run("replay test --problem .").exits(ours);
        if ours == 1 {
            ran.says("The checker says: 4 mine 8");
        }
    }
}

#[test]
fn in_a_plain_folder_every_other_source_is_a_candidate() {
    let Some(folder) = doubling(WRONG) else { return };
    let ran = folder.write("other.py", RIGHT).run("stress . --seed 1 --cases 40").exits(1);
    assert_eq!(row(&ran.stdout, "other.py")[1..], ["pass", "pass", "40", "-"]);
    assert_eq!(row(&ran.stdout, "sol.py")[1..3], ["wrong-answer", "pass"]);
}

#[test]
fn a_testcase_ac_folder_passes_when_just_its_rejected_solutions_fail() {
    let Some(folder) = doubling("") else { return };
    folder
        .write("p/metadata.yaml", "title: \"2A\"\ntimeLimitMs: 5000\nmemoryLimitMb: 256\n")
        .write("p/correct_a.py", RIGHT)
        .write("p/correct_b.py", RIGHT)
        .write("p/generator_random.py", SEEDED)
        .write("p/singlegen_large.py", "print(900)")
        .write("p/singlegen_large.py.out", "1800\n")
        .write("p/testcase_1.in.txt", "700\n")
        .write("p/testcase_1.out.txt", "1400\n")
        .write("p/rejected_single.py", "n = int(input())\nprint(2 * n + (n == 900))")
        .write("p/rejected_fixed.py", "n = int(input())\nassert n != 700\nprint(2 * n)");
    let stress = "stress p --seed 1 --cases 20";
    let ran = folder.run(stress).exits(0);
    assert_eq!(row(&ran.stdout, "correct_b.py")[1..3], ["pass", "pass"]);
    assert_eq!(row(&ran.stdout, "rejected_single.py")[1..3], ["wrong-answer", "fail"]);
    assert_eq!(row(&ran.stdout, "rejected_fixed.py")[1..3], ["runtime-error", "fail"]);

    let ran = folder.write("p/rejected_fixed.py", RIGHT).run(stress).exits(1);
    assert_eq!(row(&ran.stdout, "rejected_fixed.py")[1..3], ["pass", "fail"]);
    folder.write("p/singlegen_large.py.out", "5\n");
    folder.run("stress p p/correct_b.py --cases 5").exits(3).says("correct_a.py prints `1800`");
}

#[test]
fn a_testcase_ac_folder_is_judged_as_on_that_site() {
    let Some(folder) = doubling("") else { return };
    folder
        .write("p/metadata.yaml", "")
        .write("p/generator.py", SEEDED)
        .write("p/correct_a.py", "print('1 2 ')");
    folder.write("p/correct_b.py", "print(1)\nprint(2)").run("stress p --cases 3").exits(0);
    folder.run("stress p --cases 3 --compare lines --corpus other").exits(1);
    let strict = "import sys\nsys.exit(3 * (open(sys.argv[3]).read() != '1 2'))";
    folder.write("p/checker.py", strict).run("stress p --cases 3").exits(0);
    fs::remove_file(folder.path("p/correct_a.py")).unwrap();
    fs::rename(folder.path("p/correct_b.py"), folder.path("p/rejected.py")).unwrap();
    folder.run("stress p --cases 3").exits(2).says("lacks a reference");
}

#[test]
fn a_smaller_failure_of_another_kind_wins_unless_every_kind_is_wanted() {
    let Some(folder) = doubling_in_c(&format!("if (n >= 1000) abort(); {WRONG_C}")) else {
        return;
    };
    folder.write("large.in", "123456\n");
    let stress = "stress . --seed 1 --cases 40 --json";
    let failure = folder.run(stress).says("A larger input gives runtime-error").failure();
    assert_eq!([&failure["verdict"], &failure["input"]], ["wrong-answer", "7\n"]);
    let report = folder.run(&format!("{stress} --keep-going --corpus other")).exits(1).json();
    assert_eq!(report["failures"][0]["verdict"], "runtime-error");
    let shrunk = folder.run("shrink . large.in --program sol.c --json").failure();
    assert_eq!([&shrunk["verdict"], &shrunk["input"]], ["runtime-error", "1000\n"]);
}

#[test]
fn a_folder_says_what_it_lacks() {
    let Some(folder) = doubling("") else { return };
    folder.write("a/correct.py", RIGHT).run("stress a").exits(2).says("lacks a generator");
    folder.write("b/gen.py", SEEDED).run("stress b").exits(2).says("lacks a solution");
    folder.write("b/rejected.py", WRONG).run("stress b --cases 5").says("lacks a reference");
    folder.write("b/metadata.yaml", "isSpecialJudge: true");
    folder.run("stress b").exits(2).says("lacks a checker");
    folder.write("b/metadata.yaml", "timeLimitMs: soon");
    folder.run("stress b").exits(2).says("metadata.yaml").says("timeLimitMs");
}

#[test]
fn testlib_is_asked_for_and_found_in_a_parent_folder() {
    let Some(folder) = doubling("").filter(|_| has("g++")) else { return };
    let generator = "#include \"testlib.h\"\nint main() { puts(\"1\"); }";
    folder.write("p/gen.cpp", generator).write("p/sol.py", RIGHT);
    folder.run("stress p --cases 1").exits(2).says("needs testlib.h");
    // Its folder is searched for headers, where a user's file must not replace a standard one.
    folder
        .write("map", "not a header")
        .write("testlib.h", "#include <stdio.h>\n#include <map>\n")
        .run("stress p --cases 1")
        .exits(0);
}

#[test]
fn online_judge_tools_tests_run_first() {
    let Some(folder) = doubling("") else { return };
    folder
        .write("p/main.py", WRONG)
        .write("p/generate.py", SEEDED)
        .write("p/test/sample-1.in", "3\n")
        .write("p/test/sample-1.out", "6\n")
        .write("p/test/._sample-1.in", b"\0\x05\x16\x07");
    folder.run("stress p --seed 1 --cases 5").exits(0);
    folder.write("p/test/sample-2.in", "88\r\n").write("p/test/sample-2.out", "176\r\n");
    let failure = folder.run("stress p --seed 1 --cases 5 --json").says("sample-2.in").failure();
    assert_eq!([&failure["input"], &failure["expected"]], ["88\n", "176\n"]);
    fs::remove_file(folder.path("p/test/._sample-1.in")).unwrap();
    assert_eq!(folder.run("replay p/test --program p/main.py --json").failure()["actual"], "177\n");
}

#[test]
fn a_wrong_answer_to_a_fixed_case_is_not_flaky_without_a_reference() {
    let Some(folder) = doubling("") else { return };
    folder.write("p/sol.py", WRONG).write("p/1.in", "9\n").write("p/1.out", "18\n");
    let failure = folder.run("stress p --json").failure();
    assert_eq!([&failure["verdict"], &failure["input"]], ["wrong-answer", "9\n"]);
}

#[test]
fn a_generator_that_hangs_only_while_sampling_is_not_given_up() {
    let Some(folder) = doubling(WRONG) else { return };
    // The campaign's seeds are recorded first. Any other is a sample's.
    let log = folder.path("seeds");
    folder.write("gen.py", format!("{SEEDED}print(sys.argv[-1], file=open({log:?}, 'a'))"));
    folder.run("stress . brute.py --seed 1 --cases 10").exits(0);
    let hang = format!("{SEEDED}while sys.argv[-1] not in open({log:?}).read(): pass");
    folder.write("gen.py", hang).write("two.py", "print(0)");
    let ran = folder.run("stress . --seed 1 --cases 10 --reference-time-limit 1s").exits(1);
    assert_eq!(row(&ran.stdout, "two.py")[1], "wrong-answer");
}

#[test]
fn a_validators_own_mistake_is_not_put_down_to_the_generators() {
    let Some(folder) = doubling(RIGHT) else { return };
    folder.write("validator.py", "assert nn > 0").write("gen2.py", SEEDED);
    let ran = folder.run("stress . --cases 5").exits(3).says("NameError");
    assert!(!ran.stderr.contains("gen.py"), "{}", ran.stderr);
}

#[test]
fn what_a_compiler_or_a_redirection_left_is_no_fixed_case() {
    let Some(folder) = doubling(RIGHT) else { return };
    folder.write("a.in", "4\n").write("a.out", "\x7fELF").write("b.in", "").write("b.out", "");
    assert_eq!(
        folder.run("stress . --cases 5 --json").exits(0).json()["runs"][0]["stored_cases"],
        1
    );
}
