//! A candidate that is an outside program.

use super::runner::FAILS;
use super::{End, Examiner, Job, Limits, Posed, Program, Question, Run, Runner, hints};
use crate::error::{Error, Result};
use crate::matchup::{NewWorker, Notices, Rigor, Trial, Worker};
use crate::source::Source;
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Batches grow while they take less than this. Longer ones would only delay the end of a run.
const BATCH_TIME: Duration = Duration::from_millis(50);
const MAX_BATCH: u64 = 64;
const SAMPLE_PERCENT: u32 = 8;
/// The least time for a shrinking step.
const STEP_TIME: Duration = Duration::from_millis(250);

/// A program and the limits that it is held to.
#[derive(Clone, Debug)]
pub struct Entry {
    pub program: Arc<Program>,
    pub limits: Limits,
}

/// Workers that put an examiner's questions to a program.
pub fn contest<E: Examiner + 'static>(
    entry: Entry,
    notices: &Arc<Notices>,
    new_examiner: impl Fn() -> Result<E> + Send + Sync + 'static,
) -> Arc<NewWorker> {
    let notices = Arc::clone(notices);
    Arc::new(move || {
        let mut runner = Runner::new(&entry.program, entry.limits, &notices)?;
        runner.sample_percent = SAMPLE_PERCENT;
        let (examiner, limits, posed) = (new_examiner()?, entry.limits, VecDeque::new());
        Ok(Box::new(Contestant {
            examiner,
            runner,
            limits,
            quickest: None,
            failed: Vec::new(),
            batch: 1,
            posed,
            next: 0,
        }))
    })
}

struct Contestant<E> {
    examiner: E,
    runner: Runner,
    limits: Limits,
    /// The CPU time of the quickest fresh run that ended by itself.
    quickest: Option<Duration>,
    /// The bytes and the CPU time of failures that were not for lack of time.
    failed: Vec<(usize, Duration)>,
    /// How many questions to make at once.
    batch: u64,
    /// The questions from index `next` on, and perhaps the error that came after them.
    posed: VecDeque<Result<Posed>>,
    next: u64,
}

/// Python's hash seed at an index. It changes often at first and then seldom, since each change
/// restarts the interpreter.
fn hash_seed(source: &Source, index: u64) -> u32 {
    let period = (index / 4).next_power_of_two().clamp(32, 8192);
    1 + source.choices(!(index / period * period)).draw(1 << 30) as u32
}

impl<E: Examiner> Contestant<E> {
    fn set_limits(&mut self, longest_answer: Option<usize>, rigor: Rigor) {
        let mut limits = self.limits;
        limits.output = longest_answer.map_or(limits.output, |bytes| (4 * bytes).max(8 << 20));
        match rigor {
            Rigor::Hasty => {
                let usual = self.quickest.map_or(limits.time / 10, |quickest| 3 * quickest);
                limits.time = limits.time.min(usual.max(Duration::from_millis(20)));
                limits.idle = limits.idle.min(3 * limits.time);
            }
            Rigor::Patient => limits.time = limits.time * 3 / 2,
            Rigor::Trusting | Rigor::Quick | Rigor::Strict => {}
        }
        self.runner.limits = limits;
    }

    /// The time for a step towards a smaller failure. Many steps end in an endless loop, and one
    /// that is far slower for its size than a failure was is not worth waiting for.
    fn step_time(&self, bytes: usize) -> Option<Duration> {
        let larger = self.failed.iter().filter(|&&(own, _)| own >= bytes);
        let &(own, cpu) = larger.min_by_key(|&&(own, _)| own)?;
        let share = cpu.mul_f64(bytes as f64 / own.max(1) as f64);
        Some(STEP_TIME + 4 * (self.quickest.unwrap_or(cpu) + share))
    }

