//! Asks whether a broken time or memory limit is really the candidate's fault, and the same of a crash
//! in a search that runs no reference.

use super::judges::Judges;
use super::second_opinion::{Dispute, SecondOpinion};
use crate::evidence::{Cause, Opinion};
use crate::lazy_build::{LazyBuild, if_installed, run_alone};
use crate::paths::real;
use crate::verdict::Verdict;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::text::{number, words};
use twinfall_exec::{End, Limits};

/// An accepted solution that needs this fraction of the time limit counts as just as slow.
const NEARLY_ALL: f64 = 0.8;
/// Few problems allow more than this. If no limit is stated, only a run that needs even more is sure to fail.
const GENEROUS_TIME: Duration = Duration::from_secs(6);
const GENEROUS_MEMORY: u64 = 1 << 30;
/// No right solution needs seconds for an input this short whose numbers are this small.
const MAX_TRIVIAL_BYTES: usize = 40;
const MAX_TRIVIAL_NUMBER: f64 = 12.0;

/// Looks for one reason why a broken limit may not count, and returns it as sentences.
type Excuse = fn(&FairLimits, &Dispute<'_>) -> Result<Option<String>>;

pub struct FairLimits {
    pub judges: Arc<Judges>,
    /// The reference, built as a solution is, if it is an accepted one.
    pub accepted: Option<LazyBuild>,
}

impl FairLimits {
    /// The accepted solution, unless it is the candidate.
    fn other_accepted(&self, dispute: &Dispute<'_>) -> Option<&LazyBuild> {
        let own = dispute.candidate.path.as_deref().map(real);
        self.accepted.as_ref().filter(|it| Some(real(&it.source)) != own)
    }

    fn accepted_fails_too(&self, dispute: &Dispute<'_>) -> Result<Option<String>> {
        let accepted = self.other_accepted(dispute);
        let Some(program) = accepted.map(LazyBuild::if_it_builds).transpose()?.flatten() else {
            return Ok(None);
        };
        let run = run_alone(&program, dispute.input, self.judges.limits)?;
        Ok((run.end != End::Exited(0)).then(|| format!(
            "The accepted {} gives no answer to this input either, so the input may break a promise of the statement. Check it against the statement.",
            program.name
        )))
    }

    fn accepted_is_as_slow(&self, dispute: &Dispute<'_>) -> Result<Option<String>> {
        let (Dispute { candidate, input, .. }, accepted) = (dispute, self.other_accepted(dispute));
        let Some(program) = accepted.map(LazyBuild::if_it_builds).transpose()?.flatten() else {
            return Ok(None);
        };
        let limits = Limits::new(candidate.limits.time, self.judges.limits.memory);
        let run = run_alone(&program, input, limits)?;
        let is_as_slow = run.end.is_time_out() || run.cpu > limits.time.mul_f64(NEARLY_ALL);
        Ok(is_as_slow.then(|| format!(
            "The accepted {} is as slow on this input, so the judge may be faster or have no such test. To settle it, give a --time-limit that it keeps.",
            program.name
        )))
    }

    fn passes_under_pypy(&self, dispute: &Dispute<'_>) -> Result<Option<String>> {
        let Dispute { candidate, input, .. } = dispute;
        let pypy = candidate.under_pypy.as_deref().map(LazyBuild::if_it_builds);
        let Some(program) = pypy.transpose()?.flatten() else { return Ok(None) };
        let Some(run) = if_installed(run_alone(&program, input, candidate.limits))? else {
            return Ok(None);
        };
        Ok((run.end == End::Exited(0)).then(|| format!(
            "Under PyPy it takes only {:.1} s. Say which one the judge runs: --language pypy or --language python.",
            run.cpu.as_secs_f64()
        )))
    }

    fn keeps_generous_limits(&self, dispute: &Dispute<'_>) -> Result<Option<String>> {
        let Dispute { candidate, input, verdict, .. } = dispute;
        let is_small = |word| number(word).is_none_or(|it| it.abs() <= MAX_TRIVIAL_NUMBER);
        let (time, memory) = (candidate.limits.time, candidate.limits.memory);
        let limits = match verdict {
            _ if input.len() <= MAX_TRIVIAL_BYTES && words(input).all(is_small) => return Ok(None),
            Verdict::TimeLimit if !candidate.has_stated_time_limit && time < GENEROUS_TIME => {
                Limits::new(GENEROUS_TIME, self.judges.limits.memory)
            }
            Verdict::MemoryLimit if !candidate.has_stated_memory_limit => {
                Limits::new(time, GENEROUS_MEMORY.max(memory))
            }
            _ => return Ok(None),
        };
        let run = run_alone(&candidate.program, input, limits)?;
        let (need, option) = match verdict {
            Verdict::TimeLimit => (format!("{:.1} s", run.cpu.as_secs_f64()), "--time-limit"),
            _ => (format!("{} MiB", run.memory >> 20), "--memory-limit"),
        };
        Ok((run.end == End::Exited(0)).then(|| format!(
            "It needs {need}, which the problem may allow. State the problem's limit with {option}."
        )))
    }
}

impl SecondOpinion for FairLimits {
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>> {
        let (cause, checks): (_, &[Excuse]) = match dispute.verdict {
            Verdict::TimeLimit => (
                Cause::Time,
                &[Self::passes_under_pypy, Self::accepted_is_as_slow, Self::keeps_generous_limits],
            ),
            Verdict::MemoryLimit => (Cause::Memory, &[Self::keeps_generous_limits]),
            Verdict::RuntimeError if self.judges.reference.is_none() => {
                (Cause::Reference, &[Self::accepted_fails_too])
            }
            _ => return Ok(None),
        };
        let text = checks.iter().find_map(|check| check(self, dispute).transpose()).transpose()?;
        Ok(text.map(|it| Opinion::Doubted(cause, it)))
    }
}
