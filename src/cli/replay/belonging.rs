//! A saved case belongs to its reference. One folder of the corpus may hold the cases of several
//! problems, side by side or one after the other, and they must never meet.

use crate::cli::candidate::CandidateArgs;
use crate::corpus::{CaseFile, Origin, real};
use crate::harness::Harness;
use crate::report;
use std::collections::BTreeSet;
use std::path::Path;
use twinfall_core::error::{Error, Result};
use twinfall_core::text::counted;

fn own_origins(case: &CaseFile) -> impl Iterator<Item = &Origin> {
    case.origins.iter().filter(|origin| origin.problem.is_some())
}

fn reference(origin: &Origin) -> Option<&Path> {
    origin.problem.as_ref()?.reference.as_deref()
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
            known = origins.iter().filter(|it| candidate.is_in(it)).cloned().collect();
        }
        if known.is_empty() {
            let references: BTreeSet<_> = origins.iter().filter_map(reference).collect();
            if references.len() > 1 && candidate.is_outside() && given.is_none() {
                let names: Vec<_> = references.iter().map(|it| it.display().to_string()).collect();
                return Err(Error::usage(format!(
                    "{} has the cases of several problems: give one of {} as --reference",
                    folder.display(),
                    names.join(", ")
                )));
            }
            continue;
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

/// The cases to run with a harness's reference. Those that were saved with another are marked as
/// stale, or left out if `all` shows that the reference is now for another problem.
pub fn for_reference(harness: &Harness, cases: &[CaseFile], all: &[CaseFile]) -> Vec<CaseFile> {
    let mut cases = cases.to_vec();
    let Some(now) = harness.problem.record().filter(|it| it.reference.is_some()) else {
        return cases;
    };
    let is_current =
        |it: &Origin| it.problem.as_ref().is_some_and(|it| it.fingerprint == now.fingerprint);
    let current: Vec<_> = all.iter().flat_map(own_origins).filter(|it| is_current(it)).collect();
    for case in &mut cases {
        case.is_stale = own_origins(case).next().is_some() && !own_origins(case).any(is_current);
    }
    let is_of_this_problem = |it: &Origin| current.iter().any(|own| own.is_of_same_problem(it));
    let count = cases.len();
    cases.retain(|case| {
        !case.is_stale || current.is_empty() || own_origins(case).any(is_of_this_problem)
    });
    let name = harness.problem.name();
    if cases.len() < count {
        let left_out = counted((count - cases.len()) as u64, "case");
        report::warn(&format!("left out {left_out} of another problem in {name}"));
    }
    if let Some(stale) = cases.iter().find(|case| case.is_stale) {
        report::warn(&format!(
            "the reference of {name} has changed since {} was saved",
            stale.input.display()
        ));
    }
    cases
}
