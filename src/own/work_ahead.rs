//! Runs the helpers on the search's first cases while the candidate is still being compiled.
//!
//! Nothing is judged here, and nobody is blamed. Each helper remembers its runs, so that the search
//! gets the same results as it would have without them, only sooner.

use super::OwnProblem;
use crate::corpus::Corpus;
use crate::evaluator::AnyProblem;
use crate::oracles::programs::ProgramOracle;
use crate::sources::{GeneratorSource, Seeding};
use itertools::Itertools;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;
use twinfall_core::policy::Start;
use twinfall_core::text::read_file;

/// The most cases that the helpers run ahead. Most wrong programs fail within this many, and more
/// would take processor time from the compiler.
const MAX_CASES: u64 = 256;
const MAX_BATCH: u64 = 32;
/// A helper would not remember its run on a larger file.
const MAX_FILE_BYTES: u64 = 64 << 10;
/// A format's larger cases may be too large for the reference, which only the search finds out.
const MAX_FORMAT_CASE_BYTES: usize = 200;
/// Once the candidate is built, a helper may take this long to finish its run. Otherwise the search would repeat it.
const MAX_FINISHING_TIME: Duration = Duration::from_millis(150);

/// The search that is about to start.
pub struct WorkAhead {
    pub seeding: Seeding,
    pub cases: Option<u64>,
    pub corpus: PathBuf,
}

impl WorkAhead {
    /// Builds the helpers and the candidates side by side. If the helpers are done first, they work ahead.
    pub fn while_building<T: Send>(
        &self,
        build_helpers: impl FnOnce() -> Result<OwnProblem>,
        build_candidates: impl FnOnce() -> T + Send,
    ) -> (Result<OwnProblem>, T) {
        let (is_built, is_late) = (&AtomicBool::new(false), &Arc::<AtomicBool>::default());
        let (working, has_stopped) = mpsc::channel::<()>();
        thread::scope(|threads| {
            let candidates = threads.spawn(move || {
                let built = build_candidates();
                is_built.store(true, Relaxed);
                let waited = has_stopped.recv_timeout(MAX_FINISHING_TIME);
                is_late.store(waited == Err(RecvTimeoutError::Timeout), Relaxed);
                built
            });
            let problem = build_helpers().and_then(|problem| {
                let work = || problem.work_ahead(self, &|| is_built.load(Relaxed));
                ok_unless_fatal(Context::cancelled_by(is_late).run(work)).map(|_| problem)
            });
            drop(working);
            (problem, candidates.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

impl OwnProblem {
    /// Runs the helpers on the search's first cases, until `is_built` says that the candidate is
    /// compiled.
    fn work_ahead(&self, search: &WorkAhead, is_built: &dyn Fn() -> bool) -> Result<()> {
        let generators =
            self.generators.singles.iter().chain(&self.generators.seeded).map(|it| &it.program);
        let helpers =
            generators.chain(&self.judges.reference).chain(self.judges.validators.programs());
        helpers.clone().for_each(|it| it.set_prefetching(true));
        let result = self.run_ahead(search, is_built);
        helpers.for_each(|it| it.set_prefetching(false));
        result
    }

    /// Runs `work`, and meanwhile lets the helpers make the cold runs that will confirm these inputs.
    pub(super) fn confirm_meanwhile(&self, inputs: &[Vec<u8>], work: impl FnOnce()) -> Result<()> {
        let scope = Context::current();
        let confirm = || ProgramOracle::new(&self.judges)?.run_ahead(inputs, Start::Cold);
        thread::scope(|threads| {
            let thread = thread::Builder::new().spawn_scoped(threads, || scope.run(confirm));
            work();
            let thread = thread.map_err(|cause| Error::machine("start a thread", cause))?;
            ok_unless_fatal(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .map(drop)
        })
    }

    fn run_ahead(&self, search: &WorkAhead, is_built: &dyn Fn() -> bool) -> Result<()> {
        let mut oracle = ProgramOracle::new(&self.judges)?;
        let saved = Corpus::new(&search.corpus).cases_of(self.name(), self.record().as_ref())?;
        for case in self.spec.samples.iter().chain(&saved).take_while(|_| !is_built()) {
            if case.input.metadata().is_ok_and(|it| it.len() <= MAX_FILE_BYTES)
                && case.explored().is_none()
                && let Ok(input) = self.clean(&read_file(&case.input)?)
            {
                oracle.run_ahead(&[input], Start::Cold)?;
            }
        }
        if self.spec.is_learned() && !is_built() {
            return self.learning.poll(0).map(drop);
        }
        let end = search.cases.unwrap_or(u64::MAX).min(MAX_CASES).min(self.spec.indices());
        let (mut turns, mut next) = (GeneratorSource::new(&self.generators), 0);
        while next < end && !is_built() {
            let indices = next..end.min(next + (next / 2).clamp(1, MAX_BATCH));
            let mut inputs: Vec<_> =
                if self.spec.generators.len() + self.spec.single_generators.len() == 0 {
                    indices.map(|index| self.input(&search.seeding, index)).try_collect()?
                } else {
                    let made = turns.run(&search.seeding, indices)?.into_iter();
                    let sound =
                        made.map(|it| Some(it.filter(|it| it.failure().is_none())?.run.stdout));
                    let Some(inputs) = sound.collect() else { break };
                    inputs
                };
            next += inputs.len() as u64;
            inputs.retain(|it| self.written.is_none() || it.len() <= MAX_FORMAT_CASE_BYTES);
            oracle.run_ahead(&inputs, Start::Checked)?;
        }
        Ok(())
    }
}
