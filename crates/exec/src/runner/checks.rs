//! Compares warm runs with cold ones. When they differ, the program falls back: its cases are
//! isolated more strictly, by a fork or a fresh process for each.

use super::{Runner, hash};
use crate::warm::Level;
use crate::{End, Job, Run};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;

/// A program may be random by design. To find out, a case is repeated up to this often, or for up
/// to this long.
const MAX_REPEATS: usize = 16;
const MAX_REPEAT_TIME: Duration = Duration::from_secs(1);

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
    /// Isolates the program's cases more strictly if a recent warm run of this job gave another
    /// output than `cold`, unless the output varies between cold runs too.
    pub fn compare_with_recent_warm_run(&self, job: &Job<'_>, cold: &Run) -> Result<()> {
        let (input, output) = (hash(job.input), hash(&cold.stdout));
        if cold.end == End::Exited(0)
            && self.history.recent.iter().any(|it| it[0] == input && it[1] != output)
            && self.is_deterministic(job, cold)?
        {
            self.fall_back(DIFFERS);
        }
        Ok(())
    }

    /// Runs a job cold that has run warm, and returns the cold run.
    pub(super) fn spot_check(&mut self, job: &Job<'_>, warm: &Run) -> Result<Run> {
        let started = Instant::now();
        let cold = self.run_cold(job)?;
        let varies = !self.refutes_warm_run(job, warm, &cold)? && !is_same(&cold, warm);
        self.history.spot_checks.add(1, started);
        // `repeats_only_warm` is called again each time the number of spot checks has doubled. A
        // JVM becomes quick enough to read the same time twice only after it has warmed up.
        if varies && self.history.spot_checks.cases >= 2 * self.history.repeats_tested_at {
            self.history.repeats_tested_at = self.history.spot_checks.cases;
            if self.repeats_only_warm(job)? {
                self.fall_back_to(Level::Cold, "repeats an output that varies in fresh processes");
            }
        }
        Ok(cold)
    }

    /// Whether the output varies in fresh processes but repeats in a warm one. That happens to a
    /// program that is seeded by its process id, or by the millisecond.
    fn repeats_only_warm(&mut self, job: &Job<'_>) -> Result<bool> {
        let jobs = vec![job.clone(); MAX_REPEATS];
        let warm = self.run_warm(&jobs).map_or(0.0, |runs| share_of_repeats(&runs));
        if warm < 0.5 {
            return Ok(false);
        }
        let cold = jobs.iter().map(|job| self.run_cold(job)).collect::<Result<Vec<_>>>()?;
        Ok(warm - share_of_repeats(&cold) >= 0.5)
    }

    /// Whether cold runs keep giving the result `cold`. It takes many runs to tell, because a
    /// random program with few possible outputs often repeats one by chance.
    fn is_deterministic(&self, job: &Job<'_>, cold: &Run) -> Result<bool> {
        let started = Instant::now();
        for _ in (0..MAX_REPEATS).take_while(|_| started.elapsed() < MAX_REPEAT_TIME) {
            if !is_same(cold, &self.run_cold(job)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether cold runs consistently differ from `warm`. If so, the program's cases are isolated
    /// more strictly from now on, by a fork or a fresh process for each.
    pub fn refutes_warm_run(&self, job: &Job<'_>, warm: &Run, cold: &Run) -> Result<bool> {
        let is_refuted =
            !is_same(cold, warm) && (cold.end != warm.end || self.is_deterministic(job, cold)?);
        if is_refuted {
            self.fall_back_on_input(job.input, DIFFERS);
        }
        Ok(is_refuted)
    }

    /// Isolates the program's cases more strictly, by a fork or a fresh process for each, after a
    /// case has failed warm and passed cold.
    pub fn fall_back_after_false_failure(&self, input: &[u8]) {
        self.fall_back_on_input(input, FAILS);
    }

    pub(super) fn fall_back_on_input(&self, input: &[u8], what: &str) {
        if !self.program.is_helper {
            self.notices.note_warm_mismatch(input);
        }
        self.fall_back(what);
    }

    /// Makes every thread isolate this program's cases one step more strictly. The steps are one
    /// process for many cases, a fork for each case if the program can fork, and a fresh process
    /// for each case. `what` says what went wrong in the warm run.
    pub(super) fn fall_back(&self, what: &str) {
        self.fall_back_to(self.program.safer_than(self.level), what);
    }

    fn fall_back_to(&self, safer: Level, what: &str) {
        let Some(safer) = self.program.fallback.withdraw(self.level, safer) else { return };
        let (name, from, to) = (&self.program.name, self.level, safer);
        tracing::info!("{name:?} goes from {from} to {to}: it {what}");
        self.notices.redo(format!("with {from}, {name} {what}; redoing its cases with {to}"));
    }
}
