//! `-v` and `-vv`.

use crate::common::{Folder, has};

#[test]
fn the_log_tells_of_commands_runners_the_layout_and_the_passes() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder
        .write(
            "gen.py",
            "import sys\nn = int(sys.argv[1]) % 9 + 1\nprint(n)\nprint(*range(5, 5 + n))",
        )
        .write("brute.py", "print(input())")
        .write("sol.py", "print(min(4, int(input())))");
    let log = |flag: &str| {
        let command =
            format!("stress . sol.py --seed 1 --cases 20 --corpus saved{flag} --json {flag}");
        let ran = folder.run(command.trim_end()).exits(1);
        assert_eq!(ran.json()["failures"][0]["verdict"], "wrong-answer");
        ran.stderr
    };
    let (quiet, once, twice) = (log(""), log("-v"), log("-vv"));
    for line in ["building: ", "\"sol.py\" runs as ", "N\nA[N]\n", "pass try_samples: "] {
        assert!(
            !quiet.contains(line) && once.contains(line) && twice.contains(line),
            "{line}: {once}"
        );
    }
    let one_run = " bytes ended with exit status 0 after ";
    assert!(!once.contains(one_run) && twice.contains(one_run), "{twice}");
}
