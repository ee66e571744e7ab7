//! Runs solutions on a problem's own tests before any search. For a judge's problem, that also
//! decides the time limit and the reference.

use super::standing::{Standing, TestSet};
use crate::cache;
use crate::corpus::real;
use crate::engine::{Event, Reporter};
use crate::evaluator::Candidate;
use crate::own::BuildSettings;
use crate::pairing::{CandidateArgs, Pairing, Pairings, pair_solutions};
use crate::spec::claim::Claim;
use crate::spec::{ProblemSpec, Provenance, SolutionSpec, path_of};
use crate::words::listed;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_exec::BuildOptions;

/// The time limit for the runs that time the solutions, from which the problem's own limit is then
/// derived.
const MAX_TIMED_RUN: Duration = Duration::from_secs(60);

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
    args: CandidateArgs,
}

pub struct Contest {
    /// The problem, with the time limit and the reference that these runs have decided.
    pub spec: ProblemSpec,
    pub tests: TestSet,
    pub entries: Vec<Entry>,
    /// The faults of helpers. Each has kept one solution from being tested.
    pub errors: Vec<Error>,
    has_derived_limit: bool,
}

impl Contest {
    /// Tests the program that `args` names, or else all of the problem's solutions.
    pub fn run(
        spec: &ProblemSpec,
        args: &CandidateArgs,
        jobs: usize,
        reporter: &mut (dyn Reporter + Send),
    ) -> Result<Self> {
        let (tests, (entries, errors)) = (TestSet::new(spec)?, Default::default());
        let has_derived_limit =
            spec.provenance == Provenance::Judge && spec.time_limit.or(args.time_limit).is_none();
        let mut contest = Self { spec: spec.clone(), tests, entries, errors, has_derived_limit };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| Error::machine("start a thread", cause))?;
        pool.install(|| contest.test_all(args, &Mutex::new(reporter)))?;
        Ok(contest)
    }

    fn leave_out(&mut self, what: String, reporter: &SharedReporter<'_>) {
        reporter.lock().warn(&format!("left out: {what}"));
        self.spec.left_out.push(what);
    }

    fn test_all(&mut self, args: &CandidateArgs, reporter: &SharedReporter<'_>) -> Result<()> {
        let has_language = |it: &SolutionSpec| {
            self.spec.solution_options(&it.path, &BuildOptions::default()).is_ok()
        };
        let (solutions, unknown): (Vec<_>, Vec<_>) =
            self.spec.solutions.iter().cloned().partition(has_language);
        if !unknown.is_empty() && !args.is_outside() {
            let names = listed(&Vec::from_iter(unknown.into_iter().map(|it| it.name)));
            let what = format!("{names}, for lack of a language: twinfall.toml can add one");
            self.leave_out(what, reporter);
        }
        let own = if args.is_outside() { args.limits_only() } else { args.clone() };
        let mut entries = Vec::new();
        if self.has_derived_limit {
            let timed = Vec::from_iter(solutions.iter().filter(|it| it.claim.sets_time_limit));
            let purpose = if args.is_outside() { Purpose::CachedTiming } else { Purpose::Timing };
            entries = self.test_each(&timed, &own, purpose, reporter)?;
            self.derive_limit(&entries, &mut **reporter.lock());
        }
        if !args.is_outside() {
            // A solution that was timed on every test need not run them again.
            entries.retain(|it| {
                self.tests.tests.iter().all(|test| it.claim.must_be_quick_on(&test.name))
            });
            let is_new = |it: &&SolutionSpec| {
                entries.iter().all(|own| own.args.program.as_ref() != Some(&it.path))
            };
            let rest = Vec::from_iter(solutions.iter().filter(is_new));
            entries.extend(self.test_each(&rest, &own, Purpose::Verdict, reporter)?);
        }
        self.choose_reference(&entries, &own, reporter)?;
        if args.is_outside() {
            let given = args.program.as_deref().and_then(|it| self.spec.solution_at(it));
            let claim = given.map_or_else(|| Claim::plain(false), |it| it.claim.clone());
            entries = vec![self.test(args.clone(), claim, Purpose::Verdict, reporter)?];
        }
        self.entries = entries;
        Ok(())
    }

    fn derive_limit(&mut self, timed: &[Entry], reporter: &mut dyn Reporter) {
        let sound =
            timed.iter().filter(|it| !it.claim.is_accepted() || it.standing.failure.is_none());
        let Some(Entry { name, standing: Standing { seconds, .. }, .. }) =
            sound.max_by(|a, b| a.standing.seconds.total_cmp(&b.standing.seconds))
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
        accepted.retain(|path| standing(path).is_none_or(|it| it.failure.is_none()));
        // Small differences are noise, and must not change the reference from run to run.
        accepted.sort_by_key(|path| {
            standing(path).map_or(u32::MAX, |it| ((20.0 * it.seconds) as u32).max(1).ilog2())
        });
        while let Some(first) = accepted.first().filter(|it| standing(it).is_none()) {
            let args = args.clone().with_program(first.clone());
            match self.test(args, Claim::plain(false), Purpose::CachedTiming, reporter) {
                Ok(entry) if entry.standing.failure.is_none() => break,
                Err(error @ (Error::Machine(_) | Error::Interrupted)) => return Err(error),
                _ => accepted.remove(0),
            };
        }
        self.spec = std::mem::take(&mut self.spec).with_accepted(&accepted);
        Ok(())
    }

    fn accepted(&self) -> Vec<PathBuf> {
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
                    let cause = cause.lines().next().unwrap_or_default();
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
        let cached = cache::Entry::new(
            "seconds",
            &(digest, solution.program.identity(), format!("{record:?}"), self.tests.cache_key()),
        );
        if let Some(seconds) = cached.read().filter(|_| purpose == Purpose::CachedTiming) {
            let standing = Standing { seconds, ..Standing::default() };
            return Ok(Entry { name, claim, standing, args });
        }
        let tests = &self.tests.tests;
        let is_wanted = |number: usize| {
            let event = Event::Testing { candidate: &name, number: number + 1, tests: tests.len() };
            reporter.lock().report(&event);
            purpose == Purpose::Verdict || claim.must_be_quick_on(&tests[number].name)
        };
        let standing = self.tests.run(&solution, &claim, &is_wanted)?;
        let result = match &standing.failure {
            Some((test, verdict)) => format!("{verdict} on {}", test.name),
            None => {
                cached.write(&standing.seconds);
                format!("passes the tests, each within {:.2} s", standing.seconds)
            }
        };
        reporter.lock().report(&Event::Note(&format!("{name}: {result}")));
        Ok(Entry { name, claim, standing, args })
    }

    /// Pairs each solution that `stress` should search against. A solution is left out if nothing
    /// says whether, or on which inputs, it must pass.
    pub fn pairings(
        self,
        args: &CandidateArgs,
        needs_answers: bool,
        settings: &BuildSettings,
        reporter: &mut dyn Reporter,
    ) -> Result<Pairings> {
        let mut pairings = Vec::new();
        for entry @ Entry { name, claim, standing, .. } in &self.entries {
            if let Some(objection) = standing.objection.as_ref().filter(|_| !claim.is_accepted()) {
                reporter.warn(&format!("{name} is not as its folder says: {objection}"));
            }
            let must_pass =
                if claim.is_partial { !standing.groups.is_empty() } else { claim.is_accepted() };
            if must_pass || claim.is_rejected() || args.is_outside() {
                pairings.push(self.pairing(entry, needs_answers, settings.clone())?);
            } else {
                let why = "nothing says on which inputs it must pass";
                reporter.warn(&format!("left out: {name}, since {why}"));
            }
        }
        let is_empty = pairings.is_empty() && self.errors.is_empty();
        Ok((pairings, if is_empty { vec![self.spec.lacks_solution()] } else { self.errors }))
    }

    /// Pairs one solution with the problem. The search starts with the test that the solution
    /// fails, or else with the smallest test.
    pub(super) fn pairing(
        &self,
        entry: &Entry,
        needs_answers: bool,
        settings: BuildSettings,
    ) -> Result<Pairing> {
        // A solution is not its own reference while there is another, but it still has a vote.
        let (mut accepted, mut spec) = (self.accepted(), self.spec.clone());
        let is_itself = |it: &PathBuf| Some(real(it)) == entry.args.program.as_deref().map(real);
        accepted.sort_by_key(is_itself);
        // Comparing a solution with itself shows nothing, unless a checker judges its answers.
        if accepted.first().is_some_and(is_itself) && spec.checker.is_none() {
            spec = spec.with_accepted(&[]);
        } else if accepted.len() > 1 {
            spec = spec.with_accepted(&accepted);
        }
        let Standing { failure, groups, .. } = &entry.standing;
        let failed = failure.as_ref().map(|it| &it.0).filter(|_| groups.is_empty());
        spec.searched_groups = match failed {
            Some(test) if !spec.is_searched(test) => vec![spec.groups[test.group].name.clone()],
            _ => groups.clone(),
        };
        let smallest = || {
            self.tests.tests.iter().filter(|it| spec.is_searched(it)).min_by_key(|it| it.bytes())
        };
        let mut pairing =
            pair_solutions(&spec, &entry.args, needs_answers, settings, None)?.0.swap_remove(0);
        pairing.samples = Vec::from_iter(failed.or_else(smallest).map(|it| it.case()));
        pairing.is_rejected = entry.claim.is_rejected();
        pairing.evaluator.candidate.has_set_time_limit =
            self.has_derived_limit && entry.claim.is_accepted() && entry.claim.sets_time_limit;
        Ok(pairing)
    }
}
