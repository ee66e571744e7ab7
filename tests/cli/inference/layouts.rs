//! Inputs whose counts must stay right.

use super::*;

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
fn rows_whose_lengths_an_earlier_line_lists() {
    Problem {
        generate: "sizes = [R(1, 9) for _ in range(R(20, 30))]; print(len(sizes)); print(*sizes)
for size in sizes: print(*[R(1, 99) for _ in range(size)])",
        solve: "print([sum(A(size)[:2 if BUG else size]) for size in A(I())])",
        validate: "for size in row(*row(1, 1, 30), 1, 9): row(size, 1, 99)",
        minimum: "1/3/1 1 1",
        ..Problem::default()
    }
    .shrinks();
}
