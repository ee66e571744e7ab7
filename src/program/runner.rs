//! One thread's runs of one program: warm where that has proved safe, and otherwise cold.

use super::warm::{Answer, Level, Server};
use super::{End, Limits, Program, Run, Workspace};
use crate::error::Result;
use crate::matchup::Notices;
use std::ffi::OsString;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// Every run holds this to read. A run that must have the machine to itself holds it to write.
static MACHINE: RwLock<()> = RwLock::new(());

/// This many first cases run both ways, and after them as many as fit in a tenth of the time.
const FIRST_SAMPLES: u32 = 4;
/// Warm and cold are compared for speed after this many warm cases.
const TRIAL_CASES: u32 = 200;
/// Larger inputs run cold: they are the ones that test limits, and starting is not their cost.
const MAX_WARM_BYTES: usize = 128 << 10;

#[derive(Clone, Debug, Default)]
pub struct Job<'a> {
    pub arguments: Vec<OsString>,
    pub input: &'a [u8],
    /// A generator's seed.
    pub seed: Option<u32>,
    pub is_cold: bool,
}

#[derive(Default)]
struct Account {
    cases: u32,
    time: Duration,
}

impl Account {
    fn add(&mut self, cases: usize, started: Instant) {
        self.cases = self.cases.saturating_add(cases as u32);
        self.time += started.elapsed();
    }

    fn mean(&self) -> Duration {
        self.time / self.cases.max(1)
    }
}

pub struct Runner {
    pub program: Arc<Program>,
    pub limits: Limits,
    /// Python's hash seed for the coming runs.
    pub hash_seed: u32,
    notices: Arc<Notices>,
    // Declared before the workspace, so that it is killed before its folder is removed.
    server: Option<Server>,
    workspace: Workspace,
    /// The level at which the latest warm run was made.
    level: Level,
    started: Instant,
    warm: Account,
    samples: Account,
}

impl Runner {
    pub fn new(program: &Arc<Program>, limits: Limits, notices: &Arc<Notices>) -> Result<Self> {
        Ok(Self {
            program: Arc::clone(program),
            limits,
            hash_seed: 1,
            notices: Arc::clone(notices),
            server: None,
            workspace: Workspace::new()?,
            level: program.level(),
            started: Instant::now(),
            warm: Account::default(),
            samples: Account::default(),
        })
    }

    pub fn used_hash_seed(&self) -> Option<u32> {
        self.program.has_hash_seed.then_some(self.hash_seed)
    }

    /// A fresh process, with no other program running.
    pub fn run_alone(&self, job: &Job<'_>) -> Result<Run> {
        let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        self.spawn(job)
    }

    /// A fresh process.
    pub fn run_cold(&self, job: &Job<'_>) -> Result<Run> {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        self.spawn(job)
    }

    fn spawn(&self, job: &Job<'_>) -> Result<Run> {
        let mut launch = self.program.launch.clone();
        launch.arguments.extend(job.arguments.iter().cloned());
        for (variable, value) in
            [("TWINFALL_SEED", job.seed), ("PYTHONHASHSEED", self.used_hash_seed())]
        {
            launch
                .environment
                .extend(value.map(|value| (variable.into(), value.to_string().into())));
        }
        self.workspace.run(&launch, job.input, self.limits)
    }

    pub fn run(&mut self, job: &Job<'_>) -> Result<Run> {
        Ok(self.run_some(std::slice::from_ref(job))?.swap_remove(0))
    }

    /// Warm if possible, and believed even if it ends badly: for a step that may just be dropped.
    pub fn run_unchecked(&mut self, job: &Job<'_>) -> Result<Run> {
        let warm =
            (self.samples.cases > 0).then(|| self.run_warm(std::slice::from_ref(job))).flatten();
        warm.and_then(|mut runs| runs.pop()).map_or_else(|| self.run(job), Ok)
    }

