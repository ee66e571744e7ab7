//! Holds solutions against a problem's own tests before any search. For a package that also
//! settles the time limit and the reference.

use super::candidate::CandidateArgs;
use super::harnesses;
use crate::audit::{Standing, TestSet};
use crate::claim::Claim;
use crate::corpus::{ProblemRecord, real};
use crate::harness::Harness;
use crate::own::{Setup, Solution};
use crate::package::listed;
use crate::report::{self, Progress};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_core::text::short_hash;
use twinfall_exec::{BuildOptions, learned_file};

/// While the time limit is being derived, a run may take this long.
const LONGEST_RUN: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Verdict,
    /// To derive the time limit. If it `may_recall`, an earlier run's time will do.
    Timing {
        may_recall: bool,
    },
}

/// A solution that has been through the tests.
pub struct Entry {
    pub name: String,
    pub claim: Claim,
    pub standing: Standing,
    args: CandidateArgs,
}

pub struct Contest {
    /// With its time limit and its reference settled.
    pub setup: Setup,
    pub tests: TestSet,
    pub entries: Vec<Entry>,
    /// A helper's faults, each of which has cost one solution its entry.
    pub errors: Vec<Error>,
    has_derived_limit: bool,
}

impl Contest {
    /// Tests the program that `args` names, or else all of the problem's solutions.
    pub fn run(setup: &Setup, args: &CandidateArgs, jobs: usize) -> Result<Self> {
        let (tests, (entries, errors)) = (TestSet::new(setup)?, Default::default());
        let has_derived_limit =
            setup.package.is_some() && setup.time_limit.or(args.time_limit).is_none();
        let mut contest = Self { setup: setup.clone(), tests, entries, errors, has_derived_limit };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| Error::machine("start a thread", cause))?;
        pool.install(|| contest.test_all(args))?;
        Ok(contest)
    }

    fn leave_out(&mut self, what: String) {
        report::warn(&format!("left out: {what}"));
        self.setup.left_out.push(what);
    }

    fn test_all(&mut self, args: &CandidateArgs) -> Result<()> {
        let is_known =
            |it: &Solution| self.setup.options_for(&it.path, &BuildOptions::default()).is_ok();
        let (solutions, unknown): (Vec<_>, Vec<_>) =
            self.setup.solutions.iter().cloned().partition(is_known);
        if !unknown.is_empty() && !args.is_outside() {
            let names = Vec::from_iter(unknown.iter().map(|it| self.setup.name_of(&it.path)));
            self.leave_out(format!(
                "{}, for lack of a language: twinfall.toml can add one",
                listed(&names)
            ));
        }
        let own = if args.is_outside() { args.limits_only() } else { args.clone() };
        let mut entries = Vec::new();
        if self.has_derived_limit {
            let timed = Vec::from_iter(solutions.iter().filter(|it| it.claim.sets_time_limit));
            entries =
                self.test_each(&timed, &own, Purpose::Timing { may_recall: args.is_outside() })?;
            self.derive_limit(&entries);
        }
        if !args.is_outside() {
            // One that was timed on every test has its standing already.
            entries.retain(|it| {
                self.tests.tests.iter().all(|test| it.claim.must_be_quick_on(&test.name))
            });
            let is_new = |it: &&Solution| {
                entries.iter().all(|own| own.args.program.as_ref() != Some(&it.path))
            };
            let rest = Vec::from_iter(solutions.iter().filter(is_new));
            entries.extend(self.test_each(&rest, &own, Purpose::Verdict)?);
        }
        self.rank_accepted(&entries, &own)?;
        if args.is_outside() {
            let given = solutions
                .iter()
                .find(|it| args.program.as_deref().map(real) == Some(real(&it.path)));
            let claim = given.map_or_else(|| Claim::plain(false), |it| it.claim.clone());
            entries = vec![self.test(args.clone(), claim, Purpose::Verdict, &Mutex::default())?];
        }
        self.entries = entries;
        Ok(())
    }

    fn derive_limit(&mut self, timed: &[Entry]) {
        let sound =
            timed.iter().filter(|it| !it.claim.is_accepted() || it.standing.failure.is_none());
        let slowest = sound.max_by(|a, b| a.standing.seconds.total_cmp(&b.standing.seconds));
        let Some((package, slowest)) = self.setup.package.as_ref().zip(slowest) else {
            return report::warn(
                "no accepted solution passes, so no time limit can be derived: give --time-limit",
            );
        };
        let (seconds, limit) =
            (slowest.standing.seconds, package.settings.derived_limit(slowest.standing.seconds));
        let limit_text = humantime::format_duration(limit);
        report::tell(&report::shown(
            format!("the time limit is {limit_text}, since {} takes {seconds:.2} s", slowest.name)
                .as_bytes(),
        ));
        self.setup.time_limit = Some(limit);
    }

    /// The quickest accepted solution becomes the reference. One that fails or does not build cannot.
    fn rank_accepted(&mut self, entries: &[Entry], args: &CandidateArgs) -> Result<()> {
        if self.setup.package.is_none() || self.setup.has_given_reference {
            return Ok(());
        }
        let standing = |path: &Path| {
            entries
                .iter()
                .find(|it| it.args.program.as_deref() == Some(path))
                .map(|it| &it.standing)
        };
        let mut accepted = self.accepted();
        accepted.retain(|path| standing(path).is_none_or(|it| it.failure.is_none()));
        // Small differences are noise, and must not change the reference from run to run.
        accepted.sort_by_key(|path| {
            standing(path).map_or(u32::MAX, |it| ((20.0 * it.seconds) as u32).max(1).ilog2())
        });
        while let Some(first) = accepted.first().filter(|it| standing(it).is_none()) {
            let (args, purpose) =
                (args.clone().with_program(first.clone()), Purpose::Timing { may_recall: true });
            match self.test(args, Claim::plain(false), purpose, &Mutex::default()) {
                Ok(entry) if entry.standing.failure.is_none() => break,
                Err(error @ (Error::Machine(_) | Error::Interrupted)) => return Err(error),
                _ => accepted.remove(0),
            };
        }
        self.setup = std::mem::take(&mut self.setup).with_accepted(&accepted);
        Ok(())
    }

    fn accepted(&self) -> Vec<PathBuf> {
        self.setup.judges.reference.iter().chain(&self.setup.witnesses).cloned().collect()
    }

    /// A solution that does not build is left out.
    fn test_each(
        &mut self,
        solutions: &[&Solution],
        args: &CandidateArgs,
        purpose: Purpose,
    ) -> Result<Vec<Entry>> {
        let progress = Mutex::default();
        let test = |it: &&Solution| {
            self.test(
                args.clone().with_program(it.path.clone()),
                it.claim.clone(),
                purpose,
                &progress,
            )
        };
        let (results, mut entries) =
            (solutions.par_iter().with_max_len(1).map(test).collect::<Vec<_>>(), Vec::new());
        for (result, solution) in results.into_iter().zip(solutions) {
            let name = self.setup.name_of(&solution.path);
            match result {
                Ok(entry) => entries.push(entry),
                // It gets another turn, unless nobody asks about it.
                Err(Error::Usage(_) | Error::Blame(_)) if purpose != Purpose::Verdict => {}
                Err(Error::Usage(cause)) => {
                    self.leave_out(format!("{name}: {}", cause.lines().next().unwrap_or_default()))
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
        progress: &Mutex<Progress>,
    ) -> Result<Entry> {
        let mut own = args.clone();
        own.time_limit = args.time_limit.or((purpose != Purpose::Verdict).then_some(LONGEST_RUN));
        let built = own.build(&self.setup)?;
        let (name, all) = (built.candidate.name, self.tests.tests.len());
        let key = format!(
            "{}{:?}{}",
            built.candidate.digest,
            built.candidate.record,
            self.tests.digest()
        );
        let record = learned_file(&format!("{}.seconds", short_hash(key.as_bytes()))).ok();
        let earlier = record
            .as_ref()
            .filter(|_| purpose == Purpose::Timing { may_recall: true })
            .and_then(|it| fs::read_to_string(it).ok()?.parse().ok());
        if let Some(seconds) = earlier.filter(|it| (0.0..=LONGEST_RUN.as_secs_f64()).contains(it)) {
            return Ok(Entry {
                name,
                claim,
                standing: Standing { seconds, ..Standing::default() },
                args,
            });
        }
        let line = || progress.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |number: usize| {
            line().testing(&name, number + 1, all);
            purpose == Purpose::Verdict || claim.must_be_quick_on(&self.tests.tests[number].name)
        };
        let standing = self.tests.run(&built.program, built.limits, &claim, &is_wanted);
        line().clear();
        let standing = standing?;
        let result = match &standing.failure {
            Some((test, verdict)) => format!("{verdict} on {}", test.name),
            None => {
                format!("passes the tests, each within {:.2} s", standing.seconds)
            }
        };
        report::tell(&report::shown(format!("{name}: {result}").as_bytes()));
        if let Some(record) = record.filter(|_| standing.failure.is_none()) {
            // Without the file, the next run only takes longer.
            let _ = fs::write(record, standing.seconds.to_string());
        }
        Ok(Entry { name, claim, standing, args })
    }

    /// The means to search against a solution. Its first case is the test that it fails, if there is one.
    pub fn harness(&self, entry: &Entry, needs_no_answers: bool) -> Result<Harness> {
        // A solution is not its own reference while there is another, but it stays a witness.
        let (mut accepted, judges) = (self.accepted(), &self.setup.judges);
        let is_itself = |it: &PathBuf| Some(real(it)) == entry.args.program.as_deref().map(real);
        accepted.sort_by_key(is_itself);
        // Only a checker can tell anything from its own answer.
        if accepted.first().is_some_and(is_itself) && judges.checker.is_none() {
            accepted.clear();
        }
        let setup = self.setup.clone().with_accepted(&accepted);
        let failed = entry
            .standing
            .failure
            .as_ref()
            .map(|it| &it.0)
            .filter(|_| entry.standing.groups.is_empty());
        let mut groups = entry.standing.groups.clone();
        if let Some((package, test)) = setup.package.as_ref().zip(failed)
            && !package.groups_named(&[]).contains(&&package.groups[test.group])
        {
            groups.push(package.groups[test.group].name.clone());
        }
        let is_held_to = |group: usize| {
            setup
                .package
                .as_ref()
                .is_none_or(|it| it.groups_named(&groups).contains(&&it.groups[group]))
        };
        let smallest = || {
            self.tests.tests.iter().filter(|it| is_held_to(it.group)).min_by_key(|it| it.bytes())
        };
        let first = failed.or_else(smallest).map(|it| it.case());
        let setup =
            Setup { judges: ProblemRecord { groups, ..setup.judges }, needs_no_answers, ..setup };
        let mut harness = harnesses::own(&setup, &entry.args)?.0.swap_remove(0);
        harness.candidate.first_cases = Some(Vec::from_iter(first));
        harness.candidate.is_rejected = entry.claim.is_rejected();
        harness.candidate.has_set_time_limit =
            self.has_derived_limit && entry.claim.is_accepted() && entry.claim.sets_time_limit;
        Ok(harness)
    }
}
