//! Sources make inputs, and nothing else.

#[cfg(feature = "cli")]
pub mod aimed;
#[cfg(feature = "cli")]
mod blank;
#[cfg(feature = "cli")]
pub mod explored;
#[cfg(feature = "cli")]
pub mod format;
mod function;
#[cfg(feature = "cli")]
mod generated;
#[cfg(feature = "cli")]
pub mod generators;
#[cfg(feature = "cli")]
pub mod mix;
#[cfg(feature = "cli")]
mod pace;
mod seeding;
mod sizes;

#[cfg(feature = "cli")]
pub use blank::BlankSource;
pub use function::FunctionSource;
#[cfg(feature = "cli")]
pub use generated::GeneratorSource;
pub use seeding::{Method, Seeding, fresh_seed};
pub use sizes::{Schedule, Sizes};

use crate::codec::{Batch, Codec, Input};
use crate::evidence::{Evidence, Judgement};
use std::ops::Range;
use std::time::Instant;
use twinfall_core::error::Result;

/// An input, or the judgement on an index that has none.
pub type Offer<C> = Result<Input<C>, Judgement>;

/// One thread's maker of inputs. Input `i` depends on the seeding and on `i` alone.
pub trait Source<C: Codec> {
    /// The inputs of one or more indices from the start of `indices`. Nothing follows an error.
    fn make(
        &mut self,
        codec: &C,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<C>>>;

    /// Tells the source that only `--time` ends this search. The source may then skip cases of a
    /// slow generator or a large size, to leave time for the others.
    fn share_time(&mut self, _deadline: Instant) {}

    /// Called when the reference was too slow for an input of the latest batch.
    fn note_unanswered(&mut self, _index: u64) {}

    /// Whether an input of the latest batch was garbled by a warm runner, and so proves nothing.
    fn is_garbled(&mut self, _index: u64) -> Result<bool> {
        Ok(false)
    }

    /// Called when the oracle rejects an input of the latest batch. A source that
    /// promises valid inputs makes that an error. `objection` completes "a case that ...".
    fn note_invalid(&mut self, _index: u64, _objection: &str) -> Result<()> {
        Ok(())
    }

    /// Called when the candidate has gone wrong on an input, which from now on exists only as text.
    /// The source may record in the evidence how the input was made, such as the generator's
    /// command.
    fn note_failure(
        &mut self,
        _codec: &C,
        _seeding: &Seeding,
        _index: u64,
        _failure: &mut Evidence,
    ) -> Result<()> {
        Ok(())
    }
}
