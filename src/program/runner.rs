//! One thread's runs of one program: warm where that has proved safe, and otherwise cold.

use super::warm::{Level, Loss, Server};
use super::{End, Limits, Program, Run, Workspace};
use crate::error::Result;
use crate::matchup::Notices;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// Every run holds this to read. A run that must have the machine to itself holds it to write.
static MACHINE: RwLock<()> = RwLock::new(());

/// This many first cases run both ways, and after them as many as fit in a share of the time.
const FIRST_SAMPLES: u32 = 4;
/// A problem has up to four programs besides the candidate, so each gets a small share.
const HELPER_SAMPLE_PERCENT: u32 = 2;
/// Warm and cold are compared for speed after this many warm cases, or this many lost batches.
const TRIAL_CASES: u32 = 200;
const TRIAL_LOSSES: u32 = 4;
/// More than a batch.
const RECENT_RUNS: usize = 128;
/// Larger inputs run cold: they are the ones that test limits, and starting is not their cost.
const MAX_WARM_BYTES: usize = 128 << 10;

/// A program may be random by design. Up to this many runs, for this long, tell whether it is.
const PROBES: usize = 16;
const PROBE_TIME: Duration = Duration::from_secs(1);

const DIFFERS: &str = "gave another result than in a fresh process";
pub const FAILS: &str = "failed on a case that it passes in a fresh process";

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
    /// The share of the time for running warm cases again, cold.
    pub sample_percent: u32,
    notices: Arc<Notices>,
    // Declared before the workspace, so that it is killed before its folder is removed.
    server: Option<Server>,
    workspace: Workspace,
    /// The level at which the latest warm run was made.
    level: Level,
    started: Instant,
    warm: Account,
    samples: Account,
    /// The sample at which the program was last probed for repeats.
    probed_at: u32,
    /// Batches that gave no result.
    losses: Account,
    /// Hashes of the inputs and outputs of the latest warm runs that depended on the input alone.
    recent: VecDeque<[u64; 2]>,
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// Whether a warm run may stand. A generator that prints nothing is blamed, so that counts as bad.
fn is_clean(job: &Job<'_>, run: &Run) -> bool {
    run.end == End::Exited(0) && (job.seed.is_none() || !run.stdout.trim_ascii().is_empty())
}

fn is_same(a: &Run, b: &Run) -> bool {
    a.end == b.end && a.stdout == b.stdout
}

/// The share of runs that give what the one before them gave.
fn share_of_repeats(runs: &[Run]) -> f64 {
    let repeats = runs.windows(2).filter(|pair| is_same(&pair[0], &pair[1])).count();
    repeats as f64 / (runs.len().max(2) - 1) as f64
}

