//! Tests of single parts of the crate.

use twinfall_format::Number::Int;
use twinfall_format::{Answers, Format, Number, Spaces, Text, constants_in};

fn number(word: &str) -> Number {
    Number::read(word).unwrap().0
}

#[test]
fn only_the_usual_spelling_is_a_number() {
    for word in ["007", "+1", "-0", "-0.00", "1.", ".5", "1e3", "", "-", "1.2.3", "00.5"] {
        assert_eq!(Number::read(word), None, "{word}");
    }
    for word in
        ["0", "-9223372036854775808", "9223372036854775808", "-0.5", "100000000000000000000000"]
    {
        assert_eq!(number(word).to_string(), word);
    }
    assert_eq!(Number::read("3.00"), Some((Int(3), 2)));
    for word in (36..=40).flat_map(|it| ["9".repeat(it), format!("-{}.25", "9".repeat(it))]) {
        assert_eq!(number(&word).to_string(), word);
    }
}

#[test]
fn division_rounds_as_in_python() {
    let both = |a, b| {
        [Number::divide, Number::remainder]
            .map(|it| it(&number(a), &number(b)).unwrap().to_string())
    };
    assert_eq!(both("-7", "2"), ["-4", "1"]);
    assert_eq!(both("7", "-2"), ["-4", "-1"]);
    assert_eq!(both("7.5", "2"), ["3", "1.5"]);
    assert_eq!(both("-9223372036854775808", "-1"), ["9223372036854775808", "0"]);
}

#[test]
fn constants_are_found_as_programs_write_them() {
    let source = "int a[200'005], x123 = 5; M = 10**9 + 7; INF = 0x3f3f3f3fLL; 1e18 (1 << 20) - 1 2*1e5 9e999999 é42";
    let expected = [200_000, 200_005, 1_048_575, 1_000_000_007, 0x3f3f_3f3f, 10i64.pow(18)];
    assert_eq!(constants_in(source), expected);
    assert_eq!(constants_in("n <= 2 * 10**5 and m <= 3*10^6 + 1"), [200_000, 3_000_001]);
}

#[test]
fn primes_are_those_without_a_divisor() {
    for value in -3..3000 {
        assert_eq!(Int(value).is_prime(), value > 1 && (2..value).all(|it| value % it != 0));
    }
    let large =
        ["3215031751", "1000000000000000003", "18446744073709551629", "18446744073709551631"];
    assert_eq!(large.map(|it| Number::read(it).unwrap().0.is_prime()), [false, true, true, false]);
}

#[test]
fn numbers_of_any_size_keep_their_values() {
    let input = "7 -2147483648 -2147483647\n\n 9000000000 -0.50\r\n007 1. .5 1.2.3 - 1e3";
    let text = Text::new(input.into(), Spaces::Separators);
    let numbers = (0..text.len()).filter_map(|it| text.number(it));
    assert_eq!(
        Vec::from_iter(numbers.map(|it| (it.digits, it.places))),
        [(7, 0), (-2147483648, 0), (-2147483647, 0), (9000000000, 0), (-50, 2)]
    );
    assert_eq!([0, 1, 2].map(|line| text.line(line)), [0..3, 3..5, 5..11]);
}

#[test]
fn a_variables_own_bound_is_named_although_another_rule_mentions_it() {
    let format = Format::parse("L R\n1 <= L\nR <= 50\nL < R").unwrap();
    assert_eq!(
        format.unreached_bounds([Vec::from("3 8\n")].into_iter(), &[]).unwrap(),
        ["L = 1 (the least is 3)", "R = 50 (the greatest is 8)"]
    );
}

#[test]
fn only_a_bound_of_its_own_that_no_input_has_is_named() {
    let format = Format::parse("N\nA[N]\nP[N]\n1 <= N <= 3\n-5 <= A <= 9\n1 <= P <= N").unwrap();
    let unreached =
        |inputs: &[&str]| format.unreached_bounds(inputs.iter().map(|&it| it.into()), &[]);
    assert_eq!(
        unreached(&["1\n9\n1\n", "2\n-4 0\n2 2\n"]).unwrap(),
        ["N = 3 (the greatest is 2)", "A = -5 (the least is -4)"]
    );
    assert_eq!(unreached(&["1\n9\n1\n", "x"]), None);
    let but_line_4 = format.unreached_bounds([Vec::from("1\n-5\n1\n")].into_iter(), &[4]);
    assert_eq!(but_line_4.unwrap(), ["A = 9 (the greatest is -5)"]);
}

#[test]
fn only_what_is_unlike_every_answer_is_refused() {
    let seen: Vec<_> = (10..50).map(|it| format!("Case {it}\n").into_bytes()).collect();
    let answers = Answers::learn(&seen).unwrap();
    assert!(answers.allow(b"Case 0") && answers.allow(b"999.5"));
    for unusual in ["\n", "Case -1", "Case 2147483647", "Case nan", "IMPOSSIBLE"] {
        assert!(!answers.allow(unusual.as_bytes()), "{unusual}");
    }
    assert!(Answers::learn(&seen[..3]).is_none());
}
