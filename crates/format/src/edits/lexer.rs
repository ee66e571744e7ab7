//! Splits an input into lines of words, for inference and shrinking. Blank lines are skipped.

use std::ops::Range;
use twinfall_core::interrupt;

/// An input of more bytes than this is huge: parsing it even once takes a noticeable time.
pub const HUGE_BYTES: usize = 1 << 20;
/// A run of at least this many similar lines is recorded, so that a reader can skip it.
const LONG_STRETCH: usize = 10_000;

/// Whether a loop over words or lines should give up at this step. After an interrupt the driver
/// accepts nothing, so the unfinished result is never used.
pub fn is_interrupted(step: usize) -> bool {
    step % 4096 == 4095 && interrupt::requested()
}

pub struct Text {
    pub bytes: Vec<u8>,
    words: Vec<Word>,
    pub spaces: Spaces,
    /// The first word of each line, and then the number of words.
    line_starts: Vec<u32>,
    /// The long runs of similar lines (see [`Self::like_lines`]), in order.
    stretches: Vec<Range<usize>>,
}

/// How spaces are read in a line that is not all numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Spaces {
    #[default]
    Separators,
    /// Spaces are letters, as in a maze drawn with them, so the whole line is one word.
    Letters,
}

fn is_numbers(line: &[u8]) -> bool {
    line.iter().all(|it| it.is_ascii_whitespace() || it.is_ascii_digit() || b"-.".contains(it))
}

impl Spaces {
    pub fn in_samples(samples: Vec<&[u8]>) -> Self {
        let is_drawn = |line: &[u8]| {
            !is_numbers(line) && line.trim_ascii_end().windows(2).any(|it| it == b"  ")
        };
        let drawn = samples.iter().filter(|it| it.split(|&byte| byte == b'\n').any(is_drawn));
        if 5 * drawn.count() > samples.len() { Self::Letters } else { Self::Separators }
    }
}

/// An input can have tens of millions of words, so each is kept in twelve bytes.
#[derive(Clone, Copy)]
struct Word {
    start: u32,
    end: u32,
    /// The word's value if it is an integer that fits, or else `NO_NUMBER` or `OTHER_NUMBER`.
    value: i32,
}

const NO_NUMBER: i32 = i32::MIN;
/// A long integer or a decimal, which is parsed again when it is needed.
const OTHER_NUMBER: i32 = i32::MIN + 1;

impl Word {
    fn new(bytes: &[u8], at: Range<usize>) -> Self {
        let value = Number::parse(&bytes[at.clone()]).map_or(NO_NUMBER, |number| {
            let small = i32::try_from(number.digits).ok();
            small.filter(|&it| it > OTHER_NUMBER && number.places == 0).unwrap_or(OTHER_NUMBER)
        });
        Self { start: at.start as u32, end: at.end as u32, value }
    }
}

/// A decimal number: `digits`, with a decimal point before the last `places` of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number {
    pub digits: i64,
    pub places: u8,
}

impl Number {
    /// Accepts only the usual spelling of a number, so `007` is text.
    fn parse(word: &[u8]) -> Option<Self> {
        let unsigned = word.strip_prefix(b"-").unwrap_or(word);
        let (mut digits, mut point) = (0i64, None);
        for (at, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => {
                    digits = digits.checked_mul(10)?.checked_add((byte - b'0').into())?
                }
                b'.' if point.is_none() => point = Some(at),
                _ => return None,
            }
        }
        let whole = point.unwrap_or(unsigned.len());
        let places = point.map_or(0, |point| unsigned.len() - point - 1);
        let is_padded = whole > 1 && unsigned[0] == b'0';
        if whole == 0 || is_padded || (point.is_some() && !(1..=18).contains(&places)) {
            return None;
        }
        let sign = if unsigned.len() < word.len() { -1 } else { 1 };
        Some(Self { digits: sign * digits, places: places as u8 })
    }

    /// The value times 10 to the power `places`, which must be at least the number's own places.
    pub fn scaled(self, places: u8) -> i128 {
        match places.saturating_sub(self.places) {
            0 => self.digits.into(),
            more => i128::from(self.digits) * 10i128.pow(more.into()),
        }
    }

    pub fn write(digits: i128, places: u8) -> Vec<u8> {
        let mut text = format!("{:01$}", digits.abs(), usize::from(places) + 1);
        if places > 0 {
            text.insert(text.len() - usize::from(places), '.');
        }
        (if digits < 0 { format!("-{text}") } else { text }).into()
    }
}

