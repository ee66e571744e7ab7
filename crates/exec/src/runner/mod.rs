//! One thread's runs of one program: warm where that has proved safe, and otherwise cold.

mod checks;

use crate::warm::{Account, Level, Loss, Server, Warm, idle};
use crate::{End, Job, Limits, Program, Run, Workspace, hints};
use checks::FAILS;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, tolerate};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};

/// Every run holds this to read. A run that must have the machine to itself holds it to write.
pub static MACHINE: RwLock<()> = RwLock::new(());

/// A *sample* is a case that runs both warm and fresh, so that the two can be compared. The first
/// few cases all are samples, and later ones are while they fit in a share of the time.
const FIRST_SAMPLES: u32 = 4;
/// A problem has up to four programs besides the candidate, so each gets a small share.
const HELPER_SAMPLE_PERCENT: u32 = 2;
/// Warm and cold are compared for speed after this many warm cases, or this many lost batches.
const CASES_BEFORE_COMPARING: u32 = 200;
const LOSSES_BEFORE_COMPARING: u32 = 4;
/// How many warm runs are remembered. It exceeds the largest batch, so that a fresh run of any
/// case of the latest batch can be compared with its warm run.
const RECENT_RUNS: usize = 128;
/// Larger inputs run cold: they are the ones that test limits, and starting is not their cost.
const MAX_WARM_BYTES: usize = 128 << 10;

/// A batch's time, after which the cases that are left wait for the next. So a search can end on time.
pub const PATIENCE: Duration = Duration::from_secs(1);
/// A warm batch is given up after this long. What takes longer gains nothing from a warm start.
const WARM_TIME: Duration = Duration::from_millis(1500);

pub struct Runner {
    pub program: Arc<Program>,
    /// The share of the time for running warm cases again, cold.
    pub sample_percent: u32,
    /// The policy of the latest call of [`Self::run`].
    policy: Policy<Limits>,
    notices: Arc<Notices>,
    // Declared before the workspace, so that it is killed before its folder is removed.
    server: Option<Server>,
    workspace: Arc<Workspace>,
    /// The level at which the latest warm run was made.
    level: Level,
    started: Instant,
    warm: Account,
    samples: Account,
    /// The count of samples when the program was last tested for output that repeats only warm.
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

/// Whether a warm run may stand. A generator that prints nothing may be blamed, so that counts as bad.
fn is_clean(job: &Job<'_>, run: &Run) -> bool {
    run.end == End::Exited(0) && (job.seed.is_none() || !run.stdout.trim_ascii().is_empty())
}

impl Runner {
    pub fn new(program: &Arc<Program>, notices: &Arc<Notices>) -> Result<Self> {
        Ok(Self {
            program: Arc::clone(program),
            policy: Policy::default(),
            sample_percent: HELPER_SAMPLE_PERCENT,
            notices: Arc::clone(notices),
            server: None,
            workspace: Arc::new(Workspace::new()?),
            level: program.level(),
            started: Instant::now(),
            warm: Account::default(),
            samples: Account::default(),
            probed_at: 0,
            losses: Account::default(),
            recent: VecDeque::new(),
        })
    }

