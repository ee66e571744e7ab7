//! No false pass and no false blame. The problem is to double a number.

mod damage;
mod doubts;
mod helpers;
mod judge;
mod passes;
mod sanitized;
mod saved;
mod trials;

use crate::common::{Folder, Ran, has, text};

const GENERATOR: &str = "import sys\nprint(int(sys.argv[-1]) % 9 + 1)";
const RIGHT: &str = "print(2 * int(input()))";
const WRONG: &str = "print(2 * int(input()) + 1)";
const STRESS: &str = "stress . sol.py --seed 1 --cases 12 -j 1 --json";

/// A folder with `gen.py`, `brute.py` and `sol.py`, and these files over them.
fn problem(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("gen.py", GENERATOR).write("brute.py", RIGHT).write("sol.py", RIGHT);
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}

/// A folder with one case, whose input is 1, and these files.
fn one_case(answer: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("1.in", "1\n").write("1.out", answer);
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}
