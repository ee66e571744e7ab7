//! Huge inputs of common layouts get short, stay valid, and need few slow runs.

use twinfall_core::choice::Choices;
use twinfall_core::shrink::{Budget, Driver};
use twinfall_format::{Guess, HUGE_BYTES, KnownInputs, Sets, ShrinkPlan, Starts, Validity, shrink};

/// A value that no generator here draws, and that a failure can therefore depend on.
const NEEDLE: usize = 777_777_777;

fn line(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|it| it.to_string())).join(" ") + "\n"
}

fn rows(input: &str) -> Vec<Vec<usize>> {
    let row = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    input.lines().map(row).collect()
}

fn shuffled(count: usize, choices: &mut Choices<'_>) -> Vec<usize> {
    let mut items: Vec<_> = (1..=count).collect();
    (1..count).for_each(|at| items.swap(at, choices.below(at + 1)));
    items
}

/// Shrinks without a validator. `fails` sees every input that runs, and asserts that it is valid.
fn shrunk(input: &str, samples: &[Vec<u8>], fails: impl Fn(&str) -> bool) -> String {
    let failing = input.as_bytes();
    let known = KnownInputs { samples, failing: Some(failing), ..KnownInputs::default() };
    let mut huge_bytes = 0;
    let mut driver = Driver::new(failing.into(), Budget::USUAL, |input: &[u8]| {
        huge_bytes += if input.len() > HUGE_BYTES / 4 { input.len() } else { 0 };
        fails(str::from_utf8(input).unwrap())
    });
    let plan = &ShrinkPlan::new(Guess::learn(known, None).as_ref(), false);
    let validity = Validity::Guessed { plan, preferred: &[] };
    shrink(&mut driver, validity, &Starts::NONE, |_, search| search());
    let best = String::from_utf8(driver.best().into()).unwrap();
    assert!(huge_bytes <= 3 * input.len(), "{huge_bytes} bytes ran in large inputs");
    best
}

#[track_caller]
fn assert_gets_short(input: &str, most_bytes: usize, fails: impl Fn(&str) -> bool) {
    assert!(input.len() > HUGE_BYTES && fails(input));
    let best = shrunk(input, &[], fails);
    assert!(best.len() <= most_bytes, "{} bytes: {:.200}", best.len(), best);
}

#[test]
fn numbers_of_one_width_are_too_many_to_be_codes() {
    let mut choices = Choices::seeded(1, 0);
    let numbers = line((0..250_000).map(|_| choices.between(1_000_000..=1_999_999)));
    assert_gets_short(&format!("250000\n{numbers}"), 18, |input| {
        let rows = rows(input);
        assert_eq!(rows[0], [rows[1].len()]);
        rows[1].iter().sum::<usize>() > 2_500_000
    });
}

#[test]
fn a_tree_stays_a_tree_with_the_lower_ends_first() {
    let mut choices = Choices::seeded(2, 0);
    let names = shuffled(100_000, &mut choices);
    let edges = (1..names.len()).map(|at| {
        let (a, b) = (names[at], names[choices.below(at)]);
        line([a.min(b), a.max(b)])
    });
    assert_gets_short(&format!("100000\n{}", edges.collect::<String>()), 18, |input| {
        let rows = rows(input);
        let mut sets = Sets::new(rows[0][0] + 1);
        assert_eq!(rows[0], [rows.len()]);
        assert!(rows[1..].iter().all(|it| it[0] < it[1] && sets.merge(it[0], it[1])));
        rows.len() >= 5
    });
}

#[test]
fn one_edge_among_many_is_found() {
    let mut choices = Choices::seeded(3, 0);
    let edges = (0..70_000).map(|at| {
        let from = choices.between(1..=49_999);
        let weight = if at == 23_456 { NEEDLE } else { choices.between(1..=1_000_000) };
        line([from, choices.between(from + 1..=50_000), weight])
    });
    assert_gets_short(&format!("50000 70000\n{}", edges.collect::<String>()), 40, |input| {
        let rows = rows(input);
        assert_eq!(rows[0][1] + 1, rows.len());
        assert!(rows[1..].iter().all(|it| 1 <= it[0] && it[0] < it[1] && it[1] <= rows[0][0]));
        rows[1..].iter().any(|it| it[2] == NEEDLE)
    });
}

