//! Climbs towards slower inputs by small changes, and keeps each change that costs no less.
//!
//! Recipes know only a few values for each number. A program may be slowest on `40 0 1`, or on one
//! arrangement of a small grid, and only its measured cost can lead there.

use crate::time::Shares;
use std::collections::HashSet;
use std::time::Duration;
use twinfall_core::choice::Choices;
use twinfall_core::interrupt;
use twinfall_format::{MAX_CHANGED_BYTES, Recipes};

/// This many inputs climb separately, since the costliest may be on a hill that leads no higher.
const MAX_LEADERS: usize = 5;
/// Indices into `WEIGHTS`. The time is shared, and not the count of inputs, so that a costly
/// leader cannot keep the quick restarts from running.
const CHANGES: usize = 0;
const RESTARTS: usize = 1;
const WEIGHTS: [f64; 2] = [0.7, 0.3];
/// After this many draws in a row that give no new input, there is taken to be none.
const MAX_DRAWS: usize = 30;

struct Leader {
    input: Vec<u8>,
    cost: f64,
}

/// An input that is to be measured.
pub struct Step {
    pub input: Vec<u8>,
    /// The index of the leader that was changed. `None` for a restart.
    leader: Option<usize>,
}

pub struct Climber<'a> {
    recipes: &'a Recipes<'a>,
    choices: Choices<'static>,
    leaders: Vec<Leader>,
    tried: HashSet<blake3::Hash>,
    restarts: usize,
    shares: Shares,
}

impl<'a> Climber<'a> {
    pub fn new(recipes: &'a Recipes<'a>, choices: Choices<'static>) -> Self {
        let (leaders, tried, shares) = (Vec::new(), HashSet::new(), Shares::new(WEIGHTS));
        Self { recipes, choices, leaders, tried, restarts: 0, shares }
    }

    /// The indices of the leaders, the costliest first.
    fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.leaders.len());
        order.sort_by(|&a, &b| self.leaders[b].cost.total_cmp(&self.leaders[a].cost));
        order
    }

    /// Whether the costliest input is short enough for one changed value to matter.
    pub fn has_short_leader(&self) -> bool {
        self.order().first().is_some_and(|&it| self.leaders[it].input.len() <= MAX_CHANGED_BYTES)
    }

    /// Offers an input to climb from. It takes the place of the cheapest leader if it costs more.
    pub fn offer(&mut self, input: &[u8], cost: f64) {
        self.tried.insert(blake3::hash(input));
        let leader = || Leader { input: input.into(), cost };
        if self.leaders.iter().any(|it| it.input == input) {
            return;
        }
        match self.order().get(MAX_LEADERS - 1) {
            Some(&cheapest) if self.leaders[cheapest].cost >= cost => {}
            Some(&cheapest) => self.leaders[cheapest] = leader(),
            None => self.leaders.push(leader()),
        }
    }

    /// An input that has not been tried. `None` if none was found.
    pub fn propose(&mut self) -> Option<Step> {
        let order = Some(self.order()).filter(|it| !it.is_empty())?;
        let is_restart_due = self.shares.furthest_behind([CHANGES, RESTARTS]) == Some(RESTARTS);
        for draw in (0..MAX_DRAWS).take_while(|_| !interrupt::requested()) {
            let [a, b] = [(); 2].map(|()| self.choices.below(order.len()));
            let at = order[a.min(b)];
            let old = &self.leaders[at].input;
            // The two kinds take turns after a draw has failed, since a format may allow only one.
            let (input, leader) = if is_restart_due == draw.is_multiple_of(2) {
                self.restarts += 1;
                (self.recipes.restart(old, self.restarts - 1, &mut self.choices), None)
            } else {
                (self.recipes.change(old, &mut self.choices), Some(at))
            };
            if let Some(input) = input.filter(|it| self.tried.insert(blake3::hash(it))) {
                return Some(Step { input, leader });
            }
            // A draw from a long input takes so long that the other activities should go first.
            if old.len() > MAX_CHANGED_BYTES && draw > 0 {
                break;
            }
        }
        None
    }

    /// Notes what a step cost, and how long it took to find that out. `cost` is `None` if its input
    /// is of no use, such as an invalid one.
    pub fn record(&mut self, step: &Step, cost: Option<f64>, time: Duration) {
        self.shares.charge(if step.leader.is_some() { CHANGES } else { RESTARTS }, time);
        match (step.leader, cost) {
            // An equal cost is enough, so that a leader can cross level ground.
            (Some(at), Some(cost)) if cost >= self.leaders[at].cost => {
                self.leaders[at] = Leader { input: step.input.clone(), cost };
            }
            (None, Some(cost)) => self.offer(&step.input, cost),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use twinfall_format::{Format, Scale};

    /// The greatest cost that a climb from the plain recipe reaches, for each of five seeds.
    fn climb(format: &str, steps: usize, cost: impl Fn(&[i64]) -> i64) -> Vec<i64> {
        let format = Format::parse(&format.replace(';', "\n")).unwrap();
        let recipes = Recipes::new(&format, &[]);
        let cost = |input: &[u8]| {
            assert_eq!(format.validate(input).err(), None);
            let words = str::from_utf8(input).unwrap().split_whitespace();
            cost(&Vec::from_iter(words.map(|it| it.parse().unwrap()))) as f64
        };
        let greatest = |seed| {
            let mut climber = Climber::new(&recipes, Choices::seeded(seed, 0));
            let plain = recipes.make(&recipes.plain(seed), Scale::Part(1.0)).unwrap();
            climber.offer(&plain, cost(&plain));
            for _ in 0..steps {
                let Some(step) = climber.propose() else { continue };
                climber.record(&step, Some(cost(&step.input)), Duration::from_millis(1));
            }
            climber.leaders[climber.order()[0]].cost as i64
        };
        (0..5).map(greatest).collect()
    }

    #[test]
    fn one_large_number_among_small_ones_is_found_although_large_ones_cost_more() {
        let format = "D B F P Q R;1 <= D <= 40;0 <= B <= 500;0 <= F, P, Q, R <= 100";
        let cost = |it: &[i64]| match *it {
            [30..=40, 0..20, 1..6, 0..2, 1, 1] => 1_000_000,
            _ => it[0] * it[1],
        };
        assert_eq!(climb(format, 100, cost), [1_000_000; 5]);
    }

    #[test]
    fn a_rising_cost_leads_to_values_that_no_recipe_has() {
        let cost = |it: &[i64]| 3000 - (it[0] - 377).abs() - (it[1] - 41).abs() - (it[2] - 9).abs();
        assert_eq!(climb("A B C;0 <= A, B, C <= 1000", 3000, cost), [3000; 5]);
    }

    #[test]
    fn the_values_of_a_short_list_are_changed_one_by_one() {
        let wanted = [3, 1, 4, 1, 5, 2, 2, 5, 3, 4];
        let cost = |it: &[i64]| it.iter().zip(wanted).filter(|it| *it.0 == it.1).count() as i64;
        assert_eq!(climb("A[10];1 <= A <= 5", 3000, cost), [10; 5]);
    }
}
