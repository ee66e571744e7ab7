//! Lists the changes of an input that often leave a problem's answer as it is, and makes them.
//!
//! For the layout `N`, `A[N]` they include reordering A, reversing A and adding a number to all of
//! A. Nothing here knows which of them a problem really has: the caller finds that out by running
//! a solution on inputs and their *images*, which are the changed inputs.

mod orders;
mod outline;
mod parts;
mod steps;
mod swaps;
mod values;

use crate::format::Format;
use itertools::Itertools;
use outline::Outline;
use parts::Parts;
use steps::Step;

/// A format with very many names has its last symmetries left out, since each costs runs.
const MAX_SYMMETRIES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymmetryKind {
    /// Puts elements, rows or letters in another order.
    Reorder,
    Reverse,
    /// Gives vertices or other numbered items new numbers.
    Renumber,
    /// Exchanges two like parts, such as the ends of each edge.
    Swap,
    Transpose,
    /// Replaces letters one for one.
    Rename,
    /// Turns the least possible value into the greatest, and so on.
    Mirror,
    Shift,
    Scale,
}

/// One way to change any input of a format.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub kind: SymmetryKind,
    /// Says what is done, in the format's names: `swapping H with W`.
    pub phrase: String,
    steps: Vec<Step>,
}

/// An input after a symmetry.
pub struct Image {
    pub text: Vec<u8>,
    /// What a shift has added, or what a scaling has multiplied by. Otherwise it is 0.
    pub amount: i64,
}

impl Symmetry {
    fn new(kind: SymmetryKind, phrase: String, steps: Vec<Step>) -> Self {
        Self { kind, phrase, steps }
    }

    /// In how many ways it can be applied. A list has many orders, but only one reverse.
    pub fn variants(&self) -> usize {
        self.steps.iter().map(Step::variants).max().unwrap_or(1)
    }
}

impl Format {
    /// The symmetries that this format's inputs may have, with the plainest first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let outline = Outline::of(&self.model);
        let all = [orders::list(&outline), swaps::list(&outline), values::list(&outline)].concat();
        let mut distinct: Vec<Symmetry> = Vec::new();
        for symmetry in all {
            if distinct.iter().all(|it| it.steps != symmetry.steps) {
                distinct.push(symmetry);
            }
        }
        distinct.truncate(MAX_SYMMETRIES);
        distinct
    }

    /// Applies one variant of a symmetry to each test of an input. `None` if that changes nothing,
    /// or if the image breaks a rule.
    pub fn image(&self, input: &[u8], symmetry: &Symmetry, variant: usize) -> Option<Image> {
        let original = Parts::of(&self.model, &self.table(input)?);
        let (mut parts, mut amount) = (original.clone(), 0);
        for step in &symmetry.steps {
            amount += step.apply(&mut parts, variant)?;
        }
        if parts == original {
            return None;
        }
        let text = self.written(parts.text(&self.model)?)?;
        self.validate(&text).is_ok().then_some(Image { text, amount })
    }
}

/// Such as `A, B and C`.
fn joined(names: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(names.into_iter().unique()).split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => String::new(),
    }
}
