//! Runs one program for one thread: warm while spot checks show that to be safe, and otherwise
//! cold.

mod checks;
mod failed_batch;
pub mod idle;
mod unconfirmed;

use crate::warm::{BatchError, BatchResult, Level, Server, Timing, Warm};
use crate::{End, Job, Limits, Program, Run, Workspace, hints, missing};
use checks::FAILS;
use failed_batch::warm_time_out;
use parking_lot::RwLock;
use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};

/// Every run holds this lock for reading, except that a [`Start::Alone`] run holds it for writing.
pub static MACHINE_LOCK: RwLock<()> = RwLock::new(());

/// A spot check runs a case both warm and cold, and compares the two. A program's first cases are
/// all checked, and later ones as long as the checks fit in their share of the time.
const FIRST_SPOT_CHECKS: u32 = 4;
/// A program that is slow to start gets only two of them, once they have taken this long. The
/// second case is the first that can see what another has left behind.
const FIRST_SPOT_CHECKS_TIME: Duration = Duration::from_millis(50);
/// A problem has up to four programs besides the candidate, so each gets a small share.
const HELPER_SPOT_CHECK_PERCENT: u32 = 2;
/// The speeds of warm and cold runs are compared after this many warm cases, or this many failed
/// batches.
const CASES_BEFORE_COMPARING: u32 = 200;
const FAILED_BATCHES_BEFORE_COMPARING: u32 = 4;
/// How many warm runs are remembered. It exceeds the largest batch, so that a cold run of any
/// case of the latest batch can be compared with its warm run.
const MAX_RECENT_RUNS: usize = 128;
/// Larger inputs run cold. They test the limits, and starting a process is a small part of their
/// time.
const MAX_WARM_BYTES: usize = 128 << 10;

/// After this long, the remaining cases of a batch wait for the next batch, so that a search can
/// end on time.
pub const MAX_BATCH_TIME: Duration = Duration::from_secs(1);
/// A warm batch is given up after this long. What takes longer gains nothing from a warm start.
const MAX_WARM_TIME: Duration = Duration::from_millis(1500);

pub struct Runner {
    pub program: Arc<Program>,
    /// The share of the time that goes to spot checks.
    pub spot_check_percent: u32,
    /// The policy of the latest call of [`Self::run`].
    policy: Policy<Limits>,
    notices: Arc<Notices>,
    // Declared before `workspace`, so that the server is killed before its folder is removed.
    server: Option<Server>,
    workspace: Arc<Workspace>,
    /// How the cases of the latest warm run were isolated: all in one process, or each in a fork.
    level: Level,
    /// When this runner began to use `level`.
    started: Instant,
    history: History,
}

/// The runs that a runner has made since it last changed how its cases are isolated.
#[derive(Default)]
struct History {
    warm: Timing,
    spot_checks: Timing,
    /// Cold runs that have confirmed the bad end of a job that [may fail](Job::may_fail).
    failure_checks: Timing,
    has_confirmed_time_out: bool,
    /// The number of spot checks when [`Runner::repeats_only_warm`] was last called.
    repeats_tested_at: u32,
    /// Batches that gave no result.
    failed_batches: Timing,
    /// Hashes of the inputs and outputs of the latest warm runs that depended on the input alone.
    recent: VecDeque<[u64; 2]>,
}

fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

/// Whether a run ended well. A generator that prints nothing did not, since it may be blamed for
/// that.
fn is_clean(job: &Job<'_>, run: &Run) -> bool {
    run.end == End::Exited(0) && (job.seed.is_none() || !run.stdout.trim_ascii().is_empty())
}

impl Runner {
    pub fn new(program: &Arc<Program>, notices: &Arc<Notices>) -> Result<Self> {
        Ok(Self {
            program: Arc::clone(program),
            policy: Policy::default(),
            spot_check_percent: HELPER_SPOT_CHECK_PERCENT,
            notices: Arc::clone(notices),
            server: None,
            workspace: Arc::new(program.workspace()?),
            level: program.level(),
            started: Instant::now(),
            history: History::default(),
        })
    }

