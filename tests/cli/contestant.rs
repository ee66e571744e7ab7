//! A solution that is named alone, `--flags`, `--compare caseless`, and what is kept between runs.

use crate::common::{Folder, has, text};
use serde_json::json;

/// Each run appends to `log`, which shows how often it has run.
fn logged(folder: &Folder, log: &str, code: &str) -> String {
    format!("open({:?} + '.log', 'a').write('x')\n{code}\n", folder.path(log))
}

pub const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 9)\nprint(n)\nprint(*random.choices(range(1, 100), k=n))\n";
pub const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
pub const WRONG_SUM: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";

#[test]
fn one_word_finds_the_helpers_and_the_case_is_replayed() {
    let folder = Folder::new();
    folder.write("r/C.py", WRONG_SUM).write("r/C_gen.py", GENERATOR).write("r/C_brute.py", SUM);
    folder.write("r/gen.py", "exit(1)").write("r/B_brute.py", "exit(1)").write("r/B.py", "exit(1)");
    folder.write("r/C_1.in", "1\n5\n").write("r/C_1.ans", "5\n").write("r/B_1.in", "x\n");
    if !has("python3") {
        return;
    }
    let ran =
        folder.run("stress r/C.py --seed 1").exits(1).says("Yours\n2        2           1\n1 1\n");
    assert!(
        ran.stderr.starts_with(
            "C.py: took generator C_gen.py, reference C_brute.py, 1 sample (C_1.in)\n"
        )
    );
    assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\r']));
    assert_eq!(folder.list("corpus"), ["r-C"]);
    folder.run("replay").exits(1);
    folder.write("r/C.py", SUM).run("replay").exits(0);
    // A folder keeps its own rules, under which `C_brute.py` is no reference.
    folder
        .write("r/B_1.in", "1\n1\n")
        .run("stress r r/C.py --cases 1")
        .exits(3)
        .says("lacks a reference");
}

#[test]
fn what_is_missing_or_ambiguous_is_named() {
    let folder = Folder::new();
    folder.write("C.py", SUM).run("stress C.py").exits(2).says("(C_gen.py)").says("(C.format)");
    if !has("python3") {
        return;
    }
    folder.write("in1.txt", "2\n1 2\n").write("ans1.txt", "3\n");
    folder.run("stress C.py --cases 5").exits(0).says("made like the samples").says("go unnoticed");
    folder.write("brute.py", SUM).write("naive.py", SUM);
    folder.run("stress C.py").exits(2).says("choose one with --reference");
    folder.run("stress C.py --reference naive.py --cases 5").exits(0).says("reference naive.py");
}

#[test]
fn a_corrected_sample_blames_nobody() {
    let folder = Folder::new();
    folder
        .write("C.py", SUM)
        .write("C_gen.py", GENERATOR)
        .write("in1.txt", "2\n1 2\n")
        .write("B.py", "");
    if has("python3") {
        folder
            .write("ans1.txt", "4\n")
            .run("stress C.py")
            .exits(1)
            .says("may be another problem's");
        folder.write("ans1.txt", "3\n").run("stress C.py --cases 5 --explore off").exits(0);
    }
}

#[test]
fn cph_gives_its_tests_and_its_limit() {
    let folder = Folder::new();
    let tests = json!([{"id": 1, "input": "2\r\n3 3", "output": "6"}, {"id": 2, "input": "", "output": ""}]);
    let problem =
        json!({"tests": tests, "timeLimit": 1500, "memoryLimit": 256, "srcPath": "/moved/C.py"});
    folder.write(".cph/.C.py_0a1b.prob", problem.to_string()).write(".cph/.B.py_0a1b.prob", "{");
    if has("python3") {
        let failure =
            folder.write("C.py", WRONG_SUM).run("stress C.py --json").says("1 sample").failure();
        assert_eq!(failure["expected"], "6\n");
        assert!(text(&failure["reproduce"]).contains("--time-limit '1s 500ms'"), "{failure}");
    }
    folder
        .write("B.py", "")
        .run("stress B.py")
        .says("left out: cph's tests")
        .says(".B.py_0a1b.prob");
}

#[test]
fn samples_are_kept_until_the_generator_or_its_module_changes() {
    let folder = Folder::new();
    folder.write("gen.py", logged(&folder, "gen", &format!("import util\n{GENERATOR}")));
    folder.write("util.py", "").write("brute.py", SUM).write("C.py", WRONG_SUM);
    let runs_of_generator = |corpus| {
        folder.write("gen.log", "");
        let failure =
            folder.run(&format!("stress C.py --seed 1 -j1 --json --corpus {corpus}")).failure();
        assert_eq!(failure["input"], "2\n1 1\n");
        folder.read("gen.log").len()
    };
    if has("python3") {
        assert!(runs_of_generator("a") >= 3000);
        assert!(runs_of_generator("b") < 1500);
        folder.write("util.py", "# edited");
        assert!(runs_of_generator("c") >= 3000);
        folder.write("util.py", "import sys\nsys.path.append('elsewhere')");
        assert!(runs_of_generator("d") >= 3000 && runs_of_generator("e") < 1500);
    }
}

