//! A source that is a function in this process.

use super::{Method, Offer, Seeding, Source};
use crate::codec::{Batch, Codec, Input};
use crate::guard::generated;
use std::ops::Range;
use twinfall_core::choice::Size;
use twinfall_core::error::Result;

pub struct FunctionSource<C: Codec>(pub fn(&C, &Seeding, u64) -> C::Case);

impl<C: Codec> Source<C> for FunctionSource<C> {
    fn make(
        &mut self,
        codec: &C,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<C>>> {
        let mut inputs = Batch::new();
        for index in indices {
            let size = match seeding.method {
                Method::Exhaustive => Size::Small,
                Method::Generator | Method::Noise | Method::Slowest => seeding.size(index),
            };
            let case = generated(|| self.0(codec, seeding, index));
            // A batch holds no more than one large case, which keeps its memory small.
            let is_last = case.is_err() || size >= Size::Large;
            let is_at_limits = size == Size::Max;
            inputs
                .push(case.map(|case| Ok(Input { is_at_limits, ..Input::new(case, Some(index)) })));
            if is_last {
                break;
            }
        }
        inputs
    }
}
