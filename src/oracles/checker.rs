//! Programs that judge an output, by testlib's convention, by Kattis's, or as one Python function.

use super::Grade;
use super::function::{self, Function};
use super::kattis::Call;
use itertools::Itertools;
use std::ffi::OsString;
use std::fs;
use std::sync::Arc;
use twinfall_core::error::{Error, Party, Result, usage};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{number, words};
use twinfall_exec::{End, Job, Limits, Program, Run, Runner, Workspace, hints};

const FEEDBACK: &str = "feedback/";
const KATTIS_REJECTS: i32 = 43;
/// The status with which a testlib checker says that the answer it was given cannot be right.
const TESTLIB_BAD_ANSWER: i32 = 3;

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Debug, Default)]
pub enum Convention {
    #[default]
    Testlib,
    Kattis(Call),
    Function(Function),
}

/// The files that a checker or an interactor is given.
pub struct Files {
    convention: Convention,
    folder: Workspace,
}

/// A problem's checkers. Only a package may have several, and all of them must accept.
#[derive(Clone, Default)]
pub struct Checkers {
    pub programs: Vec<Arc<Program>>,
    pub convention: Convention,
}

pub struct Checker {
    runners: Vec<Runner>,
    files: Files,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Accepted,
    Rejected,
    /// From testlib's `quitf(_pc(n))` or `quitp`. The checker does not say what a full score is.
    Points(f64),
    /// The checker itself has failed.
    Broken,
}

/// Why a checker has given no grade.
pub enum Fault {
    /// This run of the checker has failed.
    Broken(Box<Run>),
    /// This run of a function has failed.
    BrokenFunction(Box<Run>),
    /// It cannot judge without the right answer, and nothing knows that.
    NeedsAnswer,
    /// Nothing knows the right answer, and the checker says by its exit status that the answer is bad.
    GivesUpWithoutAnswer,
}

impl Fault {
    pub fn to_error(&self, problem: &str, checkers: &Checkers, input: &[u8]) -> Error {
        match self {
            Self::Broken(run) => blame(Party::Checker, &checkers.name(), run, input),
            Self::BrokenFunction(run) => function::blame_checker(&checkers.name(), run, input),
            Self::NeedsAnswer => lacks_reference(problem, &checkers.name()),
            Self::GivesUpWithoutAnswer => usage!(
                "{problem} lacks a reference (brute*, correct* or --reference): without an answer, its checker ended with exit status {TESTLIB_BAD_ANSWER}"
            ),
        }
    }
}

pub fn lacks_reference(problem: &str, helper: &str) -> Error {
    usage!(
        "{problem} lacks a reference (brute*, correct* or --reference): {helper} needs the right answer to compare with"
    )
}

/// What a checker does with outputs that are nonsense.
pub enum Trial {
    /// It does not accept them all.
    Rejects,
    /// It accepts them, and prints what it prints for the right answer.
    Ignores,
    /// It exits as if it accepted them, but prints these words, which it does not for the right answer.
    OnlySays(Vec<u8>),
}

/// An output with the lines and words of the answer, so that a checker can read it, but with this
/// number for each number and other letters in each word.
fn nonsense(answer: &[u8], wild_number: &str) -> Vec<u8> {
    let word = |word: &[u8]| {
        if number(word).is_some() { wild_number.into() } else { "q".repeat(word.len() + 1) }
    };
    let line = |line| words(line).map(word).join(" ") + "\n";
    answer.trim_ascii_end().split(|&it| it == b'\n').map(line).collect::<String>().into()
}

fn testlib_score(run: &Run) -> Score {
    let after = |start: &str| {
        let mut lines = run.stderr.split(|&byte| byte == b'\n');
        let line = lines.find_map(|it| it.strip_prefix(start.as_bytes()))?;
        number(words(line.split(|&byte| byte == b')').next()?).next()?)
    };
    // The exit status of a partial score is that score, so only the message tells.
    match (run.end, after("partially correct ("), after("points ")) {
        (End::Exited(_), Some(points), _) | (End::Exited(7), _, Some(points)) => {
            Score::Points(points)
        }
        (End::Exited(0), ..) => Score::Accepted,
        // These are testlib's statuses for a wrong answer, a presentation error, extra output and an
        // early end of output. Some runtimes also end with 1 when the checker itself crashes.
        (End::Exited(1 | 2 | 4 | 8) | End::ThreadCrashed, ..)
            if !hints::has_traceback(&run.stderr) =>
        {
            Score::Rejected
        }
        _ => Score::Broken,
    }
}

fn function_score(run: &Run) -> Score {
    match run.end {
        End::Exited(0) => Score::Accepted,
        End::Exited(function::STATUS_WRONG) => Score::Rejected,
        _ => Score::Broken,
    }
}

impl Files {
    pub fn new(convention: &Convention) -> Result<Self> {
        Ok(Self { convention: convention.clone(), folder: Workspace::new()? })
    }

