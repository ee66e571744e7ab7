//! Tells which of a problem's drafted helpers a finding rests on.
//!
//! | A drafted | Puts in doubt |
//! |---|---|
//! | Reference | A wrong answer, unless a sample gives the answer |
//! | Checker | A wrong answer |
//! | Format | Whatever happens on an input that is no sample, unless a validator accepts it |

use crate::draft_mark::{MARK, is_marked};
use crate::evaluator::DraftDoubt;
use crate::evidence::{Doubt, DoubtKind, Evidence};
use crate::spec::{ProblemSpec, file_name, path_of};
use crate::verdict::{Check, Verdict};
use crate::words::joined;
use std::collections::HashMap;
use std::path::Path;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::text::{clean_plain, read_file, words};

/// The names of the helpers that have a draft's mark.
#[derive(Default)]
pub struct Drafted {
    reference: Option<String>,
    checker: Option<String>,
    format: Option<String>,
    /// For the digest of each sample's input, whether its answer is known.
    samples: HashMap<blake3::Hash, bool>,
}

/// A format tidies the spacing of a sample, so only the words count.
fn digest(input: &[u8]) -> blake3::Hash {
    blake3::hash(&Vec::from_iter(words(input)).join(&b' '))
}

impl Drafted {
    pub fn of(spec: &ProblemSpec) -> Result<Self> {
        let name = |path: Option<&Path>| path.filter(|it| is_marked(it)).map(file_name);
        let makes_inputs_valid = spec.validator.is_none() && !spec.is_format_stated();
        let mut drafted = Self {
            reference: name(path_of(&spec.reference)),
            checker: name(path_of(&spec.checker)),
            format: name(spec.format_path.as_deref().filter(|_| makes_inputs_valid)),
            samples: HashMap::new(),
        };
        let needs_samples = drafted.reference.is_some() || drafted.format.is_some();
        for sample in spec.samples.iter().filter(|it| needs_samples && it.origins.is_empty()) {
            let raw = ok_unless_fatal(read_file(&sample.input))?;
            if let Some(input) = raw.and_then(|it| clean_plain(&it).ok()) {
                *drafted.samples.entry(digest(&input)).or_default() |= sample.has_certain_answer();
            }
        }
        Ok(drafted)
    }

    pub fn has_format(&self) -> bool {
        self.format.is_some()
    }

    /// `None` if the evidence rests on no draft.
    pub fn doubt(&self, evidence: &Evidence) -> Option<DraftDoubt> {
        let sample = || self.samples.get(&digest(&evidence.input));
        let is_about_answer = matches!(evidence.verdict, Verdict::WrongAnswer | Verdict::Flaky)
            && matches!(evidence.check, Check::Reference | Check::Checker | Check::SavedAnswer);
        let reference =
            self.reference.as_ref().filter(|_| is_about_answer && sample() != Some(&true));
        let checker = self.checker.as_ref().filter(|_| is_about_answer);
        let format = self.format.as_ref().filter(|_| sample().is_none());
        let names = Vec::from_iter([reference, checker, format].into_iter().flatten().cloned());
        let (them, their) = match names.len() {
            0 => return None,
            1 => ("it", "its"),
            _ => ("them", "each one's"),
        };
        let names = joined(&names);
        let text = format!(
            "A language model drafted {names}, which may be wrong. To settle this, read {them} and delete {their} line with \"{MARK}\"."
        );
        let doubt = Doubt::new(DoubtKind::Draft, text);
        Some(DraftDoubt { doubt, is_about_input: format.is_some() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Check::{Checker, Limits, Reference, Relation};
    use Verdict::{RuntimeError, WrongAnswer};

    #[test]
    fn a_doubt_names_only_the_drafts_that_the_evidence_rests_on() {
        let [reference, checker, format] = ["brute", "checker", "format"].map(|it| Some(it.into()));
        let samples = HashMap::from([(digest(b"1 2\n"), true), (digest(b"3\n"), false)]);
        let drafted = Drafted { reference, checker, format, samples };
        for (verdict, check, input, expected) in [
            (WrongAnswer, Checker, "9\n", Some("brute, checker and format,")),
            (WrongAnswer, Checker, "1  2", Some("checker,")),
            (WrongAnswer, Checker, "3\n", Some("brute and checker,")),
            (WrongAnswer, Relation, "9\n", Some("format,")),
            (RuntimeError, Reference, "9\n", Some("format,")),
            (RuntimeError, Limits, "3\n", None),
        ] {
            let doubt = drafted.doubt(&Evidence::new(verdict, check, input.into()));
            let text = doubt.as_ref().map(|it| &it.doubt.text["A language model drafted ".len()..]);
            assert_eq!(text.and_then(|it| it.split(" which").next()), expected, "{input}");
            assert_eq!(doubt.is_some_and(|it| it.is_about_input), input == "9\n");
        }
    }
}
