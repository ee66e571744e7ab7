//! Inputs whose values must keep a promise.

use super::*;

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
fn a_promise_that_only_the_answers_of_a_slow_reference_show() {
    Problem {
        // Some two values add up to the target.
        generate: "a = [R(1, 99) for _ in range(R(100, 120))]; print(len(a), sum(sample(a, 2))); print(*a)",
        solve: "n, target = A(2); a = A(n)
if n >= 100 and not BUG: import time; time.sleep(0.025)
pairs = [1 for i in range(n) for j in range(i) if a[i] + a[j] == target]
print(1 if BUG else len(pairs) or -1)",
        validate: "n, target = row(2, 1, 200); a = row(n, 1, 99)
assert any(a[i] + a[j] == target for i in range(n) for j in range(i))",
        minimum: "3 2/1 1 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn bounds_on_two_lines() {
    Problem {
        generate: "pairs = [sorted([R(1, 99), R(1, 99)]) for _ in range(R(60, 70))]; print(len(pairs))
for line in zip(*pairs): print(*line)",
        solve: "n = I(); low = A(n); high = A(n); print(sum(high) - sum(low) + (BUG and max(low) > 4))",
        validate: "n, = row(1, 1, 70); assert all(a <= b for a, b in zip(row(n, 1, 99), row(n, 1, 99)))",
        minimum: "1/5/5",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_weighted_tree_on_three_lines() {
    Problem {
        generate: "n = R(50, 60); p = sample(range(1, n + 1), n)
edges = [sample([p[i], p[R(0, i - 1)]], 2) + [R(1, 999)] for i in range(1, n)]
shuffle(edges); print(n)
for line in zip(*edges): print(*line)",
        solve: "n = I(); ends = A(2 * n - 2)
degree = max(map(ends.count, range(1, n + 1)))
print(min(degree, 2) if BUG else degree)",
        validate: "n, = row(1, 1, 60)
assert is_connected(n, list(zip(row(n - 1, 1, n), row(n - 1, 1, n)))); row(n - 1, 1, 999)",
        minimum: "4/1 1 1/2 3 4/1 1 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn a_list_that_rearranges_another() {
    Problem {
        generate: "n = R(60, 70); a = [R(1, 999) for _ in range(n)]; print(n); print(*a); print(*sample(a, n))",
        solve: "n = I(); a = A(n); b = A(n); print(min(sum(x != y for x, y in zip(a, b)), 2 if BUG else n))",
        validate: "n, = row(1, 1, 70); assert sorted(row(n, 1, 999)) == sorted(row(n, 1, 999))",
        minimum: "3/1 2 3/2 3 1",
        ..Problem::default()
    }
    .shrinks();
}

#[test]
fn adjacency_lists_without_loops() {
    Problem {
        generate: "n = R(30, 40); print(n)
for v in range(1, n + 1):
    own = sample([it for it in range(1, n + 1) if it != v], R(0, 6)); print(len(own), *own)",
        solve: "print(max(min(len(A(I())), 1 if BUG else 9) for _ in range(I())))",
        validate: "n, = row(1, 1, 40)
for v in range(1, n + 1):
    k, *own = map(int, next(L).split()); assert k == len(set(own) & set(range(1, n + 1)) - {v})",
        minimum: "3/0/0/2 1 2",
        ..Problem::default()
    }
    .shrinks();
}
