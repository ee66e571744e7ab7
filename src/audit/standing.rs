//! Runs a solution on a problem's own tests, as a judge would.

use crate::evaluator::{AnyProblem, Solution};
use crate::oracles::Assessment;
use crate::own::{BuildSettings, OwnProblem};
use crate::spec::claim::{Claim, TestResult};
use crate::spec::{Group, ProblemSpec, Provenance, Test};
use crate::verdict::Verdict;
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{clean_plain, read_file};

/// The length of a file, and when it last changed.
type FileStamp = (u64, SystemTime);

/// How one solution does on the tests.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The first test that it fails, with the verdict.
    pub failure: Option<(Test, Verdict)>,
    /// The groups of tests that a partial solution passes. A search expects it to be right within
    /// those. Empty for any other solution.
    pub groups: Vec<String>,
    /// The solution's longest CPU time on a test that it passes.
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
    spec: ProblemSpec,
    pub tests: Vec<Test>,
    /// What judges the tests, and for each test the number of its judge.
    judges: Vec<OwnProblem>,
    judge_of: Vec<usize>,
}

impl TestSet {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let (spec, cold) = (spec.clone().without_generators(), BuildSettings::cold());
        let mut set =
            Self { tests: spec.all_tests(), spec, judges: Vec::new(), judge_of: Vec::new() };
        let mut numbers = BTreeMap::new();
        for test in set.tests.clone() {
            let key =
                (set.group(&test).map(|it| it.checker_arguments.clone()), test.answer.is_some());
            let number = *numbers.entry(key).or_insert(set.judges.len());
            if number == set.judges.len() {
                let mut spec = ProblemSpec { format: None, validator: None, ..set.spec_for(&test) };
                // The reference only stands in for a missing answer, and there may be none that builds.
                let answering = match test.answer {
                    Some(_) => None,
                    None => ok_unless_fatal(OwnProblem::build(&spec, &cold))?,
                };
                spec.reference = None;
                set.judges.push(answering.map_or_else(|| OwnProblem::build(&spec, &cold), Ok)?);
            }
            set.judge_of.push(number);
        }
        Ok(set)
    }

    fn group(&self, test: &Test) -> Option<&Group> {
        self.spec.groups.get(test.group)
    }

    fn spec_for(&self, test: &Test) -> ProblemSpec {
        let searched_groups = Vec::from_iter(self.group(test).map(|it| it.name.clone()));
        ProblemSpec { searched_groups, ..self.spec.clone() }
    }

    /// Changes when a test does, or what judges it.
    pub fn cache_key(&self) -> (Vec<Option<FileStamp>>, Vec<Option<String>>) {
        let files =
            self.tests.iter().flat_map(|it| [Some(&it.input), it.answer.as_ref()]).flatten();
        let stamps =
            files.map(|it| it.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok());
        let digests = self.judges.iter().map(|it| it.record().map(|it| it.helpers_digest));
        (stamps.collect(), digests.collect())
    }

    /// A judge's files are used byte for byte. Any others were saved by a person, and are cleaned.
    fn is_exact(&self) -> bool {
        self.spec.provenance == Provenance::Judge
    }

    /// The result of one test, with its CPU time.
    fn judge(&self, number: usize, solution: &Solution, start: Start) -> Result<(TestResult, f64)> {
        let (test, notices) = (&self.tests[number], Arc::<Notices>::default());
        let read = |path| {
            read_file(path)
                .map(|raw| if self.is_exact() { raw } else { clean_plain(&raw).unwrap_or(raw) })
        };
        let (input, answer) = (read(&test.input)?, test.answer.as_deref().map(read).transpose()?);
        let judge = &self.judges[self.judge_of[number]];
        let solution = Solution { interaction: judge.interaction.clone(), ..solution.clone() };
        let mut worker = judge.plain_worker(solution.executor(&notices)?)?;
        let policy = Policy { is_given: true, start, ..Policy::default() };
        let failure = worker.judge(&input, answer.as_deref(), policy)?.evidence();
        let (verdict, notes) = failure.map(|it| (it.verdict, it.notes.join("\n"))).unzip();
        let (test, notes) = (test.name.clone(), notes.unwrap_or_default());
        Ok((TestResult { test, verdict, notes }, notices.take_cost().seconds))
    }

    /// Runs the tests in order, until the claim is settled. `is_wanted` is asked about each, by its number.
    pub fn run(
        &self,
        solution: &Solution,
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
                let (mut result, mut seconds) = self.judge(number, solution, Start::Cold)?;
                if result.verdict == Some(Verdict::TimeLimit) && claim.must_be_quick_on(&test.name)
                {
                    (result, seconds) = self.judge(number, solution, Start::Alone)?;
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
        if claim.is_partial && !self.spec.groups.is_empty() {
            self.hold_to_groups(&mut standing, &failed_groups);
        }
        Ok(standing)
    }

    fn hold_to_groups(&self, standing: &mut Standing, failed: &BTreeSet<usize>) {
        let ProblemSpec { groups, has_partial_scores, .. } = &self.spec;
        let secret = self.tests.iter().map(|it| it.group).filter(|&it| !groups[it].is_sample());
        let secret = BTreeSet::from_iter(secret);
        let [failed, passed] = [true, false].map(|is_failed| {
            let own = secret.iter().filter(|it| failed.contains(it) == is_failed);
            own.map(|&it| &groups[it]).collect_vec()
        });
        // A passed group counts only if its validator arguments differ from those of every failed
        // group. Otherwise a search could not tell the two groups' inputs apart.
        let is_distinct = |own: &&&Group| {
            failed.iter().all(|it| it.validator_arguments != own.validator_arguments)
        };
        standing.groups = passed.iter().filter(is_distinct).map(|it| it.name.clone()).collect();
        let objection = match (failed.len(), passed.len()) {
            (0, 1..) if !has_partial_scores => Some("it passes every group"),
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
            let mut spec = self.spec_for(&tests[0]);
            (spec.reference, spec.checker, spec.interactor) = (None, None, None);
            let problem = OwnProblem::build(&spec, &BuildSettings::cold())?;
            let objection = |test: &Test| {
                let raw = read_file(&test.input)?;
                let input = match problem.clean(&raw) {
                    Err(error) if spec.format.is_some() => {
                        return Ok(Some((test.name.clone(), error.to_string())));
                    }
                    cleaned => cleaned.ok().filter(|_| !self.is_exact()).unwrap_or(raw),
                };
                let Assessment::Invalid(objection) = problem.assess(input)? else {
                    return Ok(None);
                };
                Ok(Some((test.name.clone(), objection)))
            };
            let objections = tests.par_iter().map(objection).collect::<Result<Vec<_>>>()?;
            invalid.extend(objections.into_iter().flatten());
        }
        Ok(invalid)
    }
}
