//! Each part of the language, with inputs that it accepts and inputs that it refuses.

use crate::{case, format, lines};
use twinfall_core::choice::Size;
use twinfall_format::Format;

/// A format, then valid inputs and invalid ones, with `|` between them.
const MEANINGS: [[&str; 3]; 65] = [
    ["a b;1 <= a <= 2.10^9;1 <= b <= 1.5.10³", "2000000000 1500", "2000000001 1|1 1501"],
    ["x;x is real(3);1.000 <= x <= 2.10", "2.100", "2.101|0.999"],
    ["A[3];1 <= A <= 9;count(A, A[1]) == 2", "4 1 4", "4 1 1"],
    ["N;\"\";A[];1 <= N, A, len(A) <= 3", "1;;2 3|1;2", "1;;4|1;"],
    ["N K;1 <= K <= N <= 9", "3 3|9 1", "3 4|10 1|3|3 3 3|3;3|3 3;1|03 1|+3 1|3.0 1"],
    ["x;-5 <= x < 5", "-5|0|4", "-0|5|-6|007|x"],
    ["N;A[2*N+1];0 <= N, A <= 3", "0;1|1;1 2 3", "1;1 2|0;4|1;1 2;3"],
    ["N;a[0..N-1];1 <= N <= 3;0 <= a <= 9;a[0] == 7;a[i] != i", "2;7 0", "2;0 7|2;7 1"],
    ["k ids[k];M;0 <= k, ids, M <= 3", "0;1|2 1 1;3", "1;1|1 1 1;1"],
    ["N;A[N];M;0 <= N, A, M <= 3", "0;;2|0;2|1;2;3", "0;1;2"],
    ["N;(x y)[N];1 <= N <= 3;1 <= x < y <= 9", "2;1 2 3 9", "2;1 2 3|2;1 2 3 3"],
    ["A[] -1;0 <= A <= 9", "-1|1 2 -1", "1 2|-1 -1"],
    ["A[];1 <= A <= 9;2 <= len(A) <= 3", "1 2|1 2 3", "1|1 2 3 4"],
    ["2 l \"add\" r;1 <= l, r <= 9", "2 1 add 1", "3 1 add 1|2 1 Add 1"],
    ["N;repeat i from 2 to N:;  p;1 <= N <= 9;1 <= p < i", "1|3;1;2", "3;1;3|3;1"],
    ["N;repeat i from 1 to N:;  row[i];1 <= N, row <= 4", "2;1;2 3", "2;1;2|2;1 2;3"],
    ["repeat until \"0 0\":;  a b;1 <= a, b <= 9", "1 2;0 0|1 2;3 4;0 0", "0 0|1 2|1 2;0 0;1 2"],
    ["repeat until end:;  a;1 <= a <= 9", "1|1;2;3", "|1;0"],
    [
        "N Q;repeat Q:;  one of:;    1 l;    2 l r;    \"end\";1 <= N, Q <= 5;1 <= l <= r <= N",
        "3 3;1 3;2 1 2;end",
        "3 1;1 4|3 1;2 2 1|3 1;3 1|3 1;1 1 1",
    ],
    [
        "T;repeat T:;  N;  A[N];1 <= T <= 3;1 <= A <= N <= 5;sum(N) <= 4",
        "2;1;1;3;3 3 3",
        "2;1;2;2;1 1|2;2;1 1;3;1 1 1",
    ],
    ["N M;1 <= N <= 9, 1 <= M <= 5", "9 5", "5 9"],
    ["a b;-9 <= a, b <= 9;a / b == -2;a % b == 1", "-3 2|-5 3", "3 -2|1 0"],
    ["a b;1 <= a, b <= 30;gcd(a, b) == 1 and max(a, b) - min(a, b) > 2^2", "1 6|9 4", "3 9|2 5"],
    ["a b;-9 <= a, b <= 9;|a| + abs(b) <= 3 or not a < 9", "-1 -2|9 9", "-2 2|8 0"],
    ["t x;0 <= t, x <= 9;x == 0 if t == 1", "1 0|2 5", "1 5"],
    ["N;A[N];B[N];1 <= N, A, B <= 5;A[i] <= B[i+1]", "1;5;1|2;3 5;1 3", "2;3 1;5 2"],
    ["N;repeat N:;  a;1 <= N, a <= 5;a[i] != a[i+1]", "3;1;2;1", "3;1;2;2"],
    [
        "H W;repeat H:;  row;1 <= H, W <= 4;row is /[.#S]{W}/;row[1][1] == \".\";sum(count(row, \"S\")) == 1",
        "2 2;.#;S.",
        "1 2;S.|1 2;..|2 2;.S;S.|1 2;.S.",
    ],
    ["T;repeat T:;  H W;1 <= T, H, W <= 9;sum(H*W) <= 10", "2;2 2;2 3", "2;2 2;7 1"],
    ["S;S is /[ab]+/;len(S) <= 3;count(S, \"a\") == 1;S[i] != S[i+1]", "a|bab", "aba|abb|baba"],
    ["x;x is real(3);0 <= x <= 1", "0.500|1.000", "0.5|1|1.001|.500"],
    ["x;x is real(0..2);0 < x < 1", "0.5|0.01", "0.001|0|1.00"],
    ["x;x is real;-1 <= x <= 1", "1|-0.123456789012345678901", "1.0000000000000000000001|1e0"],
    ["op S;op is /add|del/;S is /[A-Z][a-z]{1,2}/", "add Ab|del Xyz", "addel Ab|add A|add Abcd"],
    ["N S;1 <= N <= 9;S is /[a-z]+( [a-z]+)*/", "1 ab c d", "1 ab  c|1"],
    ["N;S P;1 <= N <= 4;S, P is /[01]{N}/;S != P", "2;01 10", "2;01 01|2;01 1"],
    ["A[3];1 <= A <= 9;A is sorted", "1 1 2", "1 2 1"],
    ["A[3];1 <= A <= 9;A is increasing", "1 2 9", "1 1 2"],
    [
        "A[3];B[3];1 <= A, B <= 9;A is nonincreasing;B is decreasing",
        "2 2 1;3 2 1",
        "2 2 1;2 2 1|1 2 2;3 2 1",
    ],
    ["repeat 2:;  A[2];1 <= A <= 4;A is distinct", "1 2;1 2", "1 2;3 3"],
    ["repeat 2:;  A[2];1 <= A <= 4;A is distinct overall", "1 2;4 3", "1 2;3 1"],
    ["repeat 3:;  x y;1 <= x, y <= 2;(x, y) is distinct", "1 1;1 2;2 1", "1 1;1 2;1 1"],
    ["A[2];x y;1 <= A, x, y <= 9;x in A;y not in A", "1 2;2 3", "1 2;3 3|1 2;1 2"],
    ["N;P[N];1 <= N <= 5;P is permutation", "3;2 3 1", "3;1 1 2|3;0 1 2"],
    ["N;P[N];1 <= N <= 5;-9 <= P <= 9;0 <= P < N;P is permutation", "3;2 0 1", "3;1 2 3"],
    [
        "p a b;1 <= p, a, b <= 10^18;p is prime;a is even;b is odd",
        "2 2 1|999999999999999989 4 3",
        "1 2 1|3215031751 2 1|2 3 1|2 2 2",
    ],
    ["S;S is brackets;len(S) <= 6", "()|(())()", ")(|(()|a"],
    [
        "N;repeat N-1:;  u v;1 <= u, v <= N <= 6;(u, v) is tree",
        "1|3;1 2;3 2",
        "3;1 2;2 1|3;1 1;2 3",
    ],
    [
        "N M;repeat M:;  u v;1 <= N, M <= 6;0 <= u, v < N;(u, v) is forest",
        "4 2;0 1;2 3",
        "3 3;0 1;1 2;2 0",
    ],
    [
        "N M;repeat M:;  u v;1 <= N, M <= 6;1 <= u, v <= N;(u, v) is connected, simple",
        "3 3;1 2;2 3;3 1",
        "3 1;1 2|2 2;1 2;2 1|2 2;1 2;2 2",
    ],
    [
        "N M;repeat M:;  u v;1 <= N, M <= 6;1 <= u, v <= N;(u, v) is directed simple",
        "2 2;1 2;2 1",
        "2 2;1 2;1 2|2 1;1 1",
    ],
    [
        "N M;repeat M:;  u v;1 <= N, M <= 6;1 <= u, v <= N;(u, v) is acyclic",
        "3 3;1 2;2 3;1 3",
        "2 2;1 2;2 1|1 1;1 1",
    ],
    [
        "N;repeat N:;  x y;3 <= N <= 5;0 <= x, y <= 9;(x, y) is convex polygon",
        "3;0 0;2 0;0 2",
        "3;0 0;0 2;2 0|4;0 0;4 0;1 1;0 4",
    ],
    [
        "N;repeat N:;  x y;3 <= N <= 5;0 <= x, y <= 9;(x, y) is simple polygon",
        "4;0 0;4 0;1 1;0 4",
        "4;0 0;4 0;0 4;4 4",
    ],
    ["N;A[N];M;A[M];1 <= N, M, A <= 3;A is distinct", "2;1 2;2;2 1", "2;1 2;2;1 1|1;1;1;4"],
    [
        "x;10^30 <= x <= 10^30 + 1",
        "1000000000000000000000000000001",
        "1000000000000000000000000000002",
    ],
    [
        r"S;S is /\(*[1-9]\)*([+*]\(*[1-9]\)*)*/;S is brackets;7 <= len(S) <= 99",
        "1+2*(3+4)|(5+6)*7",
        "(1+2*3+4|1)+(2+3",
    ],
    ["a b;0 <= a, b <= 99;a is square;b is power of two", "0 1|81 64", "2 1|4 0|4 6"],
    ["B x;2 <= B <= 10;0 <= x <= 999;base(x) <= B", "2 101|10 999", "2 12|9 90"],
    ["repeat until end:;  a;1 <= a <= 9;2 <= rows(a) <= 3", "1;2|1;2;3", "1|1;2;3;4"],
    ["A[3];B[2];1 <= A, B <= 5;B is taken from A", "1 2 2;2 2|1 2 3;3 1", "1 2 3;2 2|1 2 3;4 1"],
    [
        "Q;repeat Q:;  one of:;    1 x;    2 y;1 <= Q, x, y <= 4;y is taken from x",
        "2;1 3;2 3|4;1 3;1 3;2 3;2 3",
        "2;2 3;1 3|3;1 3;2 3;2 3",
    ],
    [
        "written as \"nums = [_,...], k = _\";N;A[N];K;1 <= K <= N <= 5;-9 <= A <= 9",
        "nums = [1,-2], k = 2|nums=[ 1 ],k=1",
        "nums = [1], k = 2|nums = [], k = 1|nums = [1, k = 1|[1], k = 1|2;1 2;1",
    ],
    [
        "written as \"[[_,_],...]\";N;repeat N:;  l r;0 <= N <= 3;0 <= l <= r <= 9",
        "[]|[[0,2],[1,1]]",
        "[[2,0]]|[[1]]|[[1,2],]|[[1,2]] 3",
    ],
    [
        "written as \"[_,...]\";written as \"_\";N;A[N];x;1 <= N, A, x <= 3;x in A",
        "[1,3];3",
        "[1,3];2|[1,3]",
    ],
];

