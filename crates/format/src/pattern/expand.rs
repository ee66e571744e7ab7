//! Expands a pattern into the class of each letter of one word.

use super::{Class, Part, Pattern, times};

/// Picks a number below the given one.
pub type Pick<'a> = dyn FnMut(usize) -> usize + 'a;

/// The least and the most letters.
type Lengths = (usize, usize);

impl Pattern {
    /// The word's length is within `lengths` if the pattern allows that. Each way to expand it has picks of its own.
    pub fn expand(&self, counts: &[usize], lengths: Lengths, pick: &mut Pick<'_>) -> Vec<&Class> {
        let mut classes = Vec::new();
        self.root.expand(counts, lengths, pick, &mut classes);
        classes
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
            Self::Repeat(part, least, most) => {
                let (own, times) = (part.lengths(counts), times(*least, *most, counts));
                (own.0.saturating_mul(times.0), own.1.saturating_mul(times.1))
            }
        }
    }

    fn expand<'a>(
        &'a self,
        counts: &[usize],
        (least, most): Lengths,
        pick: &mut Pick<'_>,
        classes: &mut Vec<&'a Class>,
    ) {
        let start = classes.len();
        // What the next piece must be, so that the `rest` after it can reach the length.
        let next = |made: usize, rest: Lengths| {
            (
                least.saturating_sub(made - start).saturating_sub(rest.1),
                most.saturating_sub(made - start).saturating_sub(rest.0),
            )
        };
        match self {
            Self::Letter(class) => classes.push(class),
            Self::Sequence(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    part.expand(
                        counts,
                        next(classes.len(), total(&parts[at + 1..], counts)),
                        pick,
                        classes,
                    );
                }
            }
            Self::Choice(parts) => {
                let miss = |part: &Self| {
                    let own = part.lengths(counts);
                    own.0.saturating_sub(most).max(least.saturating_sub(own.1))
                };
                let nearest = parts.iter().map(miss).min();
                let fitting: Vec<_> = parts.iter().filter(|it| Some(miss(it)) == nearest).collect();
                fitting[pick(fitting.len())].expand(counts, (least, most), pick, classes);
            }
            Self::Repeat(part, from, to) => {
                let ((from, to), own) = (times(*from, *to, counts), part.lengths(counts));
                if let Self::Letter(class) = &**part {
                    let (from, to) = (least.min(to).max(from), most.min(to).max(from));
                    let count = from + pick(to.saturating_sub(from) + 1);
                    return classes
                        .extend(std::iter::repeat_n(class, count.min(most.saturating_add(1))));
                }
                for done in 0..to.min(most.saturating_add(1)) {
                    let left = next(classes.len(), (0, 0));
                    if done >= from && (left.1 < own.0.max(1) || (left.0 == 0 && pick(2) == 0)) {
                        break;
                    }
                    let rest = (
                        own.0.saturating_mul(from.saturating_sub(done + 1)),
                        own.1.saturating_mul(to - done - 1),
                    );
                    let piece = next(classes.len(), rest);
                    part.expand(
                        counts,
                        (piece.0.max((done >= from).into()), piece.1),
                        pick,
                        classes,
                    );
                    if classes.len() - start > most {
                        break;
                    }
                }
            }
        }
    }
}

fn total(parts: &[Part], counts: &[usize]) -> Lengths {
    parts
        .iter()
        .map(|it| it.lengths(counts))
        .fold((0, 0), |a: Lengths, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)))
}
