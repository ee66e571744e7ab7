//! The vote of a problem's accepted solutions. The reference's answer stands only if most of them give it.

use super::Grade;
use super::programs::{Judges, ProgramOracle};
use super::second_opinion::{Dispute, SecondOpinion};
use crate::evidence::Opinion;
use crate::lazy_build::{LazyBuild, run_once};
use std::sync::Arc;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::policy::Start;
use twinfall_exec::End;

pub struct Vote {
    pub judges: Arc<Judges>,
    /// The accepted solutions besides the reference. One that does not build or crashes has no vote.
    pub voters: Vec<LazyBuild>,
}

impl SecondOpinion for Vote {
    fn opinion(&self, Dispute { case, answer, .. }: &Dispute<'_>) -> Result<Option<Opinion>> {
        let (mut agreeing, mut differing) = (1, Vec::new());
        for (asked, voter) in self.voters.iter().enumerate() {
            if agreeing > differing.len() + self.voters.len() - asked {
                break;
            }
            let Some(program) = voter.if_it_builds()? else { continue };
            let run = match run_once(&program, &case.text, self.judges.limits) {
                Err(Error::NotInstalled(_)) => continue,
                run => run?,
            };
            if run.end == End::Exited(0) {
                let mut oracle = ProgramOracle::new(&self.judges)?;
                let grade = oracle.compare(&case.text, Some(answer), &run.stdout, Start::Cold);
                match ok_unless_fatal(grade)? {
                    Some(Grade::Right) => agreeing += 1,
                    _ => differing.push(program.name.clone()),
                }
            }
        }
        let (reference, others) = (self.judges.reference_name(), differing.join(", "));
        Ok((agreeing <= differing.len()).then(|| Opinion::Doubted(format!(
            "The accepted solutions disagree on this valid case: the reference {reference} may be the one that is wrong, since its answer is not that of {others}."
        ))))
    }
}
