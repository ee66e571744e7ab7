//! Two samples and a validator give a format that keeps the rules and reaches the limits.
//!
//! A written format stands in for the validator. Learning gets its answers and its numbers, as from a source.

use std::cell::{Cell, RefCell};
use twinfall_core::choice::{Choices, Size};
use twinfall_format::{CaseSpec, Format, KnownInputs, guessed_rules, learn_from_validator};

/// In these tests, `;` stands for a line break and `|` stands between inputs.
pub fn lines(text: &str) -> String {
    text.replace(';', "\n") + "\n"
}

pub fn inputs(texts: &str) -> Vec<Vec<u8>> {
    texts.split('|').map(|it| lines(it).into()).collect()
}

pub fn cases(format: &Format, seed: u64) -> Vec<Vec<u8>> {
    let case = |index| {
        let size = [Size::Small, Size::Small, Size::Medium, Size::Max][index as usize % 4];
        let spec = CaseSpec { size, index, constants: &[] };
        format.generate(&mut Choices::seeded(seed, index), spec).unwrap().text
    };
    (0..60).map(case).collect()
}

fn learned(truth: &str, samples: &str, mut questions_left: usize) -> Option<String> {
    let (format, examples) = (Format::parse(&lines(truth)).unwrap(), inputs(samples));
    let validator = &mut |input: &[u8]| {
        questions_left = questions_left.checked_sub(1)?;
        Some(format.validate(input).is_ok())
    };
    learn_from_validator(
        KnownInputs { examples: &examples, ..KnownInputs::default() },
        truth,
        validator,
        &|_| {},
    )
    .map(|it| it.text)
}

/// Each of the two formats must accept all cases of the other.
#[track_caller]
fn assert_is_learned(truth: &str, samples: &str) -> String {
    let text = learned(truth, samples, 5000).expect("no format within 5,000 questions");
    let formats = [&lines(truth), &text].map(|it| Format::parse(it).unwrap());
    for (maker, judge) in [(0, 1), (1, 0)] {
        for case in cases(&formats[maker], 1) {
            let shown = String::from_utf8_lossy(&case);
            assert_eq!(formats[judge].validate(&case).err(), None, "{text}{shown:.200}");
        }
    }
    text
}

#[test]
fn limits_far_beyond_the_samples() {
    let truth = "N K;A[N];1 <= K <= N <= 3000;-1000000000 <= A <= 1000000000";
    let text = assert_is_learned(truth, "5 2;3 1 4 1 5|3 3;2 7 1");
    assert!(text.contains("1 <= N <= 3000\n") && text.contains("-10^9 <= A <= 10^9\n"), "{text}");
}

#[test]
fn a_habit_of_the_samples_is_no_rule_and_a_promise_is() {
    let samples = "4;1 3 6 9|5;2 4 5 7 8";
    let text = assert_is_learned("N;A[N];2 <= N <= 50;1 <= A <= 777", samples);
    assert!(!text.contains(" is "), "{text}");
    assert_is_learned("N;A[N];2 <= N <= 50;1 <= A <= 777;A is sorted", samples);
    assert_is_learned("N;A[N];2 <= N <= 50;1 <= A <= 777;A is distinct", samples);
}

#[test]
fn a_tree() {
    let truth = "N;repeat N-1:;  u v;2 <= N <= 500;1 <= u, v <= N;(u, v) is tree";
    assert_is_learned(truth, "4;1 2;2 3;2 4|3;1 3;1 2");
}

#[test]
fn a_grid_with_a_letter_that_no_sample_has() {
    let truth = "H W;repeat H:;  row;1 <= H <= 20;2 <= W <= 30;row is /[.#*]{W}/";
    assert_is_learned(truth, "2 3;.#.;##.|3 2;..;.#;#.");
}

#[test]
fn tests_with_a_limit_on_their_sum() {
    let truth = "T;repeat T:;  N;  A[N];1 <= T <= 100;1 <= N <= 900;0 <= A <= 9;sum(N) <= 2000";
    assert_is_learned(truth, "2;3;1 2 3;1;5|1;2;4 4");
}

