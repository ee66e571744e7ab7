//! Random searches for a smaller failing case, for when a puzzle's own shrinking passes are stuck.
//!
//! Running the candidate is expensive, but the model is nearly free. So both searches here look at
//! thousands of cases, and run only the smaller ones that meet the failing case's rare situations.

use super::Puzzle;
use std::cmp::Reverse;
use std::collections::HashMap;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::Shrinker;

/// Random edits are tried only on a case of at most this many bytes. A larger case fails because of
/// its size, so they would not improve it.
const MAX_BYTES_TO_WALK: usize = 1000;
const MAX_ROUNDS: usize = 40;
const POOL_CASES: u64 = 6000;
const MAX_POOL_CALLS: u64 = 200;
const MAX_WALK_CALLS: u64 = 60;
/// A walk is one series of random edits. This is the total size of the cases that it may look at.
const BYTES_PER_WALK: usize = 1_000_000;

pub fn shrink<P: Puzzle>(puzzle: &P, shrinker: &mut Shrinker<'_, P::Case>) {
    let mut pool = None;
    let mut choices = Choices::seeded(0, u64::MAX);
    for _ in 0..MAX_ROUNDS {
        shrinker.repeat(|shrinker| puzzle.shrink(shrinker));
        if shrinker.is_spent() {
            return;
        }
        let pool = pool.get_or_insert_with(|| Pool::new(puzzle));
        if !(pool.offer(puzzle, shrinker) || walk_each(puzzle, pool, shrinker, &mut choices)) {
            return;
        }
    }
}

/// Newly generated small cases, to try in place of the failing one.
struct Pool<Case> {
    entries: Vec<Entry<Case>>,
    /// For each situation, how rare it is among small cases, on a logarithmic scale.
    rarity: [u32; 64],
}

struct Entry<Case> {
    case: Case,
    bytes: usize,
    situations: u64,
}

fn members(situations: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |bit| situations >> bit & 1 == 1)
}

impl<Case: Clone> Pool<Case> {
    fn new<P: Puzzle<Case = Case>>(puzzle: &P) -> Self {
        let mut counts = [0u64; 64];
        let entry = |index| {
            let mut choices = Choices::seeded(0, index);
            let whole = puzzle.generate(&mut choices, Size::Small);
            let case = puzzle.first_moves(&whole, choices.between(1..=puzzle.moves(&whole).min(9)));
            let situations = puzzle.survey(&case).unwrap_or(0);
            members(situations).for_each(|situation| counts[situation] += 1);
            Entry { bytes: puzzle.write_case(&case).len(), case, situations }
        };
        let entries = (0..POOL_CASES).map(entry).collect();
        Self { entries, rarity: counts.map(|count| (4 * POOL_CASES / (count + 1)).ilog2()) }
    }

    /// Tries the smaller cases that are most like the best one, a few of each kind.
    fn offer<P: Puzzle<Case = Case>>(&self, puzzle: &P, shrinker: &mut Shrinker<'_, Case>) -> bool {
        shrinker.start_pass("try_fresh_cases");
        let wanted = puzzle.survey(shrinker.best()).unwrap_or(0);
        let mut smaller: Vec<_> =
            self.entries.iter().filter(|it| it.bytes < shrinker.best_bytes()).collect();
        smaller.sort_by_key(|entry| Reverse(entry.bytes));
        let mut seen = HashMap::new();
        smaller.sort_by_cached_key(|entry| {
            let likeness: u32 = members(entry.situations & wanted).map(|it| self.rarity[it]).sum();
            let repeats = seen.entry(entry.situations).or_insert(0);
            *repeats += 1;
            (*repeats / 4, Reverse(likeness))
        });
        let last_call = shrinker.calls() + MAX_POOL_CALLS;
        for entry in smaller {
            if shrinker.calls() >= last_call {
                break;
            } else if shrinker.try_case(entry.case.clone()) {
                return true;
            }
        }
        false
    }
}

/// Runs up to four walks (series of random edits), since it is unknown which situations the failure
/// needs. The first keeps all of the case's situations, and each of the others keeps one of the
/// three rarest.
fn walk_each<P: Puzzle>(
    puzzle: &P,
    pool: &Pool<P::Case>,
    shrinker: &mut Shrinker<'_, P::Case>,
    choices: &mut Choices<'_>,
) -> bool {
    if shrinker.best_bytes() > MAX_BYTES_TO_WALK {
        return false;
    }
    shrinker.start_pass("walk");
    let all = puzzle.survey(shrinker.best()).unwrap_or(0);
    let mut rarest: Vec<_> = members(all).collect();
    rarest.sort_by_key(|&situation| Reverse(pool.rarity[situation]));
    let mut kept = std::iter::once(all).chain(rarest.into_iter().take(3).map(|it| 1 << it));
    kept.any(|kept| walk(puzzle, kept, shrinker, choices))
}

/// Makes random edits that keep the situations in `kept`. An edit may leave the case as long or
/// make it slightly longer, so this finds the chains of edits of which only the last makes the case
/// smaller.
fn walk<P: Puzzle>(
    puzzle: &P,
    kept: u64,
    shrinker: &mut Shrinker<'_, P::Case>,
    choices: &mut Choices<'_>,
) -> bool {
    let best_bytes = shrinker.best_bytes();
    let last_call = shrinker.calls() + MAX_WALK_CALLS;
    let (mut current, mut current_bytes) = (shrinker.best().clone(), best_bytes);
    for _ in 0..BYTES_PER_WALK / best_bytes.max(50) {
        let mut next = puzzle.nudge(&current, choices);
        while choices.chance(1, 3) && puzzle.is_valid(&next) {
            next = puzzle.nudge(&next, choices);
        }
        if puzzle.survey(&next).is_none_or(|met| met & kept != kept) {
            continue;
        }
        let bytes = puzzle.write_case(&next).len();
        if bytes < best_bytes {
            if shrinker.try_case(next) {
                return true;
            } else if shrinker.calls() >= last_call || shrinker.is_spent() {
                break;
            } else if choices.chance(1, 2) {
                (current, current_bytes) = (shrinker.best().clone(), best_bytes);
            }
        } else if bytes <= current_bytes || (bytes <= best_bytes * 4 / 3 && choices.chance(1, 50)) {
            (current, current_bytes) = (next, bytes);
        }
    }
    false
}
