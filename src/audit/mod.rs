//! Runs solutions on a problem's own tests, and says what those tests miss.

mod contest;
mod export;
mod searches;
mod standing;
mod test_set;
mod validation;

pub use contest::Contest;
pub use standing::{Extent, Standing};
pub use validation::HelperFault;

use crate::engine::{Reporter, Summary};
use crate::evidence::Outcome;
use crate::own::{BuildSettings, OwnProblem};
use crate::pairing::Pairing;
use crate::sources::Method;
use crate::spec::TimeMargins;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::text::read_file;

/// The most time that the audit spends on learning a format. After that it does without one, and a
/// later run goes on from there.
const MAX_LEARNING_TIME: Duration = Duration::from_secs(60);

/// What `twinfall audit` has found, besides the results of its searches.
pub struct Audit {
    pub problem: String,
    pub tests: usize,
    /// `None` if each language has its own.
    pub time_limit: Option<Duration>,
    pub solutions: Vec<Row>,
    /// The tests that a validator rejects, each with the objection.
    pub invalid_tests: Vec<(String, String)>,
    pub helper_faults: Vec<HelperFault>,
    /// A sentence for each solution that is closer to the time limit than the judge wants.
    pub close_to_limit: Vec<String>,
    /// `None` if no format is known that fits the tests.
    pub unreached_bounds: Option<Vec<String>>,
    pub left_out: Vec<String>,
    /// Each input's file, with the solutions that it breaks.
    pub exported: Vec<(PathBuf, Vec<String>)>,
    own: OwnProblem,
}

pub struct Row {
    pub name: String,
    /// The word for its claim, such as `accepted`.
    pub expected: String,
    pub standing: Standing,
}

impl Audit {
    /// Checks the tests themselves: whether they are valid, and which bounds they reach.
    /// `time_limit` is the one that the user has given.
    pub fn new(contest: &Contest, time_limit: Option<Duration>) -> Result<Self> {
        let Contest { spec, tests, entries, .. } = contest;
        let (own, invalid_tests) =
            (OwnProblem::build(spec, &BuildSettings::default())?, tests.invalid_tests()?);
        let valid =
            tests.tests.iter().filter(|test| invalid_tests.iter().all(|it| it.0 != test.name));
        let files = BTreeSet::from_iter(valid.filter_map(|it| it.input.canonicalize().ok()));
        // A test that cannot be read was reported when it was run.
        let inputs = files.iter().filter_map(|it| read_file(it).ok());
        let bounds = interrupt::with_deadline(Some(Instant::now() + MAX_LEARNING_TIME), || {
            own.unreached_bounds(inputs)
        });
        let rows = entries.iter().map(|it| Row {
            name: it.name.clone(),
            expected: it.claim.name.clone(),
            standing: it.standing.clone(),
        });
        let (helper_faults, not_run) = tests.helper_faults()?;
        Ok(Self {
            problem: spec.name.clone(),
            tests: tests.tests.len(),
            time_limit: time_limit.or(spec.time_limit.filter(|_| spec.limits_for("").is_none())),
            solutions: rows.collect(),
            invalid_tests,
            helper_faults,
            close_to_limit: contest.close_to_limit(time_limit.or(spec.time_limit)),
            unreached_bounds: ok_unless_fatal(bounds)?.flatten().filter(|_| !files.is_empty()),
            left_out: [spec.left_out.clone(), not_run].concat(),
            exported: Vec::new(),
            own,
        })
    }

    /// The outcome of all but the searches.
    pub fn outcome(&self) -> Outcome {
        let invalid = (!self.invalid_tests.is_empty()).then_some(Outcome::Fail);
        let solutions = self.solutions.iter().map(|it| it.standing.outcome());
        solutions.chain(invalid).max().unwrap_or(Outcome::Pass)
    }

    /// Writes a smallest set of cases, with answers, that breaks all that these searches have broken.
    pub fn export(
        &mut self,
        folder: &Path,
        runs: &[(&Pairing, &Summary)],
        reporter: &mut dyn Reporter,
    ) -> Result<()> {
        self.exported = export::export(folder, &self.own, runs, reporter)?;
        Ok(())
    }
}

impl Contest {
    /// These depend on the machine's speed, so they change no verdict.
    fn close_to_limit(&self, limit: Option<Duration>) -> Vec<String> {
        let Some((limit, TimeMargins { below, above })) = limit.zip(self.spec.time_margins) else {
            return Vec::new();
        };
        let remark = |contest::Entry { name, standing, .. }: &contest::Entry| {
            if let Some((test, seconds)) = &standing.exempt_time_out {
                return Some(format!(
                    "{name} takes {seconds:.2} s on {test}, so a judge with this limit gives it TLE; `use_for_time_limit: false` keeps the limit from rising"
                ));
            }
            let seconds = standing.timed_seconds;
            if !self.has_derived_limit && seconds * below > limit.as_secs_f64() {
                return Some(format!(
                    "{name} takes {seconds:.2} s, and the limit should be at least {below} times that"
                ));
            }
            let seconds = standing.seconds_within_margin?;
            Some(format!(
                "{name} takes only {seconds:.2} s, and should take at least {above} times the limit"
            ))
        };
        self.entries.iter().filter_map(remark).collect()
    }

    /// A search against each solution that the tests let through.
    pub fn searches_for_audit(&self) -> Result<Vec<(Pairing, Method)>> {
        // Nothing says on which inputs a partial solution without groups must pass.
        let is_searched = |it: &&contest::Entry| {
            it.standing.is_passed() && !(it.claim.is_partial && it.standing.groups.is_empty())
        };
        let search = |entry: &contest::Entry| {
            let method =
                if entry.claim.is_too_slow() { Method::Slowest } else { Method::Generator };
            let mut pairing =
                self.pairing(entry, method != Method::Slowest, BuildSettings::default())?;
            // Whatever its folder says, a failure now is one that the tests miss.
            pairing.is_rejected = false;
            Ok((pairing, method))
        };
        self.entries.iter().filter(is_searched).map(search).collect()
    }
}