#[test]
fn queries_of_two_forms() {
    let truth = "N Q;repeat Q:;  one of:;    1 x;    2 l r;1 <= N, Q <= 200;1 <= x <= 5000;1 <= l <= r <= N";
    assert_is_learned(truth, "5 4;1 70;2 1 3;2 2 5;1 9|3 3;2 1 1;1 15;2 2 3");
}

#[test]
fn an_input_in_brackets() {
    let truth = "written as \"nums = [_,...], k = _\";N;A[N];K;1 <= K <= N <= 300;-99 <= A <= 99";
    assert_is_learned(truth, "nums = [1,5,2], k = 2|nums = [4,4], k = 1");
}

#[test]
fn a_line_that_looks_like_the_rows_of_the_block_beside_it() {
    let rules = "3 <= N <= 40;1 <= M <= 50;1 <= u, v, s, t <= N;(u, v) is simple";
    assert_is_learned(
        &format!("N M;repeat M:;  u v;s t;{rules}"),
        "5 3;1 2;2 3;2 4;1 4|4 2;1 3;1 2;2 3",
    );
    assert_is_learned(
        &format!("N M;s t;repeat M:;  u v;{rules}"),
        "5 3;1 4;1 2;2 3;2 4|4 2;2 3;1 3;1 2",
    );
}

#[test]
fn many_words_are_a_list_only_if_the_validator_names_them() {
    let kinds = "INFP|ENFP|ISFP|ESFP|INTP|ENTP|ISTP|ESTP|INFJ|ENFJ|ISFJ|ESFJ|INTJ|ENTJ|ISTJ|ESTJ";
    let truth = format!("N;repeat N:;  S;1 <= N <= 30;S is /{kinds}/ # \"{kinds}\"");
    assert_is_learned(&truth, "2;INFP;ESTJ|3;ENTP;ISFJ;ENTP");
    let truth = "N;repeat N:;  S;1 <= N <= 300;S is /[A-Z]{2,5}/;S is distinct;len(S[1]) == 3";
    let text = learned(truth, "2;ABC;DREAM|3;KTY;AB;XHC", 5000).unwrap();
    assert!(text.contains("S is /[A-Z]+/"), "{text}");
}

#[test]
fn a_count_of_pairs() {
    assert_is_learned(
        "N;A[N*(N-1)/2];2 <= N <= 30;0 <= A <= 70",
        "4;1 2 3 4 5 6|5;9 8 7 6 5 4 3 2 1 0",
    );
}

#[test]
fn a_value_that_only_its_place_bounds_goes_as_far_as_the_list() {
    let truth = "N;A[N];1 <= N <= 900;1 <= A <= N;A[i] <= i";
    let format = Format::parse(&learned(truth, "4;1 1 2 3|3;1 2 1", 5000).unwrap()).unwrap();
    let half = Vec::from_iter((1..=900).map(|it: u32| it.div_ceil(2).to_string())).join(" ");
    assert_eq!(format.validate(lines(&format!("900;{half}")).as_bytes()).err(), None);
}

#[test]
fn an_odd_size_reaches_the_last_value_below_its_limit() {
    let truth = "N;A[N];3 <= N <= 30000;N is odd;1 <= A <= 1000000000";
    assert!(learned(truth, "5;1 2 3 5 9|3;1 1 1", 5000).unwrap().contains("N <= 29999\n"));
}

#[test]
fn a_blank_line_before_each_test() {
    let validator =
        &mut |input: &[u8]| {
            let parts = Vec::from_iter(str::from_utf8(input).ok()?.trim_end().split("\n\n"));
            let numbers = Option::<Vec<usize>>::from_iter(parts.iter().map(|it| it.parse().ok()));
            Some(numbers.is_some_and(|it| {
                it[0] == it.len() - 1 && it.iter().all(|it| (1..=50).contains(it))
            }))
        };
    let known = KnownInputs { examples: &inputs("1;;5|2;;2;;40"), ..KnownInputs::default() };
    let text = learn_from_validator(known, "", validator, &|_| {}).unwrap().text;
    assert!(
        text.ends_with("\nN\nrepeat N:\n    \"\"\n    A\n\n1 <= N <= 50\n1 <= A <= 50\n"),
        "{text}"
    );
}