    /// Writes the files. An interactor has no `output` yet, and by testlib's convention it writes that file itself.
    pub fn job<'a>(
        &self,
        input: &[u8],
        output: &'a [u8],
        answer: Option<&[u8]>,
    ) -> Result<Job<'a>> {
        let write = |name, content: &[u8]| self.folder.write(name, content).map(OsString::from);
        if let Convention::Function(function) = &self.convention {
            let request = write("request", &function.request(input, output, answer))?;
            return Ok(Job { arguments: vec![request], ..Job::default() });
        }
        let (input, answer) =
            (write("input", input)?, write("answer", answer.unwrap_or_default())?);
        let Convention::Kattis(Call { arguments: flags, .. }) = &self.convention else {
            let arguments = vec![input, write("output", output)?, answer];
            return Ok(Job { arguments, ..Job::default() });
        };
        let feedback = self.folder.path().join(FEEDBACK);
        // If the old folder cannot be removed, `create_dir` below reports that.
        let _ = fs::remove_dir_all(&feedback);
        fs::create_dir(&feedback)
            .map_err(|cause| Error::machine(format!("create {}", feedback.display()), cause))?;
        let arguments =
            [input, answer, feedback.into()].into_iter().chain(flags.iter().map(Into::into));
        Ok(Job { arguments: arguments.collect(), input: output, ..Job::default() })
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap_or_default()
    }

    /// What an interactor has written for the checker.
    pub fn output(&self) -> Vec<u8> {
        self.read("output")
    }

    /// Reads the score from a run. A Kattis validator's message is in the feedback folder, and is moved to `run.stderr`.
    pub fn score(&self, run: &mut Run) -> Score {
        let call = match &self.convention {
            Convention::Testlib => return testlib_score(run),
            Convention::Function(_) => return function_score(run),
            Convention::Kattis(call) => call,
        };
        call.keep_feedback(|name| self.read(&format!("{FEEDBACK}{name}")));
        let names = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"];
        let mut messages = names.iter().map(|name| self.read(&format!("{FEEDBACK}{name}")));
        if run.end != End::Exited(0)
            && let Some(message) = messages.find(|it| !it.is_empty())
        {
            let is_broken = run.end != End::Exited(KATTIS_REJECTS);
            run.stderr = if is_broken { [&message[..], &run.stderr].concat() } else { message };
            run.stdout.clear();
        }
        match run.end {
            End::Exited(0) => Score::Accepted,
            End::Exited(KATTIS_REJECTS) => Score::Rejected,
            _ => Score::Broken,
        }
    }
}

/// The error for a helper whose run on an input has failed.
pub fn blame(party: Party, name: &str, run: &Run, input: &[u8]) -> Error {
    Error::blame(party, format!("{name} {}", run.complaint()), Some(input))
}

/// The last line of a helper's message, if it starts with a word of refusal. A helper that prints
/// such a line and then exits with 0 has forgotten to set its exit status.
pub fn spoken_refusal(message: &[u8]) -> Option<String> {
    const REFUSALS: [&str; 7] = ["wa", "wrong", "incorrect", "invalid", "fail", "failed", "error"];
    let text = String::from_utf8_lossy(message.trim_ascii());
    let line = text.lines().next_back()?;
    let word = line.split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty())?;
    REFUSALS.iter().any(|it| word.eq_ignore_ascii_case(it)).then(|| format!("{line:.60}"))
}

/// What a checker or an interactor has said, as a sentence for the report.
pub fn remark(role: &str, run: &Run) -> Option<String> {
    let message =
        String::from_utf8_lossy(&[&run.stderr[..], &run.stdout].concat()).trim().to_string();
    (!message.is_empty()).then(|| format!("The {role} says: {message:.500}"))
}

impl Checkers {
    pub fn name(&self) -> String {
        self.programs.iter().map(|it| it.name.as_str()).join(" or ")
    }

    pub fn apart(&self) -> Self {
        let programs = self.programs.iter().map(|it| Arc::new(it.independent_copy())).collect();
        Self { programs, ..self.clone() }
    }
}

impl Checker {
    /// `None` if there is no checker.
    pub fn new(checkers: &Checkers, notices: &Arc<Notices>) -> Result<Option<Self>> {
        if checkers.programs.is_empty() {
            return Ok(None);
        }
        let runners = checkers.programs.iter().map(|it| Runner::new(it, notices)).try_collect()?;
        Ok(Some(Self { runners, files: Files::new(&checkers.convention)? }))
    }

