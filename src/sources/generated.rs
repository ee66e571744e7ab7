//! The source that runs a user's generators, which take turns.

use super::generators::{Generated, Generators, Turn};
use super::pace::Pace;
use super::{Offer, Seeding, Source};
use crate::codec::{Batch, Codec, Input, digest};
use crate::evidence::{Evidence, Judgement};
use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{End, Limits, MAX_BATCH_TIME, Runner};

/// One thread's runs of the generators.
pub struct GeneratorSource {
    generators: Arc<Generators>,
    runners: BTreeMap<usize, Runner>,
    latest_batch: BTreeMap<u64, Generated>,
    /// Keeps a slow generator from taking all the time. `None` unless there are several generators
    /// and `--time` ends the search.
    pace: Option<Pace>,
    /// At this time the current batch is stopped, so that the other generators get time too.
    until: Option<Instant>,
}

impl GeneratorSource {
    pub fn new(generators: &Arc<Generators>) -> Self {
        let (runners, latest_batch) = Default::default();
        Self { generators: Arc::clone(generators), runners, latest_batch, pace: None, until: None }
    }

    /// Runs the generators for the first few indices, and stops after a run that breaks a limit.
    /// A generator that broke a limit earlier no longer runs, and gives `None`.
    pub fn run(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Result<Vec<Option<Generated>>> {
        self.run_turns(&self.generators.turns(seeding, indices))
    }

    fn run_turns(&mut self, turns: &[Turn]) -> Result<Vec<Option<Generated>>> {
        let (generators, started) = (&*self.generators, Instant::now());
        let mut made: Vec<_> = turns.iter().map(|_| None).collect();
        for (at, &(number, _)) in turns.iter().enumerate() {
            let generator = generators.get(number);
            if made[at].is_none() && !generator.is_given_up.load(Relaxed) {
                // The rest of this generator's turns run as one batch.
                let own: Vec<_> =
                    (at..turns.len()).filter(|&later| turns[later].0 == number).collect();
                let jobs: Vec<_> = own.iter().map(|&at| generator.job(turns[at].1)).collect();
                let runner = match self.runners.entry(number) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        entry.insert(Runner::new(&generator.program, &generators.notices)?)
                    }
                };
                let warm_epoch = generator.program.warm_epoch();
                let limits = Limits { until: self.until, ..generators.limits };
                let runs = runner.run(&jobs, Policy::new(limits, Start::Checked))?;
                for (run, &at) in runs.into_iter().zip(&own) {
                    made[at] =
                        Some(Generated { run, generator: number, seed: turns[at].1, warm_epoch });
                }
            }
            let is_over_limit = made[at].as_ref().is_some_and(|it| it.run.end.is_over_limit());
            if is_over_limit || started.elapsed() > MAX_BATCH_TIME {
                made.truncate(at + 1);
                break;
            }
        }
        Ok(made)
    }

    /// Keeps as many turns as can be timed together, and says for each whether it is skipped to save time.
    fn pace(&mut self, turns: &mut Vec<Turn>) -> Vec<bool> {
        let Some(pace) = &mut self.pace else { return vec![false; turns.len()] };
        let generators = &*self.generators;
        let seeded = (generators.singles.len()..).zip(&generators.seeded);
        let others =
            seeded.filter(|(_, it)| !it.is_given_up.load(Relaxed)).map(|(number, _)| number);
        let waits = pace.batch(turns.iter().map(|turn| turn.0), others);
        for (&(number, _), _) in turns.iter().zip(&waits).filter(|(_, waits)| **waits) {
            let time = pace.usual(number);
            if time > Duration::from_secs(1) {
                generators.warn_of_slowness(number, |name| {
                    format!("a case of {name} takes {time:.1?}, so it gives up turns to the other generators; with --cases it gets them all")
                });
            }
        }
        turns.truncate(waits.len());
        waits
    }

    fn input<C: Codec>(&mut self, codec: &C, index: u64, made: Generated) -> Result<Offer<C>> {
        let generator = self.generators.get(made.generator);
        if made.run.end == End::OverTime && self.until.is_some_and(|it| Instant::now() > it) {
            self.generators.warn_of_slowness(made.generator, |name| {
                format!("{name} is too slow for its share of the time, so a case of it is skipped: raise --time")
            });
            return Ok(Err(Judgement::Skipped));
        }
        let is_allowed = self.generators.allows_blank && made.run.end == End::Exited(0);
        if let Some(failure) = made.failure().filter(|_| !is_allowed) {
            generator.is_given_up.fetch_or(made.run.end.is_over_limit(), Relaxed);
            return self.generators.blame(&made, &failure).map(|()| Err(Judgement::Invalid(None)));
        }
        let text = made.run.stdout.clone();
        let (answer, digest) = (generator.answer.clone(), Some(digest(&text)));
        let Some(case) = codec.parse(text)? else {
            let blame = |why| self.generators.blame(&made, &format!("made a case that {why}"));
            codec.objection(&made.run.stdout).map_or(Ok(()), blame)?;
            return Ok(Err(Judgement::Invalid(None)));
        };
        self.latest_batch.insert(index, made);
        Ok(Ok(Input { answer, digest, is_given: true, ..Input::new(case, Some(index)) }))
    }
}