#[test]
fn a_permutation_takes_its_large_k_down_with_it() {
    let numbers = line(shuffled(170_000, &mut Choices::seeded(4, 0)));
    assert_gets_short(&format!("170000 60000\n{numbers}"), 10, |input| {
        let mut rows = rows(input);
        rows[1].sort_unstable();
        assert!(rows[1].iter().copied().eq(1..=rows[0][0]));
        assert!((1..=rows[0][0]).contains(&rows[0][1]));
        rows[0][0] >= 3
    });
}

#[test]
fn one_test_among_many_is_found() {
    let mut choices = Choices::seeded(5, 0);
    let tests = (0..30_000).map(|at| {
        let length = choices.between(1..=10);
        let value = |_| if at == 12_345 { NEEDLE } else { choices.between(1..=1_000_000) };
        line([length]) + &line((0..length).map(value))
    });
    assert_gets_short(&format!("30000\n{}", tests.collect::<String>()), 14, |input| {
        let rows = rows(input);
        assert_eq!(2 * rows[0][0] + 1, rows.len());
        assert!(rows[1..].chunks(2).all(|test| test[0] == [test[1].len()]));
        rows.iter().flatten().any(|&it| it == NEEDLE)
    });
}

#[test]
fn a_grid_keeps_its_frame() {
    let mut choices = Choices::seeded(6, 0);
    let mut input = format!("1000 1100\n{}\n", "#".repeat(1100));
    for _ in 2..1000 {
        input +=
            &format!("#{}#\n", String::from_iter((2..1100).map(|_| choices.pick(&['.', '#']))));
    }
    input += &format!("{}\n", "#".repeat(1100));
    assert_gets_short(&input, 16, |input| {
        let (size, grid) = input.split_once('\n').unwrap();
        let grid: Vec<_> = grid.lines().collect();
        assert!(grid.iter().all(|row| size == format!("{} {}", grid.len(), row.len())));
        assert!(grid.iter().all(|row| row.starts_with('#') && row.ends_with('#')));
        assert!(!grid[0].contains('.') && !grid[grid.len() - 1].contains('.'));
        input.contains('.')
    });
}

#[test]
fn a_count_of_tens_of_millions_is_still_a_count() {
    let letters = "abc".repeat(6_000_000);
    assert_gets_short(&format!("18000000\n{letters}\n"), 5, |input| {
        let (size, letters) = input.trim_end().split_once('\n').unwrap();
        assert_eq!(size, letters.len().to_string());
        letters.contains("bc")
    });
}

#[test]
fn a_number_of_vertices_that_never_varies_is_no_rule_in_large_samples() {
    let sample = |index| {
        let mut choices = Choices::seeded(7, index);
        let edges = (0..5000).map(|_| line([(); 2].map(|()| choices.between(1..=90_000))));
        format!("90000 5000\n{}", edges.collect::<String>())
    };
    let mut samples: Vec<_> = (0..10).map(|index| sample(index).into_bytes()).collect();
    samples.sort_by_key(Vec::len);
    let best = shrunk(&sample(10), &samples, |input| {
        let rows = rows(input);
        assert!(rows[1..].iter().flatten().all(|id| (1..=rows[0][0]).contains(id)));
        rows.len() > 2
    });
    assert!(best.len() <= 12, "{best}");
}

#[test]
fn a_million_tests_do_not_use_up_the_search_for_a_layout() {
    let mut choices = Choices::seeded(8, 0);
    let test = |_| {
        let length = choices.between(1..=6);
        line([length]) + &line((0..length).map(|_| choices.between(1..=999)))
    };
    let forms: Vec<_> = (0..500).map(test).collect();
    let tests: String = (0..1_200_000).map(|_| &*forms[choices.below(forms.len())]).collect();
    let input = format!("1200000\n{tests}");
    let guess = Guess::learn(
        KnownInputs { failing: Some(input.as_bytes()), ..KnownInputs::default() },
        None,
    );
    assert!(guess.unwrap().text().contains("\nT\nrepeat T:\n    N\n    A[N]\n\n"));
}
