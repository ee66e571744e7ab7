//! What a few samples suggest where there is no validator, and what goes beyond them.

use crate::validators::{cases, inputs, lines};
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::{Budget, Driver};
use twinfall_format::{
    CaseSpec, Format, Guess, KnownInputs, Risk, ShrinkPlan, Starts, Validity, shrink,
};

fn guess(samples: &str) -> Guess {
    Guess::learn(KnownInputs { examples: &inputs(samples), ..KnownInputs::default() }, None)
        .unwrap()
}

#[test]
fn a_printed_guess_reads_back_and_accepts_its_samples() {
    for (samples, layout) in [
        ("5 2;3 1 4 1 5|3 3;2 7 1", "N K;A[N]"),
        ("4;1 2;2 3;2 4|3;1 3;1 2", "N;repeat N-1:;    u v"),
        ("2;3;1 2 3;1;5|1;2;4 4", "T;repeat T:;    N;    A[N]"),
        ("2;3;10 20 30;2;50 40", "T;repeat T:;    N;    A[N]"),
        ("3 4 2;1 1;4 2|3 4 2;1 1;2 1", "N M K;repeat K:;    u v"),
        ("3;3 1;8 1 5;3 2;8 1 5;3 3;4 4 4|1;1 1;1", "T;repeat T:;    N K;    A[N]"),
        (
            "3 2;1 2 7;2 3 9;2 1;1 2 5;0 0|4 3;1 2 1;2 3 1;3 4 8;0 0",
            "repeat until \"0 0\":;    N M;    repeat M:;        u v w",
        ),
        ("2;pear 1 2 3 4 5 6 7 8;fig 8 7 6 5 4 3 2 1", "N;repeat N:;    S a b c d e f g h"),
        ("nums = [1,5,2], k = 2", "written as \"nums = [_,...], k = _\";N;A[N];X"),
    ] {
        let text = guess(samples).text();
        assert!(text.contains(&format!("\n{}\n", lines(layout))), "{text}");
        let format = Format::parse(&text).unwrap();
        inputs(samples).iter().for_each(|it| assert_eq!(format.validate(it).err(), None, "{text}"));
    }
}

#[test]
fn a_line_goes_on_that_side_of_a_block_where_the_rows_keep_their_rules() {
    for layout in ["N M;repeat M:;    u v;X Y", "N M;X Y;repeat M:;    u v"] {
        let rules = "3 <= N <= 12;3 <= M <= 30;1 <= u, v, X, Y <= N;(u, v) is simple";
        let mut samples = cases(&Format::parse(&lines(&format!("{layout};{rules}"))).unwrap(), 1);
        samples.sort_by_key(Vec::len);
        let known = KnownInputs { samples: &samples, ..KnownInputs::default() };
        let text = Guess::learn(known, None).unwrap().text();
        assert!(text.contains(&lines(layout)) && text.contains("is simple"), "{text}");
    }
}

#[test]
fn the_reference_decides_between_layouts_that_both_fit() {
    let examples = inputs("2 2;7 9;5 8");
    let layout = |wanted: fn(&[usize]) -> usize| {
        // As a solution does, it reads the words that it needs and ignores the others.
        let reference = &mut |input: &[u8]| {
            let words = str::from_utf8(input).ok()?.split_whitespace();
            let numbers: Vec<usize> = words.map(|it| it.parse().ok()).collect::<Option<_>>()?;
            Some(format!("{:?}", numbers.get(2..2 + wanted(&numbers))?).into_bytes())
        };
        let known = KnownInputs { examples: &examples, ..KnownInputs::default() };
        Guess::learn(known, Some(reference)).unwrap().text()
    };
    let text = layout(|it| 2 * it[1]);
    assert!(text.contains("N M\nrepeat M:\n"), "{text}");
    let text = layout(|it| it[0] * it[1]);
    assert!(text.contains("repeat N:\n    A[M]\n"), "{text}");
}

#[test]
fn each_case_needs_few_assumptions_and_their_lines_rule_it_out() {
    let guess = guess("5;3 8 4 2 9|3;2 7 7");
    let mut conditions = Vec::new();
    for assumption in guess.assumptions(&[], &[], Risk::Odd) {
        for case in cases(&assumption.format, 1).iter().filter(|it| it.len() < 1000) {
            for need in guess.preconditions(case) {
                let settled = Format::parse(&format!("{}{}\n", assumption.format, need.rule));
                assert!(settled.unwrap().validate(case).is_err(), "{need:?}");
                conditions.push(need.condition);
            }
        }
    }
    for wanted in [
        "the number on line 1 (N) may be 1",
        "the number on line 1 (N) may be 10",
        "a number on line 2 (A) may be 1",
        "a number on line 2 (A) may be 0",
    ] {
        assert!(conditions.iter().any(|it| it == wanted), "{wanted}: {conditions:?}");
    }
    assert_eq!(guess.preconditions(b"4\n2 9 9 3\n"), []);
}

