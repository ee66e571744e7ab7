//! Learns what explored cases are made from: the format, and what is usual for the problem.

use super::journal::Journal;
use super::samples::{answer, fixed_inputs, guess, sample_for_exploring};
use super::setup::Setup;
use crate::formatted::Formatted;
use crate::oracle::programs::{ProgramOracle, Programs};
use crate::source::explored::Material;
use crate::source::generators::Generators;
use std::sync::Arc;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_core::text::{number, words};
use twinfall_format::{Answers, Guess, KnownInputs, Risk, counts_answers, learn_from_validator};

/// Inputs of up to this many bytes are varied, and no more than so many of them.
const VARIED_BYTES: usize = 4000;
const MOST_VARIED: usize = 400;
/// A validator teaches more than samples do, so it gets only about this many.
const VALIDATED_SAMPLES: usize = 24;

pub struct Learned {
    /// `None` for a written format.
    pub text: Option<String>,
    pub material: Arc<Material>,
    /// Set where the format is only what the samples suggest.
    pub guess: Option<Guess>,
    /// What the reference's answers to valid inputs look like.
    pub answers: Option<Answers>,
    /// A validator or a written format vouches for each case.
    pub is_validated: bool,
}

/// All that learning needs of a problem.
pub struct Learner {
    pub setup: Setup,
    pub generators: Arc<Generators>,
    pub programs: Arc<Programs>,
}

/// Every so many of the inputs, so that about `count` are left.
fn thinned(inputs: Vec<Vec<u8>>, count: usize) -> Vec<Vec<u8>> {
    let step = inputs.len().div_ceil(count).max(1);
    inputs.into_iter().step_by(step).collect()
}

/// Work that an interrupt has cut short must not be kept.
fn finished<T>(result: T) -> Result<T> {
    if interrupt::requested() { Err(Error::Interrupted) } else { Ok(result) }
}

impl Learner {
    /// `None` if no format fits. Where a validator is asked, `early` first gets what the samples alone suggest.
    pub fn learn(&self, early: &dyn Fn(Option<Learned>)) -> Result<Option<Learned>> {
        let (samples, fixed) =
            finished((sample_for_exploring(&self.generators)?, fixed_inputs(&self.setup.fixed)?))?;
        let short = fixed.iter().chain(&samples).filter(|it| it.len() <= VARIED_BYTES);
        let originals = Vec::from_iter(short.take(MOST_VARIED).cloned());
        if let Some(formatted) = &self.setup.formatted {
            return Ok(Some(self.learned(None, Arc::clone(formatted), &originals)));
        }
        let unchecked =
            KnownInputs { samples: &samples, examples: &fixed, ..KnownInputs::default() };
        let validators = &self.programs.validators;
        let Some(digest) = validators.digest().filter(|_| validators.are_sure()) else {
            return self.guessed(unchecked, &originals, false);
        };
        let (mut journal, mut oracle) =
            (Journal::open(digest), ProgramOracle::new(&Arc::new(self.programs.apart()))?);
        let mut is_valid = |journal: &mut Journal, input: &[u8]| -> Result<bool> {
            if let Some(answer) = journal.answer(input) {
                return Ok(answer);
            }
            let answer = finished(oracle.is_valid(input)?)?;
            answer.inspect(|&answer| journal.note(input, answer));
            Ok(answer == Some(true))
        };
        let starts_with_number = |input: &Vec<u8>| words(input).next().and_then(number).is_some();
        if fixed.iter().chain(&samples).all(starts_with_number) && is_valid(&mut journal, b"#?!\n")?
        {
            self.programs.notices.warn(format!(
                "{} accepts even `#?!`, so explored cases count as if there were no validator: it must read standard input, and exit with an error on an invalid one",
                validators.name()
            ));
            return self.guessed(unchecked, &originals, false);
        }
        let mut valid = [Vec::new(), Vec::new()];
        for (inputs, valid) in
            [thinned(samples, VALIDATED_SAMPLES), fixed].into_iter().zip(&mut valid)
        {
            for input in inputs {
                valid.extend(is_valid(&mut journal, &input)?.then_some(input));
            }
        }
        let [samples, examples] = valid.each_ref().map(Vec::as_slice);
        let evidence = KnownInputs { samples, examples, ..KnownInputs::default() };
        // `--where` may name what only the validator's format has.
        early(finished(self.guessed(evidence, &originals, true).ok().flatten())?);

        let (mut text, mut fault) = (journal.format(&[samples, examples]), None);
        if text.is_none() {
            let ask = &mut |input: &[u8]| {
                is_valid(&mut journal, input).map_err(|it| fault = Some(it)).ok()
            };
            text = learn_from_validator(evidence, &validators.source(), ask);
            fault.map_or(finished(()), Err)?;
            text.as_ref().and_then(|text| journal.note_format(&[samples, examples], text));
        }
        let Some(text) = text else { return Ok(None) };
        tracing::info!("format learned:\n{text}");
        let formatted = Arc::new(Formatted::learned(&text, &self.setup.judges.rules)?);
        Ok(Some(self.learned(Some(text), formatted, &originals)))
    }

    fn learned(
        &self,
        text: Option<String>,
        formatted: Arc<Formatted>,
        originals: &[Vec<u8>],
    ) -> Learned {
        let (originals, constants) = (originals.to_vec(), self.setup.constants.clone());
        let material =
            Arc::new(Material { formatted, assumptions: Vec::new(), originals, constants });
        Learned { text, material, guess: None, answers: None, is_validated: true }
    }

    fn guessed(
        &self,
        evidence: KnownInputs<'_>,
        originals: &[Vec<u8>],
        is_validated: bool,
    ) -> Result<Option<Learned>> {
        let rules = &self.setup.judges.rules;
        let answered = match is_validated {
            true => Vec::new(),
            false => answer(&self.programs.apart(), evidence.samples, evidence.examples)?.items,
        };
        let evidence = KnownInputs { counts_answers: counts_answers(&answered), ..evidence };
        let Some(guess) = finished(guess(&self.programs, evidence)?)? else { return Ok(None) };
        let (text, constants) = (guess.text(), self.setup.constants.clone());
        let furthest = match self.programs.reference {
            // The validator's own format is soon to follow.
            _ if is_validated => Risk::Within,
            Some(_) => Risk::Odd,
            // Nothing shows that a huge or odd case is one which a correct program survives.
            None => Risk::Near,
        };
        let assumptions = finished(guess.assumptions(&constants, rules, furthest))?;
        // `--where` may rule out all that the samples show.
        let formatted = Arc::new(match (Formatted::learned(&text, rules), assumptions.first()) {
            (Err(_), Some(first)) => Formatted::learned(&first.format.to_string(), rules)?,
            (formatted, _) => formatted?,
        });
        let material =
            Arc::new(Material { formatted, assumptions, originals: originals.to_vec(), constants });
        let answers = Answers::learn(&Vec::from_iter(answered.into_iter().map(|it| it.1)))
            .map(Answers::of_any_size);
        Ok(Some(Learned { text: Some(text), material, guess: Some(guess), answers, is_validated }))
    }
}
