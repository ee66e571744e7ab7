//! Makes bytes for `Arbitrary` from a seed. Uniform bytes would seldom decode to a long list, an
//! extreme number or readable text.

use super::uniform;
use rand_chacha::ChaCha8Rng;

/// About `length` bytes, all in one style.
pub fn plan(rng: &mut ChaCha8Rng, length: usize) -> Vec<u8> {
    let (style, mut bytes) = (uniform(rng, 4), Vec::new());
    let (letters, width) = (pick(rng, &[2, 3, 26, 0]), pick(rng, &[2, 4, 4, 8, 8]));
    let are_items = uniform(rng, 1) == 1;
    while bytes.len() < length {
        let any = uniform(rng, 255) as u8;
        match style {
            0 => bytes.push(any),
            // `arbitrary` adds an item to a collection as long as the next byte is odd.
            1 => bytes.push(any | uniform(rng, 15).min(1) as u8),
            2 => bytes.push(pick(rng, &[0, 0, 1, 1, 1, 3, 255, any])),
            3 if letters == 0 => bytes.push(b' ' + any % 95),
            3 => bytes.push(b'a' + any % letters),
            _ => {
                bytes.extend(are_items.then_some(1));
                bytes.extend(&edge(rng, width).to_le_bytes()[..width]);
            }
        }
    }
    bytes
}

fn pick<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
    items[uniform(rng, items.len() as u64 - 1) as usize]
}

/// The bits of a notable integer or float that has `width` bytes.
fn edge(rng: &mut ChaCha8Rng, width: usize) -> u64 {
    let sign = 1 << (8 * width - 1);
    let float = pick(rng, &[0.1, 0.5, 1.0, 2.0, 3.0, f64::INFINITY, f64::NAN]);
    let float = if width == 8 { float.to_bits() } else { (float as f32).to_bits().into() };
    let small = uniform(rng, 9);
    pick(rng, &[sign, sign - 1, small, small, small.wrapping_neg(), float, float | sign])
}
