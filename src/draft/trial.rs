//! Checks drafts on the samples. They run from a temporary folder, where no later search finds them.

use super::request::excerpt;
use super::{Draft, Part};
use crate::corpus::CaseFile;
use crate::evidence::Cause;
use crate::formatted::Formatted;
use crate::lazy_build::run_once;
use crate::oracles::Grade;
use crate::oracles::judges::Sample;
use crate::oracles::notation::about_notation;
use crate::oracles::programs::ProgramOracle;
use crate::own::{BuildSettings, OwnProblem};
use crate::spec::{Helper, ProblemSpec, file_name};
use crate::statement::case_name;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail};
use twinfall_core::policy::Start;
use twinfall_core::text::{clean_plain, read_file};
use twinfall_exec::{End, Workspace};
use twinfall_format::Format;

/// A brute force is given no more samples after it has been too slow for this many.
const MAX_TIME_OUTS: usize = 2;
/// A compiler's complaints are cut to this many characters.
const MAX_FAULT_CHARACTERS: usize = 8000;

#[derive(Default)]
pub struct Findings {
    /// What is wrong with each draft that has failed.
    pub faults: BTreeMap<Part, String>,
    pub warnings: Vec<String>,
}

struct Trial<'a> {
    /// The problem with the drafts that have passed so far.
    spec: ProblemSpec,
    files: &'a [CaseFile],
    warnings: Vec<String>,
}

/// `drafts` come in the order of their parts.
pub fn run<'a>(
    spec: &ProblemSpec,
    solution: &Path,
    drafts: impl Iterator<Item = &'a Draft>,
) -> Result<Findings> {
    let files = &spec.samples;
    let spec = ProblemSpec { reference: None, validator: None, explores: false, ..spec.clone() };
    let mut trial = Trial { spec: spec.without_generators(), files, warnings: Vec::new() };
    // A fault of the user's own checker or samples must not be taken for a draft's.
    OwnProblem::build(&trial.spec, &BuildSettings::cold())?;
    let (samples, folder, mut faults) = (trial.answered()?, Workspace::new()?, BTreeMap::new());
    for draft in drafts {
        let path = folder.write(&file_name(&draft.path_beside(solution)), draft.text.as_bytes())?;
        let passed = match draft.part {
            Part::Format => trial.try_format(&path, &draft.text),
            Part::Checker => trial.try_checker(&path, &samples),
            Part::Brute => trial.try_brute(&path, &samples),
        };
        match passed {
            Ok(spec) => trial.spec = spec,
            Err(error @ (Error::Machine(_) | Error::Interrupted)) => return Err(error),
            Err(error) => {
                let input = match &error {
                    Error::Blame(blame) => blame.input.as_ref().map(|it| quote("Input", it)),
                    _ => None,
                };
                let fault = error.to_string() + &input.unwrap_or_default();
                let fault = fault.replace(&format!("{}/", folder.path().display()), "");
                faults.insert(draft.part, format!("{:.MAX_FAULT_CHARACTERS$}", fault.trim_end()));
            }
        }
    }
    Ok(Findings { faults, warnings: trial.warnings })
}

fn read_clean(path: &Path) -> Result<Vec<u8>> {
    clean_plain(&read_file(path)?).map_err(|error| Error::in_file(case_name(path), error))
}

/// Further lines of a message: a heading, with an input or an output indented below it.
fn quote(heading: &str, text: &[u8]) -> String {
    let text = if text.trim_ascii().is_empty() { "(nothing)".into() } else { excerpt(text) };
    text.lines().fold(format!("\n{heading}:"), |all, line| all + "\n    " + line)
}