    /// Runs one or more jobs from the start of `jobs`, and gives a run for each of those.
    pub fn run(&mut self, jobs: &[Job<'_>], policy: Policy<Limits>) -> Result<Vec<Run>> {
        let variables = policy.variables.for_reader(self.program.variables());
        self.policy = Policy { variables, ..policy };
        if self.program.is_helper { self.run_helper(jobs) } else { self.run_anew(jobs) }
    }

    /// Spares a helper the runs that its memo knows, and the first samples that others have taken.
    fn run_helper(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let (program, Policy { limits, start, .. }) = (Arc::clone(&self.program), self.policy);
        let (memo, doubt, must_be_fresh) = (&program.memo, program.doubt(), start >= Start::Fresh);
        let fits = |run: &Run| !(run.is_warm && must_be_fresh) && run.cpu <= limits.time;
        let wanted = jobs.iter().take(if start == Start::Checked { jobs.len() } else { 1 });
        let known = Vec::from_iter(wanted.map_while(|job| memo.claim(job, doubt, fits)));
        if !known.is_empty() {
            if !must_be_fresh {
                self.remember(jobs, &known);
            }
            return Ok(known);
        }
        let is_early = self.samples.cases < FIRST_SAMPLES;
        let share_samples = |runner: &mut Self| {
            if is_early {
                program.trust.share_samples(runner.level, &mut runner.samples);
            }
        };
        share_samples(self);
        let runs = self.run_anew(jobs)?;
        share_samples(self);
        if must_be_fresh {
            let has_agreed = self.recent.contains(&[hash(jobs[0].input), hash(&runs[0].stdout)]);
            memo.note(&jobs[0], &runs[0], doubt, has_agreed);
        } else if start == Start::Warm {
            memo.note(&jobs[0], &runs[0], doubt, false);
        } else {
            memo.note_batch(jobs, &runs, doubt);
        }
        Ok(runs)
    }

    fn run_anew(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        match self.policy.start {
            Start::Warm => self.run_believed(&jobs[..1]),
            Start::Checked => self.run_checked(jobs),
            Start::Fresh => Ok(vec![self.run_fresh(&jobs[0])?]),
            Start::Alone => {
                let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
                Ok(vec![self.spawn(&jobs[0])?])
            }
        }
    }

    /// Whether [`Self::run`] may run more than one job.
    pub fn takes_batches(&self) -> bool {
        self.program.level() != Level::Cold
    }

    fn run_fresh(&self, job: &Job<'_>) -> Result<Run> {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        self.spawn(job)
    }

    fn spawn(&self, job: &Job<'_>) -> Result<Run> {
        let launch = self.program.launch_for(job, self.policy.variables);
        let mut limits = self.policy.limits;
        if self.program.is_helper {
            // What overrules a helper's exit status may stand before a long traceback.
            limits.stderr = 4 << 20;
        }
        let mut run = self.workspace.run(&launch, job.input, limits)?;
        // A draft is slow through no fault of its source, so its time-out is worth the wait.
        if let Some(successor) =
            self.program.successor.as_ref().filter(|it| it.result != launch.program)
            && run.end.is_time_out()
            && run.cpu >= PATIENCE
            && tolerate(successor.run())?.is_some()
        {
            run = self.workspace.run(&self.program.latest(&launch), job.input, limits)?;
        }
        run.end = self.program.usual_end(run.end);
        if self.program.is_helper
            && run.end == End::Exited(0)
            && hints::has_crashed_thread(&run.stderr)
        {
            run.end = End::ThreadCrashed;
        }
        Ok(run)
    }

    /// Nothing warm is believed before a fresh process has agreed with it once.
    fn run_believed(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        match (self.samples.cases > 0).then(|| self.run_warm(jobs)) {
            Some(Ok(runs)) => Ok(runs),
            Some(Err(Loss::OverLimit)) if self.policy.limits.time / 2 <= WARM_TIME => {
                Ok(vec![Run { end: End::OverTime, ..Run::warm(0, Vec::new()) }])
            }
            _ => self.run_checked(jobs),
        }
    }

    /// Only the last run can have ended badly, and then it was a fresh one.
    fn run_checked(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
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
                self.distrust_on(jobs[bad].input, FAILS);
            }
        } else if self.samples.cases < FIRST_SAMPLES
            || self.samples.time * 100 < self.started.elapsed() * self.sample_percent
        {
            // The sampled position rotates, because a case's size depends on its index.
            let sampled = self.samples.cases as usize % runs.len();
            runs[sampled] = self.sample(&jobs[sampled], &runs[sampled])?;
            if runs[sampled].end != End::Exited(0) {
                runs.truncate(sampled + 1);
            }
        }
        Ok(runs)
    }

