//! The public face of a format: parsing one, and validating inputs against it.

use crate::check::Breach;
use crate::generate::Override;
use crate::generate::{self, AttemptLimits, CaseSpec, Enumeration, Generated, INPUT_CAP, Step};
use crate::maxima::Maxima;
use crate::model::{Field, Item, Model, ROOT, Role, VarInfo};
use crate::read::Reader;
use crate::state::{State, Table};
use crate::syntax::{self, FormatError, Source};
use crate::template::Template;
use std::borrow::Cow;
use std::fmt;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::text::{InputError, decode};

const FEW_ATTEMPTS: usize = 6;
/// Checking a user's input gives up after this many evaluations.
const CHECK_STEPS: usize = 200_000_000;
/// After this many failed attempts, a case has under a hundredth of the size that was wanted.
const MANY_FAILURES: usize = 10;

#[derive(Debug)]
pub struct Format {
    source: Source,
    pub(crate) model: Model,
    template: Option<Template>,
    /// A blank line may be an empty list or word, and so cannot always be skipped.
    pub(crate) has_blank_lines: bool,
    /// A generated input may be parsed differently from how it was meant, so it must be read back
    /// to be sure.
    is_ambiguous: bool,
}

/// A valid input.
pub struct Case {
    pub text: Vec<u8>,
    pub maxima: Maxima,
    /// Names a rule that was so hard to meet that the case is far smaller than was wanted.
    pub obstacle: Option<FormatError>,
}

fn has_lists_to_choose(items: &[Item]) -> bool {
    items.iter().any(|item| match item {
        Item::Line(_) => false,
        Item::OneOf(_, lines) => {
            lines.iter().flat_map(|it| &it.fields).any(|it| matches!(it, Field::List(_)))
        }
        Item::Repeat(_, body) => has_lists_to_choose(body),
    })
}

