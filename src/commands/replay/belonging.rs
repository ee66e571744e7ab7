//! Decides which saved cases belong to a problem, by their reference. One folder of the corpus may
//! hold the cases of several problems, and a case must never be judged by another problem's reference.

use crate::corpus::{CaseFile, Origin, ProblemRecord, digest_of};
use crate::engine::Campaign;
use crate::evaluator::Evaluator;
use crate::loaders::load_recorded;
use crate::own::BuildSettings;
use crate::pairing::{CandidateArgs, pair_solutions};
use crate::paths::real;
use crate::reports;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::Path;
use twinfall_core::error::{Result, bail, ok_unless_fatal};

fn own_origins(case: &CaseFile) -> impl Iterator<Item = &Origin> {
    case.origins.iter().filter(|origin| origin.problem.is_some())
}

fn reference(origin: &Origin) -> Option<&Path> {
    origin.problem.as_ref()?.reference.as_deref()
}

fn references(origins: &[Origin]) -> BTreeSet<&Path> {
    origins.iter().filter_map(reference).collect()
}

/// Whether each reference of these cases gives all their answers, so that they are for one problem.
fn do_references_agree(cases: &[&CaseFile]) -> Result<bool> {
    let answered = cases.iter().copied().filter(|it| !it.is_inferred()).cloned().collect_vec();
    let problems = cases.iter().flat_map(|case| &case.origins).filter_map(|it| it.problem.as_ref());
    for problem in problems.unique_by(|it| &it.reference) {
        let Some(reference) = &problem.reference else { continue };
        let gives_all_answers = || {
            let spec = load_recorded("", &ProblemRecord { reference: None, ..problem.clone() })?;
            let as_candidate = CandidateArgs::default().with_program(reference.clone());
            let (pairings, _) =
                pair_solutions(&spec, &as_candidate, true, BuildSettings::default(), None)?;
            let summary = Campaign::new(&pairings[0].evaluator, None, &mut ()).replay(&answered);
            summary.error.map_or(Ok(summary.failures.is_empty()), Err)
        };
        if ok_unless_fatal(gives_all_answers())? != Some(true) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the generators' files are known to have changed since a case was saved.
fn has_other_generators(origin: &Origin) -> bool {
    let is_changed =
        |it: &ProblemRecord| Some(*it.generators_digest.as_ref()? != digest_of(&it.generators));
    origin.problem.as_ref().and_then(is_changed) == Some(true)
}

/// Leaves out the cases of the problems that a given program or reference is not for.
pub fn for_candidate(
    candidate: &CandidateArgs,
    given: Option<&Path>,
    mut cases: Vec<CaseFile>,
) -> Result<Vec<CaseFile>> {
    let given = given.map(real);
    let folders: BTreeSet<_> = cases.iter().map(|case| case.input.with_file_name("")).collect();
    for folder in folders {
        let is_inside = |case: &CaseFile| case.input.with_file_name("") == folder;
        let inside = cases.iter().filter(|case| is_inside(case));
        let origins: Vec<_> = inside.flat_map(own_origins).cloned().collect();
        let of_reference = |it: &&Origin| given.is_some() && reference(it) == given.as_deref();
        let mut known: Vec<_> = origins.iter().filter(of_reference).cloned().collect();
        if known.is_empty() {
            if given.is_some() || !candidate.is_outside() {
                continue;
            }
            let inside: Vec<_> = cases.iter().filter(|case| is_inside(case)).collect();
            if references(&origins).len() > 1 && do_references_agree(&inside)? {
                continue;
            }
            known = origins.iter().filter(|it| candidate.is_in(it)).cloned().collect();
            let possible = references(if known.is_empty() { &origins } else { &known });
            if possible.len() > 1 {
                let (folder, names) =
                    (folder.display(), possible.iter().map(|it| it.display()).join(", "));
                bail!(
                    "{folder} has the cases of several problems: give one of {names} as --reference"
                );
            } else if known.is_empty() {
                continue;
            }
        }
        cases.retain_mut(|case| {
            let is_foreign = |it: &Origin| {
                it.problem.is_some() && !known.iter().any(|own| own.is_of_same_problem(it))
            };
            let is_concerned = is_inside(case) && !case.origins.is_empty();
            case.origins.retain(|origin| !is_concerned || !is_foreign(origin));
            !is_concerned || !case.origins.is_empty()
        });
    }
    Ok(cases)
}

/// The cases to run with an evaluator's reference. Those that were saved with another are marked as
/// stale, or left out if their generators have changed too, which makes it another problem.
pub fn for_reference(evaluator: &Evaluator, cases: &[CaseFile], all: &[CaseFile]) -> Vec<CaseFile> {
    let mut cases = cases.to_vec();
    let Some(now) = evaluator.problem.record().filter(|it| it.reference.is_some()) else {
        return cases;
    };
    let is_current =
        |it: &Origin| it.problem.as_ref().is_some_and(|it| it.fingerprint == now.fingerprint);
    let current: Vec<_> = all.iter().flat_map(own_origins).filter(|it| is_current(it)).collect();
    for case in &mut cases {
        case.is_stale = own_origins(case).next().is_some() && !own_origins(case).any(is_current);
    }
    let is_of_this_problem = |it: &Origin| {
        // A case that records no generator is compared with the cases of the new reference.
        let fits_current =
            current.is_empty() || current.iter().any(|own| own.is_of_same_problem(it));
        fits_current && !has_other_generators(it)
    };
    let (kept, foreign): (Vec<_>, Vec<_>) = cases
        .into_iter()
        .partition(|case| !case.is_stale || own_origins(case).any(is_of_this_problem));
    let name = evaluator.problem.name();
    let left_out =
        ", and so has its generator: such cases are of another problem, and are left out";
    for (cases, end) in [(&kept, ""), (&foreign, left_out)] {
        if let Some(path) = cases.iter().find(|it| it.is_stale).map(|it| it.input.display()) {
            let changed = format!("the reference of {name} has changed since {path} was saved");
            reports::warn(&(changed + end));
        }
    }
    kept
}
