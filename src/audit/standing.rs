//! Runs a solution on a problem's own tests, as a judge would.

use crate::claim::{Claim, TestResult};
use crate::corpus::ProblemRecord;
use crate::executor::ProgramExecutor;
use crate::harness::AnyProblem;
use crate::oracle::Ruling;
use crate::own::{OwnProblem, Setup};
use crate::package::{Group, Test};
use crate::verdict::Verdict;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{clean_plain, read_file, short_hash};
use twinfall_exec::{Limits, Program};

/// What the tests say of one solution.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The first test that it fails, with the verdict.
    pub failure: Option<(Test, Verdict)>,
    /// For a partial solution, the groups that it is held to.
    pub groups: Vec<String>,
    /// Its longest CPU time on a test that it passes.
    pub seconds: f64,
    /// How the tests go against its claim, if they do.
    pub objection: Option<String>,
}

impl Standing {
    /// Whether the tests let it through, wholly or in some groups.
    pub fn is_passed(&self) -> bool {
        self.failure.is_none() || !self.groups.is_empty()
    }
}

pub struct TestSet {
    setup: Setup,
    pub tests: Vec<Test>,
    /// What judges the tests, and for each test the number of its judge.
    judges: Vec<OwnProblem>,
    judge_of: Vec<usize>,
}

impl TestSet {
    pub fn new(setup: &Setup) -> Result<Self> {
        let setup = Setup { generators: Vec::new(), singles: Vec::new(), ..setup.clone() };
        let mut set =
            Self { tests: setup.tests(), setup, judges: Vec::new(), judge_of: Vec::new() };
        let mut numbers = BTreeMap::new();
        for test in set.tests.clone() {
            let key =
                (set.group(&test).map(|it| it.checker_arguments.clone()), test.answer.is_some());
            let number = *numbers.entry(key).or_insert(set.judges.len());
            if number == set.judges.len() {
                let mut setup = Setup { formatted: None, ..set.setup_for(&test) };
                setup.judges.validator = None;
                // The reference only stands in for a missing answer, and there may be none that builds.
                let answering = test
                    .answer
                    .is_none()
                    .then(|| ok_unless_fatal(setup.build(true)))
                    .transpose()?
                    .flatten();
                setup.judges.reference = None;
                set.judges.push(answering.map_or_else(|| setup.build(true), Ok)?);
            }
            set.judge_of.push(number);
        }
        Ok(set)
    }

    fn group(&self, test: &Test) -> Option<&Group> {
        self.setup.package.as_ref()?.groups.get(test.group)
    }

    fn setup_for(&self, test: &Test) -> Setup {
        let groups = Vec::from_iter(self.group(test).map(|it| it.name.clone()));
        Setup {
            judges: ProblemRecord { groups, ..self.setup.judges.clone() },
            ..self.setup.clone()
        }
    }

    /// Changes when a test does, or what judges it.
    pub fn digest(&self) -> String {
        let files =
            self.tests.iter().flat_map(|it| [Some(&it.input), it.answer.as_ref()]).flatten();
        let stamps = Vec::from_iter(
            files.map(|it| it.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok()),
        );
        let judges =
            Vec::from_iter(self.judges.iter().map(|it| it.record().map(|it| it.helpers_digest)));
        short_hash(format!("{stamps:?}{judges:?}").as_bytes())
    }

    /// The result of one test, with its CPU time.
    fn judge(
        &self,
        number: usize,
        program: &Arc<Program>,
        limits: Limits,
        start: Start,
    ) -> Result<(TestResult, f64)> {
        let (test, notices) = (&self.tests[number], Arc::<Notices>::default());
        // A package's files are a judge's, byte for byte. Any others were saved by a person.
        let read = |path| {
            read_file(path).map(|raw| {
                if self.setup.package.is_some() { raw } else { clean_plain(&raw).unwrap_or(raw) }
            })
        };
        let (input, answer) = (read(&test.input)?, test.answer.as_deref().map(read).transpose()?);
        let mut worker = self.judges[self.judge_of[number]]
            .worker(ProgramExecutor::new(program, limits, &notices)?)?;
        let policy = Policy { is_given: true, start, ..Policy::default() };
        let failure = worker.judge(&input, answer.as_deref(), policy)?.failure();
        let (verdict, notes) = failure.map(|it| (it.verdict, it.notes.join("\n"))).unzip();
        Ok((
            TestResult { test: test.name.clone(), verdict, notes: notes.unwrap_or_default() },
            notices.take_cost().seconds,
        ))
    }

