//! What judging a case gives, and the one function that tells a failure from a suspect.
//!
//! When the candidate goes wrong, the result is [`Evidence`]: a verdict, and any doubts about it.
//! For example, a wrong answer on an input that no validator has seen has the doubt that the input
//! may be invalid. Stages and oracles add doubts, and [`classify`] alone decides what follows.

mod arbiter;

pub use arbiter::{Arbiter, Cause, FailingTest, Opinion, Overlooked};

use crate::verdict::{Check, Verdict};
use std::sync::Arc;
use twinfall_core::variables::Variables;

/// The value of [`Evidence::explored`] for every input that was made by a recipe, since those have no index.
pub const RECIPE_INDEX: u64 = 1 << 40;

#[derive(Clone, Debug)]
pub struct Evidence {
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    /// For a crash: the panic's place, the signal or the exit status. For a cross-check's
    /// objection: what is broken. Otherwise it is empty.
    pub site: String,
    /// The candidate crashed without saying at which line of its source.
    pub lacks_crash_line: bool,
    pub check: Check,
    /// Shared, because evidence is cloned often and an input may be huge.
    pub input: Arc<Vec<u8>>,
    /// `None` when nothing knows the right answer.
    pub expected: Option<Vec<u8>>,
    pub actual: Vec<u8>,
    /// The other runs that speak against `actual`, when nothing knows the right answer.
    pub contrasts: Vec<Contrast>,
    /// What happened, and hints: one sentence each.
    pub notes: Vec<String>,
    /// The end of a program's standard error.
    pub stderr: Vec<u8>,
    /// The run ended the candidate's thread or process, as a hang or a program's crash does.
    pub is_fatal: bool,
    /// The environment variables that twinfall set and that the candidate reads.
    pub variables: Variables,
    /// The candidate's source has something that those variables can change, such as a `set`.
    pub may_depend_on_variables: bool,
    /// Only a warm run has shown this verdict, so it must not be reported until a cold run agrees.
    pub is_unconfirmed: bool,
    /// The command that made the input, as it was before shrinking.
    pub generator_call: Option<String>,
    /// The input's index among the explored cases, which twinfall makes itself to add to the
    /// user's. `None` for any other input.
    pub explored: Option<u64>,
}

/// A run that a report shows beside the case: another input, or another program's output.
#[derive(Clone, Debug)]
pub struct Contrast {
    /// Heads the input, such as `Reversed`. Without an input it heads the output, such as `ben.py`.
    pub title: String,
    /// `None` if the run was on the case's own input.
    pub input: Option<Vec<u8>>,
    pub output: Vec<u8>,
}

/// A reason why the candidate may be right after all.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// Whole sentences that name the doubt, and what would settle it.
    pub text: String,
    /// The format rules that would make the input invalid if the statement promised them. It is an
    /// empty string if the input stays within what the samples show.
    pub assumption: Option<String>,
    /// How far a guessed input goes beyond the samples, from 0 (not at all) to 4 (a zero or a
    /// negative number). A report starts with the safest suspect.
    pub risk: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoubtKind {
    /// The input may be invalid.
    Input,
    /// The reference may be wrong on this input.
    Reference,
    /// Several answers may be right, or the expected one may not be the problem's.
    Answer,
    /// The problem does not state the limit that was broken, or an accepted solution breaks it too.
    Limit,
    /// The candidate goes wrong only when it is built with sanitizers.
    Sanitizer,
    /// The output breaks a relation that twinfall has only inferred, such as a symmetry.
    Relation,
    /// A helper was drafted by a language model, and the user has not removed its mark.
    Draft,
}

/// The value of `--explore`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Explore {
    /// Add twinfall's own cases to yours
    Auto,
    /// Run only your cases
    #[default]
    Off,
    /// As auto, and an explored suspect is a failure
    Trust,
}

/// The result of a run. When several apply, the one that is listed last here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Pass,
    /// Nothing went wrong, but no answer could be checked.
    Unchecked,
    Suspect,
    Fail,
    Error,
}

/// Gives [`Outcome::Fail`] or [`Outcome::Suspect`]. Searches, replays, merges and audits all ask here.
pub fn classify(evidence: &Evidence, explore: Explore) -> Outcome {
    if standing_doubts(evidence, explore).next().is_some() {
        Outcome::Suspect
    } else {
        Outcome::Fail
    }
}

/// The doubts that `--explore trust` does not overrule.
pub fn standing_doubts(evidence: &Evidence, explore: Explore) -> impl Iterator<Item = DoubtKind> {
    use DoubtKind::{Answer, Draft, Relation, Sanitizer};
    let is_trusted = explore == Explore::Trust && evidence.explored.is_some();
    let kinds = evidence.doubts.iter().map(|it| it.kind);
    kinds.filter(move |it| !is_trusted || matches!(it, Sanitizer | Answer | Relation | Draft))
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Unchecked => "unchecked",
            Self::Suspect => "suspect",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}

impl DoubtKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Reference => "reference",
            Self::Answer => "answer",
            Self::Limit => "limit",
            Self::Sanitizer => "sanitizer",
            Self::Relation => "relation",
            Self::Draft => "draft",
        }
    }
}

impl Doubt {
    pub fn new(kind: DoubtKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), assumption: None, risk: 0 }
    }

    pub fn unstated_limit() -> Self {
        let text =
            "The problem may allow more. State its limit with --time-limit or --memory-limit.";
        Self::new(DoubtKind::Limit, text)
    }
}

