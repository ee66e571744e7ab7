//! Asks a user's programs for inputs, answers and verdicts, and blames the one that breaks.

use super::Custom;
use super::generators::{Generators, Made, complaint};
use crate::error::{Error, Party, Result};
use crate::matchup::{Rigor, Subject};
use crate::program::{End, Examiner, Job, Limits, Posed, Question, Run, Runner, Workspace};
use crate::source::Source;
use crate::text::{Comparison, joined};
use crate::verdict::{Check, Judgement};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// Exceptions that a validator does not owe to its input.
const OWN_MISTAKES: [&str; 7] = [
    "NameError",
    "SyntaxError",
    "ImportError",
    "ModuleNotFoundError",
    "AttributeError",
    "TypeError",
    "ZeroDivisionError",
];

pub struct CustomExaminer {
    custom: Arc<Custom>,
    generators: Generators,
    reference: Option<Runner>,
    validator: Option<Runner>,
    /// With the folder that holds its three files.
    checker: Option<(Runner, Workspace)>,
    /// The reference's longest time on a case that was fit to report.
    slowest: Option<Duration>,
}

/// Runs every job, in as few batches as the runner can.
fn run_all(runner: &mut Runner, inputs: &[&[u8]]) -> Result<Vec<Run>> {
    let jobs: Vec<_> = inputs.iter().map(|input| Job { input, ..Job::default() }).collect();
    let mut runs = Vec::new();
    while runs.len() < jobs.len() {
        runs.extend(runner.run_some(&jobs[runs.len()..])?);
    }
    Ok(runs)
}

impl CustomExaminer {
    pub fn new(custom: &Arc<Custom>) -> Result<Self> {
        let [reference, validator, checker] =
            [&custom.reference, &custom.validator, &custom.checker]
                .map(|it| it.as_ref().map(|it| custom.runner(it)).transpose());
        Ok(Self {
            custom: Arc::clone(custom),
            generators: Generators::default(),
            reference: reference?,
            validator: validator?,
            checker: checker?
                .map(|runner| Ok::<_, Error>((runner, Workspace::new()?)))
                .transpose()?,
            slowest: None,
        })
    }

    fn blame(&self, party: Party, run: &Run, input: &[u8]) -> Error {
        let program = match party {
            Party::Validator => &self.custom.validator,
            Party::Checker => &self.custom.checker,
            _ => &self.custom.reference,
        };
        let name = program.as_ref().map_or("", |program| &program.name);
        Error::blame(party, format!("{name} {}", complaint(run)), Some(input))
    }

    /// `Some` with the validator's words if it rejects the input.
    fn objection(&self, run: Option<&Run>, input: &[u8]) -> Result<Option<String>> {
        let Some(run) = run else { return Ok(None) };
        let stderr = String::from_utf8_lossy(&run.stderr);
        let last_line = stderr.lines().last().unwrap_or_default();
        let is_broken = OWN_MISTAKES.iter().any(|name| last_line.starts_with(name));
        match run.end {
            End::Exited(0) => Ok(None),
            // A validator that is written with `assert` aborts.
            End::Exited(_) | End::Signalled(libc::SIGABRT) if !is_broken => {
                Ok(Some(complaint(run)))
            }
            _ => Err(self.blame(Party::Validator, run, input)),
        }
    }