    /// Runs the jobs of a lost batch one by one, to find the one that caused the loss.
    fn run_singly(&mut self, jobs: &[Job<'_>], loss: Loss) -> Result<Vec<Run>> {
        let (level, started, mut runs) = (self.level, Instant::now(), Vec::new());
        for job in jobs {
            runs.extend(self.run_checked(std::slice::from_ref(job))?);
            let has_failed = runs.last().is_some_and(|run| !is_clean(job, run));
            if has_failed || self.level != level || started.elapsed() > PATIENCE {
                return Ok(runs);
            }
        }
        // No job fails by itself, so the cause was state that earlier cases had left behind.
        if !matches!(loss, Loss::OverLimit | Loss::Withdrawn | Loss::Overruled) {
            self.distrust(FAILS);
        }
        Ok(runs)
    }

    fn after_loss(&mut self, job: &Job<'_>, loss: Loss) -> Result<Vec<Run>> {
        let started = Instant::now();
        let cold = self.run_fresh(job)?;
        let what = match loss {
            Loss::Broken => Some("ended the runner, though it ends well in a fresh process"),
            Loss::Unfit => Some("started a thread or a process that the runner cannot undo"),
            Loss::LeftFiles => Some("left a file that the next case would see"),
            // A warm run gets less time, so a slow case proves nothing here.
            Loss::OverLimit if started.elapsed() < self.warm_limits().time / 4 => {
                Some("broke a limit that it keeps in a fresh process")
            }
            Loss::OverLimit | Loss::Withdrawn | Loss::Overruled => None,
        };
        if let (Some(what), End::Exited(0)) = (what, cold.end) {
            self.distrust_on(job.input, what);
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
        if self.server.is_none()
            && let Some((server, workspace)) = idle::take(&self.program)
        {
            (self.server, self.workspace) = (Some(server), workspace);
        }
        let server = self.server.take().filter(|server| server.suits(level, self.policy.variables));
        let is_new = server.is_none();
        let runs = self.run_batch(server, jobs);
        match &runs {
            Err(_) => self.losses.add(1, started),
            Ok(_) if is_new => {}
            Ok(_) => self.warm.add(jobs.len(), started),
        }
        if self.is_slower_than_cold() {
            tracing::info!(
                "{:?} gets a fresh process for each case, which is quicker",
                self.program.name
            );
            self.program.trust.go_cold();
        }
        runs.inspect(|runs| self.remember(jobs, runs))
    }

    /// Keeps the server only if it did the whole batch.
    fn run_batch(&mut self, server: Option<Server>, jobs: &[Job<'_>]) -> Result<Vec<Run>, Loss> {
        let warm = self.program.warm.as_ref().ok_or(Loss::Broken)?;
        let (variables, is_helper) = (self.policy.variables, self.program.is_helper);
        let start = || {
            let warm = Warm { launch: self.program.latest(&warm.launch), shim: warm.shim.clone() };
            Server::start(&warm, self.level, variables, &self.workspace, is_helper)
        };
        let mut server = server.map_or_else(start, Ok)?;
        let mut runs = server.run(jobs, self.warm_limits());
        runs.iter_mut().flatten().for_each(|run| run.end = self.program.usual_end(run.end));
        if self.workspace.empty() {
            return Err(Loss::LeftFiles);
        }
        runs.inspect(|_| self.server = Some(server))
    }

    /// Whatever comes near the time limit must be timed in a fresh process.
    fn warm_limits(&self) -> Limits {
        Limits { time: self.policy.limits.time / 2, ..self.policy.limits }.within(WARM_TIME)
    }

    fn is_slower_than_cold(&self) -> bool {
        (self.warm.cases >= CASES_BEFORE_COMPARING || self.losses.cases >= LOSSES_BEFORE_COMPARING)
            && self.warm.time + self.losses.time > 2 * self.samples.mean() * self.warm.cases
    }

    fn remember(&mut self, jobs: &[Job<'_>], runs: &[Run]) {
        let plain = jobs.iter().zip(runs).filter(|(job, _)| job.arguments.is_empty());
        self.recent.extend(plain.map(|(job, run)| [hash(job.input), hash(&run.stdout)]));
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_RUNS));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(server) = self.server.take_if(|_| self.program.is_helper) {
            idle::leave(&self.program, server, Arc::clone(&self.workspace));
        }
    }
}
