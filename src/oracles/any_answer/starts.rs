//! Finds the line at which each test starts in an output whose examples may have any length.

use crate::oracles::witness::is_yes_or_no;
use twinfall_core::text::words;

/// A line that is not blank, without a prefix such as `Case #1:`.
pub struct Line<'a> {
    pub words: Vec<&'a [u8]>,
    /// It is the first that follows such a prefix.
    pub follows_prefix: bool,
}

pub fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut follows_prefix) = (Vec::new(), false);
    for line in text.split(|&it| it == b'\n') {
        let mut words = Vec::from_iter(words(line));
        if words.len() > 1 && words[0].eq_ignore_ascii_case(b"case") && words[1].ends_with(b":") {
            words.drain(..2);
            follows_prefix = true;
        }
        if !words.is_empty() {
            lines.push(Line { words, follows_prefix: std::mem::take(&mut follows_prefix) });
        }
    }
    lines
}

impl Line<'_> {
    pub fn says_yes_or_no(&self) -> bool {
        is_yes_or_no(self.words[0])
    }

    pub fn is_minus_one(&self) -> bool {
        self.words == [b"-1"]
    }

    /// The first word, if it is a whole number that is not negative.
    pub fn count(&self) -> Option<usize> {
        str::from_utf8(self.words[0]).ok()?.parse().ok()
    }
}

/// What follows the first line of a test, unless that is a word such as `NO`, or -1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Example {
    /// This many lines. After a 0 they may be blank, if the flag is set.
    Lines(usize, bool),
    /// As many lines as the first says.
    CountedLines,
    /// This many words for each that the first line counts.
    CountedWords(usize),
}

impl Example {
    pub const ALL: [Self; 10] = [
        Self::Lines(0, false),
        Self::Lines(1, false),
        Self::Lines(1, true),
        Self::Lines(2, false),
        Self::Lines(2, true),
        Self::Lines(3, false),
        Self::CountedLines,
        Self::CountedWords(1),
        Self::CountedWords(2),
        Self::CountedWords(3),
    ];

    /// How many of the lines `rest` belong to the test that starts with `first`.
    fn length(self, first: &Line<'_>, rest: &[Line<'_>]) -> Option<usize> {
        match self {
            Self::Lines(0, _) => Some(0),
            _ if first.is_minus_one() || first.says_yes_or_no() => Some(0),
            _ if first.words.len() > 1 => None,
            Self::Lines(_, true) if first.count() == Some(0) => Some(0),
            Self::Lines(count, _) => Some(count),
            Self::CountedLines => first.count(),
            Self::CountedWords(each) => {
                let wanted = first.count()?.checked_mul(each)?;
                let sums = rest.iter().scan(0, |sum, line| {
                    *sum += line.words.len();
                    Some(*sum)
                });
                let (at, sum) =
                    [0].into_iter().chain(sums).enumerate().find(|it| it.1 >= wanted)?;
                (sum == wanted).then_some(at)
            }
        }
    }

    /// The first line of each test. `None` unless the lines are exactly this many such tests.
    pub fn starts<'a, 'b>(
        self,
        mut lines: &'a [Line<'b>],
        tests: usize,
    ) -> Option<Vec<&'a Line<'b>>> {
        let mut starts = Vec::new();
        while let [first, rest @ ..] = lines {
            starts.push(first);
            lines = rest.get(self.length(first, rest)?..)?;
        }
        (starts.len() == tests).then_some(starts)
    }
}
