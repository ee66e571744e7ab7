//! What the engine may ask about evidence once a search has found it, and the causes of doubt that
//! the search then passes over.

use super::{DoubtKind, Evidence};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use twinfall_core::error::Result;

/// Takes a closer look at evidence than a search can afford for every case.
pub trait Arbiter: Send + Sync {
    /// `None` if the evidence stands, and there is nothing to add.
    fn opinion(&self, evidence: &Evidence) -> Result<Option<Opinion>>;

    /// Does slow work that [`Self::opinion`] will need for a wrong answer, such as compiling.
    fn prepare(&self) {}

    /// Which test goes wrong, if the input has several.
    fn failing_test(&self, _: &Evidence) -> Result<Option<FailingTest>> {
        Ok(None)
    }

    fn overlooked(&self) -> &Overlooked;
}

/// The test that goes wrong, in an input with several.
pub struct FailingTest {
    /// Counts from 1.
    pub number: usize,
    pub count: usize,
    /// The evidence on that test alone, or with the others that it takes to show the fault.
    pub excerpt: Option<Evidence>,
    /// Sentences about the excerpt.
    pub remarks: Vec<String>,
}

pub enum Opinion {
    /// The candidate is wrong, and this sentence says what shows it.
    Believed(String),
    /// The candidate may be right. The text names the doubt, and what would settle it.
    Doubted(Cause, String),
}

impl Opinion {
    pub fn cause(&self) -> Option<Cause> {
        if let Self::Doubted(cause, _) = self { Some(*cause) } else { None }
    }
}

/// Why an [`Arbiter`] has a doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Rounding,
    Spacing,
    LetterCase,
    OtherAnswer,
    /// Something points at the reference, such as an overflow in it.
    Reference,
    /// The input's numbers may be too large for the reference.
    LargeNumbers,
    /// The accepted solutions disagree.
    Vote,
    Time,
    Memory,
    /// A cross-check has objected.
    Relation,
}

impl Cause {
    pub fn kind(self) -> DoubtKind {
        match self {
            Self::Rounding | Self::Spacing | Self::LetterCase | Self::OtherAnswer => {
                DoubtKind::Answer
            }
            Self::Reference | Self::LargeNumbers | Self::Vote => DoubtKind::Reference,
            Self::Time | Self::Memory => DoubtKind::Limit,
            Self::Relation => DoubtKind::Relation,
        }
    }
}

/// The causes that a report shows already. The search passes over further cases that have one of them.
#[derive(Debug, Default)]
pub struct Overlooked(Mutex<BTreeSet<Cause>>);

impl Overlooked {
    /// Returns whether the cause is new.
    pub fn add(&self, cause: Cause) -> bool {
        self.0.lock().insert(cause)
    }

    pub fn has(&self, cause: Cause) -> bool {
        self.0.lock().contains(&cause)
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}
