//! A shrinking pass over two numbers at once, for failures that depend on their sum or their difference.

use crate::editor::Case;
use crate::passes::Passes;
use twinfall_core::shrink::ShrinkerExt;

/// Only the pairs among so many numbers are tried, and only numbers that have more than one digit.
const MOST_NUMBERS: usize = 8;

impl Passes<'_, '_> {
    pub fn lower_pairs(&mut self) {
        self.shrinker.start_pass("lower_pairs");
        let (editor, best) = (self.editor, self.best());
        let mut long = self.values();
        long.retain(|&word| editor.number(&best, word).is_some_and(|it| it.0.abs() > 9));
        if long.len() > MOST_NUMBERS {
            return;
        }
        for (a, b) in long.iter().flat_map(|&a| long.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b) {
            let best = self.best();
            let (Some((x, _)), Some((y, _))) = (editor.number(&best, a), editor.number(&best, b)) else { continue };
            let column = |word| &editor.columns[best.place(word).slot];
            let (way, distance) = ((x - column(a).simplest()).signum(), (x - column(a).simplest()).abs());
            let moved = |case: &Case, step: i128, with: i128| editor.set(case, [(a, x - way * step), (b, y + with * step)]);
            if a < b && self.offer(|| moved(&best, 1, -way)) {
                // Both move down together.
                let steps = usize::try_from(distance).unwrap_or(0);
                self.shrinker.try_lower(0, steps, |case, left| moved(case, (steps - left) as i128, -way));
                continue;
            }
            // One gives to the other: as much as it can, or as much as costs the other no digit.
            for with in [way, -way].into_iter().filter(|with| with * y > 0) {
                let room = if with > 0 { column(b).most - y } else { y - column(b).least };
                let nines = 10i128.checked_pow(y.abs().ilog10() + 1).map_or(0, |it| it - 1 - y.abs());
                let steps = [room, nines.min(room)].map(|it| it.min(distance));
                if steps.into_iter().any(|step| step > 0 && self.offer(|| moved(&best, step, with))) {
                    break;
                }
            }
        }
    }
}
