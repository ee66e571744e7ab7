//! The state of a run, which is also its result.

use super::{Explore, Hit, Tally};
use crate::corpus::{Corpus, FORMAT, Origin};
use crate::explanation::Explanation;
use crate::harness::{Candidate, Harness};
use crate::profile::{Profile, Slowest};
use crate::source::Seeding;
use crate::verdict::Failure;
use std::path::PathBuf;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result};

/// A run shows at most so many suspects that may not be valid.
const MOST_ASSUMED: usize = 3;

/// One candidate on one problem.
#[derive(Clone, Debug)]
pub struct Summary {
    pub problem: String,
    pub candidate: Candidate,
    /// What the origins of all its saved cases have in common.
    pub origin: Origin,
    /// `None` when the cases came from files.
    pub seeding: Option<Seeding>,
    pub situation_names: Vec<String>,
    /// The candidate is known to be wrong.
    pub is_expected_to_fail: bool,

    /// The cases from files that ran before the search, and where they failed.
    pub stored_cases: u64,
    pub stored_hits: Vec<(PathBuf, Hit)>,
    pub has_run_stored: bool,
    pub tally: Tally,
    pub explore: Explore,
    /// The cases that twinfall added to a generator's. Their failures move to `tally`.
    pub explored: Tally,
    /// There is no generator, and `tally` counts the cases of a learned format.
    pub is_learned: bool,
    pub learned_format: Option<String>,
    /// How many recipes an ordinary search has ended with, once it has.
    pub recipes: Option<u64>,
    /// The result of a search for the slowest input.
    pub slowest: Option<Slowest>,
    /// The minimized form of each of the first [`Self::hits`].
    pub shrunk: Vec<Finding>,

    /// The failures to report: equal ones stand once.
    pub findings: Vec<Finding>,
    /// What only a sanitized build shows, or a reference that cannot be trusted, or an input that may
    /// not be valid. These do not fail the run.
    pub suspects: Vec<Finding>,
    /// What an exhaustive search has covered completely.
    pub bound: Option<String>,
    /// How far answers were compared, in whole sentences.
    pub reach: Option<String>,
    /// The run came to its end, and was not killed or interrupted.
    pub has_ended: bool,
    /// It has ended, and not for lack of time.
    pub is_complete: bool,
    /// What ended the run, other than its budget or a failure.
    pub error: Option<Error>,
    /// Where the input that caused `error` was saved.
    pub error_path: Option<PathBuf>,
}

fn origin(harness: &Harness, seeding: Option<Seeding>) -> Origin {
    Origin {
        format: FORMAT,
        verdict: None,
        candidate: harness.candidate.name.clone(),
        seed: seeding.map(|seeding| seeding.seed.to_string()),
        index: None,
        size: seeding.map(|seeding| seeding.sizes),
        method: seeding.map(|seeding| seeding.method),
        generator_version: harness.problem.generator_version(),
        variables: Default::default(),
        inferred: false,
        suspect: false,
        explored: None,
        answer_digest: None,
        program: harness.candidate.record.clone(),
        problem: harness.problem.record(),
    }
}

impl Summary {
    pub fn new(harness: &Harness, seeding: Option<Seeding>) -> Self {
        Self {
            problem: harness.problem.name().into(),
            candidate: harness.candidate.clone(),
            origin: origin(harness, seeding),
            seeding,
            situation_names: harness
                .problem
                .situation_names()
                .iter()
                .map(|&name| name.into())
                .collect(),
            is_expected_to_fail: false,
            stored_cases: 0,
            stored_hits: Vec::new(),
            has_run_stored: false,
            tally: Tally::default(),
            explore: Explore::Off,
            explored: Tally::default(),
            is_learned: false,
            learned_format: None,
            recipes: None,
            slowest: None,
            shrunk: Vec::new(),
            findings: Vec::new(),
            suspects: Vec::new(),
            bound: None,
            reach: None,
            has_ended: false,
            is_complete: false,
            error: None,
            error_path: None,
        }
    }

    /// How long it has searched, explored cases included.
    pub fn seconds(&self) -> f64 {
        self.tally.seconds + self.explored.seconds
    }

    /// The most that the candidate has needed on any case.
    pub fn cost(&self) -> Cost {
        let mut cost = self.tally.cost;
        cost.raise_to(self.explored.cost);
        cost
    }

    pub fn is_as_expected(&self) -> bool {
        self.findings.is_empty() != self.is_expected_to_fail
    }

    /// Whether it passed on cases from files alone, for lack of a generator.
    pub fn has_made_no_search(&self) -> bool {
        self.seeding.is_some()
            && self.tally.next == 0
            && self.stored_cases > 0
            && self.is_complete
            && self.findings.is_empty()
    }

    pub fn may_assume_more(&self) -> bool {
        self.suspects.iter().filter(|it| it.assumption.is_some()).count() < MOST_ASSUMED
    }