impl Runner {
    pub fn new(program: &Arc<Program>, limits: Limits, notices: &Arc<Notices>) -> Result<Self> {
        Ok(Self {
            program: Arc::clone(program),
            limits,
            hash_seed: 1,
            sample_percent: HELPER_SAMPLE_PERCENT,
            notices: Arc::clone(notices),
            server: None,
            workspace: Workspace::new()?,
            level: program.level(),
            started: Instant::now(),
            warm: Account::default(),
            samples: Account::default(),
            probed_at: 0,
            losses: Account::default(),
            recent: VecDeque::new(),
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

    /// A fresh process, as a check: if the job has just run warm with another output, that
    /// runner is distrusted.
    pub fn run_cold(&self, job: &Job<'_>) -> Result<Run> {
        let run = self.run_fresh(job)?;
        let (input, output) = (hash(job.input), hash(&run.stdout));
        if run.end == End::Exited(0)
            && self.recent.iter().any(|it| it[0] == input && it[1] != output)
            && self.is_steady(job, &run)?
        {
            self.distrust(DIFFERS);
        }
        Ok(run)
    }

    /// A fresh process.
    pub fn run_fresh(&self, job: &Job<'_>) -> Result<Run> {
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
        match (self.samples.cases > 0).then(|| self.run_warm(std::slice::from_ref(job))) {
            Some(Ok(mut runs)) => Ok(runs.swap_remove(0)),
            Some(Err(Loss::OverLimit)) => {
                Ok(Run { end: End::OverTime, ..Run::warm(0, Vec::new()) })
            }
            _ => self.run(job),
        }
    }

    /// Runs one or more jobs from the start. Only the last can have ended badly, and then it ran cold.
    pub fn run_some(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let can_be_warm = |job: &&Job<'_>| !job.is_cold && job.input.len() <= MAX_WARM_BYTES;
        let count = jobs.iter().take_while(can_be_warm).count();
        if count == 0 || self.program.level() == Level::Cold {
            self.server = None;
            return Ok(vec![self.run_fresh(&jobs[0])?]);
        }
        let count = if self.samples.cases < FIRST_SAMPLES { 1 } else { count };
        let mut runs = match self.run_warm(&jobs[..count]) {
            Ok(runs) => runs,
            Err(loss) if count > 1 => return self.run_singly(&jobs[..count], loss),
            Err(loss) => return self.after_loss(&jobs[0], loss),
        };
        if let Some(bad) = jobs.iter().zip(&runs).position(|(job, run)| !is_clean(job, run)) {
            runs.truncate(bad + 1);
            runs[bad] = self.run_fresh(&jobs[bad])?;
            if is_clean(&jobs[bad], &runs[bad]) {
                self.distrust(FAILS);
            }
        } else if self.samples.cases < FIRST_SAMPLES
            || self.samples.time * 100 < self.started.elapsed() * self.sample_percent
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
    fn run_singly(&mut self, jobs: &[Job<'_>], loss: Loss) -> Result<Vec<Run>> {
        let (level, mut runs) = (self.level, Vec::new());
        for job in jobs {
            runs.push(self.run(job)?);
            if runs.last().is_some_and(|run| !is_clean(job, run)) || self.level != level {
                return Ok(runs);
            }
        }
        // None of them did, so it was something that earlier cases had left behind.
        if !matches!(loss, Loss::OverLimit | Loss::Withdrawn) {
            self.distrust(FAILS);
        }
        Ok(runs)
    }

    fn after_loss(&mut self, job: &Job<'_>, loss: Loss) -> Result<Vec<Run>> {
        let cold = self.run_fresh(job)?;
        let what = match loss {
            Loss::Broken => Some("ended the runner, though it ends well in a fresh process"),
            Loss::Unfit => Some("started a thread or a process that the runner cannot undo"),
            Loss::LeftFiles => Some("left a file that the next case would see"),
            // A slow case is stopped early when warm.
            Loss::OverLimit if cold.cpu < self.limits.time / 8 => {
                Some("broke a limit that it keeps in a fresh process")
            }
            Loss::OverLimit | Loss::Withdrawn => None,
        };
        if let (Some(what), End::Exited(0)) = (what, cold.end) {
            self.distrust(what);
        }
        Ok(vec![cold])
    }

    fn run_warm(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>, Loss> {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        let level = self.program.level();
        if level == Level::Cold {
            return Err(Loss::Withdrawn);
        }
        if std::mem::replace(&mut self.level, level) != level {
            (self.warm, self.samples, self.probed_at, self.losses, self.recent) =
                Default::default();
            self.started = Instant::now();
        }
        let started = Instant::now();
        let hash_seed = self.used_hash_seed();
        let server = self.server.take().filter(|server| server.suits(level, hash_seed));
        let is_new = server.is_none();
        let runs = self.run_batch(server, jobs);
        match &runs {
            Err(_) => self.losses.add(1, started),
            Ok(_) if is_new => {}
            Ok(_) => self.warm.add(jobs.len(), started),
        }
        if self.is_slower_than_cold() {
            self.program.trust.go_cold();
        }
        runs.inspect(|runs| self.remember(jobs, runs))
    }

    /// Keeps the server only if it did the whole batch.
    fn run_batch(&mut self, server: Option<Server>, jobs: &[Job<'_>]) -> Result<Vec<Run>, Loss> {
        let warm = self.program.warm.as_ref().ok_or(Loss::Broken)?;
        let start = || Server::start(warm, self.level, self.used_hash_seed(), &self.workspace);
        let mut server = server.map_or_else(start, Ok)?;
        // Whatever comes near the time limit must be timed in a fresh process.
        let runs = server.run(jobs, Limits { time: self.limits.time / 2, ..self.limits });
        if self.workspace.empty() {
            return Err(Loss::LeftFiles);
        }
        runs.inspect(|_| self.server = Some(server))
    }

    fn is_slower_than_cold(&self) -> bool {
        (self.warm.cases >= TRIAL_CASES || self.losses.cases >= TRIAL_LOSSES)
            && self.warm.time + self.losses.time > 2 * self.samples.mean() * self.warm.cases
    }

    fn remember(&mut self, jobs: &[Job<'_>], runs: &[Run]) {
        let plain = jobs.iter().zip(runs).filter(|(job, _)| job.arguments.is_empty());
        self.recent.extend(plain.map(|(job, run)| [hash(job.input), hash(&run.stdout)]));
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_RUNS));
    }

    /// Runs a job cold that has run warm, and returns the cold run.
    fn sample(&mut self, job: &Job<'_>, warm: &Run) -> Result<Run> {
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

    /// As a program does that is seeded by its process id, or by the millisecond.
    fn repeats_only_warm(&mut self, job: &Job<'_>) -> Result<bool> {
        let quick_runs = PROBE_TIME.div_duration_f64(self.samples.mean()) as usize;
        let jobs = vec![job.clone(); quick_runs.clamp(4, PROBES)];
        let warm = self.run_warm(&jobs).map_or(0.0, |runs| share_of_repeats(&runs));
        if warm < 0.5 {
            return Ok(false);
        }
        let cold = jobs.iter().map(|job| self.run_fresh(job)).collect::<Result<Vec<_>>>()?;
        Ok(warm - share_of_repeats(&cold) >= 0.5)
    }

    /// Whether more fresh processes give what this one gave. Among few outputs, two agree by chance.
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
            self.distrust(DIFFERS);
        }
        Ok(is_refuted)
    }

    /// Moves every thread to a safer runner. `what` says what the program did in the warm one.
    pub fn distrust(&self, what: &str) {
        self.demote(self.program.safer_than(self.level), what);
    }

    fn demote(&self, safer: Level, what: &str) {
        let Some(safer) = self.program.trust.withdraw(self.level, safer) else { return };
        let [from, to] = [self.level, safer].map(|level| match level {
            Level::InProcess => "one process for many cases",
            Level::Fork => "a fork for each case",
            Level::Cold => "a fresh process for each case",
        });
        let name = &self.program.name;
        self.notices.redo(format!("with {from}, {name} {what}; redoing its cases with {to}"));
    }
}