#[test]
fn a_validator_that_stops_answering_leaves_no_format() {
    let truth = "N;A[N];1 <= N, A <= 50";
    assert_eq!(learned(truth, "2;1 5", 20), None);
    assert_eq!(learned(truth, "2;1 5", 5000).unwrap(), learned(truth, "2;1 5", 6000).unwrap());
}

#[test]
fn a_validator_that_ignores_what_is_left_over_does_not_spoil_the_layout() {
    let validator = &mut |input: &[u8]| {
        let mut words = str::from_utf8(input).ok()?.split_whitespace();
        let mut read = || words.next()?.parse::<u32>().ok().filter(|it| (1..=50).contains(it));
        Some(read().is_some_and(|count| (0..count).all(|_| read().is_some())))
    };
    let known = KnownInputs { examples: &inputs("3;4 1 6|2;9 9"), ..KnownInputs::default() };
    let text = learn_from_validator(known, "", validator, &|_| {}).unwrap().text;
    assert!(text.ends_with("\nN\nA[N]\n\n1 <= N <= 50\n1 <= A <= 50\n"), "{text}");
}

/// Learns from a validator that is a function, and whose source is given apart.
fn learned_from(source: &str, samples: &str, is_valid: impl Fn(&str) -> bool) -> String {
    let known = KnownInputs { examples: &inputs(samples), ..KnownInputs::default() };
    let validator = &mut |input: &[u8]| Some(is_valid(str::from_utf8(input).ok()?));
    learn_from_validator(known, source, validator, &|_| {}).unwrap().text
}

fn validator_of(truth: &str) -> impl Fn(&str) -> bool + use<> {
    let format = Format::parse(&lines(truth)).unwrap();
    move |input| format.validate(input.as_bytes()).is_ok()
}

#[test]
fn a_limit_that_the_source_does_not_show_is_searched_for() {
    let text = learned_from("", "2;1 5|1;3", validator_of("N;A[N];1 <= N <= 500000;1 <= A <= 9"));
    assert!(text.contains("\n1 <= N <= 5*10^5\n"), "{text}");
}

#[test]
fn a_size_with_no_limit_stays_a_modest_guess() {
    let text = learned_from("", "aab|ba", validator_of("S;S is /[ab]+/"));
    assert_eq!(guessed_rules(&text), ["1 <= len(S) <= 10^5"], "{text}");
}

#[test]
fn a_size_goes_on_past_a_gap_or_is_called_a_guess() {
    let sizes = |rule: &str| {
        let truth = format!("N;A[N];1 <= N <= 300;1 <= A <= 9;{rule}");
        learned_from("300", "2;1 5|3;3 1 2", validator_of(&truth))
    };
    assert!(sizes("N != 4").contains("\n1 <= N <= 300\n"));
    assert_eq!(guessed_rules(&sizes("N <= 5 or N == 77")), ["1 <= N <= 5"]);
}

#[test]
fn words_whose_letters_are_tied_together() {
    let word = "S;S is /[a-z]+/;2 <= len(S) <= 100";
    let doubled = format!("{word};len(S) is even;S[i] == S[i + len(S)/2]");
    assert!(guessed_rules(&assert_is_learned(&doubled, "catcat|nono")).is_empty());
    assert_is_learned(&format!("{word};S[i] == S[len(S) + 1 - i]"), "level|noon");
}

#[test]
fn a_list_of_words_that_the_source_lacks_is_called_a_guess() {
    let is_valid = validator_of("S;S is /north|south|east|west/");
    assert_eq!(guessed_rules(&learned_from("", "north|east", &is_valid)), ["S is /east|north/"]);
    let source = "'north' 'south' 'east' 'west'";
    assert!(guessed_rules(&learned_from(source, "north|east", &is_valid)).is_empty());
}

