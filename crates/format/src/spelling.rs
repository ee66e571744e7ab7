//! Rules about how the words of a slot are spelled, which keep a time or an expression well formed.

use std::collections::BTreeSet;

/// Fewer words than this say too little about spelling.
const EVIDENCE: usize = 20;
/// Stands before a word's first letter and after its last.
const EDGE: u8 = b' ';

#[derive(Clone, Default)]
pub struct Spelling {
    first_letters: BTreeSet<u8>,
    /// The kinds of letter that were seen side by side.
    neighbours: BTreeSet<(u8, u8)>,
    /// If all words have the same fields, as times like `12:30` do, the least and the greatest
    /// length and value of each field.
    format: Option<Vec<[Field; 2]>>,
}

/// A run of letters of one kind.
#[derive(Clone, Copy)]
struct Field {
    kind: u8,
    length: usize,
    value: u64,
}

fn kind(letter: u8) -> u8 {
    match letter {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' | b'A'..=b'Z' => b'a',
        other => other,
    }
}

fn neighbours(word: &[u8]) -> impl Iterator<Item = (u8, u8)> {
    let kinds = || word.iter().copied().map(kind);
    [EDGE].into_iter().chain(kinds()).zip(kinds().chain([EDGE]))
}

fn fields(word: &[u8]) -> impl Iterator<Item = Field> {
    word.chunk_by(|&a, &b| kind(a) == kind(b)).map(|run| Field {
        kind: kind(run[0]),
        length: run.len(),
        value: str::from_utf8(run).ok().and_then(|it| it.parse().ok()).unwrap_or(0),
    })
}

fn format(words: &[&[u8]]) -> Option<Vec<[Field; 2]>> {
    let mut format: Vec<_> = fields(words.first()?).map(|field| [field; 2]).collect();
    for word in words {
        if !fields(word).map(|it| it.kind).eq(format.iter().map(|it| it[0].kind)) {
            return None;
        }
        for (field, [least, most]) in fields(word).zip(&mut format) {
            (least.length, most.length) =
                (least.length.min(field.length), most.length.max(field.length));
            (least.value, most.value) = (least.value.min(field.value), most.value.max(field.value));
        }
    }
    (format.len() > 1).then_some(format)
}

impl Spelling {
    pub fn learn(words: &[&[u8]]) -> Option<Self> {
        let mut spelling = Self { format: format(words), ..Self::default() };
        for word in words {
            spelling.first_letters.extend(word.first());
            spelling.neighbours.extend(neighbours(word));
        }
        (words.len() >= EVIDENCE).then_some(spelling)
    }

    pub fn allows(&self, word: &[u8]) -> bool {
        let fits = |(field, [least, most]): (Field, &[Field; 2])| {
            field.kind == least.kind
                && (least.length..=most.length).contains(&field.length)
                && (least.value..=most.value).contains(&field.value)
        };
        word.first().is_some_and(|first| self.first_letters.contains(first))
            && neighbours(word).all(|pair| self.neighbours.contains(&pair))
            && self.format.as_ref().is_none_or(|format| {
                fields(word).count() == format.len() && fields(word).zip(format).all(fits)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_expressions_stay_well_formed() {
        let learn =
            |words: [&str; 2]| Spelling::learn(&words.map(str::as_bytes).repeat(10)).unwrap();
        let dates = learn(["01-31", "12-01"]);
        let allowed = ["01-01", "00-01", "01001", "1-011"].map(|it| dates.allows(it.as_bytes()));
        assert_eq!(allowed, [true, false, false, false]);
        let sums = learn(["12+3", "4+5+6"]);
        assert_eq!(
            ["1+1", "1++1", "1+"].map(|it| sums.allows(it.as_bytes())),
            [true, false, false]
        );
    }
}
