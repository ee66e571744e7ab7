//! A user's own problem: a generator, and perhaps a reference, a validator and a checker.

mod folder;
mod samples;
mod setup;
mod shrink;
mod site;

pub use folder::is_problem_folder;
pub use setup::{Setup, Solution};

use crate::codec::Plain;
use crate::corpus::ProblemRecord;
use crate::executor::Executor;
use crate::harness::AnyProblem;
use crate::oracle::programs::{ProgramOracle, Programs};
use crate::shrinking::Shrinking;
use crate::source::Turns;
use crate::source::generators::Generators;
use crate::worker::{Worker, worker};
use samples::{Answered, Gathered};
use std::sync::{Arc, OnceLock};
use twinfall_core::error::Result;
use twinfall_core::text::{InputError, clean_plain, short_hash};

/// A set-up whose programs are built.
pub struct OwnProblem {
    setup: Setup,
    generators: Arc<Generators>,
    generators_digest: Option<String>,
    pub programs: Arc<Programs>,
    /// What the generators make, drawn once for all solutions.
    samples: OnceLock<Result<Gathered<Vec<u8>>>>,
    /// Some valid inputs, each with the reference's answer.
    answered: OnceLock<Result<Gathered<Answered>>>,
}

impl OwnProblem {
    /// This is where an own problem gets its source and its oracle.
    pub fn worker(&self, executor: impl Executor<Plain> + 'static) -> Result<Box<dyn Worker>> {
        let source = Turns::new(&self.generators);
        Ok(worker(&Arc::new(Plain), source, ProgramOracle::new(&self.programs)?, executor))
    }
}

impl AnyProblem for OwnProblem {
    fn name(&self) -> &str {
        &self.setup.name
    }

    fn generator_version(&self) -> String {
        self.generators.version()
    }

    fn record(&self) -> Option<ProblemRecord> {
        let Programs { reference, validator, checker, .. } = &*self.programs;
        let helpers = [validator, checker].map(|it| it.as_ref().map(|it| &it.digest));
        Some(ProblemRecord {
            fingerprint: reference
                .as_ref()
                .map_or_else(|| self.generator_version(), |it| it.digest.clone()),
            helpers_digest: short_hash(format!("{helpers:?}").as_bytes()),
            generators: self.setup.generators.clone(),
            generators_digest: self.generators_digest.clone(),
            ..self.setup.judges.clone()
        })
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        clean_plain(raw)
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        shrink::shrink(self, shrinking)
    }
}
