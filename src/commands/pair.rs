//! Pairs the problem and the candidates that the command line names.

use super::problem::{ProblemArgs, Target};
use crate::audit::{Contest, Extent};
use crate::own::{BuildSettings, WorkAhead};
use crate::pairing::{CandidateArgs, Pairing, Pairings, pair_solutions, pair_with_puzzle};
use crate::puzzles::Builtin;
use crate::reports::Terminal;
use crate::spec::Provenance;
use itertools::Itertools;
use std::sync::Arc;
use twinfall_core::error::{Result, bail};

impl ProblemArgs {
    /// Builds the candidates, and pairs each with its problem. If a folder has several solutions,
    /// one that does not build is left out, and its error is returned too.
    pub fn pair(
        &self,
        target: &Target,
        candidate: &CandidateArgs,
        settings: BuildSettings,
        work_ahead: Option<&WorkAhead>,
        jobs: usize,
        terminal: &mut Terminal,
    ) -> Result<Pairings> {
        let (spec, needs_answers) = match target {
            Target::Own(spec) => (spec, self.needs_answers()),
            Target::Puzzles(all) => return Ok((self.pair_with_puzzles(all, candidate)?, vec![])),
        };
        if spec.provenance == Provenance::Judge && candidate.fault.is_none() {
            let contest = Contest::run(spec, candidate, Extent::UntilTimeOut, jobs, terminal)?;
            return contest.pairings(candidate, needs_answers, &settings, terminal);
        }
        pair_solutions(spec, candidate, needs_answers, settings, work_ahead)
    }

    pub fn pair_with_puzzles(
        &self,
        puzzles: &[Arc<dyn Builtin>],
        candidate: &CandidateArgs,
    ) -> Result<Vec<Pairing>> {
        if let [only] = puzzles {
            let mut pairing = pair_with_puzzle(only, candidate, self.compare)?;
            let arguments = self.arguments().into_iter().filter(|_| candidate.is_outside());
            pairing.evaluator.candidate.replay_arguments.extend(arguments);
            return Ok(vec![pairing]);
        } else if candidate.is_outside() {
            bail!("a program solves one problem: name it in place of `all`");
        }
        // Not every puzzle has every fault.
        let paired = puzzles.iter().filter_map(|it| pair_with_puzzle(it, candidate, None).ok());
        match (&candidate.fault, paired.collect_vec()) {
            (Some(name), all) if all.is_empty() => {
                bail!("no puzzle has a fault named {name:?}: see `faults --list`")
            }
            (_, all) => Ok(all),
        }
    }
}
