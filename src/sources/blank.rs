//! The source for an interactor that picks its own secret. Every input is empty.

use super::{Offer, Seeding, Source};
use crate::codec::{Batch, Input, Plain};
use std::ops::Range;
use twinfall_core::error::Result;

pub struct BlankSource;

impl Source<Plain> for BlankSource {
    fn make(&mut self, _: &Plain, _: &Seeding, indices: Range<u64>) -> Batch<Result<Offer<Plain>>> {
        indices.map(|index| Ok(Ok(Input::new(Vec::new(), Some(index))))).collect()
    }
}
