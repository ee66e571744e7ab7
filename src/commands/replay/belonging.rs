//! Decides which saved cases belong to a problem, by their reference. One folder of the corpus may
//! hold the cases of several problems, and a case must never be judged by another problem's reference.

use crate::corpus::{CaseFile, Origin, ProblemRecord, digest_of, real};
use crate::engine::Campaign;
use crate::evaluator::Evaluator;
use crate::loaders::load_recorded;
use crate::own::BuildSettings;
use crate::pairing::CandidateArgs;
use crate::pairing::pair_solutions;
use crate::reports;
use std::collections::BTreeSet;
use std::path::Path;
use twinfall_core::error::{Error, Result, ok_unless_fatal};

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
    let answered: Vec<_> =
        cases.iter().filter(|it| !it.is_inferred()).map(|&it| it.clone()).collect();
    let mut asked = BTreeSet::new();
    for problem in cases.iter().flat_map(|case| &case.origins).filter_map(|it| it.problem.as_ref())
    {
        let Some(reference) = problem.reference.as_ref().filter(|&it| asked.insert(it)) else {
            continue;
        };
        let Some(spec) = ok_unless_fatal(load_recorded(
            "",
            &ProblemRecord { reference: None, ..problem.clone() },
        ))?
        else {
            return Ok(false);
        };
        let as_candidate = CandidateArgs::default().with_program(reference.clone());
        let Some((pairings, _)) = ok_unless_fatal(pair_solutions(
            &spec,
            &as_candidate,
            true,
            BuildSettings::default(),
            None,
        ))?
        else {
            return Ok(false);
        };
        let summary = Campaign::new(&pairings[0].evaluator, None, &mut ()).replay(&answered);
        if ok_unless_fatal(summary.error.map_or(Ok(()), Err))?.is_none()
            || !summary.failures.is_empty()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the generators' files are known to hold something else than when a case was saved.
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
                let names: Vec<_> = possible.iter().map(|it| it.display().to_string()).collect();
                return Err(Error::usage(format!(
                    "{} has the cases of several problems: give one of {} as --reference",
                    folder.display(),
                    names.join(", ")
                )));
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
        // For a case that records no generator, the cases of the new reference must tell.
        let fits_current =
            current.is_empty() || current.iter().any(|own| own.is_of_same_problem(it));
        fits_current && !has_other_generators(it)
    };
    let (kept, foreign): (Vec<_>, Vec<_>) = cases
        .into_iter()
        .partition(|case| !case.is_stale || own_origins(case).any(is_of_this_problem));
    let name = evaluator.problem.name();
    for (cases, end) in [
        (&kept, ""),
        (
            &foreign,
            ", and so has its generator: such cases are of another problem, and are left out",
        ),
    ] {
        if let Some(path) = cases.iter().find(|case| case.is_stale).map(|case| case.input.display())
        {
            reports::warn(&format!(
                "the reference of {name} has changed since {path} was saved{end}"
            ));
        }
    }
    kept
}
