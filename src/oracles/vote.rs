//! The vote of a problem's accepted solutions. The reference's answer stands only if most of them give it.

use super::Grade;
use super::judges::Judges;
use super::programs::ProgramOracle;
use super::second_opinion::{Dispute, SecondOpinion};
use crate::evidence::{Cause, Opinion};
use crate::lazy_build::{LazyBuild, if_installed, run_once};
use crate::paths::real;
use std::sync::Arc;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::Start;
use twinfall_exec::End;

/// Solutions besides the reference. One that does not build or crashes has no vote.
pub struct Voters(pub Vec<LazyBuild>);

/// The names of the voters that give the reference's answer, and of those that do not.
#[derive(Default)]
pub struct Votes {
    pub agreeing: Vec<String>,
    pub differing: Vec<String>,
}

impl Voters {
    /// Asks one voter after another, until most are sure to agree with the reference.
    pub fn ask(
        &self,
        judges: &Arc<Judges>,
        Dispute { input, candidate, .. }: &Dispute<'_>,
        answer: &[u8],
        may_candidate_vote: bool,
    ) -> Result<Votes> {
        let own = candidate.path.as_deref().map(real).filter(|_| !may_candidate_vote);
        let voters = Vec::from_iter(self.0.iter().filter(|it| Some(real(&it.source)) != own));
        let mut votes = Votes::default();
        for (asked, voter) in voters.iter().enumerate() {
            if votes.agreeing.len() > votes.differing.len() + voters.len() - asked {
                break;
            }
            let Some(program) = voter.if_it_builds()? else { continue };
            let Some(run) = if_installed(run_once(&program, input, judges.limits))? else {
                continue;
            };
            if run.end == End::Exited(0) {
                let mut oracle = ProgramOracle::new(judges)?;
                let grade = oracle.compare(input, Some(answer), &run.stdout, Start::Cold);
                match ok_unless_fatal(grade)? {
                    Some(Grade::Right) => votes.agreeing.push(program.name.clone()),
                    _ => votes.differing.push(program.name.clone()),
                }
            }
        }
        Ok(votes)
    }
}

pub struct Vote {
    pub judges: Arc<Judges>,
    pub accepted: Voters,
}

impl SecondOpinion for Vote {
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>> {
        let Some(answer) = dispute.missed_answer() else { return Ok(None) };
        // The jury's own answer to a test needs no vote.
        if self.judges.samples.iter().any(|it| it.input == dispute.input) {
            return Ok(None);
        }
        let Votes { agreeing, differing } =
            self.accepted.ask(&self.judges, dispute, answer, true)?;
        let (reference, others) = (self.judges.reference_name(), differing.join(", "));
        let text = format!(
            "The accepted solutions disagree on this input: the answer of {reference} is not that of {others}. Work out the answer by hand."
        );
        Ok((agreeing.len() < differing.len()).then_some(Opinion::Doubted(Cause::Vote, text)))
    }
}
