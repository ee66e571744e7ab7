//! Expands a pattern into one character class for each letter of a word, from which the word is
//! then generated.

use super::{Class, Part, Pattern, times};
use itertools::Itertools;

/// Picks a number below its argument.
pub type Pick<'a> = dyn FnMut(usize) -> usize + 'a;

/// The least and the greatest number of letters.
type Lengths = (usize, usize);

/// The word that is being made.
struct Expansion<'a, 'b> {
    counts: &'b [usize],
    pick: &'b mut Pick<'b>,
    classes: Vec<&'a Class>,
}

impl Pattern {
    /// The word's length is within `lengths` if the pattern allows that. Different picks give different expansions.
    pub fn expand(&self, counts: &[usize], lengths: Lengths, pick: &mut Pick<'_>) -> Vec<&Class> {
        let mut word = Expansion { counts, pick, classes: Vec::new() };
        word.add(&self.root, lengths);
        word.classes
    }
}

impl Part {
    fn lengths(&self, counts: &[usize]) -> Lengths {
        match self {
            Self::Letter(_) => (1, 1),
            Self::Sequence(parts) => total(parts, counts),
            Self::Choice(parts) => parts
                .iter()
                .map(|it| it.lengths(counts))
                .fold((usize::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1))),
            Self::Repeat(part, from, to) => {
                repeated(part.lengths(counts), times(*from, *to, counts))
            }
        }
    }
}

impl<'a> Expansion<'a, '_> {
    fn add(&mut self, part: &'a Part, (least, most): Lengths) {
        let (counts, start) = (self.counts, self.classes.len());
        // The lengths that the next piece may have, so that with the `rest` after it the word gets
        // a wanted length.
        let next = |made: usize, rest: Lengths| {
            let left = |whole: usize, rest| whole.saturating_sub(made - start).saturating_sub(rest);
            (left(least, rest.1), left(most, rest.0))
        };
        match part {
            Part::Letter(class) => self.classes.push(class),
            Part::Sequence(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    self.add(part, next(self.classes.len(), total(&parts[at + 1..], counts)));
                }
            }
            Part::Choice(parts) => {
                let fitting = parts.iter().min_set_by_key(|part| {
                    let own = part.lengths(counts);
                    own.0.saturating_sub(most).max(least.saturating_sub(own.1))
                });
                let chosen = (self.pick)(fitting.len());
                self.add(fitting[chosen], (least, most));
            }
            Part::Repeat(part, from, to) => {
                let ((from, to), own) = (times(*from, *to, counts), part.lengths(counts));
                let cap = most.saturating_add(1);
                if let Part::Letter(class) = &**part {
                    let (from, to) = (least.min(to).max(from), most.min(to).max(from));
                    let count = from + (self.pick)(to.saturating_sub(from) + 1);
                    return self.classes.extend(std::iter::repeat_n(class, count.min(cap)));
                }
                for done in 0..to.min(cap) {
                    let left = next(self.classes.len(), (0, 0));
                    let is_full = left.1 < own.0.max(1);
                    if done >= from && (is_full || (left.0 == 0 && (self.pick)(2) == 0)) {
                        break;
                    }
                    let later = (from.saturating_sub(done + 1), to - done - 1);
                    let piece = next(self.classes.len(), repeated(own, later));
                    self.add(part, (piece.0.max((done >= from).into()), piece.1));
                    if self.classes.len() - start > most {
                        break;
                    }
                }
            }
        }
    }
}

fn repeated(one: Lengths, times: (usize, usize)) -> Lengths {
    (one.0.saturating_mul(times.0), one.1.saturating_mul(times.1))
}

fn total(parts: &[Part], counts: &[usize]) -> Lengths {
    let lengths = parts.iter().map(|it| it.lengths(counts));
    lengths.fold((0, 0), |a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)))
}
