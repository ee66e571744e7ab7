//! Runs a candidate that is a program: a user's, or a child copy of twinfall with one of its engines.

use super::interactor::{Interaction, Interactor};
use super::{End, Executor, Observation};
use crate::codec::{Batch, Codec, Input, Output};
use crate::evidence::{Cause, Evidence, Overlooked};
use crate::verdict::Verdict;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::Result;
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_exec::{self as exec, Job, Limits, Program, Run, Runner, hints, sanitizer};

/// The percentage of the time that is spent on repeating warm runs in cold processes, to check the warm runner.
const SAMPLE_PERCENT: u32 = 8;
/// A shrinking step always gets at least this long, and so does a case of a search that passes over slow ones.
const MIN_STEP_TIME: Duration = Duration::from_millis(250);

/// A memory limit far above the stated one, which only stops a runaway process. It is used for a
/// runtime that limits its own heap, and for sanitized builds.
fn with_overhead(memory: u64) -> u64 {
    memory.saturating_mul(6).saturating_add(2 << 30)
}

pub struct ProgramExecutor {
    runner: Runner,
    /// Runs the dialogues with the interactor. `None` unless the problem is interactive.
    interactor: Option<Interactor>,
    notices: Arc<Notices>,
    /// The program is the candidate's sanitized build, for which only a sanitizer's report or a
    /// wrong answer counts.
    is_sanitized_copy: bool,
    /// The time and memory limits, as the user or the problem stated them.
    limits: Limits,
    /// The limits that the report says the candidate breaks. A search does not report them again.
    overlooked: Arc<Overlooked>,
    /// The CPU time of the quickest cold run that ended by itself.
    quickest: Option<Duration>,
    /// The input length and the CPU time of each earlier failure, apart from time-outs.
    failed: Vec<(usize, Duration)>,
}

impl ProgramExecutor {
    pub fn new(program: &Arc<Program>, limits: Limits, notices: &Arc<Notices>) -> Result<Self> {
        let mut runner = Runner::new(program, notices)?;
        runner.spot_check_percent = SAMPLE_PERCENT;
        let notices = Arc::clone(notices);
        Ok(Self {
            runner,
            interactor: None,
            notices,
            is_sanitized_copy: false,
            limits,
            overlooked: Arc::default(),
            quickest: None,
            failed: Vec::new(),
        })
    }

    /// `limits` are those of the ordinary build.
    pub fn for_sanitized_copy(
        program: &Arc<Program>,
        limits: Limits,
        notices: &Arc<Notices>,
    ) -> Result<Self> {
        let limits = Limits::new(2 * limits.time, with_overhead(limits.memory));
        Ok(Self { is_sanitized_copy: true, ..Self::new(program, limits, notices)? })
    }

    /// Connects the candidate to the interactor, if the problem has one.
    pub fn talking_to(self, interaction: Option<&Arc<Interaction>>) -> Result<Self> {
        let interactor =
            interaction.map(|it| Interactor::new(it, &self.runner.program)).transpose()?;
        Ok(Self { interactor, ..self })
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.runner.program
    }

    pub fn is_sanitized_copy(&self) -> bool {
        self.is_sanitized_copy
    }

    pub fn overlooking(self, overlooked: &Arc<Overlooked>) -> Self {
        Self { overlooked: Arc::clone(overlooked), ..self }
    }

    /// Whether a run under this policy is one of a search that passes over this broken limit.
    fn overlooks(&self, cause: Cause, policy: Policy) -> bool {
        (policy.limits, policy.start) == (TimeLimit::Stated, Start::Checked)
            && self.overlooked.has(cause)
    }

    fn exact_limits(
        &self,
        time: TimeLimit,
        input_bytes: usize,
        answer_bytes: Option<usize>,
    ) -> Limits {
        let mut limits = self.limits;
        let answer_bytes = answer_bytes.filter(|_| !limits.is_output_stated);
        limits.output = answer_bytes.map_or(limits.output, |bytes| (4 * bytes).max(8 << 20));
        if self.runner.program.limits_its_heap {
            limits.memory = with_overhead(limits.memory);
        } else if self.runner.program.is_sanitized {
            limits.stderr = sanitizer::STDERR_BYTES;
        }
        match time {
            TimeLimit::Stated => {}
            TimeLimit::Step => {
                limits.time = limits.time.min(self.step_time(input_bytes).unwrap_or(Duration::MAX))
            }
            TimeLimit::Short => {
                let usual = self.quickest.map_or(limits.time / 10, |quickest| 3 * quickest);
                limits.time = limits.time.min(usual.max(Duration::from_millis(20)));
                limits.with_sleep = limits.with_sleep.min(3 * limits.time);
            }
            TimeLimit::Long => limits.time = limits.time * 3 / 2,
        }
        limits
    }

    /// The time limit for a shrinking step. Many steps end in an endless loop, so a step is stopped once it is
    /// far slower for its size than the larger failures were.
    fn step_time(&self, bytes: usize) -> Option<Duration> {
        let larger = self.failed.iter().filter(|&&(own, _)| own >= bytes);
        let &(own, cpu) = larger.min_by_key(|&&(own, _)| own)?;
        let share = cpu.mul_f64(bytes as f64 / own.max(1) as f64);
        Some(MIN_STEP_TIME + 4 * (self.quickest.unwrap_or(cpu) + share))
    }

