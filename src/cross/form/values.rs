//! Rules for the single words and numbers of an answer.

use super::rules::{Known, Rule, Support};
use crate::oracles::notation::quote;
use crate::oracles::overflow::{MAX_TRUSTED_NUMBER, integer, is_limit_of_type};
use crate::oracles::witness::is_yes_or_no;
use std::collections::BTreeSet;
use twinfall_core::text::{number, words};
use twinfall_format::{constants_in, is_garbage};

/// A smaller constant is as likely to be an array's size, or the product of two small numbers.
const MIN_INFINITY: i64 = 100_000_001;
/// From this size on, an infinity is still recognized after small numbers have been added to it.
const MIN_VAST_INFINITY: i64 = 1_000_000_000_000;
const MAX_DISTANCE_FROM_VAST: u128 = 100_000;
/// How sources name the limit of a number type.
const LIMIT_NAMES: [&str; 7] =
    ["_MAX", "_MIN", "MAX_VALUE", "MIN_VALUE", "::MAX", "::max", "maxsize"];

/// The words that the statement names, and those of the samples' answers.
type Named = BTreeSet<Vec<u8>>;

/// A rule for each word of the output. `flaw` is given the input and the word, and completes a
/// sentence that starts with "It prints" and that word.
fn for_words(
    name: &'static str,
    support: Support,
    flaw: impl Fn(&[u8], &[u8]) -> Option<String> + Send + Sync + 'static,
) -> Rule {
    Rule::new(name, support, move |input, output| {
        let (word, flaw) = words(output).find_map(|it| Some((it, flaw(input, it)?)))?;
        Some(format!("It prints {}, {flaw}.", quote(word)))
    })
}

/// The runs of two or more letters in a word that is no number.
fn letter_runs(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    word.split(|it| !it.is_ascii_alphabetic()).filter(|it| it.len() > 1)
}

fn is_negative(word: &[u8]) -> bool {
    word.starts_with(b"-") && number(word).is_some_and(|it| it < 0.0)
}

fn has_only_small_numbers(text: &[u8]) -> bool {
    words(text).filter_map(number).all(|it| it.abs() <= MAX_TRUSTED_NUMBER)
}

impl Known<'_> {
    fn sample_words(&self) -> impl Iterator<Item = &[u8]> {
        self.samples.iter().flat_map(|it| words(&it.answer))
    }

    fn stated_words(&self) -> Named {
        self.asked.iter().flat_map(|it| &it.words).map(|it| it.as_bytes().into()).collect()
    }

    /// The negative numbers that stand for "there is none".
    fn signals(&self) -> Named {
        let mut signals = self.stated_words();
        if self.asked.is_none() || self.sample_words().any(|it| it == b"-1") {
            signals.insert(b"-1".into());
        }
        signals
    }

    /// Whether the answers are made of numbers and fixed words. Otherwise a solution may build
    /// strings, and those can spell anything.
    pub fn has_fixed_words(&self) -> bool {
        let stated = self.stated_words();
        let is_fixed = |word: &[u8]| {
            let mut runs = letter_runs(word).peekable();
            let is_label = word.starts_with(b"#") && word.ends_with(b":");
            number(word).is_some()
                || is_label
                || is_yes_or_no(word)
                || (runs.peek().is_some() && runs.all(|it| stated.contains(it)))
        };
        self.sample_words().all(is_fixed) && self.sample_words().any(|it| it != b"-1")
    }
}

/// What a division by zero, an infinity or a read past an array prints.
fn no_garbage(known: &Known<'_>) -> Rule {
    let (stated, has_fixed_words) = (known.stated_words(), known.has_fixed_words());
    for_words("garbage", Support::Strong, move |_, word| {
        if word.iter().any(u8::is_ascii_control) {
            return Some("which has a control character".into());
        }
        let is_undefined = is_garbage(word) || matches!(word, b"inf" | b"Infinity");
        (is_undefined && has_fixed_words && !letter_runs(word).all(|it| stated.contains(it)))
            .then(|| "which is not a finite number".into())
    })
}

fn only_integers(known: &Known<'_>) -> Option<Rule> {
    let has_integers = known.sample_words().any(|it| integer(it).is_some());
    let applies = !known.has_reals && has_integers && known.has_fixed_words();
    // A half may be right although the samples have none, but a whole number needs no point.
    let flaw = |_: &[u8], word: &[u8]| {
        let is_real = word.iter().any(|it| b".eE".contains(it));
        (is_real && number(word)?.fract() == 0.0)
            .then(|| "although the samples' answers write whole numbers in plain digits".into())
    };
    applies.then(|| for_words("real", Support::Strong, flaw))
}

/// The pieces of a word such as `09:30`, if it is made of numbers with other signs between them.
fn fields(word: &[u8]) -> Option<Vec<&[u8]>> {
    let fields = Vec::from_iter(word.split(|it| b":/-".contains(it)));
    let is_number = |it: &&[u8]| !it.is_empty() && it.iter().all(u8::is_ascii_digit);
    (fields.len() > 1 && fields.iter().all(is_number)).then_some(fields)
}

/// If a sample pads a part of a time or a date with a zero, that part never has a single digit.
fn padded_field(known: &Known<'_>) -> Option<Rule> {
    let is_padded = |it: &&[u8]| it.len() > 1 && it.starts_with(b"0");
    let padded_at = |word| Some((quote(word), fields(word)?.iter().position(is_padded)?));
    let (example, at) = known.sample_words().find_map(padded_at)?;
    Some(for_words("padding", Support::Strong, move |_, word| {
        (fields(word)?.get(at)?.len() == 1)
            .then(|| format!("but the samples put a zero before a single digit, as in {example}"))
    }))
}

