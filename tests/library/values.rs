//! What the draws reach, and what they shrink to.

use std::collections::BTreeSet;
use std::fmt::Debug;
use tempfile::tempdir;
use twinfall::{Cases, Choices};

/// From each of a few seeds, a case for which `is_bad` holds must be found, and shrink to this.
#[track_caller]
fn shrinks_to<T: Debug + 'static>(
    draw: fn(&mut Choices<'_>) -> T,
    is_bad: fn(&T) -> bool,
    minimum: &str,
) {
    for seed in 0..4 {
        let test = Cases::new("draw", draw).check(move |it| !is_bad(it)).folder(tempdir().unwrap());
        let failure = test.seed(seed).jobs(1).cases(20_000).try_run().unwrap_err();
        assert_eq!(failure.case(), Some(minimum), "{failure}");
    }
}

/// A name, and what some case must have.
type Goal<T> = (&'static str, fn(&T) -> bool);

#[track_caller]
fn reaches<T: Debug + 'static>(cases: Cases<T>, count: u64, goals: &[Goal<T>]) {
    let labelled = goals.iter().fold(cases, |cases, goal| cases.label(goal.0, goal.1));
    let test = goals.iter().fold(labelled.check(|_| true), |test, goal| test.require(goal.0, 0.0));
    test.folder(tempdir().unwrap()).seed(1).cases(count).run();
}

#[test]
fn floats_shrink_to_few_digits() {
    shrinks_to(|it| it.float::<f64>(..), |&it| it > 1000.5, "1001.0");
    shrinks_to(|it| it.float::<f64>(..), |it| it.is_nan(), "NaN");
    shrinks_to(|it| it.float(-2f32..2.0), |&it| it > -1.3 && it < -1.2, "-1.21");
    shrinks_to(|it| it.float(0.25..1e300), |_| true, "1.0");
    shrinks_to(|it| it.float(0.0..1.0), |&it| it > 0.55, "0.6");
    shrinks_to(|it| it.float(-100.0..-1.0), |_| true, "-2.0");
}

#[test]
fn wide_numbers_shrink_as_one_number() {
    shrinks_to(|it| it.int::<u128>(..), |&it| it >= 10u128.pow(30), &10u128.pow(30).to_string());
    shrinks_to(
        |it| it.int::<i128>(..),
        |&it| it <= -(10i128.pow(25)),
        &(-(10i128.pow(25))).to_string(),
    );
    shrinks_to(|it| it.int::<u128>(10..), |&it| it == u128::from(u64::MAX), &u64::MAX.to_string());
    shrinks_to(|it| it.limbs(3..=3), |it| it.iter().rev().ge(&[5, 6, 7]), "[7, 6, 5]");
}

#[test]
fn text_shrinks_to_plain_letters() {
    shrinks_to(|it| it.string(..), |it| it.chars().count() > 2, "\"aaa\"");
    shrinks_to(|it| it.string(..), |it| it.contains("\r\n"), r#""\r\n""#);
    shrinks_to(|it| it.char(..), |it| it.len_utf8() == 3, "'ࠀ'");
    shrinks_to(|it| it.bytes(..), |it| it.len() > 1 && it[1] > 9, "[0, 10]");
    #[cfg(feature = "patterns")]
    shrinks_to(|it| it.matching(r"^(x|[a-f]+)-\d{2,}$"), |it| it.contains('c'), "\"c-00\"");
}

#[test]
fn collections_shrink() {
    shrinks_to(|it| it.option(|it| it.int(0..99)), |&it| it > Some(6), "Some(7)");
    shrinks_to(|it| it.weighted(&[0, 5, 0, 1, 1]), |&it| it > 1, "3");
    shrinks_to(|it| it.set(.., |it| it.int::<u8>(..)), |it| it.len() > 2, "{0, 1, 2}");
    shrinks_to(
        |it| it.map(1.., |it| (it.int::<u8>(..), it.char(..))),
        |it| it.contains_key(&3),
        "{3: 'a'}",
    );
    shrinks_to(
        |it| it.subsequence(&[0, 1, 2, 3, 4, 5, 6, 7], ..),
        |it| it.contains(&2) && it.contains(&6),
        "[2, 6]",
    );
    shrinks_to(|it| it.permutation(0..5), |it| it[3] > it[4], "[0, 1, 2, 4, 3]");
    shrinks_to(
        |it| it.subsequence(&[2, 3, 5, 7], 1..),
        |it| it.len() > 1 && it.contains(&7),
        "[2, 7]",
    );
}

#[test]
fn a_full_list_shrinks_without_harm_to_the_next() {
    let draw = |it: &mut Choices<'_>| [(); 2].map(|()| it.vec(0..=3, |it| it.int::<u8>(..)));
    shrinks_to(draw, |[a, b]| a.last() > Some(&9) && b.first() > Some(&99), "[[10], [100]]");
}

#[test]
fn loops_and_recursions_within_a_list_end() {
    fn depth(it: &mut Choices<'_>) -> usize {
        if it.int(0..3) < 2 { 0 } else { 1 + depth(it) }
    }
    let pair = |it: &mut Choices<'_>| {
        let first = it.int(0..10u8);
        (std::iter::repeat_with(|| it.int(0..10u8)).find(|&other| other != first), depth(it))
    };
    let test = Cases::new("ends", move |it| it.vec(0..20, pair))
        .check(|it| it.iter().all(|it| it.1 < 100));
    test.folder(tempdir().unwrap()).seed(1).cases(3000).run();
}

