//! Runs the shrinking passes over a document in order, until none of them makes it smaller.

use crate::edits::edit::Ids;
use crate::edits::editor::{Case, Editor, MAX_WORDS_TRIED, Target};
use std::ops::Range;
use std::rc::Rc;
use twinfall_core::shrink::{LARGE_BYTES, Shrinker};

/// A case with a size of at least this is slow to build and to run.
const HUGE_SIZE: usize = 1000;
/// In a large case, runs shorter than 1/128 of their sequence are not tried.
const MAX_RUNS_PER_SEQUENCE: usize = 128;
/// In a large case, a run length is given up once consecutive failed attempts add up to this many
/// bytes.
const MAX_REFUSED_BYTES: usize = 150_000;

pub struct Passes<'a, 'b> {
    pub shrinker: &'a mut Shrinker<'b, Case>,
    pub editor: Editor<'a>,
}

impl Passes<'_, '_> {
    pub fn best(&self) -> Case {
        Rc::clone(self.shrinker.best())
    }

    /// Builds a case and tries it. Building takes as long as parsing, so it is skipped once the
    /// budget is spent.
    pub fn offer(&mut self, build: impl FnOnce() -> Option<Case>) -> bool {
        !self.shrinker.is_spent() && build().is_some_and(|case| self.shrinker.try_case(case))
    }

    pub fn is_large(&self) -> bool {
        self.shrinker.best_bytes() > LARGE_BYTES
    }

    /// How many words, sizes or sequences a pass tries one at a time.
    pub fn max_tried(&self) -> usize {
        if self.is_large() { 6 } else { MAX_WORDS_TRIED }
    }

    /// As [`Shrinker::try_runs`], but a large case gets only a few tries, with long runs.
    pub fn try_runs(
        &mut self,
        length: impl Fn(&Case) -> usize,
        edit: impl Fn(&Case, Range<usize>) -> Option<Case>,
    ) {
        let mut run = length(&self.best()).next_power_of_two();
        while self.is_large() {
            let (mut end, mut refusals) = (length(&self.best()), 0);
            if run * MAX_RUNS_PER_SEQUENCE < end || run == 0 {
                return;
            }
            let max_refusals = |bytes: usize| (MAX_REFUSED_BYTES / bytes.max(1)).clamp(2, 16);
            while end > 0 && refusals < max_refusals(self.shrinker.best_bytes()) {
                let (best, start) = (self.best(), end.saturating_sub(run));
                refusals = if self.offer(|| edit(&best, start..end)) { 0 } else { refusals + 1 };
                end = start.min(length(&self.best()));
            }
            run /= 2;
        }
        self.shrinker.try_runs(length, edit);
    }

    pub fn shrink(&mut self) {
        let editor = self.editor;
        self.cut_huge();
        self.halve_huge();
        self.shrinker.repeat(|shrinker| {
            shrinker.repeat(|shrinker| {
                let mut passes = Passes { shrinker, editor };
                passes.delete_counted();
                passes.delete_uncounted();
                passes.shorten_text();
                passes.delete_brackets();
                passes.trim_ends();
            });
            if shrinker.is_spent() {
                return;
            }
            let mut passes = Passes { shrinker, editor };
            passes.lower_columns();
            passes.lower_numbers();
            passes.lower_pairs();
            passes.simplify_text();
        });
    }

    /// Tries to halve each huge size before any other pass. Otherwise a size that the failure
    /// needs, such as the largest N, would use up the time before the other sizes were tried.
    fn halve_huge(&mut self) {
        self.shrinker.start_pass("halve_huge");
        let editor = self.editor;
        self.for_each_size(|passes, size, mode| {
            while let best = passes.best()
                && let length @ HUGE_SIZE.. = size.length(&best)
                && let mut halves = [length / 2..length, 0..length / 2].into_iter()
                && halves.any(|it| passes.offer(|| editor.delete(&best, size, it, mode)))
            {
            }
        });
    }

    fn delete_runs(&mut self, target: Target, mode: Ids) {
        let editor = self.editor;
        self.try_runs(|it| target.length(it), |it, run| editor.delete(it, target, run, mode));
    }

    fn delete_counted(&mut self) {
        self.shrinker.start_pass("delete_counted");
        self.for_each_size(|passes, size, mode| {
            let is_mode_usable =
                || passes.editor.delete(&passes.best(), size, 0..0, mode).is_some();
            if !passes.shrinker.is_spent() && is_mode_usable() {
                passes.delete_runs(size, mode);
            }
        });
    }

    /// Runs `pass` on each size such as N, once for each way of renumbering the labels 1..N. A size
    /// comes before everything that it counts, so its index stays valid while those words are
    /// deleted.
    fn for_each_size(&mut self, pass: impl Fn(&mut Self, Target, Ids)) {
        for ordinal in 0..self.max_tried() {
            let sizes = (!self.shrinker.is_spent()).then(|| self.editor.sizes(&self.best()));
            let Some(&size) = sizes.iter().flatten().nth(ordinal) else { break };
            for mode in Ids::ALL {
                pass(self, Target::Size(size), mode);
            }
        }
    }

    fn delete_uncounted(&mut self) {
        self.shrinker.start_pass("delete_uncounted");
        for sequence in 0..self.max_tried() {
            if self.best().sequences.get(sequence).is_some_and(|it| it.is_free) {
                self.delete_runs(Target::Sequence(sequence), Ids::Shift);
            }
        }
    }
}
