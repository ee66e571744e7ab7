//! Kattis's output validators: the default one, and what a package's own is given and writes.

use parking_lot::Mutex;
use std::sync::Arc;
use twinfall_core::error::{Result, bail};

/// How a package's own output validator is called.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// The arguments that are passed after the file names.
    pub arguments: Vec<String>,
    /// Where the feedback of the latest run is kept, if anything needs it.
    pub feedback: Option<Arc<Mutex<Feedback>>>,
}

/// What an output validator has written to its feedback folder.
#[derive(Clone, Debug, Default)]
pub struct Feedback {
    pub message: String,
    pub score: Option<f64>,
    /// The share of the test's greatest score that it gets.
    pub multiplier: Option<f64>,
}

impl Call {
    pub fn with_arguments(&self, arguments: Vec<String>) -> Self {
        Self { arguments, ..self.clone() }
    }

    /// `read` gives the content of a file in the feedback folder.
    pub fn keep_feedback(&self, read: impl Fn(&str) -> Vec<u8>) {
        if let Some(kept) = &self.feedback {
            let [score, multiplier] =
                ["score.txt", "score_multiplier.txt"].map(|it| float(read(it).trim_ascii()));
            let message = String::from_utf8_lossy(&read("judgemessage.txt")).into();
            *kept.lock() = Feedback { message, score, multiplier };
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultValidator {
    is_case_sensitive: bool,
    is_space_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// C's white space has the vertical tab too.
fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

/// `inf` and `nan` are words like any other.
fn float(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|it: &f64| it.is_finite())
}

impl DefaultValidator {
    pub fn new(flags: &[String]) -> Result<Self> {
        let (mut validator, mut flags) = (Self::default(), flags.iter());
        while let Some(flag) = flags.next() {
            let mut tolerance = || match flags.next().and_then(|it| float(it.as_bytes())) {
                Some(value @ 0.0..) => Ok(Some(value)),
                _ => bail!("the output validator's flag {flag} lacks its tolerance"),
            };
            match flag.as_str() {
                "case_sensitive" => validator.is_case_sensitive = true,
                "space_change_sensitive" => validator.is_space_sensitive = true,
                "float_absolute_tolerance" => validator.absolute = tolerance()?,
                "float_relative_tolerance" => validator.relative = tolerance()?,
                "float_tolerance" => [validator.absolute, validator.relative] = [tolerance()?; 2],
                _ => bail!("the default output validator has no flag {flag:?}"),
            }
        }
        Ok(validator)
    }

    /// Splits a text into tokens. With `space_change_sensitive`, each run of white space is a part
    /// too.
    fn parts<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let keeps_space = self.is_space_sensitive;
        text.chunk_by(|a, b| is_space(a) == is_space(b))
            .filter(move |it| keeps_space || !is_space(&it[0]))
    }

    fn is_same(&self, expected: &[u8], actual: &[u8]) -> bool {
        match self.absolute.or(self.relative).and_then(|_| float(expected)) {
            Some(expected) => float(actual).is_some_and(|actual| {
                let bounds = [self.absolute, self.relative.map(|it| it * expected.abs())];
                bounds.into_iter().flatten().any(|it| (actual - expected).abs() <= it)
            }),
            None if self.is_case_sensitive => expected == actual,
            None => expected.eq_ignore_ascii_case(actual),
        }
    }

    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let mut actual = self.parts(actual);
        self.parts(expected).all(|it| actual.next().is_some_and(|own| self.is_same(it, own)))
            && actual.next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(flags: &str) -> Result<DefaultValidator> {
        DefaultValidator::new(&Vec::from_iter(flags.split_whitespace().map(String::from)))
    }

    #[test]
    fn each_flag_changes_what_the_specification_says() {
        for (flags, expected, actual, is_right) in [
            ("", "Yes 1\n", " yES\x0B\r\n1", true),
            ("", "1", "1.0", false),
            ("", "1", "1 1", false),
            ("", "\u{e9}", "\u{c9}", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a b\n", "a\tb\n", false),
            ("float_absolute_tolerance 0.5", "100 0.0314", "100.5 3.14e-2", true),
            ("float_absolute_tolerance 0.5", "100", "101", false),
            ("float_relative_tolerance 0.01", "100", "+101.", true),
            ("float_relative_tolerance 0.01", "0", ".001", false),
            ("float_tolerance 0.01", "0 100", ".001 101", true),
            ("float_tolerance 1", "1", "nan", false),
            ("float_tolerance 1", "inf", "INF", true),
        ] {
            let accepts = with(flags).unwrap().accepts(expected.as_bytes(), actual.as_bytes());
            assert_eq!(accepts, is_right, "{flags}: {actual:?}");
        }
        assert!(with("float_tolerance").is_err() && with("exact").is_err());
    }
}
