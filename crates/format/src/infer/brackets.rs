//! Finds the template of inputs that are written with brackets, such as `nums = [1,2], k = 3`.

use crate::syntax::quoted;
use crate::template::Piece;

const MAX_LINES: usize = 12;
const MAX_DEPTH: usize = 3;
/// Inner lists that always have the same length, of at most this, are treated as tuples.
const MAX_TUPLE: usize = 4;

/// The shape of a value, as far as the samples show it.
#[derive(Clone, PartialEq)]
enum Shape {
    /// An element of a list that was always empty.
    Unknown,
    /// A number, a bare word or a word in quotes.
    Word { is_quoted: bool },
    /// `length` is set if all lists in this position have had the same length.
    List { element: Box<Shape>, length: Option<usize> },
}

impl Shape {
    fn merged(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => Some(known),
            (Self::List { element: a, length }, Self::List { element: b, length: other }) => {
                let element = Box::new(a.merged(*b)?);
                Some(Self::List { element, length: length.filter(|_| length == other) })
            }
            (a, b) => (a == b).then_some(a),
        }
    }

    fn has_words(&self) -> bool {
        match self {
            Self::List { element, .. } => element.has_words(),
            other => *other != Self::Unknown,
        }
    }

    fn text(&self, comma: &str, is_inner: bool) -> String {
        match self {
            Self::Word { is_quoted: true } => "\"_\"".into(),
            Self::Word { .. } | Self::Unknown => "_".into(),
            Self::List { element, length: Some(length @ 2..=MAX_TUPLE) } if is_inner => {
                format!("[{}]", vec![element.text(comma, true); *length].join(comma))
            }
            Self::List { element, .. } => format!("[{}{comma}...]", element.text(comma, true)),
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.+-".contains(letter)
}

fn value(rest: &mut &str, depth: usize) -> Option<Shape> {
    if let Some(inside) = rest.strip_prefix('"') {
        *rest = inside.split_once('"')?.1;
        return Some(Shape::Word { is_quoted: true });
    }
    let Some(inside) = rest.strip_prefix('[').filter(|_| depth < MAX_DEPTH) else {
        *rest = Some(rest.trim_start_matches(is_in_word)).filter(|it| it.len() < rest.len())?;
        return Some(Shape::Word { is_quoted: false });
    };
    *rest = inside.trim_start();
    let (mut element, mut length) = (Shape::Unknown, 0);
    while !rest.starts_with(']') {
        if length > 0 {
            *rest = rest.strip_prefix(',')?.trim_start();
        }
        element = element.merged(value(rest, depth + 1)?)?;
        (*rest, length) = (rest.trim_start(), length + 1);
    }
    *rest = &rest[1..];
    Some(Shape::List { element: Box::new(element), length: Some(length) })
}

/// Splits an input into its punctuation, with a placeholder for each value, and the shapes of those
/// values.
fn parts(input: &str) -> Option<(Vec<Piece>, Vec<Shape>)> {
    let (mut rest, mut pieces, mut shapes) = (input.trim_end(), Vec::new(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let after_word = rest.trim_start_matches(is_in_word);
        if is_in_word(first) && after_word.trim_start_matches(' ').starts_with('=') {
            pieces.extend(rest[..rest.len() - after_word.len()].chars().map(Piece::Literal));
            rest = after_word;
        } else if " ,=\n".contains(first) {
            pieces.push(Piece::Literal(first));
            rest = &rest[1..];
        } else {
            shapes.push(value(&mut rest, 0)?);
            pieces.push(Piece::Word);
        }
        if shapes.len() > 2 * MAX_LINES {
            return None;
        }
    }
    Some((pieces, shapes))
}

/// The `written as` lines that fit all inputs, if they have lists or named values.
pub fn template<'a>(inputs: impl Iterator<Item = &'a [u8]> + Clone) -> Option<String> {
    let has =
        |part: &str| inputs.clone().any(|it| memchr::memmem::find(it, part.as_bytes()).is_some());
    let mut all = inputs.clone().map(|it| parts(str::from_utf8(it).ok()?));
    let (pieces, mut shapes) = all.next()??;
    for own in all {
        let (_, own) = own.filter(|it| it.0 == pieces)?;
        shapes = shapes.into_iter().zip(own).map(|(a, b)| a.merged(b)).collect::<Option<_>>()?;
    }
    let has_list = shapes.iter().any(|it| matches!(it, Shape::List { .. }) && it.has_words());
    let is_named =
        has(" = ") && matches!(pieces.first(), Some(Piece::Literal(it)) if it.is_alphabetic());
    if !has_list && !is_named {
        return None;
    }
    // The comma inside lists has a space only if every comma has one, since `a = [1,2], k = 3` uses
    // both styles.
    let is_tight =
        |input: &[u8]| input.windows(2).any(|it| it[0] == b',' && !it[1].is_ascii_whitespace());
    let comma = if inputs.clone().any(is_tight) || !has(", ") { "," } else { ", " };
    let mut shapes = shapes.iter().map(|it| it.text(comma, false));
    let text = |piece: &Piece| match piece {
        Piece::Literal(letter) => letter.to_string(),
        _ => shapes.next().unwrap_or_default(),
    };
    let text: String = pieces.iter().map(text).collect();
    let lines = Vec::from_iter(text.lines().map(|line| format!("written as {}\n", quoted(line))));
    (lines.len() <= MAX_LINES).then(|| lines.concat())
}
