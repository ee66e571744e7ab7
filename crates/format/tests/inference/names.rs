//! A learned format takes its names from a solution's reads, if they fit its layout.

use crate::validators::inputs;
use twinfall_format::{Format, Guess, KnownInputs, Renaming, reads_in};

const LIST: &str = "N K\nA[N]\n1 <= N, K, A <= 9\n";
const TESTS: &str = "T\nrepeat T:\n N\n A[N]\n1 <= T, N, A <= 9\n";
const EDGES: &str = "N M\nrepeat M:\n u v\n1 <= N, M, u, v <= 9\n";
const GRID: &str = "N M\nrepeat N:\n row\n1 <= N, M <= 9\nrow is /[.#M]{M}/\n";
const QUERIES: &str = "N\nrepeat N:\n one of:\n  1 a\n  2 b c\n1 <= N, a, b, c <= 9\n";

/// The words of a format's layout after renaming.
fn layout(format: &str, extension: &str, source: &str) -> String {
    let text = Renaming::of_format(format, &reads_in(source, extension)).apply(format);
    assert!(Format::parse(&text).is_ok(), "{text}");
    Vec::from_iter(text.split("1 <=").next().unwrap().split_whitespace()).join(" ")
}

#[test]
fn the_usual_ways_to_read_give_names() {
    for (format, extension, source, expected) in [
        (LIST, "cpp", "int main() { std::cin >> n >> w; for (auto &x : h) cin >> x; }", "n w h[n]"),
        (
            LIST,
            "c",
            "int main() { scanf(\"%d%d\", &n, &w); rep(i, n) scanf(\"%d\", h + i); }",
            "n w h[n]",
        ),
        (
            LIST,
            "cpp",
            "int get() { int x; cin >> x; return x; } int main() { int n = get(), w = get(); for (;;) h[i] = get(); }",
            "n w h[n]",
        ),
        (
            LIST,
            "cpp",
            "void go() { cin >> n >> w; for (;;) { cin >> h[i]; } } int main() { /* cin >> t; */ while (t--) go(); }",
            "n w h[n]",
        ),
        (
            LIST,
            "py",
            "n, w = map(int, input().split())\nh = [int(x) for x in input().split()]",
            "n w h[n]",
        ),
        (
            LIST,
            "py",
            "rl = sys.stdin.readline\nints = lambda: map(int, rl().split())\nn, w = ints()\nh = sorted(ints())",
            "n w h[n]",
        ),
        (LIST, "py", "input()  # n = input()\nh = input().split()", "N K h[N]"),
        (
            LIST,
            "java",
            "class Main { public static void main(String[] s) throws E { int n = in.nextInt(); long w = in.nextLong(); for (int i = 0; i < n; i++) h.add(in.nextInt()); } }",
            "n w h[n]",
        ),
        (LIST, "rs", "fn main() { input! { n: usize, w: i64, h: [i64; n], } }", "n w h[n]"),
        (
            LIST,
            "go",
            "func main() {\nfmt.Fscan(in, &n, &w)\nfor i := 0; i < n; i++ {\nfmt.Fscan(in, &h[i])\n}\n}",
            "n w h[n]",
        ),
        (
            LIST,
            "kt",
            "fun main() {\nval (n, w) = readln().split(\" \")\nval h = readln().split(\" \").map { it.toInt() }\n}",
            "n w h[n]",
        ),
        (
            TESTS,
            "py",
            "def one():\n  n = int(input())\n  h = input().split()\nfor _ in range(int(input())): one()",
            "T repeat T: n h[n]",
        ),
        (
            EDGES,
            "cpp",
            "int main() { cin >> V >> E; while (E--) cin >> e[i].v >> e[i].u; }",
            "V E repeat E: v u",
        ),
        (
            EDGES,
            "py",
            "m, n = map(int, input().split())\ne = [input().split() for _ in range(n)]",
            "m n repeat n: u v",
        ),
        (
            GRID,
            "cpp",
            "int main() { cin >> h >> w; rep(i, h) rep(j, w) cin >> g[i][j]; }",
            "h w repeat h: g",
        ),
        (
            QUERIES,
            "cpp",
            "int main() { cin >> q; while (q--) { cin >> t; if (t) cin >> x; } }",
            "q repeat q: one of: 1 a 2 b c",
        ),
    ] {
        assert_eq!(layout(format, extension, source), expected, "{source}");
    }
}

#[test]
fn a_name_that_may_mislead_is_not_taken() {
    for (source, expected) in [
        ("int main() { INPUT(n); cin >> w; rep(i, n) cin >> h[i]; }", "N K A[N]"),
        ("int main() { if (many) cin >> t; cin >> n >> w; rep(i, n) cin >> h[i]; }", "N K A[N]"),
        ("int main() { cin >> len >> n; rep(i, n) cin >> tmp; }", "N2 n A[N2]"),
        ("int main() { cin >> x >> x; rep(i, n) cin >> i; }", "N K A[N]"),
    ] {
        assert_eq!(layout(LIST, "cpp", source), expected, "{source}");
    }
}

#[test]
fn a_patterns_letters_stay_and_a_rule_may_use_either_name() {
    let source = "M, w = map(int, input().split())\ng = [input() for _ in range(M)]";
    let renaming = Renaming::of_format(GRID, &reads_in(source, "py"));
    assert!(renaming.apply(GRID).ends_with("1 <= M, w <= 9\ng is /[.#M]{w}/\n"));
    assert_eq!(renaming.apply_to_rule("M <= w, N < 5, row != \"N\""), "M <= w, M < 5, g != \"N\"");
}

#[test]
fn a_precondition_has_the_solutions_name_or_else_the_place() {
    let examples = inputs("3 50;11 12;13 19;11 14|2 70;12 15;14 16");
    let condition = |source: &str, input: &str| {
        let known = KnownInputs { examples: &examples, ..KnownInputs::default() };
        let guess = Guess::learn_with_names(known, None, &reads_in(source, "py")).unwrap();
        guess.preconditions(input.as_bytes()).swap_remove(0).condition
    };
    let source = "n, cap = input().split()\npairs = [input() for _ in range(n)]";
    let (large_first, large_row) = ("2 99\n11 12\n12 13\n", "2 50\n11 12\n1 13\n");
    assert_eq!(condition(source, large_first), "cap may be 99");
    assert_eq!(condition("", large_first), "the second number of line 1 (K) may be 99");
    assert!(
        condition(source, large_row).starts_with("the first number of a line such as line 2 (")
    );
}

#[test]
fn any_text_is_searched_to_its_end() {
    let source = "void f(){f();g();} é'\" \\ cin >> a[(]; x = = , := lambda ) ] } { for ( : ) def : \n\tif read(,) getline()";
    for extension in ["cpp", "py", "go"] {
        for (at, _) in source.char_indices() {
            for part in [&source[..at], &source[at..]] {
                assert!(reads_in(&format!("main() {{ {part}"), extension).len() < 9);
            }
        }
        assert_eq!(reads_in(&"if(a){".repeat(9_000), extension), []);
    }
}