    /// Runs the tests in order, until the claim is settled. `is_wanted` is asked about each, by its number.
    pub fn run(
        &self,
        program: &Arc<Program>,
        limits: Limits,
        claim: &Claim,
        is_wanted: &dyn Fn(usize) -> bool,
    ) -> Result<Standing> {
        let (mut standing, mut results, mut failed_groups) =
            (Standing::default(), Vec::new(), BTreeSet::new());
        // Groups share tests through links.
        let mut known = BTreeMap::<_, TestResult>::new();
        for (number, test) in self.tests.iter().enumerate() {
            if (claim.is_partial && failed_groups.contains(&test.group)) || !is_wanted(number) {
                continue;
            }
            let files = [Some(&test.input), test.answer.as_ref()].map(|it| it?.canonicalize().ok());
            let key = (files, self.judge_of[number]);
            if !known.contains_key(&key) {
                let (mut result, mut seconds) = self.judge(number, program, limits, Start::Cold)?;
                if result.verdict == Some(Verdict::TimeLimit) && claim.must_be_quick_on(&test.name)
                {
                    (result, seconds) = self.judge(number, program, limits, Start::Alone)?;
                }
                standing.seconds =
                    standing.seconds.max(if result.verdict.is_none() { seconds } else { 0.0 });
                known.insert(key.clone(), result);
            }
            let result = TestResult { test: test.name.clone(), ..known[&key].clone() };
            if let Some(verdict) = result.verdict {
                failed_groups.insert(test.group);
                standing.failure.get_or_insert((test.clone(), verdict));
            }
            results.push(result);
            if claim.is_settled_by(&results) {
                break;
            }
        }
        standing.objection = claim.objection(&results);
        if claim.is_partial {
            self.hold_to_groups(&mut standing, &failed_groups);
        }
        Ok(standing)
    }

    fn hold_to_groups(&self, standing: &mut Standing, failed: &BTreeSet<usize>) {
        let Some(package) = &self.setup.package else { return };
        let secret = BTreeSet::from_iter(
            self.tests.iter().map(|it| it.group).filter(|&it| !package.groups[it].is_sample()),
        );
        let [failed, passed] = [true, false].map(|is_failed| {
            Vec::from_iter(
                secret
                    .iter()
                    .filter(|it| failed.contains(it) == is_failed)
                    .map(|&it| &package.groups[it]),
            )
        });
        // Where the validators cannot tell a group from one that it fails, nothing says which inputs are that group's.
        let is_distinct = |own: &&&Group| {
            failed.iter().all(|it| it.validator_arguments != own.validator_arguments)
        };
        standing.groups = passed.iter().filter(is_distinct).map(|it| it.name.clone()).collect();
        let may_lose_points =
            package.settings.has_own_scores && package.output_validators.is_some();
        let objection = match (failed.len(), passed.len()) {
            (0, 1..) if !may_lose_points => Some("it passes every group"),
            // In a group whose tests score one by one, it may still get some points.
            (2.., 0) => Some("it passes no group"),
            _ => None,
        };
        standing.objection = standing.objection.take().or(objection.map(String::from));
    }

    /// The tests that their group's validators or the written format reject, each with the objection.
    pub fn invalid_tests(&self) -> Result<Vec<(String, String)>> {
        let mut invalid = Vec::new();
        for tests in self.tests.chunk_by(|a, b| a.group == b.group) {
            let mut setup = self.setup_for(&tests[0]);
            (setup.judges.reference, setup.judges.checker, setup.judges.interactor) =
                Default::default();
            let problem = setup.build(true)?;
            let objection = |test: &Test| {
                let raw = read_file(&test.input)?;
                let objection = match problem.clean(&raw) {
                    Err(error) if setup.formatted.is_some() => Some(error.to_string()),
                    cleaned => match problem
                        .rule(cleaned.ok().filter(|_| setup.package.is_none()).unwrap_or(raw))?
                    {
                        Ruling::Invalid(objection) => Some(objection),
                        _ => None,
                    },
                };
                Ok(objection.map(|it| (test.name.clone(), it)))
            };
            invalid.extend(
                tests.par_iter().map(objection).collect::<Result<Vec<_>>>()?.into_iter().flatten(),
            );
        }
        Ok(invalid)
    }
}