impl Evidence {
    pub fn new(verdict: Verdict, check: Check, input: Vec<u8>) -> Self {
        Self {
            verdict,
            doubts: Vec::new(),
            site: String::new(),
            lacks_crash_line: false,
            check,
            input: Arc::new(input),
            expected: None,
            actual: Vec::new(),
            contrasts: Vec::new(),
            notes: Vec::new(),
            stderr: Vec::new(),
            is_fatal: false,
            variables: Variables::default(),
            may_depend_on_variables: false,
            is_unconfirmed: false,
            generator_call: None,
            explored: None,
        }
    }

    pub fn has_doubt(&self, kind: DoubtKind) -> bool {
        self.doubts.iter().any(|it| it.kind == kind)
    }

    /// A report names each kind of doubt once, so a second one of a kind is dropped.
    pub fn add_doubt(&mut self, doubt: Doubt) {
        if !self.has_doubt(doubt.kind) {
            self.doubts.push(doubt);
        }
    }

    pub fn is_from_recipe(&self) -> bool {
        self.explored == Some(RECIPE_INDEX)
    }

    pub fn assumption(&self) -> Option<&str> {
        self.doubts.iter().find_map(|it| it.assumption.as_deref())
    }

    pub fn risk(&self) -> u8 {
        self.doubts.iter().map(|it| it.risk).max().unwrap_or(0)
    }

    /// Copies from `first` how its input was made: the generator's command and the explored index.
    /// A run on a shrunk input knows neither.
    pub fn with_source_of(self, first: &Self) -> Self {
        Self { generator_call: first.generator_call.clone(), explored: first.explored, ..self }
    }

    /// Whether both have the same verdict and crash site, and so look like one bug. Shrinking keeps
    /// a smaller input only if this holds, unless it was told to allow other kinds of failure.
    pub fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.site == other.site
    }

    /// Whether this is a wrong answer that is known, where `other` only breaks a cross-check. So it
    /// goes when a case shrinks to a size that the reference can answer.
    pub fn settles(&self, other: &Self) -> bool {
        other.check == Check::Relation
            && self.verdict == Verdict::WrongAnswer
            && matches!(self.check, Check::Reference | Check::Checker)
    }

    /// The answer that came with the input. Without a reference, a second run can only be checked against it.
    pub fn saved_answer(&self) -> Option<&[u8]> {
        self.expected.as_deref().filter(|_| {
            matches!(self.check, Check::SavedAnswer | Check::Checker | Check::Interactor)
        })
    }

    pub fn heap_bytes(&self) -> usize {
        let expected = self.expected.as_ref().map_or(0, Vec::len);
        let of_contrast = |it: &Contrast| it.input.as_ref().map_or(0, Vec::len) + it.output.len();
        let contrasts: usize = self.contrasts.iter().map(of_contrast).sum();
        self.input.len() + expected + self.actual.len() + self.stderr.len() + contrasts
    }
}

#[derive(Clone, Debug)]
pub enum Judgement {
    Pass(Check),
    Fail(Box<Evidence>),
    /// The problem does not allow the case. With it comes the validator's message, if there is one.
    Invalid(Option<String>),
    /// Nothing could tell the right answer.
    Unjudged,
    /// The source made no case at this index.
    Skipped,
    /// The source has no case at this index or at any later one.
    Ended,
}

impl Judgement {
    pub fn evidence_mut(&mut self) -> Option<&mut Evidence> {
        if let Self::Fail(evidence) = self { Some(evidence) } else { None }
    }

    pub fn evidence(self) -> Option<Evidence> {
        match self {
            Self::Fail(evidence) => Some(*evidence),
            _ => None,
        }
    }
}

impl From<Evidence> for Judgement {
    fn from(evidence: Evidence) -> Self {
        Self::Fail(Box::new(evidence))
    }
}

/// A judgement, with what a search counts about its case.
#[derive(Clone, Debug)]
pub struct Judged {
    pub judgement: Judgement,
    pub situations: u64,
    /// `None` unless a program ran.
    pub is_warm: Option<bool>,
    /// A hash of the input, if its source may make the same input twice.
    pub digest: Option<u64>,
}

impl From<Judgement> for Judged {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, situations: 0, is_warm: None, digest: None }
    }
}

#[cfg(test)]
mod tests {
    use super::DoubtKind::{Draft, Input, Limit, Reference, Sanitizer};
    use super::Outcome::{Fail, Suspect};
    use super::*;

    #[test]
    fn any_doubt_makes_a_suspect_unless_the_user_trusts_explored_cases() {
        for (kinds, explored, expected) in [
            (&[][..], None, [Fail, Fail]),
            (&[Input], Some(7), [Suspect, Fail]),
            (&[Limit, Reference], Some(7), [Suspect, Fail]),
            (&[Reference], None, [Suspect, Suspect]),
            (&[Input, Sanitizer], Some(7), [Suspect, Suspect]),
            (&[Input, Draft], Some(7), [Suspect, Suspect]),
        ] {
            let mut evidence = Evidence::new(Verdict::WrongAnswer, Check::Reference, Vec::new());
            evidence.doubts = kinds.iter().map(|&kind| Doubt::new(kind, "")).collect();
            evidence.explored = explored;
            let outcomes = [Explore::Auto, Explore::Trust].map(|it| classify(&evidence, it));
            assert_eq!(outcomes, expected, "{kinds:?}");
        }
    }
}