    /// Makes a question of a valid input and the reference's run on it.
    fn question(
        &mut self,
        input: &[u8],
        reference: Option<Run>,
        saved: Option<&[u8]>,
    ) -> Result<Posed> {
        let saved = saved.map(|saved| self.custom.clean(saved).unwrap_or_else(|_| saved.into()));
        let answer = match reference {
            Some(Run { end: End::Exited(0), stdout, .. }) => Some(stdout),
            // A brute force is slow by design.
            Some(Run { end: End::OverTime | End::OverIdle, .. }) if saved.is_none() => {
                return Ok(Err(Judgement::Unjudged));
            }
            Some(Run { end: End::OverTime | End::OverIdle, .. }) | None => None,
            Some(run) => return Err(self.blame(Party::Reference, &run, input)),
        };
        let check = match (&self.checker, &answer, &saved) {
            (Some(_), ..) => Check::Checker,
            (None, Some(_), _) => Check::Reference,
            (None, None, Some(_)) => Check::SavedAnswer,
            (None, None, None) => Check::Limits,
        };
        let mut question = Question::new(input.into(), saved, check);
        if let Some(answer) = answer {
            if question.expected.is_some()
                && self.grade(&question, &answer, Rigor::Strict)?.is_some()
            {
                let name = self.custom.reference.as_ref().map_or("", |program| &program.name);
                let cure = "remove that .out or .ans file if it is a leftover, or if both are right, give --tolerance, --compare or --checker";
                let what =
                    format!("{name} does not give the answer that came with the case; {cure}");
                return Err(Error::blame(Party::Reference, what, Some(input)));
            }
            question.expected = Some(answer);
        }
        Ok(Ok(question))
    }
}

impl Examiner for CustomExaminer {
    fn pose(&mut self, source: &Source, indices: Range<u64>, posed: &mut Vec<Posed>) -> Result<()> {
        let custom = Arc::clone(&self.custom);
        let mut cases = self.generators.make(&custom, source, indices)?;
        fn inputs(cases: &[Result<Option<Made>>]) -> Vec<&[u8]> {
            cases
                .iter()
                .map_while(|case| case.as_ref().ok())
                .flatten()
                .map(|made| &made.input[..])
                .collect()
        }
        if let Some(validator) = &mut self.validator {
            let mut runs = run_all(validator, &inputs(&cases))?.into_iter();
            for case in &mut cases {
                let Ok(Some(made)) = case else { continue };
                let name = custom.validator.as_ref().map_or("", |program| &program.name);
                let run = runs.next();
                let verb =
                    if run.as_ref().is_some_and(has_traceback) { "crashes on" } else { "rejects" };
                let blame = |words| {
                    custom.blame_generator(
                        made,
                        &format!("made a case that the validator {verb}: {name} {words}"),
                    )
                };
                match self.objection(run.as_ref(), &made.input).transpose() {
                    None => {}
                    Some(_) if self.disowns(&made.input)? => *case = Ok(None),
                    Some(objection) => *case = objection.and_then(blame).map(|()| None),
                }
            }
        }
        let mut answers = match &mut self.reference {
            Some(reference) => run_all(reference, &inputs(&cases))?.into_iter(),
            None => Vec::new().into_iter(),
        };
        for case in cases {
            let Some(made) = case? else {
                posed.push(Err(Judgement::Invalid));
                continue;
            };
            let answer = answers.next().inspect(|answer| custom.watch_for_silence(answer));
            if answer.as_ref().is_some_and(|it| it.end != End::Exited(0))
                && self.disowns(&made.input)?
            {
                posed.push(Err(Judgement::Invalid));
                continue;
            }
            let question = self.question(
                &made.input,
                answer,
                custom.generator(made.generator).answer.as_deref(),
            )?;
            let digest =
                blake3::hash(&made.input).as_bytes().first_chunk().copied().map(u64::from_le_bytes);
            posed.push(question.map(|question| Question { digest, ..question }));
        }
        Ok(())
    }