#[test]
fn helpers_work_while_the_candidate_is_built_and_no_case_is_made_twice() {
    let folder = Folder::new();
    // The build ends only when the reference has answered.
    let build = "until [ \"$(wc -c <brute.log)\" -ge 20 ]; do sleep 0.05; done; cp \"$1\" \"$2\"";
    let settings = "[languages.slow]\nextensions = ['slow']\nbuild = 'sh build.sh {source} {binary}'\nrun = 'python3 {binary}'";
    folder.write("twinfall.toml", settings).write("build.sh", build).write("brute.log", "");
    let source = format!("{SUM}# {:?}", folder.path("unique"));
    folder
        .write("gen.py", GENERATOR)
        .write("brute.py", logged(&folder, "brute", SUM))
        .write("C.slow", source);
    if has("python3") {
        let ran =
            folder.run("stress C.slow --cases 20 --seed 1 -j1 --explore off --runner cold --json");
        assert_eq!(ran.exits(0).json()["cases"], 20);
        assert!((20..30).contains(&folder.read("brute.log").len()), "{}", folder.read("brute.log"));
    }
}

#[test]
fn flags_reach_the_compiler_and_are_recorded() {
    let folder = Folder::new();
    let source = "#include <stdio.h>\n#include <factor.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * FACTOR); }";
    folder.write(
        "my lib/factor.h",
        "#ifdef LOCAL\n#define FACTOR 3\n#else\n#define FACTOR 2\n#endif",
    );
    folder.write("a.c", source).write("brute.c", source).write("a.format", "N\n1 <= N <= 9");
    if !has("gcc") {
        return;
    }
    let stress = |flags| {
        folder.run_with(&["stress", "a.c", "--no-sanitize", "--cases", "9", "--flags", flags])
    };
    stress("-I'my lib'").exits(0);
    stress("-DLOCAL -I 'my lib'").exits(1).says(r"--flags '-DLOCAL -I '\''my lib'\'''");
    let mut elsewhere = folder.command(&["replay", "../corpus"]);
    assert_eq!(
        elsewhere.current_dir(folder.path("my lib")).output().unwrap().status.code(),
        Some(1)
    );
    folder.write("my lib/factor.h", "#define FACTOR 2").run("replay --program a.c").exits(0);
    if has("python3") {
        folder
            .write("a.py", "")
            .run("stress a.py --flags -DLOCAL --reference a.py")
            .exits(2)
            .says("a.py is not compiled");
    }
}

#[test]
fn caseless_is_suggested_and_recorded() {
    let folder = Folder::new();
    folder.write("C.format", "N\n1 <= N <= 9").write("brute.py", "print('YES')");
    if has("python3") {
        folder
            .write("C.py", "print('yes')")
            .run("stress C.py --corpus other --cases 20")
            .exits(4)
            .says("--compare caseless");
        folder.write("C.py", "print('no')").run("stress C.py --compare caseless").exits(1);
        folder.write("C.py", "print('yes')").run("replay").exits(0);
    }
}

#[test]
fn a_file_that_may_be_an_old_output_gives_a_suspect_however_it_is_loaded() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/C.py", WRONG_SUM).write("p/C.in", "2\n4 4\n").write("p/C.out", "8\n");
    let stress = "stress --explore off --runner cold";
    for command in [
        &format!("{stress} p/C.py"),
        &format!("{stress} p"),
        &format!("{stress} --samples p p/C.py"),
        "replay p/C.in --program p/C.py",
    ] {
        let report = folder.run(&format!("{command} --json")).exits(4).json();
        assert!(text(&report["suspects"][0]["doubts"][0]["text"]).contains("rename it to C.ans"));
    }
    folder.write("p/C.py", SUM);
    assert_eq!(folder.run(&format!("{stress} p/C.py --json")).json()["outcome"], "unchecked");
    folder.write("p/C.out", "4\n").write("p/C_brute.py", SUM);
    folder.run(&format!("{stress} p/C.py")).exits(0).says("left out: p/C.out");
}

#[test]
fn a_limit_below_what_the_language_needs_is_doubted() {
    let folder = Folder::new();
    let problem = json!({"tests": [{"input": "1\n3", "output": "3"}], "memoryLimit": 3});
    folder.write(".cph/.C.py_0a1b.prob", problem.to_string());
    // A peak below twinfall's own is only sampled, so the solution takes more than that.
    folder.write("C.py", format!("table = b'x' * 50_000_000\n{SUM}"));
    if has("python3") {
        let ran = folder.run("stress C.py --explore off --json").exits(4).says("3 MiB from cph");
        assert_eq!(ran.json()["suspects"][0]["doubts"][0]["kind"], "limit");
    }
}

#[test]
fn a_suspect_uses_the_solutions_names_and_its_rules_work_as_printed() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    let source = "height, width = map(int, input().split())\nprint(height * width".to_owned();
    folder.write("C.py", format!("{source} + (height < 3))")).write("brute.py", source + ")");
    folder.write("1.in", "4 20\n").write("2.in", "9 7\n");
    let stress = ["stress", "C.py", "--seed", "1", "--cases", "600", "--json"];
    let report = folder.run_with(&stress).exits(4).json();
    let doubt = text(&report["suspects"][0]["doubts"][0]["text"]);
    assert!(doubt.contains("only if height may be 2"), "{doubt}");
    let options = doubt.split_once(" add ").unwrap().1.split_once(". If").unwrap().0;
    let options = shlex::split(options).unwrap();
    let again = Vec::from_iter(stress.into_iter().chain(options.iter().map(String::as_str)));
    folder.run_with(&again).exits(0);
}
