//! Objects to an output that does not have the form of an answer. For example, it is empty, lacks a
//! line, or has a remainder that is negative.
//!
//! The samples' answers and the statement suggest [`Rule`]s. A rule that is only a guess counts if
//! the solution itself keeps it on most of a fixed set of inputs.

mod counts;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use super::{Answered, CrossCheck, Runs, Setting};
use crate::formatted::Formatted;
use crate::oracles::{Comparison, Objection};
use parking_lot::Mutex;
use rules::{Known, Rule, Support};
use std::sync::Arc;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::Result;
use twinfall_format::CaseSpec;

/// How many inputs show what the solution usually prints. Each costs a cold run in a replay.
const USUAL_CASES: u64 = 20;
/// The solution usually keeps a rule if it breaks it on at most one in this many of them.
const CASES_PER_BREACH: usize = 5;

const DOUBT: &str = "No answer is known for this input. Work it out by hand, or give a brute force with --reference.";

/// An input, and the candidate's output on it.
type Example = (Vec<u8>, Vec<u8>);

struct Form {
    rules: Vec<Rule>,
    format: Option<Arc<Formatted>>,
    /// The format is written or stated. A learned one is not at hand when a case is replayed.
    is_format_saved: bool,
    are_inputs_valid: bool,
    /// A reference checks the solution's usual outputs, so one breach among them refutes a rule.
    has_reference: bool,
    /// Whether the solution usually keeps each rule. `None` until a rule is broken for the first time.
    kept: Mutex<Option<Vec<Option<bool>>>>,
}

pub fn new(setting: &Arc<Setting>) -> Option<Box<dyn CrossCheck>> {
    let Setting { spec, judges, candidate, .. } = &**setting;
    let rules = learn(&Known {
        samples: &judges.samples,
        asked: spec.statement.as_ref().and_then(|it| it.asked.as_ref()),
        source: candidate.program.source(),
        has_reals: judges.sample_decimals.is_some() || judges.tolerance.is_some(),
        is_caseless: matches!(judges.comparison, Comparison::Caseless | Comparison::Kattis),
    });
    let form = Form {
        rules,
        format: setting.format.clone(),
        is_format_saved: setting.is_format_saved(),
        are_inputs_valid: setting.is_format_sure || judges.validators.are_sure(),
        has_reference: spec.reference.is_some(),
        kept: Mutex::default(),
    };
    (!form.rules.is_empty()).then(|| Box::new(form) as _)
}

/// The rules that every sample keeps, with the plainest first. Without samples there are none.
fn learn(known: &Known<'_>) -> Vec<Rule> {
    if known.samples.is_empty() {
        return Vec::new();
    }
    let all = counts::not_empty(known).into_iter().chain(values::rules(known));
    let is_kept =
        |rule: &Rule| known.samples.iter().all(|it| rule.breach(&it.input, &it.answer).is_none());
    all.chain(counts::rules(known)).filter(is_kept).collect()
}

/// Runs the candidate on another input.
type Solve<'a> = dyn FnMut(&[u8]) -> Result<Option<Vec<u8>>> + 'a;

impl Form {
    /// The candidate's outputs on inputs that depend on the format alone, so that a replay sees the same.
    fn usual_examples(&self, solve: &mut Solve<'_>) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        let Some(formatted) = &self.format else { return Ok(examples) };
        for index in 0..USUAL_CASES {
            let size = if index % 2 == 0 { Size::Small } else { Size::Medium };
            let aim = CaseSpec { size, index, constants: &[] };
            let case = formatted.whole.try_generate(&mut Choices::seeded(0, index), aim);
            let Some(input) = case.map(|it| it.text) else { continue };
            examples.extend(solve(&input)?.map(|output| (input, output)));
        }
        Ok(examples)
    }

    /// Whether the solution usually keeps the rule at this position. `None` if nothing shows it.
    fn is_usually_kept(&self, position: usize, solve: &mut Solve<'_>) -> Result<Option<bool>> {
        if let Some(kept) = &*self.kept.lock() {
            return Ok(kept[position]);
        }
        // The lock is not held meanwhile, since a run may wait until other threads' runs have ended.
        let examples = self.usual_examples(solve)?;
        let is_kept = |rule: &Rule| {
            let breaches = examples.iter().filter(|it| rule.breach(&it.0, &it.1).is_some()).count();
            let allowed = if self.has_reference { 0 } else { examples.len() / CASES_PER_BREACH };
            (examples.len() >= CASES_PER_BREACH).then_some(breaches <= allowed)
        };
        Ok(self.kept.lock().get_or_insert_with(|| self.rules.iter().map(is_kept).collect())
            [position])
    }

    fn is_trusted(&self, position: usize, solve: &mut Solve<'_>) -> Result<bool> {
        Ok(match self.rules[position].support {
            // On an input that breaks a promise of the statement, a right solution prints anything.
            Support::Strong if self.are_inputs_valid => true,
            Support::Strong | Support::Fair => {
                self.is_usually_kept(position, solve)? != Some(false)
            }
            Support::Weak => {
                self.is_format_saved && self.is_usually_kept(position, solve)? == Some(true)
            }
        })
    }

    fn objection(&self, case: &Answered<'_>, solve: &mut Solve<'_>) -> Result<Option<Objection>> {
        for (position, rule) in self.rules.iter().enumerate() {
            // Most broken guesses are known to be wrong already, and a large output is slow to read.
            let is_refuted = rule.support != Support::Strong
                && self.kept.lock().as_ref().is_some_and(|it| it[position] == Some(false));
            if !is_refuted
                && let Some(note) = rule.breach(case.input, case.output)
                && self.is_trusted(position, solve)?
            {
                let (site, doubt) = (rule.name.into(), Some(DOUBT.into()));
                return Ok(Some(Objection {
                    site,
                    notes: vec![note],
                    doubt,
                    contrasts: Vec::new(),
                }));
            }
        }
        Ok(None)
    }
}

impl CrossCheck for Form {
    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>> {
        self.objection(case, &mut |input| runs.candidate(input))
    }
}
