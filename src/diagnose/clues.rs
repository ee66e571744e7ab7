//! What the runs have shown about each mutant, and about each line.

use super::screening::Score;
use super::suite::Suite;
use twinfall_mutants::{Mark, Mutant};

pub struct Scored {
    pub mutant: Mutant,
    pub score: Score,
    pub trial: Trial,
}

/// What has come of testing a flawless mutant as a fix.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    Untried,
    Passed,
    Refuted,
}

/// What is known about one line.
#[derive(Default)]
pub struct Clues<'a> {
    /// Its sites that a failing case runs or that have been mutated.
    pub sites: Vec<usize>,
    pub mutants: Vec<&'a Scored>,
    pub is_reported: bool,
}

impl Scored {
    /// The share of all failing cases that it is likely to mend. A few runs count for less than many.
    pub fn mended_share(&self, suite: &Suite) -> f64 {
        let reach = match suite.counts(Mark::Reached(self.mutant.site))[0] {
            0 => 1.0,
            reached => reached as f64 / suite.failing.len() as f64,
        };
        reach * self.score.mended as f64 / (self.score.failing + 1) as f64
    }
}

impl Clues<'_> {
    /// The mark of this line that goes most closely with failing.
    pub fn telling_mark(&self, suite: &Suite) -> Option<Mark> {
        let marks = self
            .sites
            .iter()
            .flat_map(|&it| [Mark::Branch(it, false), Mark::Branch(it, true), Mark::Reached(it)]);
        marks
            .filter(|&it| suite.counts(it)[0] > 0)
            .max_by(|&a, &b| suite.suspicion(a).total_cmp(&suite.suspicion(b)))
    }
}
