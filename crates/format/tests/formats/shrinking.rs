//! Shrinking ends at the smallest input, by valid steps.

use crate::{case, format, lines, numbers, shrunk};
use twinfall_core::choice::Size;
use twinfall_core::shrink::{Budget, Driver};
use twinfall_format::{ShrinkPlan, Starts, Validity, shrink};

/// Where the first few failing cases of a size end.
fn ends(text: &str, size: Size, fails: impl Fn(&[i64]) -> bool) -> Vec<String> {
    let (format, fails) = (format(text), |input: &str| fails(&numbers(input)));
    let starts = (0..3000).map(|index| case(&format, size, index)).filter(|it| fails(it)).take(3);
    let ends: Vec<_> = starts.map(|start| shrunk(&format, &start, fails)).collect();
    assert!(!ends.is_empty());
    ends
}

#[track_caller]
fn assert_ends_at(text: &str, size: Size, fails: impl Fn(&[i64]) -> bool, end: &str) {
    for own in ends(text, size, fails) {
        assert_eq!(own, lines(end));
    }
}

#[test]
fn an_overflow_ends_at_its_exact_threshold() {
    let sum_overflows = |it: &[i64]| it[1..].iter().sum::<i64>() > i32::MAX.into();
    assert_ends_at(
        "N;A[N];1 <= N <= 999;1 <= A <= 10^9",
        Size::Medium,
        sum_overflows,
        "3;147483650 999999999 999999999",
    );
    let overflows = |a: i64, b: i64| a * b > i32::MAX.into();
    for end in ends("a b;1 <= a, b <= 10^9", Size::Small, |it| overflows(it[0], it[1])) {
        let (a, b) = (numbers(&end)[0], numbers(&end)[1]);
        assert!(end.len() == 12 && !overflows(a - 1, b) && !overflows(a, b - 1), "{end}");
    }
    assert_ends_at(
        "l r;1 <= l <= r <= 10^18",
        Size::Small,
        |it| it[0] > 5000 && it[1] - it[0] == 1,
        "5001 5002",
    );
}

#[test]
fn tests_and_rows_go_with_their_counts() {
    let text = "T;repeat T:;  N;  repeat N:;    x;1 <= T, N <= 50;-99 <= x <= 99";
    assert_ends_at(
        text,
        Size::Medium,
        |it| it.iter().filter(|&&x| x < -50).count() > 1,
        "1;2;-51;-51",
    );
    assert_ends_at(
        "K;A[2^K];0 <= K <= 9;0 <= A <= 99",
        Size::Max,
        |it| it[0] > 1 && it[3] > 0,
        "2;0 0 1 0",
    );
}

#[test]
fn vertices_go_with_their_edges_and_ids() {
    let has_fork = |it: &[i64]| {
        (1..=it[0]).any(|vertex| it[1..].iter().filter(|&&end| end == vertex).count() > 2)
    };
    let tree = "N;repeat N-1:;  u v;1 <= u, v <= N <= 3000;(u, v) is tree";
    assert!(ends(tree, Size::Large, has_fork).iter().all(|end| end.starts_with("4\n")));
    let has_long_cycle = |it: &[i64]| (1..=it[0]).any(|at| it[it[at as usize] as usize] != at);
    let permutations = ends("N;P[N];1 <= N <= 999;P is permutation", Size::Medium, has_long_cycle);
    assert!(permutations.iter().all(|end| end.starts_with("3\n")), "{permutations:?}");
}

/// The result of shrinking from the input and the failing samples, and how many long inputs ran.
fn end_and_long_runs(
    validity: Validity<'_>,
    input: &str,
    samples: &[&str],
    fails: impl Fn(&[i64]) -> bool,
) -> (String, usize) {
    let mut long_runs = 0;
    let mut driver = Driver::new(input.into(), Budget::USUAL, |input: &[u8]| {
        long_runs += usize::from(input.len() > 250);
        fails(&numbers(str::from_utf8(input).unwrap()))
    });
    let starts =
        Starts::find(&mut driver, &Vec::from_iter(samples.iter().map(|it| lines(it).into())));
    let starts = if samples.is_empty() { Starts::NONE } else { starts };
    shrink(&mut driver, validity, &starts, |_, search| search());
    (String::from_utf8(driver.best().into()).unwrap(), long_runs)
}

#[test]
fn a_large_input_gives_way_to_a_small_case_unless_runs_are_slow() {
    let format = &format("N;A[N];1 <= N <= 5000;1 <= A <= 10^9");
    let (large, known) =
        (case(format, Size::Max, 0), |is_slow| Validity::Known { format, constants: &[], is_slow });
    assert_eq!(end_and_long_runs(known(false), &large, &[], |it| it[0] > 1), (lines("2;1 1"), 0));
    let (end, long_runs) = end_and_long_runs(known(true), &large, &[], |it| it[0] > 1000);
    assert!((1001..=1250).contains(&numbers(&end)[0]) && long_runs < 30, "{long_runs} runs");
}

#[test]
fn a_guess_is_not_used_once_a_preferred_format_gives_a_readable_input() {
    let (narrow, unfit) = (format("x;5 <= x <= 99"), format("x;7 <= x <= 9"));
    let end = |preferred, has_validator| {
        let plan = &ShrinkPlan::parse(&[lines("x;1 <= x <= 99")], has_validator).unwrap();
        end_and_long_runs(Validity::Guessed { plan, preferred }, "50\n", &[], |it| it > &[0]).0
    };
    let preferred = [&unfit, &narrow];
    assert_eq!(
        [end(&preferred, false), end(&preferred, true), end(&[], false)],
        ["5\n", "1\n", "1\n"]
    );
}

#[test]
fn a_generated_input_wins_over_an_edited_one_of_its_length() {
    let plan = &ShrinkPlan::parse(&[lines("A[4];1 <= A <= 999")], false).unwrap();
    let end = |sample| {
        let validity = Validity::Guessed { plan, preferred: &[] };
        end_and_long_runs(validity, "100 200 300 400\n", &[sample], |_| true).0
    };
    assert_eq!([end("5 6 7 8"), end("5 6 7 80")], ["5 6 7 8\n", "1 1 1 1\n"]);
}

#[test]
fn a_size_that_the_failure_needs_is_found_exactly() {
    let format = format("N;A[N];1 <= N <= 5000;1 <= A <= 10^9");
    let end = shrunk(&format, &case(&format, Size::Max, 0), |it| numbers(it)[0] > 1024);
    assert_eq!(end, format!("1025\n{}\n", ["1"; 1025].join(" ")));
}