impl Format {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        Self::parse_with(text, &[])
    }

    /// Parses a format together with `added` rules, which the user gave for this run only.
    pub fn parse_with(text: &str, added: &[String]) -> Result<Self, FormatError> {
        Self::new(syntax::parse(text, added)?, false)
    }

    /// Checks the syntax of rules whose format is not known yet.
    pub fn check_rules(added: &[String]) -> Result<(), FormatError> {
        syntax::parse("N\n", added).map(drop)
    }

    /// Like [`Self::parse`], but numbers need no bounds. The result can read inputs but cannot
    /// generate any.
    pub fn parse_unbounded(text: &str) -> Result<Self, FormatError> {
        Self::new(syntax::parse(text, &[])?, true)
    }

    fn new(source: Source, allows_unbounded: bool) -> Result<Self, FormatError> {
        let model = Model::new(&source, allows_unbounded)?;
        let has_blank_lines =
            model.vars.iter().any(|it| it.is_length() && it.range.low.sign() == 0);
        let is_odd = |it: &VarInfo| {
            it.role == Role::Length || it.may_be_empty || (it.is_text && it.range.low.sign() == 0)
        };
        let is_ambiguous = model.vars.iter().any(is_odd) || has_lists_to_choose(&model.items);
        let template = Template::new(&source.template)?;
        Ok(Self { source, model, template, has_blank_lines, is_ambiguous })
    }

    /// The plain form of an input: its words without the punctuation of `written as`, which is what
    /// the layout describes.
    pub(crate) fn plain<'t>(&self, input: &'t [u8]) -> Result<Cow<'t, str>, InputError> {
        match &self.template {
            Some(template) => template.plain(&decode(input)?).map(Cow::from),
            None => decode(input),
        }
    }

    pub(crate) fn has_template(&self) -> bool {
        self.template.is_some()
    }

    /// The inverse of [`Self::plain`]. `None` if the words do not fill the `written as` template.
    pub(crate) fn written(&self, plain: String) -> Option<Vec<u8>> {
        match &self.template {
            Some(template) => template.written(&plain).map(Vec::from),
            None => Some(plain.into()),
        }
    }

    /// The values of an input that fits the layout, whether or not it meets the rules.
    pub(crate) fn table(&self, input: &[u8]) -> Option<Table> {
        self.plain_table(&self.plain(input).ok()?)
    }

    /// Like [`Self::table`], for an input that is already without the punctuation of `written as`.
    pub(crate) fn plain_table(&self, plain: &str) -> Option<Table> {
        Some(self.read(plain, false, false).ok()?.state.table)
    }

    fn read_input<T>(
        &self,
        input: &[u8],
        checks: bool,
        cleans: bool,
        result: impl FnOnce(Reader<'_, '_>) -> T,
    ) -> Result<T, InputError> {
        let plain = self.plain(input)?;
        self.read(&plain, checks, cleans).map(result).map_err(|error| match self.template {
            Some(_) => error.without_line(),
            None => error,
        })
    }

    /// Reads a plain form by the layout. Also checks the rules if `checks`, and builds a tidy copy
    /// if `cleans`.
    pub(crate) fn read<'t>(
        &self,
        text: &'t str,
        checks: bool,
        cleans: bool,
    ) -> Result<Reader<'_, 't>, InputError> {
        let read = |heeds_blank_lines| {
            let mut reader = Reader::new(&self.model, text, heeds_blank_lines);
            reader.clean = cleans.then(String::new);
            reader.read()?;
            let checked = if checks { reader.state.check(CHECK_STEPS) } else { Ok(()) };
            let Err(Breach { rule, detail, place }) = checked else { return Ok(reader) };
            let separator = if detail.is_empty() { "" } else { ": " };
            let cause = format!("it breaks `{}`{separator}{detail}", self.model.rules[rule].0);
            // Line numbers are not stored for every word, so the input is read again to find this
            // word's line.
            let mut again = Reader::new(&self.model, text, heeds_blank_lines);
            again.sought = place.map(|(var, row)| (var, row, 0));
            again.read()?;
            match again.sought {
                Some((_, _, line @ 1..)) => Err(InputError::on_line(line, cause)),
                _ => Err(InputError::new(cause)),
            }
        };
        if self.has_blank_lines { read(true).or_else(|_| read(false)) } else { read(false) }
    }

    pub fn validate(&self, input: &[u8]) -> Result<Maxima, InputError> {
        self.read_input(input, true, false, |reader| Maxima::of(&reader.state))
    }

    /// Checks the layout, and that each word is an integer, a real or text as the format says. No
    /// other rule is checked.
    pub fn check_layout(&self, input: &[u8]) -> Result<(), InputError> {
        self.maxima(input).map(drop)
    }

    /// The maxima of an input that fits the layout, whether or not it meets the rules.
    pub fn maxima(&self, input: &[u8]) -> Result<Maxima, InputError> {
        self.read_input(input, false, false, |reader| Maxima::of(&reader.state))
    }

    /// Validates an input, and rewrites it with the tidy spacing that a judge would use.
    pub fn clean(&self, input: &[u8]) -> Result<Vec<u8>, InputError> {
        let plain = self.read_input(input, true, true, |reader| reader.clean)?;
        Ok(plain.and_then(|it| self.written(it)).unwrap_or_default())
    }

    pub(crate) fn is_readable(&self, text: &str) -> bool {
        match &self.template {
            Some(it) => it.written(text).is_some_and(|it| self.validate(it.as_bytes()).is_ok()),
            None => !self.is_ambiguous || self.read(text, true, false).is_ok(),
        }
    }

    /// The valid input that is nearest to `table` with these overrides, if it reads back.
    pub(crate) fn mend(&self, table: &Table, overrides: &[Override]) -> Option<Generated<'_>> {
        generate::mend(&self.model, table, overrides).filter(|it| self.is_readable(&it.text))
    }

    /// Generates a case. The same choices give the same case. An error names the rule that could
    /// not be met.
    pub fn generate(
        &self,
        choices: &mut Choices<'_>,
        spec: CaseSpec<'_>,
    ) -> Result<Case, FormatError> {
        match generate::generate(&self.model, choices, spec, AttemptLimits::FULL, &|text| self.is_readable(text)) {
            Ok(input) => {
                let rule = input.obstacle.filter(|_| input.failures > MANY_FAILURES);
                let obstacle = rule.map(|rule| &self.model.rules[rule]).map(|(text, at)| {
                    at.error(format!("a large input seldom meets `{text}`: say it with a property such as `distinct`, or give a --generator"))
                });
                let maxima = Maxima::of(&input.state);
                Ok(Case { maxima, text: self.written(input.text).unwrap_or_default(), obstacle })
            }
            Err(None) if self.template.is_some() => Err(self.source.template[0].1.error(
                "the layout does not fit `written as`: it needs the same words, with each list's length on a line before the list",
            )),
            Err(Some(rule)) => {
                let (text, at) = &self.model.rules[rule];
                Err(at.error(format!("no input could be made that meets `{text}` with the other rules: loosen it, or leave it to a --validator")))
            }
            Err(None) => {
                let (at, cap) =
                    (self.model.vars.first().map(|it| it.at).unwrap_or_default(), INPUT_CAP >> 20);
                Err(at.error(format!("no input of up to {cap} MiB could be made that reads back by this layout: lower its least sizes, or give each list a count")))
            }
        }
    }

    /// Like [`Self::generate`], but gives up after a few attempts, for a caller that can try
    /// another case instead.
    pub fn try_generate(&self, choices: &mut Choices<'_>, spec: CaseSpec<'_>) -> Option<Case> {
        let input = self.try_build(choices, spec).ok()?;
        let maxima = Maxima::of(&input.state);
        Some(Case { maxima, text: self.written(input.text)?, obstacle: None })
    }

    /// An error holds the rule that was in the way, if one was.
    pub(crate) fn try_build(
        &self,
        choices: &mut Choices<'_>,
        spec: CaseSpec<'_>,
    ) -> Result<Generated<'_>, Option<usize>> {
        let bytes = match spec.size > Size::Medium {
            true => INPUT_CAP,
            false => generate::least_bytes(&mut State::new(&self.model), ROOT),
        };
        let limits = AttemptLimits::little(FEW_ATTEMPTS, bytes);
        generate::generate(&self.model, choices, spec, limits, &|it| self.is_readable(it))
    }

    /// Fails if no input can be made.
    pub fn probe(&self) -> Result<(), FormatError> {
        let attempt = |(index, size)| {
            self.generate(&mut Choices::seeded(0, index), CaseSpec::new(size, index)).map(drop)
        };
        attempt((0, Size::Small)).or_else(|error| {
            let others = [Size::Small, Size::Small, Size::Small, Size::Medium, Size::Max];
            (100..).zip(others).find_map(|it| attempt(it).ok()).ok_or(error)
        })
    }

    /// Makes the next input of an enumeration.
    pub fn enumerate(&self, enumeration: &mut Enumeration) -> Step {
        match (enumeration.step(&self.model), &self.template) {
            (Step::Input(text), _) if !self.is_readable(&text) => Step::Nothing,
            (Step::Input(text), Some(it)) => it.written(&text).map_or(Step::Nothing, Step::Input),
            (step, _) => step,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}
