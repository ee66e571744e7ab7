//! A user's generators: how each is called, which one makes the case at an index, and what happens when one fails.

use super::Seeding;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::notices::Notices;
use twinfall_core::text::short_hash;
use twinfall_exec::{End, Job, Limits, Program, Run};

/// Seeds lie from 1 to this prime, so that they fit the `int` that generators read them into.
const MAX_SEED: u64 = (1 << 31) - 1;

pub struct Generator {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    /// The answer that came with a generator of one case.
    pub answer: Option<Vec<u8>>,
    has_broken: AtomicBool,
    /// The generator broke a time, memory or output limit. It is not run again, since waiting for
    /// that to repeat would take too long.
    pub(super) is_given_up: AtomicBool,
    is_known_as_slow: AtomicBool,
}

impl Generator {
    pub fn new(program: &Arc<Program>, arguments: Vec<String>, answer: Option<Vec<u8>>) -> Self {
        let (has_broken, is_given_up, is_known_as_slow) = Default::default();
        let program = Arc::clone(program);
        Self { program, arguments, answer, has_broken, is_given_up, is_known_as_slow }
    }

    fn arguments(&self, seed: Option<u32>) -> Vec<String> {
        let Some(seed) = seed.map(|seed| seed.to_string()) else { return Vec::new() };
        let mut arguments: Vec<_> =
            self.arguments.iter().map(|word| word.replace("{seed}", &seed)).collect();
        if arguments == self.arguments {
            let switches = arguments.iter().rev().take_while(|it| self.program.is_switch(it));
            arguments.insert(arguments.len() - switches.count(), seed);
        }
        arguments
    }

    pub(super) fn call(&self, seed: Option<u32>) -> String {
        let words = [vec![self.program.name.clone()], self.arguments(seed)].concat();
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
    }

    pub(super) fn job(&self, seed: Option<u32>) -> Job<'static> {
        let arguments = self.arguments(seed).into_iter().map(Into::into).collect();
        Job { arguments, seed, is_cold: seed.is_none(), ..Job::default() }
    }
}

/// The seeds of a campaign's indices. They advance in equal steps modulo a prime, so none comes twice.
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
    /// A blank output counts as an input, because there is a validator that can reject it.
    pub allows_blank: bool,
    pub notices: Arc<Notices>,
}

impl Generators {
    pub(super) fn get(&self, number: usize) -> &Generator {
        self.singles.get(number).unwrap_or_else(|| &self.seeded[number - self.singles.len()])
    }

    /// Changes when a source file or an argument does.
    pub fn version(&self) -> String {
        let identity = |it: &Generator| format!("{} {:?}\n", it.program.digest, it.arguments);
        let all: String = self.singles.iter().chain(&self.seeded).map(identity).collect();
        short_hash(all.as_bytes())
    }

    /// The generator and the seed of each index.
    pub(super) fn turns(&self, seeding: &Seeding, indices: Range<u64>) -> Vec<Turn> {
        let (seed_of, singles) = (seeds(seeding), self.singles.len() as u64);
        let turn = |index: u64| match index.checked_sub(singles) {
            None => (index as usize, None),
            Some(later) => {
                ((singles + later % self.seeded.len() as u64) as usize, Some(seed_of(index)))
            }
        };
        indices.map(turn).collect()
    }

    pub(super) fn warn_of_slowness(&self, number: usize, what: impl FnOnce(&str) -> String) {
        let generator = self.get(number);
        if !generator.is_known_as_slow.swap(true, Relaxed) {
            self.notices.warn(what(&generator.program.name));
        }
    }

    /// Blames a generator. While another generator still works, the run goes on and this returns `Ok`.
    pub(super) fn blame(&self, made: &Generated, what: &str) -> Result<()> {
        let generator = self.get(made.generator);
        let call = generator.call(made.seed);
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

/// A generator's number, and its seed.
pub(super) type Turn = (usize, Option<u32>);

/// A generator's run for one index.
pub struct Generated {
    pub run: Run,
    /// The generator's number. The singles are numbered first.
    pub(super) generator: usize,
    pub(super) seed: Option<u32>,
    /// The value of [`Program::warm_epoch`] before the run.
    pub(super) warm_epoch: u8,
}

impl Generated {
    /// Why the run gave no input, if it gave none.
    pub fn failure(&self) -> Option<String> {
        match self.run.end {
            End::Exited(0) if self.run.stdout.trim_ascii().is_empty() => {
                Some("printed nothing".into())
            }
            End::Exited(0) => None,
            _ => Some(self.run.complaint()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::Sizes;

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