fn within_modulus(known: &Known<'_>) -> Option<Rule> {
    let (modulus, signals) = (known.asked?.modulus?, known.signals());
    Some(for_words("remainder", Support::Strong, move |_, word| {
        let is_outside = match integer(word) {
            Some(it) => !(0..modulus.into()).contains(&it),
            // Python prints integers of any length.
            None => word.iter().all(u8::is_ascii_digit),
        };
        (is_outside && !(is_negative(word) && signals.contains(word)))
            .then(|| format!("but a remainder modulo {modulus} lies between 0 and {}", modulus - 1))
    }))
}

fn count_is_not_negative(known: &Known<'_>) -> Option<Rule> {
    let signals = known.asked.filter(|it| it.is_count).map(|_| known.signals())?;
    Some(for_words("negative", Support::Strong, move |_, word| {
        (is_negative(word) && !signals.contains(word)).then(|| {
            "but the statement asks for a count or a length, which is never negative".into()
        })
    }))
}

/// A large negative number in a problem that has no others is what an overflow leaves.
fn no_overflow(known: &Known<'_>) -> Option<Rule> {
    let (signals, has_negative) =
        (known.signals(), |text: &[u8]| words(text).any(|it| it != b"-1" && is_negative(it)));
    let is_signed = known.asked.is_some_and(|it| it.may_be_negative)
        || known.samples.iter().any(|it| has_negative(&it.input) || has_negative(&it.answer));
    let breach = move |input: &[u8], output: &[u8]| {
        let is_vast = |it: &&[u8]| is_negative(it) && !has_only_small_numbers(it);
        let word = words(output).filter(is_vast).find(|it| !signals.contains(*it))?;
        (!has_negative(input)).then(|| {
            format!(
                "It prints {}, as after an integer overflow. The input and the samples have no such negative number.",
                quote(word)
            )
        })
    };
    (!is_signed).then(|| Rule::new("overflow", Support::Fair, breach))
}

/// A start value, such as `best = 10**18`, that is printed because nothing has replaced it.
fn no_infinity(known: &Known<'_>) -> Option<Rule> {
    let mut constants = constants_in(known.source);
    constants.retain(|&it| it >= MIN_INFINITY);
    let names_limit = LIMIT_NAMES.iter().any(|it| known.source.contains(it));
    let stated = known.stated_words();
    let flaw = move |word: &[u8]| {
        let size = integer(word)?.unsigned_abs();
        let is_near = |&constant: &i64| {
            let room = if constant >= MIN_VAST_INFINITY { MAX_DISTANCE_FROM_VAST } else { 0 };
            size.abs_diff(constant as u128) <= room
                && !stated.contains(constant.to_string().as_bytes())
        };
        match constants.iter().find(|it| is_near(it)) {
            Some(constant) => {
                Some(format!("looks like {constant}, the infinity of its own source"))
            }
            None => (names_limit && is_limit_of_type(word))
                .then(|| "is the limit of a number type".into()),
        }
    };
    let breach = move |input: &[u8], output: &[u8]| {
        let (word, flaw) = words(output).find_map(|it| Some((it, flaw(it)?)))?;
        has_only_small_numbers(input).then(|| format!("It prints {}, which {flaw}.", quote(word)))
    };
    // Where small inputs have large answers, any large number may be right.
    let is_large = |word: &[u8]| number(word).is_some_and(|it| it >= MIN_INFINITY as f64);
    let mut small = known.samples.iter().filter(|it| has_only_small_numbers(&it.input));
    let grows_fast = small.any(|it| words(&it.answer).any(is_large));
    (!grows_fast).then(|| Rule::new("infinity", Support::Strong, breach))
}

/// The rules against a word in the wrong case, such as `NO` for `No`, and against an unknown word.
fn known_words(known: &Known<'_>) -> Vec<Rule> {
    if !known.has_fixed_words() {
        return Vec::new();
    }
    let mut named = known.stated_words();
    named.extend(known.sample_words().flat_map(letter_runs).map(Vec::from));
    let lowercase = Named::from_iter(named.iter().map(|it| it.to_ascii_lowercase()));
    let also_lowercase = lowercase.clone();
    let other_case = for_words("case", Support::Strong, move |_, word| {
        let is_changed =
            |it: &&[u8]| !named.contains(*it) && also_lowercase.contains(&it.to_ascii_lowercase());
        let run = letter_runs(word).find(is_changed)?;
        let right = named.iter().find(|it| it.eq_ignore_ascii_case(run))?;
        Some(format!("but the problem spells it {}", quote(right)))
    });
    let sources =
        if known.asked.is_some() { "the statement or the samples" } else { "the samples" };
    let unknown = for_words("word", Support::Fair, move |input, word| {
        let is_unknown = letter_runs(word).any(|it| !lowercase.contains(&it.to_ascii_lowercase()));
        (is_unknown && !words(input).any(|it| it == word))
            .then(|| format!("which is not a word of {sources}"))
    });
    // Without a statement, any other word may be how the problem says that there is no solution.
    let verdicts = BTreeSet::from_iter(known.sample_words());
    let knows_all =
        known.asked.is_some() || (verdicts.len() == 2 && verdicts.into_iter().all(is_yes_or_no));
    let rules = [(!known.is_caseless).then_some(other_case), knows_all.then_some(unknown)];
    rules.into_iter().flatten().collect()
}

pub fn rules(known: &Known<'_>) -> Vec<Rule> {
    let for_numbers = [
        only_integers,
        padded_field,
        no_infinity,
        within_modulus,
        count_is_not_negative,
        no_overflow,
    ];
    let for_numbers = for_numbers.into_iter().filter_map(|rule| rule(known));
    [no_garbage(known)].into_iter().chain(for_numbers).chain(known_words(known)).collect()
}
