//! Splits an input into lines of words. Blank lines carry no structure.

use std::ops::Range;

pub struct Text {
    pub bytes: Vec<u8>,
    pub words: Vec<Word>,
    pub spaces: Spaces,
    /// The first word of each line, and then the number of words.
    line_starts: Vec<u32>,
}

/// How spaces are read in a line that is not all numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spaces {
    Separators,
    /// Spaces are letters, as in a maze drawn with them, so the whole line is one word.
    Letters,
}

fn is_numbers(line: &[u8]) -> bool {
    line.iter().all(|it| it.is_ascii_whitespace() || it.is_ascii_digit() || b"-.".contains(it))
}

impl Spaces {
    pub fn in_samples(samples: &[Vec<u8>]) -> Self {
        let is_drawn = |line: &[u8]| {
            !is_numbers(line) && line.trim_ascii_end().windows(2).any(|it| it == b"  ")
        };
        let drawn = samples.iter().filter(|it| it.split(|&byte| byte == b'\n').any(is_drawn));
        if 5 * drawn.count() > samples.len() { Self::Letters } else { Self::Separators }
    }
}

#[derive(Clone, Copy)]
pub struct Word {
    start: u32,
    end: u32,
    pub number: Option<Number>,
}

/// `digits` with a decimal point before the last `places`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number {
    pub digits: i64,
    pub places: u8,
}

impl Number {
    /// Accepts only the usual spelling of a number, so `007` is text.
    fn parse(word: &[u8]) -> Option<Self> {
        let unsigned = word.strip_prefix(b"-").unwrap_or(word);
        let (whole, fraction) = match memchr::memchr(b'.', unsigned) {
            Some(point) => (
                &unsigned[..point],
                Some(&unsigned[point + 1..]).filter(|it| (1..=18).contains(&it.len()))?,
            ),
            None => (unsigned, &[][..]),
        };
        if whole.is_empty() || (whole.len() > 1 && whole[0] == b'0') {
            return None;
        }
        let push = |sum: i64, digit: &u8| {
            sum.checked_mul(10)?.checked_add(digit.is_ascii_digit().then(|| digit - b'0')?.into())
        };
        let digits = whole.iter().chain(fraction).try_fold(0, push)?;
        Some(Self {
            digits: if unsigned.len() < word.len() { -digits } else { digits },
            places: fraction.len() as u8,
        })
    }

    /// The value times 10 to the power `places`, which must be at least the number's own places.
    pub fn scaled(self, places: u8) -> i128 {
        i128::from(self.digits) * 10i128.pow(places.saturating_sub(self.places).into())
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
        let (mut words, mut line_starts, mut start) = (Vec::new(), Vec::new(), 0);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let is_one_word = spaces == Spaces::Letters && !is_numbers(line);
            let is_gap = |byte: &u8| byte.is_ascii_whitespace() && !(is_one_word && *byte == b' ');
            let first = words.len();
            for piece in line.split_inclusive(is_gap) {
                let word = &piece[..piece.len() - usize::from(piece.last().is_some_and(is_gap))];
                if !word.is_empty() {
                    words.push(Word {
                        start,
                        end: start + word.len() as u32,
                        number: Number::parse(word),
                    });
                }
                start += piece.len() as u32;
            }
            line_starts.extend((words.len() > first).then_some(first as u32));
        }
        line_starts.push(words.len() as u32);
        Self { bytes, words, spaces, line_starts }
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

    pub fn integer(&self, word: usize) -> Option<i64> {
        self.words.get(word)?.number.filter(|number| number.places == 0).map(|number| number.digits)
    }

    pub fn space_before_first(&self) -> &[u8] {
        &self.bytes[..self.words.first().map_or(self.bytes.len(), |word| word.start as usize)]
    }

    pub fn space_after(&self, word: usize) -> &[u8] {
        &self.bytes[self.words[word].end as usize
            ..self.words.get(word + 1).map_or(self.bytes.len(), |it| it.start as usize)]
    }
}
