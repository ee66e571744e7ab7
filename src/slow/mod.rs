//! Searches for the input on which a program is slowest, or needs the most memory.
//!
//! A recipe is a choice of shapes, such as "a sorted list", that can be made at any scale. Recipes are compared
//! at a small scale (`ranking`). The most promising ones are run at the problem's limits, in turns with
//! its own cases and with small changes to the slowest inputs (`climb`); `turns` shares the time among these.
//! The worst input is kept (`search`), and then explained (`explain`).

mod cases;
mod climb;
mod conclude;
mod deadlines;
mod explain;
mod meter;
mod ranking;
mod search;
mod shrink;
mod tried;
mod turns;

use crate::evaluator::{Evaluator, Solution};
use crate::evidence::{Doubt, Evidence};
use crate::own::{Largest, OwnProblem};
use crate::profile::Slowest;
use crate::sources::Seeding;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::Context;
use twinfall_format::Recipe;

/// The program whose slowest input is sought, and its problem.
pub struct Subject {
    /// Makes the problem's own cases, and gives the verdicts.
    evaluator: Evaluator,
    solution: Solution,
    /// `None` for a built-in puzzle.
    own: Option<Arc<OwnProblem>>,
    failing: Mutex<Option<FailingRecipe>>,
}

/// The recipe of the latest input that failed, so that shrinking need not search for it.
struct FailingRecipe {
    input: blake3::Hash,
    largest: Arc<Largest>,
    recipe: Recipe,
}

pub struct Request {
    pub seeding: Seeding,
    /// Searches with the same seed and different streams try different recipes.
    pub stream: u64,
    pub deadline: Option<Instant>,
    pub cases: Option<u64>,
    pub jobs: usize,
    /// The search only tries recipes. It compiles no profiled build, and explains nothing.
    pub is_brief: bool,
}

#[derive(Default)]
pub struct Found {
    pub trials: u64,
    /// The most that any input took at its full size.
    pub cost: Cost,
    pub worst: Option<Worst>,
    pub warning: Option<&'static str>,
}

/// The input that came nearest to a limit, or broke one.
pub struct Worst {
    pub input: Vec<u8>,
    /// The input's index if the generator made it. If twinfall made it, `explored` holds the value
    /// for [`Evidence::explored`] instead.
    pub index: Option<u64>,
    pub explored: Option<u64>,
    /// Why the input may be invalid. `None` if it is known to be valid.
    pub doubt: Option<Doubt>,
    pub evidence: Option<Evidence>,
    /// `None` after a brief search.
    pub slowest: Option<Slowest>,
}

impl Subject {
    pub fn new(evaluator: &Evaluator, solution: &Solution, own: Option<&Arc<OwnProblem>>) -> Self {
        let (evaluator, solution) = (evaluator.clone(), solution.clone());
        Self { evaluator, solution, own: own.cloned(), failing: Mutex::default() }
    }

    fn is_valid(&self, input: &[u8]) -> Result<bool> {
        self.own.as_ref().map_or(Ok(true), |it| it.is_valid(input))
    }

    /// `progress` is called with the number of inputs that have been tried.
    pub fn search(&self, request: &Request, progress: &mut dyn FnMut(u64)) -> Result<Found> {
        let found = search::Search::new(self, request, progress)?.find();
        self.own.iter().for_each(|it| it.learning.pause());
        found
    }
}

struct Pool(rayon::ThreadPool);

impl Pool {
    fn new(jobs: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs);
        let pool = pool.stack_size(crate::guard::STACK_BYTES).build();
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
