//! What is saved is what ran, and belongs to its reference.

use super::*;

#[test]
fn a_saved_input_and_answer_run_byte_for_byte() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[
        ("gen.py", "print('ab', end='')"),
        ("brute.py", "print(len(input()), end='')"),
        ("sol.py", "import sys\nprint(len(sys.stdin.readline()[:-1]), end='')"),
    ]);
    let stress = format!("{STRESS} --compare exact");
    let found = folder.run(&stress).failure();
    assert!(!text(&found["input"]).ends_with('\n'));
    assert_eq!(
        folder.run(&format!("replay --json {}", text(&found["path"]))).failure()["input"],
        found["input"]
    );
    folder.run(&format!("shrink . {} --program sol.py", text(&found["path"]))).exits(1);
    let fixed = folder.write("sol.py", folder.read("brute.py")).run(&stress).exits(0);
    assert!(fixed.json()["runs"][0]["stored_cases"] != 0 && !fixed.stderr.contains("damaged"));
}

#[test]
fn two_problems_in_one_folder_never_meet() {
    if !has("python3") {
        return;
    }
    let other = "print(int(input()) + 100)";
    let folder = problem(&[("other.py", other), ("a.py", WRONG), ("b.py", WRONG)]);
    folder.run("stress --generator gen.py --reference brute.py a.py").exits(1);
    folder.run("stress --generator gen.py --reference other.py b.py").exits(1);
    folder.write("a.py", RIGHT).write("b.py", other);
    for options in
        ["", " --program a.py", " corpus --program b.py", " --program sol.py --reference brute.py"]
    {
        folder.run(&format!("replay{options}")).exits(0);
    }
    folder.run("replay --program sol.py").exits(2).says("several problems");
}

#[test]
fn two_references_that_agree_are_one_problem() {
    if !has("python3") {
        return;
    }
    let folder =
        problem(&[("other.py", "print(int(input()) << 1)"), ("a.py", WRONG), ("b.py", "print(0)")]);
    folder.run("stress --generator gen.py --reference brute.py a.py").exits(1);
    folder.run("stress --generator gen.py --reference other.py b.py").exits(1);
    folder.run("replay --program sol.py").exits(0);
}

#[test]
fn an_earlier_problems_case_is_left_out_even_if_its_answer_fits() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("brute.py", "print(0)")]);
    folder.run(STRESS).exits(1);
    folder.write("brute.py", "print(0)  # edited").run("replay").exits(1).says("has changed since");
    folder.write("gen.py", "print(1, 2)").write("sol.py", "a, b = input().split()\nprint(0)");
    folder.run("replay").exits(2).says("of another problem");
}

#[test]
fn a_folder_serves_one_problem_after_another() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("sol.py", WRONG)]);
    folder.run(STRESS).exits(1);
    let next = "print(input().split()[1])";
    folder.write("gen.py", "print(1, 2)").write("brute.py", next).run(STRESS).exits(1);
    let ran = folder.write("sol.py", next).run("replay --json").exits(0).says("of another problem");
    assert_eq!(ran.json()["runs"].as_array().unwrap().len(), 1);
}
