//! Runs solutions on a problem's own tests before any search. For a judge's problem, that also
//! decides the time limit and the reference.

use super::standing::{Extent, MAX_TIMED_RUN, Standing};
use super::test_set::TestSet;
use super::validation::validators_of;
use crate::cache;
use crate::engine::{Event, Reporter};
use crate::evaluator::Candidate;
use crate::own::{BuildSettings, OwnProblem};
use crate::pairing::CandidateArgs;
use crate::paths::real;
use crate::spec::claim::Claim;
use crate::spec::{Helper, ProblemSpec, Provenance, SolutionSpec, Test, file_name, path_of};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Party, Result, usage};

/// Several solutions are tested at once, and all report their progress.
type SharedReporter<'a> = Mutex<&'a mut (dyn Reporter + Send)>;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Verdict,
    /// To derive the time limit.
    Timing,
    /// To derive the time limit, where a cached time from an earlier run will do.
    CachedTiming,
}

/// A solution that has been through the tests.
pub struct Entry {
    pub name: String,
    pub claim: Claim,
    pub standing: Standing,
    pub(super) args: CandidateArgs,
}

pub struct Contest {
    /// The problem, with the time limit and the reference that these runs have decided.
    pub spec: ProblemSpec,
    pub tests: TestSet,
    pub entries: Vec<Entry>,
    /// The faults of helpers and of tests. Each has kept a solution from being tested in full.
    pub errors: Vec<Error>,
    pub(super) has_derived_limit: bool,
    /// The output validator needs more in an answer file than an output, so it cannot judge a new case.
    pub(super) needs_own_answers: bool,
    /// The invalid tests that a solution has failed outside an audit, each with the validator's objection.
    invalid_tests: Mutex<BTreeMap<String, String>>,
    /// How far a solution is tested for its verdict.
    extent: Extent,
}

/// Takes out a judge's input validators that do not build, so that each is compiled and reported only once.
fn without_broken_validators(
    spec: &ProblemSpec,
    reporter: &mut dyn Reporter,
) -> Result<ProblemSpec> {
    let mut kept = spec.clone();
    if let Some(helper) = kept.validator.as_mut().filter(|it| it.provenance == Provenance::Judge) {
        let judges = validators_of(spec)?.judges;
        let is_built = |path: &PathBuf| {
            judges.validators.programs().iter().any(|it| it.name == file_name(path))
        };
        for broken in helper.programs.extract_if(.., |it| !is_built(it)) {
            kept.left_out
                .push(format!("the input validator {}, which cannot be built", file_name(&broken)));
            kept.lacks_validator = true;
        }
        if kept.lacks_validator {
            judges.notices.take_warnings().iter().for_each(|it| reporter.warn(it));
        }
    }
    Ok(kept)
}

impl Contest {
    /// Tests the program that `args` names, or else all of the problem's solutions.
    pub fn run(
        spec: &ProblemSpec,
        args: &CandidateArgs,
        extent: Extent,
        jobs: usize,
        reporter: &mut (dyn Reporter + Send),
    ) -> Result<Self> {
        let spec = without_broken_validators(spec, reporter)?;
        let (tests, (entries, errors)) = (TestSet::new(&spec)?, Default::default());
        let has_derived_limit =
            spec.provenance == Provenance::Judge && spec.time_limit.or(args.time_limit).is_none();
        let mut contest = Self {
            spec,
            tests,
            entries,
            errors,
            has_derived_limit,
            needs_own_answers: false,
            invalid_tests: Mutex::default(),
            extent,
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| Error::machine("start a thread", cause))?;
        pool.install(|| contest.test_all(args, &Mutex::new(reporter)))?;
        for (test, objection) in contest.invalid_tests.get_mut() {
            contest
                .errors
                .push(usage!("the test {test} is left out, since {objection}\nMend or remove it."));
        }
        Ok(contest)
    }

    fn leave_out(&mut self, what: String, reporter: &SharedReporter<'_>) {
        reporter.lock().warn(&format!("left out: {}", what.trim_end()));
        // A compiler's message is too long for the report's list.
        self.spec.left_out.extend(what.lines().next().map(String::from));
    }

