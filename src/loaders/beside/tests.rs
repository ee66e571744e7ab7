use super::*;
use serde_json::json;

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
        ("A_Two_Sum.py A_Good_Kid.py A_Generate_Login.py gen.py gen_1850B.py", "generator gen.py"),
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

/// Loads the first of these files as a solution. A file holds its own name, unless `NAME=TEXT` says otherwise.
fn loaded(files: &[&str]) -> (tempfile::TempDir, ProblemSpec) {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let (name, text) = file.split_once('=').unwrap_or((file, file));
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let spec = load(&folder.path().join(files[0]), &ProblemRecord::default()).unwrap().unwrap();
    (folder, spec)
}

/// Each sample as `INPUT>ANSWER`, with `?` after an answer that is in doubt.
fn samples_of(spec: &ProblemSpec) -> String {
    let show = |it: &crate::corpus::CaseFile| {
        let answer = it.answer.as_deref().map(file_name).unwrap_or_default();
        let doubt = if it.answer_doubt.is_some() { "?" } else { "" };
        format!("{}>{answer}{doubt}", file_name(&it.input))
    };
    spec.samples.iter().map(show).join(" ")
}

#[test]
fn every_sample_and_answer_is_taken_or_named() {
    for (files, samples, left_out) in [
        ("main.py test/1.in test/1.out= test/2.in= test/2.out", "1.in>1.out 2.in>2.out", ""),
        ("C.py C_1.in C_1.ans= C_2.in= C_3.in= C_3.ans=", "C_1.in>C_1.ans", ""),
        ("C.py C.in C.out", "C.in>C.out?", ""),
        ("C.py C.in C.out=", "C.in>", "C.out"),
        ("C.py C.in C.out C.ans", "C.in>C.ans", "C.out"),
        ("C.py C.in C.out=5 C.ans=5", "C.in>C.ans", ""),
        ("a.py a.in a.out=\x7fELF", "a.in>", ""),
        ("C.py C1.in C1.out C_big.in C2.in C2.py", "C1.in>C1.out C_big.in>", ""),
        ("main.py random.py test/b_01.in test/random-0.in", "b_01.in> random-0.in>", ""),
        ("main.py test/big/01 test/big/01.a test/in/x.txt", "01>01.a", "x.txt"),
        (
            "C.py input1.txt output1.txt in2.txt out2.txt",
            "in2.txt>out2.txt input1.txt>output1.txt",
            "",
        ),
        (
            "C.py sample.in sample.out notes.in input.txt",
            "sample.in>sample.out",
            "input.txt notes.in",
        ),
        ("C.py B.py C.in test/1.in test/1.out", "C.in> 1.in>1.out", ""),
        ("C.py B.py C_1.in C_1.ans B_1.in test/1.in", "C_1.in>C_1.ans", "1.in"),
        ("C.py test/1.in test/D_1.in test/2.out", "1.in>", "2.out D_1.in"),
        ("pears.py apples.py test/apples-1.in", "", "apples-1.in"),
    ] {
        let (folder, spec) = loaded(&Vec::from_iter(files.split(' ')));
        assert_eq!(samples_of(&spec), samples, "{files}");
        let warnings = spec.samples.iter().filter_map(|it| it.answer_warning.as_ref());
        let said = spec.left_out.iter().chain(warnings).join(" ");
        let paths = said.split([' ', ',', ':']).map(Path::new);
        let named = paths.filter(|it| it.starts_with(folder.path())).map(file_name).join(" ");
        assert_eq!(named, left_out, "{files}: {said}");
    }
}

fn from_cph(problem: &serde_json::Value) -> ProblemSpec {
    loaded(&["C.py", "judge.py", &format!(".cph/.C.py_01.prob={problem}")]).1
}

#[test]
fn an_empty_output_in_cph_counts_only_in_a_test_from_the_judge() {
    let test = |after: u64, output| json!({"id": 1_700_000_000_000 + after, "input": "1", "output": output});
    let spec = from_cph(&json!({"tests": [test(0, "2"), test(1, ""), test(60_000, "")]}));
    assert_eq!(
        samples_of(&spec),
        "cph-test-1.in>cph-test-1.ans cph-test-2.in>cph-test-2.maybe-ans? cph-test-3.in>"
    );
    assert_eq!(spec.warnings, ["cph's test 3 has no expected output"]);
    let typed = from_cph(&json!({"tests": [test(0, "")], "local": true}));
    assert_eq!(samples_of(&typed), "cph-test-1.in>");
}

#[test]
fn the_checker_and_the_limits_of_cph_are_named() {
    let with_checker = |path| {
        let tests = json!([{"input": "1", "output": "2"}]);
        from_cph(
            &json!({"tests": tests, "customCheckerPath": path, "timeLimit": 1000, "memoryLimit": 64}),
        )
    };
    let moved = with_checker(r"C:\old\judge.py");
    assert_eq!(
        describe_taken(&moved).unwrap(),
        "C.py: took checker judge.py, 1 sample (cph-test-1.in), a time limit of 1s and a memory limit of 64 MiB from cph"
    );
    assert_eq!(samples_of(&moved), "cph-test-1.in>");
    let lost = with_checker("gone.py");
    assert_eq!(samples_of(&lost), "cph-test-1.in>cph-test-1.maybe-ans?");
    assert!(lost.left_out[0].contains("gone.py"));
}
