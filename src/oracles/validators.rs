//! The programs that say whether an input is valid.

use super::checker::{blame, spoken_refusal};
use itertools::Itertools;
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::error::{Party, Result};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{short_hash, words};
use twinfall_exec::{End, Job, Limits, MAX_BATCH_TIME, Program, Run, Runner, hints};

/// Exceptions that show a mistake in a validator, rather than an invalid input.
const OWN_MISTAKES: [&str; 8] = [
    "ReferenceError",
    "NameError",
    "SyntaxError",
    "ImportError",
    "ModuleNotFoundError",
    "AttributeError",
    "TypeError",
    "ZeroDivisionError",
];

/// A longer file that a validator includes is a library, such as testlib, and holds none of the problem's limits.
const MAX_LIMITS_BYTES: u64 = 4000;

/// A user's one validator, or a package's.
#[derive(Clone, Default)]
pub struct Validators {
    programs: Vec<Arc<Program>>,
    /// `groups[g][p]` holds the arguments of program `p` for the group of tests `g`. An input is
    /// valid if there is a group for which all programs accept it.
    groups: Vec<Vec<Vec<String>>>,
    /// By Kattis's convention, any end but success only means that the input is not valid.
    is_never_blamed: bool,
    /// One of the problem's validators could not be built, so an input that the others accept may still be invalid.
    pub is_incomplete: bool,
}

impl Validators {
    pub fn one(program: Arc<Program>) -> Self {
        Self { programs: vec![program], groups: vec![vec![Vec::new()]], ..Self::default() }
    }

    pub fn of_kattis(programs: Vec<Arc<Program>>, groups: Vec<Vec<Vec<String>>>) -> Self {
        // The last group mostly allows the most, so it is asked first.
        let groups = groups.into_iter().rev().unique().collect();
        Self { programs, groups, is_never_blamed: true, is_incomplete: false }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    /// Whether an input that the validators accept is certainly valid: there is at least one, and
    /// none failed to build.
    pub fn are_sure(&self) -> bool {
        !self.is_empty() && !self.is_incomplete
    }

    pub fn name(&self) -> String {
        self.programs.iter().map(|it| it.name.as_str()).join(" with ")
    }

    /// A hash of their sources and arguments. For one program without arguments it is that program's own
    /// digest, because saved cases record that.
    pub fn digest(&self) -> Option<String> {
        let digests = Vec::from_iter(self.programs.iter().map(|it| &it.digest));
        match &digests[..] {
            [] => None,
            [only] if self.groups.concat().concat().is_empty() => Some(only.to_string()),
            _ => Some(short_hash(format!("{digests:?}{:?}", self.groups).as_bytes())),
        }
    }

    pub fn programs(&self) -> &[Arc<Program>] {
        &self.programs
    }

    /// Their sources, the short files that those include, and their arguments. The numbers in these
    /// are likely to be the problem's limits.
    pub fn source(&self) -> String {
        let included = self.programs.iter().flat_map(|it| &it.included);
        let short =
            included.filter(|it| it.metadata().is_ok_and(|it| it.len() <= MAX_LIMITS_BYTES));
        let sources = self.programs.iter().map(|it| it.source().to_string());
        let sources = sources.chain(short.flat_map(std::fs::read_to_string)).unique();
        sources.chain(self.groups.concat().concat()).join("\n")
    }

    pub fn apart(&self) -> Self {
        let programs = self.programs.iter().map(|it| Arc::new(it.independent_copy())).collect();
        Self { programs, ..self.clone() }
    }

    fn objection(&self, name: &str, run: &Run, input: &[u8]) -> Result<Option<String>> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let names_mistake = |line: &str| OWN_MISTAKES.iter().any(|name| line.starts_with(name));
        // Python names its exception on the last line, and Node before the stack.
        let mut last_words = stderr.lines().rev().filter(|line| !line.starts_with("    at "));
        let is_broken = last_words.find(|it| it.contains(": ")).is_some_and(names_mistake);
        // A validator that is written with `assert` aborts.
        let has_rejected =
            matches!(run.end, End::Exited(_) | End::Signalled(libc::SIGABRT) | End::ThreadCrashed);
        if run.end == End::Exited(0) {
            // Some validators print the input again, and its last line is then no refusal.
            let is_judges_or_echo = self.is_never_blamed || words(&run.stdout).eq(words(input));
            let refusal = spoken_refusal(&run.stdout).filter(|_| !is_judges_or_echo);
            Ok(refusal.map(|it| format!("the validator rejects: {name} prints `{it}`")))
        } else if self.is_never_blamed || (has_rejected && !is_broken) {
            let verb = if hints::has_traceback(&run.stderr) { "crashes on" } else { "rejects" };
            Ok(Some(format!("the validator {verb}: {name} {}", run.complaint())))
        } else {
            Err(blame(Party::Validator, name, run, input))
        }
    }
}

/// Runs the jobs in as few batches as the runner can. If they are slow, the later ones are left out.
pub fn run_all(runner: &mut Runner, jobs: &[Job<'_>], policy: Policy<Limits>) -> Result<Vec<Run>> {
    let (mut runs, started) = (Vec::new(), Instant::now());
    while let rest @ [job, ..] = &jobs[runs.len()..]
        && (runs.is_empty() || started.elapsed() < MAX_BATCH_TIME)
    {
        let new = runner.run(rest, policy)?;
        if policy.start == Start::Cold {
            runner.compare_with_recent_warm_run(job, &new[0])?;
        }
        runs.extend(new);
    }
    Ok(runs)
}

/// One thread's runs of the [`Validators`].
pub struct Validating {
    validators: Validators,
    runners: Vec<Runner>,
}

impl Validating {
    pub fn new(validators: &Validators, notices: &Arc<Notices>) -> Result<Self> {
        let runners =
            validators.programs.iter().map(|it| Runner::new(it, notices)).try_collect()?;
        Ok(Self { validators: validators.clone(), runners })
    }

    /// Validates a prefix of `jobs`, and at least the first. An input that no group accepts gets the first group's objection.
    pub fn objections(
        &mut self,
        jobs: &[Job<'_>],
        policy: Policy<Limits>,
    ) -> Result<Vec<Result<Option<String>>>> {
        let Self { validators, runners } = self;
        let mut objections = vec![Ok(None); jobs.len()];
        for (number, group) in validators.groups.iter().enumerate() {
            // Most groups reject what the first has rejected, and a cold process need not confirm each of them.
            let may_be_warm = number > 0 && policy.start == Start::Checked;
            let policy = if may_be_warm { policy.with_start(Start::Warm) } else { policy };
            let is_open = |it: &Result<_>| number == 0 || matches!(it, Ok(Some(_)));
            let mut open =
                Vec::from_iter((0..objections.len()).filter(|&at| is_open(&objections[at])));
            for (runner, arguments) in runners.iter_mut().zip(group) {
                let job = |&at: &usize| Job {
                    arguments: arguments.iter().map(Into::into).collect(),
                    ..jobs[at].clone()
                };
                let runs = run_all(runner, &Vec::from_iter(open.iter().map(job)), policy)?;
                objections.truncate(open.get(runs.len()).copied().unwrap_or(usize::MAX));
                for (at, run) in std::mem::take(&mut open).into_iter().zip(&runs) {
                    match validators.objection(&runner.program.name, run, jobs[at].input) {
                        Ok(None) => open.push(at),
                        objection if number == 0 => objections[at] = objection,
                        _ => {}
                    }
                }
            }
            open.into_iter().for_each(|at| objections[at] = Ok(None));
        }
        Ok(objections)
    }
}
