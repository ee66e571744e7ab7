//! Runs a user's generators, which take turns.

use super::{Seeding, Source};
use crate::codec::{Batch, Codec, Input};
use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use twinfall_core::choice::ChoicesExt;
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::short_hash;
use twinfall_exec::{End, Job, Limits, Program, Run, Runner};

/// Seeds lie from 1 to this prime, so that they fit the `int` that generators read them into.
const MAX_SEED: u64 = (1 << 31) - 1;

pub struct Generator {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    /// The answer that came with a generator of one case.
    pub answer: Option<Vec<u8>>,
    has_broken: AtomicBool,
    /// It broke a limit, and waiting for that again would take too long.
    is_given_up: AtomicBool,
}

impl Generator {
    pub fn new(program: &Arc<Program>, arguments: Vec<String>, answer: Option<Vec<u8>>) -> Self {
        Self {
            program: Arc::clone(program),
            arguments,
            answer,
            has_broken: false.into(),
            is_given_up: false.into(),
        }
    }

    fn arguments(&self, seed: Option<u32>) -> Vec<String> {
        let Some(seed) = seed.map(|seed| seed.to_string()) else { return Vec::new() };
        let mut arguments: Vec<_> =
            self.arguments.iter().map(|word| word.replace("{seed}", &seed)).collect();
        if arguments == self.arguments {
            arguments.push(seed);
        }
        arguments
    }

    fn job(&self, seed: Option<u32>) -> Job<'static> {
        let arguments = self.arguments(seed).into_iter().map(Into::into).collect();
        Job { arguments, seed, is_cold: seed.is_none(), input: b"" }
    }
}

/// The seeds of a campaign's indices. They go round a prime in equal steps, so none comes twice.
fn seeds(seeding: &Seeding) -> impl Fn(u64) -> u32 {
    let mut choices = seeding.choices(0);
    let (start, step) = (choices.draw(MAX_SEED - 1), 1 + choices.draw(MAX_SEED - 2));
    move |index| (1 + (start + index % MAX_SEED * step) % MAX_SEED) as u32
}

/// A problem's generators. All threads share them.
pub struct Generators {
    /// The generators that take no seed. Each makes one of the first cases.
    pub singles: Vec<Generator>,
    pub seeded: Vec<Generator>,
    pub limits: Limits,
    pub notices: Arc<Notices>,
}

impl Generators {
    fn get(&self, number: usize) -> &Generator {
        self.singles.get(number).unwrap_or_else(|| &self.seeded[number - self.singles.len()])
    }

    /// Changes when a source file or an argument does.
    pub fn version(&self) -> String {
        let identity = |it: &Generator| format!("{} {:?}\n", it.program.digest, it.arguments);
        let all: String = self.singles.iter().chain(&self.seeded).map(identity).collect();
        short_hash(all.as_bytes())
    }

    /// Blames a generator. If another is still sound the run goes on, and this is `Ok`.
    fn blame(&self, made: &Made, what: &str) -> Result<()> {
        let generator = self.get(made.generator);
        let call = [vec![generator.program.name.clone()], generator.arguments(made.seed)]
            .concat()
            .join(" ");
        let input = Some(&made.run.stdout[..]).filter(|input| !input.is_empty());
        let error = Error::blame(Party::Generator, format!("`{call}` {what}"), input);
        let is_news = !generator.has_broken.swap(true, Relaxed);
        if self.seeded.iter().all(|it| it.has_broken.load(Relaxed)) {
            return Err(error);
        }
        if is_news {
            self.notices.warn(format!("{error}\nThe other generators go on."));
            self.notices.blame_later(error);
        }
        Ok(())
    }
}

/// A generator's run for one index.
pub struct Made {
    pub run: Run,
    /// The generator's place among the singles and then the others.
    generator: usize,
    seed: Option<u32>,
    /// The value of [`Program::doubt`] before the run.
    doubt: u8,
}

impl Made {
    /// Why the run gave no input, if it gave none.
    pub fn trouble(&self) -> Option<String> {
        match self.run.end {
            End::Exited(0) if self.run.stdout.trim_ascii().is_empty() => {
                Some("printed nothing".into())
            }
            End::Exited(0) => None,
            _ => Some(self.run.complaint()),
        }
    }
}

