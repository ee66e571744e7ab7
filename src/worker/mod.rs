//! A worker makes and judges cases on one thread, with a source, an oracle and an executor.

#[cfg(all(test, feature = "cli"))]
mod tests;

use crate::codec::{Batch, Codec, Input};
use crate::evidence::{Judged, Judgement};
use crate::executors::{Executor, Observation};
use crate::guard::generated;
use crate::judge::judge;
use crate::oracles::{Assessment, Expectation, Oracle};
use crate::sources::{Seeding, Source};
use crate::verdict::{Check, Verdict};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, usage};
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_core::variables::Variables;

/// Batches grow while they take less than this. Longer ones would only delay the end of a run.
const BATCH_TIME: Duration = Duration::from_millis(50);
const MAX_BATCH: u64 = 64;

/// Hides the type of the cases. Passing cases never leave a worker, so they keep that type.
/// A case that does leave is text: what is shrunk and confirmed is exactly what is saved.
pub trait Worker {
    /// Makes and judges one or more cases from the start of `indices`, in order.
    /// An error concerns the case after the last one that was pushed.
    /// There is a `deadline` if nothing but the clock ends the search.
    fn run(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
        deadline: Option<Instant>,
        judged: &mut Vec<Judged>,
    ) -> Result<()>;

    /// Makes a case without judging it.
    fn input(&mut self, seeding: &Seeding, index: u64) -> Result<Vec<u8>>;

    /// Judges a clean input. `answer` is the output that was saved with it.
    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, policy: Policy) -> Result<Judgement>;
}

/// Every campaign's workers are made here.
pub fn worker<C: Codec>(
    codec: &Arc<C>,
    source: impl Source<C> + 'static,
    oracle: impl Oracle<C> + 'static,
    executor: impl Executor<C> + 'static,
) -> Box<dyn Worker> {
    Box::new(Joined {
        codec: Arc::clone(codec),
        source: Box::new(source),
        oracle: Box::new(oracle),
        executor: Box::new(executor),
        batch: 1,
        waiting: VecDeque::new(),
        next: 0,
    })
}

struct Joined<C: Codec> {
    codec: Arc<C>,
    source: Box<dyn Source<C>>,
    oracle: Box<dyn Oracle<C>>,
    executor: Box<dyn Executor<C>>,
    /// How many inputs to make at once.
    batch: u64,
    /// The cases from index `next` on that the oracle has assessed, and that the candidate has yet to run.
    waiting: VecDeque<Result<Assessed<C>>>,
    next: u64,
}

/// A case for the candidate, or the judgement on one that it will not see.
type Assessed<C> = Result<Ready<C>, Judgement>;

/// A valid input, and what is expected of it.
struct Ready<C: Codec> {
    input: Input<C>,
    expectation: Expectation<C>,
}

/// The environment variables for an index, such as `PYTHONHASHSEED`. They change often at first and
/// then seldom, since each change restarts a warm runner.
fn variables_at(seeding: &Seeding, index: u64) -> Variables {
    let period = (index / 4).next_power_of_two().clamp(32, 1 << 16);
    Variables::all(1 + seeding.choices(!(index / period * period)).draw(1 << 30) as u32)
}

impl<C: Codec> Joined<C> {
    /// Fills `waiting` with a batch of the source's inputs.
    fn prepare(&mut self, seeding: &Seeding, indices: Range<u64>, policy: Policy) -> Result<()> {
        self.waiting.clear();
        let made = self.source.make(&self.codec, seeding, indices.clone());
        let inputs: Batch<_> = made.iter().flatten().flatten().collect();
        let mut assessments = self.oracle.assess(&self.codec, &inputs, policy)?.into_iter();
        drop(inputs);
        for (index, made) in indices.zip(made) {
            let assessed = match made {
                Ok(Ok(input)) => match assessments.next() {
                    Some(assessment) => self.accept(index, input, assessment),
                    None => break,
                },
                Ok(Err(judgement)) => Ok(Err(judgement)),
                Err(error) => Err(error),
            };
            let is_last = assessed.is_err();
            self.waiting.push_back(assessed);
            if is_last {
                break;
            }
        }
        Ok(())
    }

    /// Pairs a valid input with its expected answer, or gives the judgement on a case that the
    /// candidate will not run. If a generator's warm runner has garbled the input, the case is
    /// dropped and nobody is blamed.
    fn accept(
        &mut self,
        index: u64,
        input: Input<C>,
        assessment: Result<Assessment<C>>,
    ) -> Result<Assessed<C>> {
        Ok(match assessment {
            Ok(Assessment::Valid(expectation)) => Ok(Ready { input, expectation }),
            Err(error @ (Error::Machine(_) | Error::NotInstalled(_))) => return Err(error),
            _ if self.source.is_garbled(index)? => Err(Judgement::Invalid(None)),
            Ok(Assessment::Invalid(objection)) => {
                self.source.note_invalid(index, &objection)?;
                Err(Judgement::Invalid(None))
            }
            Ok(Assessment::Unanswered) => {
                self.source.note_unanswered(index);
                Err(Judgement::Unjudged)
            }
            Err(error) => return Err(error),
        })
    }

