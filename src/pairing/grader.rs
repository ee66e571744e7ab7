//! Grades an output against an answer that is known already, without asking the reference.

use super::Pairing;
use crate::oracles::programs::ProgramOracle;
use crate::oracles::{Comparison, Grade};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::Start;

/// One thread's grader, for outputs that are often nonsense. Its warnings are dropped.
pub enum Grader {
    Own(Box<ProgramOracle>),
    Puzzle(Comparison),
}

impl Pairing {
    pub fn grader(&self) -> Result<Grader> {
        Ok(match &self.own {
            Some(own) => Grader::Own(ProgramOracle::new(&own.judges.apart())?.into()),
            None => Grader::Puzzle(self.puzzle_comparison),
        })
    }
}

impl Grader {
    /// Without an answer or a checker, any output is accepted. One on which the checker fails is not.
    pub fn accepts(&mut self, input: &[u8], answer: Option<&[u8]>, output: &[u8]) -> Result<bool> {
        Ok(match self {
            _ if answer == Some(output) => true,
            Self::Own(oracle) => {
                matches!(
                    ok_unless_fatal(oracle.compare(input, answer, output, Start::Warm))?,
                    Some(Grade::Right)
                )
            }
            Self::Puzzle(comparison) => {
                answer.is_none_or(|it| comparison.accepts(None, it, output))
            }
        })
    }
}
