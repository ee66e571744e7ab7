//! Tries a user's checker and generators before a search believes them.
//!
//! A folder often holds files that only look like helpers, such as a stress script called
//! `checker.cpp`, or a `gen_tree.py` that was written for another problem.

use super::OwnProblem;
use super::samples::read_samples;
use crate::oracles::Grade;
use crate::oracles::checker::{Checker, Convention, Trial};
use crate::oracles::judges::Sample;
use crate::oracles::notation::quote;
use crate::oracles::programs::ProgramOracle;
use crate::sources::{GeneratorSource, Seeding, Sizes};
use crate::spec::{ProblemSpec, Provenance, file_name};
use itertools::Itertools;
use std::path::PathBuf;
use twinfall_core::error::{Error, Party, Result, bail, ok_unless_fatal};
use twinfall_core::policy::{Policy, Start};
use twinfall_format::have_other_layouts;

/// How many inputs each generator makes for its trial, and how many the checker's trial may look at.
const TRIAL_INPUTS: u64 = 8;
/// A generator that makes a larger input is not asked for more.
const MAX_TRIAL_BYTES: usize = 20_000;

/// The spec without a helper or a format that has failed its trial, and a warning that says so.
pub type LeftOut = (ProblemSpec, String);

impl OwnProblem {
    /// `None` if every helper has passed.
    pub(super) fn try_helpers(&self) -> Result<Option<LeftOut>> {
        // Where outputs are scored, a checker may accept any of them and give it no points.
        if self.interaction.is_some() || self.spec.scoring.is_some() {
            return Ok(None);
        } else if self.spec.provenance == Provenance::Judge {
            return self.try_checker();
        }
        let trials = [Self::try_generators, Self::try_statement, Self::try_checker];
        trials.iter().find_map(|trial| trial(self).transpose()).transpose()
    }

    /// Some inputs of the generator at this position in the spec.
    pub(super) fn inputs_of(&self, position: usize) -> Result<Vec<Vec<u8>>> {
        let (singles, all) = (self.generators.singles.len(), self.generators.seeded.len());
        let lists = all / self.spec.generators.len();
        let (mut source, mut inputs) = (GeneratorSource::new(&self.generators), Vec::new());
        for round in 0..TRIAL_INPUTS as usize {
            let index = (singles + round * all + position * lists + round % lists) as u64;
            let made =
                ok_unless_fatal(source.run(&Seeding::new(0, Sizes::Mixed), index..index + 1))?;
            // The search reports a generator that fails.
            match made.and_then(|it| it.into_iter().next()?).filter(|it| it.failure().is_none()) {
                Some(made) if made.run.stdout.len() <= MAX_TRIAL_BYTES => {
                    inputs.push(made.run.stdout)
                }
                _ => break,
            }
        }
        Ok(inputs)
    }

    /// Holds each generator against the samples or, if there are none, against the main generator.
    fn try_generators(&self) -> Result<Option<LeftOut>> {
        let ProblemSpec { generators, samples, .. } = &*self.spec;
        if self.has_sure_format() || generators.len() + samples.len().min(1) < 2 {
            return Ok(None);
        }
        let stem =
            |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let main = generators.iter().position_min_by_key(|it| stem(it).len()).unwrap_or(0);
        let (model, model_name) = match samples.is_empty() {
            true => (self.inputs_of(main)?, format!("those of {}", file_name(&generators[main]))),
            false => (read_samples(samples)?, "the samples".into()),
        };
        for (position, path) in generators.iter().enumerate() {
            let is_model = samples.is_empty() && position == main;
            let inputs = if is_model { Vec::new() } else { self.inputs_of(position)? };
            if !have_other_layouts(&model, &inputs) {
                continue;
            }
            let example =
                inputs.iter().min_by_key(|it| it.len()).map_or(String::new(), |it| quote(it));
            let (name, mut spec) = (file_name(path), (*self.spec).clone());
            let misfit =
                format!("its inputs, such as {example}, are not laid out like {model_name}");
            // `gen.py` comes before `gen_tree.py`, but nothing tells `gen_list.py` from `gen_tree.py`.
            if samples.is_empty() && !stem(path).starts_with(&stem(&generators[main])) {
                bail!("{name} may be for another problem: {misfit}. Choose with --generator");
            }
            spec.generators.remove(position);
            let warning =
                format!("{name} is left out: {misfit}. To use it anyway, give a --validator");
            return Ok(Some((spec, warning)));
        }
        Ok(None)
    }

