//! Written formats: what they mean, and what is made of them.

mod errors;
mod examples;
mod language;
mod parts;
mod promises;
mod random;
mod recipes;
mod shapes;
mod shrinking;
mod splitting;
mod symmetries;

use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::{Answer, Budget, Driver, Predicate};
use twinfall_format::{CaseSpec, Failures, Format, Starts, Validity, shrink};

/// In these tests, `;` stands for a line break.
fn lines(text: &str) -> String {
    text.replace(';', "\n") + "\n"
}

#[track_caller]
fn format(text: &str) -> Format {
    Format::parse(&lines(text)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn case(format: &Format, size: Size, index: u64) -> String {
    let case =
        format.generate(&mut Choices::seeded(1, index), CaseSpec { size, index, constants: &[] });
    let case = case.unwrap_or_else(|error| panic!("{format}{size:?} {index}: {error}"));
    let text = String::from_utf8(case.text).unwrap();
    assert_eq!(format.validate(text.as_bytes()), Ok(case.maxima), "{format}{text}");
    text
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Requires every step to be valid, and stops when no run is left.
struct Steps<'a, F> {
    format: &'a Format,
    fails: F,
    runs_left: usize,
}

impl<F: FnMut(&str) -> bool> Predicate for Steps<'_, F> {
    fn test(&mut self, step: &[u8]) -> Answer {
        let (format, text) = (self.format, str::from_utf8(step).unwrap());
        assert_eq!(format.validate(step).err(), None, "{format}{text}");
        let Some(left) = self.runs_left.checked_sub(1) else { return Answer::Stop };
        self.runs_left = left;
        if (self.fails)(text) { Answer::Yes } else { Answer::No }
    }
}

impl<F: FnMut(&str) -> bool> Failures for Steps<'_, F> {
    type Failure = Vec<u8>;

    fn failure_on(&self, best: &[u8]) -> Vec<u8> {
        best.into()
    }

    /// A small sample that failed would replace the large input, and leave the passes untested.
    fn test_sample(&mut self, _: &[u8]) -> Result<Vec<u8>, Answer> {
        Err(Answer::Invalid)
    }
}

/// Shrinks an input while it `fails`.
fn shrunk(format: &Format, input: &str, fails: impl FnMut(&str) -> bool) -> String {
    shrunk_within(usize::MAX, format, input, fails)
}

fn shrunk_within(
    runs: usize,
    format: &Format,
    input: &str,
    mut fails: impl FnMut(&str) -> bool,
) -> String {
    assert!(fails(input));
    let mut driver =
        Driver::new(input.into(), Budget::USUAL, Steps { format, fails, runs_left: runs });
    let validity = Validity::Known { format, constants: &[], is_slow: false };
    shrink(&mut driver, validity, &Starts::NONE, |_, search| search());
    String::from_utf8(driver.best().into()).unwrap()
}
