//! Shrinking passes over a document.

use crate::edit::{Edit, Ids};
use crate::editor::{Case, Editor, FEW_WORDS, size_at};
use crate::layout::Slot;
use crate::lexer::Number;
use std::ops::Range;
use std::rc::Rc;
use twinfall_core::shrink::{Shrinker, ShrinkerExt};

/// A case with a size above this is slow to build and to run.
const HUGE: usize = 1000;

pub struct Passes<'a, 'b> {
    pub shrinker: &'a mut Shrinker<'b, Case>,
    pub editor: Editor<'a>,
    pub has_validator: bool,
}

impl Passes<'_, '_> {
    pub fn best(&self) -> Case {
        Rc::clone(self.shrinker.best())
    }

    /// Building a case takes as long as reading it, so none is built once the budget is spent.
    pub fn offer(&mut self, build: impl FnOnce() -> Option<Case>) -> bool {
        !self.shrinker.is_spent() && build().is_some_and(|case| self.shrinker.try_case(case))
    }

    pub fn shrink(&mut self) {
        let Self { editor, has_validator, .. } = *self;
        self.cut_huge();
        self.halve_huge();
        self.shrinker.repeat(|shrinker| {
            shrinker.repeat(|shrinker| {
                let mut passes = Passes { shrinker, editor, has_validator };
                passes.delete_counted();
                passes.delete_uncounted();
                passes.shorten_text();
            });
            if shrinker.is_spent() {
                return;
            }
            let mut passes = Passes { shrinker, editor, has_validator };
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
        self.for_each_size(|Passes { shrinker, .. }, size, mode| {
            if !shrinker.is_spent() && editor.remove(shrinker.best(), size, 0..0, mode).is_some() {
                shrinker.try_runs(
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
        for ordinal in 0..FEW_WORDS {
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
        for sequence in 0..FEW_WORDS {
            let best = self.best();
            let Some(own) = best.sequences.get(sequence) else { break };
            // With a validator, even a length that never varied is worth a try.
            if own.is_free || (self.has_validator && own.ties.is_empty()) {
                let least = usize::from(!self.has_validator);
                let length = |case: &Case| case.sequences.get(sequence).map_or(0, |it| it.len());
                self.shrinker.try_runs(length, |case, run| {
                    (run.len() + least <= length(case))
                        .then(|| editor.delete(case, sequence, run))?
                });
            }
        }
    }

    /// The words that are text rather than numbers.
    fn texts(&self) -> Vec<usize> {
        let (editor, best) = (self.editor, self.best());
        (0..best.len()).filter(|&word| editor.number(&best, word).is_none()).collect()
    }

    /// Deletes the same letters from consecutive texts of one length, which may be a grid, and then
    /// letters from each text alone.
    fn shorten_text(&mut self) {
        self.shrinker.start_pass("shorten_text");
        let (editor, best) = (self.editor, self.best());
        let mut free = self.texts();
        free.retain(|&word| editor.columns[best.place(word).slot].length_from.is_none());
        let length = |word: usize| best.text.word(word).len();
        let alike = free.chunk_by(|&a, &b| length(a) == length(b)).filter(|alike| alike.len() > 1);
        for words in alike.chain(free.chunks(1)).take(FEW_WORDS) {
            self.shrinker.try_runs(
                |case| case.text.word(words[0]).len(),
                |case, run| {
                    let mut edit = Edit::new(case);
                    words.iter().for_each(|&word| edit.delete_letters(word, run.clone()));
                    edit.finish(editor.grammar).filter(|it| it.len() == case.len())
                },
            );
        }
    }

    /// Lowers runs of letters to the first or second letter of their slot's alphabet.
    fn simplify_text(&mut self) {
        self.shrinker.start_pass("simplify_text");
        let (editor, texts) = (self.editor, self.texts());
        for (slot, column) in editor.columns.iter().enumerate() {
            let best = self.best();
            let words = texts.iter().filter(|&&word| best.place(word).slot == slot);
            // Each word with the positions of its letters among all letters of the slot.
            let mut letters = 0;
            let spans = words.map(|&word| {
                let start = letters;
                letters += best.text.word(word).len();
                (word, start..letters)
            });
            let spans: Vec<_> = spans.collect();
            for simple in column.alphabet.iter().take(2) {
                self.shrinker.try_runs(
                    |_| letters,
                    |case, run| {
                        let change = |(word, span): &(usize, Range<usize>)| {
                            let mut text = case.text.word(*word).to_vec();
                            let own = run.start.saturating_sub(span.start)
                                ..run.end.min(span.end) - span.start;
                            text[own].iter_mut().for_each(|it| *it = simple.min(*it));
                            (*word, text)
                        };
                        let from = &spans[spans.partition_point(|it| it.1.end <= run.start)..];
                        editor.replace(
                            case,
                            from.iter().take_while(|it| it.1.start < run.end).map(change),
                        )
                    },
                );
            }
        }
    }

    /// The numbers that count nothing.
    pub fn values(&self) -> Vec<usize> {
        let (editor, best) = (self.editor, self.best());
        let is_value = |&word: &usize| {
            editor.number(&best, word).is_some() && !editor.columns[best.place(word).slot].is_count
        };
        (0..best.len()).filter(is_value).collect()
    }

    /// The lowest value worth trying. A validator may allow less than the samples had.
    pub fn floor(&self, slot: Slot) -> i128 {
        if self.has_validator { 0 } else { self.editor.columns[slot].simplest() }
    }

    /// Lowers many numbers at once: to the simplest value, or to their ranks, which keeps their
    /// order.
    fn lower_columns(&mut self) {
        self.shrinker.start_pass("lower_columns");
        let (editor, values, best) = (self.editor, self.values(), self.best());
        let of_slot =
            |slot| values.iter().copied().filter(|&word| best.place(word).slot == slot).collect();
        let all = std::iter::once(values.clone());
        for words in all
            .chain((0..editor.columns.len()).map(of_slot))
            .filter(|words: &Vec<usize>| words.len() > 1)
        {
            if self.shrinker.is_spent() {
                break;
            }
            let simplest = editor.columns[best.place(words[0]).slot].simplest();
            let value = |case: &Case, word| editor.number(case, word).map_or(0, |it| it.0);
            let case = self.best();
            let mut sizes = Vec::from_iter(words.iter().map(|&word| value(&case, word).abs()));
            sizes.sort_unstable();
            sizes.dedup();
            let rank = |&word: &usize| {
                let rank = sizes.partition_point(|&it| it < value(&case, word).abs()) as i128;
                (
                    word,
                    value(&case, word).signum()
                        * (rank + simplest.abs().max(i128::from(sizes[0] > 0))),
                )
            };
            self.offer(|| editor.set(&case, words.iter().map(rank)));
            self.shrinker.try_runs(
                |_| words.len(),
                |case, run| editor.set(case, words[run].iter().map(|&word| (word, simplest))),
            );
            for divisor in [1000, 10, 2] {
                let divided = |case: Case| {
                    editor
                        .set(&case, words.iter().map(|&word| (word, value(&case, word) / divisor)))
                };
                while let best = self.best()
                    && self.offer(|| divided(best))
                {}
            }
        }
    }

    /// Lowers each number together with its equals, and then alone.
    fn lower_numbers(&mut self) {
        self.shrinker.start_pass("lower_numbers");
        let (editor, values) = (self.editor, self.values());
        let values = &values[..values.len().min(FEW_WORDS)];
        for (&word, with_equals) in values.iter().flat_map(|word| [(word, true), (word, false)]) {
            let best = self.best();
            let Some((value, places)) = editor.number(&best, word) else { continue };
            let is_equal = |&other: &usize| best.text.word(other) == best.text.word(word);
            let words: Vec<_> = if with_equals {
                values.iter().copied().filter(is_equal).collect()
            } else {
                vec![word]
            };
            if words[0] != word || (with_equals && words.len() == 1) {
                continue;
            }
            let slot = best.place(word).slot;
            let (floor, column) = (self.floor(slot), &editor.columns[slot]);
            let to = |case: &Case, value: i128| {
                editor.set(case, words.iter().map(|&word| (word, value)))
            };
            // Try small values directly: bisection can miss them if the failure is not monotonic.
            let step = column.step * if value < floor { -1 } else { 1 };
            let small =
                (0..10).map(|it| floor + it * step).chain([-value]).filter(|&it| it != value);
            // Only a validator can tell whether the decimal places may be dropped.
            if self.has_validator && places > 0 {
                let whole = |it: i128| Number::write(it / 10i128.pow(places.into()), 0);
                self.offer(|| {
                    editor.replace(&best, words.iter().map(|&word| (word, whole(value))))
                });
            }
            let mut members = column.members.iter().flatten().take(FEW_WORDS / 10);
            let to_member =
                |it: &Vec<u8>| editor.replace(&best, words.iter().map(|&word| (word, it.clone())));
            if !small.into_iter().any(|value| self.offer(|| to(&best, value)))
                && !members.any(|member| self.offer(|| to_member(member)))
            {
                let steps = usize::try_from((value - floor) / step).unwrap_or(0);
                self.shrinker.try_lower(0, steps, |case, steps| {
                    to(case, value - (value - floor) / step * step + steps as i128 * step)
                });
            }
        }
    }
}

/// How many things the word `size` counts. A vast value is only a bound on ids, so it gives 0 here
/// and is left to the passes that lower numbers.
pub fn length_at(case: &Case, size: usize) -> usize {
    Some(size_at(case, size)).filter(|&it| it < case.text.bytes.len().max(1 << 24)).unwrap_or(0)
}