#[test]
fn some_assumption_allows_each_usual_input_that_the_samples_lack() {
    for (samples, beyond, condition) in [
        ("5 6 9|12 40 17", "1 1 1", "may be 1"),
        ("5 6 9|12 4 17", "0 6 9", "may be 0"),
        ("abca|bbb", "azb", "may have the letter z"),
        ("P Q W;P Q W", "Q P W;P Q W", "may have the letter Q"),
        ("7|900000000000", "1000000000000000000", "may be 10^18"),
        ("6 14;14 4 2 8 9 0|2 6;2 6", "2 1000001;0 5", "may be 1000001"),
        ("5 5;1 2;1 3;4 2;3 5;2 5|3 3;2 3;1 2;3 1", "3 3;1 2;1 2;2 3", "need not hold"),
    ] {
        let (guess, input) = (guess(samples), &inputs(beyond)[0]);
        let assumptions = guess.assumptions(&[], &[], Risk::Odd);
        let is_allowed = assumptions.iter().any(|it| it.format.validate(input).is_ok());
        assert!(is_allowed, "{beyond}:\n{}", guess.text());
        let needs = guess.preconditions(input);
        assert!(needs.iter().any(|it| it.condition.contains(condition)), "{beyond}: {needs:?}");
    }
}

#[test]
fn a_guess_keeps_what_a_statement_most_likely_says() {
    assert_eq!(guess("2;2;5 1;3;3 3 8").preconditions(b"1\n2\n5 1\n"), []);
    assert!(guess("6;1 1 2 3 3").text().contains("A <= N"));
    let graph = guess("5 6;1;4 1 2;1 2 1;1 3 4;2 3 2;2 5 6;3 5 3").text();
    assert!(graph.contains("(u, v) is simple") && !graph.contains("polygon"), "{graph}");
    let letters = guess("P Q|Q Q").assumptions(&[], &[], Risk::Odd);
    assert!(letters.iter().all(|it| it.format.validate(b"PP Q\n").is_err()));
}

#[test]
fn no_assumption_allows_what_a_few_samples_speak_against() {
    for (samples, unlikely) in [
        ("rock;rock|paper;rock|scissors;rock", "sock;rock"),
        ("4;5 0 5 0|11;5 5 5 0 5 5 0 5 5 0 5", "4;5 0 1 0"),
        ("abc;ijk|z;a|ppq;qqp|atcoder;atcoder", "aa;a"),
        ("4;3 1 4 1|3;99999 99998 7", "3;200001 1 1"),
    ] {
        let (guess, input) = (guess(samples), &inputs(unlikely)[0]);
        let assumptions = guess.assumptions(&[], &[], Risk::Odd);
        let allowing = assumptions.iter().find(|it| it.format.validate(input).is_ok());
        assert_eq!(allowing.map(|it| &it.name), None, "{unlikely}:\n{}", guess.text());
    }
}

#[test]
fn numbers_that_are_equal_in_every_sample_may_differ() {
    let guess = guess("2 2|1000000000 1000000000|3 3");
    let within = guess.assumptions(&[], &[], Risk::Within);
    assert!(within.iter().any(|it| it.format.validate(b"5 2\n").is_ok()), "{}", guess.text());
    assert!(!guess.preconditions(b"5 2\n").is_empty());
}

#[test]
fn a_number_that_counts_the_answers_counts_tests_and_nothing_else() {
    let examples = inputs("3;5 1 0 0 1;0 0 0 2 1;0 3 0 0 0;0 0 2 0 0;9 0 0 0 0;0 0 0 0 7");
    let known = KnownInputs { examples: &examples, counts_answers: true, ..KnownInputs::default() };
    let guess = Guess::learn(known, None).unwrap();
    assert!(
        guess.narrowest(&inputs("1;0 1 0 0 1;0 0 0 2 1")[0], &[]).is_some(),
        "{}",
        guess.text()
    );
}

#[test]
fn a_suspect_is_shrunk_within_the_ranges_that_it_needs() {
    let format = guess("5;3 8 4 2 9|3;2 7 7").narrowest(b"2\n5 8\n", &[]).unwrap();
    let inputs = inputs("2;4 7|1;5|2;1 8");
    assert_eq!(
        Vec::from_iter(inputs.iter().map(|it| format.validate(it).is_ok())),
        [true, false, false]
    );
}