#[test]
fn every_supply_keeps_to_the_ranges() {
    let test = Cases::new("ranges", |it| {
        let (single, double) = (it.float(0f32..1e-3), it.float(..=-7.5));
        assert!(
            (0.0..1e-3).contains(&single) && single.is_sign_positive() && double <= -7.5,
            "{single} {double}"
        );
        assert!(
            (-5..1 << 100).contains(&it.int(-5i128..1 << 100))
                && it.int(u128::MAX - 1..) >= u128::MAX - 1
        );
        assert!(('\u{D7FE}'..'\u{E001}').contains(&it.char('\u{D7FE}'..'\u{E001}')));
        assert!((2..5).contains(&it.string(2..5).chars().count()));
        assert_eq!(it.set(3..=3, |it| it.int(0..3)).len(), 3);
        assert_eq!(BTreeSet::from_iter(it.permutation(0..9)).len(), 9);
        assert!(it.subsequence(&[1, 2, 3], 2..).is_sorted_by(|a, b| a < b));
    });
    let test = test.check(|()| true).folder(tempdir().unwrap()).seed(1).cases(3000);
    test.run();
    for seed in 0..40u8 {
        test.fuzz(&Vec::from_iter((0..4 * seed).map(|it| it.wrapping_mul(seed) ^ seed)));
    }
}

#[test]
fn integers_reach_the_edges_of_narrower_types() {
    let goals: [Goal<i64>; 5] = [
        ("u8", |&it| it == 256),
        ("i16", |&it| it == -32769),
        ("i32", |&it| it == 1 << 31),
        ("u32", |&it| it == i64::from(u32::MAX)),
        ("run", |&it| {
            it.count_ones() > 20
                && it.count_ones() + it.leading_zeros() + it.trailing_zeros() == 64
                && it > 0
                && it % 2 == 0
        }),
    ];
    reaches(Cases::new("edges", |it| it.int(..)), 20_000, &goals);
    reaches(Cases::arbitrary("edges"), 100_000, &goals);
}

#[test]
fn lists_reach_lengths_around_powers_of_two() {
    let goals: [Goal<Vec<u32>>; 5] = [
        ("63", |it| it.len() == 63),
        ("256", |it| it.len() == 256),
        ("129", |it| it.len() == 129),
        ("long", |it| it.len() > 1024),
        ("full", |it| it.len() > 30 && it.iter().all(|&it| it == u32::MAX)),
    ];
    reaches(Cases::new("lengths", |it| it.vec(.., |it| it.int(..))), 20_000, &goals);
    reaches(Cases::arbitrary("lengths"), 200_000, &goals);
}

#[test]
fn strings_reach_letters_of_every_width() {
    let goals: [Goal<String>; 2] = [
        ("all widths", |it| BTreeSet::from_iter(it.chars().map(char::len_utf8)).len() == 4),
        ("changes length", |it| it.to_uppercase().chars().count() > it.chars().count()),
    ];
    reaches(Cases::new("letters", |it| it.string(..)), 1000, &goals);
    reaches(Cases::arbitrary("letters"), 2000, &goals);
}
