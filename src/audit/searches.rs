//! Pairs the solutions that have been through a problem's tests with that problem, for a search.

use super::contest::{Contest, Entry};
use super::standing::Standing;
use crate::engine::Reporter;
use crate::evidence::{Doubt, DoubtKind};
use crate::lazy_build::run_once;
use crate::own::BuildSettings;
use crate::pairing::{CandidateArgs, Pairing, Pairings, pair_solutions};
use crate::paths::real;
use crate::spec::Provenance;
use crate::verdict::Verdict;
use std::path::PathBuf;
use twinfall_core::error::Result;
use twinfall_exec::End;

impl Contest {
    /// Pairs each solution that `stress` should search against. A solution is left out if nothing
    /// says whether, or on which inputs, it must pass.
    pub fn pairings(
        self,
        args: &CandidateArgs,
        needs_answers: bool,
        settings: &BuildSettings,
        reporter: &mut dyn Reporter,
    ) -> Result<Pairings> {
        let mut pairings = Vec::new();
        for entry @ Entry { name, claim, standing, .. } in &self.entries {
            // The search shows the test that an accepted solution fails.
            let is_shown = claim.is_accepted() && standing.failure.is_some();
            if let Some(objection) = standing.objection.as_ref().filter(|_| !is_shown) {
                reporter.warn(&format!("{name} is not as its folder says: {objection}"));
            }
            let must_pass =
                if claim.is_partial { !standing.groups.is_empty() } else { claim.is_accepted() };
            if must_pass || claim.is_rejected() || args.is_outside() {
                pairings.push(self.pairing(entry, needs_answers, settings.clone())?);
            } else {
                let why = "nothing says on which inputs it must pass";
                reporter.warn(&format!("left out: {name}, since {why}"));
            }
        }
        let is_empty = pairings.is_empty() && self.errors.is_empty();
        Ok((pairings, if is_empty { vec![self.spec.lacks_solution()] } else { self.errors }))
    }

    /// Pairs one solution with the problem. The search starts with the test that the solution
    /// fails, or else with the smallest test.
    pub(super) fn pairing(
        &self,
        entry: &Entry,
        needs_answers: bool,
        settings: BuildSettings,
    ) -> Result<Pairing> {
        // A solution is not its own reference while there is another, but it still has a vote.
        let (mut accepted, mut spec) = (self.accepted(), self.spec.clone());
        let is_itself = |it: &PathBuf| Some(real(it)) == entry.args.program.as_deref().map(real);
        accepted.sort_by_key(is_itself);
        // Comparing a solution with itself shows nothing, unless a checker judges its answers.
        if accepted.first().is_some_and(is_itself) && spec.checker.is_none() {
            spec = spec.with_accepted(&[]);
        } else if accepted.len() > 1 {
            spec = spec.with_accepted(&accepted);
        }
        let is_judges =
            |path| self.spec.provenance == Provenance::Judge && spec.solution_at(path).is_some();
        spec.tests_accepted_solution =
            entry.claim.is_accepted() && entry.args.program.as_deref().is_some_and(is_judges);
        let Standing { failure, groups, .. } = &entry.standing;
        let failed = failure.as_ref().map(|it| &it.0).filter(|_| groups.is_empty());
        spec.searched_groups = match failed {
            Some(test) if !spec.is_searched(test) => vec![spec.groups[test.group].name.clone()],
            _ => groups.clone(),
        };
        let smallest = || {
            self.tests.tests.iter().filter(|it| spec.is_searched(it)).min_by_key(|it| it.bytes())
        };
        // Such a problem's checker is only needed to show a failure on one of its tests.
        let skips_answers = self.needs_own_answers && failed.is_none();
        let needs_answers = needs_answers && !skips_answers;
        let mut pairing =
            pair_solutions(&spec, &entry.args, needs_answers, settings, None)?.0.swap_remove(0);
        pairing.samples = Vec::from_iter(failed.or_else(smallest).map(|it| it.case()));
        for sample in &mut pairing.samples {
            sample.answer.take_if(|_| skips_answers);
        }
        pairing.is_rejected = entry.claim.is_rejected();
        pairing.evaluator.candidate.has_set_time_limit =
            self.has_derived_limit && entry.claim.is_accepted() && entry.claim.sets_time_limit();
        if spec.tests_accepted_solution && !accepted.first().is_some_and(is_itself) {
            pairing = doubting_shared_crashes(pairing);
        }
        Ok(pairing)
    }
}

/// Makes a crash only a suspect if the reference crashes on the same input.
fn doubting_shared_crashes(mut pairing: Pairing) -> Pairing {
    let Some(judges) = pairing.own.as_ref().map(|it| it.judges.clone()) else { return pairing };
    pairing.evaluator = pairing.evaluator.doubting(move |evidence| {
        let is_crash = evidence.verdict == Verdict::RuntimeError;
        let reference = judges.reference.as_ref().filter(|_| is_crash)?;
        let end = run_once(reference, &evidence.input, judges.limits).ok()?.end;
        let text = format!(
            "The accepted {} crashes on this input too. If the statement forbids the input, an input validator must reject it.",
            reference.name
        );
        (end != End::Exited(0) && !end.is_over_limit()).then(|| Doubt::new(DoubtKind::Input, text))
    });
    pairing
}