#[test]
fn variations_are_valid_and_near_their_original() {
    let format = Format::parse("N\nA[N]\n1 <= N <= 99\n1 <= A <= 1000\nA is distinct\n").unwrap();
    let original = b"8\n101 202 303 404 505 606 707 808\n";
    let vary = |index| format.vary(original, &mut Choices::seeded(1, index), &[]);
    let varied = Vec::from_iter((0..200).filter_map(vary).map(|it| it.text));
    let is_near = |input: &&Vec<u8>| {
        let text = String::from_utf8_lossy(input);
        (1..=8).filter(|it| text.contains(&format!("{it}0{it}"))).count() >= 4
    };
    assert!(varied.iter().all(|it| format.validate(it).is_ok() && it != original));
    let near = varied.iter().filter(is_near).count();
    assert!(near >= 100, "{near} of {}", varied.len());
}

/// The format makes the samples, and is hidden from shrinking. Every input that runs must be valid.
#[track_caller]
fn shrunk(truth: &str, failing: &str, fails: impl Fn(&str) -> bool) -> String {
    let (truth, failing) = (Format::parse(&lines(truth)).unwrap(), lines(failing));
    let sample = |index| {
        let spec = CaseSpec { size: Size::Medium, index, constants: &[] };
        truth.generate(&mut Choices::seeded(2, index), spec).unwrap().text
    };
    let mut samples = Vec::from_iter((0..200).map(sample));
    samples.sort_by_key(Vec::len);
    let known = KnownInputs {
        samples: &samples,
        failing: Some(failing.as_bytes()),
        ..KnownInputs::default()
    };
    let mut driver = Driver::new(failing.clone().into(), Budget::USUAL, |input: &[u8]| {
        let text = str::from_utf8(input).unwrap();
        assert_eq!(truth.validate(input).err(), None, "{text}");
        fails(text)
    });
    let plan = &ShrinkPlan::new(Guess::learn(known, None).as_ref(), false);
    let validity = Validity::Guessed { plan, preferred: &[] };
    shrink(&mut driver, validity, &Starts::NONE, |_, search| search());
    String::from_utf8(driver.best().into()).unwrap()
}

#[test]
fn lists_in_brackets_shrink_by_their_elements() {
    let intervals = "written as \"[[_,_],...]\";N;repeat N:;  l r;1 <= N <= 9;0 <= l <= r <= 99";
    let small = shrunk(intervals, "[[3,40],[17,21],[50,88]]", |it| it.contains("17"));
    assert_eq!(small, "[[0,17]]\n");
    let sorted =
        "written as \"nums = [_,...], k = _\";N;A[N];K;1 <= N, K <= 9;0 <= A <= 99;A is sorted";
    let small = shrunk(sorted, "nums = [5,17,30,41,77], k = 4", |it| it.contains(",30"));
    assert_eq!(small, "nums = [0,30], k = 1\n");
}

#[test]
fn an_expression_stays_one() {
    let truth = r"S;S is /[0-9]([-+*][0-9])*/;len(S) <= 41";
    let small = shrunk(truth, "7*3-9+4*4-2+8", |it| it.matches('-').count() >= 2);
    assert_eq!(small, "0-0-0\n");
}

#[test]
fn what_is_removed_has_been_added() {
    let truth = "Q;repeat Q:;  one of:;    \"add\" x;    \"del\" y;1 <= Q <= 30;1 <= x, y <= 50;y is taken from x";
    let failing = "6;add 31;add 7;add 12;del 7;add 44;del 31";
    assert_eq!(shrunk(truth, failing, |it| it.contains("del")), "2\nadd 1\ndel 1\n");
}

#[test]
fn a_reference_that_crashes_on_a_broken_promise_does_not_speak_against_the_layout() {
    let examples = inputs("5;1 2;3 5;2 3;2 4|1");
    let reference =
        &mut |input: &[u8]| examples.iter().any(|it| input.starts_with(it)).then(Vec::new);
    let known = KnownInputs { examples: &examples, ..KnownInputs::default() };
    let text = Guess::learn(known, Some(reference)).unwrap().text();
    assert!(text.contains("(u, v) is tree"), "{text}");
}

#[test]
fn a_list_that_only_looks_like_indices_or_codes_may_have_huge_values() {
    let allows_huge = |samples: &str| {
        let text = guess(samples).largest_with_free_lists(&[]);
        text.is_some_and(|it| {
            Format::parse(&it).unwrap().validate(b"6\n9 2 1000000000 3 3 2\n").is_ok()
        })
    };
    assert!(allows_huge("6;3 2 2 3 3 2") && allows_huge("6;1 5 2 6 6 2|3;1 3 3"));
    assert!(!allows_huge("6;0 1 1 0 0 1") && !allows_huge("6;3 1 6 2 5 4|4;2 4 1 3"));
}
