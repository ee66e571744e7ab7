//! Judges a user's function, and prepares its failures for shrinking.

use super::subject::Adapter;
use crate::candidate::{Function, generated};
use crate::error::{Error, Result};
use crate::matchup::{Rigor, Trial, Worker};
use crate::problem::Problem;
use crate::source::Source;
use crate::verdict::Judgement;
use std::ops::Range;
use std::sync::Arc;

/// Tells the adapter which indices failed.
pub struct Noting<A: Adapter> {
    pub function: Function<A::Problem>,
    pub adapter: Arc<A>,
}

impl<A: Adapter> Clone for Noting<A> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), adapter: Arc::clone(&self.adapter) }
    }
}

/// A failing case goes on as text. If that lost something, the candidate would seem flaky.
fn check_text(problem: &impl Problem, input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input).into_owned();
    let again = generated(|| problem.read_case(&text).map(|case| problem.write_case(&case)))?;
    if again.as_ref() == Ok(&text) {
        return Ok(());
    }
    Err(Error::usage(format!(
        "read_case does not read back what write_case wrote: {text:.500?} gives {again:.500?}"
    )))
}

impl<A: Adapter> Worker for Noting<A> {
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()> {
        // Writing a case is the user's code too.
        generated(|| self.function.run(source, indices.clone(), trials))??;
        if let Some(Trial { judgement: Judgement::Fail(failure), .. }) = trials.last() {
            if !A::SAVES_CHOICES
                && let Err(error) = check_text(&*self.function.problem, &failure.input)
            {
                trials.pop();
                return Err(error);
            }
            generated(|| self.adapter.note_failure(source, indices.start))?;
        }
        Ok(())
    }

    fn input(&mut self, source: &Source, index: u64) -> Result<Vec<u8>> {
        self.function.input(source, index)
    }

    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, rigor: Rigor) -> Result<Judgement> {
        self.function.judge(input, answer, rigor)
    }
}