    fn test_all(&mut self, args: &CandidateArgs, reporter: &SharedReporter<'_>) -> Result<()> {
        let solutions = self.spec.solutions.clone();
        let own = if args.is_outside() { args.limits_only() } else { args.clone() };
        let mut entries = Vec::new();
        if self.has_derived_limit {
            let timed = Vec::from_iter(solutions.iter().filter(|it| it.claim.sets_time_limit()));
            let purpose = if args.is_outside() { Purpose::CachedTiming } else { Purpose::Timing };
            entries = self.test_each(&timed, &own, purpose, reporter)?;
            self.derive_limit(&entries, &mut **reporter.lock());
        }
        if !args.is_outside() {
            // A solution that was timed on every test need not run them again.
            entries.retain(|it| {
                self.tests.tests.iter().all(|test| it.claim.sets_time_limit_on(&test.name))
            });
            let is_new = |it: &&SolutionSpec| {
                entries.iter().all(|own| own.args.program.as_ref() != Some(&it.path))
            };
            let rest = Vec::from_iter(solutions.iter().filter(is_new));
            entries.extend(self.test_each(&rest, &own, Purpose::Verdict, reporter)?);
        }
        self.choose_reference(&entries, args, reporter)?;
        if args.is_outside() {
            let given = args.program.as_deref().and_then(|it| self.spec.solution_at(it));
            let claim = given.map_or_else(|| Claim::plain(false), |it| it.claim.clone());
            entries = vec![self.test(args.clone(), claim, Purpose::Verdict, reporter)?];
        }
        self.entries = entries;
        self.needs_own_answers = self.rejects_output_as_answer()?;
        if self.needs_own_answers {
            let what = "a check of the answers to new cases, since the output validator needs more in an .ans file than an accepted solution's output";
            self.leave_out(what.into(), reporter);
        }
        Ok(())
    }

    /// Whether a judge's checker fails on a test when the reference's output stands for the answer.
    /// The reference passes that test with the test's own answer.
    fn rejects_output_as_answer(&self) -> Result<bool> {
        let is_judges =
            |it: &Option<Helper>| it.as_ref().is_some_and(|it| it.provenance == Provenance::Judge);
        let tests = self.tests.tests.iter().filter(|it| self.spec.is_searched(it));
        let test = tests.filter(|it| it.answer.is_some()).min_by_key(|it| it.bytes());
        let Some(test) =
            test.filter(|_| is_judges(&self.spec.checker) && is_judges(&self.spec.reference))
        else {
            return Ok(false);
        };
        let spec = ProblemSpec { validator: None, ..self.spec.clone().without_generators() };
        let problem = OwnProblem::build(&spec, &BuildSettings::cold())?;
        match problem.assess(self.tests.read(&test.input)?) {
            Err(Error::Blame(blame)) => Ok(blame.party == Party::Checker),
            assessed => assessed.map(|_| false),
        }
    }

    fn derive_limit(&mut self, timed: &[Entry], reporter: &mut dyn Reporter) {
        let sound =
            timed.iter().filter(|it| !it.claim.is_accepted() || it.standing.failure.is_none());
        let Some(Entry { name, standing: Standing { timed_seconds: seconds, .. }, .. }) =
            sound.max_by(|a, b| a.standing.timed_seconds.total_cmp(&b.standing.timed_seconds))
        else {
            return reporter.warn(
                "no accepted solution passes, so no time limit can be derived: give --time-limit",
            );
        };
        self.spec.time_limit =
            self.spec.conventions.as_ref().and_then(|it| it.derived_time_limit(*seconds));
        if let Some(limit) = self.spec.time_limit.map(humantime::format_duration) {
            let note = format!("the time limit is {limit}, since {name} takes {seconds:.2} s");
            reporter.report(&Event::Note(&note));
        }
    }

    /// The quickest accepted solution becomes the reference. One that fails or does not build cannot.
    fn choose_reference(
        &mut self,
        entries: &[Entry],
        args: &CandidateArgs,
        reporter: &SharedReporter<'_>,
    ) -> Result<()> {
        if self.spec.reference.as_ref().is_none_or(|it| it.provenance == Provenance::User) {
            return Ok(());
        }
        let standing = |path: &Path| {
            let entry = entries.iter().find(|it| it.args.program.as_deref() == Some(path));
            entry.map(|it| &it.standing)
        };
        let mut accepted = self.accepted();
        // Without a named program all solutions were tested, so one that has no standing was left out.
        accepted.retain(|path| standing(path).map_or(args.is_outside(), |it| it.failure.is_none()));
        // Small differences are noise, and must not change the reference from run to run.
        accepted.sort_by_key(|path| {
            standing(path).map_or(u32::MAX, |it| ((20.0 * it.seconds) as u32).max(1).ilog2())
        });
        // The named program is not its own reference, so the first of the others must be sound.
        let is_other = |path: &PathBuf| args.program.as_deref().map(real) != Some(real(path));
        while let Some(at) =
            accepted.iter().position(is_other).filter(|&at| standing(&accepted[at]).is_none())
        {
            let own = args.limits_only().with_program(accepted[at].clone());
            let why = match self.test(own, Claim::plain(false), Purpose::CachedTiming, reporter) {
                Ok(Entry { standing: Standing { failure: Some((test, _)), .. }, .. }) => {
                    format!("it fails {}", test.name)
                }
                Ok(_) => break,
                Err(error @ (Error::Machine(_) | Error::Interrupted)) => return Err(error),
                Err(error) => error.to_string().lines().next().unwrap_or_default().into(),
            };
            let name = file_name(&accepted.remove(at));
            reporter.lock().warn(&format!("the accepted {name} cannot be the reference: {why}"));
        }
        self.spec = std::mem::take(&mut self.spec).with_accepted(&accepted);
        Ok(())
    }

