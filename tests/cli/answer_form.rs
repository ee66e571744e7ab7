//! Wrong answers that show with no reference: by their form, or beside other solutions.

use crate::common::{Folder, has, text};
use serde_json::Value;

const STATEMENT: &str = "# Halves\n\nAnn has $N$ cards. Count her pairs, modulo $10007$.

## Input\n\nThe only line contains an integer $N$ ($1 \\le N \\le 10^9$).

## Output\n\nPrint the answer.

## Sample Input 1\n\n```\n4\n```\n\n## Sample Output 1\n\n```\n2\n```\n";
const FLOOR: &str = "print(int(input()) // 2)";
const CEILING: &str = "print((int(input()) + 1) // 2)";

#[track_caller]
fn only_suspect(folder: &Folder, command: &str) -> Value {
    let report = folder.run(&format!("{command} --json")).exits(4).json();
    let [suspect] = &report["suspects"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(suspect["doubts"][0]["kind"], "relation");
    suspect.clone()
}

fn friends() -> Option<Folder> {
    let folder = Folder::new();
    folder.write("input.format", "N\n1 <= N <= 100\n");
    folder.write("ann.py", FLOOR).write("ben.py", FLOOR).write("cat.py", CEILING);
    has("python3").then_some(folder)
}

#[test]
fn a_remainder_above_the_modulus_is_shrunk_and_replays_until_it_is_mended() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.md", STATEMENT).write("C.py", FLOOR);
    let suspect = only_suspect(&folder, "stress C.py --seed 1 --cases 300");
    assert_eq!(suspect["input"], "20014\n");
    std::fs::remove_file(folder.path("C.md")).unwrap();
    assert_eq!(only_suspect(&folder, "replay")["notes"], suspect["notes"]);
    folder.write("C.py", "print(int(input()) // 2 % 10007)").run("replay").exits(0);
}

#[test]
fn in_a_folder_without_a_reference_only_the_odd_one_out_is_a_suspect() {
    let Some(folder) = friends() else { return };
    for command in ["stress . --seed 1 --cases 20", "replay"] {
        let suspect = only_suspect(&folder, command);
        assert_eq!(
            [&suspect["input"], &suspect["contrasts"][0]["title"]],
            ["1\n", "ann.py, ben.py"]
        );
        assert!(text(&suspect["notes"][0]).starts_with("cat.py is the odd one out"), "{suspect}");
    }
}

#[test]
fn with_names_solutions_that_must_exist_and_pass_the_samples() {
    let Some(folder) = friends() else { return };
    let stress = "stress --format input.format ann.py --seed 1 --cases 20 --with";
    folder.run(&format!("{stress} cat.py")).exits(4).says("so one of them is wrong");
    folder.run("replay --with ben.py").exits(0);
    folder.run(&format!("{stress} cat.py --with ben.py")).exits(0).says("cat.py seems wrong");
    folder.write("old/ann.py", CEILING);
    folder.run(&format!("{stress} old/ann.py")).exits(4).says("ann.py and old/ann.py disagree");
    folder.run(&format!("{stress} dan.py")).exits(2).says("dan.py");
    folder.write("test/1.in", "3\n").write("test/1.out", "1\n");
    folder.run(&format!("{stress} cat.py --samples test")).exits(0).says("cat.py is left out");
}
