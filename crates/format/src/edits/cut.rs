//! Cuts a large case down to the length that its failure needs.
//!
//! Each attempt on such a case costs one parse and two slow runs, so these passes make few
//! attempts.

use crate::edits::edit::Ids;
use crate::edits::editor::Target;
use crate::edits::passes::Passes;
use std::ops::Range;

/// Only this many of a case's sizes, sequences and texts are cut. The first ones are taken, which
/// are the outermost.
const MAX_TARGETS: usize = 8;
/// Many failures show in any part of a case, so keeping 1/1024 and 1/32 of it is tried before
/// halving.
const KEPT_FRACTIONS: [usize; 2] = [1024, 32];

const MODES: &[Ids] = &[Ids::ContractInOrder, Ids::Shift, Ids::Drop, Ids::Rank];
/// A single way of renumbering labels such as vertex numbers. One is enough when a sequence or a
/// text is cut, since no label refers to its elements. It is also enough for deleting a middle
/// part, which is tried only because of rules about the two ends.
const ONE_MODE: &[Ids] = &[Ids::Shift];

fn modes(target: Target) -> &'static [Ids] {
    if matches!(target, Target::Size(_)) { MODES } else { ONE_MODE }
}

/// Searches between `refused` and `enough` for the least size for which `is_enough` returns true,
/// until the uncertainty is at most 1/`parts` of the size. It starts with geometric means, so most
/// attempts are small and quick.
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
    /// The part of the best case that has the index `ordinal` among the parts that can be
    /// shortened: first sizes such as N, then sequences with no count, then texts. A cut may
    /// renumber the later parts.
    fn target(&self, ordinal: usize) -> Option<Target> {
        let (editor, best) = (self.editor, (!self.shrinker.is_spent()).then(|| self.best())?);
        let sizes = editor.sizes(&best).into_iter().map(Target::Size).take(MAX_TARGETS);
        let sequences = best.free_sequences().map(Target::Sequence).take(MAX_TARGETS);
        let texts = (0..best.len().min(MAX_TARGETS)).filter(|&it| editor.is_free_text(&best, it));
        sizes.chain(sequences).chain(texts.map(Target::Text)).nth(ordinal)
    }

    /// Deletes a run in the first of `modes` that gives a valid case of at most `most_bytes`, and
    /// returns whether that case still fails. `None` if no mode gives a case to run.
    fn delete_run(
        &mut self,
        target: Target,
        run: Range<usize>,
        modes: &[Ids],
        most_bytes: usize,
    ) -> Option<bool> {
        let (editor, best, calls) = (self.editor, self.best(), self.shrinker.calls());
        modes.iter().find_map(|&mode| {
            let shorter = || editor.delete(&best, target, run.clone(), mode);
            let is_accepted =
                self.offer(|| shorter().filter(|it| it.text.bytes.len() <= most_bytes));
            (self.shrinker.calls() > calls).then_some(is_accepted)
        })
    }

    /// Keeps only the first `kept` elements, and returns whether the case still fails.
    fn keep_start(&mut self, target: Target, kept: usize) -> bool {
        let run = kept..target.length(&self.best());
        self.delete_run(target, run, modes(target), usize::MAX) == Some(true)
    }

    /// Finds the exact length that a large failure needs, such as that of a short array.
    pub fn trim_ends(&mut self) {
        self.shrinker.start_pass("trim_ends");
        for ordinal in 0..MAX_TARGETS {
            let target = if self.is_large() { self.target(ordinal) } else { None };
            let Some(target) = target else { break };
            if let Some(kept @ 1..) = target.length(&self.best()).checked_sub(1)
                && self.keep_start(target, kept)
            {
                bisect(0, kept as i64, i64::MAX, |kept| self.keep_start(target, kept as usize));
            }
        }
    }

    /// Finds roughly the length that a failure needs, with as few failing runs as possible.
    pub fn bisect_lengths(&mut self, parts: i64) {
        self.shrinker.start_pass("bisect_lengths");
        for ordinal in 0..MAX_TARGETS {
            let Some(target) = self.target(ordinal) else { break };
            let length = target.length(&self.best()) as i64;
            bisect(0, length, parts, |kept| self.keep_start(target, kept as usize));
        }
    }

    pub(super) fn cut_huge(&mut self) {
        self.shrinker.start_pass("cut_huge");
        while self.wants_cut() {
            let bytes = self.shrinker.best_bytes();
            // First cut the numbers that give a list's length, such as M before M edges. A number
            // that only limits labels, such as N for vertices 1..N, is slow to cut and seldom saves
            // as many bytes.
            for is_count in [true, false] {
                // One quick cut of any list is better than many halvings of the first list.
                self.for_each_target(is_count, Self::keep_little);
                self.for_each_target(is_count, Self::halve);
            }
            if self.shrinker.best_bytes() == bytes {
                break;
            }
        }
    }

    /// Calls `cut` on parts of the best case. If `is_count` is true, these are the numbers that
    /// give a list's length and the sequences that have no such number. Otherwise they are the
    /// numbers that only limit labels, such as N for vertices 1..N.
    fn for_each_target(&mut self, is_count: bool, cut: fn(&mut Self, Target)) {
        let editor = self.editor;
        for ordinal in 0..MAX_TARGETS {
            let is_free = self.best().sequences.get(ordinal).is_some_and(|it| it.is_free);
            if is_count && is_free && self.wants_cut() {
                cut(self, Target::Sequence(ordinal));
            }
            let sizes = self.wants_cut().then(|| editor.sizes(&self.best()));
            if let Some(&word) = sizes.iter().flatten().nth(ordinal)
                && editor.column(&self.best(), word).is_count == is_count
            {
                cut(self, Target::Size(word));
            }
        }
    }

    fn wants_cut(&self) -> bool {
        self.shrinker.best().text.is_huge() && !self.shrinker.is_spent()
    }

    /// Tries to keep only the first 1/1024 of the elements of `target`, and then the first 1/32. If
    /// a rule such as a grid's frame forbids that, it keeps as many elements, half from each end.
    fn keep_little(&mut self, target: Target) {
        let length = target.length(&self.best());
        for kept in KEPT_FRACTIONS.iter().map(|share| length / share).filter(|&kept| kept > 1) {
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
            && let runs = [half..length, 0..half, quarter..quarter + half]
            && runs.into_iter().any(|run| self.try_cut(target, run) == Some(true))
        {}
    }

    /// Like [`Self::delete_run`], but the case must lose at least an eighth of its bytes.
    fn try_cut(&mut self, target: Target, run: Range<usize>) -> Option<bool> {
        let is_middle = run.start > 0 && run.end < target.length(&self.best());
        let modes = if is_middle { ONE_MODE } else { modes(target) };
        self.delete_run(target, run, modes, self.best().text.bytes.len() / 8 * 7)
    }
}
