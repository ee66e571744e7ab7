//! The codec of a problem with a format, which is written, learned or read from the statement.

use crate::codec::Codec;
use crate::statement::Statement;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use twinfall_core::text::{InputError, decode, read_file, short_hash};
use twinfall_format::{Case, Format, FormatError};

/// What messages say in place of a file name, since a learned format has no file.
const LEARNED: &str = "the learned format";

#[derive(Debug)]
pub struct Formatted {
    /// The format's file or, if it has none, what messages call it.
    pub path: PathBuf,
    pub has_file: bool,
    /// The rules of `--where`.
    pub rules: Vec<String>,
    /// The format with those rules.
    pub format: Format,
    /// The format as its file has it.
    pub whole: Format,
    /// Changes when the format does, but not with its comments or its spacing.
    pub digest: String,
    /// The format was learned, so its rules are only guesses. Any input that fits its layout counts
    /// as a case, even if it breaks a rule.
    is_learned: bool,
}

fn located(path: &Path, rules: &[String], error: &FormatError) -> Error {
    let FormatError { at, message } = error;
    Error::usage(match rules.get(at.line.wrapping_sub(1)).filter(|_| at.is_added) {
        Some(rule) => format!("--where {rule:?}, column {}: {message}", at.column),
        None => format!("{}, {error}", path.display()),
    })
}

impl Formatted {
    pub fn read(path: &Path, rules: &[String]) -> Result<Self> {
        let raw = read_file(path)?;
        let text = decode(&raw).map_err(|error| Error::in_file(path.display(), error))?;
        Ok(Self { has_file: true, ..Self::parse(&text, path, rules, false)? })
    }

    pub fn of_statement(statement: &Statement, rules: &[String]) -> Result<Self> {
        let name = format!("the format of {}", statement.name());
        Self::parse(statement.usable_format().unwrap_or_default(), name.as_ref(), rules, false)
    }

    pub fn learned(text: &str, rules: &[String]) -> Result<Self> {
        Self::parse(text, Path::new(LEARNED), rules, true)
    }

    /// Refuses a malformed `--where` at once, although its format is still to be learned.
    pub fn check_rules(rules: &[String]) -> Result<()> {
        Format::check_rules(rules).map_err(|it| located(Path::new(LEARNED), rules, &it))
    }

    fn parse(text: &str, path: &Path, rules: &[String], is_learned: bool) -> Result<Self> {
        let parse = |rules| Format::parse_with(text, rules).map_err(|it| located(path, rules, &it));
        let (whole, format) = (parse(&[])?, parse(rules)?);
        let digest = short_hash(whole.to_string().as_bytes());
        let (path, rules) = (path.into(), rules.into());
        Ok(Self { path, has_file: false, rules, format, whole, digest, is_learned })
    }

    /// Says in which file, or in which `--where`, an error is.
    pub fn locate(&self, error: &FormatError) -> Error {
        located(&self.path, &self.rules, error)
    }

    /// A rule for `--where` that leaves out this input and larger ones.
    pub fn rule_against(&self, input: &[u8]) -> Option<String> {
        let (format, maxima) = (&self.format, self.format.maxima(input).ok()?);
        let bounds = [format.small_maxima(), format.tiny_maxima()];
        bounds.iter().find_map(|it| format.rule_against(&maxima, it)).filter(|_| !self.is_learned)
    }

    /// Whether an input is one of the problem's, even if `--where` leaves it out.
    pub fn allows(&self, input: &[u8]) -> bool {
        if self.is_learned { self.whole.maxima(input) } else { self.whole.validate(input) }.is_ok()
    }

    pub fn case(&self, text: Vec<u8>) -> Result<Case, InputError> {
        let maxima =
            if self.is_learned { self.format.maxima(&text) } else { self.format.validate(&text) };
        Ok(Case { maxima: maxima?, text, obstacle: None })
    }
}

impl Codec for Formatted {
    type Case = Case;
    type Output = Vec<u8>;

    fn parse(&self, text: Vec<u8>) -> Result<Option<Case>> {
        Ok(self.case(text).ok())
    }

    /// Checks against the format without `--where`. A generator is not blamed for an input that
    /// breaks only a `--where` rule.
    fn objection(&self, text: &[u8]) -> Option<String> {
        Some(format!("{} rejects: {}", self.path.display(), self.whole.validate(text).err()?))
    }

    fn case_text<'a>(&self, case: &'a Case) -> Cow<'a, [u8]> {
        (&case.text).into()
    }

    fn output_text(&self, output: &Vec<u8>) -> Vec<u8> {
        output.clone()
    }
}