impl Text {
    pub fn new(bytes: Vec<u8>, spaces: Spaces) -> Self {
        let (mut words, mut line_starts, mut at) = (Vec::new(), Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', &bytes).chain([bytes.len()]) {
            let is_one_word = spaces == Spaces::Letters && !is_numbers(&bytes[at..end]);
            let is_gap = |byte: u8| byte.is_ascii_whitespace() && !(is_one_word && byte == b' ');
            let first = words.len();
            while at < end && !is_interrupted(words.len()) {
                let start = at;
                while at < end && !is_gap(bytes[at]) {
                    at += 1;
                }
                if at > start {
                    words.push(Word::new(&bytes, start..at));
                }
                at += 1;
            }
            at = end + 1;
            if words.len() > first {
                line_starts.push(first as u32);
            }
        }
        line_starts.push(words.len() as u32);
        let mut text = Self { bytes, words, spaces, line_starts, stretches: Vec::new() };
        let mut line = 0;
        while line + LONG_STRETCH <= text.lines() {
            let end = line + text.like_lines(line);
            text.stretches.extend((end - line >= LONG_STRETCH).then_some(line..end));
            line = end;
        }
        text
    }

    pub fn is_huge(&self) -> bool {
        self.bytes.len() > HUGE_BYTES
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The end of the recorded run of similar lines that holds `line`. `None` if no run holds it.
    pub fn stretch_end(&self, line: usize) -> Option<usize> {
        let stretch = self.stretches.get(self.stretches.partition_point(|it| it.end <= line))?;
        stretch.contains(&line).then_some(stretch.end)
    }

    /// How many consecutive lines from `first` on are similar: they have as many words, and either
    /// all or none of them start with a number.
    pub fn like_lines(&self, first: usize) -> usize {
        let form = |line| {
            let words = self.line(line);
            (words.len(), self.words.get(words.start).map(|it| it.value == NO_NUMBER))
        };
        let own = form(first);
        let count = || (first..self.lines()).take_while(|&line| form(line) == own).count();
        self.stretch_end(first).map_or_else(count, |end| end - first)
    }

    pub fn lines(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// The words of a line. Past the last line there are none.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = |line: usize| self.line_starts[line.min(self.lines())] as usize;
        start(line)..start(line + 1)
    }

    pub fn word(&self, word: usize) -> &[u8] {
        &self.bytes[self.words[word].start as usize..self.words[word].end as usize]
    }

    /// `None` for text, and past the last word.
    pub fn number(&self, word: usize) -> Option<Number> {
        match self.words.get(word)?.value {
            NO_NUMBER => None,
            OTHER_NUMBER => Number::parse(self.word(word)),
            value => Some(Number { digits: value.into(), places: 0 }),
        }
    }

    pub fn integer(&self, word: usize) -> Option<i64> {
        self.number(word).filter(|number| number.places == 0).map(|number| number.digits)
    }

    pub fn space_before_first(&self) -> &[u8] {
        &self.bytes[..self.words.first().map_or(self.bytes.len(), |word| word.start as usize)]
    }

    pub fn space_after(&self, word: usize) -> &[u8] {
        &self.bytes[self.words[word].end as usize
            ..self.words.get(word + 1).map_or(self.bytes.len(), |it| it.start as usize)]
    }
}
