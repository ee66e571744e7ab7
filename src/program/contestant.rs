//! A candidate that is an outside program.

use super::{End, Examiner, Launch, Limits, Posed, Question, Run, Workspace};
use crate::campaign::Source;
use crate::error::{Error, Result};
use crate::matchup::{Rigor, Trial, Worker};
use crate::verdict::{Failure, Judgement, Verdict};
use std::ops::Range;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

/// Every run holds this to read. A run that must have the machine to itself holds it to write.
static MACHINE: RwLock<()> = RwLock::new(());

/// A program and the limits that it is held to.
#[derive(Clone, Debug)]
pub struct Entry {
    pub launch: Launch,
    pub limits: Limits,
}

pub struct Contestant<E> {
    entry: Entry,
    examiner: E,
    workspace: Workspace,
    /// The CPU time of the quickest run that ended by itself.
    quickest: Option<Duration>,
}

impl<E: Examiner> Contestant<E> {
    pub fn new(entry: &Entry, examiner: E) -> Result<Self> {
        Ok(Self { entry: entry.clone(), examiner, workspace: Workspace::new()?, quickest: None })
    }

    fn limits(&self, question: &Question, rigor: Rigor) -> Limits {
        let mut limits = self.entry.limits;
        if let Some(expected) = &question.expected {
            limits.output = (4 * expected.len()).max(8 << 20);
        }
        if rigor == Rigor::Hasty {
            let usual = self.quickest.map_or(limits.time / 20, |quickest| 3 * quickest);
            limits.time = limits.time.min(usual.max(Duration::from_millis(20)));
            limits.idle = limits.idle.min(3 * limits.time);
        }
        limits
    }

    fn ask(&mut self, question: &Question, rigor: Rigor) -> Result<Judgement> {
        let limits = self.limits(question, rigor);
        let run = || self.workspace.run(&self.entry.launch, &question.input, limits);
        let run = if rigor == Rigor::Strict {
            let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
            run()?
        } else {
            let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
            run()?
        };
        if matches!(run.end, End::Exited(_)) {
            self.quickest = Some(self.quickest.map_or(run.cpu, |quickest| quickest.min(run.cpu)));
        }
        self.judge_run(question, run, rigor)
    }

    fn judge_run(&mut self, question: &Question, run: Run, rigor: Rigor) -> Result<Judgement> {
        let limits = self.entry.limits;
        let over = |limit: String, flag| vec![format!("It {} of {limit} ({flag}).", run.end)];
        let time = || humantime::format_duration(limits.time).to_string();
        let (verdict, notes) = match run.end {
            End::Exited(0) => match self.examiner.grade(question, &run.stdout, rigor)? {
                Some(remarks) => (Verdict::WrongAnswer, remarks),
                None if question.expected.is_none() => return Ok(Judgement::Unjudged),
                None => return Ok(Judgement::Pass(question.check)),
            },
            End::Exited(_) | End::Signalled(_) => {
                (Verdict::RuntimeError, vec![format!("It {}.", run.end)])
            }
            End::OverTime | End::OverIdle => (Verdict::TimeLimit, over(time(), "--time-limit")),
            End::OverMemory => (
                Verdict::MemoryLimit,
                over(format!("{} MiB", limits.memory >> 20), "--memory-limit"),
            ),
            End::OverOutput => (Verdict::OutputLimit, vec![format!("It {}.", run.end)]),
        };
        let mut actual = run.stdout;
        if verdict != Verdict::WrongAnswer {
            actual.truncate(64 << 10);
            actual.shrink_to_fit();
        }
        Ok(Failure {
            site: if verdict == Verdict::RuntimeError {
                run.end.to_string()
            } else {
                String::new()
            },
            expected: question.expected.clone(),
            actual,
            notes,
            stderr: run.stderr,
            is_fatal: verdict != Verdict::WrongAnswer,
            ..Failure::new(verdict, question.check, question.input.clone())
        }
        .into())
    }

    fn try_posed(&mut self, posed: Posed) -> Result<Trial> {
        let question = match posed {
            Ok(question) => question,
            Err(judgement) => return Ok(judgement.into()),
        };
        let judgement = match self.ask(&question, Rigor::Quick)? {
            // A time-out that passes when run alone is a pass.
            Judgement::Fail(failure) if failure.verdict == Verdict::TimeLimit => {
                self.judge(&question.input, None, Rigor::Strict)?
            }
            judgement => judgement,
        };
        Ok(Trial { judgement, situations: question.situations })
    }
}

impl<E: Examiner> Worker for Contestant<E> {
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()> {
        let mut batch = Vec::new();
        self.examiner.pose(source, indices.start..indices.start + 1, &mut batch)?;
        for posed in batch {
            trials.push(self.try_posed(posed)?);
        }
        Ok(())
    }

    fn input(&mut self, source: &Source, index: u64) -> Result<Vec<u8>> {
        let mut batch = Vec::new();
        self.examiner.pose(source, index..index + 1, &mut batch)?;
        let question = batch.pop().and_then(Result::ok);
        question
            .map(|it| it.input)
            .ok_or_else(|| Error::usage(format!("case {index} is not valid")))
    }

    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, rigor: Rigor) -> Result<Judgement> {
        match self.examiner.prepare(input, answer, rigor)? {
            Ok(question) => self.ask(&question, rigor),
            Err(judgement) => Ok(judgement),
        }
    }
}
