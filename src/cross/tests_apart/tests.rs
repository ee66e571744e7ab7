//! Functions stand in for the programs here. In a text, `/` stands for a line break.

use super::outputs::Matching;
use super::*;
use crate::formatted::Formatted;
use crate::verdict::{Check, Verdict};

type Program = fn(&[i64]) -> String;

fn text(lines: &str) -> Vec<u8> {
    (lines.replace('/', "\n") + "\n").into()
}

fn shown(text: &[u8]) -> String {
    String::from_utf8_lossy(text).trim_end().replace('\n', "/")
}

/// For inputs whose tests are one number each. The count's name makes them look like tests or not.
fn splitter(count: &str, are_called_tests: bool) -> Splitter {
    let format = format!("{count}\nrepeat {count}:\n  x\n1 <= {count} <= 9999\n-99 <= x <= 99");
    let format = Arc::new(Formatted::learned(&format, &[]).unwrap());
    let (layout, matching) = (format.whole.test_layout().unwrap(), Matching::default());
    Splitter { format, layout, has_statement: are_called_tests, are_called_tests, matching }
}

fn run(program: Program, input: &[u8]) -> Vec<u8> {
    let numbers = words(input).skip(1).map(|it| shown(it).parse().unwrap());
    program(&Vec::from_iter(numbers)).into()
}

fn runner(program: Program) -> impl FnMut(&[u8]) -> Result<Option<Vec<u8>>> {
    move |input| Ok(Some(run(program, input)))
}

fn echo(tests: &[i64]) -> String {
    tests.iter().map(|it| format!("{it}\n")).collect()
}

/// Either a bug or the right answer to queries.
fn greatest_so_far(tests: &[i64]) -> String {
    echo(&Vec::from_iter((1..=tests.len()).map(|it| *tests[..it].iter().max().unwrap())))
}

fn with_labels(output: &str) -> String {
    output.lines().zip(1..).map(|(line, number)| format!("Case #{number}: {line}\n")).join("\n")
}

/// The leak in an input, which a search and a replay must both find.
fn leak(program: Program, input: &str) -> Option<Leak> {
    let (input, splitter) = (&text(input), splitter("T", true));
    let [searched, replayed] = [true, false].map(|is_searched| {
        let case = Answered { input, output: &run(program, input), is_searched };
        find_leak(&splitter, Samples::Split, &case, &mut runner(program)).unwrap()
    });
    assert_eq!(searched.map(|it| it.input), replayed.as_ref().map(|it| it.input.clone()));
    replayed
}

#[test]
fn a_leak_is_cut_down_to_two_tests_in_the_order_that_shows_it() {
    let found = |input| leak(greatest_so_far, input).map(|it| (it.sentence(), shown(&it.input)));
    let sentence = "Test 3 prints 1 alone, and 2 after test 1.";
    assert_eq!(found("4/2/5/1/7"), Some((sentence.into(), "2/2/1".into())));
    let sentence = "Test 1 prints 0 alone, and 5 after test 2.";
    assert_eq!(found("2/0/5"), Some((sentence.into(), "2/5/0".into())));
}

#[test]
fn two_tests_are_found_among_thousands() {
    let program: Program = |tests| {
        let is_stale = |at: usize| tests[at] == 7 && tests[..at].contains(&9);
        echo(&Vec::from_iter((0..tests.len()).map(|at| if is_stale(at) { 0 } else { tests[at] })))
    };
    let input = format!("2002/{0}9/{0}7", "1/".repeat(1000));
    let sentence = leak(program, &input).unwrap().sentence();
    assert_eq!(sentence, "Test 2002 prints 7 alone, and 0 after test 1001.");
}

#[test]
fn an_early_return_and_a_missing_line_break_are_leaks() {
    let returns: Program = |it| echo(it.split_inclusive(|&it| it < 0).next().unwrap());
    let sentence = leak(returns, "2/-1/4").unwrap().sentence();
    assert_eq!(sentence, "Test 2 prints 4 alone, and nothing after test 1.");
    let sentence = leak(|it| echo(it).replace("-1\n", "-1"), "2/-1/4").unwrap().sentence();
    assert_eq!(sentence, "Test 1 prints -1 alone, and -14 before test 2.");
}

#[test]
fn labels_and_blank_lines_are_no_leak_and_hide_none() {
    assert!(leak(|it| with_labels(&echo(it)), "3/1/5/1").is_none());
    let ordinals: Program = |it| with_labels(&echo(it)).replace("#1:", "1st").replace("#2:", "2nd");
    assert!(leak(ordinals, "2/4/5").is_none());
    assert_eq!(
        leak(|it| with_labels(&greatest_so_far(it)), "2/5/3").unwrap().sentence(),
        "Test 2 prints `Case #1: 3` alone, and `Case #2: 5` after test 1."
    );
}

