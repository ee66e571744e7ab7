//! Holds a problem's tests to its validators, and its validators to the cases that it has for them.

use super::test_set::TestSet;
use crate::codec::{Output, Plain};
use crate::oracles::programs::ProgramOracle;
use crate::oracles::{Assessment, Expectation, Grade, Oracle};
use crate::own::{BuildSettings, OwnProblem};
use crate::spec::{HelperTest, HelperTestKind, ProblemSpec, Provenance, Test};
use crate::verdict::Check;
use rayon::prelude::*;
use std::path::PathBuf;
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::Policy;
use twinfall_core::text::read_file;

/// A case on which a validator does not do what the problem says it must.
pub struct HelperFault {
    pub helper: Party,
    /// What the helper does, as the end of a sentence about it.
    pub text: String,
    /// The case's input.
    pub path: PathBuf,
}

/// Builds only the input validators.
pub(super) fn validators_of(spec: &ProblemSpec) -> Result<OwnProblem> {
    let spec = ProblemSpec { reference: None, checker: None, interactor: None, ..spec.clone() };
    OwnProblem::build(&spec.without_generators(), &BuildSettings::cold())
}

fn objection(validators: &OwnProblem, input: Vec<u8>) -> Result<Option<String>> {
    Ok(match validators.assess(input)? {
        Assessment::Invalid(objection) => Some(objection),
        _ => None,
    })
}

impl TestSet {
    /// The tests that their group's validators or the written format reject, each with the objection.
    pub fn invalid_tests(&self) -> Result<Vec<(String, String)>> {
        let mut invalid = Vec::new();
        for tests in self.tests.chunk_by(|a, b| a.group == b.group) {
            let validators = validators_of(&self.spec_for(&tests[0]))?;
            let check = |test: &Test| {
                let input = self.read(&test.input)?;
                // The rules of `--where` narrow the search, and say nothing of the tests.
                let objection = match self.spec.format.as_ref().map(|it| it.whole.clean(&input)) {
                    Some(Err(error)) => Some(error.to_string()),
                    Some(Ok(cleaned)) if self.spec.provenance == Provenance::User => {
                        objection(&validators, cleaned)?
                    }
                    _ => objection(&validators, input)?,
                };
                Ok(objection.map(|it| (test.name.clone(), it)))
            };
            let objections = tests.par_iter().map(check).collect::<Result<Vec<_>>>()?;
            invalid.extend(objections.into_iter().flatten());
        }
        Ok(invalid)
    }

    /// Why the input validators of a test's group reject it, if they do.
    pub(super) fn objection_to(&self, test: &Test) -> Result<Option<String>> {
        objection(&validators_of(&self.spec_for(test))?, self.read(&test.input)?)
    }

    /// Runs the cases that the problem has for its validators. Also gives a sentence for each case that cannot be run.
    pub fn helper_faults(&self) -> Result<(Vec<HelperFault>, Vec<String>)> {
        let (mut faults, mut left_out) = (Vec::new(), Vec::new());
        for tests in self.spec.helper_tests.chunk_by(|a, b| a.group == b.group) {
            let groups = vec![tests[0].group.clone()];
            let spec =
                ProblemSpec { groups, tests: Vec::new(), reference: None, ..self.spec.clone() };
            let problem = OwnProblem::build(&spec, &BuildSettings::cold())?;
            for test in tests {
                match fault(&problem, test) {
                    Ok(found) => faults.extend(found),
                    Err(Error::Usage(cause)) => left_out.push(format!("{}: {cause}", test.name)),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok((faults, left_out))
    }
}

fn fault(problem: &OwnProblem, test: &HelperTest) -> Result<Option<HelperFault>> {
    let (HelperTest { name, kind, .. }, input) = (test, read_file(&test.input)?);
    let found = |helper, text| Ok(Some(HelperFault { helper, text, path: test.input.clone() }));
    match (kind, objection(problem, input.clone())?) {
        (HelperTestKind::InvalidInput, Some(_)) => return Ok(None),
        (HelperTestKind::InvalidInput, None) if !problem.judges.validators.are_sure() => {
            return Err(Error::usage("the input validator that should reject it may be missing"));
        }
        (HelperTestKind::InvalidInput, None) => {
            return found(Party::Validator, format!("accepts {name}, which it must reject"));
        }
        (_, Some(_)) => {
            return found(
                Party::Validator,
                format!("rejects the input of {name}, which must be valid"),
            );
        }
        _ if problem.interaction.is_some() => {
            return Err(Error::usage("an interactive problem has no outputs to validate"));
        }
        (_, None) => {}
    }
    let [answer, output] =
        ["ans", "out"].map(|it| read_file(&test.input.with_extension(it)).map(Output::Text));
    let expectation = Expectation {
        output: Some(answer?),
        check: Check::SavedAnswer,
        ..Expectation::ONLY_LIMITS
    };
    let mut oracle = ProgramOracle::new(&problem.judges)?;
    let grade = oracle.grade(&Plain, &input, &expectation, &output?, None, Policy::default());
    let text = match (grade, *kind == HelperTestKind::ValidOutput) {
        (Err(Error::Blame(blame)), _) => format!("fails on {name}: {}", blame.what),
        (Err(error), _) => return Err(error),
        (Ok(Grade::Right), false) => format!("accepts {name}, which it must reject"),
        (Ok(Grade::Wrong(_)), true) => format!("rejects {name}, which it must accept"),
        (Ok(_), _) => return Ok(None),
    };
    found(Party::Checker, text)
}
