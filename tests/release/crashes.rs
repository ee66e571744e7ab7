//! Crash files, which carry no version.

use super::{comparisons, fixture};
use crate::common::{Folder, text};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use twinfall::internal::find;

/// The verdict and the length of the case that the release read from each file.
const PUZZLE_CRASHES: [(&str, &str, u64); 14] = [
    ("tetris/one-row-only", "wrong-answer", 233),
    ("tetris/starts-inside", "wrong-answer", 555),
    ("tetris/game-65", "runtime-error", 3_449_138),
    ("mineral/fifth-fall", "wrong-answer", 321),
    ("mineral/first-obstacle", "wrong-answer", 2924),
    ("mineral/deep-recursion", "runtime-error", 10349),
    ("mineral2/sticky-sides", "wrong-answer", 99),
    ("mineral2/lowest-cell-only", "wrong-answer", 509),
    ("mineral2/small-queue", "runtime-error", 629),
    ("mineral2/start-not-floor", "runtime-error", 657),
    ("ball/cancels-pairs", "wrong-answer", 34),
    ("ball/skips-circles", "wrong-answer", 1328),
    ("ball/negative-modulo", "runtime-error", 1_000_015),
    ("ball/word-boundary", "wrong-answer", 2_001_012),
];

#[test]
fn a_puzzles_crash_file_is_still_the_same_failure() {
    for (name, verdict, length) in PUZZLE_CRASHES {
        let (puzzle, fault) = name.split_once('/').unwrap();
        let (folder, bytes) = (Folder::new(), fs::read(fixture("crashes").join(name)).unwrap());
        let case = find(puzzle).unwrap().fuzz_input(&bytes).unwrap();
        assert_eq!(case.len() as u64, length, "{name}");
        let replay = format!("replay case.in --problem {puzzle} --fault {fault} --json");
        let failure = folder.write("case.in", case).run(&replay).failure();
        assert_eq!(text(&failure["verdict"]), verdict, "{name}");
        // Shrinking is slow, and each puzzle's smallest case shows that the command reads the same.
        if length < 350 {
            let shrink = format!("shrink {puzzle} crash --artifact --fault {fault} --json");
            let failure = folder.write("crash", bytes).run(&shrink).failure();
            assert_eq!(text(&failure["verdict"]), verdict, "{name}");
            assert_eq!(failure["original_bytes"], length, "{name}");
        }
    }
}

#[test]
fn a_librarys_crash_file_still_fails_the_target_and_is_shrunk_by_the_test() {
    for ((name, test), value) in
        comparisons::all().into_iter().zip(["464371934", "54321", "123456"])
    {
        let bytes = fs::read(fixture(&format!("crashes/{name}/crash"))).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| test.fuzz(&bytes))).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(value), "the case is not in: {message}");

        let folder = Folder::new();
        folder.write(&format!("fuzz/artifacts/{name}/crash-1"), &bytes);
        let failure = test.folder(folder.path(".")).seed(1).cases(1).try_run().unwrap_err();
        assert!(failure.case().unwrap().contains(value), "{failure}");
    }
}
