//! A problem's own tests, with the helpers that judge a solution's run on one of them.

use crate::evaluator::{AnyProblem, Solution};
use crate::oracles::checker::Convention;
use crate::oracles::kattis::Feedback;
use crate::own::{BuildSettings, OwnProblem};
use crate::spec::claim::TestResult;
use crate::spec::{Group, ProblemSpec, Provenance, Test};
use crate::verdict::Verdict;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use twinfall_core::error::Result;
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{clean_plain, read_file};

/// The length of a file, and when it last changed.
type FileStamp = (u64, SystemTime);

pub struct TestSet {
    pub(super) spec: ProblemSpec,
    pub tests: Vec<Test>,
    /// What judges the tests, and for each test the number of its judge.
    judges: Vec<OwnProblem>,
    judge_of: Vec<usize>,
    /// What the output validator wrote last. It stays empty unless [`Self::keeping_feedback`] made the set.
    feedback: Arc<Mutex<Feedback>>,
}

impl TestSet {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let mut spec = spec.clone().without_generators();
        spec.reference_time_limit = spec.reference_time_limit.or(spec.validation_time_limit);
        let (judges, judge_of, feedback) = Default::default();
        let mut set = Self { tests: spec.all_tests(), spec, judges, judge_of, feedback };
        let mut numbers = BTreeMap::new();
        for test in set.tests.clone() {
            let key =
                (set.group(&test).map(|it| it.checker_arguments.clone()), test.answer.is_some());
            let number = *numbers.entry(key).or_insert(set.judges.len());
            if number == set.judges.len() {
                let spec = ProblemSpec { format: None, validator: None, ..set.spec_for(&test) };
                // The reference only stands in for a missing answer, which a dialogue does without.
                let needs_reference = test.answer.is_none() && spec.interactor.is_none();
                let spec = if needs_reference { spec } else { spec.with_accepted(&[]) };
                set.judges
                    .push(OwnProblem::build_with_any_reference(&spec, &BuildSettings::cold())?);
            }
            set.judge_of.push(number);
        }
        Ok(set)
    }

    /// The same tests, with results that have the output validator's message and score. The set is
    /// for one solution at a time.
    pub(super) fn keeping_feedback(&self) -> Result<Self> {
        let (mut spec, feedback) = (self.spec.clone(), Arc::default());
        for helper in [&mut spec.checker, &mut spec.interactor].into_iter().flatten() {
            if let Convention::Kattis(call) = &mut helper.convention {
                call.feedback = Some(Arc::clone(&feedback));
            }
        }
        Ok(Self { feedback, ..Self::new(&spec)? })
    }

    fn group(&self, test: &Test) -> Option<&Group> {
        self.spec.groups.get(test.group)
    }

    pub(super) fn spec_for(&self, test: &Test) -> ProblemSpec {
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

    /// Equal for tests that must give the same result. Groups share tests through links.
    pub(super) fn identity(&self, number: usize) -> ([Option<PathBuf>; 2], usize) {
        let Test { input, answer, .. } = &self.tests[number];
        ([Some(input), answer.as_ref()].map(|it| it?.canonicalize().ok()), self.judge_of[number])
    }

    /// A judge's files are used byte for byte. Any others were saved by a person, and are cleaned.
    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let (raw, is_exact) = (read_file(path)?, self.spec.provenance == Provenance::Judge);
        Ok(if is_exact { raw } else { clean_plain(&raw).unwrap_or(raw) })
    }

    pub(super) fn judge(
        &self,
        number: usize,
        solution: &Solution,
        start: Start,
    ) -> Result<TestResult> {
        let (test, notices) = (&self.tests[number], Arc::<Notices>::default());
        let input = self.read(&test.input)?;
        let answer = test.answer.as_deref().map(|it| self.read(it)).transpose()?;
        let judge = &self.judges[self.judge_of[number]];
        let solution = Solution { interaction: judge.interaction.clone(), ..solution.clone() };
        let mut worker = judge.plain_worker(solution.executor(&notices)?)?;
        let policy = Policy { is_given: true, start, ..Policy::default() };
        let verdict =
            worker.judge(&input, answer.as_deref(), policy)?.evidence().map(|it| it.verdict);
        let mut feedback = std::mem::take(&mut *self.feedback.lock());
        let mut seconds = notices.take_cost().seconds;
        if verdict.is_some_and(|it| it != Verdict::WrongAnswer) {
            // The output validator has not seen this run, so what it wrote is about another.
            feedback = Feedback::default();
        }
        if verdict == Some(Verdict::TimeLimit) {
            // A solution that sleeps is stopped without using its CPU time.
            seconds = seconds.max(solution.limits.time.as_secs_f64());
        }
        Ok(TestResult { test: test.name.clone(), verdict, feedback, seconds })
    }
}
