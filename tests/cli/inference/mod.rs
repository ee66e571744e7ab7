//! A user's programs give inference what it needs to shrink an input with no validator.
//!
//! The layouts and the rules themselves are tested in process, in the crate `twinfall-format`.

use crate::common::{Folder, PATH, has, lines, text};
use std::process::Command;

/// Learning takes time for each distinct sample, so there are only a hundred of them.
const GENERATOR: &str = "import sys
from random import *
seed(int(sys.argv[1]) % 100)
R = randint
A = lambda n, low, high: choices(range(low, high + 1), k=n)
";
/// As lenient as a solution: it sees neither line breaks nor anything left over.
const SOLUTION: &str = "import sys
from itertools import islice
W = iter(sys.stdin.read().split())
I = lambda: int(next(W))
def A(n):
    numbers = list(map(int, islice(W, n)))
    assert len(numbers) == n
    return numbers
";
/// `row` reads a line of exactly so many numbers.
const VALIDATOR: &str = "import sys
L = iter(open(sys.argv[1]).read().split('\\n'))
def row(count, low, high):
    numbers = [int(word) for word in next(L).split(' ')]
    assert len(numbers) == count and all(low <= it <= high for it in numbers)
    return numbers
";

/// Python fragments. `solve` is the reference, and the candidate when `BUG` is true.
#[derive(Default)]
struct Problem {
    generate: &'static str,
    solve: &'static str,
    validate: &'static str,
    checker: Option<&'static str>,
    minimum: &'static str,
}

impl Problem {
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder
            .write("gen.py", format!("{GENERATOR}{}\n", self.generate))
            .write("brute.py", format!("{SOLUTION}BUG = False\n{}\n", self.solve))
            .write("sol.py", format!("{SOLUTION}BUG = True\n{}\n", self.solve))
            .write("rules", format!("{VALIDATOR}{}\nassert list(L) == ['']\n", self.validate));
        if let Some(checker) = self.checker {
            folder.write("checker.py", checker);
        }
        folder
    }

    #[track_caller]
    fn assert_small_and_valid(&self, folder: &Folder, input: &str) {
        folder.write("small", input).write("minimum", lines(self.minimum));
        for name in ["minimum", "small"] {
            let paths = [folder.path("rules"), folder.path(name)];
            let ran = Command::new("python3").args(paths).env("PATH", &*PATH).output().unwrap();
            assert!(ran.status.success(), "not valid:\n{}", folder.read(name));
        }
        folder.run("replay minimum --problem . --program sol.py").exits(1);
        assert!(2 * input.len() <= 3 * lines(self.minimum).len(), "too large:\n{input}");
    }

    #[track_caller]
    fn shrinks(self) {
        if !has("python3") {
            return;
        }
        let folder = self.folder();
        let search = "stress . sol.py --seed 1 --cases 300 --json";
        let failure = folder.run(search).says("no validator has seen it").failure();
        assert_eq!(failure["verdict"], "wrong-answer");
        let generated = folder.read(text(&failure["generated_path"]));
        assert!(generated.len() >= 200, "the generator alone gave:\n{generated}");
        self.assert_small_and_valid(&folder, text(&failure["input"]));
    }
}

/// The candidate takes a value that occurs twice for one.
const SECOND_LARGEST: Problem = Problem {
    generate: "n = R(200, 300)\nprint(n)\nprint(*A(n, 1, 150))",
    solve: "a = A(I())\nprint(sorted(set(a) if BUG else a)[-2:][0] + max(a) - min(a))",
    validate: "n, = row(1, 1, 10**6)\nrow(n, 1, 10**9)",
    checker: None,
    minimum: "3/1 2 2",
};

#[test]
fn an_array_with_its_length() {
    SECOND_LARGEST.shrinks();
}

#[test]
fn a_blank_line_that_every_sample_has() {
    Problem {
        generate: "n = R(200, 300)\nprint(n)\nprint()\nprint(*A(n, 1, 150))",
        validate: "n, = row(1, 1, 10**6)\nassert next(L) == ''\nrow(n, 1, 10**9)",
        minimum: "3//1 2 2",
        ..SECOND_LARGEST
    }
    .shrinks();
}

