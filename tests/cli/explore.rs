//! Cases that twinfall makes from a format that it has learned. Learning itself is tested in process.

use crate::common::{Folder, has, text};

const READ: &str = "n = int(input())\na = list(map(int, input().split()))\nassert len(a) == n\n";
const GENERATOR: &str = "import sys, random
random.seed(sys.argv[1])
n = random.randint(3, 6)
print(n)
print(*random.choices(range(1, 10), k=n))
";
const VALIDATOR: &str = "import re, sys
n, a = re.fullmatch(r'([1-9]\\d*)\\n([1-9]\\d*(?: [1-9]\\d*)*)\\n', sys.stdin.read()).groups()
assert int(n) == len(a.split()) <= 300 and max(map(int, a.split())) <= 5000
";
const ONE_ELEMENT: &str = "n == 1";

/// The answer is the sum, and `sol.py` is off by one under this condition.
fn problem(is_wrong: &str) -> Option<Folder> {
    let folder = Folder::new();
    folder
        .write("brute.py", format!("{READ}print(sum(a))\n"))
        .write("sol.py", format!("{READ}print(sum(a) + ({is_wrong}))\n"))
        .write("gen.py", GENERATOR)
        .write("rules.py", VALIDATOR)
        .write("test/1.in", "3\n4 1 6\n")
        .write("test/2.in", "5\n2 9 9 5 3\n");
    has("python3").then_some(folder)
}

const SAMPLES: &str = "stress --samples test --reference brute.py sol.py --seed 1 --cases 1500";
const GENERATED: &str = "stress --generator gen.py --reference brute.py sol.py --seed 1";

#[test]
fn samples_alone_give_a_suspect_with_its_assumption_and_no_failure() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    let ran = folder.run(SAMPLES).exits(4).says("only if n may be 1").says("3 <= n");
    assert!(
        ran.stdout.starts_with("SUSPECT  sol.py gives a wrong answer, if this input is allowed")
            && !ran.stdout.contains("Also suspect")
    );
    let report = folder.run("replay --json").exits(4).json();
    assert_eq!(
        [&report["outcome"], &report["suspects"][0]["doubts"][0]["kind"]],
        ["suspect", "input"]
    );
    assert_eq!(report["suspects"][0]["input"], "1\n1\n");
    assert_eq!(report["suspects"][0]["validity"], "inferred");
    folder.run("replay --validator rules.py").exits(1);
}

#[test]
fn the_line_that_a_suspect_names_settles_it() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    let report = folder.run(&format!("{SAMPLES} --json --corpus first")).exits(4).json();
    let line = text(&report["suspects"][0]["assumption"]).replace(' ', "");
    let report = folder.run(&format!("{SAMPLES} --json --where {line}")).exits(0).json();
    assert_eq!(report["suspects"].as_array().unwrap().len(), 0, "{report}");
    assert!(report["cases"].as_u64() > Some(100));
}

#[test]
fn a_run_that_can_check_no_answer_is_no_pass() {
    let Some(folder) = problem("False") else { return };
    let search = "stress --generator gen.py sol.py --cases 5 --explore off";
    folder.run(search).exits(0).says("UNCHECKED  sol.py").says("No answer was checked");
    assert_eq!(folder.run(&format!("{search} --json")).json()["outcome"], "unchecked");
}

#[test]
fn a_suspect_is_no_pass_in_any_report() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    let search = SAMPLES.replace("1500", "5 --where N<=2 --junit r.xml --html r.html");
    folder.run(&search).exits(4);
    assert!(folder.read("r.xml").contains(r#"type="suspect wrong-answer""#));
    assert!(folder.read("r.html").contains(">SUSPECT<"));
}

#[test]
fn trust_makes_a_suspect_a_failure() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    let failure = folder.run(&format!("{SAMPLES} --explore trust --json")).failure();
    assert_eq!((text(&failure["input"]), text(&failure["validity"])), ("1\n1\n", "inferred"));
}

#[test]
fn a_corrected_guess_is_a_validated_search() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    let guess = folder.run("format --samples test").exits(0).says("# as seen; guess: 1 <= N");
    folder.write("input.format", guess.stdout.replace("3 <= N", "1 <= N"));
    let search = "stress --format input.format --reference brute.py sol.py --json";
    assert_eq!(folder.run(search).failure()["validity"], "validated");
}

#[test]
fn a_validator_shows_what_the_generator_hides_and_is_asked_only_once() {
    let Some(folder) = problem("n >= 250") else { return };
    folder.write(
        "rules.py",
        format!("{VALIDATOR}open({:?}, 'a').write('.')\n", folder.path("asked")),
    );
    let search = format!("{GENERATED} --validator rules.py --json");
    let report = folder.run(&format!("{search} --cases 100 --explore off")).exits(0).json();
    assert_eq!((&report["cases"], &report["explored"]), (&100.into(), &0.into()));

    let failure = folder.run(&format!("{search} --time 5m")).failure();
    assert_eq!(failure["input"], format!("250\n{}\n", ["1"; 250].join(" ")));
    assert_eq!((text(&failure["validity"]), failure["index"].as_u64()), ("validated", None));
    folder.run("replay").exits(1);

    folder.write("asked", "");
    let format = "format --generator gen.py --validator rules.py";
    folder.run(format).exits(0).says("1 <= N <= 300\n").says("1 <= A <= 5000\n");
    assert_eq!(folder.read("asked"), "");
    folder.write("rules.py", VALIDATOR.replace("300", "40"));
    folder.run(format).exits(0).says("1 <= N <= 40\n");
}