impl<C: Codec> Source<C> for GeneratorSource {
    fn make(
        &mut self,
        codec: &C,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<C>>> {
        self.latest_batch.clear();
        let mut turns = self.generators.turns(seeding, indices.clone());
        let waits = self.pace(&mut turns);
        let taken = turns.iter().zip(&waits).filter(|(_, waits)| !**waits).map(|(turn, _)| *turn);
        let mut runs = match self.run_turns(&taken.collect::<Vec<_>>()) {
            Ok(runs) => runs.into_iter(),
            Err(error) => return [Err(error)].into(),
        };
        let mut inputs = Batch::new();
        for (index, waits) in indices.zip(waits) {
            inputs.push(match (!waits).then(|| runs.next()) {
                None => Ok(Err(Judgement::Skipped)),
                Some(None) => break,
                Some(Some(None)) => Ok(Err(Judgement::Invalid(None))),
                Some(Some(Some(made))) => self.input(codec, index, made),
            });
            if inputs.last().is_some_and(Result::is_err) {
                break;
            }
        }
        inputs
    }

    fn share_time(&mut self, deadline: Instant) {
        let Generators { singles, seeded, .. } = &*self.generators;
        if seeded.len() > 1 {
            self.pace.get_or_insert_with(|| Pace::new(singles.len() + seeded.len()));
            let left = deadline.saturating_duration_since(Instant::now());
            self.until = Some(Instant::now() + (left / 2).max(MAX_BATCH_TIME));
        }
    }

    fn note_unanswered(&mut self, index: u64) {
        if let Some(made) = self.latest_batch.get(&index) {
            self.generators.warn_of_slowness(made.generator, |name| {
                format!("the reference is too slow for a case of {name}, which is skipped: make its cases smaller, or raise --time and --reference-time-limit")
            });
        }
    }

    fn note_failure(
        &mut self,
        _: &C,
        _: &Seeding,
        index: u64,
        failure: &mut Evidence,
    ) -> Result<()> {
        let call = |made: &Generated| self.generators.get(made.generator).call(made.seed);
        failure.generator_call = self.latest_batch.get(&index).map(call);
        Ok(())
    }

    /// True if the warm runner that made the input has been found wrong since, or if cold
    /// processes make another input from the same seed.
    fn is_garbled(&mut self, index: u64) -> Result<bool> {
        let Some(made) = self.latest_batch.get(&index).filter(|it| it.run.is_warm) else {
            return Ok(false);
        };
        let Some(runner) = self.runners.get_mut(&made.generator) else { return Ok(false) };
        if runner.program.warm_epoch() != made.warm_epoch {
            return Ok(true);
        }
        let job = self.generators.get(made.generator).job(made.seed);
        let cold = runner.run_one(&job, Policy::new(self.generators.limits, Start::Cold))?;
        runner.refutes_warm_run(&job, &made.run, &cold)
    }

    fn note_invalid(&mut self, index: u64, objection: &str) -> Result<()> {
        let blame = |made| self.generators.blame(made, &format!("made a case that {objection}"));
        self.latest_batch.get(&index).map_or(Ok(()), blame)
    }
}