impl Trial<'_> {
    fn answered(&self) -> Result<Vec<Sample>> {
        let certain = self.files.iter().filter(|it| it.has_certain_answer());
        let read = |(input, answer): (&Path, &Path)| {
            let name = case_name(input);
            Ok(Sample { name, input: read_clean(input)?, answer: read_clean(answer)? })
        };
        certain.filter_map(|it| Some((&*it.input, it.answer.as_deref()?))).map(read).collect()
    }

    /// A format must accept every sample, and be able to make cases.
    fn try_format(&self, path: &Path, text: &str) -> Result<ProblemSpec> {
        let format = match Format::parse(text) {
            Ok(format) => format,
            Err(error) => bail!("the format cannot be read: {error}"),
        };
        for file in self.files {
            let input = read_clean(&file.input)?;
            // An editor leaves an empty file, which says nothing about the layout.
            if let (Err(error), false) = (format.clean(&input), input.trim_ascii().is_empty()) {
                let (name, input) = (case_name(&file.input), quote("Input", &input));
                bail!("the format rejects {name}: {error}{input}");
            }
        }
        if let Err(error) = format.probe() {
            bail!("no input can be made from the format: {error}");
        }
        let (format_path, format) = (Some(path.into()), Formatted::read(path, &[])?);
        Ok(ProblemSpec { format_path, format: Some(Arc::new(format)), ..self.spec.clone() })
    }

    /// A checker must accept the samples' answers. Building it shows that it rejects nonsense.
    fn try_checker(&self, path: &Path, samples: &[Sample]) -> Result<ProblemSpec> {
        let checker = Some(Helper::of_user(path));
        let spec = ProblemSpec { checker, is_checker_given: true, ..self.spec.clone() };
        let problem = OwnProblem::build(&spec, &BuildSettings::cold())?;
        let mut oracle = ProgramOracle::new(&problem.judges)?;
        for Sample { name, input, answer } in samples {
            if let Grade::Wrong(remarks) =
                oracle.compare(input, Some(answer), answer, Start::Cold)?
            {
                let (remarks, case) =
                    (remarks.join(" "), quote("Input", input) + &quote("Answer", answer));
                bail!("the checker rejects the answer of {name}. {remarks}{case}");
            }
        }
        Ok(spec)
    }

    /// A brute force must be right on every sample that it answers in time, and answer at least one.
    fn try_brute(&mut self, path: &Path, samples: &[Sample]) -> Result<ProblemSpec> {
        let spec = ProblemSpec { reference: Some(Helper::of_user(path)), ..self.spec.clone() };
        let judges = OwnProblem::build(&spec, &BuildSettings::cold())?.judges;
        let Some(brute) = &judges.reference else { return Ok(spec) };
        let (mut oracle, mut too_large, mut answered) =
            (ProgramOracle::new(&judges)?, Vec::new(), 0);
        for Sample { name, input, answer } in samples {
            let run = run_once(brute, input, judges.limits)?;
            if run.end.is_time_out() {
                too_large.push(name.clone());
                match too_large.len() {
                    MAX_TIME_OUTS => break,
                    _ => continue,
                }
            } else if run.end != End::Exited(0) {
                bail!("on {name}, the brute force {}{}", run.complaint(), quote("Input", input));
            }
            // With no stated tolerance, a sample's rounding cannot be matched on purpose.
            let is_rounded = about_notation(&judges, answer, &run.stdout)
                .is_some_and(|it| it.cause() == Some(Cause::Rounding));
            let grade = oracle.compare(input, Some(answer), &run.stdout, Start::Cold)?;
            if let (Grade::Wrong(mut remarks), false) = (grade, is_rounded) {
                if judges.allows_any_answer() {
                    remarks
                        .push("Another answer can only be accepted by a working checker.".into());
                }
                let heading = format!("the brute force is wrong on {name}. {}", remarks.join(" "));
                let case = quote("Input", input) + &quote("Answer", answer);
                bail!("{}{case}{}", heading.trim_end(), quote("It prints", &run.stdout));
            }
            answered += 1;
        }
        let (names, time) =
            (too_large.join(" or "), humantime::format_duration(judges.limits.time));
        let slowness = format!("the brute force does not answer {names} within {time}");
        if answered == 0 {
            bail!("{slowness}, so nothing shows that it is right");
        } else if !too_large.is_empty() {
            let all = samples.len();
            self.warnings
                .push(format!("{slowness}, so it has passed only {answered} of {all} samples"));
        }
        Ok(spec)
    }
}
