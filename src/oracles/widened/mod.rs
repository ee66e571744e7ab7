//! A candidate's widened build: its source, rewritten to compute with wider numbers.
//!
//! It is built in the background, and is believed only once it has passed the samples. The
//! cross-check in `cross/builds.rs` compares its outputs with the candidate's.

mod answers;
mod sampling;

pub use answers::{is_same_answer, is_same_word};
pub use sampling::{Agreement, Sampling, Size};

use crate::background::Background;
use crate::lazy_build::{LazyBuild, if_installed};
use crate::oracles::judges::Judges;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::log;
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{End, Job, Limits, Program, Runner, Widening};

/// The build starts only after the search has run this long. Most wrong programs fail sooner, and
/// building would only delay that.
const BUILD_DELAY: Duration = Duration::from_millis(300);

/// All of a candidate's searches share one, whatever format they make their cases from.
pub struct WidenedBuild {
    pub widening: Widening,
    pub sampling: Mutex<Sampling>,
    trial: Arc<Trial>,
    first_search: OnceLock<Instant>,
    building: Mutex<Option<Background>>,
}

/// Builds the program, and tries it on the samples.
struct Trial {
    build: Arc<LazyBuild>,
    judges: Arc<Judges>,
    limits: Limits,
    /// Holds `None` if the program does not build, or fails a sample.
    result: OnceLock<Option<Arc<Program>>>,
}

impl WidenedBuild {
    pub fn new(
        widening: Widening,
        build: Arc<LazyBuild>,
        judges: &Arc<Judges>,
        limits: Limits,
    ) -> Self {
        let trial = Trial { build, judges: Arc::clone(judges), limits, result: OnceLock::new() };
        let sampling = Mutex::new(Sampling::new(widening));
        let (first_search, building) = Default::default();
        Self { widening, sampling, trial: Arc::new(trial), first_search, building }
    }

    /// The time since a search first asked for the build.
    pub fn search_time(&self) -> Duration {
        self.first_search.get_or_init(Instant::now).elapsed()
    }

    /// The program for a case that is replayed, confirmed or shrunk. Before a search, the call waits
    /// for the build. Later there is no need, since a build that is not ready has objected to nothing.
    pub fn outside_search(&self) -> Result<Option<Arc<Program>>> {
        if self.first_search.get().is_some() { self.if_ready() } else { self.trial.finish() }
    }

    /// `None` while the program is built in the background, and if it cannot be believed.
    pub fn if_ready(&self) -> Result<Option<Arc<Program>>> {
        if let Some(result) = self.trial.result.get() {
            return Ok(result.clone());
        }
        let mut building = self.building.lock();
        if building.is_none() && self.search_time() >= BUILD_DELAY {
            let trial = Arc::clone(&self.trial);
            // If the machine is at fault, the search's own runs will report that.
            *building = Some(Background::start(move || drop(trial.finish()))?);
        }
        Ok(None)
    }
}

impl Trial {
    fn finish(&self) -> Result<Option<Arc<Program>>> {
        if let Some(result) = self.result.get() {
            return Ok(result.clone());
        }
        let program = match self.build.get() {
            Ok(program) => self.passes_samples(&program)?.then_some(program),
            Err(Error::Usage(message)) => {
                log!("there is no widened build: {}", message.lines().next().unwrap_or_default());
                None
            }
            Err(error) => return Err(error),
        };
        Ok(self.result.get_or_init(|| program).clone())
    }

    fn passes_samples(&self, program: &Arc<Program>) -> Result<bool> {
        // A JVM takes memory besides its heap.
        let limits = Limits { memory: self.limits.memory.max(4 << 30), ..self.limits };
        let mut runner = Runner::new(program, &Arc::default())?;
        for sample in self.judges.samples.iter() {
            let run = runner
                .run_one(&Job::with_input(&sample.input), Policy::new(limits, Start::Checked));
            // The rewritten source is not beside the user's own modules, so it may lack one.
            let run = if_installed(run)?.filter(|it| it.end == End::Exited(0));
            if !run.is_some_and(|it| is_same_answer(&self.judges, &sample.answer, &it.stdout)) {
                log!(
                    "the widened build of {} fails {}, so it is not used",
                    program.name,
                    sample.name
                );
                return Ok(false);
            }
        }
        Ok(true)
    }
}