    /// An input whose answer is known and not blank.
    fn answered_input(&self) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
        let is_filled = |answer: &[u8]| !answer.trim_ascii().is_empty();
        if let Some(sample) = self.judges.samples.iter().find(|it| is_filled(&it.answer)) {
            return Ok(Some((sample.input.clone(), sample.answer.clone())));
        }
        let seeding = Seeding::new(0, Sizes::Small);
        let made = (0..TRIAL_INPUTS.min(self.spec.indices())).map(|it| self.input(&seeding, it));
        let mut oracle = ProgramOracle::new(&self.judges)?;
        for input in read_samples(&self.spec.samples)?.into_iter().map(Ok).chain(made) {
            let Some(input) = ok_unless_fatal(input)? else { break };
            if self.judges.reference.is_none() {
                // With nothing to imitate, the checker is given a single number.
                return Ok(Some((input, b"0\n".to_vec())));
            }
            match oracle.cold_output(&input)? {
                Some(answer) if is_filled(&answer) => return Ok(Some((input, answer))),
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }

    /// A function must accept the samples' answers. One that stops reading too early would
    /// otherwise fail every solution for the words that are left over.
    fn try_samples_answers(&self) -> Result<()> {
        let mut oracle = ProgramOracle::new(&self.judges)?;
        for Sample { name, input, answer } in self.judges.samples.iter() {
            if let Grade::Wrong(remarks) =
                oracle.compare(input, Some(answer), answer, Start::Warm)?
            {
                let (checker, remarks) = (self.judges.checkers.name(), remarks.join("\n"));
                let what = format!("{checker} rejects the answer of {name}. {remarks}");
                return Err(Error::blame(Party::Checker, what, Some(input)));
            }
        }
        Ok(())
    }

    /// A checker must reject nonsense.
    fn try_checker(&self) -> Result<Option<LeftOut>> {
        let judges = &self.judges;
        let Some(mut checker) = Checker::new(&judges.checkers, &judges.notices)? else {
            return Ok(None);
        };
        let is_function = matches!(judges.checkers.convention, Convention::Function(_));
        if is_function {
            self.try_samples_answers()?;
        }
        let Some((input, answer)) = self.answered_input()? else { return Ok(None) };
        let has_answers = judges.reference.is_some() || !judges.samples.is_empty();
        let (name, policy) = (judges.checkers.name(), Policy::new(judges.limits, Start::Cold));
        let is_judges = self.spec.provenance == Provenance::Judge;
        let cure = match judges.checkers.convention {
            Convention::Testlib => {
                "a checker is called as `checker input output answer`, and must exit with 1 on a wrong output. Or it is a Python file with just `def check(case, out, answer)`"
            }
            Convention::Kattis(_) => {
                "it gets the output on standard input, and must exit with 43 on a wrong one"
            }
            Convention::Function(_) => "`check` must `assert` what a right output is like",
        };
        let said = match checker.try_nonsense(&input, &answer, is_judges, policy)? {
            Trial::Rejects => return Ok(None),
            // It was only found by its name, and is not even a checker with a slip in it.
            Trial::Ignores
                if has_answers && !self.spec.is_checker_given && !is_judges && !is_function =>
            {
                let spec = ProblemSpec { checker: None, ..(*self.spec).clone() };
                return Ok(Some((
                    spec,
                    format!("{name} is left out, since it accepts any output: {cure}"),
                )));
            }
            Trial::Ignores => String::new(),
            Trial::OnlySays(words) => format!(", although it prints {}", quote(&words)),
        };
        Err(Error::blame(Party::Checker, format!("{name} accepts any output{said}: {cure}"), None))
    }
}