    /// Runs one or more jobs from the start. Only the last can have ended badly, and then it ran cold.
    pub fn run_some(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let can_be_warm = |job: &&Job<'_>| !job.is_cold && job.input.len() <= MAX_WARM_BYTES;
        let count = jobs.iter().take_while(can_be_warm).count();
        if count == 0 || self.program.level() == Level::Cold {
            self.server = None;
            return Ok(vec![self.run_cold(&jobs[0])?]);
        }
        let count = if self.samples.cases < FIRST_SAMPLES { 1 } else { count };
        let Some(mut runs) = self.run_warm(&jobs[..count]) else {
            return if count > 1 {
                self.run_singly(&jobs[..count])
            } else {
                self.after_loss(&jobs[0])
            };
        };
        if let Some(bad) = runs.iter().position(|run| run.end != End::Exited(0)) {
            runs.truncate(bad + 1);
            let cold = self.run_cold(&jobs[bad])?;
            if cold.end == End::Exited(0) {
                self.distrust("failed on a case that it passes in a fresh process");
            }
            runs[bad] = cold;
        } else if self.samples.cases < FIRST_SAMPLES
            || self.samples.time * 10 < self.started.elapsed()
        {
            // Not always the first of a batch: a case's size depends on its index.
            let sampled = self.samples.cases as usize % runs.len();
            runs[sampled] = self.sample(&jobs[sampled], &runs[sampled])?;
            if runs[sampled].end != End::Exited(0) {
                runs.truncate(sampled + 1);
            }
        }
        Ok(runs)
    }

    /// Finds the job that took a batch down.
    fn run_singly(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for job in jobs {
            runs.push(self.run(job)?);
            if runs.last().is_some_and(|run| !run.is_warm) {
                break;
            }
        }
        Ok(runs)
    }

    fn after_loss(&mut self, job: &Job<'_>) -> Result<Vec<Run>> {
        let cold = self.run_cold(job)?;
        // A slow case is stopped early when warm, which is no fault of the runner.
        if cold.end == End::Exited(0) && cold.cpu < self.limits.time / 8 {
            self.distrust("does not run that way");
        }
        Ok(vec![cold])
    }

    fn run_warm(&mut self, jobs: &[Job<'_>]) -> Option<Vec<Run>> {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        let (level, hash_seed) = (self.program.level(), self.used_hash_seed());
        let warm = self.program.warm.as_ref().filter(|_| level != Level::Cold)?;
        if std::mem::replace(&mut self.level, level) != level {
            (self.warm, self.samples, self.started) =
                (Account::default(), Account::default(), Instant::now());
        }
        let started = Instant::now();
        let server = self
            .server
            .take()
            .filter(|server| (server.level, server.hash_seed) == (level, hash_seed));
        let is_new = server.is_none();
        let mut server =
            server.or_else(|| Server::start(warm, level, hash_seed, &self.workspace).ok())?;
        // Whatever comes near the time limit must be timed in a fresh process.
        let answers = server.run(jobs, Limits { time: self.limits.time / 2, ..self.limits });
        // Files could carry something from one case of a batch to the next.
        if self.workspace.empty() {
            return None;
        }
        let run = |answer| match answer {
            Answer::Ended { status, stdout } => Some(Run::warm(status as i32, stdout)),
            Answer::Unfit => None,
        };
        let runs = answers?.into_iter().map(run).collect::<Option<_>>()?;
        self.server = Some(server);
        if !is_new {
            self.warm.add(jobs.len(), started);
        }
        Some(runs)
    }

    /// Runs a job cold that has run warm, and returns the cold run.
    fn sample(&mut self, job: &Job<'_>, warm: &Run) -> Result<Run> {
        let started = Instant::now();
        let cold = self.run_cold(job)?;
        let is_same = |a: &Run, b: &Run| a.end == b.end && a.stdout == b.stdout;
        if !is_same(&cold, warm) {
            // A program may be random by design. Then its warm runs must differ too.
            if cold.end != warm.end || is_same(&cold, &self.run_cold(job)?) {
                self.distrust("gave another result there than in a fresh process");
            } else if self
                .run_warm(&[job.clone(), job.clone()])
                .is_none_or(|runs| runs.iter().all(|it| is_same(it, warm)))
            {
                self.demote(Level::Cold, "repeats its output there, and not in fresh processes");
            }
        }
        self.samples.add(1, started);
        if self.warm.cases >= TRIAL_CASES && self.warm.mean() > 2 * self.samples.mean() {
            self.program.lower_level(self.level, Level::Cold);
        }
        Ok(cold)
    }

    /// Moves every thread to a safer runner. `what` says what the program did in the warm one.
    pub fn distrust(&mut self, what: &str) {
        if let Some(warm) = &self.program.warm {
            self.demote(warm.safer_than(self.level), what);
        }
    }

    fn demote(&mut self, safer: Level, what: &str) {
        if self.program.lower_level(self.level, safer) {
            let from = if self.level == Level::Fork {
                "a fork for each case"
            } else {
                "one process for many cases"
            };
            let to = if safer == Level::Fork { "a fork" } else { "a fresh process" };
            let name = &self.program.name;
            self.notices.redo(format!(
                "with {from}, {name} {what}; redoing those cases with {to} for each"
            ));
        }
    }
}