#[test]
fn explored_cases_come_on_top_of_the_generators_and_merge() {
    let Some(folder) = problem("False") else { return };
    for shard in 1..=2 {
        let search = format!("{GENERATED} --cases 64 --shard {shard}/2 --out {shard}");
        folder.run(&search).exits(0);
        folder.run(&format!("{search} --explore trust")).exits(2).says("another --explore");
    }
    let report = folder.run("merge 1 2 --json").exits(0).json();
    assert_eq!(report["cases"], 64);
    assert!((1..=64).contains(&report["explored"].as_u64().unwrap()), "{report}");
}

#[test]
fn a_reference_that_fails_on_a_guessed_case_blames_nobody() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    folder.write("brute.py", format!("{READ}assert n > 1\nprint(sum(a))\n"));
    let report = folder.run(&format!("{SAMPLES} --json")).exits(0).json();
    assert!(report["suspects"][0].is_null() && report["cases"].as_u64() > Some(100), "{report}");
}

#[test]
fn a_validator_that_accepts_anything_blames_nobody() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    folder.write("rules.py", "pass");
    let ran = folder.run(&format!("{SAMPLES} --validator rules.py")).exits(4);
    ran.says("rules.py accepts even `#?!`").says("SUSPECT  sol.py");
}

#[test]
fn a_rule_may_leave_the_samples_ranges_and_must_be_well_formed() {
    let Some(folder) = problem(ONE_ELEMENT) else { return };
    folder.run(&format!("{SAMPLES} --where N<=2")).exits(4).says("only if n may be 1");
    folder.run(&format!("{GENERATED} --cases 1 --where N<=(")).exits(2).says("--where");
}

#[test]
fn a_timed_search_goes_on_while_the_validator_is_busy_and_names_its_guesses() {
    let Some(folder) = problem("False") else { return };
    // The search keeps to short lists, so only learning is held up.
    let stalls = "import time\nif int(n) > 100: time.sleep(60)\n";
    folder.write("rules.py", VALIDATOR.replace("300", "3000") + stalls);
    let search = "stress --samples test --validator rules.py --reference brute.py sol.py";
    let search = format!("{search} --seed 1 --where n<=50 --size small");
    folder.run(&format!("{search} --time 4s")).exits(0).says("`1 <= n <= 12`");

    folder.write("sol.py", format!("{READ}print(sum(a) + (max(a) == 5000))\n"));
    assert_eq!(folder.run(&format!("{search} --time 1m --json")).failure()["input"], "1\n5000\n");
}

#[test]
fn a_suspect_that_assumes_nothing_ends_the_search() {
    let Some(folder) = problem("a[0] == 3") else { return };
    let stress = "stress --samples test --reference brute.py sol.py --seed 1 --time 1h --json";
    assert_eq!(folder.run(stress).exits(4).json()["suspects"][0]["assumption"], "");
}

#[test]
fn a_pass_warns_of_differences_that_were_set_aside() {
    let Some(folder) = problem("False") else { return };
    folder.write("test/1.out", "11\n").write("test/2.out", "28\n");
    folder.write("brute.py", format!("{READ}print(sum(a), *['nan'] * (a[0] == 3))\n"));
    folder.run(SAMPLES).exits(0).says("They are taken for invalid");
}

#[test]
fn a_step_in_the_answer_is_tried_from_both_sides() {
    let Some(folder) = problem("False") else { return };
    let (read, step) = ("n = int(input())\n", "int('987' + '654321' * 2)");
    folder.write("input.format", "n\n1 <= n <= 10^18\n");
    folder.write("correct.py", format!("{read}print(int(n > {step}))\n"));
    folder.write("sol.py", format!("{read}print(int(n >= {step}))\n"));
    let stress = "stress --format input.format --reference correct.py sol.py --seed 1 --time 1m";
    assert_eq!(folder.run(&format!("{stress} --json")).failure()["input"], "987654321654321\n");
}

#[test]
fn a_reference_that_hangs_on_some_small_cases_still_answers_the_others() {
    let Some(folder) = problem("n == 3 and a[0] == a[2] == 5 and a[1] == 4") else { return };
    folder.write("input.format", "n\na[n]\n1 <= n <= 3\n1 <= a <= 6\n");
    folder.write("brute.py", format!("{READ}while a == [2, 3]: pass\nprint(sum(a))\n"));
    let stress = "stress --format input.format --reference brute.py sol.py --seed 1 --time 1m";
    assert_eq!(folder.run(&format!("{stress} --json")).failure()["input"], "3\n5 4 5\n");
}

#[test]
fn a_time_out_on_huge_guessed_values_counts_only_beside_an_accepted_reference() {
    let Some(folder) = problem("False") else { return };
    folder.write("sol.py", format!("{READ}while max(a) > 10**6: pass\nprint(sum(a))\n"));
    folder.write("correct.py", folder.read("brute.py"));
    let stress = format!("{SAMPLES} --time-limit 300ms --size small");
    folder.run(&stress).exits(0);
    folder.run(&stress.replace("brute.py", "correct.py")).exits(4).says("is too slow");
}
