//! Shrinking passes over a document.

use crate::edits::edit::Ids;
use crate::edits::editor::{Case, Editor, FEW_WORDS, size_at};
use std::ops::Range;
use std::rc::Rc;
use twinfall_core::shrink::{LARGE_BYTES, Shrinker};

/// A case with a size above this is slow to build and to run.
const HUGE: usize = 1000;
/// In a large case, no run is tried that is shorter than one in so many of its sequence.
const FINEST_PART: usize = 128;
/// In a large case, runs of one length are given up after refusals that add up to this many bytes.
const PATIENCE_BYTES: usize = 150_000;

pub struct Passes<'a, 'b> {
    pub shrinker: &'a mut Shrinker<'b, Case>,
    pub editor: Editor<'a>,
}

impl Passes<'_, '_> {
    pub fn best(&self) -> Case {
        Rc::clone(self.shrinker.best())
    }

    /// Building a case takes as long as reading it, so none is built once the budget is spent.
    pub fn offer(&mut self, build: impl FnOnce() -> Option<Case>) -> bool {
        !self.shrinker.is_spent() && build().is_some_and(|case| self.shrinker.try_case(case))
    }

    pub fn is_large(&self) -> bool {
        self.shrinker.best_bytes() > LARGE_BYTES
    }

    /// How many words, sizes or sequences get a turn of their own in a pass.
    pub fn few(&self) -> usize {
        if self.is_large() { 6 } else { FEW_WORDS }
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
            if run * FINEST_PART < end || run == 0 {
                return;
            }
            while end > 0
                && refusals < (PATIENCE_BYTES / self.shrinker.best_bytes().max(1)).clamp(2, 16)
            {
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

    /// Gives each huge size a few cheap tries first. Otherwise one that the failure needs, such as
    /// the largest N, would use up the time before the others had a turn.
    fn halve_huge(&mut self) {
        self.shrinker.start_pass("halve_huge");
        let editor = self.editor;
        self.for_each_size(|passes, size, mode| {
            while let best = passes.best()
                && let length @ HUGE.. = length_at(&best, size)
                && [length / 2..length, 0..length / 2]
                    .into_iter()
                    .any(|half| passes.offer(|| editor.remove(&best, size, half, mode)))
            {
            }
        });
    }

    fn delete_counted(&mut self) {
        self.shrinker.start_pass("delete_counted");
        let editor = self.editor;
        self.for_each_size(|passes, size, mode| {
            if !passes.shrinker.is_spent()
                && editor.remove(&passes.best(), size, 0..0, mode).is_some()
            {
                passes.try_runs(
                    |case| length_at(case, size),
                    |case, run| editor.remove(case, size, run, mode),
                );
            }
        });
    }

    /// Runs `pass` on each size word in each mode. A size precedes all that it counts, so its index
    /// stays valid while those words are deleted.
    fn for_each_size(&mut self, pass: impl Fn(&mut Self, usize, Ids)) {
        let editor = self.editor;
        for ordinal in 0..self.few() {
            let sizes = (!self.shrinker.is_spent()).then(|| editor.sizes(&self.best()));
            let Some(&size) = sizes.iter().flatten().nth(ordinal) else { break };
            for mode in Ids::ALL {
                pass(self, size, mode);
            }
        }
    }

    fn delete_uncounted(&mut self) {
        self.shrinker.start_pass("delete_uncounted");
        let editor = self.editor;
        for sequence in 0..self.few() {
            let best = self.best();
            let Some(own) = best.sequences.get(sequence) else { break };
            if own.is_free {
                self.try_runs(
                    |case| case.sequences.get(sequence).map_or(0, |it| it.len()),
                    |case, run| editor.delete(case, sequence, run),
                );
            }
        }
    }
}

/// How many things the word `size` counts. A vast value is only a bound on ids, so it gives 0 here
/// and is left to the passes that lower numbers.
pub fn length_at(case: &Case, size: usize) -> usize {
    Some(size_at(case, size)).filter(|&it| it < case.text.bytes.len().max(1 << 24)).unwrap_or(0)
}
