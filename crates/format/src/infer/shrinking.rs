//! Derives from a guess the formats that a failure is shrunk within, in the order of their use.

use super::guess::Guess;
use super::learned::LearnedFormat;
use super::patterns::Fit;
use super::significance::FEW_INPUTS;
use crate::format::Format;
use crate::number::Number::Int;

/// The guessed formats to shrink within. The default has none, and so changes no input.
#[derive(Default)]
pub struct ShrinkPlan {
    /// The formats in their order of use. Without a validator, the first mostly keeps the samples'
    /// lower bounds, and the second lowers them to the likely limits. With a validator, the first
    /// has those likely limits, and the second drops nearly all rules, since the validator knows
    /// better than any guessed rule.
    pub(crate) formats: Vec<Format>,
    pub(crate) has_validator: bool,
}

impl Guess {
    pub(super) fn bold(&self) -> LearnedFormat {
        let mut learned = self.learned.clone();
        for (number, domain) in learned.domains.iter_mut().enumerate() {
            domain.range.low = self.likely_least(number);
        }
        learned
    }

    /// Like `bold`, but keeps the samples' lower bounds where lowering them would save few bytes.
    /// Many problems have a lower limit of 2 or 3.
    fn cautious(&self) -> LearnedFormat {
        let mut learned = self.bold();
        let skipped = usize::from(learned.schema.has_tests);
        for (number, domain) in learned.domains.iter_mut().enumerate().skip(skipped) {
            let seen = &self.learned.domains[number].range;
            let floor = match self.is_size(number) {
                true if seen.low > Int(10) => continue,
                true if seen.high > seen.low => seen.low.clone(),
                _ if self.inputs < FEW_INPUTS && seen.low <= Int(4) => seen.low.clone(),
                true => Int(2),
                false if self.seen[number] <= self.inputs && self.id_rule(number).is_none() => {
                    Int(3)
                }
                false => continue,
            };
            domain.range.low = floor.min(seen.low.clone()).max(domain.range.low.clone());
        }
        learned
    }

    /// The format with no rules except the bounds of labels, such as `u <= N` for a vertex. The
    /// shrinking passes need those to know which numbers to renumber.
    fn bare(&self) -> LearnedFormat {
        let mut learned = self.learned.without_rules();
        for (number, domain) in learned.domains.iter_mut().enumerate() {
            let name = &learned.schema.names[number];
            let is_counted_from_one = name.term != name.text || self.id_rule(number).is_some();
            domain.range.low = domain.range.low.clone().min(Int(is_counted_from_one.into()));
            domain.fit = Fit::Letters;
            learned.rules.extend(self.id_rule(number).cloned());
        }
        learned
    }
}

impl ShrinkPlan {
    pub fn new(guess: Option<&Guess>, has_validator: bool) -> Self {
        let learned_formats = guess.map(|it| {
            if has_validator { [it.bold(), it.bare()] } else { [it.cautious(), it.bold()] }
        });
        Self {
            formats: learned_formats.iter().flatten().filter_map(LearnedFormat::format).collect(),
            has_validator,
        }
    }

    /// The texts of the formats, from which [`Self::parse`] makes the same plan again.
    pub fn texts(&self) -> Vec<String> {
        self.formats.iter().map(Format::to_string).collect()
    }

    pub fn parse(texts: &[String], has_validator: bool) -> Option<Self> {
        let formats = texts.iter().map(|text| Format::parse(text).ok());
        Some(Self { formats: formats.collect::<Option<_>>()?, has_validator })
    }

    /// Whether the plan has a format, and all of its formats allow this input.
    pub fn fits(&self, input: &[u8]) -> bool {
        !self.formats.is_empty() && self.formats.iter().all(|it| it.validate(input).is_ok())
    }
}
