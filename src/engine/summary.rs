//! The state of a campaign. It is what a checkpoint stores, and what the reports show.

use super::{Finding, Plan, Tally};
use crate::corpus::{FORMAT, Origin};
use crate::evaluator::{Candidate, Evaluator};
use crate::evidence::{DoubtKind, Evidence, Explore, Outcome, classify, standing_doubts};
use crate::profile::Slowest;
use crate::sources::Seeding;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;
use twinfall_core::cost::Cost;
use twinfall_core::error::Error;

/// A run shows at most this many suspects whose inputs may be invalid.
const MAX_ASSUMPTIONS: usize = 3;

/// The stages whose counts the reports show by name. Checkpoints store these names.
pub mod stage_names {
    /// The stage whose cases `--cases`, `--shard` and a finding's index count.
    pub const MAIN: &str = "main";
    pub const FILES: &str = "files";
    pub const EXPLORED: &str = "explored";
    pub const AIMED: &str = "aimed";
    pub const SANITIZED: &str = "sanitized";
    pub const RECIPES: &str = "recipes";
}

/// One candidate on one problem.
#[derive(Clone, Debug)]
pub struct Summary {
    pub problem: String,
    pub candidate: Candidate,
    /// What the origins of all its saved cases have in common.
    pub origin: Origin,
    /// `None` when all cases came from files.
    pub seeding: Option<Seeding>,
    pub situation_names: Vec<String>,
    /// The problem marks the candidate as a wrong solution.
    pub is_expected_to_fail: bool,
    pub explore: Explore,
    /// There is no generator, so the main stage makes its cases from a learned format.
    pub is_learned: bool,
    pub learned_format: Option<String>,

    /// The main stage's tally, and the other stages' by their names.
    pub tally: Tally,
    pub other_tallies: BTreeMap<String, Tally>,
    /// How much of `--time` is used up.
    pub seconds: f64,
    /// Several of these may have shrunk to the same case. [`Self::distinct_failures`] lists each case once.
    pub failures: Vec<Finding>,
    pub suspects: Vec<Finding>,
    /// The result of a search for the slowest input.
    pub slowest: Option<Slowest>,
    /// What an exhaustive search has covered completely.
    pub bound: Option<String>,
    /// Up to which sizes answers were compared, in whole sentences.
    pub reach: Option<String>,

    /// `--time` ended before all saved cases had run, so the run cannot pass.
    pub has_unrun_cases: bool,
    /// The run was not killed or interrupted.
    pub has_ended: bool,
    /// The run has ended, and not because `--time` ran out: for example, it ran all of `--cases` or
    /// found a failure.
    pub is_complete: bool,
    /// What ended the run, other than its budget or a failure.
    pub error: Option<Error>,
    /// The file of the input that caused `error`.
    pub error_path: Option<PathBuf>,
}

impl Summary {
    pub fn new(evaluator: &Evaluator) -> Self {
        let Evaluator { problem, candidate, .. } = evaluator;
        let origin = Origin {
            format: FORMAT,
            candidate: candidate.name.clone(),
            generator_version: problem.generator_version(),
            program: candidate.record.clone(),
            problem: problem.record(),
            ..Origin::default()
        };
        Self {
            problem: problem.name().into(),
            candidate: candidate.clone(),
            origin,
            seeding: None,
            situation_names: problem.situation_names().iter().map(|&it| it.into()).collect(),
            is_expected_to_fail: false,
            explore: Explore::Off,
            is_learned: false,
            learned_format: None,
            tally: Tally::default(),
            other_tallies: BTreeMap::new(),
            seconds: 0.0,
            failures: Vec::new(),
            suspects: Vec::new(),
            slowest: None,
            bound: None,
            reach: None,
            has_unrun_cases: false,
            has_ended: false,
            is_complete: false,
            error: None,
            error_path: None,
        }
    }

    pub fn set_seeding(&mut self, seeding: Seeding) {
        self.seeding = Some(seeding);
        self.origin.seed = Some(seeding.seed.to_string());
        (self.origin.size, self.origin.method) = (Some(seeding.sizes), Some(seeding.method));
    }

    pub fn tally_of(&self, stage: &str) -> &Tally {
        static EMPTY: LazyLock<Tally> = LazyLock::new(Tally::default);
        match stage {
            stage_names::MAIN => &self.tally,
            other => self.other_tallies.get(other).unwrap_or(&EMPTY),
        }
    }

    pub fn tally_of_mut(&mut self, stage: &str) -> &mut Tally {
        match stage {
            stage_names::MAIN => &mut self.tally,
            other => self.other_tallies.entry(other.into()).or_default(),
        }
    }

    /// How many cases from files ran before the search.
    pub fn stored_cases(&self) -> u64 {
        self.tally_of(stage_names::FILES).cases
    }

    /// How many cases twinfall has added to those of the main stage, apart from slow inputs.
    pub fn added_cases(&self) -> u64 {
        self.tally_of(stage_names::EXPLORED).cases + self.tally_of(stage_names::AIMED).cases
    }

    /// Whether a stage has compared any output with an answer, or had a checker judge it.
    pub fn has_checked_answers(&self) -> bool {
        self.tallies().any(Tally::has_checked_answers)
    }

    fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.other_tallies.values().chain([&self.tally])
    }

    /// The most that the candidate has needed on any case.
    pub fn cost(&self) -> Cost {
        let mut cost = Cost::default();
        self.tallies().for_each(|it| cost.raise_to(it.cost));
        cost
    }

    /// A failure is reported as one even if an error came after it.
    pub fn outcome(&self) -> Outcome {
        if !self.failures.is_empty() {
            Outcome::Fail
        } else if self.error.is_some() {
            Outcome::Error
        } else if !self.suspects.is_empty() {
            Outcome::Suspect
        } else if self.has_checked_answers() && !self.has_unrun_cases {
            Outcome::Pass
        } else {
            Outcome::Unchecked
        }
    }

    /// What the run adds to its command's outcome. A solution that is marked as wrong must fail.
    pub fn outcome_for_command(&self) -> Outcome {
        match self.outcome() {
            _ if self.error.is_some() => Outcome::Error,
            Outcome::Fail if self.is_expected_to_fail => Outcome::Pass,
            Outcome::Pass | Outcome::Unchecked if self.is_expected_to_fail => Outcome::Fail,
            outcome => outcome,
        }
    }

    /// Whether it has found a failure that ends the search.
    pub fn must_stop(&self, plan: &Plan) -> bool {
        !plan.keep_going && self.decisive().next().is_some()
    }

    /// The findings that end a search: the failures, and the suspects that only a draft keeps from
    /// being failures. Further cases would rest on the same draft.
    pub fn decisive(&self) -> impl Iterator<Item = &Finding> {
        let has_only_draft =
            |it: &&Finding| standing_doubts(&it.evidence, self.explore).eq([DoubtKind::Draft]);
        self.failures.iter().chain(self.suspects.iter().filter(has_only_draft))
    }

    /// Whether only cases from files ran, for lack of a generator.
    pub fn has_made_no_search(&self) -> bool {
        self.seeding.is_some()
            && self.tally.next == 0
            && self.stored_cases() > 0
            && self.is_complete
            && self.failures.is_empty()
    }

    pub fn is_suspect(&self, evidence: &Evidence) -> bool {
        classify(evidence, self.explore) == Outcome::Suspect
    }

    /// Whether a suspect would tell the user nothing new. That is so if a similar one is listed
    /// already, or if its input may be invalid and `MAX_ASSUMPTIONS` are listed that are as safe.
    pub fn knows(&self, suspect: &Evidence) -> bool {
        // A suspect gets a draft's doubt only when it is listed.
        let kinds = |it: &Evidence| {
            let kinds = it.doubts.iter().map(|doubt| doubt.kind);
            Vec::from_iter(kinds.filter(|&it| it != DoubtKind::Draft))
        };
        let is_same = |known: &Evidence| match suspect.assumption() {
            Some(assumption) => {
                known.assumption() == Some(assumption) || known.input == suspect.input
            }
            None => kinds(known) == kinds(suspect) && known.is_like(suspect),
        };
        self.suspects.iter().any(|it| is_same(&it.evidence))
            || (suspect.has_doubt(DoubtKind::Input) && self.has_enough_assumptions(suspect.risk()))
    }

    fn has_enough_assumptions(&self, risk: u8) -> bool {
        let is_as_safe = |it: &Evidence| it.has_doubt(DoubtKind::Input) && it.risk() <= risk;
        self.suspects.iter().filter(|it| is_as_safe(&it.evidence)).count() >= MAX_ASSUMPTIONS
    }

    /// Turns a finding's doubts into remarks if `--explore trust` makes it a failure. So in a
    /// summary, only suspects have doubts.
    pub fn overrule_doubts(&self, mut finding: Finding) -> Finding {
        if !self.is_suspect(&finding.evidence) {
            finding.remarks.extend(finding.evidence.doubts.drain(..).map(|it| it.text));
        }
        finding
    }

    pub fn add(&mut self, finding: Finding) {
        match self.is_suspect(&finding.evidence) {
            true => {
                self.suspects.push(finding);
                self.suspects.sort_by_key(|it| it.evidence.risk());
            }
            false => self.failures.push(self.overrule_doubts(finding)),
        }
    }

    /// Takes the hits that no stage has reviewed, as findings that are not shrunk.
    pub fn take_unshrunk(&mut self) -> Vec<Finding> {
        let tallies = self.other_tallies.values_mut().chain([&mut self.tally]);
        tallies.flat_map(|it| std::mem::take(&mut it.hits)).map(Finding::unshrunk).collect()
    }

    pub fn distinct_failures(&self) -> Vec<&Finding> {
        let mut distinct: Vec<&Finding> = Vec::new();
        for failure in &self.failures {
            let Finding { evidence, .. } = failure;
            if !distinct
                .iter()
                .any(|it| it.evidence.is_like(evidence) && it.evidence.input == evidence.input)
            {
                distinct.push(failure);
            }
        }
        distinct
    }

    /// What a report shows: the distinct failures, and then the suspects.
    pub fn findings(&self) -> Vec<&Finding> {
        self.distinct_failures().into_iter().chain(&self.suspects).collect()
    }

    /// How many cases of the main stage went wrong as this finding did.
    pub fn hits_of(&self, finding: &Finding) -> u64 {
        self.tally
            .kinds
            .get(&finding.found_as)
            .copied()
            .filter(|_| !finding.is_suspect())
            .unwrap_or(1)
            .max(1)
    }

    /// Each situation with the number of cases that met it.
    pub fn coverage(&self) -> impl Iterator<Item = (&str, u64)> {
        let counts = self.tally.situations.iter().copied().chain(std::iter::repeat(0));
        self.situation_names.iter().map(String::as_str).zip(counts)
    }
}
