//! What the passes need to know about the words of one slot.

use crate::model::Slot;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Column {
    /// The decimal places of a slot of numbers; `None` for text.
    pub places: Option<u8>,
    /// The range of the value, in units of the last decimal place, or for text, of the length.
    pub least: i128,
    pub most: i128,
    pub alphabet: BTreeSet<u8>,
    /// The slot that gives the length of this slot's text.
    pub length_from: Option<Slot>,
    /// If the values are ids, such as the ends of edges, the slot that holds their upper bound.
    pub id_of: Option<Slot>,
    /// The slot whose list this slot repeats in another order.
    pub rearranges: Option<Slot>,
    pub is_count: bool,
}

impl Column {
    /// The value in range that is nearest to zero.
    pub fn simplest(&self) -> i128 {
        0.clamp(self.least, self.most)
    }
}