    /// How a run ended that did not finish cleanly, with the sentences that say so.
    fn describe(&self, run: &mut Run) -> (End, Vec<String>) {
        let stderr = String::from_utf8_lossy(&run.stderr).into_owned();
        match sanitizer::Report::find(&stderr).filter(|_| !run.end.is_over_limit()) {
            Some(report) if self.is_sanitized_copy && report.is_for_lack_of_room() => {
                return (End::Inconclusive, Vec::new());
            }
            Some(report) => {
                run.stderr = (report.lines.join("\n") + "\n").into();
                let notes =
                    vec!["A sanitizer stopped it.".into(), format!("Where: {}", report.site())];
                return (End::Crashed(report.site()), notes);
            }
            None if self.is_sanitized_copy => return (End::Inconclusive, Vec::new()),
            None => {}
        }
        let end = if hints::is_out_of_memory(&stderr) { exec::End::OverMemory } else { run.end };
        match end {
            exec::End::Exited(_)
            | exec::End::ExitedWithZero
            | exec::End::Signalled(_)
            | exec::End::ThreadCrashed => {
                let site = format!("{end} {}", hints::crash_site(&stderr).unwrap_or_default());
                let place = hints::crash_place(&stderr).map(|place| format!("Where: {place}"));
                (End::Crashed(site), [format!("It {end}.")].into_iter().chain(place).collect())
            }
            exec::End::OverTime | exec::End::OverIdle => {
                let limit = humantime::format_duration(self.limits.time);
                (End::OverTime, vec![format!("It {end} of {limit}.")])
            }
            exec::End::OverMemory => {
                let limit = self.limits.memory >> 20;
                (End::OverMemory, vec![format!("It {end} of {limit} MiB.")])
            }
            exec::End::OverOutput => (End::OverOutput, vec![format!("It {end}.")]),
        }
    }

    fn observe<C: Codec>(&mut self, mut run: Run, policy: Policy) -> Observation<C> {
        if !run.is_warm && matches!(run.end, exec::End::Exited(_)) {
            self.quickest = Some(self.quickest.map_or(run.cpu, |quickest| quickest.min(run.cpu)));
        }
        let (end, notes) = match run.end {
            exec::End::Exited(0) => (End::Finished, Vec::new()),
            _ => self.describe(&mut run),
        };
        let end = match end {
            End::OverTime if self.overlooks(Cause::Time, policy) => End::Inconclusive,
            End::OverMemory if self.overlooks(Cause::Memory, policy) => End::Inconclusive,
            end => end,
        };
        let stderr = || String::from_utf8_lossy(&run.stderr);
        let lacks_crash_line = matches!(end, End::Crashed(_))
            && hints::crash_place(&stderr()).is_none()
            && !self.runner.program.is_sanitized;
        if end != End::Finished {
            run.stdout.truncate(64 << 10);
            run.stdout.shrink_to_fit();
        }
        Observation {
            end,
            output: Output::Text(run.stdout),
            notes,
            lacks_crash_line,
            stderr: run.stderr,
            cpu: run.cpu,
            is_warm: Some(run.is_warm),
            variables: policy.variables.for_reader(self.runner.program.variables()),
            is_dialogue: self.interactor.is_some(),
        }
    }
}

impl<C: Codec> Executor<C> for ProgramExecutor {
    fn run(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        longest_answer: &dyn Fn() -> Option<usize>,
        policy: Policy,
    ) -> Result<Batch<Observation<C>>> {
        // A runner that takes one case at a time must not cost the texts of all the others.
        let count =
            if self.runner.takes_batches() && self.interactor.is_none() { inputs.len() } else { 1 };
        let texts: Vec<_> = inputs[..count].iter().map(|it| codec.case_text(&it.case)).collect();
        let jobs = texts.iter().zip(inputs);
        let jobs =
            jobs.map(|(input, it)| Job { input, is_cold: it.is_at_limits, ..Job::default() });
        let mut limits = self.exact_limits(policy.limits, texts[0].len(), longest_answer());
        if self.overlooks(Cause::Time, policy) {
            limits = limits.within(MIN_STEP_TIME + 2 * self.quickest.unwrap_or_default());
        }
        // A warm run has no standard error, so a crash is always repeated to learn its place.
        // The sanitized copy is not timed, so it need not make other programs wait in order to run alone.
        let surest = if self.is_sanitized_copy { Start::Cold } else { Start::Alone };
        let exact =
            policy.with_limits(limits).with_start(policy.start.clamp(Start::Checked, surest));
        if let Some(interactor) = &mut self.interactor {
            let talk = interactor.run(&texts[0], inputs[0].answer.as_deref(), exact)?;
            self.notices.note_cost(Cost::new(texts[0].len(), talk.run.cpu, talk.run.memory));
            let mut observation = self.observe(talk.run, policy);
            if talk.is_rejected {
                observation.end = End::Rejected;
            }
            if !talk.notes.is_empty() {
                observation.notes = talk.notes;
            }
            return Ok([observation].into());
        }
        let runs = self.runner.run(&jobs.collect::<Vec<_>>(), exact)?;
        let mut cost = Cost::default();
        for (run, text) in runs.iter().zip(&texts) {
            cost.raise_to(Cost::new(text.len(), run.cpu, run.memory));
        }
        self.notices.note_cost(cost);
        Ok(runs.into_iter().map(|run| self.observe(run, policy)).collect())
    }

    fn note_failure(&mut self, failure: &mut Evidence, cpu: Duration) {
        if failure.verdict != Verdict::TimeLimit && !failure.is_unconfirmed {
            self.failed.retain(|&(bytes, _)| bytes > failure.input.len());
            self.failed.push((failure.input.len(), cpu));
        }
        failure.may_depend_on_variables = self.runner.program.may_depend_on_variables();
        failure.notes.extend(self.runner.program.file_io_hint());
        failure.notes.extend(self.runner.program.warnings.iter().cloned());
    }

    fn are_warm_failures_real(&self) -> bool {
        self.interactor.is_none() && self.runner.are_warm_failures_real()
    }

    fn distrust_warm_runs(&mut self, input: &[u8]) {
        self.runner.fall_back_after_false_failure(input);
    }
}