    /// Runs one or more jobs from the start of `jobs`, and gives a run for each of those.
    pub fn run(&mut self, jobs: &[Job<'_>], policy: Policy<Limits>) -> Result<Vec<Run>> {
        let variables = policy.variables.for_reader(self.program.variables());
        self.policy = Policy { variables, ..policy };
        // The first spot checks are made once, and not again by each thread and in each turn.
        let is_early = self.lacks_first_spot_checks();
        let share_spot_checks = |it: &mut Self| {
            if is_early {
                it.program.fallback.share_spot_checks(it.level, &mut it.history.spot_checks);
            }
        };
        share_spot_checks(self);
        let runs =
            if self.program.is_helper { self.run_helper(jobs) } else { self.run_uncached(jobs) };
        share_spot_checks(self);
        runs
    }

    fn lacks_first_spot_checks(&self) -> bool {
        let Timing { cases, time } = self.history.spot_checks;
        cases < if time < FIRST_SPOT_CHECKS_TIME { FIRST_SPOT_CHECKS } else { 2 }
    }

    /// Like [`Self::run`], for a single job.
    pub fn run_one(&mut self, job: &Job<'_>, policy: Policy<Limits>) -> Result<Run> {
        Ok(self.run(std::slice::from_ref(job), policy)?.swap_remove(0))
    }

    /// Runs a helper's jobs unless they are cached.
    fn run_helper(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let (program, Policy { limits, start, .. }) = (Arc::clone(&self.program), self.policy);
        let (cache, epoch) = (&program.run_cache, program.warm_epoch());
        let must_be_cold = start >= Start::Cold;
        let fits = |run: &Run| !(run.is_warm && must_be_cold) && run.cpu <= limits.time;
        let wanted = jobs.iter().take(if start == Start::Checked { jobs.len() } else { 1 });
        let known = Vec::from_iter(wanted.map_while(|job| cache.reuse(job, epoch, fits)));
        if !known.is_empty() {
            if !must_be_cold {
                self.remember(jobs, &known);
            }
            return Ok(known);
        }
        let runs = self.run_uncached(jobs)?;
        if must_be_cold {
            let has_agreed =
                self.history.recent.contains(&[hash(jobs[0].input), hash(&runs[0].stdout)]);
            cache.store(&jobs[0], &runs[0], epoch, has_agreed);
        } else if start == Start::Warm {
            cache.store(&jobs[0], &runs[0], epoch, false);
        } else {
            cache.store_batch(jobs, &runs, epoch);
        }
        Ok(runs)
    }

    fn run_uncached(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        match self.policy.start {
            Start::Warm => self.run_unchecked(&jobs[..1]),
            Start::Checked => self.run_checked(jobs),
            Start::Cold => Ok(vec![self.run_cold(&jobs[0])?]),
            Start::Alone => {
                let _alone = MACHINE_LOCK.write();
                Ok(vec![self.spawn(&jobs[0])?])
            }
        }
    }

    /// Whether a warm failure stands even if a cold run passes. A fork inherits nothing from earlier
    /// cases, so there the cause is the program's own random choices.
    pub fn are_warm_failures_real(&self) -> bool {
        let program = &self.program;
        self.level == Level::Fork
            && !program.is_helper
            && !program.is_sanitized
            && program.may_be_random()
    }

    /// Whether [`Self::run`] may run more than one job.
    pub fn takes_batches(&self) -> bool {
        self.program.level() != Level::Cold
    }

    fn run_cold(&self, job: &Job<'_>) -> Result<Run> {
        let _shared = MACHINE_LOCK.read();
        self.spawn(job)
    }

    fn spawn(&self, job: &Job<'_>) -> Result<Run> {
        let launch = self.program.launch_for(job, self.policy.variables);
        let mut limits = self.policy.limits;
        if self.program.is_helper {
            // A message about a crashed thread may be followed by a long traceback, so more is
            // kept.
            limits.stderr = 4 << 20;
        }
        let mut run = self.workspace.run(&launch, job.input, limits)?;
        // An unoptimized helper may time out only because it is unoptimized. So wait for the
        // optimized build, and try again.
        if let Some(optimized) =
            self.program.optimized.as_ref().filter(|it| it.result != launch.program)
            && run.end.is_time_out()
            && run.cpu >= MAX_BATCH_TIME
            && ok_unless_fatal(optimized.run())?.is_some()
        {
            run = self.workspace.run(&self.program.latest(&launch), job.input, limits)?;
        }
        run.end = self.program.normalize_end(run.end);
        missing::check(&self.program, &run)?;
        let has_passed = run.end == End::Exited(0);
        if has_passed && self.program.is_helper && hints::has_crashed_thread(&run.stderr) {
            run.end = End::ThreadCrashed;
        }
        Ok(run)
    }

    /// Runs warm without a check, provided that at least one spot check has been made.
    fn run_unchecked(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        match (self.history.spot_checks.cases > 0).then(|| self.run_warm(jobs)) {
            Some(Ok(runs)) => Ok(runs),
            Some(Err(BatchError::OverLimit | BatchError::Stuck(_)))
                if self.policy.limits.time / 2 <= MAX_WARM_TIME =>
            {
                Ok(vec![warm_time_out()])
            }
            _ => self.run_checked(jobs),
        }
    }

    /// Runs warm with spot checks, and stops at the first bad run, which it repeats cold.
    fn run_checked(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let can_be_warm = |job: &&Job<'_>| !job.is_cold && job.input.len() <= MAX_WARM_BYTES;
        let count = jobs.iter().take_while(can_be_warm).count();
        let is_cold = self.program.level() == Level::Cold;
        if count == 0 || is_cold {
            self.server.take_if(|_| is_cold);
            return Ok(vec![self.run_cold(&jobs[0])?]);
        }
        let count = if self.lacks_first_spot_checks() { 1 } else { count };
        let mut runs = match self.run_warm(&jobs[..count]) {
            Ok(runs) => runs,
            Err(error) => return self.after_failed_batch(&jobs[..count], error),
        };
        let bad = jobs.iter().zip(&runs).position(|(job, run)| !is_clean(job, run));
        let is_check_due = self.lacks_first_spot_checks()
            || (self.history.spot_checks.time + self.history.failure_checks.time) * 100
                < self.started.elapsed() * self.spot_check_percent;
        let is_first_failure = self.history.failure_checks.cases == 0;
        if let Some(bad) = bad.filter(|&it| !jobs[it].may_fail || is_first_failure || is_check_due)
        {
            let started = Instant::now();
            runs.truncate(bad + 1);
            let cold = self.run_cold(&jobs[bad])?;
            match is_clean(&jobs[bad], &cold) {
                true if self.are_warm_failures_real() => return Ok(runs),
                true => self.fall_back_on_input(jobs[bad].input, FAILS),
                false if jobs[bad].may_fail => self.history.failure_checks.add(1, started),
                false => {}
            }
            runs[bad] = cold;
        } else if is_check_due {
            // The checked position rotates, because a case's size depends on its index.
            let checked = self.history.spot_checks.cases as usize % runs.len();
            runs[checked] = self.spot_check(&jobs[checked], &runs[checked])?;
            if runs[checked].end != End::Exited(0) {
                runs.truncate(checked + 1);
            }
        }
        Ok(runs)
    }

    fn run_warm(&mut self, jobs: &[Job<'_>]) -> BatchResult<Vec<Run>> {
        let _shared = MACHINE_LOCK.read();
        let level = self.program.level();
        if level == Level::Cold {
            return Err(BatchError::Withdrawn);
        }
        if self.level != level {
            (self.level, self.started, self.history) = (level, Instant::now(), History::default());
        }
        let started = Instant::now();
        if self.server.is_none()
            && let Some((server, workspace)) = idle::take(&self.program)
        {
            (self.server, self.workspace) = (Some(server), workspace);
        }
        let server = self.server.take().filter(|server| server.suits(level, self.policy.variables));
        let is_new = server.is_none();
        let runs = self.run_batch(server, jobs, self.warm_limits());
        match &runs {
            // Such a job would take as long in a fresh process.
            Err(BatchError::Stuck(_)) => {}
            Err(_) => self.history.failed_batches.add(1, started),
            Ok(_) if is_new => {}
            Ok(runs) => self.history.warm.add(runs.len(), started),
        }
        if self.is_slower_than_cold() {
            let name = &self.program.name;
            tracing::info!("{name:?} gets a fresh process for each case, which is quicker");
            self.program.fallback.go_cold();
        }
        runs.inspect(|runs| self.remember(jobs, runs))
    }

    /// Runs `jobs` on `server`, or on a new server if there is none. The server is kept for the
    /// next batch only if it did this whole batch.
    fn run_batch(
        &mut self,
        server: Option<Server>,
        jobs: &[Job<'_>],
        limits: Limits,
    ) -> BatchResult<Vec<Run>> {
        let warm = self.program.warm.as_ref().ok_or(BatchError::Broken)?;
        let (variables, is_helper) = (self.policy.variables, self.program.is_helper);
        let start = || {
            let warm = Warm { launch: self.program.latest(&warm.launch), shim: warm.shim.clone() };
            Server::start(&warm, self.level, variables, &self.workspace, is_helper)
        };
        let mut server = server.map_or_else(start, Ok)?;
        let (files, folder) = (&self.program.named_files, self.workspace.path());
        let mut runs = match files.is_empty() {
            true => server.run(jobs, limits),
            false => server.run_with_files(jobs, limits, files, folder),
        };
        runs.iter_mut().flatten().for_each(|run| run.end = self.program.normalize_end(run.end));
        files.remove(folder);
        if self.workspace.empty() {
            return Err(BatchError::LeftFiles);
        }
        runs.inspect(|_| self.server = Some(server))
    }

    /// The limits for a warm run, which gets half the time limit and at most `MAX_WARM_TIME`. A
    /// case that comes near the time limit must be timed in a fresh process.
    fn warm_limits(&self) -> Limits {
        Limits { time: self.policy.limits.time / 2, ..self.policy.limits }.within(MAX_WARM_TIME)
    }

    fn is_slower_than_cold(&self) -> bool {
        let History { warm, spot_checks, failed_batches: failed, .. } = self.history;
        (warm.cases >= CASES_BEFORE_COMPARING || failed.cases >= FAILED_BATCHES_BEFORE_COMPARING)
            && warm.time + failed.time > 2 * spot_checks.mean() * warm.cases
    }

    fn remember(&mut self, jobs: &[Job<'_>], runs: &[Run]) {
        let plain = jobs.iter().zip(runs).filter(|(job, _)| job.arguments.is_empty());
        self.history.recent.extend(plain.map(|(job, run)| [hash(job.input), hash(&run.stdout)]));
        self.history.recent.drain(..self.history.recent.len().saturating_sub(MAX_RECENT_RUNS));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(server) = self.server.take() {
            idle::put(&self.program, server, Arc::clone(&self.workspace));
        }
    }
}
