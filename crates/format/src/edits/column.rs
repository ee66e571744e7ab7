//! Tells the shrinking passes which values a variable may have, and how it relates to other
//! variables.

use crate::model::Var;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Column {
    /// The decimal places of a variable of numbers; `None` for text.
    pub places: Option<u8>,
    /// The range of the value, in units of the last decimal place, or for text, of the length.
    pub least: i128,
    pub most: i128,
    pub alphabet: BTreeSet<u8>,
    /// The variable that gives the length of this variable's text.
    pub length_from: Option<Var>,
    /// If the values are labels such as the vertex numbers in `1 <= u <= N`, the variable that
    /// holds their upper bound, here N.
    pub id_of: Option<Var>,
    /// The variable whose list this variable repeats in another order.
    pub rearranges: Option<Var>,
    pub is_count: bool,
}

impl Column {
    /// The value in range that is nearest to zero.
    pub fn simplest(&self) -> i128 {
        0.clamp(self.least, self.most)
    }
}
