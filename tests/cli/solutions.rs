//! Solutions as contestants write them get the right verdicts.

use crate::common::{Folder, Ran, has, in_repository, lines, text};
use serde_json::Value;

/// Enough for two cases at the limits. The time limit leaves room for a slow machine.
const ALL_SIZES: &str = "--cases 100 --time-limit 20s";
const SMALL: &str = "--cases 5000 --size small";

fn stress(puzzle: &str, solution: &str, options: &str) -> Ran {
    let path = in_repository("tests/solutions").join(solution);
    let mut arguments = vec!["stress", puzzle, path.to_str().unwrap(), "--seed", "1", "--json"];
    arguments.extend(options.split(' '));
    Folder::new().run_with(&arguments)
}

#[track_caller]
fn passes(puzzle: &str, solution: &str) {
    assert_eq!(stress(puzzle, solution, ALL_SIZES).exits(0).json()["cases"], 100);
}

/// Requires a wrong answer that shrinks to the length of `smallest`.
#[track_caller]
fn is_wrong(puzzle: &str, solution: &str, smallest: &str) -> Value {
    let failure = stress(puzzle, solution, SMALL).failure();
    assert_eq!(failure["verdict"], "wrong-answer", "{failure}");
    assert_eq!(failure["check"], "reference");
    assert!(text(&failure["input"]).len() <= lines(smallest).len(), "{failure}");
    failure
}

#[test]
fn tetris_in_c_and_cpp() {
    if has("g++") && has("gcc") {
        passes("tetris", "tetris/right.cpp");
        is_wrong("tetris", "tetris/skips_a_row.c", "1/4 2 2/3 1 1/3 3 0");
    }
}

#[test]
fn tetris_in_python() {
    if has("python3") {
        is_wrong("tetris", "tetris/clears_first.py", "1/5 2 2/7 2 0/7 1 3");
    }
}

#[test]
fn tetris_in_javascript() {
    if has("node") {
        let failure = is_wrong("tetris", "tetris/clockwise.js", "1/4 3 1/7 1 0");
        // It names input.txt, but only for use at home.
        assert!(!failure["notes"].to_string().contains("opens a file"), "{failure}");
    }
}

#[test]
fn mineral_in_java() {
    if has("javac") {
        passes("mineral2", "mineral/right.java");
    }
}

#[test]
fn mineral_in_rust() {
    is_wrong("mineral", "mineral/miss_keeps_turn.rs", "2 2/../xx/2/2 1");
}

#[test]
fn recursion_in_python_fails_in_a_large_cave() {
    if has("python3") {
        let folder = Folder::new();
        let tower = format!("100 12/{}1/100", "xxxxxxxxxxxx/".repeat(100));
        folder.write("mineral/tower.in", lines(&tower));
        folder.write("mineral/small.in", lines("3 2/xx/x./x./1/2"));
        let path = in_repository("tests/solutions/mineral/deep_recursion.py");
        let replay = ["replay", "mineral", "--json", "--program", path.to_str().unwrap()];
        let failure = folder.run_with(&replay).failure();
        assert_eq!(failure["verdict"], "runtime-error");
        assert_eq!(failure["path"], "mineral/tower.in");
        assert!(text(&failure["stderr"]).contains("RecursionError"));
    }
}

#[test]
fn ignoring_hooks_passes_mineral_and_fails_mineral2() {
    if has("g++") {
        stress("mineral", "mineral/ignores_hooks.cpp", "--cases 2000").exits(0);
        let failure = stress("mineral2", "mineral/ignores_hooks.cpp", "--cases 2000").failure();
        assert_eq!(failure["verdict"], "wrong-answer");
        let mut sides = text(&failure["input"]).split_whitespace().map(str::parse::<u32>);
        let (rows, columns) = (sides.next().unwrap().unwrap(), sides.next().unwrap().unwrap());
        assert!(rows <= 7 && columns <= 5, "{failure}");
    }
}

#[test]
fn ball_in_rust() {
    passes("ball", "ball/right.rs");
}

#[test]
fn ball_in_java() {
    if has("javac") {
        is_wrong("ball", "ball/Erased.java", "1 1/L/D");
    }
}

#[test]
fn ball_in_pypy() {
    if has("pypy3") {
        let options = format!("{SMALL} --language pypy");
        let failure = stress("ball", "ball/swapped_turns.py", &options).failure();
        assert_eq!(failure["verdict"], "wrong-answer");
        assert!(text(&failure["input"]).starts_with("2 1\n"), "{failure}");
    }
}

#[test]
fn moving_the_ball_cell_by_cell_is_too_slow() {
    if has("g++") {
        stress("ball", "ball/cell_by_cell.cpp", "--cases 200 --size small").exits(0);
        // This is the first case on which the campaign finds it slow. Shrinking would take 10 s.
        let folder = Folder::new();
        folder.write("ball/large.in", folder.run("gen ball --seed 1 --index 40").exits(0).stdout);
        let path = in_repository("tests/solutions/ball/cell_by_cell.cpp");
        let path = path.to_str().unwrap();
        let replay = ["replay", "ball", "--json", "--time-limit", "100ms", "--program", path];
        let failure = folder.run_with(&replay).failure();
        assert_eq!(failure["verdict"], "time-limit");
    }
}

#[test]
fn an_array_that_is_too_short_fails_early() {
    if has("gcc") {
        stress("ball", "ball/short_array.c", "--cases 200 --size small").exits(0);
        let failure = stress("ball", "ball/short_array.c", "--cases 100 --sanitize").failure();
        assert_eq!(failure["verdict"], "runtime-error");
        assert!(text(&failure["input"]).starts_with("101 1\n"), "{failure}");
        assert!(failure["notes"].to_string().contains("short_array.c:10"), "{failure}");
    }
}