#[test]
fn a_problem_with_a_checker() {
    Problem {
        generate: "n = R(200, 250)\nprint(n)\nprint(*sorted(A(n, -99, 99)))",
        // Any place of the largest absolute value is right.
        solve: "a = A(I())\nprint(len(a) - 1 if BUG else a.index(max(a, key=abs)))",
        checker: Some(
            "import sys
(_, *a), (own,), (right,) = (map(int, open(path).read().split()) for path in sys.argv[1:])
sys.exit(abs(a[own]) != abs(a[right]))",
        ),
        validate: "a = row(*row(1, 1, 250), -99, 99)\nassert a == sorted(a)",
        minimum: "2/-1 0",
    }
    .shrinks();
}

#[test]
fn a_promise_that_only_the_answers_of_a_slow_reference_show() {
    Problem {
        // Some two values add up to the target, which is as often small as large.
        generate: "target = R(2, 100); first = R(1, target - 1)
a = A(R(100, 120), 1, 99) + [first, target - first]
shuffle(a); print(len(a), target); print(*a)",
        solve: "n, target = A(2); a = A(n)
if n >= 100 and not BUG: import time; time.sleep(0.025)
print(1 if BUG else sum(a[:i].count(target - a[i]) for i in range(n)) or -1)",
        validate: "n, target = row(2, 1, 200); a = row(n, 1, 99)
assert any(a[i] + a[j] == target for i in range(n) for j in range(i))",
        minimum: "3 2/1 1 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_file_of_200_000_numbers_with_and_without_a_generator() {
    if !has("python3") {
        return;
    }
    let numbers: Vec<_> = (0..200_000).map(|at| (1 + at * 7919 % 99_991).to_string()).collect();
    for problem in [".", "--reference brute.py", ". --generator other/tiny.py"] {
        let folder = SECOND_LARGEST.folder();
        // Its cases pass, and have few sizes.
        let tiny = "n = R(1, 8)\nprint(n)\nprint(*sample(range(1, 99), n))";
        folder.write("other/tiny.py", format!("{GENERATOR}{tiny}"));
        folder.write("big", format!("200000\n{}\n", numbers.join(" ")));
        let failure =
            folder.run(&format!("shrink {problem} big --program sol.py --json")).failure();
        SECOND_LARGEST.assert_small_and_valid(&folder, text(&failure["input"]));
    }
}

#[test]
fn a_huge_size_that_the_failure_needs_does_not_hold_up_the_others() {
    if !has("python3") {
        return;
    }
    let problem = Problem {
        generate: "n = R(1, 999); m = R(1, 9); print(n, m)
for _ in range(m): print(R(1, n), R(1, n))",
        solve: "n = I(); m = I(); print(sum(A(2 * m)) + (BUG and n >= 50000))
if BUG and m >= 1000: open(LOG, 'a').write('run\\n')",
        validate: "n, m = row(2, 1, 50000)\nfor _ in range(m): row(2, 1, n)",
        minimum: "50000 1/1 1",
        ..Problem::default()
    };
    let folder = problem.folder();
    for name in ["sol.py", "brute.py"] {
        folder.write(name, format!("LOG = {:?}\n{}", folder.path("huge-runs"), folder.read(name)));
    }
    let edges = (0..4000).map(|at| format!("{} {}\n", 1 + at * 7919 % 50_000, 1 + at * 11));
    folder.write("big", format!("50000 4000\n{}", edges.collect::<String>()));
    // Only an accepted reference is believed on numbers this large.
    std::fs::rename(folder.path("brute.py"), folder.path("correct.py")).unwrap();
    let failure = folder.run("shrink . big --program sol.py --json").failure();
    let huge_runs = folder.read("huge-runs").lines().count();
    assert!(huge_runs <= 60, "{huge_runs} runs on huge inputs");
    problem.assert_small_and_valid(&folder, text(&failure["input"]));
}
