//! The keys of `campaign.json`. Renaming or removing one needs a new format number and a migration.

use super::state::State;
use crate::corpus::format_1::{StoredMethod, StoredOrigin, StoredSizes, StoredVerdict};
use crate::engine::{Distinct, Finding, Hit, Kind, Shard, Summary, Tally};
use crate::evaluator::Candidate;
use crate::evidence::{Contrast, Doubt, DoubtKind, Evidence, Explore};
use crate::explanation::{Explanation, Frame};
use crate::profile::{Growth, Profile, Slowest, Unit};
use crate::sources::Seeding;
use crate::stored::{Stores, stored_enum, stored_struct};
use crate::verdict::Check;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Blame, Error, Party};

stored_struct!(StoredState for State {
    "format" => format: u32,
    "cases" => cases: Option<u64>,
    "shard" => shard: Option<StoredShard>,
    "keep_going" => keep_going: bool,
    "runs" => runs: Vec<StoredRun>
});

stored_struct!(StoredShard for Shard { "number" => number: u64, "of" => of: u64 });

stored_struct!(StoredRun for Summary {
    "problem" => problem: String,
    "candidate" => candidate: StoredCandidate,
    "origin" => origin: StoredOrigin,
    "source" => seeding: Option<StoredSeeding>,
    "situation_names" => situation_names: Vec<String>,
    "is_expected_to_fail" => is_expected_to_fail: bool,
    "explore" => explore: StoredExplore,
    "is_learned" => is_learned: bool,
    "learned_format" => learned_format: Option<String>,
    "tally" => tally: StoredTally,
    "other_tallies" => other_tallies: BTreeMap<String, StoredTally>,
    "seconds" => seconds: f64,
    "slowest" => slowest: Option<StoredSlowest>,
    "failures" => failures: Vec<StoredFinding>,
    "suspects" => suspects: Vec<StoredFinding>,
    "bound" => bound: Option<String>,
    "reach" => reach: Option<String>,
    "has_ended" => has_ended: bool,
    "is_complete" => is_complete: bool,
    "error" => error: Option<StoredError>,
    "error_path" => error_path: Option<PathBuf>,
    #[serde(default)] "has_unrun_cases" => has_unrun_cases: bool
});

// The run's origin holds the record.
stored_struct!(StoredCandidate for Candidate {
    "name" => name: String,
    "replay_arguments" => replay_arguments: Vec<String>,
    "older_standard" => older_standard: Option<String>,
    "stated_limits" => stated_limits: Option<Vec<String>>,
    "digest" => digest: String;
    record, has_set_time_limit
});

stored_struct!(StoredSeeding for Seeding {
    "seed" => seed: u64, "sizes" => sizes: StoredSizes, "method" => method: StoredMethod
});

stored_enum!(StoredExplore for Explore { "auto" => Auto, "off" => Off, "trust" => Trust });

stored_struct!(#[derive(Default)] #[serde(default)] StoredTally for Tally {
    "next" => next: u64,
    "is_exhausted" => is_exhausted: bool,
    "cases" => cases: u64,
    "checks" => checks: BTreeMap<StoredCheck, u64>,
    "invalid" => invalid: u64,
    "unjudged" => unjudged: u64,
    "situations" => situations: Vec<u64>,
    "warm" => warm: u64,
    "cold" => cold: u64,
    "cost" => cost: StoredCost,
    "distinct" => distinct: Vec<u64>,
    "hits" => hits: Vec<StoredHit>,
    "kinds" => kinds: Vec<(StoredKind, u64)>,
    "seconds" => seconds: f64
});

stored_struct!(#[derive(Default)] StoredCost for Cost {
    "input_bytes" => input_bytes: usize, "seconds" => seconds: f64, "memory" => memory: u64
});

stored_struct!(StoredKind for Kind { "verdict" => verdict: StoredVerdict, "site" => site: String });

stored_struct!(StoredHit for Hit {
    "index" => index: Option<u64>, "failure" => evidence: StoredEvidence, "file" => file: Option<PathBuf>
});

stored_struct!(StoredDoubt for Doubt {
    "kind" => kind: StoredDoubtKind, "text" => text: String, "assumption" => assumption: Option<String>,
    #[serde(default)] "risk" => risk: u8
});

stored_enum!(StoredDoubtKind for DoubtKind {
    "input" => Input, "reference" => Reference, "answer" => Answer, "limit" => Limit,
    "sanitizer" => Sanitizer, "relation" => Relation, "draft" => Draft
});

stored_struct!(StoredContrast for Contrast {
    "title" => title: String, "input" => input: Option<StoredBytes>, "output" => output: StoredBytes
});

stored_struct!(StoredEvidence for Evidence {
    "verdict" => verdict: StoredVerdict,
    #[serde(default)] "doubts" => doubts: Vec<StoredDoubt>,
    "site" => site: String,
    "check" => check: StoredCheck,
    "input" => input: StoredBytes,
    "expected" => expected: Option<StoredBytes>,
    "actual" => actual: StoredBytes,
    #[serde(default)] "contrasts" => contrasts: Vec<StoredContrast>,
    "notes" => notes: Vec<String>,
    "stderr" => stderr: StoredBytes,
    "is_fatal" => is_fatal: bool,
    "generator_call" => generator_call: Option<String>,
    "explored" => explored: Option<u64>,
    "hash_seed" => variables: Option<u32>;
    is_unconfirmed, lacks_crash_line, may_depend_on_variables
});

