//! Rules about how the words of a slot are spelled, which keep a time or an expression well formed.

use crate::edits::letters::Letters;

/// Fewer words than this say too little about spelling.
const EVIDENCE: usize = 20;
/// Stands before a word's first letter and after its last.
const EDGE: u8 = b' ';
/// A word of more fields than this is a text, and has no fixed format.
const MAX_FIELDS: usize = 1000;

#[derive(Clone)]
pub struct Spelling {
    first_letters: Letters,
    /// For each kind of letter, the kinds that were seen to follow it.
    neighbours: Vec<Letters>,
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

fn format<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<Vec<[Field; 2]>> {
    let mut format: Vec<_> =
        fields(words.next()?).take(MAX_FIELDS + 1).map(|field| [field; 2]).collect();
    if !(2..=MAX_FIELDS).contains(&format.len()) {
        return None;
    }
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
    Some(format)
}

impl Spelling {
    pub fn learn<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> Option<Self> {
        words.clone().nth(EVIDENCE - 1)?;
        let (mut first_letters, mut followers) =
            (Letters::default(), vec![Letters::default(); 256]);
        for word in words.clone() {
            first_letters.insert(word[0]);
            neighbours(word).for_each(|(kind, next)| followers[usize::from(kind)].insert(next));
        }
        Some(Self { first_letters, neighbours: followers, format: format(words) })
    }

    pub fn allows(&self, word: &[u8]) -> bool {
        let fits = |(field, [least, most]): (Field, &[Field; 2])| {
            field.kind == least.kind
                && (least.length..=most.length).contains(&field.length)
                && (least.value..=most.value).contains(&field.value)
        };
        word.first().is_some_and(|&first| self.first_letters.contains(first))
            && neighbours(word)
                .all(|(kind, next)| self.neighbours[usize::from(kind)].contains(next))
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
        let learn = |words: [&str; 2]| {
            Spelling::learn(words.map(str::as_bytes).repeat(10).into_iter()).unwrap()
        };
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
