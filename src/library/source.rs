//! A user's generator as a source, which prepares each failure for shrinking.

use super::adapter::Adapter;
use crate::codec::Batch;
use crate::evidence::Evidence;
use crate::guard::generated;
use crate::problem::Problem;
use crate::sources::{FunctionSource, Offer, Seeding, Source};
use std::ops::Range;
use std::sync::Arc;
use twinfall_core::error::{Result, usage};

pub struct UserGenerator<A>(pub Arc<A>);

/// Checks that a case survives being read and written again. A failing case is passed on as text,
/// so if that lost anything, the candidate would seem flaky.
fn check_text(problem: &impl Problem, input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input).into_owned();
    let again = generated(|| problem.read_case(&text).map(|case| problem.write_case(&case)))?;
    if again.as_ref() == Ok(&text) {
        return Ok(());
    }
    Err(usage!(
        "read_case does not read back what write_case wrote: {text:.500?} gives {again:.500?}"
    ))
}

impl<A: Adapter> Source<A::Problem> for UserGenerator<A> {
    fn make(
        &mut self,
        problem: &A::Problem,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<A::Problem>>> {
        FunctionSource(|problem, seeding, index| seeding.generate(problem, index))
            .make(problem, seeding, indices)
    }

    fn note_failure(
        &mut self,
        problem: &A::Problem,
        seeding: &Seeding,
        index: u64,
        failure: &mut Evidence,
    ) -> Result<()> {
        if !A::SAVES_CHOICES {
            check_text(problem, &failure.input)?;
        }
        generated(|| self.0.note_failure(seeding, index))
    }
}
