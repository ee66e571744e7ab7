//! Rules for how many lines and values an answer has, such as one line for each test.

use super::rules::{Known, Rule, Support};
use crate::oracles::judges::Sample;
use itertools::{Itertools, iproduct};
use twinfall_core::text::{counted, number, trimmed_lines, words};

/// A count is looked for in this many lines of the input, and in as many words of each.
const COUNT_PLACES: usize = 4;
const ORDINALS: [&str; COUNT_PLACES] = ["first", "second", "third", "fourth"];

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Line,
    Value,
}

/// Where the number of an answer's lines or values comes from.
#[derive(Clone, Copy)]
enum Count {
    Fixed(usize),
    /// A number of the input, plus `extra`.
    InInput {
        line: usize,
        word: usize,
        extra: isize,
    },
    /// The answer starts with the number of those that follow.
    Announced,
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trimmed_lines(text).filter(|it| !it.is_empty())
}

fn whole_number(word: &[u8]) -> Option<usize> {
    str::from_utf8(word).ok()?.parse().ok()
}

impl Unit {
    fn count(self, text: &[u8]) -> usize {
        match self {
            Self::Line => lines(text).count(),
            Self::Value => words(text).count(),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Value => "value",
        }
    }
}

impl Count {
    fn expected(self, input: &[u8], output: &[u8]) -> Option<usize> {
        match self {
            Self::Fixed(count) => Some(count),
            Self::InInput { line, word, extra } => {
                whole_number(words(lines(input).nth(line)?).nth(word)?)?.checked_add_signed(extra)
            }
            Self::Announced => whole_number(words(output).next()?)?.checked_add(1),
        }
    }

    /// Completes "In every sample's answer, the number of lines is".
    fn describe(self) -> String {
        match self {
            Self::Fixed(count) => count.to_string(),
            Self::InInput { line, word, extra } => {
                let offset = match extra {
                    0 => "",
                    ..0 => "one less than ",
                    _ => "one more than ",
                };
                format!("{offset}the {} number in line {} of the input", ORDINALS[word], line + 1)
            }
            Self::Announced => "one more than its first number".into(),
        }
    }
}

/// Whether a line may say that there is no solution, as `-1` and `IMPOSSIBLE` do.
fn may_be_refusal(line: &[u8]) -> bool {
    matches!(line, b"-1" | b"0") || words(line).all(|it| number(it).is_none())
}

/// Whether all samples have a 1 at the same place, which may be the number of their tests.
fn may_have_one_test(samples: &[Sample]) -> bool {
    iproduct!(0..COUNT_PLACES, 0..COUNT_PLACES).any(|(line, word)| {
        let count = Count::InInput { line, word, extra: 0 };
        samples.iter().all(|it| count.expected(&it.input, &it.answer) == Some(1))
    })
}

/// `fitting` has the varying counts that the samples keep. Some fit only by chance, so an output that
/// has any of them is in order.
fn count_rule(unit: Unit, count: Count, fitting: &[Count], samples: &[Sample]) -> Option<Rule> {
    let sizes = Vec::from_iter(samples.iter().map(|it| unit.count(&it.answer)));
    let is_shown = match count {
        Count::Fixed(size) => size == 1 && samples.len() > 1 && !may_have_one_test(samples),
        _ => sizes.iter().filter(|&&it| it > 1).unique().count() > 1,
    };
    // Any count fits an answer of one value too easily.
    if !matches!(count, Count::Fixed(_)) && sizes.iter().all(|&it| it < 2) {
        return None;
    }
    let seen = samples.iter().flat_map(|it| lines(&it.answer)).filter(|it| may_be_refusal(it));
    let seen = Vec::from_iter(seen.unique().map(Vec::from));
    let fitting = Vec::from(fitting);
    let breach = move |input: &[u8], output: &[u8]| {
        let (expected, actual) = (count.expected(input, output)?, unit.count(output));
        if actual == expected || fitting.iter().any(|it| it.expected(input, output) == Some(actual))
        {
            return None;
        }
        // The samples may all have a solution, and then do not show how an answer says otherwise.
        let is_new_refusal =
            |line: &[u8]| may_be_refusal(line) && !seen.iter().any(|it| it == line);
        let is_excused = match unit {
            Unit::Line => actual == 1 && lines(output).all(is_new_refusal),
            Unit::Value => {
                (actual < expected || lines(output).count() == 1)
                    && lines(output).any(is_new_refusal)
            }
        };
        (!is_excused).then(|| {
            format!(
                "It prints {} in place of {expected}. In every sample's answer, the number of {}s is {}.",
                counted(actual as u64, unit.noun()),
                unit.noun(),
                count.describe()
            )
        })
    };
    Some(Rule::new("count", if is_shown { Support::Fair } else { Support::Weak }, breach))
}

pub fn rules(Known { samples, asked, .. }: &Known<'_>) -> Vec<Rule> {
    if asked.is_some_and(|it| it.may_be_empty) {
        return Vec::new();
    }
    let places = iproduct!([0, -1, 1], 0..COUNT_PLACES, 0..COUNT_PLACES);
    let in_input = places.map(|(extra, line, word)| Count::InInput { line, word, extra });
    let varying = Vec::from_iter(in_input.chain([Count::Announced]));
    let fixed = samples.first().map(|it| Count::Fixed(Unit::Value.count(&it.answer)));
    let mut rules = Vec::new();
    for (unit, fixed) in [(Unit::Line, None), (Unit::Value, fixed)] {
        let fits = |count: &Count| {
            samples
                .iter()
                .all(|it| count.expected(&it.input, &it.answer) == Some(unit.count(&it.answer)))
        };
        let fitting = Vec::from_iter(varying.iter().copied().filter(fits));
        let counts = fitting.iter().copied().chain(fixed.filter(fits));
        rules.extend(counts.filter_map(|it| count_rule(unit, it, &fitting, samples)));
    }
    rules
}

/// The rule that there is some output. A list may be empty, so it is left to the other rules.
pub fn not_empty(known: &Known<'_>) -> Option<Rule> {
    let Known { samples, asked, .. } = known;
    let is_one_value = samples.len() > 1 && samples.iter().all(|it| words(&it.answer).count() == 1);
    let applies = match asked {
        Some(asked) => !asked.may_be_empty && (is_one_value || !asked.may_be_list),
        None => is_one_value,
    };
    let note = "It prints nothing, although every sample has an answer.";
    let breach = |_: &[u8], output: &[u8]| output.trim_ascii().is_empty().then(|| note.into());
    // A string that the solution builds may have no letters.
    let support = if known.has_fixed_words() { Support::Strong } else { Support::Fair };
    applies.then(|| Rule::new("empty", support, breach))
}
