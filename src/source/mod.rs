//! Sources make inputs, and nothing else.

mod drawn;
#[cfg(feature = "cli")]
pub mod generators;
mod seeding;

pub use drawn::Drawn;
pub use seeding::{Method, Seeding, Sizes, fresh_seed};

use crate::codec::{Batch, Codec, Input};
use std::ops::Range;
use twinfall_core::error::Result;

/// One thread's maker of inputs. Input `i` depends on the seeding and on `i` alone.
pub trait Source<C: Codec> {
    /// The inputs of one or more indices from the start of `indices`. An index may have none.
    /// Nothing follows an error.
    fn make(
        &mut self,
        codec: &C,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Option<Input<C>>>>;

    /// Whether an input of the latest batch came of a warm runner's mistake, and so proves nothing.
    fn disowns(&mut self, _index: u64) -> Result<bool> {
        Ok(false)
    }

    /// Is told that the oracle does not allow an input of the latest batch. A source that
    /// promises valid inputs makes that an error. `objection` completes "a case that ...".
    fn note_invalid(&mut self, _index: u64, _objection: &str) -> Result<()> {
        Ok(())
    }

    /// Is told that the candidate failed on an input, which from now on exists only as this text.
    fn note_failure(
        &mut self,
        _codec: &C,
        _seeding: &Seeding,
        _index: u64,
        _text: &[u8],
    ) -> Result<()> {
        Ok(())
    }
}
