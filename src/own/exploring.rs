//! The cases that twinfall adds to a user's: what they are made from, and how far they can be believed.

use super::OwnProblem;
use super::learn::Learned;
use super::learning::Pending;
use crate::evidence::{Doubt, DoubtKind, Evidence};
use crate::formatted::Formatted;
use crate::sources::explored::ExploredCases;
use crate::verdict::Verdict;
use crate::words::quoted;
use itertools::Itertools;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_format::{Precondition, Risk};

/// A format that goes as far as the problem's limits, or as far as they are guessed to go.
pub struct Largest {
    pub formatted: Arc<Formatted>,
    /// The numbers in the programs' sources.
    pub constants: Vec<i64>,
    learned: Option<Arc<Learned>>,
}

impl Largest {
    /// Whether its inputs may be invalid.
    pub fn is_guessed(&self) -> bool {
        self.learned.as_ref().is_some_and(|it| it.guess.is_some() || it.statement.is_some())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.formatted.digest == other.formatted.digest
    }

    /// The guessed format with large values also in the lists that the samples keep small, if it has any.
    pub fn with_free_lists(&self) -> Option<Self> {
        let text =
            self.learned.as_ref()?.guess.as_ref()?.largest_with_free_lists(&self.constants)?;
        let formatted = Arc::new(Formatted::learned(&text, &self.formatted.rules).ok()?);
        Some(Self { formatted, constants: self.constants.clone(), learned: self.learned.clone() })
    }

    /// The doubt about an input that was built to break a limit.
    pub fn doubt(&self, input: &[u8]) -> Option<Doubt> {
        self.learned
            .as_ref()
            .filter(|_| self.is_guessed())
            .map(|it| it.doubt(input, Verdict::TimeLimit))
    }
}

impl Learned {
    /// Says what a guessed input assumes beyond the samples or the statement, and how to settle that.
    fn doubt(&self, input: &[u8], verdict: Verdict) -> Doubt {
        if let Some(statement) = &self.statement {
            return statement.doubt(verdict);
        }
        let needs = self.guess.as_ref().map(|it| it.preconditions(input)).unwrap_or_default();
        let conditions = needs.iter().map(|it| &it.condition).join(" and ");
        let options = needs.iter().map(|it| format!("--where {}", quoted(&it.rule))).join(" ");
        let text = match needs.is_empty() {
            true => "twinfall made this input like the samples. If the statement allows it, --explore trust makes this a failure.".into(),
            false => format!(
                "This input is allowed only if {conditions}. If the statement forbids that, add {options}. If not, --explore trust makes this a failure."
            ),
        };
        // After a comma, `3 <= N, A <= 9` would put both bounds on both names.
        let needs_brackets =
            |rule: &str| needs.len() > 1 && (rule.contains(" if ") || rule.contains(" or "));
        let part = |it: &Precondition| {
            if needs_brackets(&it.rule) { format!("({})", it.rule) } else { it.rule.clone() }
        };
        let rule = needs.iter().map(part).join(" and ");
        let risk = if needs.is_empty() {
            Risk::Alike
        } else {
            self.material.risk_of(input).max(Risk::Within)
        };
        Doubt { kind: DoubtKind::Input, text, assumption: Some(rule), risk: risk as u8 }
    }
}

impl OwnProblem {
    /// Whether twinfall adds cases of its own to those that the problem has.
    pub fn is_explored(&self) -> bool {
        self.spec.explores && !self.spec.is_made_by_format()
    }

    /// A clone that makes the explored cases of a learned format.
    pub fn exploring(&self, learned: &Arc<Learned>) -> Self {
        let (material, judges) =
            (&learned.material, self.format_judges.for_exploring(!learned.is_validated));
        let explored = Some((Arc::clone(learned), Arc::new(ExploredCases::new(material))));
        Self { explored, format_judges: Arc::new(judges), mixes: Arc::default(), ..self.clone() }
    }

    /// Whether this clone makes explored cases that may be invalid, because neither a validator nor
    /// a written format checks them.
    pub fn is_guessed(&self) -> bool {
        self.explored.as_ref().is_some_and(|(it, _)| !it.is_validated)
    }

    /// How many cases this clone's workers can make.
    pub fn indices(&self) -> u64 {
        if self.explored.is_some() { u64::MAX } else { self.spec.indices() }
    }

    pub fn learned_format(&self) -> Option<String> {
        self.explored.as_ref()?.0.text.clone()
    }

    /// Whether this clone's explored cases may include this input, so that it can shrink it.
    pub fn may_make(&self, input: &[u8]) -> bool {
        self.explored.as_ref().is_some_and(|(learned, _)| {
            let formatted = &learned.material.formatted;
            match learned.guess {
                Some(_) => formatted.case(input.into()).is_ok(),
                None => formatted.format.validate(input).is_ok(),
            }
        })
    }

