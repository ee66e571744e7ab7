//! Lets the helpers work before they are asked, above all while the candidate is compiled.
//!
//! Nothing is judged here, and nobody is blamed. The runs are kept by each program, and the search
//! comes upon them as it would upon new ones.

use super::OwnProblem;
use crate::corpus::Corpus;
use crate::harness::AnyProblem;
use crate::oracle::programs::ProgramOracle;
use crate::source::{Seeding, Turns};
use std::path::PathBuf;
use std::thread;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;
use twinfall_core::policy::Start;
use twinfall_core::text::read_file;

/// Most wrong programs fail within so many, and more would take processor time from the compiler.
const MOST_CASES: u64 = 256;
const LARGEST_BATCH: u64 = 32;
/// A larger file is no sample, and would not be kept.
const LARGEST_FILE: u64 = 64 << 10;
/// The search asks the reference about a format's larger cases only as far as it can afford them.
const LARGEST_OF_FORMAT: usize = 200;

#[derive(Clone, Debug)]
pub struct HeadStart {
    pub seeding: Seeding,
    pub cases: Option<u64>,
    pub corpus: PathBuf,
}

impl OwnProblem {
    /// Works until the candidate `is_built`.
    pub fn work_ahead(&self, is_built: &dyn Fn() -> bool) -> Result<()> {
        let Some(head_start) = &self.setup.head_start else { return Ok(()) };
        let generators =
            self.generators.singles.iter().chain(&self.generators.seeded).map(|it| &it.program);
        let helpers =
            generators.chain(&self.programs.reference).chain(self.programs.validators.programs());
        helpers.clone().for_each(|it| it.set_prefetching(true));
        let result = self.run_ahead(head_start, is_built);
        helpers.for_each(|it| it.set_prefetching(false));
        result
    }

    /// Lets the helpers make the fresh runs that will confirm these inputs, while `work` goes on.
    pub(super) fn confirm_meanwhile(&self, inputs: &[Vec<u8>], work: impl FnOnce()) -> Result<()> {
        let scope = Context::current();
        let confirm = || ProgramOracle::new(&self.programs)?.run_ahead(inputs, Start::Cold);
        thread::scope(|threads| {
            let thread = thread::Builder::new().spawn_scoped(threads, || scope.run(confirm));
            work();
            let thread = thread.map_err(|cause| Error::machine("start a thread", cause))?;
            ok_unless_fatal(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .map(drop)
        })
    }

    fn run_ahead(&self, head_start: &HeadStart, is_built: &dyn Fn() -> bool) -> Result<()> {
        let mut oracle = ProgramOracle::new(&self.programs)?;
        let saved =
            Corpus::new(&head_start.corpus).cases_of(self.name(), self.record().as_ref())?;
        for case in self.setup.fixed.iter().chain(&saved).take_while(|_| !is_built()) {
            if case.input.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE)
                && case.explored().is_none()
                && let Ok(input) = self.clean(&read_file(&case.input)?)
            {
                oracle.run_ahead(&[input], Start::Cold)?;
            }
        }
        if self.setup.is_learned() && !is_built() {
            return self.learning.poll(0).map(drop);
        }
        let end = head_start.cases.unwrap_or(u64::MAX).min(MOST_CASES).min(self.setup.indices());
        let (mut turns, mut next) = (Turns::new(&self.generators), 0);
        while next < end && !is_built() {
            let indices = next..end.min(next + (next / 2).clamp(1, LARGEST_BATCH));
            let mut inputs = if self.setup.is_made_by_format() {
                indices
                    .map(|index| self.input(&head_start.seeding, index))
                    .collect::<Result<Vec<_>>>()?
            } else {
                let made = turns.run(&head_start.seeding, indices)?.into_iter();
                let sound = made.map(|it| Some(it.filter(|it| it.trouble().is_none())?.run.stdout));
                let Some(inputs) = sound.collect() else { break };
                inputs
            };
            next += inputs.len() as u64;
            inputs.retain(|it| self.written.is_none() || it.len() <= LARGEST_OF_FORMAT);
            oracle.run_ahead(&inputs, Start::Checked)?;
        }
        Ok(())
    }
}
