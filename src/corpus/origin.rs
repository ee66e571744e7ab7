//! The `.toml` file that says where a saved case came from.

use crate::campaign::{Method, Sizes, Source};
use crate::matchup::Matchup;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub format: u32,
    /// `None` when it was not the candidate that failed.
    pub verdict: Option<Verdict>,
    pub candidate: String,
    /// A string, because TOML's integers are signed.
    pub seed: Option<String>,
    pub index: Option<u64>,
    pub size: Option<Sizes>,
    pub method: Option<Method>,
    pub generator_version: String,
}

impl Origin {
    pub fn new(matchup: &Matchup, source: Option<Source>) -> Self {
        Self {
            format: FORMAT,
            verdict: None,
            candidate: matchup.candidate.name.clone(),
            seed: source.map(|source| source.seed.to_string()),
            index: None,
            size: source.map(|source| source.sizes),
            method: source.map(|source| source.method),
            generator_version: matchup.subject.generator_version(),
        }
    }
}
