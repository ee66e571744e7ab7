//! The clock, and the rule for sharing time among activities: the one that is furthest behind its
//! share goes next.

use std::time::{Duration, Instant};

/// Tests replace the clock, so that they need not wait and do not depend on the machine's load.
pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    fn sleep(&self, time: Duration);

    fn has_passed(&self, deadline: Option<Instant>) -> bool {
        deadline.is_some_and(|it| self.now() >= it)
    }
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }
}

/// The time that each of several activities has used. Activity `i` is due a share of the time in
/// proportion to `weights[i]`.
///
/// With the weights 3 and 1, always running [`Self::furthest_behind`] gives the first activity
/// three quarters of the time.
#[derive(Clone)]
pub struct Shares {
    weights: Vec<f64>,
    spent: Vec<Duration>,
}

impl Shares {
    pub fn new(weights: impl Into<Vec<f64>>) -> Self {
        let weights = weights.into();
        Self { spent: vec![Duration::ZERO; weights.len()], weights }
    }

    pub fn charge(&mut self, activity: usize, time: Duration) {
        self.spent[activity] += time;
    }

    pub fn total(&self) -> Duration {
        self.spent.iter().sum()
    }

    pub fn spent(&self, activity: usize) -> Duration {
        self.spent[activity]
    }

    /// The activity in `among` that has used the least time for its weight. On a tie, the first
    /// wins.
    pub fn furthest_behind(&self, among: impl IntoIterator<Item = usize>) -> Option<usize> {
        among.into_iter().min_by_key(|&it| self.spent[it].div_f64(self.weights[it]))
    }

    /// How much longer an activity may run before it has had its share of `total`.
    pub fn remainder(&self, activity: usize, total: Duration) -> Duration {
        let share = self.weights[activity] / self.weights.iter().sum::<f64>();
        total.mul_f64(share).saturating_sub(self.spent[activity])
    }
}
