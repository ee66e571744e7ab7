//! Sampling, falling back and redoing, for candidates and for helpers.

use super::*;
use std::collections::BTreeSet;

/// Counts a process's cases in state that no runner restores.
const C_COUNT: &str = "#include <sys/stat.h>
    int earlier_cases() { int mask = umask(0), count = mask < 0400 ? 0 : mask - 0400;
        umask(0401 + count); return count; }";
const PYTHON_COUNT: &str = "import os
earlier = int(os.environ.get('CASES', 0))
os.environ['CASES'] = str(earlier + 1)";

#[test]
fn a_warm_failure_that_passes_cold_is_not_flaky() {
    if !has("g++") {
        return;
    }
    for trouble in ["a++", "abort()", "return 3"] {
        forks(
            "a.c",
            &format!(
                r#"{C_COUNT}
            int main() {{ int a, b; scanf("%d %d", &a, &b);
                if (earlier_cases() >= 20) {trouble};
                printf("%d\n", a + b); }}"#
            ),
        );
    }
}

#[test]
fn the_redo_finds_what_the_warm_runner_had_passed() {
    if !has("g++") {
        return;
    }
    // One input fails, and only as a process's first. A later case gives the runner away.
    let source = format!(
        r#"{C_HEADERS}{C_COUNT}
        int main() {{ int a, b, earlier = earlier_cases(); scanf("%d %d", &a, &b);
            printf("%d\n", a + b + (earlier == 0 && a % 16 == 0) + (earlier == 40)); }}"#
    );
    let [warm, cold] = ["auto", "cold"].map(|runner| {
        let programs = format!("--generator gen.c --reference ref.c a.c --runner {runner}");
        stress(problem().write("a.c", &source), &programs)
    });
    assert_eq!(moves(&warm), [FORK]);
    let [warm, cold] = [warm, cold].map(Ran::failure);
    assert!((4..40).contains(&cold["index"].as_u64().unwrap()), "{cold}");
    assert_eq!((&warm["index"], text(&warm["verdict"])), (&cold["index"], "wrong-answer"));
}

#[test]
fn a_generator_that_is_seeded_by_its_pid_runs_cold() {
    if !has("g++") {
        return;
    }
    let folder = problem();
    let generator = GENERATOR.replace("atoi(words[1])", "getpid()").replace("1000", "1000000");
    folder.write("pid.c", format!("{C_HEADERS}#include <unistd.h>\n{generator}"));
    let ran = stress(&folder, "--generator pid.c --reference ref.c ref.c").says("pid.c repeats");
    assert_eq!(ran.json()["runs"][0]["distinct"], CASES);
    passes(ran, &[FRESH]);
}

#[test]
fn a_generator_that_is_seeded_by_a_coarse_clock_runs_cold() {
    if !has("g++") {
        return;
    }
    // Like a clock, it moves on with each process and only now and then within one.
    let generator =
        GENERATOR.replace("atoi(words[1])", "getpid() * 100 + (earlier_cases() + 4) / 5");
    let folder = problem();
    folder.write("clock.c", format!("{C_HEADERS}#include <unistd.h>\n{C_COUNT}{generator}"));
    let ran = stress(&folder, "--generator clock.c --reference ref.c ref.c");
    passes(ran.says("clock.c repeats"), &[FRESH]);
}

#[test]
fn an_unseeded_generator_may_reopen_its_output() {
    if !has("g++") || !has("python3") {
        return;
    }
    let generator = "from random import *
with open('/dev/stdout', 'w') as out: print(randint(1, 9 ** randint(1, 9)), randint(1, 99), file=out)";
    let folder = problem();
    folder
        .write("gen.py", generator)
        .write("a.py", "a, b = map(int, input().split())\nprint(a + b)");
    passes(stress(&folder, "--generator gen.py --reference ref.c a.py"), &[]);
}

#[test]
fn a_generator_that_is_seeded_by_the_time_stays_warm() {
    if !has("g++") {
        return;
    }
    let folder = problem();
    let generator = GENERATOR.replace("atoi(words[1])", "time(0)");
    folder.write("time.c", format!("{C_HEADERS}#include <time.h>\n{generator}"));
    let ran = stress(&folder, "--generator time.c --reference ref.c ref.c");
    assert_eq!(ran.json()["runs"][0]["distinct"], CASES);
    passes(ran, &[]);
}

