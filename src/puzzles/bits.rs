//! Converts cells to bits and back, eight at a time. Only the fast engines may use this, so that a
//! bug here cannot also be in a model.

use twinfall_reference::EMPTY;

const ONES: u64 = 0x0101_0101_0101_0101;

/// Bit `i` says whether cell `i` has bit 6 set, as letters do and `.` does not. At most 64 cells.
#[inline]
pub fn pack(cells: &[u8]) -> u64 {
    let (eights, rest) = cells.as_chunks::<8>();
    let mut bits = rest.iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell >> 6 & 1));
    for eight in eights.iter().rev() {
        // The multiplication moves the low bit of each byte into the top byte.
        let flags = u64::from_le_bytes(*eight) >> 6 & ONES;
        bits = bits << 8 | flags.wrapping_mul(0x0102_0408_1020_4080) >> 56;
    }
    bits
}

/// Writes `kind` for each set bit and an empty cell for the others. At most 64 cells.
#[inline]
pub fn unpack(mut bits: u64, kind: u8, cells: &mut [u8]) {
    let (eights, rest) = cells.as_chunks_mut::<8>();
    for eight in eights {
        // Byte `i` keeps bit `i`, and the addition carries it to the top of that byte.
        let own_bit = ((bits & 0xFF) * ONES) & 0x8040_2010_0804_0201;
        let flags = (own_bit + 0x7F * ONES) >> 7 & ONES;
        *eight = (u64::from(EMPTY) * ONES + flags * u64::from(kind - EMPTY)).to_le_bytes();
        bits >>= 8;
    }
    for (at, cell) in rest.iter_mut().enumerate() {
        *cell = if bits >> at & 1 == 1 { kind } else { EMPTY };
    }
}

pub fn pack_wide(cells: &[u8]) -> u128 {
    cells.chunks(64).rev().fold(0, |bits, half| bits << 64 | u128::from(pack(half)))
}

pub fn unpack_wide(bits: u128, kind: u8, cells: &mut [u8]) {
    for (half, bits) in cells.chunks_mut(64).zip([bits as u64, (bits >> 64) as u64]) {
        unpack(bits, kind, half);
    }
}
