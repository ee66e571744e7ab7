//! The one place that gives a verdict, from how the candidate's run ended and how the oracle graded its output.

use crate::codec::{Codec, Input, Output, Solve};
use crate::evidence::{Doubt, DoubtKind, Evidence, Judgement};
use crate::executors::{End, Function, Observation};
use crate::oracles::{Expectation, Grade, Objection, Oracle, Reference};
use crate::problem::Problem;
use crate::verdict::{Check, Verdict};
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::text::words;

/// Judges one run of the candidate. `candidate` is `Some` only for a function in this process.
pub fn judge<C: Codec>(
    codec: &C,
    oracle: &mut dyn Oracle<C>,
    case: &C::Case,
    expectation: &Expectation<C>,
    mut observation: Observation<C>,
    candidate: Option<&Solve<C>>,
    policy: Policy,
) -> Result<Judgement> {
    let check = if observation.is_dialogue { Check::Interactor } else { expectation.check };
    if observation.end == End::Finished && observation.is_dialogue {
        return Ok(Judgement::Pass(check));
    } else if observation.end == End::Finished {
        match oracle.grade(codec, case, expectation, &observation.output, candidate, policy)? {
            Grade::Right => return Ok(Judgement::Pass(check)),
            Grade::Doubtful => return Ok(Judgement::Pass(Check::Limits)),
            Grade::Unknown => return Ok(Judgement::Unjudged),
            Grade::Wrong(remarks) => observation.notes = remarks,
            Grade::Objected(objection) => {
                let input = codec.case_text(case).into_owned();
                let evidence = Evidence {
                    actual: observation.output.text(codec).into_owned(),
                    stderr: observation.stderr,
                    variables: observation.variables,
                    ..objected(*objection, input)
                };
                return Ok(evidence.into());
            }
            Grade::Panicked(panic) => observation = panic.into(),
        }
    }
    let Observation {
        end, output, mut notes, lacks_crash_line, stderr, is_warm, variables, ..
    } = observation;
    let (verdict, site) = match end {
        End::Finished | End::Rejected => (Verdict::WrongAnswer, String::new()),
        End::Inconclusive => return Ok(Judgement::Unjudged),
        End::Crashed(site) => (Verdict::RuntimeError, site),
        End::OverTime => (Verdict::TimeLimit, String::new()),
        End::OverMemory => (Verdict::MemoryLimit, String::new()),
        End::OverOutput => (Verdict::OutputLimit, String::new()),
    };
    let expected = expectation.output.as_ref().map(|it| it.text(codec).into_owned());
    if let (Verdict::WrongAnswer, Output::Text(printed)) = (verdict, &output)
        && check != Check::Interactor
    {
        notes.extend(about_output(expected.as_deref().unwrap_or_default(), printed));
    }
    let failure = Evidence {
        site,
        lacks_crash_line,
        expected,
        actual: output.text(codec).into_owned(),
        notes,
        stderr,
        is_fatal: is_warm.is_some() && verdict != Verdict::WrongAnswer,
        variables,
        ..Evidence::new(verdict, check, codec.case_text(case).into_owned())
    };
    Ok(failure.into())
}

fn objected(Objection { site, notes, doubt, contrasts }: Objection, input: Vec<u8>) -> Evidence {
    let doubts = Vec::from_iter(doubt.map(|it| Doubt::new(DoubtKind::Relation, it)));
    Evidence {
        site,
        notes,
        doubts,
        contrasts,
        ..Evidence::new(Verdict::WrongAnswer, Check::Relation, input)
    }
}

/// Judges a function on one valid case, for a fuzz target, which needs no source and no worker.
pub fn judge_call<P: Problem>(
    problem: &P,
    mut oracle: Reference<P>,
    function: &Function<P>,
    case: P::Case,
) -> Result<Judgement> {
    let (input, policy) = (Input::new(case, None), Policy::default());
    let expectation = oracle.expect(problem, &input, policy)?;
    let observation = function.call(&input.case);
    judge(problem, &mut oracle, &input.case, &expectation, observation, Some(&function.0), policy)
}

/// A remark on a program's wrong output.
fn about_output(expected: &[u8], actual: &[u8]) -> Option<String> {
    let visible = |text| <[u8]>::iter(text).filter(|byte| !byte.is_ascii_whitespace());
    Some(String::from(if actual.trim_ascii().is_empty() {
        "It printed nothing."
    } else if str::from_utf8(actual).is_err() {
        "Its output is not UTF-8; the stray bytes are shown as \\xNN."
    } else if visible(expected).eq(visible(actual)) && !words(expected).eq(words(actual)) {
        "Without spaces and line breaks, the outputs would be equal."
    } else {
        return None;
    }))
}
