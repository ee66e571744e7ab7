//! The keys of a saved case's `.toml` file. Renaming or removing one needs a new format number and a migration.

use super::{Origin, ProblemRecord, ProgramRecord};
use crate::oracles::Comparison;
use crate::sources::{Method, Sizes};
use crate::statement::{Asked, Statement};
use crate::stored::{Stores, stored_enum, stored_struct};
use crate::verdict::Verdict;
use std::path::PathBuf;
use twinfall_core::variables::{Variable, Variables};

stored_struct!(StoredOrigin for Origin {
    "format" => format: u32,
    "verdict" => verdict: Option<StoredVerdict>,
    "candidate" => candidate: String,
    "seed" => seed: Option<String>,
    "index" => index: Option<u64>,
    "size" => size: Option<StoredSizes>,
    "method" => method: Option<StoredMethod>,
    #[serde(default)] "generator_version" => generator_version: String,
    "python_hash_seed" => variables: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")] "inferred" => inferred: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")] "suspect" => suspect: bool,
    #[serde(skip_serializing_if = "Option::is_none")] "explored" => explored: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")] "assumption" => assumption: Option<String>,
    "answer_digest" => answer_digest: Option<String>,
    "program" => program: Option<StoredProgram>,
    "problem" => problem: Option<StoredProblem>
});

stored_struct!(#[derive(Default)] #[serde(default)] StoredProgram for ProgramRecord {
    "path" => path: PathBuf,
    "command" => command: Option<String>,
    "language" => language: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")] "flags" => flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")] "flags_folder" => flags_folder: Option<PathBuf>,
    "sanitize" => sanitize: bool,
    "time_limit_ms" => time_limit_ms: Option<u64>,
    "memory_limit_mib" => memory_limit_mib: Option<u64>
});

stored_struct!(StoredProblem for ProblemRecord {
    "reference" => reference: Option<PathBuf>,
    #[serde(default)] "fingerprint" => fingerprint: String,
    #[serde(default)] "helpers_digest" => helpers_digest: String,
    "validator" => validator: Option<PathBuf>,
    "checker" => checker: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")] "interactor" => interactor: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] "with" => peers: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")] "package" => package: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] "groups" => groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")] "format" => format: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] "where" => rules: Vec<String>,
    #[serde(default = "lines")] "compare" => compare: StoredComparison,
    "tolerance" => tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")] "io" => named_files: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")] "unique_answers" => has_unique_answers: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")] "any_answer" => compares_first_words: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] "samples" => samples: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] "generators" => generators: Vec<PathBuf>,
    "generators_digest" => generators_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")] "statement" => statement: Option<StoredStatement>
});

stored_struct!(#[derive(Default)] #[serde(default)] StoredStatement for Statement {
    "path" => path: PathBuf,
    "digest" => digest: String,
    "format" => format: Option<String>,
    "usable" => is_usable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")] "unread" => unread: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")] "guesses" => guesses: Vec<String>,
    "objection" => objection: Option<String>,
    "any_answer" => any_answer: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")] "has_tests" => has_tests: bool,
    "own_format" => own_format: Option<PathBuf>,
    "asked" => asked: Option<StoredAsked>
});

stored_struct!(#[derive(Default)] #[serde(default)] StoredAsked for Asked {
    "modulus" => modulus: Option<u64>,
    "count" => is_count: bool,
    "negative" => may_be_negative: bool,
    "list" => may_be_list: bool,
    "empty" => may_be_empty: bool,
    "words" => words: Vec<String>
});

fn lines() -> StoredComparison {
    StoredComparison::Lines
}

stored_enum!(StoredComparison for Comparison {
    "lines" => Lines, "joined" => Joined, "tokens" => Tokens, "exact" => Exact, "kattis" => Kattis,
    "caseless" => Caseless
});

stored_enum!(StoredVerdict for Verdict {
    "wrong-answer" => WrongAnswer, "runtime-error" => RuntimeError, "time-limit" => TimeLimit,
    "memory-limit" => MemoryLimit, "output-limit" => OutputLimit, "flaky" => Flaky
});

stored_enum!(StoredSizes for Sizes {
    "small" => Small, "medium" => Medium, "max" => Max, "mixed" => Mixed
});

stored_enum!(StoredMethod for Method {
    "generator" => Generator, "noise" => Noise, "exhaustive" => Exhaustive, "slowest" => Slowest
});

/// Format 1 knows one variable. Another one needs a key of its own.
impl Stores<Variables> for Option<u32> {
    fn store(variables: &Variables) -> Self {
        let [only] = Variable::ALL;
        variables.get(only)
    }

    fn load(self) -> Variables {
        Variables::default().with(Variable::PythonHashSeed, self)
    }
}
