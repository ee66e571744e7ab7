//! Exports the fewest cases that together break every solution which the tests wrongly let through.

use crate::codec::Plain;
use crate::corpus::write_new;
use crate::engine::{Reporter, Summary};
use crate::evaluator::Session;
use crate::evidence::{Evidence, Judgement};
use crate::oracles::Assessment;
use crate::own::OwnProblem;
use crate::pairing::Pairing;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::policy::Policy;
use twinfall_core::text::short_hash;

/// The fewest cases of which one breaks each solution. `breaks` has a row for each case, and earlier rows are preferred.
fn cover(breaks: &[Vec<bool>]) -> Vec<usize> {
    fn extend(breaks: &[Vec<bool>], chosen: &mut Vec<usize>, most: usize) -> bool {
        let breakers =
            |solution: usize| (0..breaks.len()).filter(move |&case| breaks[case][solution]);
        let open = (0..breaks.first().map_or(0, Vec::len))
            .filter(|&it| !chosen.iter().any(|&case| breaks[case][it]));
        // The solution with the fewest breakers leaves the fewest choices to try.
        let Some(solution) = open.min_by_key(|&it| breakers(it).count()) else { return true };
        for case in breakers(solution).filter(|_| most > 0) {
            chosen.push(case);
            if extend(breaks, chosen, most - 1) {
                return true;
            }
            chosen.pop();
        }
        false
    }
    let mut chosen = Vec::new();
    (0..=breaks.len()).any(|most| extend(breaks, &mut chosen, most));
    chosen
}

fn answer(problem: &OwnProblem, failure: &Evidence) -> Result<Option<Vec<u8>>> {
    if problem.interaction.is_some() || failure.expected.is_some() {
        return Ok(Some(failure.expected.clone().unwrap_or_default()));
    }
    Ok(match ok_unless_fatal(problem.assess(failure.input.to_vec()))? {
        Some(Assessment::Valid(expectation)) => expectation.output.map(|it| it.text(&Plain).into()),
        _ => None,
    })
}

/// Gives each input's file, with the solutions that it breaks. A case that cannot be a test gets a warning.
pub fn export(
    folder: &Path,
    problem: &OwnProblem,
    runs: &[(&Pairing, &Summary)],
    reporter: &mut dyn Reporter,
) -> Result<Vec<(PathBuf, Vec<String>)>> {
    let mut cases = Vec::new();
    for (Pairing { evaluator, .. }, summary) in runs {
        let Some(failure) = summary.failures.first().map(|it| it.on_valid_input()) else {
            if !summary.suspects.is_empty() {
                let name = &evaluator.candidate.name;
                reporter.warn(&format!("the case of {name} is not exported: it is only a suspect"));
            }
            continue;
        };
        match failure.zip(failure.map(|it| answer(problem, it)).transpose()?.flatten()) {
            Some((failure, answer)) => cases.push((evaluator, failure, answer)),
            None => reporter.warn(&format!(
                "the case of {} is not exported: it lacks an answer, or may not be valid",
                evaluator.candidate.name
            )),
        }
    }
    cases.sort_by_key(|it| it.1.input.len());
    let mut breaks = vec![Vec::new(); cases.len()];
    for (solution, (evaluator, own, _)) in cases.iter().enumerate() {
        let mut worker = Session::new(evaluator);
        for (case, (_, failure, _)) in cases.iter().enumerate() {
            let mut judge = || {
                ok_unless_fatal(worker.judge(&failure.input, None, Policy::strict(own.variables)))
            };
            breaks[case].push(case == solution || matches!(judge()?, Some(Judgement::Fail(_))));
        }
    }
    let write = |case: usize| {
        let (_, failure, answer) = &cases[case];
        let path = folder.join(format!("twinfall-{}.in", short_hash(&failure.input)));
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        write_new(&path.with_extension("ans"), answer)?;
        write_new(&path, &failure.input)?;
        let broken = cases.iter().zip(&breaks[case]).filter(|it| *it.1);
        Ok((path, broken.map(|(it, _)| it.0.candidate.name.clone()).collect()))
    };
    cover(&breaks).into_iter().map(write).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cover_is_the_smallest_where_the_greedy_one_is_not() {
        let rows = ["011110", "111000", "000111"]
            .map(|row| Vec::from_iter(row.bytes().map(|it| it == b'1')));
        assert_eq!(cover(&rows), [1, 2]);
        assert_eq!(cover(&[vec![true, true], vec![true, true]]), [0]);
        assert!(cover(&[]).is_empty());
    }
}
