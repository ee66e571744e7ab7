//! Pairs the problem and the candidates that the command line names.

use super::problem::{ProblemArgs, Target};
use crate::audit::Contest;
use crate::own::{BuildSettings, WorkAhead};
use crate::pairing::{CandidateArgs, Pairing, Pairings, pair_solutions, pair_with_puzzle};
use crate::puzzles::Builtin;
use crate::reports::Terminal;
use crate::spec::Provenance;
use std::sync::Arc;
use twinfall_core::error::{Error, Result};

impl ProblemArgs {
    /// If a folder has several solutions, one that does not build is left out, and its error is returned too.
    pub fn pair(
        &self,
        target: &Target,
        candidate: &CandidateArgs,
        settings: BuildSettings,
        work_ahead: Option<&WorkAhead>,
        jobs: usize,
        terminal: &mut Terminal,
    ) -> Result<Pairings> {
        match target {
            Target::Own(spec)
                if spec.provenance == Provenance::Judge && candidate.fault.is_none() =>
            {
                Contest::run(spec, candidate, jobs, terminal)?.pairings(
                    candidate,
                    self.needs_answers(),
                    &settings,
                    terminal,
                )
            }
            Target::Own(spec) => {
                pair_solutions(spec, candidate, self.needs_answers(), settings, work_ahead)
            }
            Target::Puzzles(puzzles) => {
                Ok((self.pair_with_puzzles(puzzles, candidate)?, Vec::new()))
            }
        }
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
            return Err(Error::usage("a program solves one problem: name it in place of `all`"));
        }
        // Not every puzzle has every fault.
        let all = Vec::from_iter(
            puzzles.iter().filter_map(|it| pair_with_puzzle(it, candidate, None).ok()),
        );
        match &candidate.fault {
            Some(name) if all.is_empty() => Err(Error::usage(format!(
                "no puzzle has a fault named {name:?}: see `faults --list`"
            ))),
            _ => Ok(all),
        }
    }
}