#[test]
fn a_program_that_picks_among_few_outputs_stays_warm() {
    if !has("g++") || !has("python3") {
        return;
    }
    stays_warm("a.py", &format!("import random\n{PYTHON_SUM}\nprint(' ' * random.randrange(5))"));
}

#[test]
fn a_helpers_warm_mistake_is_blamed_on_nobody() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = problem();
    folder.write(
        "ref.py",
        format!("{PYTHON_COUNT}\nprint(sum(map(int, input().split())) + (earlier >= 20))"),
    );
    passes(
        stress(&folder, "--generator gen.c --reference ref.py ref.c").says("ref.py gave"),
        &[FORK],
    );
    folder.write(
        "gen.py",
        format!("{PYTHON_COUNT}\nimport sys\nif earlier < 20: print(int(sys.argv[1]) % 999983, 1)"),
    );
    passes(stress(&folder, "--generator gen.py --reference ref.c ref.c").says("gen.py"), &[FORK]);
}

#[test]
fn a_warm_generators_bad_case_is_blamed_on_nobody() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = problem();
    let print = "print(int(sys.argv[1]) % 999983, -1 if earlier == 20 else 1)";
    let check = "a, b = map(int, input().split())\nassert b > 0\nprint(a + b)";
    folder
        .write("gen.py", format!("{PYTHON_COUNT}\nimport sys\n{print}"))
        .write("strict.py", check);
    for programs in [
        "--validator strict.py --reference ref.c ref.c",
        "--reference strict.py ref.c",
        "--reference ref.c strict.py",
    ] {
        let ran = stress(&folder, &format!("--generator gen.py {programs}"));
        passes(ran.says("gen.py gave"), &[FORK]);
    }
}

#[test]
fn a_warm_reference_does_not_mislead_shrinking() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = problem();
    folder.write(
        "ref.py",
        format!("{PYTHON_COUNT}\nprint(sum(map(int, input().split())) + (earlier >= 6))"),
    );
    folder.write("a.c", [C_HEADERS, &SUM.replace("a + b", "a + b + (a > 300)")].concat());
    let failure = stress(&folder, "--generator gen.c --reference ref.py a.c").failure();
    assert_eq!(failure["verdict"], "wrong-answer");
    assert!(text(&failure["input"]).starts_with("301 "), "{failure}");
}

#[test]
fn helpers_run_warm_unless_the_runner_is_cold() {
    if !has("g++") || !has("python3") {
        return;
    }
    let helpers = [
        ("generator", "print(int(sys.argv[1]) % 999983, 1)"),
        ("reference", PYTHON_SUM),
        ("validator", "assert len(input().split()) == 2"),
        ("checker", "sys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))"),
    ];
    for (runner, is_warm) in [("auto", true), ("cold", false)] {
        let folder = problem();
        let mut programs = format!("ref.c --runner {runner}");
        for (name, work) in helpers {
            let log = "with open(__file__ + '.log', 'a') as log: print(os.getpid(), file=log)";
            folder.write(&format!("{name}.py"), format!("import os, sys\n{log}\n{work}"));
            programs += &format!(" --{name} {name}.py");
        }
        assert_eq!(passes(stress(&folder, &programs), &[]) > 0, is_warm);
        for (name, _) in helpers {
            let log = folder.read(&format!("{name}.py.log"));
            let processes = log.lines().collect::<BTreeSet<_>>().len();
            assert_eq!(processes < CASES as usize, is_warm, "{name}");
        }
    }
}

#[test]
fn a_rare_random_failure_is_not_blamed_on_the_runner() {
    if !has("g++") || !has("python3") {
        return;
    }
    for trouble in ["exit(3)", "print(0)"] {
        let folder = problem();
        folder.write(
            "a.py",
            format!("import random\nif random.random() < 0.01: {trouble}\n{PYTHON_SUM}"),
        );
        let stress =
            "stress --generator gen.c --reference ref.c a.py --cases 5000 --explore off -j 1";
        let failure = folder.run(&format!("{stress} --json")).failure();
        assert_eq!(failure["verdict"], "flaky", "{failure}");
    }
}
