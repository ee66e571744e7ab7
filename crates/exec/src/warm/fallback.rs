//! Tracks how strictly a program's cases are isolated from each other, which is its [`Level`]. A
//! program starts with many cases in one process. When a warm run proves wrong, it falls back to a
//! fork or a fresh process for each case. All threads share this state.

use parking_lot::Mutex;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A number of runs, and the total time that they took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub cases: u32,
    pub time: Duration,
}

impl Timing {
    pub fn add(&mut self, cases: usize, started: Instant) {
        self.cases = self.cases.saturating_add(cases as u32);
        self.time += started.elapsed();
    }

    pub fn mean(&self) -> Duration {
        self.time / self.cases.max(1)
    }
}

/// What separates one case from the next, from the fastest level to the safest.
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
pub struct Fallback(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    in_use: Level,
    /// The least strict isolation that has not given a wrong run. Cases that passed with less
    /// isolation than this no longer count as passed.
    trusted: Level,
    /// The number and the total time of the first cases that were run both warm and cold under
    /// `in_use`.
    spot_checks: Timing,
}

impl Fallback {
    pub fn starting_at(level: Level) -> Arc<Self> {
        let state = State { in_use: level, trusted: level, ..State::default() };
        Arc::new(Self(Mutex::new(state)))
    }

    pub fn level(&self) -> Level {
        self.0.lock().in_use
    }

    /// A number that grows whenever warm runs are found to be wrong.
    pub fn epoch(&self) -> u8 {
        self.0.lock().trusted as u8
    }

    /// Shares the first spot checks between threads: `own` and the shared count both become the
    /// larger of the two.
    pub fn share_spot_checks(&self, level: Level, own: &mut Timing) {
        let mut state = self.0.lock();
        if state.in_use == level {
            *own = std::cmp::max_by_key(*own, state.spot_checks, |it| it.cases);
            state.spot_checks = *own;
        }
    }

    /// Switches to a fresh process for each case, because that has proved quicker. The cases that
    /// passed warm still count as passed.
    pub fn go_cold(&self) {
        self.0.lock().in_use = Level::Cold;
    }

    /// Stops using the isolation `wrong`, which gave a wrong run, and moves to `safer` or stricter.
    /// Returns the isolation now in use, or `None` if nothing changed, as when another thread has
    /// given up `wrong` already.
    pub fn withdraw(&self, wrong: Level, safer: Level) -> Option<Level> {
        let mut state = self.0.lock();
        if state.trusted > wrong || wrong == safer {
            return None;
        }
        *state = State { in_use: state.in_use.max(safer), trusted: safer, ..State::default() };
        Some(state.in_use)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_runner_is_reported_once_even_after_it_was_left_for_speed() {
        let fallback = Fallback::default();
        fallback.go_cold();
        assert_eq!(fallback.withdraw(Level::InProcess, Level::Fork), Some(Level::Cold));
        assert_eq!(fallback.withdraw(Level::InProcess, Level::Fork), None);
        assert_eq!(fallback.level(), Level::Cold);
    }
}
