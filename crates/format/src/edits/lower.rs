//! Shrinking passes that lower numbers.

use crate::edits::editor::Case;
use crate::edits::lexer::Number;
use crate::edits::passes::Passes;

/// Only the pairs among so many numbers are tried, and only numbers that have more than one digit.
const MOST_NUMBERS: usize = 8;

impl Passes<'_, '_> {
    /// The numbers that count nothing.
    pub fn values(&self) -> Vec<usize> {
        let (editor, best) = (self.editor, self.best());
        let is_value = |&word: &usize| {
            editor.number(&best, word).is_some() && !editor.columns[best.place(word).slot].is_count
        };
        (0..best.len()).filter(is_value).collect()
    }

    /// Lowers many numbers at once: to the simplest value, or to their ranks, which keeps their
    /// order.
    pub fn lower_columns(&mut self) {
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
            let unit = |word| editor.number(&best, word).map_or(1, |it| 10i128.pow(it.1.into()));
            if words.iter().any(|&word| unit(word) > 1) {
                let whole = |case: &Case, word| (word, value(case, word) / unit(word) * unit(word));
                self.try_runs(
                    |_| words.len(),
                    |case, run| editor.set(case, words[run].iter().map(|&word| whole(case, word))),
                );
            }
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
            self.try_runs(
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
    pub fn lower_numbers(&mut self) {
        self.shrinker.start_pass("lower_numbers");
        let (editor, values) = (self.editor, self.values());
        let values = &values[..values.len().min(self.few())];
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
            let to = |case: &Case, value: i128| {
                editor.set(case, words.iter().map(|&word| (word, value)))
            };
            let unit = 10i128.pow(places.into());
            if places > 0 {
                let whole = |word: &usize| (*word, Number::write(value / unit, 0));
                self.offer(|| editor.replace(&best, words.iter().map(whole)));
            }
            // A whole number stays whole, since a person can check that.
            let step = if value % unit == 0 { unit } else { 1 } * if value < 0 { -1 } else { 1 };
            // Try small values directly: bisection can miss them if the failure is not monotonic.
            let wholes = (1..10).map(|it| it * unit * step.signum()).filter(|_| step.abs() < unit);
            let mut small = wholes.chain((0..10).map(|it| it * step)).chain([-value]);
            if !small.any(|new| new != value && self.offer(|| to(&best, new))) {
                let steps = usize::try_from(value / step).unwrap_or(0);
                self.shrinker.try_lower(0, steps, |case, steps| to(case, steps as i128 * step));
            }
        }
    }

    /// Changes two numbers at once, for failures that depend on their sum or their difference.
    pub fn lower_pairs(&mut self) {
        self.shrinker.start_pass("lower_pairs");
        let (editor, best) = (self.editor, self.best());
        let mut long = self.values();
        long.retain(|&word| editor.number(&best, word).is_some_and(|it| it.0.abs() > 9));
        if long.len() > MOST_NUMBERS {
            return;
        }
        for (a, b) in
            long.iter().flat_map(|&a| long.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b)
        {
            let best = self.best();
            let (Some((x, _)), Some((y, _))) = (editor.number(&best, a), editor.number(&best, b))
            else {
                continue;
            };
            let column = |word| &editor.columns[best.place(word).slot];
            let (way, distance) =
                ((x - column(a).simplest()).signum(), (x - column(a).simplest()).abs());
            let moved = |case: &Case, step: i128, with: i128| {
                editor.set(case, [(a, x - way * step), (b, y + with * step)])
            };
            if a < b && self.offer(|| moved(&best, 1, -way)) {
                // Both move down together.
                let steps = usize::try_from(distance).unwrap_or(0);
                self.shrinker
                    .try_lower(0, steps, |case, left| moved(case, (steps - left) as i128, -way));
                continue;
            }
            // One gives to the other: as much as it can, or as much as costs the other no digit.
            for with in [way, -way].into_iter().filter(|with| with * y > 0) {
                let room = if with > 0 { column(b).most - y } else { y - column(b).least };
                let nines =
                    10i128.checked_pow(y.abs().ilog10() + 1).map_or(0, |it| it - 1 - y.abs());
                let steps = [room, nines.min(room)].map(|it| it.min(distance));
                if steps.into_iter().any(|step| step > 0 && self.offer(|| moved(&best, step, with)))
                {
                    break;
                }
            }
        }
    }
}
