//! Two samples and a validator give a format that keeps the rules and reaches the limits.
//!
//! A written format stands in for the validator. Learning gets its answers and its numbers, as from a source.

use twinfall_core::choice::{Choices, Size};
use twinfall_format::{CaseSpec, Format, KnownInputs, learn_from_validator};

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
    let text = learn_from_validator(known, "", validator).unwrap().text;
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
    let text = learn_from_validator(known, "", validator).unwrap().text;
    assert!(text.ends_with("\nN\nA[N]\n\n1 <= N <= 50\n1 <= A <= 50\n"), "{text}");
}
