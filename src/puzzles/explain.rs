//! Finds the first move after which the outputs differ, by running the candidate on prefixes.

use super::Puzzle;
use crate::evaluator::Rejudge;
use crate::evidence::Evidence;
use crate::explanation::{Explanation, Frame};
use crate::verdict::Verdict;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use twinfall_core::interrupt;

/// Prefixes are tried one by one for this many moves or this long, and bisected after that.
const ONE_BY_ONE: usize = 256;
const ONE_BY_ONE_TIME: Duration = Duration::from_secs(3);

/// The most frames (boards after one move) in an explanation. Each is stored in every checkpoint
/// and costs a simulation.
const MAX_FRAMES: usize = 128;
const MAX_FRAME_BYTES: usize = 1 << 19;
const MAX_FRAME_TIME: Duration = Duration::from_secs(3);

pub fn explain<P: Puzzle>(
    puzzle: &P,
    failure: &Evidence,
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
    let expected = board(failure.expected.as_ref()?);
    let frames = frames(puzzle, &case, differ, &expected);
    Some(Explanation {
        culprit: puzzle.describe_last_move(&prefix),
        is_first,
        focus: puzzle.focus(&before),
        before,
        expected,
        actual: board(&failure.actual),
        moves_left_out: puzzle.moves(&case) - frames.range(1..).count(),
        frames: frames.into_values().collect(),
    })
}

/// Frames by the number of moves made, gathered outwards from the culprit until a limit is met.
/// The culprit and the frame before it are there whatever their size.
fn frames<P: Puzzle>(
    puzzle: &P,
    case: &P::Case,
    culprit: usize,
    expected: &str,
) -> BTreeMap<usize, Frame> {
    let frame = |count: usize| {
        let prefix = puzzle.first_moves(case, count.max(1));
        let after = || format!("After {}", puzzle.describe_last_move(&prefix));
        let (caption, board) = match count {
            0 => ("Before the first move".into(), puzzle.board_before_last_move(&prefix)),
            _ if count == culprit => (after(), expected.into()),
            _ => (after(), correct_board(puzzle, &prefix)),
        };
        Frame { caption, focus: puzzle.focus(&board), board, is_culprit: count == culprit }
    };
    let moves = puzzle.moves(case);
    let neighbours = (1..MAX_FRAMES)
        .flat_map(|distance| [culprit.checked_sub(distance), Some(culprit + distance)])
        .flatten()
        .filter(|&count| count <= moves);

    let (mut frames, mut bytes, started) = (BTreeMap::new(), 0, Instant::now());
    for count in [culprit].into_iter().chain(neighbours).take(MAX_FRAMES) {
        let frame = frame(count);
        bytes += frame.board.len();
        let is_spent = bytes > MAX_FRAME_BYTES || started.elapsed() > MAX_FRAME_TIME;
        if frames.len() >= 2 && (is_spent || interrupt::requested()) {
            break;
        }
        frames.insert(count, frame);
    }
    frames
}

// The fast engine may be the candidate, so it only stands in where the reference is too slow.
fn correct_board<P: Puzzle>(puzzle: &P, case: &P::Case) -> String {
    let output = if puzzle.can_afford(case) { puzzle.reference(case) } else { puzzle.fast(case) };
    puzzle.last_board(&puzzle.write_output(&output)).into()
}
