//! Inputs of common layouts shrink well and stay valid, with no validator to say what is valid.
#![cfg(feature = "cli")]

mod common;

use common::{Folder, has, lines, text};
use std::process::Command;

const GENERATOR: &str = "import sys\nfrom random import *\nseed(int(sys.argv[1]))\nR = randint\n";
/// As lenient as a solution: it sees neither line breaks nor anything left over.
const SOLUTION: &str = "import sys
W = iter(sys.stdin.read().split())
I = lambda: int(next(W))
A = lambda n: [I() for _ in range(n)]
";
/// `row` reads a line of exactly so many numbers.
const VALIDATOR: &str = "import sys
L = iter(open(sys.argv[1]).read().split('\\n'))
def row(count, low, high):
    numbers = [int(word) for word in next(L).split(' ')]
    assert len(numbers) == count and all(low <= it <= high for it in numbers)
    return numbers
def is_connected(n, edges):
    seen = {1}
    for _ in range(n):
        seen |= {v for edge in edges if seen & set(edge) for v in edge}
    return len(seen) == n
";

/// Python fragments. `solve` is the reference, and the candidate when `BUG` is true.
#[derive(Default)]
struct Problem {
    generate: &'static str,
    solve: &'static str,
    validate: &'static str,
    checker: Option<&'static str>,
    options: &'static str,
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
            let ran = Command::new("python3").args(paths).output().unwrap();
            assert!(ran.status.success(), "not valid:\n{}", folder.read(name));
        }
        folder
            .run(&format!("replay minimum --problem . --program sol.py{}", self.options))
            .exits(1);
        assert!(2 * input.len() <= 3 * lines(self.minimum).len(), "too large:\n{input}");
    }

    #[track_caller]
    fn shrinks(self) {
        if !has("python3") {
            return;
        }
        let folder = self.folder();
        let search = format!("stress . sol.py --seed 1 --cases 300 --json{}", self.options);
        let failure = folder.run(&search).says("Validity was inferred").failure();
        assert_eq!(failure["verdict"], "wrong-answer");
        let generated = folder.read(text(&failure["generated_path"]));
        assert!(generated.len() >= 200, "the generator alone gave:\n{generated}");
        self.assert_small_and_valid(&folder, text(&failure["input"]));
    }
}

/// The candidate takes a value that occurs twice for one.
const SECOND_LARGEST: Problem = Problem {
    generate: "n = R(200, 300)\nprint(n)\nprint(*[R(1, 150) for _ in range(n)])",
    solve: "a = A(I())\nprint(sorted(set(a) if BUG else a)[-2:][0] + max(a) - min(a))",
    validate: "n, = row(1, 1, 10**6)\nrow(n, 1, 10**9)",
    checker: None,
    options: "",
    minimum: "3/1 2 2",
};

