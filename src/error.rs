//! Everything that ends a run and is not the candidate's failure.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// Bad usage or input, or something that the machine lacks.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Blame(Box<Blame>),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    /// `action` completes "cannot ...".
    pub fn file(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::Usage(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// `what` is a sentence that starts with the party's name.
    pub fn blame(party: Party, what: impl fmt::Display, input: Option<&[u8]>) -> Self {
        let (what, input) = (what.to_string(), input.map(<[u8]>::to_vec));
        Self::Blame(Box::new(Blame { party, what, input, index: None }))
    }

    /// Notes the index of the case at which this happened.
    pub fn at(mut self, index: u64) -> Self {
        if let Self::Blame(blame) = &mut self {
            blame.index = Some(index);
        }
        self
    }
}

/// One of the parties that a verdict relies on has gone wrong.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("the {party} {what}")]
pub struct Blame {
    pub party: Party,
    pub what: String,
    #[serde(with = "crate::text::bytes::optional")]
    pub input: Option<Vec<u8>>,
    pub index: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Generator,
    Validator,
    Reference,
    Candidate,
    Checker,
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Reference => "reference",
            Self::Candidate => "candidate",
            Self::Checker => "checker",
        })
    }
}
