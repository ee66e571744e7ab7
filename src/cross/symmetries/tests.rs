//! Functions stand in for solutions here.

use super::*;
use crate::oracles::judges::Sample;
use itertools::Itertools;
use twinfall_core::choice::{Choices, Size};
use twinfall_format::CaseSpec;

const LIST: &str = "N\nA[N]\n3 <= N <= 30\n1 <= A <= 10^9\n";
const SURE: Grounds = Grounds { are_inputs_valid: true, has_reference: false };
const SAMPLES: [&str; 2] = ["5\n4 9 2 7 5\n", "6\n3 1 8 8 2 6\n"];

/// A solution that gets the list A.
struct Function(fn(&[i64]) -> String);

impl Function {
    fn solve(&self, input: &[u8]) -> Vec<u8> {
        let numbers = str::from_utf8(input).unwrap().split_whitespace().skip(1);
        self.0(&Vec::from_iter(numbers.map(|it| it.parse().unwrap()))).into()
    }
}

impl Solver for Function {
    fn output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(Some(self.solve(input)))
    }

    fn quick_output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.output(input)
    }

    fn is_search_over(&self) -> bool {
        false
    }
}

fn check(solution: &Function, grounds: Grounds) -> Symmetries {
    let sample = |input: &str| {
        let answer = solution.solve(input.as_bytes());
        Sample { name: String::new(), input: input.into(), answer }
    };
    let judges = Judges { samples: SAMPLES.map(sample).into(), ..Judges::default() };
    let formatted = Arc::new(Formatted::learned(LIST, &[]).unwrap());
    Symmetries::new(&formatted, &Arc::new(judges), grounds)
}

/// The first objection of a search. A replay of its case must object too.
fn search_if(grounds: Grounds, solve: fn(&[i64]) -> String) -> Option<Objection> {
    let solution = &mut Function(solve);
    let searching = check(solution, grounds);
    (0..400).find_map(|index| {
        let spec = CaseSpec { size: Size::Small, index, constants: &[] };
        let case = searching.formatted.format.generate(&mut Choices::seeded(1, index), spec);
        let input = &case.unwrap().text;
        let case = Answered { input, output: &solution.solve(input), is_searched: true };
        let objection = searching.try_a_few(&case, solution).unwrap()?;
        let replayed = check(solution, grounds).try_all(&case, false, solution);
        assert!(replayed.unwrap().is_some(), "{objection:?}");
        Some(objection)
    })
}

fn search(solve: fn(&[i64]) -> String) -> Option<Objection> {
    search_if(SURE, solve)
}

#[track_caller]
fn assert_note_has(objection: Option<Objection>, words: &str) {
    let note = &objection.expect("nothing was found").notes[0];
    assert!(note.contains(words), "{note}");
}

#[test]
fn a_loop_that_misses_the_last_element_breaks_the_order_of_a_list() {
    let objection = search(|a| a[..a.len() - 1].iter().min().unwrap().to_string());
    assert_note_has(objection, "reversing A leaves the answer as it is");
}

#[test]
fn a_slip_on_a_few_sums_breaks_the_scaling_of_an_answer() {
    let objection = search(|a| {
        let sum = a.iter().sum::<i64>();
        (sum - i64::from(sum % 50 == 13)).to_string()
    });
    assert_note_has(objection, "multiplies the answer by that number");
}

#[test]
fn an_answer_for_each_element_must_follow_its_element() {
    let wrong = |a: &[i64]| {
        let is_skipped = |at: usize| at == 0 && a[0] > 100 && a[0] % 4 == 0;
        (0..a.len()).map(|at| if is_skipped(at) { 0 } else { a[at] % 1009 }).join("\n")
    };
    assert_note_has(search(wrong), "reordering A only changes the order of the answer");
}

#[test]
fn right_solutions_are_not_suspected_whether_or_not_they_have_symmetries() {
    let solutions: [fn(&[i64]) -> String; 6] = [
        |a| a.iter().sum::<i64>().to_string(),
        |a| a.iter().tuple_windows().filter(|(x, y)| x < y).count().to_string(),
        |a| (a.iter().position_max().unwrap() + 1).to_string(),
        |a| a.iter().map(|it| it % 10).join(" "),
        |a| a.iter().unique().count().to_string(),
        |a| a.iter().tuple_windows().map(|(x, y)| (x - y).abs()).sum::<i64>().to_string(),
    ];
    for solve in solutions {
        assert_eq!(search(solve).map(|it| it.notes), None);
    }
}

#[test]
fn an_answer_that_is_nearly_always_the_same_proves_no_symmetry() {
    let starts_at_bound = |a: &[i64]| (a[0] == 1_000_000_000 && a[1] < a[0]).to_string();
    assert_eq!(search(starts_at_bound).map(|it| it.notes), None);
}

#[test]
fn a_symmetry_that_fails_on_a_sample_does_not_count() {
    let sum = |a: &[i64]| (a.iter().sum::<i64>() + i64::from(a == [4, 9, 2, 7, 5])).to_string();
    let (solution, input) = (&mut Function(sum), b"5\n5 7 2 9 4\n");
    let case = Answered { input, output: &solution.solve(input), is_searched: false };
    assert!(check(solution, SURE).try_all(&case, false, solution).unwrap().is_none());
}

#[test]
fn a_sample_whose_answer_repeats_one_word_proves_no_symmetry() {
    let is_new =
        |a: &[i64]| (0..a.len()).map(|at| a[at] < 10 || !a[..at].contains(&a[at])).join(" ");
    assert_eq!(search(is_new).map(|it| it.notes), None);
}

#[test]
fn a_format_in_doubt_demands_a_better_record() {
    let often_wrong = |a: &[i64]| {
        let sum = a.iter().fold(0, |sum, it| (sum + it * it) % 1_000_003);
        let is_unlucky = sum % 3 == 0 && ![175, 178].contains(&sum);
        (sum + if is_unlucky { a[0] } else { 0 }).to_string()
    };
    assert!(search_if(SURE, often_wrong).is_some());
    assert_eq!(
        search_if(Grounds { are_inputs_valid: false, ..SURE }, often_wrong).map(|it| it.notes),
        None
    );
}

#[test]
fn beside_a_reference_a_break_on_a_small_input_refutes_a_symmetry() {
    let without_last = |a: &[i64]| a[..a.len() - 1].iter().min().unwrap().to_string();
    let grounds = Grounds { has_reference: true, ..SURE };
    assert_eq!(search_if(grounds, without_last).map(|it| it.notes), None);
}

#[test]
fn effects_compare_outputs_as_a_judge_would() {
    let reals = Judges { sample_decimals: Some(6), ..Judges::default() };
    for (effect, judges, old, new, holds) in [
        (Effect::Unchanged, &reals, "0.333333", "0.333334", true),
        (Effect::Unchanged, &Judges::default(), "1000000", "1000001", false),
        (Effect::Reordered, &reals, "10.000000 9.5", "9.5 9.999999", true),
        (Effect::Reordered, &Judges::default(), "1 2 2", "2 1 1", false),
        (Effect::Multiplied, &reals, "0.333333", "333.333333", true),
        (Effect::Multiplied, &Judges::default(), "Yes 2 -1", "Yes 2000 -1", true),
        (Effect::Multiplied, &Judges::default(), "2", "2001", false),
    ] {
        assert_eq!(
            effect.holds(judges, old.as_bytes(), new.as_bytes(), 1000),
            holds,
            "{old} {new}"
        );
    }
}
