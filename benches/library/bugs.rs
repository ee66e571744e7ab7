//! Bugs of the kinds that published crates have had. Each function says whether its code is right on one input.

use std::collections::{BTreeSet, VecDeque};

/// The carry is added to one operand first, which may wrap.
pub fn carry_into_full_limb((a, b): &(Vec<u64>, Vec<u64>)) -> bool {
    let (mut carry, mut exact) = (0, 0);
    a.iter().zip(b).all(|(&a, &b)| {
        carry = u64::from(a.overflowing_add(b.wrapping_add(carry)).1);
        exact = (u128::from(a) + u128::from(b) + exact) >> 64;
        u128::from(carry) == exact
    })
}

/// A borrow goes through three limbs, and no further.
pub fn short_borrow((limbs, small): &(Vec<u64>, u64)) -> bool {
    let subtract = |reach: usize| {
        let (mut limbs, mut owed) = (limbs.clone(), *small);
        for limb in limbs.iter_mut().take(reach) {
            let (left, borrows) = limb.overflowing_sub(owed);
            (*limb, owed) = (left, borrows.into());
        }
        limbs
    };
    subtract(3) == subtract(usize::MAX)
}

/// The sum of the two middle products may overflow.
pub fn middle_product(&(a, b): &(u64, u64)) -> bool {
    let [a0, a1, b0, b1] = [a & 0xFFFF_FFFF, a >> 32, b & 0xFFFF_FFFF, b >> 32];
    let middle = (a0 * b1).wrapping_add(a1 * b0);
    let product = (u128::from(a1 * b1) << 64) + (u128::from(middle) << 32) + u128::from(a0 * b0);
    product == u128::from(a) * u128::from(b)
}

/// One bound of a table of lengths is inclusive.
pub fn varint_length(&number: &u64) -> bool {
    let fits =
        |bytes: &u32| if *bytes == 5 { number <= 1 << 35 } else { number < 1 << (7 * bytes) };
    (1..10).find(fits).unwrap_or(10) == (number.max(1).ilog2() / 7) + 1
}

/// The short form is taken for one number too many.
pub fn narrow_form(&number: &i64) -> bool {
    let is_short = (-(1 << 31)..=1 << 31).contains(&number);
    (if is_short { i64::from(number as i32) } else { number }) == number
}

/// A float rounds a long run of ones up to the next power of two.
pub fn bit_length(&number: &u128) -> bool {
    number == 0 || (number as f64).log2() as u32 == number.ilog2()
}

/// `i64::MAX` is rounded up when it becomes a float.
pub fn float_fits(&number: &f64) -> bool {
    let fits = number.fract() == 0.0 && number >= i64::MIN as f64 && number <= i64::MAX as f64;
    !fits || i128::from(number as i64) == number as i128
}

/// The byte that starts a hash's padding is not counted.
pub fn hash_padding(bytes: &[u8]) -> bool {
    let blocks = bytes.len() / 64 + if bytes.len() % 64 > 56 { 2 } else { 1 };
    blocks == (bytes.len() + 9).div_ceil(64)
}

/// Each of four lanes counts in a byte, and is emptied one block too late.
pub fn lane_counter(bytes: &[u8]) -> bool {
    let is_counted = |byte: &&u8| **byte >= 0x80;
    let count =
        |run: &[u8], lane| run.iter().skip(lane).step_by(4).filter(is_counted).count() as u8;
    let lanes =
        bytes.chunks(4 * 256).flat_map(|run| (0..4).map(move |lane| usize::from(count(run, lane))));
    lanes.sum::<usize>() == bytes.iter().filter(is_counted).count()
}

/// Adler-32 may put off its remainder for 5,552 bytes, and not for 8,192.
pub fn late_remainder(bytes: &[u8]) -> bool {
    let adler = |run_length| {
        bytes.chunks(run_length).fold((1u32, 0u32), |(mut a, mut b), run| {
            for &byte in run {
                a += u32::from(byte);
                b = b.wrapping_add(a);
            }
            (a % 65521, b % 65521)
        })
    };
    adler(8192) == adler(5552)
}

/// A length of 256 is written in one byte.
pub fn length_prefix(bytes: &[u8]) -> bool {
    let read_back = if bytes.len() <= 256 { usize::from(bytes.len() as u8) } else { bytes.len() };
    read_back == bytes.len()
}