#[test]
fn random_answers_are_no_leak() {
    let (input, mut runs) = (&text("2/1/2"), 0);
    let mut random = |input: &[u8]| {
        runs += 1;
        Ok(Some(format!("{runs}\n").repeat(words(input).count() - 1).into()))
    };
    let case = Answered { input, output: b"0\n0\n", is_searched: false };
    let found = find_leak(&splitter("T", true), Samples::Split, &case, &mut random);
    assert!(found.unwrap().is_none());
}

#[test]
fn the_samples_tell_tests_from_queries() {
    let says = |count, are_called_tests, program, input| {
        let sample = Sample { name: String::new(), input: text(input), answer: Vec::new() };
        let sample = Sample { answer: run(program, &sample.input), ..sample };
        ask_samples(&splitter(count, are_called_tests), &[sample], &mut runner(program)).unwrap()
    };
    assert_eq!(says("T", true, greatest_so_far, "3/1/5/2"), Samples::Differ);
    assert_eq!(says("T", false, greatest_so_far, "3/1/5/2"), Samples::DoNotSplit);
    assert_eq!(says("T", false, greatest_so_far, "3/1/2/5"), Samples::Split);
    assert_eq!(says("Q", false, greatest_so_far, "3/1/2/5"), Samples::DoNotSplit);
    assert_eq!(says("Q", true, greatest_so_far, "3/1/2/5"), Samples::Split);
    assert_eq!(says("Q", false, echo, "2/4/3"), Samples::Split);
    assert_eq!(says("Q", false, echo, "2/4/4"), Samples::SayNothing);
    assert_eq!(says("T", true, |it| echo(it) + "END\n", "2/4/3"), Samples::DoNotSplit);
}

#[test]
fn without_a_sample_only_the_statement_makes_them_tests() {
    let case = Answered { input: &text("2/5/1"), output: b"5\n5\n", is_searched: true };
    let finds = |are_called_tests, samples| {
        let run = &mut runner(greatest_so_far);
        find_leak(&splitter("T", are_called_tests), samples, &case, run).unwrap().is_some()
    };
    assert!(finds(true, Samples::SayNothing));
    assert!(!finds(false, Samples::SayNothing) && !finds(true, Samples::DoNotSplit));
}

/// The failing test's number, its excerpt and the remarks on it.
fn failing(program: Program, input: &str, answer: &str) -> Option<String> {
    let evidence = Evidence {
        expected: Some(text(answer)),
        actual: run(program, &text(input)),
        ..Evidence::new(Verdict::WrongAnswer, Check::SavedAnswer, text(input))
    };
    let test = sample::find(&splitter("T", false), &evidence, &mut runner(program)).unwrap()?;
    let texts = test.excerpt.map(|it| [it.input.to_vec(), it.expected.unwrap(), it.actual]);
    let texts = texts.iter().flatten().map(|it| shown(it)).chain(test.remarks).join(" | ");
    Some(format!("{} of {}: {texts}", test.number, test.count))
}

#[test]
fn the_failing_test_of_a_sample_is_shown_with_its_part_of_the_answer() {
    let found = |program, answer| failing(program, "3/4/5/6", answer).unwrap();
    assert_eq!(found(echo, "4/0/0"), "2 of 3: 1/5 | 0 | 5 | Only test 2 is shown.");
    assert_eq!(found(echo, "4/YES/1 2/6"), "2 of 3: 1/5 | YES/1 2 | 5 | Only test 2 is shown.");
    assert_eq!(found(echo, "4/1 2/5/6"), "1 of 3: 1/4 | 4/1 2 | 4 | Only test 1 is shown.");
    assert_eq!(found(echo, "4/5/6/7"), "3 of 3: 1/6 | 6/7 | 6 | Only test 3 is shown.");
    assert_eq!(found(echo, "4/YES/1 2/0"), "2 of 3: ", "where its answer ends is not known");
    assert_eq!(
        found(|it| with_labels(&echo(it)), "Case #1: 4//Case #2: 5//Case #3: 0"),
        "3 of 3: 1/6 | Case #1: 0 | Case #1: 6 | Only test 3 is shown."
    );
}

#[test]
fn a_test_that_is_right_alone_is_shown_after_the_one_that_affects_it() {
    assert_eq!(
        failing(greatest_so_far, "4/1/5/2/7", "1/5/2/7").unwrap(),
        "3 of 4: 2/5/2 | 5/2 | 5/5 | Test 3 prints 2 alone, and 5 after test 2. | Only tests 2 and 3 are shown."
    );
}

#[test]
fn a_query_is_not_called_a_failing_test() {
    assert_eq!(failing(greatest_so_far, "3/5/1/2", "5/6/8"), None);
}
