//! Keys that collide in the hash tables of standard libraries.

use super::lists::Column;
use twinfall_core::choice::Choices;

/// The bucket counts that an `unordered_map` of libstdc++ grows through, each when it is full.
const BUCKETS: [i64; 19] = [
    1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933,
    351_061, 712_697, 1_447_153, 2_938_679,
];

/// An integer is its own hash there, so the multiples of a bucket count share a bucket. There must
/// be enough different keys for the table to grow to that count, and too few for it to grow on.
pub fn of_libstdcxx(column: &Column<'_>) -> Vec<i64> {
    let count = column.count as i64;
    let plan = |two: &[i64]| {
        let keys = two[1].min(count).min(column.high / two[1]);
        let steps = (keys * keys - two[0] * two[0]) + (count - keys) * keys;
        (keys > two[0]).then_some((steps, two[1], keys))
    };
    let (_, buckets, keys) = BUCKETS.windows(2).filter_map(plan).max().unwrap_or((0, 1, 1));
    column.cycled(column.multiples(buckets).take(keys as usize))
}

/// CPython looks for the key 1 at `run` variables in a row, and then goes from variable i to 5i + 1. Half
/// of the keys fill that way, in a table of any size, and the others are that key.
pub fn of_python(column: &Column<'_>, run: i64) -> Vec<i64> {
    let size = 1 << (column.high - run).clamp(2, 1 << 30).ilog2();
    let starts = std::iter::successors(Some(6), |it| Some((5 * it + 1) % size));
    let way = [size + 1].into_iter().chain(starts).flat_map(|start| start..start + run);
    way.filter(|&it| it != 1)
        .take(column.count / 2)
        .chain(std::iter::repeat(1))
        .take(column.count)
        .collect()
}

/// Java folds the halves of a `Long`, and then of its hash, together by exclusive or.
pub fn of_java(column: &Column<'_>) -> Vec<i64> {
    let step = if column.high >> 32 >= column.count as i64 { (1 << 32) + 1 } else { (1 << 16) + 1 };
    column.cycled(column.multiples(step))
}

/// For tables that keep the lowest bits. The step is as large as still leaves keys that fill its buckets.
pub fn of_low_bits(column: &Column<'_>) -> Vec<i64> {
    let step = (column.high / column.count.max(1) as i64).max(column.high.max(1).isqrt());
    column.cycled(column.multiples(1 << step.ilog2()))
}

/// For a program's own table, whose size stands in its source.
pub fn of_constant(choices: &mut Choices<'_>, column: &Column<'_>) -> Vec<i64> {
    let sizes = Vec::from_iter(
        column.constants.iter().copied().filter(|it| (50..column.high / 50).contains(it)),
    );
    column.cycled(column.multiples(if sizes.is_empty() { 1 } else { choices.pick(&sizes) }))
}

/// Words with one `String.hashCode`, as the places of their letters in a sorted alphabet. Each two
/// letters are one of two pairs with equal hashes, such as `Aa` and `BB`.
pub fn words_of_java(letters: &[char], length: usize, row: usize) -> Vec<usize> {
    let place = |code: u32| letters.iter().position(|&it| u32::from(it) == code);
    let apart = |gap| {
        letters.iter().enumerate().find_map(|(at, &it)| Some([at, place(u32::from(it) + gap)?]))
    };
    let (Some([low, next]), Some([far, high])) = (apart(1), apart(31)) else {
        return vec![0; length];
    };
    let pair = |bit: usize| {
        if row.checked_shr(bit as u32).unwrap_or(0).is_multiple_of(2) {
            [low, high]
        } else {
            [next, far]
        }
    };
    (0..length / 2).flat_map(pair).chain([0]).take(length).collect()
}