    /// Runs the checkers in order. Returns the run of the first that does not accept, or else of the last.
    fn run(
        &mut self,
        [input, output, answer]: [&[u8]; 3],
        policy: Policy<Limits>,
    ) -> Result<(Score, Run)> {
        let mut result = (Score::Accepted, Run::warm(0, Vec::new()));
        for runner in &mut self.runners {
            let job = self.files.job(input, output, Some(answer))?;
            let mut run = runner.run_one(&job, policy)?;
            if policy.start == Start::Cold {
                runner.compare_with_recent_warm_run(&job, &run)?;
            }
            result = (self.files.score(&mut run), run);
            if result.0 != Score::Accepted {
                break;
            }
        }
        Ok(result)
    }

    pub fn grade(
        &mut self,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
        policy: Policy<Limits>,
    ) -> Result<Result<Grade, Fault>> {
        if let Convention::Function(_) = self.files.convention {
            let run = self.runners[0].run_one(&self.files.job(input, output, answer)?, policy)?;
            return Ok(match function_score(&run) {
                Score::Accepted => Ok(Grade::Right),
                Score::Rejected => Ok(Grade::Wrong(function::remarks(&run))),
                _ => Err(Fault::BrokenFunction(run.into())),
            });
        }
        // A warm run has no standard error, and a partial score shows only there.
        let policy = policy.with_start(policy.start.max(Start::Checked));
        let (mut score, mut run) = self.run([input, output, answer.unwrap_or_default()], policy)?;
        if answer.is_none() && score != Score::Accepted {
            let gives_up = |score, run: &Run| {
                score == Score::Broken && run.end == End::Exited(TESTLIB_BAD_ANSWER)
            };
            let has_given_up = gives_up(score, &run);
            // If the checker is content once the output is also its answer, it only lacked an answer.
            (score, run) = self.run([input, output, output], policy)?;
            let is_content =
                score == Score::Accepted || matches!(score, Score::Points(it) if it > 0.0);
            if gives_up(score, &run) || (has_given_up && is_content) {
                return Ok(Err(Fault::GivesUpWithoutAnswer));
            } else if is_content {
                return Ok(Err(Fault::NeedsAnswer));
            }
        }
        let is_right = match (score, answer) {
            (Score::Accepted, _) => true,
            (Score::Broken, _) => return Ok(Err(Fault::Broken(run.into()))),
            // Full marks are what the right answer gets.
            (Score::Points(points), Some(answer)) if points > 0.0 => {
                let (full, _) = self.run([input, answer, answer], policy)?;
                matches!(full, Score::Points(full) if points >= full)
            }
            (Score::Rejected | Score::Points(_), _) => false,
        };
        let remarks = || Vec::from_iter(remark("checker", &run));
        Ok(Ok(if is_right { Grade::Right } else { Grade::Wrong(remarks()) }))
    }

    /// Gives the checker outputs that cannot be right. A judge's checker has been through a contest,
    /// so for it, rejecting an empty output is enough.
    pub fn try_nonsense(
        &mut self,
        input: &[u8],
        answer: &[u8],
        is_judges: bool,
        policy: Policy<Limits>,
    ) -> Result<Trial> {
        let said = |run: Run| [run.stdout, run.stderr].concat();
        let mut last = Vec::new();
        // They are well formed, so that a checker which looks only at the form does not pass.
        let outputs = ["987654321", "0", "2"].map(|it| nonsense(answer, it));
        let empty = is_judges.then(Vec::new);
        for output in empty.iter().chain(outputs.iter().filter(|it| !words(it).eq(words(answer)))) {
            let (score, run) = self.run([input, output, answer], policy)?;
            if score != Score::Accepted {
                return Ok(Trial::Rejects);
            }
            last = said(run);
        }
        let (_, run) = self.run([input, answer, answer], policy)?;
        Ok(if said(run) == last { Trial::Ignores } else { Trial::OnlySays(last) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_line_that_starts_with_a_refusal_is_one() {
        let is_refusal = |text: &str| spoken_refusal(text.as_bytes()).is_some();
        assert!(["guess 3\nWA too many\n", "[INVALID]", "Error: n"].map(is_refusal) == [true; 3]);
        assert!(["", "wrong guess\nok", "wait", "no error"].map(is_refusal) == [false; 4]);
    }

    #[test]
    fn the_message_tells_what_the_exit_status_cannot() {
        for (status, message, expected) in [
            (0, "ok 3 numbers", Score::Accepted),
            (0, "partially correct (0) no", Score::Points(0.0)),
            (1, "partially correct (1) ", Score::Points(1.0)),
            (3, "debug\npartially correct (3) ", Score::Points(3.0)),
            (7, "points 12.5 scored", Score::Points(12.5)),
            (7, "points points_info=x", Score::Broken),
            (1, "wrong answer points 3", Score::Rejected),
            (3, "FAIL no answer", Score::Broken),
            (1, "TypeError: x\n    at f (c.js:1:1)\n\nNode.js v20.1.0", Score::Broken),
        ] {
            let run = Run { stderr: message.into(), ..Run::warm(status, Vec::new()) };
            assert_eq!(testlib_score(&run), expected, "{message}");
        }
    }
}
