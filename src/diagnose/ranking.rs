//! Ranks the lines of a source by how likely each is to hold the bug.
//!
//! A line's score is a weighted sum of what speaks for it, and its share of the suspicion grows
//! exponentially with that. The weights were fitted to real bugs, as `docs/measurements.md` describes.

use super::clues::{Clues, Scored, Trial};
use super::reasons;
use super::subject::Subject;
use super::suite::Suite;
use crate::diagnosis::Line;
use itertools::Itertools;
use std::collections::BTreeMap;
use twinfall_mutants::{Mark, Mutant, Source};

/// The share of the failing cases that the line's best edit mends.
const MENDING: f64 = 3.5;
/// An edit of the line passes all cases near the failing one.
const FLAWLESS: f64 = 1.5;
/// A line that has a fix always comes first.
const FIX: f64 = 20.0;
/// How closely running the line goes with failing, and how closely one of its branches does.
const REACHED: f64 = 2.1;
const BRANCH: f64 = 2.2;
/// The share of the line's edits that change a wrong output.
const INFLUENCE: f64 = 1.2;
/// The logarithm of the number of its words, since a long line has more room for a slip.
const LENGTH: f64 = 0.8;
/// A runtime or a sanitizer has named the line.
const REPORTED: f64 = 2.0;
const DECLARATION: f64 = 1.0;
const READS_INPUT: f64 = -1.3;
const RETURNS: f64 = -1.0;

/// A declaration takes effect in every run, which is as suspicious as a line that always runs.
const SUSPICION_OF_DECLARATION: f64 = 0.7;
const MAX_LINES: usize = 5;
/// `stress` names a line only if it has this share of the suspicion.
const MIN_SHARE_TO_STAND_OUT: f64 = 0.5;

fn suspicion_of_site(source: &Source, suite: &Suite, site: usize) -> f64 {
    if source.sites[site].role.runs() {
        suite.suspicion(Mark::Reached(site))
    } else {
        SUSPICION_OF_DECLARATION
    }
}

/// How promising a mutant is before it has run.
pub fn promise(source: &Source, suite: &Suite, mutant: &Mutant) -> f64 {
    mutant.chance * suspicion_of_site(source, suite, mutant.site).powi(3)
}

impl Clues<'_> {
    fn score(&self, source: &Source, suite: &Suite) -> f64 {
        let sites = || self.sites.iter().map(|&it| &source.sites[it]);
        let code = sites().map(|it| &source.text[it.span.clone()]).join(" ");
        let words = code
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !it.is_empty())
            .count();
        let has =
            |is_such: fn(&Scored) -> bool| f64::from(self.mutants.iter().any(|it| is_such(it)));
        let reached =
            self.sites.iter().map(|&it| suspicion_of_site(source, suite, it)).fold(0.0, f64::max);
        let changing = self.mutants.iter().filter(|it| it.score.changes_output).count();
        MENDING * self.mutants.iter().map(|it| it.mended_share(suite)).fold(0.0, f64::max)
            + FLAWLESS * has(|it| it.score.is_flawless || it.trial == Trial::Refuted)
            + FIX * has(|it| it.trial == Trial::Passed)
            + REACHED * reached
            + BRANCH * self.telling_mark(suite).map_or(reached, |it| suite.suspicion(it))
            + INFLUENCE * (changing + 1) as f64 / (self.mutants.len() + 3) as f64
            + LENGTH * (words as f64).ln_1p()
            + REPORTED * f64::from(self.is_reported)
            + DECLARATION * f64::from(sites().all(|it| !it.role.runs()))
            + READS_INPUT * f64::from(sites().any(|it| it.reads_input))
            + RETURNS * f64::from(code.starts_with("return"))
    }
}

/// The likeliest lines. Unless the effort is thorough, that is one line that stands out, or none.
pub fn rank(subject: &Subject<'_>, source: &Source, suite: &Suite, scored: &[Scored]) -> Vec<Line> {
    let mut lines = BTreeMap::<usize, Clues<'_>>::new();
    for (at, site) in source.sites.iter().enumerate().filter(|it| suite.has_failure_at(it.0)) {
        lines.entry(site.line).or_default().sites.push(at);
    }
    for it in scored {
        let clues = lines.entry(it.mutant.line).or_default();
        clues.sites.extend(Some(it.mutant.site).filter(|it| !clues.sites.contains(it)));
        clues.mutants.push(it);
    }
    if let Some(clues) = subject.reported_line.and_then(|it| lines.get_mut(&it)) {
        clues.is_reported = true;
    }
    let weights = Vec::from_iter(
        lines.iter().map(|(&number, clues)| (number, clues.score(source, suite).exp())),
    );
    let total: f64 = weights.iter().map(|it| it.1).sum();
    let ranked = weights.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).take(MAX_LINES);
    let line = |(number, weight): (usize, f64)| Line {
        number,
        text: source.line(number).into(),
        reason: reasons::of_line(subject, source, suite, &lines[&number]),
        share: weight / total,
    };
    ranked
        .map(line)
        .filter(|it| subject.effort.is_thorough || it.share > MIN_SHARE_TO_STAND_OUT)
        .collect()
}
