//! Supports inputs with punctuation, such as `nums = [1,2], k = 3`.
//!
//! A template converts such an input to its *plain* form and back. The plain form has the same
//! words without the punctuation, and each list's length on a line before the list. A format's
//! layout describes the plain form.

use crate::syntax::{At, Result};
use std::str::SplitAsciiWhitespace;
use twinfall_core::text::InputError;

const MAX_NESTING: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(char),
    Word,
    /// A list in square brackets: the pieces of one element, and the separator between elements.
    List(Vec<Piece>, String),
}

#[derive(Debug)]
pub struct Template(Vec<Piece>);

/// Parses pieces up to the end of the text, or up to a `]` that closes an enclosing list.
fn parse(rest: &mut &str, depth: usize, at: At) -> Result<Vec<Piece>> {
    let (mut pieces, is_in_name) = (Vec::new(), |it: char| it.is_alphanumeric());
    while let Some(letter) = rest.chars().next().filter(|&it| it != ']') {
        *rest = &rest[letter.len_utf8()..];
        let follows_name = matches!(pieces.last(), Some(&Piece::Literal(it)) if is_in_name(it));
        match letter {
            '_' if !follows_name && !rest.starts_with(is_in_name) => pieces.push(Piece::Word),
            '[' if depth == MAX_NESTING => {
                return at.fail(format!("brackets may be nested {MAX_NESTING} deep"));
            }
            '[' => {
                let inside = parse(rest, depth + 1, at)?;
                *rest = rest.strip_prefix(']').ok_or_else(|| at.error("a `[` is never closed"))?;
                pieces.extend(bracketed(inside, at)?);
            }
            _ => pieces.push(Piece::Literal(letter)),
        }
    }
    Ok(pieces)
}

fn bracketed(mut inside: Vec<Piece>, at: At) -> Result<Vec<Piece>> {
    if !inside.ends_with(&[const { Piece::Literal('.') }; 3]) {
        return Ok([vec![Piece::Literal('[')], inside, vec![Piece::Literal(']')]].concat());
    }
    inside.truncate(inside.len() - 3);
    let mut separator = String::new();
    while let Some(&Piece::Literal(letter @ (',' | ';' | ' '))) = inside.last() {
        separator.insert(0, letter);
        inside.pop();
    }
    if separator.is_empty() || inside.iter().all(|it| matches!(it, Piece::Literal(_))) {
        return at.fail("a list is one element, a comma and three dots, as in `[_,...]`");
    }
    Ok(vec![Piece::List(inside, separator)])
}

impl Template {
    /// Parses the `written as` lines. `None` if there are none.
    pub fn new(lines: &[(String, At)]) -> Result<Option<Self>> {
        let mut pieces = Vec::new();
        for (line, at) in lines {
            let mut rest = line.as_str();
            pieces.extend(parse(&mut rest, 0, *at)?);
            if !rest.is_empty() {
                return at.fail("a `]` closes nothing");
            }
            pieces.push(Piece::Literal('\n'));
        }
        Ok((!lines.is_empty()).then_some(Self(pieces)))
    }

    /// The plain form of an input. Spaces and line breaks around the punctuation are ignored.
    pub fn plain(&self, input: &str) -> std::result::Result<String, InputError> {
        let (mut rest, mut plain) = (input, String::new());
        let read = read(&self.0, &mut rest, &mut plain);
        let read = read.and_then(|()| rest.is_empty().then_some(()).ok_or("the end".into()));
        read.map(|()| plain).map_err(|wanted| {
            let line = input[..input.len() - rest.len()].trim_end().lines().count().max(1);
            let found = crate::value::shortened(rest.lines().next().unwrap_or_default());
            InputError::on_line(line, format!("`written as` expects {wanted}, not {found:?}"))
        })
    }

    /// The input that has this plain form. `None` if its words do not fill the template.
    pub fn written(&self, plain: &str) -> Option<String> {
        let (mut words, mut input) = (plain.split_ascii_whitespace(), String::new());
        write(&self.0, &mut words, &mut input)?;
        words.next().is_none().then_some(input)
    }
}

fn end_line(plain: &mut String) {
    if plain.ends_with(' ') {
        plain.pop();
        plain.push('\n');
    }
}

fn skip(rest: &mut &str, text: &str) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(text.trim()).map(|after| *rest = after).is_some()
}

/// Appends the plain form of `pieces` to `plain`. An error says what was expected.
fn read(pieces: &[Piece], rest: &mut &str, plain: &mut String) -> std::result::Result<(), String> {
    let expect =
        |rest: &mut &str, text: &str| skip(rest, text).then_some(()).ok_or(format!("{text:?}"));
    for (at, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Literal(letter) => {
                expect(rest, letter.encode_utf8(&mut [0; 4]))?;
                if *letter == '\n' {
                    end_line(plain);
                }
            }
            Piece::Word => {
                let next =
                    if let Some(Piece::Literal(it)) = pieces.get(at + 1) { *it } else { ' ' };
                let is_quoted = "\"'".contains(next);
                let is_end = |it: char| {
                    it == next || it.is_whitespace() || (!is_quoted && ",;]".contains(it))
                };
                *rest = rest.trim_start();
                let (word, after) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
                if word.is_empty() {
                    return Err("a word".into());
                }
                plain.extend([word, " "]);
                *rest = after;
            }
            Piece::List(element, separator) => {
                expect(rest, "[")?;
                let parts =
                    Vec::from_iter(element.iter().filter(|it| !matches!(it, Piece::Literal(_))));
                let (mut elements, mut count) = (String::new(), 0);
                while !skip(rest, "]") {
                    if count > 0 {
                        expect(rest, separator)?;
                    }
                    read(element, rest, &mut elements)?;
                    if parts != [&Piece::Word] {
                        end_line(&mut elements);
                    }
                    count += 1;
                }
                end_line(plain);
                *plain += &format!("{count}\n{elements}");
                end_line(plain);
            }
        }
    }
    Ok(())
}

fn write(pieces: &[Piece], words: &mut SplitAsciiWhitespace<'_>, input: &mut String) -> Option<()> {
    for piece in pieces {
        match piece {
            Piece::Literal(letter) => input.push(*letter),
            Piece::Word => input.push_str(words.next()?),
            Piece::List(element, separator) => {
                input.push('[');
                for number in 0..words.next()?.parse::<usize>().ok()? {
                    input.push_str(if number > 0 { separator } else { "" });
                    write(element, words, input)?;
                }
                input.push(']');
            }
        }
    }
    Some(())
}