    /// A format that this input meets, within which the inputs near it are as likely to be valid.
    pub fn format_around(&self, input: &[u8]) -> Option<Arc<Formatted>> {
        let formatted = self.format()?;
        if formatted.format.validate(input).is_ok() {
            return Some(Arc::clone(formatted));
        }
        let narrowest = self.explored.as_ref()?.0.guess.as_ref()?.narrowest(input, &[])?;
        Formatted::learned(&narrowest.to_string(), &formatted.rules).ok().map(Arc::new)
    }

    pub fn doubt_about(&self, evidence: &Evidence) -> Option<Doubt> {
        let (learned, _) = self.explored.as_ref().filter(|_| self.is_guessed())?;
        let doubt = learned.doubt(&evidence.input, evidence.verdict);
        Some(self.letting_search_go_on(doubt, evidence.verdict))
    }

    /// A suspect with an assumption soon ends the search, and hides others with the same one. An
    /// output that may be another right answer must do neither, so its doubt gets no assumption.
    pub(super) fn letting_search_go_on(&self, mut doubt: Doubt, verdict: Verdict) -> Doubt {
        let may_be_right = verdict == Verdict::WrongAnswer && self.judges.allows_any_answer();
        doubt.assumption.take_if(|_| may_be_right);
        doubt
    }

    /// Whether the reference behaves on a guessed input as it does on valid ones.
    pub fn is_credible(&self, evidence: &Evidence) -> Result<bool> {
        let Some((learned, cases)) = &self.explored else { return Ok(true) };
        let risk = evidence.explored.and_then(|index| cases.risk_at(index));
        if risk == Some(Risk::Odd) && evidence.verdict != Verdict::WrongAnswer {
            return Ok(false);
        }
        // That a brute force happens to be quick on a huge input says nothing about the statement's limits.
        if risk == Some(Risk::Huge)
            && evidence.verdict.is_limit()
            && !self.judges.is_reference_accepted
        {
            return Ok(false);
        }
        let Some(answer) = evidence.expected.as_ref().filter(|_| self.judges.reference.is_some())
        else {
            return Ok(true);
        };
        let trip = || self.checked_reference.as_ref().map(|it| it.trip(&evidence.input, answer));
        Ok(learned.answers.as_ref().is_none_or(|it| it.allow(answer))
            && trip().transpose()?.flatten().is_none())
    }

    /// Makes fewer explored cases of the kind that this evidence came from or, if `entirely`, none.
    pub fn avoid_cases_like(&self, evidence: &Evidence, entirely: bool) {
        if let Some(((_, cases), index)) = self.explored.as_ref().zip(evidence.explored) {
            cases.avoid(index, entirely);
        }
    }

    /// Makes no more cases that are less likely to be valid than this suspect's input.
    pub fn avoid_riskier_than(&self, suspect: &Evidence) {
        if let Some((learned, cases)) = &self.explored {
            cases.keep_within(learned.material.risk_of(&suspect.input));
        }
    }

    /// Whether a written format or a validator says which inputs are valid.
    pub fn has_sure_format(&self) -> bool {
        self.spec.format.is_some() || self.judges.validators.are_sure()
    }

    /// Whether the problem's limits are known, and need not be guessed from the samples.
    pub fn has_known_limits(&self) -> bool {
        self.has_sure_format() || self.spec.usable_statement().is_some()
    }

    /// The bounds of the written format, or of the one learned from the validator, that none of
    /// these inputs reaches. The call waits until the format is learned. `None` if there is no such
    /// format, or if it does not fit the inputs.
    pub fn unreached_bounds(
        &self,
        inputs: impl Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Vec<String>>> {
        if let Some(written) = &self.spec.format {
            return Ok(written.whole.unreached_bounds(inputs, &[]));
        }
        let learned =
            self.has_sure_format().then(|| self.learning.finish(u64::MAX)).transpose()?.flatten();
        Ok(learned.and_then(|it| {
            it.material.formatted.whole.unreached_bounds(inputs, it.guessed_lines.as_ref()?)
        }))
    }

    /// The format as far as the validator's answers have shown it, for a search that cannot wait.
    pub fn largest_so_far(&self) -> Pending<Largest> {
        let draft = self.learning.draft().map(|it| it.0).filter(|it| it.guess.is_none());
        draft.map_or(Pending::NotYet, |draft| {
            let (formatted, constants) = (draft.material.formatted.clone(), self.constants.clone());
            Pending::Ready(Largest { formatted, constants, learned: Some(draft) })
        })
    }

    /// The format for the search for slow inputs. Asking starts the learning, and does not wait for it.
    pub fn largest(&self) -> Result<Pending<Largest>> {
        let constants = self.constants.clone();
        if let Some(formatted) = self.spec.format.clone() {
            return Ok(Pending::Ready(Largest { formatted, constants, learned: None }));
        } else if !self.spec.explores {
            return Ok(Pending::Never);
        }
        self.learning.poll(u64::MAX)?.try_map(|(learned, _)| {
            let formatted = match &learned.guess {
                Some(guess) => Arc::new(Formatted::learned(
                    &guess.largest(&constants),
                    &learned.material.formatted.rules,
                )?),
                None => Arc::clone(&learned.material.formatted),
            };
            Ok(Largest { formatted, constants, learned: Some(learned) })
        })
    }
}
