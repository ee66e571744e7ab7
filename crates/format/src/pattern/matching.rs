//! Matches a word against a pattern, by tracking the set of positions at which each part of the
//! pattern can end.

use super::{Class, Part, Pattern, times};
use rangemap::RangeSet;
use std::ops::Range;

/// Positions in a word, as sorted and disjoint ranges.
type Places = Vec<Range<usize>>;

fn tidy(mut places: Places) -> Places {
    places.retain(|it| !it.is_empty());
    places.sort_by_key(|it| it.start);
    places.dedup_by(|later, earlier| {
        let is_joined = later.start <= earlier.end;
        earlier.end = if is_joined { earlier.end.max(later.end) } else { earlier.end };
        is_joined
    });
    places
}

/// Adds places to those that were `seen`, and returns the ones that are new.
fn only_new(places: Places, seen: &mut RangeSet<usize>) -> Places {
    let new = places.iter().flat_map(|it| seen.gaps(it)).collect();
    seen.extend(places);
    new
}

impl Pattern {
    pub fn matches(&self, word: &[char], counts: &[usize]) -> bool {
        // Nearly all patterns are one class with a count, such as `[a-z]{N}`, and need no sets of
        // positions.
        if let Some((class, (least, most))) = self.root.as_run(counts) {
            return (least..=most).contains(&word.len())
                && word.iter().all(|&it| class.contains(it));
        }
        let start = std::iter::once(0..1).collect();
        self.root.ends(word, counts, start).last().is_some_and(|it| it.contains(&word.len()))
    }
}

impl Part {
    /// The class and the least and greatest count, if the part is just letters of one class.
    fn as_run(&self, counts: &[usize]) -> Option<(&Class, (usize, usize))> {
        let (part, times) = match self {
            Self::Repeat(part, least, most) => (&**part, times(*least, *most, counts)),
            _ => (self, (1, 1)),
        };
        if let Self::Letter(class) = part { Some((class, times)) } else { None }
    }

    fn ends(&self, word: &[char], counts: &[usize], starts: Places) -> Places {
        let (part, (least, most)) = match self {
            _ if starts.is_empty() => return starts,
            Self::Sequence(parts) => {
                return parts.iter().fold(starts, |places, part| part.ends(word, counts, places));
            }
            Self::Choice(parts) => {
                let ends = parts.iter().flat_map(|it| it.ends(word, counts, starts.clone()));
                return tidy(ends.collect());
            }
            Self::Letter(_) => (self, (1, 1)),
            Self::Repeat(part, least, most) => (&**part, times(*least, *most, counts)),
        };
        if let Self::Letter(class) = part {
            let mut run_end = 0;
            let ends = starts.into_iter().flatten().map(|start| {
                run_end = run_end.max(start);
                let rest = word.iter().skip(run_end).take(most.saturating_sub(run_end - start));
                run_end += rest.take_while(|&&it| class.contains(it)).count();
                start.saturating_add(least)..run_end + 1
            });
            return tidy(ends.collect());
        }
        let (mut places, mut seen) = (starts, RangeSet::new());
        for _ in 0..least {
            let next = part.ends(word, counts, places.clone());
            if std::mem::replace(&mut places, next) == places {
                break;
            }
        }
        for _ in least..most {
            places = part.ends(word, counts, only_new(places, &mut seen));
            if places.is_empty() {
                break;
            }
        }
        seen.extend(places.into_iter().filter(|_| least <= most));
        seen.into_iter().collect()
    }
}
