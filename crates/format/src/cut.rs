//! Cuts a huge case down to a size that the other passes can afford.
//!
//! Every try at a huge case costs a reading of it and two slow runs. So the tries here are few, and
//! each would take away a large part.

use crate::edit::Ids;
use crate::editor::Case;
use crate::passes::{Passes, length_at};
use std::ops::Range;
use twinfall_core::shrink::ShrinkerExt;

/// Only this many sizes and sequences are cut. The first ones are the outermost.
const OUTERMOST: usize = 8;
/// Many failures show in any part of a case, so these small shares of it are tried before halves.
const SHARES: [usize; 2] = [1024, 32];

const MODES: &[Ids] = &[Ids::ContractInOrder, Ids::Shift, Ids::Drop, Ids::Rank];
/// One mode is enough where there are no ids to treat, and for a middle part, which is deleted only
/// for the sake of rules about the ends.
const ONE_MODE: &[Ids] = &[Ids::Shift];

/// Something that can be made shorter.
#[derive(Clone, Copy)]
enum Target {
    /// A word that counts things or bounds ids.
    Size(usize),
    /// A sequence that no word counts.
    Sequence(usize),
}

impl Target {
    fn length(self, case: &Case) -> usize {
        match self {
            Self::Size(word) => length_at(case, word),
            Self::Sequence(number) => case.sequences.get(number).map_or(0, |it| it.len()),
        }
    }
}

impl Passes<'_, '_> {
    pub fn cut_huge(&mut self) {
        self.shrinker.start_pass("cut_huge");
        while self.wants_cut() {
            let bytes = self.shrinker.best_bytes();
            // Counts go first, since a mere bound on ids is slow to cut and seldom gains as much.
            for is_count in [true, false] {
                // One quick cut of any target is better than many halvings of the first.
                self.for_each_target(is_count, Self::keep_little);
                self.for_each_target(is_count, Self::halve);
            }
            if self.shrinker.best_bytes() == bytes {
                break;
            }
        }
    }

    /// Cuts either the counts and the uncounted sequences, or the sizes that only bound ids.
    fn for_each_target(&mut self, is_count: bool, cut: fn(&mut Self, Target)) {
        let editor = self.editor;
        for ordinal in 0..OUTERMOST {
            let is_free = self.best().sequences.get(ordinal).is_some_and(|it| it.is_free);
            if is_count && is_free && self.wants_cut() {
                cut(self, Target::Sequence(ordinal));
            }
            let sizes = self.wants_cut().then(|| editor.sizes(&self.best()));
            if let Some(&word) = sizes.iter().flatten().nth(ordinal)
                && editor.columns[self.best().place(word).slot].is_count == is_count
            {
                cut(self, Target::Size(word));
            }
        }
    }

    fn wants_cut(&self) -> bool {
        self.shrinker.best().text.is_huge() && !self.shrinker.is_spent()
    }

    /// Keeps only the start or, where a rule such as a grid's frame forbids that, both ends.
    fn keep_little(&mut self, target: Target) {
        let length = target.length(&self.best());
        for kept in SHARES.map(|share| length / share).into_iter().filter(|&kept| kept > 1) {
            let runs = [kept..length, kept / 2..length - kept / 2];
            if runs.into_iter().find_map(|run| self.try_cut(target, run)) == Some(true) {
                break;
            }
        }
    }

    fn halve(&mut self, target: Target) {
        while self.wants_cut()
            && let length @ 2.. = target.length(&self.best())
            && let (half, quarter) = (length / 2, length / 4)
            && [half..length, 0..half, quarter..quarter + half]
                .into_iter()
                .any(|run| self.try_cut(target, run) == Some(true))
        {}
    }

    /// Deletes a run in the first way that gives a valid and much shorter case, and returns whether
    /// that still fails. `None` if there is no such way.
    fn try_cut(&mut self, target: Target, run: Range<usize>) -> Option<bool> {
        let (editor, best, calls) = (self.editor, self.best(), self.shrinker.calls());
        let most_bytes = best.text.bytes.len() / 8 * 7;
        let is_middle = run.start > 0 && run.end < target.length(&best);
        let modes =
            if is_middle || matches!(target, Target::Sequence(_)) { ONE_MODE } else { MODES };
        for &mode in modes {
            let is_accepted = self.offer(|| {
                let case = match target {
                    Target::Size(word) => editor.remove(&best, word, run.clone(), mode),
                    Target::Sequence(number) => editor.delete(&best, number, run.clone()),
                }?;
                (case.text.bytes.len() <= most_bytes).then_some(case)
            });
            if self.shrinker.calls() > calls {
                return Some(is_accepted);
            }
        }
        None
    }
}
