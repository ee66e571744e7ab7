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

impl<A: Adapter> Worker for Noting<A> {
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()> {
        self.function.run(source, indices.clone(), trials)?;
        if let Some(Trial { judgement: Judgement::Fail(failure), .. }) = trials.last() {
            // From here on the case is text. If that loses something, the candidate would seem flaky.
            let (problem, text) =
                (&self.function.problem, String::from_utf8_lossy(&failure.input).into_owned());
            let again =
                generated(|| problem.read_case(&text).map(|case| problem.write_case(&case)))?;
            if !A::SAVES_CHOICES && again.as_ref() != Ok(&text) {
                trials.pop();
                return Err(Error::usage(format!(
                    "read_case does not read back what write_case wrote: {text:.500?} gives {again:.500?}"
                )));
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