#[test]
fn an_array_with_its_length() {
    SECOND_LARGEST.shrinks();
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
fn several_tests_in_one_input() {
    Problem {
        generate: "t = R(20, 30)\nprint(t)
for _ in range(t):
    n = R(1, 20); print(n, R(1, n)); print(*[R(1, 99) for _ in range(n)])",
        solve: "best = 0
for _ in range(I()):
    n, k = A(2); best = max(best * BUG, sorted(A(n))[k - 1]); print(best)",
        validate: "for _ in range(*row(1, 1, 30)):
    n, k = row(2, 1, 20); assert k <= n; row(n, 1, 99)",
        minimum: "2/1 1/2/1 1/1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_grid_with_one_start() {
    Problem {
        generate: "h, w = R(15, 20), R(15, 20)
g = [choices('.#', [3, 1], k=w) for _ in range(h)]
g[R(0, h - 1)][R(0, w - 1)] = 'S'
print(h, w)
for row in g: print(''.join(row))",
        solve: "h, w = A(2)
cells = {(y, x): c for y in range(h) for x, c in enumerate(next(W)) if c != '#'}
todo = [at for at in cells if cells[at] == 'S'] or [(0, 0)]
for y, x in todo:
    for at in [(y + 1, x), (y, x + 1), (y, x - 1), (y - 1, x)][:4 - BUG]:
        if cells.pop(at, 0) == '.': todo.append(at)
print(len(todo))",
        validate: "h, w = row(2, 1, 20)
g = [next(L) for _ in range(h)]
assert all(len(it) == w for it in g) and ''.join(g).replace('#', '').strip('.') == 'S'",
        minimum: "2 1/./S",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_tree() {
    Problem {
        generate: "n = R(100, 130)
p = sample(range(1, n + 1), n)
edges = [sample([p[i], p[R(0, i - 1)]], 2) for i in range(1, n)]
shuffle(edges)
print(n)
for edge in edges: print(*edge)",
        solve: "n = I()\nends = A(2 * n - 2)
degree = max(map(ends.count, range(1, n + 1)))
print(min(degree, 2) if BUG else degree)",
        validate: "n, = row(1, 1, 130)
assert is_connected(n, [row(2, 1, n) for _ in range(n - 1)])",
        minimum: "4/1 2/1 3/1 4",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_weighted_graph_with_queries() {
    Problem {
        generate: "n = R(15, 25); m = R(50, 70); q = R(10, 20)
edges = {(R(1, v - 1), v) for v in range(2, n + 1)}
while len(edges) < m: edges.add(tuple(sorted(sample(range(1, n + 1), 2))))
p = [0] + sample(range(1, n + 1), n)
print(n, m)
for u, v in edges: print(p[u], p[v], R(1, 100))
print(q)
for _ in range(q): print(*sample(range(1, n + 1), 2))",
        solve: "n, m = A(2)\nedges = [A(3) for _ in range(m)]
for _ in range(I()):
    s, t = A(2); d = {s: 0}; todo = [s]
    for at in todo:
        for u, v, w in edges:
            to = u + v - at
            if at in (u, v) and (to not in d or not BUG and d[at] + w < d[to]):
                d[to] = d[at] + w; todo.append(to)
    print(d.get(t))",
        validate: "n, m = row(2, 1, 70)
edges = [row(3, 1, 100)[:2] for _ in range(m)]
assert all(u != v and max(u, v) <= n for u, v in edges) and is_connected(n, edges)
assert len(set(map(frozenset, edges))) == m
for _ in range(*row(1, 1, 20)): assert len(set(row(2, 1, n))) == 2",
        minimum: "3 3/1 2 3/1 3 1/2 3 1/1/1 2",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_permutation() {
    Problem {
        generate: "n = R(200, 250)\nprint(n)\nprint(*sample(range(1, n + 1), n))",
        solve: "p = [0] + A(I())
fixed = lambda i: p[i] == i or p[p[i]] == i or (not BUG and p[p[p[i]]] == i)
print(sum(map(fixed, range(len(p)))))",
        validate: "n, = row(1, 1, 250)\nassert len(set(row(n, 1, n))) == n",
        minimum: "3/2 3 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn strings() {
    Problem {
        generate: "for low, high in (200, 300), (2, 4): print(''.join(choices('abc', k=R(low, high))))",
        solve: "s, t = W
print(s.count(t) if BUG else sum(s.startswith(t, i) for i in range(len(s))))",
        validate: "for _ in 'st': assert set() < set(next(L)) <= set('abc')",
        minimum: "aaa/aa",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_problem_with_a_checker() {
    Problem {
        generate: "n = R(200, 250)\nprint(n)\nprint(*sorted(R(-99, 99) for _ in range(n)))",
        // Any place of the largest absolute value is right.
        solve: "a = A(I())\nprint(len(a) - 1 if BUG else a.index(max(a, key=abs)))",
        checker: Some(
            "import sys
(_, *a), (own,), (right,) = (map(int, open(path).read().split()) for path in sys.argv[1:])
sys.exit(abs(a[own]) != abs(a[right]))",
        ),
        validate: "a = row(*row(1, 1, 250), -99, 99)\nassert a == sorted(a)",
        minimum: "2/-1 0",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_triangular_matrix() {
    Problem {
        generate: "n = R(20, 25)\nprint(n)
for i in range(1, n): print(*[R(1, 99) for _ in range(n - i)])",
        solve: "n = I()\nrows = [A(n - i) for i in range(1, n)]
print(max(max(row[:1] if BUG else row) for row in rows))",
        validate: "n, = row(1, 2, 25)\nfor i in range(1, n): row(n - i, 1, 99)",
        minimum: "3/1 2/1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn tests_that_end_with_a_sentinel() {
    Problem {
        generate: "for _ in range(R(20, 30)):
    n = R(1, 9); print(n)
    for _ in range(n): print(R(1, 50), R(1, 50))
print(0)",
        solve: "for n in iter(I, 0):
    pairs = [A(2) for _ in range(n)]
    print(sum(max(pairs)) if BUG else max(map(sum, pairs)))",
        validate: "for n in iter(lambda: row(1, 0, 9)[0], 0):
    for _ in range(n): row(2, 1, 50)",
        minimum: "2/1 3/2 1/0",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn counts_that_look_like_the_values_around_them() {
    Problem {
        generate: "for _ in range(R(20, 30)):
    n = R(1, 9); print(n)
    for _ in range(n): print(R(1, 50))
print(0)",
        solve: "for n in iter(I, 0): print(sum(A(n)[:2 if BUG else n]))",
        validate: "for n in iter(lambda: row(1, 0, 9)[0], 0):
    for _ in range(n): row(1, 1, 50)",
        minimum: "3/1/1/1/0",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn tests_with_empty_blocks() {
    Problem {
        generate: "t = R(30, 40)\nprint(t)
for _ in range(t):
    n, m = R(0, 5), R(0, 5); print(n, m)
    for _ in range(n): print(R(1, 50))
    for _ in range(m): print(R(1, 50), R(1, 50))",
        solve: "for _ in range(I()):\n    n, m = A(2); print(sum(A(n + 2 * m)) + (BUG and n > 0 and m > 0))",
        validate: "for _ in range(*row(1, 1, 40)):
    n, m = row(2, 0, 5)
    for width in [1] * n + [2] * m: row(width, 1, 50)",
        minimum: "1/1 1/1/1 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn decimals() {
    Problem {
        generate: "n = R(200, 250)\nprint(n)
for _ in range(n): print('%.2f' % (R(1, 9999) / 100))",
        solve: "a = [float(next(W)) for _ in range(I())]\nprint(sum(a[:2] if BUG else a))",
        validate: "for _ in range(*row(1, 1, 250)):
    word = next(L); assert word[-3] == '.' and 0 < float(word) < 100",
        options: " --tolerance 1e-6",
        minimum: "3/0.01/0.01/0.01",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn tests_whose_lines_all_look_alike() {
    Problem {
        generate: "t = R(15, 20)\nprint(t)
for test in range(t):
    n = R(2, 9); print(n, R(2, 9) if test else 1)
    for _ in range(n): print(R(1, 30), R(1, 30))",
        solve: "for _ in range(I()):\n    n, m = A(2); print(sum(A(2 * n)[:4 if BUG else None]))",
        validate: "for _ in range(*row(1, 1, 20)):
    for _ in range(row(2, 1, 9)[0]): row(2, 1, 30)",
        minimum: "1/3 1/1 1/1 1/1 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn windows_stay_within_the_array() {
    Problem {
        generate: "n = R(60, 70); q = R(20, 30); print(n, q); print(*[R(1, 99) for _ in range(n)])
for _ in range(q):
    skipped = R(0, n - 1); print(skipped, R(1, n - skipped))",
        solve: "n, q = A(2); a = A(n)
for _ in range(q):
    skipped, length = A(2); print(sum(a[skipped:][:length]) + (BUG and skipped > 0 and length > 2))",
        validate: "n, q = row(2, 1, 70); row(n, 1, 99)
for _ in range(q): assert sum(row(2, 0, n)) <= n",
        minimum: "4 1/1 1 1 1/1 3",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_maze_that_is_drawn_with_spaces() {
    Problem {
        generate: "h, w = R(15, 20), R(15, 20); print(h, w)
for y in range(h):
    print(''.join(choice('#  ') if 0 < x < w - 1 and 0 < y < h - 1 else '#' for x in range(w)))",
        solve: "sys.stdin.seek(0); print(min(sys.stdin.read().count(' '), 2 if BUG else 999))",
        validate: "h, w = row(2, 3, 20)
for _ in range(h): line = next(L); assert len(line) == w and line[0] + line[-1] == '##'",
        minimum: "3 4/####/#  #/####",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_promise_that_only_the_answers_show() {
    Problem {
        // Some two values add up to the target.
        generate: "a = [R(1, 99) for _ in range(R(100, 120))]; print(len(a), sum(sample(a, 2))); print(*a)",
        solve: "n, target = A(2); a = A(n)
pairs = [1 for i in range(n) for j in range(i) if a[i] + a[j] == target]
print(1 if BUG else len(pairs) or -1)",
        validate: "n, target = row(2, 1, 200); a = row(n, 1, 99)
assert any(a[i] + a[j] == target for i in range(n) for j in range(i))",
        minimum: "3 2/1 1 1",
        ..Problem::default()
    }
    .shrinks();
}
