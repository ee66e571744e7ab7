//! What later runs make of saved cases.

use super::*;

#[test]
fn an_unseeded_generators_case_replays_from_its_file() {
    let Some(folder) = doubling(WRONG) else { return };
    folder.write("gen.py", "import random\nprint(random.SystemRandom().randint(1, 50))");
    assert_eq!(folder.run(&format!("{STRESS} --json")).failure()["input"], "7\n");
    assert_eq!(folder.run("replay --json").failure()["input"], "7\n");
}

#[test]
fn replay_works_after_the_folder_has_moved() {
    let Some(folder) = doubling(WRONG) else { return };
    folder.run(STRESS).exits(1);
    let moved = Folder::new();
    for name in ["gen.py", "brute.py", "sol.py", "corpus"] {
        fs::rename(folder.path(name), moved.path(name)).unwrap();
    }
    assert_eq!(moved.run("replay --json").failure()["input"], "7\n");
    moved.write("sol.py", RIGHT).run("replay").exits(0);
}

#[test]
fn saved_cases_run_first_only_while_the_reference_is_unchanged() {
    let Some(folder) = doubling(WRONG) else { return };
    folder.run(STRESS).exits(1);
    let stored = || {
        folder.run(&format!("{STRESS} --json")).exits(0).json()["runs"][0]["stored_cases"].clone()
    };
    folder.write("sol.py", RIGHT);
    assert_eq!(stored(), 1);
    let next = "a, b = input().split()\nprint(b)";
    folder.write("gen.py", "print(1, 2)").write("brute.py", next).write("sol.py", next);
    assert_eq!(stored(), 0);
    folder.run("replay").exits(2).says("has changed since");
}

#[test]
fn a_case_that_was_only_inferred_to_be_valid_is_only_a_suspect_later() {
    let Some(folder) = doubling_in_c(r#"printf("%ld\n", 2 * n + 1)"#) else { return };
    // The statement wants 10 or more, which a few scattered samples do not show.
    folder.write("gen.c", generator_in_c("seed % 20 * 997 % 4001 + 10"));
    assert_eq!(folder.run(&format!("{STRESS_C} --json")).failure()["input"], "3\n");
    let again = folder.run(&format!("{STRESS_C} --json")).says("It first failed on").failure();
    assert_eq!(again["input"], "3\n");
    // The generated case that was saved with it fails too, so the bug is certain.
    folder.run(text(&again["reproduce"]).split_once(' ').unwrap().1).exits(1);

    folder.write("sol.c", in_c(&format!("if (n < 10) n = 10; {RIGHT_C}")));
    folder.run(STRESS_C).exits(4).says("if this input is allowed").says("delete it");
    folder.run("replay").exits(4).says("if this input is allowed");
    folder.write("v.c", in_c("return n < 10"));
    folder.run("replay --validator v.c").exits(0).says("skipped");
    folder.write("v.c", in_c("return 0")).run(&format!("{STRESS_C} --validator v.c")).exits(1);
}

#[test]
fn a_failure_on_an_earlier_generators_case_says_so() {
    let Some(folder) = doubling_in_c(WRONG_C) else { return };
    folder.run(STRESS_C).exits(1);
    assert!(!folder.run(STRESS_C).exits(1).stderr.contains("has changed"));
    folder.write("gen.c", generator_in_c("1"));
    folder.run(STRESS_C).exits(1).says("the generator has changed since");
}
