//! An own problem as one stage of exploring sees it, for one candidate.

use super::OwnProblem;
use super::learn::Learned;
use super::shrink::known;
use super::within::novelty;
use crate::corpus::ProblemRecord;
use crate::executor::ProgramExecutor;
use crate::harness::{AnyProblem, Explored};
use crate::oracle::sparing::{Sparing, SparingOracle};
use crate::shrinking::Shrinking;
use crate::source::explored::{ExploredCases, ExploredSource, Material};
use crate::verdict::{Failure, Novelty, Verdict};
use crate::worker::{Worker, worker};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use twinfall_core::error::Result;
use twinfall_core::text::InputError;
use twinfall_format::{Guess, Precondition, Risk, ShrinkPlan, Starts, Validity};

const WITHIN_SAMPLES: &str = "twinfall made the case, and it stays within the ranges and rules that the samples show. It is valid unless the statement promises more: check that, or give --validator.";

pub struct Exploration {
    problem: Arc<OwnProblem>,
    learned: Arc<Learned>,
    cases: Arc<ExploredCases>,
    oracle: Arc<Sparing>,
}

pub fn joined(
    needs: &[Precondition],
    part: fn(&Precondition) -> &String,
    separator: &str,
) -> String {
    Vec::from_iter(needs.iter().map(|it| part(it).as_str())).join(separator)
}

/// Says what an input assumes, and how to settle that.
pub fn remark(needs: &[Precondition]) -> String {
    if needs.is_empty() {
        return WITHIN_SAMPLES.into();
    }
    let (condition, rule) =
        (joined(needs, |it| &it.condition, " and "), joined(needs, |it| &it.rule, ", "));
    let option = shlex::try_quote(&rule).unwrap_or_default();
    format!(
        "twinfall made the case, and it is valid only if {condition}, which no sample shows. If not, the line `{rule}` says so in a format, and --where {option} for one run. `twinfall format` prints the format with these names."
    )
}

impl Exploration {
    pub fn new(problem: &Arc<OwnProblem>, learned: &Arc<Learned>) -> Self {
        let oracle = Arc::new(problem.oracle.for_exploring(!learned.is_validated));
        let Material { formatted, originals, .. } = &*learned.material;
        for maxima in originals.iter().filter_map(|it| formatted.format.maxima(it).ok()) {
            oracle.trust.iter().for_each(|trust| trust.note_given(&maxima));
        }
        let cases = Arc::new(ExploredCases::new(&learned.material));
        Self { problem: Arc::clone(problem), learned: Arc::clone(learned), cases, oracle }
    }

    pub fn worker(&self, executor: ProgramExecutor) -> Result<Box<dyn Worker>> {
        let codec = &self.learned.material.formatted;
        Ok(worker(
            codec,
            ExploredSource::new(&self.cases),
            SparingOracle::new(&self.oracle, codec)?,
            executor.with(self.problem.interaction.as_ref())?,
        ))
    }

    fn needs(&self, input: &[u8]) -> Vec<Precondition> {
        self.learned.guess.as_ref().map(|it| it.preconditions(input)).unwrap_or_default()
    }

    /// Makes no further assumption, unless the case would be too long to read without.
    fn shrink_guessed(&self, guess: &Guess, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let Material { formatted, .. } = &*self.learned.material;
        if let Some(answers) = self.learned.answers.clone() {
            shrinking.driver.predicate.is_credible =
                Box::new(move |it| it.expected.as_ref().is_none_or(|it| answers.allow(it)));
        }
        let own = self.cases.format_at(shrinking.driver.predicate.best.explored.unwrap_or(0));
        let preferred = &[self.cases.format_at(0), &formatted.format, own];
        // The plan's formats lack the user's rules.
        let plan = match formatted.rules.is_empty() {
            true => &ShrinkPlan::new(Some(guess), self.learned.is_validated),
            false => &ShrinkPlan::default(),
        };
        self.problem.shrink_within(Validity::Guessed { plan, preferred }, &Starts::NONE, shrinking)
    }
}

impl Explored for Exploration {
    fn learned_format(&self) -> Option<&str> {
        self.learned.text.as_deref()
    }

    fn is_validated(&self) -> bool {
        self.learned.is_validated
    }

    fn is_credible(&self, failure: &Failure) -> Result<bool> {
        let risk = failure.explored.and_then(|index| self.cases.risk_at(index));
        if risk == Some(Risk::Odd) && failure.verdict != Verdict::WrongAnswer {
            return Ok(false);
        }
        let Some((trust, answer)) = self.oracle.trust.as_ref().zip(failure.expected.as_ref())
        else {
            return Ok(true);
        };
        Ok(self.learned.answers.as_ref().is_none_or(|it| it.allow(answer))
            && trust.is_defined(&self.learned.material.formatted.format, &failure.input, answer)?)
    }

    fn assumption(&self, input: &[u8]) -> String {
        joined(&self.needs(input), |it| &it.rule, ", ")
    }

    fn give_up(&self, index: u64, is_settled: bool) {
        self.cases.give_up(index, is_settled);
    }
}

impl AnyProblem for Exploration {
    fn name(&self) -> &str {
        self.problem.name()
    }

    fn generator_version(&self) -> String {
        self.problem.generator_version()
    }

    fn record(&self) -> Option<ProblemRecord> {
        self.problem.record()
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        self.problem.clean(raw)
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let Material { formatted, constants, .. } = &*self.learned.material;
        match &self.learned.guess {
            Some(guess) => self.shrink_guessed(guess, shrinking)?,
            None => {
                let validity = known(&formatted.format, constants, shrinking);
                self.problem.shrink_within(validity, &Starts::NONE, shrinking)?
            }
        }
        shrinking.is_inferred = !self.learned.is_validated;
        shrinking.remarks.push(match &self.learned.text {
            _ if shrinking.is_inferred => remark(&self.needs(shrinking.driver.best())),
            Some(_) => "twinfall made the case from a format that it learned, and the validator accepts it.".into(),
            None => "twinfall made the case from the format, to look where the generator does not.".into(),
        });
        Ok(())
    }

    fn novelty(&self, failure: &Failure) -> Result<Option<Novelty>> {
        // A guessed case has passed the same checks for being credible, and says what it assumes.
        let novelty = novelty(&self.oracle, &self.learned.material.formatted, failure)?;
        Ok(novelty.filter(|it| self.learned.is_validated || !it.is_trusted))
    }

    fn set_wary(&self, is_wary: bool) {
        self.oracle.is_wary.store(is_wary, Relaxed);
    }

    fn reach(&self) -> Option<String> {
        // A guessed case that the reference does not answer is dropped, and has no part in its reach.
        self.oracle
            .describe_reach(&self.learned.material.formatted)
            .filter(|_| self.learned.is_validated)
    }
}
