//! An own problem as the search for its slowest input sees it.

use super::OwnProblem;
use super::exploration::{joined, remark};
use super::learn::Learned;
use crate::formatted::Formatted;
use crate::harness::Readiness;
use crate::oracle::programs::ProgramOracle;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_format::MOSTLY_REJECTED;

/// A format that goes as far as the problem's limits, or as far as they are guessed to.
pub struct Largest {
    pub formatted: Arc<Formatted>,
    /// The numbers in the programs' sources.
    pub constants: Vec<i64>,
    guessed: Option<Arc<Learned>>,
}

impl Largest {
    pub fn is_guessed(&self) -> bool {
        self.guessed.is_some()
    }

    /// The lines of format that would rule an input out, and a sentence that says so.
    pub fn assumption(&self, input: &[u8]) -> (String, String) {
        let guess = self.guessed.as_ref().and_then(|it| it.guess.as_ref());
        let needs = guess.map(|it| it.preconditions(input)).unwrap_or_default();
        (joined(&needs, |it| &it.rule, ", "), remark(&needs))
    }
}

impl OwnProblem {
    pub fn has_sure_format(&self) -> bool {
        self.written.is_some() || self.programs.validators.are_sure()
    }

    /// The bounds of the written format, or of the validator's, that none of these inputs reaches.
    /// It waits until that is learned. `None` if there is no such format that fits them.
    pub fn unreached_bounds(
        &self,
        inputs: impl Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Vec<String>>> {
        if let Some(written) = &self.written {
            return Ok(written.formatted.whole.unreached_bounds(inputs, &[]));
        }
        let learned =
            self.has_sure_format().then(|| self.learning.finish(u64::MAX)).transpose()?.flatten();
        let Some(Learned { text: Some(text), material, guess: None, .. }) = learned.as_deref()
        else {
            return Ok(None);
        };
        let guessed = (1..).zip(text.lines()).filter(|it| it.1.contains("# guess")).map(|it| it.0);
        let is_sound = !text.contains(MOSTLY_REJECTED);
        Ok(is_sound
            .then(|| material.formatted.whole.unreached_bounds(inputs, &Vec::from_iter(guessed)))
            .flatten())
    }

    /// It sets learning going, and does not wait.
    pub fn largest(&self) -> Result<Readiness<Largest>> {
        let constants = self.setup.constants.clone();
        let (formatted, guessed) = match &self.written {
            Some(written) => (Arc::clone(&written.formatted), None),
            None if !self.setup.explores => return Ok(Readiness::Never),
            None => match self.learning.poll(u64::MAX)? {
                Readiness::Learning => return Ok(Readiness::Learning),
                Readiness::Never => return Ok(Readiness::Never),
                Readiness::Ready((learned, _)) => match &learned.guess {
                    Some(guess) => {
                        let formatted = Formatted::learned(
                            &guess.largest(&constants),
                            &self.setup.judges.rules,
                        )?;
                        (Arc::new(formatted), Some(learned))
                    }
                    None => (Arc::clone(&learned.material.formatted), None),
                },
            },
        };
        Ok(Readiness::Ready(Largest { formatted, constants, guessed }))
    }

    pub fn is_valid(&self, input: &[u8]) -> Result<bool> {
        Ok(self.programs.validators.is_empty()
            || ProgramOracle::new(&self.programs)?.is_valid(input)? == Some(true))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.setup.fixed.iter().map(|it| it.input.clone()).collect()
    }

    /// How many cases the user's generators have.
    pub fn generated_indices(&self) -> u64 {
        if self.setup.is_made_by_format() { 0 } else { self.setup.indices() }
    }
}
