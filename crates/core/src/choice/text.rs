//! Draws characters. A character is one choice: its position among the allowed ones, with `a`
//! first.

use super::bias::{Kind, ListBias};
use super::span::EMPTY_RANGE;
use super::{Choices, Span, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::{Range, RangeBounds, RangeInclusive};
use std::sync::LazyLock;

/// All code points except the surrogates, from the simplest to the least simple.
const ORDER: [RangeInclusive<u32>; 11] = [
    0x61..=0x7A,
    0x41..=0x5A,
    0x30..=0x39,
    0x20..=0x2F,
    0x3A..=0x40,
    0x5B..=0x60,
    0x7B..=0x7E,
    0x00..=0x1F,
    0x7F..=0x7F,
    0x80..=0xD7FF,
    0xE000..=0x10_FFFF,
];
/// Characters that are special to parsers or need escaping.
const SYNTAX: [char; 16] =
    [' ', ' ', '\n', '\n', '\r', '\r', '\t', '\0', '"', '\\', '/', ',', '.', '-', '%', '0'];
/// The ends of each width of UTF-8, and of the surrogates' gap.
const EDGES: [char; 10] = [
    '\x7F',
    '\u{80}',
    '\u{7FF}',
    '\u{800}',
    '\u{D7FF}',
    '\u{E000}',
    '\u{FFFD}',
    '\u{FFFF}',
    '\u{10000}',
    '\u{10FFFF}',
];
/// Letters whose case changes their length, marks and joiners, other spaces and digits, and wide letters.
const UNUSUAL: [char; 22] = [
    'ß', 'İ', 'ı', 'ſ', 'Σ', 'ǅ', 'Ⱥ', 'ﬁ', '\u{212A}', 'é', '\u{301}', '\u{200D}', '\u{FE0F}',
    '\u{FEFF}', '\u{85}', '\u{A0}', '\u{2028}', '\u{3000}', '٣', '한', '😀', '🇰',
];

pub fn any_letter(rng: &mut ChaCha8Rng, bias: ListBias) -> char {
    let (kind, few) = match bias.kind {
        Kind::Alike => (bias.salt % 16, true),
        Kind::Ends => (one_of(rng, &[4, 7, 8]), false),
        Kind::Uniform => (2, false),
        Kind::Usual | Kind::Full | Kind::Fallback => (uniform(rng, 15), false),
    };
    let (low, high) = match kind {
        0 | 1 => (0x61, 0x7A),
        2 | 3 | 15 => (0x20, 0x7E),
        4..7 => return one_of(rng, &SYNTAX),
        7 => return one_of(rng, &EDGES),
        8 | 9 => return one_of(rng, &UNUSUAL),
        10 => (0, 0x7F),
        11 => (0x80, 0x7FF),
        12 | 13 => (0x800, 0xFFFF),
        _ => (0x1_0000, 0x10_FFFF),
    };
    char::from_u32((low + uniform(rng, if few { 2 } else { high - low })) as u32)
        .unwrap_or('\u{E000}')
}

/// The characters that a draw allows: runs of code points from the simplest, each with the position
/// of its first character.
pub struct Letters(Vec<(u32, Range<u32>)>);

static ALL: LazyLock<Letters> = LazyLock::new(|| Letters::new(&[0..=char::MAX.into()]));

impl Letters {
    /// The ranges of codes are sorted, and do not overlap.
    pub fn new(ranges: &[RangeInclusive<u32>]) -> Self {
        let (mut runs, mut place) = (Vec::new(), 0);
        for part in &ORDER {
            let within =
                ranges.iter().map(|it| *part.start().max(it.start())..part.end().min(it.end()) + 1);
            for codes in within.filter(|it| !it.is_empty()) {
                runs.push((place, codes.clone()));
                place += codes.len() as u32;
            }
        }
        Self(runs)
    }

    fn place_of(&self, code: u32) -> Option<u32> {
        // Beyond ASCII, the order is that of the codes.
        let ascii = self.0.partition_point(|it| it.1.end <= 0x80);
        let runs = match code {
            ..0x80 => &self.0[..ascii],
            _ => self.0[self.0.partition_point(|it| it.1.end <= code)..].get(..1)?,
        };
        runs.iter().find(|it| it.1.contains(&code)).map(|(first, codes)| first + code - codes.start)
    }
}

impl Choices<'_> {
    #[track_caller]
    pub(super) fn letter(&mut self, letters: &Letters) -> char {
        let (first, codes) = letters.0.last().expect(EMPTY_RANGE);
        let (last, bias) = (u64::from(*first) + codes.len() as u64 - 1, self.next_bias());
        let planned = self.with_rng(|rng| match letters.place_of(any_letter(rng, bias).into()) {
            Some(place) => place.into(),
            None if uniform(rng, 7) == 0 => one_of(rng, &[0, last]),
            None => uniform(rng, last),
        });
        let place = self.planned_int(last, planned) as u32;
        let (first, codes) = &letters.0[letters.0.partition_point(|it| it.0 <= place) - 1];
        char::from_u32(codes.start + place - first).expect("the order has no surrogates")
    }

    /// A letter. `a` is the simplest. Every width of UTF-8 comes up often, and so do line breaks,
    /// marks, and letters whose case changes their length.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn char(&mut self, range: impl RangeBounds<char>) -> char {
        let ends = [range.start_bound(), range.end_bound()].map(|end| end.cloned().map(u32::from));
        let Span { low, high } = Span::of::<u32>(&(ends[0], ends[1]));
        let codes = low as u32..=(high as u32).min(char::MAX.into());
        let is_all = codes == (0..=char::MAX.into());
        if is_all { self.letter(&ALL) } else { self.letter(&Letters::new(&[codes])) }
    }
}
