//! The problem's side of a matchup with an outside program: inputs and answers as bytes.

use crate::candidate::{check_saved_answer, generated};
use crate::error::{Error, Party, Result};
use crate::guard;
use crate::matchup::Rigor;
use crate::problem::Size;
use crate::puzzles::{Builtin, Engine};
use crate::source::{Method, Source};
use crate::text::{Comparison, decode};
use crate::verdict::{Check, Judgement};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Question {
    pub input: Vec<u8>,
    /// `None` when nothing knows the answer. Then only a crash or a limit can fail the case.
    pub expected: Option<Vec<u8>>,
    pub check: Check,
    pub situations: u64,
    /// Such a case always gets a fresh process.
    pub is_at_limits: bool,
    /// A hash of the input, where a generator may repeat itself.
    pub digest: Option<u64>,
}

impl Question {
    pub fn new(input: Vec<u8>, expected: Option<Vec<u8>>, check: Check) -> Self {
        Self { input, expected, check, situations: 0, is_at_limits: false, digest: None }
    }
}

/// A question, or why the case is not put to the candidate.
pub type Posed = Result<Question, Judgement>;

pub trait Examiner {
    /// Makes one or more questions from the start of `indices`, in order.
    /// An error concerns the case after the last one that was pushed.
    fn pose(&mut self, source: &Source, indices: Range<u64>, posed: &mut Vec<Posed>) -> Result<()>;

    /// Makes a question of a clean input. `answer` is the output that was saved with it.
    fn prepare(&mut self, input: &[u8], answer: Option<&[u8]>, rigor: Rigor) -> Result<Posed>;

    /// Whether an input that was just posed came of a warm runner's mistake.
    fn disowns(&mut self, _input: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// `None` if the output is right; otherwise remarks on it, of which there may be none.
    fn grade(
        &mut self,
        question: &Question,
        output: &[u8],
        rigor: Rigor,
    ) -> Result<Option<Vec<String>>>;
}

/// A batch ends when its inputs reach this size.
pub const BATCH_BYTES: usize = 256 << 10;

/// Prints a built-in puzzle's cases for a program.
#[derive(Clone)]
pub struct PuzzleExaminer {
    pub puzzle: Arc<dyn Builtin>,
    /// False when the program is the fast engine itself.
    pub trusts_fast_engine: bool,
    pub comparison: Comparison,
}

impl PuzzleExaminer {
    /// The answer, or `None` for an invalid input.
    fn answer(&self, input: &[u8], engine: Engine<'_>) -> Result<Option<String>> {
        let answer = guard::run(Party::Reference, || self.puzzle.solve(input, engine));
        Ok(answer.map_err(|panic| Error::blame(Party::Reference, panic, Some(input)))??.ok())
    }
}

impl Examiner for PuzzleExaminer {
    fn pose(&mut self, source: &Source, indices: Range<u64>, posed: &mut Vec<Posed>) -> Result<()> {
        let mut bytes = 0;
        for index in indices {
            let (input, situations) = generated(|| self.puzzle.surveyed_input(source, index))?;
            bytes += input.len();
            let is_at_limits =
                source.method != Method::Exhaustive && source.sizes.of(index) == Size::Max;
            let question = self.prepare(input.as_bytes(), None, Rigor::Quick)?;
            posed.push(question.map(|question| Question { situations, is_at_limits, ..question }));
            if bytes > BATCH_BYTES {
                break;
            }
        }
        Ok(())
    }

    fn prepare(&mut self, input: &[u8], saved: Option<&[u8]>, rigor: Rigor) -> Result<Posed> {
        let mut known = Vec::new();
        if self.trusts_fast_engine {
            known.push((Check::FastEngine, self.answer(input, Engine::Fast)?));
        }
        if (rigor == Rigor::Strict || !self.trusts_fast_engine) && self.puzzle.is_affordable(input)
        {
            known.push((Check::Reference, self.answer(input, Engine::Reference)?));
        }
        if known.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            let what = "and the fast engine disagree, which is a bug in twinfall";
            return Err(Error::blame(Party::Reference, what, Some(input)));
        }
        let (check, expected) = match (known.pop(), saved) {
            (Some((_, None)), _) => return Ok(Err(Judgement::Invalid)),
            (Some((check, Some(answer))), _) => {
                saved.map_or(Ok(()), |saved| check_saved_answer(input, &answer, saved))?;
                (check, Some(answer.into()))
            }
            (None, None) => (Check::Relation, None),
            (None, Some(saved)) => {
                (Check::SavedAnswer, decode(saved).ok().map(|it| it.as_bytes().into()))
            }
        };
        Ok(Ok(Question::new(input.into(), expected, check)))
    }

    fn grade(
        &mut self,
        question: &Question,
        output: &[u8],
        _: Rigor,
    ) -> Result<Option<Vec<String>>> {
        Ok(question
            .expected
            .as_ref()
            .filter(|expected| !self.comparison.accepts(None, expected, output))
            .map(|_| Vec::new()))
    }
}