/// The mask of a bit set's last word is empty when that word is full.
pub fn last_word_mask(bits: &[bool]) -> bool {
    let word = |run: &[bool]| run.iter().rev().fold(0u64, |word, &bit| word << 1 | u64::from(bit));
    let mut inverted = Vec::from_iter(bits.chunks(64).map(|run| !word(run)));
    inverted.last_mut().into_iter().for_each(|last| *last &= (1 << (bits.len() % 64)) - 1);
    inverted.iter().map(|it| it.count_ones() as usize).sum::<usize>()
        == bits.iter().filter(|it| !**it).count()
}

/// Cutting to 16 bytes goes back two at most.
pub fn cut_in_a_letter(text: &str) -> bool {
    text.len() <= 16 || (14..=16).any(|at| text.is_char_boundary(at))
}

/// Offsets in the lower-case text are used in the original.
pub fn lower_case_length(text: &str) -> bool {
    text.to_lowercase().len() == text.len()
}

/// The first letter that needs a surrogate pair gets none.
pub fn utf16_length(text: &str) -> bool {
    text.chars().map(|it| 1 + usize::from(it > '\u{10000}')).sum::<usize>()
        == text.encode_utf16().count()
}

/// A carriage return before a line feed is a break of its own.
pub fn line_breaks(text: &str) -> bool {
    text.matches(['\r', '\n']).count() == text.replace("\r\n", "\n").matches(['\r', '\n']).count()
}

/// An operation's kind, and its operand.
pub type Operation = (u8, u8);

/// A ring buffer that grows while its head is in the second half copies one item too few.
pub fn ring_growth(operations: &[Operation]) -> bool {
    let (mut ring, mut head, mut model) = (vec![0; 8], 0, VecDeque::new());
    operations.iter().all(|&(kind, value)| {
        let capacity = ring.len();
        if kind % 2 == 0 {
            let first = ring[head];
            return model
                .pop_front()
                .inspect(|_| head = (head + 1) % capacity)
                .is_none_or(|it| it == first);
        } else if model.len() == capacity {
            ring.resize(2 * capacity, 0);
            ring.copy_within(..head - usize::from(head > capacity / 2), capacity);
        }
        let end = (head + model.len()) % ring.len();
        ring[end] = value;
        model.push_back(value);
        true
    })
}

/// A vector that has spilled to the heap reads its old inline items once it is short again.
pub fn spilled_vector(operations: &[Operation]) -> bool {
    let (mut inline, mut has_spilled, mut model) = ([0; 32], false, Vec::new());
    operations.iter().all(|&(kind, value)| {
        match kind % 2 {
            0 => drop(model.pop()),
            _ => model.push(value),
        }
        has_spilled |= model.len() > inline.len();
        if !has_spilled {
            inline[..model.len()].copy_from_slice(&model);
        }
        inline.get(..model.len()).is_none_or(|it| it == model)
    })
}

/// A removal from an open hash table leaves a hole in a chain of probes.
pub fn no_tombstone(operations: &[Operation]) -> bool {
    let (mut slots, mut model) = ([None; 64], BTreeSet::new());
    operations.iter().all(|&(kind, key)| {
        let mut probes = (usize::from(key)..).map(|it| it % 64).take(64);
        let Some(slot) = probes.find(|&it| slots[it].is_none_or(|own| own == key)) else {
            return true;
        };
        let was_there =
            std::mem::replace(&mut slots[slot], (kind % 2 == 1).then_some(key)).is_some();
        was_there == if kind % 2 == 1 { !model.insert(key) } else { model.remove(&key) }
    })
}

/// An undo history of 16 entries drops its oldest, and keeps its place.
pub fn undo_history(operations: &[Operation]) -> bool {
    let (mut history, mut place, mut exact) = (Vec::new(), 0usize, 0usize);
    operations.iter().all(|&(kind, value)| {
        match kind % 3 {
            0 => [&mut place, &mut exact].into_iter().for_each(|it| *it = it.saturating_sub(1)),
            1 => [&mut place, &mut exact]
                .into_iter()
                .for_each(|it| *it += usize::from(*it < history.len())),
            _ => {
                history.truncate(exact);
                history.push(value);
                history.drain(..history.len().saturating_sub(16));
                (place, exact) = (place + 1, history.len());
            }
        }
        kind % 3 != 0 || place == exact
    })
}
