//! Runs a user's generators, which take turns.

use super::Custom;
use crate::error::{Error, Party, Result};
use crate::program::{End, Job, Program, Run, Runner};
use crate::source::Source;
use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Seeds lie from 1 to this prime, so that they fit the `int` that generators read them into.
const MAX_SEED: u64 = (1 << 31) - 1;

pub struct Generator {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    /// The answer that came with a generator of one case.
    pub answer: Option<Vec<u8>>,
    has_broken: AtomicBool,
    /// It ran into a limit, which is too slow to wait for again.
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

/// The seeds of a campaign's indices. Steps of one size visit every residue of a prime once.
fn seeds(source: &Source) -> impl Fn(u64) -> u32 {
    let mut choices = source.choices(0);
    let (start, step) = (choices.draw(MAX_SEED - 1), 1 + choices.draw(MAX_SEED - 2));
    move |index| (1 + (start + index % MAX_SEED * step) % MAX_SEED) as u32
}

/// What a generator gave for one index.
#[derive(Clone)]
pub struct Made {
    pub input: Vec<u8>,
    /// The generator's place among the singles and then the others.
    pub generator: usize,
    seed: Option<u32>,
}

/// One thread's runs of the generators.
#[derive(Default)]
pub struct Generators {
    runners: BTreeMap<usize, Runner>,
    /// What warm runners made in the latest batch, each with its program's doubt before that.
    warm: Vec<(Made, u8)>,
    /// These runs are not part of a campaign, so nobody is blamed or given up for them.
    is_sampling: bool,
}

impl Custom {
    pub(super) fn generator(&self, number: usize) -> &Generator {
        self.singles.get(number).unwrap_or_else(|| &self.generators[number - self.singles.len()])
    }

    /// Blames a generator. If another is still sound the run goes on, and this is `Ok`.
    pub(super) fn blame_generator(&self, made: &Made, what: &str) -> Result<()> {
        let generator = self.generator(made.generator);
        let call = [vec![generator.program.name.clone()], generator.arguments(made.seed)]
            .concat()
            .join(" ");
        let input = Some(&made.input[..]).filter(|input| !input.is_empty());
        let error = Error::blame(Party::Generator, format!("`{call}` {what}"), input);
        let is_news = !generator.has_broken.swap(true, Relaxed);
        if self.generators.iter().all(|it| it.has_broken.load(Relaxed)) {
            return Err(error);
        }
        if is_news {
            self.notices.warn(format!("{error}\nThe other generators go on."));
            self.notices.blame_later(error);
        }
        Ok(())
    }
}

/// How a helper's run went wrong, with the end of what it said.
pub fn complaint(run: &Run) -> String {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let lines: Vec<_> = stderr.trim_end().lines().collect();
    let said: String = lines[lines.len().saturating_sub(8)..]
        .iter()
        .map(|line| format!("\n  {line:.300}"))
        .collect();
    format!("{}{said}", run.end)
}

impl Generators {
    pub fn for_sampling() -> Self {
        Self { is_sampling: true, ..Self::default() }
    }

    /// Whether `input` is from the latest batch, and its warm runner has been found wrong, or is
    /// now because fresh processes make another input in its place.
    pub fn disown(&self, custom: &Custom, input: &[u8]) -> Result<bool> {
        let Some((made, doubt)) = self.warm.iter().find(|(made, _)| made.input == input) else {
            return Ok(false);
        };
        let (runner, job) =
            (&self.runners[&made.generator], custom.generator(made.generator).job(made.seed));
        Ok(runner.program.doubt() != *doubt
            || runner.refutes(&job, &Run::warm(0, input.into()), &runner.run_fresh(&job)?)?)
    }

    /// The inputs of one or more indices from the start. `None` stands for a broken generator's
    /// turn, and an error is the last.
    pub fn make(
        &mut self,
        custom: &Custom,
        source: &Source,
        indices: Range<u64>,
    ) -> Result<Vec<Result<Option<Made>>>> {
        let (seed_of, singles) = (seeds(source), custom.singles.len() as u64);
        let turn = |index: u64| match index.checked_sub(singles) {
            None => (index as usize, None),
            Some(later) => {
                ((singles + later % custom.generators.len() as u64) as usize, Some(seed_of(index)))
            }
        };
        let turns: Vec<_> = indices.map(turn).collect();
        let mut runs: Vec<Option<Run>> = vec![None; turns.len()];
        let doubts: Vec<_> =
            turns.iter().map(|it| custom.generator(it.0).program.doubt()).collect();
        let mut made = Vec::new();
        self.warm.clear();
        for (at, &(number, seed)) in turns.iter().enumerate() {
            let generator = custom.generator(number);
            if generator.is_given_up.load(Relaxed) {
                made.push(Ok(None));
                continue;
            }
            if runs[at].is_none() {
                // The rest of this generator's turns run as one batch.
                let own: Vec<_> =
                    (at..turns.len()).filter(|&later| turns[later].0 == number).collect();
                let jobs: Vec<_> = own.iter().map(|&at| generator.job(turns[at].1)).collect();
                let runner = match self.runners.entry(number) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(custom.runner(&generator.program)?),
                };
                for (run, &at) in runner.run_some(&jobs)?.into_iter().zip(&own) {
                    runs[at] = Some(run);
                }
            }
            let Some(run) = runs[at].take() else { break };
            let trouble = match run.end {
                End::Exited(0) if run.stdout.trim_ascii().is_empty() => {
                    Some("printed nothing".into())
                }
                End::Exited(0) => None,
                End::Exited(_) | End::Signalled(_) => Some(complaint(&run)),
                _ if self.is_sampling => return Err(Error::usage(complaint(&run))),
                _ => Some(complaint(&run)).inspect(|_| generator.is_given_up.store(true, Relaxed)),
            };
            let case = Made { input: run.stdout, generator: number, seed };
            self.warm
                .extend((run.is_warm && !self.is_sampling).then(|| (case.clone(), doubts[at])));
            made.push(match trouble {
                Some(_) if self.is_sampling => Ok(None),
                Some(trouble) => custom.blame_generator(&case, &trouble).map(|()| None),
                None => Ok(Some(case)),
            });
            if made.last().is_some_and(Result::is_err) {
                break;
            }
        }
        Ok(made)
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
                (0..50_000).map(seeds(&Source::new(seed, Sizes::Mixed))).collect();
            assert_eq!(all.len(), 50_000);
            assert!(all.iter().all(|&seed| (1..=i32::MAX as u32).contains(&seed)));
        }
    }
}
