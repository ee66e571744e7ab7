//! Makes bytes for `Arbitrary` from a seed. Uniform bytes would seldom decode to a long list, an
//! extreme number or a letter beyond ASCII.

use super::bias::{self, ListBias};
use super::{one_of, text, uniform};
use rand_chacha::ChaCha8Rng;

/// The most bytes that are made for one value. A recursive type may nest one level deeper for each
/// byte, so more bytes could overflow the stack.
const MAX_BYTES: usize = 8000;

/// Random bytes that tend to decode to a list of `items` items, after `more` bytes for other
/// fields.
pub fn plan(rng: &mut ChaCha8Rng, items: usize, more: usize) -> Vec<u8> {
    let items = items.min(MAX_BYTES);
    let (style, bias, mut bytes) = (uniform(rng, 13), ListBias::new(rng, items), Vec::new());
    // The extra bytes make the count of items right where other fields come before the list.
    let more = if uniform(rng, 3) > 0 { 0 } else { more };
    match style {
        0..4 => {
            let (length, letters) =
                (items * one_of(rng, &[1, 2, 8, 8]) + more, one_of(rng, &[2, 3, 26, 0]));
            bytes.extend((0..length).map(|_| byte(rng, style, letters)));
        }
        4 | 5 => {
            bytes.extend((0..more).map(|_| byte(rng, 2, 0)));
            bytes
                .extend(String::from_iter((0..items).map(|_| text::any_letter(rng, bias))).bytes());
        }
        _ => {
            // `arbitrary` adds an item to a collection as long as the next byte is odd.
            let (width, is_list) = (one_of(rng, &[1, 2, 4, 4, 8, 8, 16]), style > 9);
            bytes.extend((0..more).map(|_| byte(rng, 2, 0)));
            let same = number(rng, width);
            // Outside a list, the numbers fill a struct's fields, and even a small value may have
            // several.
            for _ in 0..if is_list { items } else { items.max(4) } {
                let number = match bias.kind {
                    bias::Kind::Full => u128::MAX,
                    bias::Kind::Alike => same,
                    _ => number(rng, width),
                };
                bytes.extend(is_list.then_some(1));
                bytes.extend(&number.to_le_bytes()[..width]);
            }
        }
    }
    bytes.truncate(MAX_BYTES);
    bytes
}

fn byte(rng: &mut ChaCha8Rng, style: u64, letters: u8) -> u8 {
    let any = uniform(rng, 255) as u8;
    match style {
        0 => any,
        1 => any | uniform(rng, 15).min(1) as u8,
        2 => one_of(rng, &[0, 0, 1, 1, 1, 3, 255, any]),
        _ if letters == 0 => b' ' + any % 95,
        _ => b'a' + any % letters,
    }
}

/// The bits of an integer, float or character of `width` bytes that is likely to be an edge case.
fn number(rng: &mut ChaCha8Rng, width: usize) -> u128 {
    let sign = 1 << (8 * width - 1);
    let float = one_of(rng, &[0.1, 0.5, 1.0, 2.0, 3.0, f64::INFINITY, f64::NAN]);
    let float = if width == 8 { float.to_bits().into() } else { (float as f32).to_bits().into() };
    let (small, boundary) = (u128::from(uniform(rng, 9)), bias::boundary(rng, 8 * width as u32));
    let letter =
        if width == 4 { text::any_letter(rng, ListBias::default()).into() } else { boundary };
    let negative = one_of(rng, &[small, boundary]).wrapping_neg();
    one_of(
        rng,
        &[
            sign,
            sign - 1,
            small,
            small,
            negative,
            negative,
            boundary,
            boundary,
            letter,
            float,
            float | sign,
        ],
    )
}