    /// Judges a run. Unless the rigor is `Trusting`, a failure comes from a fresh process.
    fn judge_run(&mut self, question: &Question, run: Run, rigor: Rigor) -> Result<Judgement> {
        if !run.is_warm && matches!(run.end, End::Exited(_)) {
            self.quickest = Some(self.quickest.map_or(run.cpu, |quickest| quickest.min(run.cpu)));
        }

        let rigor = if rigor == Rigor::Trusting && !run.is_warm { Rigor::Quick } else { rigor };
        let remarks = match run.end {
            End::Exited(0) => match self.examiner.grade(question, &run.stdout, rigor)? {
                Some(remarks) => remarks,
                // Relations are checked only in this process.
                None if question.check == Check::Relation => return Ok(Judgement::Unjudged),
                None => return Ok(Judgement::Pass(question.check)),
            },
            _ => Vec::new(),
        };
        if run.end == End::Exited(0) && rigor == Rigor::Trusting {
            return Ok(
                Failure { is_unconfirmed: true, ..self.failure(question, run, remarks) }.into()
            );
        } else if !run.is_warm {
            let cpu = run.cpu;
            let failure = self.failure(question, run, remarks);
            if failure.verdict != Verdict::TimeLimit {
                self.failed.retain(|&(bytes, _)| bytes > question.input.len());
                self.failed.push((question.input.len(), cpu));
            }
            return Ok(failure.into());
        }
        let cold = self.runner.run_fresh(&job(question))?;
        let judgement = self.judge_run(question, cold, rigor)?;
        if matches!(judgement, Judgement::Pass(_)) {
            self.runner.distrust(FAILS);
        }
        Ok(judgement)
    }

    /// A failure stands only if the problem's programs say the same in fresh processes.
    /// Otherwise their warm runner's mistake would be put down to the candidate.
    fn recheck(&mut self, question: &Question, judgement: Judgement) -> Result<Judgement> {
        let Judgement::Fail(failure) = &judgement else { return Ok(judgement) };
        if self.examiner.disowns(&question.input)? {
            return Ok(Judgement::Invalid);
        } else if failure.verdict == Verdict::TimeLimit
            || !matches!(question.check, Check::Reference | Check::Checker | Check::Limits)
        {
            return Ok(judgement);
        }
        match self.examiner.prepare(&question.input, None, Rigor::Strict)? {
            Ok(fresh) if fresh.expected.is_some() && fresh.expected != question.expected => {
                let run = self.runner.run_fresh(&job(&fresh))?;
                self.judge_run(&fresh, run, Rigor::Quick)
            }
            Ok(_) => Ok(judgement),
            Err(unfit) => Ok(unfit),
        }
    }

    fn failure(&self, question: &Question, run: Run, mut notes: Vec<String>) -> Failure {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let end = if run.end != End::Exited(0) && hints::is_out_of_memory(&stderr) {
            End::OverMemory
        } else {
            run.end
        };
        let (verdict, limit) = match end {
            End::Exited(0) => (Verdict::WrongAnswer, String::new()),
            End::Exited(_) | End::Signalled(_) => (Verdict::RuntimeError, String::new()),
            End::OverTime | End::OverIdle => (
                Verdict::TimeLimit,
                format!(" of {} (--time-limit)", humantime::format_duration(self.limits.time)),
            ),
            End::OverMemory => (
                Verdict::MemoryLimit,
                format!(" of {} MiB (--memory-limit)", self.limits.memory >> 20),
            ),
            End::OverOutput => (Verdict::OutputLimit, String::new()),
        };
        let (mut actual, mut site) = (run.stdout, String::new());
        if verdict == Verdict::WrongAnswer {
            notes.extend(hints::about_output(
                question.expected.as_deref().unwrap_or_default(),
                &actual,
            ));
        } else {
            notes.push(format!("It {end}{limit}."));
            actual.truncate(64 << 10);
            actual.shrink_to_fit();
        }
        if verdict == Verdict::RuntimeError {
            let place = hints::crash_site(&stderr);
            site = format!("{end} {}", place.as_deref().unwrap_or_default());
            notes.extend(place.map(|place| format!("Where: {place}")));
        }
        notes.extend(hints::about_files(&self.runner.program));
        let hash_seed = self.runner.used_hash_seed();
        // The sanitizer's map of memory would push its message out of view.
        let mut stderr = run.stderr;
        stderr.truncate(
            memchr::memmem::find(&stderr, b"Shadow bytes around").unwrap_or(stderr.len()),
        );
        Failure {
            site,
            expected: question.expected.clone(),
            actual,
            notes,
            stderr,
            is_fatal: verdict != Verdict::WrongAnswer,
            hash_seed,
            ..Failure::new(verdict, question.check, question.input.clone())
        }
    }

