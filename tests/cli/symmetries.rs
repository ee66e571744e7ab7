//! Wrong answers that show with no reference, because they break a symmetry.

use crate::common::{Folder, has, text};

const STATEMENT: &str = include_str!("../../examples/first-steps/cheapest/C.md");
const RIGHT: &str = "input()\nprint(min(map(int, input().split())))";
const MISSES_THE_LAST: &str = include_str!("../../examples/first-steps/cheapest/C.py");

#[test]
fn a_broken_symmetry_is_shrunk_and_replays_until_it_is_mended() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.md", STATEMENT).write("C.py", MISSES_THE_LAST);
    let report = folder.run("stress C.py --seed 1 --cases 200 --json").exits(4).json();
    let suspect = &report["suspects"][0];
    assert_eq!(suspect["doubts"][0]["kind"], "relation");
    assert_eq!([&suspect["input"], &suspect["contrasts"][0]["input"]], ["2\n2 1\n", "2\n1 2\n"]);
    let replayed = folder.run("replay --json").exits(4).json();
    assert_eq!(replayed["suspects"][0]["contrasts"][0]["input"], "2\n1 2\n");
    folder.write("C.py", RIGHT).run("stress C.py --seed 1 --cases 50").exits(0);
}

#[test]
fn a_case_that_is_too_large_for_the_brute_force_is_cross_checked() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    let reads = "n = int(input())\na = list(map(int, input().split()))\n";
    folder.write("C.md", STATEMENT.replace("\\le 50", "\\le 2000"));
    folder.write("C.py", format!("{reads}print(min(a[:1000]))"));
    folder.write("C_brute.py", format!("{reads}while n > 40: pass\nprint(min(a))"));
    folder.write("large.in", format!("1001\n{}1\n", "2 ".repeat(1000)));
    let replay = "replay large.in --program C.py --statement C.md --reference C_brute.py";
    let report = folder.run(&format!("{replay} --reference-time-limit 1s --json")).exits(4).json();
    let suspect = &report["suspects"][0];
    assert_eq!(suspect["check"], "relation");
    assert_eq!([&suspect["actual"], &suspect["contrasts"][0]["output"]].map(text), ["2\n", "1\n"]);
}