#[test]
fn numbers_stay_numbers_if_the_validator_allows_leading_zeros() {
    let strict = validator_of("N M;repeat M:;  u v;2 <= N <= 50;1 <= M <= 50;0 <= u, v < N;u != v");
    let text = learned_from("50", "4 3;0 1;1 2;3 0|2 1;1 0", |input| {
        let plain = |it: &str| it.parse::<u32>().map_or(it.into(), |it| it.to_string());
        let line = |it: &str| Vec::from_iter(it.split(' ').map(plain)).join(" ") + "\n";
        strict(&String::from_iter(input.lines().map(line)))
    });
    assert!(text.contains("\n1 <= M <= 50\n0 <= u < N\n0 <= v < N\n"), "{text}");
}

#[test]
fn any_number_of_words_before_or_after_a_separator() {
    let rules = "1 <= N <= 40;S, P is /[a-z]{1,5}/;0 <= words(S) <= 5";
    let samples = "3;: egg;: milk;egg milk : cake|1;x : y";
    assert_is_learned(&format!("N;repeat N:;  S[] \":\" P;{rules}"), samples);
    let truth = "N;repeat N:;  x \"->\" A[];1 <= N <= 40;1 <= x, A <= 90;1 <= len(A) <= 20";
    assert_is_learned(truth, "2;1 -> 4 5 6;2 -> 7|1;3 -> 8 9");
}

#[test]
fn only_what_was_added_may_be_removed() {
    let rules = "1 <= Q <= 200;1 <= x, y <= 900;y is taken from x";
    for [add, remove] in [["1", "2"], ["\"add\"", "\"del\""], ["\"+\"", "\"-\""]] {
        let truth = format!("Q;repeat Q:;  one of:;    {add} x;    {remove} y;{rules}");
        let samples =
            format!("4;{add} 5;{add} 7;{remove} 5;{add} 3|3;{add} 20;{remove} 20;{add} 1");
        assert_is_learned(&truth, &samples.replace('"', ""));
    }
}

#[test]
fn both_ends_of_a_query_reach_the_size() {
    let layout = "N Q;A[N];repeat Q:;  one of:;    1 l r x;    2 l r";
    let truth = format!("{layout};1 <= N, Q <= 3000;1 <= l <= r <= N;0 <= A, x <= 99");
    let text = assert_is_learned(&truth, "3 3;2 5 2;2 2 3;1 1 2 7;2 1 1|2 2;4 4;1 2 2 9;2 1 2");
    assert!(guessed_rules(&text).is_empty(), "{text}");
}

#[test]
fn drafts_come_before_the_large_probes_and_those_are_few() {
    let truth = "T;repeat T:;  N;  A[N];1 <= T <= 10**4;1 <= N <= 2 * 10**5;1 <= A <= 9;sum(N) <= 2 * 10**5";
    let is_valid = validator_of(&truth.replace("**", "^"));
    let (large, drafts) = (Cell::new(0), RefCell::new(Vec::new()));
    let validator = &mut |input: &[u8]| {
        large.set(large.get() + usize::from(input.len() > 100_000));
        Some(is_valid(str::from_utf8(input).ok()?))
    };
    let known =
        KnownInputs { examples: &inputs("2;3;1 2 3;1;5|1;2;4 4"), ..KnownInputs::default() };
    let on_draft = &|text: &str| drafts.borrow_mut().push((large.get(), text.to_string()));
    let text = learn_from_validator(known, truth, validator, on_draft).unwrap().text;
    assert!(text.contains("sum(N) <= 2*10^5\n") && large.get() <= 5, "{large:?}\n{text}");
    let (large_before, first) = &drafts.borrow()[0];
    assert!(*large_before == 0 && first.contains("\n1 <= A <= 9\n"), "{first}");
    assert_eq!(guessed_rules(first), ["1 <= T <= 12", "1 <= N <= 12"]);
}
