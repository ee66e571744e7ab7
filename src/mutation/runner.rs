//! One thread's runs of the mutants in a build.

use super::{Build, Mutable};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::variables::Variables;
use twinfall_exec::{End, Job, Limits, Run, Runner};
use twinfall_mutants::{Budget, Selector, Trace};

/// A mutant mostly stops itself when its budget is used up. This limit is for a loop within a
/// library, and for a mutant that was built alone. It is added to a multiple of the original's time.
const MIN_TIME: Duration = Duration::from_millis(150);
const TIME_FACTOR: u32 = 6;
/// A program with probes is unoptimized, and gets this many times the solution's time limit.
const SLOWDOWN_BY_PROBES: u32 = 2;
/// Room for a runtime such as the JVM, and for sanitizers, besides the solution's memory limit.
const EXTRA_MEMORY: u64 = 1 << 30;

pub struct MutantRunner {
    runner: Runner,
    limits: Limits,
    variables: Variables,
}

/// A run of the original, which also shows what its mutants may cost on that input.
#[derive(Clone, Debug, Default)]
pub struct TracedRun {
    /// `None` if it crashed or was stopped.
    pub output: Option<Vec<u8>>,
    pub trace: Trace,
    pub time: Duration,
}

impl MutantRunner {
    pub fn new(mutable: &Mutable, build: &Build, variables: Variables) -> Result<Self> {
        let Limits { time, memory, .. } = mutable.limits;
        let limits = Limits::new(SLOWDOWN_BY_PROBES * time, memory.saturating_add(EXTRA_MEMORY));
        Ok(Self { runner: Runner::new(&build.program, &Arc::default())?, limits, variables })
    }

    fn run(&mut self, seed: u32, input: &[u8], limits: Limits) -> Result<Run> {
        let job = Job { seed: Some(seed), ..Job::with_input(input) };
        self.runner.run_unconfirmed(&job, limits, self.variables)
    }

    pub fn trace(&mut self, input: &[u8], budget: Budget) -> Result<TracedRun> {
        let (started, mut trace) = (Instant::now(), Trace::default());
        let run = self.run(Selector::ORIGINAL.seed(budget), input, self.limits)?;
        trace.take_from(&run.unused_stdout);
        let output = Some(trace.take_from(&run.stdout)).filter(|_| run.end == End::Exited(0));
        Ok(TracedRun { output, trace, time: started.elapsed() })
    }

    /// A mutant's output. `None` if it crashes, or if it costs far more than `budget` and `time`,
    /// which are what the original needs.
    pub fn output(
        &mut self,
        selector: Selector,
        input: &[u8],
        budget: Budget,
        time: Duration,
    ) -> Result<Option<Vec<u8>>> {
        let limits = self.limits.within(MIN_TIME + TIME_FACTOR * time);
        let run = self.run(selector.seed(budget), input, limits)?;
        Ok((run.end == End::Exited(0)).then_some(run.stdout))
    }
}