/// One thread's runs of the generators.
pub struct Turns {
    generators: Arc<Generators>,
    runners: BTreeMap<usize, Runner>,
    latest_batch: BTreeMap<u64, Made>,
}

impl Turns {
    pub fn new(generators: &Arc<Generators>) -> Self {
        let (runners, latest_batch) = Default::default();
        Self { generators: Arc::clone(generators), runners, latest_batch }
    }

    /// The runs of one or more indices from the start. A generator that was given up has `None`.
    /// A run that broke a limit is the last.
    pub fn run(&mut self, seeding: &Seeding, indices: Range<u64>) -> Result<Vec<Option<Made>>> {
        let generators = &*self.generators;
        let (seed_of, singles) = (seeds(seeding), generators.singles.len() as u64);
        let turn = |index: u64| match index.checked_sub(singles) {
            None => (index as usize, None),
            Some(later) => {
                ((singles + later % generators.seeded.len() as u64) as usize, Some(seed_of(index)))
            }
        };
        let turns: Vec<_> = indices.map(turn).collect();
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
                let doubt = generator.program.doubt();
                let runs = runner.run(&jobs, Policy::new(generators.limits, Start::Checked))?;
                for (run, &at) in runs.into_iter().zip(&own) {
                    made[at] = Some(Made { run, generator: number, seed: turns[at].1, doubt });
                }
            }
            if made[at].as_ref().is_some_and(|it| it.run.end.is_over_limit()) {
                made.truncate(at + 1);
                break;
            }
        }
        Ok(made)
    }

    fn input<C: Codec>(&mut self, codec: &C, index: u64, made: Made) -> Result<Option<Input<C>>> {
        let generator = self.generators.get(made.generator);
        if let Some(trouble) = made.trouble() {
            generator.is_given_up.fetch_or(made.run.end.is_over_limit(), Relaxed);
            return self.generators.blame(&made, &trouble).map(|()| None);
        }
        let text = made.run.stdout.clone();
        let digest = blake3::hash(&text).as_bytes().first_chunk().copied().map(u64::from_le_bytes);
        self.latest_batch.insert(index, made);
        let answer = generator.answer.clone();
        Ok(codec.parse(text)?.map(|case| Input { answer, digest, ..Input::new(case, Some(index)) }))
    }
}

impl<C: Codec> Source<C> for Turns {
    fn make(
        &mut self,
        codec: &C,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Option<Input<C>>>> {
        self.latest_batch.clear();
        let runs = match self.run(seeding, indices.clone()) {
            Ok(runs) => runs,
            Err(error) => return [Err(error)].into(),
        };
        let mut inputs = Batch::new();
        for (index, made) in indices.zip(runs) {
            inputs.push(made.map_or(Ok(None), |made| self.input(codec, index, made)));
            if inputs.last().is_some_and(Result::is_err) {
                break;
            }
        }
        inputs
    }

    /// True if the warm runner that made the input has been found wrong since, or if fresh
    /// processes make another input from the same seed.
    fn disowns(&mut self, index: u64) -> Result<bool> {
        let Some(made) = self.latest_batch.get(&index).filter(|it| it.run.is_warm) else {
            return Ok(false);
        };
        let Some(runner) = self.runners.get_mut(&made.generator) else { return Ok(false) };
        if runner.program.doubt() != made.doubt {
            return Ok(true);
        }
        let jobs = [self.generators.get(made.generator).job(made.seed)];
        let fresh = runner.run(&jobs, Policy::new(self.generators.limits, Start::Fresh))?;
        runner.refutes(&jobs[0], &made.run, &fresh[0])
    }

    fn note_invalid(&mut self, index: u64, objection: &str) -> Result<()> {
        let blame = |made| self.generators.blame(made, &format!("made a case that {objection}"));
        self.latest_batch.get(&index).map_or(Ok(()), blame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sizes;

    #[test]
    fn seeds_fit_an_int_and_differ() {
        for seed in [0, 1, u64::MAX] {
            let all: std::collections::HashSet<_> =
                (0..50_000).map(seeds(&Seeding::new(seed, Sizes::Mixed))).collect();
            assert_eq!(all.len(), 50_000);
            assert!(all.iter().all(|&seed| (1..=i32::MAX as u32).contains(&seed)));
        }
    }
}