    /// Judges one or more of the questions that wait, at most `most`.
    fn judge_waiting(&mut self, most: usize, trials: &mut Vec<Trial>) -> Result<()> {
        let mut questions = Vec::new();
        while questions.len() < most
            && let Some(Ok(Ok(_))) = self.posed.front()
        {
            questions.extend(self.posed.pop_front().and_then(|posed| posed.ok()?.ok()));
        }
        if questions.is_empty() {
            trials
                .extend(self.posed.pop_front().transpose()?.and_then(Result::err).map(Trial::from));
            return Ok(());
        }
        let answers = questions.iter().map(|question| question.expected.as_ref().map(Vec::len));
        self.set_limits(answers.max().flatten(), Rigor::Quick);
        let runs = self.runner.run_some(&questions.iter().map(job).collect::<Vec<_>>())?;
        let mut questions = questions.into_iter();
        for (run, question) in runs.into_iter().zip(questions.by_ref()) {
            let is_warm = run.is_warm;
            let judgement = self.judge_run(&question, run, Rigor::Quick)?;
            let mut judgement = self.recheck(&question, judgement)?;
            let has_failed = matches!(judgement, Judgement::Fail(_));
            if matches!(&judgement, Judgement::Fail(failure) if failure.verdict == Verdict::TimeLimit)
            {
                // A time-out that passes when run alone is a pass.
                judgement = self.ask(&question, Rigor::Strict)?;
            }
            let is_warm = Some(is_warm && !has_failed);
            trials.push(Trial {
                judgement,
                situations: question.situations,
                is_warm,
                digest: question.digest,
            });
            if has_failed {
                break;
            }
        }
        questions.rev().for_each(|question| self.posed.push_front(Ok(Ok(question))));
        Ok(())
    }

    fn ask(&mut self, question: &Question, rigor: Rigor) -> Result<Judgement> {
        self.set_limits(question.expected.as_ref().map(Vec::len), rigor);
        let (bytes, is_step) =
            (question.input.len(), matches!(rigor, Rigor::Trusting | Rigor::Quick));
        if let Some(time) = self.step_time(bytes).filter(|_| is_step) {
            self.runner.limits.time = time.min(self.limits.time);
        }
        let run = match rigor {
            Rigor::Trusting | Rigor::Quick => self.runner.run(&job(question))?,
            Rigor::Hasty | Rigor::Patient => self.runner.run_fresh(&job(question))?,
            Rigor::Strict => self.runner.run_alone(&job(question))?,
        };
        let judgement = self.judge_run(question, run, rigor)?;
        let is_left_for_later = matches!(&judgement, Judgement::Fail(it) if it.is_unconfirmed);
        if is_step && !is_left_for_later {
            self.recheck(question, judgement)
        } else {
            Ok(judgement)
        }
    }
}

fn job(question: &Question) -> Job<'_> {
    Job { input: &question.input, is_cold: question.is_at_limits, ..Job::default() }
}

impl<E: Examiner> Worker for Contestant<E> {
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()> {
        let (started, before) = (Instant::now(), trials.len());
        let is_fresh = self.posed.is_empty() || self.next != indices.start;
        if is_fresh {
            let mut posed = Vec::new();
            let end = indices.end.min(indices.start.saturating_add(self.batch));
            let error = self.examiner.pose(source, indices.start..end, &mut posed).err();
            self.posed = posed.into_iter().map(Ok).chain(error.map(Err)).collect();
        }
        if self.runner.program.has_hash_seed {
            self.runner.hash_seed = hash_seed(source, indices.start);
        }
        let result = self.judge_waiting((indices.end - indices.start) as usize, trials);
        self.next = indices.start + (trials.len() - before) as u64;
        if is_fresh {
            let is_quick = started.elapsed() < BATCH_TIME;
            self.batch = if is_quick { 2 * self.batch } else { self.batch / 2 }.clamp(1, MAX_BATCH);
        }
        result
    }

    fn input(&mut self, source: &Source, index: u64) -> Result<Vec<u8>> {
        let mut posed = Vec::new();
        self.examiner.pose(source, index..index + 1, &mut posed)?;
        let question = posed.pop().and_then(Result::ok);
        question
            .map(|it| it.input)
            .ok_or_else(|| Error::usage(format!("case {index} cannot be made again")))
    }

    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, rigor: Rigor) -> Result<Judgement> {
        match self.examiner.prepare(input, answer, rigor)? {
            Ok(question) => self.ask(&question, rigor),
            Err(judgement) => Ok(judgement),
        }
    }

    fn set_hash_seed(&mut self, seed: u32) {
        self.runner.hash_seed = seed;
    }
}
