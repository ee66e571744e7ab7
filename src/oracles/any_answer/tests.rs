//! Compares outputs in which `/` stands for a line break.

use super::*;

const TESTS: Option<&str> = Some("T\nrepeat T:\n  N\n");
const THREE_TESTS: &str = "3/5/6/7";

struct Problem(AnyAnswer);

fn text(text: &str) -> Vec<u8> {
    text.replace('/', "\n").into()
}

impl Problem {
    /// The sample is the answer to three tests.
    fn new(format: Option<&str>, sample: Option<&str>, source: &str) -> Self {
        let (input, answer) = (text(THREE_TESTS), sample.map(text));
        let samples = Vec::from_iter(answer.as_deref().map(|it| [&input[..], it]));
        Self(AnyAnswer::new(TestReader::new(format, &samples), &samples, source))
    }

    /// `right`, or `wrong` or `suspect` with the number of the test.
    fn judge(&self, input: &str, answer: &str, output: &str) -> String {
        match self.0.mismatch(&text(input), &text(answer), &text(output), &|a, b| a == b) {
            None => "right".into(),
            Some(Mismatch { test, doubt: None, .. }) => format!("wrong {}", test + 1),
            Some(Mismatch { test, .. }) => format!("suspect {}", test + 1),
        }
    }
}

#[test]
fn only_the_first_word_of_a_single_test_counts() {
    let problem = Problem::new(Some("N\n"), None, "puts(x ? \"Alice\" : \"Bob\"); puts(\"NO\\n\")");
    for (answer, output, result) in [
        ("YES/1 2", "YES/3/4", "right"),
        ("YES/1 2", "NO", "wrong 1"),
        ("2/1 2", "2 3 4", "right"),
        ("2/1 2", "3/1 2 3", "wrong 1"),
        ("2 7 8", "1 9", "wrong 1"),
        ("3 1 2", "2 3 1", "right"),
        ("3 1 2", "-1", "wrong 1"),
        ("5 1 2", "4 1 3", "suspect 1"),
        ("abba", "baab", "right"),
        ("-1", "abba", "wrong 1"),
        ("Alice/3", "Bob/3", "wrong 1"),
        ("Alice", "Eve", "suspect 1"),
        ("0", "", "wrong 1"),
    ] {
        assert_eq!(problem.judge("5", answer, output), result, "{answer} {output}");
    }
    assert_eq!(Problem::new(None, None, "print(word)").judge("5", "no", "on"), "right");
}

#[test]
fn later_tests_are_found_after_examples_of_any_length() {
    for (answer, other, wrong) in [
        ("YES/1/2/NO/YES/4", "YES/1/NO/YES/5/6", "YES/1/NO/NO"),
        ("2/1 2/-1/1/3", "2/5 6/-1/1/4", "2/1 2/-1/2/3 4"),
        ("2/1 2/3 4/0/1/5 6", "2/2 1/4 3/0/1/6 5", "2/1 2/3 4/0/0"),
        ("9/abc/0/7/d", "9/x/0/7/yz", "9/abc/0/8/d"),
        ("ab/-1/cd", "ba/-1/dc", "ab/-1/-1"),
    ] {
        let problem = Problem::new(TESTS, Some(answer), "");
        let results = [other, wrong].map(|it| problem.judge(THREE_TESTS, answer, it));
        assert_eq!(results, ["right", "wrong 3"], "{answer}");
    }
}

#[test]
fn a_lone_number_may_be_a_short_list_if_a_sample_has_lists() {
    let judge = |sample| Problem::new(TESTS, Some(sample), "").judge("1/1", "1", "2");
    assert_eq!(["1 2/1 2 3/1", "2/3/1"].map(judge), ["suspect 1", "wrong 1"]);
}

#[test]
fn a_test_whose_start_is_guessed_gives_only_a_suspect() {
    let (answer, output) = ("1/5/1/6/1/7", "1/5/2/6 7/1/7");
    for (format, sample) in [(None, Some(answer)), (TESTS, None)] {
        assert_eq!(
            Problem::new(format, sample, "").judge(THREE_TESTS, answer, output),
            "suspect 2"
        );
    }
    let without_format = Problem::new(None, None, "");
    assert_eq!(without_format.judge(THREE_TESTS, "NO/YES/1/NO", "NO/YES/2"), "wrong 3");
    let [answer, output] = ["4", "5"].map(|it| format!("Case #1: 3/{it}/Case #2:/{it}/1"));
    assert_eq!(without_format.judge("x", &answer, &output), "wrong 2");
}
