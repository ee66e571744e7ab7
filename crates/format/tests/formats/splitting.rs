//! Splitting an input into its tests, and joining them again.

use super::{format, lines};
use twinfall_format::TestLayout;

/// The input that has these tests of `input`, with `;` for each line break.
#[track_caller]
fn joined(layout: &str, input: &str, indices: &[usize]) -> String {
    let tests = format(layout).tests(input.replace(';', "\n").as_bytes()).unwrap();
    String::from_utf8(tests.joined(indices)).unwrap().replace('\n', ";")
}

const LISTS: &str = "T;repeat T:;  N;  A[N];1 <= T, N, A <= 9";

#[test]
fn tests_are_taken_alone_and_reordered() {
    let input = "3;1;5;2;6 7;1;8";
    assert_eq!(format(LISTS).tests(lines(input).as_bytes()).unwrap().count(), 3);
    assert_eq!(joined(LISTS, input, &[1]), "1;2;6 7;");
    assert_eq!(joined(LISTS, input, &[2, 0]), "2;1;8;1;5;");
    assert!(format(LISTS).tests(b"2\n1\n5\n").is_none());
}

#[test]
fn the_last_line_and_shared_values_are_kept() {
    let until = "repeat until \"0 0\":;  a b;1 <= a, b <= 9";
    assert_eq!(joined(until, "1 2;3 4;0 0;", &[1]), "3 4;0 0;");
    assert_eq!(joined("repeat until end:;  a;1 <= a <= 9", "1;2;3;", &[2, 1]), "3;2;");
    assert_eq!(joined("M T;repeat T:;  a;1 <= M, T, a <= 9", "2 2;5;6;", &[1]), "2 1;6;");
}

#[test]
fn blank_lines_between_tests_stay_between_them() {
    assert_eq!(joined(LISTS, "2;1;5;;1;6;", &[1]), "1;1;6;");
    assert_eq!(joined(LISTS, "2;1;5;;1;6;", &[1, 0]), "2;1;6;;1;5;");
    assert_eq!(joined(LISTS, "2;;1;5;;1;6;", &[1]), "1;;1;6;");
}

#[test]
fn an_empty_list_moves_with_its_test() {
    let layout = "T;repeat T:;  N;  A[N];1 <= T, A <= 9;0 <= N <= 9";
    assert_eq!(joined(layout, "2;1;5;0;", &[1, 0]), "2;0;;1;5;");
}

#[test]
fn only_a_layout_that_is_one_list_of_rows_may_have_tests() {
    let of = |layout: &str| format(&format!("{layout};1 <= N, a <= 9")).test_layout();
    assert_eq!(format(LISTS).test_layout(), Some(TestLayout::Likely));
    assert_eq!(of("N;repeat N:;  a"), Some(TestLayout::Rows));
    assert_eq!(of("N K;repeat N:;  a;1 <= K <= 9"), Some(TestLayout::SharedValues));
    for other in ["N;a[N]", "N;repeat N:;  a[N]", "N;repeat N-1:;  a", "N;a;repeat N:;  a"] {
        assert_eq!(of(other), None, "{other}");
    }
}