    fn prepare(&mut self, input: &[u8], saved: Option<&[u8]>, rigor: Rigor) -> Result<Posed> {
        let job = Job { input, ..Job::default() };
        let run = |runner: &mut Runner| {
            if rigor == Rigor::Strict { runner.run_cold(&job) } else { runner.run_unchecked(&job) }
        };
        let verdict = self.validator.as_mut().map(run).transpose()?;
        if self.objection(verdict.as_ref(), input)?.is_some() {
            return Ok(Err(Judgement::Invalid));
        }
        if let Some(reference) = &mut self.reference {
            // A smaller case that takes far longer is most likely not valid.
            let hurried = self
                .slowest
                .filter(|_| rigor != Rigor::Strict)
                .map(|it| 4 * it + Duration::from_millis(200));
            let Limits { time, memory, .. } = self.custom.limits;
            reference.limits = Limits::new(time.min(hurried.unwrap_or(time)), memory);
        }
        let answer = self.reference.as_mut().map(run).transpose()?;
        if let Some(reference) = &mut self.reference {
            reference.limits = self.custom.limits;
        }
        if rigor == Rigor::Strict {
            self.slowest = self.slowest.max(answer.as_ref().map(|answer| answer.cpu));
        }
        let has_answer = answer.is_some();
        let posed = self.question(input, answer, saved)?;
        // A checker that turns down the right answer would turn down anyone's.
        if let (Ok(question), Some(checker)) = (&posed, self.custom.checker.clone())
            && let Some(expected) =
                question.expected.as_ref().filter(|_| has_answer && rigor == Rigor::Strict)
            && let Some(remarks) = self.grade(question, expected, rigor)?
        {
            let what = format!(
                "{} rejects the reference's own answer. {}",
                checker.name,
                remarks.concat()
            );
            return Err(Error::blame(Party::Checker, what.trim_end(), Some(input)));
        }
        Ok(posed)
    }

    fn disowns(&mut self, input: &[u8]) -> Result<bool> {
        self.generators.disown(&self.custom, input)
    }

    fn grade(
        &mut self,
        question: &Question,
        output: &[u8],
        rigor: Rigor,
    ) -> Result<Option<Vec<String>>> {
        let judges = &self.custom.setup.judges;
        let Some((checker, files)) = &mut self.checker else {
            let is_wrong =
                |expected: &&Vec<u8>| !judges.compare.accepts(judges.tolerance, expected, output);
            return Ok(question.expected.as_ref().filter(is_wrong).map(|_| Vec::new()));
        };
        // testcase.ac's checkers are written for outputs with no space at the end of a line.
        let tidy = |text: &[u8]| match judges.compare {
            Comparison::Joined => joined(text, b'\n'),
            _ => text.into(),
        };
        let answer = tidy(question.expected.as_deref().unwrap_or_default());
        let contents = [("input", &question.input), ("output", &tidy(output)), ("answer", &answer)];
        let mut job = Job::default();
        for (name, content) in contents {
            job.arguments.push(files.write(name, content)?.into());
        }
        let run = match rigor {
            Rigor::Strict => checker.run_cold(&job)?,
            Rigor::Trusting => checker.run_unchecked(&job)?,
            _ => checker.run(&job)?,
        };
        match run.end {
            End::Exited(0) => Ok(None),
            // testlib: wrong answer, presentation error, extra output, and an early end of output.
            // Python and Java also end with 1, when the checker itself crashes.
            End::Exited(1 | 2 | 4 | 8) if !has_traceback(&run) => {
                let words =
                    String::from_utf8_lossy(&[run.stderr, run.stdout].concat()).trim().to_string();
                Ok(Some(
                    (!words.is_empty())
                        .then(|| format!("The checker says: {words:.500}"))
                        .into_iter()
                        .collect(),
                ))
            }
            _ if question.expected.is_none() => Err(Error::usage(format!(
                "{} lacks a reference (brute*, correct* or --reference): without an answer, its checker {}",
                self.custom.name(),
                complaint(&run)
            ))),
            _ => Err(self.blame(Party::Checker, &run, &question.input)),
        }
    }
}

/// A failed `assert` is how such a checker says "wrong".
fn has_traceback(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let has_crashed = stderr.contains("Traceback (most recent call last)")
        || stderr.contains("Exception in thread");
    has_crashed && !stderr.contains("AssertionError")
}
