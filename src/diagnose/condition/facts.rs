//! The facts about an input that a condition may speak of, such as `N` or `the sum of A`.

use itertools::Itertools;
use serde_json::{Map, Value};
use std::collections::HashMap;
use twinfall_core::shrink::LARGE_BYTES;
use twinfall_format::Format;

/// Only the first few single numbers are compared with each other.
const MAX_PAIRED: usize = 6;
/// An answer that is a word of at most this length, such as `Yes`, is a fact.
const MAX_ANSWER_BYTES: usize = 12;

/// The values of an input's facts, by their names.
pub type Facts = HashMap<String, i128>;

pub struct Fact {
    /// Either names a number, or is a clause that is true (1) or false (0).
    pub name: String,
    /// The clause that says the opposite. `None` for a number.
    pub opposite: Option<String>,
}

#[derive(Default)]
struct Collector {
    /// The simplest facts come first, since the first of equally good conditions is taken.
    facts: Vec<Fact>,
    values: Facts,
}

/// `None` unless the input has a single test. Of several, it is not known which one fails.
pub fn facts_of(
    format: &Format,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Option<(Vec<Fact>, Facts)> {
    let input = Some(input).filter(|it| it.len() <= 16 * LARGE_BYTES)?;
    let [test] = &format.named_values(input, true).ok()?.tests[..] else { return None };
    let named: Map<String, Value> = serde_json::from_str(test).ok()?;
    let mut all = Collector::default();
    let singles = Vec::from_iter(named.iter().filter_map(|(name, it)| Some((name, integer(it)?))));
    singles.iter().for_each(|&(name, it)| all.number(name.clone(), it));
    for (name, value) in &named {
        match value {
            Value::String(word) => all.word(name, word),
            Value::Array(_) => all.list(name, &leaves(value)),
            _ => {}
        }
    }
    singles.iter().take(MAX_PAIRED).array_combinations().for_each(|[a, b]| all.pair(*a, *b));
    answer.iter().flat_map(|it| str::from_utf8(it.trim_ascii())).for_each(|it| all.answer(it));
    Some((all.facts, all.values))
}

fn integer(value: &Value) -> Option<i128> {
    value.as_number()?.as_i128()
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Null => Vec::new(),
        other => vec![other],
    }
}

impl Collector {
    fn number(&mut self, name: String, value: i128) {
        self.values.insert(name.clone(), value);
        self.facts.push(Fact { name, opposite: None });
    }

    fn clause(&mut self, name: String, opposite: String, is_true: bool) {
        self.values.insert(name.clone(), is_true.into());
        self.facts.push(Fact { name, opposite: Some(opposite) });
    }

    fn word(&mut self, name: &str, word: &str) {
        self.number(format!("the length of {name}"), word.chars().count() as i128);
        let is_uniform = word.chars().all_equal();
        self.clause(
            format!("all letters of {name} are equal"),
            format!("{name} has different letters"),
            is_uniform,
        );
        let is_palindrome = word.chars().eq(word.chars().rev());
        self.clause(
            format!("{name} is a palindrome"),
            format!("{name} is no palindrome"),
            is_palindrome,
        );
        // These are missing where they are false, which counts the same.
        let ends = [("starts with", word.chars().next()), ("ends with", word.chars().last())];
        for (verb, letter) in
            ends.into_iter().chain(word.chars().unique().map(|it| ("has the letter", Some(it))))
        {
            letter
                .into_iter()
                .for_each(|it| self.clause(format!("{name} {verb} {it}"), String::new(), true));
        }
    }

    fn list(&mut self, name: &str, items: &[&Value]) {
        let numbers: Option<Vec<_>> = items.iter().map(|it| integer(it)).collect();
        if let Some(numbers @ [first, .., last] | numbers @ [first @ last]) = numbers.as_deref() {
            self.number(
                format!("the largest {name}"),
                numbers.iter().copied().fold(*first, i128::max),
            );
            self.number(
                format!("the least {name}"),
                numbers.iter().copied().fold(*first, i128::min),
            );
            self.number(format!("the sum of {name}"), numbers.iter().sum());
            self.number(format!("the first {name}"), *first);
            self.number(format!("the last {name}"), *last);
            self.clause(
                format!("{name} is sorted"),
                format!("{name} is not sorted"),
                numbers.is_sorted(),
            );
            for special in [0, 1, -1] {
                self.clause(
                    format!("some {name} is {special}"),
                    format!("no {name} is {special}"),
                    numbers.contains(&special),
                );
            }
        }
        let distinct = items.iter().map(|it| it.to_string()).unique().count();
        self.clause(
            format!("all {name} are equal"),
            format!("not all {name} are equal"),
            distinct <= 1,
        );
        self.clause(
            format!("two {name} are equal"),
            format!("no two {name} are equal"),
            distinct < items.len(),
        );
    }

    fn pair(&mut self, (a, first): (&String, i128), (b, second): (&String, i128)) {
        self.clause(format!("{a} equals {b}"), format!("{a} differs from {b}"), first == second);
        self.clause(
            format!("{a} is less than {b}"),
            format!("{a} is at least {b}"),
            first < second,
        );
        self.clause(
            format!("{a} is greater than {b}"),
            format!("{a} is at most {b}"),
            first > second,
        );
        for ((a, first), (b, second)) in [((a, first), (b, second)), ((b, second), (a, first))] {
            let is_multiple = first.checked_rem(second) == Some(0);
            self.clause(
                format!("{a} is a multiple of {b}"),
                format!("{a} is no multiple of {b}"),
                is_multiple,
            );
        }
        self.number(format!("{a} + {b}"), first + second);
        self.number(format!("{a} - {b}"), first - second);
        self.number(format!("{a} * {b}"), first.saturating_mul(second));
    }

    fn answer(&mut self, answer: &str) {
        match answer.parse() {
            Ok(number) => self.number("the answer".into(), number),
            Err(_)
                if answer.len() <= MAX_ANSWER_BYTES
                    && answer.chars().all(char::is_alphabetic)
                    && !answer.is_empty() =>
            {
                self.clause(format!("the answer is {answer}"), String::new(), true)
            }
            Err(_) => {}
        }
    }
}
