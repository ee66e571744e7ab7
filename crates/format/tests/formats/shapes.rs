//! Random cases have the shapes that break programs.

use crate::{case, format, lines, numbers, shrunk};
use twinfall_core::choice::{Choices, Size};
use twinfall_format::{CaseSpec, Enumeration, Step};

type Shape<'a, T> = (&'a str, &'a dyn Fn(&T) -> bool);

#[track_caller]
fn assert_all_come_up<T: ?Sized>(
    text: &str,
    read: impl Fn(String) -> Box<T>,
    shapes: &[Shape<'_, T>],
) {
    let format = format(text);
    let cases: Vec<_> = (0..1500).map(|index| read(case(&format, Size::Medium, index))).collect();
    let missing = shapes.iter().filter(|(_, has)| !cases.iter().any(|it| has(it))).map(|it| it.0);
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
}

fn all_numbers(text: String) -> Box<[i64]> {
    numbers(&text).into()
}

#[test]
fn numbers_meet_their_bounds_powers_primes_and_each_other() {
    let is_prime = |it: i64| it > 1000 && (2..=it.isqrt()).all(|divisor| it % divisor > 0);
    assert_all_come_up(
        "a b;-10^9 <= a, b <= 10^9",
        all_numbers,
        &[
            ("bounds", &|it| it == [-1_000_000_000, 1_000_000_000]),
            ("beside a bound", &|it| it[0] == 999_999_999),
            ("zero", &|it| it[0] == 0),
            ("beside a power of two", &|it| it[0] > 1000 && (it[0] + 1).count_ones() == 1),
            ("a power of ten", &|it| (3..9).any(|power| it.contains(&10i64.pow(power)))),
            ("a square", &|it| it[0] > 1 << 21 && it[0].isqrt().pow(2) == it[0]),
            ("a prime", &|it| is_prime(it[0])),
            ("equal", &|it| it[0] == it[1] && (1000..999_999_000).contains(&it[0])),
        ],
    );
}

#[test]
fn the_constants_of_a_source_come_up() {
    let format = format("x;1 <= x <= 10^18");
    let case = |index| {
        let spec = CaseSpec { size: Size::Small, index, constants: &[998_244_353] };
        format.generate(&mut Choices::seeded(1, index), spec).unwrap().text
    };
    for wanted in [b"998244353\n", b"998244354\n"] {
        assert!((0..300).any(|index| case(index) == wanted));
    }
}

#[test]
fn lists_and_queries_have_shapes() {
    let rises = |it: &[i64]| it.windows(2).filter(|pair| pair[0] < pair[1]).count();
    assert_all_come_up(
        "A[20];1 <= A <= 10^9",
        all_numbers,
        &[
            ("all at a bound", &|it| it == [1_000_000_000; 20]),
            ("sorted", &|it| rises(it) == 19),
            ("reversed", &|it| it.is_sorted_by(|a, b| a > b)),
            ("nearly sorted", &|it| (17..19).contains(&rises(it)) && !it.is_sorted()),
            ("alternating", &|it| it[0] != it[1] && it[2..] == it[..18]),
        ],
    );
    let queries = "repeat 12:;  one of:;    1 l r;    2 l r;1 <= l <= r <= 1000";
    assert_all_come_up(
        queries,
        all_numbers,
        &[
            ("points", &|it| it.chunks(3).all(|query| query[1] == query[2]) && it[1] != it[4]),
            ("whole ranges", &|it| it.chunks(3).all(|query| query[1..] == [1, 1000])),
            ("repeats", &|it| it[..3] == it[3..6] && (2..999).contains(&it[1])),
            ("one kind", &|it| it.chunks(3).all(|query| query[0] == 2)),
        ],
    );
}

#[test]
fn the_worst_cases_of_recipes_come_up_at_random() {
    let is_alternating =
        |it: &[i64]| it.chunks(2).zip(0..).all(|(query, at)| query[0] == 1 + at % 2);
    assert_all_come_up(
        "repeat 30:;  one of:;    1 x;    2 x;x == 0",
        all_numbers,
        &[("two kinds of query in turns", &is_alternating)],
    );
    // A path of ten edges that weigh 1, and a shortcut of twice the length to each vertex.
    let has_shortcuts = |it: &[i64]| {
        let count = |weight| it.chunks(3).filter(|edge| edge[2] == weight).count();
        count(1) == 10 && (1..=11).all(|length| count(2 * length) == 1)
    };
    assert_all_come_up(
        "repeat 21:;  u v w;1 <= u, v <= 12;1 <= w <= 10^9;(u, v) is simple",
        all_numbers,
        &[("weights against SPFA", &has_shortcuts)],
    );
}

#[test]
fn words_have_shapes() {
    let pattern = |it: &str| {
        String::from_iter(it[..13].chars().map(|own| if it.starts_with(own) { '0' } else { '1' }))
    };
    let is_varied = |it: &str| it[..16].contains(|own| !it[..2].contains(own));
    assert_all_come_up(
        "S P;S is /[a-zA-Z]{16}/;P is /[a-zA-Z]{6}/",
        String::into_boxed_str,
        &[
            ("the last letter", &|it| it.starts_with(&"z".repeat(16))),
            ("periodic", &|it| it[..13] == it[3..16] && is_varied(it)),
            ("a palindrome", &|it| it[..16].chars().rev().eq(it[..16].chars()) && is_varied(it)),
            ("Fibonacci", &|it| pattern(it) == "0100101001001"),
            ("Thue and Morse", &|it| pattern(it) == "0110100110010"),
            ("a part", &|it| it[1..16].contains(&it[17..23]) && is_varied(it)),
            ("another case", &|it| {
                it[..6] != it[17..23] && it[..6].eq_ignore_ascii_case(&it[17..23])
            }),
        ],
    );
}

#[test]
fn trees_and_graphs_have_shapes() {
    let degrees = |ends: &[i64]| {
        Vec::from_iter((1..=12).map(|vertex| ends.iter().filter(|&&it| it == vertex).count()))
    };
    let with_degree =
        |ends: &[i64], degree| degrees(ends).iter().filter(|&&it| it == degree).count();
    assert_all_come_up(
        "repeat 11:;  u v;1 <= u, v <= 12;(u, v) is tree",
        all_numbers,
        &[
            ("a path in order", &|it| it.chunks(2).zip(1..).all(|(edge, at)| edge == [at, at + 1])),
            ("a path at random", &|it| with_degree(it, 2) == 10 && degrees(it)[0] == 2),
            ("a star around the last vertex", &|it| degrees(it)[11] == 11),
            ("a broom", &|it| with_degree(it, 2) == 5 && with_degree(it, 6) == 1),
            ("a binary tree", &|it| with_degree(it, 3) == 4 && with_degree(it, 1) == 6),
        ],
    );
    assert_all_come_up(
        "repeat 12:;  u v;1 <= u, v <= 12;(u, v) is simple",
        all_numbers,
        &[
            ("a cycle", &|it| with_degree(it, 2) == 12),
            ("a clique", &|it| with_degree(it, 0) == 6 && with_degree(it, 5) == 2),
        ],
    );
    assert_all_come_up(
        "N;repeat 6:;  u v;1 <= u, v <= N <= 99",
        all_numbers,
        &[
            ("a loop", &|it| it[0] > 20 && it[1] == it[2] && it[3] != it[4]),
            ("a doubled edge", &|it| it[0] > 20 && it[1..3] == it[3..5] && it[1] != it[2]),
        ],
    );
}

#[test]
fn grids_and_points_have_shapes() {
    assert_all_come_up(
        "H W;repeat H:;  row;1 <= H, W <= 5;row is /[.#]{W}/",
        String::into_boxed_str,
        &[
            ("empty", &|it| it.starts_with("5 5") && !it.contains('#')),
            ("full", &|it| it.starts_with("5 5") && !it.contains('.')),
            ("a corridor", &|it| it == "5 5\n.....\n####.\n.....\n.####\n.....\n"),
            ("one row", &|it| it.starts_with("1 5")),
            ("one column", &|it| it.starts_with("5 1")),
        ],
    );
    let turn = |it: &[i64], at: usize| {
        (it[2] - it[0]) * (it[at + 1] - it[1]) - (it[3] - it[1]) * (it[at] - it[0])
    };
    assert_all_come_up(
        "repeat 5:;  x y;-10^6 <= x, y <= 10^6",
        all_numbers,
        &[
            ("in a slanting line", &|it| {
                it[0] != it[2] && it[1] != it[3] && [4, 6, 8].iter().all(|&at| turn(it, at) == 0)
            }),
            ("coinciding", &|it| it[..2] == it[2..4] && it[..2] != it[4..6]),
            ("at corners", &|it| it.iter().all(|it| it.abs() == 1_000_000) && turn(it, 4) != 0),
        ],
    );
}

#[test]
fn sizes_start_at_the_least_and_reach_each_limit_apart() {
    let format =
        format("T;repeat T:;  N;  A[N];1 <= T <= 500;1 <= N <= 2000;1 <= A <= 9;sum(N) <= 2000");
    assert_eq!(case(&format, Size::Small, 0), "1\n1\n1\n");
    let largest: Vec<_> = (0..40).map(|index| numbers(&case(&format, Size::Max, index))).collect();
    assert!(largest.iter().any(|it| it[..2] == [1, 2000]) && largest.iter().any(|it| it[0] == 500));
    let digits = |index| case(&format, Size::Large, index).len().ilog10();
    assert!((2..=3).all(|wanted| (0..60).any(|index| digits(index) == wanted)));
}

#[test]
fn a_largest_case_reaches_its_bound_under_rules_that_chance_does_not_meet() {
    for text in [
        "N;A[N];1 <= N <= 3000;1 <= A <= 3000;A[i] != A[j] if i != j",
        "N;repeat N:;  S;1 <= N <= 3000;S is /[a-z]+/;S is distinct;sum(len(S)) <= 10^4",
    ] {
        let format = format(text);
        let reaches = |index: &u64| case(&format, Size::Max, *index).starts_with("3000\n");
        assert!((0..12).filter(reaches).count() > 3, "{text}");
    }
    let grid = format("H W;repeat H:;  row;1 <= H, W;H * W <= 3000;row is /[.#]{W}/");
    assert!((0..12).any(|index| case(&grid, Size::Max, index).starts_with("1 3000\n")));
}

#[test]
fn a_start_and_a_goal_fit_within_a_frame_in_few_attempts() {
    let format = format(
        "N M;repeat N:;  row;4 <= N, M <= 40;row is /[#.SE]{M}/;row[i][j] == \"#\" if i == 1 or i == N or j == 1 or j == M;sum(count(row, \"S\")) == 1;sum(count(row, \"E\")) == 1",
    );
    let is_made = |&index: &u64| {
        let spec = CaseSpec { size: Size::Medium, index, constants: &[] };
        format.try_generate(&mut Choices::seeded(1, index), spec).is_some()
    };
    assert!((20..60).filter(is_made).count() >= 36);
}

#[test]
fn a_blank_line_is_made_and_kept_while_shrinking() {
    let format = format("T;repeat T:;  \"\";  N;  A[N];1 <= T, N, A <= 9");
    assert_eq!(case(&format, Size::Small, 0), "1\n\n1\n1\n");
    for input in ["3;;1;4;;2;7 5;;1;3", "2;;2;5 7;;1;3", "2;;1;3;;2;5 7"] {
        assert_eq!(shrunk(&format, &lines(input), |it| it.contains('7')), "1\n\n1\n7\n");
    }
}

#[test]
fn a_rule_that_keeps_a_case_small_is_named() {
    let doubles = format("N;A[2*N];1 <= N <= 300;1 <= A <= 10^9;A[i] % 1009 * A[i] % 1013 == 2");
    let obstacle = (0..9).find_map(|index| {
        let spec = CaseSpec { size: Size::Max, index, constants: &[] };
        doubles.generate(&mut Choices::seeded(1, index), spec).unwrap().obstacle
    });
    assert!(obstacle.unwrap().message.contains("% 1013 == 2"));
}

#[test]
fn the_enumeration_soon_gets_to_inputs_of_a_fixed_shape() {
    for text in [
        "N;repeat N-1:;  u v;N == 7;1 <= u, v <= N;(u, v) is tree",
        "repeat 8:;  row;row is /[.#]{8}/",
        "repeat 9:;  A[9];0 <= A <= 1",
    ] {
        let (format, enumeration) = (format(text), &mut Enumeration::default());
        assert!((0..20).any(|_| matches!(format.enumerate(enumeration), Step::Input(_))), "{text}");
    }
}