stored_struct!(StoredFinding for Finding {
    "failure" => evidence: StoredEvidence,
    "index" => index: Option<u64>,
    #[serde(default)] "excerpt" => excerpt: Option<StoredEvidence>,
    "found_as" => found_as: StoredKind,
    "original_bytes" => original_bytes: usize,
    "shrink_calls" => shrink_calls: u64,
    "cut_short" => cut_short: bool,
    "explanation" => explanation: Option<StoredExplanation>,
    "profile" => profile: Option<StoredProfile>,
    "remarks" => remarks: Vec<String>,
    "path" => path: Option<PathBuf>,
    #[serde(default)] "is_inferred" => is_unvalidated: bool,
    "generated" => generated: Option<StoredEvidence>,
    "generated_path" => generated_path: Option<PathBuf>;
    is_explained, diagnosis
});

stored_struct!(StoredSlowest for Slowest {
    "cost" => cost: StoredCost,
    "is_cut_off" => is_cut_off: bool,
    "time_limit" => time_limit: f64,
    "memory_limit" => memory_limit: u64,
    "peak_memory" => peak_memory: u64,
    "is_inferred" => is_inferred: bool,
    "profile" => profile: StoredProfile,
    "path" => path: Option<PathBuf>
});

stored_struct!(StoredProfile for Profile {
    "recipe" => recipe: String,
    "specimen" => specimen: Option<StoredBytes>,
    "growth" => growth: Option<StoredGrowth>,
    "hottest" => hottest: Option<String>
});

stored_struct!(StoredGrowth for Growth {
    "name" => name: String,
    "others" => others: Vec<String>,
    "exponent" => exponent: f64,
    "unit" => unit: StoredUnit,
    "points" => points: Vec<(f64, f64)>
});

stored_enum!(StoredUnit for Unit {
    "steps" => Steps, "seconds" => Seconds, "interpreted-seconds" => InterpretedSeconds, "bytes" => Bytes
});

stored_struct!(StoredExplanation for Explanation {
    "culprit" => culprit: String,
    "is_first" => is_first: bool,
    "before" => before: String,
    "focus" => focus: Option<(usize, usize)>,
    "expected" => expected: String,
    "actual" => actual: String,
    #[serde(default)] "frames" => frames: Vec<StoredFrame>,
    #[serde(default)] "moves_left_out" => moves_left_out: usize
});

stored_struct!(StoredFrame for Frame {
    "caption" => caption: String,
    "board" => board: String,
    "focus" => focus: Option<(usize, usize)>,
    "is_culprit" => is_culprit: bool
});

stored_struct!(StoredBlame for Blame {
    "party" => party: StoredParty,
    "what" => what: String,
    "input" => input: Option<StoredBytes>,
    "index" => index: Option<u64>
});

stored_enum!(StoredParty for Party {
    "Generator" => Generator, "Validator" => Validator, "Reference" => Reference,
    "Candidate" => Candidate, "Checker" => Checker, "Interactor" => Interactor
});

stored_enum!(StoredCheck for Check {
    "reference" => Reference, "relation" => Relation, "fast-engine" => FastEngine,
    "saved-answer" => SavedAnswer, "checker" => Checker, "interactor" => Interactor,
    "limits" => Limits
});

#[derive(Serialize, Deserialize)]
pub enum StoredError {
    /// A usage error, or a fault of the machine. Either is cleared when the campaign resumes.
    Usage(String),
    Blame(StoredBlame),
    Interrupted,
}

impl Stores<Error> for StoredError {
    fn store(error: &Error) -> Self {
        match error {
            Error::Usage(message) | Error::Machine(message) | Error::NotInstalled(message) => {
                Self::Usage(message.clone())
            }
            Error::Blame(blame) => Self::Blame(StoredBlame::store(blame)),
            Error::Interrupted => Self::Interrupted,
        }
    }

    fn load(self) -> Error {
        match self {
            Self::Usage(message) => Error::Usage(message),
            Self::Blame(blame) => Error::Blame(Box::new(blame.load())),
            Self::Interrupted => Error::Interrupted,
        }
    }
}

/// Bytes are a string where they can be one, so that a person can read a checkpoint.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredBytes {
    Text(String),
    Raw(Vec<u8>),
}

impl Stores<Vec<u8>> for StoredBytes {
    fn store(bytes: &Vec<u8>) -> Self {
        String::from_utf8(bytes.clone()).map_or_else(|it| Self::Raw(it.into_bytes()), Self::Text)
    }

    fn load(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into(),
            Self::Raw(bytes) => bytes,
        }
    }
}

impl Stores<Arc<Vec<u8>>> for StoredBytes {
    fn store(bytes: &Arc<Vec<u8>>) -> Self {
        Self::store(&**bytes)
    }

    fn load(self) -> Arc<Vec<u8>> {
        Arc::new(self.load())
    }
}

impl Stores<BTreeMap<Kind, u64>> for Vec<(StoredKind, u64)> {
    fn store(counts: &BTreeMap<Kind, u64>) -> Self {
        counts.iter().map(|(kind, &count)| (StoredKind::store(kind), count)).collect()
    }

    fn load(self) -> BTreeMap<Kind, u64> {
        self.into_iter().map(Stores::load).collect()
    }
}

impl Stores<Distinct> for Vec<u64> {
    fn store(distinct: &Distinct) -> Self {
        distinct.0.iter().copied().collect()
    }

    fn load(self) -> Distinct {
        Distinct(self.into_iter().collect())
    }
}