    /// Adds a suspect, unless one like it is known.
    pub fn add_suspect(&mut self, suspect: Finding) {
        if !self.knows(&suspect) && (suspect.assumption.is_none() || self.may_assume_more()) {
            self.suspects.push(suspect);
        }
    }

    pub fn knows(&self, suspect: &Finding) -> bool {
        let is_same = |it: &Finding| match &suspect.assumption {
            Some(_) => it.assumption == suspect.assumption,
            None => {
                it.assumption.is_none()
                    && it.is_doubted == suspect.is_doubted
                    && it.failure.is_like(&suspect.failure)
            }
        };
        self.suspects.iter().any(is_same)
    }

    /// Takes back one of [`Self::hits`], which has not been shrunk.
    pub fn remove_hit(&mut self, number: usize) {
        match number.checked_sub(self.stored_hits.len()) {
            Some(number) => self.tally.remove_hit(number),
            None => {
                self.stored_hits.remove(number);
                // That hit may have kept the later files from running.
                self.has_run_stored &= self.tally.next > 0;
            }
        }
    }

    /// Each situation with the number of cases that met it.
    pub fn coverage(&self) -> impl Iterator<Item = (&str, u64)> {
        let counts = self.tally.situations.iter().copied().chain(std::iter::repeat(0));
        self.situation_names.iter().map(String::as_str).zip(counts)
    }

    /// The failures to shrink, each with the file that it came from.
    pub fn hits(&self) -> impl Iterator<Item = (Option<&PathBuf>, &Hit)> {
        let stored = self.stored_hits.iter().map(|(path, hit)| (Some(path), hit));
        stored.chain(self.tally.hits.iter().map(|hit| (None, hit)))
    }

    /// Fills `findings` from `shrunk`.
    pub fn list_findings(&mut self) {
        let mut findings: Vec<Finding> = Vec::new();
        for ((_, hit), finding) in self.hits().zip(&self.shrunk) {
            let is_same = |it: &Finding| {
                it.failure.is_like(&finding.failure) && it.failure.input == finding.failure.input
            };
            if !findings.iter().any(is_same) {
                findings.push(Finding {
                    hits: self.tally.hits_like(&hit.failure).max(1),
                    ..finding.clone()
                });
            }
        }
        self.findings = findings;
    }
}

/// A failure as it is reported.
#[derive(Clone, Debug)]
pub struct Finding {
    pub failure: Failure,
    pub index: Option<u64>,
    /// How many cases failed with its verdict at its site.
    pub hits: u64,
    pub original_bytes: usize,
    pub shrink_calls: u64,
    /// Shrinking ran out of its budget, or was interrupted.
    pub cut_short: bool,
    pub explanation: Option<Explanation>,
    /// Set if it was shrunk by its recipe.
    pub profile: Option<Profile>,
    /// Sentences for the report that are about the case rather than about the failure.
    pub remarks: Vec<String>,
    /// `None` if it could not be saved.
    pub path: Option<PathBuf>,
    /// Only inference says that the input is valid.
    pub is_inferred: bool,
    pub is_suspect: bool,
    /// It is a suspect because the reference cannot be trusted on it.
    pub is_doubted: bool,
    /// Set for an explored case that may not be valid: the lines of format that rule it out.
    pub assumption: Option<String>,
    /// The smallest failing case that the generator itself made, where validity was only inferred.
    pub generated: Option<Failure>,
    pub generated_path: Option<PathBuf>,
}

impl Finding {
    pub fn unshrunk(Hit { index, failure }: Hit) -> Self {
        Self {
            original_bytes: failure.input.len(),
            failure,
            index,
            hits: 1,
            shrink_calls: 0,
            cut_short: false,
            explanation: None,
            profile: None,
            remarks: Vec::new(),
            path: None,
            is_inferred: false,
            is_suspect: false,
            is_doubted: false,
            assumption: None,
            generated: None,
            generated_path: None,
        }
    }

    /// Whether it is a suspect that only a build with sanitizers shows.
    pub fn needs_sanitizers(&self) -> bool {
        let is_explored = self.assumption.is_some()
            || self.failure.explored.is_some() && self.failure.verdict.is_limit();
        self.is_suspect && !self.is_doubted && !is_explored
    }

    /// Saves its cases and notes where.
    pub fn save(&mut self, corpus: &Corpus, problem: &str, origin: &Origin) -> Result<()> {
        let save = |failure: &Failure| {
            let (verdict, variables) = (Some(failure.verdict), failure.variables);
            let inferred = self.is_inferred && failure.input == self.failure.input;
            let (index, suspect, explored) = (self.index, self.is_suspect, self.failure.explored);
            let origin =
                Origin { verdict, index, variables, inferred, suspect, explored, ..origin.clone() };
            corpus.save(problem, &failure.input, failure.expected.as_deref(), &origin)
        };
        (self.path, self.generated_path) = (None, None);
        self.path = Some(save(&self.failure)?);
        self.generated_path = self
            .generated
            .as_ref()
            .filter(|it| it.input != self.failure.input)
            .map(save)
            .transpose()?;
        Ok(())
    }
}
