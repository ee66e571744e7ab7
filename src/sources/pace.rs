//! Shares a search's time among generators, so that one with slow cases cannot starve the others.

use crate::time::Shares;
use std::time::{Duration, Instant};

/// A case that takes longer is timed by itself, and not in a batch.
const MAX_BATCHED_TIME: Duration = Duration::from_millis(10);
/// A slow generator may use this much more time than a quick one before it is skipped.
const MAX_LEAD: Duration = Duration::from_millis(500);

/// The time of a generator's first cases includes starting its programs, so it says little about its speed.
const FIRST_TURNS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Account {
    turns: u32,
    /// The time of its latest few cases.
    usual: Duration,
}

/// One thread's account of the time that each generator's cases took, with all the programs that ran on them.
pub struct Pace {
    accounts: Vec<Account>,
    shares: Shares,
    /// When the latest batch was started, and the generators that had turns in it.
    latest: (Instant, Vec<usize>),
}

impl Pace {
    pub fn new(generators: usize) -> Self {
        Self {
            accounts: vec![Account::default(); generators],
            shares: Shares::new(vec![1.0; generators]),
            latest: (Instant::now(), Vec::new()),
        }
    }

    /// `turns` names the generator of each next case. Starts a batch of as many as can be timed together,
    /// and says for each whether it is skipped.
    pub fn batch(
        &mut self,
        turns: impl Iterator<Item = usize>,
        others: impl IntoIterator<Item = usize> + Clone,
    ) -> Vec<bool> {
        let (started, earlier) = std::mem::replace(&mut self.latest, (Instant::now(), Vec::new()));
        self.note(&earlier, started.elapsed());
        let mut waits = Vec::new();
        for number in turns {
            let (must_wait, taken) =
                (self.must_wait(number, others.clone().into_iter()), &self.latest.1);
            let is_alone = self.runs_alone(number) || taken.iter().any(|&it| self.runs_alone(it));
            if !must_wait && is_alone && !taken.is_empty() {
                break;
            }
            self.latest.1.extend((!must_wait).then_some(number));
            waits.push(must_wait);
        }
        waits
    }

    /// Records the time that a batch with these turns took.
    fn note(&mut self, turns: &[usize], time: Duration) {
        for &generator in turns {
            let (account, each) = (&mut self.accounts[generator], time / turns.len() as u32);
            account.usual = if account.turns == 0 { each } else { (account.usual + each) / 2 };
            account.turns = account.turns.saturating_add(1);
            self.shares.charge(generator, each);
        }
    }

    pub fn usual(&self, generator: usize) -> Duration {
        self.accounts[generator].usual
    }

    fn runs_alone(&self, generator: usize) -> bool {
        self.accounts[generator].turns == 0 || self.usual(generator) > MAX_BATCHED_TIME
    }

    /// Whether `generator` must skip its turn, because one of `others` is far quicker and has used
    /// less time.
    fn must_wait(&self, generator: usize, mut others: impl Iterator<Item = usize>) -> bool {
        let own = self.accounts[generator];
        let may_be_quick =
            |other: Account| other.turns < FIRST_TURNS || 4 * other.usual < own.usual;
        let is_behind = |other| self.shares.spent(other) + MAX_LEAD < self.shares.spent(generator);
        own.usual > MAX_BATCHED_TIME
            && others.any(|other| may_be_quick(self.accounts[other]) && is_behind(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases that two generators with these costs get in ten seconds.
    fn cases(milliseconds: [u64; 2]) -> [u32; 2] {
        let mut pace = Pace::new(2);
        for generator in (0..2).cycle() {
            if pace.shares.spent(0) + pace.shares.spent(1) >= Duration::from_secs(10) {
                break;
            } else if !pace.must_wait(generator, 0..2) {
                pace.note(&[generator], Duration::from_millis(milliseconds[generator]));
            }
        }
        [pace.accounts[0].turns, pace.accounts[1].turns]
    }

    #[test]
    fn only_a_far_slower_generator_gives_up_turns() {
        assert_eq!(cases([1, 9]), [1000, 1000]);
        assert_eq!(cases([50, 75]), [80, 80]);
        let [quick, slow] = cases([1, 1000]);
        assert!(quick >= 4000 && slow >= 5, "{quick} {slow}");
    }
}
