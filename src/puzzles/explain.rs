//! Finds the first move after which the outputs differ, by running the candidate on prefixes.

use super::Puzzle;
use crate::explanation::Explanation;
use crate::interrupt;
use crate::matchup::Rejudge;
use crate::verdict::{Failure, Verdict};
use std::time::{Duration, Instant};

/// Prefixes are tried one by one for this many moves or this long, and bisected after that.
const ONE_BY_ONE: usize = 256;
const ONE_BY_ONE_TIME: Duration = Duration::from_secs(3);

pub fn explain<P: Puzzle>(
    puzzle: &P,
    failure: &Failure,
    judge: &mut Rejudge<'_>,
) -> Option<Explanation> {
    let case = puzzle.read_case(str::from_utf8(&failure.input).ok()?).ok()?;
    // Up to `agree` moves the outputs are taken to agree. After `differ` they are known to differ.
    let (mut agree, mut differ, mut failure) = (0, puzzle.moves(&case), failure.clone());
    let mut is_first = true;
    let started = Instant::now();
    while agree + 1 < differ {
        if interrupt::requested() {
            return None;
        }
        is_first &= agree < ONE_BY_ONE && started.elapsed() < ONE_BY_ONE_TIME;
        let count = if is_first { agree + 1 } else { agree.midpoint(differ) };
        let prefix = puzzle.write_case(&puzzle.first_moves(&case, count));
        match judge(prefix.as_bytes()).filter(|found| found.verdict == Verdict::WrongAnswer) {
            Some(found) => (differ, failure) = (count, found),
            None => agree = count,
        }
    }
    let prefix = puzzle.first_moves(&case, differ);
    let board = |output: &[u8]| puzzle.last_board(&String::from_utf8_lossy(output)).to_string();
    let before = puzzle.board_before_last_move(&prefix);
    Some(Explanation {
        culprit: puzzle.describe_last_move(&prefix),
        is_first,
        focus: puzzle.focus(&before),
        before,
        expected: board(failure.expected.as_ref()?),
        actual: board(&failure.actual),
    })
}
