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
    folder.run("stress C.py --cases 5").exits(0).says("made like the samples").says("only crashes");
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
        assert!(["d", "e"].into_iter().all(|it| runs_of_generator(it) >= 3000));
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
            .run("stress C.py --corpus other")
            .exits(1)
            .says("--compare caseless");
        folder.write("C.py", "print('no')").run("stress C.py --compare caseless").exits(1);
        folder.write("C.py", "print('yes')").run("replay").exits(0);
    }
}
