//! Compares warm runs with fresh ones, and leaves a runner that is wrong.

use super::{Runner, hash};
use crate::warm::Level;
use crate::{End, Job, Run};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;

/// A program may be random by design. To find out, one case is repeated this often or this long.
const PROBES: usize = 16;
const PROBE_TIME: Duration = Duration::from_secs(1);

const DIFFERS: &str = "gave another result than in a fresh process";
pub const FAILS: &str = "failed on a case that it passes in a fresh process";

fn is_same(a: &Run, b: &Run) -> bool {
    a.end == b.end && a.stdout == b.stdout
}

/// The share of runs that give what the one before them gave.
fn share_of_repeats(runs: &[Run]) -> f64 {
    let repeats = runs.windows(2).filter(|pair| is_same(&pair[0], &pair[1])).count();
    repeats as f64 / (runs.len().max(2) - 1) as f64
}

impl Runner {
    /// Distrusts the warm runner if it has just given another output than this fresh run.
    pub fn audit(&self, job: &Job<'_>, fresh: &Run) -> Result<()> {
        let (input, output) = (hash(job.input), hash(&fresh.stdout));
        if fresh.end == End::Exited(0)
            && self.recent.iter().any(|it| it[0] == input && it[1] != output)
            && self.is_steady(job, fresh)?
        {
            self.distrust(DIFFERS);
        }
        Ok(())
    }

    /// Runs a job cold that has run warm, and returns the cold run.
    pub(super) fn sample(&mut self, job: &Job<'_>, warm: &Run) -> Result<Run> {
        let started = Instant::now();
        let cold = self.run_fresh(job)?;
        let varies = !self.refutes(job, warm, &cold)? && !is_same(&cold, warm);
        self.samples.add(1, started);
        // A JVM gets quick enough to repeat a reading of the clock only after a while.
        if varies && self.samples.cases >= 2 * self.probed_at {
            self.probed_at = self.samples.cases;
            if self.repeats_only_warm(job)? {
                self.demote(Level::Cold, "repeats an output that varies in fresh processes");
            }
        }
        Ok(cold)
    }

    /// Whether the output varies in fresh processes but repeats in a warm one. That happens to a
    /// program that is seeded by its process id, or by the millisecond.
    fn repeats_only_warm(&mut self, job: &Job<'_>) -> Result<bool> {
        let jobs = vec![job.clone(); PROBES];
        let warm = self.run_warm(&jobs).map_or(0.0, |runs| share_of_repeats(&runs));
        if warm < 0.5 {
            return Ok(false);
        }
        let cold = jobs.iter().map(|job| self.run_fresh(job)).collect::<Result<Vec<_>>>()?;
        Ok(warm - share_of_repeats(&cold) >= 0.5)
    }

    /// Whether fresh processes keep giving the result `cold`. It takes many runs to tell, because a
    /// random program with few possible outputs often repeats one by chance.
    fn is_steady(&self, job: &Job<'_>, cold: &Run) -> Result<bool> {
        let started = Instant::now();
        for _ in (0..PROBES).take_while(|_| started.elapsed() < PROBE_TIME) {
            if !is_same(cold, &self.run_fresh(job)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether fresh processes agree on something else than a warm run, which is then distrusted.
    pub fn refutes(&self, job: &Job<'_>, warm: &Run, cold: &Run) -> Result<bool> {
        let is_refuted =
            !is_same(cold, warm) && (cold.end != warm.end || self.is_steady(job, cold)?);
        if is_refuted {
            self.distrust_on(job.input, DIFFERS);
        }
        Ok(is_refuted)
    }

    /// Moves to a safer runner, after a case has failed warm and passed in a fresh process.
    pub fn distrust_failure(&self, input: &[u8]) {
        self.distrust_on(input, FAILS);
    }

    pub(super) fn distrust_on(&self, input: &[u8], what: &str) {
        if !self.program.is_helper {
            self.notices.note_lead(input);
        }
        self.distrust(what);
    }

    /// Moves every thread to a safer runner. `what` says what the program did in the warm one.
    pub(super) fn distrust(&self, what: &str) {
        self.demote(self.program.safer_than(self.level), what);
    }

    fn demote(&self, safer: Level, what: &str) {
        let Some(safer) = self.program.trust.withdraw(self.level, safer) else { return };
        let (name, from, to) = (&self.program.name, self.level, safer);
        tracing::info!("{name:?} goes from {from} to {to}: it {what}");
        self.notices.redo(format!("with {from}, {name} {what}; redoing its cases with {to}"));
    }
}