    pub(super) fn accepted(&self) -> Vec<PathBuf> {
        let reference = path_of(&self.spec.reference).map(PathBuf::from);
        reference.into_iter().chain(self.spec.other_accepted.clone()).collect()
    }

    /// A solution that does not build is left out.
    fn test_each(
        &mut self,
        solutions: &[&SolutionSpec],
        args: &CandidateArgs,
        purpose: Purpose,
        reporter: &SharedReporter<'_>,
    ) -> Result<Vec<Entry>> {
        let test = |it: &&SolutionSpec| {
            let args = args.clone().with_program(it.path.clone());
            self.test(args, it.claim.clone(), purpose, reporter)
        };
        let (results, mut entries) =
            (solutions.par_iter().with_max_len(1).map(test).collect::<Vec<_>>(), Vec::new());
        for (result, SolutionSpec { name, .. }) in results.into_iter().zip(solutions) {
            match result {
                Ok(entry) => entries.push(entry),
                // The error is reported later, if the solution is tested for its verdict.
                Err(Error::Usage(_) | Error::NotInstalled(_) | Error::Blame(_))
                    if purpose != Purpose::Verdict => {}
                Err(Error::Usage(cause) | Error::NotInstalled(cause)) => {
                    self.leave_out(format!("{name}: {cause}"), reporter);
                }
                Err(Error::Blame(mut blame)) => {
                    blame.what += &format!("\nThat was while {name} was tested.");
                    self.errors.push(Error::Blame(blame));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(entries)
    }

    /// Whether a failed test is invalid, and so says nothing about a solution that should be right.
    /// An audit shows the judge's verdict even then, since it lists the invalid tests itself.
    fn excuses(&self, test: &Test) -> Result<bool> {
        if self.extent == Extent::Whole {
            return Ok(false);
        }
        let Some(objection) = self.tests.objection_to(test)? else { return Ok(false) };
        self.invalid_tests.lock().insert(test.name.clone(), objection);
        Ok(true)
    }

    fn test(
        &self,
        args: CandidateArgs,
        claim: Claim,
        purpose: Purpose,
        reporter: &SharedReporter<'_>,
    ) -> Result<Entry> {
        let mut own = args.clone();
        own.time_limit = args.time_limit.or((purpose != Purpose::Verdict).then_some(MAX_TIMED_RUN));
        let (Candidate { name, digest, record, .. }, solution) = own.build(&self.spec)?;
        let tests = &self.tests.tests;
        let timed = Vec::from_iter(
            tests.iter().map(|it| !it.is_ignored && claim.sets_time_limit_on(&it.name)),
        );
        let program = (digest, solution.program.identity(), format!("{record:?}"));
        let key = (program, claim.is_accepted(), timed, self.tests.cache_key());
        let cached = cache::Entry::new("seconds", &key);
        if let Some(seconds) = cached.read().filter(|_| purpose == Purpose::CachedTiming) {
            let standing = Standing { seconds, timed_seconds: seconds, ..Standing::default() };
            return Ok(Entry { name, claim, standing, args });
        }
        let report = |number: usize| {
            let event = Event::Testing { candidate: &name, number: number + 1, tests: tests.len() };
            reporter.lock().report(&event);
        };
        let is_excused = |test: &Test| Ok(claim.is_accepted() && self.excuses(test)?);
        let extent = if purpose == Purpose::Verdict { self.extent } else { Extent::Timed };
        let standing = self.tests.run(
            &solution,
            &claim,
            extent,
            self.has_derived_limit,
            &report,
            &is_excused,
        )?;
        // A cached time stands for a pass, unless the solution may fail.
        let has_passed = standing.failure.is_none() && self.invalid_tests.lock().is_empty();
        if has_passed || !claim.is_accepted() {
            cached.write(&standing.timed_seconds);
        }
        let result = match &standing.failure {
            Some((test, verdict)) => format!("{verdict} on {}", test.name),
            None => format!("passes the tests, each within {:.2} s", standing.seconds),
        };
        reporter.lock().report(&Event::Note(&format!("{name}: {result}")));
        Ok(Entry { name, claim, standing, args })
    }
}