    fn assess_one(
        &mut self,
        input: &Input<C>,
        policy: Policy,
    ) -> Result<Result<Expectation<C>, Judgement>> {
        Ok(match self.oracle.assess(&self.codec, &[input], policy)?.swap_remove(0)? {
            Assessment::Valid(expectation) => Ok(expectation),
            Assessment::Invalid(objection) => {
                Err(Judgement::Invalid(Some(objection).filter(|it| !it.is_empty())))
            }
            Assessment::Unanswered => Err(Judgement::Unjudged),
        })
    }

    /// Judges one or more of the waiting cases, at most `most`, and none after a failure.
    fn judge_waiting(
        &mut self,
        seeding: &Seeding,
        most: usize,
        policy: Policy,
        judged: &mut Vec<Judged>,
    ) -> Result<()> {
        let front = self.waiting.iter().take(most);
        // A skipped case does not end the candidate's batch.
        let ready: Batch<_> = front.map_while(|it| it.as_ref().ok()).flatten().collect();
        let inputs: Batch<_> = ready.iter().map(|it| &it.input).collect();
        let longest = || ready.iter().map(|it| it.expectation.bytes(&self.codec)).max().flatten();
        let mut observations = match ready.is_empty() {
            true => Batch::new().into_iter(),
            false => self.executor.run(&self.codec, &inputs, &longest, policy)?.into_iter(),
        };
        drop((inputs, ready));
        for _ in 0..most {
            let has_run = observations.len() > 0;
            let is_next = |it: &Result<Assessed<C>>| has_run || !matches!(it, Ok(Ok(_)));
            if !self.waiting.front().is_some_and(is_next) {
                break;
            }
            let Ready { input, expectation } = match self.waiting.pop_front().transpose()? {
                Some(Ok(ready)) => ready,
                other => {
                    judged.extend(other.and_then(Result::err).map(Judged::from));
                    self.next += 1;
                    continue;
                }
            };
            let Some(observation) = observations.next() else { break };
            let mut is_warm = observation.is_warm;
            let judgement = self.judge_run(&input, &expectation, observation, policy)?;
            let mut judgement =
                self.confirm_with_cold_helpers(&input, &expectation, judgement, policy)?;
            let has_failed = matches!(judgement, Judgement::Fail(_));
            if let Judgement::Fail(failure) = &judgement {
                // Other threads may have slowed the program down, so it runs again alone.
                if failure.verdict == Verdict::TimeLimit && is_warm.is_some() {
                    judgement =
                        self.execute(&input, &expectation, Policy::strict(policy.variables))?;
                }
                is_warm = is_warm.and(Some(false));
            }
            if let Judgement::Fail(failure) = &mut judgement {
                self.source.note_failure(&self.codec, seeding, self.next, failure)?;
            }
            let (situations, digest) = (expectation.situations, input.digest);
            judged.push(Judged { judgement, situations, is_warm, digest });
            self.next += 1;
            if has_failed {
                break;
            }
        }
        Ok(())
    }

    /// Runs the candidate on one case, and judges it.
    fn execute(
        &mut self,
        input: &Input<C>,
        expectation: &Expectation<C>,
        policy: Policy,
    ) -> Result<Judgement> {
        let bytes = || expectation.bytes(&self.codec);
        let observation = self.executor.run(&self.codec, &[input], &bytes, policy)?.swap_remove(0);
        self.judge_run(input, expectation, observation, policy)
    }

    /// Judges a run. If a warm run has failed, a cold run decides, unless the policy believes warm runs.
    fn judge_run(
        &mut self,
        input: &Input<C>,
        expectation: &Expectation<C>,
        observation: Observation<C>,
        policy: Policy,
    ) -> Result<Judgement> {
        let (is_warm, cpu) = (observation.is_warm == Some(true), observation.cpu);
        let policy =
            if is_warm { policy } else { policy.with_start(policy.start.max(Start::Checked)) };
        let (oracle, function) = (&mut *self.oracle, self.executor.function());
        let mut judgement =
            judge(&*self.codec, oracle, &input.case, expectation, observation, function, policy)?;
        let Judgement::Fail(failure) = &mut judgement else { return Ok(judgement) };
        if is_warm && policy.start != Start::Warm {
            let cold = self.execute(input, expectation, policy.with_start(Start::Cold))?;
            if matches!(cold, Judgement::Pass(_)) {
                if self.executor.are_warm_failures_real() {
                    return Ok(judgement);
                }
                self.executor.distrust_warm_runs(&self.codec.case_text(&input.case));
            }
            judgement = cold;
        } else {
            failure.is_unconfirmed = is_warm;
            self.executor.note_failure(failure, cpu);
        }
        Ok(judgement)
    }

