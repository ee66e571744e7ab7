//! Keeps a guessed input as near to the samples as it can be, so that it is likely to be valid.
//!
//! For example, a failure may turn up on an input with N = 1 and A = 0, where the samples have neither.
//! If it fails with A = 1 too, the suspect needs only the assumption that N may be 1.

use super::guess::Guess;
use super::hypothesis::{ALL_STEPS, Test};
use crate::format::Format;

impl Guess {
    /// The format that allows what the samples show, and beyond that only what this input needs.
    /// `added` are further rules. `None` if the input does not have the samples' layout.
    pub fn narrowest(&self, input: &[u8], added: &[String]) -> Option<Format> {
        let (mut learned, schema) = (self.careful(), &self.learned.schema);
        let mut table = schema.loose.table(input)?;
        learned.widen(&table);
        let mut holds =
            |rule: &_| Test::of(schema, rule).is_some_and(|it| it.holds(&mut table, ALL_STEPS));
        learned.rules.retain(&mut holds);
        Format::parse_with(&learned.text(|_| None), added).ok()
    }

    /// The input that is nearest to this one and meets `rule`, which is one of its
    /// [preconditions](Self::preconditions). It needs no new assumption.
    pub fn without_breach(&self, input: &[u8], rule: &str, added: &[String]) -> Option<Vec<u8>> {
        let format = self.narrowest(input, &[added, &[rule.into()]].concat())?;
        format.mended(&format.table(input)?, &[]).filter(|it| format.validate(it).is_ok())
    }
}
