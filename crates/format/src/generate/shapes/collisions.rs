//! Keys that collide in the hash tables of standard libraries.
//!
//! `count` keys of at most `high` are wanted. A list repeats the keys if there are fewer.

use twinfall_core::choice::Choices;

/// The bucket counts that an `unordered_map` of libstdc++ grows through, each when it is full.
const BUCKET_COUNTS: [i64; 19] = [
    1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933,
    351_061, 712_697, 1_447_153, 2_938_679,
];

fn multiples(step: i64, high: i64) -> impl Iterator<Item = i64> {
    (1..=high / step).map(move |it| it * step)
}

/// An integer is its own hash in libstdc++, so the multiples of a bucket count share a bucket. There
/// must be enough different keys for the table to grow to that count, and too few for it to grow on.
pub fn in_libstdcxx(count: usize, high: i64) -> impl Iterator<Item = i64> {
    let count = count as i64;
    let with_cost = |two: &[i64]| {
        let (fewer_buckets, buckets) = (two[0], two[1]);
        let keys = buckets.min(count).min(high / buckets);
        let cost = || (keys * keys - fewer_buckets * fewer_buckets) + (count - keys) * keys;
        (keys > fewer_buckets).then(|| (cost(), buckets, keys))
    };
    let costliest = BUCKET_COUNTS.windows(2).filter_map(with_cost).max();
    let (_, buckets, keys) = costliest.unwrap_or((0, 1, 1));
    multiples(buckets, high).take(keys as usize)
}

/// The value whose repeats have prefix sums that collide in libstdc++. It is a bucket count, and the
/// sums all differ, so they collide only while the table has that many buckets.
pub fn step_in_libstdcxx(count: usize, high: i64) -> i64 {
    let cost = |two: &&[i64]| two[1].min(count as i64).pow(2) - two[0].pow(2);
    BUCKET_COUNTS.windows(2).filter(|it| it[1] <= high).max_by_key(cost).map_or(1, |it| it[1])
}

/// CPython looks for the key 1 in `run` adjacent cells, and then jumps from cell i to 5i + 1. Half
/// of the keys fill those cells, in a table of any size, and the other half are the key 1.
pub fn in_python(count: usize, high: i64, run: i64) -> impl Iterator<Item = i64> {
    along_the_probes_for_one(count, high, run, 6)
}

/// PyPy's `dict` and `set` probe as CPython's `dict` does, but their first jump also adds the key.
/// So the search for the key 1 goes on from cell 7, and never meets the cells that it has in CPython.
pub fn in_pypy(count: usize, high: i64) -> impl Iterator<Item = i64> {
    along_the_probes_for_one(count, high, 1, 7)
}

fn along_the_probes_for_one(
    count: usize,
    high: i64,
    run: i64,
    second_cell: i64,
) -> impl Iterator<Item = i64> {
    let size = 1 << (high - run).clamp(2, 1 << 30).ilog2();
    let starts = std::iter::successors(Some(second_cell), move |it| Some((5 * it + 1) % size));
    let probed = [size + 1].into_iter().chain(starts).flat_map(move |start| start..start + run);
    probed.filter(|&it| it != 1).take(count / 2).chain(std::iter::repeat(1))
}

/// Keys that collide in Java's `HashMap`, which folds the halves of a `Long`, and then of its hash,
/// together by exclusive or.
pub fn in_java(count: usize, high: i64) -> impl Iterator<Item = i64> {
    multiples(if high >> 32 >= count as i64 { (1 << 32) + 1 } else { (1 << 16) + 1 }, high)
}

/// Keys that collide in a table that uses a key's lowest bits. They are the multiples of a power of
/// two, which is as large as it can be while enough keys remain.
pub fn in_low_bits(count: usize, high: i64) -> impl Iterator<Item = i64> {
    let step = (high / count as i64).max(high.max(1).isqrt());
    multiples(1 << step.ilog2(), high)
}

/// Keys that may collide in a hash table that the program implements itself. They are the multiples
/// of one of the constants in its source, which may be the table's size.
pub fn in_own_table(
    choices: &mut Choices<'_>,
    constants: &[i64],
    high: i64,
) -> impl Iterator<Item = i64> + use<> {
    let sizes = Vec::from_iter(constants.iter().copied().filter(|it| (50..high / 50).contains(it)));
    multiples(if sizes.is_empty() { 1 } else { choices.pick(&sizes) }, high)
}

/// A word for each `row`, all with one `String.hashCode`, as indices into the sorted `letters`. Each
/// two letters are one of two pairs with equal hashes, such as `Aa` and `BB`.
pub fn words_in_java(letters: &[char], length: usize, row: usize) -> Vec<usize> {
    let index = |code: u32| letters.iter().position(|&it| u32::from(it) == code);
    let apart = |gap| {
        letters.iter().enumerate().find_map(|(at, &it)| Some([at, index(u32::from(it) + gap)?]))
    };
    let (Some([low, next]), Some([far, high])) = (apart(1), apart(31)) else {
        return vec![0; length];
    };
    let is_set = |bit: usize| row.checked_shr(bit as u32).unwrap_or(0) % 2 == 1;
    let pair = |bit| if is_set(bit) { [next, far] } else { [low, high] };
    (0..length / 2).flat_map(pair).chain([0]).take(length).collect()
}
