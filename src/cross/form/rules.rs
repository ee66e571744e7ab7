//! The rules that an answer's form must keep, and what they are learned from.

use crate::oracles::judges::Sample;
use crate::statement::Asked;

/// What is known about a problem's answers before any search.
pub struct Known<'a> {
    pub samples: &'a [Sample],
    /// `None` without a statement.
    pub asked: Option<&'a Asked>,
    /// The candidate's source.
    pub source: &'a str,
    pub has_reals: bool,
    pub is_caseless: bool,
}

/// How much speaks for a rule, besides that the samples keep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    /// The statement says so, or no problem would allow otherwise.
    Strong,
    /// The samples are unlikely to keep it by chance. It counts unless the solution often breaks it.
    Fair,
    /// It counts only if the solution is seen to keep it on most inputs.
    Weak,
}

/// Given an input and an output, says in whole sentences how the output breaks a rule.
type Breach = dyn Fn(&[u8], &[u8]) -> Option<String> + Send + Sync;

pub struct Rule {
    /// Shrinking keeps to the cases that break a rule of the same name.
    pub name: &'static str,
    pub support: Support,
    breach: Box<Breach>,
}

impl Rule {
    pub fn new(
        name: &'static str,
        support: Support,
        breach: impl Fn(&[u8], &[u8]) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self { name, support, breach: Box::new(breach) }
    }

    pub fn breach(&self, input: &[u8], output: &[u8]) -> Option<String> {
        (self.breach)(input, output)
    }
}