    /// A failure counts only if the generator and the reference say the same in cold processes.
    /// Otherwise the candidate could be blamed for a mistake of their warm runners.
    fn confirm_with_cold_helpers(
        &mut self,
        input: &Input<C>,
        expectation: &Expectation<C>,
        judgement: Judgement,
        policy: Policy,
    ) -> Result<Judgement> {
        let Judgement::Fail(failure) = &judgement else { return Ok(judgement) };
        if input.index.map_or(Ok(false), |index| self.source.is_garbled(index))? {
            return Ok(Judgement::Invalid(None));
        } else if !self.oracle.may_run_warm()
            || failure.is_unconfirmed
            || failure.verdict == Verdict::TimeLimit
            || expectation.check == Check::SavedAnswer
        {
            return Ok(judgement);
        }
        let strict =
            Policy { limits: TimeLimit::Stated, start: Start::Alone, deadline: None, ..policy };
        let cold = match self.assess_one(input, strict)? {
            Ok(cold) => cold,
            Err(skipped) => return Ok(skipped),
        };
        let answer = cold.output.as_ref().map(|it| it.text(&self.codec));
        if cold.check == Check::Limits
            && failure.verdict == Verdict::WrongAnswer
            && ![Check::Interactor, Check::Relation].contains(&failure.check)
        {
            return Ok(Judgement::Pass(Check::Limits));
        } else if answer.is_none() || answer.as_deref() == failure.expected.as_deref() {
            return Ok(judgement);
        }
        self.execute(input, &cold, policy.with_start(Start::Cold))
    }

    fn run_batch(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
        policy: Policy,
        judged: &mut Vec<Judged>,
    ) -> Result<()> {
        if self.waiting.is_empty() || self.next != indices.start {
            self.next = indices.start;
            let end = indices.end.min(self.next.saturating_add(self.batch));
            self.prepare(seeding, indices.start..end, policy)?;
        }
        self.judge_waiting(seeding, (indices.end - indices.start) as usize, policy, judged)
    }
}

impl<C: Codec> Worker for Joined<C> {
    fn run(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
        deadline: Option<Instant>,
        judged: &mut Vec<Judged>,
    ) -> Result<()> {
        if self.executor.function().is_some() {
            // A function gains nothing from batches, and the watchdog must know which case hangs.
            // Writing and dropping a case run the problem's code, so they may panic too.
            return generated(|| self.run_batch(seeding, indices, Policy::default(), judged))?;
        }
        let (started, is_new_batch) = (Instant::now(), self.waiting.is_empty());
        let variables = variables_at(seeding, indices.start);
        let policy = Policy { variables, deadline, ..Policy::default() };
        if let Some(deadline) = deadline {
            self.source.share_time(deadline);
        }
        self.run_batch(seeding, indices, policy, judged)?;
        if is_new_batch {
            let is_quick = started.elapsed() < BATCH_TIME;
            self.batch = if is_quick { 2 * self.batch } else { self.batch / 2 }.clamp(1, MAX_BATCH);
        }
        Ok(())
    }

    fn input(&mut self, seeding: &Seeding, index: u64) -> Result<Vec<u8>> {
        let input = self.source.make(&self.codec, seeding, index..index + 1).swap_remove(0)?;
        let input = input.map_err(|_| usage!("case {index} cannot be made again"))?;
        generated(|| self.codec.case_text(&input.case).into_owned())
    }

    fn judge(&mut self, text: &[u8], answer: Option<&[u8]>, policy: Policy) -> Result<Judgement> {
        let Some(case) = self.codec.parse(text.into())? else {
            return Ok(Judgement::Invalid(None));
        };
        let input = Input { answer: answer.map(Vec::from), ..Input::new(case, None) };
        let expectation = match self.assess_one(&input, policy)? {
            Ok(expectation) => expectation,
            Err(skipped) => return Ok(skipped),
        };
        let mut judgement = self.execute(&input, &expectation, policy)?;
        if let (Judgement::Fail(failure), Start::Warm) = (&mut judgement, policy.start) {
            // Even if the candidate's run was cold, the helpers' were not.
            failure.is_unconfirmed |= self.oracle.may_run_warm();
        }
        match policy.limits {
            TimeLimit::Step => {
                self.confirm_with_cold_helpers(&input, &expectation, judgement, policy)
            }
            _ => Ok(judgement),
        }
    }
}
