//! The rows. A model wrote their programs as a contestant would, without sight of how twinfall
//! makes cases. They are only a fair test while nothing is tuned to them.

/// What a user gives twinfall, besides the solution.
#[derive(Clone, Copy)]
pub enum Way {
    OneWord,
    Samples,
    Format,
    Validator,
    Generator,
    Package,
    Interactor,
}

pub struct Problem {
    /// Its folder in `problems/`, which also has a `gen.py` of small inputs for the shell loop.
    pub name: &'static str,
    pub way: Way,
    pub solution: &'static str,
    /// The brute force, or the interactor in its place.
    pub judge: &'static str,
    /// A text that the solution has once, and what makes it wrong. The bug passes the samples and
    /// the package's tests, so it takes a search to find it.
    pub bug: [&'static str; 2],
}

impl Problem {
    pub fn language(&self) -> &'static str {
        match self.solution.rsplit('.').next() {
            Some("cpp") => "C++",
            Some("java") => "Java",
            _ => "Python",
        }
    }

    /// The name of the way in, and the files that it needs, each after its option if it has one.
    /// twinfall sees no others, or it would take the shell loop's generator in a one-word run.
    pub fn given(&self) -> (&'static str, Vec<(Use, &'static str)>) {
        use Use::{Argument, Beside, Flag};
        let reference = (Flag("--reference"), self.judge);
        let samples = (Flag("--samples"), "samples");
        let generator = (Flag("--generator"), "gen.py");
        match self.way {
            Way::OneWord => ("one word", vec![(Beside, "samples"), (Beside, self.judge)]),
            Way::Samples => ("samples", vec![samples, reference]),
            Way::Format => ("format", vec![(Flag("--format"), "input.format"), reference]),
            Way::Validator => {
                ("validator", vec![samples, (Flag("--validator"), "validator.py"), reference])
            }
            Way::Generator => ("generator", vec![generator, reference]),
            Way::Package => ("package", vec![(Argument, "package")]),
            Way::Interactor => ("interactor", vec![generator, (Flag("--interactor"), self.judge)]),
        }
    }
}

/// How twinfall comes to know of a file.
pub enum Use {
    Beside,
    Argument,
    Flag(&'static str),
}

pub const PROBLEMS: [Problem; 12] = [
    Problem {
        name: "cheap-pairs",
        way: Way::OneWord,
        solution: "C.cpp",
        judge: "brute.py",
        bug: ["a[r] <= k", "a[r] < k"],
    },
    Problem {
        name: "coins",
        way: Way::OneWord,
        solution: "D.java",
        judge: "brute.py",
        bug: [
            "Math.min(fewest[sum], fewest[sum - c] + 1)",
            "fewest[sum - c] == none ? fewest[sum] : fewest[sum - c] + 1",
        ],
    },
    Problem {
        name: "stock",
        way: Way::Samples,
        solution: "sol.py",
        judge: "brute.py",
        bug: ["lowest = prices[0]", "lowest = min(prices[0], 10**6)"],
    },
    Problem {
        name: "rooms",
        way: Way::Samples,
        solution: "Main.java",
        judge: "brute.py",
        bug: [", {-1, 0}}", "}"],
    },
    Problem {
        name: "divisors",
        way: Way::Format,
        solution: "sol.py",
        judge: "brute.py",
        bug: ["if d * d != n", "if n > 1"],
    },
    Problem {
        name: "new-roads",
        way: Way::Format,
        solution: "sol.cpp",
        judge: "brute.cpp",
        bug: ["max(largest, cities[u])", "cities[u]"],
    },
    Problem {
        name: "playlist",
        way: Way::Validator,
        solution: "sol.py",
        judge: "brute.py",
        bug: ["while len(inside) > k", "while len(inside) > max(k, 2)"],
    },
    Problem {
        name: "borders",
        way: Way::Validator,
        solution: "Main.java",
        judge: "Brute.java",
        bug: ["k = border[k - 1]", "k = 0"],
    },
    Problem {
        name: "range-sums",
        way: Way::Generator,
        solution: "sol.cpp",
        judge: "brute.cpp",
        bug: ["long long sum = 0", "int sum = 0"],
    },
    Problem {
        name: "films",
        way: Way::Generator,
        solution: "Main.java",
        judge: "brute.py",
        bug: ["film[0] >= free", "film[0] > free"],
    },
    Problem {
        name: "diameter",
        way: Way::Package,
        solution: "sol.cpp",
        judge: "brute.py",
        bug: ["deepest = max(deepest, depth)", "deepest = deepest ? deepest : depth"],
    },
    Problem {
        name: "guess",
        way: Way::Interactor,
        solution: "sol.py",
        judge: "interactor.py",
        bug: ["while low < high", "while low + 1 < high"],
    },
];
