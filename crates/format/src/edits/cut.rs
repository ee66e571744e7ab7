//! Cuts a large case down to the length that its failure needs.
//!
//! Every try at such a case costs a reading of it and two slow runs, so the tries here are few.

use crate::edits::edit::{Edit, Ids};
use crate::edits::editor::{Case, Editor};
use crate::edits::passes::{Passes, length_at};
use std::ops::Range;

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
    /// A text whose length no word gives.
    Text(usize),
}

impl Target {
    fn length(self, case: &Case) -> usize {
        match self {
            Self::Size(word) => length_at(case, word),
            Self::Sequence(number) => case.sequences.get(number).map_or(0, |it| it.len()),
            Self::Text(word) => case.text.word(word).len(),
        }
    }

    fn without(
        self,
        editor: Editor<'_>,
        case: &Case,
        run: Range<usize>,
        mode: Ids,
    ) -> Option<Case> {
        match self {
            Self::Size(word) => editor.remove(case, word, run, mode),
            Self::Sequence(number) => editor.delete(case, number, run),
            Self::Text(word) => {
                let mut edit = Edit::new(case);
                edit.delete_letters(word, run);
                edit.finish(editor.grammar).filter(|it| it.len() == case.len())
            }
        }
    }

    fn modes(self) -> &'static [Ids] {
        if matches!(self, Self::Size(_)) { MODES } else { ONE_MODE }
    }
}

/// Narrows down the least size that `is_enough`, until the rest is one part in `parts`. It halves the
/// ratio before the difference, so most tries are small and quick.
pub fn bisect(
    mut refused: i64,
    mut enough: i64,
    parts: i64,
    mut is_enough: impl FnMut(i64) -> bool,
) {
    while enough.saturating_sub(refused) > (enough / parts).max(1) {
        let middle = match refused >= 0 && enough / 2 > refused {
            true => (refused.max(1) as f64 * enough as f64).sqrt() as i64,
            false => refused.midpoint(enough),
        };
        let middle = middle.max(refused + 1);
        *(if is_enough(middle) { &mut enough } else { &mut refused }) = middle;
    }
}

impl Passes<'_, '_> {
    /// The first few things that can be made shorter. A cut may renumber the later ones.
    fn target(&self, ordinal: usize) -> Option<Target> {
        let (editor, best) = (self.editor, self.best());
        let sizes = editor.sizes(&best).into_iter().map(Target::Size);
        let sequences = (0..best.sequences.len()).filter(|&it| best.sequences[it].is_free);
        let is_free = |&word: &usize| {
            editor.number(&best, word).is_none()
                && editor.columns[best.place(word).slot].length_from.is_none()
        };
        let texts = (0..best.len().min(OUTERMOST)).filter(is_free).map(Target::Text);
        sizes
            .take(OUTERMOST)
            .chain(sequences.take(OUTERMOST).map(Target::Sequence))
            .chain(texts)
            .nth(ordinal)
    }

    /// Keeps so many elements from the start, in the first way that is valid, and returns whether that still fails.
    fn keep_start(&mut self, target: Target, kept: usize) -> bool {
        let (editor, best, calls) = (self.editor, self.best(), self.shrinker.calls());
        let run = kept..target.length(&best);
        target.modes().iter().any(|&mode| {
            self.shrinker.calls() == calls
                && self.offer(|| target.without(editor, &best, run.clone(), mode))
        })
    }

    /// Finds the exact length that a large failure needs, such as that of a short array.
    pub fn trim_ends(&mut self) {
        self.shrinker.start_pass("trim_ends");
        for ordinal in 0..OUTERMOST {
            let Some(target) = (self.is_large() && !self.shrinker.is_spent())
                .then(|| self.target(ordinal))
                .flatten()
            else {
                break;
            };
            if let Some(kept @ 1..) = target.length(&self.best()).checked_sub(1)
                && self.keep_start(target, kept)
            {
                bisect(0, kept as i64, i64::MAX, |kept| self.keep_start(target, kept as usize));
            }
        }
    }

    /// Finds roughly the length that a failure needs, with as few failing runs as can be.
    pub fn bisect_lengths(&mut self, parts: i64) {
        self.shrinker.start_pass("bisect_lengths");
        for ordinal in 0..OUTERMOST {
            let Some(target) = (!self.shrinker.is_spent()).then(|| self.target(ordinal)).flatten()
            else {
                break;
            };
            let length = target.length(&self.best()) as i64;
            bisect(0, length, parts, |kept| self.keep_start(target, kept as usize));
        }
    }

    pub(super) fn cut_huge(&mut self) {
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
        for &mode in if is_middle { ONE_MODE } else { target.modes() } {
            let is_accepted = self.offer(|| {
                target
                    .without(editor, &best, run.clone(), mode)
                    .filter(|it| it.text.bytes.len() <= most_bytes)
            });
            if self.shrinker.calls() > calls {
                return Some(is_accepted);
            }
        }
        None
    }
}
