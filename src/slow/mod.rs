//! Searches for the input on which a program is slowest, or needs the most memory.
//!
//! Recipes are compared at a small scale (`ranking`), and the most promising are run at the limits,
//! in turns with the problem's own cases (`search`). What is found is then explained (`explain`).

mod conclude;
mod explain;
mod meter;
mod ranking;
mod search;
mod shrink;

use crate::executor::Interaction;
use crate::harness::{AnyProblem, Effort, NewWorker, SlowFind, SlowSearch};
use crate::own::OwnProblem;
use crate::profile::Profile;
use crate::verdict::Failure;
use rayon::prelude::*;
use search::Search;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::Context;
use twinfall_exec::{BuildOptions, Limits, Program};
use twinfall_format::Recipe;

/// A program on a problem.
pub struct Subject {
    pub problem: Arc<dyn AnyProblem>,
    /// The problem again, unless it is a puzzle.
    pub own: Option<Arc<OwnProblem>>,
    /// Makes the problem's own cases, and gives the verdicts.
    pub new_worker: Arc<NewWorker>,
    pub program: Arc<Program>,
    pub limits: Limits,
    /// The source and the options of its profiled build.
    pub source: Option<(PathBuf, BuildOptions)>,
    pub memory: Memory,
}

/// What lasts from one search to the next.
#[derive(Default)]
pub struct Memory {
    profiled: OnceLock<Option<Arc<Program>>>,
    /// The hash of the latest input that failed, with its recipe.
    failing: Mutex<Option<(blake3::Hash, Recipe)>>,
}

impl Subject {
    /// A search can do without it, so a build that fails is only missed.
    fn profiled(&self) -> Option<&Arc<Program>> {
        let build = || {
            let (source, options) = self.source.as_ref()?;
            let built = twinfall_exec::build(source, options);
            built
                .inspect_err(|error| tracing::info!("there is no profiled build: {error}"))
                .ok()
                .map(Arc::new)
        };
        self.memory.profiled.get_or_init(build).as_ref()
    }

    fn interaction(&self) -> Option<&Arc<Interaction>> {
        self.own.as_ref()?.interaction.as_ref()
    }

    fn is_valid(&self, input: &[u8]) -> Result<bool> {
        self.own.as_ref().map_or(Ok(true), |it| it.is_valid(input))
    }

    fn ending<T>(&self, result: Result<T>) -> Result<T> {
        self.own.iter().for_each(|it| it.learning.pause());
        result
    }
}

impl SlowSearch for Subject {
    fn has_sure_recipes(&self) -> bool {
        self.own.as_ref().is_some_and(|it| it.has_sure_format())
    }

    fn search(&self, effort: &Effort, progress: &mut dyn FnMut(u64)) -> Result<SlowFind> {
        self.ending(Search::new(self, effort)?.find(progress, |best, ranking, mut find| {
            let Some(mut best) = best else { return Ok(find) };
            if !effort.is_brief {
                find.slowest = Some(conclude::slowest(self, &mut best, ranking, find.cost.memory)?);
            }
            Ok(conclude::with_input(self, best, find))
        }))
    }

    fn shrink(&self, failure: &Failure) -> Result<Option<(Failure, Profile)>> {
        self.ending(shrink::shrink(self, failure))
    }
}

struct Pool(rayon::ThreadPool);

impl Pool {
    fn new(jobs: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(crate::guard::STACK_BYTES)
            .build();
        pool.map(Self).map_err(|cause| Error::machine("start a thread", cause))
    }

    fn jobs(&self) -> usize {
        self.0.current_num_threads()
    }

    fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let scope = Context::current();
        self.0.install(|| {
            items.par_iter().with_max_len(1).map(|it| scope.clone().run(|| work(it))).collect()
        })
    }
}