#[test]
fn each_rule_accepts_and_refuses_what_the_manual_says() {
    for [text, valid, invalid] in MEANINGS {
        let format = format(text);
        for input in valid.split('|') {
            assert_eq!(format.validate(lines(input).as_bytes()).err(), None, "{text}: {input}");
        }
        for input in invalid.split('|') {
            assert!(format.validate(lines(input).as_bytes()).is_err(), "{text}: {input}");
        }
    }
}

#[test]
fn each_rule_can_be_met_and_printed() {
    for [text, ..] in MEANINGS {
        let format = format(text);
        assert_eq!(Format::parse(&format.to_string()).unwrap().to_string(), format.to_string());
        for index in 0..40 {
            case(&format, [Size::Small, Size::Max][index as usize % 2], index);
        }
    }
}

#[test]
fn a_statements_signs_and_an_editors_habits_change_nothing() {
    let clean = format("N;repeat N:;    A;1 <= N <= 2*10^5;-10^18 <= A[i] <= 10^9;A[i] != i");
    for text in [
        "N\r\nrepeat N:\r\n\tA\r\n1 ≤ N ≤ 2×10^5\r\n−10^{18} ≤ A_i ≤ 10⁹\r\nA_i ≠ i",
        "\u{FEFF}# A comment.\n\nN # Another.\n1 <= N <= 2e5\nrepeat N :\n A\n-10^18<=A[i]<=1000000000\nA[i]!=i\n",
        "N\nrepeat N:\n  A\n1 \\leq N \\leq 2 \\times 10^5\n-10^{18} \\le A_i \\le 10^9\nA_{i} \\neq i",
    ] {
        let text = twinfall_core::text::decode(text.as_bytes()).unwrap();
        let format = Format::parse(&text).unwrap();
        for (index, size) in (0..30).map(|it| (it, Size::Medium)).chain([(0, Size::Large)]) {
            assert_eq!(case(&format, size, index), case(&clean, size, index), "{text}");
        }
    }
}

#[test]
fn an_input_is_cleaned_of_odd_line_ends_and_spaces() {
    let format = format("N;A[N];S;0 <= N, A <= 9;S is /[a-z]+/");
    assert_eq!(format.clean(b"\xEF\xBB\xBF2\r\n\r\n 1\t 2 \r\nab").unwrap(), b"2\n1 2\nab\n");
    assert_eq!(format.clean(b"0\nab\n\n").unwrap(), b"0\n\nab\n");
}
