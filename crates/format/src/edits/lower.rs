//! Shrinking passes that lower numbers.

use crate::edits::editor::Case;
use crate::edits::lexer::Number;
use crate::edits::passes::Passes;
use itertools::Itertools;
use std::ops::Range;

/// Pairs are tried only if the case has at most this many numbers of two or more digits.
const MAX_PAIRED_NUMBERS: usize = 8;

impl Passes<'_, '_> {
    /// The words that are numbers but not counts.
    pub fn values(&self) -> Vec<usize> {
        let (editor, best) = (self.editor, self.best());
        let numbers = (0..best.len()).filter(|&word| editor.number(&best, word).is_some());
        numbers.filter(|&word| !editor.column(&best, word).is_count).collect()
    }

    /// Lowers many numbers at once: to the allowed value nearest to zero, or to their ranks, which
    /// keeps their order (`50 7 90` becomes `2 1 3`).
    pub fn lower_columns(&mut self) {
        self.shrinker.start_pass("lower_columns");
        let (editor, values, best) = (self.editor, self.values(), self.best());
        let of_var =
            |var| values.iter().copied().filter(|&word| best.place(word).var == var).collect();
        let groups = std::iter::once(values.clone()).chain((0..editor.columns.len()).map(of_var));
        for words in groups.filter(|words| words.len() > 1) {
            if self.shrinker.is_spent() {
                break;
            }
            let simplest = editor.column(&best, words[0]).simplest();
            let value = |case: &Case, word| editor.number(case, word).map_or(0, |it| it.0);
            let unit = |word| editor.number(&best, word).map_or(1, |it| 10i128.pow(it.1.into()));
            let set = |case: &Case, run: Range<usize>, new: &dyn Fn(usize, i128) -> i128| {
                editor.set(case, words[run].iter().map(|&it| (it, new(it, value(case, it)))))
            };
            if words.iter().any(|&word| unit(word) > 1) {
                let whole = |word, value| value / unit(word) * unit(word);
                self.try_runs(|_| words.len(), |case, run| set(case, run, &whole));
            }
            let case = self.best();
            let sizes = words.iter().map(|&it| value(&case, it).abs()).sorted_unstable();
            let sizes = sizes.dedup().collect_vec();
            let first = simplest.abs().max(i128::from(sizes[0] > 0));
            let rank = |size| first + sizes.partition_point(|&it| it < size) as i128;
            self.offer(|| set(&case, 0..words.len(), &|_, it| it.signum() * rank(it.abs())));
            self.try_runs(|_| words.len(), |case, run| set(case, run, &|_, _| simplest));
            for divisor in [1000, 10, 2] {
                while let best = self.best()
                    && self.offer(|| set(&best, 0..words.len(), &|_, it| it / divisor))
                {
                }
            }
        }
    }

    /// Lowers each number, first together with all numbers that equal it, and then alone.
    pub fn lower_numbers(&mut self) {
        self.shrinker.start_pass("lower_numbers");
        let (editor, values) = (self.editor, self.values());
        let values = &values[..values.len().min(self.max_tried())];
        for (&word, with_equals) in values.iter().flat_map(|word| [(word, true), (word, false)]) {
            let best = self.best();
            let Some((value, places)) = editor.number(&best, word) else { continue };
            let is_equal = |&other: &usize| best.text.word(other) == best.text.word(word);
            let others = if with_equals { values } else { &[word] };
            let words = others.iter().copied().filter(is_equal).collect_vec();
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
            // A whole number stays whole, because whole numbers are easier to check by hand.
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
        if long.len() > MAX_PAIRED_NUMBERS {
            return;
        }
        for (&a, &b) in long.iter().cartesian_product(&long).filter(|(a, b)| a != b) {
            let best = self.best();
            let [x, y] = [a, b].map(|word| editor.number(&best, word));
            let (Some((x, _)), Some((y, _))) = (x, y) else { continue };
            let column = |word| editor.column(&best, word);
            let offset = x - column(a).simplest();
            let (way, distance) = (offset.signum(), offset.abs());
            let moved = |case: &Case, step: i128, with: i128| {
                editor.set(case, [(a, x - way * step), (b, y + with * step)])
            };
            if a < b && self.offer(|| moved(&best, 1, -way)) {
                // Lowering both by one kept the failure, so they are lowered together as far as
                // possible.
                let steps = usize::try_from(distance).unwrap_or(0);
                self.shrinker
                    .try_lower(0, steps, |case, left| moved(case, (steps - left) as i128, -way));
                continue;
            }
            // Move value from `a` to `b`: as much as the bounds allow, or as much as adds no digit
            // to `b`.
            for with in [way, -way].into_iter().filter(|with| with * y > 0) {
                let room = if with > 0 { column(b).most - y } else { y - column(b).least };
                let nines =
                    10i128.checked_pow(y.abs().ilog10() + 1).map_or(0, |it| it - 1 - y.abs());
                let steps = [room, nines.min(room)].map(|it| it.min(distance));
                if steps.iter().any(|&step| step > 0 && self.offer(|| moved(&best, step, with))) {
                    break;
                }
            }
        }
    }
}
