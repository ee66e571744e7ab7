//! The guessed formats that a failure is shrunk within, in the order of their use.

use super::chance::FEW_INPUTS;
use super::guess::Guess;
use super::patterns::Fit;
use super::sketch::Sketch;
use crate::format::Format;
use crate::number::Number::Int;

/// The default has no format, and so changes no input.
#[derive(Default)]
pub struct ShrinkPlan {
    /// Without a validator, a cautious guess and then a bold one. With one, the bold guess and then
    /// the bare layout, since the validator knows better than any guessed rule.
    pub(crate) formats: Vec<Format>,
    pub(crate) has_validator: bool,
}

impl Guess {
    pub(super) fn bold(&self) -> Sketch {
        let mut sketch = self.sketch.clone();
        for (number, domain) in sketch.domains.iter_mut().enumerate() {
            domain.range.low = self.likely_least(number);
        }
        sketch
    }

    /// Guesses less where that saves few bytes, since many problems have a lower limit of 2 or 3.
    fn cautious(&self) -> Sketch {
        let mut sketch = self.bold();
        let skipped = usize::from(sketch.outline.has_tests);
        for (number, domain) in sketch.domains.iter_mut().enumerate().skip(skipped) {
            let seen = &self.sketch.domains[number].range;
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
        sketch
    }

    /// Keeps only the bounds of ids, by which the passes know them.
    fn bare(&self) -> Sketch {
        let mut sketch = self.sketch.without_rules();
        for (number, domain) in sketch.domains.iter_mut().enumerate() {
            let name = &sketch.outline.names[number];
            let is_counted_from_one = name.term != name.text || self.id_rule(number).is_some();
            domain.range.low = domain.range.low.clone().min(Int(is_counted_from_one.into()));
            domain.fit = Fit::Letters;
            sketch.rules.extend(self.id_rule(number).cloned());
        }
        sketch
    }
}

impl ShrinkPlan {
    pub fn new(guess: Option<&Guess>, has_validator: bool) -> Self {
        let sketches = guess.map(|it| {
            if has_validator { [it.bold(), it.bare()] } else { [it.cautious(), it.bold()] }
        });
        Self {
            formats: sketches.iter().flatten().filter_map(Sketch::format).collect(),
            has_validator,
        }
    }

    /// What [`Self::parse`] needs to make the same plan again.
    pub fn texts(&self) -> Vec<String> {
        self.formats.iter().map(Format::to_string).collect()
    }

    pub fn parse(texts: &[String], has_validator: bool) -> Option<Self> {
        let formats = texts.iter().map(|text| Format::parse(text).ok());
        Some(Self { formats: formats.collect::<Option<_>>()?, has_validator })
    }

    /// Whether it has a format, and each of them allows this input.
    pub fn fits(&self, input: &[u8]) -> bool {
        !self.formats.is_empty() && self.formats.iter().all(|it| it.validate(input).is_ok())
    }
}
