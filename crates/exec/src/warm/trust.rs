//! Which runner a program gets. All threads share it, and it only ever gets safer.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Some runs, and the time that they took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    pub cases: u32,
    pub time: Duration,
}

impl Account {
    pub fn add(&mut self, cases: usize, started: Instant) {
        self.cases = self.cases.saturating_add(cases as u32);
        self.time += started.elapsed();
    }

    pub fn mean(&self) -> Duration {
        self.time / self.cases.max(1)
    }
}

/// From the fastest to the safest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    InProcess,
    Fork,
    Cold,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InProcess => "one process for many cases",
            Self::Fork => "a fork for each case",
            Self::Cold => "a fresh process for each case",
        })
    }
}

#[derive(Debug, Default)]
pub struct Trust(Mutex<Levels>);

#[derive(Debug, Default)]
struct Levels {
    in_use: Level,
    /// The fastest runner whose passes still count.
    believed: Level,
    /// The first samples of the runner in use.
    samples: Account,
}

impl Trust {
    pub fn starting_at(level: Level) -> Self {
        Self(Mutex::new(Levels { in_use: level, believed: level, samples: Account::default() }))
    }

    fn lock(&self) -> MutexGuard<'_, Levels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn level(&self) -> Level {
        self.lock().in_use
    }

    /// A number that changes whenever a runner is found wrong.
    pub fn doubt(&self) -> u8 {
        self.lock().believed as u8
    }

    /// Pools one thread's first samples of a runner with the others': the furthest count.
    pub fn share_samples(&self, level: Level, own: &mut Account) {
        let mut levels = self.lock();
        if levels.in_use == level {
            *own = std::cmp::max_by_key(*own, levels.samples, |it| it.cases);
            levels.samples = *own;
        }
    }

    /// Goes cold for the sake of speed. The warm passes still count.
    pub fn go_cold(&self) {
        self.lock().in_use = Level::Cold;
    }

    /// Leaves a runner that was wrong. Returns the one to use, unless this is known already.
    pub fn withdraw(&self, wrong: Level, safer: Level) -> Option<Level> {
        let mut levels = self.lock();
        if levels.believed > wrong || wrong == safer {
            return None;
        }
        *levels = Levels {
            in_use: levels.in_use.max(safer),
            believed: safer,
            samples: Account::default(),
        };
        Some(levels.in_use)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_runner_is_news_once_even_after_it_was_left_for_speed() {
        let trust = Trust::default();
        trust.go_cold();
        assert_eq!(trust.withdraw(Level::InProcess, Level::Fork), Some(Level::Cold));
        assert_eq!(trust.withdraw(Level::InProcess, Level::Fork), None);
        assert_eq!(trust.level(), Level::Cold);
    }
}
